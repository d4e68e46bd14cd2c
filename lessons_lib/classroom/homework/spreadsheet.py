"""marks.xlsx. Totals follow the parts, and a student with no marks has empty cells, not zeros."""

import io
import unicodedata
from collections.abc import Container
from datetime import datetime
from functools import cache
from math import ceil
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from lessons_lib.classroom.homework.handouts import verdict_name
from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.results import Results
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import mistake_name, mistake_sentence, title

Rows = list[list[Any]]
WIDEST = 56  # characters; longer text wraps
HEADER = {"bold": True, "bg_color": "#DDE8F5"}
ATTENTION = {"bg_color": "#FFF0D9"}
TEXT = {"quote_prefix": True, "text_wrap": True}  # =1+1 is text, even once edited
NUMBER = {"align": "center"}


class Formula(NamedTuple):
    text: str
    value: float | str  # for a preview or pandas, which compute nothing


def who() -> list[str]:
    return [tr("学号", "Number"), tr("姓名", "Name")]


def totals(row: int, marks: list[Any], out_of: int) -> list[Formula]:
    """The total and the percentage, in columns D and E, of the parts that follow them."""
    parts, cell = xl_range(row, 5, row, 4 + len(marks)), f"D{row + 1}"
    earned, percent = (
        ("", "") if None in marks else (sum(marks), round(100 * sum(marks) / out_of, 1))
    )
    return [
        Formula(f'=IF(COUNT({parts}),SUM({parts}),"")', earned),
        Formula(f'=IF(ISNUMBER({cell}),ROUND(100*{cell}/{out_of},1),"")', percent),
    ]


def marks_rows(key: Key, results: Results) -> Rows:
    parts = [(k, part) for k, question in enumerate(key.sample, 1) for part in question.parts]
    out_of, kinds = key.out_of, results.kinds_by_student()
    header = [*who(), tr("状态", "Status"), tr(f"总分（{out_of}）", f"Total ({out_of})")]
    header += [tr("百分制", "Percent"), *(f"{k}. {p.label} ({p.marks})" for k, p in parts)]
    rows: Rows = [[*header, tr("待查", "To check")]]
    empty: list[Any] = [None] * len(parts)
    for row, number in enumerate(key.questions, 1):
        work, problems = results.marked.get(number, []), listing(kinds.get(number, []))
        if work:
            status = tr("已批，待查", "marked; check") if problems else tr("已批", "marked")
        else:
            status = tr("未批，待查", "not marked; check") if problems else tr("未交", "missing")
        marks = [entry.marks for marked in work for entry in marked.entries] or empty
        rows.append(
            [number, key.name(number), status, *totals(row, marks, out_of), *marks, problems]
        )
    return rows


def problem_rows(key: Key, results: Results) -> Rows:
    rows: Rows = [[*who(), tr("问题", "Problem"), tr("说明", "Details"), tr("出处", "Where")]]
    position = {number: i for i, number in enumerate(key.questions)}
    for problem in sorted(results.problems, key=lambda p: [position[n] for n in p.numbers]):
        names = listing([key.names[number] for number in problem.numbers if number in key.names])
        rows.append([listing(problem.numbers), names, problem.kind, problem.detail, problem.place])
    return rows


def missing_rows(key: Key, results: Results) -> Rows:
    kinds, nothing = results.kinds_by_student(), [tr("没有收到", "nothing received")]
    rows: Rows = [[*who(), tr("为什么没有成绩", "Why there are no marks")]]
    for number in key.questions:
        if number not in results.marked:
            rows.append([number, key.name(number), listing(kinds.get(number, nothing))])
    return rows


def mistake_rows(key: Key, results: Results) -> Rows:
    """The commonest first, and then the errors that have no name."""
    makers: dict[tuple[int, str], list[str]] = {}
    for number, work in results.marked.items():
        for k, marked in enumerate(work):
            unnamed = [""] if any(entry.verdict == "wrong" for entry in marked.entries) else []
            for mistake in marked.mistakes or unnamed:
                makers.setdefault((k, mistake), []).append(key.name(number) or number)
    header = [tr("错误", "Mistake"), tr("人数", "Students"), tr("题目", "Question")]
    rows: Rows = [[*header, tr("说明", "Details"), tr("谁", "Who")]]
    for k, mistake in sorted(makers, key=lambda pair: (not pair[1], -len(makers[pair]))):
        name = mistake_name(mistake) if mistake else tr("其他错误", "Other errors")
        details = mistake_sentence(mistake) if mistake else ""
        question, names = f"{k + 1}. {title(key.sample[k].topic)}", makers[k, mistake]
        rows.append([name, len(names), question, details, listing(names, 30)])
    return rows


def answer_rows(key: Key, results: Results) -> Rows:
    header = [tr("哪一空", "Box"), tr("所填", "Typed"), tr("答案", "Answer"), tr("判定", "Verdict")]
    rows: Rows = [[*who(), *header]]
    for number, work in results.marked.items():
        for k, marked in enumerate(work, 1):
            for part, typed, verdict, _ in marked.entries:
                box = [f"{k}. {part.label}", typed, part.shown, verdict_name(verdict)]
                rows.append([number, key.name(number), *box])
    return rows


def width(value: Any) -> int:
    text = value if isinstance(value, str) else ""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def add_sheet(book: Workbook, name: str, rows: Rows, attention: Container[int] = ()) -> None:
    sheet, widths = book.add_worksheet(name), []
    style = cache(lambda **properties: book.add_format({"valign": "vcenter", **properties}))
    for j, (heading, *column) in enumerate(zip(*rows, strict=True)):
        widths.append(min(max([min(width(heading), 12), *map(width, column), 4]), WIDEST))
        sheet.set_column(j, j, widths[-1] + 4)
    for i, row in enumerate(rows):
        lines = max(ceil(width(value) / room) for value, room in zip(row, widths, strict=True))
        sheet.set_row(i, 17 * min(lines, 12))
        fill: dict[str, Any] = HEADER if i == 0 else ATTENTION if i in attention else {}
        for j, value in enumerate(row):
            if isinstance(value, Formula):
                sheet.write_formula(i, j, value.text, style(**fill, **NUMBER), value.value)
            elif isinstance(value, str) and value:
                text = "".join(c if c.isprintable() else " " for c in value)
                sheet.write_string(i, j, text, style(**fill, **TEXT))
            else:
                sheet.write(i, j, value, style(**fill, **NUMBER))
    sheet.freeze_panes("C2")
    sheet.autofilter(0, 0, len(rows) - 1, len(widths) - 1)


def workbook(key: Key, results: Results) -> bytes:
    kinds = results.kinds_by_student()
    attention = {i for i, n in enumerate(key.questions, 1) if n in kinds or n not in results.marked}
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # equal marks give equal files
        add_sheet(book, tr("成绩", "Marks"), marks_rows(key, results), attention)
        add_sheet(book, tr("待查", "To check"), problem_rows(key, results))
        add_sheet(book, tr("缺成绩", "Missing"), missing_rows(key, results))
        add_sheet(book, tr("常见错误", "Mistakes"), mistake_rows(key, results))
        add_sheet(book, tr("作答", "Answers"), answer_rows(key, results))
    return file.getvalue()
