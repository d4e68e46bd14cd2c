"""The numbers and claims in lesson 05's prose, against libsvm and the optimality conditions."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from sklearn.svm import SVC

from lessons_lib import SVM, datasets
from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.lesson05 import hinge_form, score
from lessons_lib.separability import is_separable
from lessons_lib.svm.hinge import hinge_objective, subgradient_steps
from lessons_lib.svm.qp import dual_qp, soft_margin
from lessons_lib.views import lesson05 as show
from lessons_lib.views.controls import powers
from lessons_lib.views.lesson05.fit import SoftMargin, fit_soft_margin
from tests.lesson_runs import lesson_run

TIGHT, ROOMY, SIGNS = show.TIGHT.X, show.ROOMY.X, show.TIGHT.y


def libsvm(X, y, C):
    model = SVC(C=C, kernel="linear", tol=1e-9).fit(X, y)
    return SoftMargin(X, y, model.coef_[0], model.intercept_[0])


def caption(demo, **values):
    for name, value in values.items():
        demo.choose(name, demo.choices[name].values.index(value))
    assert demo.error is None
    return demo.scene.caption


def best_offsets(X, y, w):
    grid = np.arange(-300, 101) / 100
    totals = np.array([SoftMargin(X, y, w, b).slack.sum() for b in grid])
    return grid[totals < totals.min() + 1e-5][[0, -1]]


def test_the_opening_table():
    X, y = np.array([[3, 3], [4, 3], [1, 1], [2, 3], [4, 4.0]]), np.array([1, 1, -1, 1, -1])
    fit = SoftMargin(X, y, np.array([0.5, 0.5]), -2)
    assert not is_separable(X, y)
    assert fit.margin == approx([1, 1.5, 1, 0.5, -2])
    assert fit.slack == approx([0, 0, 0, 0.5, 3])


def test_slack_depends_on_scale_and_the_drawn_segment_is_slack_over_the_norm():
    demo = show.slack()
    assert demo.values["norm"] == 1
    assert "= 0.6\n" in caption(demo)
    assert "= 0.2\n" in caption(demo, norm=2)
    (drawn,) = (mark.xy for mark in demo.scene.panels[0].marks if mark.label == "ξ / ‖w‖")
    start, end = np.reshape(drawn, (-1, 2))[:2]
    assert np.linalg.norm(end - start) == approx(0.1)
    assert end @ (1.2, 1.6) - 4 == approx(1)


def test_a_larger_c_narrows_the_margin_until_it_is_hard():
    fits = {C: SoftMargin(TIGHT, SIGNS, *soft_margin(TIGHT, SIGNS, C)) for C in powers(0.01, 30)}
    for C, fit in fits.items():
        assert fit.w == approx(libsvm(TIGHT, SIGNS, C).w, abs=1e-4)
    assert np.diff([fit.w @ fit.w for fit in fits.values()]).min() > -1e-6
    assert np.diff([fit.slack.sum() for fit in fits.values()]).max() < 1e-5
    assert fits[7].slack.sum() > 0 == fits[10].slack.sum()
    assert [(fits[C].margin <= 0).sum() for C in (0.05, 1)] == [0, 1]


def test_the_ceiling_tames_the_outlier():
    demo = show.outlier()
    X, y = np.r_[ROOMY, demo.values["point"]], np.r_[SIGNS, 1]
    for C, degrees in [(1e4, 70), (0.1, 11)]:
        turn = np.arctan2(*libsvm(ROOMY, SIGNS, C).w) - np.arctan2(*libsvm(X, y, C).w)
        assert np.degrees(turn) == approx(degrees, abs=1)
    assert all(text in caption(demo) for text in ["α = 8,", "= 0.5.", "= 2.27."])
    assert "α = 0.1 = C" in caption(demo, C=0.1)
    assert libsvm(X, y, 0.1).margin[-1] < 0
    demo.move("point", 0, (-2, -1.5))
    assert "= C" in caption(demo)
    assert "no hard margin" in caption(demo, C=np.inf)


@pytest.mark.parametrize("C", powers(0.03, 30))
def test_every_point_is_on_the_step(C):
    fit = fit_soft_margin(TIGHT, SIGNS, C)
    assert (fit.margin[fit.alpha < C] >= 1).all()
    assert (fit.margin[fit.alpha > 0] <= 1).all()


def test_most_points_at_the_ceiling_are_right():
    assert "α = C: 6, of which misclassified: 1." in caption(show.kinds(), C=0.2)
    assert (libsvm(TIGHT, SIGNS, 0.2).margin < 0.999).sum() == 6


def test_only_free_support_vectors_give_b():
    X, y = np.arange(4.0)[:, None], np.array([-1, 1, -1, 1])
    assert dual_qp(X @ X.T, y, 1) == approx([5 / 9, 1, 1, 5 / 9])
    assert y - X @ libsvm(X, y, 1).w == approx([-1, 1 / 3, -7 / 3, -1], abs=1e-5)


def test_b_is_an_interval_without_one():
    X, y = datasets.example_2_1()
    assert dual_qp(X @ X.T, y, 0.1) == approx([0.1, 0, 0.1])
    assert best_offsets(X, y, libsvm(X, y, 0.1).w) == approx([-0.4, -0.2])
    assert SVM(0.1, "linear").fit(X, y).intercept_ == approx([-0.3])
    assert libsvm(X, y, 0.1).margin[2] < 0
    demo = show.offsets()
    assert "= 1.2\nEvery b from −0.4 to −0.2" in caption(demo)
    assert "Only b = −2 " in caption(demo, C=0.25)


def test_the_walking_outlier_stays_in_view_and_the_hinge_notices_first():
    demo, margins = show.losses(), []
    for C in demo.choices["C"].values:
        for t in demo.choices["t"].values:
            graph = demo.draw(C=C, t=t, k=0).panels[1]
            margin, loss = graph.marks[-1].xy.T
            assert margin.min() > graph.box.left and loss.max() < graph.box.top
            margins.append(margin[-1])
    assert set(np.digitize(margins, [0, 1])) == {0, 1, 2}


@pytest.mark.parametrize("C", [0.1, 0.25, 0.5, 2])
def test_descent_reaches_the_qp_but_not_steadily_nor_by_tiny_steps(C):
    run, slow = (list(subgradient_steps(TIGHT, SIGNS, 0.5 / C, eta, 400)) for eta in (1, 0.01))
    best = libsvm(TIGHT, SIGNS, C)
    assert run[-1].w == approx(best.w, abs=0.02)
    assert np.diff([state.objective for state in run]).max() > 0
    assert np.linalg.norm(slow[-1].w - best.w) > 0.1


def test_without_the_one_w_collapses_and_the_player_shows_it():
    def edited(X, y, lam, eta, n_steps):
        w, b = np.zeros(2), 0.0
        for length in np.geomspace(eta, eta / 10_000, n_steps):
            M = y * (X @ w + b) <= 0
            gradient = np.r_[2 * lam * w - y[M] @ X[M], -y[M].sum()]
            step = length * gradient / np.linalg.norm(gradient)
            w, b = w - step[:2], b - step[2]
            yield w, b

    *_, (w, _) = edited(TIGHT, SIGNS, 1.0, 1.0, 400)
    assert np.linalg.norm(w) < 0.01
    assert caption(show.descent(edited)) != caption(show.descent(subgradient_steps))


def test_the_given_qp_drives_the_penalty():
    assert "= 1 + 0.2 ×" in caption(show.penalty(lambda X, y, C: (np.ones(2), 0.0)))


def test_no_c_separates_the_rings():
    X, y = datasets.circles(60)
    for C in show.rings().choices["C"].values:
        assert (fit_soft_margin(X, y, C).margin <= 0).sum() >= 27


def test_the_exercises_answers():
    answer = {name: exercise.solution for name, exercise in exercises_of("05").items()}
    X, y = np.array([[1, 1], [0.5, 1], [0, 2]]), np.array([1, 1, -1])
    assert SoftMargin(X, y, np.array([3, 4]), -5).slack == approx(answer["05a"])

    X, y = datasets.exercise_7_2()
    fit = libsvm(X, y, 1)
    assert dual_qp(X @ X.T, y, 1) == approx([5 / 9, 0, 8 / 9, 4 / 9, 1])
    assert (*fit.w, fit.b, fit.slack[4]) == approx((*answer["05b"], 2 / 3), abs=1e-5)
    assert hinge_form(X, y, fit.w, fit.b, 4) == approx(hinge_objective(X, y, fit.w, fit.b, 1 / 8))

    X, y = np.array([[0.0], [1], [3]]), np.array([-1, -1, 1])
    assert dual_qp(X @ X.T, y, 0.1) == approx([0, 0.1, 0.1])
    assert best_offsets(X, y, libsvm(X, y, 0.1).w) == approx(answer["05c"])


def test_exercise_7_3_squared_slack_is_a_hard_margin_on_a_heavier_diagonal():
    X, y = datasets.example_2_1()

    def slack(v):
        return np.maximum(0, 1 - y * (X @ v[:2] + v[2]))

    v = minimize(lambda v: v[:2] @ v[:2] / 2 + slack(v) @ slack(v), np.zeros(3), tol=1e-10).x
    alpha = dual_qp(X @ X.T + np.eye(3) / 2, y)
    assert v == approx([4 / 9, 4 / 9, -16 / 9], abs=1e-5)
    assert alpha == approx([2 / 9, 0, 2 / 9])
    assert alpha == approx(2 * slack(v), abs=1e-5)
    assert (*alpha, v[2]) == approx(exercises_of("05")["05e"].solution, abs=1e-5)


@pytest.mark.parametrize(
    "slack",
    [
        lambda X, y, w, b: np.max(1 - y * (X @ w + b), 0),
        lambda X, y, w, b: np.maximum(0, 1 - y * (X @ w) + b),
    ],
)
def test_a_hinge_that_is_right_only_by_luck_fails(slack):
    verdict = check("05d", lambda X, y, w, b, C: slack(X, y, w, b).sum() + w @ w / (2 * C))
    assert verdict.passed is False


def test_the_prediction_is_libsvms_and_a_plain_loop_passes():
    model = SVC(kernel="precomputed").fit(TIGHT @ TIGHT.T, SIGNS)
    alpha, K_new = np.zeros(len(TIGHT)), TIGHT @ ROOMY[:7].T
    alpha[model.support_] = abs(model.dual_coef_[0])
    found = score(alpha, SIGNS, K_new, model.intercept_[0])
    assert found == approx(model.decision_function(K_new.T))

    def looped(alpha, y, K_new, b):
        return [sum(alpha * y * K_new[:, j]) + b for j in range(K_new.shape[1])]

    assert check("05f", looped).passed


def test_three_figures_pass_and_a_derivation_is_not_called_checked():
    assert check("05b", ((-0.667, 1.333), -0.999)).passed
    verdict = check("05e", ((0.222, 0, 0.222), -1.78))
    assert verdict.passed and "Only that was checked" in verdict.message


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("05a", (0, 0, 4), "not ξ₂"),
        ("05a", (0, 0.5, 2), "not ξ₃"),
        ("05b", ((7 / 3, 10 / 3), -8), "w is wrong"),
        ("05b", (("-2/3", "4/3"), 1), "w is right"),
        ("05b", ((-0.66, 1.33), -1), "three figures"),
        ("05b", (-2 / 3, -1), "Give 3 values, not 2"),
        ("05c", (-1, 0.4), "lowest is wrong"),
        ("05e", ((2 / 9, 0, 2 / 9), -17 / 9), "remember the slack"),
        ("05e", ((2 / 7, 0, 2 / 7), -16 / 7), "α is wrong"),
    ],
)
def test_the_first_wrong_part_is_named(name, answer, advice):
    verdict = check(name, answer)
    assert verdict.passed is False and advice in verdict.message


def test_the_irises_that_no_line_separates():
    flowers, species = datasets.iris("virginica", "versicolor", features=(2, 3))
    assert sorted(species[(flowers == (4.8, 1.8)).all(axis=1)]) == [-1, 1, 1]
    w, b = soft_margin(flowers, species, 1)
    fit = libsvm(flowers, species, 1)
    assert (*w, b) == approx((*fit.w, fit.b), abs=1e-3)


def test_the_loops_agree_with_the_hand():
    with lesson_run("05") as run:
        cost, five, rows = (run.names[name] for name in ("cost", "five", "rows"))
    for C in 1, 2:
        assert cost(five, [1, 1, -1, 1, -1], np.array([0.5, 0.5]), -2, C) == 0.25 + 3.5 * C
    assert [*rows[0][1], rows[0][2]] == approx([0.6, 0.5, 0.1])
    assert [*rows[1][1], rows[1][2]] == approx([0.44, 0.35, 0])
    X, y = datasets.example_2_1()
    assert (-X[0] - X[1] + X[2]).tolist() == [-6, -5]
    assert rows[0][1] + X[2] == approx([1.6, 1.5])
    assert y * (X @ rows[0][1] + rows[0][2]) == approx([3.4, 4, -1.2])
    assert (X @ (5, 0)).tolist() == [15, 20, 5]
    assert SVC(kernel="linear").fit(X, y).decision_function([(5, 0)]) == approx(0.5, abs=1e-3)
