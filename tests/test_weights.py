"""Class weights, sample weights and a function as kernel give what SVC gives."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import make_classification
from sklearn.metrics import recall_score
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel
from sklearn.svm import SVC

from lessons_lib import SVM, BoundarySelector, IncrementalSVM


def rare_positives(n, seed=0):
    X, y = make_classification(n, 4, n_redundant=0, weights=[0.9], class_sep=0.5, random_state=seed)
    return X, np.array(["no", "yes"])[y]


def assert_same(model, truth, X):
    assert model.decision_function(X) == approx(truth.decision_function(X), abs=2e-3)


@pytest.mark.parametrize("n, solver", [(90, "qp"), (90, "smo"), (700, "smo")])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", laplacian_kernel])
@pytest.mark.parametrize("class_weight", ["balanced", {"yes": 7.5}])
def test_a_weighted_fit(n, solver, kernel, class_weight):
    X, y = rare_positives(n)
    weights = np.random.default_rng(0).uniform(0.1, 3, n)
    settings = {"kernel": kernel, "class_weight": class_weight, "tol": 1e-5}
    model = SVM(solver=solver, **settings).fit(X, y, weights)
    assert_same(model, SVC(**settings).fit(X, y, weights), X)


@pytest.mark.parametrize("kernel", ["rbf", "precomputed"])
def test_a_row_of_no_weight_is_left_out(kernel):
    X, y = rare_positives(100)
    keep, K = np.arange(100) % 3 > 0, rbf_kernel(X, gamma=0.2)
    given = K if kernel == "precomputed" else X
    model = SVM(kernel=kernel, gamma=0.2, tol=1e-6).fit(given, y, keep)
    truth = SVC(gamma=0.2, tol=1e-6).fit(X[keep], y[keep])
    assert model.decision_function(given) == approx(truth.decision_function(X), abs=1e-4)
    assert sorted(model.support_) == sorted(np.flatnonzero(keep)[truth.support_])


def test_balancing_finds_the_rare_class():
    X, y = rare_positives(500)
    plain, balanced = (
        recall_score(y, SVM(class_weight=weight).fit(X, y).predict(X), pos_label="yes")
        for weight in (None, "balanced")
    )
    assert plain + 0.3 < balanced


@pytest.mark.parametrize("kernel", ["linear", "rbf", laplacian_kernel])
def test_an_exact_stream_after_every_batch(kernel):
    X, y = rare_positives(1000)
    settings = {"kernel": kernel, "gamma": 0.2, "class_weight": {"no": 0.7, "yes": 6}, "tol": 1e-6}
    model = IncrementalSVM(**settings)
    for start, end in (0, 200), (200, 201), (201, 220), (220, 1000):
        model.partial_fit(X[start:end], y[start:end])
        assert_same(model, SVC(**settings).fit(X[:end], y[:end]), X)


@pytest.mark.parametrize("rule", ["centres", "kernel_fisher"])
def test_a_function_selects_and_streams_as_the_named_kernel_does(rule):
    X, y = rare_positives(300)
    named, given = {"gamma": 0.2}, {"kernel": lambda A, B: rbf_kernel(A, B, gamma=0.2)}
    masks = [BoundarySelector(rule=rule, **each).fit(X, y).mask_ for each in (named, given)]
    assert (masks[0] == masks[1]).all()
    streams = [IncrementalSVM(exact=False, rule=rule, tol=1e-6, **each) for each in (named, given)]
    assert_same(*(each.fit(X[:150], y[:150]).partial_fit(X[150:], y[150:]) for each in streams), X)


@pytest.mark.parametrize(
    "model, weights, cause",
    [
        (SVM(class_weight={1: 2}), None, "names 1"),
        (SVM(class_weight={"yes": 0}), None, "weight must be"),
        (SVM(class_weight="even"), None, "balanced"),
        (SVM(), [1, 1], "3 finite numbers"),
        (SVM(), [1, -1, 1], "none below 0"),
        (SVM(), [0, 1, 1], "whole class"),
        (SVM(kernel=lambda A, B: A), None, "shape"),
        (SVM(kernel=lambda A, B: np.nan * A @ B.T), None, "NaN"),
        (SVM(kernel=lambda A, B: A - B.T), None, "symmetric"),
        (IncrementalSVM(class_weight="balanced"), None, "must be a dict"),
    ],
)
def test_bad_input_names_its_cause(model, weights, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit([[0], [1], [2]], ["no", "yes", "yes"], *([weights] if weights else []))
