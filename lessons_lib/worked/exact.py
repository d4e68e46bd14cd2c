"""Linear equations, solved without rounding."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Exact = NDArray[Any]  # an array of Fractions


def zeros(count: int) -> Exact:
    return np.full(count, Fraction(0), dtype=object)


def reduced(A: Exact) -> tuple[Exact, list[int]]:
    """Gauss-Jordan elimination: the rows that are left, and the column of each one's leading 1."""
    A, leads = A + Fraction(0), list[int]()
    for column in range(A.shape[1]):
        done = len(leads)
        if (usable := done + np.flatnonzero(A[done:, column])).size:
            pivot = A[usable[0]] / A[usable[0], column]
            A[usable[0]] = A[done]
            A -= np.outer(A[:, column], pivot)
            A[done] = pivot
            leads.append(column)
    return A[: len(leads)], leads


def solve_linear(A: Exact, right: Exact) -> Any:
    """A v with Av = right, its spare unknowns 0; None if there is none."""
    rows, leads = reduced(np.column_stack([A, right]))
    if A.shape[1] in leads:
        return None
    v = zeros(A.shape[1])
    v[leads] = rows[:, -1]
    return v


def null_space(A: Exact) -> list[Exact]:
    """A basis of the v with Av = 0."""
    rows, leads = reduced(A)
    basis = np.eye(A.shape[1], dtype=object) + Fraction(0)
    basis[leads] -= rows
    return [v for column, v in enumerate(basis.T) if column not in leads]
