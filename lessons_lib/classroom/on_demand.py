"""Packages that pip installs only when they are first needed. Their pins are in on_demand.txt."""

import importlib
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from lessons_lib.classroom.pip_errors import diagnose
from lessons_lib.language import tr

PINS = Path(__file__).with_suffix(".txt")


def require(package: str) -> None:
    """Make sure that this interpreter has `package` at its pinned version, ready to import."""
    lines = PINS.read_text(encoding="ascii").splitlines()
    version = dict(line.split("==") for line in lines if not line.startswith("#"))[package]
    if any(found.version == version for found in distributions(name=package)):
        return
    news = tr("正在安装 {}，只需一次……", "Installing {}. This happens once...")
    print(news.format(package), flush=True)
    pip("install", "--only-binary=:all:", f"{package}=={version}")
    importlib.invalidate_caches()


def pip(*arguments: str) -> None:
    """Run this interpreter's pip, which shows its progress. An `OSError` says what to do."""
    command = [sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, stderr=subprocess.PIPE, errors="replace")
    if done.returncode:
        raise OSError(diagnose(done.stderr, sys.executable))
