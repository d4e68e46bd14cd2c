"""Questions on the perceptron: four or five updates, from zero."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.perceptron import chooser, primal_steps
from lessons_lib.worked.parts import Part
from lessons_lib.worked.topics.topic import Dice, Draft, PartValues, Topic, distinct

UPDATES = Part("updates", "sequence", 2, "各次更新所选的点", "the point of each update")
B = Part("b", "number", 2, "最后的 b", "the final b")
PATIENCE = 12  # updates; whoever is misled into more would not hand that in
State = tuple[list[int], Any, int]  # the rows corrected so far, w and b


def _misled_run(
    X: Any, y: Any, strict: bool = False, order: str = "first", bias: Any = None
) -> Iterator[State]:
    """Algorithm 2.1 on whole numbers, as it is misremembered. `bias` replaces y in b's update."""
    rows, w, b = list[int](), np.zeros(2, dtype=int), 0
    choose = chooser(order)
    while len(rows) < PATIENCE:
        margins = y * (X @ w + b)
        wrong = np.flatnonzero(margins < 0 if strict and rows else margins <= 0)
        if not wrong.size:
            return
        i = choose(wrong)
        rows, w, b = [*rows, i], w + y[i] * X[i], b + (y[i] if bias is None else bias)
        yield rows, w, int(b)


class PrimalTopic(Topic):
    method = "perceptron"
    titles = ("感知机", "The perceptron")
    parts: tuple[Part, ...] = (
        Part(
            "second",
            "numbers",
            3,
            "第 2 次更新后的 w 和 b",
            "w and b after update 2",
            symbols="w1 w2 b",
        ),
        UPDATES,
        Part("w", "numbers", 3, "最后的 w", "the final w", symbols="w"),
        B,
    )
    labels: tuple[tuple[int, ...], ...] = ((1, 1, -1, -1),)

    def draft(self, dice: Dice) -> Draft | None:
        X, y = dice.points(len(self.labels[0]), -3, 4), np.array(dice.pick(self.labels))
        if not distinct(X):
            return None
        rows = [update.index for update in primal_steps(X, y, max_updates=6)]
        return (X, y, {"eta": "1"}) if len(rows) in (4, 5) and len(set(rows)) >= 3 else None

    def task(self, s: Any) -> str:
        return tr(
            r"用感知机学习算法的原始形式求 $w$ 和 $b$。取 $\eta=1$，初值 $w=0$，$b=0$，"
            "每次选编号最小的误分类点。",
            r"Find $w$ and $b$ by the perceptron's primal form. Take $\eta=1$, start from $w=0$ "
            "and $b=0$, and always correct the misclassified point with the lowest number.",
        )

    def steps(self, s: Any) -> PartValues:
        return {"second": [*s.w(2), s.biases[2]]}

    def slips(self, s: Any) -> dict[str, PartValues]:
        X, y = s.X.astype(int), s.y.astype(int)
        runs = {
            "perceptron.strict": list(_misled_run(X, y, strict=True)),
            "perceptron.cyclic": list(_misled_run(X, y, order="cyclic")),
            "perceptron.stopped_early": list(_misled_run(X, y))[:-1],
            "perceptron.no_bias": list(_misled_run(X, y, bias=0)),
            "perceptron.bias_label": list(_misled_run(X, y, bias=1)),
        }
        slips: dict[str, PartValues] = {}
        for id, run in runs.items():
            slips[id] = {"second": [*run[1][1].tolist(), run[1][2]]} if len(run) > 1 else {}
            if len(run) < PATIENCE:
                rows, w, b = run[-1]
                alpha = np.bincount(rows, minlength=len(y))
                slips[id] |= {"updates": rows, "alpha": alpha, "w": w, "b": b}
        return slips


class DualTopic(PrimalTopic):
    method = "dual"
    titles = ("感知机的对偶形式", "The dual perceptron")
    parts = (
        Part("gram", "numbers", 2, "Gram 矩阵（逐行写）", "the Gram matrix, row by row"),
        UPDATES,
        Part("alpha", "numbers", 2, "最后的 α", "the final α", symbols="α"),
        B,
        Part("w", "numbers", 2, symbols="w"),
    )
    labels = ((1, 1, -1), (1, -1, -1))

    def task(self, s: Any) -> str:
        return tr(
            r"写出 Gram 矩阵，用感知机学习算法的对偶形式求 $\alpha$ 和 $b$，再求 $w$。"
            r"取 $\eta=1$，初值 $\alpha=0$，$b=0$，每次选编号最小的误分类点。",
            r"Write the Gram matrix, find $\alpha$ and $b$ by the perceptron's dual form, and then "
            r"$w$. Take $\eta=1$, start from $\alpha=0$ and $b=0$, and always correct the "
            "misclassified point with the lowest number.",
        )

    def slips(self, s: Any) -> dict[str, PartValues]:
        alpha = s.weights[-1]
        return super().slips(s) | {
            "dual.signed_alpha": {"alpha": alpha * s.y},
            "gram.signed": {"gram": np.outer(s.y, s.y) * s.G},
            "w.no_labels": {"w": alpha @ s.X},
        }
