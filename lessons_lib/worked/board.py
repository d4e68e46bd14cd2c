"""The blackboard: arithmetic that knows both its TeX and its value, and the Markdown around it.

A working prints its equalities through `equal`, which refuses one that is false.
"""

import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.wrapping import LINE, width, wrapped

SUM, PRODUCT, FRACTION, ATOM = range(4)  # how tightly a term holds together
RELATIONS = {"<": operator.lt, r"\le": operator.le, ">": operator.gt, r"\ge": operator.ge}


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


def total(terms: Iterable[Any]) -> Term:
    return reduce(operator.add, map(term, terms))


def mean(values: Any) -> Term:
    return total(values) / len(values) if len(values) > 1 else term(values[0])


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
    """A chain of equalities. Texts are symbols; the other sides must all have one value."""
    worth = [term(side).value for side in sides if not isinstance(side, str)]
    texts = [side if isinstance(side, str) else term(side).tex for side in sides]
    chain = "=".join(dict.fromkeys(texts))
    if not all(np.all(value == worth[0]) for value in worth):
        raise ArithmeticError(f"A false equality was about to be printed: {chain}")
    return chain


def worked_out(*sides: Any) -> str:
    """A chain of equalities that goes on to the value of its last side."""
    return equal(*sides, term(sides[-1]).value)


def compared(symbols: str, left: Term, relation: str, right: int) -> str:
    """A value worked out, and then set against a bound."""
    holds = left.value == right if relation == "=" else RELATIONS[relation](left.value, right)
    if not holds:
        raise ArithmeticError(f"A false relation was about to be printed: {left.tex}{relation}")
    chain = worked_out(symbols, left)
    return chain if relation == "=" else f"{chain}{relation} {right}"


def combination(terms: Iterable[tuple[Any, str]]) -> str:
    """A sum of symbols with their coefficients, as one writes it: 2a - b + 3, with no 0c."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = "" if symbol and abs(coefficient) == 1 else tex(abs(coefficient))
            text += ("-" if coefficient < 0 else "+") + size + symbol
    return text.removeprefix("+") or "0"


def at(letter: str, *rows: int) -> str:
    """A symbol with its subscript. Rows count from 0 and are printed from 1."""
    between = "," if max(rows) >= 9 else ""
    return f"{letter}_{{{between.join(str(row + 1) for row in rows)}}}"


def column(letter: str, row: int) -> str:
    """A matrix's entry in row j of a point's column."""
    return f"{letter}_{{j{',' if row >= 9 else ''}{row + 1}}}"


def alpha_at(row: int) -> str:
    return at(r"\alpha", row)


def listed(formulas: Iterable[str]) -> str:
    """Formulas in running text."""
    return tr("、", ", ").join(f"${formula}$" for formula in formulas)


def points(rows: Iterable[int]) -> str:
    return listed(at("x", row) for row in rows)


def score_formula(w: Any, b: Any) -> str:
    """w·x + b, with the coordinates named as in the book."""
    names = [f"x^{{({k + 1})}}" for k in range(len(w))] if len(w) > 1 else ["x"]
    return combination([*zip(w, names, strict=True), (b, "")])


class Board:
    """Markdown, written from top to bottom."""

    def __init__(self) -> None:
        self.blocks: list[str] = []
        self.headings = 0

    def heading(self, zh: str, en: str) -> None:
        self.headings += 1
        self.blocks.append(f"### {self.headings}. {tr(zh, en)}")

    def say(self, zh: str, en: str) -> None:
        self.blocks.append(tr(zh, en))

    def show(self, *formulas: str) -> None:
        """Formulas on a line of their own: side by side, if there is room."""
        if sum(width(formula) + 4 for formula in formulas) <= LINE:
            formulas = (r",\qquad ".join(formulas),)
        self.blocks += [f"$${line}$$" for formula in formulas for line in wrapped(formula)]

    def system(self, equations: Sequence[str]) -> None:
        lines = r" \\ ".join(equations)
        if len(equations) > 1 and max(map(width, equations)) <= LINE:
            self.blocks.append(rf"$$\begin{{cases}}{lines}\end{{cases}}$$")
        else:
            for equation in equations:
                self.show(equation)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Word gives the columns one width and cuts a formula that is wider: keep them short."""
        lines = [header, [":-:"] * len(header), *rows]
        self.blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))

    @property
    def markdown(self) -> str:
        return "\n\n".join(self.blocks) + "\n"


SYMBOLS = {"alpha": "α", "eta": "η", "lambda": "λ", "xi": "ξ", "cdot": "·", "le": "≤", "ge": "≥"}
LOW = str.maketrans("0123456789i", "₀₁₂₃₄₅₆₇₈₉ᵢ")
HIGH = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain(markdown: str) -> str:
    """A question's sentences with their formulas in Unicode, for where no TeX is typeset."""

    def formula(found: re.Match[str]) -> str:
        text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", found[1])
        text = re.sub(r"\\left|\\right", "", text).replace(",", ", ")
        text = re.sub(r"\\([a-z]+) ?", lambda name: SYMBOLS[name[1]], text)
        text = re.sub(r"_\{(\d+)\}|_([\di])", lambda m: (m[1] or m[2]).translate(LOW), text)
        text = re.sub(r"\^\{(-?\d+)\}|\^(\d)", lambda m: (m[1] or m[2]).translate(HIGH), text)
        return re.sub("([=≤≥])", r" \1 ", text).replace("-", "−")

    return re.sub(r"\$(.+?)\$", formula, markdown)
