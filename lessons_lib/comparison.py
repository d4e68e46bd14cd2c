"""Every method of the course on one data set: split, scale, train, score, and save predictions."""

import csv
import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from lessons_lib import SVM, BoundarySelector, FisherProjection, IncrementalSVM, Perceptron
from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_number, check_option
from lessons_lib.datasets import Dataset
from lessons_lib.datasets.dataset import FileRows
from lessons_lib.datasets.reading.cells import as_text
from lessons_lib.estimators.settings import make_kernel
from lessons_lib.estimators.svm import load_solver
from lessons_lib.experiment import inert
from lessons_lib.language import tr

Method = Callable[[Matrix, Signs], Any]  # returns a model that can `predict`
MOST_ROWS, MOST_CELLS = 4000, 1_000_000  # in each part; more would keep a class waiting
BATCHES = 4


@dataclass(frozen=True, eq=False)
class Parts:
    """A data set in two parts. `train` and `test` index its rows."""

    data: Dataset
    y: Vector  # each row's class: ±1, or 1, 2, 3, … for many; 0 for a class that takes no part
    names: dict[int, str]  # of those classes
    train: Indices
    test: Indices
    scaler: StandardScaler
    notes: list[str]

    def scaled(self, X: Matrix) -> Matrix:
        """Standardised as the training set was. A gap becomes 0, the training set's mean."""
        return np.nan_to_num(self.scaler.transform(X))

    def points(self, rows: Indices) -> tuple[Matrix, Vector]:
        """These rows, scaled, and their labels."""
        return self.scaled(self.data.with_gaps()[rows]), self.y[rows]

    def in_order(self) -> Dataset:
        """The training rows and then the test rows, as `run_experiment` takes them."""
        X, y = self.points(np.r_[self.train, self.test])
        return Dataset(X, y, self.data.feature_names, name=self.data.name)


def two_sides(data: Dataset, positive: Any, negative: Any) -> tuple[Signs, dict[int, str]]:
    """+1 and -1 for each row, and the two names. With no `negative`, all other classes are -1."""
    plus = data.y == positive
    minus = ~plus if negative is None else (data.y == negative) & ~plus
    others = np.unique(data.y[minus])
    rest = str(others[0]) if len(others) == 1 else tr(f"非 {positive}", f"not {positive}")
    if min(plus.sum(), minus.sum()) < 2:
        raise ValueError(
            tr(
                f"每类至少要有两行才能划分：正类“{positive}”有 {plus.sum()} 行，"
                f"负类有 {minus.sum()} 行。",
                f'A split needs two rows of each class: "{positive}" has {plus.sum()}, '
                f"and the negative class {minus.sum()}.",
            )
        )
    return 1.0 * plus - minus, {1: str(positive), -1: rest}


def split(
    data: Dataset,
    positive: Any = None,
    negative: Any = None,
    test_share: float = 0.3,
    seed: int = 0,
) -> Parts:
    """Hold out a share of each class, and learn the scaling from the rest alone.

    With no `positive`, every class takes part under its own name.
    """
    check_number("test_share", test_share, "(0, 1)")
    if positive is None:
        classes, codes = np.unique(data.y, return_inverse=True)
        y, names = (codes + 1).astype(np.float64), dict(enumerate(map(str, classes), 1))
    else:
        y, names = two_sides(data, positive, negative)
    rng, n = np.random.default_rng(seed), np.count_nonzero(y)
    most = min(MOST_ROWS, MOST_CELLS // data.X.shape[1])
    trains, tests = [], []
    for code in names:
        rows = rng.permutation(np.flatnonzero(y == code))
        held = int(np.clip(round(test_share * len(rows)), 1, len(rows) - 1))
        room = max(2, round(most * len(rows) / n))  # a sample keeps the classes' shares
        tests.append(rows[:held][:room])
        trains.append(rows[held:][:room])
    train, test = (rng.permutation(np.concatenate(part)) for part in (trains, tests))
    notes = []
    if len(train) + len(test) < n:
        notes.append(
            tr(
                f"为了算得快，从 {n:,} 行中按类别比例随机抽样：训练 {len(train):,} 行，"
                f"测试 {len(test):,} 行。",
                f"For speed, the {n:,} rows are sampled at random, class by class: "
                f"{len(train):,} to train on and {len(test):,} to test on.",
            )
        )
    seen = {x.tobytes() for x in data.X[train]}
    if twins := sum(x.tobytes() in seen for x in data.X[test]):
        notes.append(
            tr(
                f"有 {twins:,} 个测试样本的特征与某个训练样本完全相同；若是重复录入，成绩会偏高。",
                f"Test rows with the very features of a training row: {twins:,}. "
                "If they are copies, they flatter the scores.",
            )
        )
    X = data.with_gaps()[train]
    if np.isnan(X).any():
        notes.append(
            tr("缺失的数只用训练集的均值来补。", "Gaps are filled with the training set's means.")
        )
    X[:, np.isnan(X).all(axis=0)] = 0  # a column that only test rows have
    return Parts(data, y, names, train, test, StandardScaler().fit(X), notes)


def methods(
    C: float = 1.0, gamma: float | str = "scale", lam: float = 0.5, class_weight: str | None = None
) -> dict[str, Method]:
    """The baseline and the course's methods, by name. `gamma` is the Gaussian kernel's.

    With `class_weight="balanced"`, the two classes count alike in every SVM.
    """
    if class_weight is not None:
        check_option("class_weight, if not None,", class_weight, ["balanced"])

    def shared(X: Matrix, y: Signs) -> dict[str, Any]:
        """γ and the weights of the whole training set, for methods that see only some rows."""
        weights = {sign: len(y) / (2 * np.sum(y == sign)) for sign in (-1, 1)}
        kernel = make_kernel("rbf", gamma, 3, 0.0, X)
        return {"C": C, "gamma": kernel.gamma, "class_weight": weights if class_weight else None}

    def preselected(X: Matrix, y: Signs) -> Any:
        settings = shared(X, y)
        kept = BoundarySelector(lam, gamma=settings["gamma"]).fit_resample(X, y)
        return SVM(**settings).fit(*kept)

    def in_batches(X: Matrix, y: Signs, exact: bool) -> Any:
        model = IncrementalSVM(lam=lam, exact=exact, **shared(X, y))
        for rows in np.array_split(np.arange(len(y)), min(BATCHES, len(y))):
            model.partial_fit(X[rows], y[rows])
        return model

    svm = partial(SVM, C, class_weight=class_weight)
    return {
        tr("基线：总猜多数类", "baseline: the majority class"): DummyClassifier().fit,
        tr("感知机", "perceptron"): Perceptron(order="random", random_state=0).fit,
        tr("Fisher 投影", "Fisher's projection"): FisherProjection().fit,
        tr("线性 SVM", "linear SVM"): svm("linear").fit,
        tr("三次多项式核 SVM", "cubic SVM"): svm("poly", coef0=1).fit,
        tr("高斯核 SVM", "Gaussian SVM"): svm(gamma=gamma).fit,
        tr("预选取 + 高斯核 SVM", "preselection + Gaussian SVM"): preselected,
        tr("FP-ISVM（论文）", "FP-ISVM (paper)"): partial(in_batches, exact=False),
        tr("精确增量", "exact incremental"): partial(in_batches, exact=True),
    }


def scores(y: Vector, predicted: Vector) -> tuple[float, float]:
    """Accuracy, and balanced accuracy: the mean of the classes' recalls."""
    right = predicted == y
    return right.mean(), float(np.mean([right[y == code].mean() for code in np.unique(y)]))


class Result(NamedTuple):
    """One method's outcome on the test set. If it could not be trained, `remark` says why."""

    name: str
    parts: Parts
    model: Any = None
    accuracy: float = np.nan
    balanced_accuracy: float = np.nan
    seconds: float = np.nan  # to train
    remark: str = ""


def evaluate(name: str, train: Method, parts: Parts) -> Result:
    """Train on the training set, and score on the test set."""
    load_solver()
    (X, y), (X_test, y_test) = parts.points(parts.train), parts.points(parts.test)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        try:
            start = perf_counter()
            model = train(X, y)
            seconds = perf_counter() - start
            predicted = model.predict(X_test)
        except ValueError as error:
            return Result(name, parts, remark=str(error))
    stopped = tr("未收敛，中途停下了。", "did not converge, and was stopped.")
    remarks = {stopped if w.category is ConvergenceWarning else str(w.message) for w in caught}
    return Result(name, parts, model, *scores(y_test, predicted), seconds, " ".join(remarks))


def file_rows(data: Dataset) -> FileRows:
    """Every row of the data's file; or its own rows, if it has no file or was changed since."""
    file, n = data.file, len(data.y)
    if file and np.array_equal(file.X[file.used], data.with_gaps(), equal_nan=True):
        return file
    numbers = np.arange(1, n + 1) if data.rows is None else data.rows
    return FileRows(numbers, np.ones(n, dtype=bool), data.X, data.y, {})


def predictions(results: Sequence[Result], most: int | None = None) -> list[Sequence[Any]]:
    """A header, then each row of the file in order: its ids, part and label, and every guess."""
    parts, file = results[0].parts, file_rows(results[0].parts.data)
    used, y = np.flatnonzero(file.used), np.zeros(len(file.numbers))
    y[used] = parts.y
    empty = ~file.used & np.isnan(file.X).all(axis=1)
    other = file.used & (y == 0)
    part = np.full(len(y), tr("有缺失，未参加", "gaps, so not used"), dtype=object)
    part[pd.isna(file.labels)] = tr("没有类标记", "no label")
    part[used] = tr("未抽到", "not sampled")
    part[used[parts.train]], part[used[parts.test]] = tr("训练", "train"), tr("测试", "test")
    part[other], part[empty] = tr("其他类", "another class"), tr("没有数据", "no data")

    def named(codes: Vector) -> list[str]:
        return [parts.names.get(code, "") for code in codes[:most].tolist()]

    def written(cells: Any) -> list[str]:
        return ["" if pd.isna(cell) else as_text(cell) for cell in list(cells)[:most]]

    columns = [(tr("行号", "row"), file.numbers[:most].tolist())]
    columns += [(name, written(cells)) for name, cells in file.ids.items()]
    columns += [(tr("用途", "part"), part[:most]), (tr("类标记", "label"), written(file.labels))]
    if not set(parts.names.values()) <= set(map(str, np.unique(parts.data.y))):
        columns.append((tr("评分用的类标记", "label as scored"), named(y)))
    X = parts.scaled(file.X[:most])
    for result in results:
        if result.model is not None:
            guesses = np.where((other | empty)[:most], 0, result.model.predict(X))
            columns.append((result.name, named(guesses)))
    return [[name for name, _ in columns], *zip(*(cells for _, cells in columns), strict=True)]


def predictions_csv(results: Sequence[Result]) -> bytes:
    return as_csv(predictions(results))


def as_csv(table: Sequence[Sequence[Any]]) -> bytes:
    """The byte-order mark tells Excel that the text is UTF-8."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in table)
    return text.getvalue().encode("utf-8-sig")
