"""marks.xlsx. It holds no formula, and a student who has no marks has empty cells, not zeros."""

import io
import unicodedata
from collections.abc import Container
from math import ceil

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from lessons_lib.classroom.homework.handouts import verdict_name
from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.report import some
from lessons_lib.classroom.homework.results import Results, total
from lessons_lib.language import tr
from lessons_lib.worked import mistake_name, mistake_sentence, title

Rows = list[list[str | int | float | None]]
WIDEST = 56  # characters; longer text wraps
HEADER_FILL = PatternFill("solid", fgColor="DDE8F5")
ATTENTION_FILL = PatternFill("solid", fgColor="FFF0D9")
WRAPPED = Alignment(wrap_text=True, vertical="center")
CENTRED = Alignment(horizontal="center", vertical="center")
BOLD = Font("Calibri", 11, bold=True)


def who() -> list[str | int | float | None]:
    return [tr("学号", "Number"), tr("姓名", "Name")]


def marks_rows(key: Key, results: Results) -> Rows:
    parts = [(k, part) for k, question in enumerate(key.sample, 1) for part in question.parts]
    out_of, kinds = sum(part.marks for _, part in parts), results.kinds_by_student()
    header = [*who(), tr("状态", "Status"), tr(f"总分（{out_of}）", f"Total ({out_of})")]
    header += [tr("百分制", "Percent"), *(f"{k}. {p.label} ({p.marks})" for k, p in parts)]
    rows: Rows = [[*header, tr("待查", "To check")]]
    for number in key.questions:
        row: list[str | int | float | None] = [number, key.names.get(number, "")]
        if work := results.marked.get(number):
            row.append(
                tr("已批，待查", "marked; check") if number in kinds else tr("已批", "marked")
            )
            row += [total(work), round(100 * total(work) / out_of, 1)]
            for marked in work:
                verdicts = marked.judgement.parts
                row += [p.marks if verdicts[p.key] == "right" else 0 for p in marked.question.parts]
        else:
            row.append(
                tr("未批，待查", "not marked; check") if number in kinds else tr("未交", "missing")
            )
            row += [None] * (2 + len(parts))
        rows.append([*row, some(kinds.get(number, []))])
    return rows


def problem_rows(key: Key, results: Results) -> Rows:
    rows: Rows = [[*who(), tr("问题", "Problem"), tr("说明", "Details"), tr("出处", "Where")]]
    position = {number: i for i, number in enumerate(key.questions)}
    for problem in sorted(results.problems, key=lambda p: [position[n] for n in p.numbers]):
        names = [key.names[number] for number in problem.numbers if number in key.names]
        rows.append(
            [some(problem.numbers), some(names), problem.kind, problem.detail, problem.place]
        )
    return rows


def missing_rows(key: Key, results: Results) -> Rows:
    kinds, nothing = results.kinds_by_student(), [tr("没有收到", "nothing received")]
    rows: Rows = [[*who(), tr("为什么没有成绩", "Why there are no marks")]]
    for number in key.questions:
        if number not in results.marked:
            rows.append([number, key.names.get(number, ""), some(kinds.get(number, nothing))])
    return rows


def mistake_rows(key: Key, results: Results) -> Rows:
    """The commonest first, and then the errors that have no name."""
    makers: dict[tuple[int, str], list[str]] = {}
    for number, work in results.marked.items():
        for k, marked in enumerate(work):
            unnamed = [""] if "wrong" in marked.judgement.parts.values() else []
            for mistake in marked.judgement.mistakes or unnamed:
                makers.setdefault((k, mistake), []).append(key.names.get(number) or number)
    header = [tr("错误", "Mistake"), tr("人数", "Students"), tr("题目", "Question")]
    rows: Rows = [[*header, tr("说明", "Details"), tr("谁", "Who")]]
    for k, mistake in sorted(makers, key=lambda pair: (not pair[1], -len(makers[pair]))):
        name = mistake_name(mistake) if mistake else tr("其他错误", "Other errors")
        details = mistake_sentence(mistake) if mistake else ""
        question, names = f"{k + 1}. {title(key.sample[k].topic)}", makers[k, mistake]
        rows.append([name, len(names), question, details, some(names, 30)])
    return rows


def answer_rows(key: Key, results: Results) -> Rows:
    header = [tr("哪一空", "Box"), tr("所填", "Typed"), tr("答案", "Answer"), tr("判定", "Verdict")]
    rows: Rows = [[*who(), *header]]
    for number, work in results.marked.items():
        for k, marked in enumerate(work, 1):
            for part in marked.question.parts:
                verdict = marked.judgement.parts[part.key]
                box = [f"{k}. {part.label}", marked.typed[part.key], part.shown]
                rows.append([number, key.names.get(number, ""), *box, verdict_name(verdict)])
    return rows


def width(value: object) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in str(value or ""))


def add_sheet(book: Workbook, name: str, rows: Rows, attention: Container[int] = ()) -> None:
    sheet, widths = book.create_sheet(name), []
    for j, (heading, *column) in enumerate(zip(*rows, strict=True), 1):
        widths.append(min(max([min(width(heading), 12), *map(width, column), 4]), WIDEST))
        sheet.column_dimensions[get_column_letter(j)].width = widths[-1] + 4
    for i, row in enumerate(rows):
        lines = max(ceil(width(value) / room) for value, room in zip(row, widths, strict=True))
        if lines > 1:
            sheet.row_dimensions[i + 1].height = 17 * min(lines, 12)
        for j, value in enumerate(row):
            cell = sheet.cell(i + 1, j + 1)
            if isinstance(value, str) and value:
                cell.value = "".join(c if c.isprintable() else " " for c in value)
                cell.data_type, cell.quotePrefix = "s", True  # =1+1 is text, even once edited
            elif value != "":
                cell.value, cell.alignment = value, CENTRED
            if i == 0:
                cell.font, cell.fill = BOLD, HEADER_FILL
            elif i in attention:
                cell.fill = ATTENTION_FILL
            if lines > 1 and isinstance(value, str):
                cell.alignment = WRAPPED
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = sheet.dimensions


def workbook(key: Key, results: Results) -> bytes:
    book = Workbook()
    book.remove(book.active)
    kinds = results.kinds_by_student()
    attention = {i for i, n in enumerate(key.questions, 1) if n in kinds or n not in results.marked}
    add_sheet(book, tr("成绩", "Marks"), marks_rows(key, results), attention)
    add_sheet(book, tr("待查", "To check"), problem_rows(key, results))
    add_sheet(book, tr("缺成绩", "Missing"), missing_rows(key, results))
    add_sheet(book, tr("常见错误", "Mistakes"), mistake_rows(key, results))
    add_sheet(book, tr("作答", "Answers"), answer_rows(key, results))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
