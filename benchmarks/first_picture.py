"""The wait for each lesson's first picture, here and in another checkout, side by side.

`python -m benchmarks.first_picture OTHER [NN ...]`

Each checkout runs its own Chinese notebook in a new kernel, on its own .venv if it has one. The
clock starts when the kernel is ready, and stops when an output with a picture arrives. The two take
turns, after one run each that fills the caches.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

from jupyter_client.manager import KernelManager

from benchmarks.timing import print_table

HERE = Path(__file__).resolve().parents[1]
REPEATS = 5


def code_of(checkout: Path, number: str) -> list[str]:
    (notebook,) = (checkout / "notebooks" / "zh").glob(f"{number}-*.ipynb")
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def first_picture(checkout: Path, number: str, folder: str) -> float:
    """Seconds from the first cell's start."""
    own = checkout / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    python = own if own.exists() else sys.executable
    manager: Any = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager.transport_encryption = "auto"
    manager.start_kernel(cwd=folder, env=os.environ | {"PYTHONPATH": str(checkout)})
    client, cells, arrivals = manager.client(), code_of(checkout, number), []

    def note(message: dict[str, Any]) -> None:
        if message["msg_type"] == "error":
            raise RuntimeError(f"Lesson {number} of {checkout}: {message['content']['evalue']}")
        if "image/png" in message["content"].get("data", {}):
            arrivals.append(perf_counter())

    try:
        client.start_channels()
        client.wait_for_ready(120)
        begun = perf_counter()
        while not arrivals:
            client.execute_interactive(cells.pop(0), output_hook=note, timeout=600)
        return arrivals[0] - begun
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def row(other: Path, number: str, folder: str) -> list[str]:
    turns = [[first_picture(c, number, folder) for c in (other, HERE)] for _ in range(REPEATS + 1)]
    theirs, ours = (statistics.median(times) for times in zip(*turns[1:], strict=True))
    return [number, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}x"]


def main(other: Path, numbers: list[str]) -> None:
    numbers = numbers or sorted(p.name[:2] for p in (HERE / "notebooks" / "zh").glob("*.ipynb"))
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(other, number, folder) for number in numbers)
        header = ["Lesson", other.name, "This checkout", "Sooner"]
        print_table(f"First picture, median of {REPEATS}", header, rows)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
