"""Exercises whose answer is a function. It is tried on a few small cases."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np

from lessons_lib.exercises.checking import Exercise, Verdict, has_blank, not_answered
from lessons_lib.exercises.errors import CutOff, explain
from lessons_lib.exercises.guard import Guard
from lessons_lib.language import tr

Case = Sequence[Any]  # a function's arguments, with a list for each array


def arguments(case: Case) -> list[Any]:
    """New arrays each time, since a function may write in them."""
    return [np.array(value, float) if np.ndim(value) else value for value in case]


def _outcome(function: Callable[..., Any], case: Case) -> Any:
    """What the function returns, or the exception that ended it."""
    guard = Guard()
    try:
        with redirect_stdout(io.StringIO()), guard:
            result = function(*arguments(case))
            return list(guard.steps(result)) if isinstance(result, Iterator) else result
    except (Exception, SystemExit, CutOff) as error:
        return error


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = ", ".join(map(_shown, value[:12])) + (", …" if len(value) > 12 else "")
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, float):
        return f"{value + 0.0:.4g}"
    return getattr(value, "__name__", str(value)[:200])


@dataclass
class Function(Exercise):
    """The solution and the mistakes are functions too, compared by what they give on the `cases`.

    Where many results are right, `judge(result, *arguments)` says what is wrong, or nothing.
    """

    cases: list[Case] = field(default_factory=list)  # smallest first

    def check(self, answer: Any) -> Verdict:
        if has_blank(answer):
            return not_answered()
        if not callable(answer):
            say = tr("请传入函数本身，不要带括号。", "Pass the function itself, without brackets.")
            return Verdict(False, say)
        with np.errstate(all="ignore"):
            results = list(self._outcomes(answer))
            if all(map(has_blank, results)):
                return not_answered()
            for result, case in zip(results, self.cases, strict=False):
                if fault := self._fault_on(case, result):
                    lines = [self._mistake_like(results), self._quoted(case), fault]
                    return Verdict(False, "\n".join(lines).strip())
        return self._passed()

    def _outcomes(self, function: Callable[..., Any]) -> Iterator[Any]:
        """One for each case, up to the first that never ends."""
        for case in self.cases:
            yield (result := _outcome(function, case))
            if isinstance(result, CutOff):
                return

    def _fault_on(self, case: Case, result: Any) -> str:
        if isinstance(result, CutOff):
            return explain(result)
        if isinstance(result, BaseException):
            return tr("你的函数出错了。", "Your function raised an error. ") + explain(result)
        if result is None:
            return tr("你的函数没有返回值：漏了 return？", "It returned None. Is a return missing?")
        if self.judge:
            return self.judge(result, *arguments(case))
        if self.same(result, truth := self.solution(*arguments(case))):
            return ""
        got, want = _shown(result), _shown(truth)
        return tr(f"你的函数返回 {got}，应为 {want}。", f"It returned {got}, and should be {want}.")

    def _quoted(self, case: Case) -> str:
        pairs = zip(signature(self.solution).parameters, case, strict=True)
        given = ", ".join(f"{name} = {_shown(value)}" for name, value in pairs)
        return tr("出问题的最小输入：", "The smallest input that shows it: ") + given

    def _looks_like(self, answer: Any, mistake: Any) -> bool:
        """The answer is her function's outcomes."""
        return all(map(self._alike, answer, self._outcomes(mistake)))

    def _alike(self, result: Any, other: Any) -> bool:
        if isinstance(result, BaseException) or isinstance(other, BaseException):
            return type(result) is type(other)
        return self.same(result, other)
