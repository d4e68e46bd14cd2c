"""The perceptron (chapter 2): the primal and dual iterations, and Novikoff's bound."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import (
    Indices,
    Matrix,
    Signs,
    Vector,
    check_count,
    check_number,
    check_option,
    check_points,
    is_exact,
    numbers,
)
from lessons_lib.separability import NotSeparableError, is_separable
from lessons_lib.svm.optimiser import minimise

MAX_UPDATES = 10_000
Order = Callable[[Indices], int]  # given the misclassified rows, the one to correct


class Update(NamedTuple):
    """The hyperplane just after row `index` (counted from 0) was corrected."""

    index: int  # type: ignore[assignment]  # hides tuple.index
    w: Vector
    b: float


class DualUpdate(NamedTuple):
    """The same in dual form, where w = Σ αᵢyᵢxᵢ."""

    index: int  # type: ignore[assignment]
    alpha: Vector
    b: float


def primal_steps(
    X: Matrix,
    y: Signs,
    eta: float = 1,
    order: str | Order = "first",
    w0: ArrayLike | None = None,
    b0: float = 0,
    max_updates: int = MAX_UPDATES,
    random_state: Any = None,
) -> Iterator[Update]:
    """Algorithm 2.1: yield the hyperplane after each correction, `max_updates` times at most."""
    X, y, w, b = checked_start(X, y, eta, max_updates, w0, b0)
    choose, zero = chooser(order, random_state), tie(X, eta)
    for _ in range(max_updates):
        wrong = np.flatnonzero(y * (X @ w + b) <= zero)
        if wrong.size == 0:
            return
        i = choose(wrong)
        w = w + eta * y[i] * X[i]
        b = b + eta * y[i]
        yield Update(i, w, b)


def dual_steps(
    X: Matrix,
    y: Signs,
    eta: float = 1,
    order: str | Order = "first",
    max_updates: int = MAX_UPDATES,
    random_state: Any = None,
) -> Iterator[DualUpdate]:
    """Algorithm 2.2: the same corrections, from inner products alone.

    An update needs one row of the Gram matrix, so the whole matrix is never stored.
    """
    X, y, _, b = checked_start(X, y, eta, max_updates)
    choose, zero = chooser(order, random_state), tie(X, eta)
    alpha = np.zeros_like(y)
    total = np.zeros_like(y)  # total[k] = Σⱼ αⱼ yⱼ (xⱼ·xₖ)
    for _ in range(max_updates):
        wrong = np.flatnonzero(y * (total + b) <= zero)
        if wrong.size == 0:
            return
        i = choose(wrong)
        alpha[i] += eta
        b = b + eta * y[i]
        total += eta * y[i] * (X @ X[i])  # X @ X[i] = Gram[i]
        yield DualUpdate(i, alpha.copy(), b)


def tie(X: Matrix, eta: float = 1) -> Any:
    """Each point's largest score that still counts as 0: in floats, 0.1 + 0.2 - 0.3 is not 0."""
    if is_exact(X):
        return 0
    size = abs(X)
    of_b = 0 if eta == 1 else 1e-15  # whole steps leave b exact
    return eta * (1e-12 * (size @ size.max(axis=0)) + of_b)


def misclassified(X: Matrix, y: Signs, w: Vector, b: float, eta: float = 1) -> Indices:
    """The rows with y(w·x + b) ≤ 0, as the algorithms see them at this η."""
    return np.flatnonzero(y * (X @ w + b) <= tie(X, eta))


def perceptron_loss(X: Matrix, y: Signs, w: Vector, b: float) -> float:
    """L(w, b): the sum of -y(w·x + b) over the misclassified points."""
    return float(np.maximum(0, -y * (X @ w + b)).sum())


def chooser(order: str | Order, random_state: Any = None) -> Order:
    """The rule that picks a misclassified point: the first, the next in turn, or any."""
    if callable(order):
        return order
    if check_option("order", order, ("first", "cyclic", "random")) == "first":
        return lambda wrong: int(wrong[0])
    if order == "random":
        rng: Any = np.random if random_state is None else random_state
        rng = rng if hasattr(rng, "choice") else np.random.RandomState(rng)
        return lambda wrong: int(rng.choice(wrong))
    last = -1

    def cyclic(wrong: Indices) -> int:
        nonlocal last
        last = int(wrong[np.searchsorted(wrong, last, side="right") % len(wrong)])
        return last

    return cyclic


def checked_start(
    X: ArrayLike, y: ArrayLike, eta: float, max_updates: int, w0: Any = None, b0: float = 0
) -> tuple[Matrix, Signs, Vector, Any]:
    """Check a run's input. Return the points, the labels and the first w and b."""
    X, y = check_points(X, y)
    check_number("eta", eta, "(0, 1]")
    check_number("b0", b0, "(-inf, inf)")
    check_count("max_updates", max_updates)
    if max(X.max(), -X.min()) > 1e100:
        raise ValueError("X has values above 1e100, whose products overflow. Scale the data.")
    w = np.zeros_like(X[0]) if w0 is None else numbers(w0)
    if w.shape != X.shape[1:] or not np.isfinite(w.astype(float)).all():
        raise ValueError(f"w0 must be {X.shape[1]} finite numbers, one a column; got {w0!r}.")
    if is_exact(X):
        return X, y, np.array([*map(Fraction, w)]), Fraction(b0)
    return X, y, w, float(b0)


class Novikoff(NamedTuple):
    """The quantities of Theorem 2.1, for the points x̂ = (x, 1)."""

    R: float  # the largest ‖x̂‖
    gamma: float  # the least y(ŵ·x̂), for the unit vector that makes it largest
    w_opt: Vector  # that unit vector, ŵ = (w, b)
    bound: float  # (R/γ)², which the number of updates from w = 0, b = 0 cannot exceed


def novikoff(X: ArrayLike, y: ArrayLike) -> Novikoff:
    """The tightest bound that Novikoff's theorem gives for this data.

    The best ŵ points the way of the shortest v that has y(v·x̂) ≥ 1 at every point.
    """
    X, y = check_points(X, y)
    if not is_separable(X, y):
        raise NotSeparableError("Novikoff's bound needs linearly separable data.")
    signed = (y[:, None] * np.c_[X, np.ones(len(X))]).astype(float)
    R, (n, d) = float(np.linalg.norm(signed, axis=1).max()), signed.shape
    v = minimise(np.eye(d), np.zeros(d), signed, at_least=np.ones(n))
    w = v / np.linalg.norm(v)
    gamma = float((signed @ w).min())
    if not gamma > 0:
        raise ValueError("The margin is too small to compute. Centre and scale the data.")
    return Novikoff(R, gamma, w, (R / gamma) ** 2)
