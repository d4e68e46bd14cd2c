"""A question's parts, and the judging of what a student types for one. No text is ever run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lessons_lib.language import tr
from lessons_lib.worked.given import in_ascii, read_number
from lessons_lib.worked.terms import in_text

Value = tuple[Fraction, ...]  # a matrix goes row by row, and points count from 1
Typed = Sequence[Fraction | float]  # a decimal is a float, for it may have been rounded
MOST_CHARACTERS = 400
NAME = re.compile(r"([^\W\d][\w*^]*(?:\([\w, ]+\))?) ?[=:≈]")  # "w =", "α1:" or "K(x1, x2) ="
TRANSPOSE = re.compile(r"(?<=[)\]])(\^?[Tt]|')")
POINT_NAME = re.compile(r"[xX点]_?(?=[0-9])")
COORDINATES = re.compile(r"[0-9].*\(.*,|,.*\).*[0-9]")  # "x1 = (3, 3)" or "(3, 3), (1, 1)"
BETWEEN_NUMBERS = re.compile(r"(?:[ ,;|()\[\]{}→和]|->|and)+")


def with_commas(value: Value) -> str:
    """With true minus signs, since Word would break a line after a hyphen."""
    return ", ".join(map(in_text, value))


def agrees(given: Fraction | float, right: Fraction) -> bool:
    """Equal, or a decimal that is right to three figures or to three places."""
    allowed = max(min(abs(float(right)) / 200, 0.051), 0.00099)
    return abs(given - right) <= allowed if isinstance(given, float) else given == right


def bare(name: str) -> str:
    """α1 for alpha_1 or a1*, and k12 for K(x1, x2)."""
    return re.sub("[^0-9a-wα-ω]", "", re.sub("alpha|a", "α", name.lower()).replace("xi", "ξ"))


def named_numbers(text: str) -> list[tuple[str, str]]:
    """Each name, with the text up to the next one. The first is the empty name."""
    pieces = ["", *NAME.split(TRANSPOSE.sub("", in_ascii(text)).rstrip(". "))]
    return [(bare(a), b.replace("≈", " ")) for a, b in zip(pieces[::2], pieces[1::2], strict=True)]


def split_numbers(text: str) -> list[str]:
    return BETWEEN_NUMBERS.sub(" ", re.sub(r"-\(([0-9./]+)\)", r"-\1", text)).split()


@dataclass(frozen=True)
class Part:
    """One box to fill in."""

    key: str
    kind: str  # "number", "numbers", points in a "sequence", or a "set" of points
    marks: int
    zh: str = ""  # its label, if that is not its key
    en: str = ""  # the same in English, if that differs
    value: Value = ()
    symbols: str = ""  # its numbers' names, as "w1 w2 b"; "α" stands for α1, α2 and so on

    @property
    def label(self) -> str:
        return tr(self.zh, self.en or self.zh) or self.key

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

    @property
    def names(self) -> list[str]:
        names = self.symbols.lower().split()
        return [f"{names[0]}{k + 1}" for k in range(len(self.value))] if len(names) == 1 else names

    def places(self, text: str) -> list[int] | None:
        """Where each typed number belongs, or None if the names leave that in doubt.

        Numbers run on from their name's place, or from the start if it is not one of `names`.
        """
        places = list[int]()
        for name, numbers in named_numbers(text):
            start = next((k for k, known in enumerate(self.names) if known.startswith(name)), 0)
            places += range(start, start + len(split_numbers(numbers)))
        return places if sorted(places) == list(range(len(places))) else None

    def in_typed_order(self, text: str) -> Typed:
        unnamed = " ".join(numbers for _, numbers in named_numbers(text))
        if self.holds_points:
            if COORDINATES.search(in_ascii(text)):  # or they would pass for points' numbers
                return []
            digits = BETWEEN_NUMBERS.sub("", POINT_NAME.sub("", unnamed))  # there are under ten
            return list(map(Fraction, digits)) if re.fullmatch("[0-9]+", digits) else []
        numbers: list[Fraction | float] = []
        for word in split_numbers(unnamed):
            if (number := read_number(word)) is None:
                return []
            numbers.append(float(number) if "." in word else number)
        return numbers if len(numbers) == len(self.value) else []

    def read(self, text: str) -> Typed:
        """The numbers in a text; none unless they are of this part's kind and count."""
        if len(text) > MOST_CHARACTERS or not (numbers := self.in_typed_order(text)):
            return []
        if (places := self.places(text)) is None:  # in another order it may be right, so not wrong
            return numbers if self.matches(numbers, self.value) else []
        return numbers if self.holds_points else [numbers[places.index(k)] for k in sorted(places)]

    def matches(self, given: Typed, value: Value) -> bool:
        if self.kind == "set":
            return set(given) == set(value)
        return len(given) == len(value) and all(map(agrees, given, value))

    def judge(self, text: str) -> str:
        """One of "right", "wrong", "blank" and "unreadable"."""
        if not (given := self.read(text)):
            return "unreadable" if text.strip() else "blank"
        return "right" if self.matches(given, self.value) else "wrong"


class Marked(NamedTuple):
    """What she typed for one part, and what it earns."""

    part: Part
    typed: str
    verdict: str

    @property
    def marks(self) -> int:
        return self.part.marks if self.verdict == "right" else 0


class Judgement(NamedTuple):
    entries: list[Marked]
    mistakes: tuple[str, ...]  # the ids of those that explain a wrong part, likeliest first

    @property
    def marks(self) -> int:
        return sum(entry.marks for entry in self.entries)
