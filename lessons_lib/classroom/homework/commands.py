"""The commands `assign`, `mark` and `exam`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from lessons_lib.classroom.commands import full_path
from lessons_lib.language import LANGUAGES, tr


def add_commands(commands: Any) -> None:
    about = tr(
        "按名单布置作业，每人的数据不同", "set a homework, with other points for each student"
    )
    assign = commands.add_parser("assign", help=about, description=about)
    roster = tr("名单：xls、xlsx 或 CSV", "the class list: xls, xlsx or CSV")
    assign.add_argument("roster", metavar="ROSTER", type=full_path, help=roster)
    assign.add_argument("folder", metavar="DIR", type=full_path)
    add_choices(assign)
    assign.set_defaults(run=run_assign)

    about = tr("批改作业，写出成绩表和反馈", "mark it, and write a spreadsheet and feedback")
    mark = commands.add_parser("mark", help=about, description=about)
    mark.add_argument("folder", metavar="DIR", type=full_path)
    answers = tr("文件、文件夹、zip 或平台导出的表格", "files, folders, zips or exported tables")
    mark.add_argument("answers", metavar="ANSWERS", type=full_path, nargs="+", help=answers)
    mark.set_defaults(run=run_mark)

    about = tr("出 A、B 卷，附答案和评分标准", "write A and B papers, and their answers")
    exam = commands.add_parser("exam", help=about, description=about)
    exam.add_argument("folder", metavar="DIR", type=full_path)
    versions = tr("几份试卷（默认 2）", "how many papers (2 by default)")
    exam.add_argument("--versions", type=int, default=2, metavar="N", help=versions)
    add_choices(exam)
    exam.set_defaults(run=run_exam)


def add_choices(parser: ArgumentParser) -> None:
    topics = tr("每项一题：", "a question for each: ")
    topics += "perceptron, dual, margin, widest, soft, kernel, smo, fisher, preselect"
    parser.add_argument("--topics", nargs="+", metavar="METHOD", help=topics)
    parser.add_argument("--lang", choices=LANGUAGES, default=None)


def run_assign(options: Namespace) -> None:
    from lessons_lib.classroom.homework.assigning import assign

    print(assign(options.roster, options.folder, options.topics, options.lang))


def run_mark(options: Namespace) -> None:
    from lessons_lib.classroom.homework.marking import mark

    print(mark(options.folder, *options.answers))


def run_exam(options: Namespace) -> None:
    from lessons_lib.classroom.homework.exams import exam

    print(exam(options.folder, options.versions, options.topics, options.lang))
