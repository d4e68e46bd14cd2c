"""The trainings of one batch of FP-ISVM, by the fast solver. `absorb` takes the steps.

Here a model's `f` is asked by row number, and only to choose rows, so it may be rough.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.fast.gram import TILE, rough
from lessons_lib.fast.solver import Solver, spread_sample
from lessons_lib.incremental.paper import Model
from lessons_lib.kernels import Kernel

ONE_SET = 2048  # Most preselected rows matter, so this many are solved as one working set.


class Solution(NamedTuple):
    """What a full training found, for its own rows."""

    alpha: Vector
    b: float
    gap: float


class Trainer:
    """Trains SVMs on some of the rows X. The first model that it makes is M₀."""

    def __init__(
        self,
        kernel: Kernel,
        X: Matrix,
        y: Signs,
        C: Vector,
        tol: float,
        checked_gap: Callable[[Solver], float],
    ):
        self.kernel, self.X, self.y, self.C = kernel, X, y, C
        self.tol, self.checked_gap = tol, checked_gap
        self.alpha0 = np.zeros(len(y))  # M₀'s
        self.trained = np.zeros(len(y), bool)
        self.solutions: list[tuple[Model, Solution]] = []

    def __call__(self, T: Indices) -> Model:
        y, alpha0 = self.y[T], self.alpha0[T]
        warm = (alpha0, y[:0], 0.0) if alpha0.any() else None
        solver = Solver(self.kernel, self.X[T], y, self.C[T], warm)
        first = np.arange(len(T)) if len(T) <= ONE_SET else None if warm else spread_sample(y)
        self.trained[T] = True
        if self.alpha0.any() and not warm and len(T) > TILE and not solver.hard:
            solver.sketch(min(100 * self.tol, 1), first)  # this is M₁, which only chooses rows
            return self.model(T, solver.alpha, solver.b)
        solver.solve(self.tol, first)
        M = self.model(T, solver.alpha, solver.b)
        self.solutions.append((M, Solution(solver.alpha, solver.b, self.checked_gap(solver))))
        return M

    def model(self, T: Indices, alpha: Vector, b: float) -> Model:
        """The SVM with these α for the rows T."""
        V, kernel = T[alpha > 0], rough(self.kernel, self.X)
        Z, weights = self.X[V], alpha[alpha > 0] * self.y[V]
        if not self.alpha0.any():
            self.alpha0[T] = alpha
        return Model(T, V, lambda rows: kernel.apply(self.X[rows], Z, weights) + b)
