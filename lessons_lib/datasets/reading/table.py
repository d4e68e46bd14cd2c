"""What the reader passes around: options, a file's cells, their limits, and two errors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from lessons_lib.datasets.reading.words import Notes
from lessons_lib.language import tr

LIMITS = {"bytes": 100_000_000, "rows": 1_000_000, "columns": 5_000, "cells": 20_000_000}
LIMITS["characters"] = 500_000  # in one line
UNITS = ["字节", "行", "列", "个单元格", "个字符挤在一行里"]
Key = str | int  # a column's name, or its position counted from 0
Keys = Key | Iterable[Key]
Answer = tuple[str, str, Any]  # its words, an option of read_dataset, and that option's value


class DataError(ValueError):
    """A file cannot be used as it is. The message, in the lesson's language, says why."""

    @classmethod
    def saying(cls, zh: str, en: str) -> "DataError":
        return cls(tr(zh, en))


class Doubt(DataError):
    """A question that the file does not settle. Lesson 12's form makes a button of each answer."""

    def __init__(self, question: str, answers: Sequence[Answer]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        options = [f"\n  {option}={value!r}: {words}" for words, option, value in self.answers]
        return self.question + "".join(options)


@dataclass
class Options:
    """The options of `read_dataset`."""

    label: Key | None = None
    positive: object = None
    drop: Keys = ()
    encoding: str | None = None
    keep: Keys = ()
    missing: str | None = None
    blank: Sequence[str] = ()
    decimal: str | None = None
    transpose: bool | None = None


@dataclass
class Table:
    """Cells as a format holds them. The index of `cells` is the file's row number, from 1."""

    cells: pd.DataFrame
    headings: list[str] | None  # None if there is no header
    notes: Notes = field(default_factory=Notes)
    decimal: str | None = None  # the decimal mark, if it is known
    label: int | None = None  # set by formats that say which column is the label
    nominal: set[int] = field(default_factory=set)  # columns that the format declares categorical


def check_limits(remark: str = "", **sizes: int) -> None:
    """Refuse sizes past `LIMITS`. Call it before the table is built."""
    sizes.setdefault("cells", sizes.get("rows", 0) * sizes.get("columns", 0))
    for what, size in sizes.items():
        if size > (limit := LIMITS[what]):
            unit = UNITS[list(LIMITS).index(what)]
            raise DataError.saying(
                f"数据太大：至少 {size:,} {unit}，上限是 {limit:,}。{remark}",
                f"Too large: at least {size:,} {what}, and the limit is {limit:,}. {remark}",
            )
