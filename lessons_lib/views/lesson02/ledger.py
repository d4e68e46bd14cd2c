"""The dual perceptron beside the primal, with its tally written around the Gram matrix."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Indices, Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.perceptron import DualUpdate, misclassified, primal_steps
from lessons_lib.views.controls import Choice
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, check_solver, example
from lessons_lib.views.scene import Animation, Box, Line, Panel, Scene, Text
from lessons_lib.views.shapes import bars, classes, hyperplane, matrix, numbered, plane
from lessons_lib.views.shapes.own import own_points
from lessons_lib.views.shapes.perceptron import (
    EIGHT,
    MOST_FRAMES,
    SIGNS,
    START,
    mistake_rings,
    never_stops,
    without_residue,
)
from lessons_lib.views.text import num, sub, vec

DualSteps = Callable[..., Iterable[DualUpdate]]
ROWS = [0, 1, 4, 6, 7]  # of lesson 01's eight points: the line turns, and one is never chosen
FIVE = Example(EIGHT[ROWS], SIGNS[ROWS], Box(-3, 3.5, -2, 4))
MOST_POINTS = 12  # the caption lists every α
MOST_CHARACTERS = 32  # in a row of the ledger; with more, its numbers would overlap


def _ledger(G: Matrix, y: Signs, state: DualUpdate, wrong: Indices, moved: bool) -> Panel:
    """The Gram matrix, with αy beside its rows and the scores under its columns."""
    n, row, scores = len(G), state.index, (state.alpha * y) @ G + state.b
    tops = [0.5 - row] if moved else []
    marks = [
        bars(-2.2, n - 0.5, tops, -0.5 - row, colour="accent", alpha=0.13),
        bars(wrong - 0.45, wrong + 0.45, 0.4 - n, -0.4 - n, colour="bad", alpha=0.25),
    ]
    words = [
        Text((-1.35, -j), num(value), beside=False, colour="plus" if y[j] > 0 else "minus")
        for j, value in enumerate(state.alpha * y)
    ]
    words += [Text((i, -n), num(score), beside=False) for i, score in enumerate(scores)]
    words.append(Text((-1.35, -n), f"b = {num(state.b)}", beside=False))
    blank = bars(-2.18, n - 0.52, 0.48, -n - 0.48, colour="paper", alpha=1)  # hides the grid
    names = [f"x{sub(i + 1)}" for i in range(n)]
    return Panel(
        [blank, *matrix(G, decimals=3), *marks, *words],
        Box(-2.2, n - 0.5, -n - 0.5, 0.5),
        title=tr("Gram 矩阵", "Gram matrix"),
        equal=False,
        xticks=((-1.35, "αy"), *enumerate(names)),
        yticks=(*((-j, name) for j, name in enumerate(names)), (-n, tr("分数", "score"))),
    )


def _ledger_fits(G: Matrix) -> bool:
    """Whether its numbers can be written in full, side by side."""
    widest = max(len(num(value)) for value in G.flat)
    return (len(G) + 2) * widest <= MOST_CHARACTERS and np.allclose(G, G.round(3), 0, 1e-12)


def _both_runs(dual_steps: DualSteps, points: Example) -> Animation:
    X, y = points.X, points.y
    G, primal = X @ X.T, [START, *primal_steps(X, y, max_updates=MOST_FRAMES)]
    duals = [DualUpdate(0, np.zeros(len(X)), 0.0)]
    # Copied, since edited code may change α in place.
    duals += [DualUpdate(i, np.array(a), b) for i, a, b in islice(dual_steps(X, y), MOST_FRAMES)]
    last, with_ledger, inseparable = len(duals) - 1, _ledger_fits(G), points.inseparable
    agree = len(duals) == len(primal) and np.allclose(
        [(*((alpha * y) @ X), b) for _, alpha, b in duals], [(*w, b) for _, w, b in primal]
    )

    # An edited rule is broken if it fails where the book's succeeds.
    left_by_primal = misclassified(X, y, primal[-1].w, primal[-1].b)
    left_by_dual = misclassified(X, y, (duals[-1].alpha * y) @ X, duals[-1].b)
    broken = left_by_dual.size > 0 and left_by_primal.size == 0

    def remark(k: int, has_line: bool, all_right: bool) -> str:
        if broken:
            return tr("规则被改坏了，它没能分对。", "The rule is broken: it leaves mistakes.")
        if not agree:
            return tr("代码改过了，两种形式不再一致。", "The edited code parts from the primal.")
        if all_right:
            return tr("全部分对，算法停止。", "Every point is right, so both stop.")
        if inseparable:
            return never_stops()
        if k == last:
            return tr("还没有分完，动画到此为止。", "The run goes on beyond the animation.")
        return "" if has_line else tr("w = 0，没有直线。", "With w = 0 there is no line.")

    def scene(k: int) -> Scene:
        (i, alpha, b), (_, w, b_primal) = duals[k], primal[min(k, len(primal) - 1)]
        w, w_dual = without_residue(w, X), without_residue((alpha * y) @ X, X)
        wrong = misclassified(X, y, w_dual, b)
        side, _ = hyperplane(w_dual, b)
        name = tr("原始形式", "primal")
        marks = [
            side,
            Line(w, b_primal, colour="good", width=9, alpha=0.4, key="primal", label=name),
            Line(w_dual, b, dash=True, key="dual", label=tr("对偶形式", "dual")),
            *classes(X, y, size=5.5),
            mistake_rings(X[wrong]),
            *numbered(X),
        ]
        panels = [plane(marks, points.box)]
        if with_ledger:
            panels.append(_ledger(G, y, duals[k], wrong, moved=k > 0))
        taken = f"x{sub(i + 1)}"
        caption = tr(f"第 {k} 次更新，选 {taken}。", f"Update {k} takes {taken}. ") if k else ""
        caption += remark(k, bool(w_dual.any()), all_right=not len(wrong))
        caption += tr("\n对偶：", "\nDual: ") + f"α = {vec(alpha)},  b = {num(b)},  "
        caption += f"Σ αᵢyᵢxᵢ = {vec(w_dual)}"
        caption += tr("\n原始：", "\nPrimal: ") + f"w = {vec(w)},  b = {num(b_primal)}"
        return Scene(panels, caption)

    return Animation(last + 1, scene, opening=min(3, last))


def dual(dual_steps: DualSteps, X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The given dual algorithm, with its line drawn over the primal one's."""
    check_solver(dual_steps)
    title = tr("感知机的对偶形式", "The dual perceptron")
    book = datasets.example_2_1()
    points = example(X, y, Example(book.X, book.y, Box(-1, 5, -1, 4)))
    own_points(points.X, points.y, most=MOST_POINTS)
    if points.own:
        return Demo(lambda: _both_runs(dual_steps, points), title)
    sets = {tr("例 2.2", "Example 2.2"): False, tr("五个点", "five points"): True}
    return Demo(
        lambda five: _both_runs(dual_steps, FIVE if five else points),
        title,
        five=Choice(tr("数据", "data"), sets),
    )
