import numpy as np
import pytest

from lessons_lib import datasets
from lessons_lib.svm import hinge
from lessons_lib.svm.qp import primal_qp


def test_the_three_losses():
    margin = np.array([-2, 0, 0.25, 1, 3])
    assert hinge.zero_one_loss(margin).tolist() == [1, 1, 0, 0, 0]
    assert hinge.hinge_loss(margin, threshold=0).tolist() == [2, 0, 0, 0, 0]
    assert hinge.hinge_loss(margin).tolist() == [3, 1, 0.75, 0, 0]


def test_the_objective_by_hand():
    X, y = datasets.example_2_1()  # margins 0.8, 1 and 0
    assert hinge.hinge_objective(X, y, np.array([0.2, 0.2]), -0.4, 5) == pytest.approx(1.2 + 0.4)


def test_the_first_step_follows_the_sum_of_all_points():
    first = next(hinge.subgradient_steps(*datasets.example_2_1(), lam=1, eta=0.5))
    assert np.r_[first.w, first.b] == pytest.approx(0.5 * np.array([6, 5, 1]) / 62**0.5)
    ((w, b),) = hinge.descend(*datasets.example_2_1(), 1, 0.5, 1)
    assert [*w, b] == [*first.w, first.b]


@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.parametrize(
    "data", [datasets.example_2_1(), datasets.exercise_7_2(), datasets.clouds(61, gap=3)]
)
def test_descent_reaches_the_qps_answer(data, C):
    w, _, slack = primal_qp(*data, C)
    *earlier, last = hinge.subgradient_steps(*data, lam=1 / (2 * C))
    assert last.w == pytest.approx(w, abs=2e-3)
    assert last.objective == pytest.approx(slack.sum() + w @ w / (2 * C), rel=2e-3)
    assert earlier[0].objective == hinge.hinge_objective(*data, *earlier[0][:2], 1 / (2 * C))


def test_a_zero_subgradient_stays_put():
    *_, last = hinge.subgradient_steps(*datasets.xor(), lam=1, n_steps=3)
    assert (*last.w, last.b, last.objective) == (0, 0, 0, 4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"lam": 0}, "lam"), ({"eta": -1}, "eta"), ({"n_steps": 0}, "n_steps"), ({"y": [0, 1]}, "-1")],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        next(hinge.subgradient_steps(**{"X": [[0], [1]], "y": [-1, 1], "lam": 1} | change))


def test_a_point_exactly_on_its_margin_does_not_pull():
    first, second = hinge.subgradient_steps([[-1], [1]], [-1, 1], lam=0.1, n_steps=2)
    assert (first.w[0], second.w[0]) == (1, pytest.approx(1 - 1e-4))  # only λ‖w‖² acts
