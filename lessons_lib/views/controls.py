"""What a student can move. A control is only a description; a `Demo` holds its present value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import dist
from typing import Any

import numpy as np

from lessons_lib.views.text import num

GridCell = Sequence[int]  # of a drag's grid, counted from the origin
NEARBY = 32  # cells


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced values for a slider, ends included."""
    return np.arange(low, high + step / 2, step).round(10).tolist()


def powers(low: float, high: float) -> list[float]:
    """Round values for a slider on a logarithmic scale: …, 1, 1.5, 2, 3, 5, 7, 10, …"""
    values = (float(f"{m}e{e}") for e in range(-9, 10) for m in (1, 1.5, 2, 3, 5, 7))
    return [value for value in values if low <= value <= high]


@dataclass(frozen=True, eq=False)
class Choice:
    """One of a few named options: `{text: value}`. It starts at `start`, or else at the first."""

    label: str
    options: Mapping[str, Any]
    start: Any = None

    @property
    def values(self) -> list[Any]:
        return list(self.options.values())

    @property
    def start_index(self) -> int:
        return 0 if self.start is None else self.values.index(self.start)


class Slider(Choice):
    """A choice among numbers, one of which is `start`. Each is shown with `unit` after it."""

    def __init__(self, label: str, values: Sequence[float], start: float, unit: str = "") -> None:
        super().__init__(label, {num(value, 6) + unit: value for value in values}, start)


@dataclass(frozen=True, eq=False)
class Pointer:
    """A control that is worked on the picture itself, at the `Handles` that bear its name.

    It goes back to `start` when the control named `follows` changes. `start` may then be a
    function of that control's value.
    """

    start: Any = ()
    follows: str = ""

    def first(self, values: Mapping[str, Any]) -> Any:
        return self.start(values[self.follows]) if callable(self.start) else self.start

    def after(self, value: Any, handle: int, xy: Sequence[float]) -> Any:
        """The value after `handle` was clicked or was dragged to `xy`."""
        raise NotImplementedError

    def next_places(self, cell: GridCell, before: GridCell) -> dict[str, Sequence[float]]:
        """Where a handle that came from one cell to another may be put next, likeliest first."""
        return {"0,0": (0, 0)}  # a click has no place


@dataclass(frozen=True, eq=False)
class Drag(Pointer):
    """Points that move on a grid of size `step`. The value is an array with one row a point."""

    step: float = 0.1

    def first(self, values: Mapping[str, Any]) -> Any:
        return np.array(super().first(values), dtype=float, ndmin=2)

    def after(self, value: Any, handle: int, xy: Sequence[float]) -> Any:
        moved = value.copy()
        moved[handle] = (np.round(np.divide(xy, self.step)) * self.step).round(10) + 0.0
        return moved

    def next_places(self, cell: GridCell, before: GridCell) -> dict[str, Sequence[float]]:
        """The hand may stay, or go on as it came: cells fill an ellipse with those two as foci."""
        onward = [2 * now - then for now, then in zip(cell, before, strict=True)]
        cells = product(*(range(k - 6, k + 7) for k in cell))
        likely = sorted(cells, key=lambda c: dist(c, cell) + dist(c, onward))[:NEARBY]
        return {f"{i},{j}": (i * self.step, j * self.step) for i, j in likely}


class Pick(Pointer):
    """The value is the id of the handle that was clicked last."""

    def after(self, value: Any, handle: int, xy: Sequence[float]) -> Any:
        return handle


class Clicks(Pointer):
    """The value is a tuple of the ids of all the handles clicked so far."""

    def after(self, value: Any, handle: int, xy: Sequence[float]) -> Any:
        return (*value, handle)
