"""A table's cells to columns of known kind: numbers, categories, names or dates."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from lessons_lib.checks import Indices, Vector
from lessons_lib.datasets.reading.cells import (
    BLANK,
    MISSING,
    as_text,
    marks,
    number,
    spelling,
    tidy,
)
from lessons_lib.datasets.reading.table import Answer, Doubt, Table, listing, quote, refusal
from lessons_lib.language import tr

DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?"
    r"|\d\d?[-/. ](\d\d?|[A-Z][a-z]{2})[-/. ]\d\d+|\d\d?:\d\d)([日 T:].*)?"
)
AMOUNT = re.compile(r"([^\w\s]{1,2}|约)? ?\.?\d[\d.,]*+ ?(\D{0,12}\d?|[/±×].*)")  # 50kg, ¥3, 1/2
RANK = re.compile(r"\d+(st|nd|rd|th|年?[班级类组等期型号])|\d*(\+| ?more|以上)|[<>≤≥]=?\d+")
TOTAL = re.compile(r"(grand)?totals?|sum|mean|average|合计|总计|总和|平均值?|均值")


@dataclass
class Column:
    """One column. `values` are its numbers, or indices into `levels`; NaN is a missing cell."""

    name: str
    kind: Literal["numbers", "categories", "names", "dates"]
    values: Vector
    levels: Any = None
    notes: list[str] = field(default_factory=list)
    typo: Doubt | None = None  # raised only if the column is used
    amounts: Doubt | None = None  # raised if it is a feature, and nobody asked to keep it

    @cached_property
    def present(self) -> Vector:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.present % 1 == 0).all())

    @cached_property
    def distinct(self) -> Vector:
        return np.unique(self.present)


def judge_columns(table: Table, blank: Iterable[str] = ()) -> list[Column]:
    """Name each column and decide what it holds. A last row of totals is cut from the table."""
    if table.cells.empty:
        raise refusal(
            "文件里没有数据行。请检查内容和分隔符。",
            "The file has no rows of data. Check it and its separator.",
        )
    first, row = table.cells.iloc[:, 0], table.cells.index[-1]
    if TOTAL.fullmatch(spelling(str(first[row]))) and first.eq(first[row]).sum() == 1 < len(first):
        table.cells = table.cells.iloc[:-1]
        table.notes.append(tr(f"第 {row} 行是汇总，已跳过。", f"Skipped as a summary: row {row}."))
    blanks = {tidy(str(word)) for word in ([blank] if isinstance(blank, str) else blank)}
    columns: dict[str, Column] = {}
    for j, (_, cells) in enumerate(table.cells.items()):
        name = " ".join(table.headings[j].split() if table.headings else []) or f"col{j + 1}"
        while name in columns:
            name += f" ({j + 1})"
        columns[name] = judge(cells, name, j, table, blanks)
    return list(columns.values())


def mostly(test: Callable[[str], object], words: list[str]) -> bool:
    """Do most of the words pass the test? Fifty or so are tried."""
    some = words[:: len(words) // 50 + 1]
    return 2 * sum(bool(test(word)) for word in some) > len(some)


def judge(cells: pd.Series, name: str, j: int, table: Table, blanks: set[str]) -> Column:
    """Decide what column j holds."""
    if cells.dtype.kind in "iuf" and not blanks and not np.isinf(cells).any():
        return Column(name, "numbers", cells.to_numpy(np.float64, na_value=np.nan))
    codes, distinct = pd.factorize(cells)  # a missing cell has the code -1
    counts = np.bincount(codes + 1)[1:]

    def spread(per_text: Any) -> Vector:
        return np.append(np.asarray(per_text, dtype=np.float64), np.nan)[codes]

    # The first words show dates and names, which are too many to look at one by one.
    words = [
        w for w in map(tidy, map(as_text, distinct[:1000])) if w not in MISSING and w not in blanks
    ]
    is_date, is_amount = mostly(DATE.fullmatch, words), mostly(AMOUNT.fullmatch, words)
    kinds, n = len(set(map(spelling, words))) + len(distinct[1000:]), counts.sum()
    differ = (kinds == n > 3 or kinds > max(20, n / 2)) and j not in table.nominal
    if is_date or (differ and not is_amount and mostly(lambda word: not marks(word), words)):
        return Column(name, "dates" if is_date else "names", spread(range(len(counts))), distinct)

    written = [as_text(cell) for cell in distinct.tolist()]
    texts = ["" if text in blanks else text for text in map(tidy, written)]
    if words and all(text in MISSING or text.lower() in ("true", "false") for text in texts):
        truth = [np.nan if text in MISSING else text.lower() == "true" for text in texts]
        return Column(name, "numbers", spread(truth), np.array([False, True]))
    numbers, unsure = read_numbers(texts, counts, table.decimal)
    good = np.isfinite(numbers)
    odd = ~good & ~np.isin(np.array(texts, dtype=object), list(MISSING))

    def doubt(bad: Any, zh: str, en: str, answers: list[Answer]) -> Doubt:
        rows, text = cells.index[spread(bad) == 1], quote(texts[np.argmax(bad)])
        where = tr(f"第 {rows[0]} 行，第 {j + 1} 列", f"Row {rows[0]}, column {j + 1} ") + quote(
            name
        )
        more = listing(rows[1:].tolist(), 5)
        likewise = more and tr(f"第 {more} 行也是如此。", f" Likewise row {more}.")
        drop = (tr("不用这一列", "leave the column out"), "drop", [name])
        return Doubt(where + tr(f"：{text}{zh}", f": {text} {en}") + likewise, [*answers, drop])

    ranks = all(
        RANK.fullmatch(texts[i]) and (counts[i] > 2 or not good.any()) for i in np.flatnonzero(odd)
    )
    if odd.any():
        numeric = not (ranks and len(texts) <= 20) and (
            counts @ good >= counts @ odd or good.sum() > odd.sum()
        )
    else:  # 1 and "None", or "NA" and "-", are two classes
        numeric = good.sum() > 1 or len(set(texts) - BLANK) < 2
    if not numeric:
        column = categories(
            name, [w if t not in BLANK else "" for w, t in zip(written, texts, strict=True)], counts
        )
        column.values = spread(column.values)
        if is_amount and odd.any() and not ranks and j not in table.nominal:
            keep = (tr("当作类别", "take them as categories"), "keep", [name])
            column.amounts = doubt(
                odd,
                "不是数。请在文件里去掉单位或符号。",
                "is not a number. Remove units and signs from the file.",
                [keep],
            )
        return column
    column = Column(name, "categories" if j in table.nominal else "numbers", spread(numbers))
    if odd.any():
        found = [texts[i] for i in np.flatnonzero(odd)[:5]]
        gaps = (tr(f"{listing(found)} 表示缺失", f"{listing(found)} means missing"), "blank", found)
        column.typo = doubt(
            odd, "不是数，请改正文件。", "is not a number. Correct the file.", [gaps]
        )
    elif unsure.any():
        point = (tr("小数点是 .", "the decimal mark is a point"), "decimal", ".")
        comma = (tr("小数点是 ,", "it is a comma"), "decimal", ",")
        column.typo = doubt(
            unsure,
            "是小数，还是分了千位？",
            "could be a decimal or grouped thousands.",
            [] if table.decimal else [point, comma],
        )
    return column


def read_numbers(texts: list[str], counts: Indices, decimal: str | None) -> tuple[Vector, Any]:
    """Each text's value under the decimal mark that suits most cells, and which are unsure."""
    if all(text.isdecimal() and len(text) < 99 for text in texts):
        return np.array(texts, dtype=np.float64), np.zeros(len(texts), dtype=bool)
    point, comma = (np.array([number(text, mark) for text in texts]) for mark in ".,")
    lead = counts @ np.isfinite(comma) - counts @ np.isfinite(point)
    numbers = comma if lead > 0 or (lead == 0 and decimal == ",") else point
    unsure = (point != comma) & np.isfinite(point + comma)  # 1,234 or 1.234
    rest = abs(numbers[np.isfinite(numbers) & ~unsure]).max(initial=0)
    if lead == 0 and decimal is None:
        return numbers, unsure & (rest >= 100 or any("," in text for text in texts))
    return numbers, unsure & (abs(numbers) >= 1000) & (0 < rest < 100)  # "5,123" beside 4.9


def categories(name: str, texts: list[str], counts: Indices) -> Column:
    """A column with a value for each text. Spellings of one word take the commonest."""
    texts = [unicodedata.normalize("NFC", " ".join(text.split())) for text in texts]
    keys = list(map(spelling, texts))
    if len(set(keys) - {""}) == 1:  # "A" and "a", and nothing else: the case is the class
        keys = texts
    usual = {keys[i]: texts[i] for i in np.argsort(-counts, kind="stable")[::-1] if keys[i]}
    level = {text: k for k, text in enumerate(sorted(usual.values()))}
    values = np.array([level[usual[key]] if key else np.nan for key in keys])
    column = Column(name, "categories", values, np.array(list(level), dtype=object))
    if merged := listing(
        [
            f"{quote(t)} → {quote(usual[k])}"
            for t, k in zip(texts, keys, strict=True)
            if k and t != usual[k]
        ]
    ):
        column.notes.append(
            tr(f"{quote(name)}列统一了写法：{merged}。", f"Spellings in {quote(name)}: {merged}.")
        )
    return column
