"""Kernel functions (section 7.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Vector, check_number, check_option, numbers

KERNELS = ("linear", "poly", "rbf")


@dataclass(frozen=True)
class Kernel:
    """K(x, z), by name: "linear" x·z, "poly" (γ x·z + coef0)^degree, "rbf" exp(-γ‖x - z‖²)."""

    name: str = "rbf"
    gamma: float = 1
    degree: int = 3
    coef0: float = 0

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        """The Gram matrix: K(x, z) with a row for each x and a column for each z."""
        X, Z = numbers(X), numbers(Z)
        if X.ndim != 2 or X.shape[1:] != Z.shape[1:]:
            raise ValueError(f"X and Z must be tables of one width; got {X.shape} and {Z.shape}.")
        if check_option("kernel", self.name, KERNELS) == "linear":
            return X @ Z.T
        if self.name == "poly":
            return (self.gamma * (X @ Z.T) + self.coef0) ** self.degree
        return np.exp(-self.gamma * squared_distances(X.astype(float), Z.astype(float)))

    def diagonal(self, X: ArrayLike) -> Vector:
        """K(x, x) for each row."""
        X = numbers(X)
        if self.name == "rbf":
            return np.ones(len(X))
        squares = np.einsum("ij,ij->i", X, X)  # x·x
        if self.name == "linear":
            return squares
        return (self.gamma * squares + self.coef0) ** self.degree

    def apply(self, X: ArrayLike, Z: ArrayLike, weights: ArrayLike) -> Vector:
        """K(X, Z) @ weights, a few rows at a time, so the whole Gram matrix is never held."""
        X, weights = numbers(X), numbers(weights)
        blocks = np.array_split(X, 1 + len(X) * len(weights) // 2**21)
        return np.concatenate([self(rows, Z) @ weights for rows in blocks])


def squared_distances(X: Matrix, Z: Matrix) -> Matrix:
    """‖x - z‖², with a row for each x and a column for each z."""
    if X.shape[1] <= 3 or len(Z) == 0:
        return sum(np.subtract.outer(x, z) ** 2 for x, z in zip(X.T, Z.T, strict=True))  # type: ignore[return-value]
    # With many columns, ‖x‖² + ‖z‖² - 2x·z is far quicker. Its terms cancel least near the origin.
    X, Z = X - Z.mean(axis=0), Z - Z.mean(axis=0)
    return (np.add.outer((X * X).sum(axis=1), (Z * Z).sum(axis=1)) - 2 * X @ Z.T).clip(min=0)


def gamma_from_sigma(sigma: float) -> float:
    """The γ of the book's Gaussian kernel, exp(-‖x - z‖² / 2σ²)."""
    return 1 / (2 * check_number("sigma", sigma, "(0, inf)") ** 2)
