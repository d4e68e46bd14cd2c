"""The mathematics of Hyperplane Lessons.

Names load on first use, so a perceptron lesson pays for neither Numba nor pandas.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Perceptron": "perceptron",
    "SVM": "svm",
    "FisherProjection": "fisher",
    "BoundarySelector": "boundary",
    "IncrementalSVM": "incremental",
    "read_dataset": "datasets.reading",
}
__all__ = [*_HOMES, "datasets", "perceptron"]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
