"""Mark what a class has handed in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.homework.files import Report, Writer, copies, page_name, with_bar
from lessons_lib.classroom.homework.handouts import feedback_page
from lessons_lib.classroom.homework.inbox import Inbox, Trail
from lessons_lib.classroom.homework.key import open_key
from lessons_lib.classroom.homework.results import Results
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
    folder, report = Path(folder).expanduser(), Report()
    key_path = folder / "teacher" / "key.json"
    if not key_path.is_file():
        raise Refusal(
            f"找不到 {key_path}。请给出布置作业时的那个文件夹。",
            f"There is no {key_path}. Name the folder in which the homework was set.",
        )
    with open_key(key_path, folder) as key:
        inbox = Inbox(Students(key.questions, key.names))
        for path, names in with_bar(list(handed_in(folder, answers)), tr("读取", "Reading")):
            inbox.take(path, names)
        if not any(found.text for found in inbox.found):
            reasons = "".join(f"\n{found.place}: {found.trouble}" for found in inbox.found[:8])
            raise Refusal(
                f"没有找到任何答案文字（以 HP1 开头），什么也没有写。{reasons}",
                f"No answer text (it begins with HP1) was found, so nothing was written.{reasons}",
            )
        results = Results(key, inbox.submissions())
        summarise(results, report)
        with Writer(folder, report) as writer:
            write_marks(writer, results)
            write_feedback(writer, results)
    return report


def handed_in(folder: Path, answers: Sequence[str | Path]) -> Iterator[tuple[Path, Trail]]:
    """Each file once, with the names that lead to it. The homework's own files are passed over."""
    home, seen = folder.resolve(), set()
    for given in (Path(path).expanduser() for path in answers):
        if not given.exists():
            raise Refusal(f"找不到 {given}。", f"There is no {given}.")
        for path in sorted(given.rglob("*")) if given.is_dir() else [given]:
            full = path.resolve()
            inside = full.relative_to(home).as_posix() if full.is_relative_to(home) else ""
            if path.is_file() and not OWN_FILES.fullmatch(inside) and full not in seen:
                seen.add(full)
                yield path, path.relative_to(given).parts or (path.name,)


def summarise(results: Results, report: Report) -> None:
    everyone, marked = len(results.key.questions), len(results.marked)
    report.add(f"{everyone} 人中已批 {marked} 人。", f"Marked: {marked} of {everyone}.")
    if missing := listing([results.key.who(n) for n in results.unmarked if not results.kinds(n)]):
        report.add(f"未交：{missing}", f"Missing: {missing}")
    counts = Counter(problem.kind for problem in results.problems)
    if listed := listing([f"{kind} × {count}" for kind, count in counts.most_common()]):
        report.add(f"请看“待查”工作表：{listed}", f'See the sheet "To check": {listed}')


def write_marks(writer: Writer, results: Results) -> None:
    """If the last spreadsheet has marks that the new one lacks, a copy of it is kept."""
    wanted, report = writer.folder / "teacher" / "marks.xlsx", writer.report
    if dropped := listing([number for number in writer.marked if number not in results.marked]):
        report.add(
            f"这些学生上次有成绩，这次没有：{dropped}。批改补交的作业时，请连同原先的一起给出。",
            f"These students had marks last time, and have none now: {dropped}. "
            "To add late work, name the earlier files too.",
        )
        if (last := next(writer.places_for(wanted))).exists():
            kept = next(p for p in copies(wanted.with_stem("marks-earlier")) if not p.exists())
            write_whole(kept, last.read_bytes())
            report.add(f"上次的成绩表另存为 {kept.name}。", f"The last one is {kept.name}.")
    sheet = writer.write(wanted, workbook(results)).as_posix()
    writer.marked = list(results.marked)
    report.add(f"成绩表：{sheet}", f"Marks: {sheet}")


def write_feedback(writer: Writer, results: Results) -> None:
    """A page that has marks and solutions from an earlier run is not replaced by one with none."""
    key, feedback = results.key, writer.folder / "teacher" / "feedback"
    for number in with_bar(list(key.questions), tr("反馈", "Feedback")):
        path = feedback / page_name(number, key.name(number))
        if number in results.marked or not (path.exists() and b"<math" in path.read_bytes()):
            writer.write(path, feedback_page(results, number))
    place = feedback.as_posix()
    writer.report.add(f"每人的反馈：{place}", f"A page for each student: {place}")
