"""The command line: the language, the errors and Ctrl-C of every command.

Each area adds its own commands in `add_commands(commands)`, with `set_defaults(run=function)`.
The function takes the options, imports what is heavy, and may return an exit status. It reports
bad input as a `ValueError` or an `OSError`.
"""

import argparse
import locale
import sys

from lessons_lib.classroom import commands as lesson_commands
from lessons_lib.classroom.files import cause
from lessons_lib.classroom.homework import commands as homework_commands
from lessons_lib.classroom.pages import commands as page_commands
from lessons_lib.language import language, set_language

AREAS = [lesson_commands, page_commands, homework_commands]


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hyperplane-lessons")
    parser.set_defaults(lang=language())
    commands = parser.add_subparsers(dest="command", required=True)
    for area in AREAS:
        area.add_commands(commands)
    return parser


def main(arguments: list[str] | None = None) -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    system = locale.setlocale(locale.LC_CTYPE).lower()
    set_language("zh" if system.startswith(("zh", "chinese")) else "en")
    options = make_parser().parse_args(arguments)
    if options.lang:
        set_language(options.lang)
    try:
        status = options.run(options)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"hyperplane-lessons: {place}{cause(error)}")
    except ValueError as error:
        sys.exit(f"hyperplane-lessons: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    if status:
        sys.exit(status)
