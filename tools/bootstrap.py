"""What `python start.py` does: keep .venv in step with requirements.txt, then use it.

Standard library only, since nothing is installed yet.
"""

import hashlib
import os
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from lessons_lib.classroom.pip_errors import TOO_LONG, diagnose, download_failed
from tools.checks import run_checks

ROOT = Path(__file__).resolve().parents[1]
STUDENT, CONTRIBUTOR = "requirements.txt", "requirements-dev.txt"
NEWEST_PYTHON = (3, 15)  # that the pins have wheels for
UNFINISHED = "unfinished"
# Windows allows 260 characters, and the deepest file of .venv takes about 165 of them.
LONGEST_WINDOWS_ROOT = 90

TOO_NEW = (
    "Python {0} 太新，课程所需的库还不支持：请从 python.org 安装 {1}，再用它运行 start.py。\n"
    "Python {0} is too new for the course's libraries: install {1} from python.org and run "
    "start.py with it."
)
NO_VENV = (
    "无法创建 .venv：请解压到可写、还有 1.5 GB 空间的文件夹"
    "（Debian、Ubuntu 还需安装 python3-venv），再运行一次。\n"
    "Could not make .venv: unpack into a folder that you can write to, with 1.5 GB free (on Debian "
    "and Ubuntu, also install python3-venv) and run again."
)
BUSY = (
    "另一个窗口正在安装：请等它完成。\nAnother window is installing: please wait for it to finish."
)
INTERRUPTED = "已中断：再运行一次即可完成安装。\nInterrupted: run again to finish the install."
INSTALLING = (
    "正在安装到 .venv，只需一次，约几分钟……\n"
    "Installing into .venv. This happens once and takes a few minutes..."
)


def main(arguments: list[str]) -> int:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    testing = arguments[:1] == ["test"]
    if testing and arguments[1:] not in ([], ["--quick"]):
        raise SystemExit("usage: python start.py test [--quick]")
    try:
        python = prepare(ROOT, [STUDENT, CONTRIBUTOR] if testing else [STUDENT])
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    except OSError as error:
        raise SystemExit(f"{error}\n{NO_VENV}") from None
    if testing:
        return run_checks(python, ROOT, quick="--quick" in arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["lab", *arguments]
    command = [python, "-P", "-m", "lessons_lib.classroom", *arguments]
    if sys.platform != "win32":
        os.execv(python, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too; wait for it.
    return subprocess.call(command)


def prepare(root: Path, requirements: Sequence[str] = (STUDENT,)) -> str:
    """Bring root/.venv up to date with these files, and return its interpreter."""
    if sys.platform == "win32" and len(str(root)) > LONGEST_WINDOWS_ROOT and not long_paths():
        raise SystemExit(TOO_LONG)
    venv = root / ".venv"
    python = str(venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    stamp = venv / "installed.txt"
    place = digest(os.fsencode(root))
    wanted = " ".join([place, *(digest((root / name).read_bytes()) for name in requirements)])
    found = stamp.read_text(encoding="utf-8") if stamp.exists() else place
    usable = found.startswith(place) and starts(python)  # not half installed, moved or orphaned
    if usable and found.startswith(wanted):
        return python
    if not usable and sys.version_info[:2] > NEWEST_PYTHON:
        raise SystemExit(TOO_NEW.format(dotted(sys.version_info[:2]), dotted(NEWEST_PYTHON)))
    with lock(root / ".venv.lock"):
        print(INSTALLING, flush=True)
        if not usable and subprocess.call([sys.executable, "-m", "venv", "--clear", str(venv)]):
            raise SystemExit(NO_VENV)
        stamp.write_text(UNFINISHED, encoding="utf-8")
        pip = subprocess.run(
            [python, "-m", "pip", "install", "--disable-pip-version-check", "--no-user"]
            + ["-r", requirements[-1]],  # a later file includes the earlier ones
            cwd=root,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        if pip.returncode:
            if download_failed(pip.stderr):  # pip downloads everything before it changes anything
                stamp.write_text(found if usable else place, encoding="utf-8")
            raise SystemExit(diagnose(pip.stderr, python))
        stamp.write_text(wanted, encoding="utf-8")
    return python


def dotted(version: Sequence[int]) -> str:
    return ".".join(map(str, version))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def starts(python: str) -> bool:
    probe = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    return (
        os.path.exists(python)
        and subprocess.call([python, "-c", probe], stderr=subprocess.DEVNULL) == 0
    )


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Keep a second double click out. SQLite's lock is portable, and ends with its process."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            yield
    except sqlite3.OperationalError as error:
        raise SystemExit(BUSY if error.sqlite_errorname == "SQLITE_BUSY" else NO_VENV) from None


def long_paths() -> bool:
    """Whether this process may pass Windows' limit of 260 characters."""
    import ctypes

    return bool(ctypes.CDLL("ntdll").RtlAreLongPathsEnabled() & 0xFF)
