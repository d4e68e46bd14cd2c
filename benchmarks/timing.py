"""What the benchmarks share: timers, fresh processes and Markdown tables."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from time import perf_counter
from typing import Any


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The seconds that one call takes, and what it returns."""
    start = perf_counter()
    result = work()
    return perf_counter() - start, result


def best_of(work: Callable[[], Any], repeats: int = 5, budget: float = 2.0) -> tuple[float, Any]:
    """The shortest of several calls, and the last result. None starts after `budget` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        seconds, result = timed(work)
        times.append(seconds)
    return min(times), result


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a module's function in a new interpreter."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@contextmanager
def one_core_busy() -> Iterator[None]:
    """Keep another process spinning meanwhile."""
    spin = [sys.executable, "-c", "print(flush=True)\nwhile True: pass"]
    with subprocess.Popen(spin, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            process.stdout.readline()
            yield
        finally:
            process.kill()


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
