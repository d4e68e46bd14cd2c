"""Fisher's projection: the line on which two classes lie far apart and each lies close together.

As in the paper the classes are numbered: class 1 is y = -1 and class 2 is y = +1.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.estimator import TwoClassClassifier, all_or_nothing, query_data, training_data

RIDGE = 1e-10  # added to the diagonal of S_w, as a share of each column's total scatter


def class_centres(X: Matrix, y: Signs) -> tuple[Vector, Vector]:
    """m₁ and m₂."""
    return X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)


def scatter_matrices(X: Matrix, y: Signs) -> tuple[Matrix, Matrix]:
    """S_w and S_B. These are sums over the points, not covariances."""
    m1, m2 = class_centres(X, y)
    S1 = (X[y < 0] - m1).T @ (X[y < 0] - m1)  # Σ (x - m₁)(x - m₁)ᵀ
    S2 = (X[y > 0] - m2).T @ (X[y > 0] - m2)  # Σ (x - m₂)(x - m₂)ᵀ
    return S1 + S2, np.outer(m1 - m2, m1 - m2)


def fisher_criterion(w: Vector, S_w: Matrix, S_B: Matrix) -> float:
    """J(w). It is infinite if each class projects to its own single point, and 0 if to the same."""
    between, within = w @ S_B @ w, w @ S_w @ w
    if within <= 0:
        return np.inf if between > 0 else 0.0
    return float(between / within)


def fisher_direction(X: Matrix, y: Signs) -> Vector:
    """S_w⁻¹(m₂ - m₁) at unit length, which maximises J; all zeros if the centres coincide.

    The ridge serves a singular S_w. A pseudo-inverse would not: it discards the directions in
    which neither class spreads, and those separate best of all.

    The total scatter is S_w plus a multiple of S_B, and gives the same direction. That turns the
    formula into least squares on the labels, which wide data can solve with no d×d matrix.
    """
    Z = X - X[0]  # makes a constant column exactly zero
    Z -= Z.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    if Z[:, ~((spread > 1e-150) & (spread < 1e150))].any():
        raise ValueError("A column is too large or too small to square. Scale the features.")
    spread[spread == 0] = 1
    Z /= spread
    (n, d), t = Z.shape, y - y.mean()
    apart = t @ Z  # a positive multiple of m₂ - m₁
    if abs(apart).max() <= 1e-12 * np.linalg.norm(t):
        return np.zeros(d)
    if d <= n:
        w = np.linalg.solve(Z.T @ Z + RIDGE * np.eye(d), apart) / spread
    else:
        w = np.linalg.solve(Z @ Z.T + RIDGE * np.eye(n), t) @ Z / spread
    w /= abs(w).max()  # so that its square cannot overflow
    return w / np.linalg.norm(w)


class FisherProjection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TwoClassClassifier):
    """Project on Fisher's direction, and cut halfway between the projected centres.

    After `fit`, `direction_` has unit length and points towards `classes_[1]`, and `threshold_`
    is the cut.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the direction and the cut."""
        with all_or_nothing(self):
            X, y = training_data(self, X, y)
            self.direction_ = fisher_direction(X, y)
            if not self.direction_.any():
                raise ValueError("The classes have the same centre, so J = 0 in every direction.")
            self.threshold_ = float(np.mean(class_centres(X @ self.direction_, y)))
            self._n_features_out = 1
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """z = w·x for each row, as one column."""
        return query_data(self, X) @ self.direction_[:, None]

    def decision_function(self, X: ArrayLike) -> Vector:
        """Each row's signed distance from the cut."""
        return query_data(self, X) @ self.direction_ - self.threshold_
