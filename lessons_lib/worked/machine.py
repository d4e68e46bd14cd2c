"""What the margin's working and SMO's share: the problem, the KKT check and the result."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any

from lessons_lib.kernels import Kernel
from lessons_lib.language import tr
from lessons_lib.worked.board import Board, alpha_at, at, kernel_sum, score_formula
from lessons_lib.worked.exact import Exact
from lessons_lib.worked.given import Refusal, bad_setting, fraction, one_of, whole
from lessons_lib.worked.optimum import DualOptimum, another_alpha, optimum
from lessons_lib.worked.solution import Solution
from lessons_lib.worked.terms import combination, compared, equal, raised, term, tex

MOST_DEGREE = 6
SCORE = r"g(x)=\sum_j\alpha_jy_jK(x_j,x)+b"


@dataclass(eq=False, repr=False)
class SvmSolution(Solution):
    """An SVM. `alpha` and `b` are where the method ends, which for SMO may not be `best`."""

    C: Any = None  # it becomes a Fraction, or inf for the hard margin
    kernel: str = "linear"
    degree: Any = None  # the p of the kernel (x·z + 1)ᵖ
    alpha: Exact = field(init=False)
    b: Fraction = field(init=False)

    def __post_init__(self) -> None:
        self.soft = str(self.C) not in ("None", "inf", "∞")
        self.C = fraction(self.C, "C") if self.soft else inf
        if self.C <= 0:
            zh, en = "正数（硬间隔用 None）", "positive, or None for the hard margin"
            raise bad_setting("C", str(self.C), zh, en)
        if one_of("kernel", self.kernel, ("linear", "poly")) == "poly":
            self.degree = whole("degree", 2 if self.degree is None else self.degree, MOST_DEGREE)
        elif self.degree is not None:
            raise Refusal('degree 只用于 kernel="poly"。', 'degree needs kernel="poly".')
        self.gram = Kernel(self.kernel, gamma=1, degree=self.degree or 1, coef0=1)
        self.K: Exact = self.gram(self.X, self.X)

    @cached_property
    def best(self) -> DualOptimum:
        return optimum(self.K, self.y, self.C, linear=self.degree is None)

    @cached_property
    def other_alpha(self) -> Exact | None:
        """An optimal α that is not `alpha`, if the optimum is not unique."""
        other = another_alpha(self.K, self.y, self.C, self.best)
        return self.best.alpha if other is not None and (other == self.alpha).all() else other

    @property
    def w(self) -> Exact:
        return (self.alpha * self.y) @ self.X

    def model(self) -> dict[str, Any]:
        w = {} if self.degree else {"w": list(self.w)}
        return {"alpha": list(self.alpha), "b": self.b, **w}

    def write_gram(self, board: Board) -> None:
        board.say("先算 Gram 矩阵：", "First the Gram matrix:")
        entry = raised(r"x_i\cdot x_j+1", self.degree) if self.degree else r"x_i\cdot x_j"
        board.show(equal(f"K=[{entry}]", self.K))

    def write_kkt_check(self, board: Board) -> None:
        """A row for every point, of an α and b that are optimal."""
        y, alpha, C = self.y, self.alpha, self.C
        board.heading("检验 KKT 条件", "The KKT check")
        if self.soft:
            needs = r"$\alpha_i=0$", r"$0<\alpha_i<C$", r"$\alpha_i=C$"
            board.say(
                rf"记 ${SCORE}$。函数间隔 $y_ig(x_i)$ 在 {needs[0]} 时应不小于 1，"
                rf"在 {needs[1]} 时应等于 1，"
                rf"在 {needs[2]} 时应不大于 1；不足 1 的部分就是松弛变量 $\xi_i$。",
                rf"With ${SCORE}$, the functional margin $y_ig(x_i)$ must be at least 1 where "
                rf"{needs[0]}, exactly 1 where {needs[1]}, and at most 1 where {needs[2]}. "
                r"What it lacks of 1 is the slack $\xi_i$.",
            )
        else:
            board.say(
                rf"记 ${SCORE}$。函数间隔 $y_ig(x_i)$ 在 $\alpha_i>0$ 时应等于 1，"
                r"在 $\alpha_i=0$ 时应不小于 1。",
                rf"With ${SCORE}$, the functional margin $y_ig(x_i)$ must be exactly 1 where "
                r"$\alpha_i>0$, and at least 1 where $\alpha_i=0$.",
            )
        rows = []
        for i in range(len(y)):
            score = kernel_sum(self.K, y, alpha, i) + self.b
            board.show(equal(f"g({at('x', i)})", score))
            margin = term(y[i] * score.value)
            relation = r"\ge" if alpha[i] == 0 else r"\le" if alpha[i] == C else "="
            row = [
                equal(alpha_at(i), alpha[i]) + ("=C" if alpha[i] == C else ""),
                compared(f"{at('y', i)}g({at('x', i)})", margin, relation, 1),
            ]
            if self.soft:
                row.append(equal(at(r"\xi", i), max(1 - margin.value, 0)))
            rows.append([f"${formula}$" for formula in row])
        header = tr("乘子", "multiplier"), tr("函数间隔", "functional margin"), tr("松弛", "slack")
        board.table(header[: len(rows[0])], rows)
        board.say("每个点都满足，所以这就是最优解。", "Every point passes, so this is the optimum.")

    def write_model(self, board: Board) -> None:
        if self.degree is None:
            board.show(equal("w", self.w), equal("b", self.b))
            board.hyperplane(self.w, self.b)
            return
        kernels = (raised(score_formula(x, 1), self.degree) for x in self.X)
        score = combination([*zip(self.alpha * self.y, kernels, strict=True), (self.b, "")])
        board.say(
            r"决策函数是 $f(x)=\mathrm{sign}(g(x))$，其中",
            r"The decision function is $f(x)=\mathrm{sign}(g(x))$, where",
        )
        board.show(f"g(x)={score}")

    def write_other_b(self, board: Board) -> None:
        if self.best.lowest_b < self.best.highest_b:
            between = rf"${tex(self.best.lowest_b)}\le b\le {tex(self.best.highest_b)}$"
            board.say(
                f"**$b$ 不唯一**：{between} 都是最优的。",
                f"**$b$ is not unique**: all of {between} is optimal.",
            )

    def write_other_alpha(self, board: Board) -> None:
        if self.other_alpha is not None:
            other = tex(self.other_alpha)
            board.say(
                rf"**$\alpha$ 不唯一**：间隔边界上的点可以用别的方式分担。"
                f"例如 ${other}$ 也是最优解，给出同一个决策函数。",
                rf"**$\alpha$ is not unique**: the points on the boundaries can share it out in "
                f"other ways. ${other}$ is optimal too, and gives the same decision function.",
            )
