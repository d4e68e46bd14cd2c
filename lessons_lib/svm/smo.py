"""Sequential minimal optimisation (section 7.4) on a Gram matrix K that fits in memory.

    minimise  ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ - Σᵢ αᵢ   subject to   Σᵢ αᵢyᵢ = 0,   0 ≤ αᵢ ≤ C

Eᵢ = Σⱼ αⱼyⱼKᵢⱼ + b - yᵢ is the error at point i. A step raises αy at one point and lowers it at
another, which pays if the first has the smaller E; such a pair exists until the KKT gap (kkt.py)
closes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector, check_number, check_points, is_exact
from lessons_lib.svm.kkt import kkt_gap, movable, offset

FLOOR = 1e-15  # under a pair's curvature, as a share of the largest K(x, x)
NEAR = 1e-13  # an α this near a bound, relatively, is on it

Pair = tuple[int, int]
Chooser = Callable[[Matrix, Signs, Vector, Vector, float, float], Pair | None]
PairUpdate = Callable[..., tuple[float, float, float, float, float]]


def update_pair(
    alpha1: float, alpha2: float, y1: float, y2: float, E1: float, E2: float, eta: float, C: float
) -> tuple[float, float, float, float, float]:
    """Theorem 7.6, for η > 0: the new α₁ and α₂, the unclipped α₂, and its range L to H."""
    if y1 != y2:
        L, H = max(0, alpha2 - alpha1), min(C, C + alpha2 - alpha1)
    else:
        L, H = max(0, alpha2 + alpha1 - C), min(C, alpha2 + alpha1)
    unclipped = alpha2 + y2 * (E1 - E2) / eta  # η = K₁₁ + K₂₂ - 2K₁₂
    new2 = min(max(unclipped, L), H)
    new1 = alpha1 + y1 * y2 * (alpha2 - new2)  # Δ(α₁y₁ + α₂y₂) = 0
    return new1, new2, unclipped, L, H


def book_pair(K: Matrix, y: Signs, alpha: Vector, E: Vector, C: float, tol: float) -> Pair | None:
    """Section 7.4.2: the worst violator of the KKT conditions, then the largest |E₁ - E₂|.

    Points with 0 < α < C are tried first. If the second point brings no progress, try each of
    those in its place, then every point, and then another first point. None if α is optimal.
    """
    rise, fall = movable(y, alpha, C)
    free = rise & fall  # 0 < α < C
    violation = np.maximum(-E * rise, E * fall)
    worst = np.argsort(-violation, kind="stable")
    worst_free = worst[free[worst] & (violation[worst] > tol / 2)]
    for i in [*worst_free, *worst]:  # α₁
        farthest = abs(E - E[i]).argmax()
        for j in [farthest, *np.flatnonzero(free), *range(len(y))]:  # α₂
            up, down = (i, j) if E[i] < E[j] else (j, i)
            if rise[up] and fall[down] and E[down] - E[up] > tol:
                return int(i), int(j)
    return None


def second_order_pair(K: Matrix, y: Signs, alpha: Vector, E: Vector, C: float, tol: float) -> Pair:
    """The smallest E that can rise, and the partner that would lower the objective most.

    Unclipped, a step gains (E₂ - E₁)² / 2η. This is libsvm's choice (Fan, Chen and Lin, 2005).
    """
    rise, fall = movable(y, alpha, C)
    i = np.where(rise, E, np.inf).argmin()
    eta = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], least_curvature(K))
    gain = np.where(fall & (E[i] < E), (E - E[i]) ** 2 / eta, 0)
    return int(i), int(gain.argmax())


@dataclass(frozen=True)
class Step:
    """One step of SMO. Point i plays the book's α₁ and point j its α₂."""

    i: int
    j: int
    before: Vector  # every α before the step
    E: Vector  # every error before the step, b included
    eta: float  # K₁₁ + K₂₂ - 2K₁₂
    L: float
    H: float
    unclipped: float  # the α₂ at the bottom of the parabola
    clipped: float  # the new α₂
    alpha: Vector  # every α after the step; b, the objective and the gap are after it too
    b: float
    objective: float  # of the dual as the book minimises it
    gap: float


def smo_steps(
    K: ArrayLike,
    y: ArrayLike,
    C: float = 1,
    tol: float = 1e-3,
    choose: Chooser = book_pair,
    update: PairUpdate = update_pair,
) -> Iterator[Step]:
    """Algorithm 7.5: from α = 0, yield the state after each step until the gap is within tol.

    With C = inf and inseparable classes there is no last step: take what you need with `islice`.
    Given fractions, the steps are exact, and tol may be 0.
    """
    K, y = check_points(K, y, two_classes=True)
    check_number("C", C, "(0, inf]")
    check_number("tol", tol, "[0, inf)" if is_exact(K) else "(0, inf)")
    if K.shape != (len(y), len(y)):
        raise ValueError(f"K must be a square Gram matrix; its shape is {K.shape}.")
    alpha, E, floor = np.zeros_like(y), -y, least_curvature(K)
    while kkt_gap(y, alpha, tied := _with_ties(E, tol), C) > tol:
        if (pair := choose(K, y, alpha, tied, C, tol)) is None:
            raise ValueError("`choose` returned no pair, though the KKT gap is still above tol.")
        i, j = pair
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], floor)
        new1, new2, unclipped, L, H = update(alpha[i], alpha[j], y[i], y[j], E[i], E[j], eta, C)
        before, alpha = alpha, alpha.copy()
        for k, new in (i, new1), (j, new2):
            alpha[k] = new if is_exact(K) else snap(new, before[i] + before[j], C)
        errors = K @ (alpha * y) - y  # without b
        # The book's b₁ or b₂. With both α at a bound, their midpoint can break another point's
        # KKT condition, so all the points decide.
        free = [k for k in (i, j) if 0 < alpha[k] < C]
        b = -errors[free[0]] if free else offset(y, alpha, errors, C)
        objective, gap = np.sum(alpha * y * (errors - y)) / 2, kkt_gap(y, alpha, errors, C)
        alpha.flags.writeable = False
        yield Step(i, j, before, E, eta, L, H, unclipped, alpha[j], alpha, b, objective, gap)
        E = errors + b


def snap(alpha: float, size: float, C: float) -> float:
    """Put α on a bound that it missed only by the rounding of numbers as large as `size`."""
    return 0 if alpha < NEAR * size else C if alpha > C * (1 - NEAR) else alpha


def least_curvature(K: Matrix) -> Any:
    """A floor for η, which is 0 where a point repeats."""
    if is_exact(K):
        return Fraction(1, 10**100)
    return FLOOR * (float(abs(K.diagonal()).max()) or 1.0)


def _with_ties(E: Vector, tol: float) -> Vector:
    """A step leaves two errors equal. Round them, so that no last bit decides the next choice."""
    grid = max(1e-8 * tol, 1e-16)
    return E if is_exact(E) else (E / grid).round() * grid + 0.0
