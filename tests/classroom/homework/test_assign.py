import errno
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from lessons_lib.classroom.cli import main
from lessons_lib.classroom.homework import key as key_module
from lessons_lib.classroom.homework.assigning import assign
from lessons_lib.classroom.homework.example import example_roster
from lessons_lib.classroom.homework.key import Key
from lessons_lib.language import tr


def stored(folder):
    return json.loads((folder / "teacher" / "key.json").read_bytes())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_page_holds_no_name_or_number_and_does_not_depend_on_the_answers(folder, key, tmp_path):
    page = (folder / "homework.html").read_text(encoding="utf-8")
    assert not re.search(r"23000\d|Student 0", page) and len(page) < 25_000
    for question in (question for questions in key.questions.values() for question in questions):
        del question.stored["mistakes"], question.stored["parts"]
        question.stored["answer"]["b"] = "987654"
    key.save()
    assign(example_roster(tmp_path, 4), folder)
    assert (folder / "homework.html").read_text(encoding="utf-8") == page


def test_late_students_change_no_one_else(folder, tmp_path):
    before = stored(folder)["students"]
    rows = "".join(f"{number},\n" for number in before) + "0220001,学生甲\n"
    (late := tmp_path / "late.csv").write_text(f"学号,姓名\n{rows}", encoding="utf-8")
    assert "Added: 0220001" in str(assign(late, folder))
    after = stored(folder)["students"]
    assert list(after) == [*before, "0220001"] and all(after[n] == before[n] for n in before)

    late.write_text("学号\n0220001\n230004\n0230003\n0230002\n", encoding="utf-8")
    assert "questions are kept: 0230001" in str(assign(late, folder))
    assert stored(folder)["students"] == after
    assert list(stored(folder)["students"])[:2] == ["0220001", "0230004"]
    assert stored(folder)["names"]["0220001"] == "学生甲"


@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        ("0240001,Ann 0240002,Bo 0240003,Cy", "0 the same, 3 new, 4 left out, 0 with"),
        ("0230001,Student01 0240002,Bo", "1 the same, 1 new, 3 left out, 0 with"),
        ("0230001,Ann 0230002,Bo 0230003,Cy 0230004,Di", "0 the same, 0 new, 0 left out, 4 with"),
        (" ".join(f"023000{k}," for k in range(1, 9)), "4 the same, 4 new, 0 left out, 0 with"),
    ],
)
def test_another_classs_roster_changes_nothing(folder, tmp_path, rows, counts):
    (roster := tmp_path / "other.csv").write_text("Student ID,Name\n" + rows.replace(" ", "\n"))
    before = contents(folder)
    with pytest.raises(ValueError, match=counts):
        assign(roster, folder)
    assert contents(folder) == before


def test_a_name_can_be_corrected(folder, tmp_path):
    roster = example_roster(tmp_path, 4)
    roster.write_bytes(roster.read_bytes().replace(b"Student 02", b"Bo"))
    assert "Renamed: 0230002 Student 02 → Bo" in str(assign(roster, folder))
    assert stored(folder)["names"]["0230002"] == "Bo"


def test_running_again_changes_nothing(folder, tmp_path):
    before = contents(folder)
    assert "same as before" in str(assign(example_roster(tmp_path, 4), folder))
    assert contents(folder) == before


def test_two_runs_at_once_set_one_homework(tmp_path):
    roster, folder = example_roster(tmp_path, 4), tmp_path / "out"
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda _: str(assign(roster, folder, "perceptron")), range(2)))
    assert sorted("same as before" in report for report in reports) == [False, True]
    [page], key = folder.glob("*.html"), Key(folder / "teacher" / "key.json")
    assert all(key.fingerprint(n) in page.read_text(encoding="utf-8") for n in key.questions)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "put that file back"),
        ('{"format": 1, "stud', "damaged"),
        ('{"format": 1, "students": {"1": [{}]}}', "damaged"),
        ("[]", "damaged"),
        ('{"format": 2}', "upgrade"),
    ],
)
def test_a_lost_or_damaged_key_is_never_replaced(folder, tmp_path, content, cause):
    path = folder / "teacher" / "key.json"
    path.write_text(content) if content else path.unlink()
    before = contents(folder)
    with pytest.raises(ValueError, match=cause):
        assign(example_roster(tmp_path), folder)
    assert contents(folder) == before


def test_a_full_disk_leaves_the_old_key(folder, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(folder)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ValueError, match="the disk is full"):
        assign(example_roster(tmp_path, 5), folder)
    assert contents(folder) == before


@pytest.mark.parametrize(("topic", "cause"), [("smo", "another folder"), ("svn", "must be one of")])
def test_topics_are_checked(folder, tmp_path, topic, cause):
    with pytest.raises(ValueError, match=cause):
        assign(example_roster(tmp_path), folder, [topic])


def test_running_out_of_points_is_refused(tmp_path, monkeypatch):
    only = key_module.question("perceptron", 0)
    monkeypatch.setattr(key_module, "question", lambda topic, seed: only)
    with pytest.raises(ValueError, match="not enough different"):
        assign(example_roster(tmp_path), tmp_path / "out", ["perceptron"])
    assert not (tmp_path / "out").exists()


def test_the_command_keeps_a_homeworks_language_and_sets_new_questions_each_time(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("locale.setlocale", lambda *_: "en_GB")
    roster = str(example_roster(tmp_path, 2))
    for name in "ab":
        main(["assign", roster, str(tmp_path / name), "--topics", "smo", "fisher", "--lang", "zh"])
    main(["assign", roster, str(tmp_path / "a")])
    assert "学号" in (tmp_path / "a" / "homework.html").read_text(encoding="utf-8")
    assert tr("zh", "en") == "en"
    first, second = (Key(tmp_path / name / "teacher" / "key.json") for name in "ab")
    assert [question.method for question in first.sample] == ["smo", "fisher"]
    assert first.fingerprint("0230001") != second.fingerprint("0230001")
