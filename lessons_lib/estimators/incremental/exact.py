"""The exact method: α carries over, and the KKT conditions over every row seen decide.

A new row starts at α = 0, where its condition is y·f(x) ≥ 1. As in `fast`, E leaves b out.
"""

from typing import NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Signs, Vector
from lessons_lib.estimators.incremental.growing import Growing
from lessons_lib.estimators.incremental.history import Batch
from lessons_lib.fast.loop import kkt_summary
from lessons_lib.fast.solver import Solver


class Optimum(NamedTuple):
    """Where the last batch ended."""

    alpha: Vector  # rows that came later have α = 0
    E: Growing  # every row's error, right to within `drift`
    drift: float
    low: float  # the two errors whose difference is the KKT gap
    high: float

    def holds_for(self, y: Signs, E: Vector) -> bool:
        """Would new rows with these errors leave α, b and the gap as they are?"""
        return bool(np.where(y > 0, self.low <= E, self.high >= E).all())

    def warm_start(self) -> tuple[Vector, Vector, float]:
        """What a `Solver` needs to carry on from here."""
        E = self.E.values
        return np.concatenate([self.alpha, np.zeros(len(E) - len(self.alpha))]), E, self.drift


def settle(
    solver: Solver, tol: float, new: Indices, first: Indices | None
) -> tuple[Optimum, Batch]:
    """Solve from the working set `first`, or else from a warm start, and record who took part."""
    y = solver.y
    proposed = new[y[new] * (solver.E[new] + solver.b) < 0] if first is None else first
    set_aside = solver.alpha == 0
    set_aside[proposed] = False
    solver.solve(tol, first)
    low, high, _ = kkt_summary(y, solver.alpha, solver.E, solver.C)
    return Optimum(solver.alpha, Growing(solver.E), solver.drift, low, high), Batch(
        new,
        preselected=proposed,
        dropped=new[set_aside[new]],
        readmitted=np.flatnonzero(set_aside & solver.raised),
        trained=np.flatnonzero(solver.trained),
        support=np.flatnonzero(solver.alpha),
    )
