"""The parts of the incremental SVM, one at a time."""

import numpy as np
import pytest

from lessons_lib import FisherProjection, IncrementalSVM, datasets
from lessons_lib.boundary import RULES, boundary_mask, project
from lessons_lib.estimators.incremental.growing import Growing
from lessons_lib.fast.solver import FIRST_SET
from lessons_lib.fp_isvm import exact_steps, paper_steps, repair_steps, trainer
from lessons_lib.incremental.paper import Model, absorb
from lessons_lib.kernels import Kernel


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


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("exact, steps", [(False, paper_steps), (True, exact_steps)])
def test_the_estimator_gives_the_books_models(rule, exact, steps):
    (X, y), kernel = datasets.moons(160, noise=0.25), Kernel("rbf", 1)
    batches = np.split(np.arange(160), 4)

    def preselect(rows):
        return rows[boundary_mask(project(X[rows], y[rows], kernel, rule), y[rows], 0.5, rule)]

    model = IncrementalSVM(10, gamma=1, tol=1e-9, exact=exact, rule=rule)
    book = steps(X, y, batches, preselect, trainer(X, y, 10, kernel))
    for rows, M in zip(batches, book, strict=True):
        model.partial_fit(X[rows], y[rows])
        assert model.decision_function(X) == pytest.approx(M.f(X), abs=1e-6)
        assert sorted(model.support_) == M.V.tolist()


def test_the_repair_brings_back_a_point_that_was_set_aside():
    X, y = np.array([[0, 1], [0, -1], [4, 2], [4, 1]]), np.array([1, -1, 1, -1])
    train = trainer(X, y, 100)
    models = repair_steps(X, y, np.arange(4), train(np.array([0, 1, 3])), train)
    planes = np.array([[*M.f.w, M.f.b] for M in models])
    assert planes == pytest.approx(np.array([[-0.5, 1, 0], [-0.5, 2, -1]]))
