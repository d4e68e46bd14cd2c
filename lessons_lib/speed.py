"""What makes tiles of kernel values fast: a quick exponential, and threads that share the tiles.

BLAS would split each product evenly among its own threads and wait for the slowest, which takes
ten times as long when another program holds a core. Here BLAS keeps to one thread, and each of
ours takes the next tile when it is ready.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from math import factorial, log
from os import getpid
from threading import Lock, local
from typing import Any

import numpy as np
from joblib import cpu_count
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from lessons_lib.checks import Indices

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


def share(work: Callable[[slice], object], height: int, width: int, most: int) -> None:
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


def exp_in_place(values: NDArray[Any]) -> None:
    """Replace each x ≤ 0 of a contiguous array by eˣ, five times as fast as NumPy does."""
    _exp(values.reshape(-1), *_SERIES[values.itemsize])


# For floats of 4 and 8 bytes: the Taylor series of 2ʳ, highest power first, and the x below which
# eˣ is given as 0, since arithmetic on the very smallest floats is slow.
_SERIES: dict[int, Any] = {
    4: (tuple(np.float32(log(2) ** k / factorial(k)) for k in range(6, -1, -1)), -50),
    8: (tuple(log(2) ** k / factorial(k) for k in range(12, -1, -1)), -600),
}


@njit(cache=True, nogil=True, fastmath={"contract", "nsz"})
def _exp(values: NDArray[Any], series: tuple[float, ...], least: int) -> None:
    """eˣ = 2ⁿ · 2ʳ, with n whole and |r| ≤ ½. 2ⁿ is written straight into a float's exponent."""
    real = values.dtype.type
    for k in range(len(values)):
        power = values[k] * real(1 / log(2))
        n, total = np.rint(power), real(0)
        for coefficient in series:
            total = total * (power - n) + coefficient
        if values.itemsize == 4:
            total *= real(np.int32((np.int32(n) + 127) << 23).view(np.float32))
        else:
            total *= real(np.int64((np.int32(n) + 1023) << 52).view(np.float64))
        values[k] = real(0) if values[k] < real(least) else total


@njit(cache=True, nogil=True)
def gather(K: NDArray[Any], rows: Indices, columns: Indices, out: NDArray[Any]) -> None:
    """Copy K[np.ix_(rows, columns)] into the top left corner of `out`, faster than NumPy does."""
    for i in range(len(rows)):
        source, target = K[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[np.uintp(columns[j])]
