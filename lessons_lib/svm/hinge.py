"""The soft margin as a loss to minimise (section 7.2.4). Each loss takes the margins y·f(x)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, Signs, Vector, check_count, check_float_points, check_number


class Descent(NamedTuple):
    """The hyperplane after one step, and the objective there."""

    w: Vector
    b: float
    objective: float


def zero_one_loss(margin: Vector) -> Vector:
    """1 for a mistake, and as in the book a point on the hyperplane is one."""
    return np.where(margin <= 0, 1.0, 0.0)


def hinge_loss(margin: Vector, threshold: float = 1.0) -> Vector:
    """[1 - y·f]₊: the slack that the point needs. A threshold of 0 gives the perceptron's loss."""
    return np.maximum(threshold - margin, 0.0)


def hinge_objective(X: Matrix, y: Signs, w: Vector, b: float, lam: float) -> float:
    """Σ[1 - y·f]₊ + λ‖w‖², whose minimum is the soft margin's with C = 1/(2λ)."""
    return float(hinge_loss(y * (X @ w + b)).sum() + lam * w @ w)


def subgradient_steps(
    X: Matrix, y: Signs, lam: float, eta: float = 1.0, n_steps: int = 2000
) -> Iterator[Descent]:
    """Yield each step from w = 0, b = 0. The steps' length shrinks from η to η/10,000.

    At a kink the subgradient stays large, so only shrinking steps can settle, and the objective
    does not fall at every one. Like any gradient method, it needs features of about unit size.
    """
    X, y = checked_descent(X, y, lam, eta, n_steps)
    w, b = np.zeros(X.shape[1]), 0.0
    for length in np.geomspace(eta, eta / 10_000, n_steps):
        M = y * (X @ w + b) < 1
        grad_w = 2 * lam * w - y[M] @ X[M]
        grad_b = -y[M].sum()
        norm = np.sqrt(grad_w @ grad_w + grad_b**2) or 1
        w = w - length * grad_w / norm
        b = b - length * grad_b / norm
        yield Descent(w, b, hinge_objective(X, y, w, b, lam))


def descend(X: Matrix, y: Signs, lam: float, eta: float, n_steps: int) -> Iterator[tuple]:
    """The same steps, as (w, b) alone."""
    return (step[:2] for step in subgradient_steps(X, y, lam, eta, n_steps))


def checked_descent(
    X: ArrayLike, y: ArrayLike, lam: float, eta: float, n_steps: int
) -> tuple[Matrix, Signs]:
    """Check a descent's input, and return the points and labels."""
    check_number("lam", lam, "(0, inf)")
    check_number("eta", eta, "(0, inf)")
    check_count("n_steps", n_steps)
    return check_float_points(X, y)
