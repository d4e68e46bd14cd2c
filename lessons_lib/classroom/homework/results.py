"""Which text counts for each student, what it earns, and what the teacher must look at."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from lessons_lib.classroom.homework.answer_text import VERSION, AnswerText
from lessons_lib.classroom.homework.inbox import Submission
from lessons_lib.classroom.homework.key import Key
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked.parts import Judgement

KINDS = {  # of problem, with their Chinese names
    "no answer text": "没有答案文字",
    "unknown format": "格式不认识",
    "cut off or altered": "文字不全或被改动",
    "unknown number": "学号不在名单里",
    "another homework": "不是这次的作业",
    "another student's text": "交的是别人的文字",
    "another student sent this one's text": "有别人交了该生的文字",
    "second submission": "重复提交",
    "sender not on the roster": "提交人不在名单里",
    "all blank": "白卷",
    "unreadable box": "有一空读不懂",
}


class Irregularity(NamedTuple):
    numbers: Sequence[str]  # the students whom it concerns
    kind: str
    detail: str
    place: str


def total(work: Iterable[Judgement]) -> int:
    return sum(judgement.marks for judgement in work)


def when(text: AnswerText) -> str:
    if text.time < 10**6:  # nothing was typed, so the page never read the clock
        return tr("时间不详", "no time")
    return f"{datetime.fromtimestamp(text.time):%Y-%m-%d %H:%M}"


class Results:
    def __init__(self, key: Key, submissions: Iterable[Submission]) -> None:
        self.key, self.problems = key, list[Irregularity]()
        self.kinds_met: dict[str, list[str]] = defaultdict(list)
        self.accepted: dict[str, list[tuple[AnswerText, str]]] = defaultdict(list)
        by_capitals = {number.upper(): number for number in key.questions}
        for found in submissions:
            self.receive(found, by_capitals.get(found.text.number.upper()) if found.text else None)
        self.marked = {n: self.mark(n) for n in key.questions if n in self.accepted}
        self.unmarked = [number for number in key.questions if number not in self.marked]

    def kinds(self, number: str) -> str:
        """The kinds of problem that concern a student."""
        return listing([tr(KINDS[kind], kind) for kind in dict.fromkeys(self.kinds_met[number])])

    def why_unmarked(self, number: str) -> str:
        return self.kinds(number) or tr("没有收到", "nothing was received")

    def note(self, numbers: Sequence[str], place: str, kind: str, zh: str, en: str) -> None:
        self.problems.append(Irregularity(numbers, tr(KINDS[kind], kind), tr(zh, en), place))
        for number in numbers:
            self.kinds_met[number].append(kind)

    def judge(self, number: str, text: AnswerText) -> list[Judgement]:
        boxes = iter(text.boxes or ())
        return [q.judge({p.key: next(boxes) for p in q.parts}) for q in self.key.questions[number]]

    def receive(self, found: Submission, owner: str | None) -> None:
        """Accept it as the work of `owner`, whose number is in its text, or note why not."""
        key, text, (label, senders) = self.key, found.text, found.sender or ("", [])
        concerned = [owner] if owner and (owner in senders or not senders) else senders
        box_count = sum(len(question.parts) for question in key.sample)
        note = partial(self.note, concerned, found.place)
        if text is None:
            note("no answer text", found.trouble, found.trouble)
        elif text.version != VERSION:
            note("unknown format", "来自更新的版本，请升级。", "A later release wrote it. Upgrade.")
        elif text.boxes is None:
            note("cut off or altered", "请该生重新复制整段文字。", "Ask for the whole text again.")
        elif owner is None:
            note("unknown number", f"文字里的学号是 {text.number}。", f"It says {text.number}.")
        elif text.fingerprint != key.fingerprint(owner) or len(text.boxes) != box_count:
            note("another homework", "它回答的是别的题目。", "It answers other questions.")
        elif owner not in concerned:
            whose, marks = key.who(owner), total(self.judge(owner, text))
            note(
                "another student's text",
                f"“{label}”交的是 {whose} 的题目的答案（可得 {marks} 分），未计给任何人。"
                "可能是抄袭，也可能是输错了学号。",
                f'"{label}" handed in answers to the questions of {whose}, worth {marks}. '
                "They count for no one. It may be a copy, or a mistyped number.",
            )
            self.kinds_met[owner].append("another student sent this one's text")
        else:
            self.accepted[owner].append((text, found.place))
            if label and not senders:
                zh, en = f"提交人是“{label}”。已按文字里的学号计分。", f'"{label}" handed it in.'
                note("sender not on the roster", zh, en)

    def mark(self, number: str) -> list[Judgement]:
        """Her text that was changed last."""
        *earlier, (text, place) = sorted(self.accepted[number], key=lambda pair: pair[0].time)
        work, note = self.judge(number, text), partial(self.note, [number])
        for other, other_place in earlier:
            zh, en = f"与 {place} 相同，只计一次。", f"The same as {place}. It counts once."
            if other.boxes != text.boxes:
                this, used = total(self.judge(number, other)), f"{place} ({when(text)})"
                zh = f"这一份 ({when(other)}) 可得 {this} 分。计分的是最后修改的一份：{used}。"
                en = f"This one ({when(other)}) is worth {this}. The last changed counts: {used}."
            note(other_place, "second submission", zh, en)
        if not any(text.boxes or ()):
            note(place, "all blank", "一个空也没填，记 0 分。", "Every box is empty: 0 marks.")
        for k, judgement in enumerate(work, 1):
            for part, typed, verdict in judgement.entries:
                if verdict == "unreadable":
                    zh = (
                        f"第 {k} 题 {part.label}：填的是“{typed}”，答案是 {part.shown}。暂记 0 分。"
                    )
                    en = f'Question {k}, {part.label}: "{typed}" for {part.shown}. It gets 0.'
                    note(place, "unreadable box", zh, en)
        return work
