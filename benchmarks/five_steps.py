"""Time FP-ISVM's five steps, with our rule and the paper's, against SVC retrained on each batch.

    python -m benchmarks.five_steps [SET.npz ...] [--seeds N]

Each SET.npz holds arrays X and y. A sixth of its rows is held out, and the rest arrive in batches
of the paper's proportions. NDC and musk have the paper's own sizes. The kernel is Gaussian, with
C = 10, γ = 1/d and λ = 0.5. Each method runs once a seed, through `run_experiment`. A ratio is the
median over seeds of SVC's time over the method's, and a loss the mean in points of test accuracy.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.timing import in_fresh_process, print_table
from lessons_lib import IncrementalSVM, datasets
from lessons_lib.experiment import MUSK_BATCHES, NDC_BATCHES, AtRandom, run_experiment, totals

OURS = {"Our rule": IncrementalSVM(exact=False, rule="kernel_fisher")}
RIVALS = {
    "Random, equal size": AtRandom("Our rule"),
    "Random, equal time": AtRandom("Our rule", equal="time"),
    "The paper's rule": IncrementalSVM(exact=False),
    "Exact": IncrementalSVM(),
    "Exact, our rule first": IncrementalSVM(rule="kernel_fisher"),
}


def seconds_of_ours(data: Any, batches: Any, seeds: Any) -> Any:
    return totals(run_experiment(data, batches, OURS, seeds=seeds))["seconds"].to_numpy()


def rows(sets: dict[str, Any], seeds: range) -> Iterator[list[object]]:
    for name, (data, batches) in sets.items():
        runs = totals(run_experiment(data, batches, {"SVC": SVC()} | OURS | RIVALS, seeds=seeds))
        svc = runs.loc["SVC"]
        ours, *rivals = (
            f"{(svc['seconds'] / run['seconds']).median():.1f}x, "
            f"{100 * (svc['accuracy'] - run['accuracy']).mean():.2f}"
            for run in (runs.loc[method] for method in OURS | RIVALS)
        )
        first = svc["seconds"].iloc[0] / in_fresh_process(seconds_of_ours, data, batches, [0])[0]
        with threadpool_limits(1):
            alone = (svc["seconds"] / seconds_of_ours(data, batches, seeds)).median()
        yield [
            name,
            f"{svc['seconds'].median():.2f}",
            ours,
            f"{first:.1f}x",
            f"{alone:.1f}x",
            *rivals,
        ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="*", type=Path, metavar="SET.npz")
    parser.add_argument("--seeds", type=int, default=5, metavar="N")
    options = parser.parse_args()
    sets: dict[str, Any] = {
        "NDC": (partial(datasets.ndc, 14_400), NDC_BATCHES),
        "musk": (datasets.musk(), MUSK_BATCHES),
    }
    for path in options.sets:
        with np.load(path) as arrays:
            X, y = arrays["X"].astype(np.float64), arrays["y"]
        sets[path.stem] = (X, y), [len(y) * size // 14_400 for size in NDC_BATCHES]
    header = ["Set", "SVC (s)", *OURS, "Its first call", "On one thread", *RIVALS]
    print_table("Ratio, and points lost", header, rows(sets, range(options.seeds)))


if __name__ == "__main__":
    main()
