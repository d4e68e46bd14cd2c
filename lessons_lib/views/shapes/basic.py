"""Marks that many lessons need, built from the plain ones."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix
from lessons_lib.language import tr
from lessons_lib.views.scene import Area, Band, Box, Curve, Line, Mark, Panel, Points, Text
from lessons_lib.views.text import num, sub

GAP = np.full((1, 2), np.nan)


def plane(marks: Sequence[Mark], box: Box, **options: Any) -> Panel:
    """A panel of the input space, its axes equal and named as in the book."""
    options = {"xlabel": "x⁽¹⁾", "ylabel": "x⁽²⁾", **options}
    return Panel(marks, box, **options)


def classes(
    X: Matrix, y: ArrayLike, names: tuple[str, str] | None = None, size: Any = 5.0, **style: Any
) -> list[Mark]:
    """Class +1 as blue circles and -1 as orange squares. `names` are their legend entries."""
    plus, radius = np.asarray(y) > 0, np.broadcast_to(size, len(X))
    names = names or (tr("正类 +1", "class +1"), tr("负类 −1", "class −1"))
    return [
        Points(X[plus], "circle", radius[plus], colour="plus", label=names[0], **style),
        Points(X[~plus], "square", radius[~plus], colour="minus", label=names[1], **style),
    ]


def numbered(X: Matrix) -> list[Mark]:
    """The names x₁, x₂, … beside the points."""
    return [Text(x, f"x{sub(i + 1)}") for i, x in enumerate(X)]


def point_names(chosen: ArrayLike) -> str:
    """The points of a mask, as x₁, x₃."""
    return ", ".join(f"x{sub(i + 1)}" for i in np.flatnonzero(chosen))


def halo(xy: ArrayLike, label: str = "") -> Points:
    """A glow under the points that have been chosen."""
    return Points(xy, size=15, colour="accent", alpha=0.3, label=label)


def traced(xy: Matrix, k: int, shape: str = "circle", *, colour: str, **style: Any) -> list[Mark]:
    """A curve, with a marker on its point k: where a slider or the player now stands."""
    return [Curve(xy, colour=colour, **style), Points(xy[k], shape, colour=colour)]


def unit_vector(degrees: ArrayLike) -> Any:
    """The unit vector at this angle, or a row for each of several."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]).T


def circle(sides: int) -> Matrix:
    """The unit circle, from (1, 0) round to there again."""
    return unit_vector(np.linspace(0, 360, sides + 1))


def joined(pieces: Iterable[Any]) -> Matrix:
    """Several runs of points as those of one curve or area."""
    return np.concatenate([GAP[:0], *(part for piece in pieces for part in (piece, GAP))])


def hyperplane(w: ArrayLike, b: float, margins: bool = False) -> list[Mark]:
    """The line w·x + b = 0, and either its positive side or the margins w·x + b = ±1."""
    line = Line(w, b, width=2.5, key="line", label="w·x + b = 0")
    if not margins:
        side = tr("正侧", "positive side")
        return [Band(w, b, colour="plus", alpha=0.1, key="side", label=side), line]
    name = "w·x + b = ±1"
    return [
        Band(w, b, -1, 1, colour="muted", key="street"),
        Line(w, b - 1, colour="muted", width=1.5, dash=True, key="+1", label=name),
        Line(w, b + 1, colour="muted", width=1.5, dash=True, key="-1", label=name),
        line,
    ]


def feet(X: Matrix, w: ArrayLike, b: float) -> Matrix:
    """The foot of the perpendicular from each point to the line w·x + b = 0."""
    w = np.asarray(w, dtype=float)
    return X - np.outer(X @ w + b, w) / (w @ w)


def segments(starts: ArrayLike, ends: ArrayLike, **style: Any) -> Curve:
    """A segment from each start to its end. One start, or one end, may serve for all."""
    a, b = np.broadcast_arrays(np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2)))
    return Curve(np.stack([a, b, np.full(a.shape, np.nan)], axis=1), **style)


def bars(left: ArrayLike, right: ArrayLike, top: ArrayLike, base: Any = 0, **style: Any) -> Area:
    """Upright rectangles: a histogram, a bar chart or the cells of a matrix."""
    l, r, t, b, gap = np.broadcast_arrays(np.atleast_1d(left), right, top, base, np.nan)
    return Area(np.array([[l, b], [r, b], [r, t], [l, t], [gap, gap]]).transpose(2, 0, 1), **style)


def matrix(values: Matrix, decimals: int = 2) -> list[Mark]:
    """A matrix's numbers, each on a tile. Row i, column j is at (j, -i)."""
    i, j = np.indices(values.shape).reshape(2, -1)
    edges = j - 0.47, j + 0.47, 0.45 - i, -0.45 - i
    tiles = bars(*edges, colour="paper", alpha=1), bars(*edges, colour="muted")
    numbers = zip(j, -i, values.round(decimals).ravel(), strict=True)
    return [*tiles, *(Text((x, y), num(value), beside=False) for x, y, value in numbers)]


def fitted_box(X: ArrayLike, *more: ArrayLike, usual: Box | None = None) -> Box:
    """Axes for any points, and for `more` that must be seen, such as the origin.

    A `usual` box is kept while the points lie in it and are not lost in it. Otherwise the edges
    are round numbers, so that they hold still when a point moves a little.
    """
    xy = np.concatenate([np.reshape(points, (-1, 2)) for points in (X, *more)], dtype=float)
    xy = xy[np.isfinite(xy).all(axis=1)]
    if not len(xy):
        return usual or Box(-1, 1, -1, 1)
    low, high = xy.min(axis=0), xy.max(axis=0)
    size = (high - low).max() or abs(high).max() or 1.0
    if usual:
        corner, far_corner = np.reshape(usual, (2, 2)).T
        inside = (corner < low).all() and (high < far_corner).all()
        if inside and size > (far_corner - corner).min() / 5:
            return usual
    step = 10 ** np.floor(np.log10(size / 3)) / 2
    left, bottom = (step * np.floor((low - 0.15 * size) / step)).tolist()
    right, top = (step * np.ceil((high + 0.15 * size) / step)).tolist()
    return Box(left, right, bottom, top)
