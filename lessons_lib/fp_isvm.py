"""FP-ISVM, after 吴青 and 赵祥, and its repair. Steps 3 and 4 are reconstructed from their prose.

Points that the paper's steps discard can matter later, so its model may differ from a full
retraining. The repair keeps them all, and lets the KKT conditions decide.
Sets of points are arrays of row numbers.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs
from lessons_lib.kernels import Kernel
from lessons_lib.svm.machine import LINEAR, train_svm

MARGIN = 1 - 1e-9  # y·f(x) < 1, but a point on its margin is not pushed inside by rounding


class Model(NamedTuple):
    """An SVM, with the rows T that it was trained on and its support vectors V."""

    T: Indices
    V: Indices
    f: Any  # from points to their f(x)


Train = Callable[[Indices], Model]
Preselect = Callable[[Indices], Indices]


def trainer(X: Matrix, y: Signs, C: float, kernel: Kernel = LINEAR) -> Train:
    """The function that trains an SVM on some of these rows. Its `f` is a `Machine`."""

    def train(T: Indices) -> Model:
        machine = train_svm(X[T], y[T], C, kernel)
        return Model(T, T[machine.support], machine)

    return train


def violators(X: Matrix, y: Signs, rows: Indices, M: Model) -> Indices:
    """Those of these rows that would break M's KKT conditions at α = 0: y·f(x) < 1."""
    return rows[y[rows] * M.f(X[rows]) < MARGIN]


def absorb(X: Matrix, y: Signs, M0: Model, T1: Indices, train: Train) -> tuple[Model, Indices]:
    """Steps 2 to 4, for a batch's preselected rows T1. Returns the next model, and E₀."""
    V1 = E0 = T1[:0]
    if len(set(y[T1])) == 2:
        M1 = train(T1)
        V1, E0 = M1.V, violators(X, y, M0.T, M1)
    E1 = violators(X, y, T1, M0)
    if len(E1) == 0:
        return M0, E1
    return train(np.unique(np.r_[M0.V, V1, E0, E1])), E0


def paper_steps(
    X: Matrix, y: Signs, batches: Iterable[Indices], preselect: Preselect, train: Train
) -> Iterator[Model]:
    """The five steps: yield the model after each batch. The first must hold both classes."""
    first, *later = batches
    M = train(preselect(first))  # step 1
    yield M
    for batch in later:  # step 5
        T1 = preselect(batch) if len(set(y[batch])) == 2 else batch
        M, _ = absorb(X, y, M, T1, train)
        yield M


def repair_steps(X: Matrix, y: Signs, seen: Indices, M: Model, train: Train) -> Iterator[Model]:
    """Admit the rows seen that violate KKT and train again, until none does. Yield each model.

    The last is the SVM of all those rows, since a row left out has α = 0 and y·f(x) ≥ 1.
    """
    yield M
    while len(E := violators(X, y, np.setdiff1d(seen, M.T), M)):
        M = train(np.union1d(M.T, E))
        yield M


def exact_steps(
    X: Matrix, y: Signs, batches: Iterable[Indices], preselect: Preselect, train: Train
) -> Iterator[Model]:
    """Preselection proposes and KKT decides: after each batch, yield the SVM of all rows so far."""
    seen, M = np.arange(0), None
    for batch in batches:
        seen = np.r_[seen, batch]
        *_, M = repair_steps(X, y, seen, M or train(preselect(batch)), train)
        yield M
