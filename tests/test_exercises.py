from fractions import Fraction

import numpy as np
import pytest

from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.answers import close, flat, same_direction, same_members
from lessons_lib.exercises.functions import Function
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
    for answer in nonsense:
        assert check(name, answer).passed is False
        assert check(name, lambda *arguments, answer=answer: answer).passed is False


@pytest.mark.parametrize("answer", [1.2, "6/5", Fraction(6, 5), [1.2], np.float32(1.2), " 1.20 "])
def test_a_number_in_any_form(answer):
    assert check("01a", answer).passed


@pytest.mark.parametrize("name", BY_HAND)
def test_an_answer_right_to_three_figures_passes(name):
    solution = exercises_of(name[:2])[name].solution
    rounded = [float(f"{x:.3g}") for x in flat(solution)]
    assert check(name, rounded).passed, rounded


def test_a_value_worked_out_from_rounded_ones_passes():
    assert check("05b", ((-0.667, 1.333), -0.999)).passed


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
    member = flat(exercises_of("10")["10a"].solution)[-1]
    assert "value 2. " in check("10a", [99, member, ...]).message


def test_a_proofs_experiment_is_not_called_a_proof():
    verdict = check("01d", (2, 2, -1))
    assert verdict.passed and "Only that was checked" in verdict.message
