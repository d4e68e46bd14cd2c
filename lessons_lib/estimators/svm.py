"""The estimator `SVM`, and what it shares with the incremental one."""

import warnings
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_number, check_option
from lessons_lib.estimators.base import (
    TwoClassClassifier,
    all_or_nothing,
    query_data,
    training_data,
)
from lessons_lib.estimators.settings import (
    ClassWeight,
    KernelSetting,
    check_symmetric,
    class_weights,
    make_kernel,
    sample_weights,
)
from lessons_lib.fast.solver import FIRST_SET, Solver
from lessons_lib.kernels import KERNELS, Kernel
from lessons_lib.separability import NotSeparableError, is_separable
from lessons_lib.svm.kkt import kkt_gap, offset
from lessons_lib.svm.qp import check_qp_size, dual_qp


class KernelMachine(TwoClassClassifier):
    """A classifier f(x) = Σ αᵢyᵢK(xᵢ, x) + b, with the fitted attributes of scikit-learn's SVC."""

    C: float
    kernel: KernelSetting
    gamma: float | str
    degree: int
    coef0: float
    tol: float
    class_weight: ClassWeight
    class_weight_: Vector

    def decision_function(self, X: ArrayLike) -> Vector:
        """f(x) for each row. With a precomputed kernel a row is K(x, ·) on the training points."""
        with np.errstate(over="ignore", invalid="ignore"):
            f = self._f(query_data(self, X))
        if not np.isfinite(f).all():
            raise ValueError("f(x) overflows. Scale these rows as the training rows were scaled.")
        return f

    def _f(self, X: Matrix) -> Vector:
        if self.kernel_ is None:
            weights = np.zeros(X.shape[1])
            weights[self.support_] = self.dual_coef_[0]
            return np.einsum("ij,j->i", X, weights) + self.intercept_[0]
        if self.kernel_.name == "linear":
            return X @ self.coef_[0] + self.intercept_[0]
        return self.kernel_.apply(X, self.support_vectors_, self.dual_coef_[0]) + self.intercept_[0]

    def _check_settings(self) -> None:
        check_number("C", self.C, "(0, inf]")
        check_number("tol", self.tol, "(0, 2)")  # the gap at α = 0 is 2

    def _bounds(self, y: Signs) -> Vector:
        """Each row's C."""
        return float(self.C) * np.where(y > 0, self.class_weight_[1], self.class_weight_[0])

    def _fix_kernel(self, X: Matrix, gamma: float | str) -> None:
        """Settle the kernel, and the origin that a linear one is measured from."""
        self.kernel_: Kernel | None = None
        self.__dict__.pop("gamma_", None)
        if self.kernel != "precomputed":
            self.kernel_ = make_kernel(self.kernel, gamma, self.degree, self.coef0, X)
            self.gamma_ = self.kernel_.gamma
        self._origin = X.mean(axis=0) if self.kernel == "linear" else None

    def _centred(self, X: Matrix) -> Matrix:
        """Moving the origin changes only b, and far from the data x·z would lose its digits."""
        return X if self._origin is None else X - self._origin

    def _checked_gap(self, solver: Solver) -> float:
        """The KKT gap, with what rounding may hide. Refuses a hard margin that was not found."""
        X, y, support = solver.X, solver.y, solver.alpha > 0
        gap = solver.gap + solver.noise
        if solver.hard and not (gap <= self.tol and (solver.alpha < solver.C).all()):
            if self.kernel != "linear":
                raise NotSeparableError(
                    "With this kernel the classes are not separable at this precision, so there "
                    "is no hard margin. Use a finite C."
                )
            if not (is_separable(X[support], y[support]) and is_separable(X, y)):
                raise NotSeparableError(
                    "The classes are not linearly separable, so there is no hard margin. "
                    "Use a finite C."
                )
            raise ValueError(
                "The classes are separable, but the margin is too thin to find at this precision. "
                "Standardise the features, or use a finite C."
            )
        return gap

    def _warn_if_short(self) -> None:
        if not self.kkt_gap_ <= self.tol:
            warnings.warn(
                f"The solver stopped at a KKT gap of {self.kkt_gap_:.3g}, above tol={self.tol:g}. "
                "Scale the features (with StandardScaler, say), lower C or raise tol.",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _publish(self, X: Matrix, y: Signs, alpha: Vector, b: float, gap: float) -> None:
        """Set the fitted attributes. As in SVC, the support vectors of `classes_[0]` come first."""
        classes = [np.flatnonzero((alpha > 0) & (y == sign)) for sign in (-1, 1)]
        support: Indices = np.concatenate(classes)
        self.support_, self.n_support_ = support, np.array([len(rows) for rows in classes])
        self.support_vectors_ = X[support] if self.kernel_ else np.empty((0, 0))
        self.dual_coef_ = (alpha[support] * y[support])[None]
        if self._origin is None:
            self.__dict__.pop("coef_", None)
        else:
            self.coef_ = self.dual_coef_ @ self._centred(self.support_vectors_)
            b -= self.coef_[0] @ self._origin
        self.intercept_, self.kkt_gap_ = np.array([b]), gap


class SVM(KernelMachine):
    """The support vector machine of chapter 7. `C=inf` is the hard margin.

    `solver="smo"` takes any number of points; `solver="qp"` hands the whole dual to a general
    solver. Beside SVC's attributes there are `alpha_` (one for each training point), `gamma_`,
    `kernel_` and `kkt_gap_`, which is at most `tol` unless the fit warned.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: KernelSetting = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        solver: str = "smo",
        class_weight: ClassWeight = None,
    ):
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.solver, self.class_weight = tol, solver, class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Solve the dual problem. With `kernel="precomputed"`, X is the Gram matrix.

        A row's α is bounded by C times its class's weight times its own.
        """
        self._check_settings()
        if not callable(self.kernel):
            check_option("kernel, if not a function,", self.kernel, [*KERNELS, "precomputed"])
        check_option("solver", self.solver, ["smo", "qp"])
        with all_or_nothing(self):
            X, y = training_data(self, X, y)
            weights = sample_weights(sample_weight, y)
            if self.kernel == "precomputed":
                check_symmetric(X, "A precomputed kernel")
            self._fix_kernel(X, self.gamma)
            self.class_weight_ = class_weights(self.class_weight, self.classes_, y)
            rows: Any = slice(None) if weights.all() else np.flatnonzero(weights)
            points = self._centred(X[rows]) if self.kernel_ else X[rows][:, rows]
            alpha, b, gap = self._solve(points, y[rows], self._bounds(y[rows]) * weights[rows])
            self.alpha_ = np.zeros(len(y))
            self.alpha_[rows] = alpha
            self._publish(X, y, self.alpha_, b, gap)
            self._warn_if_short()
        return self

    def _solve(self, X: Matrix, y: Signs, C: Vector) -> tuple[Vector, float, float]:
        """α, b and the KKT gap."""
        if self.solver == "smo":
            solver = Solver(self.kernel_, X, y, C).solve(self.tol)
            return solver.alpha, solver.b, self._checked_gap(solver)
        check_qp_size(len(y))
        K = self.kernel_(X, X) if self.kernel_ else X
        alpha = dual_qp(K, y, C)
        E = K @ (alpha * y) - y
        return alpha, offset(y, alpha, E, C), kkt_gap(y, alpha, E, C)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


@cache
def load_solver() -> None:
    """Have Numba compile or load all that a fit can need, before any clock starts."""
    X = np.random.default_rng(0).normal(size=(2 * FIRST_SET, 2))
    for C in (1.0, 1e6):  # float32; then float64, with Newton's steps
        SVM(C=C).fit(X, X[:, 0] > X[:, 1])
