"""A question inside a lesson: how it is posed, and what is said to an answer."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.mistakes import mistake_sentence
from lessons_lib.worked.saving import escape_markdown

if TYPE_CHECKING:
    from lessons_lib.worked.questions import Question


def posed(question: "Question") -> str:
    """The prompt, and what to give for each of `check`'s keywords."""
    lines = []
    for part in question.parts:
        words = [part.hint] if part.label == part.key else [part.label, part.hint]
        lines.append(f"- `{part.key}`" + tr("：", ": ") + tr("；", "; ").join(words))
    return question.prompt + "\n\n" + "\n".join(lines) + "\n"


@dataclass(frozen=True, repr=False)
class Feedback:
    passed: bool | None  # None: not answered yet
    lines: tuple[str, ...]
    working: str

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_markdown_(self) -> str:
        summary = tr("完整的解答", "The full working")
        # Headings would enter the lesson's table of contents.
        working = re.sub(r"(?m)^#+ (.*)", r"**\1**", self.working)
        fold = f"<details>\n<summary><b>{summary}</b></summary>\n\n{working}\n</details>\n"
        return "\n\n".join([*map(escape_markdown, self.lines), fold])


def _as_typed(answer: Any) -> str:
    """An answer given as Python's numbers, as the text that she might have typed."""
    if answer is None or answer is ...:
        return ""
    if isinstance(answer, np.ndarray):
        answer = answer.tolist()
    if isinstance(answer, Iterable) and not isinstance(answer, str):
        return " ".join(map(_as_typed, answer))
    return f"{answer:.12g}" if isinstance(answer, float | np.floating) else str(answer)


def feedback(question: "Question", answers: Mapping[str, Any]) -> Feedback:
    working, keys = question.solution.markdown, [part.key for part in question.parts]
    if strangers := [key for key in answers if key not in keys]:
        wanted = ", ".join(f'{key}=""' for key in keys)
        line = tr(
            f"✗ 这道题没有 {strangers[0]} 这一项。括号里应是：{wanted}",
            f"✗ This question has no part {strangers[0]}. The brackets should hold: {wanted}",
        )
        return Feedback(False, (line,), working)
    judgement = question.judge({key: _as_typed(answer) for key, answer in answers.items()})
    outcomes = set(judgement.parts.values())
    if outcomes == {"blank"}:
        line = tr(
            "○ 还没有作答：请把答案写在引号里，如 1/3, -2。",
            "○ Not answered yet: put your answers between the quotes, such as 1/3, -2.",
        )
        return Feedback(None, (line,), working)
    if outcomes == {"right"}:
        line = tr(
            "✓ 全部正确！换一个 seed，再来一道。", "✓ All correct! Change the seed for another."
        )
        return Feedback(True, (line,), working)
    lines = []
    for part in question.parts:
        sign, verdict = {
            "right": ("✓", tr("正确", "correct")),
            "wrong": ("✗", tr("还不对", "not yet")),
            "blank": ("○", tr("还没有作答", "not answered")),
            "unreadable": ("✗", tr("没看懂。写法：", "not understood; give ") + part.hint),
        }[judgement.parts[part.key]]
        lines.append(f"{sign} {part.label}{tr('：', ': ')}{verdict}")
    lines += [
        tr("可能的原因：", "A likely cause: ") + mistake_sentence(id) for id in judgement.mistakes
    ]
    return Feedback(False, tuple(lines), working)
