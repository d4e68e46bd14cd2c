"""The numbers in lesson 01's prose."""

import numpy as np
import pytest

from lessons_lib import Perceptron, datasets
from lessons_lib.exercises import check
from lessons_lib.perceptron import perceptron_loss, primal_steps
from lessons_lib.views import lesson01 as show
from lessons_lib.views.lesson01 import EIGHT, SIGNS


def captions(demo):
    return [demo.animation.scene(k).caption for k in range(demo.animation.count)]


def test_distance_ignores_the_scale():
    demo = show.distance()
    assert demo.scene.caption.endswith("|2| / 1 = 2")
    demo.choose("c", 0)
    assert demo.scene.caption.endswith("|−4| / 2 = 2")


def test_the_loss_widgets_flat_stretch():
    right = [b for b in np.arange(-11, 2, 0.25) if (SIGNS * (EIGHT @ (2, 3) + b) > 0).all()]
    assert (right[0], right[-1]) == (-6.75, -2.25)
    assert perceptron_loss(EIGHT, SIGNS, np.array([2, 3]), -10) == 2 + 1 + 3


def test_the_three_wrong_beliefs():
    said = captions(show.updates(primal_steps))
    assert "Misclassified: 8. Loss: 0." in said[0]
    assert "x₈" in said[3] and "−7 → −1, still wrong" in said[3]
    assert "x₈" in said[4] and "now right" in said[4] and "Loss: 1 → 8." in said[4]
    assert "Misclassified: 2. Loss: 8 → 0." in said[5]
    _, w, b = list(primal_steps(EIGHT, SIGNS))[4]
    assert (EIGHT[[4, 7]] @ w + b).tolist() == [0, 0]


def test_eta_matters_only_away_from_zero():
    def counts(w0):
        return [len(list(primal_steps(EIGHT, SIGNS, eta, w0=w0))) for eta in (1, 0.5, 0.25, 0.125)]

    assert counts((0, 0)) == [8] * 4
    assert counts((-2, 1))[::3] == [7, 11]


def test_without_b_no_line_separates_the_eight():
    assert EIGHT[2].tolist() == (4 * (EIGHT[3] + EIGHT[7])).tolist()
    assert SIGNS[[2, 3, 7]].tolist() == [1, -1, -1]


def test_no_line_after_update_4_of_example_2_1():
    X, y = datasets.example_2_1()
    assert "No line: every score is −2" in captions(show.replay(X, y, primal_steps(X, y)))[4]


def test_clicking_the_books_other_order():
    demo = show.choose(primal_steps)
    for point in [1, 1, 3, 3, 3, 2, 3, 3, 3, 1, 3, 3]:  # the second click is on a right point
        demo.move("clicks", point - 1)
    assert "= (2, 1);\nb = −4 − 1 = −5" in demo.scene.caption
    assert "stops" in demo.scene.caption


def test_dragging_to_inseparable_data_is_a_sentence():
    demo = show.updates(primal_steps)
    demo.move("X", 1, (2, 2))
    assert "Not separable" in captions(demo)[-1]


def test_w_stays_in_its_panel_however_far_a_run_wanders():
    demo = show.updates(primal_steps)
    demo.move("X", 1, (3.5, 2))
    (box,) = {demo.animation.scene(k).panels[1].box for k in range(demo.animation.count)}
    for _, w, _ in primal_steps(demo.values["X"], SIGNS, max_updates=show.MOST_FRAMES):
        assert box.left < w[0] < box.right and box.bottom < w[1] < box.top


def test_exercise_01c_takes_any_order_and_wants_eta_in_both_updates():
    def sweeps(X, y, eta, b_rate=None):
        w, b = np.zeros(X.shape[1]), 0
        while (y * (X @ w + b) <= 0).any():
            for x, label in zip(X[::-1], y[::-1], strict=True):
                if label * (w @ x + b) <= 0:
                    w, b = w + eta * label * x, b + (b_rate or eta) * label
        return list(w), b

    assert check("01c", sweeps).passed
    assert "η in both" in check("01c", lambda X, y, eta: sweeps(X, y, eta, b_rate=1)).message


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("01b", ((0, 2), 1), "(2, 0) is misclassified"),
        ("01b", ((-2, 2), 0), "(1, 1) scores exactly 0"),
        ("01b", ((-2, 6), 2), "separates the points, but"),
        ("01c", lambda X, y, eta: list(primal_steps(X, y, eta))[-1][:0:-1], "in that order"),
        ("01d", ((1, 1), -1), "(0, 1) scores exactly 0"),
    ],
)
def test_a_wrong_answer_is_told_what_is_wrong(name, answer, said):
    assert said in check(name, answer).message


def test_raw_iris_takes_over_a_thousand_updates():
    assert 1000 < Perceptron().fit(*datasets.iris()).n_updates_ < 2000


def test_exercise_01b():
    run = primal_steps([[1, 1], [2, 0], [0, 2]], [1, -1, 1])
    assert [(s.index + 1, *s.w, s.b) for s in run] == [
        (1, 1, 1, 1), (2, -1, 1, 0), (1, 0, 2, 1), (2, -2, 2, 0), (1, -1, 3, 1),
    ]  # fmt: skip
