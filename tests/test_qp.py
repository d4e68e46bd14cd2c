import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.svm import SVC

from lessons_lib import datasets
from lessons_lib.kernels import Kernel
from lessons_lib.separability import NotSeparableError
from lessons_lib.svm import qp
from lessons_lib.svm.qp import dual_qp, primal_qp

inf = np.inf
BOOK, EXERCISE = tuple(datasets.example_2_1()), tuple(datasets.exercise_7_2())
LINE = [[0], [1], [2], [3]], [-1, 1, -1, 1]
FIVE = [[0, 0], [-1, -2], [2, 2], [4, 3], [3, 5]], [-1, -1, 1, 1, 1]
ON_THE_MARGIN = [[3, 3], [4, 3], [1, 1], [4, 2]], [1, 1, -1, 1]


def exactly(value):
    return pytest.approx(value, rel=1e-9, abs=1e-11)


def gram(X):
    return Kernel("linear")(X, X)


@pytest.mark.parametrize(
    ("data", "C", "w", "b_range", "alpha"),
    [
        (BOOK, inf, [0.5, 0.5], [-2], [0.25, 0, 0.25]),
        (BOOK, 1e15, [0.5, 0.5], [-2], [0.25, 0, 0.25]),
        (BOOK, 0.25, [0.5, 0.5], [-2], [0.25, 0, 0.25]),
        (BOOK, 0.1, [0.2, 0.2], [-0.4, -0.2], [0.1, 0, 0.1]),
        (ON_THE_MARGIN, inf, [0.5, 0.5], [-2], [0.25, 0, 0.25, 0]),
        (EXERCISE, inf, [-1, 2], [-2], [0.5, 0, 2, 0, 2.5]),
        (EXERCISE, 2.5, [-1, 2], [-2], [0.5, 0, 2, 0, 2.5]),
        (EXERCISE, 1, [-2 / 3, 4 / 3], [-1], [5 / 9, 0, 8 / 9, 4 / 9, 1]),
        (FIVE, 10, [0.5, 0.5], [-1], [0.25, 0, 0.25, 0, 0]),
        (LINE, 1, [2 / 3], [-1], [5 / 9, 1, 1, 5 / 9]),
        (([[2], [4]], [-1, 1]), 10, [1], [-3], [0.5, 0.5]),
        (([[0], [1], [3]], [-1, -1, 1]), 0.1, [0.2], [-1.2, -1], [0, 0.1, 0.1]),
        (([[0, 0], [2, 4]], [-1, 1]), 10, [0.2, 0.4], [-1], [0.1, 0.1]),
        (([[1, 1], [1, 1]], [-1, 1]), 3, [0, 0], [-1, 1], [3, 3]),
    ],
)
def test_worked_examples(data, C, w, b_range, alpha):
    X, y = data
    found = primal_qp(X, y, C)
    assert found.w == exactly(w)
    assert min(b_range) - 1e-9 <= found.b <= max(b_range) + 1e-9
    multipliers = dual_qp(gram(X), y, C)
    assert multipliers == exactly(alpha)
    assert all(a == true for a, true in zip(multipliers, alpha, strict=True) if true in (0, C))


def test_the_bare_statements_solve_example_7_1():
    X, y = BOOK
    assert np.r_[qp.hard_margin(X, y)] == exactly([0.5, 0.5, -2])
    assert np.r_[qp.soft_margin(X, y, 10)] == exactly([0.5, 0.5, -2])
    assert qp.dual(X @ X.T, y) == exactly([0.25, 0, 0.25])


def test_slack_is_zero_or_the_shortfall():
    assert primal_qp(*LINE, C=1).slack == exactly([0, 4 / 3, 4 / 3, 0])
    assert not primal_qp(*EXERCISE).slack.any()


def test_squared_slack_is_a_hard_margin_on_a_raised_diagonal():
    X, y = BOOK
    K = gram(X) + np.eye(3) / 2
    alpha = dual_qp(K, y)
    assert alpha == exactly([2 / 9, 0, 2 / 9])
    assert y[0] - K[0] @ (alpha * y) == exactly(-16 / 9)


def test_gaussian_pair():
    X = [[0, 0], [1, 1]]
    assert dual_qp(Kernel("rbf", 0.5)(X, X), [-1, 1], 10) == pytest.approx([1.581977] * 2)


@pytest.mark.parametrize("scale", [1e-9, 1e-5, 1e5, 1e9])
def test_the_hard_margin_does_not_depend_on_the_unit(scale):
    X, y = EXERCISE
    w, b, _ = primal_qp(X * scale, y)
    assert np.r_[w * scale, b] == exactly([-1, 2, -2])
    assert dual_qp(gram(X * scale), y) * scale**2 == exactly([0.5, 0, 2, 0, 2.5])


@pytest.mark.parametrize(
    ("X", "y", "w"),
    [
        ([[0], [1000], [2000], [3000]], LINE[1], [1 / 1500]),
        ([[1e6, 0], [1e6, 2]], [-1, 1], [0, 1]),
    ],
)
def test_unscaled_and_shifted_data(X, y, w):
    assert np.r_[primal_qp(X, y, 1)[:2]] == exactly([*w, -1])
    assert (dual_qp(gram(X), y, 1) * y) @ X == pytest.approx(w, rel=1e-6, abs=1e-9)


def test_columns_of_very_different_sizes():
    X, y = load_breast_cancer(return_X_y=True)
    X, y = X[::3], 2 * y[::3] - 1
    w, b, _ = primal_qp(X, y)
    margins = y * (X @ w + b)
    assert margins.min() == pytest.approx(1)
    tight = margins < 1 + 1e-6  # KKT: (w, 0) is a positive mix of the tight rows y·(x, 1)
    rows = y[tight, None] * np.c_[X[tight] - X.mean(axis=0), np.ones(tight.sum())]
    alpha = np.linalg.lstsq(rows.T, np.r_[w, 0])[0]
    assert alpha.min() > 0 and alpha @ rows == pytest.approx(np.r_[w, 0], abs=1e-4)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([0.01, 1, 100]), st.integers(-2, 2), st.booleans())
def test_primal_and_dual_meet(seed, C, power, on_a_grid):
    X, y = datasets.clouds(5 + seed % 30, gap=seed % 7, random_state=seed)
    X = (X.round() if on_a_grid else X) * 10.0**power
    w, _, slack = primal_qp(X, y, C)
    alpha = dual_qp(gram(X), y, C)
    v = (alpha * y) @ X
    assert alpha.min() >= 0 and alpha.max() <= C and abs(alpha @ y) <= 1e-12 * alpha.sum()
    assert alpha.sum() - v @ v / 2 == pytest.approx(w @ w / 2 + C * slack.sum(), rel=1e-6)


@pytest.mark.parametrize("kernel", [Kernel("linear"), Kernel("poly", 1, 3, 1), Kernel("rbf", 2)])
def test_libsvm_agrees(kernel):
    X, y = datasets.moons(80, noise=0.3)
    K = kernel(X, X)
    reference = SVC(C=5, kernel="precomputed", tol=1e-8).fit(K, y)
    f = K @ (dual_qp(K, y, 5) * y) + reference.intercept_
    assert f == pytest.approx(reference.decision_function(K), abs=1e-3)


@pytest.mark.parametrize("data", [tuple(datasets.xor()), LINE, ([[1], [1]], [1, -1])])
def test_no_hard_margin_on_inseparable_data(data):
    X, y = data
    with pytest.raises(NotSeparableError, match="finite C"):
        primal_qp(X, y)
    with pytest.raises(NotSeparableError, match="finite C"):
        dual_qp(gram(X), y)


def test_too_many_points_are_refused_before_the_matrix_is_touched():
    n = 10**5
    with pytest.raises(ValueError, match="SMO"):
        dual_qp(np.broadcast_to(np.float32(1), (n, n)), np.resize([1, -1], n))
    with pytest.raises(ValueError, match="SMO"):
        primal_qp(np.zeros((n, 1)), np.resize([1, -1], n))


@pytest.mark.parametrize("solve", [primal_qp, dual_qp])
@pytest.mark.parametrize(
    ("X", "y", "C", "cause"),
    [
        ([[np.nan, 0], [0, 1]], [1, -1], 1, "NaN"),
        (np.empty((0, 0)), [], 1, "non-empty"),
        (np.eye(2), [1, 1], 1, "one class"),
        (np.eye(3), [0, 1, 2], 1, r"\+1 or -1"),
        (np.eye(2), [1, -1], 0, "C must"),
        (np.eye(2), [1, -1], np.nan, "C must"),
    ],
)
def test_bad_input_names_its_cause(solve, X, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        solve(X, y, C)


def test_a_matrix_that_is_no_gram_matrix_is_refused():
    with pytest.raises(ValueError, match="square"):
        dual_qp(*BOOK)
    with pytest.raises(ValueError, match="symmetric"):
        dual_qp([[1, 2], [0, 1]], [1, -1])
    with pytest.raises(ValueError, match="negative eigenvalue"):
        dual_qp([[1, 2], [2, 1]], [1, -1])


def test_a_problem_beyond_double_precision_is_refused():
    X = np.array(LINE[0]) * 1e10
    with pytest.raises(ValueError, match="Standardise"):
        dual_qp(gram(X), LINE[1], 1)
