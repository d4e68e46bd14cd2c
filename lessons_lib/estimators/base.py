"""What the estimators share: scikit-learn's conventions, label coding, all-or-nothing fits."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Number
from threading import current_thread, main_thread
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lessons_lib.checks import Matrix, Signs, Vector


@contextmanager
def all_or_nothing(model: BaseEstimator) -> Iterator[None]:
    """Put the model's attributes back if the block is refused or interrupted.

    The block must rebind attributes, not change their arrays in place.
    """
    before = dict(vars(model))
    try:
        with _ctrl_c_heard():
            yield
    except BaseException:
        model.__dict__ = before
        raise


@contextmanager
def _ctrl_c_heard() -> Iterator[None]:
    """End in KeyboardInterrupt if Ctrl-C came, though Numba may have swallowed or renamed it."""
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    usual = signal.default_int_handler
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return
    try:
        signal.signal(signal.SIGINT, interrupt)
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            raise KeyboardInterrupt from None


def _check_label_types(y: Any) -> None:
    """Refuse a gap among words, which NumPy would turn into the class "nan" or fail to sort."""
    if getattr(getattr(y, "dtype", None), "kind", "O") == "O":  # a list, or objects
        kinds = {
            str
            if issubclass(kind, str)
            else Number
            if issubclass(kind, Number | np.bool_)
            else kind
            for kind in set(map(type, np.asarray(y, dtype=object).flat))
        }
        if len(kinds) > 1:
            raise ValueError("y mixes labels of different types, or has a missing one.")


def two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The two label values, sorted. The second is the book's +1."""
    _check_label_types(labels)
    classes = np.unique(labels)
    if len(classes) == 1:
        raise ValueError(f"y holds one class, {classes.tolist()[0]!r}; two are needed.")
    if len(classes) > 2:
        check_classification_targets(classes[:20])  # names a continuous target as such
        raise ValueError(
            f"Only binary classification is supported. y holds {len(classes)} classes, "
            f"beginning {classes[:3].tolist()}; keep two, or set one against the rest."
        )
    return classes


def classes_so_far(known: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """A stream's one or two classes, once `labels` have joined those `known`."""
    strangers = [label for label in dict.fromkeys(labels.tolist()) if label not in known.tolist()]
    if not strangers:
        return known
    if len(known) == 2:
        raise ValueError(
            f"Only binary classification is supported. The classes are {known.tolist()}, "
            f"and {strangers[0]!r} would be a third."
        )
    if len(known):
        _check_label_types([*known, *strangers])
        return two_classes(np.concatenate([known, labels]))
    return labels[:1].copy() if len(strangers) == 1 else two_classes(labels)


def _is_ready(values: Any, ndim: int, types: str = "d") -> bool:
    """Is there nothing to convert or refuse? scikit-learn takes as long as a fit to see it."""
    plain = type(values) is np.ndarray and values.dtype.char in types and values.flags.c_contiguous
    return plain and values.ndim == ndim and values.size > 0 and np.isfinite(values).all()


def labelled_data(
    model: BaseEstimator, X: ArrayLike, y: ArrayLike, reset: bool = True
) -> tuple[Matrix, NDArray[Any]]:
    """Validate points and labels. Record the columns, or without `reset` compare them."""
    _check_label_types(y)
    ready = _is_ready(X, 2) and _is_ready(y, 1, "?bilqd") and np.shape(X)[:1] == np.shape(y)
    return validate_data(model, X, y, reset, skip_check_array=ready, dtype=np.float64, order="C")


def training_data(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Signs]:
    """Validate a training set, record its columns and `classes_`, and code the labels as ±1."""
    points, labels = labelled_data(model, X, y)
    model.classes_ = two_classes(labels)
    return points, np.where(labels == model.classes_[1], 1.0, -1.0)


def query_data(model: BaseEstimator, X: ArrayLike) -> Matrix:
    """Validate points that a fitted model is asked about."""
    check_is_fitted(model)
    return validate_data(model, X, dtype=np.float64, order="C", reset=False)


class TwoClassClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that predicts by the sign of its `decision_function`."""

    classes_: NDArray[Any]

    def decision_function(self, X: ArrayLike) -> Vector:
        """f(x) for each row, positive on the side of `classes_[1]`."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row. As in scikit-learn, f(x) = 0 goes to `classes_[0]`."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(np.intp)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
