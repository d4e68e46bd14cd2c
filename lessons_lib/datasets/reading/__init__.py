"""`read_dataset` decides what a person would find obvious, and otherwise raises a `Doubt`.

files.py turns a file into cells, columns.py the cells into columns, and roles.py finds the label
and the features among those. arrays.py makes X and y.
"""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from lessons_lib.checks import check_option
from lessons_lib.datasets.dataset import Dataset
from lessons_lib.datasets.reading.arrays import build_dataset, with_signs
from lessons_lib.datasets.reading.files import Source, read_sheets, read_table
from lessons_lib.datasets.reading.messages import DataError, Doubt
from lessons_lib.datasets.reading.roles import ColumnKey, Keys, find_label, read_columns

__all__ = ["DataError", "Doubt", "read_dataset", "read_sheets"]


def read_dataset(
    path: Source,
    label: ColumnKey | None = None,
    positive: object = None,
    drop: Keys = (),
    encoding: str | None = None,
    keep: Keys = (),
    missing: str | None = None,
    blank: Sequence[str] = (),
    decimal: str | None = None,
    transpose: bool | None = None,
) -> Dataset:
    """Read delimited text, a spreadsheet, libsvm's format, .mat, .arff or a DataFrame.

    `label`, `drop` and `keep` take columns' names, or positions counted from 0. Labels stay as the
    file has them, unless `positive` names the one that becomes +1. `missing` is "fill" or "drop",
    and `blank` lists words that mean a missing cell. `.notes` tells every decision.
    """
    check_option("missing", missing or "drop", ["fill", "drop"])
    check_option("decimal", decimal or ".", [".", ","])
    table = read_table(path, encoding, decimal, transpose)
    columns = read_columns(table, blank)
    target = find_label(table, columns, label, drop)
    data = build_dataset(table, columns, target, drop, keep, missing)
    data = data if positive is None else with_signs(data, positive)
    name = getattr(path, "attrs", {}).get("name", "")  # a DataFrame may have one
    return replace(data, name=Path(path).name if isinstance(path, str | PathLike) else name)
