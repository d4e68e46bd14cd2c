"""Python inside the pages.

At export: plan.py and trial.py find the live cells, and runtime.py writes the shared Python.
In the browser: web/ has the editors and the worker, in which session.py runs the cells.
"""

from typing import Any

from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.live import runtime
from lessons_lib.classroom.pages.live.plan import plan
from lessons_lib.classroom.pages.live.words import page_words
from lessons_lib.language import language

# These time the fast solver and read files, so a page would fetch Python for nothing.
NEVER_LIVE = ("11-reproducing-the-paper", "12-your-own-data")


def _for_download(notebook: Any) -> dict[str, Any]:
    """The notebook with no outputs, and with nothing that its page does not show."""

    def only(mapping: Any, *keys: str) -> dict[str, Any]:
        return {key: mapping[key] for key in keys if key in mapping}

    cells: list[dict[str, Any]] = [
        only(cell, "cell_type", "id", "source", "attachments")
        | {"metadata": only(cell.metadata, "tags", "slideshow", "jupyter")}
        | ({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})
        for cell in notebook.cells
        if cell.cell_type != "raw"
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}


def live_data(notebook: Any, name: str, root: str) -> dict[str, Any]:
    """What web/ knows of a run notebook. `root` leads to the front page, where it is ""."""
    cells = [] if name in NEVER_LIVE else plan(notebook, language())
    return {
        "name": name,
        "language": language(),
        "cells": cells,
        "live": any(cell["part"] is None and not cell["setsUp"] for cell in cells),
        "notebook": _for_download(notebook) if root else None,
        "runtime": f"{root}{runtime.FOLDER}/",
        "pieces": {role: list(scripts) for role, scripts in runtime.pieces().items()},
        "worker": assets.read("live/web/worker.js"),
        "words": page_words(),
    }
