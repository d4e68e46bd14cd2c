"""Lesson 01: the perceptron."""

from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import numbers
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def train(X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    while True:
        wrong = [i for i in range(len(X)) if y[i] * (w @ X[i] + b) <= 0]
        if not wrong:
            return w, b
        i = wrong[0]
        w, b = w + eta * y[i] * X[i], b + eta * y[i]


def _faulty(fault: str, X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    """Algorithm 2.1 with one fault planted."""
    w, b, eta = np.zeros(X.shape[1]), 0.0, 1 if fault == "no eta" else eta
    is_wrong = np.less if fault == "<" else np.less_equal
    while len(wrong := np.flatnonzero(is_wrong(y * (X @ w + b), 0))):
        step = eta * y[wrong[0]] * (-1 if fault == "uphill" else 1)
        w, b = w + step * X[wrong[0]], b + step * (fault != "no b")
    return w, b


def _one_pass(X: Matrix, y: Signs, eta: float) -> tuple[Vector, float]:
    w, b = np.zeros(X.shape[1]), 0.0
    for x, label in zip(X, y, strict=True):
        step = eta * label * (label * (w @ x + b) <= 0)
        w, b = w + step * x, b + step
    return w, b


def _separates(result: Any, X: Matrix, y: Signs, eta: float) -> str:
    """Any order of points is right, so the result is judged by what every run must satisfy."""
    wb = numbers(result, X.shape[1] + 1)
    if wb is None:
        return tr("应返回 w, b，都是有限的数。", "Return w, b, both finite.")
    if wrong := int((y * (X @ wb[:-1] + wb[-1]) <= 0).sum()):
        return tr(f"返回的超平面仍有 {wrong} 个误分类点。", f"It leaves {wrong} misclassified.")
    if not np.allclose(wb / eta, np.round(wb / eta)):
        return tr(
            "坐标都是整数，所以 w 和 b 都应是 η 的整数倍。两条更新都乘了 η 吗？",
            "On whole-number points, w and b must be whole multiples of η. Is η in both updates?",
        )
    return ""


def _three_corners(answer: Any) -> str:
    wb = numbers(answer, 3)
    if wb is None:
        return tr("请给出三个数：w⁽¹⁾, w⁽²⁾, b。", "Give three numbers: w⁽¹⁾, w⁽²⁾, b.")
    for x, y in [((0, 0), -1), ((0, 1), 1), ((1, 0), 1)]:
        if y * (wb[:2] @ x + wb[2]) <= 0:
            return tr(f"点 {x} 被误分类了。", f"The point {x} is misclassified.")
    return ""


def exercises() -> dict[str, Exercise]:
    tie = tr(
        "像是把 ≤ 0 写成了 < 0：恰好在直线上的点也算误分类。",
        "This looks like < 0 for ≤ 0: a point on the line is misclassified too.",
    )
    no_b = tr("像是漏掉了 b。", "It looks as if b was left out.")
    cases = [
        {"X": np.array(X, dtype=float), "y": np.array(y, dtype=float), "eta": eta}
        for X, y, eta in [
            ([[-1], [1]], [-1, 1], 1.0),
            ([[0], [2]], [-1, 1], 0.75),
            ([[1, 0], [0, 1]], [1, -1], 0.5),
            ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], 1.0),
            ([[1, 0, 2], [0, 3, 1], [2, 2, 2], [-1, 1, 0]], [1, -1, 1, -1], 1.0),
        ]
    ]
    return {
        "01a": Exercise(
            solution=1.2,
            mistakes={
                tr("这是 |w·x + b|，还要除以 ‖w‖。", "That is |w·x + b|. Divide by ‖w‖."): 6,
                tr("应除以 ‖w‖，而不是 ‖w‖²。", "Divide by ‖w‖, not by ‖w‖²."): 6 / 25,
                tr("距离不带符号。", "A distance has no sign."): -1.2,
                no_b: 0.2,
            },
        ),
        "01b": Exercise(solution=(-1, 3, 1), mistakes={tie: (-1, 1, 0), no_b: (-1, 3, 0)}),
        "01c": Exercise(
            solution=train,
            cases=cases,
            judge=_separates,
            mistakes={
                tie: partial(_faulty, "<"),
                no_b: partial(_faulty, "no b"),
                tr("像是没有用到 η。", "It looks as if η is not used."): partial(_faulty, "no eta"),
                tr(
                    "更新的符号可能写反了，误分类点永远改不过来。",
                    "The update may have the wrong sign, so no point is ever put right.",
                ): partial(_faulty, "uphill"),
                tr(
                    "像是只扫了一遍数据。后来的更新会把前面的点重新分错。",
                    "This looks like a single pass. A later update can undo an earlier one.",
                ): _one_pass,
            },
        ),
        "01d": Exercise(
            solution=(2, 2, -1),
            judge=_three_corners,
            mistakes={
                tr(
                    "(0, 0) 恰好在这条直线上，也算误分类。",
                    "(0, 0) lies on this line, which counts as misclassified.",
                ): (1, 1, 0)
            },
        ),
    }
