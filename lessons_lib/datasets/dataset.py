"""The one form in which every data set arrives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessons_lib.checks import Indices, Mask, Matrix


@dataclass(frozen=True, eq=False)
class FileRows:
    """Every row of a file, used or not, so that each can be given a prediction."""

    numbers: Indices  # as a spreadsheet shows them
    used: Mask  # the rows that the data set has
    X: Matrix  # NaN in a missing cell
    labels: NDArray[Any]  # None where there is none
    ids: dict[str, Any]  # the cells of the columns that may tell whose row it is


@dataclass(frozen=True, eq=False)
class Dataset:
    """Points, their labels, and what a reader should know about them. Unpacks as `X, y`."""

    X: Matrix
    y: NDArray[Any]
    feature_names: list[str]
    notes: list[str] = field(default_factory=list)
    groups: NDArray[Any] | None = None  # rows of one group belong on one side of a split
    rows: NDArray[Any] | None = None  # each point's row number in the file that it came from
    name: str = ""
    file: FileRows | None = None

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.X, self.y))

    def with_gaps(self) -> Matrix:
        """X with NaN in each cell that was filled, to fill again from training rows alone."""
        if self.file is None:
            return self.X
        read = self.file.X[self.file.used]
        return np.where(np.isnan(read), np.nan, self.X) if read.shape == self.X.shape else self.X
