"""Markdown with formulas, as a file: itself, a printable page, or Word with editable equations.

The page sets its formulas in MathML, so it holds no script and no font, and needs no network.
"""

import re
from functools import cache
from io import BytesIO
from pathlib import Path
from string import punctuation
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lessons_lib.language import tr
from lessons_lib.worked.given import Refusal

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
MARK_AFTER_FORMULA = re.compile("</math></span>([，。、；：）,.;:)]+)")  # may not begin a line
A4 = (
    '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1304" w:right="1134" w:bottom="1304" '
    'w:left="1134" w:header="720" w:footer="720" w:gutter="0"/>'
)
HERE = Path(__file__).parent


def escape_markdown(text: str) -> str:
    """A name or a typed answer, as one line that stays text inside Markdown."""
    return re.sub(f"[{re.escape(punctuation)}]", r"\\\g<0>", " ".join(text.split()))


@cache
def _renderer() -> Any:
    from markdown_it import MarkdownIt
    from math_core import LatexToMathML
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    converter = LatexToMathML()

    def mathml(formula: str, options: dict[str, Any]) -> str:
        return converter.convert_with_local_state(formula, displaystyle=options["display_mode"])

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    return markdown.use(dollarmath_plugin, allow_labels=False, renderer=mathml)


def printable(markdown: str) -> str:
    """A whole page, named by its heading. HTML in the Markdown is shown as text."""
    body = MARK_AFTER_FORMULA.sub(r"</math>\1</span>", _renderer().render(markdown))
    return (
        f'<!doctype html>\n<html lang="{tr("zh-CN", "en")}">\n<meta charset="utf-8">\n'
        f"<title>{''.join(re.findall('<h1>(.*)</h1>', body))}</title>\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        f"<style>{(HERE / 'printable.css').read_text(encoding='utf-8')}</style>\n"
        f"<main>\n{body}</main>\n"
    )


def word_file(markdown: str) -> bytes:
    """A docx with A4 pages and black headings, where pandoc gives US Letter and colour."""
    from lessons_lib.classroom.on_demand import require

    require("pypandoc-binary")
    import pypandoc

    with TemporaryDirectory() as folder:
        # The sandbox keeps pandoc from fetching a picture that the Markdown merely names.
        pypandoc.convert_text(
            markdown,
            "docx",
            format="commonmark+pipe_tables+tex_math_dollars-raw_html",
            outputfile=f"{folder}/draft.docx",
            extra_args=["--sandbox", "--quiet", f"--metadata=lang:{tr('zh-CN', 'en')}"],
        )
        with ZipFile(f"{folder}/draft.docx") as draft:
            files = {name: draft.read(name) for name in draft.namelist()}
    body, styles, about = "word/document.xml", "word/styles.xml", "docProps/core.xml"
    files[body] = files[body].replace(b"</w:sectPr>", f"{A4}</w:sectPr>".encode())
    files[styles] = re.sub(rb"<w:color [^>]*>", b"", files[styles])
    # With no dates in it, the same text gives the same file, which is then not taken for edited.
    files[about] = re.sub(rb"<dcterms:(created|modified).*?</dcterms:\1>", b"", files[about])
    with ZipFile(docx := BytesIO(), "w") as word:
        for name, content in files.items():
            word.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return docx.getvalue()


def save_markdown(markdown: str, path: str | Path) -> None:
    """Write a .md, .html or .docx file, whole or not at all."""
    path = Path(path).expanduser()
    match path.suffix.lower():
        case ".md":
            content = markdown.encode()
        case ".html":
            content = printable(markdown).encode()
        case ".docx":
            content = word_file(markdown)
        case _:
            raise Refusal(
                f"文件名应以 .md、.html 或 .docx 结尾，现在是 {path.name!r}。",
                f"The file's name must end in .md, .html or .docx; got {path.name!r}.",
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        (draft := Path(folder, "draft")).write_bytes(content)
        draft.replace(path)
