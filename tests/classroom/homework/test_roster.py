from pathlib import Path

import pytest
from openpyxl import Workbook

from lessons_lib.classroom.homework.files import Report, page_name
from lessons_lib.classroom.homework.roster import read_roster

BOTH = {"0230117": "学生甲", "0230009": "学生乙"}


@pytest.fixture
def report():
    return Report()


@pytest.fixture
def read(tmp_path, report):
    def read(text, encoding="utf-8", name="名单.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_roster(tmp_path / name, report)

    return read


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "点名册\n课程：机器学习,课程号,1234567\n\n序号,学号,姓名,班级\n1,0230117,学生甲,1班\n2,0230009,学生乙,1班\n",
        "姓 名\t学　号\r\n学生甲\t0230117\r\n\r\n学生乙\t0230009\r\n",
        '学号/工号,学生姓名\n="0230117",学生甲\n\'0230009 , 学生乙\n',
        "学号,姓名,学号,姓名\n0230117,学生甲,0230009,学生乙\n",
        "学号,姓名\n0230117,学生甲\n学号,姓名\n０２３０００９,学生乙\n0230117,学生甲\n",
        "ID,Student ID,Name\n1,0230117,学生甲\n2,0230009,学生乙\n",
        "ID,Name\n0230117,学生甲\n0230009,学生乙\n",
        "1,0230117,学生甲,男\n2,0230009,学生乙,女\n",
        "0230117 学生甲\n0230009 学生乙\n",
        "<table><tr><th>学号</th><th>姓名</th></tr><tr><td>0230117</td><td>学生甲</td></tr>"
        "<tr><td>0230009</td><td>学生乙</td></tr></table>",
    ],
)
def test_rosters_as_registrars_give_them(read, text, encoding):
    assert list(read(text, encoding).items()) == list(BOTH.items())


def test_numbers_alone_are_a_roster(read):
    for heading in "", "ID\n":
        assert read(f"{heading}0230117\nB230009\n") == {"0230117": "", "B230009": ""}


def test_each_class_may_have_a_sheet_and_zeros_may_be_a_number_format(tmp_path):
    book = Workbook()
    book.active.append(["说明"])
    for number, name in BOTH.items():
        sheet = book.create_sheet()
        for row in ["名单"], ["学号", "姓名"], [int(number), name]:
            sheet.append(row)
        sheet["A3"].number_format = "0000000"
    book.save(tmp_path / "名单.xlsx")
    assert read_roster(tmp_path / "名单.xlsx", Report()) == BOTH


def test_an_old_excel_file_with_one_number_as_text_and_one_padded_by_its_format():
    assert read_roster(Path(__file__).with_name("roster.xls"), Report()) == BOTH


def test_no_row_is_passed_over_in_silence(read, report):
    roster = read(
        "学号,姓名\n0230117,学生甲\n,学生丙\n230009,学生乙\n任课教师签字：,\n2027-01-02,\n"
    )
    assert list(roster) == ["0230117", "230009"]
    assert "row 3 (学生丙), row 5" in report[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("学号,姓名\n2.02301E+11,学生甲\n", "row 2: a spreadsheet has rounded"),
        ("学号,姓名\n0230117,学生甲\n0230117,学生乙\n", "both have the number 0230117"),
        ("0230117,13800000001\n0230009,13800000002\n", "Head the column"),
        ("学号,姓名\n", "has 0 students"),
        ("学号\n" + "\n".join(map(str, range(3001))), "1 to 3000"),
        ("PK\3\4 broken", "cannot be read"),
        ("\0\1\2\3\4\5\6" * 9, "If it is one, save it as xlsx.$"),
        ("id,x,label\n1,0.5,a\n2,0.7,b\n", "has 0 students"),
        ("学号,备注\n7,a\n" + "请假,b\n" * 12, "looks like no roster"),
    ],
    ids=range(9),
)
def test_a_doubtful_roster_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_a_mistyped_name_or_a_folder_is_no_roster(tmp_path):
    for path in tmp_path / "名单.xls", tmp_path:
        with pytest.raises(ValueError, match="There is no roster"):
            read_roster(path, Report())


def test_file_names_suit_windows():
    assert page_name("0230117", '../<a>:"b"|?*\\ 学生.') == "0230117_a_b_学生.html"
    assert page_name("23/117", "") == "23+117.html"
    assert page_name("COM1", "") == "COM1_.html"
    assert len(page_name("1", "名" * 300).encode()) < 100
