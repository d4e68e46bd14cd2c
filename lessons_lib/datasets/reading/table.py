"""A file's cells, and how many there may be."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from lessons_lib.datasets.reading.messages import DataError, Notes

LIMITS = {"bytes": 100_000_000, "rows": 1_000_000, "columns": 5_000, "cells": 20_000_000}
LIMITS["characters"] = 500_000  # in one line
UNITS = ["字节", "行", "列", "个单元格", "个字符挤在一行里"]


@dataclass
class RawTable:
    """Cells as a format holds them. The index of `cells` is the file's row number, from 1."""

    cells: pd.DataFrame
    headings: list[str] | None  # None if there is no header
    notes: Notes = field(default_factory=Notes)
    decimal: str | None = None  # the decimal mark, if it is known
    label: int | None = None  # set by formats that say which column is the label
    nominal: set[int] = field(default_factory=set)  # columns that the format declares categorical

    @cached_property
    def is_headed(self) -> bool:
        """Do the headings tell anything? pandas' 0, 1, 2 and R's V1, V2, V3 do not."""
        return not all(re.fullmatch(r"(V?\d+)?", name) for name in self.headings or [])


def check_limits(remark: str = "", **sizes: int) -> None:
    """Refuse sizes past `LIMITS`. Call it before the table is built."""
    sizes.setdefault("cells", sizes.get("rows", 0) * sizes.get("columns", 0))
    for (what, limit), unit in zip(LIMITS.items(), UNITS, strict=True):
        if (size := sizes.get(what, 0)) > limit:
            raise DataError(
                f"数据太大：至少 {size:,} {unit}，上限是 {limit:,}。{remark}",
                f"Too large: at least {size:,} {what}, and the limit is {limit:,}. {remark}",
            )
