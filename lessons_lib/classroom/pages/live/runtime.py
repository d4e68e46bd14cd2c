"""The Python that all the pages of a folder share, as scripts in its `runtime` folder.

A page opened from a file may load scripts and nothing else. So each file travels inside scripts,
in pieces small enough to show progress, named by their content so that none is ever stale.
"""

import gzip
import hashlib
import json
import re
import zipfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.live.pack import zipped

FOLDER = "runtime"
PIECE = 7 * 100_000  # bytes
PIECE_NAME = re.compile(r"python-[0-9a-f]{12}\.js")
PURE_PACKAGES = ("lessons_lib", "markdown_it", "mdit_py_plugins", "mdurl")
PACKAGES = (*PURE_PACKAGES, "numpy", "contourpy")
# What needs compiled libraries or a computer of one's own is left out, but for the page's part.
LEFT_OUT = re.compile(r"lessons_lib/(classroom|estimators|fast|notebooks|datasets/reading)/")
PAGES = "lessons_lib/classroom/pages"
PAGE_MODULES = ("markup", "live/names", "live/outputs", "live/pack", "live/session", "live/trial")


@cache
def library() -> bytes:
    """A zip of the pure Python that a page may import. Musk's data is not in it."""
    files = {f"{folder}/__init__.py": b"" for folder in (Path(PAGES).parent.as_posix(), PAGES)}
    files[f"{PAGES}/live/__init__.py"] = b""
    wanted = [f"{PAGES}/{module}.py" for module in PAGE_MODULES]
    for package in PURE_PACKAGES:
        home = home_of(package)
        for path in sorted(home.rglob("*")):
            name = path.relative_to(home.parent).as_posix()
            if name in wanted or (path.suffix in (".py", ".csv") and not LEFT_OUT.match(name)):
                files[name] = path.read_bytes()
    return zipped(files)


def home_of(package: str) -> Path:
    spec = find_spec(package)
    if not spec or not spec.origin:
        raise ModuleNotFoundError(f"No module named {package!r}", name=package)
    return Path(spec.origin).parent


def as_script(content: bytes) -> bytes:
    """A script that hands over the bytes, seven bits to a character: an eighth less than base64."""
    bits = np.unpackbits(np.frombuffer(content + bytes(-len(content) % 7), np.uint8))
    text = (np.packbits(bits.reshape(-1, 7), axis=1) >> 1).tobytes()
    for plain, escaped in [(b"\\", b"\\\\"), (b'"', b'\\"'), (b"\n", b"\\n"), (b"\r", b"\\r")]:
        text = text.replace(plain, escaped)
    return b'document.currentScript.piece = [%d, "%b"];\n' % (len(content), text)


@cache
def pieces() -> dict[str, dict[str, bytes]]:
    """For each file that worker.js needs, the scripts that carry it gzipped, by name."""
    files = {path.name: path.read_bytes() for path in sorted(assets.fetched().glob("python/*"))}
    files["library"] = gzip.compress(library(), 6, mtime=0)
    result = {}
    for role, packed in files.items():
        scripts = [as_script(packed[k : k + PIECE]) for k in range(0, len(packed), PIECE)]
        result[role] = {f"python-{hashlib.sha256(s).hexdigest()[:12]}.js": s for s in scripts}
    return result


def licences() -> str:
    """The terms of all that the runtime holds."""
    about = json.loads(assets.read("pyodide/package.json"))  # it comes with no text of its licence
    texts = {
        "Pyodide": "{version}: {license}. Source and terms: {homepage}".format(**about),
        "Python": "PSF License: https://docs.python.org/3/license.html",
    }
    for wheel in assets.wheels():
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    texts[name] = archive.read(name).decode(errors="replace")
    for package in PURE_PACKAGES[1:]:
        for path in sorted(home_of(package).parent.glob(f"{package}*.dist-info/**/LICENSE*")):
            if path.is_file():
                texts[f"{package}/{path.name}"] = path.read_text(encoding="utf-8")
    return "\n\n".join(f"======== {name}\n\n{text}" for name, text in texts.items())


def prepare(out: Path) -> None:
    """Write the runtime. Pages of an earlier export keep the pieces that they name."""
    for scripts in pieces().values():
        for name, script in scripts.items():
            write_whole(out / FOLDER / name, script)
    write_whole(out / FOLDER / "LICENSES.txt", licences())


def delete_unused(out: Path) -> None:
    """Delete the pieces of older runtimes that no page names any longer."""
    present = {name for scripts in pieces().values() for name in scripts}
    spare = {p.name for p in (out / FOLDER).iterdir() if PIECE_NAME.fullmatch(p.name)} - present
    for page in out.rglob("*.html") if spare else ():
        spare -= set(PIECE_NAME.findall(page.read_text(encoding="utf-8", errors="replace")))
    for name in spare:
        (out / FOLDER / name).unlink(missing_ok=True)
