"""What the estimators share: scikit-learn's conventions, label coding, all-or-nothing fits."""

from collections.abc import Iterator
from contextlib import contextmanager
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
        yield
    except BaseException:
        model.__dict__ = before
        raise


def two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The two label values, sorted. The second is the book's +1."""
    try:
        classes = np.unique(labels)
    except TypeError:
        raise ValueError("y mixes labels of different types, or has a missing one.") from None
    if len(classes) == 1:
        raise ValueError(f"y holds one class, {classes.tolist()[0]!r}; two are needed.")
    if len(classes) > 2:
        check_classification_targets(classes[:20])  # names a continuous target as such
        raise ValueError(
            f"Only binary classification is supported. y holds {len(classes)} classes, "
            f"beginning {classes[:3].tolist()}; keep two, or set one against the rest."
        )
    return classes


def training_data(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Signs]:
    """Validate a training set, record its columns and `classes_`, and code the labels as ±1."""
    points, labels = validate_data(model, X, y, dtype=np.float64, order="C")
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
