"""Make the browser's Python small and quick to start. assets.py runs this once, inside Pyodide.

In the present folder, it reads pyodide/ and wheels/, and writes what worker.js needs to python/:
  lock, loader, glue, wasm  Pyodide's own files
  boot                      a zip of the modules that Python starts with
  rest                      a zip of the other standard modules and of the wheels, in Zstandard
Each is gzipped.
"""

import gzip
import importlib
import io
import json
import marshal
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# A page has no network, processes or terminal, and nobody builds or tests NumPy in it.
LEFT_OUT = {
    *("dbm", "email", "ftplib", "http", "imaplib", "mailbox", "poplib", "smtplib", "socketserver"),
    *("wsgiref", "xml", "xmlrpc", "plistlib", "multiprocessing", "optparse", "configparser"),
    *("_pyrepl", "bdb", "doctest", "pdb", "pickletools", "pydoc", "_pyio", "_pydatetime"),
    *("tests", "f2py", "_examples", "_pyinstaller", "mypy_plugin"),
}


def compiled(archive: Path) -> dict[str, bytes]:
    """The archive's code. Python is compiled here, which would take a phone seconds each time."""
    files = {}
    with zipfile.ZipFile(archive) as source:
        for name in source.namelist():
            if LEFT_OUT.intersection(name.removesuffix(".py").split("/")):
                continue
            if name.endswith(".py"):
                code = compile(source.read(name), name, "exec", dont_inherit=True, optimize=2)
                files[name + "c"] = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            elif name.endswith(".so") and "_tests." not in name:
                files[name] = source.read(name)
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    """Not compressed file by file, since the whole compresses better."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def top(name: str) -> str:
    return name.split("/")[0].split(".")[0]


def pack() -> None:
    zstd = importlib.import_module("compression.zstd")  # new in Python 3.14
    started = {top(name) for name in sys.modules}
    files = compiled(next(Path("/lib").glob("python*.zip")))
    for wheel in sorted(Path("wheels").glob("*.whl")):
        files |= compiled(wheel)
    boot = {name: content for name, content in files.items() if top(name) in started}
    rest = {name: content for name, content in files.items() if name not in boot}
    lock = json.loads(Path("pyodide/pyodide-lock.json").read_bytes()) | {"packages": {}}
    packed = {
        "lock": json.dumps(lock).encode(),
        "loader": Path("pyodide/pyodide.mjs").read_bytes(),
        "glue": Path("pyodide/pyodide.asm.mjs").read_bytes(),
        "wasm": Path("pyodide/pyodide.asm.wasm").read_bytes(),
        "boot": zipped(boot),
        "rest": zstd.compress(zipped(rest), 19),
    }
    Path("python").mkdir()
    for role, content in packed.items():
        Path("python", role).write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    pack()
