"""Real measurements that need no download: iris and musk."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from lessons_lib.checks import check_option
from lessons_lib.datasets.dataset import Dataset
from lessons_lib.language import tr

SPECIES = ("setosa", "versicolor", "virginica")


def iris(
    positive: str = "versicolor",
    negative: str = "setosa",
    features: Sequence[int] | None = (0, 1),
) -> Dataset:
    """Fifty flowers of each of two species.

    `features` picks from sepal length (0) and width (1) and petal length (2) and width (3).
    None takes all four.
    """
    plus = SPECIES.index(check_option("positive", positive, SPECIES))
    minus = SPECIES.index(check_option("negative", negative, SPECIES))
    if plus == minus:
        raise ValueError(f"positive and negative must be two species; both are {positive!r}.")
    columns = [0, 1, 2, 3] if features is None else np.ravel(features).tolist()
    if not columns or not all(type(j) is int and 0 <= j <= 3 for j in columns):
        raise ValueError(f"features must list column numbers from 0 to 3; got {features!r}.")

    lines = (files(__package__) / "iris.csv").read_text(encoding="ascii").splitlines()
    table = np.loadtxt(lines, delimiter=",")
    X, species = table[:, :4], table[:, 4]
    rows = np.isin(species, [plus, minus])
    names = [
        tr("萼片长度 (cm)", "sepal length (cm)"),
        tr("萼片宽度 (cm)", "sepal width (cm)"),
        tr("花瓣长度 (cm)", "petal length (cm)"),
        tr("花瓣宽度 (cm)", "petal width (cm)"),
    ]
    credit = tr(
        "鸢尾花数据：Edgar Anderson 测量，R. A. Fisher 于 1936 年发表。",
        "Iris: measured by Edgar Anderson, published by R. A. Fisher in 1936.",
    )
    y = np.where(species[rows] == plus, 1, -1)
    return Dataset(
        X[rows].take(columns, axis=1), y, [names[j] for j in columns], [credit], name="iris"
    )


def musk() -> Dataset:
    """6,598 shapes of 102 molecules, 166 features each; +1 where the molecule smells of musk.

    The rows are sorted by class. `groups` numbers each row's molecule.
    """
    with (files(__package__) / "musk.npz").open("rb") as file, np.load(file) as table:
        X, is_musk, molecule = table["X"], table["is_musk"], table["molecule"]
    credit = tr(
        "Musk（第 2 版）：David Chapman 与 Ajay Jain，UCI 机器学习数据库，",
        "Musk (version 2): David Chapman and Ajay Jain, UCI Machine Learning Repository, ",
    )
    return Dataset(
        X.astype(np.float64, order="C"),
        np.where(is_musk, 1, -1),
        [f"f{j + 1}" for j in range(X.shape[1])],
        [credit + "doi:10.24432/C51608, CC BY 4.0"],
        groups=molecule.astype(np.intp),
        name="musk",
    )
