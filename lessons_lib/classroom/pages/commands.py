"""The command `export`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from lessons_lib.classroom.commands import full_path
from lessons_lib.language import LANGUAGES, language, tr


def add_commands(commands: Any) -> None:
    export = commands.add_parser("export", help=tr("导出为离线网页", "write offline web pages"))
    export.add_argument("folder", metavar="OUT", type=full_path)
    export.add_argument("notebooks", metavar="NOTEBOOK", type=Path, nargs="*", default=[])
    export.add_argument(
        "--replace",
        action="store_true",
        help=tr("也替换由别的笔记本导出的页面", "also replace pages made from another notebook"),
    )
    export.add_argument(
        "--with-data",
        action="store_true",
        help=tr("在第 12 课的页面里使用你自己的文件", "use your own file in lesson 12's page"),
    )
    export.add_argument(
        "--lang",
        choices=LANGUAGES,
        default=language(),
        help=tr("首页的语言", "the language of the front page"),
    )
    export.set_defaults(run=run_export)


def run_export(options: Namespace) -> int:
    from lessons_lib.classroom.pages.export import export

    complete = export(options.folder, options.notebooks, options.replace, options.with_data)
    return 0 if complete else 1
