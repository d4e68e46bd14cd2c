from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial import ConvexHull

from lessons_lib import datasets
from lessons_lib.exercises import check
from lessons_lib.exercises.lesson02 import train_dual
from lessons_lib.perceptron import dual_steps, misclassified, novikoff, primal_steps
from lessons_lib.separability import is_separable, nearest_pair
from lessons_lib.views import lesson02 as show
from lessons_lib.views.lesson02.bound import GAPS, strips
from lessons_lib.views.lesson02.convex import MINUS, PLUS, hull_outline
from lessons_lib.views.shapes.perceptron import EIGHT, SIGNS
from tests.lesson_runs import lesson_run
from tests.test_lessons import assert_sound, work_pointers

X, Y = datasets.example_2_1()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
clouds = st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1, max_size=4)


def count(X, y):
    return len(list(primal_steps(X, y)))


def test_the_bound_of_117_by_hand():
    raised = np.c_[X, np.ones(3)]
    assert (raised**2).sum(axis=1).tolist() == [19, 26, 3]
    assert (Y * (raised @ (1, 1, -4))).tolist() == [2, 3, 2]
    shortest = minimize(
        lambda w: w @ w,
        np.ones(3),
        constraints={"type": "ineq", "fun": lambda w: Y * (raised @ w) - 1},
    )
    assert shortest.x == pytest.approx([0.5, 0.5, -2], abs=1e-4)
    assert novikoff(X, Y).bound == pytest.approx(26 * 18 / 4) == pytest.approx(117)
    assert "(R/γ)² = 117. Updates: 7." in show.squeeze().scene.caption


def test_the_worst_order_takes_11_updates():
    def longest(w, b):
        wrong = misclassified(X, Y, w, b)
        return max((1 + longest(w + Y[i] * X[i], b + Y[i]) for i in wrong), default=0)

    assert longest(np.zeros(2), 0) == 11


def test_the_proofs_chain_holds_on_every_run_shown():
    for points, y in (X, Y), (EIGHT, SIGNS), datasets.iris():
        R, gamma, best, _ = novikoff(points, y)
        for k, (_, w, b) in enumerate(primal_steps(points, y), 1):
            chain = [k * gamma, best @ [*w, b], np.linalg.norm([*w, b]), k**0.5 * R]
            assert (np.diff(chain) >= -1e-9).all()


def test_narrowing_the_gap():
    assert [round(novikoff(*strips(gap)).bound, 1) for gap in (1, 0.1)] == [92.7, 7520.8]
    assert [count(*strips(gap)) for gap in (0.15, 0.2)] == [27, 97]
    for gap in GAPS:
        points, y = strips(gap)
        _, w, b = list(primal_steps(points, y))[-1]
        assert (y * (points @ w + b) > 0).all()
        p, q = nearest_pair(points[y > 0], points[y < 0])
        assert np.linalg.norm(p - q) == pytest.approx(gap)


@pytest.mark.parametrize(("c", "bound"), [(0, 2), (2, 50), (5, 962)])
def test_moving_away_from_the_origin(c, bound):
    assert (1 + c**2) * ((c + 1) ** 2 + 1) == bound
    caption = show.shift().draw(c).caption
    assert f"(R/γ)² = {bound}." in caption
    assert ("Updates: 2." in caption) == (c == 0)


def test_centring_iris():
    raw, y = datasets.iris()
    centred = raw - raw.mean(axis=0)
    assert count(centred, y) == 4
    assert count(raw, y) > 1000
    assert novikoff(centred, y).R < novikoff(raw, y).R
    assert novikoff(centred, y).gamma > novikoff(raw, y).gamma


def test_example_2_2():
    G = X @ X.T
    assert G.tolist() == [[18, 21, 6], [21, 25, 7], [6, 7, 2]]
    run = list(dual_steps(X, Y))
    assert [(i + 1, *alpha, b) for i, alpha, b in run] == [
        (1, 1, 0, 0, 1),
        (3, 1, 0, 1, 0),
        (3, 1, 0, 2, -1),
        (3, 1, 0, 3, -2),
        (1, 2, 0, 3, -1),
        (3, 2, 0, 4, -2),
        (3, 2, 0, 5, -3),
    ]
    assert [(G @ (a * Y) + b).tolist() for _, a, b in run[:3]] == [
        [19, 22, 7],
        [12, 14, 4],
        [5, 6, 1],
    ]
    _, w, b = list(primal_steps(X[::2], Y[::2]))[-1]
    assert (*w, b) == (1, 1, -3)


@seeded
@given(clouds, clouds, st.sampled_from(["first", "cyclic", "random"]))
def test_dual_and_primal_make_the_same_updates(plus, minus, order):
    points, y = np.array(plus + minus), np.repeat([1, -1], [len(plus), len(minus)])
    options = {"order": order, "max_updates": 40, "random_state": 0}
    dual = [(i, *((alpha * y) @ points), b) for i, alpha, b in dual_steps(points, y, **options)]
    assert dual == [(i, *w, b) for i, w, b in primal_steps(points, y, **options)]


def test_the_widget_runs_the_students_dual():
    caption = show.dual(lambda X, y: dual_steps(X, y, eta=0.5)).scene.caption
    assert "α = (0.5, 0, 1)" in caption
    assert "Primal: w = (1, 1)" in caption
    assert "edited code parts from the primal" in caption


def test_a_dual_that_forgets_b_is_called_broken():
    def without_b(X, y):
        return (step._replace(b=0) for step in dual_steps(X, y))

    assert "The rule is broken" in show.dual(without_b).scene.caption


def test_the_plain_loop_gives_example_2_2():
    with lesson_run("02", "zh") as run:
        made = [(i, *alpha, b) for i, alpha, b in run.names["run"]]
    assert made == [(i, *alpha, b) for i, alpha, b in dual_steps(X, Y)]


OWN = {
    "lists": ([(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], [1, 1, 1, -1, -1]),
    "far": ([(20_500, -2000), (21_000, -1500), (21_000, -2500)], [1, 1, -1]),
    "small": ([(0.005, 0.01), (0.01, 0.015), (0.01, 0.005)], [1, 1, -1]),
    "two": ([(0, 0), (0, 1)], [-1, 1]),
    "xor": tuple(datasets.xor()),
}
WIDGETS = {"squeeze": show.squeeze, "dual": partial(show.dual, dual_steps), "hulls": show.hulls}


@pytest.mark.parametrize("widget", WIDGETS)
@pytest.mark.parametrize("name", OWN)
def test_a_readers_own_points(widget, name):
    points, y = OWN[name]
    demo = WIDGETS[widget](X=points, y=y)
    assert_sound(demo)
    inseparable = ("No line separates", "inseparable", "Not linearly separable")
    assert any(words in demo.scene.caption for words in inseparable) == (name == "xor")
    if widget != "squeeze":
        low, high = np.reshape(demo.scene.panels[0].box, (2, 2)).T
        assert (low < points).all() and (high > points).all()
    work_pointers(demo)


@pytest.mark.parametrize("widget", WIDGETS)
def test_points_that_cannot_be_drawn_are_refused(widget):
    with pytest.raises(ValueError, match="in the plane"):
        WIDGETS[widget](X=np.eye(3), y=[1, 1, -1])


def test_the_dual_refuses_more_points_than_its_caption_can_list():
    with pytest.raises(ValueError, match="at most 12 points"):
        show.dual(dual_steps, *datasets.clouds(14, random_state=0))


def test_a_run_too_long_to_draw_is_not_called_finished():
    points, y = [(100, 0), (101, 0)], [-1, 1]
    assert "goes on" in show.squeeze(points, y).scene.caption
    demo = show.dual(dual_steps, points, y)
    demo.seek(-1)
    assert "goes on" in demo.scene.caption


def test_decimal_ties_fall_as_by_hand_in_both_forms():
    demo = show.dual(dual_steps, [(0.8, 0.1), (0.8, 0.4), (0.7, 0.9), (0.3, 0.1)], [1, 1, -1, 1])
    demo.seek(-1)
    assert demo.scene.caption.startswith("Update 7 ") and "both stop" in demo.scene.caption
    assert demo.scene.caption.endswith("= (1.1, −2.3)\nPrimal: w = (1.1, −2.3),  b = 1")


def test_still_running_is_not_inseparable():
    points, y = [[100], [101]], [-1, 1]
    _, w, b = list(primal_steps(points, y))[-1]
    assert (y * (points @ w + b)).min() <= 0
    assert novikoff(points, y).bound == pytest.approx((101**2 + 1) * (2**2 + 201**2))
    assert novikoff(points, y).bound > 4e8


@seeded
@given(clouds, clouds)
def test_separable_exactly_when_the_hulls_are_disjoint(plus, minus):
    P, Q = np.array(plus, dtype=float), np.array(minus, dtype=float)
    p, q = nearest_pair(P, Q)
    w = p - q
    assert (w @ w > 1e-14) == is_separable(np.r_[P, Q], np.repeat([1, -1], [len(P), len(Q)]))
    b = -w @ (p + q) / 2
    assert min((P @ w + b).min(), -(Q @ w + b).max()) >= w @ w / 2 - 1e-9


def test_the_nearest_pair_in_three_dimensions():
    p, q = nearest_pair(np.eye(3), np.array([[1.0, 1, 1], [2, 5, 3]]))
    assert [*p, *q] == pytest.approx([1 / 3] * 3 + [1] * 3)


def test_the_slider_stops_where_the_hulls_just_touch():
    demo, y = show.hulls(), np.repeat([1, -1], 5)
    for k, push in enumerate(demo.choices["push"].values):
        demo.choose("push", k)
        assert ("apart" in demo.scene.caption) == is_separable(demo.values["X"], y) == (push < 1.75)
    assert is_separable(np.r_[PLUS, MINUS + (1.749, 0)], y)


@pytest.mark.parametrize("seed", range(20))
def test_the_outline_is_qhulls(seed):
    points = np.random.default_rng(seed).integers(-3, 4, (9, 2)).astype(float)
    x, y = hull_outline(points).T
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(ConvexHull(points).volume)


def test_hulls_that_collapse_are_still_drawn():
    draw = show.hulls().draw
    line = np.c_[np.arange(5.0), np.zeros(5)]
    assert "are 2 apart" in draw(np.r_[line, np.full((5, 2), 2.0)]).caption
    assert "Both hulls hold (2, 0)" in draw(np.r_[line, [(2, 0)] * 5]).caption


def test_the_exercises_answers():
    assert check("02a", novikoff([[1], [2]], [-1, 1]).bound).passed
    order = iter([0, 2, 2, 2, 1, 2, 2, 2, 0, 2, 2])
    _, alpha, b = list(dual_steps(X, Y, 0.5, lambda wrong: next(order)))[-1]
    assert check("02b", (alpha, (alpha * Y) @ X, b)).passed
    assert check("02d", np.linalg.solve([[0, 4, 0], [0, 0, 4], [1, 1, 1]], [1, 2, 1])).passed


def test_exercise_02a_allows_rounding_on_the_way():
    assert check("02a", (2.24 / 0.277) ** 2).passed
    assert not check("02a", 64).passed


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("02b", ((2, 1, 8), (1, 0.5), -2.5), "Check α"),
        ("02b", ((1, 0.5, 4), (9, 8.5), -2.5), "Check w"),
        ("02b", ((1, 0.5, 4), (1, 0.5), 5.5), "Check b"),
        ("02c", lambda G, y: np.divide(np.hstack(train_dual(G, y)), 2), "whole number"),
        ("02d", (1, 1, 2), "add up to 4"),
        ("02d", (0.25, 0.5, 0.25), "give (2, 1)"),
    ],
)
def test_a_wrong_answer_is_told_what_is_wrong(name, answer, message):
    assert message in check(name, answer).message
