from fractions import Fraction

import numpy as np
import pytest
from numpy.linalg import norm

from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.answers import close, flat, same_direction, same_members
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.lesson10 import violates
from lessons_lib.language import tr

NAMES = [name for number in range(13) for name in exercises_of(f"{number:02}")]
BY_HAND = [name for name in NAMES if not isinstance(exercises_of(name[:2])[name], Function)]


@pytest.mark.parametrize("name", NAMES)
def test_solution_passes_and_each_mistake_earns_its_own_message(name, language):
    exercise = exercises_of(name[:2])[name]
    assert check(name, exercise.solution).passed
    assert exercise.mistakes
    for mistake, say in exercise.mistakes.items():
        verdict = check(name, mistake)
        assert verdict.passed is False
        assert verdict.message.startswith(tr(*say))
        assert any("一" <= c <= "鿿" for c in verdict.message) == (language == "zh")


@pytest.mark.parametrize("name", NAMES)
def test_blanks_wait_and_nonsense_fails_politely(name):
    assert check(name, ...).passed is None
    nonsense = [None, "what", [], np.nan, [[1, 2], [3]], {"a": 1}, object(), 1e308, [np.inf] * 3]
    for answer in [*nonsense, [np.ones((2, 2)), np.ones((2, 3))]]:
        assert check(name, answer).passed is False
        assert check(name, lambda *arguments, answer=answer: answer).passed is False


@pytest.mark.parametrize(
    "answer", [1.2, "6/5", "6 ／ 5", "1。2", Fraction(6, 5), [1.2], np.float32(1.2), " 1.20 "]
)
def test_a_number_in_any_form(answer):
    assert check("01a", answer).passed


@pytest.mark.parametrize("name", BY_HAND)
def test_a_whole_answer_as_one_text(name):
    values = [f"{x:.3g}" for x in flat(exercises_of(name[:2])[name].solution)]
    for text in f"({', '.join(values)})", f"【{'、'.join(values)}】。", " ".join(values):
        assert check(name, text).passed


@pytest.mark.parametrize("name", BY_HAND)
def test_an_answer_right_to_three_figures_passes(name):
    solution = flat(exercises_of(name[:2])[name].solution)
    for form in (float, str, Fraction):
        assert check(name, (form(f"{x:.3g}") for x in solution)).passed


@pytest.mark.parametrize("name", sorted(set(BY_HAND) - {"01d", "06c", "10d"}))  # many are right
def test_any_one_value_that_is_off_by_3_percent_fails(name):
    solution = flat(exercises_of(name[:2])[name].solution)
    for change in np.diag(0.03 * np.where(solution, solution, 1)):
        assert check(name, solution + change).passed is False
        assert check(name, solution - change).passed is False


@pytest.mark.parametrize("name", ["01d", "04c", "06c", "08b"])
def test_where_the_scale_is_free_any_scale_passes_to_three_figures(name):
    solution = flat(exercises_of(name[:2])[name].solution)
    for scale in 10 ** np.random.default_rng(0).uniform(-10, 10, 100):
        assert check(name, [f"{x:.3g}" for x in scale * solution]).passed


@pytest.mark.parametrize("b", [-0.999, 1 - (-0.667 + 2 * 1.33), 1 - 3 * (-0.667 + 1.33)])
def test_a_value_worked_out_from_rounded_ones_passes(b):
    assert check("05b", ((-0.667, 1.33), b)).passed


def test_a_tie_is_not_broken_by_rounding():
    assert "exactly 0" in check("01d", ((0.1 + 0.2, 1), -0.3)).message
    assert not any(check("06c", (c, -c, 2 * c)).passed for c in np.arange(1, 50) / 10)


def perceptron(passes, up_to=0, step=1, order=np.arange):
    """Loops as students write them: the dual, and the primal that it gives."""

    def dual(G, y, eta=1):
        alpha, b = [0] * len(y), 0
        for _ in range(passes):
            for i in order(len(y)):
                if y[i] * (G[i] @ (alpha * y) + b) <= up_to:
                    alpha[i], b = alpha[i] + step * eta, b + step * eta * y[i]
        return alpha, b

    def primal(X, y, eta):
        alpha, b = dual(X @ X.T, y, eta)
        return list((alpha * y) @ X), b

    return {"01c": primal, "02c": dual}


@pytest.mark.parametrize("name", ["01c", "02c"])
def test_a_perceptron_passes_in_any_order_but_not_if_it_stops_early_or_goes_too_far(name):
    shuffled = perceptron(100, order=np.random.default_rng(0).permutation)[name]
    assert all(check(name, shuffled).passed for _ in range(5))
    assert "misclassified" in check(name, perceptron(10)[name]).message
    assert "too far" in check(name, perceptron(100, step=2)[name]).message
    assert "too far" in check(name, perceptron(100, up_to=1)[name]).message


@pytest.mark.parametrize(
    ("name", "function", "told"),
    [
        ("03c", lambda X, y, w, b: print(1), "Is a return missing?"),
        ("03c", lambda X, y, w, b: min((y * (X @ w + b))[y < 0]) / norm(w), "should be"),
        ("03c", lambda X, y, w, b: min(y * (X @ w + b), key=abs) / norm(w), "should be"),
        ("01c", lambda X, y, eta: [0.0, np.ones(X.shape[1])], "in that order"),
        ("03c", lambda X, y, w: 1, "number of arguments"),
        ("05f", lambda alpha, y, K, b: (sum(alpha * y * k) + b for k in K.T), "Correct"),
        (
            "06b",
            lambda X: [[a * a, b * b, 1.41 * a * b, 1.41 * a, 1.41 * b, 1] for a, b in X],
            "Correct",
        ),
        ("10e", lambda m, alpha, C, tol: violates(m, alpha, 10, tol), "C = 1,"),
        ("10e", lambda m, alpha, C, tol: violates(m, alpha, C, 0.001), "tol = 0.1"),
    ],
)
def test_code_as_students_write_it(name, function, told):
    assert told in check(name, function).message


def test_sameness():
    assert close((np.array([0.333, 2]), "−1"), [1 / 3, 2, -1])
    assert not close(0.33, 1 / 3)
    assert close(1440, 1443) and not close(1430, 1443)
    assert close([0.999, 0.001], [1, 0]) and not close([1, 0.01], [1, 0]) and not close(0.001, 0)
    assert same_direction([[1, 1], -4], (0.5, 0.5, -2))
    assert not same_direction([[-1, -1], 4], (0.5, 0.5, -2))
    assert same_members({3, 1}, [1, 3])


def test_code_that_raises_gets_a_plain_message():
    verdict = check("01c", lambda X, y, eta: X["<b>"])
    assert "IndexError" in verdict.message
    assert "X = [[-1], [1]], y = [-1, 1]" in verdict.message
    assert "<b>" not in check("01c", lambda X, y, eta: {}["<b>"])._repr_html_()


def test_an_endless_loop_is_cut_off_even_if_it_catches_exceptions():
    def stubborn(X, y, eta):
        while True:
            try:
                print(1 / 0)
            except Exception:
                continue

    assert "cut off" in check("01c", stubborn).message


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match="no exercise '99z'"):
        check("99z", 1)


def test_a_partly_filled_answer_learns_which_values_are_right():
    verdict = check("01b", ((-1, 4), ...))
    assert verdict.passed is None and "value 1. " in verdict.message
    assert "value 1, 2. " in check("01b", ((-1, 3), ...)).message
    assert "value 1, 2. " in check("04c", ((-2, 4), ...)).message  # its scale is free
    assert check("01b", ((5, 5), ...)).message == "Now replace each ... that is left."
    member = flat(exercises_of("10")["10a"].solution)[-1]
    assert "value 2. " in check("10a", [99, member, ...]).message


def test_a_proofs_experiment_is_not_called_a_proof():
    verdict = check("01d", (2, 2, -1))
    assert verdict.passed and "Only that was checked" in verdict.message
