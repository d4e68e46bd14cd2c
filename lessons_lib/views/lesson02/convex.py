"""Two classes are separable exactly when their convex hulls do not meet."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.separability import nearest_pair
from lessons_lib.views.controls import Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, example
from lessons_lib.views.scene import Area, Box, Curve, Handles, Line, Mark, Points, Scene, Text
from lessons_lib.views.shapes import classes, plane, segments
from lessons_lib.views.text import num, vec

PLUS = np.array([[4, 3], [6.5, 4.5], [7, 2], [5.5, 0.5], [6, 2.5]])
MINUS = np.array([[0, 1], [0.5, 4], [2, 4.5], [2.75, 0], [1, 2.5]])  # touches after a push of 1.75
TEN = Example(np.r_[PLUS, MINUS], np.repeat([1.0, -1.0], 5), Box(-0.5, 7.5, -0.5, 5))


def _lower_edge(points: Matrix) -> list[Vector]:
    """The corners that a rubber band meets as it passes under these points, taken in order."""
    corners: list[Vector] = []
    for point in points:
        while len(corners) >= 2:
            (a, b), (c, d) = corners[-1] - corners[-2], point - corners[-1]
            if a * d - b * c > 0:  # a left turn
                break
            corners.pop()
        corners.append(point)
    return corners


def hull_outline(points: Matrix) -> Matrix:
    """The corners of the convex hull, anticlockwise and back to the first."""
    left_to_right = np.unique(points, axis=0)
    return np.array(_lower_edge(left_to_right) + _lower_edge(left_to_right[::-1])[1:])


def _hull(points: Matrix, colour: str) -> list[Mark]:
    outline = hull_outline(points)
    return [Area(outline, colour=colour, alpha=0.18), Curve(outline, colour=colour, width=1.5)]


def _scene(X: Matrix, y: Signs, box: Box, decimals: int) -> Scene:
    p, q = nearest_pair(X[y > 0], X[y < 0])
    w = p - q  # exactly 0 if the hulls meet
    marks = [
        *_hull(X[y > 0], "plus"),
        *_hull(X[y < 0], "minus"),
        Line(w, float(-w @ (p + q) / 2), label=tr("pq 的中垂线", "bisector of pq")),
        *classes(X, y),
        Points([] if w.any() else p, "cross", 7, colour="bad", label=tr("公共点", "shared")),
        Handles("X", X),
    ]
    if w.any():
        marks += [segments(p, q, colour="good", width=3), Points([p, q], size=3, colour="good")]
        marks += [Text(p, "p", colour="good"), Text(q, "q", colour="good")]
        gap = num(np.linalg.norm(w), decimals)
        caption = f"p = {vec(p, decimals)},  q = {vec(q, decimals)}\n" + tr(
            f"两个凸包相距 {gap}。\n线性可分。", f"The hulls are {gap} apart.\nLinearly separable."
        )
    else:
        caption = tr(
            f"{vec(p, decimals)} 同在两个凸包里。\n线性不可分。",
            f"Both hulls hold {vec(p, decimals)}.\nNot linearly separable.",
        )
    return Scene([plane(marks, box)], caption)


def hulls(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """Both hulls, with the line that bisects their closest pair, or a point that they share."""
    points, title = example(X, y, TEN), tr("两类点的凸包", "The convex hulls of two classes")
    decimals = max(2, 2 - round(np.log10(points.unit)))

    def draw(X: Matrix, push: float = 0) -> Scene:
        return _scene(X, points.y, points.box, decimals)

    if points.own:
        return Demo(draw, title, X=Drag(points.X, step=0.25 * points.unit))
    return Demo(
        draw,
        title,
        push=Slider(tr("负类右移", "push class −1"), steps(0, 4, 0.25), 0),
        X=Drag(lambda push: np.r_[PLUS, MINUS + (push, 0)], follows="push", step=0.25),
    )
