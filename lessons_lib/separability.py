"""Whether some hyperplane separates two classes, and how near their convex hulls come."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector, check_float_points
from lessons_lib.svm.optimiser import is_small, minimise


class NotSeparableError(ValueError):
    """The task needs separable classes, and these are not."""


def is_separable(X: ArrayLike, y: ArrayLike) -> bool:
    """Is there a (w, b) with y(w·x + b) > 0 at every point?

    Maximises the least y(w·x + b), called t, over -1 ≤ w, b ≤ 1. That linear programme always has
    a solution, which is then tried on the points, so a "yes" rests on no solver's tolerance.
    """
    X, y = check_float_points(X, y)
    X = X - X.mean(axis=0)  # shifting and scaling columns changes nothing but the rounding
    spread = abs(X).max(axis=0)
    signed = y[:, None] * np.c_[X / np.where(spread > 0, spread, 1), np.ones(len(X))]
    n, d = signed.shape
    q, A = np.r_[np.zeros(d), -1], np.c_[signed, -np.ones(n)]  # minimise -t; y(w·x + b) - t ≥ 0
    if is_small(unknowns=d + 1, constraints=n + 2 * d):
        A = np.vstack([A, np.eye(d, d + 1), -np.eye(d, d + 1)])
        v = minimise(np.zeros((d + 1, d + 1)), q, A, at_least=np.r_[np.zeros(n), -np.ones(2 * d)])
    else:
        from scipy.optimize import linprog

        v = linprog(q, A_ub=-A, b_ub=np.zeros(n), bounds=[(-1, 1)] * d + [(0, None)]).x
    return bool((signed @ v[:d]).min() > 1e-12)


def hull_weights(K: Matrix, y: Signs) -> Vector:
    """The weights, adding up to 1 in each class, of the closest points of the classes' hulls.

    K holds the points' inner products. The squared distance is ΣΣ uᵢuⱼyᵢyⱼKᵢⱼ.
    """
    n, Q = len(y), np.outer(y, y) * K / (abs(K).max() or 1)
    A = np.vstack([y > 0, y < 0, np.eye(n)])
    return minimise(Q, np.zeros(n), A, at_least=np.r_[1, 1, np.zeros(n)], n_equal=2)


def nearest_pair(P: Matrix, Q: Matrix) -> tuple[Vector, Vector]:
    """The closest points of the convex hulls of P's rows and of Q's: one point if they meet."""
    X, y = np.r_[P, Q] - P[0], np.repeat([1.0, -1.0], [len(P), len(Q)])
    u = hull_weights(X @ X.T, y)
    p, q = u[y > 0] @ P, u[y < 0] @ Q
    apart = np.linalg.norm(p - q) > 1e-4 * abs(X).max() or is_separable(X, y)
    return p, q if apart else p
