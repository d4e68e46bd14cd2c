"""Lesson 02: two classes are separable exactly when their convex hulls do not meet."""

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from lessons_lib.checks import Matrix, Vector
from lessons_lib.language import tr
from lessons_lib.views.controls import Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Area, Box, Curve, Handles, Line, Mark, Points, Scene, Text
from lessons_lib.views.shapes import classes, plane, segments
from lessons_lib.views.text import num, vec

PLUS = np.array([[4, 3], [6, 4.5], [7, 2], [5.5, 0.5], [6, 2.5]])
MINUS = np.array([[0, 1], [0.5, 4], [2, 4.5], [2.5, 0], [1, 2.5]])
SIGNS = np.repeat([1.0, -1.0], 5)


def nearest_pair(P: Matrix, Q: Matrix) -> tuple[Vector, Vector]:
    """The closest points of two convex hulls: the shortest weighted mean of all the p - q."""
    differences = (P[:, None] - Q).reshape(-1, 2)
    weights, _ = nnls(np.r_[differences.T, np.ones((1, len(differences)))], [0, 0, 1])
    weights = weights.reshape(len(P), len(Q)) / weights.sum()
    return weights.sum(axis=1) @ P, weights.sum(axis=0) @ Q


def _hull(points: Matrix, colour: str) -> list[Mark]:
    corners = points[:1]
    if np.ptp(points, axis=0).any():  # QJ lets Qhull take points that lie on one line
        corners = points[ConvexHull(points, qhull_options="QJ").vertices]
    outline = np.r_[corners, corners[:1]]
    return [Area(outline, colour=colour, alpha=0.18), Curve(outline, colour=colour, width=1.5)]


def hulls() -> Demo:
    """Both hulls, with the line that bisects their closest pair, or a point that they share."""

    def placed(push: float) -> Matrix:
        return np.r_[PLUS, MINUS + (push, 0)]

    def draw(push: float, X: Matrix) -> Scene:
        p, q = nearest_pair(X[:5], X[5:])
        gap = np.linalg.norm(p - q)
        apart = bool(gap > 1e-7)
        w = (p - q) * apart
        marks = [
            *_hull(X[:5], "plus"),
            *_hull(X[5:], "minus"),
            Line(w, float(-w @ (p + q) / 2), label=tr("pq 的中垂线", "bisector of pq")),
            *classes(X, SIGNS),
            Points([] if apart else p, "cross", 7, colour="bad", label=tr("公共点", "shared")),
            Handles("X", X),
        ]
        if apart:
            marks += [segments(p, q, colour="good", width=3), Points([p, q], size=3, colour="good")]
            marks += [Text(p, "p", colour="good"), Text(q, "q", colour="good")]
            said = f"p = {vec(p, 2)},  q = {vec(q, 2)}\n" + tr(
                f"两个凸包相距 {num(gap, 2)}。\n线性可分。",
                f"The hulls are {num(gap, 2)} apart.\nLinearly separable.",
            )
        else:
            said = tr(
                f"{vec(p, 2)} 同在两个凸包里。\n线性不可分。",
                f"Both hulls hold {vec(p, 2)}.\nNot linearly separable.",
            )
        return Scene([plane(marks, Box(-0.5, 7.5, -0.5, 5))], said)

    push = Slider(tr("负类右移", "push class −1"), steps(0, 4, 0.25), 0)
    return Demo(draw, push=push, X=Drag(placed, follows="push", step=0.25))
