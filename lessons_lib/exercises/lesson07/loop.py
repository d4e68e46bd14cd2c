"""Exercise 07e: the loop of SMO. Any choice of pairs passes, if it ends at the optimum."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import as_numbers, flat
from lessons_lib.exercises.checking import Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.guard import never_ends
from lessons_lib.exercises.lesson07.step import smo_step
from lessons_lib.language import tr

AlphaAndB = tuple[Vector, float]  # α and b
StepFunction = Callable[..., AlphaAndB]


def extreme_pair(y: Signs, alpha: Vector, E: Vector, C: float) -> tuple[int, int]:
    """The smallest E among the points whose αy can rise, and the largest where it can fall."""
    rise, fall = [], []
    for k in range(len(y)):
        bottom, top = (0, C) if y[k] > 0 else (-C, 0)  # αy 的范围 || the range of αy
        if alpha[k] * y[k] < top - 1e-9:  # 1e-9：给舍入误差留余地 || 1e-9 allows for rounding
            rise.append(k)
        if alpha[k] * y[k] > bottom + 1e-9:
            fall.append(k)
    return min(rise, key=lambda k: E[k]), max(fall, key=lambda k: E[k])


def train(K: Matrix, y: Signs, C: float, step: StepFunction, tol: float) -> AlphaAndB:
    alpha, b = np.zeros(len(y)), 0.0
    while True:
        E = K @ (alpha * y) + b - y
        i, j = extreme_pair(y, alpha, E, C)
        if E[j] - E[i] <= tol:
            return alpha, b - (E[i] + E[j]) / 2
        alpha, b = step(K, y, alpha, b, i, j, C)


def _takes_one_step(K: Matrix, y: Signs, C: float, step: StepFunction, tol: float) -> AlphaAndB:
    alpha = np.zeros(len(y))
    return step(K, y, alpha, 0.0, *extreme_pair(y, alpha, -y, C), C)


def _keeps_the_last_b(K: Matrix, y: Signs, C: float, step: StepFunction, tol: float) -> AlphaAndB:
    offsets = []

    def step_and_keep(*arguments: Any) -> AlphaAndB:
        alpha, b = step(*arguments)
        offsets.append(b)
        return alpha, b

    return train(K, y, C, step_and_keep, tol)[0], offsets[-1]


def _shifts_b_backwards(K: Matrix, y: Signs, C: float, step: StepFunction, tol: float) -> AlphaAndB:
    alpha, last = _keeps_the_last_b(K, y, C, step, tol)
    return alpha, last - (train(K, y, C, step, tol)[1] - last)


def _same_model(result: Any, other: Any) -> bool:
    """Alike but for what the order of a pair and the tolerance may change."""
    given, known = flat(result), flat(other)
    return len(given) == len(known) and np.allclose(given, known, atol=0.01)


def _is_optimal(result: Any, K: Matrix, y: Signs, C: float, step: StepFunction, tol: float) -> str:
    values = as_numbers(result, len(y) + 1)
    if values is None or not isinstance(result, tuple | list) or len(result) != 2:
        return tr("应返回整个 alpha 和 b。", "Return two things: the whole alpha, and b.")
    alpha, b = values[:-1], values[-1]
    if alpha.min() < -1e-9 or alpha.max() > C + 1e-9 or abs(alpha @ y) > 1e-6:
        return tr(
            "α 不满足约束。要从 α = 0 出发，并且只让 step 改动它。",
            "α breaks a constraint. Start at α = 0, and let only step change it.",
        )
    E = K @ (alpha * y) + b - y
    i, j = extreme_pair(y, alpha, E, C)
    if (gap := E[j] - E[i]) > 1.01 * tol:
        return tr(
            f"停得太早：KKT 间隙还有 {gap:.3g}，大于 tol。",
            f"It stopped too soon: the KKT gap is still {gap:.3g}, above tol.",
        )
    if max(-E[i], E[j]) > 1.01 * tol:
        return tr(f"α 对了，但 b = {b:.3g} 违反 KKT 条件。", f"α is right, but not b = {b:.3g}.")
    return ""


the_loop = Function("07e", train, same=_same_model, judge=_is_optimal)
the_loop.cases = [
    (np.outer(x, x), y, C, smo_step, 0.001)
    for x, y, C in [
        ([2, 4], [-1, 1], 10.0),
        ([0, 1, 2], [-1, -1, 1], 10.0),
        ([0, 1, 2], [-1, 1, 1], 0.25),  # the last step's b is not yet right
        ([0, 15, 30, 45], [-1, 1, -1, 1], 1.0),  # takes over a hundred steps
    ]
]
the_loop.mistakes = {
    lambda K, y, C, step, tol: (np.zeros(len(y)), 0): Say(
        "一步也没有走。间隙是 E[j] − E[i]：能降的点的误差，减去能升的点的。",
        "No step was taken. The gap is E[j] − E[i]: the error that can fall comes first.",
    ),
    _takes_one_step: Say(
        "只走了一步。要反复地走，直到间隙不超过 tol；return 是不是放得太早了？",
        "Only one step was taken. Repeat until the gap is within tol. Is return too early?",
    ),
    never_ends: Say(
        "间隙一直不缩小。每一轮都要重算 E 和 i、j，并用 alpha, b = step(…) 接住结果；"
        "alpha 要能存小数，请用 np.zeros(len(y))。",
        "The gap never shrinks. Find E, i and j anew each round, and keep the result: "
        "alpha, b = step(…). So that alpha can hold decimals, use np.zeros(len(y)).",
    ),
    _keeps_the_last_b: Say(
        "最后一步的 b 只照顾了那一对。停下时，还要从 b 里减去 (E[i] + E[j]) / 2。",
        "The last step's b heeds only its pair. At the end, take (E[i] + E[j]) / 2 from it.",
    ),
    _shifts_b_backwards: Say(
        "b 挪反了：误差偏大，b 就该减小。", "b moved the wrong way. High errors need a lower b."
    ),
    lambda *problem: train(*problem)[0]: Say("α 对了，b 也要返回。", "α is right. Return b too."),
}
