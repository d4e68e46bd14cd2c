"""Made-up data: the book's small examples, seeded shapes in the plane, and NDC."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.checks import Matrix, check_count, check_number
from lessons_lib.datasets.dataset import Dataset


def _dataset(X: ArrayLike, positive: ArrayLike, name: str = "") -> Dataset:
    X = np.array(X, dtype=np.float64)
    names = ["x⁽¹⁾", "x⁽²⁾"] if X.shape[1] == 2 else [f"f{j + 1}" for j in range(X.shape[1])]
    return Dataset(X, np.where(positive, 1, -1), names, name=name)


def example_2_1() -> Dataset:
    """The three points of the book's Examples 2.1, 2.2, 7.1 and 7.2."""
    return _dataset([[3, 3], [4, 3], [1, 1]], [True, True, False])


def exercise_7_2() -> Dataset:
    """The five points of the book's Exercise 7.2."""
    return _dataset([[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [True, True, True, False, False])


def xor() -> Dataset:
    """The corners of the unit square, positive where the two coordinates differ."""
    return _dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [False, True, True, False])


def clouds(
    n_samples: int = 100,
    gap: float = 5.0,
    spread: float | tuple[float, float] = 1.0,
    random_state: int = 0,
) -> Dataset:
    """Two Gaussian clouds about ±(0.8, 0.6)·gap/2. The rows alternate, +1 first.

    `spread` is the standard deviation, or one for each axis. The clouds may overlap.
    """
    positive = np.arange(check_count("n_samples", n_samples, least=2)) % 2 == 0
    centre = np.array([0.8, 0.6]) * check_number("gap", gap, "[0, inf)") / 2
    deviations = [check_number("spread", s, "[0, inf)") for s in np.broadcast_to(spread, 2)]
    noise = np.random.default_rng(random_state).normal(0, deviations, (n_samples, 2))
    return _dataset(np.where(positive[:, None], centre, -centre) + noise, positive)


def moons(n_samples: int = 200, noise: float = 0.15, random_state: int = 0) -> Dataset:
    """Two interlocking half circles; the lower one is positive."""
    upper, lower = (_arc(n, np.pi, endpoint=True) for n in _halves(n_samples))
    return _scattered(upper, 1 - lower - [0, 0.5], noise, random_state)


def circles(n_samples: int = 200, noise: float = 0.08, random_state: int = 0) -> Dataset:
    """A positive ring of radius ½ inside a negative ring of radius 1."""
    outer, inner = (_arc(n, 2 * np.pi, endpoint=False) for n in _halves(n_samples))
    return _scattered(outer, inner / 2, noise, random_state)


def _halves(n_samples: int) -> tuple[int, int]:
    n = check_count("n_samples", n_samples, least=2)
    return n // 2, n - n // 2


def _arc(n: int, angle: float, endpoint: bool) -> Matrix:
    """n evenly spaced points of the unit circle, from angle 0."""
    theta = np.linspace(0, angle, n, endpoint=endpoint)
    return np.column_stack([np.cos(theta), np.sin(theta)])


def _scattered(negative: Matrix, positive: Matrix, noise: float, random_state: int) -> Dataset:
    """Both shapes, shuffled and blurred. RandomState gives the same points as scikit-learn."""
    rng = np.random.RandomState(random_state)
    X = np.vstack([negative, positive])
    order = rng.permutation(len(X))
    blur = rng.normal(0, check_number("noise", noise, "[0, inf)"), X.shape)
    return _dataset(X[order] + blur, order >= len(negative))


def ndc(n_samples: int, random_state: int = 0) -> Dataset:
    """Normally distributed clusters, after David Musicant's generator, in random order.

    A random plane labels 20 centres in 32 dimensions, and each point takes its centre's label.
    The clusters depend on the seed alone, so a larger `n_samples` is more of the same problem.
    """
    n_samples, n_centres, d = check_count("n_samples", n_samples), 20, 32
    rng = np.random.default_rng(random_state)
    centres = rng.integers(-50, 50, (n_centres, d), endpoint=True)
    roots = rng.uniform(0, 20, (n_centres, d, d))  # a cluster's covariance is RᵀR
    shares = rng.uniform(size=n_centres)
    positive = np.zeros(n_centres, dtype=bool)
    while positive.all() or not positive.any():
        positive = centres @ rng.uniform(-2, 2, d) > rng.uniform(-5, 5)

    cluster = rng.choice(n_centres, n_samples, p=shares / shares.sum())
    X = rng.standard_normal((n_samples, d))
    for k, (centre, R) in enumerate(zip(centres, roots, strict=True)):
        X[cluster == k] = centre + X[cluster == k] @ R
    return _dataset(X.round(), positive[cluster], "NDC")
