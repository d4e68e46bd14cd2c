"""A file's cells before any of them is judged, and the limits on their number."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from lessons_lib.language import tr

LIMITS = {"bytes": 100_000_000, "rows": 1_000_000, "columns": 5_000, "cells": 20_000_000}


class DataError(ValueError):
    """A file cannot be used as it is. The message, in the lesson's language, says why."""

    @classmethod
    def saying(cls, zh: str, en: str) -> "DataError":
        return cls(tr(zh, en))


@dataclass
class Table:
    """Cells as a format holds them. The index of `cells` is the file's row number, from 1."""

    cells: pd.DataFrame
    names: list[str] | None  # None if there is no header
    notes: list[str] = field(default_factory=list)
    decimal: str | None = None  # the decimal mark, if some cell leaves no doubt of it
    label: int | None = None  # set by formats that say which column is the label
    nominal: set[int] = field(default_factory=set)  # columns that the format declares categorical


def check_limit(what: str, size: int, advice: str = "") -> None:
    """Refuse a size that is past its entry in `LIMITS`."""
    if size > (limit := LIMITS[what]):
        unit = {"bytes": "字节", "rows": "行", "columns": "列", "cells": "个单元格"}[what]
        advice = advice or tr("请只取其中一部分。", "Use a part of the data.")
        raise DataError.saying(
            f"数据太大：至少 {size:,} {unit}，上限是 {limit:,}。{advice}",
            f"Too large: at least {size:,} {what}, and the limit is {limit:,}. {advice}",
        )


def check_shape(rows: int, columns: int, advice: str = "") -> None:
    """Refuse a table that is too large, before it is built."""
    check_limit("rows", rows, advice)
    check_limit("columns", columns, advice)
    check_limit("cells", rows * columns, advice)


def quote(text: object) -> str:
    """A name or a cell for a message, cut short if it is long."""
    text = str(text)
    text = text if len(text) <= 40 else text[:40] + "…"
    return tr(f"“{text}”", f'"{text}"')


def listing(items: Sequence[object], most: int = 20) -> str:
    """The first few items, and how many there are if that is not all."""
    shown = tr("、", ", ").join(map(str, items[:most]))
    rest = tr(f"……（共 {len(items):,} 个）", f", … ({len(items):,} in all)")
    return shown + rest if len(items) > most else shown
