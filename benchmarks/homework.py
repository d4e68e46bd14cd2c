"""`assign` and `mark` for 120 and 1,200 students: python -m benchmarks.homework [STUDENTS ...]"""

import io
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.timing import in_fresh_process, print_table, timed
from lessons_lib.classroom.homework.assigning import assign
from lessons_lib.classroom.homework.example import example_answers, example_roster
from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.marking import mark


def by_copying(folder: str) -> float:
    """The mean percentage for typing the right answers of the student before, on the roster."""
    students = list(Key(Path(folder, "teacher", "key.json")).questions.values())
    judgements = [
        mine.judge({part.key: part.shown for part in hers.parts})
        for classmate, copier in pairwise(students)
        for hers, mine in zip(classmate, copier, strict=True)
    ]
    return 100 * sum(j.marks for j in judgements) / (10 * len(judgements))


def measure(size: int) -> list[str]:
    """Three questions each, in Chinese. Imports are not timed."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        roster = example_roster(folder, size)
        assigning, _ = timed(partial(assign, roster, folder, language="zh", seed=0))
        marking, _ = timed(partial(mark, folder, example_answers(folder)))
        page = Path(folder, "homework.html").stat().st_size
        copying = by_copying(folder)
    seconds = [f"{time:.1f}" for time in (assigning, marking)]
    each = [f"{1000 * time / size:.0f}" for time in (assigning, marking)]
    return [f"{size:,}", *seconds, *each, f"{page / 1000:.0f}", f"{copying:.0f}%"]


def main(sizes: tuple[int, ...] = (120, 1200)) -> None:
    header = ["Students", "assign, s", "mark, s", "assign, ms each", "mark, ms each", "Page, kB"]
    header.append("Marks by copying")
    print_table("Homework", header, (in_fresh_process(measure, size) for size in sizes))


if __name__ == "__main__":
    main(tuple(map(int, sys.argv[1:])) or (120, 1200))
