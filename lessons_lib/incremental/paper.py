"""The paper's steps for one batch. Steps 3 and 4 are reconstructed from its prose."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs

MARGIN = 1 - 1e-9  # y·f(x) < 1, but a point on its margin is not pushed inside by rounding


class Model(NamedTuple):
    """An SVM, with the rows T that it was trained on and its support vectors V."""

    T: Indices
    V: Indices
    f: Any  # from points to their f(x)


Train = Callable[[Indices], Model]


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
