"""Python inside the pages.

At export: plan.py and trial.py find the live cells, and runtime.py writes the shared Python.
In the browser: web/ has the editors and the worker, in which session.py runs the cells.
"""

from functools import cache
from pathlib import Path
from typing import Any

from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.extras import Extras
from lessons_lib.classroom.pages.live import runtime
from lessons_lib.classroom.pages.live.plan import plan
from lessons_lib.classroom.pages.live.runtime import prepare, tidy
from lessons_lib.classroom.pages.live.words import words
from lessons_lib.views.render import canvas

__all__ = ["extras", "prepare", "tidy"]

WEB = Path(__file__).parent / "web"
PARTS = ("dom", "store", "python", "widgets", "editor", "cell", "runner", "download", "main")
# These time the fast solver and read files, so a page would fetch Python for nothing.
NEVER_LIVE = ("11-reproducing-the-paper", "12-your-own-data")
# The page's own script may load the runtime, and start a worker. Nothing may connect anywhere.
POLICY = ("script-src 'strict-dynamic' 'wasm-unsafe-eval'", "worker-src data:")


@cache
def _web(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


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


def extras(notebook: Any, name: str, language: str, root: str) -> Extras:
    """What makes a run notebook's page live. `root` leads to the front page, where it is ""."""
    cells = [] if name in NEVER_LIVE else plan(notebook, language)
    data = {
        "name": name,
        "language": language,
        "cells": cells,
        "live": any(cell["part"] is None and cell["worthRunning"] for cell in cells),
        "notebook": _for_download(notebook) if root else None,
        "runtime": f"{root}{runtime.FOLDER}/",
        "pieces": {role: list(scripts) for role, scripts in runtime.pieces().items()},
        "worker": _web("worker.js"),
        "words": words(),
    }
    editor_style = (assets.package("prism-code-editor") / "dist/layout.css").read_text("utf-8")
    scripts = [canvas.script(), assets.editor_script(), *(_web(f"{part}.js") for part in PARTS)]
    return Extras(
        styles=(canvas.style(), editor_style, _web("live.css")),
        data=(("live-data", data),),
        scripts=("\n".join(scripts),),
        policy=POLICY,
        licences=(
            ("prism-code-editor", assets.licence("prism-code-editor")),
            ("Pyodide, Python, NumPy", f"{runtime.FOLDER}/LICENSES.txt"),
        ),
    )
