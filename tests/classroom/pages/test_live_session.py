"""The page's cell runner, on this Python."""

import json

import pytest
from bs4 import BeautifulSoup

from lessons_lib.classroom.pages.live.session import Session

WIDGET = """
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Scene
Demo(lambda k: Scene([], f"{f(k)}"), k=Slider("k", [1, 2, 3], 1))
"""


class Page:
    def __init__(self, *sources):
        self.session = Session("en")
        self.replies = [self.run(cell, source) for cell, source in enumerate(sources)]

    def ask(self, **message):
        return json.loads(self.session.answer(json.dumps(message)))

    def run(self, cell, source, lost=()):
        return self.ask(cell=cell, source=source, edited=True, lost=lost)

    def texts(self, cell, source):
        outputs = self.run(cell, source)["outputs"]
        return [BeautifulSoup(output["html"], "html.parser").get_text() for output in outputs]


@pytest.mark.parametrize(
    "source, texts",
    [
        ("print(1); print(2)\n3", ["1\n2\n", "3"]),
        ("3;", []),
        ("None", []),
        ("# nothing", []),
        ("print(1)\ndisplay('a', 2)\nprint(3)", ["1\n", "'a'", "2", "3\n"]),
        ("print('<b>&amp;</b>')", ["<b>&amp;</b>\n"]),
        ("max（1，2）", ["2"]),
        ("from lessons_lib.views import Table\nTable(['<i>'], [[0.5]])", ["<i>0.5"]),
    ],
)
def test_outputs_come_in_order_and_text_stays_text(source, texts):
    assert Page().texts(0, source) == texts


def test_markdown_keeps_its_formulas_for_the_page():
    source = "class Working:\n    def _repr_markdown_(self): return '**so** $a_1 < b_1$'\nWorking()"
    (output,) = Page().run(0, source)["outputs"]
    html = BeautifulSoup(output["html"], "html.parser")
    assert (html.strong.text, html.select_one(".tex").text) == ("so", "a_1 < b_1")


@pytest.mark.parametrize(
    "source, words",
    [
        ("a = 1\nb = a / 0", "Line 2: b = a / 0"),
        ("a = 1\nb = (", "SyntaxError"),
        ("while True:\n    a = 1", "never ended"),
        ("raise SystemExit", "SystemExit"),
        ("import no_such_library", "download the notebook"),
        ("class A:\n    def __repr__(self): return 1 / 0\nA()", "ZeroDivisionError"),
    ],
)
def test_an_error_is_explained(source, words):
    assert words in Page().texts(0, source)[-1]


def test_a_flood_of_output_is_cut_short():
    reply = Page().run(0, "for k in range(5000):\n    print('x' * 100)\n    if k > 999: display(k)")
    assert len(json.dumps(reply)) < 100_000


def test_a_cell_sees_only_what_lies_above_it():
    page = Page("X = 1", "X", "X = 2; below = 3")
    assert page.texts(1, "X") == ["1"]
    assert "NameError" in page.texts(1, "below")[0]
    assert page.texts(3, "X") == ["2"]


def test_a_name_goes_with_the_line_that_made_it():
    page = Page("a = 1; b = 2", "b")
    assert page.run(0, "a = 1")["stale"] == [1]
    assert "NameError" in page.texts(1, "b")[0]


def test_a_slip_leaves_the_cells_below_working():
    page = Page("def f(): return 1", "f()")
    assert page.run(0, "def f(: return 2")["stale"] == []
    assert page.texts(1, "f()") == ["1"]


def test_an_older_value_never_stands_in_for_one_that_could_not_be_made():
    page = Page("X = 1; Y = 1", "X = 1 / 0")
    page.run(2, "", lost=["Y"])
    assert "NameError" in page.texts(3, "X")[0] and "NameError" in page.texts(3, "Y")[0]


@pytest.mark.parametrize(
    "sources, edit, stale",
    [
        (["a = 1", "b = a", "c = 2", "a + c"], (0, "a = 2"), [1, 3]),
        (["a = 1", "a = 5", "a"], (0, "a = 2"), []),
        (["a = 1", "def f(a): return a", "f(3)"], (0, "a = 2"), []),
        (["def f(): return g", "g = 1", "f()"], (1, "g = 2"), [2]),
        (["rows = [0]", "pass", "rows"], (1, "rows[0] = 1"), [2]),
        (["rows = [0]", "pass", "rows"], (1, "rows.append(1)"), [2]),
        (["rows = [0]", "pass", "rows"], (1, "rows += [1]"), [2]),
        (["import math", "math.pi"], (0, "import math"), []),
    ],
)
def test_only_the_cells_that_depend_on_an_edit_follow_it(sources, edit, stale):
    assert Page(*sources).run(*edit)["stale"] == stale


def test_a_widget_keeps_the_function_above_it():
    page = Page("def f(k): return 10 * k", WIDGET, "def f(k): return -1")
    (output,) = page.replies[1]["outputs"]
    film = page.ask(cell=1, demo=output["demo"], request={"type": "choose", "places": [2]})
    assert film["frames"]["0"]["caption"] == "30"


@pytest.mark.parametrize("answer, passed", [("6 / 5", True), ("7", False), ("...", False)])
def test_only_a_right_answer_earns_a_tick(answer, passed):
    source = f"from lessons_lib.exercises import check\ncheck('01a', {answer})"
    assert Page().run(0, source)["passed"] is passed


def test_a_working_comes_with_its_widget():
    source = "from lessons_lib.worked import solve\nsolve([(3, 3), (1, 1)], [1, -1], 'margin')"
    working, widget = Page().run(0, source)["outputs"]
    assert 'class="tex' in working["html"] and not widget["failed"]
