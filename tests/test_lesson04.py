"""The numbers and claims of lesson 04, against closed forms, SciPy and libsvm."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

from lessons_lib import Perceptron, datasets
from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.functions import arguments
from lessons_lib.exercises.lesson04 import kkt, miswritten
from lessons_lib.separability import is_separable
from lessons_lib.svm.qp import primal_qp
from lessons_lib.views import lesson04 as show
from lessons_lib.views.lesson04.three_points import candidates
from lessons_lib.views.scene import Curve
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin
from tests.lesson_runs import lesson_run

X, y = datasets.example_2_1()
CANDIDATES = candidates(np.array([[8, 10], [10, 13]]))


@pytest.fixture(scope="module")
def algorithm_7_2():
    """The function as the lesson's cell defines it."""
    with lesson_run("04") as run:
        return run.names["algorithm_7_2"]


def libsvm(X, y):
    model, alpha = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y), np.zeros(len(y))
    alpha[model.support_] = abs(model.dual_coef_[0])
    return np.r_[model.coef_[0], model.intercept_, alpha]


def curve(scene, label):
    marks = (mark for panel in scene.panels for mark in panel.marks if isinstance(mark, Curve))
    return next(np.transpose(mark.xy) for mark in marks if mark.label == label)


def s(a1, a2):
    return 4 * a1**2 + 6.5 * a2**2 + 10 * a1 * a2 - 2 * a1 - 2 * a2


def test_the_dual_function_of_the_bowl():
    draw = show.lagrangian().draw
    alpha, dual = curve(draw(1), "θᴅ(α)")
    assert dual == approx(2 * alpha - alpha**2 / 2)
    for price, height in [(0, 0), (1, 1.5), (2, 2), (3, 1.5)]:
        assert f"x = {price}" in draw(price).caption
        assert f"θᴅ(α) = {height}" in draw(price).caption


def test_the_largest_fine_rebuilds_the_wall():
    lines = show.fines().draw(200).caption.splitlines()[1:]
    assert [float(line.split()[-1]) for line in lines] == [200.5, 21.805, 4.5]


def test_both_drops_vanish_only_at_the_optimum():
    demo = show.two_gaps()
    for x, alpha in itertools.product(*(choice.values for choice in demo.choices.values())):
        lines = demo.draw(x, alpha).caption.splitlines()
        drops = [float(line.split()[-1]) for line in lines[2:4]]
        assert drops == approx([alpha * (x - 2), (x - alpha) ** 2 / 2], abs=1e-3)
        assert (len(lines) == 5) == (x == alpha == 2)


def test_a_bump_opens_a_duality_gap():
    def f(x):
        return x**2 / 2 + 2 * np.exp(-2 * (x - 2) ** 2)

    assert f(np.linspace(2, 9, 7001)).min() == 4
    d = minimize_scalar(lambda x: f(x) + 2 * (2 - x), bounds=(0, 2)).fun
    assert d == approx(2.77, abs=5e-4)
    draw = show.duality_gap().draw
    assert curve(draw(2.0, 2), "θᴅ(α)")[1].max() == approx(d, abs=1e-5)
    assert "0.98" in draw(2.0, 2).caption and "3.02" in draw(2.0, 2).caption
    assert draw(2.0, 2).caption.endswith("d* = 2.77,  p* − d* = 1.23")
    assert draw(0.0, 2).caption.endswith("d* = 2,  p* − d* = 0")


@pytest.mark.parametrize("a, x", [(-1.5, 0), (0, 0), (1.5, 1.5)])
def test_the_multiplier_switches_on_at_the_wall(a, x):
    best = minimize_scalar(lambda alpha: alpha**2 / 2 - a * alpha, bounds=(0, 9))
    assert best.x == approx(x, abs=1e-4)
    assert show.switch().draw(a).caption.startswith(f"x* = {x},  α* = {x},")
    scene = show.wall().draw(a)
    assert f"x* = {x}," in scene.caption and f"derivative at x* is {x}." in scene.caption
    (tangent,) = (mark for mark in scene.panels[0].marks if mark.label == "tangent at x*")
    assert np.array([(x, x**2 / 2), (x + 1, x**2 / 2 + x)]) @ tangent.w == approx(-tangent.b)


def test_the_lagrangian_has_a_floor_only_when_the_classes_balance():
    demo = show.bowl_and_slope()
    for third in demo.choices["third"].values:
        scene, alpha = demo.draw(third), np.array([0.25, 0, third])
        v = (alpha * y) @ X

        def L(w, b, alpha=alpha):
            return np.dot(w, w) / 2 + alpha @ (1 - y * (X @ w + b))

        bowl, slope = (panel.marks[0].xy for panel in scene.panels)
        assert bowl[:, 1] == approx([L(t * v / np.linalg.norm(v), 0) for t in bowl[:, 0]])
        assert slope[:, 1] == approx([L(v, b) for b in slope[:, 0]])
        assert ("−∞" in scene.caption) == (third != 0.25)


def test_example_7_2_by_hand(algorithm_7_2):
    Q = np.outer(y, y) * (X @ X.T)
    assert Q.tolist() == [[18, 21, -6], [21, 25, -7], [-6, -7, 2]]
    for a1, a2 in itertools.product(range(3), repeat=2):
        alpha = np.array([a1, a2, a1 + a2])
        assert s(a1, a2) == alpha @ Q @ alpha / 2 - alpha.sum()
    P, on_second, on_first = CANDIDATES
    assert P.tolist() == approx([3 / 2, -1])
    assert minimize_scalar(lambda t: s(0, t)).x == approx(on_second[1])
    assert minimize_scalar(lambda t: s(t, 0)).x == approx(on_first[0])
    assert [s(1.5, 0), s(*on_second), s(*on_first)] == approx([6, -2 / 13, -1 / 4])
    w, b, alpha = algorithm_7_2(X, y)
    assert [*w, b, *alpha] == approx([0.5, 0.5, -2, 0.25, 0, 0.25])
    assert y - X @ w == approx([-2, -2.5, -2])


@pytest.mark.usefixtures("language")
def test_the_contours_are_level_and_only_r_is_optimal():
    demo = show.contours()
    box = demo.values["box"]
    scenes = [demo.draw(0, box, at[None]) for at in CANDIDATES]
    assert ["KKT" in scene.caption for scene in scenes] == [False, False, True]
    assert "w = (0, 1),  b = −2\ny(w·x + b) = 1, 1, 1" in scenes[0].caption
    assert scenes[1].caption.endswith("x₁")
    for scene, at in zip(scenes, CANDIDATES, strict=True):
        assert s(*curve(scene, "")[:, :-1]) == approx(s(*at))


@pytest.mark.usefixtures("language")
def test_a_point_on_the_margin_need_not_push(algorithm_7_2):
    demo = show.multipliers(algorithm_7_2)
    demo.choose("data", 1)
    assert "α₁ = 0.25,  α₃ = 0.25" in demo.scene.caption
    assert demo.scene.caption.endswith("x₄") and "α₄" not in demo.scene.caption
    for share in (0, 0.1, 0.25):  # x₂ on top of x₁
        alpha = np.array([share, 0.25 - share, 0.25])
        assert all(kkt(X[[0, 0, 2]], y, np.array([0.5, 0.5]), -2, alpha))


def test_a_point_runs_out_of_room_before_it_pushes(algorithm_7_2):
    heights = np.arange(3, 1, -0.25)
    pushes = np.array([algorithm_7_2(np.array([X[0], (4, h), X[2]]), y)[2][1] for h in heights])
    assert not pushes[heights >= 2].any()
    assert (np.diff(pushes[heights <= 2]) > 0).all()


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.integers(0, 7), st.integers(-4, 28), st.integers(-4, 22))
def test_wherever_a_point_is_dragged_both_algorithms_agree(algorithm_7_2, i, across, up):
    moved = EIGHT.copy()
    moved[i] = across / 4, up / 4
    street = Margin.of(algorithm_7_2, moved, SIGNS)
    assert street.w.any() == is_separable(moved, SIGNS)
    if street.w.any():
        assert np.r_[street.w, street.b] == approx(np.r_[primal_qp(moved, SIGNS)[:2]], abs=1e-6)
        assert street.on_margin(moved, SIGNS)[street.alpha > 0].all()
        assert street.alpha.sum() == approx(street.w @ street.w)  # so d* = p*


@pytest.mark.parametrize("d, alpha", [(2, 0.5), (1, 2), (0.5, 8)])
def test_half_the_distance_is_four_times_the_push(d, alpha):
    assert libsvm([[d / 2, 0], [-d / 2, 0]], [1, -1]) == approx([2 / d, 0, 0, alpha, alpha])
    assert show.collision().draw(d).caption.startswith(f"α* = 2/δ² = {alpha},")


def test_the_exercises_answers():
    exercises = exercises_of("04")
    answers = {name: exercise.solution for name, exercise in exercises.items()}
    x, alpha, d = answers["04a"]
    assert (x - 2 * alpha, 6 - 2 * x, x**2 / 2, 6 * alpha - 2 * alpha**2) == (0, 0, d, d)
    assert answers["04b"] == approx(libsvm([[3, 1], [1, 0]], [1, -1])[[3, 0, 1, 2]], abs=1e-5)
    assert answers["04c"] + answers["04d"] == approx(libsvm(*datasets.exercise_7_2()), abs=1e-5)
    broken = [
        np.flatnonzero(np.logical_not(kkt(*arguments(case)))) + 1 for case in exercises["04e"].cases
    ]
    assert [list(numbers) for numbers in broken] == [
        [],
        [1],
        [2],
        [5],
        [],
        [],
        [3],
        [4],
        [4, 5],
        [1, 2, 3, 5],
        [1, 3, 5],
        [3, 5],
    ]
    perceptron = Perceptron(form="dual").fit(X, y)
    assert answers["04f"] == approx((perceptron.alpha_ @ y, libsvm(X, y)[3:] @ y))
    assert answers["04f"][0] == perceptron.intercept_[0]


def test_exercise_7_2_asks_for_a_hyperplane_so_its_scale_is_free():
    assert check("04c", ((-2, 4), -4)).passed and check("04c", (("-1/2", 1), -1)).passed
    assert not check("04c", ((-1, 2), -2.5)).passed


@pytest.mark.parametrize(
    ("number", "test"),
    [
        (5, lambda alpha, m, **_: np.isclose(alpha @ (m - 1), 0)),
        (5, lambda alpha, m, **_: np.allclose(m[alpha > 0], 1)),
        (5, lambda alpha, m, **_: all(alpha * (m - 1) <= 1e-8)),
        (5, lambda alpha, m, **_: np.allclose(alpha * (abs(m) - 1), 0)),
        (3, lambda m, **_: all(abs(m) >= 1)),
        (3, lambda m, **_: any(m >= 1)),
        (2, lambda alpha, y, **_: alpha @ y >= 0),
        (1, lambda X, y, w, alpha, **_: any(np.isclose(w, (alpha * y) @ X))),
    ],
)
def test_a_checker_that_is_too_lenient_fails(number, test):
    verdict = check("04e", miswritten(number, test))
    assert verdict.passed is False and "It returned" in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("04a", (3, 1.5, 9), "x* and α* are right"),
        ("04b", (0.4, (1.6, 0.4), -4.2), "α is right"),
        ("04b", (0.4, (0.8, 0.4), -2.8), "α and w are right"),
        ("04c", ((-1, 2), -1), "(3, 2) scores exactly 0"),
        ("04c", ((-1, 2), -2.5), "not midway"),
        ("04c", ((-1, 1), 0.5), "geometric margin of 0.354"),
        ("04d", (0.5, 2, 2.5), "all five"),
        ("04d", (1, 0, 4, 0, 5), "① fails: Σαyx = (-2, 4)"),
        ("04d", (1, 0, 2, 0, 2), "② fails: Σαy = 1"),
        ("04d", (-0.5, 0, -2, 0, -2.5), "④ fails"),
        ("04d", (0.5, 0.1, 2, 0, 2.6), "⑤ fails"),
    ],
)
def test_a_wrong_answer_is_told_where_it_fails(name, answer, advice):
    verdict = check(name, answer)
    assert verdict.passed is False and advice in verdict.message


def test_the_two_drops_open_with_an_example():
    assert "6.125 ≥ 4.625 ≥ 1.5" in show.two_gaps().scene.caption


def test_two_irises_push_and_prove_their_line_the_best():
    with lesson_run("04") as run:
        objective, solve = run.names["dual_objective"], run.names["algorithm_7_2"]
    for a1, a2 in CANDIDATES:
        assert objective(X, y, (a1, a2, a1 + a2)) == approx(s(a1, a2))
    flowers, species = datasets.iris(features=(2, 3))
    w, b, alpha = solve(flowers, species)
    assert [*w, b, *alpha] == approx(libsvm(flowers, species), abs=1e-4)
    assert np.count_nonzero(alpha) == 2
    assert -objective(flowers, species, alpha) == approx(w @ w / 2)
