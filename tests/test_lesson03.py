"""The numbers and claims of lesson 03, against hand arithmetic and libsvm."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.svm import SVC

from lessons_lib import datasets
from lessons_lib.exercises import check, exercises_of
from lessons_lib.separability import is_separable
from lessons_lib.svm.qp import hard_margin
from lessons_lib.views import lesson03 as show
from lessons_lib.views.lesson03.margins import ACROSS, ENDS, TEN
from lessons_lib.views.scene import Line
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin
from tests.lesson_runs import lesson_run

X, y = datasets.example_2_1()
pytestmark = pytest.mark.usefixtures("language")


def libsvm(X, y):
    model = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    return np.r_[model.coef_[0], model.intercept_]


def drawn(scene):
    (line,) = (mark for mark in scene.panels[0].marks if mark.key == "line")
    return np.r_[line.w, line.b]


@pytest.mark.parametrize(
    "name, scores, distance",
    [
        ("A", [3, 4, 1], 0.707),
        ("B", [4, 6, 2], 0.894),
        ("C", [7, 10, 1], 0.316),
        ("D", [1, 2, 1], 1),
    ],
)
def test_the_four_lines_and_their_rescaling(name, scores, distance):
    *w, b = line = ENDS[name]
    assert (y * (X @ w + b)).tolist() == scores
    assert min(scores) / np.hypot(*w) == approx(distance, abs=5e-4)
    assert f" {distance}" in show.clearance().draw(line).caption.splitlines()[-1]
    demo = show.rescaling()
    for c in demo.choices["c"].values:
        lines = demo.draw(line, c).caption.splitlines()
        assert lines[3].endswith(f"= {distance}")
        assert ("γ = 1/‖w‖" in lines[-1]) == (c * min(scores) == 1)


def test_the_sliders_can_tie_with_the_svm_and_never_beat_it():
    demo, signs = show.by_hand(), np.sign(ACROSS)
    found = {}
    for angle, b in itertools.product(demo.choices["angle"].values, demo.choices["b"].values):
        words = demo.draw(angle, b, False).caption.splitlines()[0]
        found[angle, b] = float(words.split("= ")[1].replace("−", "-"))
    assert {place: gamma for place, gamma in found.items() if gamma >= 1} == {(35, -0.4): 1}
    best = libsvm(TEN, signs)
    assert best == approx([np.cos(np.radians(35)), np.sin(np.radians(35)), -0.4], abs=1e-5)
    nearest = np.isclose(signs * (TEN @ best[:2] + best[2]), 1, atol=1e-4)
    assert sorted(signs[nearest]) == [-1, 1, 1]


def test_example_7_1():
    w, b = hard_margin(X, y)
    assert [*w, b] == approx([0.5, 0.5, -2])
    assert y * (X @ w + b) == approx([1, 1.5, 1])
    assert (X[:2] - X[2]).tolist() == [[2, 2], [3, 2]]  # the constraints once b is eliminated
    demo = show.shortest_w()
    touching = [c for c in demo.choices["cost"].values if "(0.5, 0.5)" in demo.draw(c).caption]
    assert touching == [0.25]
    edges = [mark.label for mark in demo.scene.panels[0].marks if isinstance(mark, Line)]
    assert edges == ["(x₁ − x₃)·w = 2", "(x₂ − x₃)·w = 2"]


def test_shuffling_moves_the_perceptron_and_not_the_svm():
    scene = show.shuffles().draw(30)
    panels, words = scene.panels, scene.caption.splitlines()
    many, one = ([np.r_[m.w, m.b] for m in p.marks if isinstance(m, Line)] for p in panels)
    assert len(many) == len(one) == 30
    assert len(np.unique(many, axis=0)) > 15
    assert f" {len(np.unique(np.round(many, 9), axis=0))}" in words[0].partition("30")[2]
    assert "得到 1 条" in words[1] or "lines: 1." in words[1]
    assert np.allclose(one, libsvm(*datasets.clouds(30, gap=6)), atol=1e-5)


def test_only_support_vectors_count():
    draw = show.support().draw
    whole = draw("none", EIGHT)
    assert drawn(whole) == approx(libsvm(EIGHT, SIGNS), abs=1e-5)
    assert "x₁, x₂, x₅\n" in whole.caption and "2.683" in whole.caption
    assert drawn(draw("rest", EIGHT)) == approx(drawn(whole))
    assert drawn(draw("first", EIGHT)) == approx([0.5, 0.5, -2.5])
    assert "2.828" in draw("first", EIGHT).caption
    moved = EIGHT.copy()
    moved[2] = 7, 5.5
    assert drawn(draw("none", moved)) == approx(drawn(whole))
    moved[2] = 3, 3
    assert drawn(draw("none", moved)) == approx(libsvm(moved, SIGNS), abs=1e-5)
    assert "x₃" in draw("none", moved).caption


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.integers(0, 7), st.integers(-8, 30), st.integers(-3, 23))
def test_wherever_a_point_is_dragged_the_bare_qp_knows_whether_there_is_a_street(i, across, up):
    moved = EIGHT.copy()
    moved[i] = across / 4, up / 4
    street = Margin.of(hard_margin, moved, SIGNS)
    assert street.w.any() == is_separable(moved, SIGNS)
    if street.w.any():
        assert set(SIGNS[street.on_margin(moved, SIGNS)]) == {-1, 1}


def test_one_point_narrows_the_street_and_then_closes_it():
    demo = show.intruder()
    for height in demo.choices["height"].values:
        line = drawn(demo.draw(height))
        assert np.allclose(line, [1 / 3, 2 / 3, -7 / 3]) == (height >= 4.25)
        assert line.any() == (height > 1)
    assert demo.draw(1.25).caption.endswith("= 0.25")


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("03b", ((2, 4), -7), ("现在是 5", "margin is 5, not 1")),
        ("03b", ((0.447, 0.894, -1.565)), ("尺度不对", "wrong scale")),
        ("03b", ((-1, -2), 3.5), ("指向正类", "point to the positive")),
        ("03b", ((0.4, 0.8), -2.2), ("w 对了", "w is right")),
        ("03b", ((0.8, 0.4), -1.8), ("(2, 2) 违反", "(2, 2) breaks")),
        ("03b", ((0.667, 0.667), -1.67), ("更短的 w", "a shorter w")),
        ("03d", ((1, 1), -40), ("现在是 20", "margin is 20, not 1")),
        ("03d", ((0.055, 0.05), -2), ("(10, 10) 违反", "(10, 10) breaks")),
    ],
)
def test_a_wrong_hyperplane_is_told_how_it_falls_short(name, answer, words, language):
    assert words[language == "en"] in check(name, answer).message


def test_the_exercises_answers():
    answers = {name: exercise.solution for name, exercise in exercises_of("03").items()}
    assert (y * (X @ [3, 4] - 11)).tolist() == [10, 13, 4]
    assert answers["03a"] == (4, 4 / np.hypot(3, 4))
    assert answers["03b"] == approx(libsvm([[2, 2], [4, 2], [1, 0]], y), abs=1e-5)
    assert answers["03c"](X, y, np.array([0.5, 0.5]), -2) == approx(np.sqrt(2))
    assert answers["03d"] == approx(libsvm(10 * X, y), abs=1e-5)
    assert answers["03d"] == approx(np.r_[hard_margin(10 * X, y)])


@pytest.mark.slow
def test_the_loop_finds_example_7_1_and_the_wide_margin_wins_on_unseen_irises():
    with lesson_run("03") as run:
        names = run.names
    assert (names["best_angle"], names["best_margin"]) == approx((45, np.sqrt(2)))
    perceptron, svm = np.transpose(names["counts"])
    assert svm.mean() < perceptron.mean() / 2
    assert (perceptron < svm).sum() == 18
    flowers, species, ten = names["flowers"], names["species"], names["ten"]
    assert np.r_[names["widest"]] == approx(libsvm(flowers[ten], species[ten]), abs=1e-3)
