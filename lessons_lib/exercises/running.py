"""Run a student's function so that neither an exception nor an endless loop escapes."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

from lessons_lib.exercises.errors import CutOff
from lessons_lib.exercises.guard import Guard


def outcome(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """What the function returns for a copy of the arguments, or the exception that ended it."""
    inner = getattr(function, "func", function)  # of a functools.partial
    home = getattr(inner, "__globals__", {})
    # An exercise's known mistakes are library code, and some of them never end either.
    known = home.get("__name__", "").startswith(f"{__package__}.lesson")
    guard = Guard(rounds=5_000, home=home) if known else Guard()
    with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        try:
            with guard:
                result = function(*deepcopy(arguments))
            return list(guard.steps(result)) if isinstance(result, Iterator) else result
        except (Exception, SystemExit, CutOff) as error:
            return error
