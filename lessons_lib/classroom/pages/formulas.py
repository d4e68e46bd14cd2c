"""KaTeX for a page, and a check at export that it can set every formula."""

import json
import re
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution

from fontTools.ttLib import TTFont

from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.cells import Cell
from lessons_lib.classroom.pages.prose import data_url

CHECK = """
const faults = [];
for (const [tex, display] of formulas) {
  try { texHtml(tex, display); } catch (error) { faults.push([tex, error.rawMessage ?? ""]); }
}
process.stdout.write(JSON.stringify(faults));
"""
STYLE = "katex/dist/katex.min.css"
FONT_FACE = re.compile(r"@font-face\{[^}]*\}")


def katex_rules() -> str:
    """KaTeX's style less its fonts, which are large and can come last."""
    return FONT_FACE.sub("", assets.read(STYLE))


@cache
def katex_fonts() -> str:
    def embedded(match: re.Match[str]) -> str:
        font = assets.fetched() / "katex/dist" / match[1]
        return f"src:url({data_url('font/woff2', font.read_bytes())})"

    faces = "".join(FONT_FACE.findall(assets.read(STYLE)))
    return re.sub(r"src:url\((fonts/[\w-]+\.woff2)\)[^;}]*", embedded, faces)


@cache
def fonts_licence() -> str:
    """KaTeX's fonts name their licence, the OFL, whose text comes with the Chinese font."""
    with TTFont(assets.fetched() / "katex/dist/fonts/KaTeX_Main-Regular.ttf") as font:
        notice = font["name"].getDebugName(13)
    return f"{notice}\n\n{distribution('noto-cjk-sans-otc').read_text('licenses/LICENSE')}"


def unset_formulas(cells: Iterable[Cell], node: str) -> list[tuple[str, str]]:
    """Each formula that KaTeX refuses, with its reason."""
    formulas = [
        (span.get_text(), "display" in span["class"])
        for cell in cells
        for span in cell.html.select(".tex")
    ]
    if not formulas:
        return []
    library = json.dumps(str(assets.fetched() / "katex/dist/katex.min.js"))
    given = f"const katex = require({library}), formulas = {json.dumps(formulas)};"
    program = given + assets.read("web/formulas.js") + CHECK
    done = subprocess.run([node], input=program.encode(), capture_output=True)
    if done.returncode:
        raise OSError(f"{node}: {done.stderr.decode(errors='replace')}")
    return [(tex, reason) for tex, reason in json.loads(done.stdout)]
