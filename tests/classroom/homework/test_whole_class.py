"""120 made-up students, from the registrar's file to the marks."""

import csv
import json
import zipfile
from collections import Counter
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from lessons_lib.classroom.cli import main
from lessons_lib.classroom.homework.answer_text import write_text
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import set_language
from lessons_lib.worked.mistakes import mistake_name

NUMBERS = [f"0{230000 + 37 * i % 120}" for i in range(120)]  # not in rising order
NAMES = ["=1+1", "<script>alert(1)</script>", "@a|b*_$x$", *(f"学生{i:03}" for i in range(3, 120))]
MANNERS = ["right", "decimals", "full width", "named", "one wrong", "blank"]
MANNERS += ["missing", "cut", "twice", "copied", "wrapped", "words"]


def spelled(values, manner):
    if manner == "decimals":
        return " ".join(str(v) if v.denominator == 1 else f"{float(v):.3f}" for v in values)
    text = ",".join(map(str, values))
    return "".join(chr(ord(c) + 0xFEE0) for c in text) if manner == "full width" else text


def boxes_and_marks(questions, manner):
    """What she types in each box, and what each box should earn."""
    boxes, marks = [], []
    for k, question in enumerate(questions):
        for part in question.parts:
            values = part.value
            if manner == "named" and k == 0:
                values = next(iter(question.mistakes.values())).get(part.key, values)
            elif manner == "one wrong" and part.key == "b":
                values = (values[0] + 100,)
            lost = {"blank": "", "words": "不会" if part.key == "b" else None}.get(manner)
            boxes.append(spelled(values, manner) if lost is None else lost)
            marks.append(part.marks if values == part.value and lost is None else 0)
    return boxes, marks


def check_questions(stored):
    """No two students have the same points, and each key's line separates hers."""
    everyone = [question for questions in stored.values() for question in questions]
    assert len({frozenset(map(tuple, q["X"])) for q in everyone}) == len(everyone) == 360
    for q in everyone:
        w, b = [Fraction(v) for v in q["answer"]["w"]], Fraction(q["answer"]["b"])
        for (x1, x2), y in zip(q["X"], q["y"], strict=True):
            assert y * (w[0] * Fraction(x1) + w[1] * Fraction(x2) + b) > 0


@pytest.mark.slow
def test_a_class_of_120(tmp_path, phone, sheets):
    roster, folder = tmp_path / "名单.csv", tmp_path / "作业"
    with roster.open("w", encoding="gbk", newline="") as file:
        rows = [[i, *student] for i, student in enumerate(zip(NUMBERS, NAMES, strict=True), 1)]
        csv.writer(file).writerows([["点名册"], [], ["序号", "学号", "姓名"], *rows])
    main(["assign", str(roster), str(folder), "--lang", "zh"])
    key = Key(folder / "teacher" / "key.json")
    check_questions(json.loads((folder / "teacher" / "key.json").read_bytes())["students"])
    html = (folder / "homework.html").read_text(encoding="utf-8")
    assert len(html.encode()) < 50_000 and not any(word in html for word in NUMBERS + NAMES)

    table, expected, problems, named = [["学号", "姓名", "作答"]], [], set(), Counter()
    archive = zipfile.ZipFile(tmp_path / "附件.zip", "w")
    for i, (number, name) in enumerate(zip(NUMBERS, NAMES, strict=True)):
        manner, questions = MANNERS[i % 12], key.questions[number]
        boxes, marks = boxes_and_marks(questions, manner)
        text = write_text(key.fingerprint(number), number, boxes, 1_700_000_000)
        if i < 4:
            page = phone(folder, number)
            page.wait_for_selector("#work")
            for box, typed in zip(page.locator("#work input").all(), boxes, strict=True):
                box.fill(typed)
            with page.expect_download() as download:
                page.click("#save")
            text = download.value.path().read_text()
            assert text == page.input_value("#text") and len(text) < 600
        kind = {"blank": "白卷", "cut": "文字不全或被改动", "twice": "重复提交"}.get(manner)
        if manner == "named":
            named[next(iter(questions[0].mistakes))] += 1
        elif manner == "cut":
            text = text[: len(text) // 2]
        elif manner == "twice":
            first = write_text(key.fingerprint(number), number, ["1"] * len(boxes), 1_600_000_000)
            archive.writestr(f"{number}/first.txt", first)
        elif manner == "copied":
            other = NUMBERS[i - 9]
            copied = boxes_and_marks(key.questions[other], "right")[0]
            text = write_text(key.fingerprint(other), other, copied, 1_700_000_000)
            problems.add((number, "交的是别人的文字"))
        elif manner == "wrapped":
            text = f"老师好：“{text[:25]}\n{text[25:].lower()}”，谢谢"
        elif manner == "words":
            kind = "有一空读不懂"
        if kind:
            problems.add((number, kind))
        if manner != "missing" and i % 5:
            table.append([number, name, text])
        elif manner != "missing":
            archive.writestr(f"{number}/homework.txt", text)
        expected.append(None if manner in ("missing", "cut", "copied") else marks)
    archive.close()
    with (tmp_path / "导出.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file).writerows(table)

    main(["mark", str(folder), str(tmp_path / "导出.csv"), str(tmp_path / "附件.zip")])
    book = sheets(folder / "teacher" / "marks.xlsx")
    assert [row[:2] for row in book["成绩"]] == list(zip(NUMBERS, NAMES, strict=True))
    for row, marks in zip(book["成绩"], expected, strict=True):
        if marks:
            assert (row[3], list(row[5:-1])) == (sum(marks), marks)
        else:
            assert set(row[3:-1]) == {None}
    assert {(row[0], row[2]) for row in book["待查"]} == problems
    unmarked = [number for number, marks in zip(NUMBERS, expected, strict=True) if not marks]
    assert [row[0] for row in book["缺成绩"]] == unmarked
    counts = [row[:2] for row in book["常见错误"] if row[0] != "其他错误"]
    set_language("zh")
    assert dict(counts) == {mistake_name(mistake): count for mistake, count in named.items()}
    assert [count for _, count in counts] == sorted(named.values(), reverse=True)
    for sheet in load_workbook(folder / "teacher" / "marks.xlsx"):
        formulas = {cell.column_letter for row in sheet for cell in row if cell.data_type == "f"}
        assert formulas == ({"D", "E"} if sheet.title == "成绩" else set())

    for number, name, marks in zip(NUMBERS[:12], NAMES, expected, strict=False):
        [path] = (folder / "teacher" / "feedback").glob(f"{number}*")
        page = BeautifulSoup(path.read_bytes(), "html.parser")
        assert page.p.text == f"{number} {name}" and not page.script
        assert f"{sum(marks)} / 30" in page.text if marks else "解答" not in page.text
        assert ("可能的原因" in page.text) == (number == NUMBERS[3])
    assert len(list((folder / "teacher" / "feedback").iterdir())) == 120
