"""Marks that lessons share. `perceptron`, `margin` and `projection` hold those of one topic."""

from lessons_lib.views.shapes.basic import (
    GAP,
    bars,
    classes,
    feet,
    fitted_box,
    hyperplane,
    matrix,
    numbered,
    plane,
    point_names,
    segments,
)
from lessons_lib.views.shapes.field import Field

__all__ = [
    "GAP", "Field", "bars", "classes", "feet", "fitted_box", "hyperplane", "matrix", "numbered",
    "plane", "point_names", "segments",
]  # fmt: skip
