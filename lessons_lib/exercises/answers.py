"""Whether two answers are the same, whatever form each was written in."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np


def flat(answer: Any) -> list[Any]:
    """An answer's numbers and words in order. "1/3", a Fraction and [0.333] are each one number."""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, Iterable) and not isinstance(answer, str):
        return [item for part in answer for item in flat(part)]
    try:
        return [float(Fraction(answer.replace("−", "-")) if isinstance(answer, str) else answer)]
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return [str(answer).strip().casefold()]


def numbers(answer: Any, count: int) -> Any:
    """The answer as an array of `count` finite numbers, or None if it is not that."""
    items = flat(answer)
    if len(items) == count and all(isinstance(x, float) and np.isfinite(x) for x in items):
        return np.array(items)
    return None


def close(answer: Any, truth: Any) -> bool:
    """Equal item by item, to the three figures of a calculation by hand.

    So 0.999 will do for 1, and 0.001 for a 0 among larger numbers. But a whole number given for a
    whole number is a count, not a rounding, unless it is the truth's own three figures.
    """

    def agree(x: Any, t: Any) -> bool:
        if isinstance(x, str) or isinstance(t, str) or not np.isfinite([x, t]).all():
            return bool(x == t)
        if x == round(x) and t == round(t):
            return x in (t, float(f"{t:.3g}"))
        return bool(abs(x - t) <= 1e-6 + (5e-3 * abs(t) if abs(t) > 1e-9 else 2e-3 * size))

    given, true = flat(answer), flat(truth)
    size = min(1, max((abs(t) for t in true if isinstance(t, float)), default=0))
    return len(given) == len(true) and all(map(agree, given, true))


def same_members(answer: Any, truth: Any) -> bool:
    """The same numbers or letters, in any order."""
    return set(flat(answer)) == set(flat(truth))


def same_direction(answer: Any, truth: Any) -> bool:
    """Equal up to a positive factor: one hyperplane (w, b), with the same positive side."""
    true = np.array(flat(truth))
    given = numbers(answer, len(true))
    if given is None or not given.any() or not true.any():
        return close(answer, truth)
    return bool(np.linalg.norm(given / np.linalg.norm(given) - true / np.linalg.norm(true)) < 3e-3)
