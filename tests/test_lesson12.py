"""Lesson 12: the form with a student's files, and the claims of the prose."""

import re

import numpy as np
import pytest

from lessons_lib.comparison import evaluate, methods, scores, split
from lessons_lib.views import lesson12 as show
from lessons_lib.views.lesson12_form import DataForm, NotReady

ROWS = "".join(f"{i * 37 % 101},{i % 7 + i % 2 * 5.5},{i % 5},{'好坏'[i % 2]}\n" for i in range(30))
FILE = ("code,a,b,kind\n" + ROWS).encode()


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return show.data_form()


def upload(form, name, content, piece=100):
    for start in range(0, len(content) or 1, piece):
        about = {"file": name, "size": len(content), "start": start}
        form.act("upload", about, content[start : start + piece])


def run(form):
    parts = split(*form.confirmed())
    return [evaluate(name, fit, parts) for name, fit in show.progress(methods())]


def test_an_upload_and_its_choices_outlive_run_all_and_a_restart(form, tmp_path):
    upload(form, "瓜.csv", FILE)
    form.act("column0", False)
    form.act("positive", 0)
    restarted = DataForm(tmp_path)
    restarted.refresh()
    for again in show.data_form(), restarted:
        data, positive, _ = again.confirmed()
        assert (data.feature_names, positive, len(data.y)) == (["a", "b"], "坏", 30)


def test_results_name_their_file_and_warn_when_the_form_moves_on(form):
    upload(form, "first.csv", FILE)
    results = run(form)
    page = show.table(results)
    assert "first.csv" in page.html and "old results" not in page.html
    upload(form, "second.csv", FILE)
    for view in page, show.table(results), show.picture(results).children[0].children[0]:
        assert "first.csv" in view.html and "old results" in view.html


@pytest.mark.parametrize(
    "name, value, message",
    [
        ("upload", {"file": "a.csv", "size": 0, "start": 0}, "no rows"),
        ("upload", {"file": "a.csv", "size": 10**9, "start": 0}, "Too large"),
        ("upload", {"file": "a.csv", "size": 50, "start": 0}, "not finished"),
        ("path", "missing.csv", "cannot be opened"),
        ("ticks", "", "No column is left"),
    ],
)
def test_a_fault_stops_run_all_and_no_earlier_file_stands_in(form, name, value, message):
    upload(form, "a.csv", FILE)
    form.act(name, value)
    assert message in form.page.html
    with pytest.raises(NotReady, match=message):
        show.data_form().confirmed()
    form.act("example", "1")
    assert form.confirmed()[0].X.shape == (150, 2)


def test_the_form_resolves_an_unclear_label_and_a_typo(form):
    upload(form, "a.csv", b"p,q,typo,x\n" + b"a,0,1.o,0.5\nb,1,2,1.5\na,1,3,2.5\nb,0,4,3.5\n")
    assert "Which column is the label" in form.problem
    form.act("label", "0")
    assert "1.o" in form.problem
    form.act("column2", False)
    assert form.confirmed()[0].feature_names == ["q", "x"]


def test_nothing_is_overwritten_or_written_elsewhere(form, tmp_path):
    upload(form, "a-predictions.csv", b"mine")
    upload(form, "a.csv", b"mine too")
    upload(form, "../.choices.json", FILE)
    upload(form, "a.csv", FILE)
    form.act("path", f'"{tmp_path / "my-data" / "a (2).csv"}"')
    (tmp_path / "my-data" / "a (2)-predictions.csv").write_bytes(b"mine")
    show.save_button(run(form)).act("save", "")
    files = {path.name: path.read_bytes() for path in (tmp_path / "my-data").iterdir()}
    assert files["a-predictions.csv"] == files["a (2)-predictions.csv"] == b"mine"
    assert (files["a.csv"], files["a (2).csv"]) == (b"mine too", FILE)
    assert files["a (2)-predictions (2).csv"].count(b"\n") == 31
    assert [path.name for path in tmp_path.iterdir()] == ["my-data"]


@pytest.mark.parametrize("dropped", [[], [0], [0, 2]])
def test_names_stay_text_and_every_picture_draws(form, dropped, language):
    text = "code,<b>a</b>,$x_$,<img src=x>\n" + ROWS.replace("好", "<i>").replace("坏", "$y_$")
    upload(form, "a.csv", text.encode())
    for j in dropped:
        form.act(f"column{j}", False)
    results = run(form)
    pages = [
        form.page,
        show.sizes(results[0].parts),
        show.table(results),
        show.save_button(results),
    ]
    for page in pages:
        saved = page._repr_mimebundle_()[0]["text/html"]
        assert not re.search(r"<b>a|<i>|<img|\$[xy]_\$", saved + page.content)
    assert not re.search("<b>a|<i>|<img", form.page.html)
    complete = [page._repr_mimebundle_()[1]["complete"] for page in pages]
    assert complete == [False, True, True, False]  # only the form and the button need a kernel
    for demo in show.picture(results), show.figure_1(results):
        assert demo._repr_mimebundle_()[0]["image/png"]
        for name, choice in demo.choices.items():
            for place in range(len(choice.options)):
                demo.choose(name, place)
                assert demo.error is None


def caption(demo, **values):
    return demo.draw(**values).caption


def test_only_scaling_before_the_split_lets_a_test_point_turn_the_line():
    demo = show.leak()
    assert "by 0.0°" in caption(demo, everything=False, place=15)
    assert float(re.findall(r"by ([\d.]+)°", caption(demo, everything=True, place=15))[0]) > 30


def test_the_best_of_many_tries_is_luck():
    test, fresh = map(float, re.findall(r"([\d.]+)%", caption(show.peeking(), tries=100)))
    assert 67 <= test <= 73 and 47 <= fresh <= 53


def test_a_rare_class_is_never_found_at_98_percent():
    said = caption(show.imbalance(), percent=2)
    assert "4,000 test points 80 are positive, and the SVM finds 0" in said


def test_the_numbers_worked_by_hand(form):
    y, guess = np.repeat([1, -1], [10, 90]), np.repeat([1, -1, 1, -1], [4, 6, 9, 81])
    assert scores(y, guess) == pytest.approx((0.85, 0.65))
    assert scores(y, -np.ones(100)) == pytest.approx((0.9, 0.5))
    n = len(split(*form.confirmed()).test)
    assert (n, round(100 * np.sqrt(0.95 * 0.05 / n), 1)) == (171, 1.7)
