import io
import json
import re
import zipfile
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from openpyxl import Workbook, load_workbook

from lessons_lib.classroom.homework import files, inbox
from lessons_lib.classroom.homework.answer_text import write_text
from lessons_lib.classroom.homework.example import example_answers, text_of
from lessons_lib.classroom.homework.key import Key
from lessons_lib.classroom.homework.marking import mark
from lessons_lib.classroom.homework.senders import Students
from lessons_lib.worked import TOPICS
from lessons_lib.worked.saving import printable
from lessons_lib.worked.wrapping import PHONE

A, B, C, D = "0230001", "0230002", "0230003", "0230004"
FORMAT_1 = Path(__file__).with_name("format-1")


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def right_boxes(key, number):
    return [part.shown for question in key.questions[number] for part in question.parts]


@pytest.fixture
def marks(folder, tmp_path, sheets):
    """Marks these files. Gives the totals, and each problem's students, kind and place."""

    def marks(handed_in):
        (tmp_path / "in").mkdir(exist_ok=True)
        for name, content in handed_in.items():
            content = content.encode() if isinstance(content, str) else content
            (tmp_path / "in" / name).write_bytes(content)
        mark(folder, tmp_path / "in")
        book = sheets(folder / "teacher" / "marks.xlsx")
        return [row[3] for row in book["Marks"]], [(r[0], r[2], r[4]) for r in book["To check"]]

    return marks


def test_text_word_and_utf16_files(marks, key):
    b = text_of(key, B)
    word = zipped(
        {"word/document.xml": f'<w:t>{b[:30]}</w:t><w:t xml:space="x">{b[30:]}</w:t>', "a": ""}
    )
    handed_in = {
        "a.txt": f"老师好：{text_of(key, A)}".encode("gbk"),
        "b.docx": word,
        "c.txt": text_of(key, C).encode("utf-16"),
        "d.odt": zipped({"mimetype": "x", "content.xml": f"<text:p>{text_of(key, D)}</text:p>"}),
        ".DS_Store": "x",
    }
    assert marks(handed_in) == ([30, 30, 30, 30], [])


def test_a_chat_log_of_several_texts(marks, key):
    log = "".join(f"12:0{i} 同学, 说\n{text_of(key, n)}\n\n" for i, n in enumerate([A, B, D]))
    assert marks({"log.txt": log}) == ([30, 30, None, 30], [])


def test_zips_within_zips_with_gbk_names(marks, key):
    inner = zipped({f"homework-{A}.txt": text_of(key, A)})
    outer = zipped({f"{A}-####.zip": inner, f"{B}-####.zip": inner, "__MACOSX/._x": "x"})
    totals, problems = marks({"all.zip": outer.replace(b"####", "学生".encode("gbk"))})
    assert totals == [30, None, None, None]
    place = f"all.zip/{B}-学生.zip/homework-{A}.txt"
    assert problems == [(B, "another student's text", place)]


def test_whoever_collected_the_texts_did_not_copy_them(marks, key):
    members = {f"{i}.txt": text_of(key, n) for i, n in enumerate([A, B, C])}
    members[f"{D}.txt"] = text_of(key, C)
    totals, problems = marks({"collected by Student 01.zip": zipped(members)})
    assert totals == [30, 30, 30, None]
    assert [problem[:2] for problem in problems] == [(D, "another student's text")]


def test_what_cannot_be_read_is_listed_by_name(marks, key, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(inbox, "MOST_FILES", 8)
    deep = zipped({"x.txt": text_of(key, D)})
    for _ in range(5):
        deep = zipped({"deeper.zip": deep})
    locked = bytearray(zipped({"x.txt": text_of(key, D)}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    bad = {
        f"{B}.jpg": "x",
        "Student 03.rar": "x",
        "broken.zip": "x",
        "broken.xlsx": "PK\3\4",
        "deep.zip": deep,
        "locked.zip": bytes(locked),
        "large.zip": zipped({"x.txt": "0" * 2_000_000}),
        "many.zip": zipped({f"{i}.txt": text_of(key, A) for i in range(9)}),
        "empty.txt": "",
    }
    totals, problems = marks(bad)
    unread = {place.split("/")[0]: n for n, kind, place in problems if kind == "no answer text"}
    assert totals == [30, None, None, None]
    assert unread == dict.fromkeys(bad) | {f"{B}.jpg": B, "Student 03.rar": C}


def test_a_platforms_table_with_lost_zeros_and_rich_text(marks, key):
    book, b = Workbook(), text_of(key, B)
    for row in (
        ["第 1 次作业"],
        ["姓名", "学号/工号", "提交时间", "第 1 题", "补充"],
        ["Student 01", int(A), "2027-01-02", f"<p>{text_of(key, A)}</p>"],
        ["Student 02", None, "2027-01-02", "见右", f"{b[:50]}\r\n{b[50:]}"],
        ["Student 03", int(C), "2027-01-02", text_of(key, C)[30:]],
        ["Student 04", int(D), "未交"],
    ):
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert marks({"t.xlsx": file.getvalue()}) == (
        [30, 30, None, None],
        [(C, "no answer text", "t.xlsx Sheet row 5")],
    )


@pytest.mark.parametrize("header", ["姓名,答案\n", "昵称,答案\n", ""])
def test_a_table_of_names_shows_a_copy(marks, key, header):
    table = f"{header}Student 01,{text_of(key, A)}\nStudent 02,{text_of(key, A)}\n"
    totals, [(who, kind, _)] = marks({"t.csv": table})
    assert (totals[:2], who, kind) == ([30, None], B, "another student's text")


def test_texts_that_do_not_belong_here(marks, key):
    totals, problems = marks(
        {
            "1.txt": write_text("ABCDEF", A, right_boxes(key, A), 0),
            "2.txt": write_text("ABCDEF", "999", ["1"], 0),
            "3.txt": text_of(key, C).replace("HP1", "HP2"),
            "4.txt": write_text(key.fingerprint(D), D, right_boxes(key, D)[1:], 0),
        }
    )
    assert totals == [None] * 4
    assert [(who, kind) for who, kind, _ in problems] == [
        (None, "unknown number"),
        (A, "another homework"),
        (C, "unknown format"),
        (D, "another homework"),
    ]


def test_the_text_changed_last_counts_wherever_it_lies_and_whatever_it_earns(
    marks, folder, key, sheets
):
    def text(number, last_box, time):
        boxes = right_boxes(key, number)
        return write_text(
            key.fingerprint(number), number, [*boxes[:-1], last_box or boxes[-1]], time
        )

    handed_in = {"1.txt": text(A, "99", 9), "2.txt": text(A, "", 8)}
    handed_in |= {"3.txt": text(B, "99", 8), "4.txt": text(B, "", 9)}
    assert marks(handed_in) == (
        [28, 30, None, None],
        [(A, "second submission", "2.txt"), (B, "second submission", "3.txt")],
    )
    book = sheets(folder / "teacher" / "marks.xlsx")
    assert [re.findall(r"worth (\d+)", row[3]) for row in book["To check"]] == [["30"], ["28"]]
    assert [row[4] for row in book["Marks"]] == [93.3, 100, None, None]


def test_namesakes_are_not_taken_for_copiers(marks, folder, key):
    key.names[B] = key.names[A]
    key.save()
    table = f"姓名,答案\nStudent 01,{text_of(key, A)}\nStudent 01,{text_of(key, B)}\n"
    assert marks({"t.csv": table}) == ([30, 30, None, None], [])


def test_a_namesakes_copy_is_told_by_her_number(marks, folder, key, sheets):
    key.names[B] = key.names[A]
    key.save()
    table = f"学号,姓名,答案\n{B},Student 01,{text_of(key, A)}\n"
    assert marks({"t.csv": table}) == ([None] * 4, [(B, "another student's text", "t.csv row 2")])
    book = sheets(folder / "teacher" / "marks.xlsx")
    assert f"questions of {A} Student 01, worth 30" in book["To check"][0][3]
    assert book["Missing"][0][2] == "another student sent this one's text"


def test_each_students_pages_hold_her_own_questions_and_working(marks, folder, key):
    def body(page):
        return page.partition("<main>\n")[2].partition("</main>")[0]

    marks({f"{n}.txt": text_of(key, n) for n in (B, D)})
    for number, kind in product((B, D), ("feedback", "solutions")):
        [path] = (folder / "teacher" / kind).glob(f"{number}*")
        for q in key.questions[number]:
            hers = body(printable(f"{q.prompt}\n\n{q.solution.working(PHONE)}"))
            assert hers in path.read_text(encoding="utf-8")


def test_feedback_and_the_answers_sheet_set_what_she_typed_beside_what_is_right(
    marks, folder, key, sheets
):
    right = right_boxes(key, A)
    boxes = ["99, 99, 99", "", "?", *right[3:]]
    assert marks({"a.txt": write_text(key.fingerprint(A), A, boxes, 0)})[0][0] == 22
    page = (folder / "teacher" / "feedback" / f"{A}_Student_01.html").read_bytes()
    items = [item.text.strip().splitlines() for item in BeautifulSoup(page, "html.parser")("li")]
    assert items[0] == [
        "✗ w and b after update 2 (0 / 3)",
        "Yours: 99, 99, 99",
        f"Right: {right[0]}",
    ]
    assert items[1][1:] == ["Yours: blank", f"Right: {right[1]}"]
    assert (
        items[2][2].endswith("2 numbers, with commas between")
        and items[2][3] == f"Right: {right[2]}"
    )
    assert items[3] == ["✓ the final b (2 / 2)", f"Yours: {right[3]}"]
    rows = sheets(folder / "teacher" / "marks.xlsx")["Answers"][:4]
    assert [(row[3] or "", row[4]) for row in rows] == list(zip(boxes, right, strict=True))[:4]
    assert [row[5] for row in rows] == ["wrong", "blank", "unreadable", "right"]


def test_whom_a_file_name_means():
    students = Students(
        ["00001", "00002", "00003"], {"00001": "学生", "00002": "学生乙", "00003": "Lin"}
    )
    assert students.in_texts(["作业-学生乙.txt"]).numbers == ["00002"]
    assert students.in_texts(["hw00001_学生乙"]).numbers == ["00001"]
    assert students.in_texts(["Linear (1).txt"]) is None


def test_a_key_with_only_the_documented_fields(marks, folder):
    question = {
        "method": "perceptron",
        "X": [["3", "3"], ["1", "1"]],
        "y": [1, -1],
        "settings": {"eta": "1"},
        "answer": {"updates": [0, 1, 1, 1, 0, 1, 1], "w": ["1", "1"], "b": "-3"},
    }
    path = folder / "teacher" / "key.json"
    path.write_text(json.dumps({"format": 1, "students": {"0230117": [question]}}))
    assert Key(path).fingerprint("0230117") == "D56402"
    text = "HP1-D56402-0230117-X2C2C0X1C2C2C2C1C2C2X1C1XM3-Z6B35A1F0-DCE502-END"
    assert marks({"a.txt": text}) == ([10], [])


@pytest.mark.parametrize("least", [False, True])
@pytest.mark.parametrize(("text", "total"), [("right.txt", 90), ("mistaken.txt", 34)])
def test_a_stored_homework_on_every_topic_keeps_its_marks(tmp_path, sheets, least, text, total):
    """Boxes are positional, so each topic's parts and their order belong to format 1."""
    stored = json.loads((FORMAT_1 / "key.json").read_bytes())
    for question in stored["students"]["0230117"] if least else ():
        del question["topic"], question["parts"], question["mistakes"]
    (tmp_path / "teacher").mkdir()
    (tmp_path / "teacher" / "key.json").write_text(json.dumps(stored))
    mark(tmp_path, FORMAT_1 / text)
    book = sheets(tmp_path / "teacher" / "marks.xlsx")
    assert book["Marks"][0][3] == total and not book["To check"]
    assert len(book["Mistakes"]) == (0 if total == 90 else 9)


def test_every_topic_has_a_stored_homework():
    assert tuple(q.stored["topic"] for q in Key(FORMAT_1 / "key.json").sample) == TOPICS


def test_totals_have_values_and_names_stay_text(folder, key, tmp_path):
    key.names.update({A: "=1+1", B: "<r>&</r>", C: "http://a.b", D: "{=2}"})
    key.save()
    (answers := tmp_path / "a.txt").write_text(text_of(key, A))
    mark(folder, answers)
    table = pd.read_excel(path := folder / "teacher" / "marks.xlsx", engine="openpyxl")
    assert list(table["Name"]) == list(key.names.values())
    assert list(table.iloc[0, 3:5]) == [30, 100] and table.iloc[1:, 3:5].isna().all(axis=None)
    sheet = load_workbook(path).active
    assert [cell.data_type for cell in sheet["B"]] == ["s"] * 5
    assert sheet["S1"].value == "To check"
    assert sheet["D3"].value == '=IF(COUNT(F3:R3),SUM(F3:R3),"")'
    assert sheet["E3"].value == '=IF(ISNUMBER(D3),ROUND(100*D3/30,1),"")'


def test_the_rows_that_need_attention_are_the_tinted_ones(marks, folder, key):
    marks({"a.txt": text_of(key, A), "b.txt": text_of(key, B), "c.txt": text_of(key, B)})
    rows = load_workbook(folder / "teacher" / "marks.xlsx")["Marks"]["A"][1:]
    assert [cell.value for cell in rows if cell.fill.fill_type] == [B, C, D]


def test_a_row_is_as_high_as_its_wrapped_text(marks, folder, key):
    marks({f"{B}.txt": text_of(key, A), f"{C}.txt": text_of(key, C)[:40]})
    sheet = load_workbook(folder / "teacher" / "marks.xlsx")["To check"]
    assert [len(sheet.cell(row, 4).value) // 56 for row in (2, 3)] == [2, 0]
    assert [sheet.row_dimensions[row].height for row in (2, 3)] == [54, 18]


def test_a_student_with_no_marks_is_told_the_latest_reason(marks, folder, key):
    page = folder / "teacher" / "feedback" / f"{B}_Student_02.html"
    marks({"a.txt": text_of(key, A)})
    assert "nothing was received" in page.read_text(encoding="utf-8")
    marks({"b.txt": text_of(key, B)[:40]})
    assert "cut off" in page.read_text(encoding="utf-8")


def test_nothing_is_written_when_nothing_is_found(folder, tmp_path):
    for answers, cause in (folder, "No answer text"), (tmp_path / "typo", "There is no"):
        with pytest.raises(ValueError, match=cause):
            mark(folder, answers)
    with pytest.raises(ValueError, match="Name the folder"):
        mark(tmp_path, folder)
    assert not (folder / "teacher" / "marks.xlsx").exists()


def test_marking_again_replaces_only_what_is_untouched(folder):
    answers, teacher = example_answers(folder), folder / "teacher"
    mark(folder, answers)
    assert "check" not in str(mark(folder, folder, answers))
    assert [path.name for path in teacher.glob("marks*")] == ["marks.xlsx"]

    book = load_workbook(teacher / "marks.xlsx")
    book.active["D2"] = 29
    book.save(teacher / "marks.xlsx")
    (page := teacher / "feedback" / f"{A}_Student_01.html").write_text("Well done")
    edited = (teacher / "marks.xlsx").read_bytes()
    for _ in range(2):
        assert "Written instead: marks (2).xlsx" in str(mark(folder, answers))
    assert (teacher / "marks.xlsx").read_bytes() == edited and page.read_text() == "Well done"


@pytest.mark.parametrize("sign", ["~$marks.xlsx", ".~lock.marks.xlsx#", "locked", "no record"])
def test_an_open_spreadsheet_is_left_alone(folder, key, monkeypatch, sign):
    answers, sheet = example_answers(folder), folder / "teacher" / "marks.xlsx"
    (folder / "first.txt").write_text(text_of(key, A))
    mark(folder, folder / "first.txt")
    before, write_whole = sheet.stat().st_mtime_ns, files.write_whole

    def as_on_windows(path, content):
        if path == sheet:
            raise PermissionError
        write_whole(path, content)

    if sign == "locked":
        monkeypatch.setattr(files, "write_whole", as_on_windows)
    elif sign == "no record":
        sheet.with_name("written.json").unlink()
    else:
        sheet.with_name(sign).touch()
    assert "marks (2).xlsx" in str(mark(folder, answers))
    assert sheet.stat().st_mtime_ns == before


def test_marking_late_work_alone_loses_no_earlier_mark(folder, key, tmp_path, sheets):
    for number in A, B:
        (late := tmp_path / "late.txt").write_text(text_of(key, number))
        report = mark(folder, late)
    assert f"have none now: {A}" in str(report)
    assert sheets(folder / "teacher" / "marks-earlier.xlsx")["Marks"][0][3] == 30
    pages = sorted((folder / "teacher" / "feedback").iterdir())
    assert ["30 / 30" in p.read_text(encoding="utf-8") for p in pages] == [True, True, False, False]
