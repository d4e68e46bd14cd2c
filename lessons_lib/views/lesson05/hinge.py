"""Lesson 05: the soft margin as a loss, and the walk down it."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.fisher import class_centres
from lessons_lib.language import tr
from lessons_lib.svm.hinge import hinge_loss, hinge_objective, subgradient_steps, zero_one_loss
from lessons_lib.views.controls import Pick, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import check_solver, example
from lessons_lib.views.lesson05.fit import (
    FAR,
    MARGIN_TICKS,
    ROOMY,
    TIGHT,
    chosen,
    fit_soft_margin,
    price_slider,
)
from lessons_lib.views.scene import (
    Animation,
    Box,
    Curve,
    Handles,
    Line,
    Panel,
    Scene,
    Text,
)
from lessons_lib.views.shapes import (
    classes,
    hyperplane,
    plane,
    traced,
)
from lessons_lib.views.text import num, vec


def losses(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """Each point in the plane and on the hinge, as an outlier walks through the other class."""
    points, m = example(X, y, ROOMY), np.array([-9, 0, 1e-9, 1, 9])
    middle, stride, name = np.zeros(2), np.array([1, 0.5]), tr("特异点 x⁽¹⁾", "outlier x⁽¹⁾")
    if points.own:  # it passes the classes' centres at −3 and 3
        minus, plus = class_centres(points.X, points.y)
        middle, stride, name = (minus + plus) / 2, (plus - minus) / 6, tr("特异点", "outlier")
    labels = np.r_[points.y, 1]
    fine = np.linspace(-4, 5, 91)
    curves = [
        Curve(np.c_[fine, np.log2(1 + np.exp(-fine))], colour="muted", width=1.5),
        Text((2.3, 0.8), tr("逻辑斯谛损失", "logistic loss"), beside=False, colour="muted"),
        Curve(np.c_[m, zero_one_loss(m)], colour="good"),
        Curve(np.c_[m, hinge_loss(m, 0)], colour="bad", dash=True),
        Curve(np.c_[m, hinge_loss(m)], colour="accent", width=3),
        Text((-2.5, 0.7), tr("0-1 损失", "0-1 loss"), beside=False, colour="good"),
        Text((-2.62, 1.45), tr("感知机损失", "perceptron"), beside=False, colour="bad", size=14),
        Text((-0.9, 3.4), tr("合页损失", "hinge loss"), beside=False, colour="accent"),
    ]
    fitted = cache(lambda C, t: fit_soft_margin(np.r_[points.X, [middle + t * stride]], labels, C))

    def draw(C: float, t: float, k: int) -> Scene:
        fit = fitted(C, t)
        on_hinge = np.c_[np.minimum(fit.margin, FAR), fit.slack]
        graph = Panel(
            [*curves, chosen(on_hinge[k]), *classes(on_hinge, labels), Handles("k", on_hinge)],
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
        marks = [*fit.marks(), chosen(fit.X[k]), Handles("k", fit.X)]
        return Scene([plane(marks, points.box), graph], caption)

    return Demo(
        draw,
        tr("合页损失", "The hinge loss"),
        C=price_slider(points, [0.03, 0.1, 0.3, 1, 3], 0.3),
        t=Slider(name, steps(-3, 3, 0.25), -1),
        k=Pick(len(points.X)),
    )


def descent(
    descend: Callable[..., Iterable[Any]] = subgradient_steps,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> Demo:
    """The given descent on the hinge form, against the answer of the QP."""
    check_solver(descend)
    points, count = example(X, y, TIGHT), 400

    @cache
    def film(C: float, eta: float) -> Animation:
        X, y, lam = points.X, points.y, 1 / (2 * C)
        best = fit_soft_margin(X, y, C)
        least = hinge_objective(X, y, best.w, best.b, lam)
        run = [(np.zeros(2), 0.0), *(state[:2] for state in descend(X, y, lam, eta, count))]
        objectives = np.array([hinge_objective(X, y, w, b, lam) for w, b in run])
        excess = np.log10(np.maximum(objectives - least, 1e-4))
        path = np.c_[np.arange(len(run)), excess]
        top = max(2, int(np.ceil(excess[np.isfinite(excess)].max())))
        ticks = ((-4, "≤10⁻⁴"), *((k, f"{10.0**k:g}") for k in range(-3, top + 1)))
        shown = [k for k in range(len(run)) if k < 20 or k % 10 == 0]

        def scene(frame: int) -> Scene:
            w, b = run[k := shown[frame]]
            goal = Line(
                best.w if best.has_line else (0, 0),
                best.b,
                colour="good",
                width=7,
                alpha=0.4,
                label=tr("二次规划", "QP"),
            )
            graph = Panel(
                traced(path[: k + 1], k, colour="accent", width=1.5),
                Box(-10, count + 10, -4.2, top + 0.2),
                xlabel=tr("步数", "step"),
                title=tr("目标函数比最小值高多少", "objective above its minimum"),
                equal=False,
                yticks=ticks,
            )
            state = tr("w = {},  b = {}，目标函数 {}", "w = {},  b = {},  objective {}")
            caption = tr(f"第 {k} 步：", f"Step {k}: ")
            caption += state.format(vec(w, 2), num(b, 2), num(objectives[k]))
            if k > 20:
                caption += tr("（每帧走 10 步）", "  (10 steps a frame)")
            caption += tr("\n二次规划（λ = {}）：", "\nThe QP (λ = {}): ").format(num(lam))
            caption += state.format(vec(best.w, 2), num(best.b, 2), num(least))
            if points.own and k == count and excess[k] > -1:
                caption += tr(
                    "\n还没有走到：步长太小，或者数据需要先标准化。",
                    "\nNot there yet: take longer steps, or standardise the points.",
                )
            marks = [goal, *hyperplane(w, b, margins=True), *classes(X, y)]
            return Scene([plane(marks, points.box), graph], caption)

        return Animation(len(shown), scene, opening=-1)

    return Demo(
        film,
        tr("合页损失的次梯度下降", "Subgradient descent on the hinge loss"),
        C=price_slider(points, [0.1, 0.25, 0.5, 2], 0.5),
        eta=Slider("η", [0.01, 0.1, 1], 1),
    )
