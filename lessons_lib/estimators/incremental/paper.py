"""The trainings of one batch of FP-ISVM, by the fast solver. `absorb` takes the steps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.fast.gram import TILE, rough
from lessons_lib.fast.solver import Solver
from lessons_lib.incremental.paper import Model, absorb
from lessons_lib.kernels import Kernel
from lessons_lib.svm.machine import Machine

ONE_SET = 1000  # Most preselected rows matter, so this many are solved as one working set.


@dataclass
class Trainer:
    """Trains SVMs on some of the rows X. Their `f` only chooses rows, so it may be rough."""

    kernel: Kernel
    X: Matrix
    y: Signs
    C: Vector
    tol: float
    checked_gap: Callable[[Solver], float]
    solution: tuple[Vector, float, float] | None = None  # α, b and the gap of the last `train`

    def __post_init__(self) -> None:
        self.trained = np.zeros(len(self.y), bool)

    def absorb(self, M0: Model, T1: Indices) -> tuple[Model, Indices]:
        """Steps 2 to 4. The last training starts from M₀'s α."""
        alpha = np.zeros(len(self.y))
        alpha[M0.T] = M0.f.alpha
        return absorb(
            self.X, self.y, M0, T1, lambda T: self.sketch(T) if T is T1 else self.train(T, alpha[T])
        )

    def train(self, T: Indices, start: Vector | None = None) -> Model:
        """A model that may become the estimator's."""
        solver, first = self._solver(T, start)
        solver.solve(self.tol, first)
        self.solution = solver.alpha, solver.b, self.checked_gap(solver)
        return self.model(T, solver.alpha, solver.b)

    def sketch(self, T: Indices) -> Model:
        """M₁, which only chooses rows. On many it is solved to 100 times `tol`."""
        solver, first = self._solver(T)
        if len(T) > TILE and not solver.hard:
            solver.sketch(min(100 * self.tol, 1), first)
        else:
            self.checked_gap(solver.solve(self.tol, first))
        return self.model(T, solver.alpha, solver.b)

    def model(self, T: Indices, alpha: Vector, b: float) -> Model:
        """The SVM with these α for the rows T."""
        f = Machine(rough(self.kernel, self.X), self.X[T], self.y[T], alpha, b)
        return Model(T, T[f.support], f)

    def _solver(self, T: Indices, start: Vector | None = None) -> tuple[Solver, Indices | None]:
        self.trained[T] = True
        earlier = None if start is None else (start, start[:0], 0.0)
        solver = Solver(self.kernel, self.X[T], self.y[T], self.C[T], earlier)
        return solver, np.arange(len(T)) if len(T) <= ONE_SET else None
