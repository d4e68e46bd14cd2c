"""The site's front page: a widget to try, and each lesson's question."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_notebook, new_output

from lessons_lib.classroom.pages.cells import FROZEN, cells_of
from lessons_lib.classroom.pages.contents import SIGNATURE, Entry, in_order
from lessons_lib.classroom.pages.document import document, other_language
from lessons_lib.classroom.pages.live import live_data
from lessons_lib.language import tr
from lessons_lib.views import lesson03
from lessons_lib.views.frozen import freeze
from lessons_lib.views.render.raster import to_png

CODE = """\
from lessons_lib.views import begin
from lessons_lib.views import lesson03 as show

begin("{}")
show.support()"""


@cache
def _widget(language: str) -> tuple[str, dict[str, Any]]:
    """The HTML and the live data of `CODE`. Making its output here saves starting a kernel."""
    demo = lesson03.support()
    data = {
        "text/plain": demo.scene.caption,
        "image/png": b64encode(to_png(demo.scene)).decode(),
        FROZEN: freeze(demo),
    }
    outputs = [new_output("display_data", data)]
    notebook = new_notebook(cells=[new_code_cell(CODE.format(language), outputs=outputs)])
    (cell,) = cells_of(notebook, Path())
    return str(cell.html), live_data(notebook, "index", "")


def _part_of_course(entry: Entry) -> str:
    if not entry.number or not entry.name.startswith(f"{entry.number}-"):
        return tr("其他", "More")
    if entry.number <= "02":
        return tr("感知机", "The perceptron")
    if entry.number <= "07":
        return tr("支持向量机", "Support vector machines")
    if entry.number <= "11":
        return tr("读懂一篇论文", "Reading a paper")
    return tr("用到自己的问题上", "Your own problems")


def front_page(language: str, site: dict[str, Entry]) -> str:
    widget, live = _widget(language)
    lessons = in_order(site, language)
    parts: dict[str, list[Entry]] = {}
    for entry in lessons:
        parts.setdefault(_part_of_course(entry), []).append(entry)
    return SIGNATURE + document(
        "front.html",
        live=live,
        title="Hyperplane Lessons",
        widget=widget,
        lessons=lessons,
        parts=parts,
        other=other_language(),
        others=in_order(site, other_language()),
    )
