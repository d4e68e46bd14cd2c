"""What has a name but lies outside its panel is marked at the edge, by an arrowhead towards it."""

import numpy as np

from lessons_lib.checks import Mask, Matrix
from lessons_lib.views.axes import Layer, Viewport

LENGTH, HALF_WIDTH = 11, 6  # of an arrowhead, in pixels


def outside(xy: Matrix, viewport: Viewport) -> Mask:
    """Which of these pixels lie outside the plotting area. NaN lies nowhere."""
    left, top, right, bottom = viewport.inside
    return np.logical_or.reduce((xy < (left - 1, top - 1)) | (xy > (right + 1, bottom + 1)), axis=1)


def at_edge(xy: Matrix, viewport: Viewport) -> Matrix:
    """The pixels, with each that lies outside brought to the middle of its arrowhead."""
    if not (away := outside(xy, viewport)).any():
        return xy
    corner, far_corner = np.reshape(viewport.inside, (2, 2))
    room = LENGTH / 2 + 2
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
    return {"kind": "path", "xy": corners, "colour": colour, "alpha": 1, "edge": True}


def passing(ends: Matrix, viewport: Viewport) -> Matrix:
    """If the line through these two pixels misses the panel, its point nearest to a corner."""
    if not len(ends):
        return ends
    left, top, right, bottom = viewport.inside
    corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
    normal = (ends[1] - ends[0])[::-1] * (1, -1)
    distances = (ends[0] - corners) @ normal / (normal @ normal)
    if distances.min() <= 0 <= distances.max():
        return ends[:0]
    nearest = np.isclose(abs(distances), abs(distances).min())  # two, if it runs beside an edge
    return (corners + np.outer(distances, normal))[nearest].mean(axis=0, keepdims=True)
