"""From an estimator's settings to what the solver takes: a kernel, and each row's weight."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lessons_lib.checks import Matrix, Signs, Vector, check_count, check_number, check_option
from lessons_lib.fast.gram import FunctionKernel, TiledKernel
from lessons_lib.kernels import KERNELS, Kernel

KernelSetting = str | Callable[[Matrix, Matrix], ArrayLike]
ClassWeight = str | Mapping[Any, float] | None


def scale_gamma(variance: float, X: Matrix) -> float:
    """gamma="scale": 1 / (d · variance), for rows such as X; 1 if every value is the same."""
    if 1e-300 < variance < np.inf:
        return 1 / (X.shape[1] * variance)
    if X.min() < X.max():
        raise ValueError("The variance of X overflows or underflows. Standardise the features.")
    return 1.0


def make_kernel(
    kernel: KernelSetting, gamma: float | str, degree: int, coef0: float, X: Matrix
) -> Kernel:
    """Check an estimator's kernel settings, given its training rows."""
    if callable(kernel):
        given, sample = FunctionKernel(function=kernel), X[:: len(X) // 20 + 1]
        check_symmetric(given(sample, sample), "kernel(A, A)")
        return given
    check_option("kernel, if not a function,", kernel, KERNELS)
    if isinstance(gamma, str):
        check_option("gamma, if not a number,", gamma, ["scale"])
        with np.errstate(all="ignore"):
            gamma = scale_gamma(X.var(), X)
    return TiledKernel(
        kernel,
        check_number("gamma", gamma, "(0, inf)"),
        check_count("degree", degree),
        check_number("coef0", coef0, "(-inf, inf)"),
    )


def check_symmetric(K: Matrix, name: str) -> None:
    """Refuse what cannot be a Gram matrix, judging a large one by a sample."""
    sample = K[:: len(K) // 200 + 1, :: len(K) // 200 + 1]
    if K.shape[0] != K.shape[1] or abs(sample - sample.T).max() > 1e-5 * abs(sample).max():
        raise ValueError(
            f"{name} must be a square, symmetric matrix: K(x, z) for each pair of training points. "
            f"This one is {K.shape[0]}×{K.shape[1]} and is not."
        )


def class_weights(setting: ClassWeight, classes: NDArray[Any], y: Signs) -> Vector:
    """The two classes' weights. "balanced" gives each class half of the total."""
    if setting is None:
        return np.ones(2)
    if not isinstance(setting, Mapping):
        check_option("class_weight, if not None or a dict,", setting, ["balanced"])
        return len(y) / (2 * np.bincount(y > 0))
    if strangers := [label for label in setting if label not in classes.tolist()]:
        raise ValueError(
            f"class_weight names {strangers[0]!r}, but the classes are {classes.tolist()}."
        )
    weights = [setting.get(label, 1) for label in classes.tolist()]
    return np.array([check_number("A class's weight", each, "(0, inf)") for each in weights])


def sample_weights(setting: ArrayLike | None, y: Signs) -> Vector:
    """Each row's weight."""
    weights = np.asarray(1 if setting is None else setting, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(len(y), weights)
    if weights.shape != y.shape or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"sample_weight must be {len(y)} finite numbers, none below 0.")
    if not (weights[y < 0].any() and weights[y > 0].any()):
        raise ValueError("sample_weight is zero for a whole class; both classes need some weight.")
    return weights
