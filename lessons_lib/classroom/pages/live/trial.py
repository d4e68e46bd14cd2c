"""Find which cells can run in a page, by trying them with no more than a page has.

This runs as a process of its own, on the runtime's copy of the library. It can import only what
the runtime holds, and it can touch no file, network or other process, so that running a
notebook a second time changes nothing.
"""

import ast
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any

from lessons_lib.classroom.pages.live import names
from lessons_lib.classroom.pages.live.outputs import Outputs
from lessons_lib.classroom.pages.live.pack import LEFT_OUT
from lessons_lib.classroom.pages.live.session import execute
from lessons_lib.language import set_language
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo

MOST_SECONDS = 5.0  # of one statement here, which is a minute on a phone
OUTSIDE = ("os.", "shutil.", "socket.", "subprocess.", "sqlite3.", "webbrowser.", "_thread.start")
HARMLESS = ("os.putenv", "os.unsetenv", "os.add_dll_directory")
WRITING = os.O_WRONLY | os.O_RDWR


class Confinement:
    """From its making on, the process has only the imports and the files of a page."""

    def __init__(self, packages: list[str]) -> None:
        self.allowed = {*packages, *sys.stdlib_module_names} - LEFT_OUT
        self.finders, sys.meta_path = sys.meta_path, [self]
        self.folders = tuple(os.path.abspath(folder) for folder in sys.path if folder)
        self.refusals = 0
        sys.addaudithook(self.audit)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name.partition(".")[0] not in self.allowed and not name.startswith("_"):
            return None
        specs = (finder.find_spec(name, path, target) for finder in self.finders)
        return next(filter(None, specs), None)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir"):
            reads = event != "open" or not arguments[2] & WRITING
            fine = reads and os.path.abspath(str(arguments[0])).startswith(self.folders)
        else:
            fine = event in HARMLESS or not event.startswith(OUTSIDE)
        if not fine:
            self.refusals += 1
            raise PermissionError(f"A page cannot do this: {event}")


def statements(source: str) -> Iterator[ast.stmt]:
    """The cell's statements, with one import for each imported name."""
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                single = copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def spoilt_by(statement: ast.AST, namespace: dict[str, Any]) -> set[str]:
    """The names that will be wrong in a page, which leaves this statement out."""
    code = compile(ast.unparse(statement), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    spoilt = names.set_by(code) | names.changed_by(statement, namespace)
    spoilt |= {name for name in names.read_by(code) if hasattr(namespace.get(name), "shuffle")}
    match statement:  # IPython has turned `%time code` into a call that is given the code
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic")) as call):
            with suppress(SyntaxError):
                spoilt |= spoilt_by(ast.parse(ast.literal_eval(call.args[-1])), namespace)
    return spoilt


def try_demo(demo: Demo) -> None:
    """Raise what a page would lack at any option of a menu, or at either end of a slider."""
    errors = [demo.error]
    for name, choice in demo.choices.items():
        start, last = demo.places[name], len(choice.options) - 1
        for place in {0, last} - {start} if isinstance(choice, Slider) else range(last + 1):
            demo.choose(name, place)
            errors.append(demo.error)
        demo.choose(name, start)
    for error in errors:
        if isinstance(error, ImportError | NameError | OSError):
            raise error


def try_cell(cell: dict[str, Any], namespace: dict[str, Any], limits: Confinement) -> Any:
    """None if the cell runs. Else the part of it that does, and the names that are then lost."""
    kept, lost, whole = [], set(), True
    for statement in statements(cell["source"]):
        source, outputs = ast.unparse(statement), Outputs()
        refusals, begun = limits.refusals, time.process_time()
        try:
            execute(source, namespace, outputs)
            fine = time.process_time() - begun < MOST_SECONDS
            for demo in outputs.values:
                if isinstance(demo, Demo):
                    try_demo(demo)
        except BaseException as error:
            if type(error).__name__ == cell["raises"]:  # as it did in the notebook
                break
            fine = False
        if fine and limits.refusals == refusals:
            kept.append(source)
            continue
        whole = False
        for name in spoilt_by(statement, namespace):
            namespace.pop(name, None)
            lost.add(name)
    return None if whole else {"source": "\n".join(kept), "lost": sorted(lost - namespace.keys())}


def main() -> None:
    job = json.load(sys.stdin)
    set_language(job["language"])
    limits, namespace = Confinement(job["packages"]), {"__name__": "__main__"}
    results = [try_cell(cell, namespace, limits) for cell in job["cells"]]
    print("\n" + json.dumps(results))


if __name__ == "__main__":
    main()
