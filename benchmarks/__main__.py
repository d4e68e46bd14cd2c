"""Every table of docs/performance.md: `python -m benchmarks [SET.npz ...]`.

`benchmarks.first_picture` is run apart, since it needs another checkout.
"""

import subprocess
import sys

WITH_SETS = ["five_steps", "training"]
for part in [*WITH_SETS, "teaching", "reading", "widgets", "lessons", "pages", "homework"]:
    sets = sys.argv[1:] if part in WITH_SETS else []
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}", *sets], check=True)
