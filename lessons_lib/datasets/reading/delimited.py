"""Delimited text to a table. Its first rows show the layout, and pandas reads the cells."""

import csv
import io
import re
import warnings
from functools import partial
from itertools import zip_longest
from statistics import mode

import pandas as pd

from lessons_lib.datasets.reading import layout
from lessons_lib.datasets.reading.cells import MISSING, marks, tidy
from lessons_lib.datasets.reading.messages import DataError
from lessons_lib.datasets.reading.table import RawTable, check_limits

SEPARATORS = "\t;,，| "  # of two that fit equally well, the earlier wins
COMMENT = re.compile(r"(?m)^#(?!N/A|[A-Z/0]+[!?]) *")  # but #N/A is a spreadsheet's empty cell
CODE, HUNDREDS = re.compile(r"(0\d+|\d{16,})$"), re.compile(r"-?[1-9]\d\d")


def opening(text: str) -> str:
    """The first hundred lines that are not empty, or fewer if they are very long."""
    return re.findall(r"^(?:\n*+[^\n]++\n){0,100}", text[: 10**6] + "\n" * (len(text) < 10**6))[0]


def find_separator(sample: str) -> str:
    """The separator that gives rows of one length and cells that are numbers."""

    def score(separator: str) -> float:
        rows = [row for row in split_rows(sample, separator) if any(row)] or [[]]
        if (width := mode(map(len, reversed(rows)))) < 2:
            return 0
        parted = [len(row) > 1 or (separator == "," and "，" in row[0]) for row in rows]
        rows = rows[len(rows) // 2 if separator == " " else parted.index(True) :]  # below any title
        cells = [tidy(cell) for row in rows[len(rows) // 2 :][-5:] for cell in row[:50]]
        joined = r"[;|]|,.*,|,$" + (r"|,[^\d ]|\D," if separator == " " else "")
        whole = [cell for cell in cells if not re.search(joined, cell)]
        even = sum(len(row) == width for row in rows) / len(rows)
        prior = 0 if separator == " " else 0.25  # words have spaces too
        return prior + even + (len(whole) + sum(map(bool, map(marks, cells)))) / len(cells)

    return max((s for s in SEPARATORS if s in sample or s in ", "), key=score)


def with_separator(text: str, separator: str) -> tuple[str, str]:
    """The text with one ASCII separator where typists mix several, and that separator."""
    others, plain = {"，": ("，", ","), " ": ("\t\u3000\xa0", " ")}.get(separator, ("", separator))
    for other in others:
        text = text.replace(other, plain)
    return text, plain


def split_rows(text: str, separator: str) -> list[layout.Row]:
    text, separator = with_separator(text, separator)
    lines = (line.strip(" \n") + "\n" if separator == " " else line for line in io.StringIO(text))
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def read_delimited(text: str, decimal: str | None, transpose: bool | None) -> RawTable:
    """Find the separator and the header, and read the cells below it."""
    sample = opening(text)
    separator = find_separator(sample)
    raw = split_rows(COMMENT.sub("", sample), separator)  # NumPy's header follows a "# "
    check_limits(columns=max(map(len, raw), default=0))
    rows = [[tidy(cell) for cell in row] for row in raw]
    if transpose is None:
        layout.check_upright(rows)
    comments = {i for i, line in enumerate(sample.split("\n")) if COMMENT.match(line)}
    header, start = layout.find_header(rows, comments if 2 * len(comments) <= len(rows) else ())
    if not (body := [row for row in rows[start:] if any(row)]):
        return RawTable(pd.DataFrame(), None)
    headings = [] if header is None else raw[header]
    used = mode(max(j for j, cell in enumerate(row) if cell) + 1 for row in body)
    names_rows = body[0][0] == "1" or not marks(body[0][0])
    if len(headings) == used - 1 > 0 and names_rows and len({row[0] for row in body}) == len(body):
        headings = ["", *headings]  # R writes no heading above row names
    if headings and (len(headings) < used or (separator == " " and len(headings) > used)):
        if separator != " " and header not in comments:
            raise ragged(start + 1, used, len(headings))
        header, headings = None, []  # a title after all
    width = max(mode(map(len, body)), len(headings))
    decimal = decimal or layout.find_decimal(body)
    above = start + sum(cell.count("\n") for row in raw[:start] for cell in row)  # lines, not rows
    cells = read_cells(*with_separator(text, separator), above, body, start, width, decimal)
    headings += [""] * (width - len(headings))
    notes = layout.header_notes(rows, header, start)
    return RawTable(cells, None if header is None else headings, notes, decimal)


def is_plain(cells: set[str], decimal: str | None) -> bool:
    """May pandas make numbers of a column that begins so? Codes keep every digit."""
    if decimal is None and any(map(HUNDREDS.fullmatch, cells)) and "." in "".join(cells):
        return False  # beside 870, is 1.304 a thousand and more?
    return all(cell.isdigit() or marks(cell) for cell in cells) and not any(map(CODE.match, cells))


class Remainder(io.TextIOBase):
    """A text below its first lines, as a file. A copy, or pandas' skiprows, is much slower."""

    def __init__(self, text: str, above: int) -> None:
        self.text, self.at = text, 0
        for _ in range(above):
            self.at = text.index("\n", self.at) + 1

    def read(self, size: int | None = -1) -> str:
        begin, self.at = self.at, self.at + size if size and size > 0 else len(self.text)
        return self.text[begin : self.at]


def read_cells(
    text: str,
    separator: str,
    above: int,
    head: list[layout.Row],
    start: int,
    width: int,
    decimal: str | None,
) -> pd.DataFrame:
    """The cells below the first `start` rows, or `above` lines. They begin with the rows `head`."""
    if text[-2:].rstrip(padding := "\n " + separator) + "\n" != text[-2:]:
        text = text.rstrip(padding) + "\n"  # Excel may pad a million rows
    lines, widest = text.count("\n") - above, max(width, *map(len, head))
    check_limits(rows=lines, columns=widest)
    seen = [set(cells) - MISSING for cells in zip_longest(*head, [""] * widest, fillvalue="")]
    plain = {j for j, cells in enumerate(seen) if is_plain(cells, decimal)}
    parse = partial(
        pd.read_csv,
        sep=r"\s+" if separator == " " else separator,
        names=range(widest),
        na_values={j: MISSING if j in plain and len(seen[j]) > 1 else [""] for j in range(widest)},
        keep_default_na=False,  # beside one number, NA may name a class
        decimal=decimal or ".",
        skipinitialspace=separator + " " in text[:100_000],
        skip_blank_lines=False,  # so that rows keep their numbers
    )
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            texts = set(range(widest)) - plain
            cells = parse(Remainder(text, above), dtype=dict.fromkeys(texts, object))
        if misread := {j for j in plain if is_misread(cells[j], seen[j], text)}:
            cells = parse(Remainder(text, above), dtype=dict.fromkeys(texts | misread, object))
    except pd.errors.ParserError as error:
        if long := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise ragged(start + int(long[1]), int(long[2]), width) from None
        if unclosed := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise open_quote(start + int(unclosed[1]) + 1) from None
        raise
    cells.index = range(start + 1, start + 1 + len(cells))
    if len(cells) < lines:  # some cell has line breaks: is it text, or rows that a quote swallowed?
        for (row, _), cell in cells.select_dtypes(exclude="number").stack().items():
            inner = (line.split(separator) for line in str(cell).split("\n")[1:])
            if any(len(parts) == width and any(map(marks, parts)) for parts in inner):
                raise open_quote(row)
    if (row := cells.iloc[:, width:].first_valid_index()) is not None:
        raise ragged(row, cells.loc[row].last_valid_index() + 1, width)
    return cells.iloc[:, :width]


def is_misread(column: pd.Series, seen: set[str], text: str) -> bool:
    """Did a column that began as plain numbers go on with words, or with a code's leading zero?"""
    if column.dtype.kind not in "iuf":
        return True
    digits = min((len(cell) if cell.isdigit() else 0 for cell in seen), default=0)
    shorter = digits > 4 and column.min() < 10 ** (digits - 1)
    return shorter and bool(re.search(rf"[\s,;|\"]0\d{{{digits - 1}}}\b", text))


def open_quote(row: int) -> DataError:
    return DataError(f"第 {row} 行的引号没有闭合。", f"A quote in row {row} is not closed.")


def ragged(row: int, found: int, expected: int) -> DataError:
    return DataError(
        f"第 {row} 行有 {found} 个单元格，表格却只有 {expected} 列：多了分隔符，或少了列名、引号。",
        f"Row {row} has {found} cells, but the table has {expected} columns. Look for a stray "
        "separator, a missing heading, or a cell with a comma and no quotes.",
    )
