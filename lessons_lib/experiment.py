"""The experiment behind the paper's Tables 1 and 2: every method learns one stream of batches."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from lessons_lib.checks import Indices, Mask, Matrix, Signs, check_count, check_number, check_option
from lessons_lib.datasets import Dataset
from lessons_lib.estimators.base import two_classes
from lessons_lib.estimators.boundary import BoundarySelector
from lessons_lib.estimators.incremental import IncrementalSVM
from lessons_lib.estimators.svm import SVM, load_solver

NDC_BATCHES = (4800, 3600, 2160, 1440)  # and 2,400 rows to test on
MUSK_BATCHES = (2375, 1782, 1069, 713)  # and 659
FORMULA = re.compile(r"\s*(?![+-][\d.]*\Z)[=+\-@＝＋－＠]")  # but not a signed number


class AtRandom(NamedTuple):
    """A control: the `IncrementalSVM` named `like`, preselecting as many rows as it did, by lot.

    With `equal="time"` it preselects as many as it can learn in the time that the other took.
    """

    like: str
    equal: str = "size"


def between_the_means(X: Matrix, y: Signs) -> Mask:
    """Our stand-in for the paper's reference [11]: a simpler line, and the widest band."""
    return BoundarySelector(lam=1, kernel="linear").fit(X, y).mask_


LIBSVM, OUR_SOLVER, STAND_IN = "libsvm retrained", "our solver retrained", "stand-in for [11]"
PAPER, RANDOM, EXACT = "FP-ISVM (paper)", "random subset", "exact incremental"
OUR_RULE, SAME_SIZE, SAME_TIME = "FP-ISVM (our rule)", "random, equal size", "random, equal time"
METHODS: dict[str, Any] = {
    LIBSVM: SVC(),
    OUR_SOLVER: SVM(),
    STAND_IN: IncrementalSVM(exact=False, preselect=between_the_means),
    PAPER: IncrementalSVM(exact=False),
    RANDOM: AtRandom(like=PAPER),
    EXACT: IncrementalSVM(),
}


class Stream(NamedTuple):
    """Standardised rows in their order of arrival. Batch k ends at ends[k]; test rows come last."""

    X: Matrix
    y: Signs
    ends: Indices
    classes: list[Any]  # the labels that became -1 and +1


def make_stream(data: Dataset, batches: Sequence[int], seed: int, shuffle: bool = True) -> Stream:
    """Shuffle the rows, and scale them by the first batch: all that is known at the start.

    A value that was missing in a user's file is filled with that batch's mean.
    """
    X, labels = map(np.asarray, data)
    X = data.with_gaps() if isinstance(data, Dataset) else X
    ends = np.cumsum([check_count("Each batch's size", size) for size in batches], dtype=np.intp)
    if len(X) != len(labels):
        raise ValueError(f"There are {len(X)} rows and {len(labels)} labels.")
    if not len(ends) or ends[-1] >= len(X):
        raise ValueError(
            f"batches must take some of the {len(X)} rows and leave some to test on; "
            f"they take {sum(batches)}."
        )
    order = np.random.default_rng(seed).permutation(len(X)) if shuffle else slice(None)
    classes = two_classes(labels)
    X, y = X[order], np.where(labels[order] == classes[1], 1.0, -1.0)
    if len(set(y[: ends[0]])) < 2:
        raise ValueError(f"With seed {seed} the first batch holds one class. Make it larger.")
    gaps = np.isnan(X) & isinstance(data, Dataset)
    X = np.where(gaps, 0, StandardScaler().fit(X[: ends[0]]).transform(X))
    return Stream(X, y, ends, classes.tolist())


def run_experiment(
    data: Dataset | Callable[[int], Dataset],
    batches: Sequence[int],
    methods: Mapping[str, Any] = METHODS,
    C: float = 10.0,
    gamma: float | None = None,
    lam: float = 0.5,
    seeds: Iterable[int] = (0, 1, 2),
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
    scoring: Any = None,
    shuffle: bool = True,
) -> pd.DataFrame:
    """Run each method on the same stream, once a seed, and return a row for each batch.

    `data` is a data set, or a function from a seed to one. `batches` are the batches' sizes, and
    the rows left over are the test set. `methods` names scikit-learn classifiers. Each is copied
    and given those of C, γ (1/d by default) and λ that it or its steps have a setting for. One with
    `partial_fit` is fed batch by batch; any other is retrained on all rows so far. `progress` may
    be `tqdm`. `scoring` is as in scikit-learn: a name, a scorer, or a list or dict of them. Scorers
    see the labels as ±1, where +1 is the later of the two in sorted order. Without `shuffle`
    the rows come in their own order.

    The columns are seed, method, batch (from 1), seen, trained, stored, support, seconds,
    accuracy, and one for each scorer. A count that a method does not report is NaN. `seconds` is
    that batch's learning, preselection included; scaling, testing and loading the compiled solver
    are left out. `attrs["data"]` is the data's name.
    """
    settings = {"C": check_number("C", C, "(0, inf]"), "lam": check_number("lam", lam, "[0, 1]")}
    if gamma is not None:
        settings["gamma"] = check_number("gamma", gamma, "(0, inf)")
    _check_methods(methods)
    scorers = _scorers(scoring)
    if not isinstance(seeds, Iterable):
        raise ValueError(f"seeds must be a list, such as [0, 1, 2]; got {seeds!r}.")
    seeds = dict.fromkeys(check_count("Each seed", seed, least=0) for seed in seeds)
    if not (runs := list(product(seeds, methods))):
        raise ValueError("The experiment needs at least one seed and one method.")

    rows: list[dict[str, Any]] = []
    learned: dict[str, tuple[Any, float]] = {}  # each method's model and seconds, for this seed
    for seed, name in progress(runs):
        load_solver()  # here, so that a first compilation has a progress bar on view
        if name == runs[0][1]:
            dataset = data(seed) if callable(data) else data
            stream = make_stream(dataset, batches, seed, shuffle)
            settings.setdefault("gamma", 1 / stream.X.shape[1])
        if isinstance(method := methods[name], AtRandom):
            model, run = _control(*learned[method.like], method.equal, stream, seed, scorers)
        else:
            model = _with_settings(method, settings, stream.classes)
            run = list(_learn(model, stream, scorers))
        learned[name] = model, sum(row["seconds"] for row in run)
        rows += [{"seed": seed, "method": name, **row} for row in run]
    table = pd.DataFrame(rows)
    table.attrs["data"] = getattr(dataset, "name", "")
    return table


def totals(table: pd.DataFrame) -> pd.DataFrame:
    """Each seed's and method's row for the last batch, with the seconds of all its batches."""
    runs = table.groupby(["method", "seed"], sort=False)
    return runs.last().assign(seconds=runs["seconds"].sum())


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """For each method, the mean and the standard deviation over seeds of each of its `totals`."""
    runs = totals(table).drop(columns=["batch", "seen"]).groupby("method", sort=False)
    return runs.agg(["mean", "std"])


def save_table(table: pd.DataFrame, path: str | Path) -> None:
    """Write an experiment's `summary` to a .csv file, or to a .tex file as mean ± spread."""
    path, figures = Path(path), summary(table).dropna(axis="columns", how="all")
    if check_option("The file's ending", path.suffix.lower(), (".csv", ".tex")) == ".csv":
        figures.columns = figures.columns.map(" ".join)
        text = figures.rename(index=inert, columns=inert).to_csv()
        path.write_text(text, encoding="utf-8-sig", newline="")  # the mark tells Excel the encoding
        return
    names = figures.columns.unique(level=0)
    cells = pd.DataFrame({name: figures[name].apply(_plus_minus, axis=1) for name in names})
    style = cells.rename_axis(None).style.format_index(str, escape="latex")
    text = style.format_index(str, escape="latex", axis=1).to_latex(hrules=True)
    path.write_text("% Needs \\usepackage{booktabs}.\n" + text, encoding="utf-8")


def inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return "'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell


def _plus_minus(figure: pd.Series) -> str:
    mean, spread = figure["mean"], figure.get("std", np.nan)
    if np.isnan(mean):
        return "--"
    places = 0 if abs(mean) >= 100 else 1 if abs(mean) >= 10 else 4
    return f"${mean:.{places}f}" + ("$" if np.isnan(spread) else rf" \pm {spread:.{places}f}$")


def _scorers(scoring: Any) -> dict[str, Any]:
    if scoring is None or isinstance(scoring, str) or callable(scoring):
        scoring = [] if scoring is None else [scoring]
    if not isinstance(scoring, Mapping):
        scoring = {each if isinstance(each, str) else "score": each for each in scoring}
    columns = {"seed", "method", "batch", "seen", "trained", "stored", "support", "seconds"}
    if taken := columns & set(scoring):
        raise ValueError(f"scoring cannot be called {taken.pop()!r}, which is already a column.")
    return {"accuracy": _accuracy} | {name: get_scorer(each) for name, each in scoring.items()}


def _accuracy(model: Any, X: Matrix, y: Signs) -> float:
    return float(np.mean(model.predict(X) == y))


def _with_settings(method: Any, settings: Mapping[str, Any], classes: list[Any]) -> Any:
    """A copy with the shared settings, also in a pipeline's steps, and class weights for ±1."""
    model, signs = clone(method), dict(zip(classes, (-1, 1), strict=True))
    for path, value in model.get_params().items():
        name = path.rpartition("__")[2]
        if name in settings:
            model.set_params(**{path: settings[name]})
        elif name == "class_weight" and isinstance(value, Mapping):
            if not set(value) <= set(signs):
                raise ValueError(f"class_weight names {list(value)}; the classes are {classes}.")
            model.set_params(**{path: {signs[label]: value[label] for label in value}})
    return model


def _control(
    like: Any, seconds: float, equal: str, stream: Stream, seed: int, scorers: Mapping[str, Any]
) -> tuple[Any, list[dict[str, Any]]]:
    """Run a copy of `like` on rows drawn by lot. For equal time, four tries close in on a size."""
    sizes, tries = np.array([len(batch.preselected) for batch in like.history_]), []
    for _ in range(4):
        model, rng = clone(like), np.random.default_rng([seed, 1])
        rules = [partial(_by_lot, size, rng) for size in sizes]
        run = list(_learn(model, stream, scorers, rules))
        if equal == "size":
            return model, run
        ratio = seconds / sum(row["seconds"] for row in run)
        tries.append((abs(np.log(ratio)), model, run))
        sizes = (sizes * ratio**0.8).astype(int).clip(min=2)
    return min(tries, key=lambda each: each[0])[1:]


def _learn(
    model: Any, stream: Stream, scorers: Mapping[str, Any], rules: Sequence[Any] = ()
) -> Iterator[dict[str, Any]]:
    """Feed one model the stream. `rules`, if any, replace its preselection batch by batch."""
    X, y, ends, _ = stream
    test = slice(ends[-1], None)
    for k, end in enumerate(ends):
        if rules:
            model.set_params(preselect=rules[k])
        start = ends[k - 1] if k and hasattr(model, "partial_fit") else 0
        points, labels = X[start:end].copy(), y[start:end].copy()  # a rule may write on them
        began = perf_counter()
        if hasattr(model, "partial_fit"):
            model.partial_fit(points, labels, classes=[-1.0, 1.0])
        else:
            model.fit(points, labels)
        seconds = perf_counter() - began

        trained, stored = end - start, np.nan if hasattr(model, "partial_fit") else end
        if isinstance(model, IncrementalSVM):
            trained, stored = len(model.history_[-1].trained), len(model.history_[-1].stored)
        yield {
            "batch": k + 1,
            "seen": end,
            "trained": trained,
            "stored": stored,
            "support": len(model.support_) if hasattr(model, "support_") else np.nan,
            "seconds": seconds,
            **{name: score(model, X[test].copy(), y[test]) for name, score in scorers.items()},
        }


def _by_lot(size: int, rng: np.random.Generator, X: Matrix, y: Signs) -> Mask:
    """`size` rows at random, with one at least of each class."""
    lots = rng.random(len(y))
    lots[[np.where(y == sign, lots, 1).argmin() for sign in (-1, 1)]] = -1
    return np.isin(np.arange(len(y)), lots.argsort()[:size])


def _check_methods(methods: Mapping[str, Any]) -> None:
    if not isinstance(methods, Mapping):
        raise ValueError('methods must give each estimator a name: {"mine": SVM(), ...}.')
    earlier: dict[str, Any] = {}
    for name, method in methods.items():
        if not isinstance(method, AtRandom):
            if isinstance(method, type) or not hasattr(method, "predict"):
                raise ValueError(
                    f"{name!r} is not a classifier. A preselection rule goes in as "
                    "IncrementalSVM(exact=False, preselect=rule)."
                )
        elif not isinstance(earlier.get(method.like), IncrementalSVM):
            raise ValueError(f"{name!r} needs an IncrementalSVM named {method.like!r} before it.")
        else:
            check_option("equal", method.equal, ("size", "time"))
        earlier[name] = method
