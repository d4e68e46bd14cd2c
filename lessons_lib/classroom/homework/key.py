"""key.json and exam.json: who has which questions. They hold the questions and their answers
themselves, so that marking does not depend on how a later release makes or solves them."""

import errno
import json
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.homework.answer_text import checksum
from lessons_lib.classroom.homework.files import digest, with_bar
from lessons_lib.classroom.speaking import speaking
from lessons_lib.language import language, tr
from lessons_lib.worked import TOPICS, Question, Refusal, question
from lessons_lib.worked.given import one_of

FORMAT = 1
MOST_QUESTIONS = 12
MOST_TRIES = 300  # in a row, for points that no one has yet


class Key:
    """The file at `path`, or an empty key if there is none yet."""

    def __init__(self, path: Path) -> None:
        self.path, self.stored = path, dict[str, Any](format=FORMAT, students={})
        try:
            if path.exists():
                self.stored = json.loads(path.read_bytes())
            if (found := self.stored["format"]) == FORMAT:
                self.names: dict[str, str] = self.stored.setdefault("names", {})
                students = self.stored["students"].items()  # in the roster's order
                self.questions = {number: list(map(Question, hers)) for number, hers in students}
                if len({tuple(q.topic for q in hers) for hers in self.questions.values()}) > 1:
                    raise ValueError("the students must all have the same topics")
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise Refusal(
                f"{path} 已损坏（{error!r}），没有改动任何文件。请用备份恢复它。",
                f"{path} is damaged ({error!r}). Nothing was changed. Restore it from a backup.",
            ) from error
        if found != FORMAT:
            raise Refusal(f"{path} 来自更新的版本，请升级。", f"To read {path}, please upgrade.")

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
        questions = [question.stored for question in self.questions[number]]
        return checksum(json.dumps([[q["method"], q["X"], q["y"]] for q in questions]))

    def add(self, numbers: Sequence[str], topics: Sequence[str], seed: int | None) -> None:
        """Give each of these students questions whose points no one else has."""
        taken = {frozenset(q.X) for questions in self.questions.values() for q in questions}
        chance = random.Random(seed)  # with no seed, no one can make the same questions again
        for number in with_bar(numbers, tr("出题", "Questions")):
            self.questions[number] = [unused_question(topic, taken, chance) for topic in topics]

    def save(self) -> None:
        self.stored["students"] = {n: [q.stored for q in qs] for n, qs in self.questions.items()}
        write_whole(self.path, json.dumps(self.stored, ensure_ascii=False), durable=True)


def unused_question(topic: str, taken: set[Any], chance: random.Random) -> Question:
    for _ in range(MOST_TRIES):
        made = question(topic, chance.getrandbits(64))
        if frozenset(made.X) not in taken:
            taken.add(frozenset(made.X))
            return made
    raise Refusal(
        f"{topic} 没有足够多互不相同的题目。请把名单分成几份。",
        f"There are not enough different questions on {topic}. Split the roster.",
    )


@contextmanager
def open_key(path: Path, sign_of_use: Path, spoken: str | None = None) -> Iterator[Key]:
    """The key, whose language is spoken meanwhile. If `sign_of_use` exists, there must be one.

    A second run waits for the first, or the page of one would be left with the key of the other.
    """
    folder = path.parent.parent
    lock = Path(gettempdir(), f"hyperplane-lessons-{digest(bytes(folder.resolve()))}.lock")
    try:
        with FileLock(lock):
            if sign_of_use.exists() and not path.exists():
                raise Refusal(
                    f"已有 {sign_of_use}，却找不到 {path}。重新出题会换掉所有题目："
                    "请放回该文件，或换一个文件夹。",
                    f"{sign_of_use} exists, but {path} does not. Starting again would change "
                    "every question: put that file back, or use another folder.",
                )
            key = Key(path)
            key.stored["language"] = spoken or key.stored.get("language", language())
            with speaking(key.stored["language"]):
                yield key
    except OSError as error:
        cause = tr("磁盘已满", "the disk is full") if error.errno == errno.ENOSPC else error
        raise Refusal(
            f"{folder} 没能做完：{cause}。已有的文件都完好，解决之后再运行一次即可。",
            f"{folder} is not finished: {cause}. No file is damaged. Mend that, and run it again.",
        ) from error


def choose_topics(key: Key, asked: Sequence[str] | None, usual: Sequence[str]) -> list[str]:
    """The topics, which cannot change once questions have been made."""
    settled = [q.stored["topic"] for q in key.sample]
    words = asked if isinstance(asked, str) else " ".join(asked or ())
    topics = [one_of("topic", word, TOPICS) for word in re.findall(r"\w+", words.lower())]
    topics = topics or settled or list(usual)
    if len(topics) > MOST_QUESTIONS:
        raise Refusal(f"最多 {MOST_QUESTIONS} 题。", f"At most {MOST_QUESTIONS} questions.")
    if settled and topics != settled:
        raise Refusal(
            f"这个文件夹的题型已定为 {' '.join(settled)}。要出别的题，请换一个文件夹。",
            f"This folder's topics are {' '.join(settled)}. For others, use another folder.",
        )
    return topics
