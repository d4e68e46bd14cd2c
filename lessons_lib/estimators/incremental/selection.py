"""The rows that training begins with. For the `exact` method, no more than one working set."""

from collections.abc import Callable

import numpy as np

from lessons_lib.boundary import boundary_mask
from lessons_lib.checks import Indices, Mask, Matrix, Signs
from lessons_lib.estimators.boundary import quick_projection
from lessons_lib.fast.gram import rough
from lessons_lib.fast.solver import FIRST_SET, spread_sample
from lessons_lib.kernels import Kernel

CENTRE_SAMPLES = 128  # enough to propose a first working set

RowFilter = Callable[[Matrix, Signs], Mask]


def boundary_rows(
    X: Matrix, y: Signs, kernel: Kernel, rule: str | None, lam: float, exact: bool
) -> Indices:
    """What a rule keeps. None is Fisher's with a linear kernel, and the centres rule otherwise."""
    too_many = exact and len(y) > FIRST_SET
    rule = rule or ("fisher" if kernel.name == "linear" else "centres")
    kernel = rough(kernel, X) if too_many or rule == "kernel_fisher" else kernel
    line = quick_projection(X, y, kernel, rule, CENTRE_SAMPLES if too_many else None)
    rows = np.flatnonzero(boundary_mask(line, y, lam, rule))
    if too_many:  # take each class's rows nearest the midpoint
        rows = rows[np.argsort(abs(line.position[rows] - line.D / 2))]
        rows = np.concatenate([rows[y[rows] == sign][: FIRST_SET // 2] for sign in (-1, 1)])
    return np.sort(rows)


def ruled_rows(X: Matrix, y: Signs, rule: RowFilter, exact: bool) -> Indices:
    """What a user's rule keeps. It is given copies, which it may write on."""
    mask = np.asarray(rule(X.copy(), y.copy()))
    if mask.dtype != bool or mask.shape != y.shape or len(set(y[mask])) < 2:
        raise ValueError("preselect must return True or False for each row, and keep both classes.")
    rows = np.flatnonzero(mask)
    return np.sort(rows[spread_sample(y[rows])]) if exact else rows
