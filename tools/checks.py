"""What `python start.py test` runs. Standard library only."""

import os
import shlex
import subprocess
from pathlib import Path

LINT = ["ruff check .", "ruff format --check ."]
# The tests of one file share a browser or a kernel, so a file stays on one core.
PYTEST = "pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile"
# The teachers' notebook writes files beside itself, so a test runs it in a folder of its own.
NBVAL = "--nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg --ignore-glob=*/14-*"
QUICK = [*LINT, f"{PYTEST} --quiet -m 'not slow'"]
FULL = [*LINT, "mypy", PYTEST, f"{PYTEST} {NBVAL} notebooks/zh notebooks/en"]


def run_checks(python: str, root: Path, quick: bool) -> int:
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}  # each core has its own tests
    failed = []
    for check in QUICK if quick else FULL:
        print(f"\n$ {check}", flush=True)
        if subprocess.call([python, "-m", *shlex.split(check)], cwd=root, env=environment):
            failed.append(check)
    for check in failed:
        print(f"FAILED: {check}")
    return 1 if failed else 0
