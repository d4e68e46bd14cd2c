"""Kernel functions. Each block of a Gram matrix is one matrix product and one pass over it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from lessons_lib.checks import Indices, Matrix, Vector, check_count, check_number, check_option
from lessons_lib.speed import exp_in_place, gather, share

KERNELS = ("linear", "poly", "rbf")
TILE = 192  # rows of kernel values made at a time: few enough to stay in the processor's cache
ALL = slice(None)

Array = NDArray[Any]  # of float32 or float64
Rows = Indices | slice


@dataclass(frozen=True)
class Kernel:
    """K(x, z), by name: "linear" x·z, "poly" (γ x·z + coef0)^degree, "rbf" exp(-γ‖x - z‖²)."""

    name: str = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        """The Gram matrix: K(x, z) with a row for each x and a column for each z."""
        return Gram(self, X, Z).block()

    def diagonal(self, X: ArrayLike) -> Vector:
        """K(x, x) for each row."""
        X = np.asarray(X, dtype=np.float64)
        if self.name == "rbf":
            return self.finish(np.zeros(len(X)))
        return self.finish(np.einsum("ij,ij->i", *self.factors(X, X)))

    def apply(self, X: ArrayLike, Z: ArrayLike, weights: ArrayLike) -> NDArray[np.float64]:
        """K(X, Z) @ weights, without ever holding the whole Gram matrix."""
        return Gram(self, X, Z).times(np.asarray(weights, dtype=np.float64))

    def factors(self, X: Matrix, Z: Matrix, dtype: type = np.float64) -> tuple[Array, Array]:
        """Rows u(x) and v(z) such that K(x, z) = finish(u·v)."""
        if self.name == "linear":
            return X, Z
        if self.name == "poly":
            return np.c_[self.gamma * X, np.full(len(X), self.coef0)], np.c_[Z, np.ones(len(Z))]
        # -γ‖x - z‖² = 2γ x·z - γ‖x‖² - γ‖z‖². Far from the origin these terms cancel, so centre.
        centre = Z[:: len(Z) // 256 + 1].mean(axis=0) if len(Z) else 0.0

        def lift(points: Matrix) -> Array:
            lifted = np.empty((len(points), points.shape[1] + 2), dtype)
            np.subtract(points, centre, out=lifted[:, :-2], casting="same_kind")
            lifted[:, -2:] = 0
            lifted *= (2 * self.gamma) ** 0.5
            lifted[:, -2], lifted[:, -1] = -np.einsum("ij,ij->i", lifted, lifted) / 2, 1
            return lifted

        left = lift(X)
        right = left.copy() if Z is X else lift(Z)
        right[:, [-2, -1]] = right[:, [-1, -2]]
        return left, right

    def finish(self, products: Array) -> Array:
        """Turn the products u·v into kernel values, in place."""
        if self.name == "rbf":
            exp_in_place(products)
        elif self.name == "poly":
            base = products.copy()
            for _ in range(self.degree - 1):  # many times faster than np.power
                products *= base
        return products


class Gram:
    """The matrix K(X, Z), computed tile by tile and only where it is asked for.

    The Gaussian kernel can be computed in float32, which is over twice as fast. Its values in
    column j are off by up to about `rounding[j]`.
    """

    def __init__(self, kernel: Kernel, X: ArrayLike, Z: ArrayLike, dtype: type = np.float64):
        X, Z = np.asarray(X, dtype=np.float64), np.asarray(Z, dtype=np.float64)
        self.kernel, self.dtype, self.direct = kernel, dtype, False
        self.left, self.right = kernel.factors(X, Z, dtype)
        if kernel.name == "rbf":
            self.rounding = np.finfo(dtype).eps * (1 - 2 * self.right[:, -1])
            # Where γ‖z‖² is huge even centred terms cancel: subtract the points themselves.
            if dtype is np.float64 and self.rounding.max(initial=0) > 1e-11:
                self.left, self.right, self.direct = X, Z, True

    def block(self, rows: Rows = ALL, columns: Rows = ALL, out: Array | None = None) -> Array:
        """K[rows, columns]."""
        left, right = self.left[rows], self.right[columns]
        K = np.empty((len(left), len(right)), self.dtype) if out is None else out
        height = min(TILE, len(left) // 2 + 1)
        share(lambda part: self._tile(left[part], right, K[part]), len(left), height, K.size)
        return K

    def times(self, weights: Array, rows: Rows = ALL, columns: Rows = ALL) -> NDArray[np.float64]:
        """K[rows, columns] @ weights."""
        left, right = self.left[rows], self.right[columns]
        if self.kernel.name == "linear":
            return left @ (right.T @ weights)
        result, weights = np.zeros((len(left), *weights.shape[1:])), weights.astype(self.dtype)

        def add_up(part: slice) -> None:
            for j in range(0, len(right), 4 * TILE):
                across = slice(j, j + 4 * TILE)
                result[part] += self._tile(left[part], right[across]) @ weights[across]

        height = max(TILE, TILE**2 // (len(right) + 1))
        share(add_up, len(left), height, len(left) * len(right))
        return result

    def _tile(self, left: Array, right: Array, out: Array | None = None) -> Array:
        if self.direct:
            products = np.multiply(cdist(left, right, "sqeuclidean"), -self.kernel.gamma, out=out)
        else:
            products = np.matmul(left, right.T, out=out)
        return self.kernel.finish(products)


class PrecomputedGram(Gram):
    """A Gram matrix that the user has supplied. Its "points" are row and column numbers."""

    def __init__(self, K: Matrix, rows: Rows, columns: Rows):
        self.K, self.kernel, self.dtype = K, Kernel("precomputed"), np.float64
        self.left, self.right = np.arange(len(K))[rows], np.arange(len(K))[columns]

    def _tile(self, left: Array, right: Array, out: Array | None = None) -> Array:
        return gather(
            self.K, left, right, np.empty((len(left), len(right))) if out is None else out
        )


def make_kernel(name: str, gamma: float | str, degree: int, coef0: float, X: Matrix) -> Kernel:
    """Check an estimator's kernel settings. gamma="scale" is 1 / (d · variance of X)."""
    check_option("kernel", name, KERNELS)
    if isinstance(gamma, str):
        check_option("gamma, if not a number,", gamma, ["scale"])
        variance = X.var()
        gamma = 1 / (X.shape[1] * variance) if variance > 0 else 1.0
    return Kernel(
        name,
        check_number("gamma", gamma, "(0, inf)"),
        check_count("degree", degree),
        check_number("coef0", coef0, "(-inf, inf)"),
    )


def gamma_from_sigma(sigma: float) -> float:
    """The γ of the book's Gaussian kernel, exp(-‖x - z‖² / 2σ²)."""
    return 1 / (2 * check_number("sigma", sigma, "(0, inf)") ** 2)
