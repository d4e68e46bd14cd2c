"""Lesson 03: the two margins, the widest street, and the points that hold it."""

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.perceptron import primal_steps
from lessons_lib.svm.qp import hard_margin
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import (
    Area,
    Arrow,
    Band,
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
from lessons_lib.views.shapes import (
    GAP,
    classes,
    feet,
    hyperplane,
    numbered,
    plane,
    point_names,
    segments,
)
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin
from lessons_lib.views.shapes.perceptron import bearing, mistake_rings
from lessons_lib.views.text import num, vec

ENDS = {"A": (1, 1, -3), "B": (2, 1, -5), "C": (3, 1, -5), "D": (1, 0, -2)}  # of Example 2.1
EIGHT_BOX = Box(-1, 6.5, -0.7, 5.7)
TURN = np.linspace(0, 2 * np.pi, 361)
CIRCLE = np.c_[np.cos(TURN), np.sin(TURN)]


def _unit(degrees: float) -> Vector:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


# Laid out across and along their best line, so that the sliders of `by_hand` can reach it.
ACROSS = [1, 1, 1.7, 2.6, 2.2, -1, -1.5, -2.3, -2.6, -1.8]
ALONG = [-1.3, 1.6, 2.3, 0.9, -0.1, -0.4, -1.7, -0.8, 0.7, 1.6]
TEN = np.outer(np.add(ACROSS, 0.4), _unit(35)) + np.outer(ALONG, _unit(125))


def _margins(X: Matrix, y: Signs, w: Vector, b: float) -> Vector:
    """Each point's geometric margin."""
    return y * (X @ w + b) / np.linalg.norm(w)


def clearance() -> Demo:
    """The margin is how far every point may stray before one of them crosses the line."""
    X, y = datasets.example_2_1()

    def draw(line: tuple[int, int, int]) -> Scene:
        w, b = np.array(line[:2]), line[2]
        margins = _margins(X, y, w, b)
        room = margins.min()
        discs = np.concatenate([part for x in X for part in (x + room * CIRCLE, GAP)])
        marks = [
            hyperplane(w, b)[-1],
            Area(discs, colour="good", alpha=0.2, label=tr("安全范围", "safe to stray")),
            segments(X, feet(X, w, b), colour="muted", width=1.5, label=tr("距离", "distance")),
            *classes(X, y),
            *numbered(X),
        ]
        caption = f"w = {vec(w)},  b = {num(b)}\n" + tr("三个距离：", "Distances: ")
        caption += ", ".join(map(num, margins)) + "\n"
        caption += tr(
            f"各点偏移不到 {num(room)}，就不会分错。",
            f"Any point may stray by less than {num(room)} and still be right.",
        )
        return Scene([plane(marks, Box(-0.5, 5.5, -0.3, 4.3))], caption)

    return Demo(
        draw,
        tr("间隔与扰动", "The margin and straying points"),
        line=Choice(tr("直线", "line"), ENDS, ENDS["C"]),
    )


def by_hand() -> Demo:
    """Turn and slide a line, and try to beat the SVM's margin."""
    X, y = TEN, np.sign(ACROSS)
    best = hard_margin(X, y)
    record = _margins(X, y, *best).min()

    def draw(angle: float, b: float, reveal: bool) -> Scene:
        w = _unit(angle)
        margins = _margins(X, y, w, b).round(7)
        gamma = margins.min()
        nearest, wrong, room = margins == gamma, X[margins <= 0], max(gamma, 0)
        colour = "good" if gamma > 0 else "bad"
        marks = [
            Band(w, b, -room, room, colour="muted", alpha=0.18, label=tr("空带", "clear strip")),
            Line(w, b, width=2.5, label=tr("你的直线", "your line")),
            Line(best[0] * reveal, best[1], colour="accent", dash=True, label="SVM"),
            bearing(w, b, (2.3, -1.6), 1, label="w"),
            segments(X[nearest], feet(X[nearest], w, b), colour=colour, width=3),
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
        return Scene([plane(marks, Box(-3.5, 4, -2.9, 3.7))], caption)

    return Demo(
        draw,
        tr("手动寻找最大间隔", "Widening the margin by hand"),
        angle=Slider(tr("w 的方向", "angle of w"), steps(0, 90, 5), 55, "°"),
        b=Slider("b", steps(-1.4, 1, 0.2), 0),
        reveal=Choice("SVM", {tr("隐藏", "hide"): False, tr("显示", "show"): True}),
    )


def rescaling() -> Demo:
    """Every separating line has a scale at which its functional margin is 1."""
    X, y = datasets.example_2_1()

    def draw(line: tuple[int, int, int], c: float) -> Scene:
        margin = Margin(c * np.array(line[:2]), c * line[2])
        scores, norm = y * (X @ margin.w + margin.b), np.linalg.norm(margin.w)
        least, short = scores.min(), scores < 1 - 1e-9
        broken = Points(X[short], "ring", 10, colour="bad", label="y(w·x + b) < 1")
        lines = [
            f"w = {vec(margin.w)},  b = {num(margin.b)}",
            "y(w·x + b) = " + ", ".join(map(num, scores)),
            tr("函数间隔", "functional margin") + f" = {num(least)}",
            f"γ = {num(least)} / {num(norm)} = {num(least / norm)}",
            f"1/‖w‖ = {num(1 / norm)}",
        ]
        if short.any():
            lines += [
                tr(
                    f"缩过头了：{point_names(short)} 不到 1。",
                    f"Too small for {point_names(short)}.",
                )
            ]
        elif margin.on_margin(X, y).any():
            lines += [tr("刚好：此时 γ = 1/‖w‖。", "Just right: now γ = 1/‖w‖.")]
        else:
            lines += [tr("还有富余，w 可以再缩短。", "Room to spare: w can be shorter.")]
        marks = [*margin.marks(X, y), broken]
        return Scene([plane(marks, Box(-0.5, 5.5, -0.3, 4.3))], "\n".join(lines))

    return Demo(
        draw,
        tr("函数间隔与几何间隔", "Functional and geometric margins"),
        line=Choice(tr("直线", "line"), ENDS, ENDS["B"]),
        c=Slider(tr("(w, b) 乘以", "(w, b) times"), steps(0.2, 2, 0.1), 1),
    )


def shortest_w() -> Demo:
    """Example 7.1 in the plane of w: a circle shrinks until it only touches the feasible region."""
    feasible = [(-1, 2.5), (0, 1), (3, -2), (3, 3)]
    region: list[Mark] = [
        Area(feasible, colour="good", alpha=0.18, label=tr("可行的 w", "feasible w")),
        Line((1, 1), -1, colour="good", label="w⁽¹⁾ + w⁽²⁾ = 1"),
        Line((3, 2), -2, colour="good", dash=True, label="3w⁽¹⁾ + 2w⁽²⁾ = 2"),
        Points((0, 0), size=2.5),
    ]

    def draw(cost: float) -> Scene:
        r = np.sqrt(2 * cost)
        circle = r * CIRCLE
        inside = (circle @ [[1, 3], [1, 2]] >= np.array([1, 2]) - 1e-9).all(axis=1)
        marks = [
            *region,
            Curve(circle, colour="accent", label=tr("½‖w‖² 的等值线", "contour of ½‖w‖²")),
            Curve(np.where(inside[:, None], circle, np.nan), colour="accent", width=6),
        ]
        caption = f"½‖w‖² = {num(cost)},  ‖w‖ = {num(r)}\n"
        if inside.sum() == 1:
            w = circle[inside][0]
            marks += [Arrow((0, 0), w, width=3), Text(w, f"w = {vec(w)}")]
            caption += tr("恰好相切于 ", "The circle just touches, at ") + f"w = {vec(w)}"
        elif inside.any():
            caption += tr(
                "粗弧上的 w 都可行，圆还能缩小。", "The thick arc is feasible. Go smaller."
            )
        else:
            caption += tr("这么短的 w 都不可行。", "No w as short as this is feasible.")
        box = Box(-0.8, 1.6, -0.5, 1.4)
        return Scene([Panel(marks, box, xlabel="w⁽¹⁾", ylabel="w⁽²⁾")], caption)

    return Demo(
        draw,
        tr("例 7.1：最短的 w", "Example 7.1, the shortest w"),
        cost=Slider("½‖w‖²", steps(0.05, 0.8, 0.05), 0.5),
    )


def shuffles() -> Demo:
    """The same points in many orders: as many perceptrons, and one SVM."""
    X, y = datasets.clouds(30, gap=6)
    rng, box = np.random.default_rng(0), Box.around(X)
    orders = [rng.permutation(len(X)) for _ in range(30)]
    found = {
        tr("感知机", "Perceptron"): [list(primal_steps(X[k], y[k]))[-1][1:] for k in orders],
        "SVM": [hard_margin(X[k], y[k]) for k in orders],
    }

    def draw(count: int) -> Scene:
        panels, caption = [], []
        for name, lines in found.items():
            marks: list[Mark] = [Line(w, b, width=1.5, alpha=0.5) for w, b in lines[:count]]
            panels.append(plane([*marks, *classes(X, y, size=4)], box, title=name))
            gammas = [_margins(X, y, w, b).min() for w, b in lines[:count]]
            span = tr(" 至 ", " to ").join(dict.fromkeys([num(min(gammas)), num(max(gammas))]))
            distinct = len({vec(np.r_[w, b] / np.linalg.norm(w)) for w, b in lines[:count]})
            caption.append(
                tr(
                    f"{name}：训练 {count} 次，得到 {distinct} 条直线，几何间隔 {span}。",
                    f"{name}. Runs: {count}. Different lines: {distinct}. γ: {span}.",
                )
            )
        return Scene(panels, "\n".join(caption))

    return Demo(
        draw,
        tr("许多感知机，一个 SVM", "Many perceptrons, one SVM"),
        count=Slider(tr("训练次数", "orders tried"), range(1, 31), 12),
    )


def support() -> Demo:
    """Drag or remove points: only those on the margins count."""

    def draw(removed: str, X: Matrix) -> Scene:
        kept = np.arange(len(X)) != (0 if removed == "first" else -1)
        margin = Margin.of(hard_margin, X[kept], SIGNS[kept])
        held = margin.on_margin(X, SIGNS) & kept
        if removed == "rest" and held.any():
            kept, margin = held, Margin.of(hard_margin, X[held], SIGNS[held])
        gone = Points(X[~kept], "cross", 4, colour="muted", label=tr("已删去", "removed"))
        caption = margin.summary()
        if held.any():
            caption += "\n" + tr("支持向量：", "Support vectors: ") + point_names(held)
            caption += "\n" + tr(f"用 {kept.sum()} 个点训练。", f"Trained on {kept.sum()} points.")
        marks = [*margin.marks(X, SIGNS, kept), gone, Handles("X", X)]
        return Scene([plane(marks, EIGHT_BOX)], caption)

    options = {
        tr("不删", "none"): "none",
        tr("所有不带圈的点", "all without a ring"): "rest",
        "x₁": "first",
    }
    return Demo(
        draw,
        tr("支持向量", "Support vectors"),
        removed=Choice(tr("删去", "remove"), options),
        X=Drag(EIGHT, step=0.25),
    )


def intruder() -> Demo:
    """One stray point narrows the street, and then closes it."""
    y, before = np.r_[SIGNS, 1], hard_margin(EIGHT, SIGNS)

    def draw(height: float) -> Scene:
        X = np.r_[EIGHT, [(1.5, height)]]
        margin = Margin.of(hard_margin, X, y)
        old = Line(*before, colour="accent", dash=True, label=tr("没有 x₉ 时", "without x₉"))
        caption = f"x₉ = {vec(X[-1])}\n{margin.summary()}"
        halo = Points(X[-1], size=15, colour="accent", alpha=0.3)
        return Scene([plane([old, halo, *margin.marks(X, y)], EIGHT_BOX)], caption)

    return Demo(
        draw,
        tr("离群点与硬间隔", "An outlier and the hard margin"),
        height=Slider(tr("x₉ 的高度", "height of x₉"), steps(0.5, 5, 0.25), 5),
    )
