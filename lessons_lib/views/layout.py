"""All the geometry: from a scene's marks to layers in pixels, which a renderer only paints."""

from typing import Any

import numpy as np

from lessons_lib.checks import Matrix
from lessons_lib.views.axes import (
    Frame,
    Layer,
    axes_layers,
    panel_size,
    text_layer,
    text_width,
    visible,
)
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
# Where a label may stand, best first.
SIDES = np.array([(1, -1), (1, 0), (-1, -1), (0, -1), (1, 1), (-1, 0), (0, 1), (-1, 1)])


def _layer(mark: Mark, xy: Matrix) -> Layer:
    layer = {"kind": "path", "xy": xy, "colour": mark.colour, "alpha": mark.alpha, "key": mark.key}
    if isinstance(mark, Points):
        radius = np.broadcast_to(mark.size, len(xy))
        layer |= {"kind": "dots", "radius": radius, "outline": OUTLINES[mark.shape]}
        layer["width"] = 2 if mark.shape in ("ring", "cross") else 0
    elif isinstance(mark, Stroke):
        layer |= {"width": mark.width, "dash": mark.dash}
    return layer  # a layer with no width is filled


def _levels(frame: Frame, w: Any, b: float, levels: list[float]) -> Matrix:
    """The two ends, well outside the frame, of each line w·x + b = level. Never from a slope."""
    scale, shift = frame.affine
    normal = np.asarray(w, dtype=float) / scale
    length, centre = np.hypot(*normal), np.array([frame.width, frame.height]) / 2
    if not (0 < length < np.inf and np.isfinite(b)):
        return NOTHING
    reach = np.hypot(frame.width, frame.height)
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


def _layers(mark: Mark, frame: Frame) -> list[Layer]:
    match mark:
        case Points() | Curve() | Area():
            return [_layer(mark, frame.pixels(mark.xy))]
        case Line():
            return [_layer(mark, _levels(frame, mark.w, mark.b, [0.0]))]
        case Band():
            ends = _levels(frame, mark.w, mark.b, [mark.low, mark.high])
            return [_layer(mark, np.r_[ends[:2], ends[:1:-1]])]
        case Arrow():
            return _arrow(mark, frame.pixels(mark.start)[0], frame.pixels(mark.end)[0])
    return []


def _obstacles(layers: list[Layer], frame: Frame) -> Matrix:
    """A sample of the ink that labels should avoid."""
    ink = [NOTHING]
    for layer in layers:
        xy = layer["xy"]
        if layer["kind"] == "dots":
            ink += [xy[:: len(xy) // 300 + 1]] * 3
        elif layer.get("width") and 1 < len(xy) < 600 and layer["alpha"] > 0.4:
            longest = np.nan_to_num(abs(np.diff(xy, axis=0))).max()
            t = np.linspace(0, 1, int(min(longest / 7, 600 / len(xy))) + 2)[:, None, None]
            ink.append((xy[:-1] * (1 - t) + xy[1:] * t).reshape(-1, 2))
    found = np.concatenate(ink)
    return found[((found > 0) & (found < (frame.width, frame.height))).all(axis=1)]


def _labels(texts: list[Text], layers: list[Layer], frame: Frame) -> list[Layer]:
    """Set each label where it covers the least ink, no other label and no edge."""
    corner, far_corner = np.reshape(frame.inside, (2, 2))
    ink = _obstacles(layers, frame) if any(text.beside for text in texts) else NOTHING
    taken, placed = np.empty((0, 4)), []
    for text in sorted(texts, key=lambda text: text.beside):
        at = frame.pixels(text.xy)[0]
        if not ((corner - 1 <= at) & (at <= far_corner + 1)).all():
            continue
        half = np.array([text_width(text.text, text.size), text.size]) / 2
        if text.beside:
            room = np.where(SIDES.all(axis=1), 7, 12)[:, None]
            spots = at + np.r_[SIDES * (half + room), SIDES * (half + room + 12)]
            spots = np.clip(spots, corner + half + 2, far_corner - half - 2)
            covers = (abs(spots[:, None] - np.r_[ink, [at] * 5]) < half + 5).all(axis=2)
            clashes = (abs(spots[:, None] - taken[:, :2]) < half + taken[:, 2:] + 2).all(axis=2)
            cost = covers.sum(axis=1) + 50 * clashes.sum(axis=1) + 0.15 * np.arange(len(spots))
            at = spots[cost.argmin()]
        taken = np.r_[taken, [[*at, *half]]]
        style = {"alpha": text.alpha, "halo": text.beside, "key": text.key}
        placed.append(text_layer(at, [text.text], text.size, text.colour, **style))
    return placed


def _sheet(panel: Panel, part: float) -> Sheet:
    frame = Frame(visible(panel.box, part) if panel.equal else panel.box, *panel_size(part))
    titles = (panel.title, panel.xlabel, panel.ylabel)
    drawn = [layer | {"clip": True} for mark in panel.marks for layer in _layers(mark, frame)]
    labels = _labels([mark for mark in panel.marks if isinstance(mark, Text)], drawn, frame)
    handles = [
        {"kind": "handles", "name": mark.name, "xy": xy, "ids": np.asarray(ids)}
        for mark in panel.marks
        if isinstance(mark, Handles)
        for xy in [frame.pixels(mark.xy)]
        for ids in [np.arange(len(xy)) if mark.ids is None else mark.ids]
    ]
    return {
        "width": frame.width,
        "height": frame.height,
        "inside": frame.inside,
        "affine": frame.affine,
        "layers": axes_layers(frame, titles, panel.xticks, panel.yticks) + drawn + labels + handles,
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
    }
