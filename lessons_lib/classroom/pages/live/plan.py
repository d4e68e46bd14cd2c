"""What a page must know of each code cell: whether it is live, and how to know it again."""

import ast
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from io import BytesIO
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from lessons_lib.classroom.pages.cells import EXERCISE, FROZEN, code_kind
from lessons_lib.classroom.pages.live import names, runtime
from lessons_lib.exercises.ipython import LESSON_CELL
from lessons_lib.language import tr

PATIENCE = 900  # seconds


def run_trial(job: dict[str, Any]) -> list[Any]:
    """What trial.py finds for each cell."""
    with tempfile.TemporaryDirectory() as scratch:
        library, empty = Path(scratch, "library"), Path(scratch, "empty")
        zipfile.ZipFile(BytesIO(runtime.library())).extractall(library)
        empty.mkdir()
        done = subprocess.run(
            [sys.executable, "-B", "-P", "-m", "lessons_lib.classroom.pages.live.trial"],
            input=json.dumps(job).encode(),
            capture_output=True,
            cwd=empty,
            env=os.environ | {"PYTHONPATH": str(library)},
            timeout=PATIENCE,
            check=True,
        )
    return json.loads(done.stdout.splitlines()[-1])


def raised_by(cell: Any) -> str:
    return next((o.ename for o in cell.outputs if o.output_type == "error"), "")


def parsed(source: str) -> ast.Module:
    """The cell's code, with IPython's own commands as calls that a page cannot make."""
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:
        return ast.parse("raise SyntaxError")


def label(cell: Any) -> str:
    """What is likely to stay when an author rewrites the cell, or puts others before it."""
    if exercise := EXERCISE.search(cell.source):
        return exercise[1]
    if not cell.id.startswith(LESSON_CELL):  # a lesson's ids change with its text; Jupyter's do not
        return cell.id
    tree = parsed(cell.source)
    if defined := [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]:
        return f"def {defined[0]}"
    code = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    calls = [node.value for node in tree.body[-1:] if isinstance(node, ast.Expr)]
    called = [ast.unparse(call.func) for call in calls if isinstance(call, ast.Call)]
    return " ".join([*sorted(names.set_by(code)), *called])


def only_shows(cell: Any) -> bool:
    """Whether the cell is one expression that shows a widget, so that no other waits for it."""
    body = parsed(cell.source).body
    shows = any(FROZEN in output.get("data", {}) for output in cell.outputs)
    return shows and len(body) == 1 and isinstance(body[0], ast.Expr)


def plan(notebook: Any, language: str) -> list[dict[str, Any]]:
    """The code cells of a notebook that has been run."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    tried = [{"source": ast.unparse(parsed(c.source)), "raises": raised_by(c)} for c in cells]
    job = {"language": language, "packages": runtime.PACKAGES, "cells": tried}
    try:
        parts = run_trial(job) if cells else []
    except subprocess.SubprocessError as error:
        warning = tr("这个笔记本无法在网页里运行：", "This notebook cannot run in a page: ")
        print(warning, error, (getattr(error, "stderr", b"") or b"")[-500:], file=sys.stderr)
        parts = [{"source": "", "lost": []}] * len(cells)
    labels = [label(cell) for cell in cells]
    uses = Counter(labels)
    return [
        {
            "id": cell.id,
            "original": cell.source.replace("\r\n", "\n"),  # as an editor gives it back
            "label": name if uses[name] == 1 else "",
            "raises": bool(raised_by(cell)),
            "onlyShows": only_shows(cell),
            "setsUp": code_kind(cell) == "setup",
            "part": part,  # None if the cell is live
        }
        for cell, name, part in zip(cells, labels, parts, strict=True)
    ]
