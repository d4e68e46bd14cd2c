"""What a lesson says to an answer: a line for each part, the likely mistake, and the working."""

import re
from typing import Any

from lessons_lib.exercises.answers import flat
from lessons_lib.language import tr
from lessons_lib.worked.mistakes import mistake_sentence
from lessons_lib.worked.parts import Judgement, Marked
from lessons_lib.worked.saving import escape_markdown


def as_typed(answer: Any) -> str:
    """An answer given as Python's numbers, as the text that she might have typed."""
    if isinstance(answer, str):
        return answer
    if answer is None or answer is ...:
        return ""
    return " ".join(f"{number:.12g}" for number in flat(answer))


def _line(entry: Marked) -> str:
    sign, words = {
        "right": ("✓", tr("正确", "correct")),
        "wrong": ("✗", tr("还不对", "not yet")),
        "blank": ("○", tr("还没有作答", "not answered")),
        "unreadable": ("✗", tr("没看懂。写法：", "not understood; give ") + entry.part.hint),
    }[entry.verdict]
    return f"{sign} {entry.part.label}{tr('：', ': ')}{words}"


class Feedback:
    def __init__(self, judgement: Judgement, working: str) -> None:
        verdicts = {entry.verdict for entry in judgement.entries}
        self.passed = None if verdicts == {"blank"} else verdicts == {"right"}
        self.judgement, self.working = judgement, working

    def __repr__(self) -> str:
        if self.passed is None:
            return tr(
                '○ 还没有作答：请把答案写在引号里，如 "1/3, -2"。',
                '○ Not answered yet: put your answers between the quotes, such as "1/3, -2".',
            )
        if self.passed:
            return tr(
                "✓ 全部正确！换一个 seed，再来一道。", "✓ All correct! Change the seed for another."
            )
        cause = tr("可能的原因：", "A likely cause: ")
        causes = [cause + mistake_sentence(id) for id in self.judgement.mistakes]
        return "\n".join([*map(_line, self.judgement.entries), *causes])

    def _repr_markdown_(self) -> str:
        summary = tr("完整的解答", "The full working")
        # Headings would enter the lesson's table of contents.
        working = re.sub(r"(?m)^#+ (.*)", r"**\1**", self.working)
        fold = f"<details>\n<summary><b>{summary}</b></summary>\n\n{working}\n</details>\n"
        return "\n\n".join([*map(escape_markdown, repr(self).splitlines()), fold])
