"""The small solver, held to Clarabel on the same problems."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from sklearn.svm import SVC

from lessons_lib import datasets, separability
from lessons_lib.kernels import Kernel
from lessons_lib.svm import optimiser, qp
from lessons_lib.svm.machine import train_svm
from lessons_lib.svm.optimiser import minimise


@pytest.fixture
def small_and_large(monkeypatch):
    def both(function, *arguments):
        small = function(*arguments)
        with monkeypatch.context() as patch:
            for module in optimiser, separability:
                patch.setattr(module, "is_small", lambda *_, **__: False)
            return small, function(*arguments)

    return both


@pytest.mark.parametrize("seed", range(40))
def test_any_convex_programme(seed, small_and_large):
    rng = np.random.default_rng(seed)
    n, m, n_equal = rng.integers(3, 9), rng.integers(2, 12), seed % 3
    root, inside = rng.normal(size=(rng.integers(0, n + 1), n)), rng.uniform(-1, 1, n)
    P, q = root.T @ root, rng.normal(size=n)  # often singular, and sometimes a linear programme
    A = np.vstack([rng.integers(-2, 3, (m, n)), np.eye(n), -np.eye(n)])
    floor = np.r_[A[:m] @ inside - rng.random(m) * (np.arange(m) >= n_equal), np.full(2 * n, -2)]
    ours, theirs = small_and_large(minimise, P, q, A, floor, n_equal)
    assert (A @ ours - floor).min() > -1e-9 and A[:n_equal] @ ours == approx(floor[:n_equal])
    assert ours @ (P @ ours / 2 + q) == approx(theirs @ (P @ theirs / 2 + q), abs=1e-8)


@pytest.mark.parametrize("seed", range(40))
def test_the_books_problems_on_awkward_points(seed, small_and_large):
    X, y = datasets.clouds(4 + seed % 20, gap=seed % 9, random_state=seed)
    X = (X.round() if seed % 2 else X) * 10.0 ** (seed % 3 - 1) + 50 * (seed % 5 == 0)
    separable, truth = small_and_large(separability.is_separable, X, y)
    assert separable == truth
    for problem, *C in (qp.hard_margin,), (qp.soft_margin, 10):
        (w, _), (truth, _) = small_and_large(problem, X, y, *C)
        assert w == approx(truth, rel=1e-6, abs=1e-6, nan_ok=not separable)
    p, q = separability.nearest_pair(X[y > 0], X[y < 0])
    width = 2 / np.linalg.norm(qp.primal_qp(X, y).w) if separable else 0
    assert np.linalg.norm(p - q) == approx(width, abs=1e-6)


def test_no_answer_is_nan():
    one = np.ones((1, 1))
    assert np.isnan(minimise(one, np.zeros(1), np.r_[one, -one], np.array([1, 0.0]))).all()
    assert np.isnan(minimise(0 * one, -np.ones(1), one, np.zeros(1))).all()


def test_sparse_matrices_and_no_constraint():
    assert minimise(
        sparse.eye_array(2), np.ones(2), sparse.eye_array(2), np.r_[0, -np.inf]
    ) == approx([0, -1])


@pytest.mark.parametrize("C", [0.1, 1000])
@pytest.mark.parametrize("kernel", [Kernel("linear"), Kernel("poly", 1, 3, 1), Kernel("rbf", 5)])
def test_the_books_machine_is_libsvms(kernel, C):
    X, y = datasets.moons(81, noise=0.3)
    machine, truth = train_svm(X, y, C, kernel), SVC(C=C, kernel="precomputed", tol=1e-8)
    truth.fit(kernel(X, X), y)
    assert machine(X) == approx(truth.decision_function(kernel(X, X)), rel=0.02, abs=0.02)
    assert machine.support.tolist() == sorted(truth.support_)
