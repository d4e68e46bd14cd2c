"""Lesson 07's exercises, and the SVM that they build."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from lessons_lib import datasets
from lessons_lib.exercises import check, exercises_of
from lessons_lib.exercises.lesson05 import score
from lessons_lib.exercises.lesson06 import gaussian_kernel
from lessons_lib.exercises.lesson07 import Pieces, extreme_pair, smo_step, train
from lessons_lib.exercises.lesson07.step import step_with
from lessons_lib.svm.kkt import kkt_gap
from lessons_lib.svm.smo import book_pair, update_pair
from tests.lesson_runs import lesson_run
from tools.cells import code_cell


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


def test_the_step_that_the_slips_are_made_from_is_right():
    assert check("07d", step_with).passed


def test_a_step_that_overwrites_alpha_is_told_to_copy_it():
    def in_place(K, y, alpha, b, i, j, C):
        E = K @ (alpha * y) + b - y
        new = alpha
        new[:] = smo_step(K, y, alpha, b, i, j, C)[0]
        b1, b2 = (b - E - K @ ((new - alpha) * y))[[i, j]]
        return new, b1 if 0 < new[i] < C else b2 if 0 < new[j] < C else (b1 + b2) / 2

    assert "copy()" in check("07d", in_place).message


@pytest.mark.parametrize("labels", [-1, 1])
@pytest.mark.parametrize("left_out", range(4))
def test_every_bound_in_the_step_is_checked(labels, left_out):
    def ends(alpha1, alpha2, y1y2, C):
        low = alpha2 - alpha1 if y1y2 < 0 else alpha2 + alpha1 - C
        bounds = [0, low, C, low + C]
        if y1y2 == labels:
            bounds[left_out] = -np.inf if left_out < 2 else np.inf
        return max(bounds[:2]), min(bounds[2:])

    assert check("07d", partial(step_with, ends=ends)).passed is False


@pytest.mark.parametrize("labels", [-1, 1])
@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize("kept", [(1, 0), (0, 1)])
def test_an_end_that_lacks_one_of_the_two_alphas_fails(labels, end, kept):
    def ends(alpha1, alpha2, y1y2, C):
        found = list(update_pair(alpha1, alpha2, 1, y1y2, 0, 0, 1, C)[3:])
        if y1y2 == labels:
            found[end] = update_pair(kept[0] * alpha1, kept[1] * alpha2, 1, y1y2, 0, 0, 1, C)[
                3 + end
            ]
        return found

    assert check("07d", partial(step_with, ends=ends)).passed is False


@pytest.mark.parametrize(("first", "bound"), list(product([True, False], [0, 1])))
def test_every_bound_of_a_free_alpha_is_checked(first, bound):
    def takes_a_bound_for_free(K, y, alpha, b, i, j, C):
        new, right = smo_step(K, y, alpha, b, i, j, C)
        k = i if first else j
        if new[k] == bound * C and (first or not 0 < new[i] < C):
            return new, y[k] - K[k] @ (new * y)
        return new, right

    assert check("07d", takes_a_bound_for_free).passed is False


def loop_with(choose=extreme_pair, rounds=10**6, start=np.zeros, shift=0.5):
    """Loops as students write them."""

    def loop(K, y, C, step, tol):
        alpha, b, done = start(len(y)), 0, 0
        while done < rounds:
            E = K @ (alpha * y) + b - y
            i, j = extreme_pair(y, alpha, E, C)
            if E[j] - E[i] < tol:
                break
            alpha, b = step(K, y, alpha, b, *choose(y, alpha, E, C), C)
            done += 1
        return alpha, b - shift * (E[i] + E[j])

    return loop


@pytest.mark.parametrize(
    ("loop", "told"),
    [
        (loop_with(), "Correct"),
        (loop_with(choose=lambda *state: extreme_pair(*state)[::-1]), "Correct"),
        (loop_with(choose=lambda *state: book_pair(None, *state, 0.001)), "Correct"),
        (loop_with(rounds=100), "too soon"),
        (loop_with(shift=0), "heeds only its pair"),
        (loop_with(shift=-0.5), "wrong way"),
        (loop_with(start=np.ones), "breaks a constraint"),
    ],
)
def test_a_loop_is_judged_by_where_it_ends(loop, told):
    assert told in check("07e", loop).message


@pytest.mark.parametrize("seed", range(12))
def test_the_four_pieces_make_libsvms_machine(seed):
    X, y = datasets.moons(30, noise=0.3, random_state=seed)
    Z, C = datasets.moons(10).X, [1 / 3, 1, 7, 100][seed % 4]
    K = gaussian_kernel(X, X, 0.5)
    alpha, b = train(K, y, C, smo_step, 1e-6)
    assert kkt_gap(y, alpha.round(9), K @ (alpha * y) - y, round(C, 9)) <= 1e-6
    libsvm = SVC(C=C, gamma=2, tol=1e-8).fit(X, y).decision_function(Z)
    assert score(alpha, y, gaussian_kernel(X, Z, 0.5), b) == approx(libsvm, abs=1e-3)


def test_the_lessons_svm_is_svc_and_is_not_called_hers_before_she_writes_it():
    with lesson_run("07", "en") as run:
        names = run.names
    assert names["my_scores"] == approx(names["svc_scores"], abs=5e-5)
    assert names["my_row"][1:] == approx(names["svc_row"][1:], abs=1e-4)
    assert "stand in for 06g, 07d, 07e, 05f" in names["my_row"][0]


def test_only_a_piece_that_passes_is_used():
    def her_kernel(X, Z, sigma):
        return np.exp(-((X[:, None] - Z) ** 2).sum(axis=2) / (2 * sigma**2))

    pieces = Pieces(her_kernel, lambda *arguments: 1 / 0, lambda *arguments: ..., score)
    assert (pieces.kernel, pieces.step, pieces.train) == (her_kernel, smo_step, train)
    assert [row[1][0] for row in pieces.report] == ["✓", "✗", "○", "✓"]
    assert "07d, 07e" in pieces.name
    assert Pieces(her_kernel, smo_step, loop_with(), score).name == "your SVM"


def test_with_the_printed_solutions_typed_in_the_svm_is_hers():
    typed = ["lesson07.smo_step", "lesson07.train", "lesson06.gaussian_kernel", "lesson05.score"]
    code = [code_cell(f"%paste lessons_lib.exercises.{name}", "en") for name in typed]
    code += ["mine = Pieces(gaussian_kernel, smo_step, train, score)"]
    with lesson_run("07", "en") as run:
        _, hers = run.again("\n".join([*code, run.cells[-2]]))
        difference, libsvms = run.again("\n".join([*code, *run.cells[-2:]]))
    assert hers.endswith("your SVM | 15 | −0.056 | 2")
    assert libsvms.endswith("SVC | 15 | −0.056 | 2")
    assert difference.strip().endswith("0.0000")
