"""Lesson 04: duality and the KKT conditions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import close, numbers, same_direction
from lessons_lib.exercises.checking import Exercise
from lessons_lib.exercises.lines import judge_line, not_widest
from lessons_lib.exercises.parts import in_parts
from lessons_lib.language import tr

LINE, MULTIPLIERS = (-1, 2, -2), (0.5, 0, 2, 0, 2.5)  # (w, b) and α in the book's Exercise 7.2


def kkt(X: Matrix, y: Signs, w: Vector, b: float, alpha: Vector) -> list[bool]:
    room = y * (X @ w + b) - 1
    return [
        np.allclose(w, (alpha * y) @ X),
        np.allclose(alpha @ y, 0),
        all(room >= -1e-8),
        all(alpha >= 0),
        np.allclose(alpha * room, 0),
    ]


def _miswritten(number: int, test: Callable[..., Any]) -> Callable[..., list[bool]]:
    """`kkt` with another test for condition `number`. Its m holds each point's y(w·x + b)."""

    def wrong(X: Matrix, y: Signs, w: Vector, b: float, alpha: Vector) -> list[bool]:
        results = kkt(X, y, w, b, alpha)
        results[number - 1] = test(X=X, y=y, w=w, alpha=alpha, m=y * (X @ w + b))
        return results

    return wrong


def _kkt_exercise() -> Exercise:
    """The optimum first; then one condition broken at a time; then faults that could hide."""
    two, three = ([[2], [0]], [1, -1]), ([[2], [3], [0]], [1, 1, -1])
    book = ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    cases = [
        {"X": np.array(X, float), "y": np.array(y, float), "w": np.array(w, float), "b": b}
        | {"alpha": np.array(alpha, float)}
        for (X, y), w, b, alpha in [
            (two, [1], -1.0, [0.5, 0.5]),
            (two, [1], -1.0, [1, 1]),
            (two, [1], -1.0, [0.5, 1]),
            (two, [2], -2.0, [1, 1]),
            (three, [1], -1.0, [0.5, 0, 0.5]),
            (book, [0.5, 0.5], -2.0, [0.25, 0, 0.25]),
            (([[2], [1.5], [0]], [1, 1, -1]), [1], -1.0, [0.5, 0, 0.5]),
            (book, [0, 1], -2.0, [1.5, -1, 0.5]),
            (three, [1], -1.0, [1.25, -0.5, 0.75]),
            (([[3], [1.5], [0]], [1, 1, -1]), [1], -1.0, [0.25, 0.5, 0.5]),
            (book, [0.5, 1], -2.0, [0.25, 0, 0.25]),
        ]
    ]
    mistakes = {
        tr("w = Σαyx 里像是漏了 y。", "It looks as if y is missing from w = Σαyx."): (
            _miswritten(1, lambda X, w, alpha, **_: np.allclose(w, alpha @ X))
        ),
        tr("② 是总和 Σαy 为 0，不是每一项。", "In ② the sum Σαy is 0, not each term."): (
            _miswritten(2, lambda y, alpha, **_: np.allclose(alpha * y, 0))
        ),
        tr("③ 可以取等号：支持向量就是这样。", "③ allows equality, as at a support vector."): (
            _miswritten(3, lambda m, **_: all(m > 1))
        ),
        tr("约束是 y(w·x + b) ≥ 1，不是 ≥ 0。", "The constraint is y(w·x + b) ≥ 1, not ≥ 0."): (
            _miswritten(3, lambda m, **_: all(m >= 0))
        ),
        tr("α 可以等于 0。", "An α may be 0."): _miswritten(4, lambda alpha, **_: all(alpha > 0)),
        tr(
            "只有 α > 0 的点才必须在间隔边界上。", "Only a point with α > 0 must be on a boundary."
        ): (_miswritten(5, lambda m, **_: np.allclose(m, 1))),
        tr(
            "互补松弛要对每个点分别成立，不能只看总和。",
            "Complementary slackness must hold at each point, not just in the sum.",
        ): _miswritten(5, lambda alpha, m, **_: np.allclose(alpha @ (m - 1), 0)),
        tr("互补松弛里像是漏了 −1。", "Complementary slackness seems to lack its −1."): (
            _miswritten(5, lambda alpha, m, **_: np.allclose(alpha * m, 0))
        ),
    }
    return Exercise(solution=kkt, cases=cases, mistakes=mistakes)


def _meets_kkt(answer: Any) -> str:
    (X, y), alpha = datasets.exercise_7_2(), numbers(answer, 5)
    if alpha is None:
        return tr("请写出全部五个 α，等于 0 的也要写。", "Give all five α, the zeros too.")
    if close(alpha, MULTIPLIERS):
        return ""
    _, balanced, _, signed, slack = kkt(X, y, np.array(LINE[:2]), LINE[2], alpha)
    if not signed:
        return tr("④ 不成立：乘子不能为负。", "④ fails: a multiplier is never negative.")
    if not slack:
        return tr("⑤ 不成立：有余地的点，α 必须是 0。", "⑤ fails: a point with room has α = 0.")
    if not balanced:
        return tr("② 不成立：", "② fails: ") + f"Σαy = {alpha @ y:.3g}"
    return tr(
        "① 不成立：Σαyx = ({:.3g}, {:.3g})，不等于函数间隔为 1 时的 w。",
        "① fails: Σαyx = ({:.3g}, {:.3g}) is not the w whose functional margin is 1.",
    ).format(*(alpha * y) @ X)


def exercises() -> dict[str, Exercise]:
    listed = {
        "04a": in_parts(
            {
                tr(
                    "x* 不对：哪些 x 可行？其中哪个离碗底最近？",
                    "x* is wrong. Which x are feasible, and which of them is nearest the bottom?",
                ): 3,
                tr(
                    "x* 对了。α* 要使 ∂L/∂x 在 x* 处为 0。",
                    "x* is right. α* must make ∂L/∂x vanish there.",
                ): 1.5,
                tr(
                    "x* 和 α* 对了。d* = θᴅ(α*)，它应当等于 ½x*²。",
                    "x* and α* are right. d* is θᴅ(α*), and should equal ½x*².",
                ): 4.5,
            },
            mistakes={
                tr(
                    "约束是 6 − 2x ≤ 0，对 x 求导时别丢了系数 2。",
                    "The constraint is 6 − 2x ≤ 0. Keep its factor 2 when you differentiate.",
                ): (3, 3, 4.5),
                tr(
                    "先把约束写成 c(x) ≤ 0，再加上 αc(x)，α 才非负。",
                    "Write the constraint as c(x) ≤ 0 and add αc(x); then α is not negative.",
                ): (3, -1.5, 4.5),
                tr(
                    "d* 是 θᴅ 的最大值，不是变号以后的最小值。",
                    "d* is the maximum of θᴅ, not the minimum after a change of sign.",
                ): (3, 1.5, -4.5),
                tr("x = 0 不满足约束。", "x = 0 breaks the constraint."): (0, 0, 0),
                tr("目标函数里有个 ½。", "The objective has a ½."): (3, 3, 9),
            },
        ),
        "04b": in_parts(
            {
                tr(
                    "α 不对。目标函数里，交叉项 x₁·x₂ 出现两次，还要乘以 y₁y₂ = −1。",
                    "α is wrong. In the objective, x₁·x₂ comes twice, and times y₁y₂ = −1.",
                ): 0.4,
                tr("α 对了。w = Σαyx，别漏了 y。", "α is right. w = Σαyx: mind the y."): (0.8, 0.4),
                tr("α 和 w 对了。b = yⱼ − w·xⱼ。", "α and w are right. b = yⱼ − w·xⱼ."): -1.8,
            },
            mistakes={
                tr(
                    "检查 ½ 和 Σα：两个乘子都是 α，所以 Σα = 2α。",
                    "Check the ½ and the sum: both multipliers are α, so Σα = 2α.",
                ): (0.2, 0.4, 0.2, -0.4),
                tr("负实例的 yⱼ 是 −1。", "The negative point has yⱼ = −1."): (0.4, 0.8, 0.4, 0.2),
            },
        ),
        "04c": Exercise(
            solution=LINE,
            judge=judge_line(partial(not_widest, any_scale=True), *datasets.exercise_7_2(), LINE),
            same=same_direction,
            mistakes={
                tr("w 应指向正类一侧。", "w should point to the positive side."): (1, -2, 2),
                tr(
                    "这只照顾了 x₃ 和 x₅，x₁ 被分错了。",
                    "This suits x₃ and x₅ alone, and misclassifies x₁.",
                ): (0, 2, -5),
            },
        ),
        "04d": Exercise(
            solution=MULTIPLIERS,
            judge=_meets_kkt,
            mistakes={
                tr("α 不带类别的符号，符号由 y 提供。", "An α has no sign: y supplies that."): (
                    (0.5, 0, 2, 0, -2.5)
                ),
                tr(
                    "α₁ 和 α₃ 写反了，代回 w = Σαyx 验算一下。",
                    "α₁ and α₃ are swapped. Check them in w = Σαyx.",
                ): (2, 0, 0.5, 0, 2.5),
            },
        ),
        "04e": _kkt_exercise(),
        "04f": in_parts(
            {
                tr("感知机的不对：y = (1, 1, −1)。", "Check the perceptron's: y = (1, 1, −1)."): -3,
                tr("支持向量机的不对：看看条件 ②。", "Check the SVM's against condition ②."): 0,
            },
            mistakes={
                tr("这是 Σα，每一项还要乘以 y。", "That is Σα. Multiply each term by y."): (7, 0.5),
                tr(
                    "Σαy = 0 是支持向量机的约束，感知机没有它。",
                    "Σαy = 0 binds the SVM. The perceptron has no such constraint.",
                ): (0, 0),
                tr("b = Σαy 只对感知机成立。", "b = Σαy holds for the perceptron only."): (-3, -2),
            },
        ),
    }
    return listed | {"04f": replace(listed["04f"], proof=True)}
