"""Columns to X and y: leave out what is no feature, deal with gaps, and code the categories."""

from collections import defaultdict
from typing import Any

import numpy as np

from lessons_lib.checks import Mask, Matrix, check_option
from lessons_lib.datasets.dataset import Dataset, FileRows
from lessons_lib.datasets.reading import roles
from lessons_lib.datasets.reading.cells import number, tidy
from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.table import Doubt, Table, check_limits, listing, quote, refusal
from lessons_lib.language import tr


def build_dataset(
    table: Table,
    columns: list[Column],
    label: roles.Key | None,
    positive: object,
    drop: roles.Keys,
    keep: roles.Keys,
    missing: str | None,
) -> Dataset:
    """The arrays that these choices give. A form can call this again without rereading."""
    if missing is not None:
        check_option("missing", missing, ["fill", "drop"])
    dropped, kept = roles.positions(columns, drop), roles.positions(columns, keep)
    chosen = (
        roles.find_label(table, columns, dropped)
        if label is None
        else roles.positions(columns, label)[0]
    )
    target, name = columns[chosen], quote(columns[chosen].name)
    notes = [
        *table.notes,
        tr(f"类标记是{name}这一列。", f"The label is the column {name}."),
        *target.notes,
    ]
    if chosen in dropped:
        raise refusal(
            f"{name}是类标记列，不能去掉。", f"{name} is the label, and cannot be dropped."
        )
    if target.typo:
        raise Doubt(target.typo.question, target.typo.answers[:-1])  # all but leaving it out
    features, ids, left_out = [], {}, defaultdict(list)
    for j, column in enumerate(columns):
        if j == chosen:
            continue
        reason = None if j in kept else roles.why_no_feature(table, columns, j)
        if reason := tr("按要求", "as asked") if j in dropped else reason:
            left_out[reason].append(quote(column.name))
            if column.is_whole and len(column.present):
                ids[column.name] = table.cells.iloc[:, j]
            continue
        if doubt := column.typo or (
            j not in kept and (column.amounts or id_doubt(table, columns, j))
        ):
            raise doubt
        features.append(column)
        notes += column.notes
    for reason, names in left_out.items():
        notes.append(
            tr(
                f"不作特征（{reason}）：{listing(names)}。",
                f"Left out ({reason}): {listing(names)}.",
            )
        )
    if not features:
        raise refusal(
            "没有可作特征的列。" + "".join(notes),
            " ".join(["No column is left as a feature.", *notes]),
        )

    rows = table.cells.index.to_numpy()
    used = usable_rows(rows, target, features, missing, notes)
    every_X, names = code_features(features, used, notes)
    X = every_X if used.all() else every_X[used]
    if (filled := np.isnan(X)).any():
        X = np.where(filled, np.nansum(X, axis=0) / np.maximum((~filled).sum(axis=0), 1), X)
    labels, y = code_labels(target, used, positive, notes)
    return Dataset(
        X, y, names, notes, rows=rows[used], file=FileRows(rows, used, every_X, labels, ids)
    )


def id_doubt(table: Table, columns: list[Column], j: int) -> Doubt | None:
    if roles.is_id(table, columns, j) is not None:
        return None
    name = columns[j].name
    question = tr(
        f"{quote(name)}的值像编号。它是编号，还是量出来的特征？",
        f"The values of {quote(name)} look like serial numbers. Is it an id, or a measurement?",
    )
    out = (tr("是编号，不用", "an id: leave it out"), "drop", [name])
    return Doubt(question, [out, (tr("是特征", "a measurement: use it"), "keep", [name])])


def usable_rows(
    rows: Any, target: Column, features: list[Column], missing: str | None, notes: list[str]
) -> Mask:
    """The rows that have a label and, unless gaps are filled, every feature."""
    labelled, gaps = ~np.isnan(target.values), np.isnan([column.values for column in features])
    if unlabelled := listing(rows[~labelled & ~gaps.all(axis=0)].tolist()):
        notes.append(
            tr(
                f"没有类标记，未用：第 {unlabelled} 行。",
                f"No label, so not used: row {unlabelled}.",
            )
        )
    if not (gappy := labelled & gaps.any(axis=0)).any():
        return labelled
    names = listing(
        [quote(c.name) for c, g in zip(features, gaps, strict=True) if g[gappy].any()], 5
    )
    lost, n, which = gappy.sum(), labelled.sum(), listing(rows[gappy].tolist(), 10)
    fact = tr(
        f"{n:,} 行中有 {lost:,} 行缺少{names}的值（第 {which} 行）。",
        f"Cells of {names} are missing in {lost:,} of {n:,} rows (row {which}). ",
    )
    if missing is None and 4 * lost > n:
        fill = (tr("用各列的均值补上", "fill them with the column's mean"), "missing", "fill")
        raise Doubt(fact, [fill, (tr("不用这些行", "set those rows aside"), "missing", "drop")])
    if missing == "fill":
        notes.append(fact + tr("缺失的数用均值补上。", "A missing number becomes the mean."))
        return labelled
    notes.append(fact + tr("这些行未用。", "They are set aside."))
    if lost == n:
        raise refusal(fact + "没有完整的行。", fact + "No row is complete.")
    return labelled & ~gappy


def levels_of(column: Column, values: Any) -> Any:
    """What these values of the column stand for. Whole numbers are integers: 1, not 1.0."""
    if column.levels is None:
        return (
            values.astype(np.int64) if column.is_whole and (abs(values) < 2**53).all() else values
        )
    levels = np.asarray(column.levels)[values.astype(np.intp)]
    return levels if levels.dtype == bool else np.array(list(map(str, levels)))


def code_labels(column: Column, used: Mask, positive: object, notes: list[str]) -> tuple[Any, Any]:
    """Every row's label as text, and y: as the file has it, or +1 for `positive` and else -1."""
    values, codes, sizes = np.unique(column.values[used], return_inverse=True, return_counts=True)
    classes, name = levels_of(column, values), quote(column.name)
    check_limits(bytes=len(codes) * classes.itemsize // 4)  # NumPy pads each text to the longest
    texts = list(map(str, classes.tolist()))
    if len(classes) < 2 or (classes.dtype.kind == "f" and len(classes) > roles.MOST_CLASSES):
        raise refusal(
            f"{name}在可用的行里有 {len(classes):,} 种值。类标记至少要有两类，也不能是连续量。",
            f"Values of {name} in the usable rows: {len(classes):,}. A label needs two classes, "
            "and cannot be a measurement.",
        )
    each = listing([f"{quote(text)} {size:,}" for text, size in zip(texts, sizes, strict=True)])
    notes.append(tr(f"各类的行数：{each}。", f"Rows in each class: {each}."))
    written = levels_of(column, column.distinct).tolist()
    labels = np.array([*written, None], dtype=object)[
        np.searchsorted(column.distinct, column.values)
    ]
    if positive is None:
        return labels, classes[codes]
    value = number(tidy(str(positive)), ".")
    as_text = classes.dtype.kind == "U" or np.isnan(value)
    hits = roles.matching(str(positive), texts) if as_text else np.flatnonzero(classes == value)
    if len(hits) != 1:
        raise refusal(
            f"{name}中没有 {positive!r} 这一类：{each}。",
            f"{positive!r} is not a class of {name}: {each}.",
        )
    one = quote(texts[hits[0]])
    notes.append(tr(f"{one}记为 +1，其余记为 -1。", f"{one} is +1, and the rest are -1."))
    return labels, np.where(codes == hits[0], 1, -1)


def code_features(columns: list[Column], used: Mask, notes: list[str]) -> tuple[Matrix, list[str]]:
    """Every row: numbers as they are, and 0s and 1s for each category that the used rows have."""
    coded = {
        c.name: np.unique(c.values[used & ~np.isnan(c.values)])
        for c in columns
        if c.kind != "numbers"
    }
    if each := listing([f"{quote(name)} ({len(values):,})" for name, values in coded.items()]):
        notes.append(
            tr(f"独热编码，每个取值一列：{each}。", f"One-hot coded, a column a category: {each}.")
        )
        width = len(columns) - len(coded) + sum(map(len, coded.values()))
        check_limits(notes[-1], rows=len(used), columns=width)
    names, vectors = [], []
    for column in columns:
        if column.name in coded:
            names += [f"{column.name}={level}" for level in levels_of(column, coded[column.name])]
            vectors += [column.values == value for value in coded[column.name]]
        else:
            names.append(column.name)
            vectors.append(column.values)
    return np.array(vectors, dtype=np.float64).T, names
