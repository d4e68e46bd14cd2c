"""Boundary preselection by hand.

Lesson 09's positions d hold a square root, so the working uses t = d/D, a fraction, for which
the centres stand at 0 and 1. The bands are the same.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.boundary import Projection, band_mask, centres_band, class_edges, fisher_band
from lessons_lib.fisher import class_centres
from lessons_lib.language import tr
from lessons_lib.worked.board import Board, at, equal, mean, points, term, tex, worked_out
from lessons_lib.worked.exact import Exact, fraction, zeros
from lessons_lib.worked.fisher import CLASSES, Fisher, write_centres
from lessons_lib.worked.refusals import Refusal, bad_setting, one_of
from lessons_lib.worked.solution import Solution, gram, need_both_classes, power_of, write_gram

ONE: Any = Fraction(1)  # D, in the working's unit


def band_of(t: Exact, y: Exact, lam: Any, rule: str) -> list[Fraction]:
    band = fisher_band(ONE, lam) if rule == "fisher" else centres_band(t, y, ONE, lam)
    return [Fraction(end) for end in band]


def kept_by(t: Exact, y: Exact, band: Any) -> list[int]:
    return np.flatnonzero(band_mask(Projection(t, zeros(len(t)), ONE), y, *band)).tolist()


class Preselect(Solution):
    method = "preselect"
    titles = ("边界向量的预选取", "Preselecting the boundary vectors")

    def __init__(
        self,
        X: Exact,
        y: Exact,
        lam: Any = "1/2",
        rule: str = "centres",
        kernel: str = "linear",
        degree: Any = None,
    ) -> None:
        super().__init__(X, y)
        need_both_classes(y)
        self.lam, self.rule = fraction(lam, "lam"), one_of("rule", rule, ("centres", "fisher"))
        if not 0 <= self.lam <= 1:
            raise bad_setting("lam", lam, " [0, 1] 中的数", "a number in [0, 1]")
        self.power = power_of(kernel, degree)
        if self.power and rule == "fisher":
            raise Refusal("Fisher 规则不用核函数。", "The Fisher rule takes no kernel.")
        self.m1, self.m2 = class_centres(X, y)
        self.w = self.m2 - self.m1  # the line's direction, if it has no kernel
        if rule == "fisher" and self.w.any():
            self.fisher = Fisher(X, y)
            self.w = self.fisher.w
        if self.power:
            self.K = gram(X, self.power)
            self.k1, self.k2 = class_centres(self.K, y)
        z = self.k2 - self.k1 if self.power else X @ self.w
        mu1, mu2 = class_centres(z, y)
        self.span = mu2 - mu1
        self.answer = {"kept": list(range(len(y)))}
        if self.span:
            self.t = (z - mu1) / self.span
            self.band = band_of(self.t, y, self.lam, rule)
            kept = kept_by(self.t, y, self.band)
            self.answer = {"positions": list(self.t), "band": self.band, "kept": kept}

    def write(self, board: Board) -> None:
        if self.power:
            self.write_kernel_centres(board)
        elif self.rule == "fisher" and self.span:
            self.fisher.write_direction(board)
        else:
            write_centres(board, self.X, self.y)
        if self.span:
            self.write_positions(board)
            self.write_band(board)
        board.heading("结果", "The result")
        if not self.span:
            board.say(
                "两类的中心重合，没有可以投影的直线，所以全部保留。",
                "The centres coincide, so there is no line to project on, and every point is kept.",
            )
            return
        self.write_table(board)
        kept = points(self.answer["kept"])
        board.say(
            f"留下的边界向量是 {kept}。这只是对支持向量的猜测，可能有遗漏。",
            f"The boundary vectors kept are {kept}. They are a guess at the support vectors, "
            "and may miss some.",
        )

    def write_kernel_centres(self, board: Board) -> None:
        board.heading("特征空间中的中心", "The centres in feature space")
        write_gram(board, self.K, self.power)
        board.say(
            "第 1 类是负类，第 2 类是正类。"
            "点与第 $g$ 类中心的内积 $k_g$，是它与该类各点核函数值的平均：",
            "Class 1 is the negative class, and class 2 the positive. A point's inner product "
            "$k_g$ with the centre of class $g$ is the mean of its kernel values with that class:",
        )
        for i, row in enumerate(self.K):
            name = at("x", i)
            board.show(*(worked_out(f"k_{g}({name})", mean(row[self.y == c])) for g, c in CLASSES))
        board.say(
            "再按类平均，得到中心之间的内积：", "Their means are the centres' inner products:"
        )
        one, two = self.y < 0, self.y > 0
        A, B, G = mean(self.k1[one]), mean(self.k2[two]), mean(self.k1[two])
        board.show(worked_out(r"A=m_1\cdot m_1", A))
        board.show(worked_out(r"B=m_2\cdot m_2", B))
        board.show(worked_out(r"G=m_1\cdot m_2", G))
        A, B, G = term(A.value), term(B.value), term(G.value)
        board.show(equal("D^2=A+B-2G", A + B - term(2) * G, self.span))

    def write_positions(self, board: Board) -> None:
        board.heading("各点的位置", "The positions")
        board.say(
            "用 $t=d/D$ 表示点在直线上的位置，免得开方。这样 $m_1$ 在 0，$m_2$ 在 1。",
            "Measure a point's position on the line by $t=d/D$, which needs no square root. "
            "Then $m_1$ stands at 0, and $m_2$ at 1.",
        )
        if self.power:
            board.show(r"t_i=\frac{k_2(x_i)-k_1(x_i)+A-G}{D^2}")
            A, G = class_centres(self.k1, self.y)
            tops = [term(k2) - k1 + A - G for k1, k2 in zip(self.k1, self.k2, strict=True)]
        else:
            if self.rule == "centres":
                board.say("直线沿着中心连线：", "The line joins the centres:")
                board.show(equal("w=m_2-m_1", term(self.m2) - self.m1, self.w))
            span = equal(r"w\cdot(m_2-m_1)", term(self.w) @ (self.m2 - self.m1), self.span)
            board.show(r"t_i=\frac{w\cdot(x_i-m_1)}{w\cdot(m_2-m_1)}", span)
            tops = [term(self.w) @ (x - self.m1) for x in self.X]
        for i, top in enumerate(tops):
            board.show(equal(at("t", i), top / self.span, self.t[i]))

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
        zh, en = ("间隙", "leave a gap") if D1 <= D2 else ("重叠", "overlap")
        board.say(
            rf"两类之间有{zh}。"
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
        board.table(
            [tr("位置", "position"), tr("与保留带比较", "against the band"), tr("去留", "fate")],
            rows,
        )
