"""A lesson's page."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from lessons_lib.classroom.pages.cells import Cell
from lessons_lib.classroom.pages.contents import Entry, in_order
from lessons_lib.classroom.pages.document import document, other_language

# The tags that have a look of their own.
BOXES = {"predict", "point", "algorithm", "derivation", "answer", "hint", "solution"}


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


def linked(cells: Sequence[Cell], entry: Entry, site: dict[str, Entry]) -> Iterator[Cell]:
    """Copies of the cells, with their links mended."""
    for cell in cells:
        html = copy(cell.html)
        mend_links(html, entry, site)
        yield replace(cell, html=html)


def lesson_page(entry: Entry, cells: Sequence[Cell], site: dict[str, Entry], live: Any) -> str:
    parts, sections, anchors, heading = [], [], set(), None
    for cell in linked(cells, entry, site):
        if "notes" in cell.tags:
            continue
        for node in cell.html.select("h1, h2, h3, h4") if cell.kind == "prose" else []:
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
        parts.append((" ".join(sorted(cell.tags & BOXES)), str(cell.html)))
    lessons = in_order(site, entry.language)
    place = lessons.index(entry)
    return entry.header() + document(
        "lesson.html",
        live=live,
        title=entry.title,
        entry=entry,
        heading=heading,
        parts=parts,
        sections=sections,
        lessons=lessons,
        previous=lessons[place - 1] if place else None,
        next=lessons[place + 1] if place + 1 < len(lessons) else None,
        translation=site.get(f"{other_language()}/{entry.name}.html"),
    )
