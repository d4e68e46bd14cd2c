"""Hand-sized questions: drawn from a seed, judged part by part, and stored as plain data."""

import json
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.board import plain
from lessons_lib.worked.given import Refusal, bad_setting, one_of
from lessons_lib.worked.methods import solve
from lessons_lib.worked.parts import Judgement, Marked, Part, Value
from lessons_lib.worked.practice import Feedback, as_typed
from lessons_lib.worked.solution import Solution
from lessons_lib.worked.topics import BY_NAME, topic_of
from lessons_lib.worked.topics.topic import Dice
from lessons_lib.worked.wrapping import PHONE

TOPICS = tuple(BY_NAME)


def _value(numbers: Any, are_rows: bool = False) -> Value:
    """Rows count from 0, and a part's points from 1."""
    return tuple(Fraction(x) + are_rows for x in np.array(numbers, dtype=object).flat)


def _as_stored(data: Any) -> Any:
    """With lists for tuples, and texts for fractions."""
    return json.loads(json.dumps(data, default=str))


class Question:
    """`stored` is its entry in key.json. It is marked by that, whatever this release would ask."""

    def __init__(self, stored: dict[str, Any], solution: Solution | None = None) -> None:
        self.method, self.settings = stored["method"], stored["settings"]
        self.X, self.y = tuple(map(_value, stored["X"])), tuple(stored["y"])
        name = stored.get("topic") or topic_of(self.method, self.settings)
        self.topic, self._solution = BY_NAME[name], solution
        if "parts" not in stored:
            stored = stored | _as_stored(self._scheme(stored["answer"]))
        self.stored, known = stored | {"topic": name}, {p.key: p for p in self.topic.parts}
        self.parts = [
            replace(known.get(p["key"], Part("", "", 0)), **p | {"value": _value(p["value"])})
            for p in stored["parts"]
        ]
        self.mistakes = {  # by id: what each makes of the parts that it changes
            id: {key: _value(value) for key, value in made.items()}
            for id, made in stored.get("mistakes", {}).items()
        }
        self.out_of = sum(part.marks for part in self.parts)

    def _scheme(self, answer: dict[str, Any]) -> dict[str, Any]:
        """Each part's value, and the mistakes that would change some."""
        values = self.solution.answer | self.topic.steps(self.solution) | answer
        parts = [replace(p, value=_value(values[p.key], p.holds_points)) for p in self.topic.parts]
        slips = self.topic.slips(self.solution)
        counted = [part.key for part in parts if part.holds_points]
        slips["points.from_zero"] = {key: np.subtract(values[key], 1) for key in counted}
        mistakes: dict[str, dict[str, Value]] = {}
        for id, slip in slips.items():
            made = [(p, _value(slip[p.key], p.holds_points)) for p in parts if p.key in slip]
            changed = {p.key: value for p, value in made if not p.matches(value, p.value)}
            if changed and changed not in mistakes.values():
                mistakes[id] = changed
        listed = [{"key": p.key, "kind": p.kind, "marks": p.marks, "value": p.value} for p in parts]
        return {"parts": listed, "mistakes": mistakes}

    @property
    def solution(self) -> Solution:
        self._solution = self._solution or solve(self.X, self.y, self.method, **self.settings)
        return self._solution

    @property
    def title(self) -> str:
        return tr(*self.topic.titles)

    @property
    def prompt(self) -> str:
        """The question in Markdown, in the present language."""
        return self.solution.data + tr("", " ") + self.topic.task(self.solution)

    def judge(self, typed: Mapping[str, str]) -> Judgement:
        """Mark what was typed for each part, by its key."""
        entries = [Marked(p, text := typed.get(p.key, ""), p.judge(text)) for p in self.parts]
        wrong = [(part, part.read(text)) for part, text, verdict in entries if verdict == "wrong"]
        explains = {
            id: {p.key for p, given in wrong if p.matches(given, made.get(p.key, ()))}
            for id, made in self.mistakes.items()
        }
        # First the mistake that explains most; of two such, the one that predicts less besides.
        named, explained = [], set[str]()
        for id in sorted(explains, key=lambda id: (-len(explains[id]), len(self.mistakes[id]))):
            if explains[id] - explained:
                named.append(id)
                explained |= explains[id]
        return Judgement(entries, tuple(named))

    def check(self, **answers: Any) -> Feedback:
        """In a lesson: judge each part, name the mistake, and offer the working."""
        keys = [part.key for part in self.parts]
        if strangers := [key for key in answers if key not in keys]:
            wanted = ", ".join(f'{key}=""' for key in keys)
            raise Refusal(
                f"这道题没有 {strangers[0]} 这一项。括号里应是：{wanted}",
                f"This question has no part {strangers[0]}. The brackets should hold: {wanted}",
            )
        judgement = self.judge({key: as_typed(answer) for key, answer in answers.items()})
        return Feedback(judgement, self.solution.working(PHONE))

    def __repr__(self) -> str:
        return plain(self.prompt)

    def _repr_markdown_(self) -> str:
        """The prompt, and what to give for each of `check`'s keywords."""
        lines = [self.prompt, ""]
        for part in self.parts:
            words = [part.hint] if part.label == part.key else [part.label, part.hint]
            lines.append(f"- `{part.key}`" + tr("：", ": ") + tr("；", "; ").join(words))
        return "\n".join(lines) + "\n"


def question(method: str, seed: int | str = 0) -> Question:
    """A question on one of `TOPICS`. A seed gives the same one on every machine."""
    topic = BY_NAME[one_of("method", method, TOPICS)]
    if not isinstance(seed, Integral | str):
        raise bad_setting("seed", seed, "整数或字符串", "a whole number or a text")
    dice = Dice(f"{method} {seed}")
    while True:
        if draft := topic.draft(dice):
            X, y, settings = draft
            if topic.suits(s := solve(X, y, topic.method, **settings)):
                data = {"method": s.method, "X": s.X.tolist(), "y": list(map(int, y))}
                return Question(_as_stored(data | {"settings": settings, "answer": s.answer}), s)
