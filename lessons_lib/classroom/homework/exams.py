"""Exam papers A, B and so on, each with a separate file of answers and a marking scheme."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase

from lessons_lib.classroom.homework.files import Report, Writer
from lessons_lib.classroom.homework.handouts import heading
from lessons_lib.classroom.homework.key import choose_topics, open_key
from lessons_lib.datasets.reading.messages import listing
from lessons_lib.language import tr
from lessons_lib.worked import Question, Refusal
from lessons_lib.worked.mistakes import mistake_name
from lessons_lib.worked.parts import with_commas
from lessons_lib.worked.saving import escape_markdown, printable, word_file

USUAL_TOPICS = ("perceptron", "dual", "margin", "smo", "fisher")
BLANK = escape_markdown("_" * 16)


def exam(
    folder: str | Path,
    versions: int = 2,
    topics: Sequence[str] | None = None,
    language: str | None = None,
    seed: int | None = None,
    word: bool = True,
) -> Report:
    """Write paper-A and teacher/answers-A, and so on, as HTML and, if `word`, as docx.

    A paper that the folder already has keeps its questions: it may have been printed.
    """
    if not 1 <= versions <= len(ascii_uppercase):
        raise Refusal("试卷份数应在 1 到 26 之间。", "There can be 1 to 26 papers.")
    folder, letters = Path(folder).expanduser(), ascii_uppercase[:versions]
    teacher, report = folder / "teacher", Report()
    with open_key(teacher / "exam.json", folder / "paper-A.html", language) as key:
        topics = choose_topics(key, topics, USUAL_TOPICS)
        names = listing([f"paper-{letter}" for letter in letters])
        here, there = folder.as_posix(), teacher.as_posix()
        report.add(f"试卷在 {here}：{names}", f"Papers are in {here}: {names}")
        report.add(f"答案和评分标准在 {there}", f"Answers and marking schemes are in {there}")
        if old := listing([letter for letter in letters if letter in key.questions]):
            report.add(
                f"{old} 卷的题目和上次一样。要新题，请换一个文件夹。",
                f"The questions of {old} are as before. For new ones, use another folder.",
            )
        key.add([letter for letter in letters if letter not in key.questions], topics, seed)
        documents = {folder / f"paper-{x}": paper(x, key.questions[x]) for x in letters}
        documents |= {teacher / f"answers-{x}": answers(x, key.questions[x]) for x in letters}
        key.save()
        with Writer(folder, report) as writer:
            for stem, markdown in documents.items():
                writer.write(stem.with_suffix(".html"), printable(markdown).encode())
            try:
                for stem in documents if word else []:
                    writer.write(stem.with_suffix(".docx"), word_file(documents[stem]))
            except OSError as error:  # most likely, Word's converter could not be fetched
                raise Refusal(
                    f"HTML 试卷已写入 {folder}，但没能生成 Word 文件：{error}",
                    f"The HTML papers are in {folder}, but Word files could not be made: {error}",
                ) from error
    return report


def paper(letter: str, questions: Sequence[Question]) -> str:
    count, out_of = len(questions), sum(question.out_of for question in questions)
    paragraphs = [
        tr(f"# 线性分类器试卷（{letter} 卷）", f"# Linear classifiers: paper {letter}"),
        tr(
            f"姓名 {BLANK}　学号 {BLANK}　班级 {BLANK}",
            f"Name {BLANK} Number {BLANK} Class {BLANK}",
        ),
        tr(
            f"共 {count} 题，满分 {out_of} 分。"
            "请在答题纸上写出计算过程，把结果写在横线上，可用分数。",
            f"Questions: {count}. Marks: {out_of}. Show your working on separate sheets, and put "
            "the results on the lines. Fractions are welcome.",
        ),
    ]
    for k, question in enumerate(questions, 1):
        paragraphs += [f"## {heading(k, question)}", question.prompt]
        for i, part in enumerate(question.parts, 1):
            label = escape_markdown(part.label)
            asked = tr(f"（{i}）{label}（{part.marks} 分）", f"\\({i}) {label} [{part.marks}]")
            paragraphs.append(f"{asked} {BLANK * 2}")
    return "\n\n".join(paragraphs)


def answers(letter: str, questions: Sequence[Question]) -> str:
    paragraphs = [
        tr(f"# {letter} 卷答案与评分标准", f"# Paper {letter}: answers and marking scheme"),
        tr(
            "各项分别给分；相等的分数或小数都算对。"
            "“常见错误”列出每种错误会得到的结果，便于认出错因、酌情给过程分。",
            "Each part is marked by itself, and an equal fraction or decimal is right. "
            "The results of the usual mistakes are listed, so that you can recognise them "
            "and give marks for method.",
        ),
    ]
    for k, question in enumerate(questions, 1):
        paragraphs += [f"## {heading(k, question)}", question.prompt]
        paragraphs += [tr("### 评分标准", "### Marking scheme"), scheme(question)]
        paragraphs += [tr("### 常见错误", "### Usual mistakes"), *mistake_lines(question)]
        paragraphs.append(question.solution.working())
    return "\n\n".join(paragraphs)


def scheme(question: Question) -> str:
    lines = [tr("| 评分点 | 答案 | 分值 |", "| Part | Answer | Marks |"), "| --- | --- | --- |"]
    for part in question.parts:
        label, shown = escape_markdown(part.label), escape_markdown(part.shown)
        lines.append(f"| {label} | {shown} | {part.marks} |")
    return "\n".join(lines)


def mistake_lines(question: Question) -> Iterator[str]:
    for mistake, made in question.mistakes.items():
        results = [
            f"{p.label} = {with_commas(made[p.key])}" for p in question.parts if p.key in made
        ]
        gives = escape_markdown(tr("；", "; ").join(results))
        yield f"- **{escape_markdown(mistake_name(mistake))}**{tr('：', ': ')}{gives}"
