"""The estimator `FisherProjection`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.estimators.base import (
    TwoClassClassifier,
    all_or_nothing,
    query_data,
    training_data,
)
from lessons_lib.fisher import RIDGE, class_centres, fisher_direction, standardised


def quick_direction(X: Matrix, y: Signs) -> Vector:
    """`fisher_direction`, as least squares on the labels wherever that is precise enough."""
    (Z, spread), t = standardised(X), y - y.mean()
    tall, apart = len(Z) > len(spread), t @ Z  # a positive multiple of m₂ - m₁
    S = Z.T @ Z if tall else Z @ Z.T
    ridge = RIDGE * (S.diagonal().max() or 1)
    S[np.diag_indices_from(S)] += ridge
    found = np.linalg.solve(S, apart if tall else t)  # SciPy's threads would fight NumPy's
    held_back = ridge * np.linalg.solve(S, found)  # by the ridge: much, if a direction is thin
    if abs(held_back).max() > 1e-3 * abs(found).max() or abs(apart).max() < 1e-9:
        return fisher_direction(X, y)
    w = (found + held_back if tall else (found + held_back) @ Z) / spread
    w /= abs(w).max()  # so that its square cannot overflow
    return w / np.linalg.norm(w)


class FisherProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TwoClassClassifier):
    """Project on Fisher's direction, and cut halfway between the projected centres.

    After `fit`, `direction_` has unit length and points towards `classes_[1]`, and `threshold_`
    is the cut. `coef_` and `intercept_` give the same as other linear models do.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the direction and the cut."""
        with all_or_nothing(self):
            X, y = training_data(self, X, y)
            self.direction_ = quick_direction(X, y)
            if not self.direction_.any():
                raise ValueError("The classes have the same centre, so J = 0 in every direction.")
            self.threshold_ = float(np.mean(class_centres(X @ self.direction_, y)))
            self._n_features_out = 1
        return self

    @property
    def coef_(self) -> Matrix:
        return self.direction_[None]

    @property
    def intercept_(self) -> Vector:
        return np.array([-self.threshold_])

    def transform(self, X: ArrayLike) -> Matrix:
        """z = w·x for each row, as one column."""
        return query_data(self, X) @ self.direction_[:, None]

    def decision_function(self, X: ArrayLike) -> Vector:
        """Each row's signed distance from the cut."""
        return query_data(self, X) @ self.direction_ - self.threshold_
