"""A class list as a registrar gives it: titles above, signatures below, perhaps several sheets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from lessons_lib.classroom.homework.files import Report
from lessons_lib.classroom.homework.sheets import sheets_as_shown
from lessons_lib.datasets.reading import DataError
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Refusal

MOST_STUDENTS = 3000
MOST_FOOTNOTES = 10  # rows that are no student, below a list however short
RosterRow = Sequence[str]
# Headings, without spaces, marks or capitals. An earlier pattern is a surer sign.
NUMBER_HEADINGS = [
    r"(学生|学员|学工|工号)?[学學](籍|工|生编)?[号號](码|工号|账号|studentid|studentno|id)?"
    r"|(student|matric(ulation)?|registration)(id|no|number|idnumber)(学号)?|学生id",
    r"(准考证|考生?|工|账|帐)号|sid|sisuserid|idnumber",
    r"id|number",  # only beside names: any data set may have such a column
]
NAME_HEADING = re.compile(
    r"(学生|学员|真实|中文)?(姓名|名字)(name)?|学生|(student|full)?name(姓名)?|student"
)
NAME_PART_HEADING = re.compile(r"姓|名|(first|given|last|family|sur)name")
NUMBER = re.compile(r"(?=.*\d)[0-9A-Za-z][0-9A-Za-z./-]{0,31}")
ROUNDED = re.compile(r"\d\.\d+E\+?\d+|\dE\+\d+", re.IGNORECASE)


class Columns(NamedTuple):
    """Where a table has a student's number and the parts of her name."""

    number: int
    name: Sequence[int]

    def read(self, row: RosterRow) -> tuple[str, str]:
        number = row[self.number] if self.number < len(row) else ""
        name = " ".join(word for j in self.name if j < len(row) for word in row[j].split())
        return clean_number(number), "".join(filter(str.isprintable, name))


def clean_number(cell: str) -> str:
    """Without the spaces, quotes and `="…"` that keep a spreadsheet from taking it as a number."""
    text = "".join(c for c in unicodedata.normalize("NFKC", cell) if c.isprintable() and c != " ")
    return re.sub(r"^(\d+)\.0$", r"\1", text.strip("='\"`‘’“”"))


def plain_headings(row: RosterRow) -> list[str]:
    plain = (unicodedata.normalize("NFKC", cell[:40]).lower() for cell in row)
    return [re.sub(r"\(.*\)|[\W_]", "", cell) for cell in plain]


def name_columns(words: Sequence[str]) -> list[list[int]]:
    whole = [[j] for j, word in enumerate(words) if NAME_HEADING.fullmatch(word)]
    return whole or [[j for j, word in enumerate(words) if NAME_PART_HEADING.fullmatch(word)]]


def find_columns(rows: Sequence[RosterRow]) -> tuple[int, list[Columns]] | None:
    """The row of headings, and its columns: more than one set if lists stand side by side."""
    top = [plain_headings(row) for row in rows[:60]]
    found = []
    for rank, pattern in enumerate(NUMBER_HEADINGS):
        for i, words in enumerate(top):
            if numbers := [j for j, word in enumerate(words) if re.fullmatch(pattern, word)]:
                names = name_columns(words)
                names += [[]] * len(numbers)
                if names[0] or pattern != NUMBER_HEADINGS[-1]:
                    found.append((rank, not names[0], i, list(map(Columns, numbers, names))))
    return min(found)[2:] if found else None


def guess_header(rows: Sequence[RosterRow]) -> tuple[int, list[Columns]] | None:
    """With no headings: the one column of long numbers that differ, and words beside it."""
    filled = [row for row in rows if any(row)]
    numbers, words = [], []
    for j, cells in enumerate(zip_longest(*filled, fillvalue="")):
        long = {n for n in map(clean_number, cells) if len(n) >= 5 and NUMBER.fullmatch(n)}
        if len(long) > len(filled) / 2:
            numbers.append(j)
        elif sum(any(map(str.isalpha, cell)) for cell in cells) > len(filled) / 2:
            words.append(j)
    if len(numbers) != 1:
        return None
    beside = [j for j in (numbers[0] + 1, numbers[0] - 1) if j in words]
    return -1, [Columns(numbers[0], beside[:1])]


def entries(path: Path, report: Report) -> Iterator[tuple[str, str, str]]:
    """The place, number and name of each row below the headings that has a number or a name."""
    try:
        sheets = [(title, rows) for title, rows in sheets_as_shown(path) if any(map(any, rows))]
    except (DataError, OSError) as error:
        raise Refusal(f"读不了 {path}：{error}", f"{path} cannot be read: {error}") from error
    headers = [find_columns(rows) for _, rows in sheets]
    if not any(headers):
        headers = [guess_header(rows) for _, rows in sheets]
    for (title, rows), header in zip(sheets, headers, strict=True):
        top, lists = header or (0, [])
        sheet = f"{title} " if len(sheets) > 1 else ""
        if sheet and not lists:
            report.add(f"工作表“{title}”没有学号，未用。", f'Sheet "{title}" has no numbers.')
        if top < 0:
            j = lists[0].number + 1
            report.add(
                f"{sheet}没有“学号”表头，按第 {j} 列是学号读取。",
                f'{sheet}No heading says "Student number", so column {j} is read as that.',
            )
        for columns in lists:
            repeated = columns.read(rows[top]) if top >= 0 else None  # as on each printed page
            for i, row in enumerate(rows[top + 1 :], top + 2):
                if any(entry := columns.read(row)) and entry != repeated:
                    yield sheet + tr(f"第 {i} 行", f"row {i}"), *entry


def read_roster(path: Path, report: Report) -> dict[str, str]:
    """Names by student number, in order. The report is told what was passed over."""
    if not path.is_file():
        raise Refusal(
            f"找不到名单文件 {path.absolute()}。请核对文件名，连同 .xlsx 这样的后缀。",
            f"There is no roster {path.absolute()}. Check its name, with an ending such as .xlsx.",
        )
    found, names, skipped = list(entries(path, report)), dict[str, str](), []
    lengths = {len(number) for _, number, name in found if name and number}
    capitals: dict[str, str] = {}
    for place, number, name in found:
        if ROUNDED.fullmatch(number):
            raise Refusal(
                f"{path.name} {place}：学号 {number} 已被表格软件改成科学记数法，丢了数位。"
                "请用教务系统导出的原文件。",
                f"{path.name}, {place}: a spreadsheet has rounded the number to {number}. "
                "Use the file as the registrar gave it.",
            )
        # A date or a count below the list has no name, and is not as long as the numbers.
        if not NUMBER.fullmatch(number) or (lengths and len(number) not in lengths):
            skipped.append(f"{place} ({f'{number} {name}'.strip()[:30]})")
            continue
        number = capitals.setdefault(number.upper(), number)
        first = names[number] = names.get(number) or name
        if name and name != first:
            raise Refusal(
                f"{path.name} {place}：学号 {number} 既是“{first}”的，又是“{name}”的。",
                f'{path.name}, {place}: "{first}" and "{name}" both have the number {number}.',
            )
    if len(skipped) > len(names) + MOST_FOOTNOTES:  # no one can be taken out of a homework again
        raise Refusal(
            f"{path.name} 不像是名单：多数行里没有学号，如{listing(skipped, 3)}",
            f"{path.name} looks like no roster. Most rows have no number: {listing(skipped, 3)}",
        )
    if not 0 < len(names) <= MOST_STUDENTS:
        raise Refusal(
            f"在 {path.name} 里找到 {len(names)} 名学生，应为 1 至 {MOST_STUDENTS} 名。"
            "学号那一列的表头应是“学号”，姓名那一列是“姓名”。",
            f"{path.name} has {len(names)} students, and 1 to {MOST_STUDENTS} are needed. "
            'Head the column of numbers "Student number", and that of names "Name".',
        )
    if rows := listing(skipped):
        report.add(f"看不出学号，已跳过：{rows}", f"No student number, so skipped: {rows}")
    if not any(names.values()):
        report.add("没有找到“姓名”一列。", 'No column is headed "Name".')
    return names
