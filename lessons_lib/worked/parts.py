"""A question's parts, and the judging of what a student types for one. No text is ever run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.exact import in_ascii, read_number

Value = tuple[Fraction, ...]  # a matrix goes row by row, and points count from 1
MOST_CHARACTERS = 400
NAME = re.compile(r"[^\W\d][\w*^]*(\(\w+\))? ?=")  # "w =", "α1=" or "g(x3) ="
TRANSPOSE = re.compile(r"(?<=[)\]])\^?[Tt]")
POINT_NAME = re.compile(r"[xX]_?(?=[0-9])|->|[→和]|and")
BETWEEN_NUMBERS = re.compile(r"[ ,;()\[\]{}]+")


def value_of(numbers: Any) -> Value:
    return tuple(map(Fraction, np.array(numbers, dtype=object).flat))


def counted_from_1(rows: Iterable[int]) -> list[int]:
    return [int(row) + 1 for row in rows]


def with_commas(value: Value) -> str:
    return ", ".join(map(str, value))


def agrees(given: Fraction, right: Fraction) -> bool:
    """Equal, or a decimal that is right to three figures or to three places."""
    is_decimal = given.denominator > 1 and 10**40 % given.denominator == 0
    allowed = max(min(abs(right) / 200, Fraction(1, 20)), Fraction(1, 2000))
    return given == right or (is_decimal and abs(given - right) <= allowed)


@dataclass(frozen=True)
class Part:
    """One box to fill in."""

    key: str
    kind: str  # "number", "numbers", points in a "sequence", or a "set" of points
    marks: int
    labels: tuple[str, str]
    value: Value = ()

    @property
    def label(self) -> str:
        return tr(*self.labels)

    @property
    def holds_points(self) -> bool:
        return self.kind in ("sequence", "set")

    @property
    def hint(self) -> str:
        """How to type it. This gives nothing away."""
        count = len(self.value)
        return {
            "number": tr("一个数，可以写分数", "one number; a fraction will do"),
            "numbers": tr(f"{count} 个数，用逗号隔开", f"{count} numbers, with commas between"),
            "sequence": tr(
                "依次写点的编号，用逗号隔开", "the points' numbers in order, with commas"
            ),
            "set": tr("点的编号，用逗号隔开", "the points' numbers, with commas"),
        }[self.kind]

    @property
    def shown(self) -> str:
        """The right value, as she might type it."""
        return with_commas(self.value)

    def read(self, text: str) -> Value | None:
        """The numbers in a text; None unless they are of this part's kind and count."""
        if len(text) > MOST_CHARACTERS:
            return None
        text = TRANSPOSE.sub("", NAME.sub(" ", in_ascii(text))).rstrip(". ")
        if self.holds_points:
            digits = BETWEEN_NUMBERS.sub("", POINT_NAME.sub("", text))  # a question has under ten
            return value_of(list(digits)) if re.fullmatch("[0-9]+", digits) else None
        text = re.sub(r"-\(([0-9./]+)\)", r"-\1", text)
        numbers = [read_number(word) for word in BETWEEN_NUMBERS.split(text) if word]
        if len(numbers) != len(self.value) or None in numbers:
            return None
        return value_of(numbers)

    def matches(self, given: Value, value: Value) -> bool:
        if self.kind == "set":
            return set(given) == set(value)
        return len(given) == len(value) and all(map(agrees, given, value))

    def judge(self, text: str) -> str:
        """One of "right", "wrong", "blank" and "unreadable"."""
        if not text.strip():
            return "blank"
        if (given := self.read(text)) is None:
            return "unreadable"
        return "right" if self.matches(given, self.value) else "wrong"

    def worth(self, verdict: str) -> int:
        return self.marks if verdict == "right" else 0
