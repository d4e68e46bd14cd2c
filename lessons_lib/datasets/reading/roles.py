"""Which column is the label, and which would mislead as features."""

import re
from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral

import numpy as np

from lessons_lib.datasets.reading.cells import spelling, tidy
from lessons_lib.datasets.reading.columns import Column, judge
from lessons_lib.datasets.reading.layout import LIKELY_LABEL, SURE_LABEL
from lessons_lib.datasets.reading.table import DataError, Doubt, Keys, Options, Table
from lessons_lib.datasets.reading.words import listing
from lessons_lib.language import tr

MOST_CLASSES = 30  # a column of more whole numbers than this is taken for a measurement
SURE_ID = re.compile(r"(?i:(.*[^a-z])?id|name|unnamed: 0.*)|.*([a-z]I[dD]|[编序学考工证]号|姓名)")
LIKELY_ID = re.compile(r"(?i).*(id|no\.?|nr|num|number|code|index|idx|#|号|码)|row|sample|样本")
DATE_NAME = re.compile(r"(?i)(.*[ _.-])?date|.*日期")  # above 20240115, or Excel's 45306


def read_columns(table: Table, options: Options) -> list[Column]:
    """Name and judge each column, and mark those that are no features, or may not be."""
    blank = {tidy(str(word)) for word in np.ravel(options.blank)}
    columns: dict[str, Column] = {}
    for j, (_, cells) in enumerate(table.cells.items()):
        name = " ".join(table.headings[j].split() if table.headings else []) or f"col{j + 1}"
        while name in columns:
            name += f" ({j + 1})"
        columns[name] = Column(name, j, cells)
        judge(columns[name], table.decimal, blank, j in table.nominal)
    live = [column for column in columns.values() if column.present.size]
    most = max((column.present.size for column in live), default=0)
    for column in columns.values():
        if not column.present.size:
            column.unfit = tr("空列", "empty")
        elif column.kind == "dates" or (
            DATE_NAME.fullmatch(column.name) and column.present[0] > 9999
        ):
            column.unfit = tr("日期或时间", "dates or times")
        elif column.kind == "names" or (verdict := is_id(column, table, live)):
            column.unfit = tr("编号或名称", "ids or names")
        elif column.kind == "categories" and len(column.distinct) == 1:
            column.unfit = tr("只有一个取值", "a single category")
        elif 2 * column.present.size < most:
            column.unfit = tr("多半是空的", "mostly empty")
        elif verdict is None:
            question = tr(f"{column}的值像编号。", f"The values of {column} look like an id's.")
            drop = (tr("是编号，不用", "an id: leave it out"), "drop", [column.name])
            keep = (tr("是量出来的，作特征", "a measurement: use it"), "keep", [column.name])
            column.query = Doubt(question, [drop, keep])
    return list(columns.values())


def is_id(column: Column, table: Table, live: list[Column]) -> bool | None:
    """Does the column number the rows? None if a person would have to ask."""
    if table.label is not None or not column.is_whole:
        return False
    first, heading = column is live[0], table.headings[column.position] if table.headings else None
    if SURE_ID.fullmatch(column.name) or (first and heading == ""):  # pandas' index has no heading
        return True
    if column.kind != "numbers" or column.typo or len(live) < 3:
        return False
    values = column.present
    worded, long = bool(LIKELY_ID.fullmatch(column.name)), values.min() >= 10_000
    n, span = values.size, np.ptp(values)
    if span < n / 10:  # too few values
        return False
    kinds, steps = column.distinct.size, np.sign(np.diff(values))
    ordered = abs(steps.sum()) >= 0.8 * abs(steps).sum()  # nine steps in ten go one way
    serial = ordered and kinds >= (3 if worded else 8) and kinds > (0.1 if long else 0.8) * n
    counter = kinds == n == span + 1 and (first or values.min() in (0, 1))
    if (serial and worded) or (not heading and (serial and long or counter and (serial or n > 14))):
        return True
    crowded = kinds == n and n * n > 12 * span  # so many measurements would collide
    alike = long and span < values.min() / 10  # 20230117, 20230042
    return None if serial or (kinds > max(7, 0.9 * n) and (worded or crowded or alike)) else False


def matching(wanted: str, texts: list[str]) -> list[int]:
    """Where `wanted` is among the texts. Case and spaces count only if they tell two apart."""
    if wanted in texts:
        return [texts.index(wanted)]
    return [i for i, text in enumerate(texts) if spelling(text) == spelling(wanted)]


def named(columns: list[Column], keys: Keys) -> list[Column]:
    """The columns with these names or positions."""
    names, found = [column.name for column in columns], []
    for key in keys if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]:
        if isinstance(key, Integral) and not isinstance(key, bool):
            hits = [int(key)] if -len(names) <= int(key) < len(names) else []
        else:
            hits = matching(str(key), names)
        if len(hits) != 1:
            known = listing([f"{column.position} {column}" for column in columns])
            raise DataError.saying(
                f"没有 {key!r} 列：{known}。", f"There is no column {key!r}: {known}."
            )
        found.append(columns[hits[0]])
    return found


def can_be_label(column: Column) -> bool:
    """Does the column hold a few values that repeat?"""
    if column.kind != "numbers":
        return column.kind == "categories" and column.distinct.size > 1
    if np.unique(column.present[:200]).size > MOST_CLASSES:
        return False
    kinds, n = column.distinct.size, column.present.size
    most = min(MOST_CLASSES, max(n // 2, min(3, n - 1)))
    return kinds == 2 or (2 < kinds <= most and column.is_whole)


def is_sorted(column: Column) -> bool:
    """Do the rows of each value stand together, as in a file that is sorted by class?"""
    runs = int(np.count_nonzero(np.diff(column.present))) + 1
    return runs == len(column.distinct) < len(column.present) / 4


def is_signs(column: Column) -> bool:
    return column.kind == "numbers" and set(column.distinct) <= {-1, 0, 1}


def find_label(table: Table, columns: list[Column], options: Options) -> Column:
    """The last column, unless another has a better claim to be the label."""
    dropped = named(columns, options.drop)
    if (key := table.label if options.label is None else options.label) is not None:
        if (label := named(columns, key)[0]) in dropped:
            raise DataError.saying(
                f"类标记{label}不能去掉。", f"The label {label} cannot be dropped."
            )
        return label
    if len(live := [c for c in columns if c not in dropped and c.present.size]) < 2:
        raise DataError.saying(
            "至少要有两列。请检查分隔符。", "Needs two columns. Check the separator."
        )
    *rest, last = live
    others = [c for c in rest if can_be_label(c) and not c.query and not SURE_ID.fullmatch(c.name)]
    fits = can_be_label(last) or (last.typo and last.distinct.size < 5)
    candidates = [*others, last] if fits else others
    coordinates = [y for x, y in pairwise(rest) if (x.name + y.name).lower() == "xy"]
    worded = [c for c in candidates if LIKELY_LABEL.fullmatch(c.name) and c not in coordinates]
    claims = [column for column in worded if SURE_LABEL.fullmatch(column.name)] or worded
    if not fits and len(claims or others) == 1:
        return (claims or others)[0]
    first = next((column for column in live if not column.unfit), last)
    if not claims and first in others:  # some files put the label first
        signs = is_signs(first) and not is_signs(last) and (table.headings or last.levels is None)
        words = not table.headings and first.kind != last.kind == "numbers" and not is_signs(last)
        claims = [first] if signs or words or (is_sorted(first) and not is_sorted(last)) else []
    if fits and (last in claims or not others or not (claims or last.unfit)):
        return last
    question = tr("哪一列是类标记？", "Which column is the label?")
    if not candidates:
        question += tr("没有哪一列只含少数几个值。", " No column has a few values that repeat.")
    offered = list(dict.fromkeys([*claims, *reversed(candidates)] or [last]))[:12]
    raise Doubt(question, [(str(column), "label", column.name) for column in offered])
