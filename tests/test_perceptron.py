from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from lessons_lib import Perceptron, datasets
from lessons_lib.estimators import perceptron as estimator
from lessons_lib.perceptron import dual_steps, novikoff, perceptron_loss, primal_steps
from lessons_lib.separability import NotSeparableError, is_separable

X, y = datasets.example_2_1()
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
orders = st.sampled_from(["first", "cyclic", "random"])


def separable(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(-6, 7, (30, 3)).astype(float)
    f = points @ rng.normal(size=3) + rng.normal()
    return points[abs(f) > 0.7], np.sign(f[abs(f) > 0.7])


def test_example_2_1():
    run = list(primal_steps(X, y))
    assert [step.index + 1 for step in run] == [1, 3, 3, 3, 1, 3, 3]
    assert [(*step.w, step.b) for step in run] == [
        (3, 3, 1), (2, 2, 0), (1, 1, -1), (0, 0, -2), (3, 3, -1), (2, 2, -2), (1, 1, -3),
    ]  # fmt: skip


def test_the_books_other_order():
    order = iter([1, 3, 3, 3, 2, 3, 3, 3, 1, 3, 3])
    *_, last = primal_steps(X, y, order=lambda wrong: next(order) - 1)
    assert (*last.w, last.b) == (2, 1, -5)


def test_all_orders_give_four_ends():
    def ends(w, b):
        wrong = np.flatnonzero(y * (X @ w + b) <= 0)
        after = [next(primal_steps(X, y, order=lambda _, i=i: i, w0=w, b0=b)) for i in wrong]
        return set().union(*(ends(s.w, s.b) for s in after)) or {(*w, b)}

    assert ends(np.zeros(2), 0) == {(1, 1, -3), (2, 1, -5), (3, 1, -5), (1, 0, -2)}


def test_example_2_2():
    run = list(dual_steps(X, y))
    assert [(*step.alpha, step.b) for step in run] == [
        (1, 0, 0, 1), (1, 0, 1, 0), (1, 0, 2, -1), (1, 0, 3, -2),
        (2, 0, 3, -1), (2, 0, 4, -2), (2, 0, 5, -3),
    ]  # fmt: skip
    model = Perceptron(eta=0.5, form="dual").fit(X, y)
    assert model.alpha_.tolist() == [1, 0, 2.5]
    assert (*model.coef_[0], *model.intercept_) == (0.5, 0.5, -1.5)


def test_novikoffs_bound_for_the_books_points():
    R, gamma, _, bound = novikoff(X, y)
    assert (R**2, gamma**-2, bound) == pytest.approx((26, 4.5, 117))
    with pytest.raises(NotSeparableError):
        novikoff(*datasets.xor())


@seeded
@given(st.integers(0, 10_000), orders, st.sampled_from([1, 0.5, 0.125]))
def test_dual_and_primal_make_the_same_updates_within_the_bound(seed, order, eta):
    X, y = separable(seed)
    primal = list(primal_steps(X, y, eta, order, random_state=seed))
    dual = list(dual_steps(X, y, eta, order, random_state=seed))
    for p, d in zip(primal, dual, strict=True):
        assert (p.index, p.b, *p.w) == (d.index, d.b, *(d.alpha * y) @ X)
    assert (y * (X @ p.w + p.b) > 0).all()
    assert len(primal) <= novikoff(X, y).bound + 1e-9


@pytest.mark.parametrize("eta", [1, 0.1, 0.37])
def test_a_slow_run_ends_under_the_default_limit_and_eta_only_rescales(eta):
    model = Perceptron(eta=eta, order="cyclic").fit([[10], [11]], [-1, 1])
    assert (model.n_updates_, model.converged_) == (445, True)
    assert (*model.coef_[0], *model.intercept_) == (2 * eta, -21 * eta)


def test_cyclic_goes_on_from_the_last_point():
    run = primal_steps(*datasets.xor(), order="cyclic", max_updates=8)
    assert [step.index for step in run] == [0, 1, 2, 3] * 2


def test_xor_stops_with_one_warning():
    with pytest.warns(ConvergenceWarning, match="soft-margin") as caught:
        model = Perceptron().fit(*datasets.xor())
    assert len(caught) == 1
    assert not model.converged_


def test_finishing_on_the_last_allowed_update_is_convergence():
    assert Perceptron(max_updates=7).fit(X, y).converged_


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (False, True), ("no", "yes"), (0.5, 1.5)])
def test_any_two_labels(labels):
    model = Perceptron().fit([[0], [2]], labels)
    assert (*model.coef_[0], *model.intercept_) == (2, -1)
    assert model.predict([[0], [0.5], [2]]).tolist() == [labels[0], labels[0], labels[1]]
    with pytest.raises(ValueError, match=r"\+1 or -1"):
        next(primal_steps([[0], [2]], labels))


def test_integers_neither_truncate_nor_wrap():
    *_, last = primal_steps(np.array([[1, 0], [0, 1]]), np.array([1, -1]), eta=0.5)
    assert last.w.tolist() == [0.5, -0.5]
    small = np.array([[20, 10], [0, 0]], dtype=np.uint8)
    assert pytest.approx(501) == novikoff(small, [1, -1]).R ** 2


def test_loss_counts_misclassified_points_only():
    assert perceptron_loss(X, y, np.array([3, 3]), 1) == 7


@pytest.mark.parametrize(
    ("options", "points", "labels", "cause"),
    [
        ({}, [[np.nan], [1]], [0, 1], "NaN"),
        ({}, np.empty((0, 2)), [], "0 sample"),
        ({}, [[0], [1]], [1, 1], "one class"),
        ({}, [[0], [1], [2]], [0, 1, 2], "3 classes"),
        ({}, [[-1e200], [1e200]], [0, 1], "overflow"),
        ({"eta": 0}, [[0], [1]], [0, 1], "eta"),
        ({"eta": 1.5}, [[0], [1]], [0, 1], "eta"),
        ({"order": "last"}, [[0], [1]], [0, 1], "order"),
        ({"form": "both"}, [[0], [1]], [0, 1], "form"),
        ({"max_updates": 0}, [[0], [1]], [0, 1], "max_updates"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_model(options, points, labels, cause):
    model = Perceptron().fit(X, y)
    with pytest.raises(ValueError, match=cause):
        model.set_params(**options).fit(points, labels)
    assert model.predict(X).tolist() == y.tolist()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_scikit_learns_conventions(form):
    results = check_estimator(Perceptron(form=form, max_updates=1000), on_skip=None)
    assert {result["status"] for result in results} <= {"passed", "skipped"}


@seeded
@given(st.integers(0, 10_000), st.integers(-8, 8), st.sampled_from([0, 1e6]))
def test_separability_at_any_scale_and_place(seed, power, shift):
    X, y = separable(seed)
    assert is_separable((X + shift) * 10.0**power, y)
    first, second = X[y == y[0]][[0, -1]]
    between = np.r_[X, [(first + second) / 2]]  # inside its own class's hull, labelled the other
    assert not is_separable((between + shift) * 2.0**power, np.r_[y, -y[0]])


@pytest.mark.parametrize("d", [1, 2, 5, 30])
def test_the_estimators_short_cuts_to_separability_agree_with_the_books_test(d):
    rng, verdicts = np.random.default_rng(d), set()
    for noise in [0, 0.03, 0.3, 3] * 5:
        X = rng.normal(size=(20 + 4 * d, d))
        y = np.where(X[:, 0] + noise * rng.normal(size=len(X)) > 0, 1.0, -1.0)
        X = np.c_[X, X[:, 0], np.ones(len(X))] * 10.0 ** rng.integers(-3, 4, d + 2)
        verdicts.add(verdict := is_separable(X, y))
        assert estimator.separable(X, y) == verdict
    assert verdicts == {True, False}


def test_separability_of_the_courses_sets():
    assert is_separable(*datasets.iris())
    assert is_separable([[0], [1], [1 + 1e-6], [2]], [-1, -1, 1, 1])
    assert not is_separable(*datasets.xor())
    assert not is_separable(*datasets.iris("virginica", "versicolor", features=None))


@pytest.mark.parametrize("form", ["primal", "dual"])
@pytest.mark.parametrize("x", [(1, 1.4, 3.4), (-1, -0.9, 1.5), (-3, -2.8, 2.8), (1, 1.2, 1.6)])
def test_a_run_does_not_end_on_a_point_that_only_rounding_puts_right(form, x):
    points = np.array(x)[:, None]
    model = Perceptron(0.1, form).fit(points, [-1, 1, 1])
    assert model.converged_ and (model.decision_function(points) * [-1, 1, 1] > 1e-6).all()


def test_a_point_left_on_the_hyperplane_is_not_convergence():
    with pytest.warns(ConvergenceWarning):
        model = Perceptron(max_updates=1).fit([[1], [-1]], [1, -1])  # w = b = 1
    assert not model.converged_ and model.n_updates_ == 1


def runs_agree_with_the_hand(points, labels, eta):
    """The updates of both forms and of the estimator, which must be those of exact fractions."""
    exact = np.array([[Fraction(str(value)) for value in point] for point in points])
    hand = list(primal_steps(exact, labels, Fraction(str(eta)), max_updates=300))
    for steps in primal_steps, dual_steps:
        for numbers, rate in (points, eta), (exact, Fraction(str(eta))):
            run = steps(numbers, labels, rate, max_updates=300)
            assert [step.index for step in run] == [step.index for step in hand]
    if len(hand) < 300:
        for form in "primal", "dual":
            model = Perceptron(eta, form).fit(points, labels)
            assert model.n_updates_ == len(hand)
            assert model.coef_[0] == pytest.approx(hand[-1].w.astype(float))
    return hand


@pytest.mark.parametrize("eta", [1, 0.1])
def test_decimals_tie_as_they_do_by_hand(eta):
    points = [(0.8, 0.1), (0.8, 0.4), (0.7, 0.9), (0.3, 0.1)]
    hand = runs_agree_with_the_hand(points, [1, 1, -1, 1], eta)
    end = np.array([*hand[-1].w, hand[-1].b]) / Fraction(str(eta))
    assert (len(hand), end.tolist()) == (7, [Fraction(11, 10), Fraction(-23, 10), 1])


@pytest.mark.parametrize("unit", ["e-6", "e-10", "e-30"])
def test_tiny_scores_are_not_taken_for_ties(unit):
    points = [[float(f"{value}{unit}") for value in point] for point in [(2, 1), (-1, 1), (3, 0)]]
    assert len(runs_agree_with_the_hand(points, [1, -1, 1], 1)) == 2


@pytest.mark.parametrize("seed", range(60))
def test_random_decimal_sets_tie_as_they_do_by_hand(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(-9, 10, (4, 2)) / 10
    labels = np.where(points @ rng.normal(size=2) > 0, 1, -1)
    labels[0] = -labels[1]
    runs_agree_with_the_hand(points.tolist(), labels, [1, 0.1, 0.3][seed % 3])


@pytest.mark.parametrize("form", ["primal", "dual"])
def test_inseparable_data_keeps_the_best_weights_and_counts_its_mistakes(form):
    X, y = datasets.musk()
    X, y = scale(X[::8, :60]), y[::8]  # sorted by class, so the book's order never leaves the first
    with pytest.warns(ConvergenceWarning) as caught:
        model = Perceptron(form=form, max_updates=2000).fit(X, y)
    assert model.score(X, y) > linear_model.Perceptron().fit(X, y).score(X, y) - 0.03
    assert str(caught[0].message).startswith(f"{(model.predict(X) != y).sum()} of {len(y)} ")


def test_a_separable_run_that_is_cut_short_is_still_the_books():
    with pytest.warns(ConvergenceWarning, match="raise max_updates"):
        model = Perceptron(max_updates=4).fit(X, y)
    assert (*model.coef_[0], *model.intercept_) == (0, 0, -2)
