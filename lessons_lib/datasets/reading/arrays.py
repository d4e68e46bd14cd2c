"""Columns to X and y: leave out what is no feature, deal with gaps, and code the categories."""

from dataclasses import replace
from typing import Any

import numpy as np

from lessons_lib.checks import Mask, Matrix
from lessons_lib.datasets.dataset import Dataset, FileRows
from lessons_lib.datasets.reading.cells import number, tidy
from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.messages import DataError, Doubt, Notes, listing, quote
from lessons_lib.datasets.reading.roles import MOST_CLASSES, Keys, look_up, matching
from lessons_lib.datasets.reading.table import RawTable, check_limits
from lessons_lib.language import tr


def build_dataset(
    table: RawTable,
    columns: list[Column],
    target: Column,
    drop: Keys,
    keep: Keys,
    missing: str | None,
) -> Dataset:
    """The arrays that these options give. A form can call this again without rereading."""
    notes = Notes(table.notes)
    notes.add(f"类标记是{target}这一列。", f"The label is the column {target}.")
    if target.typo:
        raise Doubt(target.typo.question, answers=target.typo.answers[:-1])  # it cannot be left out
    others = [column for column in columns if column is not target]
    features = choose_features(others, look_up(columns, drop), look_up(columns, keep), notes)
    notes += [note for column in [target, *features] for note in column.notes]

    gaps = np.array([np.isnan(column.values) for column in features]).T
    used = usable_rows(target, features, gaps, missing, notes)
    every_X, names = code_features(features, used, notes)
    every_X[~used & gaps.all(axis=1)] = np.nan
    X = every_X if used.all() else every_X[used]
    if gaps.any() and (filled := np.isnan(X)).any():
        X = np.where(filled, np.nansum(X, axis=0) / (~filled).sum(axis=0).clip(min=1), X)
    y = code_labels(target, used, notes)

    rows, labels = table.cells.index.to_numpy(), target.meanings(target.distinct).tolist()
    places = np.searchsorted(target.distinct, target.values)  # NaN comes last
    ids = {c.name: c.cells for c in others if c not in features and c.present.size and c.is_whole}
    file = FileRows(rows, used, every_X, np.array([*labels, None])[places], ids)
    return Dataset(X, y, names, list(notes), rows=rows[used], file=file)


def choose_features(
    columns: list[Column], drop: list[Column], keep: list[Column], notes: Notes
) -> list[Column]:
    reasons = {column: column.unfit for column in columns if column.unfit and column not in keep}
    reasons |= dict.fromkeys(drop, tr("按要求", "as asked"))
    for reason in dict.fromkeys(reasons.values()):
        names = listing([column for column in reasons if reasons[column] == reason])
        notes.add(f"不作特征（{reason}）：{names}。", f"Left out ({reason}): {names}.")
    if not (features := [column for column in columns if column not in reasons]):
        raise DataError(" ".join([tr("没有可作特征的列。", "No column is left."), *notes]))
    for column in features:
        if doubt := column.typo or (None if column in keep else column.query):
            raise doubt
    return features


def usable_rows(
    target: Column, features: list[Column], gaps: Mask, missing: str | None, notes: Notes
) -> Mask:
    """The rows that have a label and, unless gaps are filled, every feature."""
    rows, labelled = target.cells.index, ~np.isnan(target.values)
    if which := listing(rows[~labelled & ~gaps.all(axis=1)].tolist()):
        notes.add(f"没有类标记，未用的行：{which}。", f"No label, so not used: row {which}.")
    if not (gappy := labelled & gaps.any(axis=1)).any():
        return labelled
    names = listing([features[j] for j in np.flatnonzero(gaps[gappy].any(axis=0))], 5)
    lost, n, which = gappy.sum(), labelled.sum(), listing(rows[gappy].tolist(), 10)
    fact = tr(
        f"{n:,} 行中有 {lost:,} 行缺少{names}的值，行号是 {which}。",
        f"Cells of {names} are missing in {lost:,} of {n:,} rows (row {which}). ",
    )
    if missing == "fill":
        notes.append(fact + tr("缺失的数用均值补上。", "A missing number becomes the mean."))
        return labelled
    if lost == n or (missing is None and 4 * lost > n):
        ways = ["fill", "drop"] if lost < n else ["fill"]
        raise Doubt(fact, answers=[("missing", way) for way in ways])
    notes.append(fact + tr("这些行未用。", "They are set aside."))
    return labelled & ~gappy


def code_labels(column: Column, used: Mask, notes: Notes) -> Any:
    """The labels as the file has them."""
    values, codes, sizes = np.unique(column.values[used], return_inverse=True, return_counts=True)
    classes = column.meanings(values)
    check_limits(bytes=len(codes) * classes.itemsize // 4)  # NumPy pads each text to the longest
    if (k := len(classes)) < 2 or (classes.dtype.kind == "f" and k > MOST_CLASSES):
        raise DataError(
            f"{column}在可用的行里有 {k:,} 种值。类标记至少要有两类，也不能是连续量。",
            f"Values of {column}: {k:,}. A label needs two classes, and cannot be a measurement.",
        )
    each = class_sizes(classes, sizes)
    notes.add(f"各类的行数：{each}。", f"Rows in each class: {each}.")
    return classes[codes]


def class_sizes(classes: Any, sizes: Any) -> str:
    return listing([f"{quote(name)} {size:,}" for name, size in zip(classes, sizes, strict=True)])


def with_signs(data: Dataset, positive: object) -> Dataset:
    """The data with +1 for the class `positive`, and -1 for the rest."""
    classes, sizes = np.unique(data.y, return_counts=True)
    value, texts = number(tidy(str(positive)), "."), list(map(str, classes))
    by_name = classes.dtype.kind == "U" or np.isnan(value)
    hits = matching(str(positive), texts) if by_name else np.flatnonzero(classes == value)
    if len(hits) != 1:
        each = class_sizes(classes, sizes)
        raise DataError(f"没有 {positive!r} 类：{each}。", f"No class {positive!r}: {each}.")
    one = classes[hits[0]]
    note = tr(f"{quote(one)}记为 +1，其余记为 -1。", f"{quote(one)} is +1, and the rest are -1.")
    return replace(data, y=np.where(data.y == one, 1, -1), notes=[*data.notes, note])


def code_features(columns: list[Column], used: Mask, notes: Notes) -> tuple[Matrix, list[str]]:
    """Every row: numbers as they are, and 0s and 1s for each category that the used rows have."""
    coded = {c: np.intersect1d(c.distinct, c.values[used]) for c in columns if c.kind != "numbers"}
    if each := listing([f"{column} ({len(values):,})" for column, values in coded.items()]):
        notes.add(f"独热编码，每个取值一列：{each}。", f"One-hot coded, a column a value: {each}.")
        width = len(columns) - len(coded) + sum(map(len, coded.values()))
        check_limits(notes[-1], rows=len(used), columns=width)
    names, vectors = [], []
    for column in columns:
        if column in coded:
            names += [f"{column.name}={level}" for level in column.meanings(coded[column])]
            vectors += [column.values == value for value in coded[column]]
        else:
            names.append(column.name)
            vectors.append(column.values)
    return np.array(vectors, dtype=np.float64).T, names
