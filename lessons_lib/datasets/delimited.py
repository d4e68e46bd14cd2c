"""Delimited text to a table: its first rows show the separator and the header."""

import csv
import re
from statistics import mode

import pandas as pd

from lessons_lib.datasets.body import ragged, read_cells, with_separator
from lessons_lib.datasets.cells import marks, tidy
from lessons_lib.datasets.header import Row, find_header
from lessons_lib.datasets.table import Table, check_limit, listing
from lessons_lib.language import tr

SEPARATORS = "\t;,，| "  # of two that fit equally well, the earlier wins
FIRST_LINES = re.compile(r"(?:\n*+[^\n]++\n){0,100}")
COMMENT = re.compile(r"(?m)^#(?!N/A|[A-Z/0]+[!?]) *")  # but #N/A is a spreadsheet's empty cell


def first_rows(text: str, separator: str, quotes: str = '"') -> tuple[list[Row], list[int]]:
    """The rows of a short text, and the line on which each begins."""
    text, separator = with_separator(text, separator)
    lines = [(line.strip(" ") if separator == " " else line) + "\n" for line in text.split("\n")]
    reader = csv.reader(lines[:-1], delimiter=separator, quotechar=quotes, skipinitialspace=True)
    rows, starts = [], [0]
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num)
    return rows, starts


def opening(text: str) -> str:
    """The first hundred lines that are not empty, or fewer if they are very long."""
    lines = FIRST_LINES.match(text if len(text) > 10**6 else text + "\n", 0, 10**6 + 1)
    return lines[0] if lines else ""


def find_separator(sample: str) -> str:
    """The separator that gives rows of one length and cells that are numbers."""

    def score(separator: str) -> float:
        rows = [row for row in first_rows(sample, separator)[0] if any(row)] or [[]]
        width = mode(len(row) for row in reversed(rows))
        if width < 2:
            return 0
        parted = [len(row) > 1 or (separator == "," and "，" in row[0]) for row in rows]
        rows = rows[len(rows) // 2 if separator == " " else parted.index(True) :]  # below any title
        cells = [tidy(cell) for row in rows[-5:] for cell in row[:50]]
        whole = [cell for cell in cells if not re.search("[\t;|]|,.*,|[,，]$", cell)]
        even = sum(len(row) == width for row in rows) / len(rows)
        return even + (len(whole) + sum(map(bool, map(marks, cells)))) / len(cells)

    return max((s for s in SEPARATORS if s in sample or s == " "), key=score)


def read_delimited(text: str, separator: str | None = None) -> Table:
    """Find the separator and the header, and read the cells."""
    sample = opening(text)
    separator = separator or find_separator(sample)
    bare = COMMENT.sub("", sample)  # NumPy writes "# " before its header
    rows, lines = first_rows(bare, separator)
    check_limit("columns", max(map(len, rows), default=0))
    raw, rows = rows, [[tidy(cell) for cell in row] for row in rows]
    if not any(map(any, rows)):
        return Table(pd.DataFrame(), None)
    hashed = [bool(COMMENT.match(line)) for line in sample.split("\n")]
    comments = {i for i in range(len(rows)) if hashed[lines[i]]}
    header, start = find_header(rows, comments if 2 * len(comments) <= len(rows) else set())
    body = [row for row in rows[start:] if any(row)]
    if not body:
        return Table(pd.DataFrame(), None)
    width, names = mode(map(len, body)), None
    if header is not None:
        names = [name.strip() for name in raw[header]]
        used = mode(max(j for j, cell in enumerate(row) if cell) + 1 for row in body)
        firsts = {row[0] for row in body}
        row_names = len(firsts) == len(body) and (body[0][0] == "1" or not marks(body[0][0]))
        if row_names and len(names) == used - 1:
            names = ["", *names]  # R gives its row names no heading
        if len(names) < used or (separator == " " and len(names) > used):
            if separator != " " and header not in comments:
                raise ragged(start + 1, used, len(names))
            header = names = None  # a title after all
    width = max(width, len(names or ()))
    table = read_cells(text, separator, rows[start:], lines[start], start + 1, width)
    table.names = names and names + [""] * (width - len(names))
    if skipped := [i + 1 for i in range(start) if i != header and any(rows[i])]:
        table.notes.append(
            tr(
                f"第 {listing(skipped)} 行是标题或说明，已跳过。",
                f"Skipped as a title or remark: row {listing(skipped)}.",
            )
        )
    table.notes.append(
        tr("没有表头，各列依次记作 col1、col2……", "No header: the columns are called col1, col2, …")
        if header is None
        else tr(f"第 {header + 1} 行是表头。", f"Row {header + 1} is the header.")
    )
    return table
