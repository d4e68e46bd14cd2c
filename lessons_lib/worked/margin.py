"""The SVM by hand, through its dual: guess the support vectors, solve for them, check the rest."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from lessons_lib.svm.kkt import movable
from lessons_lib.worked.board import (
    Board,
    alpha_at,
    at,
    column,
    kernel_sum,
    listed,
    points,
    w_from_alpha,
)
from lessons_lib.worked.exact import Exact
from lessons_lib.worked.given import Refusal, one_of
from lessons_lib.worked.machine import SvmSolution
from lessons_lib.worked.terms import Term, combination, equal, sum_of, term, tex
from lessons_lib.worked.widest import write_primal

MOST_EXPANDED = 5  # points, for the objective to be written term by term


@dataclass(eq=False, repr=False)
class MarginSolution(SvmSolution):
    form: str = "dual"
    method = "margin"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.primal = one_of("form", self.form, ("dual", "primal")) == "primal"
        if self.primal and (self.soft or self.degree):
            raise Refusal(
                'form="primal" 只用于线性核的硬间隔。',
                'form="primal" is for the hard margin with the linear kernel.',
            )
        zh, en = ("软", "soft") if self.soft else ("硬", "hard")
        self.titles = f"{zh}间隔支持向量机", f"The {en}-margin SVM"
        self.alpha, self.b = self.best.alpha, self.best.b
        self.free = np.flatnonzero((self.alpha > 0) & (self.alpha < self.C)).tolist()
        self.freedom = r"$0<\alpha_i<C$" if self.soft else r"$\alpha_i>0$"
        self.capped = np.flatnonzero(self.alpha == self.C).tolist()
        self.scores = self.K @ (self.alpha * self.y) + self.b
        self.answer = self.model() | {
            "support": np.flatnonzero(self.alpha).tolist(),
            "slack": [max(1 - margin, Fraction(0)) for margin in self.y * self.scores],
            "b_range": [self.best.lowest_b, self.best.highest_b],
            "alpha_unique": self.other_alpha is None,
        }

    def write(self, board: Board) -> None:
        if self.primal:
            write_primal(board, self)
        else:
            self.write_dual(board)
        self.write_result(board)

    def write_dual(self, board: Board) -> None:
        self.write_problem(board)
        self.write_guess(board)
        if self.free:
            self.write_equations(board)
        else:
            board.show(equal(r"\alpha", self.alpha))
        board.heading(*(("求 b", "The bias") if self.degree else ("求 w 和 b", "w and b")))
        if not self.degree:
            board.show(w_from_alpha(self.X, self.y, self.alpha))
        if self.free:
            self.write_b(board)
        else:
            self.write_range_of_b(board)
        self.write_kkt_check(board)

    def write_problem(self, board: Board) -> None:
        n, y = len(self.y), self.y
        board.heading("对偶问题", "The dual problem")
        self.write_gram(board)
        board.say("对偶问题是", "The dual problem is")
        board.show(
            r"\min_\alpha\ W=\frac{1}{2}\sum_i\sum_j\alpha_i\alpha_jy_iy_jK_{ij}-\sum_i\alpha_i"
        )
        if n <= MOST_EXPANDED:
            Q, names = np.outer(y, y) * self.K, [alpha_at(i) for i in range(n)]
            squares = [(Q[i, i] / 2, f"{names[i]}^2") for i in range(n)]
            products = [(Q[i, j], names[i] + names[j]) for i, j in combinations(range(n), 2)]
            objective = combination([*squares, *products, *((-1, name) for name in names)])
            board.say("代入数值，就是", "In numbers,")
            board.show(f"W={objective}")
        board.say("约束条件是", "The constraints are")
        balance = combination((y[i], alpha_at(i)) for i in range(n)) + "=0"
        if self.soft:
            board.show(balance, r"0\le\alpha_i\le C", equal("C", self.C))
        else:
            board.show(balance, r"\alpha_i\ge 0")

    def write_guess(self, board: Board) -> None:
        board.heading("支持向量", "The support vectors")
        board.say(
            "这是凸问题，满足 KKT 条件的解就是最优解。所以可以先画图猜出支持向量，解完再逐点检验。",
            "The problem is convex, so whatever meets the KKT conditions is optimal. We may "
            "therefore guess the support vectors from a sketch, solve, and check every point.",
        )
        kinds = [
            ("在间隔边界上的支持向量", "support vectors on a margin boundary", self.freedom),
            ("达到上界的支持向量", "support vectors at the bound", r"$\alpha_i=C$"),
            ("其余的点", "the others", r"$\alpha_i=0$"),
        ]
        members = self.free, self.capped, np.flatnonzero(self.alpha == 0).tolist()
        for (zh, en, value), rows in zip(kinds, members, strict=True):
            if rows:
                board.say(f"- {zh}（{value}）：{points(rows)}", f"- {en} ({value}): {points(rows)}")

    def write_equations(self, board: Board) -> None:
        """Each equation is a row: the free α's coefficients, then b's, then the right side."""
        y, free, capped = self.y, self.free, self.capped
        names = [*map(alpha_at, free), "b"]

        def written(row: Exact) -> str:
            return combination(zip(row[:-1], names, strict=True)) + "=" + tex(row[-1])

        known = self.alpha[capped] * y[capped]
        on_margin = [
            np.array([*(y[free] * self.K[i, free]), 1, y[i] - self.K[i, capped] @ known])
            for i in free
        ]
        balance = np.array([*y[free], 0, -known.sum()])
        board.heading("解出 α", "Solving for α")
        moved = (r"，把已知的 $\alpha_i=C$ 移到右边", r", and each known $\alpha_i=C$ on the right")
        zh, en = moved if capped else ("", "")
        board.say(
            rf"间隔边界上的点满足 $\sum_j\alpha_jy_jK_{{ji}}+b=y_i$。"
            f"对 {points(free)} 各写一个方程，再添上等式约束{zh}：",
            rf"A point on a margin boundary has $\sum_j\alpha_jy_jK_{{ji}}+b=y_i$. Write that for "
            f"{points(free)}, with the equality constraint last{en}:",
        )
        board.system([*map(written, on_margin), written(balance)])
        last = balance * balance[-3]  # the last free α now has the coefficient 1
        value = combination([*zip(-last[:-3], names, strict=False), (last[-1], "")])
        board.say(
            f"其余各点的方程减去第一个，消去 $b$；再代入 ${names[-2]}={value}$：",
            f"Take the first from each other point's, which removes $b$, and put in "
            f"${names[-2]}={value}$:",
        )
        differences = [row - on_margin[0] for row in on_margin[1:]]
        board.system([written(row - row[-3] * last) for row in differences])
        found = listed(equal(alpha_at(i), self.alpha[i]) for i in free)
        zh, en = (
            ("都在 0 与 $C$ 之间", "between 0 and $C$") if self.soft else ("都大于 0", "positive")
        )
        board.say(f"解得 {found}，{zh}。所以", f"This gives {found}, all {en}. So")
        board.show(equal(r"\alpha", self.alpha))

    def wanted_b(self, i: int) -> tuple[str, Term]:
        """The b that puts point i on its margin boundary, in symbols and in numbers."""
        symbols = rf"{at('y', i)}-\sum_j\alpha_jy_j{column('K', i)}"
        return symbols, term(self.y[i]) - kernel_sum(self.K, self.y, self.alpha, i)

    def write_b(self, board: Board) -> None:
        i = self.free[0]
        board.say(
            f"任取一个 {self.freedom} 的点来求 $b$，这里取 ${at('x', i)}$：",
            f"Any point with {self.freedom} gives $b$. Take ${at('x', i)}$:",
        )
        board.show(equal("b", *self.wanted_b(i), self.b))

    def write_range_of_b(self, board: Board) -> None:
        board.say(
            r"没有 $0<\alpha_i<C$ 的点，也就没有关于 $b$ 的方程。"
            "每个点的 KKT 条件只给出一个不等式："
            r"$\alpha_i=0$ 时 $y_ig(x_i)\ge 1$，$\alpha_i=C$ 时 $y_ig(x_i)\le 1$。",
            r"No point has $0<\alpha_i<C$, so no equation gives $b$. Each KKT condition only "
            r"bounds it: $y_ig(x_i)\ge 1$ where $\alpha_i=0$, and $y_ig(x_i)\le 1$ where "
            r"$\alpha_i=C$.",
        )
        for i, from_below in enumerate(movable(self.y, self.alpha, self.C)[0]):
            board.show((r"b\ge " if from_below else r"b\le ") + equal(*self.wanted_b(i)))
        low, high = self.answer["b_range"]
        if low == high:
            board.say("同时满足它们的只有", "Only one value meets them all:")
            board.show(equal("b", self.b))
            return
        self.write_other_b(board)
        board.say("取中点：", "Take the midpoint:")
        board.show(equal("b", (term(low) + high) / 2, self.b))

    def write_result(self, board: Board) -> None:
        board.heading("结果", "The result")
        support = points(self.answer["support"])
        board.say(f"支持向量是 {support}。", f"The support vectors are {support}.")
        self.write_model(board)
        if not self.degree and self.w.any():
            squared = sum_of(term(x) ** 2 for x in self.w)
            board.say("间隔的宽度：", "The margin's width:")
            board.show(
                equal(r"\|w\|^2", squared),
                rf"\frac{{2}}{{\|w\|}}=\frac{{2}}{{\sqrt{{{tex(squared.value)}}}}}",
            )
        if not self.primal:
            self.write_other_alpha(board)
