"""Lesson 00: what w and b are, and a line placed by hand."""

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Vector
from lessons_lib.language import tr
from lessons_lib.perceptron import misclassified, primal_steps
from lessons_lib.views.controls import Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Animation, Box, Handles, Mark, Points, Scene, Text
from lessons_lib.views.shapes import classes, feet, hyperplane, plane, segments, unit_vector
from lessons_lib.views.shapes.perceptron import START, bearing, mistake_rings, normal
from lessons_lib.views.text import num, vec

MIDDLE = np.array([1.5, 1.0])
CLOUDS, SIGNS = datasets.clouds(40, gap=4.4, spread=0.7, random_state=13)
CLOUDS = CLOUDS + MIDDLE


def meaning() -> Demo:
    """w is perpendicular to the line, and b is the score of the origin."""

    def draw(w1: float, w2: float, b: float) -> Scene:
        w = np.array([w1, w2])
        caption = f"w = {vec(w)},  b = {num(b)}\n"
        caption += tr(f"原点的分数是 {num(b)}。\n", f"The origin scores {num(b)}.\n")
        marks = [*hyperplane(w, b), Points((0, 0), size=4), Text((0, 0), tr("原点", "origin"))]
        if w.any():
            marks += normal(feet(np.zeros((1, 2)), w, b)[0], w, corner=0.5)
        if w2:
            height = num(-b / w2, 2)
            caption += tr(f"直线与纵轴交于高度 {height}。", f"The crossing is at height {height}.")
        elif w1:
            caption += tr("直线是竖直的，没有纵截距。", "The line is vertical.")
        else:
            caption += tr("w = 0：处处分数相同，没有直线。", "With w = 0 there is no line.")
        crossing, name = [(0, -b / w2)] if w2 else [], tr("与纵轴的交点", "crossing")
        marks.append(Points(crossing, "diamond", colour="good", label=name))
        axes = segments([(0, -9), (-9, 0)], [(0, 9), (9, 0)], colour="muted", width=1)
        return Scene([plane([axes, *marks], Box(-5, 5, -6.1, 6.1))], caption)

    return Demo(
        draw,
        tr("w 和 b 的含义", "What w and b mean"),
        w1=Slider("w⁽¹⁾", steps(-3, 3, 1), 1),
        w2=Slider("w⁽²⁾", steps(-3, 3, 1), 2),
        b=Slider("b", steps(-5, 5, 1), -4),
    )


def _verdict(w: Vector, b: float, more: list[Mark], opening: str = "") -> Scene:
    """The clouds and a line, with the mistakes ringed and counted."""
    wrong = misclassified(CLOUDS, SIGNS, w, b)
    count, n = len(wrong), len(CLOUDS)
    caption = f"{opening}w = {vec(w, 2)},  b = {num(b, 2)}\n"
    caption += tr(f"{n} 个点，分错 {count} 个。\n", f"Wrong: {count} of {n} points.\n")
    if not w.any():
        caption += tr("w = 0，还没有直线。", "With w = 0 there is no line yet.")
    elif count == n:
        caption += tr("位置对了，但 w 指反了。", "Right place, but w points the wrong way.")
    elif not count:
        caption += tr("分开了！", "Separated!")
    marks = [
        *hyperplane(w, b),
        *classes(CLOUDS, SIGNS, size=4.5),
        mistake_rings(CLOUDS[wrong], 8.5),
        *more,
    ]
    return Scene([plane(marks, Box(-2, 5, -2.6, 4.2))], caption.strip())


def by_hand() -> Demo:
    """A line through two handles. The slider turns it about the middle of the clouds."""

    def ends_at(angle: float) -> Matrix:
        along = 3 * unit_vector(angle - 90)
        return MIDDLE + np.array([-along, along])

    def draw(angle: float, ends: Matrix) -> Scene:
        dx, dy = ends[1] - ends[0]
        w = np.array([-dy, dx]) / (np.hypot(dx, dy) or 1)
        grips = Points(ends, "diamond", 8, colour="good", label=tr("手柄", "handle"))
        marks = [*normal(ends.mean(axis=0), w), grips, Handles("ends", ends)]
        return _verdict(w, -w @ ends[0], marks)

    turn = Slider(tr("转动", "turn"), steps(0, 350, 10), 100, "°")
    return Demo(
        draw,
        tr("手动分开两类点", "Separating two classes by hand"),
        angle=turn,
        ends=Drag(ends_at, follows="angle"),
    )


def by_itself() -> Demo:
    """The perceptron on the same clouds."""
    states = [START, *primal_steps(CLOUDS, SIGNS)]

    def scene(k: int) -> Scene:
        _, w, b = states[k]
        arrow = bearing(w, b, (0, 2.6), 1, colour="accent", label=tr("w 的方向", "direction of w"))
        return _verdict(w, b, [arrow], tr(f"第 {k} 步\n", f"Step {k}\n"))

    return Demo(
        lambda: Animation(len(states), scene, opening=1),
        tr("感知机自己找到直线", "The perceptron finds a line"),
    )
