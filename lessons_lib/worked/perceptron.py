"""The perceptron by hand: Algorithms 2.1 and 2.2, laid out like Examples 2.1 and 2.2."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.perceptron import MAX_UPDATES, dual_steps, primal_steps
from lessons_lib.worked.board import (
    Board,
    Term,
    alpha_at,
    at,
    column,
    compared,
    equal,
    listed,
    score_formula,
    signed_total,
    term,
    tex,
)
from lessons_lib.worked.exact import Exact, as_fractions, fraction, fractions, zeros
from lessons_lib.worked.optimum import optimum
from lessons_lib.worked.refusals import Refusal, bad_setting, one_of
from lessons_lib.worked.solution import Solution, are_rows, gram, in_text, whole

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


class Run(Solution):
    """What the two forms share. State k is the one after k updates."""

    weights_name: str  # w or α
    weights: list[Exact]
    biases: list[Fraction]

    def __init__(self, X: Exact, y: Exact, eta: Any, order: Any, max_updates: Any) -> None:
        super().__init__(X, y)
        self.limit = whole("max_updates", max_updates, 1, MAX_UPDATES)
        self.eta: Any = fraction(eta, "eta")
        if not 0 < self.eta <= 1:
            raise bad_setting("eta", eta, " (0, 1] 中的数", "a number in (0, 1]")
        if isinstance(order, str):
            one_of("order", order, ORDERS)
        elif not are_rows(order, len(y)):
            zh, en = "规则的名字，或从 0 数起的一串行号", "a rule's name, or rows counted from 0"
            raise bad_setting("order", order, zh, en)
        self.order = order

    def chooser(self) -> Any:
        if isinstance(self.order, str):
            return self.order
        planned = enumerate(self.order, 1)

        def choose(wrong: Any) -> int:
            k, row = next(planned, (0, wrong[0]))
            if row not in wrong:
                raise Refusal(
                    f"order 让第 {k} 次更新选第 {row} 行（从 0 数起），但它那时没有被误分类。",
                    f"order gives row {row} (counting from 0) for update {k}, "
                    "but that point is not misclassified then.",
                )
            return int(row)

        return choose

    def take(self, steps: Iterator[Any], start: Exact, b: Fraction) -> None:
        """Run to the end, unless no end exists or it is too far off."""
        states = list(islice(steps, SHORT_RUN))
        if len(states) >= min(SHORT_RUN, self.limit) and len(set(self.y)) == 2:
            optimum(gram(self.X, None), self.y, inf)  # raises if no hyperplane separates them
        states += steps
        self.updates = [int(state[0]) for state in states]
        self.weights = [start, *(as_fractions(state[1]) for state in states)]
        self.biases = [b, *(Fraction(state[2]) for state in states)]
        if min(self.margins(-1)) <= 0:
            raise Refusal(
                f"这些点线性可分，但 {self.limit} 次更新还不够。请把点移近原点，或拉开两类。",
                f"These points are separable, but need over {self.limit:,} updates. "
                "Move them nearer the origin, or the classes further apart.",
            )
        if not isinstance(self.order, str) and len(self.order) > len(states):
            raise Refusal(
                f"order 有 {len(self.order)} 项，但 {len(states)} 次更新后就没有误分类点了。",
                f"order has {len(self.order)} rows, but no point is misclassified after "
                f"{len(states)} updates.",
            )
        self.answer = {"updates": self.updates, "w": list(self.w(-1)), "b": self.biases[-1]}

    def w(self, k: int) -> Exact:
        raise NotImplementedError

    def score(self, k: int, i: int) -> tuple[str, Term]:
        """Point i's score in state k, in symbols and in numbers."""
        raise NotImplementedError

    def new_weights(self, k: int, i: int) -> str:
        """The formula that takes w or α from state k to the next."""
        raise NotImplementedError

    def margins(self, k: int) -> Exact:
        return self.y * (self.X @ self.w(k) + self.biases[k])

    def test(self, k: int, i: int, relation: str) -> str:
        symbols, score = self.score(k, i)
        return compared(f"{at('y', i)}{symbols}", term(self.y[i]) * score, relation, 0)

    def write_start(self, board: Board) -> None:
        zh, en = ORDERS[self.order] if isinstance(self.order, str) else GIVEN_ORDER
        board.say(f"{zh}。学习率和初值是", f"{en}. The learning rate and the start are")
        start = equal(self.weights_name, self.weights[0]), equal("b", self.biases[0])
        board.show(equal(r"\eta", self.eta), *start)

    def write_run(self, board: Board) -> None:
        count = len(self.updates)
        if count:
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
        if count:
            self.write_table(board)
        board.heading("检验", "The check")
        now = listed([equal(self.weights_name, self.weights[-1]), equal("b", self.biases[-1])])
        board.say(
            f"现在 {now}，每个点都被正确分类，算法停止：",
            f"With {now}, every point is right, so the algorithm stops:",
        )
        for i in range(len(self.y)):
            board.show(self.test(-1, i, ">"))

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


def write_hyperplane(board: Board, w: Exact, b: Fraction) -> None:
    """The last lines of a linear method."""
    if not w.any():
        board.say(
            f"$w=0$，所以没有分离超平面，每个点的分数都是 ${tex(b)}$。",
            f"As $w=0$ there is no hyperplane: every point scores ${tex(b)}$.",
        )
        return
    board.say("分离超平面和决策函数是", "The hyperplane and the decision function are")
    score = score_formula(w, b)
    board.show(f"{score}=0")
    board.show(rf"f(x)=\mathrm{{sign}}\left({score}\right)")


def weighted_points(X: Exact, y: Exact, alpha: Exact) -> str:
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


class Primal(Run):
    method = "perceptron"
    titles = ("感知机的原始形式", "The perceptron, primal form")
    weights_name = "w"

    def __init__(
        self,
        X: Exact,
        y: Exact,
        eta: Any = 1,
        order: Any = "first",
        w0: Any = None,
        b0: Any = 0,
        max_updates: Any = MAX_UPDATES,
    ) -> None:
        super().__init__(X, y, eta, order, max_updates)
        d = X.shape[1]
        w = zeros(d) if w0 is None else fractions(w0, "w0").ravel()
        b: Any = fraction(b0, "b0")
        if len(w) != d:
            raise bad_setting("w0", w0, f" {d} 个数", f"{d} numbers, one for each coordinate")
        self.take(
            primal_steps(X, y, self.eta, self.chooser(), w, b, self.limit, random_state=0), w, b
        )

    def w(self, k: int) -> Exact:
        return self.weights[k]

    def score(self, k: int, i: int) -> tuple[str, Term]:
        return rf"(w\cdot {at('x', i)}+b)", term(self.w(k)) @ self.X[i] + self.biases[k]

    def new_weights(self, k: int, i: int) -> str:
        step = self.X[i] if self.eta == 1 else term(self.eta) * self.X[i]
        w = signed_total([1, self.y[i]], [term(self.w(k)), term(step)])
        return equal(rf"w\leftarrow w+\eta {at('y', i)}{at('x', i)}", w, self.w(k + 1))

    def write(self, board: Board) -> None:
        board.heading("算法", "The rule")
        board.say(
            r"若 $y_i(w\cdot x_i+b)\le 0$，则 $x_i$ 被误分类，"
            r"更新 $w\leftarrow w+\eta y_ix_i$，$b\leftarrow b+\eta y_i$（算法 2.1）。",
            r"A point with $y_i(w\cdot x_i+b)\le 0$ is misclassified, and corrects the model by "
            r"$w\leftarrow w+\eta y_ix_i$ and $b\leftarrow b+\eta y_i$ (Algorithm 2.1).",
        )
        self.write_start(board)
        self.write_run(board)
        board.heading("结果", "The result")
        board.show(equal("w", self.w(-1)), equal("b", self.biases[-1]))
        write_hyperplane(board, self.w(-1), self.biases[-1])


class Dual(Run):
    method = "dual"
    titles = ("感知机的对偶形式", "The perceptron, dual form")
    weights_name = r"\alpha"

    def __init__(
        self, X: Exact, y: Exact, eta: Any = 1, order: Any = "first", max_updates: Any = MAX_UPDATES
    ) -> None:
        super().__init__(X, y, eta, order, max_updates)
        self.G = gram(X, None)
        steps = dual_steps(X, y, self.eta, self.chooser(), self.limit, random_state=0)
        self.take(steps, zeros(len(y)), Fraction(0))
        self.answer |= {"alpha": list(self.weights[-1]), "gram": self.G.tolist()}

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
        changes = r"$\alpha_i\leftarrow\alpha_i+\eta$", r"$b\leftarrow b+\eta y_i$"
        board.say(
            f"若 {test}，则 $x_i$ 被误分类，更新 {'，'.join(changes)}（算法 2.2）。",
            f"A point with {test} is misclassified, and corrects the model by "
            f"{' and '.join(changes)} (Algorithm 2.2).",
        )
        self.write_start(board)
        self.write_run(board)
        board.heading("结果", "The result")
        board.show(equal(r"\alpha", self.weights[-1]), equal("b", self.biases[-1]))
        board.show(weighted_points(self.X, self.y, self.weights[-1]))
        write_hyperplane(board, self.w(-1), self.biases[-1])
