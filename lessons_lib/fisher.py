"""Fisher's projection: the line on which two classes lie far apart and each lies close together.

As in the paper the classes are numbered: class 1 is y = -1 and class 2 is y = +1.
"""

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector

RIDGE = 1e-10  # added to the diagonal of a singular S_w, as a share of the total scatter


def class_centres(X: Matrix, y: Signs) -> tuple[Vector, Vector]:
    """m₁ and m₂."""
    return X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)


def scatter_matrices(X: Matrix, y: Signs) -> tuple[Matrix, Matrix]:
    """S_w and S_B. These are sums over the points, not covariances."""
    m1, m2 = class_centres(X, y)
    X1, X2 = X[y < 0] - m1, X[y > 0] - m2
    S1 = X1.T @ X1  # Σ (x - m₁)(x - m₁)ᵀ
    S2 = X2.T @ X2  # Σ (x - m₂)(x - m₂)ᵀ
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
    """
    Z, axes = whitened(np.asarray(X, dtype=float))
    (S_w, _), (m1, m2) = scatter_matrices(Z, y), class_centres(Z, y)
    if np.linalg.norm(m2 - m1) * len(y) ** 0.5 <= 1e-12:
        return np.zeros(X.shape[1])
    w = axes @ np.linalg.solve(S_w + RIDGE * np.eye(len(S_w)), m2 - m1)
    w /= abs(w).max()  # so that its square cannot overflow
    return w / np.linalg.norm(w)


def whitened(X: Matrix) -> tuple[Matrix, Matrix]:
    """The points on new axes, along which their total scatter is the identity; and those axes.

    A change of axes does not change Fisher's projection. But on these no direction is so thin
    that the ridge or rounding hides it, and there are never more of them than points.
    """
    Z, spread = standardised(X)
    squares, V = np.linalg.eigh(Z.T @ Z) if len(Z) > Z.shape[1] else (np.zeros(1), Z)
    if squares.min() < 1e-9:  # squaring has lost the thinnest directions: go back to Z itself
        _, lengths, rows = np.linalg.svd(Z, full_matrices=False)
        rounding = 1e-15 * len(X) ** 0.5 * (abs(rows) @ (abs(X).max(axis=0) / spread))
        real = lengths > np.clip(rounding, 1e-13, 1e-5)
        squares, V = lengths[real] ** 2, rows[real].T
    return Z @ (V / squares**0.5), V / squares**0.5 / spread[:, None]


def standardised(X: Matrix) -> tuple[Matrix, Vector]:
    """The columns, centred and divided by their lengths; and those lengths."""
    Z = X - X[0]  # makes a constant column exactly zero
    Z -= np.ones(len(Z)) @ Z / len(Z)
    spread = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    if Z[:, ~((spread > 1e-150) & (spread < 1e150))].any():
        raise ValueError("A column is too large or too small to square. Scale the features.")
    spread[spread == 0] = np.inf
    return np.divide(Z, spread, out=Z), spread
