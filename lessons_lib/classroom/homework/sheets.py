"""A table's cells as text, with the leading zeros that only a cell's format holds."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import openpyxl
import xlrd

from lessons_lib.datasets.reading import DataError, read_sheets
from lessons_lib.datasets.reading.messages import Doubt

Sheets = list[tuple[str, list[list[str]]]]  # each one's title and rows
Format = tuple[str, int, int, str]  # a numeric cell's sheet, row, column and number format
PADDED = re.compile(r"(0{2,})(_.|\\? |;.*)*")


def xlsx_formats(content: bytes) -> Iterator[Format]:
    with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # a sheet's stated size is often wrong
            for cell in (cell for row in sheet.iter_rows() for cell in row):
                if isinstance(cell.value, int | float):
                    yield sheet.title, cell.row - 1, cell.column - 1, cell.number_format


def xls_formats(content: bytes) -> Iterator[Format]:
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    for sheet in book.sheets():
        for i, row in enumerate(sheet.get_rows()):
            for j, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    style = book.xf_list[cell.xf_index]
                    yield sheet.name, i, j, book.format_map[style.format_key].format_str


def sheets_of(source: Path | bytes) -> Sheets:
    try:
        return read_sheets(source)
    except Doubt as doubt:  # it offers options that these commands do not have
        raise DataError(
            "它不是表格，或者编码不明。如果是表格，请用 Excel 或 WPS 另存为 xlsx。",
            "It is no table, or its encoding is unknown. If it is one, save it as xlsx.",
        ) from doubt


def sheets_as_shown(path: Path) -> Sheets:
    """230117 is 0230117, if a spreadsheet shows it so."""
    sheets = sheets_of(path)
    cells, content = dict(sheets), path.read_bytes()
    formats = {b"PK": xlsx_formats, b"\xd0\xcf": xls_formats}.get(content[:2])
    # These libraries are stricter about styles than the one that has already read the values.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        for title, i, j, shown in formats(content) if formats else ():
            if title in cells and (zeros := PADDED.fullmatch(shown)):
                cells[title][i][j] = cells[title][i][j].zfill(len(zeros[1]))
    return sheets
