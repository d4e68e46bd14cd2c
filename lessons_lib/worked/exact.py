"""Exact numbers: what people type as fractions, and linear equations solved without rounding."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from math import isfinite, ulp
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessons_lib.exercises.fullwidth import PLAIN
from lessons_lib.worked.refusals import Refusal

Exact = NDArray[Any]  # an array of Fractions

MOST_POINTS = 12
MOST_COORDINATES = 6
MOST_DIGITS = 40  # above or below a fraction's line
DECIMAL = r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?"
NUMBER = re.compile(f"({DECIMAL})(?:/({DECIMAL}))?")


def in_ascii(text: str) -> str:
    """The text with ASCII for the digits and marks of a Chinese keyboard, and −1 / 2 closed up."""
    text = text.replace("——", "-")  # a Chinese keyboard's dash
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


def _meant_by(x: Any) -> Fraction:
    """The fraction that was typed to get this float: 1/10 for 0.1, and 1/3 for 1 / 3."""
    simple = Fraction(float(x)).limit_denominator(10_000)
    return simple if abs(simple - x) <= 2 * ulp(x) else Fraction(str(x))


def fraction(value: Any, name: str) -> Fraction:
    """An int, a decimal, a Fraction or a text such as "1/3". `name` is for the error."""
    number = None
    if isinstance(value, Fraction):
        number = value
    elif isinstance(value, Integral) and not isinstance(value, bool):
        number = Fraction(int(value))
    elif isinstance(value, float | np.floating) and isfinite(value):
        number = _meant_by(value)
    elif isinstance(value, str | Decimal):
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


def fractions(values: Any, name: str = "") -> Exact:
    """A vector or a matrix of Fractions."""
    given = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    return np.array([fraction(x, name) for x in given.flat], dtype=object).reshape(given.shape)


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
    X, y = fractions(X, "X"), fractions(y, "y")
    if not set(y) <= {-1, 1}:
        found = ", ".join(map(str, sorted(set(y))))
        raise Refusal(
            f"类标记只能是 +1 或 -1，y 里却是 {found}。",
            f"Every label must be +1 or -1; y holds {found}.",
        )
    return X, y


def as_fractions(values: Any) -> Exact:
    """A vector whose plain ints, which would divide into floats, are Fractions too."""
    return np.array([Fraction(x) for x in values], dtype=object)


def zeros(count: int) -> Exact:
    return np.full(count, Fraction(0), dtype=object)


def reduced(A: Exact) -> tuple[list[list[Fraction]], list[int]]:
    """Gauss-Jordan elimination: the rows that are left, and the column of each one's leading 1."""
    rows, leads = [[Fraction(x) for x in row] for row in A], list[int]()
    for column in range(A.shape[1]):
        done = len(leads)
        found = next((r for r in range(done, len(rows)) if rows[r][column]), None)
        if found is None:
            continue
        pivot = rows.pop(found)
        pivot = [x / pivot[column] for x in pivot]
        rows = [
            [x - row[column] * p for x, p in zip(row, pivot, strict=True)] if row[column] else row
            for row in rows
        ]
        rows.insert(done, pivot)
        leads.append(column)
    return rows[: len(leads)], leads


def solve_linear(A: Exact, right: Exact) -> Exact | None:
    """A v with Av = right, its spare unknowns 0; None if there is none."""
    rows, leads = reduced(np.column_stack([A, right]))
    if A.shape[1] in leads:
        return None
    v = zeros(A.shape[1])
    v[leads] = [row[-1] for row in rows]
    return v


def null_space(A: Exact) -> list[Exact]:
    """A basis of the v with Av = 0."""
    rows, leads = reduced(A)
    basis = []
    for spare in range(A.shape[1]):
        if spare not in leads:
            v = zeros(A.shape[1])
            v[spare] = Fraction(1)
            v[leads] = [-row[spare] for row in rows]
            basis.append(v)
    return basis
