"""Kernel functions. Each block of a Gram matrix is one matrix product and one pass over it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessons_lib.checks import Matrix, Vector, check_count, check_number, check_option

KERNELS = ("linear", "poly", "rbf")
BLOCK = 2**17  # kernel values made at a time: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Kernel:
    """K(x, z), by name: "linear" x·z, "poly" (γ x·z + coef0)^degree, "rbf" exp(-γ‖x - z‖²)."""

    name: str = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        """The Gram matrix: K(x, z) with a row for each x and a column for each z."""
        left, right = self.factors(X, Z)
        return self.finish(left @ right.T)

    def diagonal(self, X: ArrayLike) -> Vector:
        """K(x, x) for each row."""
        return self.finish(np.einsum("ij,ij->i", *self.factors(X, X)))

    def apply(self, X: ArrayLike, Z: ArrayLike, weights: ArrayLike) -> NDArray[np.float64]:
        """K(X, Z) @ weights, without ever holding the whole Gram matrix."""
        left, right = self.factors(X, Z)
        weights = np.asarray(weights, dtype=np.float64)
        if self.name == "linear":
            return left @ (right.T @ weights)
        result = np.empty((len(left), *weights.shape[1:]))
        step = max(BLOCK // max(len(right), 1), 32)
        for i in range(0, len(left), step):
            result[i : i + step] = self.finish(left[i : i + step] @ right.T) @ weights
        return result

    def factors(self, X: ArrayLike, Z: ArrayLike) -> tuple[Matrix, Matrix]:
        """Rows u(x) and v(z) such that K(x, z) = finish(u·v)."""
        X, Z = np.asarray(X, dtype=np.float64), np.asarray(Z, dtype=np.float64)
        if self.name == "linear":
            return X, Z
        if self.name == "poly":
            return np.c_[self.gamma * X, np.full(len(X), self.coef0)], np.c_[Z, np.ones(len(Z))]
        # -γ‖x - z‖² = 2γ x·z - γ‖x‖² - γ‖z‖². Far from the origin these terms cancel, so centre.
        centre = Z.mean(axis=0) if len(Z) else 0.0
        X, Z = X - centre, Z - centre
        xx, zz = (-self.gamma * np.einsum("ij,ij->i", A, A) for A in (X, Z))
        return np.c_[2 * self.gamma * X, xx, np.ones(len(X))], np.c_[Z, np.ones(len(Z)), zz]

    def finish(self, products: NDArray[Any]) -> NDArray[Any]:
        """Turn the products u·v into kernel values, in place."""
        if self.name == "rbf":
            np.exp(products, out=products)
        elif self.name == "poly":
            base = products.copy()
            for _ in range(self.degree - 1):  # many times faster than np.power
                products *= base
        return products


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
