"""The command `export`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from lessons_lib.classroom.commands import full_path
from lessons_lib.language import tr


def add_commands(commands: Any) -> None:
    export = commands.add_parser("export", help=tr("导出为离线网页", "write offline web pages"))
    export.add_argument("folder", metavar="OUT", type=full_path)
    export.add_argument("notebooks", metavar="NOTEBOOK", type=Path, nargs="*", default=[])
    export.set_defaults(run=run_export)


def run_export(options: Namespace) -> int:
    from lessons_lib.classroom.pages.export import export

    return 0 if export(options.folder, options.notebooks) else 1
