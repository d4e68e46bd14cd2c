"""What each lesson costs on one core: `python -m benchmarks.lessons [NN ...]`.

Times start when the kernel is ready, and are taken after one run has filled Numba's and
matplotlib's caches. Memory is the kernel's peak resident set. macOS cannot pin a core.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import psutil
from nbformat.v4 import new_code_cell

from lessons_lib.classroom.lessons import bundled, read_notebook
from lessons_lib.classroom.pages.export import export
from lessons_lib.classroom.pages.running import own_client

PEAK = {  # an expression for the process's own peak, in bytes
    "linux": "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024",
    "darwin": "__import__('resource').getrusage(0).ru_maxrss",
    "win32": "__import__('psutil').Process().memory_info().peak_wset",
}
IMPORTS = [
    "import lessons_lib",
    "from lessons_lib import Perceptron",
    "from lessons_lib import SVM",
    "import lessons_lib.views.lesson01",
]


def run(lesson: Path, folder: Path) -> tuple[float, float, int]:
    """Seconds to the last cell, seconds to the first picture, and peak bytes."""
    notebook = read_notebook(lesson)
    notebook.cells.append(new_code_cell(f"print({PEAK[sys.platform]})"))
    starts, pictures = [], []

    def executed(cell: Any, **_: Any) -> None:
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            pictures.append(time.perf_counter())

    own_client(
        notebook,
        folder,
        on_cell_execute=lambda **_: starts.append(time.perf_counter()),
        on_cell_executed=executed,
    ).execute()
    return starts[-1] - starts[0], pictures[0] - starts[0], int(notebook.cells[-1].outputs[0].text)


def row(lesson: Path, folder: Path) -> str:
    run(lesson, folder)
    whole, first, peak = run(lesson, folder)
    begun = time.perf_counter()
    with redirect_stdout(None):
        export(folder, [lesson])
    spent = time.perf_counter() - begun
    size = (folder / lesson.parent.name / f"{lesson.stem}.html").stat().st_size
    figures = f"{whole:.1f} s | {first:.1f} s | {peak / 1e6:.0f} MB | {spent:.0f} s"
    return f"| {lesson.stem} | {figures} | {size / 1e6:.1f} MB |"


def import_time(statement: str) -> float:
    timed = f"from time import perf_counter as t; t0 = t(); {statement}; print(t() - t0)"
    return min(float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(3))


def main(numbers: tuple[str, ...]) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(process := psutil.Process(), "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[:1])  # kernels inherit it
    print("| Lesson | Run All | First picture | Peak memory | Export | Page |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for lesson in bundled():
            pictured = lesson.parent.name == "zh" and lesson.name < "14"
            if pictured and lesson.name.startswith(numbers or ""):
                print(row(lesson, Path(folder)), flush=True)
    print("\n| In a new process, best of 3 | Time |\n| --- | ---: |")
    for statement in IMPORTS:
        print(f"| `{statement}` | {import_time(statement) * 1000:.0f} ms |")


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
