"""The trainings of one batch of FP-ISVM, by the fast solver. `fp_isvm.absorb` takes the steps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.fast.solver import Solver, spread_sample
from lessons_lib.fp_isvm import Model
from lessons_lib.kernels import Kernel


@dataclass
class Decision:
    """f(x) of the rows X, asked for by row number. `gap` is None if it was not trained now."""

    kernel: Kernel
    X: Matrix
    y: Signs
    alpha: Vector
    b: float
    gap: float | None = None

    def __call__(self, rows: Indices) -> Vector:
        V = np.flatnonzero(self.alpha)
        return self.kernel.apply(self.X[rows], self.X[V], self.alpha[V] * self.y[V]) + self.b


class Trainer:
    """Trains SVMs on some of the rows X, each from the α in hand if it has the rows for that."""

    def __init__(
        self,
        kernel: Kernel,
        X: Matrix,
        y: Signs,
        C: Vector,
        tol: float,
        checked_gap: Callable[[Solver], float],
    ):
        self.kernel, self.X, self.y, self.C, self.tol = kernel, X, y, C, tol
        self.checked_gap, self.trained = checked_gap, np.zeros(len(y), bool)
        self.first: Model | None = None

    def resume(self, T: Indices, V: Indices, alpha: Vector, b: float) -> Model:
        """The model that the last batch left."""
        return self._model(T, V, alpha, b, None)

    def __call__(self, T: Indices) -> Model:
        y, M0 = self.y[T], self.first
        warm = (M0.f.alpha[T], y[:0], 0.0) if M0 and np.isin(M0.V, T).all() else None
        solver = Solver(self.kernel, self.X[T], y, self.C[T], warm)
        solver.solve(self.tol, None if warm else spread_sample(y))
        self.trained[T], V = True, np.flatnonzero(solver.alpha)
        return self._model(T, T[V], solver.alpha[V], solver.b, self.checked_gap(solver))

    def _model(self, T: Indices, V: Indices, alpha: Vector, b: float, gap: float | None) -> Model:
        f = Decision(self.kernel, self.X, self.y, np.zeros(len(self.y)), b, gap)
        f.alpha[V] = alpha
        self.first = self.first or Model(T, V, f)
        return Model(T, V, f)
