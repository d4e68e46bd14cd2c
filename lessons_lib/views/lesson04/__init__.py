"""Lesson 04, second half: the dual of the hard-margin SVM."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.svm.machine import train_svm
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, check_solver, example
from lessons_lib.views.lesson04.duality import (
    duality_gap,
    fines,
    lagrangian,
    switch,
    two_gaps,
    wall,
)
from lessons_lib.views.lesson04.three_points import EXAMPLE_7_2, contours
from lessons_lib.views.scene import Box, Curve, Handles, Mark, Panel, Points, Scene, Text, Ticks
from lessons_lib.views.shapes import classes, plane, point_names
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin
from lessons_lib.views.text import num, sub, vec

__all__ = [
    "wall", "lagrangian", "fines", "two_gaps", "duality_gap", "switch",
    "bowl_and_slope", "contours", "multipliers", "collision",
]  # fmt: skip


def bowl_and_slope(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The SVM's Lagrangian is a bowl in w and a straight line in b.

    One negative point's α moves, and the rest stay at their optimum.
    """
    points, title = example(X, y, EXAMPLE_7_2), tr("SVM 的拉格朗日函数", "The SVM's Lagrangian")
    if points.inseparable:
        return points.without_a_line(title)
    best = train_svm(points.X, points.y)
    k = int(np.argmin(best.alpha * points.y))
    values = [float(f"{best.alpha[k] * fifths / 5:.9g}") for fifths in range(11)]

    def moved(value: float) -> tuple[Vector, Vector]:
        """α, and v = Σαyx."""
        alpha = best.alpha.copy()
        alpha[k] = value
        return alpha, (alpha * points.y) @ points.X

    longest, total = max(np.linalg.norm(moved(value)[1]) for value in values), best.alpha.sum()
    ts, bs = longest * np.linspace(-0.8, 2, 57), np.array([-7.0, 7.0])
    heights = -(longest**2) / 2 - total, 4 * total

    def draw(third: float) -> Scene:
        alpha, v = moved(third)
        length = np.linalg.norm(v)
        plus, minus = alpha[points.y > 0].sum(), alpha[points.y < 0].sum()
        balance = 0 if third == values[5] else plus - minus

        def L(t: Any, b: Any) -> Any:  # at the w of length t in v's direction
            return t**2 / 2 - t * length - b * balance + alpha.sum()

        bowl = [
            Curve(np.c_[ts, L(ts, 0)], colour="accent", width=2.5, label="L(w, b, α)"),
            Points((length, L(length, 0)), "diamond", 6, colour="good"),
            Text((length, L(length, 0)), "w = v", colour="good"),
        ]
        slope = [Curve(np.c_[bs, L(length, bs)], colour="accent", width=2.5, label="L(w, b, α)")]
        moves_w = tr("w 沿 v 的方向变动，b = 0", "w moves along v; b = 0")
        moves_b = tr("b 变动，w = v", "b moves; w = v")
        left, right = Box(ts[0], ts[-1], *heights), Box(-7, 7, *heights)
        panels = [
            Panel(bowl, left, title=moves_w, xlabel="w", ylabel="L", equal=False),
            Panel(slope, right, title=moves_b, xlabel="b", ylabel="L", equal=False),
        ]
        caption = f"α = {vec(alpha)},  " if len(alpha) <= 8 else ""
        caption += f"v = {vec(v)},  Σαy = {num(plus)} − {num(minus)} = {num(balance)}\n"
        if balance:
            caption += tr(
                "直线是斜的，顺着它走，L 要多低有多低：θᴅ(α) = −∞。",
                "The line slopes, so L goes as low as you like: θᴅ(α) = −∞.",
            )
        else:
            caption += tr("直线是平的，b 不再影响 L：", "The line is level, so b does not matter: ")
            caption += f"θᴅ(α) = {num(L(length, 0))}"
        return Scene(panels, caption)

    return Demo(draw, title, third=Slider(f"α{sub(k + 1)}", values, values[2]))


def _capped(top: float) -> Ticks:
    """Ticks for an axis on whose end everything larger is drawn."""
    return (*((x, num(x)) for x in np.linspace(0, top, 5)[:-1]), (top, f"≥{num(top)}"))


def _push_against_room(alpha: Vector, room: Vector, y: Signs, top: float) -> Panel:
    """Complementary slackness keeps every point on one of two half-axes."""
    marks: list[Mark] = [Curve([(0, top), (0, 0), (2, 0)], colour="good", width=4, alpha=0.4)]
    places = np.c_[room.clip(max=2), (alpha / top).clip(max=1)].round(6) * (1, top)
    for k, place in enumerate(np.unique(places, axis=0)):
        names = point_names((places == place).all(axis=1))
        if place[0] > 0:  # these crowd the floor: name them above and below in turn
            marks.append(Text((place[0], 0.085 * top * (-1) ** k), names, beside=False))
        else:
            marks.append(Text(place, names))
    return Panel(
        [*marks, *classes(places, y, size=np.where(y > 0, 7, 4.5))],
        Box(-0.25, 2.25, -0.16 * top, 1.1 * top),
        xlabel=tr("余地", "room,") + " y(w·x + b) − 1",
        ylabel=tr("推力", "push,") + " α",
        equal=False,
        xticks=_capped(2),
        yticks=_capped(top),
        share=0.8,
    )


def _by_the_dual(X: Matrix, y: Signs) -> tuple[Vector, float, Vector]:
    machine = train_svm(X, y)
    return machine.w, machine.b, machine.alpha


def multipliers(
    solve: Callable[[Matrix, Signs], Any] = _by_the_dual,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> Demo:
    """The given Algorithm 7.2 on points that can be dragged, with α as their size."""
    check_solver(solve)
    points, book = example(X, y, EXAMPLE_7_2), EXAMPLE_7_2
    four = Example(np.r_[book.X, [(4, 2)]], np.r_[book.y, 1], book.box)
    sets = {  # the points, and the top of the α axis
        tr("例 7.2", "Example 7.2"): (book, 0.4),
        tr("添上 (4, 2)", "with (4, 2)"): (four, 0.4),
        tr("八个点", "eight points"): (Example(EIGHT, SIGNS, Box(-1, 6.5, -0.9, 5.7)), 0.4),
        tr("习题 7.2", "Exercise 7.2"): (Example.of(datasets.exercise_7_2(), book.box), 4),
    }
    if points.own:
        pushes = Margin.of(_by_the_dual, points.X, points.y).alpha
        most = points.unit**-2 if pushes is None else pushes.max()
        sets = {tr("你的点", "your points"): (points, float(f"{1.6 * most:.1g}"))}

    def draw(data: str, X: Matrix) -> Scene:
        (_, y, box, _), top = sets[data]
        margin = Margin.of(solve, X, y)
        left = plane([*margin.marks(X, y), Handles("X", X)], box)
        if margin.alpha is None:
            return Scene([left, _push_against_room(y[:0], y[:0], y[:0], top)], margin.summary())
        alpha = (margin.alpha / top).round(7) * top
        terms = [f"α{sub(i + 1)} = {num(alpha[i])}" for i in np.flatnonzero(alpha)]
        caption = margin.summary(",  ") + "\n" + ",  ".join(terms)
        if not alpha.all():
            caption += tr("，其余为 0。", "; the rest are 0. ")
        if (idle := margin.on_margin(X, y) & (alpha == 0)).any():
            caption += tr("在间隔边界上而 α = 0：", "On a boundary with α = 0: ")
            caption += point_names(idle)
        room = y * (X @ margin.w + margin.b) - 1
        return Scene([left, _push_against_room(alpha, room, y, top)], caption)

    return Demo(
        draw,
        tr("每个点的乘子 α", "Each point's multiplier α"),
        data=Choice(tr("数据", "data"), {name: name for name in sets}),
        X=Drag(lambda name: sets[name][0].X, follows="data", step=points.unit / 4),
    )


def collision() -> Demo:
    """As two points of opposite classes meet, the dual's minimum runs off to infinity."""
    y, alphas = np.array([1.0, -1]), np.linspace(0, 10, 101)

    def draw(d: float) -> Scene:
        X = np.array([[d / 2, 0], [-d / 2, 0]])
        objective = np.c_[alphas, d**2 * alphas**2 / 2 - 2 * alphas]
        marks: list[Mark] = [Curve(objective, colour="accent", width=2.5)]
        margin = Margin(np.array([2 / d if d else 0, 0]), 0.0)
        if d:
            alpha = 2 / d**2
            marks.append(Points((alpha, -alpha), "diamond", 6, colour="good", label="α*"))
            caption = f"α* = 2/δ² = {num(alpha)},  {margin.summary(',  ')}"
        else:
            caption = tr(
                "两点重合，线性不可分。目标函数只剩 −2α，一路下降，没有最小值。",
                "The points coincide, so no line separates them. Only −2α is left: no minimum.",
            )
        title = tr("对偶目标 ½δ²α² − 2α", "the dual objective, ½δ²α² − 2α")
        right = Panel(marks, Box(0, 10, -10, 2), title=title, xlabel="α", equal=False)
        return Scene([plane(margin.marks(X, y), Box(-1.4, 1.4, -0.9, 0.9)), right], caption)

    return Demo(
        draw,
        tr("两类点靠近时的对偶问题", "The dual as two classes meet"),
        d=Slider(tr("距离 δ", "distance δ"), [0, *steps(0.5, 2, 0.1)], 1),
    )
