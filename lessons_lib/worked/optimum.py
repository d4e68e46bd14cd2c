"""The dual problem's exact solution: floats propose the support vectors, and fractions decide.

Write Q for the matrix yᵢyⱼKᵢⱼ. Nothing is returned until every KKT condition holds exactly, so
a poor proposal, or none, only costs time.
"""

from fractions import Fraction
from itertools import combinations
from math import inf
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.language import tr
from lessons_lib.separability import NotSeparableError
from lessons_lib.svm.kkt import movable
from lessons_lib.svm.qp import dual_qp
from lessons_lib.worked.board import plain, points
from lessons_lib.worked.exact import Exact, null_space, solve_linear, zeros

Bound = Any  # C: a Fraction, or inf for the hard margin


class DualOptimum(NamedTuple):
    alpha: Exact
    lowest_b: Fraction  # every b from here to the highest is optimal
    highest_b: Fraction

    @property
    def b(self) -> Fraction:
        return (self.lowest_b + self.highest_b) / 2


def _proposal(K: Exact, y: Exact, C: Bound) -> Exact:
    """A feasible α near the optimum, or 0 where floats find none."""
    try:
        rough = dual_qp(K.astype(float), y.astype(float), float(C))
    except (ValueError, OverflowError):
        return zeros(len(y))
    alpha = np.array([min(abs(Fraction(a).limit_denominator(10**6)), C) for a in rough])
    plus, minus = alpha[y > 0].sum(), alpha[y < 0].sum()
    if plus != minus:
        alpha[y > 0 if plus > minus else y < 0] *= min(plus, minus) / max(plus, minus)
    return alpha


def _moved(alpha: Exact, direction: Exact, C: Bound, most: Any) -> Exact | None:
    """α after `most` times the direction, or less if a bound comes first. None if nothing ends."""
    room = [((C if d > 0 else 0) - a) / d for a, d in zip(alpha, direction, strict=True) if d]
    length = min([most, *room])
    return None if length == inf else alpha + length * direction


def _idle_directions(Q: Exact, y: Exact, rows: list[int]) -> list[Exact]:
    """The ways to change α at these rows that change neither w nor Σαy."""
    directions = []
    for v in null_space(np.vstack([Q[np.ix_(rows, rows)], y[rows]])):
        directions.append(zeros(len(y)))
        directions[-1][rows] = v
    return directions


def _inseparable(y: Exact, ray: Exact, linear: bool) -> NotSeparableError:
    """Along an endless ray, a mean of positive points equals a mean of negative ones."""
    plus, minus = (plain(points(np.flatnonzero(ray * y * side > 0))) for side in (1, -1))
    where = "" if linear else tr("在特征空间中", " in feature space")
    return NotSeparableError(
        tr(
            f"这些点{where}线性不可分：正实例 {plus} 的凸包与负实例 {minus} 的凸包相交。"
            "请移动其中一个点，或者改用软间隔（给定 C）。",
            f"These points are not linearly separable{where}: the convex hull of the positive "
            f"{plus} meets that of the negative {minus}. Move one, or use a soft margin (give C).",
        )
    )


def optimum(K: Exact, y: Exact, C: Bound, linear: bool = True) -> DualOptimum:
    """An optimal α whose free support vectors' equations have just one solution."""
    Q, alpha, admitted = np.outer(y, y) * K, _proposal(K, y, C), set[int]()
    while True:
        rows = sorted({*np.flatnonzero((alpha > 0) & (alpha < C)).tolist(), *admitted})
        admitted = set()
        if rows and (idle := _idle_directions(Q, y, rows)):
            # With w fixed, the objective falls as Σα rises. If that is level, either way will do.
            ray = idle[0] if (idle[0].sum(), -min(idle[0])) > (0, 0) else -idle[0]
            if (moved := _moved(alpha, ray, C, inf)) is None:
                raise _inseparable(y, ray, linear)
            alpha = moved
            continue
        if rows:
            step = _step_to_margin(Q, y, alpha, rows)
            target, alpha = alpha + step, np.asarray(_moved(alpha, step, C, 1))
            if (alpha != target).any():
                continue
        wanted = y - K @ (alpha * y)  # the b that would put each point on its margin boundary
        below, above = map(np.flatnonzero, movable(y, alpha, C))  # points that bound b
        i, j = below[wanted[below].argmax()], above[wanted[above].argmin()]
        if wanted[i] <= wanted[j]:
            return DualOptimum(alpha, wanted[i], wanted[j])
        free = np.flatnonzero((alpha > 0) & (alpha < C))
        # Beside free points, which agree on b, admit one violator: it is then sure to move.
        admitted = {i, j} if not free.size else {i} if wanted[i] > wanted[free[0]] else {j}


def _step_to_margin(Q: Exact, y: Exact, alpha: Exact, rows: list[int]) -> Exact:
    """The change of α at these rows that puts them all on their margin boundaries."""
    equations = np.vstack([np.c_[Q[np.ix_(rows, rows)], y[rows]], np.r_[y[rows], 0]])
    found = solve_linear(equations, np.r_[1 - Q[rows] @ alpha, 0])
    step = zeros(len(y))
    step[rows] = found[:-1]
    return step


def another_alpha(K: Exact, y: Exact, C: Bound, best: DualOptimum) -> Exact | None:
    """A second optimal α, if there is one. Only points on a margin boundary can trade weight."""
    Q, alpha = np.outer(y, y) * K, best.alpha
    on_margin = np.flatnonzero(Q @ alpha + y * best.b == 1).tolist()
    if not on_margin or not _idle_directions(Q, y, on_margin):
        return None
    free = [i for i in on_margin if 0 < alpha[i] < C]
    held = [i for i in on_margin if i not in free]
    for count in range(1, len(held) + 1):
        for released in combinations(held, count):
            for direction in _idle_directions(Q, y, [*free, *released])[:1]:
                for way in (direction, -direction):
                    other = _moved(alpha, way, C, inf)
                    if other is not None and (other != alpha).any():
                        return other
    return None
