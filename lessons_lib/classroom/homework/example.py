"""A made-up class and its answers, for the teacher's notebook, the tests and the benchmark."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.homework.answer_text import write_text
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import tr
from lessons_lib.worked.parts import with_commas

TIME = 1_800_000_000


def write_table(path: Path, rows: Sequence[Sequence[str]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_whole(path, text.getvalue().encode("utf-8-sig"))


def example_roster(folder: str | Path, size: int = 8) -> Path:
    """Students 01, 02 and so on, whose numbers are 0230001, 0230002 and so on."""
    rows = [[tr("示例名单（虚构）", "An example roster (made up)"), ""]]
    rows.append([tr("学号", "Student number"), tr("姓名", "Name")])
    rows += [[f"0{230000 + i}", tr(f"学生{i:02}", f"Student {i:02}")] for i in range(1, size + 1)]
    write_table(path := Path(folder, "example-roster.csv"), rows)
    return path


def text_of(key: Key, number: str, mistaken: bool = False) -> str:
    """The right answers, or those of one who makes each question's first usual mistake."""
    boxes = []
    for question in key.questions[number]:
        wrong = next(iter(question.mistakes.values()), {}) if mistaken else {}
        boxes += [with_commas(wrong.get(part.key, part.value)) for part in question.parts]
    return write_text(key.fingerprint(number), number, boxes, TIME)


def example_answers(folder: str | Path) -> Path:
    """A platform's table. Of each eight students, three are right, two make usual mistakes, one
    pastes half a text, one pastes a classmate's, and one hands nothing in."""
    key = Key(Path(folder, "teacher", "key.json"))
    numbers = list(key.questions)
    rows = [[tr("学号", "Student number"), tr("姓名", "Name"), tr("答案", "Answer")]]
    for i, number in enumerate(numbers):
        text = text_of(key, numbers[i - 6] if i % 8 == 6 else number, mistaken=i % 8 in (3, 4))
        if i % 8 != 7:
            rows.append([number, key.name(number), text[:40] if i % 8 == 5 else text])
    write_table(path := Path(folder, "example-answers.csv"), rows)
    return path
