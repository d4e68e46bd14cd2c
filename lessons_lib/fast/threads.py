"""Threads that share the tiles of a Gram matrix.

BLAS would split each product evenly among its own threads and wait for the slowest, which takes
ten times as long when another program holds a core. Here BLAS keeps to one thread, and each of
ours takes the next tile when it is ready.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from os import getpid
from threading import Lock, local
from typing import Any

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

MAX_THREADS = 4
WORTH_SHARING = 100_000  # values; fewer are done before another thread has woken
_owner, _mine = Lock(), local()


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits none of the threads."""
    return ThreadPoolExecutor(MAX_THREADS - 1)


@cache
def _machine() -> tuple[Any, int]:
    """The BLAS libraries in use, and the cores that this process (or its container) may use."""
    return ThreadpoolController().select(user_api="blas"), min(cpu_count(), MAX_THREADS)


@contextmanager
def own_threads() -> Iterator[int]:
    """Hold BLAS to one thread meanwhile, and give the number that it had for us to use.

    The setting is the whole process's, so of several fits at once only the first touches it.
    """
    if not _owner.acquire(blocking=False):
        yield getattr(_mine, "threads", 1)
        return
    try:
        blas, cores = _machine()
        _mine.threads = min([cores, *(lib.num_threads for lib in blas.lib_controllers)])
        with blas.limit(limits=1):
            yield _mine.threads
    finally:
        _mine.threads = 1
        _owner.release()


def in_slices(work: Callable[[slice], object], height: int, width: int, most: int) -> None:
    """Call `work` on the rows of a height × width table, in slices of at most `most` rows."""
    with own_threads() as threads:
        threads = threads if height * width > WORTH_SHARING else 1
        parts = -(-height // (most * threads)) * threads  # the same number for each thread
        slices = iter([slice(k * height // parts, (k + 1) * height // parts) for k in range(parts)])

        def take_turns() -> None:
            for part in slices:
                work(part)

        helping = [_helpers(getpid()).submit(take_turns) for _ in range(threads - 1)]
        try:
            take_turns()
        finally:
            list(slices)  # after an interruption, leave the helpers nothing more to take
            for helper in helping:
                if not helper.cancel():
                    helper.result()
