"""What a table's first rows show: its titles, its header, its decimal mark, and which way it lies.

A row that might be data is left as data, so that a typo in it is reported and not skipped.
"""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from statistics import mode

from lessons_lib.datasets.reading.cells import MISSING, marks, number, spelling
from lessons_lib.datasets.reading.messages import Doubt, Notes, listing, quote

Row = list[str]
SURE_LABEL = re.compile(r"(?i)y|(.*[ _])?(label|class|target)|.*(标签|标记|类别)")
LIKELY_LABEL = re.compile(
    SURE_LABEL.pattern + "|labels|type|category|kind|group|species|outcome|result|diagnosis"
    "|分类|分组|组别|类型|种类|品种|结果|诊断|是否.*"
)


def filled(row: Row) -> int:
    return sum(map(bool, row))


def numeric_columns(rows: list[Row]) -> set[int]:
    """The columns that hold mostly numbers in the later rows, which are surely data."""
    rows = [row for row in rows if any(row)]
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :][-10:]:
        votes.update({j: 1 if marks(c) else -1 for j, c in enumerate(row) if c not in MISSING})
    return {j for j, vote in votes.items() if vote >= 0}


def recurs(rows: list[Row], i: int, j: int) -> bool:
    """Does cell j of row i occur again below, as a class does and a heading does not?"""
    word = spelling(rows[i][j])
    return bool(word) and any(spelling(row[j]) == word for row in rows[i + 1 :] if j < len(row))


def may_be_header(rows: list[Row], i: int, numeric: set[int]) -> bool:
    """Does row i have words above numbers, or else names that the data does not repeat?"""
    cells = {j: cell for j, cell in enumerate(rows[i]) if cell not in MISSING}
    if not cells or (filled(rows[i]) == 1 and rows[i][0]):
        return False
    if not numeric:
        return 2 * sum(recurs(rows, i, j) for j in cells) < len(cells)
    numbers = [cell for j, cell in cells.items() if j in numeric and marks(cell)]
    words = [cell for j, cell in cells.items() if j in numeric and not marks(cell)]
    new_last = not recurs(rows, i, max(cells))
    if not numbers:
        return bool(words) and (new_last or not any(re.match(r"\W?\d", word) for word in words))
    if new_last and (len(words) > len(numbers) or LIKELY_LABEL.fullmatch(rows[i][-1])):
        return True
    # Columns may be headed by evenly spaced numbers: pandas' 0, 1, 2, or years, or wavelengths.
    steps = {round(number(b, ".") - number(a, "."), 6) for a, b in pairwise(numbers)}
    if len(steps) != 1 or len(rows) - i < 5:
        return False
    from_zero = numbers[:2] == ["0", "1"]
    if len(numbers) < len(cells):
        return new_last and (from_zero or (len(numbers) > 2 and min(steps) > 0))
    fractions = any(marks(cell) in (".", ",") for cell in rows[-1])
    return from_zero and len(numbers) > 2 and (new_last or fractions)


def find_header(rows: list[Row], comments: Collection[int] = ()) -> tuple[int | None, int]:
    """The header's index in `rows` (None if there is none) and that of the first row of data."""
    numeric = numeric_columns(rows)
    usual = mode([filled(row) for row in reversed(rows) if any(row)] or [0])
    misfit: dict[int, int] = {}  # how far each possible header is from one name a column
    for i, row in enumerate(rows):
        if possible := may_be_header(rows, i, numeric):
            misfit[i] = abs(len(set(row) - MISSING) - usual)
        if filled(row) >= usual and i not in comments and not (possible and numeric):
            break
    # Of two that fit alike the lower wins, unless it ends in a class.
    ranks = [(off, recurs(rows, i, len(rows[i]) - 1), -i) for i, off in misfit.items()]
    header = -min(ranks)[-1] if ranks else None

    def is_remark(i: int) -> bool:
        if header is None:
            return filled(rows[i]) == 1 and not any(map(marks, rows[i]))
        return i in misfit and not any(recurs(rows, i, j) for j in range(len(rows[i])))

    below = range(0 if header is None else header + 1, len(rows))
    data = (i for i in below if any(rows[i]) and i not in comments and not is_remark(i))
    return header, next(data, len(rows))


def header_notes(rows: list[Row], header: int | None, start: int) -> Notes:
    notes = Notes()
    if which := listing([i + 1 for i in range(start) if i != header and any(rows[i])]):
        notes.add(f"跳过标题或说明：第 {which} 行。", f"Skipped as a title: row {which}.")
    if header is None:
        notes.add("没有表头，各列记作 col1、col2……", "No header: the columns are col1, col2, …")
    else:
        notes.add(f"第 {header + 1} 行是表头。", f"Row {header + 1} is the header.")
    return notes


def find_decimal(rows: list[Row]) -> str | None:
    """The decimal mark, if some number can be read with that one alone."""
    numeric = sorted(numeric_columns(rows))[:20]
    proofs = {marks(row[j]) for row in rows for j in numeric if j < len(row)} & {".", ","}
    return proofs.pop() if len(proofs) == 1 else None


def check_upright(rows: list[Row]) -> None:
    """On its side, a table has a row of labels, and names down its first column or few rows."""
    rows = [[cell for cell in row if cell] for row in rows if filled(row) > 2]
    named = len({row[0] for row in rows if not marks(row[0])}) >= max(2, len(rows) - 1)
    kinds = [len(set(row[1:] if named else row)) for row in rows]
    upwards = list(zip(rows, kinds, strict=True))[::-1]
    for row, k in sorted(upwards, key=lambda pair: not LIKELY_LABEL.fullmatch(pair[0][0])):
        height = len(rows) - (len(rows[0]) < len(row))  # without the points' names
        wide = len(row) > max(3, height) and not LIKELY_LABEL.fullmatch(rows[0][-1])
        headed = LIKELY_LABEL.fullmatch(row[0]) and (len(row) > 3 or marks(row[1]))
        most = max(2, len(row) // (2 if headed else 4))
        alone = wide and row is rows[-1] and len(row) > 5 and k == 2 < min(kinds[:-1], default=0)
        if alone or (named and (headed or wide) and 1 < k <= most):
            raise Doubt(
                f"这张表像是横着放的：以{quote(row[0])}开头的那一行像类标记。",
                f"The table seems to lie on its side: the row {quote(row[0])} … looks like labels.",
                [("transpose", True), ("transpose", False)],
            )
