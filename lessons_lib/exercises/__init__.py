"""Exercises that check themselves. Each lessonNN module lists one lesson's in `exercises()`."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lessons_lib.exercises.checking import Exercise, Verdict, verdict


def exercises_of(lesson: str) -> dict[str, Exercise]:
    """A lesson's exercises by name, in the present language."""
    module = f"{__name__}.lesson{lesson}"
    return import_module(module).exercises() if lesson.isdigit() and find_spec(module) else {}


def check(name: str, answer: Any) -> Verdict:
    """Judge an answer to an exercise such as "01a"."""
    exercises = exercises_of(str(name)[:2])
    if name not in exercises:
        raise ValueError(f'There is no exercise {name!r}. Names look like "01a".')
    return verdict(exercises[name], answer)
