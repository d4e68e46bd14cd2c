"""One's own points, to drag, add and remove, under each method's stepped picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix
from lessons_lib.language import tr
from lessons_lib.perceptron import MAX_UPDATES
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice, Drag
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Animation, Band, Box, Handles, Mark, Scene, Text
from lessons_lib.views.shapes import classes, fitted_box, numbered, plane
from lessons_lib.views.shapes.perceptron import MOST_FRAMES
from lessons_lib.worked.given import MOST_POINTS, Refusal, labelled_points
from lessons_lib.worked.methods import solve
from lessons_lib.worked.pictures import animation, in_plane
from lessons_lib.worked.solution import Solution

TRAY = 0.14  # of the panel's width


@dataclass(frozen=True, eq=False)
class Placing(Drag):
    """A row is a place and a turn. A point that comes in over `edge` takes the last turn."""

    edge: float = np.inf

    def after(self, value: Any, handle: int, xy: Sequence[float]) -> Any:
        moved = np.c_[super().after(value[:, :2], handle, xy), value[:, 2]]
        if moved[handle, 0] < self.edge <= value[handle, 0]:
            moved[handle, 2] = value[:, 2].max() + 1
        return moved


class Sheet(Demo):
    """A widget whose `points` and `working()` are those on view.

    The drag control has a row for each typed point, and spare rows for each class. A row is in
    play unless it lies in the tray at the right, so dragging also adds and removes.
    """

    def __init__(self, X: Any, y: Any) -> None:
        self.typed, labels = labelled_points(X, y)
        if self.typed.shape[1] > 2:
            raise Refusal(
                "这幅图只能画直线上或平面上的点。更高维的点请直接交给 solve。",
                "This picture is for points of a line or a plane. Give others to solve itself.",
            )
        xy = in_plane(self.typed)
        size = np.ptp(xy, axis=0).max() or 4.0
        self.box = _with_room(fitted_box(xy, xy - 0.2 * size, xy + 0.2 * size))
        left, right, bottom, top = self.box
        self.edge = right - TRAY * (right - left)
        across, height = (self.edge + right) / 2, top - bottom
        self.homes = {1: (across, bottom + 0.7 * height), -1: (across, bottom + 0.45 * height)}
        self.labels = np.array([*map(int, labels), *[1, -1] * MOST_POINTS])
        self.start = np.r_[xy, [self.homes[label] for label in self.labels[len(xy) :]]]
        turns = np.arange(len(self.start))
        methods = {
            tr("感知机", "perceptron"): "perceptron",
            tr("对偶形式", "dual form"): "dual",
            tr("最大间隔", "margin"): "margin",
            "SMO": "smo",
            "Fisher": "fisher",
            tr("预选取", "preselection"): "preselect",
        }
        penalties = {"∞": None, "1": "1", "1/2": "1/2", "1/10": "1/10"}
        super().__init__(
            self._animation,
            tr("你自己的例子", "Your own example"),
            method=Choice(tr("方法", "method"), methods),
            C=Choice(tr("C（最大间隔、SMO）", "C (margin, SMO)"), penalties),
            xy=Placing(np.c_[self.start, turns], step=_grid(size, self.typed), edge=self.edge),
        )

    @property
    def points(self) -> tuple[list[Any], list[int]]:
        """X and y as they now stand, ready for `solve`."""
        return self._points(self.values["xy"])

    def working(self) -> Solution:
        """The full working of the points, the method and the C on view."""
        return self._solved(**self.values, max_updates=MAX_UPDATES)

    def _in_play(self, xy: Matrix) -> list[int]:
        """The rows outside the tray, in the order of their numbers."""
        return [row for row in xy[:, 2].argsort().tolist() if xy[row, 0] < self.edge]

    def _points(self, xy: Matrix) -> tuple[list[Any], list[int]]:
        """A point that has not moved stays exactly as typed."""
        rows, d = self._in_play(xy), self.typed.shape[1]
        X = [self.typed[i] if (xy[i, :2] == self.start[i]).all() else xy[i, :d] for i in rows]
        return [tuple(x.tolist()) for x in X], self.labels[rows].tolist()

    def _solved(self, method: str, C: Any, xy: Matrix, max_updates: int) -> Solution:
        X, y = self._points(xy)
        if not X:
            raise Refusal("请从右边拖几个点进来。", "Drag some points in from the right.")
        if method in ("perceptron", "dual"):
            return solve(X, y, method, max_updates=max_updates)
        return solve(X, y, method, C=C) if method in ("margin", "smo") else solve(X, y, method)

    def _tray(self, xy: Matrix, placed: Matrix) -> list[Mark]:
        """The tray with a spare point of each class, and a handle on every point."""
        playing, waiting = self._in_play(xy), xy[:, 0] >= self.edge
        spares = [int(np.argmax(waiting & (self.labels == label))) for label in self.homes]
        spares = spares if len(playing) < MOST_POINTS else []
        homes = np.array(list(self.homes.values()))[: len(spares)]
        homes[:, 0] = np.minimum(homes[:, 0], xy[spares, 0])  # arrow keys take it out by steps
        (across, _), (_, _, bottom, top) = self.homes[1], self.box
        words = {0.9: tr("拖出添加", "add"), 0.15: tr("拖回删除", "remove")}
        return [
            Band((1, 0), -self.edge, colour="paper", alpha=1),
            Band((1, 0), -self.edge, colour="muted", alpha=0.15),
            *(
                Text((across, bottom + share * (top - bottom)), text, False, 14, colour="muted")
                for share, text in words.items()
            ),
            *classes(homes, self.labels[spares], ("", ""), size=5.5),
            Handles("xy", np.r_[placed, homes], [*playing, *spares]),
        ]

    def _animation(self, method: str, C: Any, xy: Matrix) -> Animation:
        X, y = self._points(xy)
        placed = in_plane(np.reshape(X, (-1, self.typed.shape[1])))
        try:  # a drag cannot wait for more updates than can be stepped through
            steps = animation(self._solved(method, C, xy, max_updates=MOST_FRAMES), self.box)
        except ValueError as refusal:  # the points stay, so that she can mend them
            bare = Scene([plane([*classes(placed, y), *numbered(placed)], self.box)], str(refusal))
            steps = Animation(1, lambda k: bare, opening=-1)
        tray = self._tray(xy, placed)

        def scene(k: int) -> Scene:
            drawn = steps.scene(k)
            (panel,) = drawn.panels
            return Scene([replace(panel, marks=[*panel.marks, *tray])], drawn.caption)

        return replace(steps, scene=scene)


def _with_room(box: Box) -> Box:
    """All that a panel shows of a box, once it is widened for the tray."""
    return visible(box._replace(right=box.left + (box.right - box.left) / (1 - TRAY)))


def _grid(size: float, typed: Any) -> float:
    """The step of a drag: whole numbers for small whole points, and else a power of ten to suit."""
    step = 10.0 ** np.floor(np.log10(size / 2))
    return max(step, 1.0) if all(x.denominator == 1 for x in typed.flat) else step
