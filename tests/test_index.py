"""What the teaching guides and the book index name exists, and the docs' links lead somewhere."""

import re
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parents[1]
GUIDES = ["docs/teaching.md", "docs/teaching.zh.md"]
INDEX = "docs/book-index.md"
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in ("README*.md", "docs/*.md")
    for page in ROOT.glob(pattern)
)
LESSONS = {
    source.name[:2]: source.read_text(encoding="utf-8")
    for source in (ROOT / "notebooks" / "src").glob("*.md")
}
PLACE = r"(\d\d) §(\d+)(?:–(\d+))?"


def prose(page):
    """A page without its fenced code."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", (ROOT / page).read_text(encoding="utf-8"))


def sections(lesson, first, last):
    """The source of a run of numbered sections. One that is missing is a KeyError."""
    _, *parts = re.split(r"(?m)^## (?:★ )?(\d+) ", LESSONS[lesson])
    texts = {}
    for number, text in zip(parts[::2], parts[1::2], strict=True):
        texts[int(number)] = texts.get(int(number), "") + text
    return "".join(texts[number] for number in range(int(first), int(last or first) + 1))


@pytest.mark.parametrize("page", [*GUIDES, INDEX])
def test_sections_and_exercises_exist(page):
    places, exercises = re.findall(PLACE, prose(page)), re.findall(r"\b\d\d[a-f]\b", prose(page))
    assert places and all(sections(*place) for place in places)
    assert exercises and not [e for e in exercises if f'check("{e}"' not in LESSONS[e[:2]]]


@pytest.mark.parametrize("page", GUIDES)
def test_each_widget_is_called_in_the_section_named(page):
    cells = re.findall(PLACE + r" `(show\.(\w+)[^`]*)`", prose(page))
    assert len(cells) == prose(page).count("`show.") > 0
    for lesson, first, last, call, name in cells:
        assert call.split("…")[0] in sections(lesson, first, last), call
        assert callable(resolve_name(f"lessons_lib.views.lesson{lesson}:{name}"))


@pytest.mark.parametrize("page", [*GUIDES, INDEX])
def test_functions_exist(page):
    """A dotted name is the library's. A bare one is met in a lesson."""
    names = set(re.findall(r"`(?!show\.)(\w+(?:\.\w+)*)(?:\([^`]*\))?`", prose(page)))
    words = set(re.findall(r"\w+", "".join(LESSONS.values())))
    assert names
    for name in names:
        assert callable(resolve_name(f"lessons_lib.{name}")) if "." in name else name in words, name


def test_tests_exist():
    named = re.findall(r"`(\w+\.py)::(\w+)`", prose(INDEX))
    assert len(named) == prose(INDEX).count("`test_") > 0
    assert not [
        (file, name)
        for file, name in named
        if f"def {name}(" not in (ROOT / "tests" / file).read_text(encoding="utf-8")
    ]


def test_the_index_has_every_numbered_result():
    counts = {
        "Algorithm": {"2": 2, "7": 5},
        "Theorem": {"2": 1, "7": 6, "C": 3},
        "Example": {"2": 2, "7": 3},
        "Exercise": {"2": 3, "7": 4},
    }
    assert set(re.findall(r"(?m)^\| ([A-Z]\w+ [27C]\.\d)", prose(INDEX))) == {
        f"{kind} {chapter}.{number + 1}"
        for kind, chapters in counts.items()
        for chapter, count in chapters.items()
        for number in range(count)
    }


def test_the_minutes_add_up_and_both_languages_have_one_plan():
    plans = []
    for page in GUIDES:
        plan = []
        for table in re.findall(r"(?m)(?:^\|.*\n)+", prose(page)):
            _, rule, *rows, total = (line.split("|")[1:-1] for line in table.splitlines())
            columns = rule.count(" ---: ")
            for k in range(columns):
                minutes = [int(row[k].replace("–", "0")) for row in rows]
                assert sum(minutes) == int(total[k].strip(" *"))
            plan += [row[: columns + 1] for row in rows]
        plans.append(plan)
    assert plans[0] == plans[1] != []


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    text, broken = re.sub(r"`[^`\n]*`", "", prose(page)), []
    for link in re.findall(r'(?:\]\(|\b(?:src|href)=")(?!\w+:)([^)"\s]+)', text):
        path, _, anchor = unquote(link).partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in anchors(target)
        ):
            broken.append(link)
    assert not broken
