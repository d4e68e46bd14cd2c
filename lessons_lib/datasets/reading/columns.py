"""A table's cells to columns of known kind: numbers, categories, names or dates."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from lessons_lib.checks import Indices, Mask, Vector
from lessons_lib.datasets.reading import cells as cell
from lessons_lib.datasets.reading.messages import Answer, Doubt, Notes, listing, quote

DAY = r"\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/. ](\d\d?|[A-Z][a-z]{2})[-/. ]\d\d+"
DATE = re.compile(rf"({DAY}|\d\d?:\d\d)([日 T:].*)?")
AMOUNT = re.compile(  # 50kg, ¥12, 1米75, 120/80; but not the range 10-19
    r"([^\w\s]{1,2}|约|第|RMB|[A-Z]{3} )? ?\.?\d[\d.,]*+ ?"
    r"(\D{0,12}\d?|[/±×].*|[^\d~～–至到-]\d\d\D?)"
)
RANK = re.compile(r"第?\d+(st|nd|rd|th|年?[班级类组等期型号])|\d*(\+| ?more|以上)|[<>≤≥]=?\d+")


@dataclass(eq=False)
class Column:
    """One column. `values` are its numbers, or indices into `levels`; NaN is a missing cell."""

    name: str
    position: int
    cells: pd.Series
    kind: Literal["numbers", "categories", "names", "dates"] = "numbers"
    values: Vector = field(init=False)
    levels: Any = None
    notes: Notes = field(default_factory=Notes)
    unfit: str = ""  # why it is no feature, unless `keep` names it
    query: Doubt | None = None  # raised if it is a feature, unless `keep` names it
    typo: Doubt | None = None  # raised if it is used at all

    def __str__(self) -> str:
        return quote(self.name)

    @cached_property
    def present(self) -> Vector:
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @cached_property
    def distinct(self) -> Vector:
        return np.unique(self.present)

    @cached_property
    def sample(self) -> Vector:
        """Enough of a long column, evenly spread, to show what kind it is."""
        return self.present[:: self.present.size // 5000 + 1].copy()

    @cached_property
    def variety(self) -> int:
        """How many different values it shows."""
        return k if (k := np.unique(self.sample).size) > 1 else self.distinct.size

    @cached_property
    def is_whole(self) -> bool:
        parts = [] if self.cells.dtype.kind == "i" else [self.sample, self.present]
        return all(np.array_equal(part, part.round()) for part in parts)

    def meanings(self, values: Vector) -> Any:
        """What these of its values stand for. Whole numbers are integers: 1, not 1.0."""
        if self.levels is not None:
            levels = np.asarray(self.levels)[values.astype(np.intp)]
            return levels if levels.dtype == bool else levels.astype(str)
        return values.astype(np.int64) if self.is_whole and all(abs(values) < 2**53) else values

    def doubt(self, bad: Mask, zh: str, en: str, *answers: Answer) -> Doubt:
        """A doubt about these of its cells. The last answer leaves the column out."""
        row, *others = self.cells.index[bad].tolist()
        text, j, more = quote(cell.as_text(self.cells[row])), self.position + 1, listing(others, 5)
        return Doubt(
            f"第 {row} 行，第 {j} 列{self}：{text}{zh}" + (more and f"同样的还有这些行：{more}。"),
            f"Row {row}, column {j} {self}: {text} {en}" + (more and f" Likewise row {more}."),
            [*answers, ("drop", [self.name])],
        )


def mostly(test: Callable[[str], object], words: list[str]) -> bool:
    """Do most of the words pass the test? Fifty or so are tried."""
    some = words[:: len(words) // 50 + 1]
    return 2 * sum(bool(test(word)) for word in some) > len(some)


def judge(column: Column, decimal: str | None, blank: set[str], nominal: bool) -> None:
    """Decide what the column holds, and give it its values. Each distinct text is read once."""
    if column.cells.dtype.kind in "iuf" and not blank and not np.isinf(column.cells).any():
        column.values = column.cells.to_numpy(np.float64, na_value=np.nan)
        return
    codes, distinct = pd.factorize(column.cells)  # a missing cell has the code -1
    counts = np.bincount(codes + 1)[1:]

    def spread(per_text: Any) -> Vector:
        return np.append(np.asarray(per_text, dtype=np.float64), np.nan)[codes]

    # The first words show dates and names, which are too many to look at one by one.
    words = sorted({cell.tidy(cell.as_text(c)) for c in distinct[:1000]} - cell.MISSING - blank)
    kinds = len(set(map(cell.spelling, words))) + len(distinct[1000:])
    dates = mostly(DATE.fullmatch, words)
    amounts = mostly(AMOUNT.fullmatch, words) and not mostly(RANK.fullmatch, words)
    varied = kinds == counts.sum() > 2 or kinds > max(20, counts.sum() / 2)
    if dates or (varied and words and not (nominal or amounts or mostly(cell.marks, words))):
        column.kind, column.levels = "dates" if dates else "names", distinct
        column.values = np.where(codes < 0, np.nan, codes)
        return

    written = list(map(cell.as_text, distinct.tolist()))
    texts = ["" if text in blank else text for text in map(cell.tidy, written)]
    absent = np.array([text in cell.MISSING for text in texts], dtype=bool)
    if words and all(text in cell.MISSING or text.lower() in ("true", "false") for text in texts):
        column.levels = [False, True]
        column.values = spread(np.where(absent, np.nan, [t.lower() == "true" for t in texts]))
        return
    numbers, unsure = read_numbers(texts, counts, decimal)
    good = np.isfinite(numbers)
    odd = ~good & ~absent
    ranks = all(
        RANK.fullmatch(texts[i]) and counts[i] > 2 * good.any() for i in np.flatnonzero(odd)
    )
    if not odd.any():  # 1 and "None", or "NA" and "-", are two classes
        numeric = good.sum() > 1 or len(set(texts) - cell.BLANK) < 2
    else:  # numbers with typos, but not 0, 1, 2, 3+
        numeric = counts @ good >= counts @ odd or good.sum() > odd.sum()
        numeric &= not (nominal or (ranks and len(texts) <= 20))
    column.kind = "numbers" if numeric and not nominal else "categories"
    shown = ["" if t in cell.BLANK else w for w, t in zip(written, texts, strict=True)]
    column.values = spread(numbers if numeric else code_categories(column, shown, counts))

    if numeric and odd.any():
        fault = "不是数，是笔误吗？", "is not a number. A typo?"
        found = [texts[i] for i in np.flatnonzero(odd)[:5]]
        column.typo = column.doubt(spread(odd) == 1, *fault, ("blank", found))
    elif numeric and unsure.any():
        fault = "是小数，还是分了千位？", "could be a decimal or grouped thousands."
        answers = [] if decimal else [("decimal", "."), ("decimal", ",")]
        column.typo = column.doubt(spread(unsure) == 1, *fault, *answers)
    elif not numeric and amounts and not ranks and not nominal:
        zh = "不是数。请在文件里去掉单位，否则每种写法算一个类别。"
        en = "is not a number. Take units out of the file, or each text is a category."
        column.query = column.doubt(spread(odd) == 1, zh, en, ("keep", [column.name]))


def read_numbers(texts: list[str], counts: Indices, decimal: str | None) -> tuple[Vector, Mask]:
    """Each text's value under the decimal mark that suits most cells, and which are unsure."""
    if all(text.isdecimal() and len(text) < 99 for text in texts):
        return np.array(texts, dtype=np.float64), np.zeros(len(texts), dtype=bool)
    point, comma = (np.array([cell.number(text, mark) for text in texts]) for mark in ".,")
    lead = counts @ np.isfinite(comma) - counts @ np.isfinite(point)
    numbers = comma if lead > 0 or (lead == 0 and decimal == ",") else point
    unsure = (point != comma) & np.isfinite(point + comma)  # 1,234 or 1.234
    rest = abs(numbers[np.isfinite(numbers) & ~unsure]).max(initial=0)
    if lead == 0 and decimal is None:
        return numbers, unsure & (rest >= 100 or any("," in text for text in texts))
    return numbers, unsure & (abs(numbers) >= 1000) & (0 < rest < 100)  # "5,123" beside 4.9


def code_categories(column: Column, texts: list[str], counts: Indices) -> list[float]:
    """Set the column's levels, and give each text's. Spellings of one word take the commonest."""
    texts = list(map(cell.composed, texts))
    keys = list(map(cell.spelling, texts))
    if len(set(keys) - {""}) == 1:  # "A" and "a", and nothing else: the case is the class
        keys = texts
    usual = {keys[i]: texts[i] for i in np.argsort(-counts, kind="stable")[::-1]}
    column.levels = np.array(sorted(set(usual.values()) - {""}), dtype=object)
    changed = {
        text: usual[key] for text, key in zip(texts, keys, strict=True) if text != usual[key]
    }
    if each := listing([f"{quote(text)} → {quote(word)}" for text, word in changed.items()]):
        column.notes.add(f"{column}列统一了写法：{each}。", f"Spellings in {column}: {each}.")
    if each := listing(sorted(cell.NO_NUMBER.intersection(texts) - {"-"})):
        column.notes.add(f"{column}列的 {each} 不算缺失。", f"In {column}, {each} is a value.")
    level = {text: k for k, text in enumerate(column.levels)}
    return [level.get(usual[key], np.nan) for key in keys]
