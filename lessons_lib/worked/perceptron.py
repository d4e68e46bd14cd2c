"""The perceptron by hand: Algorithms 2.1 and 2.2, laid out like Examples 2.1 and 2.2."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.perceptron import MAX_UPDATES, dual_steps, primal_steps
from lessons_lib.worked.board import Board, alpha_at, at, column, kernel_sum, listed, w_from_alpha
from lessons_lib.worked.exact import Exact, zeros
from lessons_lib.worked.given import Refusal, are_rows, bad_setting, fraction, one_of, whole
from lessons_lib.worked.optimum import optimum
from lessons_lib.worked.solution import Solution
from lessons_lib.worked.terms import Term, compared, equal, in_text, signed_total, term

SHORT_RUN = 12  # updates; a longer run is written in full only at its start
IN_FULL = 4
TABLE_START, TABLE_END = 8, 3
ORDERS = {
    "first": ("每次选编号最小的误分类点", "Each update takes the first misclassified point"),
    "cyclic": (
        "按编号轮流检查各点，遇到误分类点就更新",
        "The points are visited in turn, and each misclassified one is corrected",
    ),
    "random": ("每次随机选一个误分类点", "Each update takes a misclassified point at random"),
}
GIVEN_ORDER = (
    "按给定的顺序选误分类点，用完之后选编号最小的",
    "Misclassified points are taken in the given order, and after that the first",
)


@dataclass(eq=False, repr=False)
class PrimalSolution(Solution):
    """State k is the one after k updates."""

    eta: Any = 1
    order: Any = "first"
    w0: Any = None
    b0: Any = 0
    max_updates: Any = MAX_UPDATES
    method = "perceptron"
    titles = ("感知机的原始形式", "The perceptron, primal form")
    weights_name = "w"

    def __post_init__(self) -> None:
        limit = whole("max_updates", self.max_updates, MAX_UPDATES)
        self.eta = fraction(self.eta, "eta")
        if not 0 < self.eta <= 1:
            raise bad_setting("eta", str(self.eta), " (0, 1] 中的数", "a number in (0, 1]")
        named = isinstance(self.order, str)
        if not named and not are_rows(self.order, len(self.y)):
            zh, en = "规则的名字，或从 0 数起的一串行号", "a rule's name, or rows counted from 0"
            raise bad_setting("order", self.order, zh, en)
        self.rule = ORDERS[one_of("order", self.order, ORDERS)] if named else GIVEN_ORDER
        self.planned = [] if named else list(self.order)
        steps = self.states(self.order if named else self.next_planned, limit)
        states = list(islice(steps, SHORT_RUN + 1))
        if len(states) > min(SHORT_RUN, limit) and len(set(self.y)) == 2:
            optimum(self.X @ self.X.T, self.y, inf)  # raises if the run would never end
        rows, weights, self.biases = zip(*states, *steps, strict=True)
        self.updates, self.weights = list(rows[1:]), [v + Fraction(0) for v in weights]
        if min(self.margins(-1)) <= 0:
            raise Refusal(
                f"这些点线性可分，但 {limit} 次更新还不够。请把点移近原点，或拉开两类。",
                f"These points are separable, but need over {limit:,} updates. "
                "Move them nearer the origin, or the classes further apart.",
            )
        if self.planned:
            raise Refusal(
                f"order 太长：{len(self.updates)} 次更新后就没有误分类点了。",
                f"order is too long: no point is misclassified after {len(self.updates)} updates.",
            )
        self.answer = {"updates": self.updates, "w": list(self.w(-1)), "b": self.biases[-1]}

    def next_planned(self, wrong: Any) -> int:
        row = self.planned.pop(0) if self.planned else wrong[0]
        if row not in wrong:
            k = len(self.order) - len(self.planned)
            raise Refusal(
                f"order 让第 {k} 次更新选第 {row} 行（从 0 数起），但它那时没有被误分类。",
                f"order gives row {row} (counting from 0) for update {k}, "
                "but that point is not misclassified then.",
            )
        return int(row)

    def states(self, order: Any, limit: int) -> Iterator[Any]:
        """The start and each update, as the row corrected, w or α, and b."""
        d = self.X.shape[1]
        w = np.array([fraction(x, "w0") for x in np.ravel([0] * d if self.w0 is None else self.w0)])
        b: Any = fraction(self.b0, "b0")
        if len(w) != d:
            raise bad_setting("w0", self.w0, f" {d} 个数", f"{d} numbers, one for each coordinate")
        yield None, w, b
        yield from primal_steps(self.X, self.y, self.eta, order, w, b, limit, random_state=0)

    def w(self, k: int) -> Exact:
        return self.weights[k]

    def score(self, k: int, i: int) -> tuple[str, Term]:
        """Point i's score in state k, in symbols and in numbers."""
        return rf"(w\cdot {at('x', i)}+b)", term(self.w(k)) @ self.X[i] + self.biases[k]

    def new_weights(self, k: int, i: int) -> str:
        """The formula that takes w or α from state k to the next."""
        step = self.X[i] if self.eta == 1 else term(self.eta) * self.X[i]
        w = signed_total([1, self.y[i]], [term(self.w(k)), term(step)])
        return equal(rf"w\leftarrow w+\eta {at('y', i)}{at('x', i)}", w, self.w(k + 1))

    def margins(self, k: int) -> Exact:
        return self.y * (self.X @ self.w(k) + self.biases[k])

    def state(self, k: int) -> tuple[str, str]:
        return equal(self.weights_name, self.weights[k]), equal("b", self.biases[k])

    def test(self, k: int, i: int, relation: str) -> str:
        symbols, score = self.score(k, i)
        return compared(f"{at('y', i)}{symbols}", term(self.y[i]) * score, relation, 0)

    def write(self, board: Board) -> None:
        board.heading("算法", "The rule")
        board.say(
            r"若 $y_i(w\cdot x_i+b)\le 0$，则 $x_i$ 被误分类，"
            r"更新 $w\leftarrow w+\eta y_ix_i$，$b\leftarrow b+\eta y_i$（算法 2.1）。",
            r"A point with $y_i(w\cdot x_i+b)\le 0$ is misclassified, and corrects the model by "
            r"$w\leftarrow w+\eta y_ix_i$ and $b\leftarrow b+\eta y_i$ (Algorithm 2.1).",
        )
        self.write_run(board)
        board.hyperplane(self.w(-1), self.biases[-1])

    def write_run(self, board: Board) -> None:
        """From the start to the last state."""
        zh, en = self.rule
        board.say(f"{zh}。学习率和初值是", f"{en}. The learning rate and the start are")
        board.show(equal(r"\eta", self.eta), *self.state(0))
        if self.updates:
            self.write_updates(board)
            self.write_table(board)
        board.heading("检验", "The check")
        board.say(
            f"现在 {listed(self.state(-1))}，每个点都被正确分类，算法停止：",
            f"With {listed(self.state(-1))}, every point is right, so the algorithm stops:",
        )
        for i in range(len(self.y)):
            board.show(self.test(-1, i, ">"))
        board.heading("结果", "The result")
        board.show(*self.state(-1))

    def write_updates(self, board: Board) -> None:
        count = len(self.updates)
        board.heading("迭代", "The updates")
        for k, i in enumerate(self.updates[: count if count <= SHORT_RUN else IN_FULL]):
            board.say(
                f"**第 {k + 1} 次**　${at('x', i)}$ 被误分类：",
                f"**Update {k + 1}.** ${at('x', i)}$ is misclassified:",
            )
            board.show(self.test(k, i, r"\le"))
            b = term(self.biases[k]) + self.eta * self.y[i]
            board.show(self.new_weights(k, i))
            board.show(equal(rf"b\leftarrow b+\eta {at('y', i)}", b, self.biases[k + 1]))
        if count > SHORT_RUN:
            board.say(
                f"以后各次的算法相同，一共更新 {count} 次。下表略去了中间的部分。",
                f"The rest go the same way, {count} in all. The table leaves out the middle.",
            )

    def write_table(self, board: Board) -> None:
        def row(k: int) -> list[str]:
            point = f"${at('x', self.updates[k - 1])}$" if k else ""
            values = self.weights[k], self.biases[k], self.margins(k)
            return [str(k), point, *map(in_text, values)]

        count = len(self.updates)
        if count <= SHORT_RUN:
            rows = [row(k) for k in range(count + 1)]
        else:
            rows = [*map(row, range(TABLE_START + 1)), ["⋮"] * 5]
            rows += map(row, range(count + 1 - TABLE_END, count + 1))
        board.say(
            "列成表。最后一列是更新之后各点的 $y_i(w\\cdot x_i+b)$，不大于 0 的就是误分类点。",
            "In a table. The last column gives each $y_i(w\\cdot x_i+b)$ after the update; "
            "0 or less is a mistake.",
        )
        names = [tr("次数", "update"), tr("所选的点", "point"), f"${self.weights_name}$", "$b$"]
        board.table([*names, tr("函数间隔", "margins")], rows)


@dataclass(eq=False, repr=False)
class DualSolution(PrimalSolution):
    """The same run, kept in α."""

    w0: Any = field(default=None, init=False)  # no settings here: it starts from 0
    b0: Any = field(default=0, init=False)
    method = "dual"
    titles = ("感知机的对偶形式", "The perceptron, dual form")
    weights_name = r"\alpha"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.G = self.X @ self.X.T
        self.answer |= {"alpha": list(self.weights[-1]), "gram": self.G.tolist()}

    def states(self, order: Any, limit: int) -> Iterator[Any]:
        yield None, zeros(len(self.y)), Fraction(0)
        yield from dual_steps(self.X, self.y, self.eta, order, limit, random_state=0)

    def w(self, k: int) -> Exact:
        return (self.weights[k] * self.y) @ self.X

    def score(self, k: int, i: int) -> tuple[str, Term]:
        symbols = rf"\left(\sum_j\alpha_jy_j{column('G', i)}+b\right)"
        return symbols, kernel_sum(self.G, self.y, self.weights[k], i) + self.biases[k]

    def new_weights(self, k: int, i: int) -> str:
        symbols = rf"{alpha_at(i)}\leftarrow {alpha_at(i)}+\eta"
        return equal(symbols, term(self.weights[k][i]) + self.eta, self.weights[k + 1][i])

    def write(self, board: Board) -> None:
        board.heading("Gram 矩阵", "The Gram matrix")
        board.say(
            "对偶形式只用到点与点的内积，先把它们都算出来：",
            "The dual form needs only the points' inner products, so find those first:",
        )
        board.show(equal(r"G=[x_i\cdot x_j]", self.G))
        board.heading("算法", "The rule")
        test = r"$y_i\left(\sum_j\alpha_jy_jG_{ji}+b\right)\le 0$"
        alpha, b = r"$\alpha_i\leftarrow\alpha_i+\eta$", r"$b\leftarrow b+\eta y_i$"
        board.say(
            f"若 {test}，则 $x_i$ 被误分类，更新 {alpha}，{b}（算法 2.2）。",
            f"A point with {test} is misclassified, and corrects the model by "
            f"{alpha} and {b} (Algorithm 2.2).",
        )
        self.write_run(board)
        board.show(w_from_alpha(self.X, self.y, self.weights[-1]))
        board.hyperplane(self.w(-1), self.biases[-1])
