"""Lesson 05: the soft margin and the hinge loss."""

from collections.abc import Callable

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import close
from lessons_lib.exercises.checking import Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.lesson01 import NO_B
from lessons_lib.exercises.parts import ANY, in_parts

slacks = in_parts("05a", {"ξ₁": 0, "ξ₂": 0.5, "ξ₃": 4})
slacks.advice = {
    "ξ₁": Say("x₁ 的函数间隔够不够 1？", "Does x₁'s functional margin fall short of 1?"),
    "ξ₂": Say(
        "x₂ 分对了，可它的函数间隔够不够 1？", "x₂ is on the right side, but is it short of 1?"
    ),
    "ξ₃": Say(
        "x₃ 的函数间隔是负的，要一直补到 1。", "Make x₃'s negative margin all the way up to 1."
    ),
}
slacks.mistakes = {
    (0, 0.1, 0.8): Say(
        "这是距离 ξ/‖w‖。ξ 不除以 ‖w‖。", "Those are distances, ξ/‖w‖. Do not divide."
    ),
    (-1, ANY, ANY): Say(
        "ξ 不能为负：达标的点 ξ = 0。", "ξ is never negative: a clear point has 0."
    ),
    (0, 0, 3): Say("要补到 1，而不是补到 0。", "Make y(w·x + b) up to 1, not to 0."),
    (0, 0.5, 0): Say("x₃ 是负实例，别忘了乘 y。", "Multiply x₃'s score by its y, −1."),
}

from_alpha = in_parts("05b", {"w": (-2 / 3, 4 / 3), "b": -1})
# With w rounded to three figures, b may be 1.2% off.
from_alpha.same = lambda hers, wb: close(hers[:2], wb[:2]) and close(hers[2:], wb[2], within=0.015)
from_alpha.advice = {
    "w": Say(
        "w = Σαyx，别漏了 y，也别漏了 α = C 的点。", "In w = Σαyx keep y, and the point with α = C."
    ),
    "b": Say("取一个 0 < α < C 的点，b = y − w·x。", "Take b = y − w·x at a point with 0 < α < C."),
}
from_alpha.mistakes = {
    (-2 / 3, 4 / 3, -5 / 3): Say(
        "w 对了。b 像是用 x₂ 或 x₅ 算的，可它们不在间隔边界上。",
        "w is right. b seems to come from x₂ or x₅, which are off the margin boundary.",
    ),
    (-2 / 3, 4 / 3, -7 / 6): Say(
        "b 像是对全部支持向量取了平均。α = C 的点不能用。",
        "b looks like a mean over all the support vectors. Leave out those with α = C.",
    ),
}

interval = in_parts("05c", {"lowest": -1.2, "highest": -1})
interval.advice = {
    "lowest": Say(
        "α = C 的点要求 y(w·x + b) ≤ 1；乘以 y = −1 时，不等号要反向。",
        "α = C needs y(w·x + b) ≤ 1, and y may be −1.",
    ),
    "highest": Say("有两个点给出上界，取较小的那个。", "Two points bound it: take the smaller."),
}
interval.mistakes = {
    (-1.2, 0.4): Say(
        "漏掉了 α = 0 的点：它要求 y(w·x + b) ≥ 1。",
        "The point with α = 0 has a say too: it needs y(w·x + b) ≥ 1.",
    ),
    (-0.4, -0.4): Say(
        "这是两个支持向量各自算出的 b 的平均，可它们都不在间隔边界上。",
        "That takes b from the support vectors, but neither need be on the boundary.",
    ),
    (-1, -1.2): Say("请先写较小的一端。", "Give the lower end first."),
}


def hinge_form(X: Matrix, y: Signs, w: Vector, b: float, C: float) -> float:
    slack = np.maximum(0, 1 - y * (X @ w + b))
    return slack.sum() + w @ w / (2 * C)


def _summed_as(total: Callable[[Vector], float]) -> Callable[..., float]:
    """The hinge form, with another total of the points' shortfalls 1 − y(w·x + b)."""
    return lambda X, y, w, b, C: total(1 - y * (X @ w + b)) + w @ w / (2 * C)


def _regularised_by(term: Callable[..., float]) -> Callable[..., float]:
    """The hinge form, with another function of w, b and C for λ‖w‖²."""
    return lambda X, y, w, b, C: hinge_form(X, y, w, b, np.inf) + term(w, b, C)


objective = Function("05d", hinge_form)
objective.cases = [
    ([[1]], [1], [0.5], 0.0, 2.0),
    ([[0], [3]], [-1, 1], [1], -0.5, 1.0),
    ([[1], [2]], [-1, 1], [0.5], -0.75, 1.0),
    ([[3, 3], [4, 3], [1, 1], [4, 4]], [1, 1, -1, -1], [1, -0.5], -1.0, 0.1),
]
objective.mistakes = {
    _summed_as(lambda short: (short - 1).clip(0).sum()): Say(
        "这是感知机损失：少了那个 1。", "That is the perceptron's loss: the 1 is missing."
    ),
    _summed_as(np.sum): Say("损失不能为负：要与 0 取较大者。", "Take each loss's max with 0."),
    _summed_as(np.max): Say(
        "np.max 取的是整个数组的最大值；逐项与 0 比较要用 np.maximum。",
        "np.max is the largest entry of an array. To compare each with 0, use np.maximum.",
    ),
    _summed_as(lambda short: max(short.sum(), 0)): Say(
        "先逐点与 0 取较大者，再求和。", "Take each point's max with 0, then add."
    ),
    _summed_as(lambda short: short.clip(0).mean()): Say(
        "损失要求和，不是求平均。", "Add the losses up; do not average them."
    ),
    _regularised_by(lambda w, b, C: 0): Say("还要加上正则化项 λ‖w‖²。", "Add the term λ‖w‖²."),
    _regularised_by(lambda w, b, C: C * w @ w): Say(
        "λ 不是 C：C 越大，λ 越小。", "λ is not C: the larger C, the smaller λ."
    ),
    _regularised_by(lambda w, b, C: w @ w / C): Say(
        "漏掉了 ½：λ = 1/(2C)。", "λ is 1/(2C), not 1/C."
    ),
    _regularised_by(lambda w, b, C: C / 2 * w @ w): Say(
        "1/2*C 是 C/2，请加括号：1/(2*C)。", "1/2*C is C/2. Write 1/(2*C)."
    ),
    _regularised_by(lambda w, b, C: (w @ w) ** 0.5 / (2 * C)): Say(
        "正则化项是 ‖w‖²，不是 ‖w‖。", "The regulariser is ‖w‖², not ‖w‖."
    ),
    _regularised_by(lambda w, b, C: (w @ w + b * b) / (2 * C)): Say(
        "b 不在正则化项里。", "b has no part in the regulariser."
    ),
    lambda X, y, w, b, C: hinge_form(X, abs(y), w, b, C): Say(
        "分数还要乘以 y。", "Multiply each score by its y."
    ),
    lambda X, y, w, b, C: C * hinge_form(X, y, w, b, C): Say(
        "这是 ½‖w‖² + CΣξ。合页形式还要除以 C。", "That is ½‖w‖² + CΣξ. Divide it by C."
    ),
}

squared_slack = in_parts("05e", {"α": (2 / 9, 0, 2 / 9), "b": -16 / 9}, proof=True)
squared_slack.advice = {
    "α": Say(
        "由 ∂L/∂ξ = 0 解出 ξ，代回 Cξ² − αξ，注意它的符号和系数。",
        "Solve ∂L/∂ξ = 0 for ξ and put it in Cξ² − αξ, minding the sign.",
    ),
    "b": Say(
        "求 b 时别忘了松弛：y(w·x + b) = 1 − α/(2C)。",
        "For b, remember the slack: y(w·x + b) = 1 − α/(2C).",
    ),
}
squared_slack.mistakes = {
    (0.2, 0, 0.2, ANY): Say(
        "对角线上应加 1/(2C)，不是 1/C。", "The diagonal gains 1/(2C), not 1/C."
    ),
    (0.25, 0, 0.25, ANY): Say(
        "这是普通软间隔的解。平方松弛改变了 Gram 矩阵的对角线。",
        "That is the ordinary soft margin. Squared slack changes the Gram diagonal.",
    ),
}


def score(alpha: Vector, y: Signs, K_new: Matrix, b: float) -> Vector:
    return (alpha * y) @ K_new + b


scores = Function("05f", score)
scores.cases = [  # the first K_new is square, so that its transpose gives numbers and not an error
    ([0.5, 0.5], [1, -1], [[6, 2], [3, 1]], -1.0),
    ([0.25, 0, 0.25], [1, 1, -1], [[15, 6], [20, 6], [5, 2]], -2.0),
    ([1, 0.5, 1.5], [-1, -1, 1], [[0.2], [0.9], [0.6]], 0.3),
    ([2, 2], [-1, 1], [[1, 0.5, 0, 4], [0.1, 1, 3, -2]], 0.5),
]
scores.mistakes = {
    lambda alpha, y, K, b: alpha @ K + b: Say(
        "每个 α 还要乘以它的 y。", "Multiply each α by its y."
    ),
    lambda alpha, y, K, b: y @ K + b: Say("像是漏掉了 α。", "It looks as if α was left out."),
    lambda alpha, y, K, b: (alpha * y) @ K: NO_B,
    lambda alpha, y, K, b: (alpha * y) @ K - b: Say(
        "是加上 b，不是减去。", "Add b; do not subtract it."
    ),
    lambda alpha, y, K, b: (alpha * y) @ K + len(y) * b: Say(
        "b 只加一次，要放在求和的外面。", "Add b once, outside the sum."
    ),
    lambda alpha, y, K, b: np.sign((alpha * y) @ K + b): Say(
        "请返回分数本身，先不要取符号。", "Return the scores themselves, not their signs."
    ),
    lambda alpha, y, K, b: K @ (alpha * y) + b: Say(
        "行列弄反了：K_new 的一行是一个训练点，一列是一个新点。",
        "Rows and columns are swapped: a row of K_new is a training point, a column a new one.",
    ),
    lambda alpha, y, K, b: ((alpha * y) @ K).sum() + b: Say(
        "每个新点各有一个分数：只对训练点 i 求和。",
        "Each new point has its own score: sum over the training points i alone.",
    ),
}
