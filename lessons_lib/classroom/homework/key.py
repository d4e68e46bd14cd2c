"""key.json and exam.json: who has which questions. They hold the questions and their answers
themselves, so that marking does not depend on how a later release makes or solves them."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.homework.answer_text import checksum
from lessons_lib.classroom.homework.files import progress, working_in
from lessons_lib.classroom.speaking import speaking
from lessons_lib.language import LANGUAGES, language, tr
from lessons_lib.worked import TOPICS, Question, Refusal, question

FORMAT = 1
MOST_QUESTIONS = 12
MOST_TRIES = 300  # in a row, for points that no one has yet


@dataclass
class Key:
    stored: dict[str, Any]  # the file's content, of which nothing is ever dropped
    questions: dict[str, list[Question]] = field(default_factory=dict)  # in the roster's order

    @property
    def language(self) -> str:
        return self.stored.get("language", language())

    @property
    def names(self) -> dict[str, str]:
        return self.stored.setdefault("names", {})

    @property
    def sample(self) -> list[Question]:
        """One student's questions. All students have the same topics, parts and marks."""
        return next(iter(self.questions.values()), [])

    @property
    def out_of(self) -> int:
        return sum(question.out_of for question in self.sample)

    def name(self, number: str) -> str:
        return self.names.get(number, "")

    def who(self, number: str) -> str:
        return f"{number} {self.name(number)}".strip()

    def fingerprint(self, number: str) -> str:
        """Tells one student's questions from those that she has in any other homework."""
        questions = self.stored["students"][number]
        return checksum(json.dumps([[q["method"], q["X"], q["y"]] for q in questions]))

    def add(self, numbers: Sequence[str], topics: Sequence[str], seed: int | None) -> None:
        """Give each of these students questions whose points no one else has."""
        taken = {q.points_key for questions in self.questions.values() for q in questions}
        chance = random.Random(seed)  # with no seed, no one can make the same questions again
        for number in progress(numbers, tr("出题", "Questions")):
            self.questions[number] = [unused_question(topic, taken, chance) for topic in topics]
            self.stored["students"][number] = [q.stored() for q in self.questions[number]]

    def save(self, path: Path) -> None:
        self.stored["students"] = {n: self.stored["students"][n] for n in self.questions}
        write_whole(path, json.dumps(self.stored, ensure_ascii=False).encode(), durable=True)


def unused_question(topic: str, taken: set[Any], chance: random.Random) -> Question:
    for _ in range(MOST_TRIES):
        made = question(topic, chance.getrandbits(64))
        if made.points_key not in taken:
            taken.add(made.points_key)
            return made
    raise Refusal(
        f"{topic} 没有足够多互不相同的题目。请把名单分成几份。",
        f"There are not enough different questions on {topic}. Split the roster.",
    )


def read_key(path: Path) -> Key:
    try:
        stored = json.loads(path.read_bytes())
        if (found := stored["format"]) == FORMAT:
            students = stored["students"].items()
            key = Key(stored, {n: [Question.from_stored(q) for q in qs] for n, qs in students})
            check_key(key)
            return key
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise Refusal(
            f"{path} 已损坏（{error!r}），没有改动任何文件。请用备份恢复它。",
            f"{path} is damaged ({error!r}). Nothing was changed. Restore it from a backup.",
        ) from error
    raise Refusal(
        f"{path} 的格式是 {found!r}，本版本只能读格式 {FORMAT}。请升级。",
        f"{path} has format {found!r}, and this release reads format {FORMAT}. Please upgrade.",
    )


def check_key(key: Key) -> None:
    shapes = {
        tuple((q.method, *((part.key, part.hint) for part in q.parts)) for q in questions)
        for questions in key.questions.values()
    }
    if len(shapes) != 1 or not key.sample:
        raise ValueError("the students must all have the same kinds of question")
    if key.language not in LANGUAGES or not all(isinstance(n, str) for n in key.names.values()):
        raise ValueError("language or names")


@contextmanager
def open_key(
    path: Path, sign_of_use: Path | None = None, language: str | None = None
) -> Iterator[Key]:
    """The key as it stands, or an empty one. If `sign_of_use` exists, there must be a key.

    Meanwhile its language is spoken, and no other run works in its folder.
    """
    with working_in(path.parent.parent):
        if sign_of_use and sign_of_use.exists() and not path.exists():
            raise Refusal(
                f"已有 {sign_of_use}，却找不到 {path}。重新出题会换掉所有题目："
                "请放回该文件，或换一个文件夹。",
                f"{sign_of_use} exists, but {path} does not. Starting again would change every "
                "question: put that file back, or use another folder.",
            )
        key = read_key(path) if path.exists() else Key({"format": FORMAT, "students": {}})
        key.stored["language"] = language or key.language
        with speaking(key.language):
            yield key


def choose_topics(key: Key, asked: Sequence[str] | None, usual: Sequence[str]) -> list[str]:
    """The topics, which cannot change once questions have been made."""
    settled = [q.topic for q in key.sample]
    words = asked if isinstance(asked, str) else " ".join(asked or ())
    topics = re.findall(r"\w+", words.lower()) or settled or list(usual)
    if unknown := [topic for topic in topics if topic not in TOPICS]:
        raise Refusal(
            f"没有 {unknown[0]!r} 这个题型。可选：{' '.join(TOPICS)}。",
            f"There is no topic {unknown[0]!r}. Choose from: {' '.join(TOPICS)}.",
        )
    if len(topics) > MOST_QUESTIONS:
        raise Refusal(f"最多 {MOST_QUESTIONS} 题。", f"At most {MOST_QUESTIONS} questions.")
    if settled and topics != settled:
        raise Refusal(
            f"这个文件夹的题型已定为 {' '.join(settled)}。要出别的题，请换一个文件夹。",
            f"This folder's topics are {' '.join(settled)}. For others, use another folder.",
        )
    return topics
