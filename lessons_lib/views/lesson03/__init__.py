"""Lesson 03, second half: the widest street, and the points that hold it."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix
from lessons_lib.fisher import class_centres
from lessons_lib.language import tr
from lessons_lib.perceptron import primal_steps
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, example
from lessons_lib.views.lesson03.margins import (
    EXAMPLE_7_1,
    by_hand,
    clearance,
    distances,
    rescaling,
)
from lessons_lib.views.scene import (
    Area,
    Arrow,
    Box,
    Curve,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
)
from lessons_lib.views.shapes import circle, classes, fitted_box, halo, plane, point_names
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin, widest
from lessons_lib.views.text import num, sub, vec

__all__ = ["clearance", "by_hand", "rescaling", "shortest_w", "shuffles", "support", "intruder"]
EIGHT_POINTS = Example(EIGHT, SIGNS, Box(-1, 6.5, -0.7, 5.7))
MOST_UPDATES = 1000  # of one perceptron in `shuffles`


def _cut(polygon: Matrix, difference: Matrix) -> Matrix:
    """The part of a convex polygon where difference·w ≥ 2."""
    room, corners = polygon @ difference - 2, []
    for k in range(len(polygon)):
        if room[k - 1] * room[k] < 0:
            part = room[k - 1] / (room[k - 1] - room[k])
            corners.append(polygon[k - 1] + part * (polygon[k] - polygon[k - 1]))
        if room[k] >= 0:
            corners.append(polygon[k])
    return np.array(corners)


def _feasible_region(differences: dict[str, Matrix], reach: float) -> list[Mark]:
    """The w, out to ±reach, that meet every difference·w ≥ 2, and the edges of that region."""
    polygon = reach * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    for difference in differences.values():
        polygon = _cut(polygon, difference)
    edges = [name for name, d in differences.items() if (abs(polygon @ d - 2) < 1e-7).sum() > 1]
    marks: list[Mark] = [
        Area(polygon, colour="good", alpha=0.18, label=tr("可行的 w", "feasible w"))
    ]
    for k, name in enumerate(edges):
        label = f"({name})·w = 2" if len(edges) <= 2 else "(x₊ − x₋)·w = 2"
        dash = len(edges) == 2 and k == 1
        marks.append(Line(differences[name], -2, colour="good", dash=dash, label=label))
    return marks


def shortest_w(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """In the plane of w, a circle shrinks until it only touches the feasible region."""
    points, title = example(X, y, EXAMPLE_7_1), tr("最短的 w", "The shortest w")
    if points.inseparable:
        return points.without_a_line(title)
    differences = {  # adding a positive point's constraint to a negative one's removes b
        f"x{sub(i + 1)} − x{sub(j + 1)}": points.X[i] - points.X[j]
        for i in np.flatnonzero(points.y > 0)
        for j in np.flatnonzero(points.y < 0)
    }
    best, _ = widest(points.X, points.y)
    shortest, normals = float(np.linalg.norm(best)), np.array(list(differences.values()))
    region = [*_feasible_region(differences, 5 * shortest), Points((0, 0), size=2.5)]
    box = fitted_box(shortest * circle(360), 2 * best) if points.own else Box(-0.8, 1.6, -0.5, 1.4)
    least = shortest**2 / 2
    costs = [float(f"{least * k / 5:.9g}") for k in range(1, 17)]
    # The first direction is best's, so that a thin region is not missed.
    directions = circle(360) @ np.array([best, (-best[1], best[0])]) / shortest

    def draw(cost: float) -> Scene:
        r = np.sqrt(2 * cost)
        rim = r * directions
        inside = (rim @ normals.T >= 2).all(axis=1)
        marks = [
            *region,
            Curve(rim, colour="accent", label=tr("½‖w‖² 的等值线", "contour of ½‖w‖²")),
            Curve(np.where(inside[:, None], rim, np.nan), colour="accent", width=6),
        ]
        if cost == costs[4]:
            marks += [Arrow((0, 0), best, width=3), Text(best, f"w = {vec(best)}")]
            verdict = tr("恰好碰到，在 ", "The circle just touches, at ") + f"w = {vec(best)}"
        elif cost > least:
            verdict = tr(
                "粗弧上的 w 都可行，圆还能缩小。", "The thick arc is feasible. Go smaller."
            )
        else:
            verdict = tr("这么短的 w 都不可行。", "No w as short as this is feasible.")
        caption = f"½‖w‖² = {num(cost)},  ‖w‖ = {num(r)}\n{verdict}"
        return Scene([Panel(marks, box, xlabel="w⁽¹⁾", ylabel="w⁽²⁾")], caption)

    return Demo(draw, title, cost=Slider("½‖w‖²", costs, costs[9]))


def shuffles(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The same points in many orders: as many perceptrons, and one SVM."""
    clouds = datasets.clouds(30, gap=6)
    points = example(X, y, Example.of(clouds, Box.around(clouds.X)))
    title = tr("许多感知机，一个 SVM", "Many perceptrons, one SVM")
    if points.inseparable:
        return points.without_a_line(title)
    rng, perceptrons, machines = np.random.default_rng(0), [], []
    for _ in range(30):
        order = rng.permutation(len(points.X))
        *_, last = primal_steps(points.X[order], points.y[order], max_updates=MOST_UPDATES)
        perceptrons.append((last.w, last.b))
        machines.append(widest(points.X[order], points.y[order]))
    found = {tr("感知机", "Perceptron"): perceptrons, "SVM": machines}

    def draw(count: int) -> Scene:
        X, y, panels, caption = points.X, points.y, [], []
        for name, runs in found.items():
            lines = [(w, b) for w, b in runs[:count] if (y * (X @ w + b) > 0).all()]
            marks: list[Mark] = [Line(w, b, width=1.5, alpha=0.5) for w, b in lines]
            panels.append(plane([*marks, *classes(X, y, size=4)], points.box, title=name))
            if lines:
                gammas = [distances(X, y, w, b).min() for w, b in lines]
                span = tr(" 至 ", " to ").join(dict.fromkeys([num(min(gammas)), num(max(gammas))]))
                # Two lines are the same if they are equally far from the corners of the picture.
                corners = np.reshape(points.box, (2, 2))[[0, 1], [(0, 0), (0, 1), (1, 0)]]
                each = np.array([distances(corners, np.ones(3), w, b) for w, b in lines])
                same = (abs(each[:, None] - each) < 1e-5 * points.unit).all(axis=2)
                distinct = len(set(same.argmax(axis=1)))
                caption.append(
                    tr(
                        f"{name}：训练 {count} 次，得到 {distinct} 条直线，几何间隔 {span}。",
                        f"{name}. Runs: {count}. Different lines: {distinct}. γ: {span}.",
                    )
                )
            if unfinished := count - len(lines):
                caption.append(
                    tr(
                        f"{name}：有 {unfinished} 次更新了 {MOST_UPDATES} 步还没有停，没有画出。",
                        f"{name}. Not drawn, unfinished at {MOST_UPDATES} updates: {unfinished}.",
                    )
                )
        return Scene(panels, "\n".join(caption))

    return Demo(draw, title, count=Slider(tr("训练次数", "orders tried"), range(1, 31), 12))


def support(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """Drag or remove points: only those on the margins count."""
    points = example(X, y, EIGHT_POINTS)

    def draw(removed: str, X: Matrix) -> Scene:
        y, kept = points.y, np.ones(len(X), dtype=bool)
        kept[0] = removed != "first"
        margin = Margin.of(widest, X[kept], y[kept])
        held = margin.on_margin(X, y) & kept
        if removed == "rest" and held.any():
            kept, margin = held, Margin.of(widest, X[held], y[held])
        gone = Points(X[~kept], "cross", 4, colour="muted", label=tr("已删去", "removed"))
        caption = margin.summary()
        if held.any():
            caption += "\n" + tr("支持向量：", "Support vectors: ") + point_names(held)
            caption += "\n" + tr(f"用 {kept.sum()} 个点训练。", f"Trained on {kept.sum()} points.")
        marks = [*margin.marks(X, y, kept), gone, Handles("X", X)]
        return Scene([plane(marks, points.box)], caption)

    options = {tr("不删", "none"): "none", tr("所有不带圈的点", "all without a ring"): "rest"}
    if points.y[0] in points.y[1:]:  # or its class would be gone
        options["x₁"] = "first"
    return Demo(
        draw,
        tr("支持向量", "Support vectors"),
        removed=Choice(tr("删去", "remove"), options),
        X=Drag(points.X, step=points.unit / 4),
    )


def intruder(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """One stray point narrows the street, and then closes it."""
    points = example(X, y, EIGHT_POINTS)
    title = tr("特异点与硬间隔", "An outlier and the hard margin")
    if points.inseparable:
        return points.without_a_line(title)
    labels, name = np.r_[points.y, 1], f"x{sub(len(points.X) + 1)}"
    without = tr(f"没有 {name} 时", f"without {name}")
    old = Line(*widest(points.X, points.y), colour="accent", dash=True, label=without)
    if points.own:  # it walks from the negative class's centre, at 0, to the positive's, at 1
        start, end = class_centres(points.X, points.y)
        slider = Slider(tr(f"{name} 的位置", f"place of {name}"), steps(0, 1, 0.05), 1)
    else:
        start, end = np.array([1.5, 0]), np.array([1.5, 1])
        slider = Slider(tr(f"{name} 的高度", f"height of {name}"), steps(0.5, 5, 0.25), 5)

    def draw(height: float) -> Scene:
        X = np.r_[points.X, [start + height * (end - start)]]
        margin = Margin.of(widest, X, labels)
        caption = f"{name} = {vec(X[-1])}\n{margin.summary()}"
        return Scene([plane([old, halo(X[-1]), *margin.marks(X, labels)], points.box)], caption)

    return Demo(draw, title, height=slider)
