from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.fast.dense import newton
from lessons_lib.fast.loop import kkt_summary, smo_loop
from lessons_lib.kernels import KERNELS, Kernel
from lessons_lib.svm.kkt import extreme_errors, offset
from lessons_lib.svm.qp import dual_qp
from lessons_lib.svm.smo import (
    book_pair,
    least_curvature,
    second_order_pair,
    smo_steps,
    update_pair,
)

choosers = pytest.mark.parametrize("choose", [book_pair, second_order_pair])


def linear(points, y):
    X = np.array(points, float).reshape(len(y), -1)
    return X @ X.T, np.array(y, float)


def objective(K, y, alpha):
    return (alpha * y) @ K @ (alpha * y) / 2 - alpha.sum()


def random_problem(seed, n, name):
    """Points on a coarse grid, so that some repeat, even with opposite labels."""
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, 4, (n, 2)) / 2, rng.permutation(np.arange(n) % 2 * 2.0 - 1)
    return Kernel(name, 0.5, 2, 1.0)(X, X), y


@choosers
@pytest.mark.parametrize(
    "points, y, C, alpha, b",
    [
        ([(3, 3), (4, 3), (1, 1)], [1, 1, -1], np.inf, [1 / 4, 0, 1 / 4], -2),
        (
            [(0, 0), (-1, -2), (2, 2), (4, 3), (3, 5)],
            [-1, -1, 1, 1, 1],
            10,
            [0.25, 0, 0.25, 0, 0],
            -1,
        ),
        ([0, 1, 2, 3], [-1, 1, -1, 1], 1, [5 / 9, 1, 1, 5 / 9], -1),
        ([0, 1, 3], [-1, -1, 1], 0.1, [0, 0.1, 0.1], -1.1),
    ],
)
def test_known_solutions(choose, points, y, C, alpha, b):
    *_, last = smo_steps(*linear(points, y), C, 1e-9, choose)
    assert last.alpha == pytest.approx(alpha, abs=1e-8)
    assert last.b == pytest.approx(b)


@choosers
def test_two_points_take_one_step(choose):
    (step,) = smo_steps(*linear([2, 4], [-1, 1]), 10, choose=choose)
    assert step.alpha.tolist() == [0.5, 0.5]
    assert (step.eta, step.L, step.H, step.unclipped, step.clipped) == (4, 0, 10, 0.5, 0.5)
    assert (step.b, step.objective, step.gap, step.E.tolist()) == (-3, -0.5, 0, [1, -1])


@pytest.mark.parametrize(
    "y2, E1, expected",
    [
        (1, 8, (0, 3, 6, 0, 3)),
        (1, -8, (3, 0, -2, 0, 3)),
        (-1, 8, (0, 1, -2, 1, 4)),
        (-1, -8, (3, 4, 6, 1, 4)),
        (-1, 1, (0.5, 1.5, 1.5, 1, 4)),
    ],
)
def test_the_update_clips_to_its_segment(y2, E1, expected):
    assert update_pair(1, 2, 1, y2, E1, 0, 2, 4) == expected


@choosers
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 999), st.integers(2, 14), st.sampled_from(KERNELS), st.floats(0.01, 5))
def test_every_step_is_feasible_descends_and_tells_the_truth(choose, seed, n, name, C):
    K, y = random_problem(seed, n, name)
    alpha, b = np.zeros(n), 0
    for step in smo_steps(K, y, C, 1e-5, choose):
        assert (step.before == alpha).all()
        assert np.allclose(step.E, K @ (alpha * y) + b - y)
        assert set(np.flatnonzero(step.alpha != alpha)) <= {step.i, step.j}
        assert step.clipped == pytest.approx(np.clip(step.unclipped, step.L, step.H))
        assert step.alpha @ y == pytest.approx(0, abs=1e-11)
        assert 0 <= step.alpha.min() <= step.alpha.max() <= C
        assert step.objective == pytest.approx(objective(K, y, step.alpha))
        assert step.objective <= objective(K, y, alpha) + 1e-12
        alpha, b = step.alpha, step.b
    margins = y * (K @ (alpha * y) + b)
    assert (margins[alpha < C] > 1 - 2e-5).all() and (margins[alpha > 0] < 1 + 2e-5).all()
    assert step.objective == pytest.approx(objective(K, y, dual_qp(K, y, C)), abs=1e-4)


def test_no_guard_against_rounding_touches_fractions():
    X = np.array([[Fraction(10**6)], [Fraction("1000000.004")]])
    C = 125_000 + Fraction(1, 10**12)
    (step,) = smo_steps(X @ X.T, [1, -1], C, 0)
    assert (step.eta, *step.alpha) == (Fraction(1, 62500), 125_000, 125_000)


def test_the_book_tries_free_points_first_then_the_largest_difference():
    y, alpha = np.array([1.0, 1, -1, -1]), np.array([0, 0.5, 0.5, 0])
    assert book_pair(np.eye(4), y, alpha, np.array([-5, -0.5, 0.1, 6]), 1, 1e-3) == (1, 3)
    # Point 0 is the furthest from point 1, but its αy cannot fall: a free point takes its place.
    assert book_pair(np.eye(4), y, alpha, np.array([9, -0.5, 0.1, 6]), 1, 1e-3) == (1, 2)


def test_the_second_order_choice_weighs_the_curvature():
    K, y = linear([0, 1, 5], [1, -1, -1])
    assert second_order_pair(K, y, np.zeros(3), np.array([-1.0, 1, 2]), 1.0, 1e-3) == (0, 1)


@choosers
def test_rounding_does_not_change_the_path(choose):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 2)), np.arange(20) % 2 * 2.0 - 1
    paths = {
        tuple((s.i, s.j) for s in smo_steps(Kernel()(X, X) + noise + noise.T, y, 1, 0.01, choose))
        for noise in rng.normal(0, 2e-16, (10, 20, 20))
    }
    assert len(paths) == 1


def test_the_compiled_loop_takes_the_steps_that_are_shown():
    X, y = np.random.default_rng(1).normal(size=(30, 3)), np.arange(30) % 2 * 2.0 - 1
    K = Kernel()(X, X)
    *_, before, after = islice(smo_steps(K, y, 1.0, choose=second_order_pair), 4)  # past the ties
    alpha, E = before.alpha.copy(), after.E.copy()
    assert not smo_loop(K, y, alpha, E, np.ones(30), 1e-3, least_curvature(K), 1)
    assert np.allclose(alpha, after.alpha)
    assert smo_loop(K, y, alpha, E, np.ones(30), 1e-9, least_curvature(K), 10_000)
    assert np.allclose(alpha, dual_qp(K, y, 1.0), atol=1e-6)
    assert np.allclose(E, K @ (alpha * y) + before.b - y)


def test_newton_goes_down_a_flat_valley_at_once():
    K, y = linear([-1500, -500, 500, 1500], [-1, 1, -1, 1])
    start = np.full(4, 0.01)
    alpha = newton(K, y, start, K @ (start * y) - y, np.ones(4))
    assert alpha == pytest.approx([1 / 3, 1, 1, 1 / 3], abs=1e-5)


def test_a_students_update_is_used_and_states_cannot_be_changed():
    def half_step(alpha1, alpha2, y1, y2, E1, E2, eta, C):
        return update_pair(alpha1, alpha2, y1, y2, E1, E2, 2 * eta, C)

    step = next(smo_steps(*linear([2, 4], [-1, 1]), 10, update=half_step))
    assert step.alpha.tolist() == [0.25, 0.25]
    with pytest.raises(ValueError, match="read-only"):
        step.alpha[0] = 1


@pytest.mark.parametrize(
    "K, y, C, cause",
    [
        (np.eye(2), [0, 1], 1, "label"),
        (np.eye(2), [1, 1], 1, "one class"),
        (np.ones((2, 3)), [1, -1], 1, "square"),
        (np.eye(2), [1, -1], 0, "C must"),
    ],
)
def test_bad_input(K, y, C, cause):
    with pytest.raises(ValueError, match=cause):
        next(smo_steps(K, y, C))


@pytest.mark.parametrize("E, pair", [([-1, -3, 2, 1], (1, 2)), ([-2, -1, 1, 3], (3, 0))])
def test_the_book_starts_from_the_worst_violator(E, pair):
    y = np.array([1.0, 1, -1, -1])
    assert book_pair(np.eye(4), y, np.zeros(4), np.array(E, float), 1, 1e-3) == pair


def test_b_is_the_mean_that_the_free_support_vectors_ask_for():
    y, alpha = np.array([1.0, 1, -1, -1]), np.array([0.5, 1, 0.5, 0])
    assert offset(y, alpha, np.array([2.0, -9, 3, -7]), 1) == -2.5


def test_there_is_no_pair_at_the_optimum_and_a_chooser_may_not_give_up_before_it():
    K, y = linear([2, 4], [-1, 1])
    assert book_pair(K, y, np.full(2, 0.5), np.zeros(2), 10, 1e-3) is None
    with pytest.raises(ValueError, match="no pair"):
        next(smo_steps(K, y, choose=lambda *_: None))


@pytest.mark.parametrize("seed", range(5))
def test_the_gap_is_the_worst_pair_that_can_move_compiled_or_not(seed):
    rng = np.random.default_rng(seed)
    y, alpha, E = np.resize([1.0, -1], 12), rng.choice([0, 0.5, 1], 12), rng.normal(size=12)
    can_rise, can_fall = (abs(alpha + step * y - 0.5) <= 0.5 for step in (0.1, -0.1))
    extremes = E[can_rise].min(), E[can_fall].max()
    assert extreme_errors(y, alpha, E, 1.0) == extremes
    assert kkt_summary(y, alpha, E, np.ones(12)) == pytest.approx(
        (*extremes, offset(y, alpha, E, 1))
    )


@choosers
def test_fractions_give_exact_steps(choose):
    X = np.array([[Fraction(3), 3], [4, 3], [1, 1]])
    for C, alpha, b in (
        (np.inf, Fraction(1, 4), -2),
        (Fraction(1, 10), Fraction(1, 10), Fraction(-3, 10)),
    ):
        *_, last = smo_steps(X @ X.T, [1, 1, -1], C, 0, choose)
        assert (last.alpha.tolist(), last.b, last.gap) == ([alpha, 0, alpha], b, 0)
