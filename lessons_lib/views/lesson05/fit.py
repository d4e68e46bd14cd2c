"""Lesson 05: a soft-margin hyperplane among its points, and how to show it."""

from dataclasses import dataclass

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.svm.hinge import hinge_loss
from lessons_lib.svm.machine import train_svm
from lessons_lib.views.scene import Mark
from lessons_lib.views.shapes import classes, feet, hyperplane, segments
from lessons_lib.views.text import num


@dataclass(frozen=True)
class SoftMargin:
    """A hyperplane among points, and the α behind it if they are known."""

    X: Matrix
    y: Signs
    w: Vector
    b: float
    alpha: Vector | None = None

    @property
    def margin(self) -> Vector:
        return (self.y * (self.X @ self.w + self.b)).round(6)

    @property
    def slack(self) -> Vector:
        return hinge_loss(self.margin)

    def marks(self) -> list[Mark]:
        """The margin, the points, and each one's way back to its own edge of the margin."""
        w = self.w.round(7)
        short = (self.slack > 0) & w.any()
        ends = [feet(self.X[[i]], w, self.b - self.y[i]) for i in np.flatnonzero(short)]
        return [
            *hyperplane(w, self.b, margins=True),
            segments(self.X[short], ends, colour="accent", label="ξ / ‖w‖"),
            *classes(self.X, self.y),
        ]

    def summary(self) -> str:
        if not self.w.round(7).any():
            return tr("w = 0：没有直线。", "With w = 0 there is no line.")
        width, wrong = num(2 / np.linalg.norm(self.w), 2), (self.margin <= 0).sum()
        return tr(
            f"间隔 2/‖w‖ = {width}，误分类点 {wrong} 个。",
            f"Margin 2/‖w‖ = {width}. Misclassified: {wrong}.",
        )


def solve(X: Matrix, y: Signs, C: float) -> SoftMargin:
    machine = train_svm(X, y, C)
    return SoftMargin(X, y, machine.w, machine.b, machine.alpha)
