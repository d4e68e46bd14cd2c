"""The code cells of each release's notebooks, which students keep, run on the present library."""

import json
from pathlib import Path

import numpy as np
import pytest

from lessons_lib.views.demo import Demo

LESSONS = {
    f"{path.parent.name}/{lesson}": cells
    for path in sorted(Path(__file__).parent.glob("*/cells.json"))
    for lesson, cells in json.loads(path.read_text(encoding="utf-8")).items()
}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_cell_runs_and_every_widget_draws(lesson, monkeypatch, tmp_path):
    demos, make = [], Demo.__init__

    def make_and_keep(demo, *arguments, **controls):
        make(demo, *arguments, **controls)
        demos.append(demo)

    monkeypatch.setattr(Demo, "__init__", make_and_keep)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    with np.printoptions():
        for cell in LESSONS[lesson]:
            exec(cell, namespace)
    assert demos
    assert [demo.error for demo in demos if demo.error or not demo.scene.panels] == []
