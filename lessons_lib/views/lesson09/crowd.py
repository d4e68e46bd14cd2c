"""Lesson 09: Figure 1 for thousands of points in many dimensions."""

import numpy as np

from lessons_lib.boundary import Projection, boundary_mask, centres_band, fisher_band
from lessons_lib.checks import Indices, Mask, Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09.figure import (
    OURS,
    band_caption,
    extent,
    figure_of,
    lost,
    rule_choice,
    strip,
)
from lessons_lib.views.lesson09.study import LAMBDAS, against_lambda, counts, shares
from lessons_lib.views.scene import Box, Mark, Scene
from lessons_lib.views.shapes import classes
from lessons_lib.views.shapes.projection import paper_classes

DOTS, CROSSES = (150, 72), (80, 40)  # grids over the figure; a cell is about one such mark


def _thinned(xy: Matrix, among: Mask, box: Box, cells: tuple[int, int]) -> Indices:
    """Of the points `among` xy, one from each cell of a grid over the box."""
    chosen = np.flatnonzero(among)
    column = (xy[chosen, 0] - box.left) * (cells[0] / (box.right - box.left))
    row = (xy[chosen, 1] - box.bottom) * (cells[1] / (box.top - box.bottom))
    grid = np.full(cells, -1)
    grid[column.astype(int), row.astype(int)] = chosen
    return grid[grid >= 0]


def _crowd(xy: Matrix, y: Signs, keep: Mask, support: Indices, box: Box) -> list[Mark]:
    """Thousands of points, less those that one of their own kind would hide."""
    missed = np.isin(np.arange(len(y)), support) & ~keep
    faded, kept = (
        np.concatenate([_thinned(xy, among & (y == g), box, DOTS) for g in (-1, 1)])
        for among in (~keep & ~missed, keep)
    )
    return [
        *classes(xy[faded], y[faded], ("", ""), size=1.5, alpha=0.3)[::-1],
        *paper_classes(xy[kept], y[kept], size=1.7),
        lost(xy[_thinned(xy, missed, box, CROSSES)], 2.2),
    ]


def large(
    y: Signs,
    centres_line: Projection,
    fisher_line: Projection,
    support: Indices,
    our_line: Projection | None = None,
) -> Demo:
    """Each rule on every row of a set with too many dimensions to draw."""
    given = {"centres": centres_line, "fisher": fisher_line, OURS: our_line}
    lines = {rule: line for rule, line in given.items() if line is not None}
    masks = {
        rule: [boundary_mask(line, y, lam, rule) for lam in LAMBDAS] for rule, line in lines.items()
    }
    curves = {rule: shares(masks[rule], support) for rule in lines}
    boxes = {rule: extent(line) for rule, line in lines.items()}

    def draw(lam: float, rule: str) -> Scene:
        line, box, keep = lines[rule], boxes[rule], masks[rule][LAMBDAS.index(lam)]
        d, h, D = line
        band = centres_band(d, y, D, lam) if rule == "centres" else fisher_band(D, lam)
        marks = [strip(band), *_crowd(np.c_[d, h], y, keep, support, box)]
        panels = [figure_of(rule, marks, line, box, share=2), against_lambda(curves[rule], lam)]
        caption = band_caption(rule, line, y, band, decimals=4)
        return Scene(panels, f"{caption}\n{counts(lam, keep, support)}")

    return Demo(
        draw,
        tr("高维数据上的预选", "Preselection in many dimensions"),
        lam=Slider("λ", LAMBDAS, 0.5),
        rule=rule_choice(*lines),
    )
