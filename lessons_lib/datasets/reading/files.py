"""A file to its cells. A file is known by its content, whatever its name."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from bs4 import BeautifulSoup, UnicodeDammit
from python_calamine import SheetVisibleEnum, load_workbook

from lessons_lib.datasets.reading import delimited, formats, layout
from lessons_lib.datasets.reading.cells import as_text, spelling, tidy
from lessons_lib.datasets.reading.messages import DataError, Doubt, quote
from lessons_lib.datasets.reading.table import LIMITS, RawTable, check_limits
from lessons_lib.language import tr

Source: TypeAlias = str | PathLike[str] | bytes | pd.DataFrame
Grid = list[list[Any]]
ENCODINGS = ["utf-8", "gb18030", "cp1252"]  # the first that fits wins, after a byte-order mark
ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
FOOTER = re.compile(
    r"((grand)?totals?|sum|mean|average|std|[合总]计|总和|平均[值分]?|均值|标准差):?"
    r"|(notes?|source|备?注|说明|(数据)?来源):.+"
)
HTML = re.compile(r"(?is)\s*<.*?<(t[dh])\b")  # some systems export a web page as ".xls"


@contextmanager
def content_of(source: Source) -> Iterator[bytes]:
    """The file's bytes. Parsers raise every kind of exception at a damaged file; this names it."""
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        check_limits(bytes=path.stat().st_size)
        with path.open("rb") as file:
            source = file.read(-1 if path.is_file() else LIMITS["bytes"] + 1)  # a pipe has no size
    check_limits(bytes=len(source))
    try:
        yield source
    except (DataError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise DataError(
            f"文件已损坏，或不是数据表（{error}）。请换一个文件，或把表格另存为 CSV、xlsx。",
            f"The file is damaged, or of an unknown kind ({error}). Save it as CSV or xlsx.",
        ) from error


def read_sheets(source: Source, encoding: str | None = None) -> list[tuple[str, list[list[str]]]]:
    """Each visible sheet's name and rows, as text and with nothing skipped. Text is one sheet."""
    with content_of(source) as content:
        if content.startswith((ZIP, OLD_OFFICE)):
            grids = list(worksheets(content))
        else:
            grids = [("", text_rows(decode(content, encoding)[0]))]
    return [(name, [list(map(as_text, row)) for row in rows]) for name, rows in grids]


def read_table(
    source: Source, encoding: str | None, decimal: str | None, transpose: bool | None
) -> RawTable:
    """The cells of a DataFrame, of a file, or of a file's bytes, but for totals at the foot."""
    if isinstance(source, pd.DataFrame):
        check_limits(rows=len(source), columns=source.shape[1])
        cells = source.set_axis(range(1, len(source) + 1)).set_axis(range(source.shape[1]), axis=1)
        texts = {j: "string" for j in cells if cells[j].dtype == object}  # a cell may be a list
        table = RawTable(cells.astype(texts), list(map(str, source.columns)))
    else:
        with content_of(source) as content:
            if formats.is_mat(content):
                table = formats.read_mat(content)
            elif content.startswith((ZIP, OLD_OFFICE)):
                table = read_workbook(content, transpose)
            else:
                text, used = decode(content, encoding)
                table = read_text(text, decimal, transpose)
                if used != "utf-8":
                    table.notes.add(f"按 {used} 编码读取。", f"The text is read as {used}.")
    if table.cells.empty:
        raise DataError(
            "没有数据行。选错了文件或分隔符？", "There are no rows. Wrong file or separator?"
        )
    table.decimal, first = decimal or table.decimal, table.cells.iloc[:, 0]
    for row, cell in first.iloc[1:].tail(9).dropna().iloc[::-1].items():
        if not FOOTER.fullmatch(spelling(str(cell))) or first.eq(cell).sum() > 1:
            break
        table.cells = table.cells.drop(row)
        table.notes.add(f"第 {row} 行是汇总或附注，已跳过。", f"Skipped as a summary: row {row}.")
    return table


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with plain line ends, and its encoding."""
    choices = [encoding] if encoding else ENCODINGS
    found = UnicodeDammit(content or b"\n", user_encodings=choices)
    text, used = found.unicode_markup or "", found.original_encoding or "utf-8"
    if "\0" in text or not (used in map(str.lower, choices) or found.detector.sniffed_encoding):
        raise Doubt(
            "这不像是数据表：格式或编码不明。请换一个文件，或另存为 xlsx，或指明编码。",
            "This is no table of a known kind. Save it as xlsx, or name its encoding.",
            [("encoding", name) for name in ("utf-16-le", "big5", "utf-8")],
        )
    if "\r\r\n" in text[:100_000]:  # Python's csv writes this on Windows
        text = text.replace("\r\r\n", "\n")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True), used


def read_text(text: str, decimal: str | None, transpose: bool | None) -> RawTable:
    for start in range(0, len(text) - LIMITS["characters"], LIMITS["characters"]):
        if text.find("\n", start, start + LIMITS["characters"]) < 0:
            check_limits(characters=LIMITS["characters"] + 1)
    if formats.ARFF.match(text):
        return formats.read_arff(text)
    if any(map(formats.LIBSVM.fullmatch, delimited.opening(text).split("\n"))):
        return formats.read_libsvm(text)
    if transpose or HTML.match(text):
        return read_grid(text_rows(text), transpose)
    return delimited.read_delimited(text, decimal, transpose)


def text_rows(text: str) -> Grid:
    if HTML.match(text):
        rows = BeautifulSoup(text, "html.parser").find_all("tr")
        return [[cell.get_text().strip() for cell in row.find_all(["td", "th"])] for row in rows]
    return delimited.split_rows(text, delimited.find_separator(delimited.opening(text)))


def worksheets(content: bytes) -> Iterator[tuple[str, Grid]]:
    if content.startswith(ZIP):
        # calamine makes room for every cell up to the farthest, so look at that one first.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if not any(part.startswith(("xl/", "content.xml")) for part in archive.namelist()):
                raise DataError(
                    "这是压缩包或文档，不是表格。请先解压，或把表格另存为 xlsx。",
                    "This is an archive or a document, not a sheet. Unpack it, or save as xlsx.",
                )
            unpacked = sum(part.file_size for part in archive.infolist())
            check_limits(tr("这是解压后的大小。", "That is its unpacked size."), bytes=unpacked)
            for part in archive.namelist():
                used = re.findall(rb'c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(part))
                letters = max({name for name, _ in used}, key=lambda n: (len(n), n), default=b"")
                columns = sum((c - 64) * 26**k for k, c in enumerate(reversed(letters)))
                check_limits(rows=int(used[-1][1]) if used else 0, columns=columns)
    book = load_workbook(io.BytesIO(content))
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            yield about.name, sheet.to_python(skip_empty_area=False)


def read_workbook(content: bytes, transpose: bool | None) -> RawTable:
    for name, rows in worksheets(content):
        table = read_grid(rows, transpose)
        table.notes.add(f"读的是工作表{quote(name)}。", f"Sheet {quote(name)} is read.")
        if table.cells.notna().any().sum() > 1:  # not a cover sheet
            break
    return table


def read_grid(rows: Grid, transpose: bool | None) -> RawTable:
    """A table from rows whose cells are already apart, and may already be numbers."""
    check_limits(rows=len(rows), columns=max(map(len, rows), default=0))
    grid = pd.DataFrame(rows, dtype=object).fillna("")
    if transpose:
        grid = grid[(grid != "").sum(axis=1) > 1].T  # without its titles
    head = [[tidy(as_text(cell)) for cell in row] for row in grid.to_numpy()[:100]]
    if transpose is None:
        layout.check_upright(head)
    header, start = layout.find_header(head)
    cells = grid.mask(grid == "").set_axis(grid.index + 1).iloc[start:].infer_objects()
    for j in cells.columns[cells.dtypes == "object"]:
        cells[j] = cells[j].map(as_text, na_action="ignore")
    headings = None if header is None else list(map(as_text, grid.iloc[header]))
    notes = layout.header_notes(head, header, start)
    return RawTable(cells, headings, notes, layout.find_decimal(head[start:]))
