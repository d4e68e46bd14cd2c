"""What grows with a stream, at a cost that depends on the batch alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Growing:
    """`values` never change: `plus` makes a longer array, in spare room behind this one.

    So a batch that is refused or interrupted damages nothing, nor does a copy that goes on.
    """

    def __init__(self, values: NDArray[Any], room: NDArray[Any] | None = None):
        self.values, self._room = values, room

    def plus(self, rows: NDArray[Any]) -> "Growing":
        """These values and then `rows`."""
        start, end = len(self.values), len(self.values) + len(rows)
        room, self._room = self._room, None  # only one successor may write there
        if room is None or end > len(room):
            room = np.empty((2 * end, *rows.shape[1:]), rows.dtype)
            room[:start] = self.values
        room[start:end] = rows
        return Growing(room[:end], room)

    def __reduce__(self) -> tuple[Any, ...]:
        return Growing, (self.values,)  # a pickle leaves the spare room out


class Spread(NamedTuple):
    """The count, mean and variance of all the values in a stream."""

    size: int = 0
    mean: float = 0.0
    variance: float = 0.0

    def plus(self, values: NDArray[Any]) -> "Spread":
        new = values.size / (self.size + values.size)
        with np.errstate(all="ignore"):
            shift = values.mean() - self.mean
            within = (1 - new) * self.variance + new * values.var()
            between = (new * (1 - new) * shift) * shift
            return Spread(self.size + values.size, self.mean + new * shift, within + between)
