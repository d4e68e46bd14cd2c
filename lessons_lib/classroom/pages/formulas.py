"""KaTeX for a page, and a check at export that it can set every formula."""

import json
import re
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont

from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.cells import Cell
from lessons_lib.classroom.pages.prose import data_url

SETTING = Path(__file__).parent / "web/formulas.js"
CHECK = """
const faults = [];
for (const [tex, display] of formulas) {
  try { texHtml(tex, display); } catch (error) { faults.push([tex, error.rawMessage ?? ""]); }
}
process.stdout.write(JSON.stringify(faults));
"""
FONT_FACE = re.compile(r"@font-face\{[^}]*\}")


@cache
def katex_script() -> str:
    """Defines `typeset(element)`."""
    library = (assets.package("katex") / "dist/katex.min.js").read_text(encoding="utf-8")
    return library + ";\n" + SETTING.read_text(encoding="utf-8")


@cache
def katex_styles() -> tuple[str, str]:
    """The rules, and apart from them the fonts, which are large and can come last."""
    folder = assets.package("katex") / "dist"
    css = (folder / "katex.min.css").read_text(encoding="utf-8")

    def embedded(match: re.Match[str]) -> str:
        return f"src:url({data_url('font/woff2', (folder / match[1]).read_bytes())})"

    faces = "".join(FONT_FACE.findall(css))
    fonts = re.sub(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*", embedded, faces)
    return FONT_FACE.sub("", css), fonts


@cache
def katex_licences() -> tuple[tuple[str, str], ...]:
    """KaTeX's fonts name their licence, the OFL, whose text comes with the Chinese font."""
    with TTFont(assets.package("katex") / "dist/fonts/KaTeX_Main-Regular.ttf") as font:
        notice = font["name"].getDebugName(13)
    terms = distribution("noto-cjk-sans-otc").read_text("licenses/LICENSE")
    return ("KaTeX", assets.licence("katex")), ("KaTeX fonts", f"{notice}\n\n{terms}")


def unset_formulas(cells: Iterable[Cell], node: str) -> list[tuple[str, str]]:
    """Each formula that KaTeX refuses, with its reason."""
    formulas = [
        (span.get_text(), "display" in span["class"])
        for cell in cells
        for span in cell.html.select(".tex")
    ]
    if not formulas:
        return []
    program = (
        f"const katex = require({json.dumps(str(assets.package('katex') / 'dist/katex.min.js'))});"
        f"const formulas = {json.dumps(formulas)};{SETTING.read_text(encoding='utf-8')}{CHECK}"
    )
    done = subprocess.run([node], input=program.encode(), capture_output=True)
    if done.returncode:
        raise OSError(f"{node}: {done.stderr.decode(errors='replace')}")
    return [(tex, reason) for tex, reason in json.loads(done.stdout)]
