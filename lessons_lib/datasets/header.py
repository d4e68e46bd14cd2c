"""Which of a table's first rows are a title, which is the header, and where the data begins."""

import re
from collections import Counter
from statistics import mode

import numpy as np

from lessons_lib.datasets.cells import is_missing, marks, number, spelling

Row = list[str]
LABEL_NAME = re.compile(r"label|class|target|category|type|y|标签|类别|分类|类型")


def filled(row: Row) -> int:
    return sum(map(bool, row))


def numeric_columns(rows: list[Row]) -> set[int]:
    """The columns that hold mostly numbers in the later rows, which are surely data."""
    rows = [row for row in rows if any(row)]
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :][-10:]:
        votes.update({j: 1 if marks(c) else -1 for j, c in enumerate(row) if not is_missing(c)})
    return {j for j, vote in votes.items() if vote >= 0}


def find_header(rows: list[Row], comments: set[int]) -> tuple[int | None, int]:
    """The header's index in `rows` (None if there is none) and that of the first row of data.

    A row that might be data is left as data, so that a typo in it is reported and not skipped.
    """
    numeric = numeric_columns(rows)
    usual = mode([filled(row) for row in reversed(rows) if any(row)])

    def recurs(i: int, j: int) -> bool:
        word = spelling(rows[i][j])
        return any(spelling(row[j]) == word for row in rows[i + 1 :] if j < len(row))

    def is_names(i: int) -> bool:
        cells = {j: cell for j, cell in enumerate(rows[i]) if not is_missing(cell)}
        if not cells or (filled(rows[i]) < 2 and any(rows[i][:1])):
            return False
        if not numeric:
            return 2 * sum(recurs(i, j) for j in cells) < len(cells)
        numbers = [cell for j, cell in cells.items() if j in numeric and marks(cell)]
        words = [cell for j, cell in cells.items() if j in numeric and not marks(cell)]
        new_last = not recurs(i, max(cells))
        if not numbers:
            return bool(words) and (new_last or not any(re.match(r"-?\d", w) for w in words))
        if new_last and (len(words) > len(numbers) or LABEL_NAME.fullmatch(rows[i][-1].lower())):
            return True
        # Columns may be named by numbers: pandas' 0, 1, 2, or years, or wavelengths.
        steps = set(np.diff([number(cell, ".") for cell in numbers if cell.isdigit()]))
        if len(rows) - i < 5 or len(steps) != 1 or not all(map(str.isdigit, numbers)):
            return False
        from_zero = numbers[0] == "0" and steps == {1}
        if len(numbers) == len(cells):
            fractions = any(marks(cell) in (".", ",") for cell in rows[-1])
            return from_zero and len(numbers) > 2 and (new_last or fractions)
        return new_last and (from_zero or (len(numbers) > 2 and min(steps) > 0))

    candidates: list[int] = []
    for i, row in enumerate(rows):
        if is_names(i) and (numeric or not candidates or filled(rows[candidates[-1]]) < usual):
            candidates.append(i)
        elif filled(row) >= usual and i not in comments:
            break

    def fit(i: int) -> tuple[int, int]:  # a row of units or of group names repeats itself
        return -abs(len({cell for cell in rows[i] if not is_missing(cell)}) - usual), i

    def is_aside(i: int) -> bool:
        if i in comments or not any(rows[i]):
            return True
        if header is None:
            return filled(rows[i]) == 1 and not any(map(marks, rows[i]))
        return i in candidates and not any(c and recurs(i, j) for j, c in enumerate(rows[i]))

    like_data = [i for i in candidates[1:] if recurs(i, len(rows[i]) - 1) and rows[i][-1]]
    like_data = [i for i in like_data if fit(i)[0] <= fit(candidates[0])[0]]
    header = max((i for i in candidates if i not in like_data), key=fit, default=None)
    start = 0 if header is None else header + 1
    while start < len(rows) and is_aside(start):
        start += 1
    return header, start
