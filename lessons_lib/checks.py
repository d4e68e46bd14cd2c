"""The library's array types, and the checks that settings and arrays pass at the door."""

from collections.abc import Collection
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]  # one row a point
Vector = NDArray[np.float64]
Signs = NDArray[np.float64]  # labels, each +1 or -1
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def is_exact(values: NDArray[Any]) -> bool:
    """Whether these are fractions, and so free of rounding."""
    return values.dtype == object


def numbers(values: ArrayLike) -> NDArray[Any]:
    """An array of float64, in which integers cannot wrap around. Fractions stay fractions."""
    array = np.asarray(values)
    if is_exact(array) and any(isinstance(value, Fraction) for value in array.flat):
        return np.frompyfunc(Fraction, 1, 1)(array)
    return np.asarray(array, dtype=np.float64)


def check_points(X: ArrayLike, y: ArrayLike, two_classes: bool = False) -> tuple[Matrix, Signs]:
    """Return points and their ±1 labels, both as `numbers` of the same kind."""
    if hasattr(X, "toarray") or np.iscomplexobj(X):
        raise ValueError("X must hold real numbers, densely. For a sparse X, pass X.toarray().")
    X, y = numbers(X), np.asarray(y)
    if X.ndim != 2 or X.size == 0:
        raise ValueError(f"X must be a non-empty table, one row a point; its shape is {X.shape}.")
    if not (is_exact(X) or np.isfinite(X).all()):
        raise ValueError("X contains NaN or infinity.")
    if y.shape != (len(X),):
        raise ValueError(f"y needs one label for each of {len(X)} points; its shape is {y.shape}.")
    if y.dtype.kind not in "iufO" or not ((y == 1) | (y == -1)).all():
        found = list(dict.fromkeys(y.tolist()))[:5]
        raise ValueError(f"Every label must be +1 or -1; y holds {found}.")
    if two_classes and (y == y[0]).all():
        raise ValueError("y holds one class; both +1 and -1 are needed.")
    return X, np.where(y == 1, 1, -1).astype(X.dtype)


def check_float_points(
    X: ArrayLike, y: ArrayLike, two_classes: bool = False
) -> tuple[Matrix, Signs]:
    """The same as floats, for a method that is not exact on fractions."""
    X, y = check_points(X, y, two_classes)
    return X.astype(float), y.astype(float)


def check_number(name: str, value: Any, interval: str) -> float:
    """Return `value` if it lies in `interval`, written as in mathematics: "(0, 1]"."""
    low, high = map(float, interval[1:-1].split(","))
    if isinstance(value, Real) and not isinstance(value, bool):
        x = float(value)
        above = x >= low if interval[0] == "[" else x > low
        below = x <= high if interval[-1] == "]" else x < high
        if above and below:
            return x
    raise ValueError(f"{name} must be a number in {interval}; got {value!r}.")


def check_count(name: str, value: Any, least: int = 1) -> int:
    """Return `value` if it is a whole number, `least` or more."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least:
        return int(value)
    raise ValueError(f"{name} must be a whole number, at least {least}; got {value!r}.")


def check_option(name: str, value: Any, options: Collection[str]) -> str:
    """Return `value` if it is one of `options`."""
    if isinstance(value, str) and value in options:
        return value
    raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")
