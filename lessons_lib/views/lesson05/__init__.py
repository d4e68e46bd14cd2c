"""Lesson 05: slack, the penalty C, the three kinds of point, and the hinge loss."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.separability import NotSeparableError
from lessons_lib.svm.hinge import hinge_loss, hinge_objective, zero_one_loss
from lessons_lib.views.controls import Drag, Pick, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson05.fit import SoftMargin, solve
from lessons_lib.views.scene import (
    Animation,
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
from lessons_lib.views.shapes import bars, classes, hyperplane, numbered, plane, segments
from lessons_lib.views.text import num, vec

# Two sets of twenty with the same labels: one only just separable, one with room to spare.
TIGHT, SIGNS = datasets.clouds(20, 3.6, 0.9, random_state=0)
TIGHT, ROOMY = TIGHT.round(1), datasets.clouds(20, 3.6, 0.9, random_state=5).X.round(1)
BOX = Box(-3.5, 3.5, -3, 3)
FAR = 4  # on an axis of y·f(x), larger values are drawn here
MARGIN_TICKS = (*((m, num(m)) for m in range(-3, FAR)), (FAR, f"≥{FAR}"))


def _place(margin: float) -> str:
    """Where a point with this y·f(x) lies."""
    if margin > 1:
        return tr("在间隔之外", "clear of the margin")
    if margin == 1:
        return tr("在间隔边界上", "on its margin boundary")
    if margin > 0:
        return tr("在间隔之内，分类正确", "inside the margin, yet right")
    return tr("被误分类", "misclassified") if margin else tr("在分离超平面上", "on the hyperplane")


def _chosen(xy: Vector) -> Mark:
    return Points(xy, size=15, alpha=0.18)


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


def penalty(soft_margin: Callable[[Matrix, Signs, float], tuple[Vector, float]]) -> Demo:
    """The given solver's trade between a wide margin and little slack, as C moves."""
    values = powers(0.01, 30)
    fits = {C: SoftMargin(TIGHT, SIGNS, *soft_margin(TIGHT, SIGNS, C)) for C in values}
    widths = {C: 2 / (np.linalg.norm(fit.w) or np.nan) for C, fit in fits.items()}
    totals = {C: fit.slack.sum() for C, fit in fits.items()}
    curves = [(widths, "good", tr("间隔 2/‖w‖", "margin 2/‖w‖")), (totals, "bad", "Σξ")]
    ticks = tuple((k, num(10.0**k)) for k in range(-2, 2))

    def draw(C: float) -> Scene:
        fit, marks = fits[C], list[Mark]()
        for curve, colour, label in curves:
            xy = np.c_[np.log10(values), list(curve.values())]
            marks += [
                Curve(xy, colour=colour, dash=curve is totals, label=label),
                Points([np.log10(C), curve[C]], colour=colour, size=6),
            ]
        half, total = fit.w @ fit.w / 2, totals[C]
        caption = (
            f"½‖w‖² + C·Σξ = {num(half)} + {num(C)} × {num(total)} = {num(half + C * total)}\n"
        )
        caption += tr("ξ > 0 的点有 {} 个。", "Points with ξ > 0: {}. ").format(
            (fit.slack > 0).sum()
        )
        graph = Panel(marks, Box(-2.1, 1.6, -0.5, 12), xlabel="C", equal=False, xticks=ticks)
        return Scene([plane(fit.marks(), BOX), graph], caption + fit.summary())

    return Demo(draw, tr("惩罚参数 C", "The penalty C"), C=Slider("C", values, 0.2))


def outlier() -> Demo:
    """One stray point, whose α can never pass C."""
    y, without = np.r_[SIGNS, 1], cache(lambda C: solve(ROOMY, SIGNS, C))

    def draw(C: float, point: Matrix) -> Scene:
        X, clean = np.r_[ROOMY, point], without(C)
        try:
            fit = solve(X, y, C)
        except NotSeparableError:
            marks = SoftMargin(X, y, np.zeros(2), 0.0).marks()
            caption = tr(
                "现在线性不可分，硬间隔无解。\n请把 C 调成有限值。",
                "No line separates these points, so\nthere is no hard margin. Lower C.",
            )
        else:
            marks, alpha = fit.marks(), np.asarray(fit.alpha)[-1]
            caption = (
                tr("特异点：", "The outlier: ") + f"α = {num(alpha)}{' = C' * int(alpha == C)}"
            )
            caption += f",  ξ = {num(fit.slack[-1])}\n{fit.summary()}\n"
            caption += tr("没有它时：\n", "Without it:\n") + clean.summary()
        marks += [
            Line(clean.w, clean.b, colour="good", label=tr("没有特异点时", "without the outlier")),
            Points(point, size=7, colour="plus"),
            Text(point[0], tr("特异点", "outlier")),
            Handles("point", point),
        ]
        return Scene([plane(marks, BOX)], caption)

    return Demo(
        draw,
        tr("离群点与软间隔", "An outlier and the soft margin"),
        C=Slider("C", [*powers(0.03, 30), np.inf], np.inf),
        point=Drag([-1.7, -0.2]),
    )


def kinds() -> Demo:
    """The KKT conditions put every point on one staircase of α against y·f(x)."""
    fitted = cache(lambda C: solve(TIGHT, SIGNS, C))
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
                Points(xy[bound], "ring", 9.5, colour="accent", label="α = C"),
                _chosen(xy[k]),
                Handles("k", xy),
            ]

        zone = Text((-0.9, 0.25), tr("误分类", "wrong"), beside=False, colour="bad")
        graph = Panel(
            [wrong, zone, stairs, *classes(on_stairs, SIGNS), *ringed(on_stairs)],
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
        street = [*hyperplane(fit.w, fit.b, margins=True), *classes(TIGHT, SIGNS)]
        return Scene([plane([*street, *ringed(TIGHT)], BOX), graph], caption)

    return Demo(
        draw,
        tr("软间隔的 KKT 条件", "The soft margin's KKT conditions"),
        C=Slider("C", powers(0.03, 30), 0.2),
        k=Pick(4),
    )


def offsets() -> Demo:
    """Example 7.1 with its optimal w held still: for a small C, many b are equally good."""
    X, y = datasets.example_2_1()
    best_w, grid = cache(lambda C: solve(X, y, C).w), np.array(steps(-3, 1, 0.05))

    def draw(C: float, b: float) -> Scene:
        fit = SoftMargin(X, y, best_w(C), b)
        totals = hinge_loss(y * (X @ fit.w + grid[:, None])).sum(axis=1)
        flat, least = grid[totals < totals.min() + 1e-6][[0, -1]], totals.min()
        graph = [
            bars(flat[0], flat[1], 9, -9, colour="good"),
            Curve(np.c_[grid, totals], colour="muted"),
            segments((flat[0], least), (flat[1], least), colour="good", width=5),
            Points(np.c_[flat, [least] * 2], size=4, colour="good", label=tr("最优的 b", "best b")),
            Points([b, fit.slack.sum()], "diamond", 5),
        ]
        caption = f"w = {vec(fit.w)},  b = {num(b)}.   Σξ = {' + '.join(map(num, fit.slack))}"
        caption += f" = {num(fit.slack.sum())}\n"
        if flat[0] < flat[1]:
            text = tr("从 {} 到 {} 的每个 b 都是最优的。", "Every b from {} to {} is optimal.")
        else:
            text = tr("只有 b = {} 是最优的。", "Only b = {} is optimal.")
        panels = [
            plane([*fit.marks(), *numbered(X)], Box(-2, 6, -2, 5)),
            Panel(graph, Box(-2.6, 0.6, -0.2, 4.4), xlabel="b", ylabel="Σξ", equal=False),
        ]
        return Scene(panels, caption + text.format(*map(num, flat)))

    return Demo(
        draw,
        tr("b 不唯一的情形", "When b is not unique"),
        C=Slider("C", [0.1, 0.15, 0.2, 0.25, 0.5, 1], 0.1),
        b=Slider("b", steps(-2.4, 0.4, 0.1), -0.3),
    )


def losses() -> Demo:
    """Each point in the plane and on the hinge, as an outlier walks through the other class."""
    y, m = np.r_[SIGNS, 1], np.array([-9, 0, 1e-9, 1, 9])
    curves = [
        Curve(np.c_[m, zero_one_loss(m)], colour="good"),
        Curve(np.c_[m, hinge_loss(m, 0)], colour="bad", dash=True),
        Curve(np.c_[m, hinge_loss(m)], colour="accent", width=3),
        Text((-2.5, 0.7), tr("0-1 损失", "0-1 loss"), beside=False, colour="good"),
        Text((-2.62, 1.45), tr("感知机损失", "perceptron"), beside=False, colour="bad", size=14),
        Text((-0.9, 3.4), tr("合页损失", "hinge loss"), beside=False, colour="accent"),
    ]
    fitted = cache(lambda C, t: solve(np.r_[ROOMY, [[t, 0.5 * t]]], y, C))

    def draw(C: float, t: float, k: int) -> Scene:
        fit = fitted(C, t)
        on_hinge = np.c_[np.minimum(fit.margin, FAR), fit.slack]
        graph = Panel(
            [*curves, _chosen(on_hinge[k]), *classes(on_hinge, y), Handles("k", on_hinge)],
            Box(-3.6, FAR + 0.3, -0.4, 4.6),
            xlabel="y(w·x + b)",
            ylabel=tr("损失", "loss"),
            equal=False,
            xticks=MARGIN_TICKS,
        )
        each = [fit.slack, zero_one_loss(fit.margin), hinge_loss(fit.margin, 0)]
        three = tr(
            "合页损失 {}，0-1 损失 {}，感知机损失 {}",
            "hinge loss {},  0-1 loss {},  perceptron loss {}",
        )
        caption = tr("选中的点：", "Chosen: ") + f"y(w·x + b) = {num(fit.margin[k])},  "
        caption += three.format(*(num(loss[k]) for loss in each))
        caption += tr("\n全部求和：", "\nAll points: ") + three.format(
            *(num(v.sum()) for v in each)
        )
        marks = [*fit.marks(), _chosen(fit.X[k]), Handles("k", fit.X)]
        return Scene([plane(marks, BOX), graph], caption)

    return Demo(
        draw,
        tr("合页损失", "The hinge loss"),
        C=Slider("C", [0.03, 0.1, 0.3, 1, 3], 0.3),
        t=Slider(tr("特异点 x⁽¹⁾", "outlier x⁽¹⁾"), steps(-3, 3, 0.25), -1),
        k=Pick(len(ROOMY)),
    )


def descent(descend: Callable[..., Iterable[Any]]) -> Demo:
    """The given descent on the hinge form, against the answer of the QP."""
    count, ticks = 400, ((-4, "≤10⁻⁴"), *((k, f"{10.0**k:g}") for k in range(-3, 3)))
    prices, lengths = [0.1, 0.25, 0.5, 2], [0.01, 0.1, 1]

    def film(C: float, eta: float) -> Animation:
        lam, best = 1 / (2 * C), solve(TIGHT, SIGNS, C)
        least = hinge_objective(TIGHT, SIGNS, best.w, best.b, lam)
        run = [(np.zeros(2), 0.0), *(state[:2] for state in descend(TIGHT, SIGNS, lam, eta, count))]
        objectives = np.array([hinge_objective(TIGHT, SIGNS, w, b, lam) for w, b in run])
        excess = np.log10(np.maximum(objectives - least, 1e-4))
        path = np.c_[np.arange(len(run)), excess]
        shown = [k for k in range(len(run)) if k < 20 or k % 10 == 0]

        def scene(frame: int) -> Scene:
            w, b = run[k := shown[frame]]
            goal = Line(
                best.w, best.b, colour="good", width=7, alpha=0.4, label=tr("二次规划", "QP")
            )
            graph = Panel(
                [
                    Curve(path[: k + 1], colour="accent", width=1.5),
                    Points(path[k], colour="accent"),
                ],
                Box(-10, count + 10, -4.2, 2.2),
                xlabel=tr("步数", "step"),
                title=tr("目标函数比最小值高多少", "objective above its minimum"),
                equal=False,
                yticks=ticks,
            )
            state = tr("w = {},  b = {}，目标函数 {}", "w = {},  b = {},  objective {}")
            caption = tr(f"第 {k} 步：", f"Step {k}: ")
            caption += state.format(vec(w, 2), num(b, 2), num(objectives[k]))
            caption += tr("\n二次规划（λ = {}）：", "\nThe QP (λ = {}): ").format(num(lam))
            caption += state.format(vec(best.w, 2), num(best.b, 2), num(least))
            marks = [goal, *hyperplane(w, b, margins=True), *classes(TIGHT, SIGNS)]
            return Scene([plane(marks, BOX), graph], caption)

        return Animation(len(shown), scene, opening=-1)

    films = {(C, eta): film(C, eta) for C in prices for eta in lengths}
    return Demo(
        lambda C, eta: films[C, eta],
        tr("合页损失的次梯度下降", "Subgradient descent on the hinge loss"),
        C=Slider("C", prices, 0.5),
        eta=Slider("η", lengths, 1),
    )


def rings() -> Demo:
    """No C helps where no line is any good."""
    X, y = datasets.circles(60)
    fits = {C: solve(X, y, C) for C in [0.1, 0.3, 1, 3, 10, 100, 1000]}

    def draw(C: float) -> Scene:
        fit = fits[C]
        caption = f"{fit.summary()}\n" + tr("支持向量：", "Support vectors: ")
        caption += f"{np.count_nonzero(np.asarray(fit.alpha))} / {len(y)}"
        wrong = Points(X[fit.margin <= 0], "ring", 9, colour="bad", label=tr("误分类点", "wrong"))
        marks = [*hyperplane(fit.w, fit.b, margins=True), wrong, *classes(X, y)]
        return Scene([plane(marks, Box(-1.3, 1.3, -1.3, 1.3))], caption)

    return Demo(
        draw,
        tr("直线分不开的两个圆环", "Two rings that no line separates"),
        C=Slider("C", list(fits), 1),
    )
