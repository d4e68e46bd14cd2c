"""marks.xlsx. Totals follow the parts, and a student with no marks has empty cells, not zeros."""

import io
from collections.abc import Container
from datetime import datetime
from functools import cache
from math import ceil
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from lessons_lib.classroom.homework.results import Results
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked.mistakes import mistake_name, mistake_sentence

SheetRows = list[list[Any]]
WIDEST = 56  # characters; longer text wraps
LINE = 18  # points
HEADER = {"bold": True, "bg_color": "#DDE8F5"}
ATTENTION = {"bg_color": "#FFF0D9"}
TEXT = {"quote_prefix": True, "text_wrap": True}  # =1+1 is text, even once edited
NUMBER = {"align": "center"}


class Formula(NamedTuple):
    text: str
    value: float | str  # for a preview or pandas, which compute nothing


def who() -> list[str]:
    return [tr("学号", "Number"), tr("姓名", "Name")]


def sums(row: int, marks: list[Any], out_of: int) -> list[Formula]:
    """The total and the percentage, in columns D and E, of the parts that follow them."""
    parts, cell = xl_range(row, 5, row, 4 + len(marks)), f"D{row + 1}"
    earned: Any = "" if None in marks else sum(marks)
    percent = earned and round(100 * earned / out_of, 1)
    return [
        Formula(f'=IF(COUNT({parts}),SUM({parts}),"")', earned),
        Formula(f'=IF(ISNUMBER({cell}),ROUND(100*{cell}/{out_of},1),"")', percent),
    ]


def marks_rows(results: Results) -> SheetRows:
    key, out_of = results.key, results.key.out_of
    parts = [f"{k}. {p.label} ({p.marks})" for k, q in enumerate(key.sample, 1) for p in q.parts]
    header = [tr("状态", "Status"), tr(f"总分（{out_of}）", f"Total ({out_of})")]
    rows: SheetRows = [[*who(), *header, tr("百分制", "Percent"), *parts, tr("待查", "To check")]]
    for row, number in enumerate(key.questions, 1):
        work, kinds = results.marked.get(number, []), results.kinds(number)
        if work:
            status = tr("已批，待查", "marked; check") if kinds else tr("已批", "marked")
        else:
            status = tr("未批，待查", "not marked; check") if kinds else tr("未交", "missing")
        marks: list[Any] = [e.marks for j in work for e in j.entries] or [None] * len(parts)
        rows.append([number, key.name(number), status, *sums(row, marks, out_of), *marks, kinds])
    return rows


def problem_rows(results: Results) -> SheetRows:
    rows: SheetRows = [[*who(), tr("问题", "Problem"), tr("说明", "Details"), tr("出处", "Where")]]
    position = {number: i for i, number in enumerate(results.key.questions)}
    for numbers, *rest in sorted(results.problems, key=lambda p: [position[n] for n in p.numbers]):
        rows.append([listing(numbers), listing(list(map(results.key.name, numbers))), *rest])
    return rows


def missing_rows(results: Results) -> SheetRows:
    rows: SheetRows = [[*who(), tr("为什么没有成绩", "Why there are no marks")]]
    return rows + [[n, results.key.name(n), results.why_unmarked(n)] for n in results.unmarked]


def mistake_rows(results: Results) -> SheetRows:
    """The commonest first, and then the errors that have no name."""
    makers: dict[tuple[int, str], list[str]] = {}
    for number, work in results.marked.items():
        for k, (entries, mistakes) in enumerate(work):
            unnamed = [""] if any(entry.verdict == "wrong" for entry in entries) else []
            for mistake in mistakes or unnamed:
                makers.setdefault((k, mistake), []).append(results.key.name(number) or number)
    header = [tr("错误", "Mistake"), tr("人数", "Students"), tr("题目", "Question")]
    rows: SheetRows = [[*header, tr("说明", "Details"), tr("谁", "Who")]]
    for k, mistake in sorted(makers, key=lambda pair: (not pair[1], -len(makers[pair]))):
        name = mistake_name(mistake) or tr("其他错误", "Other errors")
        question, names = f"{k + 1}. {results.key.sample[k].title}", makers[k, mistake]
        rows.append([name, len(names), question, mistake_sentence(mistake), listing(names, 30)])
    return rows


def answer_rows(results: Results) -> SheetRows:
    header = [tr("哪一空", "Box"), tr("所填", "Typed"), tr("答案", "Answer"), tr("判定", "Verdict")]
    chinese = {"right": "对", "wrong": "错", "blank": "未填", "unreadable": "读不懂"}
    rows: SheetRows = [[*who(), *header]]
    for number, work in results.marked.items():
        for k, judgement in enumerate(work, 1):
            for part, typed, verdict in judgement.entries:
                box = [f"{k}. {part.label}", typed, part.shown, tr(chinese[verdict], verdict)]
                rows.append([number, results.key.name(number), *box])
    return rows


def breadth(value: Any) -> int:
    """In digits. A Chinese character takes the room of two, and two bytes of GBK."""
    return len(value.encode("gbk", "replace")) if isinstance(value, str) else 4


def add_sheet(book: Workbook, name: str, rows: SheetRows, attention: Container[int] = ()) -> None:
    sheet = book.add_worksheet(name)
    style = cache(lambda **properties: book.add_format({"valign": "vcenter", **properties}))
    rooms = [
        min(max([min(breadth(heading), 12), *map(breadth, column)]), WIDEST)
        for heading, *column in zip(*rows, strict=True)
    ]
    for j, room in enumerate(rooms):
        sheet.set_column(j, j, room + 4)
    for i, row in enumerate(rows):
        lines = max(ceil(breadth(value) / room) for value, room in zip(row, rooms, strict=True))
        sheet.set_row(i, LINE * lines)  # LibreOffice would print wrapped text over the next row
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
    sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)


def workbook(results: Results) -> bytes:
    numbers = enumerate(results.key.questions, 1)
    attention = {row for row, n in numbers if results.kinds(n) or n not in results.marked}
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # equal marks give equal files
        add_sheet(book, tr("成绩", "Marks"), marks_rows(results), attention)
        add_sheet(book, tr("待查", "To check"), problem_rows(results))
        add_sheet(book, tr("缺成绩", "Missing"), missing_rows(results))
        add_sheet(book, tr("常见错误", "Mistakes"), mistake_rows(results))
        add_sheet(book, tr("作答", "Answers"), answer_rows(results))
    return file.getvalue()
