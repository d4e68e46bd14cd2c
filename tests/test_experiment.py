import subprocess
import sys
from itertools import count

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import SGDClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from lessons_lib import SVM, BoundarySelector, IncrementalSVM, datasets, experiment
from lessons_lib.experiment import (
    EXACT,
    LIBSVM,
    METHODS,
    OUR_SOLVER,
    PAPER,
    RANDOM,
    STAND_IN,
    AtRandom,
    _with_settings,
    make_stream,
    run_experiment,
    save_table,
    summary,
    totals,
)

DATA, BATCHES = datasets.ndc(500), (150, 100, 50)


@pytest.fixture(scope="module")
def table():
    return run_experiment(DATA, BATCHES, C=3, gamma=0.02, lam=0.25, seeds=[4, 7])


def rows(table, method, seed=4):
    return table[(table.method == method) & (table.seed == seed)]


def test_a_row_for_each_seed_method_and_batch_in_the_order_given(table):
    keys = [(s, m, b) for s in (4, 7) for m in METHODS for b in (1, 2, 3)]
    assert list(zip(table.seed, table.method, table.batch, strict=True)) == keys
    assert not table.isna().any(axis=None)
    for method in (LIBSVM, OUR_SOLVER, EXACT):
        assert rows(table, method).stored.tolist() == [150, 250, 300]
    assert (table.support <= table.stored).all()
    assert (table.trained <= table.seen).all()


def test_retraining_and_the_exact_method_match_the_experiment_done_by_hand(table):
    order = np.random.default_rng(4).permutation(500)
    X, y = DATA.X[order], DATA.y[order]
    X = (X - X[:150].mean(axis=0)) / X[:150].std(axis=0)
    fits = [SVC(C=3, gamma=0.02).fit(X[:n], y[:n]) for n in (150, 250, 300)]
    for method in (LIBSVM, OUR_SOLVER, EXACT):
        found = rows(table, method)
        assert found.accuracy.tolist() == [fit.score(X[300:], y[300:]) for fit in fits]
        assert found.support.tolist() == pytest.approx([len(f.support_) for f in fits], abs=1)
    for method, selector in [
        (PAPER, BoundarySelector(lam=0.25, gamma=0.02)),
        (RANDOM, BoundarySelector(lam=0.25, gamma=0.02)),
        (STAND_IN, BoundarySelector(lam=1, kernel="linear")),
    ]:
        assert rows(table, method).trained.iloc[0] == selector.fit(X[:150], y[:150]).mask_.sum()


def test_a_seed_gives_the_same_rows_alone_and_the_estimators_are_left_unfitted(table):
    again = run_experiment(lambda seed: DATA, BATCHES, C=3, gamma=0.02, lam=0.25, seeds=[7])
    before = table[table.seed == 7].reset_index(drop=True)
    assert again.drop(columns="seconds").equals(before.drop(columns="seconds"))
    assert METHODS[EXACT].C == 1 and not hasattr(METHODS[EXACT], "history_")


@pytest.mark.parametrize("exact", [False, True])
def test_the_control_preselects_as_many_rows_but_other_ones(exact, monkeypatch):
    models, learn = [], experiment._learn
    monkeypatch.setattr(experiment, "_learn", lambda m, *a: (models.append(m), learn(m, *a))[1])
    methods = {"rule": IncrementalSVM(exact=exact), "lot": AtRandom("rule")}
    run_experiment(DATA, BATCHES, methods, seeds=[0])
    rule, lot = (model.history_[: 1 if exact else 3] for model in models)
    assert models[0].gamma_ == 1 / 32
    for chosen, drawn in zip(rule, lot, strict=True):
        assert len(chosen.preselected) == len(drawn.preselected)
        assert set(chosen.preselected) != set(drawn.preselected)


def test_a_lot_of_two_holds_both_classes():
    y = np.r_[-np.ones(99), 1]
    mask = experiment._by_lot(2, np.random.default_rng(0), y[:, None], y)
    assert sorted(y[mask]) == [-1, 1]


def test_scaling_sees_neither_the_test_rows_nor_later_batches():
    X = DATA.X.copy()
    X[np.random.default_rng(0).permutation(500)[150:]] += 1000
    moved = make_stream(datasets.Dataset(X, DATA.y, []), BATCHES, 0)
    assert np.array_equal(moved.X[:150], make_stream(DATA, BATCHES, 0).X[:150])


def test_the_clock_covers_preselection_and_not_testing(monkeypatch):
    now = [0]

    class Slow(IncrementalSVM):
        def predict(self, X):
            now[0] += 1000
            return super().predict(X)

    def rule(X, y):
        now[0] += len(y)
        return np.ones(len(y), bool)

    monkeypatch.setattr(experiment, "perf_counter", lambda: now[0])
    methods = {"slow": Slow(exact=False, preselect=rule), "lot": AtRandom("slow")}
    found = run_experiment(DATA, BATCHES, methods, seeds=[0])
    assert found.seconds.tolist() == [*BATCHES, 0, 0, 0]
    assert totals(found).loc["slow", 0][["seen", "seconds"]].tolist() == [300, 300]


@pytest.mark.slow
def test_numba_loads_nothing_while_the_clock_runs():
    script = """
from numba.core import event
from lessons_lib import datasets, experiment

with event.install_recorder("numba:compiler_lock") as loads:
    experiment.perf_counter = lambda: len(loads.buffer)
    table = experiment.run_experiment(datasets.ndc(2500), [1500, 500, 20], seeds=[0])
assert loads.buffer and not table.seconds.any(), table
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_any_classifier_any_labels_and_a_progress_bar():
    steps = count()

    class Vandal(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            X[:], y[:] = 0, 1
            return self

        def predict(self, X):
            X[:] = 0
            return np.ones(len(X))

    named = datasets.Dataset(DATA.X, np.where(DATA.y > 0, "yes", "no"), [])
    methods = {"v": Vandal(), "knn": KNeighborsClassifier(), "sgd": SGDClassifier(random_state=0)}
    found = run_experiment(
        named, BATCHES, methods, seeds=[4], progress=lambda runs: (r for r in runs if ~next(steps))
    )
    assert next(steps) == 3
    assert found.support.isna().all() and rows(found, "sgd").stored.isna().all()
    assert rows(found, "sgd").trained.tolist() == list(BATCHES)
    alone = run_experiment(DATA, BATCHES, {"knn": methods["knn"]}, seeds=[4])
    assert rows(found, "knn").accuracy.tolist() == alone.accuracy.tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"batches": [300, 200]}, "leave some to test"),
        ({"batches": []}, "must take some"),
        ({"batches": [100, 0]}, "whole number"),
        ({"batches": [1, 100]}, "one class"),
        ({"C": 0}, "C must"),
        ({"gamma": "scale"}, "gamma must"),
        ({"lam": 2}, "lam must"),
        ({"seeds": []}, "at least one seed"),
        ({"seeds": 3}, "seeds must"),
        ({"seeds": [-1]}, "seed must"),
        ({"methods": [SVM()]}, "a name"),
        ({"methods": {"rule": lambda X, y: y > 0}}, "preselect=rule"),
        ({"methods": {"svm": SVM(), "lot": AtRandom("svm")}}, "IncrementalSVM named 'svm'"),
        ({"data": datasets.Dataset(DATA.X, np.arange(500) % 3, [])}, "3 classes"),
        ({"data": datasets.Dataset(DATA.X, DATA.y[1:], [])}, "499 labels"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        run_experiment(**{"data": DATA, "batches": BATCHES} | change)


def test_a_pipelines_steps_get_the_shared_settings():
    methods = {"bare": SVM(), "piped": make_pipeline("passthrough", SVM())}
    runs = totals(run_experiment(datasets.moons(200), [150], methods, C=300, gamma=7, seeds=[0]))
    assert runs["accuracy"].nunique() == 1
    model = _with_settings(methods["piped"], {"C": 300, "gamma": 7}, [0, 1])
    assert (model[-1].C, model[-1].gamma, methods["piped"][-1].C) == (300, 7, 1)


def test_scoring_and_class_weights_speak_of_her_labels():
    X, y = datasets.clouds(300, gap=1)
    methods = {"first": SVM(class_weight={1: 1e3}), "second": SVM(class_weight={2: 1e3})}
    table = run_experiment(
        (X, (y > 0) + 1), [200], methods, 0.1, 0.01, scoring=["recall", "roc_auc"]
    )
    assert summary(table)["recall", "mean"].tolist() == [0, 1] and "roc_auc" in table
    table = run_experiment((X, y), [200], {"one": SVM()}, scoring=lambda model, X, y: len(y))
    assert set(table["score"]) == {100}
    with pytest.raises(ValueError, match="not a valid scoring"):
        run_experiment((X, y), [200], scoring="acuracy")


def test_tables_save_with_means_and_spreads_and_names_stay_text(tmp_path):
    table = run_experiment(datasets.moons(120), [50, 30], {"=1+1 我的_50%": SVM()})
    accuracy = table[table["batch"] == 2]["accuracy"]
    save_table(table, tmp_path / "t.csv")
    row = pd.read_csv(tmp_path / "t.csv").iloc[0]
    assert row["method"] == "'=1+1 我的_50%"
    assert [row["accuracy mean"], row["accuracy std"]] == pytest.approx(
        [accuracy.mean(), accuracy.std()]
    )
    save_table(table, tmp_path / "t.tex")
    text = (tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r"我的\_50\%" in text and rf"${accuracy.mean():.4f} \pm {accuracy.std():.4f}$" in text
    with pytest.raises(ValueError, match=".csv"):
        save_table(table, tmp_path / "t.doc")


def test_a_control_of_equal_time_takes_more_rows_from_a_slow_rule(monkeypatch):
    clock = [0]
    monkeypatch.setattr("lessons_lib.experiment.perf_counter", lambda: clock[0])
    fit = IncrementalSVM.partial_fit

    def timed_fit(model, *arguments, **options):  # a tick a row kept, and 30 for the rule
        fit(model, *arguments, **options)
        clock[0] += len(model.history_[-1].preselected) + 30 * (model.preselect is None)

    monkeypatch.setattr(IncrementalSVM, "partial_fit", timed_fit)
    methods = {"rule": IncrementalSVM(exact=False), "size": AtRandom("rule")}
    methods["time"] = AtRandom("rule", equal="time")
    table = run_experiment(datasets.clouds(300, gap=3), [250], methods, seeds=[0])
    rule, size, time = table["seconds"]
    assert size == rule - 30 and abs(time - rule) <= 2
