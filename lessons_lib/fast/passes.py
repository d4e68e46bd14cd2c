"""Single passes over arrays, each several times as fast as NumPy's way."""

from math import factorial, log
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lessons_lib.checks import Indices, Matrix, Vector


def exp_in_place(values: NDArray[Any]) -> None:
    """Replace each x ≤ 0 of a contiguous array by eˣ, five times as fast as NumPy does."""
    _exp(values.reshape(-1), *_SERIES[values.itemsize])


# For floats of 4 and 8 bytes: the Taylor series of 2ʳ, highest power first, and the x below which
# eˣ is given as 0, since arithmetic on the very smallest floats is slow.
_SERIES: dict[int, Any] = {
    4: (tuple(np.float32(log(2) ** k / factorial(k)) for k in range(6, -1, -1)), -50),
    8: (tuple(log(2) ** k / factorial(k) for k in range(12, -1, -1)), -600),
}


@njit(cache=True, nogil=True, fastmath={"contract", "nsz"})
def _exp(values: NDArray[Any], series: tuple[float, ...], least: int) -> None:
    """eˣ = 2ⁿ · 2ʳ, with n whole and |r| ≤ ½. 2ⁿ is written straight into a float's exponent."""
    real = values.dtype.type
    for k in range(len(values)):
        power = values[k] * real(1 / log(2))
        n, total = np.rint(power), real(0)
        for coefficient in series:
            total = total * (power - n) + coefficient
        if values.itemsize == 4:
            total *= real(np.int32((np.int32(n) + 127) << 23).view(np.float32))
        else:
            total *= real(np.int64((np.int32(n) + 1023) << 52).view(np.float64))
        values[k] = real(0) if values[k] < real(least) else total


@njit(cache=True, nogil=True)
def gather(K: NDArray[Any], rows: Indices, columns: Indices, out: NDArray[Any]) -> None:
    """Copy K[np.ix_(rows, columns)] into the top left corner of `out`, faster than NumPy does."""
    for i in range(len(rows)):
        source, target = K[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[np.uintp(columns[j])]


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def augment(X: Matrix, centre: Vector, scale: float, U: NDArray[Any]) -> None:
    """Fill each row of U with u = scale · (x - centre), then -½‖u‖², then 1."""
    for i in range(len(X)):
        square = 0.0
        for j in range(X.shape[1]):
            U[i, j] = scale * (X[i, j] - centre[j])
            square += np.float64(U[i, j]) ** 2
        U[i, -2], U[i, -1] = -square / 2, 1
