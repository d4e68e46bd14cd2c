"""The teacher's notebook, with her own files named in it, under Run All and Run All again."""

import json
import shutil

import pytest

from lessons_lib.classroom.homework.example import example_answers, example_roster
from tools.build import NOTEBOOKS, assemble


@pytest.mark.slow
def test_run_all_twice(tmp_path, monkeypatch, capsys, sheets):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lessons_lib.views.begin", lambda language: None)
    cells = assemble(NOTEBOOKS / "src" / "14-for-teachers.md", "en").cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")

    shutil.move(example_roster(tmp_path, 3), "my class.csv")
    code = code.replace('roster = r""', 'roster = r"my class.csv"')
    exec(code, {})
    key = json.loads((tmp_path / "homework-1/teacher/key.json").read_bytes())

    shutil.move(example_answers("homework-1"), "answers.csv")
    exec(code.replace('answers = r""', 'answers = r"answers.csv"'), {})
    assert json.loads((tmp_path / "homework-1/teacher/key.json").read_bytes()) == key
    assert [row[3] for row in sheets("homework-1/teacher/marks.xlsx")["Marks"]] == [30, 30, 30]
    example = [row[3] for row in sheets("homework-example/teacher/marks.xlsx")["Marks"]]
    assert example[:3] == [30] * 3 and max(example[3:5]) < 30 and example[5:] == [None] * 3
    assert "Marked: 3 of 3" in capsys.readouterr().out and not list(tmp_path.rglob("* (2)*"))
