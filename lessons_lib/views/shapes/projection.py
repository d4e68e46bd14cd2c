"""The paper's classes, their centres and a line to project on, as lessons 08 and 09 draw them."""

from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.views.scene import Line, Mark, Points, Text
from lessons_lib.views.shapes.basic import classes

Names = tuple[str, str]
CENTRES = ("m₁", "m₂")


def paper_classes(X: Matrix, y: Signs, **style: Any) -> list[Mark]:
    """The points, their classes numbered as in the paper."""
    names = tr("第 2 类 (+1)", "class 2 (+1)"), tr("第 1 类 (−1)", "class 1 (−1)")
    return classes(X, y, names, **style)[::-1]


def centres(m1: Any, m2: Any, names: Names = CENTRES) -> list[Mark]:
    """m₁ and m₂, outlined so that they stand out from a crowd."""
    return [
        Points([m1, m2], "diamond", 7, colour="paper"),
        Points([m1, m2], "diamond", 5),
        Text(m1, names[0]),
        Text(m2, names[1]),
    ]


def projection_line(w: Any, through: Any) -> Line:
    """The line that runs along w through a point."""
    across = np.array([-w[1], w[0]])
    return Line(across, -across @ through, colour="accent", label=tr("投影直线", "projection line"))
