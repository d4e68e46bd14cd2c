"""Help for a student in a notebook's kernel: the guard, Chinese marks, and errors in plain words.

`begin` installs it. So does `--ext=lessons_lib.exercises.ipython`, as the kernel starts, which
lets it speak to her before the lesson's first cell has run.
"""

import ast
import sys
from typing import Any

from lessons_lib.exercises.errors import explain
from lessons_lib.exercises.fullwidth import plain_marks
from lessons_lib.exercises.guard import guard_cell

LESSON_CELL = "cell-"  # how the build starts a cell's id; Jupyter gives a new cell a random one
RUN_ALL = (  # in both languages, since the first cell has not yet said which
    "这一课还没有运行。请在菜单里选“运行 → 运行所有单元格”，你写的内容都会保留。\n"
    "This lesson has not run yet. Choose Run → Run All Cells; what you typed is kept."
)


class Help:
    """What IPython calls before, while and after it runs a cell."""

    def __init__(self) -> None:
        self.begun = False
        self.of_lesson = False

    def before(self, cell: Any) -> None:
        self.of_lesson = str(cell.cell_id).startswith(LESSON_CELL)

    def mend(self, lines: list[str]) -> list[str]:
        return plain_marks("".join(lines)).splitlines(keepends=True)

    def visit(self, cell: ast.Module) -> ast.Module:
        return guard_cell(cell, self.of_lesson)

    def after(self, result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        if not error or isinstance(error, KeyboardInterrupt | SystemExit):
            return
        if hasattr(error, "_render_traceback_"):  # it has explained itself
            return
        if self.begun:
            print(explain(error), file=sys.stderr)
        elif isinstance(error, NameError):
            print(RUN_ALL, file=sys.stderr)


def load_ipython_extension(shell: Any) -> Help:
    """Install the help, once."""
    for transformer in shell.ast_transformers:
        if isinstance(transformer, Help):
            return transformer
    helper = Help()
    shell.events.register("pre_run_cell", helper.before)
    shell.input_transformers_post.append(helper.mend)
    shell.ast_transformers.append(helper)
    shell.events.register("post_run_cell", helper.after)
    return helper


def begin_in_ipython() -> None:
    """Note that a lesson has begun. Outside IPython there is nothing to do."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        load_ipython_extension(shell).begun = True
