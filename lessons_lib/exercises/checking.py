"""Exercises whose answer is a few numbers, and the verdict on an answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Vector
from lessons_lib.exercises.answers import close, flat, items, same_direction, same_members
from lessons_lib.language import tr


class Say(NamedTuple):
    """A `tr` for later, when the language is known."""

    zh: str
    en: str


@dataclass(frozen=True)
class Verdict:
    passed: bool | None  # None: not answered yet
    message: str

    def __repr__(self) -> str:
        return {True: "✓ ", False: "✗ ", None: "○ "}[self.passed] + self.message

    def _repr_html_(self) -> str:
        colour = {True: "#14a05a", False: "#e0344f", None: "#888"}[self.passed]
        text = escape(repr(self)).replace("$", "<span>$</span>").replace("\n", "<br>")
        style = f"border-left: 4px solid {colour}; padding: 4px 10px; font-size: 15px"
        return f'<div style="{style}">{text}</div>'


def has_blank(answer: Any) -> bool:
    return any(item is ... for item in items(answer))


def not_answered() -> Verdict:
    message = tr("还没有作答：请把 ... 换成你的答案。", "Not answered yet: replace the ... above.")
    return Verdict(None, message)


@dataclass
class Exercise:
    """A question, its solution, and what to say to each of its typical `mistakes`.

    Any other answer that is not the `same` as the solution goes to the `judge`, as an array. The
    judge says what is wrong with it, or nothing if it is right too.
    """

    name: str
    solution: Any
    same: Callable[[Any, Any], bool] = close
    judge: Callable[..., str] | None = None
    proof: bool = False  # the question asks for a proof, and the answer is only its experiment
    mistakes: dict[Any, Say] = field(default_factory=dict)

    def check(self, answer: Any) -> Verdict:
        answer = items(answer)  # a generator can be read only once
        if has_blank(answer):
            return self._unfinished(flat(answer))
        with np.errstate(all="ignore"):
            if self.same(answer, self.solution) or not (fault := self._fault(flat(answer))):
                return self._passed()
            return Verdict(False, self._mistake_like(answer) or fault)

    def _passed(self) -> Verdict:
        only_the_experiment = tr(
            "数值实验做对了。这里只检查了实验，没有检查证明：请自己写出证明，再对照解答。",
            "The numeric experiment is right. Only that was checked: "
            "write out the proof, and compare it with the solution.",
        )
        return Verdict(True, only_the_experiment if self.proof else tr("正确！", "Correct!"))

    def _unfinished(self, given: Vector) -> Verdict:
        """Say which values of a partly filled answer are the solution's."""
        true, filled = flat(self.solution), np.isfinite(given)
        if not filled.any():
            return not_answered()
        if self.same is same_members:
            right = np.isin(given, true).tolist()
        elif len(given) != len(true):
            right = []
        elif self.same is same_direction and same_direction(given[filled], true[filled]):
            right = filled.tolist()
        else:
            right = list(map(close, given, true))
        message = tr("请把剩下的 ... 也填上。", "Now replace each ... that is left.")
        if places := [str(k + 1) for k in np.flatnonzero(right)]:
            zh, en = "、".join(places), ", ".join(places)
            message = tr(f"第 {zh} 个值是对的。", f"Right so far: value {en}. ") + message
        return Verdict(None, message)

    def _fault(self, given: Vector) -> str:
        if not np.isfinite(given).all():
            return tr("每个值都应是一个数，如 0.5 或 1/3。", "Give numbers, such as 0.5 or 1/3.")
        count, wanted = len(given), len(flat(self.solution))
        if count != wanted and self.same is not same_members:
            values = "one value" if wanted == 1 else f"{wanted} values"
            return tr(f"应有 {wanted} 个值，你给了 {count} 个。", f"Give {values}, not {count}.")
        return self.judge(given) if self.judge else self._advice(given)

    def _advice(self, given: Vector) -> str:
        again = tr("还不对，看看提示再试一次。", "Not yet. Look at the hint and try again.")
        figures = tr("（小数请写三位有效数字。）", " (Give decimals to three figures.)")
        return again + figures if (given % 1).any() else again

    def _mistake_like(self, answer: Any) -> str:
        """What to say to the first of the mistakes that the answer looks like, or nothing."""
        alike = (say for known, say in self.mistakes.items() if self._looks_like(answer, known))
        return tr(*next(alike, Say("", "")))

    def _looks_like(self, answer: Any, mistake: Any) -> bool:
        return self.same(answer, mistake)
