"""The parts of the incremental SVM, one at a time."""

import numpy as np

from lessons_lib import FisherProjection, IncrementalSVM, datasets
from lessons_lib.incremental.growing import Growing
from lessons_lib.incremental.paper import Model, absorb
from lessons_lib.svm.solver import FIRST_SET


def test_a_point_exactly_on_its_margin_is_no_violator():
    X, y = np.array([[-1], [1], [2], [-1], [1], [0.5]]), np.array([-1, 1, 1, -1, 1, 1])

    def train(T):
        return Model(T, T[:2], lambda Z: Z[:, 0])

    M0 = train(np.arange(3))
    assert absorb(X, y, M0, np.array([3, 4]), train)[0] is M0
    assert len(absorb(X, y, M0, np.array([3, 4, 5]), train)[1]) == 0


def test_the_exact_method_proposes_the_new_rows_that_violate_kkt():
    X, y = datasets.clouds(120, gap=3)
    X = X**2 + X  # so that b is far from 0
    model = IncrementalSVM(10, gamma=0.02).fit(X[:60], y[:60])
    violators = 60 + np.flatnonzero(y[60:] * model.decision_function(X[60:]) < 1)
    batch = model.partial_fit(X[60:], y[60:]).history_[-1]
    assert 0 < len(violators) < 60 and batch.preselected.tolist() == violators.tolist()


def test_a_large_first_batch_starts_from_the_rows_nearest_the_midpoint():
    X, y = datasets.clouds(4 * FIRST_SET, gap=4)
    distance = abs(FisherProjection().fit(X, y).decision_function(X))
    chosen = IncrementalSVM(kernel="linear", lam=1).fit(X, y).history_[0].preselected
    for sign in (-1, 1):
        nearest = np.argsort(np.where(y == sign, distance, np.inf))[: FIRST_SET // 2]
        assert set(chosen[y[chosen] == sign]) == set(nearest)


def test_growing_reuses_its_room_but_never_another_arrays_values():
    start = Growing(np.arange(0)).plus(np.arange(3))
    one, other = start.plus(np.array([7])), start.plus(np.array([8]))
    assert [g.values.tolist() for g in (start, one, other)] == [
        [0, 1, 2],
        [0, 1, 2, 7],
        [0, 1, 2, 8],
    ]
    assert np.shares_memory(start.values, one.values)
