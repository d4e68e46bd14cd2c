"""Lesson 03, first half: the functional and the geometric margin of a given line."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, example
from lessons_lib.views.scene import Area, Band, Box, Line, Points, Scene
from lessons_lib.views.shapes import (
    circle,
    classes,
    feet,
    hyperplane,
    joined,
    numbered,
    plane,
    point_names,
    segments,
    unit_vector,
)
from lessons_lib.views.shapes.margin import Margin, widest
from lessons_lib.views.shapes.perceptron import bearing, mistake_rings
from lessons_lib.views.text import num, vec

EXAMPLE_7_1 = Example.of(datasets.example_2_1(), Box(-0.5, 5.5, -0.3, 4.3))
ENDS = {"A": (1, 1, -3), "B": (2, 1, -5), "C": (3, 1, -5), "D": (1, 0, -2)}  # of Example 2.1

# Laid out across and along their best line, so that the sliders of `by_hand` can reach it.
ACROSS = [1, 1, 1.7, 2.6, 2.2, -1, -1.5, -2.3, -2.6, -1.8]
ALONG = [-1.3, 1.6, 2.3, 0.9, -0.1, -0.4, -1.7, -0.8, 0.7, 1.6]
TEN = np.outer(np.add(ACROSS, 0.4), unit_vector(35)) + np.outer(ALONG, unit_vector(125))


def distances(X: Matrix, y: Signs, w: Vector, b: float) -> Vector:
    """Each point's geometric margin."""
    return y * (X @ w + b) / np.linalg.norm(w)


def _four_lines(points: Example) -> dict[str, tuple[float, ...]]:
    """Separating lines, as (w⁽¹⁾, w⁽²⁾, b). For the reader's points, D is the SVM's."""
    if not points.own:
        return dict(ENDS)
    X, y, centre = points.X, points.y, points.X.mean(axis=0)
    w, b = widest(X, y)
    along = np.array([-w[1], w[0]])
    along /= max(abs((X - centre) @ along).max(), 1)
    # Neither a shift nor a tilt changes any score by more than 1, so every point keeps its side.
    best, shift, tilt = np.r_[w, b], np.array([0, 0, 1]), np.r_[along, -along @ centre]
    lines = [best + 0.4 * shift, best + 0.6 * tilt, best - 0.6 * tilt - 0.2 * shift, best]
    return {
        name: tuple(line * functional / (y * (X @ line[:2] + line[2])).min())
        for name, line, functional in zip("ABCD", lines, [1, 2, 1, 1], strict=True)
    }


def clearance(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The margin is how far every point may stray before one of them crosses the line."""
    points, title = example(X, y, EXAMPLE_7_1), tr("间隔与扰动", "The margin and straying points")
    if points.inseparable:
        return points.without_a_line(title)
    lines = _four_lines(points)

    def draw(line: tuple[float, ...]) -> Scene:
        X, y, w, b = points.X, points.y, np.array(line[:2]), line[2]
        margins = distances(X, y, w, b)
        room = margins.min()
        discs = joined(X[:, None] + room * circle(120))
        marks = [
            hyperplane(w, b)[-1],
            Area(discs, colour="good", alpha=0.2, label=tr("安全范围", "safe to stray")),
            segments(X, feet(X, w, b), colour="muted", width=1.5, label=tr("距离", "distance")),
            *classes(X, y),
            *numbered(X),
        ]
        caption = f"w = {vec(w)},  b = {num(b)}\n" + tr("各点的距离：", "Distances: ")
        caption += _listed(margins) + "\n"
        caption += tr(
            f"各点偏移不到 {num(room)}，就不会分错。",
            f"Any point may stray by less than {num(room)} and still be right.",
        )
        return Scene([plane(marks, points.box)], caption)

    return Demo(draw, title, line=Choice(tr("直线", "line"), lines, lines["C"]))


def _listed(values: Vector) -> str:
    shown = ", ".join(map(num, values[:12]))
    return shown if len(values) <= 12 else shown + ", …"


def _sliders(points: Example, w: Vector, b: float, pivot: Vector) -> dict[str, Slider]:
    """The angle of a line and its score at the pivot, each with a range around those of (w, b)."""
    name = tr("w 的方向", "angle of w")
    if not points.own:
        return {
            "angle": Slider(name, steps(0, 90, 5), 55, "°"),
            "b": Slider("b", steps(-1.4, 1, 0.2), 0),
        }
    angle = round(np.degrees(np.arctan2(w[1], w[0])))
    step = points.unit / 20
    middle = round(float((w @ pivot + b) / np.linalg.norm(w)) / step)
    shifts = [step * k for k in range(middle - 30, middle + 41)]
    return {
        "angle": Slider(name, range(angle - 35, angle + 56), angle + 20, "°"),
        "b": Slider(tr("平移", "shift"), shifts, shifts[35]),
    }


def by_hand(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """Turn and slide a line, and try to beat the SVM's margin."""
    points = example(X, y, Example(TEN, np.sign(ACROSS), Box(-3.5, 4, -2.9, 3.7)))
    title = tr("手动寻找最大间隔", "Widening the margin by hand")
    if points.inseparable:
        return points.without_a_line(title)
    best = widest(points.X, points.y)
    record = distances(points.X, points.y, *best).min()
    pivot = points.X.mean(axis=0) if points.own else np.zeros(2)
    arrow_near = pivot if points.own else (2.3, -1.6)

    def draw(angle: float, b: float, reveal: bool) -> Scene:
        X, y, w = points.X, points.y, unit_vector(angle)
        b -= float(w @ pivot)
        margins = distances(X, y, w, b).round(7)
        gamma = margins.min()
        nearest, wrong, room = X[margins == gamma], X[margins <= 0], max(gamma, 0)
        colour, least = "good" if gamma > 0 else "bad", tr("最小的间隔", "least margin")
        marks = [
            Band(w, b, -room, room, colour="muted", alpha=0.18, label=tr("空带", "clear strip")),
            Line(w, b, width=2.5, label=tr("你的直线", "your line")),
            Line(best[0] if reveal else (0, 0), best[1], colour="accent", dash=True, label="SVM"),
            bearing(w, b, arrow_near, points.unit, label="w"),
            segments(nearest, feet(nearest, w, b), colour=colour, width=3, label=least),
            *classes(X, y),
            mistake_rings(wrong),
        ]
        caption = tr("你的几何间隔", "Your") + f" γ = {num(gamma)}\n"
        caption += tr("SVM 的几何间隔", "The SVM's") + f" γ = {num(record)}\n"
        if gamma <= 0:
            caption += tr(f"误分类点 {len(wrong)} 个。", f"Misclassified: {len(wrong)}.")
        elif np.isclose(gamma, record):
            caption += tr("打平了：这就是 SVM 的直线。", "A tie: this is the SVM's line.")
        else:
            caption += tr("绿线连着最近的点。", "Green marks the least distance.")
        return Scene([plane(marks, points.box)], caption)

    reveal = Choice("SVM", {tr("隐藏", "hide"): False, tr("显示", "show"): True})
    return Demo(draw, title, **_sliders(points, *best, pivot), reveal=reveal)


def rescaling(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """Every separating line has a scale at which its functional margin is 1."""
    points = example(X, y, EXAMPLE_7_1)
    title = tr("函数间隔与几何间隔", "Functional and geometric margins")
    if points.inseparable:
        return points.without_a_line(title)
    lines = _four_lines(points)

    def draw(line: tuple[float, ...], c: float) -> Scene:
        X, y, margin = points.X, points.y, Margin(c * np.array(line[:2]), c * line[2])
        scores, norm = y * (X @ margin.w + margin.b), np.linalg.norm(margin.w)
        least, short = scores.min(), scores < 1 - 1e-6
        broken = Points(X[short], "ring", 10, colour="bad", label="y(w·x + b) < 1")
        if short.any():
            names = point_names(short)
            verdict = tr(f"缩过头了：{names} 不到 1。", f"Too small for {names}.")
        elif margin.on_margin(X, y).any():
            verdict = tr("刚好：此时 γ = 1/‖w‖。", "Just right: now γ = 1/‖w‖.")
        else:
            verdict = tr("还有富余，w 可以再缩短。", "Room to spare: w can be shorter.")
        caption = [
            f"w = {vec(margin.w)},  b = {num(margin.b)}",
            f"y(w·x + b) = {_listed(scores)}",
            tr("函数间隔", "functional margin") + f" = {num(least)}",
            f"γ = {num(least)} / {num(norm)} = {num(least / norm)}",
            f"1/‖w‖ = {num(1 / norm)}",
            verdict,
        ]
        return Scene([plane([*margin.marks(X, y), broken], points.box)], "\n".join(caption))

    return Demo(
        draw,
        title,
        line=Choice(tr("直线", "line"), lines, lines["B"]),
        c=Slider(tr("(w, b) 乘以", "(w, b) times"), steps(0.2, 2, 0.1), 1),
    )
