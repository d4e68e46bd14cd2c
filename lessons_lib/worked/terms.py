"""Arithmetic that knows both its TeX and its value.

A working prints its equalities through `equal`, which refuses one that is false.
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

SUM, PRODUCT, FRACTION, ATOM = range(4)  # how tightly a term holds together
RELATIONS = {"=": operator.eq, r"\le": operator.le, ">": operator.gt, r"\ge": operator.ge}


def in_text(value: Any) -> str:
    """Numbers and vectors with no TeX, as (1/2, −3)."""
    if isinstance(value, list | tuple | np.ndarray):
        return f"({', '.join(map(in_text, value))})"
    return str(value).replace("-", "−")


def bracketed(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"


def raised(text: str, power: int) -> str:
    """Without \\left and \\right, Word would raise the closing bracket alone."""
    return rf"\left({text}\right)^{{{power}}}"


def tex(value: Any) -> str:
    """A number, a vector or a matrix. A vector of one number is written as that number."""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
        return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"
    if isinstance(value, np.ndarray | list | tuple):
        return tex(value[0]) if len(value) == 1 else bracketed(",".join(map(tex, value)))
    if value.denominator == 1:
        return str(value)
    sign = "-" if value < 0 else ""
    return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


@dataclass(frozen=True)
class Term:
    """Arithmetic with its numbers put in. `term(2) * 3 + 1` reads 2 × 3 + 1, and is worth 7."""

    tex: str
    value: Any
    rank: int = ATOM

    def held(self, rank: int) -> str:
        """The TeX, in brackets if it would not hold together among terms of this rank."""
        return self.tex if self.rank >= rank else bracketed(self.tex)

    def __add__(self, other: Any) -> "Term":
        other = term(other)
        return Term(f"{self.tex}+{other.held(PRODUCT)}", self.value + other.value, SUM)

    def __sub__(self, other: Any) -> "Term":
        other = term(other)
        return Term(f"{self.tex}-{other.held(PRODUCT)}", self.value - other.value, SUM)

    def __mul__(self, other: Any) -> "Term":
        other = term(other)
        text = rf"{self.held(PRODUCT)}\times {other.held(FRACTION)}"
        return Term(text, self.value * other.value, PRODUCT)

    def __matmul__(self, other: Any) -> "Term":
        other = term(other)
        between = " " if np.ndim(self.value) == 2 else r"\cdot "
        text = f"{self.held(PRODUCT)}{between}{other.held(FRACTION)}"
        return Term(text, self.value @ other.value, PRODUCT)

    def __truediv__(self, other: Any) -> "Term":
        other = term(other)
        return Term(rf"\frac{{{self.tex}}}{{{other.tex}}}", self.value / other.value, FRACTION)

    def __pow__(self, power: int) -> "Term":
        text = f"{self.tex}^{{{power}}}" if self.rank == ATOM else raised(self.tex, power)
        return Term(text, self.value**power, FRACTION)


def term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    value = value if isinstance(value, np.ndarray) else Fraction(value)
    text = tex(value)
    rank = SUM if text.startswith("-") else FRACTION if text.startswith(r"\frac") else ATOM
    return Term(text, value, rank)


def sum_of(terms: Iterable[Any]) -> Term:
    return reduce(operator.add, map(term, terms))


def signed_total(signs: Iterable[Any], terms: Iterable[Term]) -> Term:
    """Σ yᵢ × termᵢ, with each label written as a plus or a minus."""
    (sign, first), *rest = zip(signs, terms, strict=True)
    result = first if sign > 0 else Term(f"-{first.held(PRODUCT)}", -first.value, SUM)
    for sign, later in rest:
        result = result + later if sign > 0 else result - later
    return result


def extreme(which: Any, *terms: Any) -> Term:
    """`min` or `max` of some terms."""
    listed = [term(t) for t in terms]
    inside = bracketed(",".join(t.tex for t in listed))
    return Term(rf"\{which.__name__}{inside}", which(t.value for t in listed))


def equal(*sides: Any) -> str:
    """A chain of equalities that ends in their value. A side that is a text stands for symbols."""
    values = [term(side).value for side in sides if not isinstance(side, str)]
    texts = [side if isinstance(side, str) else term(side).tex for side in sides]
    chain = "=".join(dict.fromkeys([*texts, tex(values[0])]))
    if not all(np.all(value == values[0]) for value in values):
        raise ArithmeticError(f"A false equality was about to be printed: {chain}")
    return chain


def compared(symbols: str, left: Term, relation: str, right: int) -> str:
    """A value worked out, and then set against a bound."""
    if not RELATIONS[relation](left.value, right):
        raise ArithmeticError(f"A false relation was about to be printed: {left.tex}{relation}")
    return equal(symbols, left) + ("" if relation == "=" else f"{relation} {right}")


def combination(terms: Iterable[tuple[Any, str]]) -> str:
    """A sum of symbols with their coefficients, as one writes it: 2a - b + 3, with no 0c."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = "" if symbol and abs(coefficient) == 1 else tex(abs(coefficient))
            text += ("-" if coefficient < 0 else "+") + size + symbol
    return text.removeprefix("+") or "0"
