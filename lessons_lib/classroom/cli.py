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


def make_parser(language: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hyperplane-lessons")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser("lab", help=tr("复制课程并打开", "copy the lessons and open them"))
    lab.add_argument("folder", metavar="DIR", type=Path, nargs="?", default="my-lessons")
    lab.add_argument(
        "--no-browser", action="store_true", help=tr("只显示地址", "print the address")
    )
    lab.add_argument("--port", type=port, default=8888, metavar="N")
    copy = commands.add_parser("copy", help=tr("只复制，从不覆盖", "copy them; never overwrites"))
    copy.add_argument("folder", metavar="DIR", type=Path)
    for command in commands.choices.values():
        command.add_argument("--lang", choices=LANGUAGES, default=language)
    return parser


def main(arguments: list[str] | None = None) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    system = locale.setlocale(locale.LC_CTYPE).lower()
    language = "zh" if system.startswith(("zh", "chinese")) else "en"
    set_language(language)
    options = make_parser(language).parse_args(arguments)
    set_language(options.lang)
    try:
        folder = options.folder.expanduser().resolve()
        print(copy_lessons(folder), flush=True)
        if options.command == "lab":
            run_lab(folder, options.lang, options.port, browser=not options.no_browser)
    except (OSError, ValueError) as error:
        sys.exit(f"hyperplane-lessons: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
