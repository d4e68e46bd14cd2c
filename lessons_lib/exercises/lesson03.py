"""Lesson 03: the maximum margin."""

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def geometric_margin(X: Matrix, y: Signs, w: Vector, b: float) -> float:
    functional = y * (X @ w + b)
    return functional.min() / np.linalg.norm(w)


def exercises() -> dict[str, Exercise]:
    norm = np.linalg.norm
    squared = tr("应除以 ‖w‖，而不是 ‖w‖²。", "Divide by ‖w‖, not by ‖w‖².")
    no_b = tr("像是漏掉了 b。", "It looks as if b was left out.")
    no_y = tr("像是忘了乘以 y。", "It looks as if the factor y was left out.")
    with_b = tr("‖w‖ 里不含 b。", "‖w‖ does not include b.")
    largest = tr("数据集的间隔取各点中最小的。", "A data set's margin is the least of its points'.")
    cases = [
        {"X": np.array(X, float), "y": np.array(y, float), "w": np.array(w, float), "b": b}
        for X, y, w, b in [
            ([[0], [3]], [-1, 1], [2], -2.0),
            ([[0], [3]], [-1, 1], [2], 1.0),
            ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [3, 4], -11.0),
            ([[1, 0, 2], [0, 3, 1], [2, 2, 2]], [1, -1, 1], [2, -1, 2], -2.0),
        ]
    ]
    return {
        "03a": Exercise(
            solution=(4, 0.8),
            mistakes={
                largest: (13, 2.6),
                squared: (4, 0.16),
                no_y: (-4, -0.8),
                tr("顺序反了：先写函数间隔。", "Give the functional margin first."): (0.8, 4),
                with_b: (4, 4 / norm([3, 4, 11])),
            },
        ),
        "03b": Exercise(
            solution=(0.4, 0.8, -1.4),
            mistakes={
                tr(
                    "直线对了，尺度不对：最近的点应满足 y(w·x + b) = 1。",
                    "The right line at the wrong scale: the nearest points need y(w·x + b) = 1.",
                ): (1, 2, -3.5),
                tr(
                    "两条间隔边界的分数相差 2，不是 1。",
                    "The scores of the two boundaries differ by 2, not by 1.",
                ): (0.2, 0.4, -0.7),
                tr("w 应指向正类一侧。", "w should point to the positive side."): (-0.4, -0.8, 1.4),
                tr(
                    "这组解让三个约束都取等号。约束是不等式，x₂ 不必在间隔边界上。",
                    "This makes all three constraints equalities. x₂ need not be on a boundary.",
                ): (0, 1, -1),
            },
        ),
        "03c": Exercise(
            solution=geometric_margin,
            cases=cases,
            mistakes={
                tr(
                    "这是函数间隔，还要除以 ‖w‖。", "That is the functional margin. Divide by ‖w‖."
                ): (lambda X, y, w, b: min(y * (X @ w + b))),
                tr(
                    "像是用了绝对值。误分类点的间隔应为负数，请改成乘以 y。",
                    "This looks like |w·x + b|. Multiply by y, so that a mistake is negative.",
                ): lambda X, y, w, b: min(abs(X @ w + b)) / norm(w),
                squared: lambda X, y, w, b: min(y * (X @ w + b)) / (w @ w),
                with_b: lambda X, y, w, b: min(y * (X @ w + b)) / norm([*w, b]),
                no_b: lambda X, y, w, b: min(y * (X @ w)) / norm(w),
                no_y: lambda X, y, w, b: min(X @ w + b) / norm(w),
                largest: lambda X, y, w, b: max(y * (X @ w + b)) / norm(w),
            },
        ),
        "03d": Exercise(
            solution=(0.05, 0.05, -2),
            mistakes={
                tr("间隔变宽了，w 应当变短。", "The street gets wider, so w must get shorter."): (
                    5,
                    5,
                    -2,
                ),
                tr("w·x 没有变，b 也就不用变。", "w·x has not changed, so b need not change."): (
                    0.05,
                    0.05,
                    -0.2,
                ),
                tr(
                    "直线对了，但现在函数间隔是 10，不是 1。",
                    "The right line, but its functional margin is now 10, not 1.",
                ): (0.5, 0.5, -20),
            },
        ),
    }
