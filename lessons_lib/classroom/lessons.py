"""The lessons that come with the package, and a student's own copy of them."""

import os
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from lessons_lib.language import LANGUAGES, tr


def bundled() -> list[Path]:
    """Every lesson, as .../zh/NAME.ipynb or .../en/NAME.ipynb, in the wheel or in the checkout."""
    package = Path(__file__).parents[1]
    home = package if (package / "notebooks").is_dir() else package.parent
    return [p for lang in LANGUAGES for p in sorted((home / "notebooks" / lang).glob("*.ipynb"))]


def copy_lessons(folder: Path) -> str:
    """Add the lessons that `folder` lacks, overwrite nothing, and return a report."""
    added, differing = 0, []
    os.makedirs(jupyter_data_dir(), mode=0o700, exist_ok=True)
    with NotebookNotary(data_dir=jupyter_data_dir()) as notary:
        for lesson in bundled():
            target = folder / lesson.parent.name / lesson.name
            if not os.path.lexists(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                partial = target.with_name(f".{target.name}.part")  # never leave half a lesson
                partial.write_bytes(lesson.read_bytes())
                partial.rename(target)
                notary.sign(nbformat.read(lesson, 4))  # so that JupyterLab shows all its outputs
                added += 1
            elif sources(target) != sources(lesson):
                differing.append(f"  {target.relative_to(folder)}")
    report = [
        tr(f"课程在 {folder}（新增 {added} 个）。", f"Lessons are in {folder} ({added} added).")
    ]
    if differing:
        report += [
            tr(
                "这些文件与原版不同，已原样保留：", "These differ from the originals and were kept:"
            ),
            *differing,
            tr(
                "想要原版：把该文件改名或移走，再运行一次本命令。",
                "For a fresh one, rename or move the file and run this command again.",
            ),
        ]
    return "\n".join(report)


def sources(path: Path) -> list[str] | None:
    """What the cells say, which running a lesson does not change. None if it is unreadable."""
    try:
        return [cell.source for cell in read_notebook(path).cells]
    except (OSError, ValueError):
        return None


def read_notebook(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, 4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise ValueError(tr(f"{path} 不是笔记本文件。", f"{path} is not a notebook.")) from error
