"""What people give: numbers as they type them, points and settings. A refusal says what to mend."""

import re
import unicodedata
from collections.abc import Collection
from fractions import Fraction
from math import isfinite, ulp
from numbers import Integral
from typing import Any

import numpy as np

from lessons_lib.exercises.fullwidth import PLAIN
from lessons_lib.language import tr
from lessons_lib.worked.exact import Exact

MOST_POINTS = 12
MOST_COORDINATES = 6
MOST_DIGITS = 40  # above or below a fraction's line
DECIMAL = r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?"
NUMBER = re.compile(f"({DECIMAL})(?:/({DECIMAL}))?")


class Refusal(ValueError):
    """A notebook shows its message with no traceback."""

    def __init__(self, zh: str, en: str = "") -> None:
        super().__init__(tr(zh, en or zh))

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def bad_setting(name: str, value: Any, zh: str, en: str) -> Refusal:
    """What a setting must be, and what it was."""
    return Refusal(f"{name} 应是{zh}，现在是 {value!r}。", f"{name} must be {en}; got {value!r}.")


def one_of(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        names = ", ".join(map(repr, options))
        raise bad_setting(name, value, f" {names} 之一", f"one of {names}")
    return value


def in_ascii(text: str) -> str:
    """The text with ASCII for the digits and marks of a Chinese keyboard, and −1 / 2 closed up."""
    text = re.sub("——|[负一](?= ?[0-9０-９])", "-", text)  # what a Chinese keyboard gives for minus
    text = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞²³])", "?", text)  # or 1½ would become 11/2, and 3² 32
    text = unicodedata.normalize("NFKC", text).translate(PLAIN).replace("⁄", "/")
    text = " ".join(text.split())
    return re.sub(r" ?/ ?", "/", re.sub(r"([+-]) ", r"\1", text))


def read_number(text: str) -> Fraction | None:
    """The number that a text such as -2, 0.25 or 1/3 stands for, if any."""
    found = NUMBER.fullmatch(text)
    if not found or not Fraction(found[2] or 1):
        return None
    return Fraction(found[1]) / Fraction(found[2] or 1)


def fraction(value: Any, name: str) -> Fraction:
    """An int, a decimal, a Fraction or a text such as "1/3". `name` is for the error."""
    if isinstance(value, Fraction | int) and not isinstance(value, bool):
        number: Fraction | None = Fraction(value)
    elif isinstance(value, float | np.floating) and isfinite(value):
        simple = Fraction(float(value)).limit_denominator(10_000)  # 1/3, if she typed 1 / 3
        number = simple if abs(simple - float(value)) <= 2 * ulp(value) else Fraction(str(value))
    else:
        number = read_number(in_ascii(str(value)))
    if number is None:
        raise Refusal(
            f'{name} 里的 {value!r} 不是数。可以写 2、0.5 或 "1/3"。',
            f'{name} holds {value!r}, which is no number. Write 2, 0.5 or "1/3".',
        )
    if max(abs(number.numerator), number.denominator) > 10**MOST_DIGITS:
        raise Refusal(
            f"{name} 里有超过 {MOST_DIGITS} 位的数，无法手算。",
            f"{name} holds a number of over {MOST_DIGITS} digits, too long for a hand.",
        )
    return number


def labelled_points(X: Any, y: Any) -> tuple[Exact, Exact]:
    """A few points, a row each, and their labels ±1. Single numbers are points on a line."""
    X = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    if X.ndim and len(X) > MOST_POINTS:
        raise Refusal(
            f"手算最多 {MOST_POINTS} 个点，这里有 {len(X)} 个。点多时请用 SVM 等估计器。",
            f"A working takes at most {MOST_POINTS} points; got {len(X)}. "
            "For more, fit an estimator such as SVM.",
        )
    if X.ndim == 1 and not any(np.ndim(x) for x in X):
        X = X[:, None]
    if X.ndim != 2 or not X.size or X.shape[1] > MOST_COORDINATES:
        raise Refusal(
            f"X 应是一组点，如 [(3, 3), (1, 1)]；各点维数相同，最多 {MOST_COORDINATES} 维。",
            "X must be a list of points such as [(3, 3), (1, 1)], each with the same number "
            f"of coordinates, {MOST_COORDINATES} at most.",
        )
    if np.shape(np.array(y, dtype=object)) != (len(X),):
        raise Refusal(
            f"有 {len(X)} 个点，y 也应是 {len(X)} 个类标记。",
            f"y needs one label for each of the {len(X)} points.",
        )
    X = np.array([[fraction(x, "X") for x in point] for point in X])
    y = np.array([fraction(label, "y") for label in y])
    if not set(y) <= {-1, 1}:
        found = ", ".join(map(str, sorted(set(y))))
        raise Refusal(
            f"类标记只能是 +1 或 -1，y 里却是 {found}。",
            f"Every label must be +1 or -1; y holds {found}.",
        )
    return X, y


def whole(name: str, value: Any, most: int) -> int:
    if (number := fraction(value, name)).denominator != 1 or not 1 <= number <= most:
        raise bad_setting(name, value, f" 1 到 {most} 的整数", f"a whole number from 1 to {most}")
    return int(number)


def are_rows(values: Any, count: int) -> bool:
    """Is this a list of rows, of `count` points?"""
    return isinstance(values, list | tuple | range | np.ndarray) and all(
        isinstance(row, Integral) and 0 <= int(row) < count for row in values
    )
