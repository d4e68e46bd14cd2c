"""A general solver for convex quadratic programmes, which the book takes for granted.

A small problem is solved here, with NumPy alone. A large one goes to the library Clarabel. Both
use an interior-point method, whose answer is then moved on to the constraints that it is near.
"""

from typing import Any

import numpy as np

from lessons_lib.checks import Mask, Matrix, Vector


def is_small(unknowns: int, constraints: int) -> bool:
    """Whether dense arithmetic solves the problem in a blink."""
    return unknowns <= 400 and constraints <= 2 * unknowns + 300


def minimise(P: Any, q: Vector, A: Any, at_least: Vector, n_equal: int = 0) -> Vector:
    """The v that minimises ½ vᵀPv + q·v, subject to Av ≥ at_least.

    The first `n_equal` rows are equations. v is all NaN if the solver finds none.
    P and A may be sparse.
    """
    rows = np.flatnonzero(at_least > -np.inf)
    if is_small(len(q), len(rows)):
        P, A = (M.toarray() if hasattr(M, "toarray") else np.asarray(M, float) for M in (P, A))
        solve: Any = _interior_point
    else:
        from scipy import sparse

        P, A, solve = sparse.csc_array(P, dtype=float), sparse.csr_array(A, dtype=float), _clarabel
    A, floor = A[rows], at_least[rows]
    with np.errstate(all="ignore"):
        v, tight = solve(P, q, A, floor, n_equal)
        for _ in range(3 * np.isfinite(v).all()):  # step on to the tight constraints, as equations
            step, _ = solve(P, P @ v + q, A[tight], (floor - A @ v)[tight], tight.sum())
            crossed = A @ (v + step) - floor < -1e-12 * (abs(A) @ abs(v) + abs(v).max())
            rise = step @ (P @ (v + step / 2) + q)  # of the objective
            if rise <= 1e-11 * abs(v @ (P @ v / 2 + q)) + 1e-12 and not crossed.any():
                return v + step
            tight |= crossed
    return v


def _interior_point(P: Matrix, q: Vector, A: Matrix, floor: Vector, k: int) -> tuple[Vector, Mask]:
    """Newton's method on the KKT conditions (Mehrotra's form). Also says which rows end up tight.

    With slacks s ≥ 0 and multipliers z ≥ 0 they are Pv + q = Aᵀz, Av - s = floor and sz = 0. Each
    step aims at a smaller sz, and keeps s and z positive. The first k rows have s = 0 and any z.
    """
    n, equal = len(q), np.arange(len(A)) < k
    if equal.all():
        return _on_equations(P, q, A, floor), equal
    bound = ~equal & (np.count_nonzero(A, axis=1) == 1)  # such a row folds into P's diagonal
    v, s, z, squares = np.zeros(n), 1.0 - equal, np.ones(len(A)), A[bound] ** 2
    best, least = (np.full(n, np.nan), equal), 1e-6
    for turn in range(100):
        slope = P @ v + q
        dual, primal, gap = slope - z @ A, A @ v - s - floor, float(s @ z)
        error = max(
            abs(dual).max() / (1 + abs(q).max() + abs(slope).max()),
            abs(primal).max() / (1 + abs(floor).max()),
            gap / (1 + abs(float(v @ (slope + q))) / 2),
        )
        if error < least:
            best, least = (v, equal | (z > s)), error
        if not 1e-12 < error < 1e30 or least < min(1e-6, error / 100):  # done, or going astray
            break
        softness, target = np.where(equal, 0, s / z), 0 * s
        kept = ~bound & (softness < 1e-3)  # a row far from tight folds into P too
        loose = ~bound & ~kept
        system = _bordered(P + A[loose].T / softness[loose] @ A[loose], A[kept])
        diagonal = 1 / softness[bound] @ squares, -softness[kept] - 1e-18
        system.flat[:: len(system) + 1] += np.concatenate(diagonal)
        for _ in range(2):  # first aim at sz = 0, to see how far that could go; then for real
            pull = np.where(equal, 0, target / z - s) - primal
            wanted = np.where(kept, 0, pull / softness) @ A - dual, pull[kept]
            try:
                found = np.linalg.solve(system, np.concatenate(wanted))
            except np.linalg.LinAlgError:
                return best
            dv, dz = found[:n], (pull - A @ found[:n]) / softness
            dz[kept] = -found[n:]
            ds = np.where(equal, 0, target / z - s - softness * dz)
            length = 0.995 / max(0.995, (-ds / s)[k:].max(), (-dz / z)[k:].max())
            left, mean = (s + length * ds) @ (z + length * dz) / gap, gap / (len(A) - k)
            # The bold aim is much quicker, but can go round in circles.
            target = left**3 * mean - length * ds * dz if turn < 25 else 0.3 * mean + 0 * s
        v, s, z = v + length * dv, s + length * ds, z + length * dz
    return best


def _on_equations(P: Matrix, q: Vector, A: Matrix, floor: Vector) -> Vector:
    """The minimum subject to Av = floor: a linear system, nudged in case it is singular."""
    system, wanted = _bordered(P, A), np.append(-q, floor)
    nudged = system + 1e-12 * np.diag(np.append(abs(P.diagonal()) + 1, -np.ones(len(A))))
    found: Any = np.linalg.solve(nudged, wanted)
    found += np.linalg.solve(nudged, wanted - system @ found)  # takes the nudge's effect out
    return found[: len(q)]


def _bordered(P: Matrix, A: Matrix) -> Matrix:
    system, n = np.zeros((len(P) + len(A),) * 2), len(P)
    system[:n, :n], system[n:, :n], system[:n, n:] = P, A, A.T
    return system


def _clarabel(P: Any, q: Vector, A: Any, floor: Vector, k: int) -> tuple[Vector, Mask]:
    """The same from Clarabel, for sparse matrices."""
    import clarabel
    from scipy.sparse import triu

    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads, settings.max_iter = 1, 80
    settings.static_regularization_constant = 1e-12
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    settings.tol_infeas_abs = settings.tol_infeas_rel = 1e-14
    cones = [clarabel.ZeroConeT(k), clarabel.NonnegativeConeT(len(floor) - k)]
    upper = triu(P, format="csc")
    found = clarabel.DefaultSolver(upper, q, -A.tocsc(), -floor, cones, settings).solve()
    solved = found.status in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved)
    tight = np.greater(found.z, found.s) | (np.arange(len(floor)) < k)
    return np.where(solved, found.x, np.nan), tight
