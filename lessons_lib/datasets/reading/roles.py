"""Which column is the label, and which would mislead as features."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np
import pandas as pd

from lessons_lib.datasets.reading.cells import spelling, tidy
from lessons_lib.datasets.reading.columns import Column, judge
from lessons_lib.datasets.reading.layout import LIKELY_LABEL, SURE_LABEL
from lessons_lib.datasets.reading.messages import DataError, Doubt, listing
from lessons_lib.datasets.reading.table import RawTable
from lessons_lib.language import tr

ColumnKey = str | int  # a column's name, or its position counted from 0
Keys = ColumnKey | Iterable[ColumnKey]
MOST_CLASSES = 30  # a column of more whole numbers than this is taken for a measurement
SURE_ID = re.compile(r"(?i:(.*[^a-z])?id|name|unnamed: 0.*)|.*([a-z]I[dD]|[编序学考工证]号|姓名)")
LIKELY_ID = re.compile(r"(?i).*(id|no\.?|nr|num|number|code|index|idx|#|号|码)|row|sample|样本")
SEX = re.compile(r"(?i)sex|gender|性别")
SELDOM_LABEL = re.compile(SEX.pattern + r"|.*\d")  # x1, x2, … are features
DATE_NAME = re.compile(r"(?i)(.*[ _.-])?date|.*日期")  # above 20240115, or Excel's 45306


def read_columns(table: RawTable, blank: Sequence[str]) -> list[Column]:
    """Name and judge each column, and mark those that are no features, or may not be."""
    words = {tidy(str(word)) for word in np.ravel(blank)}
    columns: dict[str, Column] = {}
    for j, (_, cells) in enumerate(table.cells.items()):
        name = " ".join(table.headings[j].split() if table.headings else []) or f"col{j + 1}"
        while name in columns:
            name += f" ({j + 1})"
        columns[name] = Column(name, j, cells)
        judge(columns[name], table.decimal, words, j in table.nominal)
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
            question = f"{column}的值像编号。", f"The values of {column} look like an id's."
            column.query = Doubt(*question, [("drop", [column.name]), ("keep", [column.name])])
    return list(columns.values())


def is_id(column: Column, table: RawTable, live: list[Column]) -> bool | None:
    """Does the column number the rows? None if a person would have to ask."""
    if table.label is not None or not column.is_whole:
        return False
    first, heading = column is live[0], table.headings[column.position] if table.headings else None
    too_long = column.cells.dtype.kind != "f" and column.sample.min() >= 1e15  # an identity card's
    if SURE_ID.fullmatch(column.name) or too_long or (first and heading == ""):  # pandas' index
        return True
    if column.kind != "numbers":  # P1, P1, P2, P2, …
        numbered = not column.query and re.fullmatch(r"\D+\d+", str(column.cells.iloc[0]))
        return None if numbered and runs(column) == column.distinct.size >= 8 else False
    values, worded = column.sample, bool(LIKELY_ID.fullmatch(column.name))
    n, span, least = values.size, np.ptp(values), values.min()
    long = least >= 10_000
    if column.typo or span < n / 10 or (len(live) < 3 and not (long or worded)):
        return False
    counts, steps = np.unique(values, return_counts=True)[1], np.sign(np.diff(values))
    kinds, ordered = len(counts), abs(steps.sum()) >= 0.8 * abs(steps).sum()  # 9 in 10 go one way
    even = np.count_nonzero(steps) < kinds and counts.min() == counts.max()  # 1, 1, 2, 2, …
    varied = even or kinds > (0.1 if long else 0.8) * n
    serial = ordered and varied and kinds >= (3 if worded else 5 if long else 8)
    counter = kinds == n and np.ptp(column.present) + 1 == column.present.size
    counter &= first or column.present.min() in (0, 1)
    unnamed = not (heading and table.is_headed)
    if (serial and worded) or (unnamed and (serial and long or counter and (serial or n > 14))):
        return True
    crowded = kinds == n and n * n > 12 * span  # so many measurements would collide
    alike = long and span < (least if least > 1e10 else least / 10)  # 20230117; a phone's number
    alike |= unnamed and first and np.median(values) > 1e6
    return None if serial or (kinds > max(7, 0.9 * n) and (worded or crowded or alike)) else False


def matching(wanted: str, texts: list[str]) -> list[int]:
    """Where `wanted` is among the texts. Case and spaces count only if they tell two apart."""
    if wanted in texts:
        return [texts.index(wanted)]
    return [i for i, text in enumerate(texts) if spelling(text) == spelling(wanted)]


def look_up(columns: list[Column], keys: Keys) -> list[Column]:
    """The columns with these names or positions."""
    names, found = [column.name for column in columns], []
    for key in keys if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]:
        if isinstance(key, Integral) and not isinstance(key, bool):
            hits = [int(key)] if -len(names) <= int(key) < len(names) else []
        else:
            hits = matching(str(key), names)
        if len(hits) != 1:
            known = listing([f"{column.position} {column}" for column in columns])
            raise DataError(f"没有 {key!r} 列：{known}。", f"There is no column {key!r}: {known}.")
        found.append(columns[hits[0]])
    return found


def can_be_label(column: Column) -> bool:
    """Does the column hold a few values that repeat?"""
    if column.kind != "numbers":
        return column.kind == "categories" and column.distinct.size > 1
    kinds, n = column.variety, column.present.size
    most = min(MOST_CLASSES, max(n // 2, min(3, n - 1)))
    return kinds == 2 or (2 < kinds <= most and column.is_whole)


def runs(column: Column) -> int:
    """How many stretches of equal values it has: one for each value, if it sorts the rows."""
    return int(np.count_nonzero(np.diff(column.present))) + 1


def separation(column: Column, live: list[Column]) -> float:
    """The largest share of any measurement's variance that lies between this column's values."""
    step = len(column.values) // 1000 + 1
    measured = (pd.Series(c.values[::step]) for c in live[:30] if not can_be_label(c))
    means = ((x.groupby(column.values[::step]).transform("mean"), x) for x in measured)
    return max((mean.var() / x.var() for mean, x in means if x.var() > 0), default=0)


def is_rival(column: Column, live: list[Column], headed: bool) -> bool:
    """Do its values look as much like labels as the last column's? Some files put them first."""
    last, fit = live[-1], [c for c in live if not c.unfit]
    k, most, n = column.variety, last.variety, column.present.size
    if 2 * k > n or (headed and SELDOM_LABEL.fullmatch(column.name)):
        return False
    if headed and SEX.fullmatch(last.name):
        return True
    if last.kind == "numbers" and k <= 3 < most:  # the last may be an age, or a count
        return True
    if len(fit) < 2 or column is not fit[0]:
        return False
    if runs(column) == k < n / 4 and runs(last) > most:
        return True
    own, beside, final = (set(c.meanings(c.distinct[:MOST_CLASSES])) for c in (*fit[:2], last))
    if final == {-1, 1} or own == beside or (not headed and column.kind == "numbers" != last.kind):
        return False
    if k == most and all(map(can_be_label, fit)):  # among categories, as a party before its votes
        return beside == final
    return k <= most or (n > 10 * k and separation(column, fit) > 0.2 + 2 * separation(last, fit))


def find_label(
    table: RawTable, columns: list[Column], key: ColumnKey | None, drop: Keys = ()
) -> Column:
    """The last column, unless another has a claim to be the label, by its heading or its values."""
    dropped = look_up(columns, drop)
    if (key := table.label if key is None else key) is not None:
        if (label := look_up(columns, key)[0]) in dropped:
            raise DataError(f"类标记{label}不能去掉。", f"The label {label} cannot be dropped.")
        return label
    if len(live := [c for c in columns if c not in dropped and c.present.size]) < 2:
        raise DataError("至少要有两列。请检查分隔符。", "Needs two columns. Check the separator.")
    *rest, last = live
    if SURE_LABEL.fullmatch(last.name) and last.variety == 1:
        return last  # to be refused for its one class
    others = [c for c in rest if can_be_label(c) and not c.query and not SURE_ID.fullmatch(c.name)]
    fits = can_be_label(last) or (last.typo and last.distinct.size < 5)
    candidates = [*others, last] if fits else others
    coordinates = [y for x, y in pairwise(rest) if (x.name + y.name).lower() == "xy"]
    worded = [c for c in candidates if LIKELY_LABEL.fullmatch(c.name) and c not in coordinates]
    claims = [column for column in worded if SURE_LABEL.fullmatch(column.name)] or worded
    if not fits and len(claims or others) == 1:
        return (claims or others)[0]
    if not claims:
        claims = [column for column in others if is_rival(column, live, table.is_headed)]
    if fits and (last in claims or not others or not (claims or last.unfit)):
        return last
    question = tr("哪一列是类标记？", "Which column is the label?")
    if not candidates:
        question += tr("没有哪一列只含少数几个值。", " No column has a few values that repeat.")
    offered = list(dict.fromkeys([*claims[:6], *reversed(candidates)] or [last]))[:12]
    raise Doubt(question, answers=[("label", column.name) for column in offered])
