"""Whether some hyperplane separates two classes, decided by a linear programme."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from lessons_lib.checks import check_points


class NotSeparableError(ValueError):
    """The task needs separable classes, and these are not."""


def is_separable(X: ArrayLike, y: ArrayLike) -> bool:
    """Is there a (w, b) with y(w·x + b) > 0 at every point?

    Maximises the least y(w·x + b) over -1 ≤ w, b ≤ 1. That programme always has a solution,
    which is then tried on the points, so a "yes" rests on no solver's tolerance.
    """
    X, y = check_points(X, y)
    X = X - X.mean(axis=0)  # shifting and scaling columns changes nothing but the rounding
    spread = abs(X).max(axis=0)
    signed = y[:, None] * np.c_[X / np.where(spread > 0, spread, 1), np.ones(len(X))]
    n, d = signed.shape
    best = linprog(
        np.r_[np.zeros(d), -1],
        A_ub=np.c_[-signed, np.ones(n)],
        b_ub=np.zeros(n),
        bounds=[(-1, 1)] * d + [(0, None)],
    )
    return bool((signed @ best.x[:d]).min() > 1e-12)
