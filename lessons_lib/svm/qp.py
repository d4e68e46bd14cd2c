"""The SVM as a quadratic programme.

`hard_margin`, `soft_margin` and `dual` state the book's three problems and nothing else.
`primal_qp` and `dual_qp` check their input, pose it in sensible units and check the answer.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector, check_float_points, check_number
from lessons_lib.separability import NotSeparableError, hull_weights, is_separable
from lessons_lib.svm.kkt import kkt_gap
from lessons_lib.svm.optimiser import minimise

MAX_POINTS = 2000  # the dual's matrix is dense: memory grows as n², time as n³
OUT_OF_REACH = "The QP cannot be solved at this precision. Standardise the features, or lower C."


class Primal(NamedTuple):
    """The hyperplane w·x + b = 0, and each point's slack ξ."""

    w: Vector
    b: float
    slack: Vector


def hard_margin(X: Matrix, y: Signs) -> tuple[Vector, float]:
    """Algorithm 7.1's problem, in the unknowns v = (w, b)."""
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), 0])  # ½ vᵀPv = ½‖w‖²
    A = y[:, None] * np.c_[X, np.ones(n)]  # (Av)ᵢ = yᵢ(w·xᵢ + b)
    v = minimise(P, np.zeros(d + 1), A, at_least=np.ones(n))
    return v[:d], float(v[d])


def soft_margin(X: Matrix, y: Signs, C: float) -> tuple[Vector, float]:
    """The primal problem of section 7.2, in the unknowns v = (w, b, ξ)."""
    n, d = X.shape
    P = np.diag(np.r_[np.ones(d), np.zeros(1 + n)])  # ½ vᵀPv = ½‖w‖²
    q = np.r_[np.zeros(d + 1), np.full(n, C)]  # q·v = C Σ ξᵢ
    I = np.eye(n)
    A = np.block([
        [y[:, None] * np.c_[X, np.ones(n)], I],  # yᵢ(w·xᵢ + b) + ξᵢ ≥ 1
        [np.zeros((n, d + 1)), I],  # ξᵢ ≥ 0
    ])  # fmt: skip
    v = minimise(P, q, A, at_least=np.r_[np.ones(n), np.zeros(n)])
    return v[:d], float(v[d])


def dual(K: Matrix, y: Signs, C: float | Vector = np.inf) -> Vector:
    """The dual problem of Algorithms 7.2 to 7.4, in the unknowns α."""
    n = len(y)
    P, q = np.outer(y, y) * K, -np.ones(n)  # ½ ΣΣ αᵢαⱼyᵢyⱼKᵢⱼ - Σ αᵢ
    A = np.vstack([y, np.eye(n), -np.eye(n)])  # Σ αᵢyᵢ = 0,   αᵢ ≥ 0,   -αᵢ ≥ -C
    return minimise(P, q, A, at_least=np.r_[np.zeros(1 + n), np.full(n, -C)], n_equal=1)


def check_qp_size(n: int) -> None:
    """Refuse a problem that a general solver would take too long over."""
    if n > MAX_POINTS:
        raise ValueError(
            f"The dense QP takes at most {MAX_POINTS:,} points; got {n:,}. "
            'Use SMO, which needs no n×n matrix: SVM(solver="smo").'
        )


def primal_qp(X: ArrayLike, y: ArrayLike, C: float = np.inf) -> Primal:
    """Solve the primal problem. C = inf is the hard margin."""
    X, y = check_float_points(X, y, two_classes=True)
    C = check_number("C", C, "(0, inf]")
    check_qp_size(len(y))
    separable = is_separable(X, y)
    if np.isinf(C) and not separable:
        raise NotSeparableError("The classes are not separable: no hard margin. Use a finite C.")

    # The solver is at its best when ‖w‖ is near 1, and the margin is unknown: try a few units.
    centre = X.mean(axis=0)
    for unit in (abs(X - centre).max() or 1.0) / np.array([1, 1e3, 1e6, 1e9]):
        Z, cost = (X - centre) / unit, C * unit**2
        if separable:
            w, b = hard_margin(Z, y)
        # The hard margin has Σα = ‖w‖², half in each class: a larger C never comes into play.
        if cost < np.inf and not (separable and w @ w / 2 <= cost):
            w, b = soft_margin(Z, y, cost)
        if np.isfinite(b):
            slack = 1 - y * (Z @ w + b)
            return Primal(w / unit, float(b - w @ centre / unit), np.where(slack > 1e-9, slack, 0))
    raise ValueError(OUT_OF_REACH)


def dual_qp(K: ArrayLike, y: ArrayLike, C: float | Vector = np.inf) -> Vector:
    """Solve the dual, with one C for all points or one for each. α meets its bounds exactly."""
    check_qp_size(np.size(y))
    most = check_number("C", np.max(C) if np.ndim(C) else C, "(0, inf]")
    if np.ndim(C) and not (np.shape(C := np.asarray(C)) == np.shape(y) and np.min(C) > 0):
        raise ValueError("C must be one number above 0, or one such number for each point.")
    K, y = check_float_points(K, y, two_classes=True)
    if K.shape[0] != K.shape[1] or abs(K - K.T).max() > 1e-5 * abs(K).max():
        raise ValueError(f"K must be a square, symmetric Gram matrix; its shape is {K.shape}.")
    K = K - K.mean(axis=0)  # Σαy = 0, so the origin of the feature space is ours to move
    K = K - K.mean(axis=1, keepdims=True)

    # As with w, try a few units for α.
    size, best, least = abs(K).max() or 1.0, np.zeros(len(y)), 1e-3
    guesses = _hard_margin_units(K / size, y) if np.isinf(most) else [1, 1e3, 1e6, 1e9]
    for unit in np.unique(np.minimum(np.divide(guesses, size), most)):
        bound = np.where(1e9 * unit > C, C / unit, np.inf)  # further off, it only spoils rounding
        rough = unit * dual(unit * K, y, bound)
        for near in (1e-6, 1e-10, 1e-14):
            alpha = _snap(rough, y, C, near)
            gap = kkt_gap(y, alpha, K @ (alpha * y) - y, C)
            if abs(alpha @ y) < 1e-12 * alpha.sum() and gap < least:
                best, least = alpha, gap
            if least < 1e-7:
                return best
    if best.any():
        return best
    if np.linalg.eigvalsh(K)[0] < -1e-6 * size:
        raise ValueError("K has a negative eigenvalue, so it is no kernel's Gram matrix.")
    if np.isinf(most):
        raise NotSeparableError("The classes are not separable at this precision. Use a finite C.")
    raise ValueError(OUT_OF_REACH)


def _hard_margin_units(K: Matrix, y: Signs) -> list[float]:
    """Units for α, from the distance δ between the classes' convex hulls; none if they touch.

    Without a separating hyperplane the dual has no minimum, and a solver is slow to give up.
    The nearest points of the hulls always exist, and their weights are α·δ²/2.
    """
    signed = hull_weights(K, y) * y
    squared = float(signed @ K @ signed)
    return [2 / squared, 2e-3 / squared] if squared > 1e-11 else []


def _snap(alpha: Vector, y: Signs, C: float | Vector, near: float) -> Vector:
    """Put each α that is near a bound on it; the free ones take up the change in Σαy."""
    alpha = np.where(alpha > (1 - near) * C, C, np.where(alpha < near * alpha.max(), 0, alpha))
    room = np.minimum(alpha, C - alpha)
    return alpha - y * room * np.clip((alpha @ y) / (room.sum() or 1), -1, 1)
