"""The folder beside the notebook, where uploads and choices outlive Run All and a restart."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from itertools import count
from pathlib import Path
from typing import Any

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
    """In a read-only folder, choices last as long as the kernel."""
    with suppress(OSError):
        draft = private_folder(home) / f"{CHOICES}.part"
        draft.write_text(json.dumps({"format": 1} | asdict(choices)), encoding="utf-8")
        draft.replace(draft.with_name(CHOICES))


def private_folder(home: Path) -> Path:
    """Make the folder, such that git does not pick a student's data up."""
    folder = home / FOLDER
    folder.mkdir(exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


def keep_file(home: Path, name: str, content: bytes) -> str:
    """Write a file, under another name if that one holds other content. Gives its path."""
    folder = private_folder(home)
    wanted = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-70:].strip(". ") or "data")
    for copy in count(1):
        path = folder / (wanted.name if copy == 1 else f"{wanted.stem} ({copy}){wanted.suffix}")
        try:
            with path.open("xb") as file:
                file.write(content)
        except FileExistsError:
            if not path.is_file() or path.read_bytes() != content:
                continue
        break
    return f"{FOLDER}/{path.name}"
