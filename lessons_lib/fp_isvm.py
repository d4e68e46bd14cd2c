"""FP-ISVM, after 吴青 and 赵祥, and its repair. Sets of points are arrays of row numbers.

Points that the paper's steps discard can matter later, so its model may differ from a full
retraining. The repair keeps them all, and lets the KKT conditions decide.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs
from lessons_lib.incremental.paper import Model, Train, absorb, violators
from lessons_lib.kernels import Kernel
from lessons_lib.svm.machine import LINEAR, train_svm

Preselect = Callable[[Indices], Indices]


def trainer(X: Matrix, y: Signs, C: float, kernel: Kernel = LINEAR) -> Train:
    """The function that trains an SVM on some of these rows. Its `f` is a `Machine`."""

    def train(T: Indices) -> Model:
        machine = train_svm(X[T], y[T], C, kernel)
        return Model(T, T[machine.support], machine)

    return train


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
