"""Which column is the label, and which would mislead as features."""

import re
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from lessons_lib.datasets.reading.cells import spelling
from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.layout import LIKELY_LABEL, SURE_LABEL
from lessons_lib.datasets.reading.table import Doubt, Table, listing, quote, refusal
from lessons_lib.language import tr

Key = str | int  # a column's name, or its position counted from 0
Keys = Key | Iterable[Key]
MOST_CLASSES = 30  # a column of more whole numbers than this is taken for a measurement
SURE_ID = re.compile(r"(?i:(.*[^a-z])?id|name|unnamed: 0.*)|.*([a-z]I[dD]|[编序学考工证]号|姓名)")
LIKELY_ID = re.compile(r"(?i).*(id|no\.?|nr|num|number|code|index|idx|#|号|码)|row|sample|样本")
DATE_NAME = re.compile(r"(?i)(.*[ _.-])?date|.*日期")  # above 20240115, or Excel's 45306


def matching(wanted: str, texts: list[str]) -> list[int]:
    """Where `wanted` is among the texts. Case and spaces count only if they tell two apart."""
    alike = [i for i, text in enumerate(texts) if spelling(text) == spelling(wanted)]
    return [texts.index(wanted)] if wanted in texts else alike


def positions(columns: list[Column], keys: Keys) -> list[int]:
    """Where the columns with these names or positions are."""
    names, found = [column.name for column in columns], []
    for key in keys if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]:
        if isinstance(key, Integral) and not isinstance(key, bool):
            hits = [int(key) % len(names)] if -len(names) <= int(key) < len(names) else []
        else:
            hits = matching(str(key), names)
        if len(hits) != 1:
            known = listing([f"{j} {quote(name)}" for j, name in enumerate(names)])
            raise refusal(
                f"没有 {key!r} 这一列：{known}。", f"There is no column {key!r}: {known}."
            )
        found += hits
    return found


def is_id(table: Table, columns: list[Column], j: int) -> bool | None:
    """Does column j number the rows? None if a person would have to ask."""
    column = columns[j]
    values, n, heading = column.present, len(column.present), table.headings and table.headings[j]
    if table.label is not None or not n or not column.is_whole:
        return False
    first = not any(len(other.present) for other in columns[:j])
    if SURE_ID.fullmatch(column.name) or (first and heading == ""):  # pandas' index has no heading
        return True
    if column.kind != "numbers" or column.typo or len(columns) < 3:
        return False
    kinds, named = len(column.distinct), bool(LIKELY_ID.fullmatch(column.name))
    steps = np.sign(np.diff(values))
    ordered = abs(steps.sum()) >= 0.8 * abs(steps).sum()  # nine steps in ten go one way
    long = values.min() >= 10_000
    crowded = kinds == n and n * n > 12 * np.ptp(values)  # so many measurements would collide
    serial = (
        ordered and kinds >= (3 if named else 8) and (kinds > 0.8 * n or (long and kinds > n / 9))
    )
    if serial and (
        named
        or (
            not heading
            and (long or values[0] in (0, 1) and crowded or first and np.ptp(values) == n - 1)
        )
    ):
        return True
    if crowded and first and not heading and n > 14 and np.ptp(values) == n - 1:
        return True
    alike = long and np.ptp(values) < values.min() / 10  # 20230117, 20230042
    return None if serial or (n >= 8 and kinds > 0.9 * n and (named or crowded or alike)) else False


def why_no_feature(table: Table, columns: list[Column], j: int) -> str | None:
    """Why a column would mislead as a feature, if it surely would."""
    column = columns[j]
    if not len(column.present):
        return tr("空列", "empty")
    if column.kind == "dates" or (DATE_NAME.fullmatch(column.name) and column.present[0] > 9999):
        return tr("日期或时间", "dates or times")
    if column.kind == "names" or is_id(table, columns, j):
        return tr("编号或名称", "ids or names")
    if column.kind == "categories" and len(column.distinct) == 1:
        return tr("只有一个取值", "a single category")
    return tr("多半是空的", "mostly empty") if is_mostly_empty(columns, j) else None


def is_mostly_empty(columns: list[Column], j: int) -> bool:
    filled = 2 * len(columns[j].present)
    return filled < len(columns[j].values) and any(filled < len(c.present) for c in columns)


def can_be_label(column: Column) -> bool:
    """Does the column hold a few values that repeat?"""
    if column.kind != "numbers":
        return column.kind == "categories" and len(column.distinct) > 1
    if len(np.unique(column.present[:200])) > MOST_CLASSES:
        return False
    kinds, n = len(column.distinct), len(column.present)
    return kinds == 2 or (
        2 < kinds <= min(MOST_CLASSES, max(n // 2, min(3, n - 1))) and column.is_whole
    )


def find_label(table: Table, columns: list[Column], dropped: list[int]) -> int:
    """The column that is headed as the label, or else the last, if no other has as good a claim."""
    live = [j for j, column in enumerate(columns) if j not in dropped and len(column.present)]
    if table.label is not None:
        return table.label
    if len(live) < 2:
        raise refusal(
            "至少要有两列数据。请检查文件的分隔符。",
            "At least two columns are needed. Check the file's separator.",
        )
    last, names = live[-1], [column.name for column in columns]
    others = [
        j
        for j in live[:-1]
        if can_be_label(columns[j]) and not SURE_ID.fullmatch(names[j]) and not columns[j].amounts
    ]
    fits = can_be_label(columns[last]) or (columns[last].typo and len(columns[last].distinct) < 5)
    candidates = [*others, last] if fits else others
    # After "x", a "y" is a coordinate.
    worded = [
        j for j in candidates if [name.lower() for name in names[j - 1 : j + 1]] != ["x", "y"]
    ]
    claims = [j for j in worded if SURE_LABEL.fullmatch(names[j])] or [
        j for j in worded if LIKELY_LABEL.fullmatch(names[j])
    ]
    signs = [
        j
        for j in candidates
        if columns[j].levels is not None or set(columns[j].distinct) <= {-1, 0, 1}
    ]
    if fits and table.headings is None and live[0] in signs and last not in signs:
        claims = [live[0]]  # some files put the label first
    if fits and (last in claims or not others or not (claims or is_mostly_empty(columns, last))):
        return last
    if not fits and len(claims or others) == 1:
        return (claims or others)[0]
    question = tr("哪一列是类标记？", "Which column is the label?")
    if not candidates:
        question = (
            tr(
                "没有哪一列像类标记（少数几个反复出现的值）。",
                "No column looks like a label, with a few values that repeat. ",
            )
            + question
        )
    offered = list(dict.fromkeys([*claims, *candidates[::-1]] or [last]))[:12]
    raise Doubt(question, [(quote(names[j]), "label", names[j]) for j in offered])
