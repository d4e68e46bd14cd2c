"""The rows that training begins with. For the `exact` method, no more than one working set."""

from collections.abc import Callable

import numpy as np

from lessons_lib.boundary import boundary_mask, project_on_centres, project_on_fisher
from lessons_lib.checks import Indices, Mask, Matrix, Signs
from lessons_lib.kernels import Kernel
from lessons_lib.svm.solver import FIRST_SET, spread_sample

CENTRE_SAMPLES = 128  # enough to propose a first working set

Rule = Callable[[Matrix, Signs], Mask]


def boundary_rows(X: Matrix, y: Signs, kernel: Kernel, lam: float, exact: bool) -> Indices:
    """Fisher's rule with a linear kernel, and the centres rule with any other."""
    hurry = exact and len(y) > FIRST_SET
    if kernel.name == "linear":
        line, rule = project_on_fisher(X, y), "fisher"
    else:
        line, rule = project_on_centres(X, y, kernel, CENTRE_SAMPLES if hurry else None), "centres"
    rows = np.flatnonzero(boundary_mask(line, y, lam, rule))
    if hurry:  # take each class's rows nearest the midpoint
        rows = rows[np.argsort(abs(line.position[rows] - line.D / 2))]
        rows = np.concatenate([rows[y[rows] == sign][: FIRST_SET // 2] for sign in (-1, 1)])
    return np.sort(rows)


def ruled_rows(X: Matrix, y: Signs, rule: Rule, exact: bool) -> Indices:
    """What a user's rule keeps. It is given copies, which it may write on."""
    mask = np.asarray(rule(X.copy(), y.copy()))
    if mask.dtype != bool or mask.shape != y.shape or len(set(y[mask])) < 2:
        raise ValueError("preselect must return True or False for each row, and keep both classes.")
    rows = np.flatnonzero(mask)
    return np.sort(rows[spread_sample(y[rows])]) if exact else rows
