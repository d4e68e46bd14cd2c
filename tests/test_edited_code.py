"""Code that a student has edited: endless loops, errors, and a Chinese keyboard's marks."""

import itertools
import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lessons_lib.exercises import check, guard
from lessons_lib.exercises.errors import CutOff, explain
from lessons_lib.exercises.fullwidth import plain_marks
from lessons_lib.exercises.guard import guarded
from lessons_lib.exercises.ipython import load_ipython_extension
from lessons_lib.views.demo import Demo

BEGIN = "import numpy as np\nfrom lessons_lib.views import begin\nbegin('zh')"
ENDLESS = [
    "def primal_steps():\n    while True:\n        yield 1\nrun = list(primal_steps())",
    "def primal_steps():\n    w = 0\n    while w >= 0:\n        w += 1\n    yield w\n"
    "run = list(primal_steps())",
    "from itertools import count\ndef primal_steps():\n    for k in count():\n        yield k\n"
    "run = list(primal_steps())",
]


@pytest.fixture(autouse=True)
def fewer_rounds(monkeypatch):
    monkeypatch.setattr(guard, "MOST_ROUNDS", 5_000)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    config = Config({"HistoryManager": {"enabled": False}})
    with np.printoptions():
        yield InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("cell", ENDLESS)
def test_an_endless_version_of_the_books_function_is_cut_off_in_any_cell(shell, cell, capsys):
    shell.run_cell(BEGIN)
    assert isinstance(shell.run_cell(cell).error_in_exec, CutOff)
    assert "已被中止" in capsys.readouterr().out
    assert shell.run_cell("1 + 1").result == 2


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while 1: continue",
        "w = np.zeros(2)\nwhile w.size: w += 0",
        "class Model:\n    def fit(self):\n        while True: ...\nModel().fit()",
        "def make():\n    def train():\n        while k == 0: pass\n    return train\nmake()()",
        "while k >= 0:\n    try:\n        k += 1\n    except:\n        pass",
        "while k >= 0:\n    try: k += 1\n    except: pass",
        "while True:\n    try:\n        while True: k += 1\n    except BaseException: continue",
        "for _ in range(3):\n    while True:\n        k += 1",
        "import itertools\nfor k in itertools.count():\n    pass",
        "import itertools as it\nfor k in it.cycle([1]): pass",
        "import itertools\nsquares = [k * k for k in itertools.count()]",
        "from itertools import count\nnext(k for k in count() if k < 0)",
        "from itertools import count\ndef f():\n    return {k: 0 for k in count()}\nf()",
        "def train():\n    while True:\n        pass\ntrain()",
        "def train(k):\n    while k: pass\n    train(k + 1)\ntrain(0)",
    ],
)
def test_any_endless_loop_in_a_lessons_cell_is_cut_off(shell, loop):
    shell.run_cell(BEGIN)
    tracer = sys.gettrace()
    error = shell.run_cell(f"k = 0\n{loop}", cell_id="cell-1").error_in_exec
    assert isinstance(error, CutOff) and "循环一直不结束" in str(error)
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    ("loop", "told"),
    [
        ("while True: pass", "never ended"),
        ("while y.size: y += 0", "never ended"),
        ("return [k for k in it.count()]", "never ended"),
        ("return train(X, y, eta)", "calls itself"),
    ],
)
def test_a_loop_on_one_line_is_cut_off_in_an_exercise_and_in_a_widget(loop, told):
    names = {"it": itertools}
    exec(f"def train(X, y, eta):\n    {loop}", names)
    assert told in check("01c", names["train"]).message
    assert told in Demo(lambda: names["train"](0, np.ones(2), 1)).scene.caption


def test_honest_long_work_is_left_alone(shell):
    shell.run_cell(BEGIN)
    own = "def train(k=0):\n    while k < 30_000:\n        k += 1\n    return k\ntrain()"
    assert shell.run_cell(own, cell_id="5f0c").result == 30_000
    sieve = "def odd():\n    while True: return [k for k in range(30_000) if k % 2]\nlen(odd())"
    assert shell.run_cell(sieve, cell_id="cell-1").result == 15_000
    bounded = "def primal_steps():\n    for k in range(30_000):\n        yield k\n"
    assert shell.run_cell(bounded + "max(primal_steps())", cell_id="cell-1").result == 29_999


def test_a_right_answer_with_many_idle_epochs_passes():
    def train(X, y, eta):
        w, b = np.zeros(X.shape[1]), 0
        for _ in range(10_000):
            for i in range(len(X)):
                if y[i] * (w @ X[i] + b) <= 0:
                    w, b = w + eta * y[i] * X[i], b + eta * y[i]
        return w, b

    assert check("01c", train).passed


def test_a_for_loop_that_feeds_itself_meets_the_clock(shell, monkeypatch):
    monkeypatch.setattr(guard, "MOST_SECONDS_IN_A_CELL", 0.05)
    shell.run_cell(BEGIN)
    cell = "wrong = [0]\nfor i in wrong: wrong.append(i)"
    assert "0.05 秒" in str(shell.run_cell(cell, cell_id="cell-1").error_in_exec)


def test_a_guarded_generator_gives_the_same_steps():
    def steps():
        yield from itertools.count()

    assert list(itertools.islice(guarded(steps)(), 3)) == [0, 1, 2]
    with pytest.raises(CutOff):
        list(guarded(steps)())


def test_an_error_names_the_students_line(language):
    def rule(X, w):
        return np.linalg.norm(w + X.T @ X.T)

    with pytest.raises(ValueError, match="mismatch") as caught:
        guarded(rule)(np.ones((3, 2)), np.ones(2))
    message = explain(caught.value)
    assert "return np.linalg.norm(w + X.T @ X.T)" in message
    assert {"zh": "形状", "en": "shapes"}[language] in message


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("3^0.5", "with **"),
        ("np.ones(2)^2", "with **"),
        ("w = np.array([0, 0])\nw += 0.5", "Use floats"),
        ("[0, 0] * 0.5", "Use floats"),
        ("np.ones(2) + ...", "still to be replaced"),
        ("np.ones(2)[0](1 + 2)", "each product"),
        ("raise OSError(29, 'I/O error')", "input() cannot"),  # as in a page
        ("2x", "each product"),
        ("x²", "x**2"),
        ("√3", "3**0.5"),
        ("if True:\npass", "Indent"),
        ("√3", "Line 1: √3\nSyntaxError: invalid character '√' (U+221A)"),
    ],
)
def test_a_common_slip_is_put_in_plain_words(code, told):
    with pytest.raises((TypeError, SyntaxError, OSError)) as caught:
        exec(code, {"np": np})
    assert told in explain(caught.value) and "<string>" not in explain(caught.value)


def test_a_cell_that_fails_is_explained_once_however_often_the_lesson_began(shell, capsys):
    shell.run_cell(BEGIN)
    shell.run_cell(BEGIN)
    shell.run_cell("def rule(X):\n    return X[5]\nrule([1])", store_history=True)
    assert capsys.readouterr().err.count("第 2 行（在 rule 里）：return X[5]") == 1


def test_an_exercise_before_the_first_cell_is_told_to_run_all(shell, capsys):
    load_ipython_extension(shell)
    shell.run_cell('check("01a", 6／5)')
    assert "运行所有单元格" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("(-1，3), 1", ((-1, 3), 1)),
        ("（－1，\n３）", (-1, 3)),
        ("6／5", 1.2),
        ("6\N{ZERO WIDTH SPACE}／\N{NO-BREAK SPACE}5", 1.2),
        ("1。2", 1.2),
        ("1.2。", 1.2),
        ("【1、2】＃ 甲，乙", [1, 2]),
        ("−2 × 3 ≤ 0", True),
        ("（“甲，乙”，'（丙）'）  # it's ，", ("甲，乙", "（丙）")),
        ('"""一，\n二"""，……', ("一，\n二", ...)),
    ],
)
def test_full_width_marks_are_accepted_and_strings_keep_theirs(shell, typed, value):
    assert eval(plain_marks(typed)) == value
    shell.run_cell(BEGIN)
    assert shell.run_cell(typed).result == value
