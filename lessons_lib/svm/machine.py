"""The classifier that a solution of the dual gives: f(x) = Σ αᵢyᵢK(xᵢ, x) + b."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_float_points
from lessons_lib.kernels import Kernel
from lessons_lib.svm.kkt import offset
from lessons_lib.svm.qp import check_qp_size, dual_qp

LINEAR = Kernel("linear")


@dataclass(frozen=True, eq=False)
class Machine:
    """A trained SVM. Call it on some points for their f(x)."""

    kernel: Kernel
    X: Matrix
    y: Signs
    alpha: Vector
    b: float

    @property
    def support(self) -> Indices:
        """The rows with α > 0."""
        return np.flatnonzero(self.alpha)

    @property
    def w(self) -> Vector:
        """Σ αᵢyᵢxᵢ, the hyperplane's normal if the kernel is linear."""
        return (self.alpha * self.y) @ self.X

    def __call__(self, Z: ArrayLike) -> Vector:
        V = self.support
        return self.kernel.apply(Z, self.X[V], self.alpha[V] * self.y[V]) + self.b


def train_svm(X: ArrayLike, y: ArrayLike, C: float = np.inf, kernel: Kernel = LINEAR) -> Machine:
    """Algorithm 7.4, and with the linear kernel 7.2 and 7.3: solve the dual, then find b."""
    X, y = check_float_points(X, y)
    check_qp_size(len(y))
    K = kernel(X, X)
    alpha = dual_qp(K, y, C)
    return Machine(kernel, X, y, alpha, float(offset(y, alpha, K @ (alpha * y) - y, C)))
