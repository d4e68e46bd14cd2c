"""Which cells are live, and what the runtime holds."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from lessons_lib.classroom.pages.live import runtime
from lessons_lib.classroom.pages.live.plan import label, plan

pytestmark = pytest.mark.slow
WIDGET = """
from lessons_lib.views.controls import Choice
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Scene
def draw(name):
    return Scene([], __import__(name).__name__)
Demo(draw, name=Choice("", dict(a="math", b="{}", c="json")))
"""


def test_a_cell_is_live_as_far_as_it_needs_only_numpy_and_the_book(tmp_path):
    log, data = tmp_path / "log.txt", tmp_path / "data.txt"
    data.write_text("1 2")
    cells = {
        "import numpy as np, matplotlib.pyplot as plt\nnp.random.seed(0)": False,
        "from lessons_lib import Perceptron, datasets": False,
        "from lessons_lib.perceptron import primal_steps": True,
        "X, y = datasets.example_2_1()\nlist(primal_steps(X, y))": True,
        "plt.plot(X)": False,
        "X.sum()": True,
        "model = Perceptron().fit(X, y)": False,
        "model.coef_": False,
        "def own(model): return model\nown(1)": True,
        "model = 3\nmodel": True,
        "X = datasets.musk().X": False,
        "X.shape": False,
        "rows = []": True,
        "rows.append(Perceptron)": False,
        "len(rows)": False,
        "%time y = y + 1": False,
        "y": False,
        "import scipy": False,
        f"np.loadtxt({str(data)!r})": False,
        f"try:\n    open({str(log)!r}, 'a').write('again')\nexcept OSError:\n    pass": False,
        f"import os\nos.remove({str(data)!r})": False,
        WIDGET.format("re"): True,
        WIDGET.format("clarabel"): False,
        "1 / 0": True,
    }
    notebook = new_notebook(cells=[new_code_cell(source) for source in cells])
    notebook.cells[-1].outputs = [new_output("error", ename="ZeroDivisionError")]
    planned = plan(notebook, "en")
    assert {cell["original"]: cell["part"] is None for cell in planned} == cells
    assert planned[0]["part"] == {
        "source": "import numpy as np\nnp.random.seed(0)",
        "lost": ["plt"],
    }
    assert data.exists() and not log.exists()


@pytest.mark.parametrize(
    "old, new",
    [
        ("d = ...\ncheck('01a', d)", "# How far?\ndistance = ...\ncheck('01a', distance)"),
        ("def steps(X): pass", "import math\ndef steps(X, y): pass"),
        ("X = 1\nshow.replay(X)", "X = 2\nshow.replay(X, 3)"),
    ],
)
def test_a_rewritten_cell_is_known_again(old, new):
    labels = [label(new_code_cell(s, id=f"cell-{k}")) for k, s in enumerate([old, new, "z = 1"])]
    assert labels[0] == labels[1] != labels[2]


def test_the_runtime_is_small_and_old_pages_keep_theirs(tmp_path):
    runtime.prepare(tmp_path)
    folder = tmp_path / runtime.FOLDER
    assert sum(path.stat().st_size for path in folder.iterdir()) < 14e6
    assert "NumPy Developers" in (folder / "LICENSES.txt").read_text(encoding="utf-8")
    present = set(folder.iterdir())
    named, unnamed, hers = (folder / f"python-{c * 12}.js" for c in "abz")
    for path in (named, unnamed, hers):
        path.touch()
    (tmp_path / "old.html").write_text(named.name)
    runtime.delete_unused(tmp_path)
    assert set(folder.iterdir()) == present | {named, hers}
