"""What the teaching guides and the book index name exists, and the docs' links lead somewhere."""

import re
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote

import pytest

from lessons_lib.classroom.cli import make_parser
from lessons_lib.worked import TOPICS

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
EXERCISE = r"\b\d\d[a-h]\b"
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


def test_sections_exist():
    places = re.findall(PLACE, prose(INDEX))
    assert places and all(sections(*place) for place in places)


@pytest.mark.parametrize("page", [*GUIDES, INDEX])
def test_exercises_exist(page):
    exercises = re.findall(EXERCISE, prose(page))
    assert exercises and not [e for e in exercises if f'check("{e}"' not in LESSONS[e[:2]]]


def test_functions_exist():
    """A dotted name is the library's. A bare one is met in a lesson."""
    names = set(re.findall(r"`(?!show\.)(\w+(?:\.\w+)*)(?:\([^`]*\))?`", prose(INDEX)))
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


def periods(page):
    """A guide's week, period, minutes of teaching and of practice, and exercises."""
    rows = re.findall(r"(?m)^\| (\d) \| (\d) \|.*\| (\d+) \| (\d+) \|(.*)", prose(page))
    return [(*map(int, numbers), re.findall(EXERCISE, rest)) for *numbers, rest in rows]


def test_both_guides_fill_eight_periods_of_90_minutes_alike():
    english, chinese = map(periods, GUIDES)
    assert english == chinese
    assert [row[:2] for row in english] == [(k // 2 + 1, k + 1) for k in range(8)]
    assert all(teach + practise == 90 and exercises for *_, teach, practise, exercises in english)


@pytest.mark.parametrize(("page", "language"), list(zip(GUIDES, ["en", "zh"], strict=True)))
def test_each_week_has_a_homework_that_can_be_set(page, language):
    commands = re.findall(r"`python start\.py (assign [^`]+)`", prose(page))
    weeks = [make_parser().parse_args(command.split()) for command in commands]
    assert len({week.folder for week in weeks}) == 4
    assert all(set(week.topics) <= set(TOPICS) and week.lang == language for week in weeks)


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
