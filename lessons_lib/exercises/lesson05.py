"""Lesson 05: the soft margin and the hinge loss."""

from functools import partial

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def hinge_form(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> float:
    slack = np.maximum(0, 1 - y * (X @ w + b))
    return slack.sum() + w @ w / (2 * C)


def _faulty(fault: str, X: Matrix, y: Signs, w: Vector, b: float, C: float) -> float:
    """The hinge form with one fault planted."""
    slack = (fault != "perceptron") - y * (X @ w + b)
    total = slack.sum() if fault == "no max" else slack.clip(0).sum()
    lam = {"λ = C": C, "λ = 1/C": 1 / C, "λ = C/2": C / 2}.get(fault, 1 / (2 * C))
    squared = {"norm": np.sqrt(w @ w), "b too": w @ w + b * b}.get(fault, w @ w)
    value = total / (len(y) if fault == "mean" else 1) + lam * squared
    return value * (C if fault == "primal" else 1)


def _hinge_form_exercise() -> Exercise:
    cases = [
        {"X": np.array(X, dtype=float), "y": np.array(y, dtype=float), "w": np.array(w)}
        | {"b": b, "C": C}
        for X, y, w, b, C in [
            ([[1]], [1], [0.5], 0.0, 2.0),
            ([[0], [3]], [-1, 1], [1.0], -0.5, 1.0),
            ([[3, 3], [4, 3], [1, 1], [4, 4]], [1, 1, -1, -1], [0.5, 0.5], -2.0, 0.1),
        ]
    ]
    faults = {
        "perceptron": tr(
            "这是感知机损失：少了那个 1。", "That is the perceptron's loss: the 1 is missing."
        ),
        "no max": tr(
            "损失不能为负：要与 0 取较大者。", "A loss is never negative: take the max with 0."
        ),
        "λ = C": tr("λ 不是 C：C 越大，λ 越小。", "λ is not C: the larger C, the smaller λ."),
        "λ = 1/C": tr("漏掉了 ½：λ = 1/(2C)。", "The ½ is missing: λ = 1/(2C)."),
        "λ = C/2": tr("1/2*C 是 C/2，请加括号：1/(2*C)。", "1/2*C is C/2. Write 1/(2*C)."),
        "norm": tr("正则化项是 ‖w‖²，不是 ‖w‖。", "The regulariser is ‖w‖², not ‖w‖."),
        "b too": tr("b 不在正则化项里。", "b has no part in the regulariser."),
        "mean": tr("损失要求和，不是求平均。", "Add the losses up; do not average them."),
        "primal": tr(
            "这是 ½‖w‖² + CΣξ。合页形式还要除以 C。",
            "That is ½‖w‖² + CΣξ. The hinge form is that over C.",
        ),
    }
    mistakes = {message: partial(_faulty, fault) for fault, message in faults.items()}
    return Exercise(solution=hinge_form, cases=cases, mistakes=mistakes)


def exercises() -> dict[str, Exercise]:
    return {
        "05a": Exercise(
            solution=(0, 0.5, 4),
            mistakes={
                tr(
                    "这是距离 ξ/‖w‖。ξ 不除以 ‖w‖。",
                    "Those are the distances ξ/‖w‖. Do not divide.",
                ): (0, 0.1, 0.8),
                tr(
                    "ξ 不能为负：已经达标的点 ξ = 0。",
                    "ξ is never negative: a point that is clear has 0.",
                ): (-1, 0.5, 4),
                tr("要补到 1，而不是补到 0。", "Make y(w·x + b) up to 1, not to 0."): (0, 0, 3),
                tr("x₃ 是负实例，别忘了乘 y。", "x₃ is negative: multiply its score by y."): (
                    0,
                    0.5,
                    0,
                ),
            },
        ),
        "05b": Exercise(
            solution=(-2 / 3, 4 / 3, -1),
            mistakes={
                tr(
                    "w 对了。b 像是用 x₂ 或 x₅ 算的，可它们不在间隔边界上。",
                    "w is right. b seems to come from x₂ or x₅, which are off the margin boundary.",
                ): (-2 / 3, 4 / 3, -5 / 3),
                tr(
                    "b 像是对全部支持向量取了平均。α = C 的点不能用。",
                    "b looks like a mean over all the support vectors. Leave out those with α = C.",
                ): (-2 / 3, 4 / 3, -7 / 6),
                tr("b 的符号反了：b = y − w·x。", "b has the wrong sign: b = y − w·x."): (
                    -2 / 3,
                    4 / 3,
                    1,
                ),
            },
        ),
        "05c": Exercise(
            solution=(-1.2, -1),
            mistakes={
                tr(
                    "漏掉了 α = 0 的点：它要求 y(w·x + b) ≥ 1。",
                    "The point with α = 0 has a say too: it needs y(w·x + b) ≥ 1.",
                ): (-1.2, 0.4),
                tr(
                    "这是两个支持向量各自算出的 b 的平均，可它们都不在间隔边界上。",
                    "That takes b from the support vectors, but neither need be on the boundary.",
                ): (-0.4, -0.4),
                tr("请先写较小的一端。", "Give the lower end first."): (-1, -1.2),
            },
        ),
        "05d": _hinge_form_exercise(),
        "05e": Exercise(
            solution=(2 / 9, 0, 2 / 9, -16 / 9),
            mistakes={
                tr(
                    "α 对了。求 b 时别忘了松弛：y(w·x + b) = 1 − α/(2C)。",
                    "α is right. For b, remember the slack: y(w·x + b) = 1 − α/(2C).",
                ): (2 / 9, 0, 2 / 9, -5 / 3),
                tr("对角线上应加 1/(2C)，不是 1/C。", "The diagonal gains 1/(2C), not 1/C."): (
                    0.2,
                    0,
                    0.2,
                    -1.6,
                ),
                tr(
                    "这是普通软间隔的解。平方松弛改变了 Gram 矩阵的对角线。",
                    "That is the ordinary soft margin. Squared slack changes the Gram diagonal.",
                ): (0.25, 0, 0.25, -2),
            },
        ),
    }
