"""Boundary preselection by hand.

Lesson 09's positions d hold a square root, so the working uses t = d/D, a fraction, for which
the centres stand at 0 and 1. The bands are the same.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.boundary import Projection, band_mask, centres_band, class_edges, fisher_band
from lessons_lib.fisher import class_centres
from lessons_lib.language import tr
from lessons_lib.worked.board import Board, at, points
from lessons_lib.worked.exact import Exact, zeros
from lessons_lib.worked.fisher import FisherSolution, write_centres
from lessons_lib.worked.given import bad_setting, fraction, one_of
from lessons_lib.worked.solution import Solution
from lessons_lib.worked.terms import equal, term, tex

ONE: Any = Fraction(1)  # D, in the working's unit


def band_of(t: Exact, y: Exact, lam: Any, rule: str) -> list[Fraction]:
    band = fisher_band(ONE, lam) if rule == "fisher" else centres_band(t, y, ONE, lam)
    return [Fraction(end) for end in band]


def kept_by(t: Exact, y: Exact, band: Any) -> list[int]:
    return np.flatnonzero(band_mask(Projection(t, zeros(len(t)), ONE), y, *band)).tolist()


@dataclass(eq=False, repr=False)
class PreselectSolution(Solution):
    lam: Any = "1/2"
    rule: str = "centres"
    method = "preselect"
    titles = ("边界向量的预选取", "Preselecting the boundary vectors")

    def __post_init__(self) -> None:
        self.lam = fraction(self.lam, "lam")
        if not 0 <= self.lam <= 1:
            raise bad_setting("lam", str(self.lam), " [0, 1] 中的数", "a number in [0, 1]")
        self.m1, self.m2 = class_centres(self.X, self.y)
        self.w = self.m2 - self.m1  # the line's direction
        if one_of("rule", self.rule, ("centres", "fisher")) == "fisher" and self.w.any():
            self.fisher = FisherSolution(self.X, self.y)
            self.w = self.fisher.w
        self.span = self.w @ (self.m2 - self.m1)
        self.answer = {"kept": list(range(len(self.y)))}
        if self.span:
            self.t = (self.X - self.m1) @ self.w / self.span
            self.band = band_of(self.t, self.y, self.lam, self.rule)
            kept = kept_by(self.t, self.y, self.band)
            self.answer = {"positions": list(self.t), "band": self.band, "kept": kept}

    def write(self, board: Board) -> None:
        if self.rule == "fisher" and self.span:
            self.fisher.write_direction(board)
        else:
            write_centres(board, self.X, self.y)
        if not self.span:
            board.say(
                "两类的中心重合，没有可以投影的直线，所以全部保留。",
                "The centres coincide, so there is no line to project on, and every point is kept.",
            )
            return
        self.write_positions(board)
        self.write_band(board)
        board.heading("结果", "The result")
        self.write_table(board)
        kept = points(self.answer["kept"])
        board.say(
            f"留下的边界向量是 {kept}。这只是对支持向量的猜测，可能有遗漏。",
            f"The boundary vectors kept are {kept}. They are a guess at the support vectors, "
            "and may miss some.",
        )

    def write_positions(self, board: Board) -> None:
        board.heading("各点的位置", "The positions")
        board.say(
            "用 $t=d/D$ 表示点在直线上的位置，免得开方。这样 $m_1$ 在 0，$m_2$ 在 1。",
            "Measure a point's position on the line by $t=d/D$, which needs no square root. "
            "Then $m_1$ stands at 0, and $m_2$ at 1.",
        )
        if self.rule == "centres":
            board.say("直线沿着中心连线：", "The line joins the centres:")
            board.show(equal("w=m_2-m_1", term(self.m2) - self.m1, self.w))
        span = equal(r"w\cdot(m_2-m_1)", term(self.w) @ (self.m2 - self.m1), self.span)
        board.show(r"t_i=\frac{w\cdot(x_i-m_1)}{w\cdot(m_2-m_1)}", span)
        for i, x in enumerate(self.X):
            board.show(equal(at("t", i), term(self.w) @ (x - self.m1) / self.span, self.t[i]))

    def write_band(self, board: Board) -> None:
        board.heading("保留带", "The band")
        lam, given = term(self.lam), equal(r"\lambda", self.lam)
        if self.rule == "fisher":
            board.say(
                f"Fisher 规则从两个中心的中点向两边扩展。取 ${given}$，保留带的两端是",
                f"The Fisher rule widens the midpoint both ways. With ${given}$, the band's ends:",
            )
            board.show(
                equal(r"\frac{1-\lambda}{2}", (term(1) - lam) / 2, self.band[0]),
                equal(r"\frac{1+\lambda}{2}", (term(1) + lam) / 2, self.band[1]),
            )
            return
        D1, D2 = map(Fraction, class_edges(self.t, self.y, ONE))
        board.say(
            r"只看 $0\le t\le 1$ 的点。第 1 类最大的位置（没有就取 0）"
            "和第 2 类最小的位置（没有就取 1）是",
            r"Among points with $0\le t\le 1$, class 1's greatest position (0 if it has none) "
            "and class 2's least (1 if it has none) are",
        )
        board.show(equal(r"\frac{D_1}{D}", D1), equal(r"\frac{D_2}{D}", D2))
        zh, en = ("之间有间隙", "leave a gap") if D1 < D2 else ("有重叠", "overlap")
        if D1 == D2:
            zh, en = "恰好相接", "just touch"
        board.say(
            rf"两类{zh}。"
            rf"把这一段的两端各向本侧的中心扩出 $\lambda$ 倍，${given}$，得到保留带的两端：",
            rf"The classes {en}. Move each end of that stretch $\lambda$ of the way to the centre "
            f"on its side, with ${given}$:",
        )
        low, high = sorted((D1, D2))
        board.show(
            equal((term(1) - lam) * low, self.band[0]),
            equal(term(high) + lam * (term(1) - high), self.band[1]),
        )

    def write_table(self, board: Board) -> None:
        (low, high), rows = self.band, []
        for i, t in enumerate(self.t):
            name = at("t", i)
            if low <= t <= high:
                place, fate = rf"{tex(low)}\le {name}\le {tex(high)}", tr("保留", "kept")
            else:
                place = f"{name}<{tex(low)}" if t < low else f"{name}>{tex(high)}"
                fate = tr("删去", "dropped")
                if i in self.answer["kept"]:
                    fate = tr(
                        "保留：本类没有点在带内，它离中点最近（并列时取前者）",
                        "kept: its class has none in the band, and none nearer the midpoint",
                    )
            rows.append([f"${equal(name, t)}$", f"${place}$", fate])
        header = tr("位置,与保留带比较,去留", "position,against the band,fate")
        board.table(header.split(","), rows)
