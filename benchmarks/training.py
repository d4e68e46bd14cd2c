"""Time the exact incremental SVM and the SVM estimator against scikit-learn's SVC (libsvm).

    python -m benchmarks.training [SET.npz ...] [--only streams estimators start-up memory]

Each SET.npz holds arrays X and y. A stream is shuffled, standardised and cut into the paper's four
batches (40, 30, 18 and 12%). SVC is retrained on all rows so far after each. All use the Gaussian
kernel with C = 10, γ = 1/d and tol = 0.001. A time is the best of up to five runs, none started
after two seconds, and a ratio is SVC's time over ours.
"""

import argparse
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_of, in_fresh_process, one_core_busy, print_table, timed
from lessons_lib import SVM, IncrementalSVM, datasets
from lessons_lib.checks import Matrix, Vector
from lessons_lib.estimators.svm import load_solver
from lessons_lib.kernels import KERNELS, Kernel

Data = tuple[Matrix, Vector]
MUSK_ROWS = 5939  # the paper trains on so many


def prepared(data: Any, n: int | None = None) -> Data:
    """The first n rows of a fixed shuffle, standardised."""
    X, y = data
    rows = np.random.default_rng(0).permutation(len(y))[:n]
    return scale(X[rows].astype(np.float64)), y[rows]


def batches(n: int) -> list[slice]:
    ends = [round(share * n) for share in (0, 0.4, 0.7, 0.88, 1)]
    return list(map(slice, ends, ends[1:]))


def incremental(X: Matrix, y: Vector) -> None:
    model = IncrementalSVM(C=10, gamma=1 / X.shape[1])
    for batch in batches(len(y)):
        model.partial_fit(X[batch], y[batch])


def retrained(estimator: type, X: Matrix, y: Vector) -> list[Any]:
    model = partial(estimator, C=10, gamma=1 / X.shape[1])
    return [model().fit(X[: batch.stop], y[: batch.stop]) for batch in batches(len(y))]


def largest_difference(references: list[SVC], X: Matrix, y: Vector) -> float:
    """Between our decision values and SVC's, after any batch, on about 2,000 rows."""
    model, probes, worst = IncrementalSVM(C=10, gamma=1 / X.shape[1]), X[:: len(X) // 2000 + 1], 0.0
    for batch, reference in zip(batches(len(y)), references, strict=True):
        ours = model.partial_fit(X[batch], y[batch]).decision_function(probes)
        worst = max(worst, abs(ours - reference.decision_function(probes)).max())
    return worst


def load_numba() -> float:
    """Seconds to compile, or to load from the cache, all that a fit can need."""
    first, again = (timed(load_solver.__wrapped__)[0] for _ in range(2))
    return first - again


def first_call(X: Matrix, y: Vector) -> float:
    load_numba()
    return timed(partial(incremental, X, y))[0]


def intelex(X: Matrix, y: Vector) -> float:
    from sklearnex.svm import SVC as IntelSVC

    return best_of(partial(retrained, IntelSVC, X, y))[0]


def stream_rows(groups: dict[str, dict[str, Data]]) -> Iterator[list[object]]:
    for group, members in groups.items():
        ratios = []
        for name, (X, y) in members.items():
            run = partial(incremental, X, y)
            libsvm, references = best_of(partial(retrained, SVC, X, y))
            difference, ours = largest_difference(references, X, y), best_of(run)[0]
            with threadpool_limits(1):
                alone = best_of(run, 3)[0]
            with one_core_busy():
                busy = median(timed(run)[0] for _ in range(3))
            solver = best_of(partial(retrained, SVM, X, y), 3)[0]
            times = ours, in_fresh_process(first_call, X, y), alone, busy, solver
            ratios.append([libsvm / seconds for seconds in times])
            if find_spec("sklearnex"):
                ratios[-1].append(in_fresh_process(intelex, X, y) / ours)
            size = f"{len(X):,} × {X.shape[1]}"
            yield [
                name,
                size,
                f"{libsvm:.2f}",
                f"{ours:.3f}",
                f"{difference:.4f}",
                *cells(ratios[-1]),
            ]
        if len(ratios) > 1:
            average = median if group.endswith("median") else geometric_mean
            yield [f"**{group}**", *[""] * 4, *cells(map(average, zip(*ratios, strict=True)))]


def cells(ratios: Any) -> list[str]:
    return [f"{ratio:.1f}x" for ratio in ratios]


def streams(files: dict[str, Data]) -> None:
    """The exact incremental method on four batches, against retraining."""
    groups = {
        "NDC, median": {f"NDC, seed {k}": prepared(datasets.ndc(12_000, k)) for k in range(5)},
        "musk": {"musk": prepared(datasets.musk(), n=MUSK_ROWS)},
        "other sets, geometric mean": files,
    }
    header = ["Set", "Size", "SVC (s)", "Ours (s)", "Largest Δf", "Ratio", "First call"]
    header += ["One thread", "One core busy (median of 3)", "Our SVM retrained"]
    header += ["Against intelex"] if find_spec("sklearnex") else []
    print_table("Four batches, against SVC retrained", header, stream_rows(groups))


def estimators(files: dict[str, Data]) -> None:
    """One fit, and decision values on the same rows, for each kernel at the default settings."""

    def rows() -> Iterator[list[object]]:
        sets = {"NDC": prepared(datasets.ndc(4000)), "musk": prepared(datasets.musk())} | files
        for name, n in [("NDC", 300), *((name, 4000) for name in sets)]:
            X, y = (values[:n] for values in sets[name])
            row: list[object] = [name, f"{len(X):,} × {X.shape[1]}"]
            for kernel in [*KERNELS, "precomputed"]:
                Z = Kernel(gamma=1 / X.shape[1])(X, X) if kernel == "precomputed" else X
                (fit, predict), (our_fit, our_predict) = (
                    [
                        best_of(partial(call, *arguments), budget=0.3)[0]
                        for call, arguments in [
                            (model.fit, (Z, y)),
                            (model.decision_function, (Z,)),
                        ]
                    ]
                    for model in (SVC(kernel=kernel), SVM(kernel=kernel))
                )
                row.append(" / ".join(cells([fit / our_fit, predict / our_predict])))
            yield row

    load_numba()
    print_table("SVM against SVC: fit / predict", ["Set", "Size", *KERNELS, "precomputed"], rows())


def start_up(files: dict[str, Data]) -> None:
    """What Numba adds to the first fit: once after installing, and once in each process."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        seconds = [f"{in_fresh_process(load_numba):.2f}" for _ in range(2)]
    print_table("Numba", ["Compiling (s)", "Loading the cache (s)"], [seconds])


def long_stream() -> tuple[float, float]:
    """Seconds, and the whole process's peak resident memory in MB, sampled every 2 ms."""
    X, y = prepared(datasets.ndc(120_000))
    load_numba()
    with ThreadPoolExecutor(1) as pool:
        run, peak = pool.submit(timed, partial(incremental, X, y)), 0
        while wait([run], timeout=0.002).not_done:
            peak = max(peak, psutil.Process().memory_info().rss)
    return run.result()[0], peak / 1e6


def memory(files: dict[str, Data]) -> None:
    """Ten times the paper's stream."""
    seconds, peak = in_fresh_process(long_stream)
    row = [f"{seconds:.1f}", f"{peak:.0f}"]
    print_table("120,000 NDC rows", ["Time (s)", "Peak memory of the process (MB)"], [row])


def main() -> None:
    parts = {"streams": streams, "estimators": estimators, "start-up": start_up, "memory": memory}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET.npz")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    files = {}
    for path in options.sets:
        with np.load(path) as arrays:
            files[path.stem] = prepared((arrays["X"], arrays["y"]))
    for part in options.only:
        parts[part](files)


if __name__ == "__main__":
    main()
