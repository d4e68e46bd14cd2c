from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_breast_cancer, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from lessons_lib import SVM, datasets
from lessons_lib.fast import solver as solver_module
from lessons_lib.kernels import KERNELS, Kernel
from lessons_lib.separability import NotSeparableError

solvers = pytest.mark.parametrize("solver", ["smo", "qp"])
BOOK = np.array([(3, 3), (4, 3), (1, 1)]), [1, 1, -1]
EXERCISE = [(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], [1, 1, 1, -1, -1]
XOR = [(0, 0), (1, 1), (0, 1), (1, 0)], [-1, -1, 1, 1]


def line(*x):
    return np.array(x)[:, None]


def assert_optimal(model, X, y):
    """The KKT conditions, and the reported gap, from the public attributes alone."""
    alpha, y = model.alpha_, np.where(y == model.classes_[1], 1, -1)
    assert 0 <= alpha.min() <= alpha.max() <= model.C
    assert alpha @ y == approx(0, abs=1e-10 * alpha.sum())
    E = model.decision_function(X) - y
    below, above = alpha < model.C, alpha > 0
    gap = E[np.where(y > 0, above, below)].max() - E[np.where(y > 0, below, above)].min()
    assert model.kkt_gap_ == approx(max(gap, 0), abs=max(model.tol / 50, 1e-11))
    assert model.kkt_gap_ <= model.tol
    assert (y * E)[below].min(initial=0) > -1.1 * model.tol
    assert (y * E)[above].max() < 1.1 * model.tol


@solvers
@pytest.mark.parametrize(
    "X, y, C, w, b, alpha",
    [
        (*BOOK, np.inf, [0.5, 0.5], -2, [1 / 4, 0, 1 / 4]),
        (*BOOK, 0.1, [0.2, 0.2], -0.3, [0.1, 0, 0.1]),
        (*EXERCISE, np.inf, [-1, 2], -2, [0.5, 0, 2, 0, 2.5]),
        (*EXERCISE, 2.5, [-1, 2], -2, [0.5, 0, 2, 0, 2.5]),
        (*EXERCISE, 1, [-2 / 3, 4 / 3], -1, [5 / 9, 0, 8 / 9, 4 / 9, 1]),
        ([(0, 0), (-1, -2), (2, 2), (4, 3), (3, 5)], [0, 0, 1, 1, 1], 10, [0.5, 0.5], -1, None),
        (line(2, 4), [-1, 1], 10, [1], -3, [0.5, 0.5]),
        (line(0, 1, 2, 3), [-1, 1, -1, 1], 1, [2 / 3], -1, [5 / 9, 1, 1, 5 / 9]),
        (line(0, 1, 3), [-1, -1, 1], 0.1, [0.2], -1.1, [0, 0.1, 0.1]),
        ([(1, 0), (1, 2), (3, 0), (3, 2)], [-1, -1, 1, 1], 10, [1, 0], -2, None),
        ([(0, 0), (2, 4)], [-1, 1], 10, [0.2, 0.4], -1, None),
        ([(1e6, 0), (1e6, 2)], [-1, 1], 1, [0, 1], -1, None),
        (line(1, 1), [-1, 1], 2, [0], 0, [2, 2]),
    ],
)
def test_known_solutions(solver, X, y, C, w, b, alpha):
    model = SVM(C, "linear", tol=1e-9, solver=solver).fit(X, y)
    assert model.coef_[0] == approx(w, abs=1e-6)
    assert model.intercept_[0] == approx(b, abs=1e-6)
    assert alpha is None or model.alpha_ == approx(alpha, abs=1e-6)


@solvers
def test_unscaled_data_finishes(solver):
    model = SVM(1, "linear", solver=solver).fit(line(0, 1000, 2000, 3000), [-1, 1, -1, 1])
    assert (model.coef_[0, 0], model.intercept_[0]) == approx((1 / 1500, -1), rel=1e-4)


@solvers
@pytest.mark.parametrize("unit", [1e-9, 1e-5, 1e7])
def test_a_hard_margin_in_any_unit(solver, unit):
    model = SVM(np.inf, "linear", solver=solver).fit(BOOK[0] * unit, BOOK[1])
    assert [*model.coef_[0] * unit, *model.intercept_] == approx([0.5, 0.5, -2], abs=1e-3)


@solvers
def test_squared_slack_is_a_hard_margin_on_a_shifted_gram_matrix(solver):
    X, y = BOOK
    model = SVM(np.inf, "precomputed", tol=1e-9, solver=solver).fit(X @ X.T + np.eye(3) / 2, y)
    assert [*model.alpha_, *model.intercept_] == approx([2 / 9, 0, 2 / 9, -16 / 9], abs=1e-6)


@solvers
def test_training_and_prediction_share_one_gaussian(solver):
    model = SVM(10, gamma=0.5, solver=solver).fit([(0, 0), (1, 1)], [-1, 1])
    assert model.alpha_ == approx([1.581977] * 2, abs=1e-6)
    assert model.decision_function([(2, 2)]) == approx([0.553002], abs=1e-6)


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (False, True), ("no", "yes")])
def test_any_two_labels(labels):
    model = SVM(10, "linear").fit(line(2, 0), labels[::-1])
    assert model.decision_function(line(0, 2)) == approx([-1, 1])
    assert tuple(model.predict(line(0, 2))) == labels


@pytest.mark.parametrize("kernel", [*KERNELS, "precomputed"])
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 999), st.integers(4, 60), st.sampled_from([0.05, 1, 20]))
def test_qp_smo_and_libsvm_agree(kernel, seed, n, C):
    y = np.arange(n) % 2
    X = np.random.default_rng(seed).normal(size=(n, 3)) + y[:, None]
    X = Kernel(gamma=0.2)(X, X) if kernel == "precomputed" else X
    shared = {"C": C, "kernel": kernel, "degree": 2, "coef0": 1, "tol": 1e-7}
    reference = SVC(**shared).fit(X, y)
    for solver in ("smo", "qp"):
        model = SVM(**shared, solver=solver).fit(X, y)
        assert model.decision_function(X) == approx(reference.decision_function(X), abs=2e-3)


def test_attributes_have_the_shapes_order_and_signs_of_svc():
    X, y = make_moons(60, noise=0.3, random_state=0)
    ours, theirs = (Model(kernel="linear", tol=1e-8).fit(X, y) for Model in (SVM, SVC))
    for name in ("support_", "n_support_", "support_vectors_", "dual_coef_", "coef_", "intercept_"):
        assert getattr(ours, name) == approx(getattr(theirs, name), abs=1e-4)
    assert not hasattr(ours.set_params(kernel="rbf").fit(X, y), "coef_")
    assert not hasattr(ours.set_params(kernel="precomputed").fit(X @ X.T, y), "gamma_")


@pytest.mark.parametrize(
    "options",
    [
        {"C": 10},
        {"C": 10, "tol": 1e-9},
        {"C": 1e-3},
        {"C": 1e6},
        {"C": np.inf},
        {"gamma": 3},
        {"kernel": "linear"},
        {"kernel": "poly", "coef0": 1},
        {"kernel": "poly", "coef0": -1},
        {"kernel": "precomputed"},
    ],
    ids=str,
)
def test_working_sets_reach_the_optimum(options):
    X, y = datasets.ndc(2000)
    X = scale(X)
    X = Kernel(gamma=0.03)(X, X) if options.get("kernel") == "precomputed" else X
    assert_optimal(SVM(**options).fit(X, y), X, y)


@pytest.mark.parametrize("options", [{"kernel": "linear"}, {"C": 100}, {"C": 1e5}], ids=str)
def test_overlapping_classes_in_the_plane(options):
    X, y = make_moons(2500, noise=0.3, random_state=0)
    assert_optimal(SVM(**options).fit(X, y), X, y)


@pytest.mark.parametrize(
    "options", [{"kernel": "linear"}, {"kernel": "linear", "C": 100}, {"C": 1e6}, {"gamma": 1}]
)
def test_unscaled_measurements(options):
    X, y = load_breast_cancer(return_X_y=True)
    assert_optimal(SVM(**options).fit(X, y), X, y)


def test_outliers_do_not_spoil_float32():
    X, y = make_moons(1000, noise=0.2, random_state=0)
    X[:20] += 300
    assert_optimal(SVM(gamma=1).fit(X, y), X, y)


def test_more_free_support_vectors_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(solver_module, "MAX_POINTS", 512)
    X, y = datasets.ndc(1200)
    assert_optimal(SVM(10, gamma=0.3).fit(scale(X), y), scale(X), y)


@pytest.mark.parametrize("solver, n", [("smo", 1000), ("qp", 60)])
def test_a_gap_below_float64s_rounding_is_not_claimed(solver, n):
    X, y = make_moons(n, noise=0.3, random_state=0)
    with pytest.warns(ConvergenceWarning):
        model = SVM(tol=1e-18, solver=solver).fit(X, y)
    assert 1e-16 < model.kkt_gap_ < 1e-7


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_reported_gap_covers_the_gap_in_exact_arithmetic():
    exactly = np.vectorize(Fraction)
    for seed in range(30):
        X, y = np.random.default_rng(seed).normal(0, 1000, (12, 2)), np.tile([-1, 1], 6)
        model = SVM(1e5, "linear").fit(X, y)
        Z, alpha = exactly(X - X.mean(axis=0)), model.alpha_
        E = Z @ (exactly(alpha * y) @ Z) - y
        below, above = alpha < model.C, alpha > 0
        gap = E[np.where(y > 0, above, below)].max() - E[np.where(y > 0, below, above)].min()
        assert gap <= model.kkt_gap_


def test_a_prediction_that_overflows_is_refused():
    with pytest.raises(ValueError, match="overflows"):
        SVM(kernel="poly").fit(*BOOK).predict([(1e200, 1e200)])


def test_a_fit_that_cannot_finish_warns_and_reports_its_gap():
    X, y = make_moons(40, noise=0.4, random_state=0)
    with pytest.warns(ConvergenceWarning, match="Scale the features"):
        model = SVM(kernel="poly", gamma=1).fit(X * 1e5, y)
    assert model.kkt_gap_ > model.tol


@solvers
@pytest.mark.parametrize(
    "kernel, X, y",
    [("linear", *XOR), *((name, line(1, 1, 2), [1, -1, 1]) for name in KERNELS)],
)
def test_a_hard_margin_needs_separable_classes(solver, kernel, X, y):
    with pytest.raises(NotSeparableError, match="separable.*finite C"):
        SVM(np.inf, kernel, solver=solver).fit(X, y)


def test_a_margin_too_thin_to_find_is_not_called_inseparable():
    with pytest.raises(ValueError, match="are separable, but"):
        SVM(np.inf, "linear").fit([(0, 0), (1e10, 0), (0, 1), (1e10, 1), (5e9, 0)], [0, 0, 1, 1, 0])


@pytest.mark.parametrize(
    "options, X, y, cause",
    [
        ({}, line(0, np.nan), [0, 1], "NaN"),
        ({}, np.empty((0, 1)), [], "0 sample"),
        ({}, line(0, 1), [1, 1], "one class"),
        ({}, line(0, 1, 2), [0, 1, 2], "3 classes"),
        ({}, line(0, 1e200), [0, 1], "overflow"),
        ({"kernel": "poly", "gamma": 1, "degree": 90}, line(0, 1e4), [0, 1], "overflow"),
        ({"kernel": "precomputed"}, *XOR, "square"),
        ({"kernel": "precomputed"}, [(1, 0), (5, 1)], [0, 1], "symmetric"),
        ({"solver": "qp"}, np.zeros((50_000, 1)), np.arange(50_000) % 2, "SMO"),
        *(
            ({name: value}, *XOR, name)
            for name, values in {
                "C": [0, -1, np.nan, "1"],
                "tol": [0, 2],
                "gamma": [0, "auto"],
                "degree": [1.5],
                "kernel": ["sigmoid"],
                "solver": ["newton"],
            }.items()
            for value in values
        ),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(options, X, y, cause):
    model = SVM().fit(*BOOK)
    before = model.decision_function(BOOK[0])
    with pytest.raises(ValueError, match=cause):
        model.set_params(**options).fit(X, y)
    assert (model.decision_function(BOOK[0]) == before).all()


@pytest.mark.parametrize("model", [SVM(), SVM(kernel="linear"), SVM(kernel="precomputed")], ids=str)
def test_scikit_learns_conventions(model):
    reason = 'As in SVC, gamma="scale" and tol take no notice of weights.'
    check_estimator(
        model,
        on_skip=None,
        expected_failed_checks={"check_sample_weight_equivalence_on_dense_data": reason},
    )


def test_more_free_points_than_a_working_set_holds_on_overlapping_yes_no_data(monkeypatch):
    """Working sets of the worst violators alone zigzag here, and never reach tol."""
    monkeypatch.setattr(solver_module, "MAX_POINTS", 256)
    rng = np.random.default_rng(0)
    X = (rng.random((2000, 24)) < 0.3).astype(float)
    y = X @ rng.normal(size=24) + 2 * rng.normal(size=2000) > 0
    model = SVM(C=10, gamma=0.08).fit(X, y)
    assert np.count_nonzero((model.alpha_ > 0) & (model.alpha_ < 10)) > 256
    truth = SVC(C=10, gamma=0.08, tol=1e-6).fit(X, y).decision_function(X)
    assert abs(model.decision_function(X) - truth).max() < 0.01
