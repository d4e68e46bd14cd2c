"""A solution's pictures and files, and what it may import."""

import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from lessons_lib.classroom.pages.live.outputs import Outputs
from lessons_lib.views.scene import Line, Points
from lessons_lib.worked import METHODS, TOPICS, question, solve
from lessons_lib.worked.pictures import animation, image
from lessons_lib.worked.saving import escape_markdown, printable, save_markdown
from lessons_lib.worked.wrapping import PHONE

BOOK = [(3, 3), (4, 3), (1, 1)], [1, 1, -1]
SETS = {
    "plane": BOOK,
    "line": ([0, 1, 3], [-1, -1, 1]),
    "space": ([(1, 0, 0), (0, 2, 0), (0, 0, 1), (2, 2, 2)], [1, -1, 1, -1]),
}


@pytest.mark.parametrize("data", SETS)
@pytest.mark.parametrize("method", METHODS)
def test_every_step_is_drawn(method, data):
    kernels = [{}, {"kernel": "poly"}] if method in ("margin", "smo") else [{}]
    for settings in kernels:
        s = solve(*SETS[data], method, **settings)
        demo = s.widget()
        for k in range(demo.animation.count):
            demo.seek(k)
            assert demo.error is None and demo.scene.caption
        assert "<math" in printable(s.markdown)


@pytest.mark.parametrize(("method", "b"), [("dual", -3), ("margin", -4), ("smo", -4)])
def test_the_last_picture_shows_the_answer(method, b):
    marks = solve(*BOOK, method).widget().scene.panels[0].marks
    (line,) = (mark for mark in marks if isinstance(mark, Line) and mark.key == "line")
    assert np.allclose(np.r_[line.w, line.b] / line.w[0], [1, 1, b])


@pytest.mark.parametrize(
    ("method", "frame", "marked"),
    [
        ("margin", 0, {"support vector": [[3, 3], [1, 1]]}),
        ("smo", 0, {"support vector": [], "chosen": []}),
        ("smo", 1, {"support vector": [[3, 3], [1, 1]], "chosen": [[3, 3], [1, 1]]}),
        ("perceptron", 1, {"misclassified": [[1, 1]], "chosen": [[3, 3]]}),
        ("dual", 4, {"misclassified": [[3, 3], [4, 3]], "chosen": [[1, 1]]}),
        ("preselect", 2, {"kept": [[3, 3], [1, 1]]}),
    ],
)
def test_a_picture_marks_the_right_points(method, frame, marked):
    marks = animation(solve(*BOOK, method)).scene(frame).panels[0].marks
    found = {m.label: np.reshape(m.xy, (-1, 2)).tolist() for m in marks if isinstance(m, Points)}
    assert {label: found[label] for label in marked} == marked


@pytest.mark.parametrize("topic", TOPICS)
def test_a_page_typesets_every_formula(topic):
    q = question(topic, 1)
    page = printable(q.prompt + "\n\n" + q.solution.markdown)
    assert not re.search(r"[$\\]|\*\*|<script|//", page)


@pytest.mark.parametrize("method", METHODS)
def test_long_formulas_are_broken_and_stay_true(method, proofread):
    X = [(k, k * k % 11 + 12 * (k % 2) - 3) for k in range(12)]
    settings = {"C": "1/300"} if method in ("margin", "smo") else {}
    s = solve(X, [-1, 1] * 6, method, **settings)
    assert proofread(s).checked and "<math" in printable(s.markdown)
    assert r"$$\text{ }" in s.markdown or method in ("perceptron", "smo", "preselect")


def test_files_hold_the_working_and_its_picture(tmp_path):
    s, folder = solve(*BOOK, "margin"), tmp_path / "第 7 章"
    s.save(folder / "例.md")
    s.save(str(folder / "例.HTML"))
    assert s.markdown in (folder / "例.md").read_text(encoding="utf-8")
    assert '<img src="data:image/png;base64,iVBOR' in (folder / "例.HTML").read_text(
        encoding="utf-8"
    )
    assert "data:image/png" in s._repr_markdown_()
    with pytest.raises(ValueError, match=".docx"):
        s.save(folder / "例.pdf")
    assert len(list(folder.iterdir())) == 2


def test_a_live_page_shows_the_steps_below_the_working():
    (outputs := Outputs()).display(solve(*BOOK, "margin"))
    working, steps = outputs.finished()
    assert "KKT" in working and "w = (1/2, 1/2)" in steps.scene.caption


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError("full")

    monkeypatch.setattr("pathlib.Path.write_bytes", half)
    (old := tmp_path / "a.md").write_text("old")
    with pytest.raises(OSError, match="full"):
        save_markdown("new", old)
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old]


def test_a_students_text_stays_text():
    page = printable(f"# <i>\n\n| a |\n| - |\n| {escape_markdown('<b>$x$ | *y* &lt; [a](b)')} |")
    assert "<td>&lt;b&gt;$x$ | *y* &amp;lt; [a](b)</td>" in page and "<title>&lt;i&gt;" in page


@pytest.mark.slow
def test_word_has_an_editable_equation_for_each_formula(tmp_path):
    pytest.importorskip("pypandoc")
    text = "\n".join(question(topic, 0).solution.markdown for topic in TOPICS)
    save_markdown(text + image(solve(*BOOK, "dual")), tmp_path / "a.docx")
    with zipfile.ZipFile(tmp_path / "a.docx") as word:
        body = word.read("word/document.xml").decode()
        assert any(name.endswith(".png") for name in word.namelist())
        assert {member.date_time[0] for member in word.infolist()} == {1980}
        assert b"<dcterms:" not in word.read("docProps/core.xml")
    assert body.count("<m:oMath>") == len(re.findall(r"\$\$.+?\$\$|\$.+?\$", text))
    assert "$" not in body and "**" not in body and body.count('<w:pgSz w:w="11906"') == 1


@pytest.mark.slow
def test_the_questions_formulas_fit_a_phone(browser):
    workings = (question(t, seed).solution.working(PHONE) for t in TOPICS for seed in range(3))
    with browser.new_context(viewport={"width": 360, "height": 720}) as context:
        page = context.new_page()
        page.set_content(printable("\n".join(workings)))
        cut = "all => all.filter((f) => f.scrollWidth > f.clientWidth).map((f) => f.textContent)"
        assert page.eval_on_selector_all(".math.block", cut) == []


@pytest.mark.slow
def test_numpy_is_enough():
    program = """
import sys
blocked = "sklearn scipy numba pandas joblib clarabel matplotlib PIL math_core ipywidgets anywidget"
sys.modules.update(dict.fromkeys(blocked.split()))
from lessons_lib.worked.sheet import Sheet
from lessons_lib.worked import TOPICS, question
for topic in TOPICS:
    q = question(topic, 0)
    assert q.solution._repr_markdown_() and q.check()._repr_markdown_()
    assert q.solution.widget().error is None
assert Sheet([(3, 3), (1, 1)], [1, -1]).error is None
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)
