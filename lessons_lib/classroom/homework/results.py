"""Which text counts for each student, what it earns, and what the teacher must look at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from lessons_lib.classroom.homework.answer_text import VERSION, AnswerText
from lessons_lib.classroom.homework.files import progress
from lessons_lib.classroom.homework.inbox import Submission
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import tr
from lessons_lib.worked import Part, Question


class Entry(NamedTuple):
    """What she typed for one part, and what it earns."""

    part: Part
    typed: str
    verdict: str
    marks: int


class Marked(NamedTuple):
    """One question of one student."""

    question: Question
    entries: list[Entry]
    mistakes: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    kind: str
    numbers: tuple[str, ...]  # the students whom it concerns
    place: str
    detail: str
    copied_from: str | None = None


@dataclass
class Results:
    marked: dict[str, list[Marked]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def kinds_by_student(self) -> dict[str, list[str]]:
        pairs = [(number, p.kind) for p in self.problems for number in p.numbers]
        copied = tr("有别人交了该生的文字", "another student sent this one's text")
        pairs += [(p.copied_from, copied) for p in self.problems if p.copied_from]
        kinds: dict[str, list[str]] = {}
        for number, kind in dict.fromkeys(pairs):
            kinds.setdefault(number, []).append(kind)
        return kinds


def total(work: Sequence[Marked]) -> int:
    return sum(entry.marks for marked in work for entry in marked.entries)


def judge(questions: Sequence[Question], text: AnswerText) -> list[Marked]:
    boxes, work = iter(text.boxes or ()), []
    for question in questions:
        typed = {part.key: next(boxes) for part in question.parts}
        judgement, entries = question.judge(typed), []
        for part in question.parts:
            verdict = judgement.parts[part.key]
            entries.append(Entry(part, typed[part.key], verdict, part.worth(verdict)))
        work.append(Marked(question, entries, judgement.mistakes))
    return work


def mark_all(key: Key, submissions: Iterable[Submission]) -> Results:
    results = Results()
    by_capitals = {number.upper(): number for number in key.questions}
    accepted: dict[str, list[tuple[AnswerText, Submission]]] = {}
    for submission in submissions:
        owner = by_capitals.get(submission.text.number.upper()) if submission.text else None
        if problem := why_refused(key, submission, owner):
            results.problems.append(problem)
        elif owner and submission.text:
            accepted.setdefault(owner, []).append((submission.text, submission))
    for number in progress([n for n in key.questions if n in accepted], tr("批改", "Marking")):
        *earlier, (text, last) = sorted(accepted[number], key=lambda pair: pair[0].time)
        work = results.marked[number] = judge(key.questions[number], text)
        for other, submission in earlier:
            detail = difference(key.questions[number], other, text, last.place)
            kind = tr("重复提交", "second submission")
            results.problems.append(Problem(kind, (number,), submission.place, detail))
        results.problems += [
            Problem(kind, (number,), last.place, detail) for kind, detail in cautions(work, last)
        ]
    return results


def why_refused(key: Key, submission: Submission, owner: str | None) -> Problem | None:
    """Why this cannot count as the work of `owner`, whose number is in the text."""
    text, sender = submission.text, submission.sender
    senders = sender.numbers if sender else ()
    concerned = (owner,) if owner and (owner in senders or not senders) else senders
    box_count = sum(len(question.parts) for question in key.sample)
    if text is None:
        kind, detail = tr("没有答案文字", "no answer text"), submission.trouble
    elif text.version != VERSION:
        kind = tr("格式不认识", "unknown format")
        detail = tr("这段文字来自更新的版本，请升级。", "A later release wrote it. Please upgrade.")
    elif text.boxes is None:
        kind = tr("文字不全或被改动", "cut off or altered")
        detail = tr("请该生打开作业网页，重新复制整段文字。", "Ask for the whole text again.")
    elif owner is None:
        kind = tr("学号不在名单里", "unknown number")
        detail = tr(f"文字里的学号是 {text.number}。", f"The text's number is {text.number}.")
    elif text.fingerprint != key.fingerprint(owner) or len(text.boxes) != box_count:
        kind = tr("不是这次的作业", "another homework")
        detail = tr("它回答的是别的题目。", "It answers other questions than these.")
    elif sender and senders and owner not in senders:
        kind = tr("交的是别人的文字", "another student's text")
        whose, marks = key.who(owner), total(judge(key.questions[owner], text))
        detail = tr(
            f"“{sender.label}”交的是 {whose} 的题目的答案（可得 {marks} 分），未计给任何人。"
            "可能是抄袭，也可能是输错了学号。",
            f'"{sender.label}" handed in answers to the questions of {whose}, worth {marks}. '
            "They count for no one. It may be a copy, or a mistyped number.",
        )
        return Problem(kind, senders, submission.place, detail, copied_from=owner)
    else:
        return None
    return Problem(kind, concerned, submission.place, detail)


def difference(
    questions: Sequence[Question], other: AnswerText, used: AnswerText, place: str
) -> str:
    if other.boxes == used.boxes:
        return tr(f"与 {place} 相同，只计一次。", f"The same as {place}. It counts once.")
    this, that = (total(judge(questions, text)) for text in (other, used))
    return tr(
        f"这一份（{when(other)}）可得 {this} 分。计分的是最后修改的一份：{place}"
        f"（{when(used)}），{that} 分。",
        f"This one ({when(other)}) is worth {this}. The one changed last counts: {place} "
        f"({when(used)}), worth {that}.",
    )


def when(text: AnswerText) -> str:
    if text.time < 10**6:  # nothing was typed, so the page never read the clock
        return tr("时间不详", "no time")
    return f"{datetime.fromtimestamp(text.time):%Y-%m-%d %H:%M}"


def cautions(work: Sequence[Marked], submission: Submission) -> Iterable[tuple[str, str]]:
    """What the teacher should know about a text that has been marked."""
    if submission.sender and not submission.sender.numbers:
        label = submission.sender.label
        detail = tr(
            f"提交人是“{label}”。已按文字里的学号计分。", f'"{label}" handed it in. It is marked.'
        )
        yield tr("提交人不在名单里", "sender not on the roster"), detail
    if all(entry.verdict == "blank" for marked in work for entry in marked.entries):
        yield tr("白卷", "all blank"), tr("一个空也没填，记 0 分。", "Every box is empty: 0 marks.")
    for k, marked in enumerate(work, 1):
        for part, typed, verdict, _ in marked.entries:
            if verdict == "unreadable":
                detail = tr(
                    f"第 {k} 题 {part.label}：填的是“{typed}”，答案是 {part.shown}。"
                    f"这 {part.marks} 分暂未给。",
                    f'Question {k}, {part.label}: "{typed}" was typed, and the answer is '
                    f"{part.shown}. Marks withheld: {part.marks}.",
                )
                yield tr("有一空读不懂", "unreadable box"), detail
