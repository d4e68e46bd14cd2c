"""Whether two answers are the same, whatever form each was written in."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any
from unicodedata import normalize

import numpy as np

from lessons_lib.checks import Vector
from lessons_lib.exercises.fullwidth import PLAIN


def items(answer: Any) -> list[Any]:
    """What an answer holds, in order, without its brackets. A text may hold several values."""
    if isinstance(answer, str):
        text = normalize("NFKC", answer).translate(PLAIN).rstrip(". ")
        return re.findall(r"[^\s,;()\[\]{}]+", re.sub(r"\s*/\s*", "/", text))
    if isinstance(answer, np.ndarray):
        return items(answer.tolist())
    if isinstance(answer, Iterable):
        return [item for part in answer for item in items(part)]
    return [answer]


def _number(item: Any) -> float:
    """A text may be a fraction, such as "−1/3", or a point's name, such as "x₂"."""
    try:
        return float(Fraction(item.lstrip("xX_")) if isinstance(item, str) else item)
    except (TypeError, ValueError, ArithmeticError):
        return np.nan


def flat(answer: Any) -> Vector:
    """An answer's numbers in order, with NaN for whatever is no number."""
    return np.array([_number(item) for item in items(answer)])


def as_numbers(answer: Any, count: int) -> Vector | None:
    """The answer as `count` finite numbers, or None if it is not that."""
    given = flat(answer)
    return given if len(given) == count and np.isfinite(given).all() else None


def close(answer: Any, truth: Any, within: float = 5e-3) -> bool:
    """Equal item by item, to the three figures of a calculation by hand.

    So 0.999 will do for 1, and 0.001 for a 0 among larger numbers.
    """
    true = flat(truth)
    if (given := as_numbers(answer, len(true))) is None:
        return False
    for_zero = 1e-6 + 2e-3 * min(1, abs(true).max(initial=0))
    allowed = np.where(abs(true) < 1e-9, for_zero, within * abs(true))
    return bool((abs(given - true) <= allowed).all())


def same_members(answer: Any, truth: Any) -> bool:
    """The same numbers, in any order."""
    return set(flat(answer)) == set(flat(truth))


def same_direction(answer: Any, truth: Any, within: float = 3e-3) -> bool:
    """Equal up to a positive factor: one hyperplane (w, b), with the same positive side."""
    true = flat(truth)
    if (given := as_numbers(answer, len(true))) is None or not given.any() or not true.any():
        return False
    apart = given / np.linalg.norm(given) - true / np.linalg.norm(true)
    return bool(np.linalg.norm(apart) < within)
