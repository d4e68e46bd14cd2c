"""The one form in which every data set arrives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from lessons_lib.checks import Matrix


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points, their labels, and what a reader should know about them. Unpacks as `X, y`."""

    X: Matrix
    y: NDArray[Any]
    feature_names: list[str]
    notes: list[str] = field(default_factory=list)
    groups: NDArray[Any] | None = None  # rows of one group belong on one side of a split
    rows: NDArray[Any] | None = None  # each point's row number in the file that it came from

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.X, self.y))
