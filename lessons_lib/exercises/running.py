"""Run a student's function so that neither an exception nor an endless loop escapes."""

import io
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

MOST_LINES = 100_000
MOST_SECONDS = 5.0


class CutOff(BaseException):
    """The function ran on and on. Not an Exception, so `except Exception` cannot swallow it."""


def outcome(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """What the function returns for a copy of the arguments, or the exception that ended it."""
    inner = getattr(function, "func", function)  # of a functools.partial
    home, lines, deadline = getattr(inner, "__globals__", None), 0, np.inf

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines, deadline
        if frame.f_globals is not home:
            return None
        lines += 1
        if lines == 100:  # the clock starts late, since a first call may compile the solver
            deadline = time.monotonic() + MOST_SECONDS
        if lines > MOST_LINES or time.monotonic() > deadline:
            raise CutOff
        return count

    tracer = sys.gettrace()
    with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        try:
            sys.settrace(count)
            result = function(*deepcopy(arguments))
            return list(result) if isinstance(result, Iterator) else result
        except (Exception, SystemExit, CutOff) as error:
            return error
        finally:
            sys.settrace(tracer)
