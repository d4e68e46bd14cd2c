"""Set a homework for a class, or add late students to one."""

from collections.abc import Sequence
from pathlib import Path

from lessons_lib.classroom.homework.files import Report, Writer, page_name, with_bar
from lessons_lib.classroom.homework.handouts import solutions_page
from lessons_lib.classroom.homework.key import Key, choose_topics, open_key
from lessons_lib.classroom.homework.phone import homework_page
from lessons_lib.classroom.homework.roster import read_roster
from lessons_lib.classroom.homework.senders import Students, folded
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Refusal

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
    folder, report = Path(folder).expanduser(), Report()
    page, teacher = folder / "homework.html", folder / "teacher"
    with open_key(teacher / "key.json", page, language) as key:
        topics = choose_topics(key, topics, USUAL_TOPICS)
        enrol(key, read_roster(Path(roster).expanduser(), report), topics, seed, report)
        key.save()  # first, so that no page ever has questions that the key lacks
        with Writer(folder, report) as writer:
            shared = writer.write(page, homework_page(key).encode()).as_posix()
            for number in with_bar(list(key.questions), tr("解答", "Solutions")):
                path = teacher / "solutions" / page_name(number, key.name(number))
                writer.write(path, solutions_page(key, number))
        count, private = len(key.questions), teacher.as_posix()
        report.add(
            f"{count} 名学生，每人 {len(topics)} 题。\n发给全班：{shared}\n"
            f"自己留好，不要外发（批改要用其中的 key.json）：{private}",
            f"Students: {count}. Questions for each: {len(topics)}.\nFor the class: {shared}\n"
            f"Keep this to yourself (marking needs its key.json): {private}",
        )
    return report


def enrol(
    key: Key, roster: dict[str, str], topics: Sequence[str], seed: int | None, report: Report
) -> None:
    """Bring the key up to date with the roster, and say what has changed."""
    known, names = Students(key.questions, {}), {}
    for number, name in roster.items():  # one roster or the other may lack leading zeros
        same = [old for old in known.with_number(number) if old not in roster]
        names[same[0] if same and same[0] not in names else number] = name
    late = [number for number in names if number not in key.questions]
    absent = [number for number in key.questions if number not in names]
    renamed = [n for n, new in names.items() if new and folded(key.name(n) or new) != folded(new)]
    if key.questions:
        check_same_class(key, late, absent, renamed)
    if changes := listing([f"{key.who(number)} → {names[number]}" for number in renamed]):
        report.add(f"姓名已改：{changes}", f"Renamed: {changes}")
    if not late:
        report.add(
            "题目和上次一样。要布置新的作业，请换一个文件夹。",
            "The questions are the same as before. For a new homework, use another folder.",
        )
    elif key.questions:
        report.add(
            f"新增：{listing(late)}。其他人的题目不变。请把新的 homework.html 发给新增的学生。",
            f"Added: {listing(late)}. No one else's questions have changed. "
            "Send them the new homework.html.",
        )
    if absent:
        report.add(
            f"不在这份名单里，题目仍保留：{listing(absent)}",
            f"Not on this roster, but their questions are kept: {listing(absent)}",
        )
    key.add(late, topics, seed)
    key.names.update({number: name for number, name in names.items() if name})
    key.questions = {number: key.questions[number] for number in [*names, *absent]}


def check_same_class(key: Key, late: list[str], absent: list[str], renamed: list[str]) -> None:
    """No one is ever removed, so another class must not get in. It may use the same numbers."""
    same = len(key.questions) - len(absent) - len(renamed)
    if same <= len(late) + len(absent) + len(renamed):
        raise Refusal(
            f"这份名单不像是这次作业的班级：相同 {same} 人，多出 {len(late)} 人，"
            f"缺少 {len(absent)} 人，姓名不同 {len(renamed)} 人。没有改动任何文件。"
            "别的班请换一个文件夹；补选的学生请添在全班的名单里。",
            f"This roster looks like another class's: {same} the same, {len(late)} new, "
            f"{len(absent)} left out, {len(renamed)} with other names. Nothing was changed. For "
            "another class, use another folder. Add late students to the whole class's roster.",
        )
