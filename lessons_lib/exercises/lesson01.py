"""Lesson 01: the perceptron."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import as_numbers
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.guard import never_ends
from lessons_lib.exercises.lines import first_mistake
from lessons_lib.language import tr

NO_B = Say("像是漏掉了 b。", "It looks as if b was left out.")
WITH_B = Say("‖w‖ 里不含 b。", "‖w‖ does not include b.")
SQUARED = Say("应除以 ‖w‖，而不是 ‖w‖²。", "Divide by ‖w‖, not by ‖w‖².")
TIE = Say(
    "像是把 ≤ 0 写成了 < 0：恰好在直线上的点也算误分类。",
    "This looks like < 0 for ≤ 0: a point on the line is misclassified too.",
)
ONE_PASS = Say(
    "像是只扫了一遍数据。后来的更新会把前面的点重新分错，要反复检查，直到没有误分类点。",
    "This looks like a single pass. An update can undo another, so go on until no point is wrong.",
)
OVERSHOT = Say(  # an update adds η‖(x, 1)‖² to a y·score of at most 0, and the last one shows it
    "走过头了。从零开始，只更新 y·分数 ≤ 0 的点，每次只走一步。",
    "It went too far. Start at zero, and take one step only at a point whose y·score is ≤ 0.",
)

distance = Exercise("01a", 1.2)
distance.mistakes = {
    6: Say("这是 |w·x + b|，还要除以 ‖w‖。", "That is |w·x + b|. Divide by ‖w‖."),
    -6: Say("这是分数。请取绝对值，再除以 ‖w‖。", "That is the score. Divide its size by ‖w‖."),
    -1.2: Say("距离不带符号。", "A distance has no sign."),
    6 / 25: SQUARED,
    6 / 50**0.5: WITH_B,
    6 / 2**0.5: Say("应除以 w 的长度，而不是 x 的。", "Divide by the length of w, not of x."),
    0.8: Say("这里 b = −5，留意符号。", "Mind the sign: b = −5."),
    0.2: NO_B,
}


def _not_the_end(wb: Vector) -> str:
    if fault := first_mistake([(1, 1), (2, 0), (0, 2)], [1, -1, 1], wb):
        return fault + tr("算法不会停在这里。", " The run cannot end here.")
    return tr(
        "这条直线能分开三个点，但算法得到的不是这组 w, b。请对照提示，逐步核对。",
        "This line separates the points, but the run ends at another w, b. Check each update.",
    )


by_hand = Exercise("01b", (-1, 3, 1), judge=_not_the_end)
by_hand.mistakes = {(-1, 1, 0): TIE, (-1, 3, 0): NO_B}


def train(X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    while True:
        wrong = [i for i in range(len(X)) if y[i] * (w @ X[i] + b) <= 0]
        if not wrong:
            return w, b
        i = wrong[0]
        w, b = w + eta * y[i] * X[i], b + eta * y[i]


def one_pass(G: Matrix, y: Signs) -> tuple[Vector, float]:
    """This slip and the next are in the dual form, so that they serve lesson 02 as well."""
    alpha = np.zeros(len(y))
    for i in range(len(y)):
        if y[i] * (G[i] @ (alpha * y) + alpha @ y) <= 0:
            alpha[i] = 1
    return alpha, float(alpha @ y)


def without_b(G: Matrix, y: Signs) -> tuple[Vector, float]:
    alpha = np.zeros(len(y))
    for _ in range(100):
        if not len(wrong := np.flatnonzero(y * (G @ (alpha * y)) <= 0)):
            return alpha, 0.0
        alpha[wrong[0]] += 1
    never_ends()


def _as_primal(dual: Callable[..., Any], X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    alpha, b = dual(X @ X.T, y)
    return eta * (alpha * y) @ X, eta * b


def _in_the_plane_only(X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    if X.shape[1] != 2:
        raise ValueError("w = np.zeros(2) does not fit these points.")
    return train(X, y, eta)


def _separates(result: Any, X: Matrix, y: Signs, eta: float) -> str:
    """Any order of points is right, so the result is judged by what every run must satisfy."""
    if isinstance(result, tuple | list) and list(map(np.isscalar, result)) == [True, False]:
        return tr("顺序反了：应返回 w, b。", "Return w, b, in that order.")
    if (wb := as_numbers(result, X.shape[1] + 1)) is None:
        return tr(
            "应返回 w, b：X 有几列，w 就有几个分量，都是有限的数。",
            "Return w, b, both finite. w has one number for each column of X.",
        )
    if fault := first_mistake(X, y, wb):
        return fault + tr("只要还有误分类点，就不能停。", " The loop must not stop yet.")
    if not np.allclose(wb / eta, np.round(wb / eta)):
        return tr(
            "坐标都是整数，所以 w 和 b 都应是 η 的整数倍。两条更新都乘了 η 吗？",
            "On whole-number points, w and b must be whole multiples of η. Is η in both updates?",
        )
    if (y * (X @ wb[:-1] + wb[-1]) > eta * ((X**2).sum(axis=1) + 1) + 1e-9).all():
        return tr(*OVERSHOT)
    return ""


algorithm = Function("01c", train, judge=_separates)
algorithm.cases = [
    ([[-1], [1]], [-1, 1], 0.25),
    ([[0], [2]], [-1, 1], 0.75),
    ([[1, 0], [0, 1]], [1, -1], 0.5),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], 1.0),
    ([[1, 0, 2], [0, 3, 1], [2, 2, 2], [-1, 1, 0]], [1, -1, 1, -1], 1.0),
    ([[2], [3]], [-1, 1], 1.0),  # takes over ten passes
]
algorithm.mistakes = {
    lambda X, y, eta: (np.zeros(X.shape[1]), 0): TIE,
    partial(_as_primal, without_b): NO_B,
    lambda X, y, eta: train(X, y, 1): Say("像是没有用到 η。", "It looks as if η is not used."),
    never_ends: Say(
        "停不下来。没有误分类点时 return 了吗？判断、更新 w、更新 b，都乘了 y 吗？更新是加吗？",
        "It never stops. Return once no point is wrong. Test with y; add ηyx to w and ηy to b.",
    ),
    partial(_as_primal, one_pass): ONE_PASS,
    _in_the_plane_only: Say(
        "像是默认了点是二维的。w 应有 X.shape[1] 个分量。",
        "This seems to assume two dimensions. w needs X.shape[1] numbers.",
    ),
}

xor = Exercise("01d", (2, 2, -1), proof=True)
xor.judge = partial(first_mistake, [(0, 0), (0, 1), (1, 0)], [-1, 1, 1])
xor.mistakes = {
    (1, 1, 0): Say("(0, 0) 的分数就是 b，所以 b 必须是负数。", "(0, 0) scores b, so b must be < 0.")
}
