"""Lesson 05: a soft-margin hyperplane among its points, and how to show it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.svm.hinge import hinge_loss
from lessons_lib.svm.machine import train_svm
from lessons_lib.views.controls import Slider
from lessons_lib.views.example import Example
from lessons_lib.views.scene import Box, Mark, Points
from lessons_lib.views.shapes import classes, feet, hyperplane, segments
from lessons_lib.views.text import num

# Two sets of twenty with the same labels: one only just separable, one with room to spare.
SIGNS, BOX = datasets.clouds(20).y, Box(-3.5, 3.5, -3, 3)
TIGHT = Example(datasets.clouds(20, 3.6, 0.9, random_state=0).X.round(1), SIGNS, BOX)
ROOMY = Example(datasets.clouds(20, 3.6, 0.9, random_state=5).X.round(1), SIGNS, BOX)
FAR = 4  # on an axis of y·f(x), larger values are drawn here
MARGIN_TICKS = (*((m, num(m)) for m in range(-3, FAR)), (FAR, f"≥{FAR}"))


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

    @property
    def has_line(self) -> bool:
        """Whether w is more than rounding, for points of this size."""
        return bool(np.linalg.norm(self.w) * (np.ptp(self.X, axis=0).max() or 1) > 1e-6)

    def street(self) -> list[Mark]:
        return hyperplane(self.w if self.has_line else (0, 0), self.b, margins=True)

    def marks(self) -> list[Mark]:
        """The margin, the points, and each one's way back to its own edge of the margin."""
        short = (self.slack > 0) & self.has_line
        ends = [feet(self.X[[i]], self.w, self.b - self.y[i]) for i in np.flatnonzero(short)]
        return [
            *self.street(),
            segments(self.X[short], ends, colour="accent", label="ξ / ‖w‖"),
            *classes(self.X, self.y),
        ]

    def summary(self) -> str:
        if not self.has_line:
            return tr("w = 0：没有直线。", "With w = 0 there is no line.")
        width, wrong = num(2 / np.linalg.norm(self.w), 2), (self.margin <= 0).sum()
        return tr(
            f"间隔 2/‖w‖ = {width}，误分类点 {wrong} 个。",
            f"Margin 2/‖w‖ = {width}. Misclassified: {wrong}.",
        )


def fit_soft_margin(X: Matrix, y: Signs, C: float) -> SoftMargin:
    machine = train_svm(X, y, C)
    return SoftMargin(X, y, machine.w, machine.b, machine.alpha)


def price_slider(points: Example, values: Sequence[float], start: float) -> Slider:
    """C, in the points' own unit: points ten times as far apart need a hundredth of it."""
    scaled = [float(f"{C / points.unit**2:.6g}") for C in values]
    return Slider("C", scaled, scaled[values.index(start)])


def chosen(xy: Vector) -> Mark:
    return Points(xy, size=15, alpha=0.18, label=tr("选中的点", "chosen"))
