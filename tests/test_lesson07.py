"""The numbers and claims in lesson 07's prose, against the QP and the objective itself."""

from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from lessons_lib import datasets
from lessons_lib.exercises.lesson07 import extreme_pair, smo_step
from lessons_lib.kernels import Kernel
from lessons_lib.svm.qp import dual_qp
from lessons_lib.svm.smo import book_pair, movable, second_order_pair, smo_steps, update_pair
from lessons_lib.views import lesson07 as show
from lessons_lib.views.layout import lay_out
from tests.lesson_runs import lesson_run

GAUSSIAN = Kernel("rbf", gamma=2)  # σ = 0.5
RULES = (book_pair, second_order_pair)


def W(K, y, alpha):
    return (alpha * y) @ K @ (alpha * y) / 2 - alpha.sum()


def moons_run(C=1, **rules):
    X, y = show.MOONS
    return list(islice(smo_steps(GAUSSIAN(X, X), y, C, show.TOL, **rules), 2000))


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
    caption = show.parabola(update_pair).scene.caption
    assert "= 0.9." in caption and "[0, 0.6]" in caption and "→ (1, 0.6)" in caption


def test_the_sliders_keep_the_bottom_of_the_parabola_in_both_pictures():
    demo = show.parabola(update_pair)
    for sign, difference in product(*(demo.choices[c].values for c in ("sign", "difference"))):
        for panel in demo.draw(**demo.values | {"sign": sign, "difference": difference}).panels:
            ((x, y),) = (mark.xy for mark in panel.marks if mark.label == "unclipped")
            assert panel.box.left < x < panel.box.right and panel.box.bottom < y < panel.box.top


@pytest.mark.parametrize("ring", [(0.5, 0.8), (0, 0), (1, 1), (0, 1), (1, 0)])
def test_the_unclipped_point_is_in_each_picture_or_marked_at_its_edge(ring):
    draw = show.parabola(update_pair).draw
    for sign, difference in product((-1, 1), (-0.8, -0.7, 0.8)):
        scene = draw(sign, difference, 1, np.array([ring], dtype=float))
        for panel, plate in zip(scene.panels, lay_out(scene)["panels"], strict=True):
            (xy,) = (mark.xy for mark in panel.marks if mark.label == "unclipped")
            (scale, shift), (low, high) = plate["affine"], np.reshape(plate["inside"], (2, 2))
            inside = (abs(xy * scale + shift - (low + high) / 2) <= (high - low) / 2 + 1).all()
            assert inside or any("unclipped" in l.get("texts", []) for l in plate["layers"])


def test_the_gap_and_the_choice_before_step_4():
    with lesson_run("07", "en") as run:
        X, y, last = (run.names[name] for name in ("X", "y", "last"))
        assert run.names["first_and_second"](y, last.before, last.E, 1, 0.001) == (3, 1)
    assert (last.before * y).tolist() == [0, 0.5, -0.25, -0.25]
    assert last.E.tolist() == [0.75, 0, 0.25, 0.5]
    assert extreme_pair(y, last.before, last.E, 1) == (1, 3)
    assert X @ X.T @ (last.alpha * y) + last.b - y == approx([1, 0, 0, 0])


def test_the_plain_choice_is_the_books_unless_that_needs_its_fallback():
    with lesson_run("07", "en") as run:
        plain = run.names["first_and_second"]
    y, compared = show.MOONS.y, 0
    for s in moons_run():
        E = s.E.round(9)
        first, second = plain(y, s.before, E, 1, show.TOL)
        up, down = sorted([first, second], key=lambda k: E[k])
        rise, fall = movable(y, s.before, 1)
        if rise[up] and fall[down]:
            assert book_pair(None, y, s.before, E, 1, show.TOL) == (first, second)
            compared += 1
    assert compared


def test_the_run_by_hand():
    X, y = np.array([[1, 1], [1, 2], [3, 3], [1, 4]]), np.array([1, 1, -1, -1])
    K = X @ X.T
    run = list(smo_steps(K, y, C=1))
    assert [(s.i + 1, s.j + 1) for s in run] == [(1, 3), (2, 4), (1, 2), (4, 2)]
    assert (run[0].eta, run[0].L, run[0].H, run[0].clipped, run[0].b) == (8, 0, 1, 0.25, 2)
    assert (*run[1].E[[1, 3]], run[1].eta, run[1].clipped, run[1].b) == (-0.5, 0.5, 4, 0.25, 3.5)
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
    K = GAUSSIAN(X, X)
    assert len(run) <= show.MOST_FRAMES
    assert np.diff([W(K, y, s.alpha) for s in run]).max() < 0
    assert np.diff([2, *(s.gap for s in run)]).max() > 0
    assert run[-1].objective == approx(W(K, y, dual_qp(K, y, C)), abs=1e-3)


def test_the_second_half_of_the_run_only_polishes():
    run, (X, y) = moons_run(), show.MOONS
    half, end = (GAUSSIAN(X, X) @ (s.alpha * y) + s.b for s in (run[len(run) // 2], run[-1]))
    assert abs(half - end).max() < 0.15


def test_clipping_to_the_box_breaks_the_equality():
    def clip_to_box(alpha1, alpha2, y1, y2, E1, E2, eta, C):
        _, _, unclipped, L, H = update_pair(alpha1, alpha2, y1, y2, E1, E2, eta, C)
        new2 = min(max(unclipped, 0), C)
        return alpha1 + y1 * y2 * (alpha2 - new2), new2, unclipped, L, H

    demo = show.whole_run(book_pair, clip_to_box)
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
        book, ours = (list(smo_steps(GAUSSIAN(X, X), y, 1, 0.01, rule)) for rule in RULES)
        assert book[-1].objective == approx(ours[-1].objective, abs=0.01)
        ratios.append(len(book) / len(ours))
    assert min(ratios) > 2 and max(ratios) > 10


@pytest.mark.parametrize("rule", RULES)
def test_steps_grow_as_the_square_of_the_scale(rule):
    K, y = np.outer(range(4), range(4)), [-1, 1, -1, 1]
    counts = [len(list(smo_steps(K * s**2, y, 1, choose=rule))) for s in (1, 10, 30)]
    assert counts[0] < 10 and counts[2] > 500
    assert 24 < counts[1] / counts[0] < 100
    assert counts[2] / counts[1] == approx(9, rel=0.2)
    assert len(list(smo_steps(K, y, 100, choose=rule))) == approx(counts[1], rel=0.2)
