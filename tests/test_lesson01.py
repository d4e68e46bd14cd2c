"""The numbers in lesson 01's prose, and its widgets under edited code."""

from fractions import Fraction

import numpy as np
import pytest

from lessons_lib import datasets
from lessons_lib.exercises import check
from lessons_lib.perceptron import Update, misclassified, perceptron_loss, primal_steps
from lessons_lib.views import lesson01 as show
from lessons_lib.views.scene import Line
from lessons_lib.views.shapes.perceptron import EIGHT, MOST_FRAMES, SIGNS
from tests.lesson_runs import lesson_run

DECIMALS = [(0.8, 0.1), (0.8, 0.4), (0.7, 0.9), (0.3, 0.1)], [1, 1, -1, 1]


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
    lines = captions(show.updates(primal_steps))
    assert "Misclassified: 8. Loss: 0." in lines[0]
    assert "x₈" in lines[3] and "−7 → −1, still wrong" in lines[3]
    assert "x₈" in lines[4] and "now right" in lines[4] and "Loss: 1 → 8." in lines[4]
    assert "Misclassified: 2. Loss: 8 → 0." in lines[5]
    _, w, b = list(primal_steps(EIGHT, SIGNS))[4]
    assert (EIGHT[[4, 7]] @ w + b).tolist() == [0, 0]


def test_zero_loss_with_a_point_on_the_line():
    assert show.loss().draw(-7).caption.endswith("mistakes: 1;   loss L = 0")


def test_eta_matters_only_away_from_zero():
    demo = show.rates(primal_steps)
    _, w, b = list(primal_steps(EIGHT, SIGNS))[-1]
    for eta in demo.choices["eta"].values:
        scene = demo.draw(eta, (0, 0, 0))
        (line,) = (mark for mark in scene.panels[0].marks if isinstance(mark, Line))
        assert scene.caption.startswith("After 8 updates")
        assert [*line.w, line.b] == pytest.approx([*(eta * w), eta * b])
    assert demo.draw(1, (-2, 1, 0)).caption.startswith("After 7 updates")
    assert demo.draw(0.1, (-2, 1, 0)).caption.startswith("After 11 updates")


def test_a_rate_of_a_tenth_finds_the_same_mistakes_at_every_step():
    def counts(demo):
        return [caption.split("Misclassified: ")[1][0] for caption in captions(demo)]

    whole, tenth = show.updates(primal_steps), show.updates(primal_steps)
    tenth.choose("eta", 0)
    assert tenth.values["eta"] == 0.1
    assert counts(tenth) == counts(whole)


@pytest.mark.parametrize(
    ("eta", "w", "b"), [(1, "(1.1, −2.3)", "1"), (0.1, "(0.11, −0.23)", "0.1")]
)
def test_decimal_ties_fall_as_by_hand(eta, w, b):
    X, y = np.frompyfunc(lambda x: Fraction(str(x)), 1, 1)(DECIMALS[0]), np.array(DECIMALS[1])
    exact = list(primal_steps(X, y))
    _, *lines = captions(show.replay(*DECIMALS, primal_steps(*DECIMALS, eta)))
    assert len(lines) == 7
    for line, step in zip(lines, exact, strict=True):
        wrong = y * (X @ step.w + step.b) <= 0
        assert f"Misclassified: {wrong.sum()}." in line
        assert ("still wrong" in line) == wrong[step.index]
        assert "rule" not in line
    assert f"= {w};" in lines[-1] and f"= {b}\n" in lines[-1] and "so it stops" in lines[-1]


def test_rounding_left_in_w_is_not_drawn_as_a_line():
    X, y = datasets.example_2_1()
    assert "No line" in captions(show.replay(X, y, primal_steps(X, y, eta=0.1)))[4]


def edited(w_rate=1, b_rate=1):
    def steps(X, y, eta=1, w0=(0, 0), b0=0, **settings):
        w, b = np.array(w0, dtype=float), b0
        while len(wrong := misclassified(X, y, w, b)):
            i = wrong[0]
            w += w_rate * eta * y[i] * X[i]
            b += b_rate * eta * y[i]
            yield Update(i, w, b)

    return steps


@pytest.mark.parametrize(
    ("steps", "sentence"),
    [
        (edited(b_rate=0), "The rule is broken: update 1 should add 1 to b, but adds 0."),
        (edited(w_rate=-1), "broken: update 1 should add (2, 3) to w, but adds (−2, −3)."),
        (lambda *data, **settings: [], "The rule is broken: it makes no update."),
        (edited(w_rate=3), "Not the book's rule: update 1 should add (2, 3) to w"),
    ],
)
def test_an_edited_rule_is_named_at_once_and_to_the_end(steps, sentence):
    demo = show.updates(steps)
    assert sentence in demo.scene.caption
    assert sentence in show.rates(steps).scene.caption
    demo.seek(-1)
    assert sentence in demo.scene.caption and "not reached" not in demo.scene.caption


def test_a_replay_tells_a_broken_rule_from_an_unfinished_run():
    X, y = datasets.example_2_1()
    broken = show.replay(X, y, edited(b_rate=0)(X, y, eta=0.5))
    assert "broken: update 1 should add 0.5 to b" in broken.scene.caption
    assert captions(show.replay(X, y, primal_steps(X, y, max_updates=3)))[-1].endswith(
        "this run has not reached one."
    )


def test_the_plain_loop_gives_example_2_1_and_its_player_starts_at_the_start():
    with lesson_run("01", "zh") as run:
        assert [(i + 1, *w, b) for i, w, b in run.names["run"]] == [
            (1, 3, 3, 1), (3, 2, 2, 0), (3, 1, 1, -1), (3, 0, 0, -2),
            (1, 3, 3, -1), (3, 2, 2, -2), (3, 1, 1, -3),
        ]  # fmt: skip
        assert run.demos[2].now == 0 and run.demos[2].animation.count == 8
        assert ("山鸢尾\n变色鸢尾\n", "None") in run.outputs


@pytest.mark.parametrize("number", ["01", "02"])
@pytest.mark.parametrize("eta", [1, 0.1])
def test_decimals_typed_into_a_plain_loop_tie_as_by_hand(number, eta):
    with lesson_run(number, "zh") as run:
        (cell,) = (cell for cell in run.cells if "run.append" in cell)
    X, y = map(np.array, DECIMALS)
    names = {"np": np, "X": X, "y": y, "G": X @ X.T, "eta": eta, "run": []}
    exec(cell.split("\n\n")[1], names)
    exact = primal_steps(np.frompyfunc(lambda x: Fraction(str(x)), 1, 1)(X), y)
    assert [i for i, *_ in names["run"]] == [step.index for step in exact]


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


def test_dragging_to_inseparable_data_says_so_at_once():
    demo = show.updates(primal_steps)
    demo.move("X", 3, (2, 2))
    assert demo.now == 2 and "inseparable" in demo.scene.caption
    assert (EIGHT[0] + EIGHT[6]).tolist() == [4, 4] and SIGNS[[0, 6]].tolist() == [1, 1]


def test_xor_goes_round_in_four_and_keeps_its_answer_for_the_end():
    X, y = datasets.xor()
    run = list(primal_steps(X, y, order="cyclic", max_updates=12))
    assert [(*w, b) for _, w, b in run[3::4]] == [(0, 0, 0)] * 3
    assert ["inseparable" in line for line in captions(show.replay(X, y, run))] == [
        *[False] * 12,
        True,
    ]


def test_w_stays_in_its_panel_however_far_a_run_wanders():
    demo = show.updates(primal_steps)
    demo.move("X", 1, (3.5, 2))
    (box,) = {demo.animation.scene(k).panels[1].box for k in range(demo.animation.count)}
    for _, w, _ in primal_steps(demo.values["X"], SIGNS, max_updates=MOST_FRAMES):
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
    ("name", "answer", "message"),
    [
        ("01b", ((0, 2), 1), "(2, 0) is misclassified"),
        ("01b", ((-2, 2), 0), "(1, 1) scores exactly 0"),
        ("01b", ((-2, 6), 2), "separates the points, but"),
        ("01c", lambda X, y, eta: list(primal_steps(X, y, eta))[-1][:0:-1], "in that order"),
        ("01d", ((1, 1), -1), "(0, 1) scores exactly 0"),
    ],
)
def test_a_wrong_answer_is_told_what_is_wrong(name, answer, message):
    assert message in check(name, answer).message


def test_iris_takes_4_updates_centred_and_1443_raw():
    X, y = datasets.iris()
    assert len(list(primal_steps(X - X.mean(axis=0), y))) == 4
    assert len(list(primal_steps(X, y))) == 1443


def test_exercise_01b():
    run = primal_steps([[1, 1], [2, 0], [0, 2]], [1, -1, 1])
    assert [(s.index + 1, *s.w, s.b) for s in run] == [
        (1, 1, 1, 1), (2, -1, 1, 0), (1, 0, 2, 1), (2, -2, 2, 0), (1, -1, 3, 1),
    ]  # fmt: skip
