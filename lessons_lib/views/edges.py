"""What has a name but lies outside its panel is marked at the edge, by an arrowhead towards it."""

from itertools import product

import numpy as np

from lessons_lib.checks import Mask, Matrix
from lessons_lib.views.axes import Layer, Viewport

LENGTH, HALF_WIDTH = 11, 6  # of an arrowhead, in pixels


def outside(xy: Matrix, viewport: Viewport) -> Mask:
    """Which of these pixels lie outside the plotting area. NaN lies nowhere."""
    corner, far_corner = viewport.corners
    return np.logical_or.reduce((xy < corner - 1) | (xy > far_corner + 1), axis=1)


def at_edge(xy: Matrix, viewport: Viewport) -> Matrix:
    """The pixels, with each that lies outside brought to the middle of its arrowhead."""
    if not (away := outside(xy, viewport)).any():
        return xy
    (corner, far_corner), room = viewport.corners, LENGTH / 2 + 2
    return np.where(away[:, None], xy.clip(corner + room, far_corner - room), xy)


def arrowheads(xy: Matrix, viewport: Viewport, colour: str) -> Layer:
    """One for each of these pixels, which lie outside. A crowd shares them."""
    middles = at_edge(xy, viewport)
    _, kept = np.unique(middles // LENGTH, axis=0, return_index=True)
    middles, ways = middles[kept], (xy - middles)[kept]
    ways /= np.hypot(*ways.T)[:, None]
    tips, bases = middles + LENGTH / 2 * ways, middles - LENGTH / 2 * ways
    side = HALF_WIDTH * ways[:, ::-1] * (1, -1)
    corners = np.stack([tips, bases + side, bases - side, np.nan * tips], axis=1).reshape(-1, 2)
    return Layer(kind="path", xy=corners, colour=colour, alpha=1, edge=True)


def passing(ends: Matrix, viewport: Viewport) -> Matrix:
    """If the line through these two pixels misses the panel, its point nearest to a corner."""
    (x, y), (u, v) = ends[0].tolist(), (ends[1] - ends[0]).tolist()
    corners = list(product(viewport.inside[::2], viewport.inside[1::2]))
    sides = [(v * (x - across) - u * (y - down)) / (u * u + v * v) for across, down in corners]
    if min(sides) <= 0 <= max(sides):
        return ends[:0]
    nearest = np.isclose(np.abs(sides), min(map(abs, sides)))  # two, if it runs beside an edge
    return (corners + np.outer(sides, (v, -u)))[nearest].mean(axis=0, keepdims=True)
