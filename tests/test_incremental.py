import copy
import pickle
import sys
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from lessons_lib import SVM, BoundarySelector, IncrementalSVM, datasets
from lessons_lib.experiment import MUSK_BATCHES, run_experiment, totals
from lessons_lib.fast.solver import Solver
from lessons_lib.kernels import KERNELS
from lessons_lib.separability import NotSeparableError

modes = pytest.mark.parametrize("exact", [True, False])
MOONS = make_moons(240, noise=0.25, random_state=0)


def feed(model, X, y, size):
    for start in range(0, len(y), size):
        model.partial_fit(X[start : start + size], y[start : start + size])
    return model


def plane(model):
    return [*model.coef_[0], *model.intercept_]


def keep_all(X, y):
    return np.ones(len(y), bool)


def true_gap(model, X, y):
    alpha = np.zeros(len(y))
    alpha[model.support_] = abs(model.dual_coef_[0])
    positive, below, above = y == model.classes_[1], alpha < model.C, alpha > 0
    E = model.decision_function(X) - np.where(positive, 1, -1)
    return max(
        E[np.where(positive, above, below)].max() - E[np.where(positive, below, above)].min(), 0
    )


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 999),
    order=st.sampled_from(["shuffled", "by class", "by class, backwards", "by position"]),
    size=st.sampled_from([1, 3, 17, 40]),
    lam=st.floats(0, 1),
    kernel=st.sampled_from(KERNELS),
)
def test_every_batch_ends_where_retraining_would(seed, order, size, lam, kernel):
    X, y = make_moons(50, noise=0.3, random_state=seed)
    keys = {"shuffled": 0 * y, "by class": y, "by class, backwards": -y, "by position": X[:, 0]}
    rows = np.argsort(keys[order], kind="stable")
    X, y = X[rows], y[rows]
    shared = {"C": 3, "kernel": kernel, "gamma": 0.7, "coef0": 1, "tol": 1e-6}
    model = IncrementalSVM(**shared, lam=lam)
    for end in range(size, 50 + size, size):
        model.partial_fit(X[end - size : end], y[end - size : end])
        if len(set(y[:end])) == 2:
            reference = SVC(**shared).fit(X[:end], y[:end])
            difference = model.decision_function(X) - reference.decision_function(X)
            assert true_gap(model, X[:end], y[:end]) <= 1e-6
            assert np.ptp(difference) < 2e-3
            if (abs(model.dual_coef_) < 3).any():  # otherwise a whole interval of b is optimal
                assert abs(difference).max() < 2e-3


@pytest.mark.parametrize("name", ["ndc", "musk"])
def test_a_large_stream_equals_svc_and_comes_closer_as_tol_falls(name):
    X, y = datasets.ndc(2400) if name == "ndc" else datasets.musk()
    rows = np.random.default_rng(0).permutation(len(y))[:2400]
    X, y = scale(X[rows]), y[rows]
    models = {0.02: IncrementalSVM(C=10), 1e-4: IncrementalSVM(C=10, tol=1e-7)}
    for end in (800, 1600, 2400):
        for model in models.values():
            model.partial_fit(X[end - 800 : end], y[end - 800 : end])
        assert model.gamma_ == approx(1 / X.shape[1] / X[:800].var())
        truth = SVC(C=10, gamma=model.gamma_, tol=1e-7).fit(X[:end], y[:end])
        for within, model in models.items():
            assert model.decision_function(X[::5]) == approx(
                truth.decision_function(X[::5]), abs=within
            )


def test_rounding_does_not_build_up_over_many_batches():
    X, y = make_moons(1500, noise=0.3, random_state=1)
    model = feed(IncrementalSVM(C=10).fit(X[:700], y[:700]), X[700:], y[700:], 4)
    assert model.kkt_gap_ == approx(true_gap(model, X, y), abs=1e-9)
    assert model.kkt_gap_ <= model.tol


@pytest.mark.parametrize(
    "X, y, expected",
    [
        ([(0, 0), (2, 0), (3, 4), (2, 4)], [-1, 1, 1, -1], [2, -0.5, -3]),
        ([(0, 1), (0, -1), (4, 2), (4, 1)], [1, -1, 1, -1], [-0.5, 2, -1]),
    ],
)
def test_nothing_is_forgotten_in_any_order(X, y, expected):
    for order in map(list, permutations(range(4))):
        model = IncrementalSVM(100, "linear", tol=1e-8)
        assert plane(feed(model, np.array(X)[order], np.array(y)[order], 1)) == approx(expected)


def test_the_paper_forgets_where_the_exact_method_readmits():
    X, y = np.array([(0, 1), (0, -1), (4, 2), (4, 1)]), np.array([1, -1, 1, -1])
    paper, exact = (
        feed(IncrementalSVM(100, "linear", tol=1e-8, exact=mode, preselect=keep_all), X, y, 3)
        for mode in (False, True)
    )
    assert plane(paper) == approx([-0.5, 1, 0], abs=1e-6)
    assert paper.history_[1].dropped.tolist() == exact.history_[1].readmitted.tolist() == [2]


def test_data_far_from_the_origin():
    X, y = np.array([(0, 0), (2, 0), (3, 4), (2, 4)]) + 1e8, np.array([-1, 1, 1, -1])
    model = feed(IncrementalSVM(100, "linear", tol=1e-8), X, y, 1)
    assert model.coef_[0] == approx([2, -0.5])


@modes
@pytest.mark.parametrize("classes", [None, ["no", "yes"]])
@pytest.mark.parametrize("first, second, sign", [("no", "yes", 1), ("yes", "no", -1)])
def test_a_batch_with_one_class(exact, classes, first, second, sign):
    model = IncrementalSVM(100, "linear", exact=exact)
    model.partial_fit([[-3], [0]], [first, first], classes)
    with pytest.raises(NotFittedError, match="one class"):
        model.predict([[1]])
    model.partial_fit([[2]], [second])
    with pytest.raises(ValueError, match="'maybe' would be a third"):
        model.partial_fit([[5]], ["maybe"])
    assert plane(model) == approx([sign, -sign])
    assert model.predict([[0], [2]]).tolist() == [first, second]


def test_labels_of_two_types_are_refused():
    with pytest.raises(ValueError, match="mixes labels"):
        IncrementalSVM().partial_fit([[0]], [1]).partial_fit([[1]], ["a"])


@pytest.mark.parametrize("kernel, rule", [("rbf", "centres"), ("linear", "fisher")])
def test_the_papers_steps_against_a_plain_rewriting(kernel, rule):
    X, y = MOONS[0], 2 * MOONS[1] - 1
    shared = {"kernel": kernel, "gamma": 1.0}
    model = IncrementalSVM(10, **shared, tol=1e-8, lam=0.8, exact=False)

    def train(T):
        svm = SVC(C=10, **shared, tol=1e-8).fit(X[T], y[T])
        return T[svm.support_], y * svm.decision_function(X) < 1

    T0 = None
    for new in np.split(np.arange(240), 4):
        T1 = new[BoundarySelector(0.8, rule, **shared).fit(X[new], y[new]).mask_]
        if T0 is None:
            T0 = T1
        else:
            (V0, violates0), (V1, violates1) = train(T0), train(T1)
            if violates0[T1].any():
                T0 = np.unique(np.r_[V0, V1, T0[violates1[T0]], T1[violates0[T1]]])
        batch = model.partial_fit(X[new], y[new]).history_[-1]
        assert batch.preselected.tolist() == T1.tolist()
        assert batch.stored.tolist() == T0.tolist()
        assert batch.support.tolist() == sorted(train(T0)[0]) == sorted(model.support_)
        assert (model.support_vectors_ == X[model.support_]).all()


@modes
def test_a_batch_with_nothing_new_keeps_the_model(exact):
    X, y = make_blobs(80, centers=[(0, 0), (6, 0)], random_state=0)
    model = IncrementalSVM(kernel="linear", exact=exact).fit(X, y)
    before = plane(model)
    batch = model.partial_fit([(-9, 0)], [0]).history_[-1]
    assert plane(model) == before
    assert (batch.dropped.tolist(), len(batch.trained), 80 in batch.stored) == ([80], 0, exact)


@modes
@pytest.mark.parametrize("size", [1, 60])
def test_history_replays_the_run(exact, size):
    X, y = MOONS
    model, supports = IncrementalSVM(10, gamma=1, exact=exact), []
    for start in range(0, 240, size):
        model.partial_fit(X[start : start + size], y[start : start + size])
        supports.append(set(getattr(model, "support_", [])))
    stored, support = set(), set()
    for k, batch in enumerate(model.history_):
        new, preselected, dropped, readmitted, trained, now, kept = map(set, batch)
        assert new == set(range(k * size, k * size + size)) and now == supports[k]
        assert kept == (stored | new) - (set() if exact else dropped)
        assert now - support <= trained <= stored | new and now <= kept
        assert readmitted <= trained and not readmitted & (preselected | support)
        if exact and now:
            assert dropped == new - preselected and now <= support | preselected | readmitted
        stored, support = kept, now
    assert len(model.history_) == 240 // size
    assert [batch.new[0] for batch in model.history_[-2:]] == [240 - 2 * size, 240 - size]


def test_history_grows_in_step_with_the_stream():
    X, y = make_moons(1200, noise=0.4, random_state=0)
    model = feed(IncrementalSVM(gamma=1).fit(X[:900], y[:900]), X[900:], y[900:], 1)
    in_full = sum(batch.support.nbytes for batch in model.history_)
    assert len(pickle.dumps(model.history_)) < in_full / 4


@modes
def test_a_refused_or_interrupted_batch_leaves_no_trace(exact, monkeypatch):
    X, y = MOONS
    model, twin = (IncrementalSVM(exact=exact).fit(X[:80], y[:80]) for _ in range(2))
    for bad_X, bad_y in [([(np.nan, 0)], [0]), ([(0, 0, 0)], [0]), ([(0, 0)], [7]), (X[:0], [])]:
        with pytest.raises(ValueError):
            model.partial_fit(bad_X, bad_y)

    def interrupt(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Solver, "_verify", interrupt)
        model.partial_fit(X[80:140], 1 - y[80:140])
    with pytest.raises(ValueError, match="one class"):
        model.fit(X[y == 0], y[y == 0])
    for each in (model, twin):
        feed(each, X[80:], y[80:], 80)
    assert (model.decision_function(X) == twin.decision_function(X)).all()
    assert len(model.history_) == 3


def test_a_batch_that_ends_a_hard_margin_is_refused():
    model = IncrementalSVM(np.inf, "linear").fit([[0], [2]], [-1, 1])
    with pytest.raises(NotSeparableError):
        model.partial_fit([[3]], [-1])
    assert plane(model.partial_fit([[1]], [1])) == approx([2, -1])


def test_a_far_point_does_not_disturb_a_hard_margin():
    model = IncrementalSVM(np.inf, "linear").fit([[0], [0.02], [-0.01]], [-1, 1, -1])
    assert plane(model.partial_fit([[1e6], [0.01]], [1, 1])) == approx([200, -1], rel=1e-3)


@modes
@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_and_its_original_go_their_own_ways(exact, copier):
    X, y = MOONS
    model, *twins = (feed(IncrementalSVM(exact=exact), X[:120], y[:120], 30) for _ in range(3))
    other = copier(model)
    for rows in (slice(120, 130), slice(130, 240)):
        for ones, points in (((model, twins[0]), X[rows]), ((other, twins[1]), -X[rows])):
            assert np.array_equal(
                *(m.partial_fit(points, y[rows]).decision_function(X) for m in ones)
            )
    assert len(model.history_) == len(other.history_) == 6


@modes
def test_an_interruption_at_any_line_of_a_batch_leaves_no_trace(exact):
    X, y = MOONS
    model = IncrementalSVM(exact=exact).fit(X[:30], y[:30])
    before, passed = pickle.dumps(model), set()

    def interrupt_once_at_each_line(frame, event, _):
        place = frame.f_globals["__name__"], frame.f_lineno
        if (
            not place[0].startswith("lessons_lib.estimators.incremental")
            or frame.f_code.co_name == "partial_fit"
        ):
            return None
        if event == "line" and place not in passed:
            passed.add(place)
            raise KeyboardInterrupt
        return interrupt_once_at_each_line

    tracer = sys.gettrace()
    while len(model.history_) == 1:
        assert pickle.dumps(model) == before
        try:
            sys.settrace(interrupt_once_at_each_line)
            model.partial_fit(X[30:60], y[30:60])
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
    twin = pickle.loads(before).partial_fit(X[30:60], y[30:60])
    assert len(passed) > 50 and (model.decision_function(X) == twin.decision_function(X)).all()


def test_two_close_rows_at_the_start_do_not_decide_gamma():
    X, y = np.r_[[(0.5, 0.5), (0.501, 0.5)], MOONS[0]], np.r_[0, 1, MOONS[1]]
    model = feed(IncrementalSVM(tol=1e-6), X, y, 2)
    assert 1 / 2 <= model.gamma_ / SVM().fit(X, y).gamma_ <= 2
    truth = SVC(gamma=model.gamma_, tol=1e-6).fit(X, y)
    assert model.decision_function(X) == approx(truth.decision_function(X), abs=1e-4)


@modes
@pytest.mark.parametrize("unit, origin", [(0.02, 0), (30, 0), (1, 1e3)])
def test_scale_follows_the_stream_with_few_retrainings(exact, unit, origin):
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y, X[:50] = X[:, 0] > X[:, 1], unit * X[:50]
    X += origin
    model, gammas = IncrementalSVM(exact=exact), set()
    for end in range(50, 1001, 50):
        gammas.add(model.partial_fit(X[end - 50 : end], y[end - 50 : end]).gamma_)
        assert 0.499 < model.gamma_ * 2 * X[:end].var() < 2.001
    assert len(gammas) <= 5
    if exact:
        assert model.score(X, y) > SVM().fit(X, y).score(X, y) - 0.03
        truth = SVC(gamma=model.gamma_, tol=1e-6).fit(X, y)
        assert model.decision_function(X) == approx(truth.decision_function(X), abs=0.01)


@modes
def test_the_history_is_read_in_either_direction_at_one_step_a_batch(exact, monkeypatch):
    model, (X, y) = IncrementalSVM(exact=exact), MOONS
    whole = [model.partial_fit(X[k : k + 8], y[k : k + 8]).history_[-1] for k in range(0, 240, 8)]
    history, steps, across = model.history_, [], model.history_._across
    for k in np.random.default_rng(0).permutation(30):
        np.testing.assert_equal(history[k], whole[k])
    monkeypatch.setattr(history, "_across", lambda *both: steps.append(1) or across(*both))
    for read, part in [
        (lambda: history[1:], slice(1, None)),
        (lambda: history[::-3], slice(None, None, -3)),
        (lambda: history[5:5], slice(5, 5)),
        (lambda: list(reversed(history)), slice(None, None, -1)),
        (lambda: [history[k] for k in range(30)], slice(None)),
    ]:
        steps.clear()
        np.testing.assert_equal(read(), whole[part])
        assert len(steps) <= 30


@modes
def test_a_warning_points_at_the_callers_line(exact):
    with pytest.warns(ConvergenceWarning) as caught:
        IncrementalSVM(tol=1e-18, exact=exact).fit(*MOONS).partial_fit(*MOONS)
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_rule_cannot_write_on_the_stored_rows():
    def careless(X, y):
        X[:], y[:] = 0, 1
        return keep_all(X, y)

    ours, theirs = (IncrementalSVM(preselect=rule).fit(*MOONS) for rule in (careless, keep_all))
    assert (ours.dual_coef_ == theirs.dual_coef_).all()


@pytest.mark.parametrize(
    "options", [{"gamma": -1}, {"degree": 0}, {"exact": "no"}, {"preselect": BoundarySelector()}]
)
def test_bad_settings_are_refused_before_any_row_is_stored(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        IncrementalSVM(**options).partial_fit([[0]], [1])


def test_the_callers_arrays_are_not_kept():
    X, y = MOONS[0].copy(), MOONS[1]
    model = IncrementalSVM(gamma=1, tol=1e-6).fit(X[:120], y[:120])
    X[:120] = 0
    truth = SVM(gamma=1, tol=1e-6).fit(*MOONS).decision_function(X)
    assert model.partial_fit(X[120:], y[120:]).decision_function(X) == approx(truth, abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [{"lam": 1.1}, {"C": 0}, {"kernel": "precomputed"}, {"preselect": lambda X, y: y > 0}],
)
def test_bad_settings(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        IncrementalSVM(**options).partial_fit(*MOONS)


def test_the_problem_cannot_change_between_batches():
    model = IncrementalSVM().fit(*MOONS).set_params(C=0.1)
    with pytest.raises(ValueError, match="Call fit"):
        model.partial_fit(*MOONS)
    assert len(model.fit(*MOONS).history_) == 1


@modes
def test_scikit_learns_conventions(exact):
    check_estimator(IncrementalSVM(exact=exact), on_skip=None)


def test_our_rule_keeps_musks_accuracy_where_the_papers_does_not():
    methods = {
        name: IncrementalSVM(exact=False, rule=name) for name in ("centres", "kernel_fisher")
    }
    table = run_experiment(datasets.musk(), MUSK_BATCHES, methods | {"all": SVM()}, seeds=[0])
    papers, ours, best = totals(table)["accuracy"]
    assert ours > best - 0.005 and papers < best - 0.05
