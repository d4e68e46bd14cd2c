import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from lessons_lib import BoundarySelector, boundary, datasets
from lessons_lib.kernels import Kernel

RULES = [
    {"rule": "fisher"},
    {"rule": "kernel_fisher"},
    {"kernel": "linear"},
    {"kernel": "poly", "coef0": 1},
    {},
]
# Both have their centres at 0 and 10.
GAP = [-5, 0, 2, 3], [6, 8, 10, 16]
OVERLAP = [-8, 0, 1, 7], [4, 9, 10, 17]


def on_a_line(classes):
    return np.concatenate(classes)[:, None] * 1.0, np.repeat([-1, 1], [len(c) for c in classes])


def quadratic_features(X):
    return np.c_[X[:, 0] ** 2, 2**0.5 * X[:, 0] * X[:, 1], X[:, 1] ** 2]


@pytest.mark.parametrize(
    ("classes", "edges", "band"), [(GAP, (3, 6), (1.5, 8)), (OVERLAP, (7, 4), (2, 8.5))]
)
def test_edges_and_band_in_both_cases(classes, edges, band):
    X, y = on_a_line(classes)
    assert boundary.class_edges(X[:, 0], y, 10) == edges
    assert boundary.centres_band(X[:, 0], y, 10, lam=0.5) == band


@pytest.mark.parametrize(
    ("classes", "rule", "lam", "kept"),
    [
        (GAP, "centres", 0, [3, 6]),
        (GAP, "centres", 0.5, [2, 3, 6, 8]),
        (GAP, "centres", 1, [0, 2, 3, 6, 8, 10]),
        (OVERLAP, "centres", 0, [7, 4]),
        (OVERLAP, "centres", 0.7, [7, 4, 9]),
        (GAP, "fisher", 0, [3, 6]),
        (GAP, "fisher", 0.59, [3, 6]),
        (GAP, "fisher", 0.6, [2, 3, 6, 8]),
        (GAP, "fisher", 1, [0, 2, 3, 6, 8, 10]),
        (([-12, 12], [9, 11]), "centres", 0, [12, 9]),  # no point of class 1 between the centres
    ],
)
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (0.1, 0.7), (-1e-9, 0), (1, 1e9)])
def test_who_is_kept(classes, rule, lam, kept, unit, origin):
    X, y = on_a_line(classes)
    mask = BoundarySelector(lam, rule, "linear").fit(X * unit + origin, y).mask_
    assert X[mask, 0].tolist() == kept


def test_a_class_with_no_point_between_the_centres_has_its_edge_at_its_centre():
    assert boundary.class_edges(np.array([-12, 12, -1, 21]), np.array([-1, -1, 1, 1]), 10) == (
        0,
        10,
    )


def test_distances_are_those_of_the_explicit_feature_space():
    X, y = datasets.moons(41)
    phi, kernel = quadratic_features(X), Kernel("poly", degree=2)
    m1, m2 = phi[y < 0].mean(axis=0), phi[y > 0].mean(axis=0)
    d1, d2, D = boundary.centre_distances(X, y, kernel)
    assert d1 == pytest.approx(np.linalg.norm(phi - m1, axis=1))
    assert d2 == pytest.approx(np.linalg.norm(phi - m2, axis=1))
    assert np.linalg.norm(m2 - m1) == pytest.approx(D)
    line = boundary.project_on_centres(X, y, kernel)
    assert line.position == pytest.approx((phi - m1) @ (m2 - m1) / D)
    assert line.height == pytest.approx(np.linalg.norm(np.cross(phi - m1, m2 - m1), axis=1) / D)


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.integers(0, 10**6), st.floats(0, 1))
def test_the_kernel_rule_is_the_linear_rule_in_feature_space(seed, lam):
    X, y = datasets.circles(31, random_state=seed)
    values, vectors = np.linalg.eigh(np.exp(-2 * ((X[:, None] - X) ** 2).sum(axis=2)))
    for kernel, phi in [
        ({"kernel": "poly", "degree": 2, "gamma": 1}, quadratic_features(X)),
        ({"gamma": 2}, vectors * values.clip(min=0) ** 0.5),
    ]:
        implicit = BoundarySelector(lam, **kernel).fit(X, y)
        explicit = BoundarySelector(lam, kernel="linear").fit(phi, y)
        assert implicit.position_ == pytest.approx(explicit.position_, abs=1e-9)
        assert np.array_equal(implicit.mask_, explicit.mask_)


def test_the_fisher_rule_measures_along_fishers_direction():
    X, y = np.array([[0, 0], [2, 0], [4, 0], [5, 2], [5, 4]]), [0, 0, 0, 1, 1]
    selector = BoundarySelector(rule="fisher").fit(X, y)
    assert selector.position_ * 17**0.5 == pytest.approx([-2, 0, 2, 11, 19])
    assert selector.height_ * 17**0.5 == pytest.approx([8, 0, 8, 10, 8])
    assert selector.centre_distance_ * 17**0.5 == pytest.approx(15)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from(RULES))
def test_a_larger_lambda_keeps_a_superset_with_both_classes(seed, rule):
    X, y = datasets.clouds(2 + seed % 20, gap=seed % 7, random_state=seed)
    masks = [BoundarySelector(lam, **rule).fit(X.round(), y).mask_ for lam in (0, 0.3, 0.8, 1)]
    assert set(y[masks[0]]) == {-1, 1}
    assert (np.diff(np.array(masks, dtype=int), axis=0) >= 0).all()


@pytest.mark.parametrize("rule", RULES)
def test_with_no_line_everything_is_kept(rule):
    X = datasets.moons(15).X
    selector = BoundarySelector(0, **rule).fit(np.r_[X, X[::-1]], np.repeat([0, 1], 15))
    assert selector.mask_.all() and selector.centre_distance_ == 0


def test_it_keeps_the_support_vectors_of_two_clouds_and_loses_some_of_two_moons():
    for (X, y), safe in [(datasets.clouds(300, gap=5), True), (datasets.moons(300, 0.25), False)]:
        mask = BoundarySelector(1, gamma=0.1).fit(X, y).mask_
        assert mask.mean() < 0.65
        assert mask[SVC(C=10, gamma=0.1).fit(X, y).support_].all() == safe


def test_musk_in_blocks_and_from_sampled_centres():
    X, y = datasets.musk()
    X = scale(X)
    tracemalloc.start()
    exact = BoundarySelector(gamma=1 / 166).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 4
    assert exact.mask_.mean() == pytest.approx(0.30, abs=0.02)
    sampled = BoundarySelector(gamma=1 / 166, max_centre_samples=512).fit(X, y)
    assert 0.95 < np.corrcoef(exact.position_, sampled.position_)[0, 1] < 0.9999


def test_sampled_centres_never_miss_a_rare_class():
    X, y = on_a_line(([0] * 500, [10]))
    assert boundary.project_on_centres(X, y, Kernel("linear"), 2).position[-1] == pytest.approx(10)


def test_fit_resample_returns_the_callers_rows_and_labels():
    X, labels = on_a_line(GAP)[0], list("aaaabbbb")
    selector = BoundarySelector(0, kernel="linear")
    assert selector.fit_resample(X.tolist(), labels) == ([[3], [6]], ["a", "b"])
    rows, kept = selector.fit_resample(pd.DataFrame(X, index=range(10, 18)), pd.Series(labels))
    assert rows.index.tolist() == [13, 14] and kept.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("change", "X", "y", "cause"),
    [
        ({"lam": -0.1}, *datasets.xor(), "lam"),
        ({"lam": 1.1}, *datasets.xor(), "lam"),
        ({"rule": "pca"}, *datasets.xor(), "rule"),
        ({"kernel": "sigmoid"}, *datasets.xor(), "kernel"),
        ({"gamma": 0}, *datasets.xor(), "gamma"),
        ({"max_centre_samples": 1}, *datasets.xor(), "max_centre_samples"),
        ({"kernel": "poly", "gamma": 1, "degree": 90}, [[1e3], [2e3]], [0, 1], "overflow"),
        ({}, [[np.nan], [0]], [0, 1], "NaN"),
        ({}, np.empty((0, 2)), [], "0 sample"),
        ({}, [[0], [1]], [1, 1], "one class"),
        ({}, [[0], [1], [2]], [0, 1, 2], "3 classes"),
    ],
)
def test_a_refused_fit_names_its_cause_and_keeps_the_last(change, X, y, cause):
    selector = BoundarySelector().fit(*datasets.exercise_7_2())
    with pytest.raises(ValueError, match=cause):
        selector.set_params(**change).fit(X, y)
    assert len(selector.mask_) == 5 and selector.classes_.tolist() == [-1, 1]


@pytest.mark.parametrize("rule", boundary.RULES)
def test_scikit_learns_conventions(rule):
    check_estimator(BoundarySelector(rule=rule), on_skip=None)


@pytest.mark.parametrize("kernel", [Kernel("rbf", 2), Kernel("poly", 1, 2, 1), Kernel("linear")])
def test_our_line_is_fishers_for_the_landmarks_kernel_values(kernel):
    X, y = datasets.moons(60, noise=0.25)
    line = boundary.project_on_kernel_fisher(X, y, kernel)
    F = kernel(X, X[boundary.landmarks(y)])
    z = LinearDiscriminantAnalysis(tol=1e-6).fit(F, y).decision_function(F)
    m1, m2 = z[y < 0].mean(), z[y > 0].mean()
    assert line.D == 1 and line.position == pytest.approx((z - m1) / (m2 - m1), abs=0.02)


def test_our_heights_are_distances_in_feature_space():
    X, y = datasets.moons(60, noise=0.25)
    d, height, _ = boundary.project_on_kernel_fisher(X, y, Kernel("poly", degree=2))
    phi, L = quadratic_features(X), boundary.landmarks(y)
    w = np.linalg.lstsq(phi - phi.mean(axis=0), d - d.mean())[0]
    distance = np.linalg.norm(np.cross(phi - phi[L[y[L] < 0]].mean(axis=0), w), axis=1)
    assert height == pytest.approx(distance)


@pytest.mark.parametrize("flipped", [0, 120])
def test_our_rule_keeps_the_band_the_wrong_side_the_landmarks_and_a_share_of_the_rest(flipped):
    X, y = datasets.clouds(4000, gap=4)
    y[:flipped] *= -1
    selector = BoundarySelector(0.3, "kernel_fisher").fit(X, y)
    d, keep = selector.position_, selector.mask_
    sure = np.where(y < 0, d >= 0.35, d <= 0.65)
    sure[boundary.landmarks(y)] = True
    assert keep[sure].all() and len(boundary.landmarks(y)) == 128
    wrong, far_wrong = ((np.where(y > 0, d, 1 - d) < edge).mean() for edge in (0.5, 0.25))
    assert keep[~sure].mean() == pytest.approx(max(3 * wrong, 15 * far_wrong), abs=0.03)
    assert (keep[~sure].mean() > 0.4) == (flipped > 0)
