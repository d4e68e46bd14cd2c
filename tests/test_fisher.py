import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE
from sklearn.utils.estimator_checks import check_estimator

from lessons_lib import FisherProjection, datasets
from lessons_lib.fisher import fisher_criterion, fisher_direction, scatter_matrices

UNEQUAL = np.array([[0, 0], [2, 0], [4, 0], [5, 2], [5, 4.0]]), np.array([-1, -1, -1, 1, 1])
SINGULAR = np.array([[0, 0], [0, 2], [3, 0], [3, 2.0]]), np.array([-1, -1, 1, 1])


def unit(w):
    return pytest.approx(np.asarray(w) / np.linalg.norm(w), abs=1e-6)


def test_scatter_is_a_sum_not_a_covariance():
    S_w, S_B = scatter_matrices(*UNEQUAL)
    assert S_w.tolist() == [[8, 0], [0, 2]] and S_B.tolist() == [[9, 9], [9, 9]]
    assert fisher_direction(*UNEQUAL) == unit([1, 4])
    assert fisher_criterion(np.array([1, 4]), S_w, S_B) == 45 / 8


def test_the_cut_is_the_midpoint_whatever_the_class_sizes():
    model = FisherProjection().fit(*UNEQUAL)
    assert model.decision_function([[3.5, 1.5], [4.5, 5.5]]) == pytest.approx([0, 17**0.5])
    assert model.transform([[1, 4]]).item() == pytest.approx(17**0.5)


def test_singular_scatter_keeps_the_perfect_direction():
    model = FisherProjection().fit(*SINGULAR)
    assert model.direction_ == unit([1, 0]) and model.score(*SINGULAR) == 1
    assert fisher_criterion(np.array([1, 0]), *scatter_matrices(*SINGULAR)) == np.inf
    assert fisher_criterion(np.zeros(2), *scatter_matrices(*SINGULAR)) == 0


def test_one_point_a_class():
    assert fisher_direction(np.array([[0, 0], [2, 2.0]]), np.array([1, -1])) == unit([-1, -1])


def test_lda_agrees_on_iris():
    X, y = datasets.iris("virginica", "versicolor", features=None)
    assert fisher_direction(X, y) == unit(LinearDiscriminantAnalysis().fit(X, y).coef_[0])


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_direction_is_the_formula_and_beats_any_other(seed, d):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(25, d)), np.resize([1, -1, -1], 25)
    S_w, S_B = scatter_matrices(X, y)
    w = fisher_direction(X, y)
    assert w == unit(np.linalg.solve(S_w, X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)))
    rivals = [fisher_criterion(v, S_w, S_B) for v in rng.normal(size=(20, d))]
    assert max(rivals) <= fisher_criterion(w, S_w, S_B) * (1 + 1e-9)


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X * [1e-8, 1e8] + [0, 1e12],
        lambda X: np.c_[X, np.full(len(X), 0.1)],
        lambda X: np.c_[X, X.sum(axis=1)],
        lambda X: np.tile(X, 200),
    ],
)
def test_units_and_redundant_columns_do_not_move_the_projections(change):
    X, y = datasets.iris()
    plain, changed = (FisherProjection().fit(A, y).decision_function(A) for A in (X, change(X)))
    assert changed / np.linalg.norm(changed) == pytest.approx(
        plain / np.linalg.norm(plain), abs=1e-4
    )


def test_wide_data_needs_no_square_matrix_of_features():
    X, y = np.random.default_rng(0).normal(size=(20, 20_000)), np.resize([1, -1], 20)
    tracemalloc.start()
    f = FisherProjection().fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * X.nbytes
    assert f / f[0] == pytest.approx(y)  # each class collapses to one point


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (False, True), ("no", "yes")])
def test_any_two_labels(labels):
    y = np.repeat(labels, 2)
    assert FisherProjection().fit(SINGULAR[0], y).predict(SINGULAR[0]).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (*datasets.xor(), "same centre"),
        ([[0.1], [0.7], [0.3], [0.5]], [1, 1, 0, 0], "same centre"),
        ([[np.nan], [0]], [0, 1], "NaN"),
        (np.empty((0, 2)), [], "0 sample"),
        ([[0], [1]], [1, 1], "one class"),
        ([[0], [1], [2]], [0, 1, 2], "3 classes"),
    ],
)
def test_a_refused_fit_names_its_cause_and_keeps_the_model(X, y, cause):
    model = FisherProjection().fit(*UNEQUAL)
    with pytest.raises(ValueError, match=cause):
        model.fit(X, y)
    assert model.direction_ == unit([1, 4]) and model.score(*UNEQUAL) == 1


def test_scikit_learns_conventions():
    check_estimator(FisherProjection(), on_skip=None)


@pytest.mark.parametrize("unit_size", [1e-170, 1e160])
def test_values_that_cannot_be_squared_are_not_blamed_on_the_centres(unit_size):
    with pytest.raises(ValueError, match="Scale the features"):
        FisherProjection().fit(UNEQUAL[0] * unit_size, UNEQUAL[1])


@pytest.mark.parametrize("span, unit", [(3e7, 1), (3e9, 1), (3e7, 0.01)])
def test_a_thin_direction_is_not_hidden(span, unit):
    rng, y = np.random.default_rng(0), np.resize([-1, 1], 200)
    start = 1.7e9 + span * rng.random(200)
    X = np.c_[start, start + unit * (60 + 30 * y + rng.uniform(-9, 9, 200))]
    assert FisherProjection().fit(X, y).score(X, y) == 1
    exact = np.frompyfunc(Fraction, 1, 1)(X)
    ((a, b), (_, d)), _ = scatter_matrices(exact, y)
    w = np.array([[d, -b], [-b, a]]) @ (exact[y > 0].sum(axis=0) - exact[y < 0].sum(axis=0))
    assert fisher_direction(X, y) == pytest.approx(w.astype(float) / float(w @ w) ** 0.5, rel=1e-9)


def test_it_is_a_linear_model_to_scikit_learn():
    X, y = datasets.iris()
    X = np.c_[np.random.default_rng(0).normal(size=100), X]
    assert RFE(FisherProjection(), n_features_to_select=2).fit(X, y).support_.tolist() == [0, 1, 1]
    model = FisherProjection().fit(X, y)
    assert (X @ model.coef_.T + model.intercept_)[:, 0] == pytest.approx(model.decision_function(X))
