"""Write the pins from pyproject.toml: `python -m tools.lock [--upgrade]`.

Versions that are already pinned stay, unless uv is given `--upgrade` or `--upgrade-package NAME`.
A package whose newer releases drop an older Python gets one pin for each side. It ends by
checking that every supported machine has a wheel of every pin; `--check` does that alone.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lessons_lib.classroom.on_demand import PINS as ON_DEMAND
from tools.bootstrap import CONTRIBUTOR, NEWEST_PYTHON, ROOT, STUDENT

PYTHONS = [f"3.{minor}" for minor in range(11, NEWEST_PYTHON[1] + 1)]
MACHINES = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": ["3.11", "3.12", "3.13"],  # Numba has left Intel Macs
}
HEADER = (
    f"# For Linux, macOS and Windows, Python {PYTHONS[0]} to {PYTHONS[-1]}. "
    "Written by: python -m tools.lock"
)
COMPILE = [sys.executable, "-m", "uv", "pip", "compile", "--only-binary=:all:"]
COMPILE += ["--no-python-downloads", "--no-header", "--no-annotate", "--quiet"]


def pins(text: str) -> list[str]:
    return [line for line in text.splitlines() if line[:1].isalnum()]


def pins_of(name: str) -> list[str]:
    return pins((ROOT / name).read_text(encoding="ascii"))


def resolve(preferred: list[str], *arguments: str) -> list[str]:
    """The pins of pyproject.toml for every machine, as near to `preferred` as they can be."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "pins.txt")
        output.write_text("\n".join(preferred), encoding="ascii")
        options = ["--universal", "--python-version", PYTHONS[0], "--output-file", str(output)]
        subprocess.run([*COMPILE, "pyproject.toml", *arguments, *options], cwd=ROOT, check=True)
        return pins(output.read_text(encoding="ascii"))


def missing_wheels(wanted: list[str], machine: str, python: str) -> str:
    """Why these pins cannot be installed there from wheels alone. Empty if they can."""
    done = subprocess.run(
        [*COMPILE, "-", "--python-platform", machine, "--python-version", python],
        input="\n".join(wanted),
        capture_output=True,
        errors="replace",
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"},
    )
    return f"{machine}, Python {python}: {done.stderr}" if done.returncode else ""


def write(name: str, lines: list[str]) -> None:
    (ROOT / name).write_text("\n".join([HEADER, *lines, ""]), encoding="ascii", newline="\n")


def lock(options: list[str]) -> None:
    before = pins_of(STUDENT) + pins_of(CONTRIBUTOR)
    everything = resolve(before, str(ON_DEMAND), "--extra=dev", *options)
    needed = {pin.split("==")[0] for pin in resolve(everything, "--extra=course")}
    student = [pin for pin in everything if pin.split("==")[0] in needed]
    write(STUDENT, ["--only-binary=:all:", "-e .", *student])
    write(CONTRIBUTOR, [f"-r {STUDENT}", *(pin for pin in everything if pin not in student)])


def check() -> str:
    wanted = pins_of(STUDENT) + pins(ON_DEMAND.read_text(encoding="ascii"))
    targets = [(machine, python) for machine, pythons in MACHINES.items() for python in pythons]
    with ThreadPoolExecutor() as pool:
        return "".join(pool.map(lambda target: missing_wheels(wanted, *target), targets))


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        lock(sys.argv[1:])
    sys.exit(check() or 0)
