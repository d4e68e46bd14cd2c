"""The mathematics of Hyperplane Lessons.

The modules beside this file, and `svm`, are the book's algorithms, and need NumPy alone. Read
perceptron, separability, svm, kernels, fisher, boundary and fp_isvm, in that order.
The names below load on first use, so a lesson pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Perceptron": "estimators.perceptron",
    "SVM": "estimators.svm",
    "FisherProjection": "estimators.fisher",
    "BoundarySelector": "estimators.boundary",
    "IncrementalSVM": "estimators.incremental",
    "read_dataset": "datasets.reading",
}
__all__ = [*_HOMES, "datasets", "perceptron"]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in (*__all__, "estimators"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
