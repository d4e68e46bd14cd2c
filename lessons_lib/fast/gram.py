"""Kernel values in tiles. Each tile is one matrix product and one pass over it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from lessons_lib.checks import Indices, Matrix, Vector
from lessons_lib.fast.passes import augment, exp_in_place, gather
from lessons_lib.fast.threads import in_slices
from lessons_lib.kernels import Kernel

TILE = 256  # a tile of kernel values is about TILE × 4·TILE, which stays in the processor's cache
ALL = slice(None)

Array = NDArray[Any]  # of float32 or float64
Rows = Indices | slice


class TiledKernel(Kernel):
    """The book's kernels, computed by a `Gram`."""

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        return self.gram(X, Z).block()

    def apply(self, X: ArrayLike, Z: ArrayLike, weights: ArrayLike) -> Vector:
        return self.gram(X, Z).times(np.asarray(weights, dtype=np.float64))

    def gram(self, X: ArrayLike, Z: ArrayLike) -> "Gram":
        return Gram(self, X, Z)


class RoughKernel(TiledKernel):
    """The Gaussian in float32 where that gives three digits: enough for choosing rows."""

    def gram(self, X: ArrayLike, Z: ArrayLike) -> "Gram":
        with np.errstate(all="ignore"):
            gram = Gram(self, X, Z, np.float32)
        return gram if gram.lifted and gram.rounding.max() < 1e-3 else Gram(self, X, Z)


def rough(kernel: Kernel, X: Matrix) -> Kernel:
    """The quickest form of a kernel for choosing among these rows. A few get the precise one."""
    return RoughKernel(**vars(kernel)) if kernel.name == "rbf" and len(X) > 2 * TILE else kernel


@dataclass(frozen=True)
class FunctionKernel(Kernel):
    """A user's kernel: `function(A, B)` gives the Gram matrix. It is handed copies."""

    name: str = "function"
    function: Callable[[Matrix, Matrix], ArrayLike] = field(kw_only=True)

    def __call__(self, X: ArrayLike, Z: ArrayLike) -> Matrix:
        X, Z = np.array(X, dtype=np.float64), np.array(Z, dtype=np.float64)
        if len(X) == 0 or len(Z) == 0:
            return np.zeros((len(X), len(Z)))
        K = np.asarray(self.function(X, Z), dtype=np.float64)
        if K.shape != (len(X), len(Z)):
            raise ValueError(
                "kernel(A, B) must return a row for each row of A and a column for each row of B: "
                f"shape {(len(X), len(Z))}, not {K.shape}."
            )
        if not np.isfinite(K).all():
            raise ValueError("kernel(A, B) returned NaN or infinity.")
        return K

    def diagonal(self, X: ArrayLike) -> Vector:
        blocks = np.array_split(np.asarray(X), 1 + np.shape(X)[0] // 64)
        return np.concatenate([self(rows, rows).diagonal() for rows in blocks])


class Gram:
    """The matrix K(X, Z), computed tile by tile and only where it is asked for.

    The Gaussian's -γ‖x - z‖² = 2γ x·z - γ‖x‖² - γ‖z‖² is one inner product of rows lifted by two
    columns. It can be computed in float32, which is over twice as fast. Its values in column j are
    then off by up to about `rounding[j]`.
    """

    def __init__(self, kernel: Kernel, X: ArrayLike, Z: ArrayLike, dtype: type = np.float64):
        X, Z = np.asarray(X, dtype=np.float64), np.asarray(Z, dtype=np.float64)
        if X.ndim != 2 or X.shape[1:] != Z.shape[1:]:
            raise ValueError(f"X and Z must be tables of one width; got {X.shape} and {Z.shape}.")
        self.kernel, self.dtype, self.lifted = kernel, dtype, False
        self.left: Array = X
        self.right: Array = Z
        if kernel.name == "rbf" and len(Z):
            centre = Z[:: len(Z) // 64 + 1].mean(axis=0)  # far from the origin the terms cancel
            right = self._lift(Z, centre)
            self.rounding = np.finfo(dtype).eps * (1 - 2 * right[:, -2])
            # Where γ‖z‖² is huge even centred terms cancel: subtract the points themselves.
            self.lifted = dtype is np.float32 or self.rounding.max() <= 1e-11
            if self.lifted:
                self.left, self.right = right if X is Z else self._lift(X, centre), right

    def block(self, rows: Rows = ALL, columns: Rows = ALL, out: Array | None = None) -> Array:
        """K[rows, columns]."""
        left, right = self.left[rows], self._columns(columns)
        K = np.empty((len(left), len(right)), self.dtype) if out is None else out
        self._split(
            lambda part: self._tile(left[part], right, K[part]), len(left), len(right), TILE
        )
        return K

    def times(self, weights: Array, rows: Rows = ALL, columns: Rows = ALL) -> NDArray[np.float64]:
        """K[rows, columns] @ weights."""
        right, weights = self._columns(columns), weights.astype(self.dtype)
        if self.kernel.name == "linear":
            return self.left[rows] @ (right.T @ weights)
        numbers = np.arange(len(self.left))[rows]
        result = np.zeros((len(numbers), *weights.shape[1:]))

        def add_up(part: slice) -> None:
            left = self.left.take(numbers[part], axis=0)
            for j in range(0, len(right), 4 * TILE):
                across = slice(j, j + 4 * TILE)
                result[part] += self._tile(left, right[across]) @ weights[across]

        self._split(add_up, len(result), len(right), max(TILE, 2 * TILE**2 // (len(right) + 32)))
        return result

    def _split(self, work: Callable[[slice], object], height: int, width: int, most: int) -> None:
        """A user's function may not be safe in threads, so only the calling one runs it."""
        in_slices(work, height, 0 if self.kernel.name == "function" else width, most)

    def _lift(self, X: Matrix, centre: Vector) -> Array:
        U: Array = np.empty((len(X), X.shape[1] + 2), self.dtype)
        augment(np.ascontiguousarray(X), centre, (2 * self.kernel.gamma) ** 0.5, U)
        return U

    def _columns(self, columns: Rows) -> Array:
        """These rows of Z as the right-hand factor: if lifted, with their last two swapped."""
        if not self.lifted:
            return self.right[columns]
        V = self.right.take(np.arange(len(self.right))[columns], axis=0)
        V[:, -1], V[:, -2] = V[:, -2], 1
        return V

    def _tile(self, left: Array, right: Array, out: Array | None = None) -> Array:
        kernel = self.kernel
        if kernel.name == "function":
            K = np.positive(kernel(left, right), out=out)  # a copy into `out`
        elif kernel.name == "rbf" and not self.lifted:
            K = np.multiply(cdist(left, right, "sqeuclidean"), -kernel.gamma, out=out)
        else:
            K = np.matmul(left, right.T, out=out)
        if kernel.name == "rbf":
            exp_in_place(K)
        elif kernel.name == "poly":
            base = K * kernel.gamma
            base += kernel.coef0
            K[...] = base
            for _ in range(kernel.degree - 1):  # many times faster than np.power
                K *= base
        return K


class PrecomputedGram:
    """The same service for a symmetric matrix K that the user has supplied."""

    dtype = np.float64

    def __init__(self, K: Matrix):
        self.K = K

    def block(self, rows: Indices, columns: Indices, out: Matrix) -> None:
        """Write K[rows, columns] into `out`."""
        in_slices(
            lambda at: gather(self.K, rows[at], columns, out[at]), len(rows), len(self.K), TILE
        )

    def times(self, weights: Vector, rows: Rows, columns: Indices) -> Vector:
        """K[rows, columns] @ weights, read along the rows of K, which is faster."""
        row = csr_array((weights, columns, [0, len(columns)]), (1, len(self.K)))
        return (row @ self.K)[0, rows]
