"""Cut off edited code that never ends. It needs no thread or signal, so it works in a page too.

A `for` loop ends by itself, so only a generous clock limits it. What is counted is what may not
end: the rounds of `while` loops, and the steps that a generator yields.
"""

import ast
import dis
import gc
import inspect
import itertools
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, wraps
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn

from lessons_lib.exercises.errors import CutOff, is_edited
from lessons_lib.language import tr

MOST_ROUNDS = 100_000
MOST_SECONDS = 10.0  # for an exercise or a widget, which should answer at once
MOST_SECONDS_IN_A_CELL = 60.0


def never_ends(*arguments: Any) -> NoReturn:
    """What comes of an endless loop. Among an exercise's mistakes, it stands for any such."""
    raise CutOff(
        tr(
            "循环一直不结束，已被中止。请检查停止条件，以及每一轮该更新的量是否都更新了。",
            "A loop never ended, so it was cut off. "
            "Check when it should stop, and that each round updates all that it should.",
        )
    )


@cache
def _heads_of_for_loops(code: CodeType) -> set[int]:
    """The offsets in the bytecode at which a `for` loop takes its next item, or jumps to do so."""
    steps, heads = list(dis.get_instructions(code)), set()
    for before, step in itertools.pairwise(steps):
        if step.opname == "FOR_ITER":
            heads.add((before if before.opname == "EXTENDED_ARG" else step).offset)
    return heads | {s.offset for s in steps if s.opname == "JUMP_BACKWARD" and s.argval in heads}


@cache
def _idle_loops(code: CodeType) -> set[int]:
    """The offsets of jumps to themselves, as in `while True: pass`, which start no new line."""
    jumps = (step for step in dis.get_instructions(code) if step.opname == "JUMP_BACKWARD")
    return {jump.offset for jump in jumps if jump.argval == jump.offset}


def _counts_for_ever(frame: FrameType) -> bool:
    """Whether the code uses one of itertools' endless iterators, so that a `for` may not end."""
    if frame.f_code.co_name.endswith(("comp>", "expr>")) and frame.f_back:
        frame = frame.f_back  # a comprehension is handed its iterator
    names = frame.f_code.co_names
    if "count" not in names and "cycle" not in names:
        return False
    sources = itertools, itertools.count, itertools.cycle
    return "itertools" in names or any(frame.f_globals.get(n) is s for n in names for s in sources)


class Guard:
    """Inside `with Guard():`, edited code that runs on and on raises CutOff."""

    def __init__(self, seconds: float = MOST_SECONDS) -> None:
        self.most_seconds, self.rounds, self.seconds = seconds, 0, 0.0

    def __enter__(self) -> None:
        self.outer, self.clock = sys.gettrace(), time.monotonic()
        if not isinstance(self.outer, Guard):  # one guard is enough
            sys.settrace(self)
            caller = sys._getframe(1)
            caller.f_trace = self(caller)

    def __exit__(self, *error: object) -> None:
        if not isinstance(self.outer, Guard):
            sys._getframe(1).f_trace = None
            sys.settrace(self.outer)

    def __call__(self, frame: FrameType, *event: object) -> Any:
        """Python calls this as a function starts, and what it returns before each line."""
        if not is_edited(frame.f_globals):
            return None
        bounded = set() if _counts_for_ever(frame) else _heads_of_for_loops(frame.f_code)
        idle, last = _idle_loops(frame.f_code), frame.f_lasti
        frame.f_trace_opcodes = bool(idle)

        def before_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal last
            if event == "line" or frame.f_lasti in idle:
                if frame.f_lasti <= last:  # a loop goes round
                    self.spend(rounds=int(frame.f_lasti not in bounded))
                last = frame.f_lasti
            return before_line

        return before_line

    def spend(self, rounds: int) -> None:
        now = time.monotonic()
        self.seconds += min(now - self.clock, 1.0)  # one long call may be an import, or compiling
        self.clock = now
        self.rounds += rounds
        if self.rounds > MOST_ROUNDS:
            never_ends()
        if self.seconds > (most := self.most_seconds):
            zh = f"运行了 {most:g} 秒还没有结束，已被中止。"
            raise CutOff(tr(zh, f"It had not ended after {most:g} seconds, so it was cut off."))

    def steps(self, steps: Iterator[Any]) -> Iterator[Any]:
        """The same steps, each computed under this guard."""
        while True:
            with self:
                try:
                    step = next(steps)
                except StopIteration:
                    return
            self.spend(rounds=1)
            yield step


def reaches_edited_code(*things: object) -> bool:
    """Whether these hold edited code, however deep within. If not, they need no guard."""
    waiting: list[Any] = [*things]
    seen = {}
    while waiting:
        if id(thing := waiting.pop()) in seen:
            continue
        seen[id(thing)] = thing
        if inspect.isfunction(thing):
            if is_edited(thing.__globals__):
                return True
            waiting += [thing.__closure__, thing.__defaults__, thing.__kwdefaults__]
        elif inspect.isclass(thing) or inspect.ismodule(thing):
            home = inspect.getmodule(thing)
            if not home or is_edited(vars(home)):
                return True
        else:
            waiting += gc.get_referents(thing)
    return False


def guarded(function: Callable[..., Any], seconds: float = MOST_SECONDS) -> Callable[..., Any]:
    """The function with each call under a guard."""

    @wraps(function)
    def call(*arguments: Any, **settings: Any) -> Any:
        guard = Guard(seconds)
        with guard:
            result = function(*arguments, **settings)
        return guard.steps(result) if inspect.isgenerator(result) else result

    return call


@cache
def _book_functions() -> set[str]:
    """The names of the functions that a lesson may paste for a student to edit."""
    library = Path(__file__).parents[1]
    files = [*library.glob("*.py"), *library.glob("svm/*.py")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    return set(re.findall(r"^def (\w+)", text, re.MULTILINE))


def _may_not_end(statement: ast.stmt) -> bool:
    """It has a `while`, or a `for` over an endless iterator or over a list that it lengthens."""
    for node in ast.walk(statement):
        if isinstance(node, ast.While):
            return True
        if isinstance(node, ast.For | ast.comprehension):
            source = ast.unparse(node.iter)
            grown = rf"\b{re.escape(source)}(\.append|\.extend|\.insert| \+=)"
            if re.search(r"\b(count|cycle)\(", source) or re.search(grown, ast.unparse(node)):
                return True
    return False


def guard_cell(cell: ast.Module, of_lesson: bool) -> ast.Module:
    """A parsed cell, with a guard on each statement or function that holds an open-ended loop.

    In a cell that someone added to the lesson, only versions of the book's functions get one:
    her own long work is her business.
    """
    here = f"__import__('sys').modules[{__name__!r}]"
    for node in ast.walk(cell):
        if isinstance(node, ast.Try) and node.handlers:  # a bare `except:` must not swallow the cut
            again = ast.ExceptHandler(_parsed(f"{here}.CutOff", node), None, [ast.Raise()])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(again, node)))
        if not isinstance(node, ast.FunctionDef) or node.decorator_list:
            continue
        if _may_not_end(node) and (of_lesson or node.name in _book_functions()):
            decorator = f"lambda f: {here}.guarded(f, {MOST_SECONDS_IN_A_CELL})"
            node.decorator_list = [_parsed(decorator, node)]
    for k, statement in enumerate(cell.body):
        if of_lesson and _may_not_end(statement) and not isinstance(statement, ast.FunctionDef):
            guard = _parsed(f"{here}.Guard({MOST_SECONDS_IN_A_CELL})", statement)
            block = ast.With([ast.withitem(guard)], [statement])
            cell.body[k] = ast.copy_location(block, statement)
    return cell


def _parsed(expression: str, place: ast.stmt) -> ast.expr:
    tree = ast.parse(expression, mode="eval").body
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree
