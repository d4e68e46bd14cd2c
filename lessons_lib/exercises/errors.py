"""What went wrong in edited code, and on which of its lines, in the lesson's language."""

import linecache
import sys
import traceback
from collections.abc import Mapping
from functools import cache
from typing import Any

from lessons_lib.language import tr


class CutOff(BaseException):
    """Edited code ran on and on. Not an Exception, so `except Exception` cannot swallow it."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [explain(self)]


@cache
def _is_library(module: str, file: str) -> bool:
    package = module.partition(".")[0]
    return package == "lessons_lib" or package in sys.stdlib_module_names or "-packages" in file


def is_edited(namespace: Mapping[str, Any]) -> bool:
    """Whether code with these globals is a reader's own: a cell or a script, not a library."""
    return not _is_library(namespace.get("__name__", ""), namespace.get("__file__", ""))


def place(error: BaseException) -> str:
    """The last edited line that ran before the error, or nothing if there was none."""
    if isinstance(error, SyntaxError):
        name, number, text = "<module>", error.lineno, error.text or ""
    else:
        frames = traceback.walk_tb(error.__traceback__)
        edited = [(frame.f_code, line) for frame, line in frames if is_edited(frame.f_globals)]
        if not edited:
            return ""
        code, number = edited[-1]
        name, text = code.co_name, linecache.getline(code.co_filename, number or 0)
    where = tr(f"第 {number} 行", f"Line {number}")
    if not name.startswith("<"):
        where += tr(f"（在 {name} 里）", f", in {name}")
    return where + tr("：", ": ") + text.strip() if text.strip() else where


def _advice(error: BaseException) -> str:
    """The commonest slips, in plain words."""
    text = str(error)
    shapes = ("broadcast", "mismatch", "not aligned", "truth value of an array", "with a sequence")
    if isinstance(error, ValueError | TypeError) and any(
        words in text for words in (*shapes, "Python scalars")
    ):
        return tr(
            "数组的形状对不上。是不是把整个数组（如 X）当成了其中一项（如 X[i]）？",
            "The arrays' shapes do not fit. Is a whole array (X) used for one item (X[i])?",
        )
    if isinstance(error, NameError):
        return tr(
            "用到的名字还没有定义。请检查拼写，并确认上面的单元格都运行过了。",
            "A name has no value yet. Check its spelling, and that the cells above have run.",
        )
    if isinstance(error, TypeError) and "ellipsis" in text:
        return tr("还有 ... 没有换成你的代码。", "A ... is still to be replaced.")
    if isinstance(error, IndexError):
        return tr(
            "下标不对。Python 从 0 数起，最后一项是 n − 1。",
            "An index does not fit. Python counts from 0 to n − 1.",
        )
    if isinstance(error, ZeroDivisionError):
        return tr("除数是 0。", "It divides by zero.")
    if isinstance(error, IndentationError):
        return tr(
            "缩进不对。同一层的语句要对齐。", "The lines of one block must be indented alike."
        )
    if isinstance(error, SyntaxError):
        return tr(
            "Python 读不懂这一行。括号、引号是否成对？标点是不是英文的？",
            "Python cannot read this line. Are brackets and quotes paired, and all marks ASCII?",
        )
    return ""


def explain(error: BaseException) -> str:
    """A few lines of plain text: what happened, where, and Python's own words."""
    if isinstance(error, CutOff):
        lines = [str(error), place(error)]
    else:
        lines = [_advice(error), place(error), f"{type(error).__name__}: {error}"]
    return "\n".join(line for line in lines if line)
