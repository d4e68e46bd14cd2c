"""Fisher's projection by hand. Class 1 is y = -1 and class 2 is y = +1, as in lesson 08."""

from dataclasses import dataclass

import numpy as np

from lessons_lib.fisher import class_centres, scatter_matrices
from lessons_lib.language import tr
from lessons_lib.worked.board import Board, at, listed, points
from lessons_lib.worked.exact import Exact, null_space, solve_linear
from lessons_lib.worked.given import Refusal
from lessons_lib.worked.solution import Solution
from lessons_lib.worked.terms import equal, sum_of, term

CLASSES = ((1, -1), (2, 1))  # each class's number and label


def write_centres(board: Board, X: Exact, y: Exact) -> None:
    first, second = (points(np.flatnonzero(y == label)) for _, label in CLASSES)
    board.heading("两类的中心", "The two centres")
    board.say(
        f"第 1 类是负类（{first}），第 2 类是正类（{second}）。",
        f"Class 1 is the negative class ({first}), and class 2 the positive ({second}).",
    )
    for (g, label), centre in zip(CLASSES, class_centres(X, y), strict=True):
        members = X[y == label]
        mean = sum_of(members) / len(members) if len(members) > 1 else members[0]
        board.show(equal(f"m_{g}", mean, centre))


def _part_along(basis: list[Exact], v: Exact) -> Exact:
    """The orthogonal projection of v on the span of some vectors."""
    N = np.array(basis)
    return solve_linear(N @ N.T, N @ v) @ N


@dataclass(eq=False, repr=False)
class FisherSolution(Solution):
    method = "fisher"
    titles = ("Fisher 投影", "Fisher's projection")

    def __post_init__(self) -> None:
        self.m1, self.m2 = class_centres(self.X, self.y)
        self.apart = self.m2 - self.m1
        if not self.apart.any():
            raise Refusal(
                "两类的中心重合，任何方向都有 J = 0，所以没有 Fisher 方向。",
                "The classes have the same centre, so J = 0 in every direction.",
            )
        self.S_w = scatter_matrices(self.X, self.y)[0]
        self.flat = null_space(self.S_w)  # directions in which neither class spreads
        w = solve_linear(self.S_w, self.apart)
        self.perfect = w is None
        if self.perfect:
            w = _part_along(self.flat, self.apart)
        elif self.flat:
            w = w - _part_along(self.flat, w)
        self.w, self.threshold = w, w @ (self.m1 + self.m2) / 2
        self.answer = {
            "m1": list(self.m1),
            "m2": list(self.m2),
            "S_w": self.S_w.tolist(),
            "w": list(w),
            "threshold": self.threshold,
        }

    def write(self, board: Board) -> None:
        self.write_direction(board)
        board.heading("阈值", "The threshold")
        board.say(
            r"把点投影成 $z=w\cdot x$，在两个投影中心的中点处切开：",
            r"Project each point to $z=w\cdot x$, and cut halfway between the projected centres:",
        )
        mu = [term(self.w) @ m for m in (self.m1, self.m2)]
        for g in (1, 2):
            board.show(equal(rf"\mu_{g}=w\cdot m_{g}", mu[g - 1]))
        middle = (term(mu[0].value) + mu[1].value) / 2
        board.show(equal(r"c_0=\frac{\mu_1+\mu_2}{2}", middle, self.threshold))
        self.write_table(board)
        board.heading("结果", "The result")
        board.show(equal("w", self.w), equal("c_0", self.threshold))
        board.hyperplane(self.w, -self.threshold)

    def write_direction(self, board: Board) -> None:
        write_centres(board, self.X, self.y)
        board.heading("总类内离散度矩阵", "The within-class scatter")
        board.say(
            r"每一类的 $S_g=\sum(x-m_g)\left(x-m_g\right)^{\mathsf{T}}$ 只求和，不除以点数。",
            r"Each class's $S_g=\sum(x-m_g)\left(x-m_g\right)^{\mathsf{T}}$ is a sum: "
            "it is not divided by the number of points.",
        )
        scatters = []
        for (g, label), centre in zip(CLASSES, (self.m1, self.m2), strict=True):
            rows = np.flatnonzero(self.y == label).tolist()
            offsets = listed(equal(f"{at('x', i)}-m_{g}", self.X[i] - centre) for i in rows)
            board.say(f"第 {g} 类：{offsets}。", f"Class {g}: {offsets}.")
            scatters.append(sum_of(np.outer(v, v) for v in self.X[rows] - centre))
            board.show(equal(f"S_{g}", scatters[-1]))
        board.say("相加，得", "Together,")
        board.show(equal("S_w=S_1+S_2", sum_of(S.value for S in scatters), self.S_w))
        board.heading("Fisher 方向", "Fisher's direction")
        board.show(equal("m_2-m_1", term(self.m2) - self.m1, self.apart))
        if self.flat:
            self.write_singular(board)
        elif len(self.w) == 2:
            self.write_inverse(board)
        else:
            board.say("解线性方程组 $S_ww=m_2-m_1$：", "Solve the equations $S_ww=m_2-m_1$:")
            board.show(equal(term(self.S_w) @ self.w[:, None], self.apart[:, None]))
            board.show(equal("w", self.w))

    def write_inverse(self, board: Board) -> None:
        (a, b), (c, d) = self.S_w
        determinant = term(a) * d - term(b) * c
        board.say(
            "二阶矩阵求逆：主对角线对调，副对角线变号，再除以行列式。",
            "To invert a 2×2 matrix, swap the diagonal, negate the other two entries, "
            "and divide by the determinant.",
        )
        board.show(equal(r"\det S_w", determinant))
        inverse = term(1 / determinant.value) * np.array([[d, -b], [-c, a]])
        product = inverse @ self.apart[:, None]
        board.show(equal("w=S_w^{-1}(m_2-m_1)", product, self.w[:, None]))

    def write_singular(self, board: Board) -> None:
        product = term(self.S_w) @ self.w[:, None]
        if self.perfect:
            board.say(
                "**$S_w$ 不可逆**：沿某些方向，两类各自都缩成一个点。取 $m_2-m_1$ "
                "在这些方向上的分量作为 $w$，则 Fisher 准则的分母为 0，"
                "分子不为 0，没有比它更好的方向。",
                "**$S_w$ has no inverse**: along some directions each class shrinks to a single "
                "point. Take for $w$ the part of $m_2-m_1$ along those. Fisher's criterion then "
                "divides a positive number by 0, and no direction can do better.",
            )
        else:
            board.say(
                "**$S_w$ 不可逆**：沿某些方向，所有点的投影都相同。方程 $S_ww=m_2-m_1$ 仍有解，"
                "只是 **$w$ 不唯一**；各个解的分类结果相同，这里取最短的。",
                "**$S_w$ has no inverse**: along some directions all the points project alike. "
                "$S_ww=m_2-m_1$ still has solutions, so **$w$ is not unique**. They classify "
                "these points alike, and we take the shortest.",
            )
        board.show(equal("w", self.w), equal("S_ww", product))

    def write_table(self, board: Board) -> None:
        board.say("各点的投影是", "The points project to")
        rows = []
        for i, (x, label) in enumerate(zip(self.X, self.y, strict=True)):
            board.show(equal(at("z", i), z := term(self.w) @ x))
            margin = label * (z.value - self.threshold)
            relation = ">" if z.value > self.threshold else "<" if margin else "="
            verdict = tr("分对", "right") if margin > 0 else tr("分错", "wrong")
            outcome = verdict if margin else tr("恰在分界上", "on the cut")
            formulas = f"${equal(at('z', i), z.value)}$", f"${at('z', i)}{relation}c_0$"
            rows.append([*formulas, "2" if label > 0 else "1", outcome])
        board.say("$z>c_0$ 的点判为第 2 类：", "A point with $z>c_0$ is put in class 2:")
        header = tr("投影,与阈值比较,所属的类,结果", "projection,side,its class,outcome")
        board.table(header.split(","), rows)
