"""All the geometry: from a scene's marks to layers in pixels, which a renderer only paints."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import Any

import numpy as np

from lessons_lib.checks import Mask, Matrix
from lessons_lib.views.axes import (
    Layer,
    Viewport,
    axes_layers,
    panel_size,
    text_layer,
    text_width,
    visible,
)
from lessons_lib.views.edges import arrowheads, at_edge, outside, passing
from lessons_lib.views.scene import (
    Area,
    Arrow,
    Band,
    Curve,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Shade,
    Stroke,
    Text,
)
from lessons_lib.views.shapes import GAP

Sheet = dict[str, Any]  # a width, a height and the layers on it
NOTHING = np.empty((0, 2))
OUTLINES = {  # of markers with radius 1; a circle needs none
    "circle": None,
    "ring": None,
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "triangle": [(0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    "cross": [(0, 0), (1, 1), (-1, -1), (0, 0), (1, -1), (-1, 1)],
}
# Where a label may stand, best first: eight sides close by, and the same a little further off.
SIDES = np.array([(1, -1), (1, 0), (-1, -1), (0, -1), (1, 1), (-1, 0), (0, 1), (-1, 1)] * 2)
ROOM = (np.where(SIDES.all(axis=1), 7, 12) + np.repeat([0, 12], 8))[:, None]
PREFERENCE = 0.15 * np.arange(len(SIDES))
CELL = 3  # pixels
# A term has no Chinese, and spaces only within brackets. An equation is terms joined by operators.
TERM = r"(?:\([^()\n⺀-\uffff]{,40}\)|[^\s⺀-\uffff])+"
TERMS = re.compile(rf"{TERM}(?: [=+−×/·<>≤≥≈≠→∈] {TERM})*")


def _layer(mark: Mark, xy: Matrix) -> Layer:
    layer = {"kind": "path", "xy": xy, "colour": mark.colour, "alpha": mark.alpha, "key": mark.key}
    if isinstance(mark, Points):
        radius = np.broadcast_to(mark.size, len(xy))
        layer |= {"kind": "dots", "radius": radius, "outline": OUTLINES[mark.shape]}
        layer["width"] = 2 if mark.shape in ("ring", "cross") else 0
    elif isinstance(mark, Stroke):
        layer |= {"width": mark.width, "dash": mark.dash}
    return layer  # a layer with no width is filled


def _levels(viewport: Viewport, w: Any, b: float, levels: list[float]) -> Matrix:
    """The two ends, well outside the viewport, of each line w·x + b = level. Never from a slope."""
    scale, shift = viewport.affine
    normal = np.asarray(w, dtype=float) / scale
    length, centre = np.hypot(*normal), np.array([viewport.width, viewport.height]) / 2
    if not (0 < length < np.inf and np.isfinite(b)):
        return NOTHING
    reach = np.hypot(viewport.width, viewport.height)
    away = np.clip((np.array(levels) - b - normal @ (centre - shift)) / length, -reach, reach)
    unit = normal / length
    along = reach * np.array([[-unit[1], unit[0]], [unit[1], -unit[0]]])
    return (centre + away[:, None, None] * unit + along).reshape(-1, 2)


def _arrow(mark: Arrow, start: Any, end: Any) -> list[Layer]:
    length = np.hypot(*(end - start))
    head = (end - start) / max(length, 1e-9) * min(7 + 2.2 * mark.width, 0.6 * length)
    side = 0.42 * np.array([-head[1], head[0]])
    tip = _layer(mark, np.array([end, end - head + side, end - head - side]))
    return [_layer(mark, np.array([start, end - 0.8 * head])), tip | {"width": 0}]


def _layers(mark: Mark, viewport: Viewport) -> list[Layer]:
    match mark:
        case Points() | Curve() | Area():
            return [_layer(mark, viewport.pixels(mark.xy))]
        case Line():
            return [_layer(mark, _levels(viewport, mark.w, mark.b, [0.0]))]
        case Band():
            ends = _levels(viewport, mark.w, mark.b, [mark.low, mark.high])
            return [_layer(mark, np.r_[ends[:2], ends[:1:-1]])]
        case Arrow():
            return _arrow(mark, viewport.pixels(mark.start)[0], viewport.pixels(mark.end)[0])
    return []


def _ink(layers: list[Layer], viewport: Viewport) -> Matrix:
    """How much ink lies above and to the left of each corner of a coarse grid."""
    dots, lines = [NOTHING], [NOTHING]
    for layer in layers:
        if layer["kind"] == "dots":
            dots += [layer["xy"]] * 3
        elif layer.get("width") and layer["alpha"] > 0.4 and len(layer["xy"]) < 600:
            lines += [layer["xy"], GAP]
    xy = np.concatenate(lines)
    starts, moves = xy[:-1], np.diff(xy, axis=0)
    counts = np.fmin(np.fmax(abs(moves).max(axis=1) // 7 + 1, 0), 300).astype(int)  # NaN: none
    segment = np.repeat(np.arange(len(counts)), counts)
    t = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment]) / counts[segment]
    x, y = np.concatenate([*dots, starts[segment] + t[:, None] * moves[segment]]).T // CELL + 1
    rows, columns = viewport.height // CELL + 3, viewport.width // CELL + 3
    cells = (y * columns + x)[(x > 0) & (x < columns) & (y > 0) & (y < rows)].astype(int)
    return np.bincount(cells, minlength=rows * columns).reshape(rows, -1).cumsum(0).cumsum(1)


def _places(
    at: Matrix, half: Matrix, beside: Mask, layers: list[Layer], viewport: Viewport
) -> Matrix:
    """For labels of these half-sizes, the places that cover least ink and no other label."""
    corner, far_corner = np.reshape(viewport.inside, (2, 2))
    reach = half[:, None]
    spots = at[:, None] + SIDES * (reach + ROOM)
    spots = np.clip(spots, corner + reach + 2, far_corner - reach - 2)
    ink = _ink(layers, viewport)
    box = np.clip(
        (spots + np.array([-reach - 3, reach + 6])) // CELL, 0, np.subtract(ink.shape[::-1], 1)
    )
    (left, top), (right, bottom) = box.astype(int).transpose(0, 3, 1, 2)
    cost = ink[bottom, right] - ink[top, right] - ink[bottom, left] + ink[top, left]
    cost = cost + 5 * (abs(spots - at[:, None]) < reach + 5).all(axis=2) + PREFERENCE
    places = at.copy()
    for k in np.argsort(beside, kind="stable"):  # labels that cannot move come first
        if beside[k]:
            places[k] = spots[k, cost[k].argmin()]
        cost += 50 * (abs(spots - places[k]) < reach + half[k] + 2).all(axis=2)
    return places


def _labels(texts: list[Text], at: Matrix, layers: list[Layer], viewport: Viewport) -> list[Layer]:
    """Each text at or beside its pixel. One that belongs outside stands beside its arrowhead."""
    seen: Any = np.isfinite(at).all(axis=1)
    texts, at = list(compress(texts, seen)), at[seen]
    beside = np.array([text.beside for text in texts], dtype=bool) | outside(at, viewport)
    if beside.any():
        half = np.array([(text_width(text.text, text.size), text.size) for text in texts]) / 2
        at = _places(at_edge(at, viewport), half, beside, layers, viewport)
    return [
        text_layer(xy, [t.text], t.size, t.colour, alpha=t.alpha, halo=halo, key=t.key)
        for t, xy, halo in zip(texts, at, beside.tolist(), strict=True)
    ]


def _named_pixels(mark: Mark, layers: list[Layer], viewport: Viewport) -> Matrix:
    """The places that a reader will look for, since the legend names them."""
    match mark if mark.label else None:
        case Points():
            return layers[0]["xy"]
        case Arrow():
            return layers[1]["xy"][:1]
        case Line():
            return passing(layers[0]["xy"], viewport)
    return NOTHING


def _marks(marks: Sequence[Mark], viewport: Viewport) -> list[Layer]:
    """The marks' layers, then arrowheads for what is named but lies outside, then the labels."""
    texts = [mark for mark in marks if isinstance(mark, Text) and mark.text]
    at = viewport.pixels([np.ravel(text.xy) for text in texts])
    away = np.flatnonzero(outside(at, viewport))
    edges = [arrowheads(at[[k]], viewport, texts[k].colour) for k in away]
    drawn, handles = [], []
    for mark in marks:
        layers = _layers(mark, viewport)
        drawn += [layer | {"clip": True} for layer in layers]
        named = _named_pixels(mark, layers, viewport)
        if isinstance(mark, Handles):  # one that lies outside can be grabbed by its arrowhead
            named = viewport.pixels(mark.xy)
            ids = np.arange(len(named)) if mark.ids is None else np.asarray(mark.ids)
            xy = at_edge(named, viewport)
            handles.append({"kind": "handles", "name": mark.name, "xy": xy, "ids": ids})
        if len(named) and (lost := outside(named, viewport)).any():
            # A handle's arrowhead lies under that of its point, which has the telling colour.
            place = len(edges) if mark.label else 0
            edges.insert(place, arrowheads(named[lost], viewport, mark.colour))
            if len(named) == 1 and mark.label:
                texts.append(Text((), mark.label, size=14, colour=mark.colour))
                at = np.r_[at, named]
    return drawn + edges + _labels(texts, at, drawn, viewport) + handles


def _sheet(panel: Panel, part: float) -> Sheet:
    viewport = Viewport(visible(panel.box, part) if panel.equal else panel.box, *panel_size(part))
    titles = (panel.title, panel.xlabel, panel.ylabel)
    axes = axes_layers(viewport, titles, panel.xticks, panel.yticks)
    return {
        "width": viewport.width,
        "height": viewport.height,
        "inside": viewport.inside,
        "affine": viewport.affine,
        "layers": axes + _marks(panel.marks, viewport),
    }


def _swatch(mark: Mark) -> Sheet:
    """A mark's sample in the legend."""
    if isinstance(mark, Arrow):
        layers = _arrow(mark, np.array([1, 10]), np.array([27, 10]))
    elif isinstance(mark, Shade):
        patch = _layer(mark, np.array([(4, 3), (24, 3), (24, 17), (4, 17)]))
        layers = [patch | {"alpha": max(mark.alpha, 0.2)}]
    elif isinstance(mark, Points):
        size = 7.0 if mark.shape == "ring" else 5.0
        sample = Points([], mark.shape, size, colour=mark.colour, alpha=mark.alpha)
        layers = [_layer(sample, np.array([(14, 10)]))]
    else:
        layers = [_layer(mark, np.array([(1, 10), (27, 10)]))]
    return {"width": 28, "height": 20, "layers": layers, "label": mark.label}


def phrases(caption: str) -> list[str]:
    """The caption in pieces. Every second one is an equation, within which no line should break."""
    spans = [match.span() for match in TERMS.finditer(caption) if " " in match[0]]
    cuts = [0, *(end for span in spans for end in span), len(caption)]
    return [caption[start:end] for start, end in pairwise(cuts)]


def lay_out(scene: Scene) -> dict[str, Any]:
    """The scene as sheets: one for each panel, and one for each entry of the legend."""
    total = sum(panel.share for panel in scene.panels)
    entries: dict[str, Mark] = {}
    for mark in (mark for panel in scene.panels for mark in panel.marks if mark.label):
        entries.setdefault(mark.label, mark)
    return {
        "panels": [_sheet(panel, panel.share / total) for panel in scene.panels],
        "legend": [_swatch(mark) for mark in entries.values()],
        "caption": scene.caption,
        "phrases": phrases(scene.caption),
    }
