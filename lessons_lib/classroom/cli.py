"""The command line."""

import argparse
import locale
import sys
from pathlib import Path

from lessons_lib.classroom.lab import run_lab
from lessons_lib.classroom.lessons import copy_lessons
from lessons_lib.language import LANGUAGES, set_language, tr


def port(text: str) -> int:
    if not 1 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hyperplane-lessons")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser("lab", help=tr("复制课程并打开", "copy the lessons and open them"))
    lab.add_argument("folder", metavar="DIR", type=Path, nargs="?", default="my-lessons")
    lab.add_argument(
        "--no-browser", action="store_true", help=tr("只显示地址", "print the address")
    )
    lab.add_argument("--lang", choices=LANGUAGES, default=tr("zh", "en"))
    lab.add_argument("--port", type=port, default=8888, metavar="N")
    copy = commands.add_parser("copy", help=tr("只复制，从不覆盖", "copy them; never overwrites"))
    copy.add_argument("folder", metavar="DIR", type=Path)
    export = commands.add_parser("export", help=tr("导出为离线网页", "write offline web pages"))
    export.add_argument("folder", metavar="OUT", type=Path)
    export.add_argument("notebooks", metavar="NOTEBOOK", type=Path, nargs="*", default=[])
    parser.set_defaults(lang=tr("zh", "en"))
    return parser


def main(arguments: list[str] | None = None) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    system = locale.setlocale(locale.LC_CTYPE).lower()
    set_language("zh" if system.startswith(("zh", "chinese")) else "en")
    options = make_parser().parse_args(arguments)
    set_language(options.lang)
    try:
        folder = options.folder.expanduser().resolve()
        if options.command == "export":
            from lessons_lib.classroom.pages.export import export

            sys.exit(0 if export(folder, options.notebooks) else 1)
        print(copy_lessons(folder), flush=True)
        if options.command == "lab":
            run_lab(folder, options.lang, options.port, browser=not options.no_browser)
    except (OSError, ValueError) as error:
        sys.exit(f"hyperplane-lessons: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
