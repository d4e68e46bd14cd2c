"""What a topic of questions is, and the dice that draw them."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

import numpy as np

from lessons_lib.worked.parts import Part

Item = TypeVar("Item")
Draft = tuple[Any, Any, dict[str, Any]]  # whole points, their labels, and the settings
PartValues = dict[str, Any]  # numbers by a part's key; rows count from 0


class Dice:
    """Built on `random()` alone, the one stream that Python promises never to change."""

    def __init__(self, seed: str) -> None:
        self.random = Random(seed).random

    def pick(self, options: Sequence[Item]) -> Item:
        return options[int(self.random() * len(options))]

    def points(self, count: int, low: int, high: int) -> Any:
        """Whole points of the plane, with coordinates from low to high."""
        span = range(low, high + 1)
        return np.array([(self.pick(span), self.pick(span)) for _ in range(count)])

    def by_class(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The points shuffled, but with the positive ones first, as the book lists them."""
        order = sorted(range(len(y)), key=lambda i: (-y[i], self.random()))
        return np.array(X)[order], np.array(y)[order]


def distinct(X: Any) -> bool:
    return len(set(map(tuple, X.tolist()))) == len(X)


def neat(numbers: Any, denominator: int) -> bool:
    return all(Fraction(x).denominator <= denominator for x in numbers)


class Topic:
    """One kind of question. All of a topic's questions have the same parts, and take like work."""

    method: str
    titles: tuple[str, str]
    parts: tuple[Part, ...]  # without their values; steps first, and 10 marks in all

    def draft(self, dice: Dice) -> Draft | None:
        """Points that pass some quick tests, or None to have another throw."""
        raise NotImplementedError

    def suits(self, s: Any) -> bool:
        """Is s, a draft's solution, fit for a hand?"""
        return True

    def task(self, s: Any) -> str:
        """What to do with the points, in Markdown."""
        raise NotImplementedError

    def steps(self, s: Any) -> PartValues:
        """The values of the parts that are not in the solution's answer."""
        return {}

    def slips(self, s: Any) -> dict[str, PartValues]:
        """What each usual mistake makes of the parts, the likeliest first."""
        raise NotImplementedError
