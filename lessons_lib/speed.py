"""What makes tiles of kernel values fast: a quick exponential, and threads that share the tiles.

BLAS would split each product evenly among its own threads and wait for the slowest, which takes
ten times as long when another program holds a core. Here BLAS keeps to one thread, and each of
ours takes the next tile when it is ready.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from joblib import cpu_count
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

MAX_THREADS = 4
WORTH_SHARING = 150_000  # values; fewer are done before another thread has woken
_helpers = ThreadPoolExecutor(MAX_THREADS - 1)
_lock, _users, _limit, _threads = Lock(), 0, None, 1


@cache
def _machine() -> tuple[Any, int]:
    """The BLAS libraries in use, and the cores that this process (or its container) may use."""
    return ThreadpoolController().select(user_api="blas"), min(cpu_count(), MAX_THREADS)


@contextmanager
def own_threads() -> Iterator[int]:
    """Hold BLAS to one thread, and give the number that it had. The last to leave restores it."""
    global _users, _limit, _threads
    blas, cores = _machine()
    try:
        with _lock:
            _users += 1
            if _users == 1:
                _threads = min([cores, *(lib.num_threads for lib in blas.lib_controllers)])
                _limit = blas.limit(limits=1)
        yield _threads
    finally:
        with _lock:
            _users -= 1
            if _users == 0 and _limit is not None:
                _limit.restore_original_limits()


def share(work: Callable[[slice], object], n: int, step: int, values: int) -> None:
    """Call `work` on each slice of `step` rows out of n. Together they make so many `values`."""
    starts = iter(range(0, n, step))

    def take_turns() -> None:
        for start in starts:
            work(slice(start, start + step))

    with own_threads() as threads:
        helping = [_helpers.submit(take_turns) for _ in range(threads - 1) if values > WORTH_SHARING]
        try:
            take_turns()
        finally:
            list(starts)  # after an interruption, leave the helpers nothing more to take
            for helper in helping:
                if not helper.cancel():
                    helper.result()


def exp_in_place(values: NDArray[Any]) -> None:
    """Replace each x ≤ 0 of a contiguous array by eˣ. Below e⁻⁵⁰, float32 gives e⁻⁵⁰."""
    if values.dtype == np.float32:
        _exp32(values.reshape(-1))
    else:
        np.exp(values, out=values)


# 2ʳ for |r| ≤ ½, highest power first: a Chebyshev fit, good to float32's last digit.
_POWERS = tuple(
    np.polynomial.Chebyshev.interpolate(np.exp2, 6, (-0.5, 0.5))
    .convert(kind=np.polynomial.Polynomial)
    .coef[::-1]
    .astype(np.float32)
)


@njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz"})
def _exp32(values: NDArray[np.float32]) -> None:
    """eˣ = 2ⁿ · 2ʳ, with n whole and |r| ≤ ½. Five times as fast as NumPy's."""
    for k in range(len(values)):
        power = max(values[k], np.float32(-50)) * np.float32(1 / np.log(2))
        n = np.rint(power)
        fraction = np.float32(0)
        for coefficient in _POWERS:
            fraction = fraction * (power - n) + coefficient
        values[k] = fraction * np.int32((np.int32(n) + 127) << 23).view(np.float32)  # 2ⁿ, by bits
