"""What a site holds: an entry for each page, which the page also carries in its first lines."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field, fields
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lessons_lib.classroom.pages.cells import EXERCISE
from lessons_lib.classroom.pages.markup import markdown_html
from lessons_lib.classroom.pages.prose import parse
from lessons_lib.language import LANGUAGES

SIGNATURE = "<!doctype html>\n<!-- Written by hyperplane-lessons export. -->\n"
FORMAT = 1
STOCK = "the course"  # the origin of a page that anyone can make again


@dataclass(frozen=True)
class Entry:
    language: str
    name: str
    title: str
    question: str = ""  # HTML
    exercises: list[str] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)  # digests of the notebook's place and cells
    has_slides: bool = False

    @property
    def page(self) -> str:
        return f"{self.language}/{self.name}.html"

    @property
    def slides(self) -> str:
        return f"{self.language}/{self.name}.slides.html"

    @property
    def address(self) -> str:
        return quote(self.page)

    @property
    def number(self) -> str:
        return self.title[:2] if re.match(r"\d\d ", self.title) else ""

    @property
    def label(self) -> str:
        return self.title.removeprefix(self.number).strip()

    def header(self) -> str:
        """A page's first lines."""
        record = json.dumps({"format": FORMAT} | asdict(self))
        return (
            SIGNATURE + "<!-- " + record.replace("<", "\\u003c").replace(">", "\\u003e") + " -->\n"
        )


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def describe(notebook: Any, path: Path, language: str, stock: bool) -> Entry:
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    soup = parse("".join(markdown_html(text) for text in texts))
    questions = []
    for node in soup.select("h2, p > strong"):
        if node.name == "h2":
            break
        if node.get_text().endswith(("?", "？")) and not node.select("a, img"):
            questions.append(node.decode_contents())
    return Entry(
        language=language,
        name=path.stem,
        title=(soup.h1.get_text().strip() if soup.h1 else "") or path.stem,
        question=questions[0] if questions else "",
        exercises=list(dict.fromkeys(EXERCISE.findall(code))),
        origins=[STOCK if stock else _digest(str(path)), _digest([texts, code])],
        has_slides=True,
    )


def _head(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(20_000)


def is_export(path: Path) -> bool:
    return _head(path).startswith(SIGNATURE)


def read_entry(page: Path) -> Entry | None:
    """None for a file that is no lesson's page. A page of 0.2.0 tells only its title."""
    head = _head(page)
    if not head.startswith(SIGNATURE) or page.name.endswith(".slides.html"):
        return None
    told: dict[str, Any] = {}
    if record := re.match("<!-- (.*) -->", head.removeprefix(SIGNATURE)):
        names = {known.name for known in fields(Entry)}
        told = {name: value for name, value in json.loads(record[1]).items() if name in names}
    title = re.search("<title>([^<]*)", head)
    told.setdefault("title", unescape(title[1]) if title else page.stem)
    told.update(language=page.parent.name, name=page.stem)
    return Entry(**told)


def exported(out: Path) -> dict[str, Entry]:
    """The pages in `out`, by their paths within it."""
    pages = (page for language in LANGUAGES for page in (out / language).glob("*.html"))
    return {entry.page: entry for entry in map(read_entry, pages) if entry}


def in_order(site: dict[str, Entry], language: str) -> list[Entry]:
    entries = (entry for entry in site.values() if entry.language == language)
    return sorted(entries, key=lambda entry: entry.name)
