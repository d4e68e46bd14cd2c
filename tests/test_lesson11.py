"""The claims in lesson 11's prose, at the paper's sizes. None of them rests on a timing.

Counts of support vectors move by a few from one BLAS to another, so nbval does not compare this
lesson's tables. These tests hold the text to them, with room for that.
"""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lessons_lib import BoundarySelector, FisherProjection, IncrementalSVM, datasets
from lessons_lib.boundary import class_edges
from lessons_lib.experiment import (
    EXACT,
    LIBSVM,
    METHODS,
    MUSK_BATCHES,
    NDC_BATCHES,
    OUR_RULE,
    OUR_SOLVER,
    PAPER,
    RANDOM,
    SAME_SIZE,
    STAND_IN,
    AtRandom,
    make_stream,
    run_experiment,
    totals,
)
from lessons_lib.views import lesson11 as show

MUSK = datasets.musk()
# The exact method stands for retraining here, and is itself checked against libsvm below.
QUICK = {name: METHODS[name] for name in (STAND_IN, PAPER, RANDOM, EXACT)}
QUICK[OUR_RULE] = IncrementalSVM(exact=False, rule="kernel_fisher")
QUICK[SAME_SIZE] = AtRandom(OUR_RULE)
QUICK["random start"] = AtRandom(EXACT)
QUICK["our start"] = IncrementalSVM(rule="kernel_fisher")
SETS = {"NDC": (partial(datasets.ndc, 14_400), NDC_BATCHES), "musk": (MUSK, MUSK_BATCHES)}


@pytest.fixture(scope="module")
def tables():
    return {name: run_experiment(*stream, QUICK) for name, stream in SETS.items()}


def at(table, batch, column):
    """A row for each seed and a column for each method."""
    return table[table.batch == batch].pivot(index="seed", columns="method", values=column)


def test_the_papers_figures():
    assert (sum(NDC_BATCHES), len(MUSK.y) - sum(MUSK_BATCHES)) == (12_000, 659)
    assert round(np.mean(MUSK.y < 0), 3) == 0.846
    shapes = np.unique(MUSK.groups, return_counts=True)[1]
    assert (MUSK.X.shape, len(shapes), shapes.max()) == ((6598, 166), 102, 1044)


@pytest.mark.slow
def test_table_1(tables):
    first, last = (at(tables["NDC"], batch, "accuracy") for batch in (1, 4))
    assert (last[EXACT] - last[PAPER]).max() < 0.005
    assert (last[EXACT] - last[RANDOM]).max() < 0.01
    *others, worst = sorted(first[EXACT] - first[PAPER])
    assert 0.04 < worst < 0.06 and max(others) < 0.01
    assert at(tables["NDC"], 4, "stored")[PAPER].mean() == pytest.approx(12_000 / 6, rel=0.1)


@pytest.mark.slow
def test_table_2(tables):
    last = at(tables["musk"], 4, "accuracy")
    assert (last[RANDOM] > last[PAPER]).all()
    assert last.mean()[[RANDOM, PAPER, EXACT]].tolist() == pytest.approx(
        [0.98, 0.89, 0.99], abs=6e-3
    )
    assert (last[EXACT] - last[PAPER]).mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.slow
def test_the_main_result(tables):
    last = at(tables["musk"], 4, "accuracy")
    first_seed = last.loc[0]
    assert first_seed[[PAPER, OUR_RULE]].tolist() == pytest.approx([0.9, 0.99], abs=5e-3)
    assert first_seed[OUR_RULE] - first_seed[SAME_SIZE] == pytest.approx(0.015, abs=4e-3)
    assert (last[OUR_RULE] > last[SAME_SIZE]).all()
    stored = at(tables["musk"], 4, "stored")
    assert (stored[OUR_RULE] > stored[SAME_SIZE]).all()


@pytest.mark.parametrize("name", SETS)
@pytest.mark.slow
def test_the_verdicts(tables, name):
    table, (data, batches) = tables[name], SETS[name]
    assert (at(table, 4, "trained")[[PAPER, OUR_RULE]] < sum(batches) / 4).all(axis=None)
    last = at(table, 4, "accuracy")
    assert (last[EXACT] - last[OUR_RULE]).max() < 0.01
    trained = table.groupby(["method", "seed"]).trained.sum()
    assert (trained[STAND_IN] < trained[PAPER]).all()
    assert set(trained[OUR_RULE] < trained[STAND_IN]) == {False, name == "NDC"}
    X, y, ends, _ = make_stream(data(0) if callable(data) else data, batches, 0)
    n = ends[-1]
    libsvm = SVC(C=10, gamma=1 / X.shape[1]).fit(X[:n], y[:n]).score(X[n:], y[n:])
    assert at(table, 4, "accuracy")[EXACT][0] == pytest.approx(libsvm, abs=1.01 / len(y[n:]))


@pytest.mark.parametrize("name", SETS)
@pytest.mark.slow
def test_only_our_rule_beats_a_random_first_working_set(tables, name):
    trained = at(tables[name], 1, "trained").mean()
    assert trained[EXACT] > trained["random start"]
    assert trained["our start"] / trained["random start"] == pytest.approx(0.8, abs=0.05)


@pytest.mark.slow
def test_why_the_rule_fails_on_musk_whatever_lambda():
    X, y, ends, _ = make_stream(MUSK, MUSK_BATCHES, 0)
    X, y = X[: ends[-1]], y[: ends[-1]]
    line = BoundarySelector(lam=1, gamma=1 / 166).fit(X, y)
    assert line.mask_[SVC(C=10, gamma=1 / 166).fit(X, y).support_].mean() < 0.5
    D1, D2 = class_edges(line.position_, y, line.centre_distance_)
    assert 0.9 * line.centre_distance_ < D1 - D2
    run = partial(run_experiment, MUSK, MUSK_BATCHES, {PAPER: METHODS[PAPER]}, seeds=[0])
    assert np.ptp([run(lam=lam).accuracy.iloc[-1] for lam in (0, 0.5, 1)]) < 0.01


@pytest.mark.parametrize("C", [1, 10, 100])
@pytest.mark.parametrize("g", [0.1, 1, 10])
@pytest.mark.slow
def test_other_settings(C, g):
    four = {name: QUICK[name] for name in (PAPER, RANDOM, OUR_RULE, EXACT)}
    table = run_experiment(MUSK, MUSK_BATCHES, four, C=C, gamma=g / 166, seeds=[0])
    end = totals(table).droplevel("seed")
    assert end.accuracy[EXACT] - end.accuracy[PAPER] > 0.05
    assert (end.accuracy[PAPER] > end.accuracy[RANDOM]) == (g == 10)
    assert end.accuracy[EXACT] - end.accuracy[OUR_RULE] < 0.01
    assert (end.stored[OUR_RULE] / 5939 > 2 / 3) == (g == 10)
    assert (0.7 < end.support[EXACT] / 5939 < 0.8) == (g == 10)
    drawn = show.settings({(C, g): table}).draw(column="share").caption
    assert f"{EXACT} {end.support[EXACT] / 5939:.1%}" in drawn


@pytest.mark.slow
def test_fishers_rule_at_its_widest_keeps_the_accuracy_on_musk(tables):
    def run(lam):
        methods = {"fisher": IncrementalSVM(exact=False, rule="fisher"), RANDOM: AtRandom("fisher")}
        return run_experiment(MUSK, MUSK_BATCHES, methods, lam=lam)

    narrow, wide = at(run(0.5), 4, "accuracy"), run(1)
    assert abs(narrow["fisher"] - narrow[RANDOM]).mean() < 0.01
    last = at(wide, 4, "accuracy")
    assert (last["fisher"] > last[RANDOM]).all()
    assert abs(last["fisher"] - at(tables["musk"], 4, "accuracy")[EXACT]).max() < 0.005
    assert at(wide, 4, "stored")["fisher"].mean() == pytest.approx(5939 / 6, rel=0.1)


@pytest.mark.slow
def test_the_leak_with_libsvm():
    order = np.random.default_rng(0).permutation(6598)
    assert np.isin(MUSK.groups[order[5939:]], MUSK.groups[order[:5939]]).mean() > 0.99
    model = make_pipeline(StandardScaler(), SVC(C=10, gamma=1 / 166))
    by_row = cross_val_predict(model, *MUSK, cv=KFold(5, shuffle=True, random_state=0))
    by_molecule = cross_val_predict(model, *MUSK, cv=GroupKFold(5), groups=MUSK.groups)
    right = by_molecule == MUSK.y
    assert np.mean(by_row == MUSK.y) > 0.99
    assert right.mean() == pytest.approx(0.8, abs=0.02)
    assert right[MUSK.y > 0].mean() == pytest.approx(0.75, abs=0.03)
    assert f"{right.mean():.1%} right" in show.leak(MUSK, {"": by_molecule}).scene.caption


@pytest.mark.slow
def test_a_rule_of_ones_own(tables):
    def my_rule(X, y):
        margins = y * FisherProjection().fit(X, y).decision_function(X)
        return margins <= np.quantile(margins, 0.3)

    methods = {"mine": IncrementalSVM(exact=False, preselect=my_rule), "lot": AtRandom("mine")}
    last = at(run_experiment(MUSK, MUSK_BATCHES, methods), 4, "accuracy")
    assert (last["mine"] > last["lot"]).all()
    assert (at(tables["musk"], 4, "accuracy")[EXACT] - last["mine"]).max() < 0.005


def made_up(data=""):
    seconds = {LIBSVM: 12, OUR_SOLVER: 6, STAND_IN: 3, PAPER: 2, EXACT: 4}
    table = pd.DataFrame(
        {
            "seed": seed,
            "method": method,
            "batch": batch,
            **dict.fromkeys(["seen", "trained", "stored", "support"], 10 * cost),
            "seconds": cost * (seed + 1) * (2 if seed and method == LIBSVM else 1),
            "accuracy": 0.9 - 0.01 * batch * (method == PAPER),
        }
        for seed in (0, 1)
        for method, cost in seconds.items()
        for batch in (1, 2)
    )
    table.attrs["data"] = data
    return table


def test_claims_are_ratios_within_a_seed_of_sums_over_batches():
    table = made_up()
    assert [row[1:] for row in show.claims("NDC", table).rows[1:6]] == [
        ["slight", "2.0 [2.0, 2.0]"],
        ["< 1", "0.67 [0.67, 0.67]"],
        ["2.8×", "1.5× [1.5×, 1.5×]"],
        ["17.9×", "9.0× [6.0×, 12.0×]"],
        ["", "3.0× [3.0×, 3.0×]"],
    ]
    assert [row[1] for row in show.claims("musk", table).rows[3:5]] == ["1.5×", "7.5×"]


def test_the_overview_gives_speeds_against_the_first_method():
    rows = {name: row for name, *row in show.overview(made_up("musk")).rows}
    assert rows["musk"] == ["test accuracy", "speed", "stored"]
    assert rows[LIBSVM][1] == "1.0× [1.0×, 1.0×]"
    assert rows[PAPER] == ["88.0% [88.0%, 88.0%]", "9.0× [6.0×, 12.0×]", "20"]


@pytest.mark.parametrize(
    ("data", "label", "name", "claim"),
    [
        ("NDC", "musk", "NDC", "17.9×"),
        ("iris", "musk", "iris", ""),
        ("", "my data", "my data", ""),
        ("musk", "λ = 1", "musk, λ = 1", "7.5×"),
    ],
)
def test_a_result_carries_its_datas_name(data, label, name, claim):
    table = made_up(data)
    rows = show.claims(label, table).rows
    assert (rows[0][0], rows[4][1]) == (name, claim)
    for as_table in show.at_the_end, show.first_batch:
        assert as_table({label: table}).rows[1][0] == name
    assert list(show.compare({label: table}).choices["label"].options) == [name]


def test_a_result_needs_no_label_and_two_of_one_name_both_show():
    table = made_up("NDC")
    assert show.claims(table).rows == show.claims("NDC", table).rows
    assert show.by_batch(table, [PAPER]).rows[0][0] == "NDC batch"
    assert {row[0] for row in show.at_the_end([table, table]).rows[1:]} == {"NDC (1)", "NDC (2)"}


def test_claims_take_the_methods_that_ran():
    table = made_up("musk")
    assert len(show.claims(table[table.method.isin([LIBSVM, PAPER])]).rows) == 1 + 2
    with pytest.raises(ValueError, match="libsvm retrained"):
        show.claims(table[table.method == PAPER])
