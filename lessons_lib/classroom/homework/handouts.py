"""A student's pages, which she will read on a phone: her worked solutions, and her feedback."""

from collections.abc import Iterable, Iterator

from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.results import Results, total
from lessons_lib.language import tr
from lessons_lib.worked import Question
from lessons_lib.worked.mistakes import mistake_name, mistake_sentence
from lessons_lib.worked.parts import Judgement
from lessons_lib.worked.saving import escape_markdown, printable
from lessons_lib.worked.wrapping import PHONE


def heading(k: int, question: Question) -> str:
    """A question's heading, on the phone and on paper. `k` counts from 1."""
    name, marks = question.title, question.out_of
    return tr(f"第 {k} 题　{name}（{marks} 分）", f"Question {k}. {name} ({marks} marks)")


def page(kind: str, student: str, paragraphs: Iterable[str]) -> bytes:
    return printable("\n\n".join([f"# {kind}", escape_markdown(student), *paragraphs])).encode()


def solutions(questions: Iterable[Question]) -> Iterator[str]:
    for k, question in enumerate(questions, 1):
        yield tr(f"## 第 {k} 题的解答", f"## Solution to question {k}")
        yield from (question.prompt, question.solution.working(PHONE))


def solutions_page(key: Key, number: str) -> bytes:
    return page(tr("解答", "Solutions"), key.who(number), solutions(key.questions[number]))


def corrections(judgement: Judgement) -> Iterator[str]:
    """A list, since a table does not fit a phone."""
    for entry in judgement.entries:
        part, typed, verdict = entry
        sign = "✓" if verdict == "right" else "✗"
        lines = [f"- {sign} **{escape_markdown(part.label)}** ({entry.marks} / {part.marks})"]
        lines.append(tr("你填的：", "Yours: ") + (escape_markdown(typed) or tr("未填", "blank")))
        if verdict == "unreadable":
            asks = tr("个数或写法不对。要求：", "The count or the form is off. It asks for ")
            lines.append(asks + escape_markdown(part.hint))
        if verdict != "right":
            lines.append(tr("正确的：", "Right: ") + escape_markdown(part.shown))
        yield "  \n  ".join(lines)
    for mistake in judgement.mistakes:
        cause = tr("可能的原因：", "The likely cause: ") + escape_markdown(mistake_name(mistake))
        yield f"> **{cause}**  \n> {escape_markdown(mistake_sentence(mistake))}"


def feedback_page(results: Results, number: str) -> bytes:
    """Her marks, errors and solutions. With no marks, only the reason: she may still hand in."""
    key, questions = results.key, results.key.questions[number]
    if work := results.marked.get(number):
        paragraphs = [f"**{tr('得分：', 'Marks: ')}{total(work)} / {key.out_of}**"]
        for k, (question, judgement) in enumerate(zip(questions, work, strict=True), 1):
            paragraphs += [f"## {heading(k, question)}", *corrections(judgement)]
        paragraphs += solutions(questions)
    else:
        why = escape_markdown(results.why_unmarked(number))
        words = tr(
            f"你的作业还没有成绩（{why}）。请联系老师；如果还能补交，请打开作业网页，"
            "重新复制从 HP 到 END 的整段文字。",
            f"Your homework has no marks yet ({why}). Please speak to your teacher. If you may "
            "still hand in, open the homework page and copy the whole text, from HP to END.",
        )
        paragraphs = [words]
    return page(tr("作业反馈", "Feedback"), key.who(number), paragraphs)
