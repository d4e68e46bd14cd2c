"""All the geometry: from a scene's marks to layers in pixels, which a renderer only paints."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, pairwise
from math import hypot, inf, isfinite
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
    Stroke,
    Text,
)
from lessons_lib.views.shapes import GAP

Plate = dict[str, Any]  # a width, a height and the layers on it
NOTHING = np.empty((0, 2))
OUTLINES = {  # of markers with radius 1; a circle needs none
    "circle": None,
    "ring": None,
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "frame": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9), (-0.9, -0.9)),
    "diamond": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "triangle": ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    "cross": ((0, 0), (1, 1), (-1, -1), (0, 0), (1, -1), (-1, 1)),
}
# Where a label may stand, best first: eight sides close by, and the same a little further off.
SIDES = np.array([(1, -1), (1, 0), (-1, -1), (0, -1), (1, 1), (-1, 0), (0, 1), (-1, 1)] * 2)
ROOM = (np.where(SIDES.all(axis=1), 7, 12) + np.repeat([0, 12], 8))[:, None]
PREFERENCE = 0.15 * np.arange(len(SIDES))
CELL = 3  # pixels
# A term has no Chinese, and spaces only within brackets. An equation is terms joined by operators.
TERM = r"(?:\([^()\n⺀-\uffff]{,40}\)|\[[^][\n⺀-\uffff]{,40}\]|[^\s⺀-\uffff])+"
TERMS = re.compile(rf"{TERM}(?: [=+−×/·<>≤≥≈≠→∈] {TERM})*")


def _style(mark: Mark) -> dict[str, Any]:
    """How a mark is painted, wherever it lies. With no width, it is filled."""
    style = {"kind": "path", "colour": mark.colour, "alpha": mark.alpha, "key": mark.key}
    if isinstance(mark, Points):
        width = 2 if mark.shape in ("ring", "frame", "cross") else 0
        return style | {"kind": "dots", "outline": OUTLINES[mark.shape], "width": width}
    return style | {"width": mark.width, "dash": mark.dash} if isinstance(mark, Stroke) else style


def _levels(mark: Line | Band, levels: list[float], viewport: Viewport) -> Matrix:
    """The two ends, well outside the viewport, of each line w·x + b = level. Never from a slope.

    The second line runs back, so that the four ends go round the band between the lines.
    """
    (w1, w2), ((sx, sy), (dx, dy)) = np.asarray(mark.w, float).ravel().tolist(), viewport.affine
    u, v, x, y = w1 / sx, w2 / sy, viewport.width / 2, viewport.height / 2  # the normal, the centre
    length, reach, score = hypot(u, v), 2 * hypot(x, y), u * (x - dx) + v * (y - dy) + float(mark.b)
    if not (0 < length < inf and isfinite(score)):
        return NOTHING
    u, v, ends = u / length, v / length, []
    for level, along in zip(levels, (reach, -reach), strict=False):
        away = min(max((level - score) / length, -reach), reach)
        ends += [(x + away * u - t * v, y + away * v + t * u) for t in (along, -along)]
    return np.array(ends)


def _arrow(style: dict[str, Any], start: Sequence[float], end: Sequence[float]) -> list[Layer]:
    """Its shaft, and its head."""
    (x, y), dx, dy = end, end[0] - start[0], end[1] - start[1]
    part = min((7 + 2.2 * style["width"]) / max(hypot(dx, dy), 1e-9), 0.6)  # the head's, of it all
    u, v = part * dx, part * dy
    shaft = [start, (x - 0.8 * u, y - 0.8 * v)]
    head = [end, (x - u - 0.42 * v, y - v + 0.42 * u), (x - u + 0.42 * v, y - v - 0.42 * u)]
    return [Layer(style, xy=np.array(shaft)), Layer(style, xy=np.array(head), width=0)]


def _layers(mark: Mark, viewport: Viewport) -> tuple[list[Layer], Matrix]:
    """A mark's layers, and the places that a reader will look for if the legend names it."""
    style = _style(mark) | {"clip": True}
    match mark:
        case Points():
            xy = viewport.pixels(mark.xy)
            return [Layer(style, xy=xy, radius=np.zeros(len(xy)) + mark.size)], xy
        case Curve() | Area():
            return [Layer(style, xy=viewport.pixels(mark.xy))], NOTHING
        case Band():
            return [Layer(style, xy=_levels(mark, [mark.low, mark.high], viewport))], NOTHING
        case Line():
            ends = _levels(mark, [0.0], viewport)
            return [Layer(style, xy=ends)], passing(ends, viewport) if len(ends) else NOTHING
        case Arrow():
            ends = viewport.pixels([np.ravel(mark.start), np.ravel(mark.end)])
            return _arrow(style, *ends.tolist()), ends[1:]
    return [], NOTHING


def _ink(layers: list[Layer], viewport: Viewport) -> Matrix:
    """How much ink lies above and to the left of each corner of a coarse grid."""
    dots, lines = [NOTHING], [NOTHING]
    for layer in layers:
        if layer["kind"] == "dots":
            dots += [layer["xy"]] * 3
        elif layer.get("width") and layer["alpha"] > 0.4 and len(layer["xy"]) < 600:
            lines += [layer["xy"], GAP]
    xy = np.concatenate(lines)
    moves = xy[1:] - xy[:-1]
    counts = np.fmin(np.fmax(np.maximum(*abs(moves).T) // 7 + 1, 0), 300).astype(int)  # NaN: none
    segment = np.arange(len(counts)).repeat(counts)
    t = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment]) / counts[segment]
    x, y = np.floor(np.concatenate([*dots, xy[segment] + t[:, None] * moves[segment]]).T / CELL) + 1
    rows, columns = viewport.height // CELL + 3, viewport.width // CELL + 3
    cells = (y * columns + x)[(x > 0) & (x < columns) & (y > 0) & (y < rows)].astype(int)
    return np.bincount(cells, minlength=rows * columns).reshape(rows, -1).cumsum(0).cumsum(1)


def _both(holds: Any) -> Any:
    """Whether it holds for x and for y."""
    return holds[..., 0] & holds[..., 1]


def _places(at: Matrix, half: Matrix, beside: Mask, ink: Matrix, viewport: Viewport) -> Matrix:
    """For labels of these half-sizes, the places that cover least ink and no other label."""
    (corner, far_corner), reach = viewport.corners, half[:, None]
    spots = (at[:, None] + SIDES * (reach + ROOM)).clip(corner + reach + 2, far_corner - reach - 2)
    box = np.array([spots - reach - 3, spots + reach + 6]).astype(int) // CELL
    (left, top), (right, bottom) = box.clip(0, np.array(ink.T.shape) - 1).transpose(0, 3, 1, 2)
    cost = ink[bottom, right] - ink[top, right] - ink[bottom, left] + ink[top, left]
    cost = cost + 5 * _both(abs(spots - at[:, None]) < reach + 5) + PREFERENCE
    places = at.copy()
    for k in beside.argsort(kind="stable"):  # labels that cannot move come first
        if beside[k]:
            places[k] = spots[k, cost[k].argmin()]
        cost[_both(abs(spots - places[k]) < reach + (half[k] + 2))] += 50
    return places


def _labels(texts: list[Text], at: Matrix, layers: list[Layer], viewport: Viewport) -> list[Layer]:
    """Each text at or beside its pixel. One that belongs outside stands beside its arrowhead."""
    seen = _both(np.isfinite(at))
    texts, at = list(compress(texts, seen)), at[seen]
    beside = np.array([text.beside for text in texts], dtype=bool) | outside(at, viewport)
    if beside.any():
        half = np.array([(text_width(text.text, text.size), text.size) for text in texts]) / 2
        at = _places(at_edge(at, viewport), half, beside, _ink(layers, viewport), viewport)
    return [
        text_layer(xy, [t.text], t.size, t.colour, alpha=t.alpha, halo=halo, key=t.key)
        for t, xy, halo in zip(texts, at, beside.tolist(), strict=True)
    ]


def _marks(marks: Sequence[Mark], viewport: Viewport) -> list[Layer]:
    """The marks' layers, then arrowheads for what is named but lies outside, then the labels."""
    texts = [mark for mark in marks if isinstance(mark, Text) and mark.text]
    at = viewport.pixels([np.ravel(text.xy) for text in texts])
    named: list[tuple[Mark, Matrix]] = [(text, at[k : k + 1]) for k, text in enumerate(texts)]
    drawn, edges, handles = [], [], []
    for mark in marks:
        layers, xy = _layers(mark, viewport)
        drawn += layers
        if isinstance(mark, Handles):  # one that lies outside can be grabbed by its arrowhead
            xy = viewport.pixels(mark.xy)
            ids = np.arange(len(xy)) if mark.ids is None else np.asarray(mark.ids)
            handles.append(Layer(kind="handles", name=mark.name, xy=at_edge(xy, viewport), ids=ids))
            named.insert(0, (mark, xy))  # under its point's arrowhead, which has the telling colour
        elif mark.label:
            named.append((mark, xy))

    if outside(np.concatenate([NOTHING, *(xy for _, xy in named)]), viewport).any():
        for mark, xy in named:
            if (lost := outside(xy, viewport)).any():
                edges.append(arrowheads(xy[lost], viewport, mark.colour))
                if len(xy) == 1 and mark.label:
                    texts.append(Text((), mark.label, size=14, colour=mark.colour))
                    at = np.r_[at, xy]
    return drawn + edges + _labels(texts, at, drawn, viewport) + handles


def _plate(panel: Panel, part: float) -> Plate:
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


@lru_cache(maxsize=256)
def _sample(form: str, /, **style: Any) -> list[Layer]:
    """How the legend shows a mark of this form and style."""
    if form == "Arrow":
        return _arrow(style, (1, 10), (27, 10))
    if form in ("Area", "Band"):
        patch = np.array([(4, 3), (24, 3), (24, 17), (4, 17)])
        return [Layer(style, xy=patch, alpha=max(style["alpha"], 0.2))]
    if form in OUTLINES:
        radius = np.array([7 if form in ("ring", "frame") else 5])
        return [Layer(style, xy=np.array([(14, 10)]), radius=radius)]
    return [Layer(style, xy=np.array([(1, 10), (27, 10)]))]


def _swatch(mark: Mark) -> Plate:
    form = mark.shape if isinstance(mark, Points) else type(mark).__name__
    return {"width": 28, "height": 20, "layers": _sample(form, **_style(mark)), "label": mark.label}


def phrases(caption: str) -> list[str]:
    """The caption in pieces. Every second one is an equation, within which no line should break."""
    spans = [match.span() for match in TERMS.finditer(caption) if " " in match[0]]
    cuts = [0, *(end for span in spans for end in span), len(caption)]
    return [caption[start:end] for start, end in pairwise(cuts)]


def lay_out(scene: Scene) -> dict[str, Any]:
    """The scene as plates: one for each panel, and one for each entry of the legend."""
    total = sum(panel.share for panel in scene.panels)
    entries: dict[str, Mark] = {}
    for mark in (mark for panel in scene.panels for mark in panel.marks if mark.label):
        entries.setdefault(mark.label, mark)
    return {
        "panels": [_plate(panel, panel.share / total) for panel in scene.panels],
        "legend": [_swatch(mark) for mark in entries.values()],
        "caption": scene.caption,
        "phrases": phrases(scene.caption),
    }
