"""A table's cells to columns of known kind: numbers, categories, names or dates."""

import re
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib.checks import Indices, Mask, Vector
from lessons_lib.datasets.cells import (
    BLANK,
    NO_NUMBER,
    is_missing,
    marks,
    may_be_thousands,
    number,
    spelling,
    tidy,
)
from lessons_lib.datasets.table import DataError, Table, listing, quote
from lessons_lib.language import tr

DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d+|\d\d?:\d\d)([日 T:].*)?"
)
WITH_UNIT = re.compile(r"[$¥€£￥(]?[+-]?\.?\d[\d.,]*+\D{0,5}")
OPEN_RANGE = re.compile(r"\d*(\+| ?more|以上)|[<>≤≥]=?\d+")  # the "3+" of 0, 1, 2, 3+
TOTAL = re.compile(r"(grand)?totals?|sum|mean|average|合计|总计|总和|平均值?|均值")


@dataclass
class Column:
    """One column. `values` are its numbers, or indices into `levels`; NaN is a missing cell."""

    name: str
    kind: Literal["numbers", "categories", "names", "dates"]
    values: Vector
    levels: NDArray[Any] | None = None
    notes: list[str] = field(default_factory=list)
    typo: str | None = None  # raised only if the column is used
    heading: str = ""  # what the file calls it, which may be nothing

    @cached_property
    def missing(self) -> Mask:
        return np.isnan(self.values)

    @cached_property
    def present(self) -> Vector:
        return self.values[~self.missing] if self.missing.any() else self.values

    @cached_property
    def coded(self) -> tuple[Indices, Vector]:
        """Each cell's index among the distinct values (-1 if missing), and those values, sorted."""
        return pd.factorize(self.values, sort=True)


@dataclass
class Columns:
    """A table's columns, the file's row number of each of their cells, and the notes so far."""

    columns: list[Column]
    rows: Indices
    notes: list[str]
    headed: bool
    label: int | None


def judge_columns(table: Table) -> Columns:
    """Name each column and decide what it holds."""
    cells, notes = table.cells, list(table.notes)
    if cells.empty:
        raise DataError.saying("文件里没有数据行。", "The file has no rows of data.")
    word = spelling(str(cells.iat[-1, 0]))
    if (
        TOTAL.fullmatch(word)
        and len(cells) > 2
        and cells.iloc[:, 0].eq(cells.iat[-1, 0]).sum() == 1
    ):
        row, cells = cells.index[-1], cells.iloc[:-1]
        notes.append(tr(f"第 {row} 行是汇总，已跳过。", f"Skipped as a summary: row {row}."))
    columns, taken = [], set()
    for j, (_, series) in enumerate(cells.items()):
        heading = " ".join(table.names[j].split()) if table.names else ""
        name = heading or f"col{j + 1}"
        while name in taken:
            name += f" ({j + 1})"
        taken.add(name)
        column = judge(series, name, j, table.decimal)
        column.heading = heading
        if j in table.nominal and column.kind == "numbers":
            codes, levels = column.coded
            values = np.where(codes < 0, np.nan, codes)
            column = Column(name, "categories", values, plain(levels), [], column.typo, heading)
        columns.append(column)
    return Columns(columns, cells.index.to_numpy(), notes, table.names is not None, table.label)


def plain(numbers: Vector) -> NDArray[Any]:
    """Whole numbers as integers, so that a label prints as 1 and not as 1.0."""
    whole = (abs(numbers) < 2**53).all() and (numbers == np.round(numbers)).all()
    return numbers.astype(np.int64) if whole else numbers


def judge(cells: pd.Series, name: str, position: int, decimal: str | None) -> Column:
    """Decide what one column holds. Each distinct text is looked at once."""
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(np.float64, na_value=np.nan)
        if not np.isinf(values).any():
            return Column(name, "numbers", values)
    if cells.dtype == object and not all(isinstance(cell, Hashable) for cell in cells.iloc[:100]):
        cells = cells.map(str)  # a DataFrame's cells may be lists
    known = cells.iloc[:1000] if cells.iloc[:1000].count() == 1000 else cells.dropna().iloc[:1000]
    sample = [tidy(str(cell)) for cell in known.unique()]
    words = [text for text in sample if not is_missing(text)]
    some, kinds = words[:: len(words) // 50 + 1], len(set(map(spelling, words)))
    dates = 2 * sum(bool(DATE.fullmatch(word)) for word in some) > len(some)
    measured = 2 * sum(bool(marks(w) or WITH_UNIT.fullmatch(w)) for w in some) > len(some)
    own = kinds == len(known) > 3 or (kinds > 20 and 2 * kinds > len(known))
    if dates or (own and not measured and 2 * sum(map(bool, map(marks, some))) < len(some)):
        values = np.where(cells.isna(), np.nan, np.arange(len(cells)))
        return Column(name, "dates" if dates else "names", values, cells.to_numpy(object))

    codes, distinct = pd.factorize(cells)  # a missing cell has the code -1
    counts, texts = np.bincount(codes + 1)[1:], [tidy(str(cell)) for cell in distinct]

    def spread(per_text: Any) -> Vector:
        return np.append(np.asarray(per_text, dtype=np.float64), np.nan)[codes]

    if words and {text.lower() for text in texts if not is_missing(text)} <= {"true", "false"}:
        truth = [np.nan if is_missing(text) else text.lower() == "true" for text in texts]
        return Column(name, "numbers", spread(truth), np.array([False, True]))

    point, comma = (np.array([number(text, mark) for text in texts]) for mark in ".,")
    lead = counts @ np.isfinite(comma) - counts @ np.isfinite(point)
    numbers = comma if lead > 0 or (lead == 0 and decimal == ",") else point
    good, gap = np.isfinite(numbers), np.array([is_missing(text) for text in texts], dtype=bool)
    odd = ~good & ~gap
    numeric = counts @ good >= counts @ odd or good.sum() > odd.sum()
    numeric |= measured and (
        len(words) > 20 or any(re.search(r"[.,]\d|^[$¥€£￥]", w) for w in words)
    )
    if odd.any():
        ranges = zip(np.array(texts, object)[odd], counts[odd], strict=True)
        numeric &= len(texts) > 10 or not all(OPEN_RANGE.fullmatch(t) and n > 2 for t, n in ranges)
    elif good.sum() < 2:  # the classes 1 and "None", or "NA" and "-"
        numeric = not any(text in NO_NUMBER for text in texts) or len(texts) < 2
    if not numeric:
        shown = [unicodedata.normalize("NFC", " ".join(str(cell).split())) for cell in distinct]
        indices, levels, notes = categories(shown, counts, name)
        return Column(name, "categories", spread(indices), levels, notes)

    column = Column(name, "numbers", spread(np.where(good, numbers, np.nan)))
    doubt = good & (point != comma) & np.isfinite(point + comma)  # 1,234 or 1.234
    if lead == 0 and decimal is None:
        doubt &= may_be_thousands(texts) or any("," in text for text in texts)
    else:  # one "5,123" among numbers near 5 is a slip, not five thousand
        rest = abs(numbers[good & ~doubt])
        doubt &= (abs(numbers) >= 1000) & (0 < rest.max(initial=0) < 100)
    if (bad := odd if odd.any() else doubt).any():
        where = np.flatnonzero(spread(bad) == 1)
        row, text = cells.index[where[0]], quote(texts[codes[where[0]]])
        at = tr(
            f"第 {row} 行，第 {position + 1} 列{quote(name)}：{text}",
            f"Row {row}, column {position + 1} {quote(name)}: {text}",
        )
        fault = tr("不是数。", " is not a number.")
        if not odd.any():
            fault = tr("是小数，还是分了千位的整数？", " could be a decimal or grouped thousands.")
        if len(where) > 1:
            more = listing(cells.index[where[1:]].tolist(), 5)
            fault += tr(f"第 {more} 行也是如此。", f" Likewise row {more}.")
        column.typo = at + fault
        column.values[where] = 0  # not missing, and never used
    return column


def categories(texts: list[str], counts: Indices, name: str) -> tuple[Any, Any, list[str]]:
    """Each text's level, the levels, and notes. Spellings of one word take the commonest."""
    keys = [None if tidy(text) in BLANK else spelling(text) for text in texts]
    if len(set(keys) - {None}) == 1:  # "A" and "a", and nothing else: the case is the class
        keys = [key and text for key, text in zip(keys, texts, strict=True)]
    forms: dict[str, dict[str, None]] = {key: {} for key in sorted(filter(None, keys))}
    for i in np.argsort(-counts, kind="stable"):
        if key := keys[i]:
            forms[key][texts[i]] = None
    notes = []
    for usual, *others in forms.values():
        it, rest, where = quote(usual), listing([quote(other) for other in others]), quote(name)
        if others:
            notes.append(
                tr(f"{where}列：{rest}按{it}处理。", f"In {where}, {rest} is read as {it}.")
            )
        if usual in NO_NUMBER and usual != "-":
            notes.append(
                tr(
                    f"{where}列：{it}是一个取值，不是缺失。",
                    f"In {where}, {it} is a value, not a missing cell.",
                )
            )
    level = {key: i for i, key in enumerate(forms)}
    levels = np.array([next(iter(spellings)) for spellings in forms.values()], dtype=object)
    return [level[key] if key else np.nan for key in keys], levels, notes[:10]
