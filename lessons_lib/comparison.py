"""Every method of the course on one data set: split, scale, train, score, and save predictions."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler

from lessons_lib.checks import Indices, Matrix, Signs, check_number
from lessons_lib.datasets import Dataset
from lessons_lib.estimators.boundary import BoundarySelector
from lessons_lib.estimators.fisher import FisherProjection
from lessons_lib.estimators.incremental import IncrementalSVM
from lessons_lib.estimators.perceptron import Perceptron
from lessons_lib.estimators.settings import make_kernel
from lessons_lib.estimators.svm import SVM, load_solver
from lessons_lib.language import tr

Fit = Callable[[Matrix, Signs], Any]  # returns a model that can `predict`
MOST_ROWS, MOST_CELLS = 4000, 1_000_000  # in each part; more would keep a class waiting
BATCHES = 4


@dataclass(frozen=True, eq=False)
class Parts:
    """A data set in two parts. `train` and `test` index its rows."""

    data: Dataset
    y: Signs  # for every row; 0 for a class that takes no part
    names: tuple[str, str]  # of the classes +1 and -1
    train: Indices
    test: Indices
    scaler: StandardScaler
    notes: list[str]

    def points(self, rows: Indices) -> tuple[Matrix, Signs]:
        """These rows, scaled as the training set was, and their labels."""
        return self.scaler.transform(self.data.X[rows]), self.y[rows]


def two_sides(data: Dataset, positive: Any, negative: Any) -> tuple[Signs, tuple[str, str]]:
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
    return 1.0 * plus - minus, (str(positive), rest)


def split(
    data: Dataset, positive: Any, negative: Any = None, test_share: float = 0.3, seed: int = 0
) -> Parts:
    """Hold out a share of each class, and learn the scaling from the rest alone."""
    check_number("test_share", test_share, "(0, 1)")
    y, names = two_sides(data, positive, negative)
    rng, n = np.random.default_rng(seed), np.count_nonzero(y)
    most = min(MOST_ROWS, MOST_CELLS // data.X.shape[1])
    trains, tests = [], []
    for sign in 1, -1:
        rows = rng.permutation(np.flatnonzero(y == sign))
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
    return Parts(data, y, names, train, test, StandardScaler().fit(data.X[train]), notes)


def methods(C: float = 1.0, gamma: float | str = "scale", lam: float = 0.5) -> dict[str, Fit]:
    """The baseline and the course's methods, by name. `gamma` is the Gaussian kernel's."""

    def settled(X: Matrix) -> float:
        """One γ for the methods that see only some rows, so that they share a kernel."""
        return make_kernel("rbf", gamma, 3, 0.0, X).gamma

    def preselected(X: Matrix, y: Signs) -> SVM:
        kept = BoundarySelector(lam, gamma=settled(X)).fit_resample(X, y)
        return SVM(C, gamma=settled(X)).fit(*kept)

    def in_batches(X: Matrix, y: Signs, exact: bool) -> IncrementalSVM:
        model = IncrementalSVM(C, gamma=settled(X), lam=lam, exact=exact)
        for rows in np.array_split(np.arange(len(y)), min(BATCHES, len(y))):
            model.partial_fit(X[rows], y[rows])
        return model

    return {
        tr("基线：总猜多数类", "baseline: the majority class"): DummyClassifier().fit,
        tr("感知机", "perceptron"): Perceptron(order="random", random_state=0).fit,
        tr("Fisher 投影", "Fisher's projection"): FisherProjection().fit,
        tr("线性 SVM", "linear SVM"): SVM(C, "linear").fit,
        tr("三次多项式核 SVM", "cubic SVM"): SVM(C, "poly", coef0=1).fit,
        tr("高斯核 SVM", "Gaussian SVM"): SVM(C, gamma=gamma).fit,
        tr("预选取 + 高斯核 SVM", "preselection + Gaussian SVM"): preselected,
        tr("FP-ISVM（论文）", "FP-ISVM (paper)"): lambda X, y: in_batches(X, y, exact=False),
        tr("精确增量", "exact incremental"): lambda X, y: in_batches(X, y, exact=True),
    }


def scores(y: Signs, predicted: Signs) -> tuple[float, float]:
    """Accuracy, and balanced accuracy: the mean of the two classes' recalls."""
    right = predicted == y
    return right.mean(), (right[y > 0].mean() + right[y < 0].mean()) / 2


class Result(NamedTuple):
    """One method's outcome on the test set. If it could not be trained, `remark` says why."""

    name: str
    parts: Parts
    model: Any = None
    accuracy: float = np.nan
    balanced_accuracy: float = np.nan
    seconds: float = np.nan  # to train
    remark: str = ""


def evaluate(name: str, fit: Fit, parts: Parts) -> Result:
    """Train on the training set, and score on the test set."""
    load_solver()
    (X, y), (X_test, y_test) = parts.points(parts.train), parts.points(parts.test)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        try:
            start = perf_counter()
            model = fit(X, y)
            seconds = perf_counter() - start
            predicted = model.predict(X_test)
        except ValueError as error:
            return Result(name, parts, remark=str(error))
    stopped = tr("未收敛，取最后一步的结果。", "did not converge; its last step is used.")
    remarks = {stopped if w.category is ConvergenceWarning else str(w.message) for w in caught}
    return Result(name, parts, model, *scores(y_test, predicted), seconds, " ".join(remarks))


def predictions(results: Sequence[Result], rows: Indices) -> list[Sequence[Any]]:
    """A header, then for each of these rows its number, part and label, and each method's guess."""
    parts, trained = results[0].parts, [result for result in results if result.model is not None]
    data, (plus, minus) = parts.data, parts.names
    part = np.full(len(parts.y), tr("未抽到", "not sampled"), dtype=object)
    part[parts.train], part[parts.test] = tr("训练", "train"), tr("测试", "test")
    X, names = parts.points(rows)[0], np.array([minus, plus], dtype=object)
    guesses = [names[1 * (result.model.predict(X) > 0)] for result in trained]
    numbers = rows + 1 if data.rows is None else data.rows[rows]
    header = [tr("行号", "row"), tr("用途", "part"), tr("类标记", "label")]
    body = zip(numbers.tolist(), part[rows], map(str, data.y[rows]), *guesses, strict=True)
    return [header + [result.name for result in trained], *body]


def predictions_csv(results: Sequence[Result]) -> bytes:
    """Every row's predictions. The byte-order mark tells Excel that the text is UTF-8."""

    @cache
    def inert(cell: str) -> str:
        """An apostrophe keeps a spreadsheet from running text as a formula."""
        return "'" + cell if re.match(r"\s*(?![+-][\d.]*\Z)[=+\-@＝＋－＠]", cell) else cell

    table = predictions(results, np.flatnonzero(results[0].parts.y))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([inert(c) if isinstance(c, str) else c for c in row] for row in table)
    return text.getvalue().encode("utf-8-sig")
