"""Corrections reach a student's folder, and her own work stays as it is."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lessons_lib.classroom import lessons
from lessons_lib.classroom.lessons import DELIVERED, bundled, copy_lessons

OLD = json.loads(Path(__file__).with_name("lessons-0.2.0.json").read_bytes())
ZH, EN = OLD
BESIDE = ZH.replace(".ipynb", "-new.ipynb")


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Makes the package hold a further edition of lesson 00, which nobody has recorded."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    present = {f"{path.parent.name}/{path.name}": path for path in bundled()}
    monkeypatch.setattr(lessons, "bundled", lambda: [tmp_path / "package" / name for name in OLD])

    def edition(correction):
        for name in OLD:
            notebook = nbformat.read(present[name], 4)
            notebook.cells.append(new_markdown_cell(correction))
            (tmp_path / "package" / name).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(notebook, tmp_path / "package" / name)
        return {name: (tmp_path / "package" / name).read_bytes() for name in OLD}

    return edition


@pytest.fixture
def folder(tmp_path):
    """A folder as 0.2.0 made it."""
    for name, notebook in OLD.items():
        (tmp_path / "mine" / name).parent.mkdir(parents=True)
        nbformat.write(nbformat.from_dict(notebook), tmp_path / "mine" / name)
    return tmp_path / "mine"


def change(path, how):
    notebook = nbformat.read(path, 4)
    how(notebook.cells)
    nbformat.write(notebook, path)
    return path.read_bytes()


def add_a_note(cells):
    cells[0].source += "\n我的笔记"


def only_run(cells):
    code = next(cell for cell in cells if cell.cell_type == "code")
    code.outputs, code.execution_count = [new_output("stream", text="1")], 7
    code.metadata.update(editable=True, trusted=True, tags=code.metadata.get("tags", []))
    cells.append(new_code_cell(""))  # Shift+Enter in the last cell leaves one


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/*")}


@pytest.mark.parametrize(
    "edit",
    [
        add_a_note,
        list.pop,
        list.reverse,
        lambda cells: cells.append(new_code_cell("1")),
        lambda cells: cells[1].metadata.slideshow.update(slide_type="skip"),
        lambda cells: cells[1].metadata.update(tags=["mine"]),
    ],
)
def test_a_folder_of_0_2_0_with_one_edited_lesson_updated_twice(folder, publish, edit):
    hers = change(folder / ZH, edit)
    change(folder / EN, only_run)
    new = publish("A correction")
    expected = {ZH: hers, BESIDE: new[ZH], EN: new[EN]}

    report = copy_lessons(folder)
    assert contents(folder) == expected
    assert "Updated 1 " in report and Path(BESIDE).name in report
    report = copy_lessons(folder)
    assert contents(folder) == expected
    assert "Updated" not in report and "new edition" not in report


def test_a_new_edition_comes_once_whatever_she_does_with_it(folder, publish):
    change(folder / ZH, add_a_note)
    publish("A correction")
    copy_lessons(folder)
    for act in (lambda path: change(path, add_a_note), Path.unlink):
        act(folder / BESIDE)
        before = contents(folder)
        copy_lessons(folder)
        assert contents(folder) == before


def test_later_editions_replace_only_what_she_has_not_edited(folder, publish):
    hers = change(folder / ZH, add_a_note)
    for correction in ("first", "second"):
        new = publish(correction)
        copy_lessons(folder)
        assert contents(folder) == {ZH: hers, BESIDE: new[ZH], EN: new[EN]}
    also_hers = change(folder / BESIDE, add_a_note)
    new = publish("third")
    copy_lessons(folder)
    further = ZH.replace(".ipynb", "-new-2.ipynb")
    assert contents(folder) == {ZH: hers, BESIDE: also_hers, further: new[ZH], EN: new[EN]}


@pytest.mark.parametrize("record", [b"", b"[1]", b'{"editions": 3}', b"\xff"])
def test_a_damaged_record_or_lesson_loses_nothing(folder, publish, record):
    (folder / ZH).write_bytes(b'{"cells": [')
    new = publish("A correction")
    for _ in range(2):
        (folder / DELIVERED).write_bytes(record)
        copy_lessons(folder)
        assert contents(folder) == {ZH: b'{"cells": [', BESIDE: new[ZH], EN: new[EN]}
