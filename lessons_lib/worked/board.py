"""The blackboard: the book's symbols, the formulas that methods share, and their Markdown."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.exact import Exact
from lessons_lib.worked.terms import Term, combination, equal, signed_total, term, tex
from lessons_lib.worked.wrapping import width, wrapped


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


def w_from_alpha(X: Exact, y: Exact, alpha: Exact) -> str:
    """w = Σ αᵢyᵢxᵢ, worked out."""
    rows = np.flatnonzero(alpha)
    terms = signed_total(y[rows], (term(alpha[i]) * X[i] for i in rows))
    return equal(r"w=\sum_i\alpha_iy_ix_i", terms, (alpha * y) @ X)


def kernel_sum(K: Exact, y: Exact, alpha: Exact, i: int) -> Term:
    """Σⱼ αⱼyⱼKⱼᵢ, without the terms whose α is 0."""
    rows = np.flatnonzero(alpha)
    if not rows.size:
        return term(0)
    return signed_total(y[rows], (term(alpha[j]) * K[j, i] for j in rows))


class Board:
    """Markdown, written from top to bottom, in lines that have `room` for so many digits."""

    def __init__(self, room: int) -> None:
        self.blocks: list[str] = []
        self.room, self.headings = room, 0

    def heading(self, zh: str, en: str) -> None:
        self.headings += 1
        self.blocks.append(f"### {self.headings}. {tr(zh, en)}")

    def say(self, zh: str, en: str) -> None:
        self.blocks.append(tr(zh, en))

    def show(self, *formulas: str) -> None:
        """Formulas on a line of their own: side by side, if there is room."""
        if sum(width(formula) + 4 for formula in formulas) <= self.room:
            formulas = (r",\qquad ".join(formulas),)
        for formula in formulas:
            self.blocks += [f"$${line}$$" for line in wrapped(formula, self.room)]

    def system(self, equations: Sequence[str]) -> None:
        lines = r" \\ ".join(equations)
        if len(equations) > 1 and max(map(width, equations)) <= self.room:
            self.blocks.append(rf"$$\begin{{cases}}{lines}\end{{cases}}$$")
        else:
            for equation in equations:
                self.show(equation)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Word gives the columns one width and cuts a formula that is wider: keep them short."""
        lines = [header, [":-:"] * len(header), *rows]
        self.blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))

    def hyperplane(self, w: Exact, b: Any) -> None:
        """The last lines of a linear method."""
        if w.any():
            self.say("分离超平面和决策函数是", "The hyperplane and the decision function are")
            self.show(f"{score_formula(w, b)}=0")
            self.show(rf"f(x)=\mathrm{{sign}}\left({score_formula(w, b)}\right)")
        else:
            self.say(
                f"$w=0$，所以没有分离超平面，每个点的分数都是 ${tex(b)}$。",
                f"As $w=0$ there is no hyperplane: every point scores ${tex(b)}$.",
            )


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
