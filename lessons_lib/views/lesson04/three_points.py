"""Lesson 04: the dual of three points, which has two free α and so can be drawn."""

from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Drag
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, example
from lessons_lib.views.scene import Area, Box, Curve, Handles, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import circle, fitted_box, joined, plane, point_names
from lessons_lib.views.shapes.margin import Margin, widest
from lessons_lib.views.text import num, sub, vec

EXAMPLE_7_2 = Example.of(datasets.example_2_1(), Box(-0.3, 5.3, -0.3, 4.5))


def candidates(hessian: Matrix) -> Matrix:
    """P, where s = ½aᵀHa − 2Σa is stationary, and its lowest points Q and R on the two axes."""
    P = np.linalg.solve(hessian, [2, 2])
    return np.array([P, (0, 2 / hessian[1, 1]), (2 / hessian[0, 0], 0)])


def _deciding_three(X: Matrix, y: Signs) -> list[int]:
    """Two points of one class and one of the other, not in a line, with the SVM of all the points.

    The nearest points of two hulls lie on a corner and an edge, so three points always hold it.
    """
    w, b = widest(X, y)
    for three in combinations(np.argsort((y * (X @ w + b)).round(6), kind="stable").tolist(), 3):
        if abs(majority := y[list(three)].sum()) == 3:
            continue
        i, j, k = sorted(three, key=lambda i: (y[i] != majority, i))
        differences = X[[i, j]] - X[k]
        if np.linalg.cond(differences) < 1e4:
            places = candidates(differences @ differences.T)
            # At each of them s = −Σa, and the SVM's s is −½‖w‖².
            if np.isclose(places[(places >= 0).all(axis=1)].sum(axis=1).max() / (w @ w), 0.5):
                return [i, j, k]
    raise ValueError(
        tr(
            "这幅图有两个自由的 α，需要三个不在一条直线上的点。",
            "This picture has two free α, and needs three points that are not in a line.",
        )
    )


def _ellipses(hessian: Matrix, levels: ArrayLike) -> Matrix:
    """The contours of a quadratic with its bottom at 0, at these heights above the bottom."""
    unit = circle(240) @ np.linalg.inv(np.linalg.cholesky(hessian))
    return joined(radius * unit for radius in np.sqrt(2 * np.asarray(levels)))


def _verdict(alpha: Matrix, scores: Matrix) -> str:
    """The first KKT condition that fails."""
    if (alpha < 0).any():
        return tr("有负的 α，不可行。", "An α is negative: infeasible.")
    if (scores < 1).any():
        return tr("不满足约束：", "Constraint broken at ") + point_names(scores < 1)
    if (loose := alpha * (scores - 1) > 0).any():
        return tr("不满足互补松弛：", "Complementary slackness fails at ") + point_names(loose)
    return tr("KKT 条件全部成立：最优。", "Every KKT condition holds: optimal.")


def contours(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The dual's contours and feasible set, beside the line that each α stands for.

    Of more than three points, three that decide the answer are free, and the rest have α = 0.
    """
    points, title = example(X, y, EXAMPLE_7_2), tr("对偶问题的等值线", "The dual's contours")
    if points.inseparable:
        return points.without_a_line(title)
    i, j, k = _deciding_three(points.X, points.y)
    differences = points.X[[i, j]] - points.X[k]  # with αₖ = αᵢ + αⱼ, w = ±(αᵢ, αⱼ) @ differences
    hessian = differences @ differences.T
    places = candidates(hessian)
    places[abs(places) < 1e-9 * abs(places).max()] = 0
    bottom, depth = places[0], places[0].sum()  # s is −depth at the bottom
    levels = depth * np.array([0.04, 0.2, 0.5, 1, 2, 4, 8])
    quadrant = 20 * abs(places).max() * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    name = tr("s 的等值线", "s constant")
    ground: list[Mark] = [
        Area(quadrant, colour="good", alpha=0.18, label="α ≥ 0"),
        Curve(bottom + _ellipses(hessian, levels), colour="muted", width=1, label=name),
        Points(places, "cross", 4),
        *(Text(place, letter) for place, letter in zip(places, "PQR", strict=True)),
    ]
    wide, close, step = Box(-0.4, 2, -1.35, 0.6), Box(-0.1, 0.45, -0.15, 0.3), 0.025
    if points.own:
        wide, close = fitted_box(places, (0, 0)), fitted_box(places[1:], (0, 0))
        step = float(f"{places[1:].max() / 10:.1g}")

    def draw(candidate: int, box: Box, at: Matrix) -> Scene:
        X, y, alpha = points.X, points.y, np.zeros(len(points.X))
        alpha[[i, j, k]] = *at[0], at[0].sum()
        w = (y[i] * at[0] @ differences).round(12)
        margin, s = Margin(w, y[k] - w @ X[k]), w @ w / 2 - alpha.sum()
        scores = (y * (X @ w + margin.b)).round(6)
        marks = [
            *ground,
            Curve(bottom + _ellipses(hessian, [max(s + depth, 0)]), colour="accent"),
            Points(at, size=6, colour="accent", label=tr("当前的 α", "your α")),
            Handles("at", at),
        ]
        left = Panel(marks, box, xlabel=f"α{sub(i + 1)}", ylabel=f"α{sub(j + 1)}", equal=False)
        free = sorted([i, j, k])
        caption = "α" if len(X) == 3 else f"({', '.join(f'α{sub(n + 1)}' for n in free)})"
        caption += f" = {vec(alpha[free])},  s = {num(s)},  w = {vec(w)},  b = {num(margin.b)}"
        if len(X) > 3:
            caption += tr("（其余的 α 固定为 0）", " (the other α stay 0)")
        if not w.any():
            caption += tr("（w = 0，没有直线）", " (w = 0: no line)")
        caption += f"\ny(w·x + b) = {', '.join(map(num, scores[free]))}{tr('。', '.  ')}"
        right = plane(margin.marks(X, y), points.box)
        return Scene([left, right], caption + _verdict(alpha, scores))

    return Demo(
        draw,
        title,
        candidate=Choice(tr("候选点", "candidate"), {"P": 0, "Q": 1, "R": 2}),
        box=Choice(tr("视野", "view"), {tr("全景", "wide"): wide, tr("放大", "close"): close}),
        at=Drag(lambda n: places[n], follows="candidate", step=step),
    )
