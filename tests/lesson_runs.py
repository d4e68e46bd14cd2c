"""Each lesson, run at most once in each language, for all the tests that need it.

with lesson_run("05", "en") as run:
    run.names["C"], run.demos[0], run.outputs
"""

import ast
import atexit
import io
import re
import shutil
import tempfile
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

import numpy as np

from lessons_lib.language import set_language
from lessons_lib.views.demo import Demo
from tools.build import SOURCES, assemble

TIMING = re.compile(r"[ \t]*\d[\d,]*(?:\.\d+)?(?: m?s\b|×)")
ADDRESS = re.compile(r" at 0x\w+")  # outside Jupyter, displaying a widget prints this


def shown(value):
    """What a cell's value puts on the screen. A picture of timings differs from run to run."""
    if not isinstance(value, Demo):
        if hasattr(value, "_repr_mimebundle_"):  # another widget, whose repr is only its address
            value = value._repr_mimebundle_()[0]["text/plain"]
        return TIMING.sub("", repr(value))
    if TIMING.search(value.scene.caption):
        return TIMING.sub("", value.scene.caption)
    return value.answer({"type": "open"})


class LessonRun:
    """A lesson after Run All: its code `cells`, their `outputs`, its `names` and its `demos`.

    `timed` holds the cells whose whole output is a measurement, and so never the same.
    """

    def __init__(self, number, language):
        (source,) = (source for source in SOURCES if source.name.startswith(number))
        cells = [cell for cell in assemble(source, language).cells if cell.cell_type == "code"]
        self.cells = [cell.source for cell in cells]
        self.timed = {
            c.source for c in cells if "nbval-ignore-output" in c.metadata.get("tags", [])
        }
        self.names, self.demos, self.outputs = {"__name__": "__main__"}, [], []
        scratch = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        self.folder = Path(scratch, "第 7 章")
        self.folder.mkdir()
        with chdir(self.folder), np.printoptions():
            for cell in self.cells:
                printed, value = self._run(cell)
                self.outputs.append((printed, shown(value)))
                self.demos += [value] if isinstance(value, Demo) else []
            self.printing = np.get_printoptions()

    def _run(self, cell):
        statements, last = ast.parse(cell).body, ast.parse("None").body[0]
        if statements and isinstance(statements[-1], ast.Expr):
            last = statements.pop()
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
            exec(compile(ast.Module(statements, []), "<cell>", "exec"), self.names)
            value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), self.names)
        return ADDRESS.sub("", TIMING.sub("", printed.getvalue())), value

    def again(self, cell):
        """The output of some code run now, or its error. The names that it binds are put back."""
        before = dict(self.names)
        try:
            printed, value = self._run(cell)
            return printed, shown(value)
        except Exception as error:
            return "", repr(error)
        finally:
            self.names.clear()
            self.names.update(before)


_run_once = cache(LessonRun)


@contextmanager
def lesson_run(number, language="en"):
    """The run, in its folder and language. Its demos' controls are put back afterwards."""
    run = _run_once(number, language)
    set_language(language)
    states = [{"places": [*demo.places.values()], "position": demo.position} for demo in run.demos]
    with chdir(run.folder), np.printoptions(**run.printing):
        try:
            yield run
        finally:
            for demo, state in zip(run.demos, states, strict=True):
                demo.answer({"type": "reset", **state})
