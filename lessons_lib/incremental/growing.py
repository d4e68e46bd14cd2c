"""An array that grows with a stream, without being copied for each batch."""

from typing import Any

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
