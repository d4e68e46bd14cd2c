"""Lesson 02: Novikoff's bound, the dual perceptron and convex hulls."""

from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import numbers
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def train_dual(G: Matrix, y: Signs) -> tuple[Vector, float]:
    alpha, b = np.zeros(len(y)), 0.0
    while True:
        wrong = np.flatnonzero(y * (G @ (alpha * y) + b) <= 0)
        if wrong.size == 0:
            return alpha, b
        alpha[wrong[0]] += 1
        b += y[wrong[0]]


def _faulty(fault: str, G: Matrix, y: Signs) -> tuple[Vector, float]:
    """Algorithm 2.2 with one fault planted."""
    alpha, b = np.zeros(len(y)), 0.0
    is_wrong = np.less if fault == "<" else np.less_equal
    signs = 1 if fault == "no y" else y
    while len(wrong := np.flatnonzero(is_wrong(y * (G @ (alpha * signs) + b), 0))):
        alpha[wrong[0]] += 1
        b += y[wrong[0]] * (fault != "no b")
    return alpha * (y if fault == "signed" else 1), b


def _separates(result: Any, G: Matrix, y: Signs) -> str:
    """Any order of points is right, so the result is judged by what every run must satisfy."""
    found = numbers(result, len(y) + 1)
    if found is None:
        return tr("应返回 alpha（每点一个数）和 b。", "Return alpha, one number a point, and b.")
    alpha, b = found[:-1], found[-1]
    if (alpha < 0).any():
        return tr("α 记的是更新次数，不会是负数。", "α counts updates, so it is never negative.")
    if wrong := int((y * (G @ (alpha * y) + b) <= 0).sum()):
        return tr(f"仍有 {wrong} 个误分类点。", f"It leaves {wrong} misclassified.")
    if not np.isclose(b, alpha @ y):
        return tr("b 应等于 Σ αᵢyᵢ。", "b should equal Σ αᵢyᵢ.")
    return ""


def _roughly(answer: Any, truth: float) -> bool:
    """Within 1%: R and γ may each have been rounded to three figures before the squaring."""
    given = numbers(answer, 1)
    return given is not None and abs(given[0] - truth) <= 0.01 * truth


def exercises() -> dict[str, Exercise]:
    cases = [
        {"G": np.inner(X, X).astype(float), "y": np.array(y, dtype=float)}
        for X, y in [
            ([[-1], [1]], [-1, 1]),
            ([[0], [2]], [-1, 1]),
            ([[3, 3], [4, 3], [1, 1]], [1, 1, -1]),
            ([[2, 3], [-2, 2], [0, 3], [2, 1], [2, -1]], [1, -1, 1, 1, -1]),
        ]
    ]
    return {
        "02a": Exercise(
            solution=65,
            same=_roughly,
            mistakes={
                tr("R 是 x̂ = (x, 1) 的长度，别漏了 1。", "R measures x̂ = (x, 1). Add the 1."): 52,
                tr("先把 (2, −3) 化成单位向量。", "Scale (2, −3) to length 1 first."): 5,
                tr("单位化时 b 也要算在长度里。", "The length of ŵ includes b."): 20,
                tr("这是 R/γ，还要平方。", "That is R/γ. Square it."): 65**0.5,
            },
        ),
        "02b": Exercise(
            solution=(1, 0.5, 4, 1, 0.5, -2.5),
            mistakes={
                tr("α 是次数乘以 η。", "α is the count times η."): (2, 1, 8, 2, 1, -5),
                tr("α 不带符号，符号在 y 里。", "α has no sign; y carries it."): (
                    (1, 0.5, -4, 1, 0.5, -2.5)
                ),
                tr("求 w 和 b 时漏乘了 y。", "The sums for w and b need y."): (
                    (1, 0.5, 4, 9, 8.5, 5.5)
                ),
            },
        ),
        "02c": Exercise(
            solution=train_dual,
            cases=cases,
            judge=_separates,
            mistakes={
                tr(
                    "像是把 ≤ 0 写成了 < 0：起初分数全是 0，一次也不会更新。",
                    "This looks like < 0 for ≤ 0: every score starts at 0, so nothing happens.",
                ): partial(_faulty, "<"),
                tr("像是漏掉了 b。", "It looks as if b was left out."): partial(_faulty, "no b"),
                tr(
                    "求分数时，αⱼ 像是漏乘了 yⱼ。", "It looks as if the score has αⱼ without yⱼ."
                ): partial(_faulty, "no y"),
                tr(
                    "像是给 α 加了 y。α 每次只加 1。", "It looks as if y was added to α. Add 1."
                ): partial(_faulty, "signed"),
            },
        ),
        "02d": Exercise(
            solution=(0.25, 0.25, 0.5),
            mistakes={
                tr("三个系数之和必须是 1。", "The three weights must add up to 1."): (0, 0.25, 0.5),
                tr("等权平均得到的是重心 (4/3, 4/3)。", "Equal weights give (4/3, 4/3)."): (
                    [1 / 3] * 3
                ),
                tr("这是 (2, 1)：两个坐标弄反了。", "That gives (2, 1), not (1, 2)."): (
                    (0.25, 0.5, 0.25)
                ),
            },
        ),
    }
