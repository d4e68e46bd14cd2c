"""Hand-sized questions: drawn from a seed, judged part by part, and stored as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

from lessons_lib.language import tr
from lessons_lib.worked import practice
from lessons_lib.worked.board import plain
from lessons_lib.worked.methods import solve
from lessons_lib.worked.parts import Part, Value, counted_from_1, value_of
from lessons_lib.worked.refusals import bad_setting, one_of
from lessons_lib.worked.solution import Solution, data_sentence
from lessons_lib.worked.topics import BY_NAME
from lessons_lib.worked.topics.topic import Dice

TOPICS = tuple(BY_NAME)


def title(topic: str) -> str:
    return tr(*BY_NAME[topic].titles)


class Judgement(NamedTuple):
    marks: int
    out_of: int
    parts: dict[str, str]  # by key: "right", "wrong", "blank" or "unreadable"
    mistakes: tuple[str, ...]  # the ids of those that explain a wrong part, likeliest first


@dataclass(frozen=True, repr=False)
class Question:
    topic: str
    X: tuple[Value, ...]
    y: tuple[int, ...]
    settings: dict[str, Any]  # as they are stored, with fractions as text
    stored_answer: dict[str, Any]
    parts: tuple[Part, ...]
    mistakes: dict[str, dict[str, Value]]  # by id: what each makes of the parts that it changes

    @property
    def method(self) -> str:
        return BY_NAME[self.topic].method

    @property
    def out_of(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def points_key(self) -> tuple[Value, ...]:
        """Equal for two questions on the same points, whatever their order and labels."""
        return tuple(sorted(self.X))

    @property
    def prompt(self) -> str:
        """The question in Markdown, in the present language."""
        return data_sentence(self.X, self.y) + tr("", " ") + BY_NAME[self.topic].task(self)

    @property
    def plain_prompt(self) -> str:
        return plain(self.prompt)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.X, self.y, self.method, **self.settings)

    def judge(self, typed: Mapping[str, str]) -> Judgement:
        """Mark what was typed for each part, by its key."""
        outcomes = {part.key: part.judge(typed.get(part.key, "")) for part in self.parts}
        marks = sum(part.worth(outcomes[part.key]) for part in self.parts)
        wrong = [(p, p.read(typed[p.key]) or ()) for p in self.parts if outcomes[p.key] == "wrong"]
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
        return Judgement(marks, self.out_of, outcomes, tuple(named))

    def check(self, **answers: Any) -> "practice.Feedback":
        """In a lesson: judge each part, name the mistake, and offer the working."""
        return practice.feedback(self, answers)

    def stored(self) -> dict[str, Any]:
        """All that marking needs, for JSON. In `answer` rows count from 0, and in parts from 1."""
        return {
            "method": self.method,
            "topic": self.topic,
            "X": _as_data(self.X),
            "y": list(self.y),
            "settings": self.settings,
            "answer": self.stored_answer,
            "parts": [
                {"key": p.key, "kind": p.kind, "marks": p.marks, "value": _as_data(p.value)}
                for p in self.parts
            ],
            "mistakes": _as_data(self.mistakes),
        }

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> "Question":
        """A stored question. It is marked by its stored values, whatever this release would ask."""
        settings, method = dict(data["settings"]), data["method"]
        if method == "margin" and settings.get("kernel") == "poly":
            method = "kernel"
        elif method == "margin" and settings.get("C") is not None:
            method = "soft"
        elif settings.get("form") == "primal":
            method = "widest"
        topic = one_of("topic", data.get("topic", method), TOPICS)
        X, y = tuple(map(value_of, data["X"])), tuple(data["y"])
        if "parts" not in data:  # the format's least: only the answer is stored
            solved = _posed(topic, solve(X, y, data["method"], **settings), settings)
            parts = tuple(_as_answered(part, data["answer"]) for part in solved.parts)
            return replace(solved, stored_answer=data["answer"], parts=parts)
        labels = {part.key: part.labels for part in BY_NAME[topic].parts}
        parts = tuple(
            Part(key, p["kind"], p["marks"], labels.get(key, (key, key)), value_of(p["value"]))
            for p in data["parts"]
            for key in [p["key"]]
        )
        mistakes = {
            id: {key: value_of(value) for key, value in made.items()}
            for id, made in data.get("mistakes", {}).items()
        }
        return cls(topic, X, y, settings, data["answer"], parts, mistakes)

    def __repr__(self) -> str:
        return self.plain_prompt

    def _repr_markdown_(self) -> str:
        return practice.posed(self)


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_data(item) for item in value]
    return str(value) if isinstance(value, Fraction) else value


def _as_answered(part: Part, answer: Mapping[str, Any]) -> Part:
    if part.key not in answer:
        return part
    value = answer[part.key]
    return replace(part, value=value_of(counted_from_1(value) if part.holds_points else value))


def _posed(name: str, solution: Solution, settings: dict[str, Any]) -> Question:
    """The question that a solution answers."""
    topic = BY_NAME[name]
    values = topic.values(solution)
    parts = tuple(replace(part, value=value_of(values[part.key])) for part in topic.parts)
    mistakes: dict[str, dict[str, Value]] = {}
    for id, slipped in topic.slips(solution).items():
        made = [(part, value_of(slipped[part.key])) for part in parts if part.key in slipped]
        changed = {part.key: value for part, value in made if not part.matches(value, part.value)}
        if changed and changed not in mistakes.values():
            mistakes[id] = changed
    X, y = tuple(map(tuple, solution.X)), tuple(map(int, solution.y))
    answer = _as_data(solution.answer)
    posed = Question(name, X, y, _as_data(settings), answer, parts, mistakes)
    vars(posed)["solution"] = solution  # where the cached property keeps it
    return posed


def question(method: str, seed: int | str = 0) -> Question:
    """A question on one of `TOPICS`. A seed gives the same one on every machine."""
    topic = BY_NAME[one_of("method", method, TOPICS)]
    if not isinstance(seed, Integral | str):
        raise bad_setting("seed", seed, "整数或字符串", "a whole number or a text")
    dice = Dice(f"{method} {seed}")
    while True:
        if draft := topic.draft(dice):
            X, y, settings = draft
            solution = solve(X, y, topic.method, **settings)
            if topic.suits(solution):
                return _posed(method, solution, settings)
