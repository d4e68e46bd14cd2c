"""Lesson 04: duality and the KKT conditions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.datasets import exercise_7_2
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.lines import widest_line
from lessons_lib.exercises.parts import ANY, in_parts
from lessons_lib.language import tr

bowl = in_parts("04a", {"x*": 3, "α*": 1.5, "d*": 4.5})
bowl.advice = {
    "x*": Say("哪些 x 可行？其中哪个离碗底最近？", "Which feasible x is nearest the bottom?"),
    "α*": Say("α* 要使 ∂L/∂x 在 x* 处为 0。", "α* must make ∂L/∂x vanish at x*."),
    "d*": Say("d* = θᴅ(α*)，它应当等于 ½x*²。", "d* is θᴅ(α*), and should equal ½x*²."),
}
bowl.mistakes = {
    (3, 3, 4.5): Say(
        "约束是 6 − 2x ≤ 0，对 x 求导时别丢了系数 2。",
        "The constraint is 6 − 2x ≤ 0. Keep its factor 2 when you differentiate.",
    ),
    (3, -1.5, ANY): Say(
        "先把约束写成 c(x) ≤ 0，再加上 αc(x)，α 才非负。",
        "Write the constraint as c(x) ≤ 0 and add αc(x); then α is not negative.",
    ),
    (3, 1.5, -4.5): Say(
        "d* 是 θᴅ 的最大值，不是变号以后的最小值。", "d* is θᴅ's maximum, not the minimum of −θᴅ."
    ),
    (0, ANY, ANY): Say("x = 0 不满足约束。", "x = 0 breaks the constraint."),
    (3, 3, 9): Say("目标函数里有个 ½。", "The objective has a ½."),
}

two_points = in_parts("04b", {"α": 0.4, "w": (0.8, 0.4), "b": -1.8})
two_points.advice = {
    "α": Say(
        "目标函数里，交叉项 x₁·x₂ 出现两次，还要乘以 y₁y₂ = −1。",
        "In the objective, x₁·x₂ comes twice, and times y₁y₂ = −1.",
    ),
    "w": Say("w = Σαyx，别漏了 y。", "w = Σαyx: mind the y."),
    "b": Say("b = yⱼ − w·xⱼ。", "b = yⱼ − w·xⱼ."),
}
two_points.mistakes = {
    (0.2, ANY, ANY, ANY): Say(
        "检查 ½ 和 Σα：两个乘子都是 α，所以 Σα = 2α。",
        "Check the ½ and the sum: both multipliers are α, so Σα = 2α.",
    ),
    (0.4, 0.8, 0.4, 0.2): Say("负实例的 yⱼ 是 −1。", "The negative point has yⱼ = −1."),
}

POINTS, SIGNS = exercise_7_2()
five_points = widest_line("04c", (-1, 2, -2), POINTS, SIGNS, any_scale=True)
five_points.mistakes = {
    (0, 2, -5): Say("这只照顾了 x₃ 和 x₅，x₁ 被分错了。", "This suits x₃ and x₅, but not x₁.")
}


def _broken_condition(alpha: Vector) -> str:
    *w, b = five_points.solution
    _, balanced, _, signed, slack = kkt(POINTS, SIGNS, np.array(w), b, alpha)
    if not signed:
        return tr("④ 不成立：乘子不能为负。", "④ fails: a multiplier is never negative.")
    if not slack:
        return tr("⑤ 不成立：有余地的点，α 必须是 0。", "⑤ fails: a point with room has α = 0.")
    if not balanced:
        return tr("② 不成立：", "② fails: ") + f"Σαy = {alpha @ SIGNS:.3g}"
    return tr(
        "① 不成立：Σαyx = ({:.3g}, {:.3g})，不等于函数间隔为 1 时的 w。",
        "① fails: Σαyx = ({:.3g}, {:.3g}) is not the w whose functional margin is 1.",
    ).format(*(alpha * SIGNS) @ POINTS)


multipliers = Exercise("04d", (0.5, 0, 2, 0, 2.5), judge=_broken_condition)
multipliers.mistakes = {
    (0.5, 2, 2.5): Say("请写出全部五个 α，等于 0 的也要写。", "Give all five α, the zeros too."),
    (0.5, 0, 2, 0, -2.5): Say("α 不带符号，符号由 y 提供。", "An α has no sign: y supplies that."),
    (2, 0, 0.5, 0, 2.5): Say(
        "α₁ 和 α₃ 写反了，代回 w = Σαyx 验算一下。", "α₁ and α₃ are swapped. Try them in w = Σαyx."
    ),
}


def kkt(X: Matrix, y: Signs, w: Vector, b: float, alpha: Vector) -> list[bool]:
    room = y * (X @ w + b) - 1
    return [
        np.allclose(w, (alpha * y) @ X),
        np.allclose(alpha @ y, 0),
        all(room >= -1e-8),
        all(alpha >= 0),
        np.allclose(alpha * room, 0),
    ]


def miswritten(number: int, test: Callable[..., Any]) -> Callable[..., list[bool]]:
    """`kkt` with another test for condition `number`. Its m holds each point's y(w·x + b)."""

    def wrong(X: Matrix, y: Signs, w: Vector, b: float, alpha: Vector) -> list[bool]:
        results = kkt(X, y, w, b, alpha)
        results[number - 1] = test(X=X, y=y, w=w, alpha=alpha, m=y * (X @ w + b))
        return results

    return wrong


conditions = Function("04e", kkt)
conditions.cases = [  # the optimum; one condition broken at a time; faults that could hide
    ([[2], [0]], [1, -1], [1], -1.0, [0.5, 0.5]),
    ([[2], [0]], [1, -1], [1], -1.0, [1, 1]),
    ([[2], [0]], [1, -1], [1], -1.0, [0.5, 1]),
    ([[2], [0]], [1, -1], [2], -2.0, [1, 1]),
    ([[2], [3], [0]], [1, 1, -1], [1], -1.0, [0.5, 0, 0.5]),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [0.5, 0.5], -2.0, [0.25, 0, 0.25]),
    ([[2], [1.5], [0]], [1, 1, -1], [1], -1.0, [0.5, 0, 0.5]),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [0, 1], -2.0, [1.5, -1, 0.5]),
    ([[2], [3], [0]], [1, 1, -1], [1], -1.0, [1.25, -0.5, 0.75]),
    ([[3], [1.5], [0]], [1, 1, -1], [1], -1.0, [0.25, 0.5, 0.5]),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [0.5, 1], -2.0, [0.25, 0, 0.25]),
    ([[2], [0], [0]], [1, -1, 1], [1], -1.0, [0.5, 1, 0.5]),
]
conditions.mistakes = {
    miswritten(1, lambda X, w, alpha, **_: np.allclose(w, alpha @ X)): Say(
        "w = Σαyx 里像是漏了 y。", "It looks as if y is missing from w = Σαyx."
    ),
    miswritten(2, lambda y, alpha, **_: np.allclose(alpha * y, 0)): Say(
        "② 是总和 Σαy 为 0，不是每一项。", "In ② the sum Σαy is 0, not each term."
    ),
    miswritten(3, lambda m, **_: all(m > 1)): Say(
        "③ 可以取等号：支持向量就是这样。", "③ allows equality, as at a support vector."
    ),
    miswritten(3, lambda m, **_: all(m >= 0)): Say(
        "约束是 y(w·x + b) ≥ 1，不是 ≥ 0。", "The constraint is y(w·x + b) ≥ 1, not ≥ 0."
    ),
    miswritten(4, lambda alpha, **_: all(alpha > 0)): Say("α 可以等于 0。", "An α may be 0."),
    miswritten(5, lambda m, **_: np.allclose(m, 1)): Say(
        "只有 α > 0 的点才必须在间隔边界上。", "Only a point with α > 0 must be on a boundary."
    ),
    miswritten(5, lambda alpha, m, **_: np.allclose(alpha @ (m - 1), 0)): Say(
        "互补松弛要对每个点分别成立，不能只看总和。",
        "Complementary slackness must hold at each point, not just in the sum.",
    ),
    miswritten(5, lambda alpha, m, **_: np.allclose(alpha * m, 0)): Say(
        "互补松弛里像是漏了 −1。", "Complementary slackness seems to lack its −1."
    ),
}

two_duals = in_parts("04f", {"perceptron": -3, "svm": 0}, proof=True)
two_duals.advice = {
    "perceptron": Say("三个点的 y 是 (1, 1, −1)。", "The points have y = (1, 1, −1)."),
    "svm": Say("看看条件 ②。", "Check it against condition ②."),
}
two_duals.mistakes = {
    (7, ANY): Say("这是 Σα，每一项还要乘以 y。", "That is Σα. Multiply each term by y."),
    (0, 0): Say(
        "Σαy = 0 是支持向量机的约束，感知机没有它。",
        "Σαy = 0 binds the SVM. The perceptron has no such constraint.",
    ),
    (-3, -2): Say("b = Σαy 只对感知机成立。", "b = Σαy holds for the perceptron only."),
}
