"""What happened to each point in each batch."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Indices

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


class History(Sequence[Batch]):
    """A sequence of `Batch` records that grows with the changes, not with batches × rows.

    `trained` and `support` are kept as differences from the last batch that trained, and `stored`
    follows from `new` and `dropped`.
    """

    def __init__(self, drops_for_good: bool):
        self._drops_for_good = drops_for_good
        self._records: list[tuple[Batch, tuple[Indices, ...] | None]] = []
        self._last = NOBODY, NOBODY

    def append(self, batch: Batch) -> None:
        """Record a batch. Its `stored` is not read, nor its `support` if nobody was trained."""
        now = (batch.trained, batch.support) if len(batch.trained) else self._last
        changes = tuple(map(_toggle, self._last, now)) if len(batch.trained) else None
        self._records.append((batch._replace(trained=NOBODY, support=NOBODY), changes))
        self._last = now

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[Batch]:
        return map(self._complete, self._replay())

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        return self._complete(next(islice(self._replay(), range(len(self))[index], None)))

    def __repr__(self) -> str:
        return f"History({len(self)} batches)"

    def _replay(self) -> Iterator[Batch]:
        trained = support = stored = NOBODY
        for batch, changes in self._records:
            if changes:
                trained, support = map(_toggle, (trained, support), changes)
            if self._drops_for_good:
                stored = _toggle(np.r_[stored, batch.new], batch.dropped)
            now = trained if changes else NOBODY
            yield batch._replace(trained=now, support=support, stored=stored)

    def _complete(self, batch: Batch) -> Batch:
        return (
            batch if self._drops_for_good else batch._replace(stored=np.arange(batch.new[-1] + 1))
        )


def _toggle(rows: Indices, changes: Indices) -> Indices:
    return np.setxor1d(rows, changes, assume_unique=True)
