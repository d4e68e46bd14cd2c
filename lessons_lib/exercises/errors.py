"""What went wrong in edited code, and on which of its lines, in the lesson's language."""

import linecache
import re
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


def _advice(words: str) -> str:
    """The commonest slips in plain language, known by Python's own words for them."""
    advice = {
        "ellipsis": tr("还有 ... 没有换成你的代码。", "A ... is still to be replaced."),
        "broadcast|mismatch|not aligned|truth value of an array|with a sequence|Python scalars": tr(
            "数组的形状对不上。是不是把整个数组（如 X）当成了其中一项（如 X[i]）？",
            "The arrays' shapes do not fit. Is a whole array (X) used for one item (X[i])?",
        ),
        "Cannot cast ufunc|multiply sequence|concatenate list|'list' and": tr(
            "列表和整数数组不能这样算。请用小数的数组，如 np.zeros(n)。",
            "A list, or an array of whole numbers, cannot do this. Use floats, as in np.zeros(n).",
        ),
        r"for \^|bitwise_xor": tr("乘方要写成 **，不是 ^。", "Write a power with **, not ^."),
        r"(int|float|ndarray)\d*' object is not callable|decimal literal|U\+(221A|00B2|00B7)": tr(
            "乘法要写出 *，如 2*x、y*(a + b)；平方写成 x**2，√3 写成 3**0.5。",
            "Write out each product, as in 2*x and y*(a + b). x² is x**2, and √3 is 3**0.5.",
        ),
        r"^EOFError|Errno 29\] I/O": tr("这里不能用 input()。", "input() cannot be used here."),
        "^RecursionError": tr("函数一直在调用自己。", "The function calls itself without end."),
        "positional argument": tr("参数的个数不对。", "The number of arguments is wrong."),
        "^NameError|^UnboundLocalError": tr(
            "用到的名字还没有定义。请检查拼写，并确认上面的单元格都运行过了。",
            "A name has no value yet. Check its spelling, and that the cells above have run.",
        ),
        "^IndexError": tr("下标不对。Python 从 0 数到 n − 1。", "An index runs from 0 to n − 1."),
        "^ZeroDivisionError": tr("除数是 0。", "It divides by zero."),
        "^IndentationError|^TabError": tr("同一层的语句，缩进要对齐。", "Indent one block alike."),
        "^SyntaxError": tr(
            "Python 读不懂这一行。括号、引号是否成对？标点是不是英文的？",
            "Python cannot read this line. Are brackets and quotes paired, and all marks ASCII?",
        ),
    }
    return next((say for pattern, say in advice.items() if re.search(pattern, words)), "")


def explain(error: BaseException) -> str:
    """A few lines of plain text: what happened, where, and Python's own words."""
    if isinstance(error, CutOff):
        lines = [str(error), place(error)]
    else:
        words = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        lines = [_advice(words), place(error), words]
    return "\n".join(line for line in lines if line)
