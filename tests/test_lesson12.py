"""Lesson 12: the form with a student's files, and the claims of the prose."""

import csv
import errno
import html
import io
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.multiclass import OneVsOneClassifier

from lessons_lib import SVM, read_dataset
from lessons_lib.comparison import evaluate, methods, scores, split
from lessons_lib.experiment import run_experiment
from lessons_lib.views import lesson12 as show
from lessons_lib.views.lesson12.form import DataForm, NotReady

ROWS = "".join(f"{i * 37 % 101},{i % 7 + i % 2 * 5.5},{i % 5},{'好坏'[i % 2]}\n" for i in range(30))
FILE = ("size,a,b,kind\n" + ROWS).encode()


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
    form.act("drop", ["size"])
    form.act("positive", "坏")
    restarted = DataForm(tmp_path)
    restarted.refresh()
    for again in show.data_form(), restarted:
        data, positive, _ = again.confirmed()
        assert (data.feature_names, positive, len(data.y)) == (["a", "b"], "坏", 30)


def test_her_choices_outlive_a_wrong_file_and_hold_for_a_corrected_one_alone(form):
    upload(form, "a.csv", FILE)
    form.act("drop", ["size"])
    form.act("positive", "坏")
    upload(form, "photo.png", bytes(range(256)))
    form.act("example", 1)
    upload(form, "a.csv", FILE + FILE.splitlines(keepends=True)[1])
    data, positive, _ = form.confirmed()
    assert (len(data.y), data.feature_names, positive) == (31, ["a", "b"], "坏")
    upload(form, "b.csv", FILE)
    assert form.confirmed()[0].feature_names == ["size", "a", "b"]


@pytest.mark.parametrize("order", ["aBaBa", "aBBaa"])
def test_an_upload_that_she_has_replaced_does_not_mix_with_the_new_one(form, tmp_path, order):
    files = {"a": FILE.upper() * 2, "B": FILE}
    sent, most = dict.fromkeys(files, 0), len(FILE) * 3 // 4
    for name in order:
        about = {"file": f"{name}.csv", "size": len(files[name]), "start": sent[name]}
        form.act("upload", about, files[name][sent[name] :][:most])
        sent[name] += most
    assert form.confirmed()[0].name == "my-data/B.csv"
    assert [path.read_bytes() for path in tmp_path.glob("my-data/*.csv")] == [FILE]


def test_results_name_their_file_and_warn_when_the_form_moves_on(form):
    upload(form, "first.csv", FILE)
    results = run(form)
    page = show.table(results)
    assert "first.csv" in page.html and "old results" not in page.html
    upload(form, "second.csv", FILE)
    for view in page, show.table(results), show.save_button(results):
        assert "first.csv" in view.html and "old results" in view.html


@pytest.mark.parametrize(
    "name, value, message",
    [
        ("upload", {"file": "a.csv", "size": 0, "start": 0}, "no rows"),
        ("upload", {"file": "a.csv", "size": 10**9, "start": 0}, "Too large"),
        ("upload", {"file": "a.csv", "size": 50, "start": 0}, "not finished"),
        ("path", "missing.csv", "cannot be opened: there is no such file"),
        ("path", "~$a.xlsx", "cannot be opened: there is no such file"),
        ("drop", ["size", "a", "b", "kind"], "No column is left"),
    ],
)
def test_a_fault_stops_run_all_and_no_earlier_file_stands_in(form, name, value, message):
    upload(form, "a.csv", FILE)
    form.act(name, value)
    assert message in form.page.html
    with pytest.raises(NotReady, match=message):
        show.data_form().confirmed()
    form.act("example", 1)
    assert form.confirmed()[0].X.shape == (150, 2)


def test_the_form_resolves_an_unclear_label_and_a_typo(form):
    upload(form, "a.csv", b"p,q,typo,x\n" + b"a,0,1.o,0.5\nb,1,2,1.5\na,1,3,2.5\nb,0,4,3.5\n")
    assert "Which column is the label" in form.problem
    form.act("label", "p")
    assert "1.o" in form.problem
    form.act("drop", ["typo"])
    assert form.confirmed()[0].feature_names == ["q", "x"]


def test_nothing_is_overwritten_or_written_elsewhere(form, tmp_path):
    upload(form, "a-predictions.csv", b"mine")
    upload(form, "a.csv", b"mine too")
    upload(form, "../.choices.json", FILE)
    upload(form, "a.csv", FILE)
    form.act("path", f'"{tmp_path / "my-data" / "a (2).csv"}"')
    (tmp_path / "my-data" / "a (2)-predictions.csv").write_bytes(b"mine")
    show.save_button(run(form)).act("save", "predictions.csv")
    files = {path.name: path.read_bytes() for path in (tmp_path / "my-data").iterdir()}
    assert files["a-predictions.csv"] == files["a (2)-predictions.csv"] == b"mine"
    assert (files["a.csv"], files["a (2).csv"]) == (b"mine too", FILE)
    assert files["a (2)-predictions (2).csv"].count(b"\n") == 31
    assert [path.name for path in tmp_path.iterdir()] == ["my-data"]


@pytest.mark.parametrize("dropped", [[], ["size"], ["size", "$x_$"]])
def test_names_stay_text_and_every_picture_draws(form, dropped, language):
    text = "size,<b>a</b>,$x_$,<img src=x>\n" + ROWS.replace("好", "<i>").replace("坏", "$y_$")
    upload(form, "a.csv", text.encode())
    form.act("drop", dropped)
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


def answer(form, words):
    """Press the button of the form that has these words."""
    answers = form.page.html.partition('role="alert"')[2]
    [(option, value)] = re.findall(rf'name="(\w+)" value="([^"]*)">[^<]*{words}', answers)
    form.act(option, json.loads(html.unescape(value)))


def saved(page, ending):
    _, content = page.act("save", ending)
    assert content in [path.read_bytes() for path in Path("my-data").iterdir()]
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    "text, words, shape",
    [
        (FILE.decode().replace(",2.0,", ",缺考,", 1), "untick", (30, 2)),
        (FILE.decode().replace(",2.0,", ",缺考,", 1), "means missing", (29, 3)),
        (FILE.decode().replace(",1,", ",,").replace(",2,", ",,"), "fill", (30, 3)),
        ("x1,3,4,1,0\nx2,3,3,1,1\ny,1,1,-1,-1\n", "a column is a point", (4, 2)),
        ("hours,x,y\n" + "".join(f"{i},{i % 3},{i // 5}\n" for i in range(10)), "use it", (10, 2)),
        ("x;y\n1,234;a\n500;b\n600;a\n700;b\n", "mark is &quot;,", (4, 1)),
        ("type,x,z\na,1.5,0\nb,2,1\na,3,1\nb,4,0\n", "type", (4, 2)),
    ],
)
def test_a_doubt_becomes_buttons_and_its_answer_is_kept(form, tmp_path, text, words, shape):
    upload(form, "a.csv", text.encode())
    with pytest.raises(NotReady) as caught:
        form.confirmed()
    assert "=" not in str(caught.value) + form.page._repr_mimebundle_()[0]["text/plain"]
    answer(form, words)
    restarted = DataForm(tmp_path)
    restarted.refresh()
    assert form.confirmed()[0].X.shape == restarted.confirmed()[0].X.shape == shape


def test_what_0_2_0_stored_opens_whole(tmp_path):
    shutil.copytree(Path(__file__).parent / "files" / "stored-0.2.0", tmp_path / "my-data")
    form = DataForm(tmp_path)
    form.refresh()
    data, positive, negative = form.confirmed()
    assert (data.feature_names, len(data.y)) == (["成绩", "性别=女", "性别=男"], 18)
    assert (data.name, positive, negative) == ("my-data/班级.csv", "甲", "丙")


def test_a_public_export_shows_the_example(form, tmp_path, monkeypatch):
    upload(form, "private.csv", FILE)
    monkeypatch.setenv("HYPERPLANE_LESSONS_EXPORT", "public")
    exported = DataForm(tmp_path)
    exported.refresh()
    assert "breast" in exported.page.html and not re.search("private|好", exported.page.html)


def test_a_public_export_has_no_rows_of_a_file_read_in_code(form, monkeypatch):
    named = "姓名,a,b,c,kind\n" + "".join(f"学生{i},{row}\n" for i, row in enumerate(ROWS.split()))
    results = [evaluate("SVM", SVM().fit, split(read_dataset(named.encode(), drop="a"), "好"))]
    assert "学生0" in show.save_button(results).html
    monkeypatch.setenv("HYPERPLANE_LESSONS_EXPORT", "public")
    assert "学生0" not in show.save_button(results).html


def test_showing_the_form_again_changes_nothing_unless_the_file_has(form, tmp_path):
    upload(form, "a.csv", FILE)
    page = show.sizes(split(*form.confirmed()))
    assert show.data_form().page.html and "old results" not in page.html
    (tmp_path / "my-data" / "a.csv").write_bytes(FILE + "5,1,1,好\n".encode())
    assert len(show.data_form().confirmed()[0].y) == 31 and "old results" in page.html


def test_the_widgets_own_metadata_is_passed_on(form, monkeypatch):
    monkeypatch.setattr("anywidget._util.get_repr_metadata", lambda: {"colab": {}})
    assert "colab" in form._repr_mimebundle_()[1]


@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_every_row_of_a_sheet_with_gaps_is_predicted_in_order(form, missing):
    lines = [f"0{230100 + i},生{i},{i % 7 + i % 2 * 9},{i % 5},{'好坏'[i % 2]}" for i in range(40)]
    lines[3], lines[5], lines[8] = "0230103,生3,12,,坏", "0230105,生5,14,0,", ",,,,"
    upload(form, "a.csv", "\n".join(["学号,姓名,a,b,kind", *lines]).encode())
    form.act("missing", missing)
    rows = saved(show.save_button(run(form)), "predictions.csv")
    assert [[row["学号"], row["姓名"]] for row in rows] == [line.split(",")[:2] for line in lines]
    assert [row["linear SVM"] for row in rows] == [
        "" if i == 8 else "好坏"[i % 2] for i in range(40)
    ]
    assert (rows[5]["part"], rows[5]["label"], rows[8]["part"]) == ("no label", "", "no data")
    assert (rows[3]["part"] in ("train", "test")) == (missing == "fill")


def test_the_saved_file_scores_as_the_screen_does(form):
    form.act("example", 1)
    form.act("positive", "versicolor")
    results = run(form)
    rows = saved(show.save_button(results), "predictions.csv")
    tested = [row for row in rows if row["part"] == "test"]
    for result in results:
        right = [row[result.name] == row["label as scored"] for row in tested]
        assert np.mean(right) == pytest.approx(result.accuracy)
    form.act("negative", "virginica")
    rows = saved(show.save_button(run(form)), "predictions.csv")
    assert len(rows) == 150 and (rows[0]["part"], rows[0]["perceptron"]) == ("another class", "")


def test_all_the_classes_at_once(form):
    form.act("example", 1)
    parts = split(form.confirmed()[0])
    page = show.confusion([evaluate("pairs", OneVsOneClassifier(SVM()).fit, parts)])
    rows = [row for row in saved(page, "all-classes.csv") if row["part"] == "test"]
    counts = confusion_matrix([row["label"] for row in rows], [row["pairs"] for row in rows])
    assert re.findall(r"<td>(\d+)</td>", page.html) == list(map(str, counts.ravel()))
    assert counts.sum(axis=1).tolist() == [15] * 3 and counts.trace() >= 40


def test_a_report_has_means_and_spreads_and_is_saved_as_shown_with_its_datas_name(form):
    upload(form, "a_1 & 50%.csv", FILE)
    splits = [split(*form.confirmed(), seed=seed) for seed in range(3)]
    runs = run_experiment(
        lambda seed: splits[seed].in_order(),
        [len(splits[0].train)],
        {"SVM": SVM(gamma=1 / 3)},
        C=1,
        scoring="balanced_accuracy",
        shuffle=False,
    )
    alone = [evaluate("", SVM(gamma=1 / 3).fit, parts).balanced_accuracy for parts in splits]
    page = show.report(runs, splits[0])
    figure = f"{np.mean(alone):.3f} ± {np.std(alone, ddof=1):.3f}"
    row, foot = saved(page, "report.csv")
    assert figure in page.html and row["balanced accuracy"] == figure
    assert foot["method"].startswith("a_1 & 50%.csv: Mean")
    assert f'"{form.confirmed()[1]}" (+1) against' in foot["method"]
    name, latex = page.act("save", "report.tex")
    assert name == "a_1 & 50%-report.tex" and rb"\caption{a\_{}1 \&{} 50\%{}.csv: Mean" in latex
    assert rb"method & accuracy & balanced accuracy \\" in latex
    assert figure.replace("±", r"$\pm$").encode() in latex


def test_a_full_disk_is_named_and_leaves_no_half_file(form, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    upload(form, "a.csv", FILE)
    page = show.save_button(run(form))
    before = {path: path.read_bytes() for path in (tmp_path / "my-data").iterdir()}
    monkeypatch.setattr(Path, "replace", full)
    assert page.act("save", "predictions.csv")[1].count(b"\n") == 31
    assert "browser only" in page.html and "the disk is full" in page.html
    form.act("drop", ["size"])
    assert form.confirmed()[0].feature_names == ["a", "b"] and "not kept" in form.page.html
    upload(form, "b.csv", FILE)
    with pytest.raises(NotReady, match="the disk is full"):
        show.data_form().confirmed()
    assert before == {path: path.read_bytes() for path in (tmp_path / "my-data").iterdir()}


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
    words = caption(show.imbalance(), percent=2)
    assert "4,000 test points 80 are positive, and the SVM finds 0" in words


def test_class_weights_find_the_rare_class():
    words = caption(show.imbalance(weighted=True), percent=2, weights="balanced")
    found, alarms = map(int, re.findall(r"finds (\d+).*alarms: (\d+)", words)[0])
    assert (found, round(alarms, -2)) == (68, 900)


def test_the_numbers_worked_by_hand(form):
    y, guess = np.repeat([1, -1], [10, 90]), np.repeat([1, -1, 1, -1], [4, 6, 9, 81])
    assert scores(y, guess) == pytest.approx((0.85, 0.65))
    assert scores(y, -np.ones(100)) == pytest.approx((0.9, 0.5))
    n = len(split(*form.confirmed()).test)
    assert (n, round(100 * np.sqrt(0.95 * 0.05 / n), 1)) == (171, 1.7)
