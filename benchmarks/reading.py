"""`read_dataset` against pandas' own readers: python -m benchmarks.reading"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import best_of, print_table
from lessons_lib import read_dataset


def tables(n: int) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Each kind of table, with the options that pandas needs to write it and read it back."""
    rng = np.random.default_rng(0)

    def numbers(d: int) -> pd.DataFrame:
        frame = pd.DataFrame(rng.normal(size=(n, d)).round(4)).add_prefix("x")
        return frame.assign(label=rng.integers(2, size=n))

    mixed = numbers(8).assign(label=rng.choice(["是", "否"], n))
    mixed.insert(0, "色泽", rng.choice(["青绿", "乌黑", "浅白"], n))
    mixed.insert(0, "姓名", [f"学生{i}" for i in range(n)])
    mixed.insert(0, "编号", range(1, n + 1))
    gaps = numbers(10)
    yield "2 features", numbers(2), {}
    yield "20 features", numbers(20), {}
    yield "20 whole-number features", (100 * numbers(20)).astype(int), {}
    for kind, least, most in ("one-digit", 0, 10), ("seven-digit", 10**6, 10**7):
        whole = pd.DataFrame(rng.integers(least, most, (n, 20))).add_prefix("x")
        yield f"20 {kind} features", whole.assign(label=rng.integers(2, size=n)), {}
    yield "10 features, 1% of cells empty", gaps.mask(rng.random(gaps.shape) < 0.01), {}
    yield "10 features, semicolons, decimal commas", numbers(10), {"sep": ";", "decimal": ","}
    yield "10 features, spaces", numbers(10), {"sep": " "}
    yield "10 features, CRLF", numbers(10), {"lineterminator": "\r\n"}
    yield "ids, names, categories, UTF-8", mixed, {}
    yield "ids, names, categories, GBK", mixed, {"encoding": "gbk"}


def report(kind: str, path: Path, n: int, theirs: Callable[[Path], object], repeats: int) -> None:
    best = [1000 * best_of(partial(read, path), repeats, 10)[0] for read in (read_dataset, theirs)]
    print(f"| {kind} | {n:,} | {best[0]:.1f} | {best[1]:.1f} | {best[0] / best[1]:.2f} |")


def main() -> None:
    print_table("Reading a file", ["Table", "Rows", "read_dataset, ms", "pandas, ms", "Ratio"], [])
    with tempfile.TemporaryDirectory() as folder:
        for n in 200, 100_000:
            path = Path(folder, "table.csv")
            for kind, frame, options in tables(n):
                frame.to_csv(path, index=False, **options)
                options.pop("lineterminator", None)
                if options.get("sep") == " ":
                    options["sep"] = r"\s+"  # read_dataset takes any run of spaces
                report(kind, path, n, partial(pd.read_csv, **options), 7)
        for n in 200, 10_000:
            path = Path(folder, "table.xlsx")
            list(tables(n))[-1][1].to_excel(path, index=False)
            report("ids, names, categories, xlsx", path, n, pd.read_excel, 3)


if __name__ == "__main__":
    main()
