"""A panel's viewport: its size, the map from its coordinates to pixels, its grid and its titles.

Pixels run right and down from the panel's corner.
"""

import json
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix
from lessons_lib.views.scene import Box, Ticks
from lessons_lib.views.text import num

PAGE = 880  # the width that a notebook has on a 1366×768 projector
ALONE = (520, 372)  # a single panel, with its caption beside it
ROW_HEIGHT = 318  # several panels, with their caption below
LEFT, RIGHT, TOP, BOTTOM = 62, 12, 26, 44
FAR = 1e5  # pixels; what lies further off is drawn there


def _packed(array: Any) -> str:
    """Numbers as base64 of float32, to an eighth of a pixel, which compresses well."""
    return b64encode((np.rint(array * 8.0) / 8).astype("<f4").tobytes()).decode()


to_json = json.JSONEncoder(default=_packed, ensure_ascii=False, separators=(",", ":")).encode


class Layer(dict[str, Any]):
    """What every renderer draws: a "path", "dots" or "text" at `xy`. It never changes once made."""

    @cached_property
    def json(self) -> str:
        return to_json(self)


def panel_size(part: float) -> tuple[int, int]:
    """The size in pixels of a panel that has this part of its scene's width."""
    return ALONE if part == 1 else (int(PAGE * part), ROW_HEIGHT)


def visible(box: Box, part: float = 1.0) -> Box:
    """What an equal-axes panel really shows of the plane, when it has `part` of the width."""
    width, height = panel_size(part)
    shape = (width - LEFT - RIGHT) / (height - TOP - BOTTOM)
    half = max(box.right - box.left, (box.top - box.bottom) * shape) / 2
    x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    return Box(x - half, x + half, y - half / shape, y + half / shape)


@dataclass(frozen=True)
class Viewport:
    box: Box
    width: int
    height: int

    @cached_property
    def inside(self) -> tuple[int, int, int, int]:
        """The plotting area: left, top, right, bottom."""
        return LEFT, TOP, self.width - RIGHT, self.height - BOTTOM

    @cached_property
    def affine(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """(scale, shift), with pixel = scale · point + shift."""
        left, top, right, bottom = self.inside
        sx = (right - left) / (self.box.right - self.box.left)
        sy = (top - bottom) / (self.box.top - self.box.bottom)
        return (sx, sy), (left - sx * self.box.left, bottom - sy * self.box.bottom)

    @cached_property
    def corners(self) -> Matrix:
        """The plotting area's top left and bottom right."""
        return np.array(self.inside, dtype=float).reshape(2, 2)

    def pixels(self, xy: ArrayLike) -> Matrix:
        scale, shift = self.affine
        return np.minimum(np.maximum(np.asarray(xy).reshape(-1, 2) * scale + shift, -FAR), FAR)


def text_width(text: str, size: float) -> float:
    """A close guess, since the browser's font is not known here."""
    return size * sum(1.0 if c >= "⺀" else 0.3 if c in " .,()il" else 0.57 for c in text)


def text_layer(xy: ArrayLike, texts: list[str], size: float, colour: str, **more: Any) -> Layer:
    look = {"size": size, "colour": colour, "alpha": 1, "align": "center"} | more
    return Layer(look, kind="text", texts=texts, xy=np.asarray(xy).reshape(-1, 2))


def _round_ticks(low: float, high: float, step: float) -> Ticks:
    unit = 10 ** np.floor(np.log10(step))
    step = next(m * unit for m in (1, 2, 5, 10) if m * unit >= step * 0.999)
    places = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return tuple((x, num(x, max(0, -int(np.log10(unit))) + 1)) for x in places)


@lru_cache(maxsize=64)
def axes_layers(
    viewport: Viewport, titles: tuple[str, str, str], xticks: Ticks | None, yticks: Ticks | None
) -> list[Layer]:
    """The grid, the border, the tick labels and the titles (top, x, y)."""
    (left, top, right, bottom), ((sx, sy), (dx, dy)) = viewport.inside, viewport.affine
    if xticks is None:
        xticks = _round_ticks(*viewport.box[:2], 44 / sx)
    if yticks is None:  # equal axes get square cells
        yticks = _round_ticks(*viewport.box[2:], (44 if np.isclose(sx, -sy) else 30) / -sy)
    xs, ys = [sx * x + dx for x, _ in xticks], [sy * y + dy for y, _ in yticks]
    gap = (np.nan, np.nan)
    grid = [p for x in xs for p in ((x, top), (x, bottom), gap)]
    grid += [p for y in ys for p in ((left, y), (right, y), gap)]
    border = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    rule = {"kind": "path", "width": 1, "alpha": 1}
    middle = (left + right) / 2
    aside = max(9, left - 20 - max((text_width(t, 14) for _, t in yticks), default=0))
    return [
        Layer(rule, xy=np.reshape(grid, (-1, 2)), colour="grid"),
        Layer(rule, xy=np.array(border), colour="muted"),
        text_layer([(x, bottom + 12) for x in xs], [t for _, t in xticks], 14, "muted"),
        text_layer([(left - 5, y) for y in ys], [t for _, t in yticks], 14, "muted", align="right"),
        text_layer([(middle, 12), (middle, bottom + 32)], list(titles[:2]), 16, "ink"),
        text_layer((aside, (top + bottom) / 2), [titles[2]], 16, "ink", upright=True),
    ]
