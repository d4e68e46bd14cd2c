"""Mark what a class has handed in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.homework.files import Writer, copies, page_name, progress
from lessons_lib.classroom.homework.handouts import feedback_page, unmarked_page
from lessons_lib.classroom.homework.inbox import Inbox, with_senders
from lessons_lib.classroom.homework.key import Key, open_key
from lessons_lib.classroom.homework.report import Report
from lessons_lib.classroom.homework.results import Results, mark_all
from lessons_lib.classroom.homework.senders import Students
from lessons_lib.classroom.homework.spreadsheet import workbook
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Refusal

OWN_FILES = re.compile(
    r"homework( \(\d+\))?\.html"
    r"|teacher/((feedback|solutions)/.*|marks[^/]*\.xlsx|key\.json|written\.json|\.gitignore)"
)


def mark(folder: str | Path, *answers: str | Path) -> Report:
    """Write teacher/marks.xlsx and teacher/feedback/ from these files, folders, zips and tables."""
    folder = Path(folder).expanduser()
    key_path = folder / "teacher" / "key.json"
    if not key_path.is_file():
        raise Refusal(
            f"找不到 {key_path}。请给出布置作业时的那个文件夹。",
            f"There is no {key_path}. Name the folder in which the homework was set.",
        )
    with open_key(key_path) as key:
        inbox = Inbox(Students(key.questions, key.names))
        files = list(handed_in(folder, [Path(path).expanduser() for path in answers]))
        reading = progress(files, tr("读取", "Reading"))
        submissions = [found for path, names in reading for found in inbox.read_path(path, names)]
        if not any(submission.text for submission in submissions):
            reasons = "".join(f"\n{s.place}: {s.trouble}" for s in submissions[:8])
            raise Refusal(
                f"没有找到任何答案文字（以 HP1 开头），什么也没有写。{reasons}",
                f"No answer text (it begins with HP1) was found, so nothing was written.{reasons}",
            )
        results = mark_all(key, with_senders(submissions, inbox.students))
        with Writer(folder) as writer:
            sheet, notes = write_marks(writer, key, results)
            feedback = write_feedback(writer, key, results)
        places = [tr(f"成绩表：{sheet}", f"Marks: {sheet}")]
        places.append(tr(f"每人的反馈：{feedback}", f"A page for each student: {feedback}"))
        return Report([*summary(key, results), *places, *notes, *writer.notes()])


def handed_in(folder: Path, answers: Sequence[Path]) -> Iterator[tuple[Path, Sequence[str]]]:
    """Each file once, with the names that lead to it. The homework's own files are passed over."""
    home, seen = folder.resolve(), set()
    for given in answers:
        if not given.exists():
            raise Refusal(f"找不到 {given}。", f"There is no {given}.")
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            full = path.resolve()
            inside = full.relative_to(home).as_posix() if full.is_relative_to(home) else ""
            if path.is_file() and not OWN_FILES.fullmatch(inside) and full not in seen:
                seen.add(full)
                yield path, path.relative_to(given).parts or [path.name]


def write_marks(writer: Writer, key: Key, results: Results) -> tuple[str, list[str]]:
    """If the last spreadsheet has marks that the new one lacks, a copy of it is kept."""
    wanted, notes = writer.folder / "teacher" / "marks.xlsx", []
    content, last = workbook(key, results), next(writer.places_for(wanted))
    if dropped := [number for number in writer.marked if number not in results.marked]:
        notes.append(
            tr(
                f"这些学生上次有成绩，这次没有：{listing(dropped)}。批改补交的作业时，请连同原先的一起给出。",
                f"These students had marks last time, and have none now: {listing(dropped)}. "
                "To add late work, name the earlier files too.",
            )
        )
        if last.exists():
            kept = next(p for p in copies(wanted.with_stem("marks-earlier")) if not p.exists())
            write_whole(kept, last.read_bytes())
            notes.append(tr(f"上次的成绩表另存为 {kept.name}。", f"The last one is {kept.name}."))
    sheet = writer.write(wanted, content)
    writer.marked = list(results.marked)
    return sheet.as_posix(), notes


def write_feedback(writer: Writer, key: Key, results: Results) -> str:
    feedback, kinds = writer.folder / "teacher" / "feedback", results.kinds_by_student()
    for number in progress(list(key.questions), tr("反馈", "Feedback")):
        path = feedback / page_name(number, key.name(number))
        if number in results.marked:
            writer.write(path, feedback_page(key, number, results.marked[number]).encode())
        elif not (path.exists() and b"<math" in path.read_bytes()):  # earlier solutions are kept
            writer.write(path, unmarked_page(key, number, kinds.get(number, [])).encode())
    return feedback.as_posix()


def summary(key: Key, results: Results) -> list[str]:
    everyone, marked = len(key.questions), len(results.marked)
    lines = [tr(f"{everyone} 人中已批 {marked} 人。", f"Marked: {marked} of {everyone}.")]
    kinds = results.kinds_by_student()
    if missing := [n for n in key.questions if n not in results.marked and n not in kinds]:
        names = listing([key.who(number) for number in missing])
        lines.append(tr(f"未交：{names}", f"Missing: {names}"))
    if counts := Counter(problem.kind for problem in results.problems):
        listed = listing([f"{kind} × {count}" for kind, count in counts.most_common()])
        lines.append(tr(f"请看“待查”工作表：{listed}", f'See the sheet "To check": {listed}'))
    return lines
