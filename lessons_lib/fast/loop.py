"""The book's SMO step in a compiled loop, on a Gram matrix that fits in memory.

Only differences of the errors E matter, so here they leave b out. Each point has its own bound C.
Numba's cache watches one file a function: after editing what this imports, save this file too.
"""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.svm import kkt, smo
from lessons_lib.svm.smo import FLOOR

MAX_POINTS = 4096  # that the loop takes at a time; a power of two

# Fast arithmetic, short of assuming that nothing is infinite.
compiled = njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "arcp", "nsz"}
)
movable, snap = register_jitable(kkt.movable), register_jitable(smo.snap)
update_pair = register_jitable(smo.update_pair)


@compiled
def kkt_summary(y: Signs, alpha: Vector, E: Vector, C: Vector) -> tuple[float, float, float]:
    """`kkt.extreme_errors` and `kkt.offset`, in one pass with no branch."""
    low, high, total, free = np.inf, -np.inf, 0.0, 0
    for k in range(len(y)):
        rise, fall = movable(y[k], alpha[k], C[k])
        low, high = min(low, E[k] + 1e300 * ~rise), max(high, E[k] - 1e300 * ~fall)
        total, free = total + E[k] * (rise & fall), free + (rise & fall)
    return low, high, -total / free if free else -(low + high) / 2


@compiled
def _bits(score: float) -> Any:
    """An integer that sorts like `score`, if that is 0 or more. Eight are compared at once."""
    return np.float32(score).view(np.int32)


@compiled
def _with_index(bits: Any, k: int) -> Any:
    """A score's first three digits and then k, so that the largest carries its own index."""
    return np.int32(np.int32(bits & -MAX_POINTS) | np.int32(k))


@compiled
def _first_point(
    E: Vector, Ki: Vector, Kj: Vector, di: Any, dj: Any, rise: Vector, level: Any
) -> Any:
    """Add a step's effect to E, and in the same pass find the smallest E where αy can rise.

    E is measured from a `level` close to that smallest one, so three digits are plenty.
    """
    real, best = E.dtype.type, np.int32(-(2**31))
    for k in range(np.int32(len(E))):
        E[k] += real(di) * Ki[k] + real(dj) * Kj[k]
        bits = _bits(real(level) - E[k] if rise[k] else real(-1e30))
        bits = np.int32(bits ^ 0x7FFFFFFF) if bits < 0 else bits  # negative floats sort backwards
        best = max(best, _with_index(bits, k))
    return best % MAX_POINTS


@compiled
def _partner(i: int, Ki: Vector, diagonal: Vector, E: Vector, fall: Vector, floor: float) -> Any:
    """The second point of `smo.second_order_pair`, and the gap."""
    real, best, gap = E.dtype.type, np.int32(0), np.int32(0)
    Ei, Kii, unit = E[i], diagonal[i], real(floor / FLOOR)
    for k in range(np.int32(len(E))):
        difference = max(E[k] - Ei, real(0)) * fall[k]
        eta = max(Kii + diagonal[k] - Ki[k] - Ki[k], real(floor))
        best = max(best, _with_index(_bits(difference * difference * unit / eta), k))  # ∝ the gain
        gap = max(gap, _bits(difference))
    return best % MAX_POINTS, np.int32(gap).view(np.float32)


@compiled
def smo_loop(
    K: Matrix, y: Signs, alpha: Vector, E: Vector, C: Vector, tol: float, floor: float, steps: int
) -> bool:
    """Take up to `steps` steps, changing α and E in place. Is the gap now within tol?

    Among many points, later steps mostly pull a pair further the same way. Going half as far again
    at once (over-relaxation) still descends, and saves a third of the steps.
    """
    stride, level = 1.5 if len(y) > 400 else 1.0, np.inf
    diagonal, rise, fall = np.empty_like(E), np.empty_like(E), np.empty_like(E)
    for k in range(len(y)):
        diagonal[k] = K[k, k]
        rise[k], fall[k] = movable(y[k], alpha[k], C[k])
        level = min(level, E[k]) if rise[k] else level
    i = _first_point(E, K[0], K[0], 0.0, 0.0, rise, level)
    for _ in range(steps):
        j, gap = _partner(i, K[i], diagonal, E, fall, floor)
        if gap <= tol:
            return True
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], floor) / stride
        box, size = max(C[i], C[j]), alpha[i] + alpha[j]
        new1, new2, _, _, _ = update_pair(alpha[i], alpha[j], y[i], y[j], E[i], E[j], eta, box)
        # That was the step in the larger of the two boxes. Go back into the smaller.
        over1, over2 = max(new1 - C[i], 0.0), max(new2 - C[j], 0.0)
        new1 = snap(new1 - over1 + y[i] * y[j] * over2, size, C[i])
        new2 = snap(new2 - over2 + y[i] * y[j] * over1, size, C[j])
        di, dj = y[i] * (new1 - alpha[i]), y[j] * (new2 - alpha[j])
        alpha[i], alpha[j], level = new1, new2, E[i] + di * K[i, i] + dj * K[j, i]
        rise[i], fall[i] = movable(y[i], new1, C[i])
        rise[j], fall[j] = movable(y[j], new2, C[j])
        i = _first_point(E, K[i], K[j], di, dj, rise, level)
    return False
