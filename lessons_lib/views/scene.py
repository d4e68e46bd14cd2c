"""A picture as data: marks in a panel's own coordinates, panels in a scene, scenes in a film."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# Each colour's light and dark form. "plus" and "minus" belong to the two classes.
COLOURS = {
    "plus": ("#1565c0", "#64b5f6"),
    "minus": ("#d95f02", "#ffa24d"),
    "accent": ("#8e24aa", "#dd9bf0"),
    "good": ("#14804a", "#5fd39a"),
    "bad": ("#c9143c", "#ff6b85"),
    "ink": ("#1c1f24", "#eceff3"),
    "muted": ("#6b7280", "#9ca3af"),
    "grid": ("#e6e8ec", "#2c3037"),
    "paper": ("#ffffff", "#111111"),
}


class Box(NamedTuple):
    """The part of the plane that a panel shows."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, xy: ArrayLike, pad: float = 0.12) -> "Box":
        """The box that holds these points, with `pad` of its size to spare on each side."""
        low, high = np.min(xy, axis=0), np.max(xy, axis=0)
        room = pad * (high - low) + (high == low)
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)


@dataclass(frozen=True, eq=False)
class Mark:
    """What every mark may set. Marks are drawn in order, so later ones lie on top."""

    _: KW_ONLY
    colour: str = "ink"
    alpha: float = 1.0
    label: str = ""  # its entry in the legend, shown even when the mark is empty
    key: str = ""  # marks with one key in successive frames glide from one to the next


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """A circle, square, diamond, triangle, cross, ring or frame. `size` is a radius in pixels."""

    xy: ArrayLike
    shape: str = "circle"
    size: Any = 5.0  # one for all, or one a point


@dataclass(frozen=True, eq=False)
class Stroke(Mark):
    _: KW_ONLY
    width: float = 2.0
    dash: bool = False


@dataclass(frozen=True, eq=False)
class Curve(Stroke):
    """A line through the points in order. A row of NaN lifts the pen."""

    xy: ArrayLike


@dataclass(frozen=True, eq=False)
class Line(Stroke):
    """The whole line w·x + b = 0. With w = 0 there is none, and nothing is drawn."""

    w: ArrayLike
    b: float


@dataclass(frozen=True, eq=False)
class Arrow(Stroke):
    start: ArrayLike
    end: ArrayLike


@dataclass(frozen=True, eq=False)
class Shade(Mark):
    _: KW_ONLY
    alpha: float = 0.12


@dataclass(frozen=True, eq=False)
class Area(Shade):
    """Filled polygons, parted by rows of NaN. A hole runs the other way round."""

    xy: ArrayLike


@dataclass(frozen=True, eq=False)
class Band(Shade):
    """The region low ≤ w·x + b ≤ high: by default, the positive side of a line."""

    w: ArrayLike
    b: float
    low: float = 0.0
    high: float = np.inf


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Plain text, set in the clearest place beside `xy`, or with `beside=False` centred on it."""

    xy: ArrayLike
    text: str
    beside: bool = True
    size: float = 16.0


@dataclass(frozen=True, eq=False)
class Handles(Mark):
    """Places where the pointer control `name` can be grabbed. `ids` defaults to 0, 1, 2, …"""

    name: str
    xy: ArrayLike
    ids: ArrayLike | None = None


Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True, eq=False)
class Panel:
    """One pair of axes. With `equal`, the box grows to make their scales the same."""

    marks: Sequence[Mark]
    box: Box
    _: KW_ONLY
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    equal: bool = True
    xticks: Ticks | None = None  # (place, text) pairs; () for none; None for round numbers
    yticks: Ticks | None = None
    share: float = 1.0  # of the width, against the other panels


@dataclass(frozen=True, eq=False)
class Scene:
    """One to three panels, and lines of plain text that say in numbers what they show."""

    panels: Sequence[Panel]
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Animation:
    """`count` scenes for the player. `scene(k)` is called only when frame k is needed."""

    count: int
    scene: Callable[[int], Scene]
    opening: int = 0  # the frame shown first and saved as the picture; -1 is the last
