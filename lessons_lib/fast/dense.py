"""Solve one working set: SMO, helped by Newton's method where SMO crawls.

With a large C or unscaled features the dual is a long, flat valley, and steps along two axes at
a time zigzag down it by the million. One step on all the free α together goes straight down.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.fast.loop import compiled, smo_loop
from lessons_lib.svm.smo import NEAR, least_curvature

MAX_BURSTS = 200
MAX_NEWTON = 2000  # free points; the factorisation's time grows as their cube


def resolution(alpha: Vector, norms: Vector) -> float:
    """About how far float64's rounding moves an E, given each ‖φ(x)‖. A smaller gap is luck."""
    terms = alpha * norms
    return float(4e-16 * np.sqrt(terms @ terms) * (norms * (alpha > 0)).max())


def solve_dense(
    K: Matrix, y: Signs, alpha: Vector, E: Vector, C: Vector, tol: float, hard: bool
) -> bool:
    """Improve α in place, starting from errors E. Did the gap come within tol, or the resolution?

    For a `hard` margin C stands for infinity, and reaching it is a failure. The compiled loops run
    in short bursts, between which Ctrl-C is heard.
    """
    E, floor, steps = E.astype(K.dtype), least_curvature(K), 2 * len(y)
    if K.dtype == np.float32:  # chosen for mild problems only, and too coarse for Newton
        return smo_loop(K, y, alpha, E, C, tol, floor, 20 * steps)
    norms = np.sqrt(abs(K.diagonal()))
    for _ in range(MAX_BURSTS):
        noise = resolution(alpha, norms)
        done = smo_loop(K, y, alpha, E, C, max(tol - noise, noise / 2), floor, steps)
        if hard and (alpha == C).any():
            return False
        if done:
            return True
        free = np.flatnonzero((alpha > 0) & (alpha < C))
        if 2 < len(free) <= MAX_NEWTON:
            rows = K[free]
            moved = newton(rows[:, free], y[free], alpha[free], E[free], C[free])
            E += (y[free] * (moved - alpha[free])) @ rows
            alpha[free] = moved
        steps = max(len(y) // 2, 20, len(free) ** 2 // 200)  # about as long as Newton took
    return False


def newton(K: Matrix, y: Signs, alpha: Vector, E: Vector, C: Vector) -> Vector:
    """The α that make these points' errors equal, or as far towards them as the bounds allow."""
    ridge = len(y) * least_curvature(K)  # K is singular when points outnumber dimensions
    L, failed = dpotrf(K + ridge * np.eye(len(y)), lower=True)
    if failed:  # the kernel is not positive definite
        return alpha
    new = alpha.copy()
    _descend(np.ascontiguousarray(K), L.T, y, new, E - E.mean(), C)
    return np.where(new < NEAR * alpha, 0.0, np.where(new > C * (1 - NEAR), C, new))


@compiled
def _descend(K: Matrix, R: Matrix, y: Signs, alpha: Vector, E: Vector, C: Vector) -> None:
    """Newton steps in place, with K ≈ RᵀR. Each α that meets a bound stays, and the rest go on."""
    n = len(y)
    free, u, v, d, Kd = np.ones(n), np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for remaining in range(n, max(1, n - 10**9 // n**2), -1):  # a second's work at most
        # The direction d for αy solves Kd = b - E, with the b that makes Σd = 0.
        uv = vv = total = 0.0
        for k in range(n):
            u[k], v[k] = E[k], 1.0
        for k in range(n):  # u = R⁻ᵀE and v = R⁻ᵀ1
            uk, vk = u[k] * free[k] / R[k, k], v[k] * free[k] / R[k, k]
            row, later_u, later_v = R[k, k:], u[k:], v[k:]
            for m in range(n - k):
                later_u[m] -= uk * row[m]
                later_v[m] -= vk * row[m]
            u[k], v[k], uv, vv = uk, vk, uv + uk * vk, vv + vk * vk
        for k in range(n - 1, -1, -1):  # d = R⁻¹(bv - u)
            d[k] = free[k] * (uv / vv * v[k] - u[k] - _dot(R[k, k + 1 :], d[k + 1 :])) / R[k, k]
            total += d[k]
        for k in range(n):
            d[k] -= free[k] * total / remaining
        for k in range(n):
            Kd[k] = _dot(K[k], d)

        # Go to the bottom of the parabola along d, or to the first bound on the way.
        slope, curvature = _dot(E, d), _dot(d, Kd)
        if not slope < 0:
            break
        length, stopped = -slope / curvature if curvature > 0 else np.inf, -1
        for k in range(n):
            room = C[k] - alpha[k] if y[k] * d[k] > 0 else alpha[k]
            if room < length * abs(d[k]):
                length, stopped = room / abs(d[k]), k
        for k in range(n):
            alpha[k] = min(max(alpha[k] + length * y[k] * d[k], 0.0), C[k])
            E[k] += length * Kd[k]
        if stopped < 0:
            break
        alpha[stopped], free[stopped] = C[stopped] if y[stopped] * d[stopped] > 0 else 0.0, 0.0

        # Rotate that point's row of R into those below, so that R factors K without it.
        for k in range(stopped + 1, n):
            if free[k]:
                row, spare = R[k, k:], R[stopped, k:]
                radius = np.sqrt(row[0] ** 2 + spare[0] ** 2)
                cos, sin = row[0] / radius, spare[0] / radius
                for m in range(n - k):
                    row[m], spare[m] = cos * row[m] + sin * spare[m], cos * spare[m] - sin * row[m]


@compiled
def _dot(u: Vector, v: Vector) -> float:
    total = 0.0
    for k in range(len(u)):
        total += u[k] * v[k]
    return total
