"""The Python behind a page. It runs cells as a notebook would, and answers for their widgets.

A cell always sees the names as the cells above it left them, whatever was run in between.
"""

import ast
import builtins
import json
import linecache
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from lessons_lib.classroom.pages.live import names
from lessons_lib.classroom.pages.live.outputs import Capture, Outputs, error_text
from lessons_lib.exercises import Verdict
from lessons_lib.exercises.fullwidth import plain_marks
from lessons_lib.exercises.guard import guard_cell
from lessons_lib.language import set_language, tr
from lessons_lib.views.demo import Demo

GONE = object()  # the value of a name that a cell deleted, or could not make


def execute(source: str, namespace: dict[str, Any], outputs: Outputs, edited: bool = False) -> None:
    """Run the code, and display its last expression unless a semicolon follows it."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = guard_cell(ast.parse(source, filename), edited)
    last = tree.body[-1] if tree.body and not source.rstrip().endswith(";") else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    vars(builtins)["display"] = outputs.display
    stdout: Any = Capture(outputs)
    stderr: Any = Capture(outputs, "warning")
    with redirect_stdout(stdout), redirect_stderr(stderr):
        exec(compile(tree, filename, "exec"), namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), filename, "eval"), namespace)
            if value is not None:
                outputs.display(value)


@dataclass
class Record:
    """What a cell did when it last ran."""

    made: dict[str, Any] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)
    demos: dict[int, Demo] = field(default_factory=dict)


class Session:
    def __init__(self, language: str) -> None:
        set_language(language)
        self.namespace: dict[str, Any] = {}
        self.records: dict[int, Record] = {}  # by the cell's place in the notebook
        self.serials = count()

    def answer(self, message: str) -> str:
        """The reply to a request, both as JSON text.

        {cell, source, edited, lost}   run a cell, after which the names in `lost` do not exist
        {cell, demo, request}          pass a request to one of the cell's widgets
        """
        asked = json.loads(message)
        if "demo" in asked:
            return self._ask_demo(**asked)
        return json.dumps(self._run(**asked))

    def _recall(self, cell: int) -> None:
        """Put the names as the cells above this one left them."""
        values: dict[str, Any] = {"__name__": "__main__"}
        for above in sorted(self.records):
            if above < cell:
                values |= self.records[above].made
        self.namespace.clear()
        self.namespace.update({name: v for name, v in values.items() if v is not GONE})

    def _run(self, cell: int, source: str, edited: bool, lost: list[str]) -> dict[str, Any]:
        self._recall(cell)
        source, before, outputs = plain_marks(source), dict(self.namespace), Outputs()
        assigned, changed, read, failed = set(), set(), set(), False
        try:
            code = compile(source, "", "exec")
            assigned, read = names.set_by(code), names.read_by(code)
            changed = names.changed_by(ast.parse(source), before)
        except (SyntaxError, ValueError):
            pass  # running it will say so
        try:
            execute(source, self.namespace, outputs, edited)
        except BaseException as error:
            outputs.fail(error_text(error))
            failed = True

        now = self.namespace
        made = {name: v for name, v in now.items() if v is not before.get(name, GONE)}
        old = self.records.get(cell, Record())
        if not failed:
            made |= {name: now.get(name, GONE) for name in assigned}
        elif cell in self.records:  # as in a notebook, what it made last time stays
            made, read = old.made | made, old.read | read
        else:  # the cells below must not take an older value for the one that is missing
            made = dict.fromkeys(assigned, GONE) | made
        record = Record(made | dict.fromkeys(lost, GONE), self._with_indirect(read, cell))
        self.records[cell] = record

        renewed = {n for n in {*old.made, *made} if old.made.get(n, GONE) is not made.get(n, GONE)}
        return {
            "outputs": [self._sent(output, record) for output in outputs.finished()],
            "failed": failed,
            "passed": any(isinstance(v, Verdict) and v.passed for v in outputs.values),
            "stale": [] if failed else self._readers(renewed | changed, cell),
        }

    def _with_indirect(self, read: set[str], cell: int) -> set[str]:
        """To call a function of an earlier cell's is to read what that cell reads."""
        return read.union(
            *(
                record.read
                for above, record in self.records.items()
                if above < cell and any(callable(record.made.get(name)) for name in read)
            )
        )

    def _readers(self, renewed: set[str], cell: int) -> list[int]:
        """The cells below that read one of these names before another cell has set it anew."""
        readers = []
        for below, record in sorted(self.records.items()):
            if below > cell:
                if record.read & renewed:
                    readers.append(below)
                renewed = renewed - record.made.keys()
        return readers

    def _sent(self, output: str | Demo, record: Record) -> dict[str, Any]:
        if isinstance(output, str):
            return {"html": output}
        serial = next(self.serials)
        record.demos[serial] = output
        return {"demo": serial, "setup": output.setup(), "failed": bool(output.error)}

    def _ask_demo(self, cell: int, demo: int, request: dict[str, Any]) -> str:
        if demo not in self.records.get(cell, Record()).demos:  # the page is about to replace it
            return json.dumps({"error": tr("正在计算…", "Working…")})
        self._recall(cell + 1)
        try:
            return self.records[cell].demos[demo].answer(request)
        except BaseException as error:
            return json.dumps({"error": error_text(error)})
