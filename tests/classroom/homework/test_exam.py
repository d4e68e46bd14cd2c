import zipfile

import pytest
from bs4 import BeautifulSoup

from lessons_lib.classroom.cli import main
from lessons_lib.classroom.homework.exams import exam
from lessons_lib.classroom.homework.key import Key
from lessons_lib.worked.mistakes import mistake_name
from lessons_lib.worked.saving import printable


def word_text(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("word/document.xml").decode()


@pytest.mark.slow
def test_papers_have_separate_answers_and_keep_their_questions(tmp_path):
    main(["exam", str(tmp_path), "--topics", "perceptron", "margin", "--lang", "zh"])
    key = Key(tmp_path / "teacher" / "exam.json")
    assert len({frozenset(q.X) for letter in "AB" for q in key.questions[letter]}) == 4
    for letter in "AB":
        paper = word_text(tmp_path / f"paper-{letter}.docx")
        answers = word_text(tmp_path / "teacher" / f"answers-{letter}.docx")
        assert "<m:oMath>" in paper and "评分标准" not in paper and "评分标准" in answers
        shown = [part.shown for question in key.questions[letter] for part in question.parts]
        assert all(value in answers for value in shown) and max(shown, key=len) not in paper

    (tmp_path / "teacher" / "written.json").unlink()  # as after a full disk
    page = (tmp_path / "paper-B.html").read_bytes()
    (tmp_path / "paper-A.docx").write_bytes(b"with the school's heading")
    exam(tmp_path, 3)
    assert [path.name for path in tmp_path.rglob("*(2)*")] == ["paper-A (2).docx"]
    assert (tmp_path / "paper-A.docx").read_bytes() == b"with the school's heading"
    assert (tmp_path / "paper-B.html").read_bytes() == page
    assert (tmp_path / "teacher" / "answers-C.html").exists()


def test_each_printed_key_marks_its_own_paper(tmp_path):
    def read(html):
        return BeautifulSoup(html, "html.parser").main

    exam(tmp_path, topics=["soft"], language="en", seed=1, word=False)
    for letter, [q] in Key(tmp_path / "teacher" / "exam.json").questions.items():
        paper = read((tmp_path / f"paper-{letter}.html").read_text(encoding="utf-8"))
        answers = read((tmp_path / f"teacher/answers-{letter}.html").read_text(encoding="utf-8"))
        assert all(read(printable(q.prompt)).p in page for page in (paper, answers))
        keys = {part.label: part.key for part in q.parts}
        scheme = [[cell.text for cell in row("td")] for row in answers.tbody("tr")]
        for label, value, marks in scheme:
            assert q.judge({keys[label]: value}).marks == int(marks)
            assert f"{label} [{marks}]" in paper.text
        assert len(scheme) == len(keys) and answers.ul("li")
        for item in answers.ul("li"):
            name, results = item.text.strip().split(": ")
            typed = dict(result.split(" = ") for result in results.split("; "))
            [mistake] = q.judge({keys[label]: value for label, value in typed.items()}).mistakes
            assert mistake_name(mistake) == name


def test_with_no_converter_the_pages_are_still_written(tmp_path, monkeypatch):
    def offline(package):
        raise OSError("no network")

    monkeypatch.setattr("lessons_lib.classroom.on_demand.require", offline)
    with pytest.raises(ValueError, match="HTML papers are in .* no network"):
        exam(tmp_path, topics=["perceptron"])
    assert len(list(tmp_path.rglob("*.html"))) == 4


@pytest.mark.parametrize("versions", [0, -1, 27])
def test_the_number_of_papers_is_limited(tmp_path, versions):
    with pytest.raises(ValueError, match="1 to 26"):
        exam(tmp_path, versions)
