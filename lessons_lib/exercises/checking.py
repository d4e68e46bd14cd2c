"""What an exercise is, and how an answer to it is judged."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from lessons_lib.exercises.answers import close, flat, same_members
from lessons_lib.exercises.errors import CutOff, explain
from lessons_lib.exercises.running import outcome
from lessons_lib.language import tr


@dataclass(frozen=True)
class Exercise:
    """A question whose answer is a value or, if there are `cases`, a function."""

    solution: Any
    mistakes: Mapping[str, Any]  # what to tell the student: the wrong answer that earns it
    cases: Sequence[Mapping[str, Any]] = ()  # the function's arguments in order, smallest first
    same: Callable[[Any, Any], bool] = close
    # Where many answers are right: judge(result, *arguments) says what is wrong, or "".
    judge: Callable[..., str] | None = None
    proof: bool = False  # the question asks for a proof, and the answer is only its experiment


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


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = ", ".join([*map(_shown, value[:12]), *["…"] * (len(value) > 12)])
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, float):
        return f"{value + 0.0:.4g}"
    return getattr(value, "__name__", str(value)[:200])


def _outcomes(exercise: Exercise, answer: Any) -> Iterator[Any]:
    """The answer itself, or its result for each case up to the first that never ends."""
    if not exercise.cases:
        yield answer
    for case in exercise.cases:
        yield (result := outcome(answer, list(case.values())))
        if isinstance(result, CutOff):
            return


def _alike(exercise: Exercise, result: Any, other: Any) -> bool:
    if isinstance(result, BaseException) or isinstance(other, BaseException):
        return type(result) is type(other)
    return exercise.same(result, other)


def _fault(exercise: Exercise, result: Any, case: Mapping[str, Any]) -> str:
    """What is wrong with one result, or nothing."""
    if isinstance(result, CutOff):
        return explain(result)
    if isinstance(result, BaseException):
        return tr("你的函数出错了。", "Your function raised an error. ") + explain(result)
    if exercise.judge:
        return exercise.judge(result, *case.values())
    truth = outcome(exercise.solution, list(case.values())) if case else exercise.solution
    if exercise.same(result, truth):
        return ""
    if case:
        got, want = _shown(result), _shown(truth)
        return tr(f"你的函数返回 {got}，应为 {want}。", f"It returned {got}, and should be {want}.")
    given, wanted = len(flat(result)), len(flat(truth))
    if exercise.same is close and given != wanted:
        return tr(f"应有 {wanted} 个值，你给了 {given} 个。", f"Give {wanted} values, not {given}.")
    again = tr("还不对，看看提示再试一次。", "Not yet. Look at the hint and try again.")
    if any(isinstance(x, float) and x % 1 for x in flat(result)):
        again += tr("（小数请写三位有效数字。）", " (Give decimals to three figures.)")
    return again


def _blank(result: Any) -> bool:
    return result is ... or (isinstance(result, list | tuple) and any(map(_blank, result)))


def _so_far(exercise: Exercise, answer: Any) -> str:
    """Which values of a partly filled answer are the solution's. Others may be right as well."""
    if exercise.cases or exercise.proof:
        return ""
    given, true, right = flat(answer), flat(exercise.solution), []
    if exercise.same is same_members:
        right = [str(k + 1) for k in range(len(given)) if given[k] in true]
    elif exercise.same is close and len(given) == len(true):
        right = [str(k + 1) for k in range(len(true)) if close(given[k], true[k])]
    if not right:
        return ""
    return tr(f"第 {'、'.join(right)} 个值是对的。", f"Right so far: value {', '.join(right)}. ")


def verdict(exercise: Exercise, answer: Any) -> Verdict:
    """Pass the answer, or name the mistake that it looks like and the least input that shows it."""
    if exercise.cases and not callable(answer) and not _blank(answer):
        message = tr("请传入函数本身，不要带括号。", "Pass the function itself, without brackets.")
        return Verdict(False, message)
    results = [answer] if _blank(answer) else list(_outcomes(exercise, answer))
    if all(map(_blank, results)):
        message = tr(
            "还没有作答：请把 ... 换成你的答案。", "Not answered yet: replace the ... above."
        )
        if right := _so_far(exercise, answer):
            message = right + tr("请把剩下的 ... 也填上。", "Now replace each ... that is left.")
        return Verdict(None, message)
    for result, case in zip(results, exercise.cases or [{}], strict=False):
        if not (fault := _fault(exercise, result, case)):
            continue
        lines = []
        for message, mistake in exercise.mistakes.items():
            pairs = zip(results, _outcomes(exercise, mistake), strict=False)
            if all(_alike(exercise, *pair) for pair in pairs):
                lines.append(message)
                break
        if case:
            given = ", ".join(f"{name} = {_shown(value)}" for name, value in case.items())
            lines += [tr("出问题的最小输入：", "The smallest input that shows it: ") + given, fault]
        return Verdict(False, "\n".join(lines) or fault)
    if exercise.proof:
        message = tr(
            "数值实验做对了。这里只检查了实验，没有检查证明：请自己写出证明，再对照解答。",
            "The numeric experiment is right. Only that was checked: "
            "write out the proof, and compare it with the solution.",
        )
        return Verdict(True, message)
    return Verdict(True, tr("正确！", "Correct!"))
