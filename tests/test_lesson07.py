"""The numbers and claims in lesson 07's prose, against the QP and the objective itself."""

from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from lessons_lib import datasets
from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.lesson07 import smo_step
from lessons_lib.svm.qp import dual_qp
from lessons_lib.svm.smo import book_pair, movable, second_order_pair, smo_steps, update_pair
from lessons_lib.views import lesson07 as show
from tools.cells import pasted

RULES = (book_pair, second_order_pair)


def W(K, y, alpha):
    return (alpha * y) @ K @ (alpha * y) / 2 - alpha.sum()


def moons_run(C=1, **rules):
    X, y = show.MOONS
    return list(islice(smo_steps(show.GAUSSIAN(X, X), y, C, show.TOL, **rules), 2000))


def test_two_points_take_one_step():
    (step,) = smo_steps(np.outer([2, 4], [2, 4]), [-1, 1], C=10)
    assert (*step.alpha, step.b, step.objective) == approx((0.5, 0.5, -3, -0.5))


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 10**6))
def test_the_derivation_and_the_solution_on_any_pair(seed):
    rng = np.random.default_rng(seed)
    X, y, b = rng.normal(size=(5, 3)), rng.choice([-1.0, 1.0], 5), rng.normal()
    K, alpha = X @ X.T, rng.uniform(size=5)
    E, eta = K @ (alpha * y) + b - y, ((X[0] - X[1]) ** 2).sum()
    ts = np.linspace(-1, 1, 201)
    line = alpha + np.outer(ts, [-y[0] * y[1], 1, 0, 0, 0])
    values = np.array([W(K, y, a) for a in line])
    assert values - W(K, y, alpha) == approx(-y[1] * (E[0] - E[1]) * ts + eta * ts**2 / 2)

    new, new_b = smo_step(K, y, alpha, b, 0, 1, 1.0)
    assert new @ y == approx(alpha @ y)
    assert (abs(new - 0.5) <= 0.5 + 1e-12).all()
    assert W(K, y, new) <= values[(abs(line - 0.5) <= 0.5).all(axis=1)].min() + 1e-12
    assert new[:2] == approx(update_pair(*alpha[:2], *y[:2], *E[:2], eta, 1.0)[:2])
    assert abs(K @ (new * y) + new_b - y)[:2].min() == approx(0, abs=1e-9)


def test_one_alpha_cannot_move_alone_nor_use_the_whole_box():
    demo = show.segment()
    assert "no longer 0" in demo.scene.caption
    demo.choose("follows", 1)
    for alpha2, verdict in [(0.6, "Feasible."), (0.65, "has left [0, C].")]:
        demo.choose("alpha2", demo.choices["alpha2"].values.index(alpha2))
        assert demo.scene.caption.endswith(verdict)
    said = show.parabola(update_pair).scene.caption
    assert "= 0.9." in said and "[0, 0.6]" in said and "→ (1, 0.6)" in said


def test_the_sliders_keep_the_bottom_of_the_parabola_in_both_pictures():
    demo = show.parabola(update_pair)
    for sign, difference in product(*(demo.choices[c].values for c in ("sign", "difference"))):
        for panel in demo.draw(**demo.values | {"sign": sign, "difference": difference}).panels:
            ((x, y),) = (mark.xy for mark in panel.marks if mark.label == "unclipped")
            assert panel.box.left < x < panel.box.right and panel.box.bottom < y < panel.box.top


def test_the_run_by_hand():
    X, y = np.array([[1, 1], [1, 2], [3, 3], [1, 4]]), np.array([1, 1, -1, -1])
    K = X @ X.T
    run = list(smo_steps(K, y, C=1))
    assert [(s.i + 1, s.j + 1) for s in run] == [(1, 3), (2, 4), (1, 2), (4, 2)]
    assert (run[0].eta, run[0].L, run[0].H, run[0].clipped, run[0].b) == (8, 0, 1, 0.25, 2)
    assert run[2].E[0] > 0 and run[2].before[0] == 0.25
    assert (run[2].unclipped, run[2].H, run[2].alpha[0]) == (1.25, 0.5, 0)
    assert run[-1].alpha == approx(dual_qp(K, y, 1))
    second, last = ((*(s.alpha * y) @ X, s.b) for s in (run[1], run[-1]))
    assert second == approx(last)
    assert (W(K, y, run[1].alpha), W(K, y, run[-1].alpha)) == approx((-0.375, -0.625))
    alpha, b = np.zeros(4), 0.0
    for s in run:
        alpha, b = smo_step(K, y, alpha, b, s.i, s.j, 1)
        assert (*alpha, b) == approx((*s.alpha, s.b))


def test_the_choice_before_step_3_and_the_errors_at_the_end():
    X, y = show.EIGHT
    run = list(smo_steps(X @ X.T, y, 1, show.TOL))
    s, (rise, fall) = run[2], movable(y, run[2].before, 1)
    assert np.maximum(-s.E * rise, s.E * fall).argmax() + 1 == 5
    assert (s.i + 1, abs(s.E - s.E[s.i]).argmax() + 1, s.j + 1) == (1, 4, 2)
    assert rise[0] and fall[0] and s.E[0] > 0 and not rise[3]
    assert (abs(X @ X.T @ (run[-1].alpha * y) + run[-1].b - y) > 1).sum() >= 3
    assert max(abs(s.E).max() for s in run) < show.choice(book_pair).scene.panels[0].box.top


@pytest.mark.parametrize("C", [0.1, 0.3, 1, 3])
def test_the_objective_always_falls_and_the_gap_does_not(C):
    run, (X, y) = moons_run(C), show.MOONS
    K = show.GAUSSIAN(X, X)
    assert len(run) <= show.MOST_FRAMES
    assert np.diff([W(K, y, s.alpha) for s in run]).max() < 0
    assert np.diff([2, *(s.gap for s in run)]).max() > 0
    assert run[-1].objective == approx(W(K, y, dual_qp(K, y, C)), abs=1e-3)


def test_the_second_half_of_the_run_only_polishes():
    run, (X, y) = moons_run(), show.MOONS
    half, end = (show.GAUSSIAN(X, X) @ (s.alpha * y) + s.b for s in (run[len(run) // 2], run[-1]))
    assert abs(half - end).max() < 0.15


def test_clipping_to_the_box_breaks_the_equality():
    code, names = pasted("lessons_lib.svm.smo.update_pair"), {}
    exec(code.replace("min(max(unclipped, L), H)", "min(max(unclipped, 0), C)"), names)
    demo = show.whole_run(book_pair, names["update_pair"])
    assert demo.scene.caption == show.whole_run(book_pair, update_pair).scene.caption
    demo.choose("C", demo.choices["C"].values.index(3))
    assert demo.error is None
    assert "Σαy = 0\n" not in demo.scene.caption


def test_on_the_plateau_the_worst_violator_waits():
    y = show.MOONS.y
    for s in moons_run()[22:32]:
        rise, fall = movable(y, s.before, 1)
        violation = np.maximum(-s.E * rise, s.E * fall)
        assert rise[s.i] and fall[s.i] and violation[s.i] < violation.max() / 2


def test_the_second_order_choice_takes_fewer_steps_to_the_same_minimum():
    ratios = []
    for X, y in [datasets.clouds(100, gap=3), datasets.moons(100), datasets.circles(100)]:
        book, ours = (list(smo_steps(show.GAUSSIAN(X, X), y, 1, 0.01, rule)) for rule in RULES)
        assert book[-1].objective == approx(ours[-1].objective, abs=0.01)
        ratios.append(len(book) / len(ours))
    assert min(ratios) > 2 and max(ratios) > 10


@pytest.mark.parametrize("rule", RULES)
def test_steps_grow_as_the_square_of_the_scale(rule):
    K, y = np.outer(range(4), range(4)), [-1, 1, -1, 1]
    counts = [len(list(smo_steps(K * s**2, y, 1, choose=rule))) for s in (1, 10, 30)]
    assert counts[0] < 10 and counts[2] > 500
    assert counts[2] / counts[1] == approx(9, rel=0.2)
    assert len(list(smo_steps(K, y, 100, choose=rule))) == approx(counts[1], rel=0.2)


def test_the_exercises_answers():
    answer = {name: exercise.solution for name, exercise in exercises_of("07").items()}
    for y2, ends in zip((1, -1), answer["07a"], strict=True):
        assert update_pair(0.75, 0.55, 1, y2, 0, 0, 1, 1)[3:] == approx(ends)

    # A third point supplies the rest of the two errors.
    K = np.array([[1, 0.5, 0.75], [0.5, 1, 3.25], [0.75, 3.25, 20]])
    y, alpha = np.array([1, -1, -1]), np.array([0.6, 0.2, 0.4])
    assert (K @ (alpha * y) + 0.5 - y)[:2] == approx([-0.3, 0.3])
    new, b = smo_step(K, y, alpha, 0.5, 0, 1, 1)
    assert (*new[:2], b) == approx(answer["07b"])

    y, alpha, E = np.array([[1, -1, 1, -1, -1], [0, 0.4, 1, 0.6, 0], [-0.9, 0.3, -0.6, 0, 1]])
    assert tuple(np.add(book_pair(np.eye(5), y, alpha, E, 1, 1e-3), 1)) == answer["07c"]


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("07a", ((0.75 + 0.55 - 1, 1), (0, "4/5")), "Correct"),
        ("07a", ((0.3, 1.3), (-0.2, 0.8)), "intersect"),
        ("07a", ((1, 0.3), (0.8, 0)), "L first"),
        ("07a", ((0, 1), (0, 0.8)), "y₁ = y₂ is wrong"),
        ("07a", ((0.3, 1), (0, 1)), "y₁ ≠ y₂ is wrong"),
        ("07b", (1, 0.8, 0.5), "clipped to [0, C]"),
        ("07b", (0.8, 0.4, 0.7), "α₂ is wrong"),
        ("07b", (1.2, 0.6, 0.3), "not α₁"),
        ("07b", (1, 0.6, 0), "not b"),
        ("07c", ("x2", "x₁"), "Correct"),
        ("07c", (5, 1), "tried first"),
        ("07c", (3, 5), "meets its KKT"),
        ("07c", (2, 4), "The first is right"),
    ],
)
def test_a_hand_answer_is_told_where_it_went_wrong(name, answer, told):
    assert told in check(name, answer).message


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("/ eta, L, H)", "/ eta, 0, C)", "clipped to [0, C]"),
        ("y[i] != y[j]", "y[i] == y[j]", "swapped"),
        ("(E[i] - E[j])", "(E[j] - E[i])", "uphill"),
        ("y[i] * y[j] * ", "", "lack y₁y₂"),
        (" + b - y", " - y", "lack b"),
        ("K @ (alpha * y) + b - y", "y - K @ (alpha * y) - b", "E is g(x) − y"),
        ("- 2 * K[i, j]", "- K[i, j]", "lost its 2"),
        ("- 2 * K[i, j]", "+ 2 * K[i, j]", "subtracted"),
        ("(alpha[j] - new[j])", "(new[j] - alpha[j])", "wrong way"),
        ("(new - alpha)", "(alpha - new)", "new minus old"),
        ("b - E[", "-E[", "Add the old b"),
        ("b1 if 0 < new[i] < C", "b1 if 0 <= new[i] <= C", "b₁ holds only"),
    ],
)
def test_a_slip_in_the_solution_is_named(right, wrong, told):
    code, names = pasted("lessons_lib.exercises.lesson07.smo_step"), {"np": np}
    exec(code.replace(right, wrong), names)
    assert told in check("07d", names["smo_step"]).message


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("max(0, alpha[j] - alpha[i])", "0"),
        ("max(0, alpha[j] - alpha[i])", "alpha[j] - alpha[i]"),
        ("max(0, alpha[j] - alpha[i])", "max(0, alpha[i] - alpha[j])"),
        ("min(C, C + alpha[j] - alpha[i])", "C"),
        ("min(C, C + alpha[j] - alpha[i])", "C + alpha[j] - alpha[i]"),
        ("max(0, alpha[j] + alpha[i] - C)", "0"),
        ("max(0, alpha[j] + alpha[i] - C)", "alpha[j] + alpha[i] - C"),
        ("min(C, alpha[j] + alpha[i])", "C"),
        ("min(C, alpha[j] + alpha[i])", "alpha[j] + alpha[i]"),
        ("0 < new[i] < C", "0 < new[i]"),
        ("0 < new[i] < C", "new[i] < C"),
        ("0 < new[j] < C", "0 < new[j]"),
        ("0 < new[j] < C", "new[j] < C"),
    ],
)
def test_every_bound_in_the_step_is_checked(right, wrong):
    code, names = pasted("lessons_lib.exercises.lesson07.smo_step"), {"np": np}
    exec(code.replace(right, wrong), names)
    assert check("07d", names["smo_step"]).passed is False
