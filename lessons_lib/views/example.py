"""The points that a widget shows: its lesson's, or a few of the reader's own."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs
from lessons_lib.datasets.dataset import Dataset
from lessons_lib.language import tr
from lessons_lib.separability import is_separable
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Box, Scene
from lessons_lib.views.shapes import classes, fitted_box, numbered, plane
from lessons_lib.views.shapes.own import own_points


class Example(NamedTuple):
    """Labelled points in the plane, and the axes for them."""

    X: Matrix
    y: Signs
    box: Box
    own: bool = False  # the reader gave them

    @classmethod
    def of(cls, dataset: Dataset, box: Box) -> "Example":
        return cls(dataset.X, dataset.y, box)

    @property
    def unit(self) -> float:
        """The power of ten that is to these points what 1 is to the book's."""
        return float(10.0 ** np.floor(np.log10(np.ptp(self.X, axis=0).max() / 1.5)))

    @property
    def inseparable(self) -> bool:
        return self.own and not is_separable(self.X, self.y)

    def without_a_line(self, title: str) -> Demo:
        """What a widget that needs separable classes shows when these are not."""
        marks = [*classes(self.X, self.y), *numbered(self.X)]
        caption = tr(
            "这些点线性不可分，没有哪条直线能把两类分开。请移动或删去几个点。",
            "No line separates these points. Move or remove some of them.",
        )
        return Demo(lambda: Scene([plane(marks, self.box)], caption), title)


def example(X: ArrayLike | None, y: ArrayLike | None, preset: Example) -> Example:
    """The reader's points, checked and with axes to fit. If she gave none, the preset."""
    if X is None and y is None:
        return preset
    X, y = own_points(X, y)
    spread = np.ptp(X, axis=0).max()
    if not spread:
        raise ValueError(tr("所有的点都重合了。", "All the points are at one place."))
    if not 0.001 <= spread <= 10_000 or abs(X).max() > 10_000 * spread:
        raise ValueError(
            tr(
                "这些点的跨度应在 0.001 到 10000 之间，到原点的距离不超过跨度的 10000 倍。"
                "请换个单位，或减去均值。",
                "The points must span between 0.001 and 10,000, within 10,000 spans of the origin. "
                "Change their unit, or subtract their mean.",
            )
        )
    return Example(X, y, fitted_box(X), own=True)


def check_solver(solver: object) -> None:
    """For a widget whose first argument is the lesson's function, and not X."""
    if not callable(solver):
        raise ValueError(
            tr(
                "这幅图的第一个参数是求解的函数。自己的点请写成 X=…, y=…。",
                "This widget's first argument is the solver. Pass your points as X=…, y=….",
            )
        )
