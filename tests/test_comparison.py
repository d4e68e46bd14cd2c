import csv
import io

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lessons_lib import comparison, datasets, read_dataset
from lessons_lib.comparison import evaluate, methods, predictions_csv, split
from lessons_lib.datasets import Dataset


def table(labels, d=3):
    y = np.array(labels)
    X = np.random.default_rng(0).normal(size=(len(y), d)) + 2.0 * (y == y[0])[:, None]
    return Dataset(X * 10.0 ** np.arange(d), y, list("abc"[:d]), rows=np.arange(len(y)) + 2)


def run(parts):
    return [evaluate(name, fit, parts) for name, fit in methods().items()]


def test_the_split_is_stratified_and_leaves_out_other_classes():
    data = table(["a"] * 20 + ["b"] * 80 + ["c"] * 50)
    parts = split(data, "a", "b")
    assert sorted([*parts.train, *parts.test]) == list(range(100))
    assert sorted(data.y[parts.test]) == ["a"] * 6 + ["b"] * 24
    assert split(data, "a").names == {1: "a", -1: "not a"}
    with pytest.raises(ValueError, match='"z" has 0'):
        split(data, "z")


def test_test_rows_cannot_reach_the_scaling():
    data = table([0, 1] * 20)
    parts = split(data, 1)
    data.X[parts.test] *= 1000
    X, _ = split(data, 1).points(parts.train)
    np.testing.assert_allclose([X.mean(axis=0), X.std(axis=0)], [[0] * 3, [1] * 3], atol=1e-12)


def test_gaps_are_filled_from_the_training_rows_alone():
    text = "x,y\n" + "".join(f"{'' if i % 3 == 0 else i * i},{i % 2}\n" for i in range(30))
    data = read_dataset(text.encode(), missing="fill")
    parts = split(data, 1)
    mean = np.mean([i * i for i in parts.train if i % 3])
    filled = parts.scaler.inverse_transform(parts.points(np.arange(0, 30, 3))[0])
    assert filled.ravel() == pytest.approx([mean] * 10) and mean != pytest.approx(data.X[0, 0])


def test_balanced_weights_are_scikit_learns():
    data = datasets.clouds(600, gap=2)
    rows = (data.y < 0) | (np.arange(600) < 60)
    parts = split(Dataset(data.X[rows], data.y[rows], ["a", "b"]), 1)
    reference = SVC(class_weight="balanced").fit(*parts.points(parts.train))
    X, trainers = parts.points(parts.test)[0], methods(class_weight="balanced")
    for name in "Gaussian SVM", "exact incremental":
        ours = evaluate(name, trainers[name], parts).model.decision_function(X)
        np.testing.assert_allclose(ours, reference.decision_function(X), atol=0.01)


def test_a_large_table_is_sampled_by_class_and_says_so(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_ROWS", 100)
    parts = split(table([1] * 200 + [0] * 1800), 1)
    assert (len(parts.train), (parts.y[parts.train] > 0).sum()) == (100, 10)
    assert not set(parts.train) & set(parts.test)
    assert "2,000 rows are sampled" in parts.notes[0]


def test_scores_agree_with_scikit_learn():
    data = datasets.moons(200, noise=0.3)
    parts = split(data, 1)
    results = {result.name: result for result in run(parts)}
    reference = make_pipeline(StandardScaler(), SVC()).fit(data.X[parts.train], data.y[parts.train])
    truth = data.y[parts.test], reference.predict(data.X[parts.test])
    for name in "Gaussian SVM", "exact incremental":
        assert results[name].accuracy == pytest.approx(accuracy_score(*truth))
        assert results[name].balanced_accuracy == pytest.approx(balanced_accuracy_score(*truth))
    assert results["baseline: the majority class"].balanced_accuracy == 0.5
    assert "did not converge" in results["perceptron"].remark


def test_a_method_that_cannot_learn_leaves_the_others():
    results = run(split(Dataset(np.ones((4, 2)), np.array([0, 0, 1, 1]), ["a", "b"]), 1))
    assert "same centre" in results[2].remark
    assert [result.accuracy for result in results if result.model is not None] == [0.5] * 8


@pytest.mark.parametrize(
    "label, cell",
    [("好", "好"), ("=1+1", "'=1+1"), ("@a", "'@a"), ("-2+3", "'-2+3"), ("-1", "-1"), ("+", "+")],
)
def test_the_csv_opens_in_excel_and_runs_no_formula(label, cell, language):
    content = predictions_csv(run(split(table([label, "x"] * 10), label)))
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert len(header) == 12
    assert [(row[0], row[2]) for row in rows[:2]] == [("2", cell), ("3", "x")]
    assert {guess for row in rows for guess in row[3:]} == {cell, "x"}
    assert sum(row[2] == row[8] for row in rows) >= 18
