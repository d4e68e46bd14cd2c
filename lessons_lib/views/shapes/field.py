"""Contours and regions of a function of the plane."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Vector
from lessons_lib.views.scene import Area, Box, Curve
from lessons_lib.views.shapes.basic import joined


class Field:
    """A function of the plane, sampled once over a box. Give it `visible(box)` to fill a panel."""

    def __init__(self, f: Callable[[Matrix], Vector], box: Box, cells: int = 56) -> None:
        from contourpy import contour_generator  # most lessons never need it

        x1, x2 = np.meshgrid(
            np.linspace(box.left, box.right, cells), np.linspace(box.bottom, box.top, cells)
        )
        z = f(np.c_[x1.ravel(), x2.ravel()]).reshape(x1.shape)
        self._tracer: Any = contour_generator(x1, x2, z)

    def contour(self, *levels: float, **style: Any) -> Curve:
        """The curves f = level."""
        return Curve(joined(c for level in levels for c in self._tracer.lines(level)), **style)

    def region(self, low: float = 0.0, high: float = 1e300, **style: Any) -> Area:
        """The region low < f ≤ high."""
        polygons = zip(*self._tracer.filled(low, high), strict=True)
        return Area(joined(r for xy, cuts in polygons for r in np.split(xy, cuts[1:-1])), **style)
