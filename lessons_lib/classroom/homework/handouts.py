"""A student's pages: her worked solutions, and her feedback."""

from collections.abc import Sequence

from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.phone import heading
from lessons_lib.classroom.homework.results import Marked, total
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Question, mistake_name, mistake_sentence
from lessons_lib.worked.saving import escape_markdown, printable


def verdict_name(verdict: str) -> str:
    chinese = {"right": "对", "wrong": "错", "blank": "未填", "unreadable": "读不懂"}
    return tr(chinese[verdict], verdict)


def working(question: Question) -> str:
    """The solution, without the list of points that the prompt above it has just given."""
    return question.solution.markdown.partition("\n\n")[2]


def page(key: Key, number: str, kind: str, paragraphs: Sequence[str]) -> str:
    student = key.who(number)
    markdown = "\n\n".join([f"# {kind}", escape_markdown(student), *paragraphs])
    return printable(markdown, f"{kind} {student}")


def solutions_page(key: Key, number: str) -> str:
    paragraphs = []
    for k, question in enumerate(key.questions[number], 1):
        paragraphs += [f"## {heading(k, question)}", question.prompt, working(question)]
    return page(key, number, tr("解答", "Solutions"), paragraphs)


def corrected_boxes(marked: Marked) -> str:
    """A list, since a table of them does not fit a phone."""
    items = []
    for part, typed, verdict, marks in marked.entries:
        sign, hint = "✓" if verdict == "right" else "✗", escape_markdown(part.hint)
        lines = [f"{sign} **{escape_markdown(part.label)}** ({marks} / {part.marks})"]
        lines.append(tr("你填的：", "Yours: ") + (escape_markdown(typed) or verdict_name("blank")))
        if verdict == "unreadable":
            lines.append(tr("读不懂。要求：", "Unreadable. It asks for ") + hint)
        if verdict != "right":
            lines.append(tr("正确的：", "Right: ") + escape_markdown(part.shown))
        items.append("- " + "  \n  ".join(lines))
    return "\n\n".join(items)


def feedback_page(key: Key, number: str, work: Sequence[Marked]) -> str:
    """Her marks and errors come first, and then the workings."""
    marks = f"{total(work)} / {key.out_of}"
    paragraphs = [tr(f"**得分：{marks}**", f"**Marks: {marks}**")]
    for k, marked in enumerate(work, 1):
        paragraphs += [f"## {heading(k, marked.question)}", corrected_boxes(marked)]
        for mistake in marked.mistakes:
            cause = tr("可能的原因：", "The likely cause: ") + escape_markdown(
                mistake_name(mistake)
            )
            paragraphs.append(f"> **{cause}**  \n> {escape_markdown(mistake_sentence(mistake))}")
    for k, marked in enumerate(work, 1):
        paragraphs.append(tr(f"## 第 {k} 题的解答", f"## Solution to question {k}"))
        paragraphs += [marked.question.prompt, working(marked.question)]
    return page(key, number, tr("作业反馈", "Feedback"), paragraphs)


def unmarked_page(key: Key, number: str, kinds: Sequence[str]) -> str:
    """It gives no solution away, since she may still hand in."""
    why = escape_markdown(listing(kinds)) or tr("没有收到", "nothing was received")
    words = tr(
        f"你的作业还没有成绩（{why}）。请联系老师；如果还能补交，请打开作业网页，"
        "重新复制从 HP 到 END 的整段文字。",
        f"Your homework has no marks yet ({why}). Please speak to your teacher. If you may still "
        "hand in, open the homework page and copy the whole text, from HP to END.",
    )
    return page(key, number, tr("作业反馈", "Feedback"), [words])
