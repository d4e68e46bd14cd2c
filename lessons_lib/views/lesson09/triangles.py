"""Lesson 09: the triangle that places a point in Figure 1."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.boundary import Projection, landmarks, project_on_kernel_fisher
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.fisher import class_centres
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Pick, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09.figure import (
    OURS,
    extent,
    figure_1,
    figure_of,
    locate,
    position_field,
    rule_choice,
)
from lessons_lib.views.scene import Box, Handles, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, feet, plane, segments
from lessons_lib.views.shapes.projection import centres, paper_classes, projection_line
from lessons_lib.views.text import num

# Six points of each class, all well off the line through the centres. Two are near mirror images.
TWELVE = np.array([
    (-2.2, 0.3), (-1.0, -2.0), (-1.3, 1.5), (0.6, -1.2), (0.9, 3.1), (3.0, -1.7),
    (2.5, 3.7), (4.6, 0.4), (6.0, -0.6), (5.8, 4.1), (7.7, 0.8), (7.0, 3.6),
])  # fmt: skip


def _sides(x: Vector, m1: Any, m2: Any, foot: Any, box: Box) -> list[Mark]:
    """The lines d₁, d₂ and h fan out from x. Each is named on the side where it has more room."""
    ends, along = np.array([m1, m2, foot]), np.subtract(m2, m1)
    places, view = ends @ along, visible(box, 0.5)
    marks: list[Mark] = [Points(x, "frame", 9)]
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


def _input_space(X: Matrix, y: Signs, i: int, more: list[Mark]) -> Panel:
    marks = [*paper_classes(X, y, size=4), *more, Points(X[i], "frame", 9), Handles("i", X)]
    return plane(marks, Box.around(X), title=tr("输入空间", "input space"))


def _projected(line: Projection, y: Signs) -> list[Mark]:
    """Each point of Figure 1, with its drop to the line."""
    xy = np.c_[line.position, line.height]
    drops = segments(xy, xy * (1, 0), colour="muted", width=1, alpha=0.35)
    return [drops, *paper_classes(xy, y, size=4), Handles("i", xy)]


def _with_triangle(line: Projection, y: Signs, i: int, box: Box, *more: Mark) -> Panel:
    x = np.array([line.position[i], line.height[i]])
    sides = _sides(x, (0, 0), (line.D, 0), x * (1, 0), box)
    return figure_1([*_projected(line, y), *more, *sides], line, box)


def _sums(y: Signs, distances: Any, line: Projection, i: int) -> str:
    d1, d2, D = num(distances[0][i]), num(distances[1][i]), num(line.D)
    own, other = (f"d₁ = {d1}", f"d₂ = {d2}") if y[i] < 0 else (f"d₂ = {d2}", f"d₁ = {d1}")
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
        panels = [_input_space(X, y, i, left), _with_triangle(line, y, i, box)]
        return Scene(panels, _sums(y, distances, line, i))

    between = abs(line.position - line.D / 2) < line.D / 3
    return Demo(
        draw,
        tr("线性核下点的位置", "Placing a point with a linear kernel"),
        i=Pick(int((line.height * between).argmax())),
    )


def _on_our_line(X: Matrix, y: Signs, i: int, line: Projection, level: Mark) -> Scene:
    """Our line misses the centres, so there is no triangle: the landmarks place the point."""
    L, x = landmarks(y), np.array([line.position[i], line.height[i]])
    marked = Points(X[L], "diamond", 10, colour="good", alpha=0.4, label=tr("地标", "landmark"))
    height = [segments(x, x * (1, 0), dash=True), Points(x, "frame", 9), Text(x * (1, 0.4), "h")]
    top = 1.1 * line.height.max()
    box = extent(line)._replace(bottom=-0.12 * top, top=top)
    figure = figure_of(OURS, [*_projected(line, y), *height], line, box)
    caption = tr(
        f"这条直线不是论文的：它是 {len(L)} 个地标 lⱼ 定出的 Fisher 方向。长度以 D 为单位。",
        f"This line is ours: Fisher's direction from {len(L)} landmarks lⱼ. Lengths are in D.",
    )
    sums = f"d = Σ cⱼK(x, lⱼ) + c₀ ≈ {num(x[0])},   h ≈ {num(x[1])}"
    return Scene([_input_space(X, y, i, [level, marked]), figure], f"{caption}\n{sums}")


def gaussian_triangle(distances_of: Callable[..., Any], place: Callable[..., Projection]) -> Demo:
    """The same picture where no coordinates exist. A centre is not the image of the mean."""
    X, y = datasets.circles(40, noise=0.06)
    mean, name = class_centres(X, y)[0], tr("第 1 类的均值", "class 1's mean")
    same_d = tr("位置 d 相同的点", "points with the same d")

    @cache
    def space(kernel: Kernel, rule: str) -> tuple[Projection, Field]:
        field = position_field(X, y, kernel, rule, Box.around(X))
        if rule == OURS:
            return project_on_kernel_fisher(X, y, kernel), field
        return place(*distances_of(X, y, kernel)), field

    def draw(sigma: float, rule: str, i: int) -> Scene:
        kernel = Kernel("rbf", gamma_from_sigma(sigma))
        line, field = space(kernel, rule)
        level = field.contour(line.position[i], colour="muted", dash=True, label=same_d)
        if rule == OURS:
            return _on_our_line(X, y, i, line, level)
        d, h, _ = locate(mean[None], X, y, kernel)
        left, right = (
            Points(xy, "triangle", 6, colour="good", label=name) for xy in (mean, np.r_[d, h])
        )
        panels = [
            _input_space(X, y, i, [level, left]),
            _with_triangle(line, y, i, Box(-0.45, 1.05, -0.14, 1.1), right),
        ]
        return Scene(panels, _sums(y, distances_of(X, y, kernel), line, i))

    return Demo(
        draw,
        tr("高斯核下点的位置", "Placing a point with a Gaussian kernel"),
        sigma=Slider("σ", steps(0.2, 1.2, 0.1), 0.5),
        rule=rule_choice("centres", OURS),
        i=Pick(int(y.argmin())),
    )
