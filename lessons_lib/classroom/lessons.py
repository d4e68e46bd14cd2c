"""The lessons that come with the package, and a student's own copy of them."""

import json
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import nbformat
from filelock import FileLock
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from lessons_lib.classroom.editions import edition_of, released
from lessons_lib.classroom.files import write_whole
from lessons_lib.language import LANGUAGES, tr

DELIVERED = ".editions.json"


def bundled() -> list[Path]:
    """Every lesson, as .../zh/NAME.ipynb or .../en/NAME.ipynb, in the wheel or in the checkout."""
    package = Path(__file__).parents[1]
    home = package if (package / "notebooks").is_dir() else package.parent
    return [p for lang in LANGUAGES for p in sorted((home / "notebooks" / lang).glob("*.ipynb"))]


def copy_lessons(folder: Path) -> str:
    """Add and update the lessons in `folder`, change no file that was edited, and report."""
    data = jupyter_data_dir()
    os.makedirs(data, mode=0o700, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    added, updated, kept = 0, 0, []
    lock = FileLock(Path(data, "hyperplane-lessons.lock"))  # a second command waits its turn
    with lock, NotebookNotary(data_dir=data) as notary:
        delivered = read_delivered(folder)
        for lesson in bundled():
            name, edition = f"{lesson.parent.name}/{lesson.name}", edition_of(lesson)
            target = first_unedited(folder / name, {edition, delivered.get(name), *released(name)})
            edited, free = target != folder / name, not os.path.lexists(target)
            # A new edition that she has since edited or deleted does not come a second time.
            due = edition_of(target) != edition and not (
                edited and free and delivered.get(name) == edition
            )
            if due:
                write_whole(target, lesson.read_bytes())
                with suppress(sqlite3.OperationalError):  # unsigned, it is only plainer until run
                    notary.sign(nbformat.read(lesson, 4))  # so that JupyterLab shows all outputs
            if edited:
                news = tr("  → 新版：", "  -> new edition: ") + target.name if due else ""
                kept.append(f"  {Path(name)}{news}")
            elif due and free:
                added += 1
            elif due:
                updated += 1
            delivered[name] = edition
        write_delivered(folder, delivered)
    return delivery_note(folder, added, updated, kept)


def first_unedited(path: Path, editions: set[str | None]) -> Path:
    """The first of NAME, NAME-new, NAME-new-2, ... that is free, or holds one of `editions`."""
    candidate, number = path, 0
    while candidate.is_symlink() or (
        candidate.exists() and edition_of(candidate) not in editions - {None}
    ):
        number += 1
        candidate = path.with_stem(f"{path.stem}-new" + (f"-{number}" if number > 1 else ""))
    return candidate


def read_delivered(folder: Path) -> dict[str, str | None]:
    """The edition of each lesson that this folder was last given. Losing this costs no work."""
    try:
        return dict(json.loads((folder / DELIVERED).read_bytes())["editions"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def write_delivered(folder: Path, editions: dict[str, str | None]) -> None:
    if editions != read_delivered(folder):
        write_whole(folder / DELIVERED, json.dumps({"format": 1, "editions": editions}, indent=1))


def delivery_note(folder: Path, added: int, updated: int, kept: list[str]) -> str:
    lines = [
        tr(f"课程在 {folder}（新增 {added} 个）。", f"Lessons are in {folder} ({added} added).")
    ]
    if updated:
        lines.append(
            tr(
                f"你没有改过的 {updated} 个已更新为新版。",
                f"Updated {updated} that you had not edited.",
            )
        )
    if kept:
        lines += [
            tr(
                "你改过的这些文件原样保留：", "You have edited these, so they are kept as they are:"
            ),
            *kept,
            tr(
                "想要原版：把该文件改名或移走，再运行一次本命令。",
                "For a fresh one, rename or move the file and run this command again.",
            ),
        ]
    return "\n".join(lines)


def read_notebook(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, 4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(tr(f"{path} 不是笔记本文件。", f"{path} is not a notebook.")) from error
