"""Write requirements.txt from pyproject.toml: `python -m tools.lock [--upgrade]`. Needs uv.

Versions that are already pinned stay, unless uv is given `--upgrade` or `--upgrade-package NAME`.
"""

import subprocess
import sys

from tools.bootstrap import ROOT

HEADER = "# For Linux, macOS and Windows, Python 3.11 and later. Written by: python -m tools.lock\n"

if __name__ == "__main__":
    options = "--universal --python-version 3.11 --extra dev --no-header --no-annotate --quiet"
    command = ["uv", "pip", "compile", "pyproject.toml", "-o", "requirements.txt"]
    subprocess.run([*command, *options.split(), *sys.argv[1:]], cwd=ROOT, check=True)
    path = ROOT / "requirements.txt"
    pins = path.read_text(encoding="utf-8")
    path.write_text(f"{HEADER}-e .\n{pins}", encoding="utf-8", newline="\n")
