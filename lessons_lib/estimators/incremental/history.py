"""What happened to each point in each batch."""

from collections.abc import Sequence
from copy import copy
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Indices
from lessons_lib.estimators.incremental.growing import Growing

NOBODY: Indices = np.arange(0)


class Batch(NamedTuple):
    """One batch. Each field is a sorted array of row numbers, counted from 0 over the stream.

    In the exact method, `preselected` is the selector's choice for the first model and, after it,
    the new rows that violate KKT. The other new rows are `dropped`: set aside, but still stored.
    `readmitted` are rows set aside, now or earlier, that KKT brought back and gave an α > 0.

    In the paper's steps, `preselected` is T₁, `dropped` are the rows, new or old, that are
    discarded for good, and `readmitted` is E₀ without the old support vectors.
    """

    new: Indices
    preselected: Indices = NOBODY
    dropped: Indices = NOBODY
    readmitted: Indices = NOBODY
    trained: Indices = NOBODY  # every row that SMO worked on; nobody if there was nothing to learn
    support: Indices = NOBODY  # the support vectors afterwards
    stored: Indices = NOBODY  # the rows that the model holds afterwards


Standing = tuple[Indices, Indices, Indices]  # last trained, support, and stored if rows can go
Packed = tuple[Batch, tuple[Indices, ...]]  # a batch, and its changes to the first two of those
START: tuple[int, Standing] = -1, (NOBODY, NOBODY, NOBODY)  # before batch 0


class History(Sequence[Batch]):
    """A sequence of `Batch` records that grows with the changes, not with batches × rows.

    `trained` and `support` are kept as differences from the last batch that trained, and `stored`
    follows from `new` and `dropped`. A batch is read by going there from the nearest one known.
    """

    _last_read = START

    def __init__(self, drops_for_good: bool):
        self._drops_for_good = drops_for_good
        self._records = Growing(np.empty(0, object))
        self._now = START[1]

    def plus(self, batch: Batch) -> "History":
        """One batch longer. Its `stored` is not read, nor its `support` if nobody was trained."""
        learned = (batch.trained, batch.support) if len(batch.trained) else ()
        changes = tuple(map(_toggle, self._now, learned))
        record, longer = (batch._replace(trained=NOBODY, support=NOBODY), changes), copy(self)
        longer._records = self._records.plus(np.fromiter([record], object))
        longer._now = self._across(self._now, record)
        return longer

    def __len__(self) -> int:
        return len(self._records.values)

    def __getitem__(self, index: Any) -> Any:
        k = range(len(self))[index]
        if isinstance(k, range):
            return [self[i] for i in k]
        known = START, self._last_read, (len(self) - 1, self._now)
        at, then = min(known, key=lambda place: abs(place[0] - k))
        then = reduce(self._across, self._records.values[min(at, k) + 1 : max(at, k) + 1], then)
        self._last_read = k, then
        (trained, support, stored), (batch, changes) = then, self._records.values[k]
        if not self._drops_for_good:
            stored = np.arange(batch.new[-1] + 1)
        return batch._replace(
            trained=trained if changes else NOBODY, support=support, stored=stored
        )

    def __repr__(self) -> str:
        return f"History({len(self)} batches)"

    def _across(self, standing: Standing, record: Packed) -> Standing:
        """The standing on the other side of a batch, going forwards or backwards."""
        (trained, support, stored), (batch, changes) = standing, record
        if changes:
            trained, support = map(_toggle, (trained, support), changes)
        if self._drops_for_good:
            stored = _toggle(stored, _toggle(batch.new, batch.dropped))
        return trained, support, stored


def _toggle(rows: Indices, changes: Indices) -> Indices:
    return np.setxor1d(rows, changes, assume_unique=True)
