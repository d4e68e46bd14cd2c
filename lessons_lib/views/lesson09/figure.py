"""Lesson 09: the paper's Figure 1, and the triangle that places a point in it."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.boundary import Projection, centre_distances, triangle
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.fisher import class_centres
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Pick, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Band, Box, Handles, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, feet, plane, segments
from lessons_lib.views.shapes.projection import (
    CENTRES,
    Names,
    centres,
    paper_classes,
    projection_line,
)
from lessons_lib.views.text import num

# Six points of each class, all well off the line through the centres. Two are near mirror images.
TWELVE = np.array([
    (-2.2, 0.3), (-1.0, -2.0), (-1.3, 1.5), (0.6, -1.2), (0.9, 3.1), (3.0, -1.7),
    (2.5, 3.7), (4.6, 0.4), (6.0, -0.6), (5.8, 4.1), (7.7, 0.8), (7.0, 3.6),
])  # fmt: skip


def locate(Z: Matrix, X: Matrix, y: Signs, kernel: Kernel) -> Projection:
    """Where other points Z fall in the Figure 1 of X."""
    labels = np.r_[y, np.zeros(len(Z))]  # label 0 counts in neither centre
    d1, d2, D = centre_distances(np.r_[X, Z], labels, kernel)
    return triangle(d1[len(X) :], d2[len(X) :], D)


def extent(line: Projection) -> Box:
    """A box for Figure 1 that holds every point and both centres."""
    return Box.around(np.r_[np.c_[line.position, line.height], [(0, 0), (line.D, 0)]], pad=0.15)


def figure_1(
    marks: list[Mark], line: Projection, box: Box, names: Names = CENTRES, **panel: Any
) -> Panel:
    """Position against height, with the centres and the line through them."""
    ends, ground = [(0, 0), (line.D, 0)], projection_line((1, 0), (0, 0))
    axes = {"xlabel": tr("位置 d", "position d"), "ylabel": tr("高度 h", "height h")}
    panel = {"title": tr("特征空间（图 1）", "feature space (Figure 1)"), **axes, **panel}
    span = [
        segments(ends[0], ends[1], colour="accent", width=4),
        Text((line.D / 2, 0.55 * box.bottom), "D", beside=False, colour="accent"),
    ]
    return Panel([ground, *span, *marks, *centres(ends[0], ends[1], names)], box, **panel)


def strip(band: tuple[float, float], w: Any = (1, 0), b: float = 0.0) -> Mark:
    """The band, across the line on which d = w·x + b."""
    return Band(w, b, *band, colour="accent", label=tr("保留带", "the band"))


def lost(xy: Matrix, size: float) -> Mark:
    return Points(
        xy, "cross", size, colour="bad", label=tr("丢失的支持向量", "lost support vector")
    )


def _sides(x: Vector, m1: Any, m2: Any, foot: Any, box: Box) -> list[Mark]:
    """The lines d₁, d₂ and h fan out from x. Each is named on the side where it has more room."""
    ends, along = np.array([m1, m2, foot]), np.subtract(m2, m1)
    places, view = ends @ along, visible(box, 0.5)
    marks: list[Mark] = [Points(x, "ring", 9)]
    looks = [("d₁", "minus"), ("d₂", "plus"), ("h", "ink")]
    for end, place, (name, colour) in zip(ends, places, looks, strict=True):
        room = [side[side > 0].min(initial=np.inf) for side in (place - places, places - place)]
        normal = (end - x)[::-1] * (1, -1)
        normal /= np.hypot(*normal) or 1
        if (normal @ along > 0) != (room[1] > room[0]):
            normal = -normal
        label = 0.4 * x + 0.6 * end + 0.035 * (view.right - view.left) * normal
        marks += [
            segments(x, end, colour=colour, width=2 if name == "h" else 3, dash=name == "h"),
            Text(label, name, beside=False, colour=colour),
        ]
    return marks


def _picked(
    X: Matrix, y: Signs, line: Projection, i: int, left: list[Mark], right: list[Mark], box: Box
) -> list[Panel]:
    """The plane and Figure 1 side by side, with point i marked in both."""
    xy = np.c_[line.position, line.height]
    drops = segments(xy, xy * (1, 0), colour="muted", width=1, alpha=0.35)
    sides = _sides(xy[i], (0, 0), (line.D, 0), xy[i] * (1, 0), box)
    figure = [drops, *paper_classes(xy, y, size=4), *right, *sides, Handles("i", xy)]
    marks = [*paper_classes(X, y, size=4), *left, Points(X[i], "ring", 9), Handles("i", X)]
    title = tr("输入空间", "input space")
    return [plane(marks, Box.around(X), title=title), figure_1(figure, line, box)]


def _sums(y: Signs, distances: Any, line: Projection, i: int) -> str:
    d1, d2, D = num(distances[0][i]), num(distances[1][i]), num(line.D)
    own, other = (f"d₁ = {d1}", f"d₂ = {d2}")[:: -int(y[i])]
    g, d, h = 1 + (y[i] > 0), num(line.position[i]), num(line.height[i])
    caption = tr(
        f"第 {g} 类的点：自中心距离 {own}，互中心距离 {other}；中心距离 D = {D}。",
        f"Class {g}: self-centre distance {own}, mutual-centre distance {other}; D = {D}.",
    )
    return f"{caption}\nd = ({d1}² − {d2}² + {D}²) / (2 × {D}) ≈ {d},   h = √(d₁² − d²) ≈ {h}"


def linear_triangle(distances_of: Callable[..., Any], place: Callable[..., Projection]) -> Demo:
    """With a linear kernel Figure 1 is the plane itself, turned level and folded along the line."""
    X, y = TWELVE, np.repeat([-1.0, 1.0], 6)
    distances, (m1, m2) = distances_of(X, y, Kernel("linear")), class_centres(X, y)
    line, joining = place(*distances), projection_line(m2 - m1, m1)
    ground, box = feet(X, joining.w, joining.b), extent(line)._replace(bottom=-1)
    fixed = [segments(X, ground, colour="muted", width=1, alpha=0.35), joining]

    def draw(i: int) -> Scene:
        left = [*fixed, *_sides(X[i], m1, m2, ground[i], Box.around(X)), *centres(m1, m2)]
        return Scene(_picked(X, y, line, i, left, [], box), _sums(y, distances, line, i))

    between = abs(line.position - line.D / 2) < line.D / 3
    return Demo(
        draw,
        tr("线性核下点的位置", "Placing a point with a linear kernel"),
        i=Pick(int((line.height * between).argmax())),
    )


def gaussian_triangle(distances_of: Callable[..., Any], place: Callable[..., Projection]) -> Demo:
    """The same picture where no coordinates exist. A centre is not the image of the mean."""
    X, y = datasets.circles(40, noise=0.06)
    means, name = np.array(class_centres(X, y)), tr("第 1 类的均值", "class 1's mean")

    @cache
    def space(sigma: float) -> tuple[Any, Projection, Vector, Field]:
        kernel = Kernel("rbf", gamma_from_sigma(sigma))
        distances, image = distances_of(X, y, kernel), locate(means[:1], X, y, kernel)
        field = Field(lambda Z: locate(Z, X, y, kernel).position, visible(Box.around(X), 0.5))
        return distances, place(*distances), np.r_[image.position, image.height], field

    def draw(sigma: float, i: int) -> Scene:
        distances, line, image, field = space(sigma)
        level = tr("位置 d 相同的点", "points with the same d")
        left = [
            field.contour(line.position[i], colour="muted", dash=True, label=level),
            Points(means[0], "triangle", 6, colour="good", label=name),
        ]
        right: list[Mark] = [Points(image, "triangle", 6, colour="good")]
        panels = _picked(X, y, line, i, left, right, Box(-0.45, 1.05, -0.14, 1.1))
        return Scene(panels, _sums(y, distances, line, i))

    return Demo(
        draw,
        tr("高斯核下点的位置", "Placing a point with a Gaussian kernel"),
        sigma=Slider("σ", steps(0.2, 1.2, 0.1), 0.5),
        i=Pick(int(y.argmin())),
    )
