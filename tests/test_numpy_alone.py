"""The book, and the widgets and exercises of lessons 00 to 10, run with the large libraries absent.

They run in a new process, where this file is the program.
"""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ABSENT = ["sklearn", "scipy", "numba", "pandas", "joblib", "clarabel", "matplotlib"]
NEED_AN_ESTIMATOR = ("show.histograms(", "show.large(", "show.batches(", "show.orders(")


@pytest.mark.slow
def test_the_book_and_every_widget_and_exercise():
    from tools.build import SOURCES, assemble

    lessons = {
        source.name[:2]: [c.source for c in assemble(source, "en").cells if c.cell_type == "code"]
        for source in SOURCES
        if source.name < "11"
    }
    run = subprocess.run(
        [sys.executable, "-X", "utf8", __file__],
        input=json.dumps(lessons).encode(),
        capture_output=True,
    )
    assert run.returncode == 0, run.stderr.decode(errors="replace")


def import_the_book():
    import lessons_lib.svm

    for package in lessons_lib, lessons_lib.svm:
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            if not (module.ispkg or module.name.endswith(("experiment", "comparison"))):
                import_module(module.name)


def run_lesson(number, cells):
    from lessons_lib.exercises import check, exercises_of
    from lessons_lib.views.demo import Demo

    demos, make, names = [], Demo.__init__, {}
    Demo.__init__ = lambda demo, *a, **k: (make(demo, *a, **k), demos.append(demo))[0]
    for cell in cells:
        try:
            exec(cell, names)
        except (ImportError, NameError):  # a cell that teaches an estimator, or follows one
            draws = "show." in cell and not any(call in cell for call in NEED_AN_ESTIMATOR)
            assert not draws and "check(" not in cell and "begin(" not in cell, cell
    Demo.__init__ = make
    assert demos, number
    for demo in demos:
        for name, choice in demo.choices.items():
            demo.choose(name, len(choice.options) - 1)
        assert not isinstance(demo.error, ImportError), (number, demo.title)
    for name, exercise in exercises_of(number).items():
        assert check(name, exercise.solution).passed, name


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[1])
    sys.modules.update(dict.fromkeys(ABSENT))
    import_the_book()
    for number, cells in json.load(sys.stdin).items():
        run_lesson(number, cells)
