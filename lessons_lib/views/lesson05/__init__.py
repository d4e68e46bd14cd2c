"""Lesson 05: slack, the penalty C, and the three kinds of point."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.fisher import class_centres
from lessons_lib.language import tr
from lessons_lib.separability import NotSeparableError
from lessons_lib.svm.hinge import hinge_loss
from lessons_lib.svm.qp import soft_margin
from lessons_lib.views.controls import Drag, Pick, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, check_solver, example
from lessons_lib.views.lesson05.fit import (
    FAR,
    MARGIN_TICKS,
    ROOMY,
    TIGHT,
    SoftMargin,
    chosen,
    fit_soft_margin,
    price_slider,
)
from lessons_lib.views.lesson05.hinge import descent, losses
from lessons_lib.views.scene import Box, Curve, Handles, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import bars, classes, numbered, plane, segments
from lessons_lib.views.text import num, vec

__all__ = ["slack", "penalty", "outlier", "kinds", "offsets", "losses", "descent", "rings"]


def _place(margin: float) -> str:
    """Where a point with this y·f(x) lies."""
    if margin > 1:
        return tr("在间隔之外", "clear of the margin")
    if margin == 1:
        return tr("在间隔边界上", "on its margin boundary")
    if margin > 0:
        return tr("在间隔之内，分类正确", "inside the margin, yet right")
    return tr("被误分类", "misclassified") if margin else tr("在分离超平面上", "on the hyperplane")


def slack() -> Demo:
    """ξ changes with the scale of (w, b), while the point and the line stay."""

    def draw(norm: float, point: Matrix) -> Scene:
        fit = SoftMargin(point, np.ones(1), norm * np.array([0.6, 0.8]), -2 * norm)
        margin, xi = fit.margin[0], fit.slack[0]
        lines = [
            f"w = {vec(fit.w)},  b = {num(fit.b)}",
            f"x = {vec(point)},  y = +1",
            f"y(w·x + b) = {num(margin)}",
            f"ξ = max(0, {num(1 - margin)}) = {num(xi)}",
            tr("紫线的长度", "purple length") + f" ξ/‖w‖ = {num(xi / norm)}",
            tr("这个点{}。", "The point is {}.").format(_place(margin)),
        ]
        levels = [
            Text((x, (2 + f / norm - 0.6 * x) / 0.8 + 0.35 * f), text, beside=False, colour="muted")
            for x, f, text in [(-0.5, -1, "−1"), (3.5, 1, "+1")]
        ]
        marks = [mark for mark in fit.marks() if mark.colour != "minus"]
        marks += [*levels, Handles("point", point)]
        return Scene([plane(marks, Box(-1, 5, -0.5, 3.7))], "\n".join(lines))

    return Demo(
        draw,
        tr("松弛变量", "The slack variable"),
        norm=Slider("‖w‖", steps(0.5, 4, 0.25), 1),
        point=Drag([2, 1.5]),
    )


def penalty(
    soft_margin: Callable[[Matrix, Signs, float], tuple[Vector, float]] = soft_margin,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> Demo:
    """The given solver's trade between a wide margin and little slack, as C moves."""
    check_solver(soft_margin)
    points = example(X, y, TIGHT)
    slider, unit = price_slider(points, powers(0.01, 30), 0.2), points.unit
    centre = points.X.mean(axis=0) if points.own else np.zeros(2)
    fits = {}
    for C in slider.values:  # a bare QP needs points of about unit size
        w, b = soft_margin((points.X - centre) / unit, points.y, C * unit**2)
        fits[C] = SoftMargin(points.X, points.y, w / unit, b - float(w @ centre) / unit)
    widths = {C: 2 / np.linalg.norm(fit.w) / unit for C, fit in fits.items() if fit.has_line}
    totals = {C: fit.slack.sum() for C, fit in fits.items()}
    name = tr("间隔 2/‖w‖", "margin 2/‖w‖") + ("" if unit == 1 else f" ÷ {num(unit, 6)}")
    ticks = tuple((k, num(10.0**k / unit**2)) for k in range(-2, 2))
    top = 1.5 * max(*totals.values(), 2) if points.own else 12

    def draw(C: float) -> Scene:
        fit, marks = fits[C], list[Mark]()
        for curve, colour, label in [(widths, "good", name), (totals, "bad", "Σξ")]:
            xy = np.c_[np.log10(list(curve)) + 2 * np.log10(unit), list(curve.values())]
            marks += [
                Curve(xy, colour=colour, dash=curve is totals, label=label),
                Points(xy[np.equal(list(curve), C)], colour=colour, size=6, label=label),
            ]
        half, total, short = fit.w @ fit.w / 2, totals[C], (fit.slack > 0).sum()
        caption = f"½‖w‖² + C·Σξ = {num(half)} + {num(C)} × {num(total)}"
        caption += f" = {num(half + C * total)}\n"
        caption += tr(f"ξ > 0 的点有 {short} 个。", f"Points with ξ > 0: {short}. ")
        graph = Panel(marks, Box(-2.1, 1.6, -top / 24, top), xlabel="C", equal=False, xticks=ticks)
        return Scene([plane(fit.marks(), points.box), graph], caption + fit.summary())

    return Demo(draw, tr("惩罚参数 C", "The penalty C"), C=slider)


def outlier(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """One stray point, whose α can never pass C."""
    points = example(X, y, ROOMY)
    minus, plus = class_centres(points.X, points.y)
    start = 0.7 * minus + 0.3 * plus if points.own else (-1.7, -0.2)

    def fitted(X: Matrix, y: Signs, C: float) -> SoftMargin:
        """With w = 0 and no α if there is no hard margin."""
        try:
            return fit_soft_margin(X, y, C)
        except NotSeparableError:
            return SoftMargin(X, y, np.zeros(2), 0.0)

    without = cache(lambda C: fitted(points.X, points.y, C))

    def draw(C: float, point: Matrix) -> Scene:
        fit, clean = fitted(np.r_[points.X, point], np.r_[points.y, 1], C), without(C)
        if fit.alpha is None:
            caption = tr(
                "现在线性不可分，硬间隔无解。\n请把 C 调成有限值。",
                "No line separates these points, so\nthere is no hard margin. Lower C.",
            )
        else:
            caption = tr("特异点：", "The outlier: ") + f"α = {num(fit.alpha[-1])}"
            if fit.alpha[-1] == C:
                caption += " = C"
            caption += f",  ξ = {num(fit.slack[-1])}\n{fit.summary()}\n"
            caption += tr("没有它时：\n", "Without it:\n") + clean.summary()
        name = tr("没有特异点时", "without the outlier")
        marks = [
            *fit.marks(),
            Line(clean.w if clean.has_line else (0, 0), clean.b, colour="good", label=name),
            Points(point, size=7, colour="plus"),
            Text(point[0], tr("特异点", "outlier")),
            Handles("point", point),
        ]
        return Scene([plane(marks, points.box)], caption)

    return Demo(
        draw,
        tr("特异点与软间隔", "An outlier and the soft margin"),
        C=price_slider(points, [*powers(0.03, 30), np.inf], 1 if points.own else np.inf),
        point=Drag(start, step=points.unit / 10),
    )


def kinds(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The KKT conditions put every point on one staircase of α against y·f(x)."""
    points = example(X, y, TIGHT)
    fitted = cache(lambda C: fit_soft_margin(points.X, points.y, C))
    stairs = Curve([(-9, 1), (1, 1), (1, 0), (9, 0)], colour="muted", width=1.5)
    wrong = bars(-9, 0, 9, -9, colour="bad", alpha=0.08)

    def draw(C: float, k: int) -> Scene:
        fit = fitted(C)
        share = (np.asarray(fit.alpha) / C).round(9)
        free, bound = (share > 0) & (share < 1), share == 1
        on_stairs = np.c_[np.minimum(fit.margin, FAR), share]

        def ringed(xy: Matrix) -> list[Mark]:
            return [
                Points(xy[free], "ring", 9.5, colour="good", label="0 < α < C"),
                Points(xy[bound], "frame", 9.5, colour="accent", label="α = C"),
                chosen(xy[k]),
                Handles("k", xy),
            ]

        zone = Text((-0.9, 0.25), tr("误分类", "wrong"), beside=False, colour="bad")
        graph = Panel(
            [wrong, zone, stairs, *classes(on_stairs, fit.y), *ringed(on_stairs)],
            Box(-1.8, FAR + 0.3, -0.12, 1.12),
            xlabel="y(w·x + b)",
            ylabel="α",
            equal=False,
            xticks=MARGIN_TICKS[2:],
            yticks=((0, "0"), (0.5, "C/2"), (1, "C")),
        )
        caption = tr(
            "α = 0：{} 个；0 < α < C：{} 个；α = C：{} 个，其中误分类的 {} 个。\n选中的点：",
            "α = 0: {} points.  0 < α < C: {}.  α = C: {}, of which misclassified: {}.\nChosen: ",
        ).format((share == 0).sum(), free.sum(), bound.sum(), (fit.margin <= 0).sum())
        caption += f"α = {num(share[k] * C)},  y(w·x + b) = {num(fit.margin[k])},  "
        caption += f"ξ = {num(fit.slack[k])},  {_place(fit.margin[k])}"
        street = [*fit.street(), *classes(fit.X, fit.y)]
        return Scene([plane([*street, *ringed(fit.X)], points.box), graph], caption)

    return Demo(
        draw,
        tr("软间隔的 KKT 条件", "The soft margin's KKT conditions"),
        C=price_slider(points, powers(0.03, 30), 0.2),
        k=Pick(0 if points.own else 4),
    )


def offsets(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """With the optimal w held still, and a small C, many b are equally good."""
    points = example(X, y, Example.of(datasets.example_2_1(), Box(-2, 6, -2, 5)))
    fitted = cache(lambda C: fit_soft_margin(points.X, points.y, C))

    def draw(C: float, b: float) -> Scene:
        X, y, best, box = points.X, points.y, fitted(C), Box(-2.6, 0.6, -0.2, 4.4)
        if points.own:  # their best b may be anywhere, so the slider and the axis start from it
            b, box = best.b + b, box._replace(left=best.b - 1.6, right=best.b + 1.6)
        fit = SoftMargin(X, y, best.w, b)
        corners = np.sort(np.r_[y - X @ best.w, box.left, box.right])  # Σξ is straight between them
        totals = hinge_loss(y * (X @ best.w + corners[:, None])).sum(axis=1)
        least = totals.min()
        flat = corners[totals < least + 1e-6][[0, -1]]
        if points.own:
            box = box._replace(bottom=least - 1, top=least + 4)
        graph = [
            bars(flat[0], flat[1], box.top, box.bottom, colour="good"),
            Curve(np.c_[corners, totals], colour="muted"),
            segments((flat[0], least), (flat[1], least), colour="good", width=5),
            Points(np.c_[flat, [least] * 2], size=4, colour="good", label=tr("最优的 b", "best b")),
            Points([b, fit.slack.sum()], "diamond", 5, label=tr("当前的 b", "your b")),
        ]
        caption = f"w = {vec(fit.w)},  b = {num(b)}.   Σξ = "
        if len(X) <= 8:
            caption += " + ".join(map(num, fit.slack)) + " = "
        caption += f"{num(fit.slack.sum())}\n"
        low, high = map(num, flat)
        if low == high:
            caption += tr(f"只有 b = {low} 是最优的。", f"Only b = {low} is optimal.")
        else:
            caption += tr(
                f"从 {low} 到 {high} 的每个 b 都是最优的。",
                f"Every b from {low} to {high} is optimal.",
            )
        left = plane([*fit.marks(), *numbered(X)], points.box)
        return Scene([left, Panel(graph, box, xlabel="b", ylabel="Σξ", equal=False)], caption)

    slider = Slider("b", steps(-2.4, 0.4, 0.1), -0.3)
    if points.own:
        slider = Slider("b − b*", steps(-1.5, 1.5, 0.1), 0)
    return Demo(
        draw,
        tr("b 不唯一的情形", "When b is not unique"),
        C=price_slider(points, [0.1, 0.15, 0.2, 0.25, 0.5, 1], 0.1),
        b=slider,
    )


def rings(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """No C helps where no line is any good."""
    points = example(X, y, Example.of(datasets.circles(60), Box(-1.3, 1.3, -1.3, 1.3)))
    fitted = cache(lambda C: fit_soft_margin(points.X, points.y, C))

    def draw(C: float) -> Scene:
        X, y, fit = points.X, points.y, fitted(C)
        caption = f"{fit.summary()}\n" + tr("支持向量：", "Support vectors: ")
        caption += f"{np.count_nonzero(np.asarray(fit.alpha))} / {len(y)}"
        wrong = Points(X[fit.margin <= 0], "ring", 9, colour="bad", label=tr("误分类点", "wrong"))
        marks = [*fit.street(), wrong, *classes(X, y)]
        return Scene([plane(marks, points.box)], caption)

    return Demo(
        draw,
        tr("直线的极限", "The best that a line can do"),
        C=price_slider(points, [0.1, 0.3, 1, 3, 10, 100, 1000], 1),
    )
