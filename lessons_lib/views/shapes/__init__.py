"""Marks that lessons share. `perceptron`, `margin` and `projection` hold those of one topic."""

from lessons_lib.views.shapes.basic import (
    GAP,
    bars,
    circle,
    classes,
    feet,
    fitted_box,
    halo,
    hyperplane,
    joined,
    matrix,
    numbered,
    plane,
    point_names,
    segments,
    traced,
    unit_vector,
)
from lessons_lib.views.shapes.field import Field

__all__ = [
    "GAP", "Field", "bars", "circle", "classes", "unit_vector", "feet", "fitted_box", "halo",
    "hyperplane", "joined", "matrix", "numbered", "plane", "point_names", "segments", "traced",
]  # fmt: skip
