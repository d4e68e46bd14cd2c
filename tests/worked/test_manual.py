"""What the teacher's docs and lesson 13 name is there."""

import re
from inspect import signature
from pathlib import Path

import pytest

from lessons_lib.language import set_language
from lessons_lib.worked import METHODS, TOPICS, question
from lessons_lib.worked.methods import SOLUTIONS

ROOT = Path(__file__).parents[2]


def read(pattern):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(ROOT.glob(pattern)))


@pytest.mark.parametrize("pages", ["docs/worked*.md", "notebooks/src/13*.md"])
def test_the_settings_that_are_listed_exist(pages):
    for method in METHODS:
        cell, other_language, *_ = re.findall(
            rf'(?m)^\| `"{method}"` \| (?!\d)(.*?)\|', read(pages)
        )
        named = set(re.findall(r"`(\w+)[=`]", cell + other_language))
        assert named <= set(signature(SOLUTIONS[method]).parameters)


@pytest.mark.parametrize("page", ["docs/worked.md", "docs/worked.zh.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = read(page), {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)), names)
    set_language("en")
    assert names["q"].judge({"w": "（1，5）"}).marks == 3
    assert all(hasattr(names["s"], name) for name in re.findall(r"`(\w+)\(\)`", text))
    for topic in TOPICS:
        [parts] = re.findall(rf'(?m)^\| `"{topic}"` \| \d+ \|.*\|(.*)\|$', text)
        assert re.findall(r"\w+", parts) == [part.key for part in question(topic).parts]


def test_the_guide_sets_exercises_that_the_lessons_have():
    named = set(re.findall(r"\b\d\d[a-z]\b", read("docs/teaching*.md")))
    assert named and named <= set(re.findall(r"\*\*(\d\d[a-z])\*\*", read("notebooks/src/*.md")))
