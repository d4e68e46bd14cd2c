"""The hard-margin SVM of points that move, as lessons 03 and 04 draw it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.separability import NotSeparableError
from lessons_lib.svm.qp import hard_margin
from lessons_lib.views.scene import Mark, Points
from lessons_lib.views.shapes.basic import classes, hyperplane, numbered
from lessons_lib.views.text import num, vec

# Three of these hold the margins, two positive and one negative.
EIGHT = np.array([[2, 4], [4, 3], [4, 5], [5.5, 4], [2, 1], [0, 1], [1, 0], [2.5, 0]])
SIGNS = np.array([1.0, 1, 1, 1, -1, -1, -1, -1])


def widest(X: Matrix, y: Signs) -> tuple[Vector, float]:
    """`hard_margin`, about the points' own centre and in their own unit. NaN if there is none."""
    centre, unit = X.mean(axis=0), np.ptp(X, axis=0).max() or 1.0
    w, b = hard_margin((X - centre) / unit, y)
    return w / unit, float(b - w @ centre / unit)


class Margin(NamedTuple):
    """A hyperplane with its margins. With w = 0 there is none: no line separates the points."""

    w: Vector
    b: float
    alpha: Vector | None = None  # if known, it sets the size of each point

    @classmethod
    def of(cls, solve: Callable[[Matrix, Signs], Any], X: Matrix, y: Signs) -> "Margin":
        """What `solve` finds: (w, b) or (w, b, α). It may raise, or give NaN, if there is none."""
        with suppress(NotSeparableError):
            if np.isfinite((found := cls(*solve(X, y))).b):
                return found
        return cls(np.zeros(2), 0.0)

    def on_margin(self, X: Matrix, y: Signs) -> Any:
        return (abs(y * (X @ self.w + self.b) - 1) < 1e-6) & self.w.any()

    def marks(self, X: Matrix, y: Signs, kept: Any = True) -> list[Mark]:
        """The line, its margins and the points that are `kept`, with rings on the margins."""
        kept, size = np.broadcast_to(kept, len(X)), np.full(len(X), 5.5)
        if self.alpha is not None:
            size = 3.5 + 5.5 * np.sqrt(self.alpha.clip(0) / (self.alpha.max() or 1))
        ringed, name = self.on_margin(X, y) & kept, tr("在间隔边界上", "on a boundary")
        return [
            *hyperplane(self.w, self.b, margins=True),
            *classes(X[kept], y[kept], size=size[kept]),
            Points(X[ringed], "ring", size[ringed] + 4.5, colour="good", label=name),
            *numbered(X),
        ]

    def summary(self, between: str = "\n") -> str:
        if not self.w.any():
            return tr(
                "这些点线性不可分：没有 w, b 能满足全部约束，问题无解。",
                "No line separates these points. No w, b meets every constraint, "
                "so the problem has no solution.",
            )
        width = tr("间隔", "margin") + f" 2/‖w‖ = {num(2 / np.linalg.norm(self.w))}"
        return f"w = {vec(self.w.round(7))},  b = {num(round(self.b, 7))}{between}{width}"
