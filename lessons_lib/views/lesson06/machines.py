"""Lesson 06: what a kernel's setting does to the trained SVM."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.svm.machine import Machine, train_svm
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Slider, powers
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Area, Box, Curve, Line, Mark, Panel, Points, Scene
from lessons_lib.views.shapes import Field, circle, classes, fitted_box, joined, plane, traced
from lessons_lib.views.shapes.own import own_points
from lessons_lib.views.text import num

TRAIN, TEST = datasets.moons(80, 0.3, random_state=0), datasets.moons(1000, 0.3, random_state=1)
PENALTIES = [0.01, 0.1, 1, 10, 100, 1000]
LINE = np.array([[-3.0], [-2.2], [-1.4], [-0.2], [0.5], [1.2], [2.3], [3.0]])
LINE_SIGNS = np.array([-1.0, -1, -1, 1, 1, 1, -1, -1])

KernelOf = Callable[[float], Kernel]


def _gaussian_kernel(sigma: float) -> Kernel:
    return Kernel("rbf", gamma_from_sigma(sigma))


def _polynomial_kernel(p: float) -> Kernel:
    return Kernel("poly", gamma=1, degree=int(p), coef0=1)


def _support(points: Matrix, size: float) -> Mark:
    return Points(points, "ring", size, alpha=0.55, label=tr("支持向量", "support vector"))


def _boundary(f: Machine, window: Box, size: float) -> list[Mark]:
    field = Field(f, window, cells=96)
    return [
        field.region(colour="plus", label="f(x) > 0"),
        field.contour(0),
        *classes(f.X, f.y, size=size),
        _support(f.X[f.support], size + 3),
    ]


def bumps(X: Any = None, y: Any = None) -> Demo:
    """On a number line, f is b and one bump for each support vector.

    Given points in the plane, it shows the bumps from above.
    """
    title = tr("高斯核的叠加", "A sum of Gaussian bumps")
    if X is not None or y is not None:
        X, y = own_points(X, y)
        return _on_own_points(X, y, _gaussian_kernel, _widths(X), title, circles=True)
    x, points = np.linspace(-4, 4, 241)[:, None], np.c_[LINE, np.zeros(len(LINE))]

    def draw(sigma: float) -> Scene:
        f = train_svm(LINE, LINE_SIGNS, 100, _gaussian_kernel(sigma))
        terms = f.kernel(LINE, x) * (f.alpha * LINE_SIGNS)[:, None]
        between = f([[0.15]])[0]
        marks: list[Mark] = [
            Area(np.c_[x, f(x).clip(0)], colour="plus", alpha=0.2, label="f(x) > 0"),
            Line((0, 1), -f.b, colour="accent", width=1.5, dash=True, label="b"),
        ]
        for i in f.support:
            colour = "plus" if LINE_SIGNS[i] > 0 else "minus"
            marks.append(Curve(np.c_[x, terms[i]], colour=colour, width=1.5, alpha=0.6))
        marks += [
            Curve([], colour="muted", width=1.5, label=tr("鼓包", "bump") + " αᵢyᵢK(xᵢ, x)"),
            Curve(np.c_[x, f(x)], width=2.5, label="f(x)"),
            *classes(points, LINE_SIGNS),
            _support(points[f.support], 9),
            Points((0.15, between), "diamond", 6, colour="good", label=tr("新点", "new point")),
        ]
        verdict = tr("正类", "positive") if between > 0 else tr("负类", "negative")
        caption = tr(
            "支持向量 {} 个，b = {}。\n两个正实例之间的新点：\nf(0.15) = {}，判为{}。",
            "Support vectors: {}.  b = {}\nBetween two positive points:\nf(0.15) = {}, so {}.",
        ).format(len(f.support), num(f.b, 2), num(between, 2), verdict)
        return Scene([Panel(marks, Box(-4, 4, -2.1, 2.1), xlabel="x", equal=False)], caption)

    return Demo(draw, title, sigma=Slider("σ", [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1], 1))


def _widths(X: Matrix) -> Slider:
    """Values of σ from far below the points' spread to about as much."""
    size = np.ptp(X, axis=0).max() or 1.0
    unit = 10 ** np.floor(np.log10(size))
    values = [unit * value for value in powers(size / unit / 40, 1.5 * size / unit)]
    return Slider("σ", values, values[len(values) * 2 // 3])


def _on_own_points(
    X: Matrix, y: Signs, kernel: KernelOf, setting: Slider, title: str, circles: bool = False
) -> Demo:
    """The boundary alone, since a reader's points come with no test set.

    With `circles`, each support vector has one, whose radius is the setting.
    """
    box = fitted_box(X)

    @cache
    def draw(value: float, C: float) -> Scene:
        caption = f"{setting.label} = {num(value)},  C = {num(C)}\n"
        try:
            f = train_svm(X, y, C, kernel(value))
        except ValueError:
            caption += tr(
                "核函数的值相差太悬殊，算不准。请减小 C 或次数，或把坐标缩小到 1 左右。",
                "The kernel's values span too much to solve accurately. "
                "Lower C or the degree, or scale the coordinates to about 1.",
            )
            return Scene([plane(classes(X, y), box)], caption)
        marks = _boundary(f, visible(box), 5)
        if circles:
            rims = joined(X[f.support, None] + value * circle(48))
            name = tr("鼓包，半径 σ", "bump, radius σ")
            marks.append(Curve(rims, colour="muted", width=1, label=name))
        caption += tr("支持向量 {} 个，b = {}。\n", "Support vectors: {}.  b = {}\n").format(
            len(f.support), num(f.b, 2)
        )
        if wrong := np.sum(y * f(X) <= 1e-9):
            caption += tr(
                f"这组参数没能把两类分开：{len(y)} 个点分错 {wrong} 个。",
                f"These settings do not separate the classes: {wrong} of {len(y)} are wrong.",
            )
        else:
            caption += tr("训练点全部分对。", "Every training point is right.")
        return Scene([plane(marks, box)], caption)

    return Demo(draw, title, value=setting, C=Slider("C", PENALTIES, 10))


def _on_moons(kernel: KernelOf, setting: Slider, ticks: Sequence[float], title: str) -> Demo:
    """The boundary on the moons, beside both errors for every value of the kernel's setting."""
    box, values = Box(-1.7, 2.7, -1.2, 1.7), setting.values
    machines = {
        (v, C): train_svm(TRAIN.X, TRAIN.y, C, kernel(v)) for v in values for C in PENALTIES
    }
    errors = {
        key: [100 * np.mean(y * f(X) <= 0) for X, y in (TRAIN, TEST)] for key, f in machines.items()
    }
    worst = max(map(max, errors.values()))

    @cache
    def draw(value: float, C: float) -> Scene:
        f, k = machines[value, C], values.index(value)
        training = np.array([(j, errors[v, C][0]) for j, v in enumerate(values)])
        test = np.array([(j, errors[v, C][1]) for j, v in enumerate(values)])
        curves = [
            *traced(training, k, colour="muted", dash=True, label=tr("训练误差", "training error")),
            *traced(test, k, "diamond", colour="bad", label=tr("测试误差", "test error")),
        ]
        graph = Panel(
            curves,
            Box(-0.5, len(values) - 0.5, -0.04 * worst, 1.1 * worst),
            xlabel=setting.label,
            ylabel=tr("误差 (%)", "error (%)"),
            equal=False,
            xticks=tuple((values.index(v), num(v)) for v in ticks),
            share=0.42,
        )
        caption = f"{setting.label} = {num(value)},  C = {num(C)}" + tr(
            "：训练误差 {}%，测试误差 {}%，支持向量 {} 个",
            ":  training error {}%,  test error {}%,  {} support vectors",
        ).format(*map(num, errors[value, C]), len(f.support))
        marks = _boundary(f, visible(box, 0.58), 3.5)
        return Scene([plane(marks, box, share=0.58), graph], caption)

    return Demo(draw, title, value=setting, C=Slider("C", PENALTIES, 10))


def gaussian(X: Any = None, y: Any = None) -> Demo:
    """The Gaussian kernel's σ, and C."""
    title = tr("高斯核的宽度", "The Gaussian kernel's width")
    if X is None and y is None:
        widths = Slider("σ", powers(0.05, 5), 0.5)
        return _on_moons(_gaussian_kernel, widths, [0.05, 0.2, 0.5, 2, 5], title)
    X, y = own_points(X, y)
    return _on_own_points(X, y, _gaussian_kernel, _widths(X), title)


def polynomial(X: Any = None, y: Any = None) -> Demo:
    """The polynomial kernel's degree, and C."""
    title = tr("多项式核的次数", "The polynomial kernel's degree")
    degrees = Slider(tr("次数 p", "degree p"), range(1, 8), 3)
    if X is None and y is None:
        return _on_moons(_polynomial_kernel, degrees, degrees.values, title)
    X, y = own_points(X, y)
    return _on_own_points(X, y, _polynomial_kernel, degrees, title)
