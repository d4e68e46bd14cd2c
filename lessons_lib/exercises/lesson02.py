"""Lesson 02: Novikoff's bound, the dual perceptron and convex hulls."""

from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import as_numbers, close
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.guard import never_ends
from lessons_lib.exercises.lesson01 import NO_B, ONE_PASS, OVERSHOT, one_pass, without_b
from lessons_lib.exercises.parts import ANY, in_parts
from lessons_lib.language import tr

# Within 1%: R and γ may each have been rounded to three figures before the squaring.
bound = Exercise("02a", 65, same=partial(close, within=0.01))
bound.mistakes = {
    52: Say("R 是 x̂ = (x, 1) 的长度，别漏了 1。", "R measures x̂ = (x, 1). Add the 1."),
    5: Say("先把 (2, −3) 化成单位向量。", "Scale (2, −3) to length 1 first."),
    20: Say("单位化时 b 也要算在长度里。", "The length of ŵ includes b."),
    65**0.5: Say("这是 R/γ，还要平方。", "That is R/γ. Square it."),
    26: Say("R 取最长的 x̂，不是最短的。", "R is the longest x̂, not the shortest."),
    13: Say("这是 1/γ²，还要乘以 R²。", "That is 1/γ². Multiply by R²."),
    5 / 13: Say("是 R 除以 γ，不是乘。", "Divide R by γ; do not multiply."),
}

counting = in_parts("02b", {"α": (1, 0.5, 4), "w": (1, 0.5), "b": -2.5})
counting.advice = {
    "α": Say("αᵢ 是 xᵢ 出现的次数乘以 η。", "Check α: αᵢ is η times the count of xᵢ."),
    "w": Say("再算算 w = Σ αᵢyᵢxᵢ。", "Check w = Σ αᵢyᵢxᵢ."),
    "b": Say("再算算 b = Σ αᵢyᵢ。", "Check b = Σ αᵢyᵢ."),
}
counting.mistakes = {
    (2, 1, 8, 2, 1, -5): Say("这是 η = 1 的结果。", "That is the result for η = 1."),
    (1, 0.5, -4, ANY, ANY, ANY): Say("α 不带符号，符号在 y 里。", "α has no sign; y carries it."),
    (1, 0.5, 4, 9, 8.5, 5.5): Say("求 w 和 b 时漏乘了 y。", "The sums for w and b need y."),
}


def train_dual(G: Matrix, y: Signs) -> tuple[Vector, float]:
    alpha, b = np.zeros(len(y)), 0.0
    while True:
        wrong = np.flatnonzero(y * (G @ (alpha * y) + b) <= 0)
        if wrong.size == 0:
            return alpha, b
        alpha[wrong[0]] += 1
        b += y[wrong[0]]


def _separates(result: Any, G: Matrix, y: Signs) -> str:
    """Any order of points is right, so the result is judged by what every run must satisfy."""
    if (found := as_numbers(result, len(y) + 1)) is None:
        return tr("应返回 alpha（每点一个数）和 b。", "Return alpha, one number a point, and b.")
    alpha, b = found[:-1], found[-1]
    if (alpha < 0).any():
        return tr("α 记的是更新次数，不会是负数。", "α counts updates, so it is never negative.")
    margins = y * (G @ (alpha * y) + b)
    if wrong := int((margins <= 0).sum()):
        return tr(f"仍有 {wrong} 个误分类点。", f"It leaves {wrong} misclassified.")
    if not np.isclose(b, alpha @ y):
        return tr("b 应等于 Σ αᵢyᵢ。", "b should equal Σ αᵢyᵢ.")
    if not np.allclose(alpha, alpha.round()):
        return tr("η = 1，所以 α 都是整数。", "With η = 1, every α is a whole number.")
    return tr(*OVERSHOT) if (margins > G.diagonal() + 1 + 1e-9).all() else ""


SETS: list[Any] = [
    ([[-1], [1]], [-1, 1]),
    ([[0], [2]], [-1, 1]),
    ([[-0.5], [0.5]], [-1, 1]),  # shows a test of ≤ 1 for ≤ 0
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1]),
    ([[2, 3], [-2, 2], [0, 3], [2, 1], [2, -1]], [1, -1, 1, 1, -1]),
    ([[2], [3]], [-1, 1]),  # takes over ten passes
]
algorithm = Function("02c", train_dual, judge=_separates)
algorithm.cases = [(np.inner(X, X), y) for X, y in SETS]
algorithm.mistakes = {
    lambda G, y: (np.zeros(len(y)), 0): Say(
        "像是把 ≤ 0 写成了 < 0：起初分数全是 0，一次也不会更新。",
        "This looks like < 0 for ≤ 0: every score starts at 0, so nothing happens.",
    ),
    without_b: NO_B,
    never_ends: Say(
        "停不下来。没有误分类点时要 return。分数里 αⱼ 要乘 yⱼ；更新时 b 加 yᵢ，αᵢ 却只加 1。",
        "It never stops. Return once no point is wrong. Score with αⱼyⱼ; add yᵢ to b, but 1 to αᵢ.",
    ),
    lambda G, y: (train_dual(G, y)[0] * y, train_dual(G, y)[1]): Say(
        "像是给 α 加了 y。α 每次只加 1。", "It looks as if y was added to α. Add 1."
    ),
    one_pass: ONE_PASS,
}


def _where_weights_lead(weights: Vector) -> str:
    if not close(total := weights.sum(), 1):
        return tr(f"权重之和是 {total:.3g}，应是 1。", f"The weights add up to {total:.3g}, not 1.")
    mean = "({:.3g}, {:.3g})".format(*4 * weights[1:])
    return tr(f"这组权重得到的是 {mean}，不是 (1, 2)。", f"These weights give {mean}, not (1, 2).")


hulls = Exercise("02d", (0.25, 0.25, 0.5), judge=_where_weights_lead, proof=True)
hulls.mistakes = {
    (0, 0.25, 0.5): Say(
        "(0, 0) 也要分到权重，三个权重之和才是 1。",
        "(0, 0) needs a weight too, to bring the sum to 1.",
    )
}
