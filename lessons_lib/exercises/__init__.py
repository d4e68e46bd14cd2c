"""Exercises that check themselves. Each lessonNN module states one lesson's."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lessons_lib.exercises.checking import Exercise, Verdict


def exercises_of(lesson: str) -> dict[str, Exercise]:
    """A lesson's exercises by name."""
    module = f"{__name__}.lesson{lesson}"
    stated = vars(import_module(module)) if lesson.isdigit() and find_spec(module) else {}
    return dict(sorted((e.name, e) for e in stated.values() if isinstance(e, Exercise)))


def check(name: str, answer: Any) -> Verdict:
    """Judge an answer to an exercise such as "01a"."""
    exercises = exercises_of(str(name)[:2])
    if name not in exercises:
        raise ValueError(f'There is no exercise {name!r}. Names look like "01a".')
    return exercises[name].check(answer)
