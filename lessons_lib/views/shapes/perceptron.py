"""The perceptron's points and marks, as lessons 00 to 03 draw them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Vector
from lessons_lib.language import tr
from lessons_lib.perceptron import Update
from lessons_lib.views.scene import Arrow, Curve, Mark, Points, Text
from lessons_lib.views.shapes.basic import feet

# Among their eight updates, one leaves its point wrong, one raises the loss, and one ends with
# zero loss and two points on the line.
EIGHT = np.array([[2, 3], [-2, 2], [4, 0], [-1, 1], [0, 3], [-3, 1], [2, 1], [2, -1]], dtype=float)
SIGNS = np.array([1.0, -1, 1, -1, 1, -1, 1, -1])
MOST_FRAMES = 200
START = Update(0, np.zeros(2), 0.0)


def normal(base: Vector, w: Vector, corner: float = 0.3) -> list[Mark]:
    """The arrow w, standing on the line at `base`, and the sign of its right angle."""
    if not w.any():
        return []
    up = corner * w / np.linalg.norm(w)
    along = np.array([-up[1], up[0]])
    return [
        Curve(base + np.array([along, along + up, up]), colour="accent", width=1.5, key="angle"),
        Arrow(base, base + w, colour="accent", width=3, key="w"),
        Text(base + w, "w", colour="accent", size=18, key="name"),
    ]


def bearing(w: Vector, b: float, near: ArrayLike, length: float, **style: Any) -> Arrow:
    """An arrow along w, standing on the line beside the point `near`. It is empty if w = 0."""
    base = tip = np.asarray(near)
    if w.any():
        base = feet(base[None], w, b)[0]
        tip = base + length * w / np.linalg.norm(w)
    return Arrow(base, tip, width=2.5, key="bearing", **style)


def mistake_rings(points: Matrix, size: float = 9.5) -> Mark:
    """Rings around the misclassified points."""
    return Points(points, "ring", size, colour="bad", label=tr("误分类点", "misclassified"))


def without_residue(w: Vector, X: Matrix, eta: float = 1) -> Vector:
    """w with 0 where only rounding is left of a sum of ηyx, so that no line is drawn from that."""
    return np.where(abs(w) > 1e-12 * eta * abs(X).max(axis=0), w, 0.0)


def never_stops() -> str:
    return tr(
        "这些点线性不可分，算法永不停止。", "These points are inseparable, so it never stops."
    )
