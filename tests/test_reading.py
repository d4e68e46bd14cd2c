"""What read_dataset decides about a table: its header, label, features and faults."""

import numpy as np
import pandas as pd
import pytest

from lessons_lib import language, read_dataset

ROWS = "1.5,20,yes\n-2.25,7,no\n0.5,11,yes\n4,3,no\n3.5,9,no\n"
X = [[1.5, 20], [-2.25, 7], [0.5, 11], [4, 3], [3.5, 9]]
Y = ["yes", "no", "yes", "no", "no"]


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setattr(language, "_language", "en")


def read(text, **options):
    return read_dataset(text.encode(), **options)


def notes(data):
    return " ".join(data.notes)


@pytest.mark.parametrize(
    "head, names",
    [
        ("", ["col1", "col2"]),
        ("a,b,c\n", ["a", "b"]),
        ("# a,b,c\n", ["a", "b"]),
        ("# made by hand\n# 9,9,no\n", ["col1", "col2"]),
        ("Melons of 2024\n", ["col1", "col2"]),
        ("Melons of 2024,,\n,,\na,b,c\n", ["a", "b"]),
        ("Exported,today\nRows,5\n\na,b,c\n", ["a", "b"]),
        ("sep=,\na,b,c\n", ["a", "b"]),
        ("size,size,\na,b,c\n", ["a", "b"]),
        ("a,b,c\ncm,kg,\n", ["a", "b"]),
        ("a,b,yes\n", ["a", "b"]),
        ("0,1,label\n", ["0", "1"]),
        ("0,1,2\n", ["0", "1"]),
        ("2019,2020,class\n", ["2019", "2020"]),
        ("a，b，c\n", ["a", "b"]),
        ("西瓜数据，第二版\na,b,c\n", ["a", "b"]),
        ("a,a,c\n", ["a", "a (2)"]),
        ('" a, cm ", b ,c\n', ["a, cm", "b"]),
    ],
)
def test_what_stands_above_the_data_is_never_data(head, names):
    data = read(head + ROWS)
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (X, Y, names)
    assert data.rows[0] == head.count("\n") + 1


@pytest.mark.parametrize("first", ["1.5,20,rare", "1,2,rare", "0,1,yes"])
def test_a_first_row_of_data_is_never_a_header(first):
    assert len(read(f"{first}\n{ROWS}").y) == 6


def test_the_header_of_a_table_of_words():
    words = "red,big,yes\nred,small,no\nblue,big,no\nblue,small,yes\n"
    assert len(read(words).y) == len(read("colour,size,yes\n" + words).y) == 4


def test_empty_rows_and_columns_and_a_total_keep_row_numbers_true():
    data = read(",a,,c,\n,1.5,,x,\n,,,,\n\n,2.5,,y,\n,?,,x,\n,3,,x,\nTotal,7,,,\n,,,,\n")
    assert data.X.tolist() == [[1.5], [2.5], [3]]
    assert data.rows.tolist() == [2, 5, 7]
    assert "1 of 4 rows (row 6)" in notes(data) and "summary: row 8" in notes(data)


@pytest.mark.parametrize("foot", ["合计,11,2\n平均,2,1\n", "\n注：自己量的\n", "Sum:,11,2\n"])
def test_summaries_and_notes_at_the_foot_are_no_points(foot):
    data = read("name,a,y\nA,1,1\nB,3,0\nC,2,1\nD,5,0\n" + foot)
    assert (data.X.ravel().tolist(), data.rows.tolist()) == ([1, 3, 2, 5], [2, 3, 4, 5])


@pytest.mark.parametrize(
    "cells, values",
    [
        (["0,5", "1,234", "7"], [0.5, 1.234, 7]),
        (["1.234,5", "1.234", "2,5"], [1234.5, 1234, 2.5]),
        (["1,234.5", "1,234", "2.5"], [1234.5, 1234, 2.5]),
        (["1\xa0234,5", "−2", "１２"], [1234.5, -2, 12]),
        (["1.234", "2.345", "3"], [1.234, 2.345, 3]),
        (["12.3%", "7%", "100%"], [0.123, 0.07, 1]),
        ([".5", " +1e2 ", "3."], [0.5, 100, 3]),
        (["TRUE", "False", "true"], [1, 0, 1]),
    ],
)
def test_spellings_of_numbers(cells, values):
    text = "x;y\n" + "".join(f"{cell};{y}\n" for cell, y in zip(cells, "aba", strict=True))
    assert read(text).X.ravel().tolist() == values


@pytest.mark.parametrize(
    "cells", [["1,234", "5", "6"], ["1.304", "870", "-125"], ["5,123", "4.9", "5.25"]]
)
def test_a_number_with_two_readings_is_refused(cells):
    text = "x;y\n" + "".join(f"{cell};{y}\n" for cell, y in zip(cells, "aba", strict=True))
    with pytest.raises(ValueError, match=f'Row 2, column 1 "x": "{cells[0]}" could be'):
        read(text)


@pytest.mark.parametrize("typo", ["1.o", "1..5", "abc", "1 5", "inf", "1e999", "3+", "2024-01-05"])
@pytest.mark.parametrize("head", ["", "a,b,c\n"])
@pytest.mark.parametrize("row", [0, 3, 299])
def test_a_typo_is_an_error_with_its_row_column_and_text(typo, head, row):
    lines = [f"{i / 2},{i % 3},{i % 2}" for i in range(300)]
    lines[row] = f"0.5,{typo},1"
    with pytest.raises(ValueError) as error:
        read(head + "\n".join(lines))
    assert f"Row {row + 1 + bool(head)}, column 2" in str(error.value)
    assert ("inf" if typo == "1e999" else typo) in str(error.value).replace("1e999", "inf")
    assert read(head + "\n".join(lines), drop=1).X.shape == (300, 1)


@pytest.mark.parametrize(
    "text, message",
    [
        ("x,y\n1.o,a\n2,b\n3,a\n4,b\n", 'Row 2, column 1 "x": "1.o"'),
        ("x,y\noops,a\n2,b\n3,a\n4,b\n", 'Row 2, column 1 "x": "oops"'),
        ("1.o,a\n2,b\n3,a\n4,b\n", 'Row 1, column 1 "col1": "1.o"'),
        ("k,x,y\na,1,0\nb,2,l\na,3,1\nb,4,0\n", 'Row 3, column 3 "y": "l"'),
        ("x,y\n1.5kg,a\n2kg,b\n3kg,a\n4kg,b\n", '"1.5kg" is not a number'),
        ("a,b,c\n1,2,3,x\n" + ROWS, "Row 2 has 4 cells"),
        ("a,b,c\n" + ROWS * 40 + "1,2,3,x\n", "Row 202 has 4 cells"),
        ("x,y\n1,5,a\n2,5,b\n1,7,a\n", "Row 2 has 3 cells"),
        (ROWS * 40 + '1,"2,yes\n3,4,no\n', "quote in row 201"),
        (ROWS + '1,2,"yes\n3,4,no\n5,6,"no\n' + ROWS, "quote in row 6"),
        ("x,z\n1.5,a\n2,a\n3,a\n4,a\n", "No column has a few values"),
        ("p,q,y\n3,3,1\n4,3,1\n1,1,1\n", 'Values of "y": 1. A label needs two classes'),
        ("label,x,z\na,1.5,0\nb,2,1\na,3,1\n", "(?s)label='label'.*label='z'"),
        ("类标记,x,z\na,1.5,0\nb,2,1\na,3,1\n", "(?s)label='类标记'.*label='z'"),
        ("a,b,y\n1,,p\n,2,q\n", "missing in 2 of 2 rows"),
        ("x\n1\n2\n", "two columns"),
        ("x、y\n1、a\n2、b\n", "separator"),
        ("a,b,c\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_labels_that_differ_in_case_or_spaces_are_one_class():
    data = read("1,Ripe\n3,ripe \n2,Ripe\n5,not ripe\n4,NOT  RIPE\n6,not ripe\n")
    assert data.y.tolist() == ["Ripe"] * 3 + ["not ripe"] * 3
    assert '"ripe" → "Ripe"' in notes(data)
    assert read("1,A\n3,a\n2,A\n").y.tolist() == ["A", "a", "A"]


@pytest.mark.parametrize("name", ["NA", "None", "null", "nan", "N/A", "-"])
@pytest.mark.parametrize("other", ["EU", "1", "+"])
def test_a_class_may_have_a_name_that_means_missing(name, other):
    data = read(f"x,y\n1.5,{name}\n2,{other}\nNA,{other}\n4,{name}\n5,\n")
    assert data.y.tolist() == [name, other, name]


def test_the_label_is_last_unless_just_one_other_column_can_be():
    assert read("a,1,0.5\nb,0,0.7\na,1,0.1\nb,1,0.2\na,0,0.9\n", drop=[1]).y[0] == "a"
    with pytest.raises(ValueError, match="(?s)label='col1'.*label='col2'"):
        read("a,1,0.5\nb,0,0.7\na,1,0.1\nb,1,0.2\na,0,0.9\n")
    remarks = "x,y,remark\n1,a,\n3,b,ok\n2,a,\n5,b,\n4,a,redo\n7,b,\n"
    with pytest.raises(ValueError, match="(?s)label='remark'.*label='y'"):
        read(remarks)
    assert read(remarks, label="y").X.shape == (6, 1)


def test_label_positive_and_drop():
    text = "Kind,x,z\n+1,0.5,1\n2.0,1.5,2\n3,2.5,4\n1,3.5,8\n"
    assert read(text, label=0).y.tolist() == [1, 2, 3, 1]
    for positive in 1, 1.0, "+1", np.int64(1):
        data = read(text, label="kind", positive=positive, drop="z")
        assert (data.y.tolist(), data.feature_names) == ([1, -1, -1, 1], ["x"])
    assert read(ROWS, positive="YES ").y.tolist() == [1, -1, 1, -1, -1]
    for options, message in [
        ({"label": "w"}, '0 "col1", 1 "col2"'),
        ({"drop": [3]}, "no column 3"),
        ({"positive": "maybe"}, '"no" 3, "yes" 2'),
        ({"label": 2, "drop": [2]}, "cannot be dropped"),
        ({"drop": [0, 1], "label": -1}, "No column is left"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(ROWS, **options)


@pytest.mark.parametrize(
    "name, cell",
    [
        ("", lambda i: i % 7),
        ("PassengerId", lambda i: 37 * i),
        ("学号", lambda i: 20240000 + i * i),
        ("No.", lambda i: 3 * i),
        ("who", lambda i: f"pupil {i}"),
        ("准考证号", lambda i: 1100 + i * i),
        ("日期", lambda i: 20240101 + 2 * i),
        ("start_date", lambda i: 45306 + 7 * i),
        ("day", lambda i: f"2024-01-0{i % 3 + 1}"),
    ],
)
def test_row_numbers_ids_names_and_dates_are_no_features(name, cell):
    text = f"{name},x,y\n" + "".join(f"{cell(i)},{i / 4},{i % 2}\n" for i in range(12))
    assert read(text).feature_names == ["x"]
    assert f'"{name or "col1"}"' in notes(read(text))
    assert read(text, keep=0).X.shape[1] > 1


def test_measurements_that_resemble_ids_stay():
    assert read("1,2,a\n2,3,a\n3,3,b\n4,1,b\n").X.shape == (4, 2)
    assert read("".join(f"{i},{i % 2}\n" for i in range(20))).X.shape == (20, 1)
    assert read("x,NO,y\n1,3,a\n5,9,b\n2,7,a\n").feature_names == ["x", "NO"]
    assert read("NO,acid,y\n0.5,3,a\n0.7,4,b\n").feature_names == ["NO", "acid"]


def test_r_writes_no_heading_above_its_row_names():
    assert read('"x" "y"\n"1" 0.5 "a"\n"2" 1.5 "b"\n"3" 1 "a"\n').feature_names == ["x"]


def test_categories_are_one_hot_coded_in_place():
    data = read("c,x,y\nred,1,0\nblue,3,1\ngreen,,1\nRed,2,0\n")
    assert data.feature_names == ["c=blue", "c=red", "x"]
    assert data.X.tolist() == [[0, 1, 1], [1, 0, 3], [0, 1, 2]]
    doors = read("doors,y\n" + "2,a\n4,b\n5more,a\n" * 3)
    assert doors.feature_names == ["doors=2", "doors=4", "doors=5more"]


def test_a_dataframe_is_read_and_left_as_it_was():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None, 3, 9], dtype="Int64"),
            "text": ["1.5", "2", "3", "4"],
            "c": pd.Categorical(list("abab")),
            "when": pd.date_range("2024-01-01", periods=4),
            "y": [True, False, False, True],
        },
        index=[7, 7, 2, 1],
    )
    before = frame.copy()
    data = read_dataset(frame)
    assert data.X.tolist() == [[1, 1.5, 1, 0], [3, 3, 1, 0], [9, 4, 0, 1]]
    assert data.y.tolist() == [True, False, True]
    pd.testing.assert_frame_equal(frame, before)


def test_a_list_anywhere_in_a_dataframe_is_text():
    frame = pd.DataFrame({"c": ["a"] * 199 + [[1]], "y": [0, 1] * 100})
    assert read_dataset(frame).feature_names == ["c=[1]", "c=a"]


def test_notes_and_errors_speak_the_lessons_language():
    language.set_language("zh")
    assert "第 1 行是表头。" in read("a,b,c\n" + ROWS).notes
    with pytest.raises(ValueError, match="第 7 行，第 2 列“b”：“x”不是数"):
        read("a,b,c\n" + ROWS + "1,x,no")
