"""Exercises whose answer is a hyperplane. `wb` is w, and then b."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import close, same_direction
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def _text(*values: float) -> str:
    return ", ".join(f"{round(value, 9) + 0:.4g}" for value in values).replace("-", "−")


def _margins(X: ArrayLike, y: ArrayLike, wb: Vector) -> Vector:
    return np.asarray(y) * (np.asarray(X) @ wb[:-1] + wb[-1])


def first_mistake(X: Any, y: ArrayLike, wb: Vector) -> str:
    """The first point that this hyperplane gets wrong, or nothing."""
    for x, margin in zip(X, _margins(X, y, wb), strict=True):
        point = f"({_text(*x)})"
        if abs(margin) <= 1e-12 * abs(wb).max():  # 0.1 + 0.2 − 0.3 is 0 too
            return tr(
                f"点 {point} 的分数恰好是 0，这也算误分类。",
                f"The point {point} scores exactly 0, which counts as misclassified.",
            )
        if margin < 0:
            return tr(f"点 {point} 被误分类了。", f"The point {point} is misclassified.")
    return ""


def widest_line(name: str, best: Any, X: Any, y: Any, any_scale: bool = False) -> Exercise:
    """The hard-margin SVM of three or more points in the plane, which is `best`."""
    judge = partial(_not_widest, X, y, np.array(best), any_scale)
    return Exercise(name, best, same_direction if any_scale else close, judge)


def _not_widest(X: Matrix, y: Signs, best: Vector, any_scale: bool, wb: Vector) -> str:
    margins = _margins(X, y, wb)  # three points fix a line, so their margins tell which line it is
    least, worst = margins.min(), X[margins.argmin()]
    if same_direction(-margins, _margins(X, y, best)):
        return tr(
            "直线对了，但 w 应指向正类一侧。",
            "The right line, but w should point to the positive class.",
        )
    if any_scale:
        return first_mistake(X, y, wb) or _too_narrow(wb[:2], best[:2], least)
    if same_direction(margins, _margins(X, y, best)):
        return tr(
            f"直线对了，尺度不对：函数间隔应是 1，现在是 {_text(least)}。",
            f"The right line at the wrong scale: its functional margin is {_text(least)}, not 1.",
        )
    if close(wb[:2], best[:2]):
        return tr(
            "w 对了。再用支持向量的 y(w·x + b) = 1 求 b。",
            "w is right. Find b from y(w·x + b) = 1 at a support vector.",
        )
    if least < 0.995:  # three figures
        return tr(
            f"点 ({_text(*worst)}) 违反了约束：y(w·x + b) = {_text(least)}，不到 1。",
            f"({_text(*worst)}) breaks its constraint: y(w·x + b) = {_text(least)}, below 1.",
        )
    return tr("约束都满足，但还有更短的 w。", "Every constraint holds, but a shorter w exists.")


def _too_narrow(w: Vector, best: Vector, least: float) -> str:
    if same_direction(w, best):
        return tr(
            "方向对了，但直线不在两类的正中间。",
            "The direction is right, but the line is not midway between the classes.",
        )
    margin = f"{least / np.hypot(*w):.3g}"
    return tr(
        f"两类分开了，几何间隔是 {margin}，但还能更大。",
        f"This separates the classes, with a geometric margin of {margin}. It can be larger.",
    )
