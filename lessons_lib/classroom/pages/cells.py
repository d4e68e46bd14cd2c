"""A notebook's cells as HTML, for its page and for its slides."""

import ast
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from lessons_lib.classroom.pages.prose import code_html, parse, prose
from lessons_lib.classroom.saving import WIDGET_VIEW
from lessons_lib.exercises.ipython import LESSON_CELL
from lessons_lib.language import tr

FROZEN = "application/vnd.hyperplane-lessons.frozen+json"
EXERCISE = re.compile(r"""\bcheck\(\s*["'](\w+)["']""")
LETTER = re.compile(r"(?<=<summary>)[A-Z]\. ")  # of a choice; the style draws its own
SHOWN = ("slide", "subslide", "fragment")
LEFT_OUT = {"jupyter", "navigation"}


@dataclass(frozen=True)
class Cell:
    """`kind` is "prose", "code", or a kind of folded code: "setup", "show" or "hidden"."""

    kind: str
    tags: frozenset[str]
    slide_type: str
    html: BeautifulSoup


def _shown(data: dict[str, Any], metadata: dict[str, Any], folder: Path) -> str:
    """The richest form of an output that works with no kernel."""
    plain = data.get("text/plain", "")
    if "text/html" in data:
        return str(parse(data["text/html"]))
    if text := data.get("text/markdown") or data.get("text/latex"):
        return str(prose(text, folder, {}))
    for mime in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if mime in data:
            encoded = b64encode(data[mime].encode()).decode() if "svg" in mime else data[mime]
            width = escape(str(metadata.get(mime, {}).get("width", "")))
            address = escape(f"data:{mime};base64,{encoded}")
            return f'<img src="{address}" width="{width}" alt="{escape(plain)}">'
    return "" if WIDGET_VIEW in data else _text(plain)


def _text(text: str) -> str:
    uncoloured = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text)
    return f"<pre>{escape(uncoloured)}</pre>" if uncoloured.strip() else ""  # a wiped progress bar


def _output(output: Any, folder: Path) -> str:
    if output.output_type == "stream":  # standard error holds progress bars and the author's paths
        return _text(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    html, note = _shown(output.data, output.metadata, folder), ""
    if frozen := output.data.get(FROZEN):
        html, note = f'<div data-packed="{frozen["packed"]}">{html}</div>', frozen["note"]
    elif WIDGET_VIEW in output.data and not output.metadata.get("complete"):
        note = tr("这里的控件需要运行笔记本。", "The live notebook is needed for this widget.")
    return html + (f'<p class="note">{escape(note)}</p>' if note else "")


def code_kind(cell: Any) -> str:
    """Whether the cell only sets the lesson up, only shows a picture, or is there to be read."""
    if folded := {"setup", "show"}.intersection(cell.metadata.get("tags", [])):
        return min(folded)
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        return "hidden"
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # IPython's own syntax
        return "code"
    lines = [ast.unparse(statement) for statement in statements]
    for kind, call in (("setup", "begin("), ("show", "show.")):
        if lines and all(line.startswith(("import ", "from ", call)) for line in lines):
            return kind
    return "code"


def _code(cell: Any, kind: str, folder: Path) -> BeautifulSoup:
    source = code_html(cell.source)
    if kind != "code":
        name = tr("准备工作的代码", "Set-up code") if kind == "setup" else tr("代码", "Code")
        source = f'<details class="source"><summary>{name}</summary>{source}</details>'
    outputs = (_output(output, folder) for output in cell.get("outputs", []))
    shown = "".join(f'<div class="output">{html}</div>' for html in outputs if html)
    exercise = EXERCISE.search(cell.source)
    marks = f' data-exercise="{exercise[1]}"' if exercise else ""
    return parse(
        f'<div class="cell" data-cell="{escape(cell.id)}"{marks}>'
        f'{source}<div class="outputs">{shown}</div></div>'
    )


def _slide_type(cell: Any) -> str:
    """As a teacher chose it. The course's own cells have theirs for other presenters."""
    chosen = cell.metadata.get("slideshow", {}).get("slide_type", "")
    return "" if chosen in SHOWN and cell.id.startswith(LESSON_CELL) else chosen


def cells_of(notebook: Any, folder: Path) -> Iterator[Cell]:
    """The cells that have a place outside Jupyter. Pictures are looked for in `folder`."""
    for cell in notebook.cells:
        slide_type = _slide_type(cell)
        tags = frozenset(cell.metadata.get("tags", []))
        if slide_type in SHOWN:
            tags |= {"slide"}
        if tags & LEFT_OUT or not cell.source.strip():
            continue
        if cell.cell_type == "markdown":
            source = LETTER.sub("", cell.source) if "predict" in tags else cell.source
            html = prose(source, folder, cell.get("attachments", {}))
            yield Cell("prose", tags, slide_type, html)
        elif cell.cell_type == "code":
            kind = code_kind(cell)
            yield Cell(kind, tags, slide_type, _code(cell, kind, folder))
