"""Set a homework for a class, or add late students to one."""

from collections.abc import Sequence
from pathlib import Path

from lessons_lib.classroom.homework.files import Writer, page_name, progress
from lessons_lib.classroom.homework.handouts import solutions_page
from lessons_lib.classroom.homework.key import Key, choose_topics, open_key
from lessons_lib.classroom.homework.phone import homework_page
from lessons_lib.classroom.homework.report import Report
from lessons_lib.classroom.homework.roster import Roster, read_roster
from lessons_lib.classroom.homework.senders import Students
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr

USUAL_TOPICS = ("perceptron", "dual", "margin")


def assign(
    roster: str | Path,
    folder: str | Path,
    topics: Sequence[str] | None = None,
    language: str | None = None,
    seed: int | None = None,
) -> Report:
    """Write homework.html, teacher/key.json and teacher/solutions/ in `folder`.

    A student who already has questions keeps them, even if this roster leaves her out.
    """
    folder = Path(folder).expanduser()
    page, key_path = folder / "homework.html", folder / "teacher" / "key.json"
    with open_key(key_path, page, language) as key:
        topics = choose_topics(key, topics, USUAL_TOPICS)
        students = read_roster(Path(roster).expanduser())
        notes = students.notes + enrol(key, students, topics, seed)
        html = homework_page(key)
        with Writer(folder) as writer:
            key.save(key_path)  # first, so that no page ever has questions that the key lacks
            page = writer.write(page, html.encode())
            solutions = key_path.with_name("solutions")
            for number in progress(list(key.questions), tr("解答", "Solutions")):
                path = solutions / page_name(number, key.name(number))
                writer.write(path, solutions_page(key, number).encode())
        count, shared, private = len(key.questions), page.as_posix(), key_path.parent.as_posix()
        summary = tr(
            f"{count} 名学生，每人 {len(topics)} 题。\n发给全班：{shared}\n"
            f"自己留好，不要外发（批改要用其中的 key.json）：{private}",
            f"Students: {count}. Questions for each: {len(topics)}.\nFor the class: {shared}\n"
            f"Keep this to yourself (marking needs its key.json): {private}",
        )
        return Report([summary, *notes, *writer.notes()])


def enrol(key: Key, roster: Roster, topics: Sequence[str], seed: int | None) -> list[str]:
    """Bring the key up to date with the roster, and say what has changed."""
    known, names = Students(key.questions, {}), {}
    for number, name in roster.names.items():  # one roster or the other may lack leading zeros
        same = [old for old in known.with_number(number) if old not in roster.names]
        names[same[0] if same and same[0] not in names else number] = name
    late = [number for number in names if number not in key.questions]
    absent = [number for number in key.questions if number not in names]
    key.add(late, topics, seed)
    key.names.update({number: name for number, name in names.items() if name})
    if len(absent) <= len(known.by_number) / 2:  # the whole class, not a list of late students
        key.questions = {number: key.questions[number] for number in [*names, *absent]}
    notes = []
    if known.by_number and late:
        notes.append(
            tr(
                f"新增：{listing(late)}。其他人的题目不变。请把新的 homework.html 发给新增的学生。",
                f"Added: {listing(late)}. No one else's questions have changed. "
                "Send them the new homework.html.",
            )
        )
    if not late:
        notes.append(
            tr(
                "题目和上次一样。要布置新的作业，请换一个文件夹。",
                "The questions are the same as before. For a new homework, use another folder.",
            )
        )
    if absent:
        notes.append(
            tr(
                f"不在这份名单里，题目仍保留：{listing(absent)}",
                f"Not on this roster, but their questions are kept: {listing(absent)}",
            )
        )
    return notes
