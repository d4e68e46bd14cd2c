"""Lesson 09: the paper's Figure 1, on the paper's lines and on ours."""

from typing import Any

import numpy as np

from lessons_lib.boundary import (
    Projection,
    centre_distances,
    class_edges,
    kernel_fisher_positions,
    landmarks,
    triangle,
)
from lessons_lib.checks import Matrix, Signs
from lessons_lib.kernels import Kernel
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice
from lessons_lib.views.scene import Band, Box, Mark, Panel, Points, Text
from lessons_lib.views.shapes import Field, segments
from lessons_lib.views.shapes.projection import CENTRES, Names, centres, projection_line

OURS = "kernel_fisher"


def rule_choice(*rules: str, start: str | None = None) -> Choice:
    names = {
        "centres": tr("论文：中心连线", "paper's: centres"),
        "fisher": tr("论文：Fisher", "paper's: Fisher"),
        OURS: tr("我们的：核 Fisher", "ours: kernel Fisher"),
    }
    return Choice(tr("规则", "rule"), {names[rule]: rule for rule in rules}, start)


def locate(Z: Matrix, X: Matrix, y: Signs, kernel: Kernel) -> Projection:
    """Where other points Z fall in the Figure 1 of X."""
    labels = np.r_[y, np.zeros(len(Z))]  # label 0 counts in neither centre
    d1, d2, D = centre_distances(np.r_[X, Z], labels, kernel)
    return triangle(d1[len(X) :], d2[len(X) :], D)


def position_field(X: Matrix, y: Signs, kernel: Kernel, rule: str, box: Box) -> Field:
    """The position d of every place in the plane, on the line of centres or on ours."""
    if rule != OURS:
        return Field(lambda Z: locate(Z, X, y, kernel).position, visible(box, 0.5))
    L = X[landmarks(y)]
    F = kernel(X, L)
    d, c = kernel_fisher_positions(F, y)
    return Field(lambda Z: d[0] + (kernel(Z, L) - F[0]) @ c, visible(box, 0.5))


def extent(line: Projection) -> Box:
    """A box for Figure 1 that holds every point and both centres."""
    return Box.around(np.r_[np.c_[line.position, line.height], [(0, 0), (line.D, 0)]], pad=0.15)


def figure_1(
    marks: list[Mark], line: Projection, box: Box, names: Names = CENTRES, **panel: Any
) -> Panel:
    """Position against height, with the centres and the line through them."""
    ends, ground = [(0, 0), (line.D, 0)], projection_line((1, 0), (0, 0))
    axes = {"xlabel": tr("位置 d", "position d"), "ylabel": tr("高度 h", "height h")}
    panel = {"title": tr("特征空间（图 1）", "feature space (Figure 1)"), **axes, **panel}
    span = [
        segments(ends[0], ends[1], colour="accent", width=4),
        Text((line.D / 2, 0.55 * box.bottom), "D", beside=False, colour="accent"),
    ]
    return Panel([ground, *span, *marks, *centres(ends[0], ends[1], names)], box, **panel)


def figure_of(rule: str, marks: list[Mark], line: Projection, box: Box, **panel: Any) -> Panel:
    """Figure 1, stretched sideways. Fisher's lines miss the centres, whose feet are μ₁ and μ₂."""
    if rule == "centres":
        return figure_1(marks, line, box, equal=False, **panel)
    titles = {
        "fisher": tr("沿 Fisher 方向", "on Fisher's line"),
        OURS: tr("特征空间（我们的直线）", "feature space (our line)"),
    }
    return figure_1(marks, line, box, ("μ₁", "μ₂"), equal=False, title=titles[rule], **panel)


def band_caption(
    rule: str, line: Projection, y: Signs, band: tuple[float, float], decimals: int = 2
) -> str:
    """Where the band lies, and why."""
    ends = f"{band[0]:.{decimals}f} ≤ d ≤ {band[1]:.{decimals}f}"
    if rule == OURS:
        return tr(
            f"保留带：{ends}。另留下站错边的点、地标和抽中的点。",
            f"The band is {ends}. Points on the wrong side, landmarks and a few by lot stay too.",
        )
    start = f"D = {line.D:.{decimals}f}"
    if rule == "centres":
        D1, D2 = class_edges(line.position, y, line.D)
        start += f",  D₁ = {D1:.{decimals}f} {'≤' if D1 <= D2 else '>'} D₂ = {D2:.{decimals}f}"
        start += tr("，有间隙", ": a gap") if D1 <= D2 else tr("，有重叠", ": an overlap")
    return start + tr(f"。保留带：{ends}。", f". The band is {ends}.")


def strip(band: tuple[float, float], w: Any = (1, 0), b: float = 0.0) -> Mark:
    """The band, across the line on which d = w·x + b."""
    return Band(w, b, *band, colour="accent", label=tr("保留带", "the band"))


def lost(xy: Matrix, size: float) -> Mark:
    return Points(
        xy, "cross", size, colour="bad", label=tr("丢失的支持向量", "lost support vector")
    )
