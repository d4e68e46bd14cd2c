"""A student's pages: her worked solutions, and her feedback."""

from collections.abc import Sequence

from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.phone import heading
from lessons_lib.classroom.homework.report import some
from lessons_lib.classroom.homework.results import Marked, total
from lessons_lib.language import tr
from lessons_lib.worked import mistake_sentence
from lessons_lib.worked.saving import escape_markdown, printable


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """In Markdown, with every cell as plain text."""
    lines = [
        [escape_markdown(" ".join(str(cell).split())) for cell in row] for row in [header, *rows]
    ]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def verdict_name(verdict: str) -> str:
    chinese = {"right": "对", "wrong": "错", "blank": "未填", "unreadable": "读不懂"}
    return tr(chinese[verdict], verdict)


def page(key: Key, number: str, kind: str, paragraphs: Sequence[str]) -> str:
    title = " ".join(f"{kind}{tr('：', ': ')}{number} {key.names.get(number, '')}".split())
    return printable("\n\n".join([f"# {escape_markdown(title)}", *paragraphs]), title)


def solutions_page(key: Key, number: str) -> str:
    paragraphs = []
    for k, question in enumerate(key.questions[number], 1):
        paragraphs += [f"## {heading(k, question)}", question.prompt, question.solution.markdown]
    return page(key, number, tr("解答", "Solutions"), paragraphs)


def feedback_page(key: Key, number: str, work: Sequence[Marked]) -> str:
    """Her marks and errors come first, and then the workings."""
    out_of = sum(marked.judgement.out_of for marked in work)
    paragraphs = [tr(f"**得分：{total(work)} / {out_of}**", f"**Marks: {total(work)} / {out_of}**")]
    header = ["", tr("你的答案", "Yours"), tr("正确答案", "Right"), tr("得分", "Marks")]
    for k, marked in enumerate(work, 1):
        rows = []
        for part in marked.question.parts:
            verdict = marked.judgement.parts[part.key]
            marks = f"✓ {part.marks}" if verdict == "right" else f"✗ {verdict_name(verdict)}"
            rows.append([part.label, marked.typed[part.key], part.shown, marks])
        paragraphs += [f"## {heading(k, marked.question)}", table(header, rows)]
        for mistake in marked.judgement.mistakes:
            cause = tr("可能的原因：", "The likely cause:")
            paragraphs.append(f"> **{cause}** {escape_markdown(mistake_sentence(mistake))}")
    for k, marked in enumerate(work, 1):
        paragraphs.append(tr(f"## 第 {k} 题的解答", f"## Solution to question {k}"))
        paragraphs += [marked.question.prompt, marked.question.solution.markdown]
    return page(key, number, tr("作业反馈", "Feedback"), paragraphs)


def unmarked_page(key: Key, number: str, kinds: Sequence[str]) -> str:
    """It gives no solution away, since she may still hand in."""
    why = escape_markdown(some(kinds)) or tr("没有收到", "nothing was received")
    words = tr(
        f"你的作业还没有成绩（{why}）。请联系老师；如果还能补交，请打开作业网页，"
        "重新复制从 HP 到 END 的整段文字。",
        f"Your homework has no marks yet ({why}). Please speak to your teacher. If you may still "
        "hand in, open the homework page and copy the whole text, from HP to END.",
    )
    return page(key, number, tr("作业反馈", "Feedback"), [words])
