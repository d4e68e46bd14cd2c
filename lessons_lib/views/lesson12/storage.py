"""The folder beside the notebook, where uploads and choices outlive Run All and a restart."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from lessons_lib.classroom.files import write_whole

FOLDER, CHOICES = "my-data", ".choices.json"


@dataclass
class Choices:
    """What the student has chosen. None leaves a choice to the reader. This is a stored format."""

    path: str = ""  # empty for an example
    example: int = 0
    encoding: str | None = None
    label: str | None = None
    ticks: dict[str, bool] = field(default_factory=dict)  # is the column a feature?
    positive: Any = None
    negative: Any = None  # None is all the other classes
    missing: str | None = None
    blank: list[str] = field(default_factory=list)
    decimal: str | None = None
    transpose: bool | None = None


def load_choices(home: Path) -> Choices:
    with suppress(OSError, ValueError, TypeError):
        stored = json.loads((home / FOLDER / CHOICES).read_text(encoding="utf-8"))
        return Choices(**{f.name: stored[f.name] for f in fields(Choices) if f.name in stored})
    return Choices()


def save_choices(home: Path, choices: Choices) -> None:
    write_whole(private_folder(home) / CHOICES, json.dumps({"format": 1} | asdict(choices)))


def private_folder(home: Path) -> Path:
    """Make the folder, such that git does not pick a student's data up."""
    folder = home / FOLDER
    if not (folder / ".gitignore").exists():
        write_whole(folder / ".gitignore", "*\n")
    return folder


def keep_file(home: Path, name: str, content: bytes) -> str:
    """Write a file, under another name if that one holds other content. Gives its path."""
    safe_name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-70:].strip(". ") or "data"
    wanted = private_folder(home) / safe_name
    path, copy = wanted, 1
    while path.is_dir() or (path.exists() and path.read_bytes() != content):
        copy += 1
        path = wanted.with_stem(f"{wanted.stem} ({copy})")
    if not path.exists():
        write_whole(path, content)
    return f"{FOLDER}/{path.name}"


def original(path: str) -> str:
    """A path without the number that `keep_file`, or a browser, gives to a second copy."""
    return re.sub(r" \(\d+\)", "", path)
