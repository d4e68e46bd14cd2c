"""Build and run both languages of each lesson in notebooks/src: `python -m tools.build [NN]`."""

import re
import sys
import tempfile
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.classroom.pages.running import own_client
from lessons_lib.classroom.saving import WIDGET_VIEW
from lessons_lib.language import LANGUAGES
from tools.cells import FOLDS, code_cell, prose_cell

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
SOURCES = sorted((NOTEBOOKS / "src").glob("*.md"))
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
SLIDE_HEIGHT = 740  # pixels, on a 1366×768 projector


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
        # jupyterlab-deck spends a key press on every cell, so let each press show one.
        cell.metadata["slideshow"] = {"slide_type": "slide" if fresh else "fragment"}


def assemble(source: Path, language: str) -> NotebookNode:
    """One language's notebook, not yet run."""
    cells = []
    for cell in jupytext.read(source, fmt="md:myst").cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            cells.append(new_code_cell(code_cell(cell.source, language)))
        elif not set(LANGUAGES) & set(tags):
            raise ValueError(f"{source.name}: this prose has no language: {cell.source[:60]!r}")
        elif language in tags:
            cells.append(new_markdown_cell(prose_cell(cell.source, tags, language)))
        else:
            continue
        if tags := [tag for tag in tags if tag not in LANGUAGES]:
            cells[-1].metadata["tags"] = tags
    cells.append(new_markdown_cell(links(source, language)))
    mark_slides(cells)
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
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
