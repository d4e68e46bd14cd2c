"""Build and run both languages of each lesson in notebooks/src: `python -m tools.build [NN]`."""

import ast
import hashlib
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.classroom.pages.running import own_client
from lessons_lib.classroom.saving import WIDGET_VIEW
from lessons_lib.exercises.ipython import LESSON_CELL
from lessons_lib.language import LANGUAGES
from tools.cells import FOLDS, code_cell, prose_cell

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "src").glob("*.md"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
SLIDE_HEIGHT = 740  # pixels, on a 1366×768 projector
HOW_TO_RUN = {
    "zh": "每次打开本课，先在菜单里选“运行 → 运行所有单元格”：在那之前，图只是静止的照片，"
    "练习也不能检查。如果图不见了，再这样运行一次。\n\n"
    "如果提示 `No module named 'lessons_lib'`，是内核选错了：请用 `start.bat` 或 "
    "`python start.py` 打开本课；在 VS Code 里，选课程文件夹中的 `.venv`；在自己的 Jupyter 里，"
    "先运行一次 `python start.py kernel`，再选内核“Hyperplane Lessons”。",
    "en": "Each time you open this lesson, choose Run → Run All Cells. Until then the pictures are "
    "stills, and no exercise can be checked. If the pictures have gone, run all again.\n\n"
    "`No module named 'lessons_lib'` means the wrong kernel. Open the lesson with `start.bat` or "
    "`python start.py`. In VS Code, choose the course folder's `.venv`. In a Jupyter of your own, "
    'run `python start.py kernel` once and choose the kernel "Hyperplane Lessons".',
}


def links(source: Path, language: str) -> str:
    """The lessons before and after, and this one in the other language."""
    side, k = LANGUAGES.index(language), SOURCES.index(source)

    def link(path: Path, form: str) -> str:
        pattern = rf'"{language}".*\s+# (.+)'
        title = re.findall(pattern, path.read_text(encoding="utf-8"))
        return f"[{form.format(title[0])}]({path.stem}.ipynb)"

    other = f"[{('English', '中文')[side]}](../{LANGUAGES[1 - side]}/{source.stem}.ipynb)"
    before = [link(path, "← {}") for path in SOURCES[:k][-1:]]
    after = [link(path, "{} →") for path in SOURCES[k + 1 : k + 2]]
    return "---\n\n" + " · ".join([*before, other, *after])


def is_fold(cell: NotebookNode) -> bool:
    return bool(FOLDS.keys() & cell.metadata.get("tags", []))


def height(cell: NotebookNode) -> int:
    """About how many pixels of a slide the cell takes."""
    lines = [line for line in cell.source.splitlines() if line]
    if cell.cell_type == "code":
        return 540 if re.search(r"\bshow\.\w+\(", cell.source) else 60 + 23 * len(lines)
    if is_fold(cell):
        return 50
    return sum(75 if line[0] in "#$" else 42 + 30 * (len(line.encode()) // 170) for line in lines)


def mark_slides(cells: list[NotebookNode]) -> None:
    """A heading starts a slide, and so does a cell that would overflow one, unless it is a fold."""
    used = 0
    for cell in cells:
        heading = cell.cell_type == "markdown" and cell.source.startswith("#")
        fresh = heading or (used + height(cell) > SLIDE_HEIGHT and not is_fold(cell))
        used = height(cell) + (0 if fresh else used)
        kind = "slide" if fresh else "fragment"
        if "notes" in cell.metadata.get("tags", []):
            kind = "notes"
        cell.metadata["slideshow"] = {"slide_type": kind}


def code_tags(code: str) -> list[str]:
    """The tags of a cell that a page may fold: the set-up, or a single call of `show`."""
    if re.search(r"^begin\(", code, re.MULTILINE):
        return ["setup"]
    match ast.parse(code).body:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name("show"))))]:
            return ["show"]
    return []


def name_cells(cells: list[NotebookNode]) -> None:
    """Give ids that other cells' coming and going leaves alone: pages key saved edits by them."""
    seen: Counter[str] = Counter()
    for cell in cells:
        name = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
        if cell.cell_type == "code" and (exercise := re.search(r'check\("(\w+)"', cell.source)):
            name = exercise[1]
        seen[name] += 1
        cell["id"] = LESSON_CELL + (name if seen[name] == 1 else f"{name}-{seen[name]}")


def assemble(source: Path, language: str) -> NotebookNode:
    """One language's notebook, not yet run."""
    cells = []
    for cell in jupytext.read(source, fmt="md:myst").cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cells.append(new_code_cell(code_cell(cell.source, language)))
            tags = list(dict.fromkeys([*tags, *code_tags(cells[-1].source)]))
            if "setup" in code_tags(cells[-1].source):
                advice = new_markdown_cell(HOW_TO_RUN[language], metadata={"tags": ["jupyter"]})
                cells.insert(-1, advice)
        elif not set(LANGUAGES) & set(tags):
            raise ValueError(f"{source.name}: this prose has no language: {cell.source[:60]!r}")
        elif language in tags:
            cells.append(new_markdown_cell(prose_cell(cell.source, tags, language)))
        else:
            continue
        if tags := [tag for tag in tags if tag not in LANGUAGES]:
            cells[-1].metadata["tags"] = tags
    cells.append(new_markdown_cell(links(source, language), metadata={"tags": ["navigation"]}))
    mark_slides(cells)
    name_cells(cells)
    return new_notebook(cells=cells, metadata=METADATA)


def build(source: Path, language: str) -> Path:
    """Run the lesson, and save it with its pictures and without its widgets."""
    notebook = assemble(source, language)
    with tempfile.TemporaryDirectory() as folder:
        own_client(
            notebook, folder, record_timing=False, store_widget_state=False, coalesce_streams=True
        ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        output.get("data", {}).pop(WIDGET_VIEW, None)
        if output.get("name") == "stderr":
            raise RuntimeError(f"{source.name} wrote to standard error: {output.text}")
    path = NOTEBOOKS / language / f"{source.stem}.ipynb"
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return path


if __name__ == "__main__":
    for source in SOURCES:
        if source.name.startswith(tuple(sys.argv[1:]) or ""):
            for language in LANGUAGES:
                print(build(source, language).relative_to(NOTEBOOKS), flush=True)
