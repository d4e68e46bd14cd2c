"""Every table of docs/performance.md: `python -m benchmarks [SET.npz ...]`."""

import subprocess
import sys

for part in (["training", *sys.argv[1:]], ["teaching"], ["reading"], ["widgets"], ["lessons"]):
    subprocess.run([sys.executable, "-m", f"benchmarks.{part[0]}", *part[1:]], check=True)
