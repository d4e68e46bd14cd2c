"""Open models that any release saved with pickle or joblib."""

from os import PathLike
from pkgutil import resolve_name
from typing import Any

import numpy as np

# What 0.2.0 stored, and where it is now. Both are within lessons_lib.
MOVED = {
    "perceptron:Perceptron": "estimators.perceptron:Perceptron",
    "svm.model:SVM": "estimators.svm:SVM",
    "fisher:FisherProjection": "estimators.fisher:FisherProjection",
    "boundary:BoundarySelector": "estimators.boundary:BoundarySelector",
    "incremental.model:IncrementalSVM": "estimators.incremental.model:IncrementalSVM",
    "incremental.exact:Optimum": "estimators.incremental.exact:Optimum",
    "incremental.growing:Growing": "estimators.incremental.growing:Growing",
    "incremental.history:Batch": "estimators.incremental.history:Batch",
    "incremental.history:History": "estimators.incremental.history:History",
}


def load(path: str | PathLike[str]) -> Any:
    """What `pickle.dump` or `joblib.dump` wrote. Loading runs code: open only files you trust."""
    from unittest.mock import patch

    from joblib import numpy_pickle

    class Unpickler(numpy_pickle.NumpyUnpickler):
        def find_class(self, module: str, name: str) -> Any:
            place = MOVED.get(f"{module.removeprefix('lessons_lib.')}:{name}")
            if not (place and module.startswith("lessons_lib.")):
                return super().find_class(module, name)
            found = resolve_name(f"lessons_lib.{place}")
            return _upgrading(found) if hasattr(found, "fit") else found

    with patch.object(numpy_pickle, "NumpyUnpickler", Unpickler):  # joblib takes no unpickler
        return numpy_pickle.load(path)


def _upgrading(estimator: type) -> type:
    """A stand-in that becomes the estimator, with what 0.2.0 did not store filled in."""
    from lessons_lib.estimators.incremental.growing import Spread
    from lessons_lib.fast.gram import TiledKernel

    def set_state(model: Any, state: dict[str, Any]) -> None:
        model.__class__ = estimator
        model.__dict__ = vars(estimator()) | state  # a newer setting gets its default
        if "kernel_" in state:
            model.kernel_ = model.kernel_ and TiledKernel(**vars(model.kernel_))
            model.class_weight_ = np.ones(2)
        if "_X" in state:  # a stream. If it dropped rows, those that it kept stand for them all.
            X = model._X.values
            model._spread = Spread().plus(X)._replace(size=model.n_samples_seen_ * X.shape[1])
            if model.gamma == "scale" and not model.exact and "gamma_" in state:
                model._spread = model._spread._replace(variance=1 / (X.shape[1] * model.gamma_))
            model._settings += (None,)  # class_weight

    return type(estimator.__name__, (estimator,), {"__setstate__": set_state})
