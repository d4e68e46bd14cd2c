"""FP-ISVM, after 吴青 and 赵祥. Steps 3 and 4 are reconstructed from the paper's prose.

Points that these steps discard can matter later, so the model may differ from a full retraining.
Sets of points are arrays of row numbers.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector


class Model(NamedTuple):
    """An SVM, with the rows T that it was trained on and its support vectors V."""

    T: Indices
    V: Indices
    f: Callable[[Matrix], Vector]


def absorb(
    X: Matrix, y: Signs, M0: Model, T1: Indices, train: Callable[[Indices], Model]
) -> tuple[Model, Indices]:
    """Steps 2 to 4, for a batch's preselected rows T1. Returns the next model, and E₀."""
    V1 = E0 = T1[:0]
    if len(set(y[T1])) == 2:
        M1 = train(T1)
        V1, E0 = M1.V, M0.T[y[M0.T] * M1.f(X[M0.T]) < 1]
    E1 = T1[y[T1] * M0.f(X[T1]) < 1]
    if len(E1) == 0:
        return M0, E1
    return train(np.unique(np.r_[M0.V, V1, E0, E1])), E0
