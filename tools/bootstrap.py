"""What `python start.py` does: keep .venv in step with requirements.txt, then use it.

Standard library only, since nothing is installed yet.
"""

import hashlib
import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UNFINISHED = "unfinished"
# Windows allows 260 characters, and the deepest file of .venv takes about 165 of them.
LONGEST_WINDOWS_ROOT = 90

TOO_LONG = (
    "这个文件夹的路径太长：请把它移到 C:\\lessons 这样的短路径下，再运行一次。\n"
    "This folder's path is too long: move it somewhere short, such as C:\\lessons, and run again."
)
NO_DOWNLOAD = (
    "下载超时或连不上：请检查网络，或按 docs/install.md 换用镜像，再运行一次。\n"
    "A download timed out or could not connect: check the network, or set a mirror as "
    "docs/install.md shows, and run again."
)
NO_VENV = (
    "无法创建 .venv：请解压到可写的文件夹（Debian、Ubuntu 还需安装 python3-venv），再运行一次。\n"
    "Could not make .venv: unpack into a folder that you can write to (on Debian and Ubuntu, "
    "also install python3-venv) and run again."
)
FAILED = (
    "安装没有完成：原因见上方 pip 的输出，解决后再运行一次。\n"
    "The install did not finish: pip gives the cause above; put that right and run again."
)
BUSY = (
    "另一个窗口正在安装：请等它完成。\nAnother window is installing: please wait for it to finish."
)
INTERRUPTED = "已中断：再运行一次即可完成安装。\nInterrupted: run again to finish the install."
INSTALLING = (
    "正在安装到 .venv，只需一次，约几分钟……\n"
    "Installing into .venv. This happens once and takes a few minutes..."
)

CHECKS = [
    "ruff check .",
    "ruff format --check .",
    "mypy",
    "pytest",
    "pytest --nbval --nbval-current-env --nbval-sanitize-with tests/nbval.cfg"
    " notebooks/zh notebooks/en",
]


def main(arguments: list[str]) -> int:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        python = prepare(ROOT)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    if arguments == ["test"]:
        return run_checks(python)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["lab", *arguments]
    command = [python, "-P", "-m", "lessons_lib.classroom", *arguments]
    if sys.platform != "win32":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too; wait for it.
    return subprocess.call(command)


def prepare(root: Path) -> str:
    """Bring root/.venv up to date, and return its interpreter."""
    if sys.platform == "win32" and len(str(root)) > LONGEST_WINDOWS_ROOT and not long_paths():
        raise SystemExit(TOO_LONG)
    venv = root / ".venv"
    python = str(venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    stamp = venv / "installed.txt"
    place = digest(os.fsencode(root))
    wanted = f"{place} {digest((root / 'requirements.txt').read_bytes())}"
    found = stamp.read_text(encoding="utf-8") if stamp.exists() else place
    usable = found.startswith(place) and starts(python)  # not half installed, moved or orphaned
    if usable and found == wanted:
        return python
    with closing(lock(root / ".venv.lock")):
        print(INSTALLING, flush=True)
        if not usable and subprocess.call([sys.executable, "-m", "venv", "--clear", str(venv)]):
            raise SystemExit(NO_VENV)
        stamp.write_text(UNFINISHED, encoding="utf-8")
        pip = subprocess.run(
            [python, "-m", "pip", "install", "--disable-pip-version-check", "--no-user"]
            + ["-r", "requirements.txt"],
            cwd=root,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        if pip.returncode:
            remedy = diagnose(pip.stderr)
            if remedy == NO_DOWNLOAD:  # pip downloads everything before it changes anything
                stamp.write_text(found if usable else place, encoding="utf-8")
            raise SystemExit(pip.stderr + remedy if remedy == FAILED else remedy)
        stamp.write_text(wanted, encoding="utf-8")
    return python


def diagnose(pip_errors: str) -> str:
    if re.search(r"Long Path|name too long|WinError 206", pip_errors):
        return TOO_LONG
    if re.search(r"Could not install packages due to an OSError: \[", pip_errors):
        return FAILED  # a fault of the disk, whatever was retried before it
    if re.search(r"timed out|Timeout|connection broken|ConnectionError|IncompleteRead", pip_errors):
        return NO_DOWNLOAD
    return FAILED


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def starts(python: str) -> bool:
    probe = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    return (
        os.path.exists(python)
        and subprocess.call([python, "-c", probe], stderr=subprocess.DEVNULL) == 0
    )


def lock(path: Path) -> sqlite3.Connection:
    """Keep a second double click out. SQLite's lock is portable, and ends with its process."""
    try:
        connection = sqlite3.connect(path, timeout=0)
    except sqlite3.OperationalError:
        raise SystemExit(NO_VENV) from None
    try:
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        connection.close()
        raise SystemExit(BUSY) from None
    return connection


def long_paths() -> bool:
    """Whether this process may pass Windows' limit of 260 characters."""
    import ctypes

    return bool(ctypes.CDLL("ntdll").RtlAreLongPathsEnabled() & 0xFF)


def run_checks(python: str) -> int:
    failed = []
    for check in CHECKS:
        print(f"\n$ {check}", flush=True)
        if subprocess.call([python, "-m", *check.split()], cwd=ROOT):
            failed.append(check)
    for check in failed:
        print(f"FAILED: {check}")
    return 1 if failed else 0
