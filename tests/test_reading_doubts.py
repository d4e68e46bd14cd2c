"""Where a file can be read in two ways the reader asks, and each of its answers settles it."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

from lessons_lib import read_dataset
from lessons_lib.datasets.reading import Doubt


def read(text, **options):
    return read_dataset(text.encode(), **options)


def answers(text, **options):
    """What each answer to the reader's doubt gives, by its option and value."""
    with pytest.raises(Doubt) as caught:
        read(text, **options)
    doubt = pickle.loads(pickle.dumps(caught.value))
    assert "=" not in doubt.question
    assert all(f"{option}={value!r}" in str(doubt) for option, value in doubt.answers)
    return {(option, str(value)): {option: value} for option, value in doubt.answers}


def noise(heading, values):
    """A column beside noise that is sorted by class."""
    n, rng = len(values), np.random.default_rng(0)
    rows = [f"{v},{rng.normal():.3f},{int(i < n / 2)}\n" for i, v in enumerate(values)]
    return ("" if heading is None else f"{heading},x,class\n") + "".join(rows)


@pytest.mark.parametrize("name", ["y", "类别", "type", "category", "分类", "Class label"])
def test_a_label_that_comes_first_is_never_passed_over(name, language):
    text = f"{name},x1,x2\n1,3,3\n1,4,3\n-1,1,1\n-1,0,1\n"
    first, *_ = answers(text).values()
    assert read(text, **first).y.tolist() == [1, 1, -1, -1]
    clear = f"{name},sex,x\n1,m,0.5\n1,f,3.5\n-1,m,1.5\n-1,f,0.7\n"
    assert read(clear).y.tolist() == [1, 1, -1, -1]


def test_signs_that_come_first_with_no_header_are_asked_about():
    assert ("label", "col1") in answers("1,3,3\n1,4,3\n-1,1,1\n-1,0,1\n")


def test_a_first_column_that_sorts_the_rows_is_asked_about():
    rows = [f"{'是否'[i // 8]},{i / 7},{'青乌白'[i % 3]}\n" for i in range(16)]
    assert ("label", "好瓜") in answers("好瓜,密度,色泽\n" + "".join(rows))


def test_zeros_and_ones_before_a_category_are_asked_about():
    assert ("label", "Survived") in answers("Survived,age,port\n0,3,S\n1,8,C\n1,4,S\n0,9,C\n")


def table(first, last, header=True, shift=0):
    """Two columns of few values, in no order, around a size that `shift` ties to the first."""
    rng = np.random.default_rng(0)
    codes = rng.integers(len(first), size=60)
    columns = {"p": np.take(first, codes), "size": (rng.normal(size=60) + shift * codes).round(2)}
    return pd.DataFrame(columns | {"q": rng.choice(last, 60)}).to_csv(index=False, header=header)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "first, last, shift",
    [
        (["是", "否"], [*"青乌白"], 0),
        (["过", "挂"], ["男", "女"], 0),
        ([1, 2], [0, 1, 2], 0),
        ([2, 4], [0, 1], 0),
        ([*"ABC"], range(18, 24), 0),
        ([1, 2, 3], [0, 1], 3),
    ],
)
def test_a_first_label_under_an_unknown_heading_shows_in_its_values(first, last, shift, header):
    offered, _ = answers(table(first, last, header, shift))
    assert offered == ("label", "p" if header else "col1")


def test_a_label_before_a_last_column_of_ages_is_asked_about():
    rows = [f"{i / 7},{'是否'[i % 2]},{18 + i % 5}\n" for i in range(20)]
    assert ("label", "过关") in answers("分,过关,年龄\n" + "".join(rows))


@pytest.mark.parametrize(
    "text",
    [
        table([*"青乌白"], ["是", "否"]),
        table(["a", "b"], [-1, 1]),
        table([0, 1], ["g", "b"], header=False),
        table(["男", "女"], ["是", "否"]).replace("p,", "性别,"),
        table([0, 1], [0, 1]).replace("p,", "x1,"),
    ],
    ids=["colours", "signs last", "no header", "sex", "numbered"],
)
def test_an_ordinary_first_column_is_no_rival(text):
    assert list(map(str, read(text).y)) == [line.split(",")[-1] for line in text.split()[-60:]]


@pytest.mark.parametrize("head", ["p,size,性别", "p,size,Sex", "组别,size,q"])
def test_three_classes_before_a_last_column_of_two_are_asked_about_by_their_headings(head):
    offered, _ = answers(table([*"ABC"], ["男", "女"]).replace("p,size,q", head))
    assert offered == ("label", head.split(",")[0])


def test_a_coordinate_called_y_is_no_label():
    assert read("x,y,ripe\n3,3,a\n4,3,a\n1,1,b\n0,1,b\n").feature_names == ["x", "y"]


RISING = 2_023_000 + np.cumsum(np.random.default_rng(0).integers(1, 90, 60))


@pytest.mark.parametrize("heading", ["学生ID", "样本号", "userid", "StudentNo", "病历号", "", None])
@pytest.mark.parametrize("values", [RISING, RISING[::-1], np.repeat(RISING[:20], 3), range(1, 61)])
def test_rising_codes_are_left_out_with_a_note(heading, values):
    data = read(noise(heading, values))
    assert data.X.shape == (60, 1) and "Left out (ids" in " ".join(data.notes)


@pytest.mark.parametrize(
    "heading, values",
    [
        ("hours", range(1, 11)),
        ("Matrikel", RISING),
        ("Matrikel", np.random.default_rng(0).permutation(RISING)),
        ("档案", RISING[:6]),
        ("melon", np.random.default_rng(0).permutation(40)),
        (None, RISING - 2_022_000),
        ("patient", np.repeat(range(20), 3)),
        ("contact", np.random.default_rng(0).integers(13 * 10**9, 19 * 10**9, 60)),
    ],
)
def test_values_that_may_be_an_id_are_asked_about(heading, values):
    text = noise(heading, values)
    drop, keep = answers(text).values()
    assert read(text, **drop).X.shape[1] == 1
    assert read(text, **keep).X[:, 0].tolist() == list(values)


def test_digits_too_many_to_be_a_measurement_are_an_id():
    cards = [f"11010119900101{i:04}" for i in range(30)]
    assert read(noise("card", cards)).file.ids["card"].tolist() == cards
    assert read(noise("atoms", ["6.02e23", "1.2e24", "3e23"] * 10)).X.shape == (30, 2)


def test_the_names_of_three_points_are_no_features():
    assert read("点,p,q,y\nA,3,3,1\nB,4,3,1\nC,1,1,-1\n").X.tolist() == [[3, 3], [4, 3], [1, 1]]


def test_numbered_names_that_stand_together_are_asked_about():
    assert ("drop", "['who']") in answers(noise("who", [f"P{i // 3}" for i in range(60)]))


def test_codes_are_asked_about_as_the_only_feature():
    assert answers("who,class\n" + "".join(f"{v},{i // 30}\n" for i, v in enumerate(RISING)))


@pytest.mark.parametrize("head", ["0,1,2", "V1,V2,V3"])
def test_headings_that_a_program_made_up_tell_nothing(head):
    assert read(f"{head}\n{noise(None, range(1, 18))}").X.shape == (17, 1)


@pytest.mark.parametrize(
    "values",
    [
        [3, 4, 1, 2, 5, 0, 6, 7],
        np.tile(range(1, 13), 5),
        np.sort(np.random.default_rng(0).integers(18, 40, 60)),
        np.random.default_rng(0).integers(20_000, 900_000, 60),
    ],
)
@pytest.mark.parametrize("heading", ["x1", None])
def test_whole_measurements_are_features(heading, values):
    assert read(noise(heading, values)).X[:, 0].tolist() == list(values)


@pytest.mark.parametrize(
    "form",
    [
        "{}kg",
        "1米{}",
        "{}h30m",
        "RMB{}",
        "{}岁",
        "第{}名",
        "¥{}",
        "{} kg/m2",
        "{}/80",
        "{}±2",
        "<{}.5",
        "USD {}",
    ],
)
@pytest.mark.parametrize("kinds", [3, 30])
def test_amounts_with_units_are_not_coded_unasked(form, kinds):
    text = noise("w", [form.format(50 + i % kinds) for i in range(30)])
    keep, drop = answers(text).values()
    assert (read(text, **keep).X.shape[1], read(text, **drop).X.shape[1]) == (kinds + 1, 1)


@pytest.mark.parametrize("words", [["1st", "2nd", "3rd"], ["1班", "2班"], ["10-19", "20-29"]])
def test_ranks_and_ranges_are_categories(words):
    assert read(noise("w", words * 6)).X.shape[1] == len(words) + 1


def test_numbered_words_that_all_differ_are_names():
    assert read(noise("melon", [f"{i}号" for i in range(30)])).feature_names == ["x"]


def test_fortrans_exponents_are_numbers():
    assert read("1.0D+00,a\n2.5D-01,b\n3.0d+01,a\n").X.ravel().tolist() == [1, 0.25, 30]


@pytest.mark.parametrize(
    "text",
    [
        "x1,3,4,1\nx2,3,3,1\ny,1,1,-1\n",
        "类别,1,1,-1\nx1,3,4,1\nx2,3,3,1\n",
        ",p,q,r\nx1,3,4,1\nx2,3,3,1\nripe,1,1,-1\n",
        "x1 3 4 1\nx2 3 3 1\n好瓜 1 1 -1\n",
    ],
)
@pytest.mark.parametrize("spreadsheet", [False, True])
def test_a_table_on_its_side(text, spreadsheet):
    content = text.encode()
    if spreadsheet:
        rows = [line.replace(" ", ",").split(",") for line in text.splitlines()]
        pd.DataFrame(rows).to_excel(file := io.BytesIO(), header=False, index=False)
        content = file.getvalue()
    with pytest.raises(
        Doubt, match='(?s)on its side: the row "(y|类别|ripe|好瓜)".*transpose=True'
    ):
        read_dataset(content)
    data = read_dataset(content, transpose=True, label=0 if "类别" in text else -1)
    assert (data.X.tolist(), data.y.tolist()) == ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


@pytest.mark.parametrize(
    "text",
    [
        "x1,3,1\nx2,3,1\ny,1,-1\n",
        "good,0,1,1,0,1\na,1,2,3,4,6\nb,5,3,1,2,2\n",
        "长,3,4,1,2,5,6\n宽,3,3,1,2,2,1\n品种,a,a,b,b,c,c\n",
        "3,4,1,0,2,5\n3,3,1,1,0,5\n1,1,-1,-1,-1,1\n",
    ],
)
def test_other_tables_on_their_side(text):
    assert ("transpose", "True") in answers(text)


def test_named_rows_stand_upright():
    text = "Ann,3,4,2,a\nBob,3,5,1,b\nCy,1,2,7,a\nDi,1,1,1,b\n"
    assert read(text, transpose=False).X.shape == (4, 3)
    assert read("who,p,q,r,class\n" + text).X.shape == (4, 3)


def test_losing_over_a_quarter_of_the_rows_needs_a_choice(language):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100, 12)).round(3)).add_prefix("x")
    frame = frame.mask(rng.random(frame.shape) < 0.15)
    text = frame.assign(y=[0, 1] * 50).to_csv(index=False)
    fill, drop = answers(text).values()
    data = read(text, **fill)
    np.testing.assert_allclose(data.X, frame.fillna(frame.mean()))
    np.testing.assert_array_equal(data.with_gaps(), frame)
    np.testing.assert_array_equal(read(text, **drop).X, frame.dropna())
    with pytest.raises(ValueError, match="missing must be"):
        read(text, missing="mean")


def test_a_missing_category_is_none_of_them():
    data = read("c,y\nred,a\n,b\nblue,b\nred,\n", missing="fill")
    assert (data.X.tolist(), data.y.tolist()) == ([[0, 1], [0, 0], [1, 0]], [*"abb"])


def test_a_word_among_numbers_may_mean_missing():
    text = noise("mark", [61, 75, "缺考", 88, 75, 90, 52, 47])
    blank, drop = answers(text).values()
    assert read(text, **blank).X[:, 0].tolist() == [61, 75, 88, 75, 90, 52, 47]
    assert read(text, **drop).X.shape == (8, 1)


def test_the_decimal_mark_can_be_named():
    text = "x;y\n1,234;a\n500;b\n600;a\n"
    point, comma, _ = answers(text).values()
    assert (read(text, **point).X[0, 0], read(text, **comma).X[0, 0]) == (1234, 1.234)
