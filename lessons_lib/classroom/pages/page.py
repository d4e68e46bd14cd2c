"""A lesson's page, and the site's front page."""

import posixpath
import re
from collections.abc import Sequence
from copy import copy
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

from lessons_lib.classroom.pages.cells import Cell
from lessons_lib.classroom.pages.contents import SIGNATURE, Entry, in_order
from lessons_lib.classroom.pages.document import document, web
from lessons_lib.classroom.pages.extras import Extras
from lessons_lib.language import LANGUAGES, tr

# The tags that have a look of their own.
BOXES = {"predict", "point", "algorithm", "derivation", "answer", "hint", "solution"}
FRONT_CODE = """\
from lessons_lib.views import begin
from lessons_lib.views import lesson03 as show

begin("{}")
show.support()"""


def mend_links(html: BeautifulSoup, entry: Entry, site: dict[str, Entry]) -> None:
    """A link to a notebook leads to its page. One that would lead nowhere becomes plain text."""
    for link in html.select("a[href]"):
        try:
            url = urlsplit(str(link["href"]))
        except ValueError:
            link.unwrap()
            continue
        if url.scheme in ("http", "https", "mailto") or not (url.scheme or url.path):
            continue
        target = re.sub(r"\.ipynb$", ".html", url.path)
        if not url.scheme and posixpath.normpath(f"{entry.language}/{unquote(target)}") in site:
            link["href"] = url._replace(path=target).geturl()
        else:
            link.unwrap()


def _other(language: str) -> str:
    return LANGUAGES[1 - LANGUAGES.index(language)]


def _own() -> Extras:
    return Extras(styles=(web("page.css"),), scripts=(web("page.js"), web("tables.js")))


def lesson_page(entry: Entry, cells: Sequence[Cell], site: dict[str, Entry], live: Extras) -> str:
    parts, sections, anchors, heading = [], [], set(), None
    for cell in cells:
        if "notes" in cell.tags:
            continue
        html = copy(cell.html)
        mend_links(html, entry, site)
        for node in html.select("h1, h2, h3, h4") if cell.kind == "prose" else []:
            anchor = node.get_text().replace(" ", "-")  # as JupyterLab's links expect
            while anchor in anchors:
                anchor += "-"
            anchors.add(anchor)
            node["id"] = anchor
            if node.name == "h1" and heading is None:
                heading = str(node.extract())
            elif node.name == "h2":
                label = copy(node)
                for link in label.select("a"):
                    link.unwrap()
                sections.append((anchor, label.decode_contents()))
        parts.append((" ".join(sorted(cell.tags & BOXES)), str(html)))
    lessons = in_order(site, entry.language)
    place = lessons.index(entry)
    return entry.header() + document(
        "lesson.html",
        entry.language,
        _own(),
        live,
        title=entry.title,
        entry=entry,
        heading=heading,
        parts=parts,
        sections=sections,
        lessons=lessons,
        previous=lessons[place - 1] if place else None,
        next=lessons[place + 1] if place + 1 < len(lessons) else None,
        translation=site.get(f"{_other(entry.language)}/{entry.name}.html"),
    )


def front_notebook(language: str) -> Any:
    return new_notebook(cells=[new_code_cell(FRONT_CODE.format(language), id="front")])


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


def front_page(language: str, cells: Sequence[Cell], site: dict[str, Entry], live: Extras) -> str:
    lessons = in_order(site, language)
    parts: dict[str, list[Entry]] = {}
    for entry in lessons:
        parts.setdefault(_part_of_course(entry), []).append(entry)
    return SIGNATURE + document(
        "front.html",
        language,
        _own(),
        live,
        title="Hyperplane Lessons",
        widget="".join(str(cell.html.select_one(".cell")) for cell in cells),
        lessons=lessons,
        parts=parts,
        other=_other(language),
        others=in_order(site, _other(language)),
    )
