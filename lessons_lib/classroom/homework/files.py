"""Writing the teacher's files: each one whole, and never over her own changes."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self, TypeVar

from tqdm import tqdm

from lessons_lib.classroom.files import write_whole
from lessons_lib.datasets.reading.messages import Notes, listing

T = TypeVar("T")
DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)$")  # not file names on Windows


class Report(Notes):
    """What a command tells the teacher: lines, which print and display as plain text."""

    def __repr__(self) -> str:
        return "\n".join(self)


def with_bar(items: Sequence[T], doing: str) -> Iterable[T]:
    """The items, with a bar if they are many and have taken a noticeable time."""
    if len(items) < 20:
        return items
    form = "{desc} {n}/{total} {bar:20} {remaining}"
    return tqdm(items, doing, bar_format=form, file=sys.stdout, ascii=".#", delay=0.3, leave=False)


def page_name(number: str, name: str) -> str:
    """A file name for one student that every system allows. Numbers have no _ or +."""
    stem = "_".join([number.replace("/", "+"), *re.findall(r"\w+", name[:24])])
    return f"{stem}_.html" if DEVICE.match(stem) else f"{stem}.html"


def is_open(path: Path) -> bool:
    """Has Excel, Word, WPS or LibreOffice left its sign that the file is being edited?"""
    name = path.name
    signs = [f"~${name}", f"~${name[1:]}", f"~${name[2:]}", f".~{name}", f".~lock.{name}#"]
    return any(path.with_name(sign).exists() for sign in signs)


def copies(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem} ({copy})") for copy in count(2))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


class Writer:
    """Writes under a folder. It replaces only files that are still as it wrote them, which it
    knows from their digests in teacher/written.json. Without that record it replaces nothing."""

    def __init__(self, folder: Path, report: Report) -> None:
        self.folder, self.report, self.record = folder, report, folder / "teacher" / "written.json"
        write_whole(self.record.with_name(".gitignore"), "*\n")  # or git would publish the answers
        self.spared: dict[str, str] = {}  # a file left alone, and the one written in its place
        try:
            stored = json.loads(self.record.read_bytes())
            self.digests, self.marked = dict(stored["digests"]), list(stored["marked"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            self.digests, self.marked = {}, []  # `marked`: who has marks in the last spreadsheet

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        stored = {"format": 1, "digests": self.digests, "marked": self.marked}
        write_whole(self.record, json.dumps(stored))
        if self.spared:
            kept, new = listing(list(self.spared), 5), listing(list(self.spared.values()), 5)
            self.report.add(
                f"改动过或正开着，没有覆盖：{kept}。新的另存为：{new}。",
                f"Edited or open, and so left alone: {kept}. Written instead: {new}.",
            )

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def is_untouched(self, path: Path) -> bool:
        with suppress(OSError):
            as_written = digest(path.read_bytes()) == self.digests.get(self.name(path))
            return as_written and not is_open(path)
        return False

    def places_for(self, wanted: Path) -> Iterator[Path]:
        """Those of NAME, NAME (2), NAME (3) and so on that may be written."""
        return (path for path in copies(wanted) if not path.exists() or self.is_untouched(path))

    def write(self, wanted: Path, content: bytes) -> Path:
        """Write `wanted` or, if that must be left alone, a numbered copy. Say which."""
        with suppress(OSError):
            if wanted.read_bytes() == content:
                self.digests[self.name(wanted)] = digest(content)
                return wanted
        for path in self.places_for(wanted):
            try:
                write_whole(path, content)
                break
            except PermissionError:  # Windows locks a file that is open
                if not path.exists():
                    raise
        self.digests[self.name(path)] = digest(content)
        if path != wanted:
            self.spared[self.name(wanted)] = path.name
        return path
