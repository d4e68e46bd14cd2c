"""The course's data. Each function returns a `Dataset` whose labels are +1 and -1."""

from lessons_lib.datasets.dataset import Dataset
from lessons_lib.datasets.measured import iris, musk
from lessons_lib.datasets.synthetic import (
    circles,
    clouds,
    example_2_1,
    exercise_7_2,
    moons,
    ndc,
    xor,
)

__all__ = [
    "Dataset",
    "circles",
    "clouds",
    "example_2_1",
    "exercise_7_2",
    "iris",
    "moons",
    "musk",
    "ndc",
    "xor",
]
