"""Each kind of file gives the same arrays, and the limits hold."""

import io
import pickle
import re
import threading
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from lessons_lib import language, read_dataset
from lessons_lib.datasets.reading import Doubt, read_sheets, table

X = np.array([[0.697, 0.46], [0.774, 0.0], [-0.634, 1200.5], [0.608, 0.318]])
Y = ["是", "否", "是", "否"]
FRAME = pd.DataFrame({"密度": X[:, 0], "含糖率": X[:, 1], "好瓜": Y})


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setattr(language, "_language", "en")


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cells in sheets:
        sheet = book.create_sheet()
        for (row, column), value in cells.items():
            sheet.cell(row, column, value)
    book.save(file)
    return file.getvalue()


def mat(**variables):
    savemat(file := io.BytesIO(), variables, do_compression=True)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("separator", [",", "\t", ";", " ", "，", " , ", "\u3000"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_text_as_each_program_saves_it(encoding, separator, end):
    text = FRAME.to_csv(index=False, lineterminator=end).replace(",", separator)
    data = read_dataset(text.encode(encoding))
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y)
    assert data.feature_names == ["密度", "含糖率"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig"])
def test_full_width_commas_are_not_taken_for_noise(encoding):
    text = "体重，温度℃\r\n6.56，甲\r\n4.49，乙\r\n9.18，乙\r\n0.62，乙\n"
    assert read_dataset(text.encode(encoding)).y.tolist() == [*"甲乙乙乙"]


def test_a_path_and_a_named_encoding(tmp_path):
    path = tmp_path / "第 7 章.dat"
    path.write_bytes("長度,類\n1,優\n3,劣\n".encode("big5"))
    assert read_dataset(str(path), encoding="big5").y.tolist() == ["優", "劣"]
    with pytest.raises(ValueError, match="encoding='utf-8'"):
        read_dataset(path, encoding="utf-8")


@pytest.mark.parametrize("column", [0, 1])
def test_an_id_keeps_a_leading_zero_however_late_it_comes(column):
    ids = [str(2230000 + i) for i in range(200)] + ["0230117"]
    frame = pd.DataFrame({"x": np.arange(201) / 4, "y": np.arange(201) % 2})
    frame.insert(column, "学号", ids)
    assert read_dataset(frame.to_csv(index=False).encode()).file.ids["学号"].tolist() == ids


def test_a_word_far_down_a_column_of_decimal_commas_is_named_alone():
    text = "x;y\n" + "1,5;a\n2,25;b\n" * 200_000 + "缺考;a\n"
    with pytest.raises(Doubt, match='Row 400002, column 1 "x": "缺考"'):
        read_dataset(text.encode())
    assert set(read_dataset(text.encode(), blank=["缺考"]).X.ravel()) == {1.5, 2.25}


def test_numpy_savetxt():
    np.savetxt(file := io.BytesIO(), np.c_[X, [1, -1, 1, -1]], header="a b y")
    data = read_dataset(file.getvalue())
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), [1, -1, 1, -1])
    assert data.feature_names == ["a", "b"]


def test_xlsx_with_a_cover_sheet_a_title_and_margins():
    rows = [list(FRAME), *FRAME.to_numpy().tolist()]
    cells = {(i + 4, j + 3): cell for i, row in enumerate(rows) for j, cell in enumerate(row)}
    data = read_dataset(workbook({(1, 1): "Read me"}, {(2, 3): "西瓜", **cells}))
    assert (data.X.tolist(), data.y.tolist(), data.rows.tolist()) == (X.tolist(), Y, [5, 6, 7, 8])
    assert 'Sheet "Sheet2" is read' in " ".join(data.notes)


def test_libsvm():
    data = read_dataset(b"# made up\n+1 1:1 3:-2.5\n-1\n\n-1 1:2 2:4 # a remark\n")
    assert data.X.tolist() == [[1, 0, -2.5], [0, 0, 0], [2, 4, 0]]
    assert (data.y.tolist(), data.rows.tolist()) == ([1, -1, -1], [2, 3, 5])
    assert read_dataset(b"0 0:1 1:2\n1 1:3\n").X.tolist() == [[1, 2], [0, 3]]
    for line, fault in [(b"-1 1:o.5", "1:o.5"), (b"-1 2:1 1:1", "rising"), (b"no 1:1", "no")]:
        with pytest.raises(ValueError, match=f"Row 2.*{fault}"):
            read_dataset(b"+1 1:1\n" + line)


def test_arff():
    text = (
        "% melons\n@RELATION m\n@attribute 'sugar rate' real\n@attribute grade {1,2}\n"
        "@attribute 好瓜 {'很 好',坏}\n@data\n0.5, 1, '很 好'\n% lost\n?,1,坏\n1.5,2,坏\n"
    )
    data = read_dataset(text.encode(), missing="drop")
    assert data.feature_names == ["sugar rate", "grade=1", "grade=2"]
    assert (data.X.tolist(), data.y.tolist()) == ([[0.5, 1, 0], [1.5, 0, 1]], ["很 好", "坏"])
    assert data.rows.tolist() == [7, 10]


ARFF = "@relation r\n@attribute\tp integer [0, 9]\n@attribute q real\n@attribute c{a,b}\n@DATA\n"


@pytest.mark.parametrize(
    "row",
    [
        "1.5,0,a % it's a note",
        '1.5,0,"a"',
        "1.5,0,a,{5}",
        "1.5, 0, 'a', {0.5} % both",
        "1.5\t0\ta",
        "1.5 0 a",
        "{0 1.5}",
    ],
)
def test_arff_rows_as_weka_allows_them(row):
    data = read_dataset(f"{ARFF}2,3,'a'\n{row}\n4,1,b\n".encode())
    assert (data.X.tolist(), data.y.tolist()) == ([[2, 3], [1.5, 0], [4, 1]], [*"aab"])


@pytest.mark.parametrize("row", ["1,1,c", "1,a", "1,l,a"])
def test_a_faulty_arff_row_is_named(row):
    with pytest.raises(ValueError, match="Row 8"):
        read_dataset(f"{ARFF}2,3,a\n\n{row}\n4,1,b\n".encode())


def test_arff_dates_and_strings():
    head = "@relation r\n@attribute t date 'yyyy-MM-dd'\n@attribute x real\n@attribute s string\n"
    rows = "2024-01-05,1,'50% it\\'s'\n2024-01-06,2,b\n2024-01-09,4,b\n"
    data = read_dataset(f"{head}@data\n{rows}".encode())
    assert (data.feature_names, data.y.tolist()) == (["x"], ["50% it's", "b", "b"])


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("Δt,v,y\n1,2,a\n3,5,b\n", "utf-8"),
        ("t,v,y\n1,2,✓\n3,5,✗\n", "utf-8"),
        ("t，v，y\n1，2，√\n3，5，×\n", "gbk"),
        ("t,v,y\n1,2,男\n3,5,女\n", "gbk"),
        ("t,°,y\n1,2,café\n3,5,thé\n", "cp1252"),
    ],
)
def test_a_few_foreign_characters_are_read_as_written(text, encoding):
    rows = [line.replace("，", ",").split(",") for line in text.split()]
    data = read_dataset(text.encode(encoding))
    assert (data.feature_names, data.y.tolist()) == (rows[0][:2], [rows[1][2], rows[2][2]])


def test_an_unknown_encoding_is_a_question():
    content = "1,a\n2,b\n".encode("utf-16-le")
    with pytest.raises(Doubt, match="encoding='utf-16-le'"):
        read_dataset(content)
    assert read_dataset(content, encoding="utf-16-le").y.tolist() == ["a", "b"]


def rewritten(content, *changes):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for pattern, replacement in changes:
                part = re.sub(pattern, replacement, part)
            new.writestr(name, part)
    return file.getvalue()


def test_spreadsheets_of_every_kind():
    FRAME.to_excel(file := io.BytesIO(), index=False)
    usual, strict = rb"schemas.openxmlformats.org/(\w+)/2006/", rb"purl.oclc.org/ooxml/\1/"
    for content in [
        (Path(__file__).parent / "files" / "melons.xls").read_bytes(),
        rewritten(file.getvalue(), (b"<fill>.*?</fill>", b"<fill/>")),
        rewritten(
            file.getvalue(), (usual.replace(rb"\w+", b"spreadsheetml|officeDocument"), strict)
        ),
        FRAME.to_html(index=False).encode("gbk"),
    ]:
        data = read_dataset(content)
        assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y)


def test_reading_starts_no_thread(monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    assert len(read_dataset(b"1.2345678,2.5,a\n3.1234567,0.5,b\n" * 70_000).y) == 140_000


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize(
    "rows",
    [
        [["Student number", "Name"], ["0230001", "Student 01"], ["0230002", "Student 02"]],
        [["id", "full name", "time"], *[[str(i), "Li Na", "2027-01-02 10:00"] for i in range(3)]],
    ],
)
def test_spaces_inside_cells_do_not_part_them(rows, separator):
    assert read_sheets("\n".join(map(separator.join, rows)).encode()) == [("", rows)]


def test_raw_cells_keep_titles_zeros_and_line_breaks():
    rows = [["名单"], [], ["学号", "答案"], ["0230117", "a,\nb"], ["20230117", "2.5"]]
    text = '名单\r\n\r\n学号,答案\r\n0230117,"a,\r\nb"\r\n20230117,2.5\r\n'
    assert read_sheets(text.encode("gbk")) == read_sheets(text.encode()) == [("", rows)]
    assert read_sheets("张 三\n李四\n王五\n".encode()) == [("", [["张 三"], ["李四"], ["王五"]])]
    sheets = dict(read_sheets(workbook({(2, 1): "0230117", (2, 2): 20230117.0})))
    assert sheets == {"Sheet": [], "Sheet1": [["", ""], ["0230117", "20230117"]]}


def test_mat():
    y = np.array([[1], [0], [1], [0]], dtype=np.uint8)
    for variables in [
        {"X": X, "y": y, "Xval": X[::-1], "yval": y},
        {"points": X.T, "labels": y.T},
        {"X": csc_array(X), "Y": y},
        {"both": np.c_[X, y]},
    ]:
        data = read_dataset(mat(**variables))
        assert (data.X.tolist(), (2 * data.y - 1).tolist()) == (X.tolist(), [1, -1, 1, -1])
    savemat(old := io.BytesIO(), {"X": X, "y": y}, format="4")
    assert read_dataset(old.getvalue()).X.tolist() == X.tolist()
    assert read_dataset(mat(meas=X, species=np.array(Y, dtype=object))).y.tolist() == Y
    with pytest.raises(ValueError, match=r"unclear.*a \(4, 2\)"):
        read_dataset(mat(a=X, b=X, c=y))


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    np.save(npy := io.BytesIO(), np.array([Trap()]))
    for content in pickle.dumps(Trap()), pickle.dumps(Trap(), 0), npy.getvalue():
        with pytest.raises(ValueError):
            read_dataset(content)
    assert not (tmp_path / "sprung").exists()


def test_a_zipped_table_is_to_be_unpacked():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("melons.csv", FRAME.to_csv())
    with pytest.raises(ValueError, match="Unpack it"):
        read_dataset(file.getvalue())


def zip_of_zeros():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(4_000_000))
    return file.getvalue()


@pytest.mark.parametrize(
    "make, unit",
    [
        (lambda: bytes(3_000_001), "bytes"),
        (zip_of_zeros, "bytes"),
        (lambda: mat(X=np.zeros((1000, 1000))), "bytes"),
        (lambda: b"1,a\n2,b\n" + b"3\n" * 1_000_000, "rows"),
        (lambda: b"1," * 6000 + b"a\n", "columns"),
        (lambda: b"1,a\n" * 200 + b"1," * 600_000, "characters"),
        (lambda: (b"1," * 1999 + b"a\n") * 100 + b"1\n" * 20_000, "cells"),
        (lambda: b"1 1:1\n-1 2000000000:1\n", "columns"),
        (lambda: b"1 1:1\n-1 99999999999999999999:1\n", "columns"),
        (lambda: b"1 4000:1\n-1 1:1\n" * 3000, "cells"),
        (lambda: workbook({(1, 1): 1, (9000, 4000): 1}), "cells"),
        (lambda: mat(X=csc_array((100_000, 4000)), y=np.ones(100_000)), "cells"),
        (lambda: "".join(f"c{i % 6000},{i % 2}\n" for i in range(18_000)).encode(), "One-hot"),
    ],
)
def test_limits_are_refused_before_memory_is_spent(monkeypatch, make, unit):
    monkeypatch.setitem(table.LIMITS, "bytes", 3_000_000)
    content = make()
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=f"Too large.*{unit}"):
            read_dataset(content)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()
