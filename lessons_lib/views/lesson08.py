"""Lesson 08: shadows on a line, Fisher's criterion, and three rival directions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.datasets import Dataset
from lessons_lib.fisher import class_centres, fisher_criterion, fisher_direction, scatter_matrices
from lessons_lib.language import tr
from lessons_lib.svm.qp import primal_qp
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Arrow, Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import bars, circle, classes, feet, plane, segments, unit_vector
from lessons_lib.views.shapes.projection import CENTRES, centres, paper_classes, projection_line
from lessons_lib.views.text import num, vec

Scatter = Callable[[Matrix, Signs], tuple[Matrix, Matrix]]


def _degrees(w: Vector) -> str:
    return f"{np.degrees(np.arctan2(w[1], w[0])) % 180:.0f}°"


def _mistakes(z: Vector, y: Signs) -> int:
    """How many shadows are not nearer their own class's centre. A tie is a mistake."""
    mu1, mu2 = class_centres(z, y)
    return int((y * (z - (mu1 + mu2) / 2) * (mu2 - mu1) <= 1e-12).sum())


def _shadows(X: Matrix, y: Signs, w: Any, through: Any, size: float) -> list[Mark]:
    """The line along w, and a perpendicular from each point to it."""
    line, alpha = projection_line(w, through), 0.7 if len(X) < 20 else 0.25
    ends = feet(X, line.w, line.b)
    return [
        segments(X[y < 0], ends[y < 0], colour="minus", width=1, alpha=alpha),
        segments(X[y > 0], ends[y > 0], colour="plus", width=1, alpha=alpha),
        line,
        *paper_classes(X, y, size=size),
        *classes(ends, y, ("", ""), size=0.6 * size),
    ]


def _cut(w: Vector, b: Any) -> Line:
    return Line(w, b, label=tr("分界", "the cut"))


def _arrow(start: Vector, w: Vector) -> list[Mark]:
    end = start + w
    return [Arrow(start, end, colour="accent", width=3), Text(end, "w", colour="accent")]


def five_points(X: Matrix, y: Signs) -> Demo:
    """The hand example, with all its arithmetic."""

    def draw(w: tuple[int, int]) -> Scene:
        z = X @ w
        mu1, mu2 = class_centres(z, y)
        s1, s2 = ((z[y < 0] - mu1) ** 2).sum(), ((z[y > 0] - mu2) ** 2).sum()
        J = (mu2 - mu1) ** 2 / (s1 + s2)
        lines = [
            f"w = {vec(w)}",
            tr("影子的坐标：", "A shadow falls at ") + f"z/‖w‖ = z/{num(np.hypot(*w), 2)}",
            tr("第 1 类：", "Class 1: ") + f"z = {vec(z[y < 0])[1:-1]}",
            f"μ₁ = {num(mu1)},  s₁² = {num(s1)}",
            tr("第 2 类：", "Class 2: ") + f"z = {vec(z[y > 0])[1:-1]}",
            f"μ₂ = {num(mu2)},  s₂² = {num(s2)}",
            f"J = {num(mu2 - mu1)}² / ({num(s1)} + {num(s2)}) = {num(J)}",
        ]
        m1, m2 = class_centres(X, y)
        between = tr("中心连线", "between the centres")
        marks = [
            segments(m1, m2, colour="muted", dash=True, label=between),
            *_shadows(X, y, w, (0, 0), 6.5),
            Points([m1, m2], "diamond", 3),
            *map(Text, (m1, m2), CENTRES),
        ]
        return Scene([plane(marks, Box(-0.8, 6.2, -0.9, 5.6))], "\n".join(lines))

    options = {vec(w): w for w in [(1, 0), (1, 1), (1, 4), (0, 1)]}
    return Demo(
        draw,
        tr("五个点的 Fisher 投影", "Fisher's projection of five points"),
        w=Choice("w", options, (1, 1)),
    )


def _histograms(z: Vector, y: Signs, reach: float, tallest: float = 0) -> Panel:
    """The shadows about the cut: class 2 counted upwards, class 1 downwards."""
    edges, z = np.linspace(-reach, reach, 25), z - np.mean(class_centres(z, y))
    down, up = (np.histogram(z[y == g].round(9), edges)[0] for g in (-1, 1))
    top = 1.08 * (tallest or max(down.max(), up.max()))
    marks = [
        bars(edges[:-1], edges[1:], -down, colour="minus", alpha=0.75),
        bars(edges[:-1], edges[1:], up, colour="plus", alpha=0.75),
        _cut(np.array([1, 0]), 0),
    ]
    step = 5 if top < 20 else 10
    ticks = tuple((k, str(abs(k))) for k in range(-int(top // step) * step, int(top) + 1, step))
    box, count = Box(-reach, reach, -top, top), tr("点数", "points")
    return Panel(marks, box, xlabel="z − c₀", ylabel=count, equal=False, yticks=ticks)


def turn(data: Dataset, scatter: Scatter) -> Demo:
    """Turn the line by hand, with the shadows counted and J plotted against the angle."""
    X, y = data
    (S_w, S_B), middle = scatter(X, y), X.mean(axis=0)
    curve = np.array([(a, fisher_criterion(unit_vector(a), S_w, S_B)) for a in range(181)])
    best = float(curve[curve[:, 1].argmax(), 0])
    angles = sorted({*steps(0, 180, 5), best})  # few enough for a mouse to stop at each
    reach = 1.05 * np.linalg.norm(X - middle, axis=1).max()
    box = Box.around([*X, middle - 0.85 * reach, middle + 0.85 * reach], pad=0.03)
    bins = np.linspace(-reach, reach, 25)
    tallest = max(
        np.histogram((X[y == g] - middle) @ unit_vector(a), bins)[0].max()
        for a in angles
        for g in (-1, 1)
    )
    top = max(1.15 * curve[:, 1].max(), 0.1)
    xlabel, ylabel = data.feature_names

    def draw(theta: float) -> Scene:
        w = unit_vector(theta)
        between, within, J = w @ S_B @ w, w @ S_w @ w, fisher_criterion(w, S_w, S_B)
        marks = [
            *_shadows(X, y, w, middle, 3),
            _cut(w, -np.mean(class_centres(X @ w, y))),
            *_arrow(middle + 0.5 * reach * w, 0.3 * reach * w),
        ]
        graph = Panel(
            [Curve(curve, colour="muted"), Points((theta, J), size=6, colour="accent")],
            Box(-6, 186, -0.04 * top, top),
            xlabel="θ",
            ylabel=tr("Fisher 准则 J", "Fisher's criterion J"),
            equal=False,
            xticks=tuple((a, f"{a}°") for a in range(0, 181, 45)),
        )
        panels = [
            plane(marks, box, xlabel=xlabel, ylabel=ylabel, share=1.25),
            _histograms(X @ w, y, reach, tallest),
            graph,
        ]
        wrong = _mistakes(X @ w, y)
        caption = f"θ = {num(theta)}°,  w = {vec(w, 2)}.  J = (μ₁ − μ₂)² / (s₁² + s₂²) = "
        caption += f"{num(between)} / {num(within, 2)} = {J:.4f}\n"
        caption += tr(
            f"在两个投影中心的中点 c₀ 处切开，{len(y)} 个点分错 {wrong} 个。",
            f"A cut at c₀, midway between the projected centres, gets {wrong} of {len(y)} wrong.",
        )
        return Scene(panels, caption)

    return Demo(
        draw,
        tr("投影方向与 Fisher 准则", "The direction and Fisher's criterion"),
        theta=Slider("θ", angles, 65, "°"),
    )


def rounding(data: Dataset) -> Demo:
    """Stretch the plane until S_w is round; the line between the centres is then Fisher's."""
    X, y = data.X - data.X.mean(axis=0), data.y
    spreads, axes = np.linalg.eigh(scatter_matrices(X, y)[0])
    spreads = spreads / np.sqrt(spreads.prod())  # keeps areas as they are

    def draw(percent: float) -> Scene:
        Z = X @ (axes * spreads ** (-percent / 200)) @ axes.T
        (m1, m2), (S_w, S_B) = class_centres(Z, y), scatter_matrices(Z, y)
        values, vectors = np.linalg.eigh(S_w / len(y))
        ellipse, w = 2 * (circle(60) * np.sqrt(values)) @ vectors.T, m2 - m1
        marks = [
            *paper_classes(Z, y, size=3.5, alpha=0.7),
            Curve(m1 + ellipse, colour="muted", label=tr("类内散布的形状", "within-class shape")),
            Curve(m2 + ellipse, colour="muted"),
            _cut(w, -w @ (m1 + m2) / 2),
            segments(m1, m2, colour="accent", width=3, label=tr("中心连线", "between the centres")),
            *centres(m1, m2),
        ]
        ratio, wrong = num(np.sqrt(values[1] / values[0]), 1), _mistakes(Z @ w, y)
        J = num(fisher_criterion(w, S_w, S_B), 4)
        caption = tr(
            f"长轴 / 短轴 = {ratio}。\n投影到中心连线上：\nJ = {J}，分错 {wrong} 个。",
            f"Long axis / short axis = {ratio}.\nOn the line between the centres:\n"
            f"J = {J}, with {wrong} wrong.",
        )
        return Scene([plane(marks, Box.around(X, pad=0.06), xlabel="", ylabel="")], caption)

    return Demo(
        draw,
        tr("把类内散度变圆", "Making the within-class scatter round"),
        percent=Slider(tr("变圆", "make round"), steps(0, 100, 5), 0, "%"),
    )


def _cut_midway(w: Vector, X: Matrix, y: Signs) -> tuple[Vector, float]:
    """w at unit length and towards class 2, with the b that cuts between the centres."""
    m1, m2 = class_centres(X, y)
    w = w * np.sign(w @ (m2 - m1)) / np.linalg.norm(w)
    return w, float(-w @ (m1 + m2) / 2)


def _hyperplanes(X: Matrix, y: Signs) -> dict[str, tuple[Vector, float]]:
    """Each method's unit direction and its cut."""
    m1, m2 = class_centres(X, y)
    widest = np.linalg.eigh(np.cov(X.T))[1][:, -1]
    w, b, _ = primal_qp(X, y, C=10)
    return {
        "Fisher": _cut_midway(fisher_direction(X, y), X, y),
        "centres": _cut_midway(m2 - m1, X, y),
        "PCA": _cut_midway(widest, X, y),
        "SVM": (w / np.linalg.norm(w), b / float(np.linalg.norm(w))),
    }


def rivals(data: Dataset) -> Demo:
    """Four directions, and which of them heed ten points that are already safe."""
    y, (xlabel, ylabel) = data.y, data.feature_names
    far = np.argsort(data.X[:, 1], kind="stable")[-10:]
    box = Box.around([*data.X, *data.X[far] - (3, 0)], pad=0.06)

    methods = {"Fisher": "Fisher", tr("中心连线", "centres"): "centres", "PCA": "PCA", "SVM": "SVM"}
    pushes = steps(0, 3, 0.25)
    fitted: dict[tuple[str, float], tuple[Matrix, Vector, float]] = {}
    for push in pushes:
        moved = data.X.copy()
        moved[far, 0] -= push
        fitted |= {(m, push): (moved, w, b) for m, (w, b) in _hyperplanes(moved, y).items()}

    def draw(method: str, push: float) -> Scene:
        (X, w, b), (_, w0, b0) = fitted[method, push], fitted[method, 0]
        start = data.X.mean(axis=0) + 2.5 * np.array([w[1], -w[0]])
        marks = [
            *paper_classes(X, y, size=3.5),
            Points(X[far], "ring", 7, colour="good", label=tr("被移动的花", "moved")),
            Line(w0, b0, colour="muted", dash=True, label=tr("移动前的分界", "the cut before")),
            _cut(w, b),
            *_arrow(start - (w @ start + b) * w, 0.7 * w),
        ]
        J, wrong = fisher_criterion(w, *scatter_matrices(X, y)), (y * (X @ w + b) <= 0).sum()
        caption = f"w = {vec(w, 2)}\nθ = {_degrees(w)}"
        caption += tr(f"（移动前 {_degrees(w0)}）", f" (before: {_degrees(w0)})")
        caption += f"\nJ = {num(J, 4)}\n" + tr(f"分错 {wrong} 个。", f"{wrong} wrong.")
        return Scene([plane(marks, box, xlabel=xlabel, ylabel=ylabel)], caption)

    return Demo(
        draw,
        tr("四种投影方向", "Four directions to project on"),
        method=Choice(tr("方向", "direction"), methods),
        push=Slider(tr("萼片缩短", "shorter sepals"), pushes, 0, " cm"),
    )


def histograms(z: Matrix, y: Signs) -> Demo:
    """Shadows from any number of dimensions."""
    shadows = np.ravel(z)
    panel = _histograms(shadows, y, 0.6 * np.ptp(shadows))
    legend = paper_classes(np.empty((0, 2)), y[:0])
    wrong = _mistakes(shadows, y)
    caption = tr(
        f"在中点 c₀ 处切开，{len(y)} 个点分错 {wrong} 个。",
        f"Cutting at the midpoint c₀ gets {wrong} of {len(y)} wrong.",
    )
    return Demo(
        lambda: Scene([replace(panel, marks=[*legend, *panel.marks])], caption),
        tr("投影的直方图", "Histograms of the projections"),
    )
