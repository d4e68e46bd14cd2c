"""A class list as a registrar gives it: titles above, signatures below, perhaps several sheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lessons_lib.classroom.homework.zeros import sheets_as_shown
from lessons_lib.datasets.reading import DataError
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Refusal

MOST_STUDENTS = 3000
Row = Sequence[str]
# Headings, without spaces, marks or capitals. An earlier pattern is a surer sign.
NUMBER_HEADINGS = [
    r"(学生|学员|学工|工号)?[学學](籍|工|生编)?[号號](码|工号|账号|studentid|studentno|id)?"
    r"|(student|matric(ulation)?|registration)(id|no|number|idnumber)(学号)?|学生id",
    r"(准考证|考生?|工|账|帐)号|sid|sisuserid|idnumber",
    r"id|number",
]
NAME_HEADING = re.compile(
    r"(学生|学员|真实|中文)?(姓名|名字)(name)?|学生|(student|full)?name(姓名)?|student"
)
NAME_PART_HEADING = re.compile(r"姓|名|(first|given|last|family|sur)name")
NUMBER = re.compile(r"(?=.*\d)[0-9A-Za-z][0-9A-Za-z./-]{0,31}")
ROUNDED = re.compile(r"\d\.\d+E\+?\d+|\dE\+\d+", re.IGNORECASE)


@dataclass
class Roster:
    names: dict[str, str] = field(default_factory=dict)  # by student number, in order
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Columns:
    """Where a table has a student's number and the parts of her name."""

    number: int
    name: Sequence[int]

    def read(self, row: Row) -> tuple[str, str]:
        number = row[self.number] if self.number < len(row) else ""
        return clean_number(number), clean_name(" ".join(row[j] for j in self.name if j < len(row)))


def clean_number(cell: str) -> str:
    """Without the spaces, quotes and `="…"` that keep a spreadsheet from taking it as a number."""
    text = "".join(c for c in unicodedata.normalize("NFKC", cell) if c.isprintable() and c != " ")
    return re.sub(r"^(\d+)\.0$", r"\1", text.strip("='\"`‘’“”"))


def clean_name(cell: str) -> str:
    return "".join(c for c in " ".join(cell.split()) if c.isprintable())


def headings(row: Row) -> list[str]:
    plain = (unicodedata.normalize("NFKC", cell[:40]).lower() for cell in row)
    return [re.sub(r"\(.*\)|[\W_]", "", cell) for cell in plain]


def name_columns(words: Sequence[str]) -> list[list[int]]:
    whole = [[j] for j, word in enumerate(words) if NAME_HEADING.fullmatch(word)]
    return whole or [[j for j, word in enumerate(words) if NAME_PART_HEADING.fullmatch(word)]]


def find_header(rows: Sequence[Row]) -> tuple[int, list[Columns]] | None:
    """The row of headings, and its columns: more than one set if lists stand side by side."""
    top = [headings(row) for row in rows[:60]]
    found = []
    for rank, pattern in enumerate(NUMBER_HEADINGS):
        for i, words in enumerate(top):
            if numbers := [j for j, word in enumerate(words) if re.fullmatch(pattern, word)]:
                names = name_columns(words)
                names += [[]] * len(numbers)
                found.append((rank, not names[0], i, list(map(Columns, numbers, names))))
    return min(found)[2:] if found else None


def guess_columns(rows: Sequence[Row]) -> Columns | None:
    """With no headings: the one column that holds long numbers, all different."""
    filled = [row for row in rows if any(row)]
    values: dict[int, set[str]] = {}
    for row in filled:
        for j, cell in enumerate(row):
            if len(number := clean_number(cell)) >= 5 and NUMBER.fullmatch(number):
                values.setdefault(j, set()).add(number)
    numbers = [j for j, seen in values.items() if len(seen) > len(filled) / 2]
    if len(numbers) != 1:
        return None
    words = Counter(
        j for row in filled for j, c in enumerate(row) if re.fullmatch(r".*[^\W\d].*", c)
    )
    beside = [j for j in (numbers[0] + 1, numbers[0] - 1) if words[j] > len(filled) / 2]
    return Columns(numbers[0], beside[:1])


def read_roster(path: Path) -> Roster:
    if not path.is_file():
        raise Refusal(
            f"找不到名单文件 {path.absolute()}。请核对文件名，连同 .xlsx 这样的后缀。",
            f"There is no roster {path.absolute()}. Check its name, with an ending such as .xlsx.",
        )
    roster = Roster()
    try:
        sheets = sheets_as_shown(path)
    except (DataError, OSError) as error:
        raise Refusal(f"读不了 {path}：{error}", f"{path} cannot be read: {error}") from error
    capitals: dict[str, str] = {}
    skipped = []
    found = list(entries(sheets, roster.notes))
    lengths = {len(number) for _, number, name in found if name and number}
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
        if (first := roster.names.setdefault(number, name)) != name and name and first:
            raise Refusal(
                f"{path.name} {place}：学号 {number} 既是“{first}”的，又是“{name}”的。",
                f'{path.name}, {place}: "{first}" and "{name}" both have the number {number}.',
            )
    if not 0 < len(roster.names) <= MOST_STUDENTS:
        raise Refusal(
            f"在 {path.name} 里找到 {len(roster.names)} 名学生，应为 1 至 {MOST_STUDENTS} 名。"
            "学号那一列的表头应是“学号”，姓名那一列是“姓名”。",
            f"{path.name} has {len(roster.names)} students, and 1 to {MOST_STUDENTS} are needed. "
            'Head the column of numbers "Student number", and that of names "Name".',
        )
    if skipped:
        rows = listing(skipped)
        roster.notes.append(
            tr(f"看不出学号，已跳过：{rows}", f"No student number, so skipped: {rows}")
        )
    if not any(roster.names.values()):
        roster.notes.append(tr("没有找到“姓名”一列。", 'No column is headed "Name".'))
    roster.notes += short_numbers(list(roster.names))
    return roster


def entries(
    sheets: Sequence[tuple[str, Sequence[Row]]], notes: list[str]
) -> Iterator[tuple[str, str, str]]:
    """The place, number and name of each row below the headings that has a number or a name."""
    headers = [find_header(rows) for _, rows in sheets]
    for (title, rows), header in zip(sheets, headers, strict=True):
        if not any(headers) and (guessed := guess_columns(rows)):
            header, j = (-1, [guessed]), guessed.number + 1
            notes.append(
                tr(
                    f"没有“学号”表头，按第 {j} 列是学号读取。",
                    f'No heading says "Student number", so column {j} is read as that.',
                )
            )
        if header is None:
            if any(map(any, rows)):
                notes.append(
                    tr(
                        f"工作表“{title}”没有学号，未用。",
                        f'Sheet "{title}" has no student numbers.',
                    )
                )
            continue
        top, lists = header
        sheet = f"{title} " if len(sheets) > 1 else ""
        for columns in lists:
            repeated = columns.read(rows[top]) if top >= 0 else None  # as on each printed page
            for i, row in enumerate(rows[top + 1 :], top + 2):
                if any(entry := columns.read(row)) and entry != repeated:
                    yield sheet + tr(f"第 {i} 行", f"row {i}"), *entry


def short_numbers(numbers: Sequence[str]) -> list[str]:
    """A note, if some numbers look like others that have lost their leading zeros."""
    padded = {len(number) for number in numbers if number.startswith("0")}
    short = [n for n in numbers if n.isdigit() and n[0] != "0" and len(n) < min(padded, default=0)]
    if not short:
        return []
    return [
        tr(
            f"这些学号比别的短，开头的 0 是否被表格软件去掉了？{listing(short)}",
            f"These numbers are shorter than others. Have they lost a leading 0? {listing(short)}",
        )
    ]
