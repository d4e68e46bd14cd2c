"""`hyperplane-lessons export`: what it writes, what it keeps, and how it fails."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_markdown_cell

from lessons_lib.classroom.files import write_whole
from lessons_lib.classroom.lessons import bundled
from lessons_lib.classroom.pages import assets, running
from lessons_lib.classroom.pages import export as exporting
from lessons_lib.classroom.pages.cells import cells_of
from lessons_lib.classroom.pages.contents import SIGNATURE
from lessons_lib.classroom.pages.export import export
from lessons_lib.classroom.pages.formulas import unset_formulas
from lessons_lib.views.lesson12.storage import Choices, save_choices

needs_node = pytest.mark.skipif(assets.node() is None, reason="Node comes with the first export")


def text(path):
    return path.read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def unrun(monkeypatch):
    """Notebooks are written as they are, with no kernel."""
    monkeypatch.setattr(exporting, "run_all", lambda jobs, _: ((k, None) for k in range(len(jobs))))


@pytest.fixture
def course(tmp_path, save, monkeypatch, unrun):
    lessons = [save(tmp_path / f"course/{name}.ipynb", "# Stock") for name in ("01-a", "14-b")]
    monkeypatch.setattr(exporting, "bundled", lambda: lessons)


def test_refusals_come_before_any_work(tmp_path, save):
    twins = [save(tmp_path / name, "") for name in ("a.ipynb", "other/A.ipynb")]
    with pytest.raises(ValueError, match="rename one"):
        export(tmp_path, twins)
    with pytest.raises(ValueError, match="named like a deck"):
        export(tmp_path, [save(tmp_path / "a.slides.ipynb", "")])
    index = tmp_path / "index.html"
    index.write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="index.html is no export"):
        export(tmp_path, twins[:1])
    with pytest.raises(ValueError, match="index.html is not a notebook"):
        export(tmp_path / "site", [index])
    assert text(index) == "mine" and not (tmp_path / "en").exists()


@pytest.mark.slow
def test_a_page_is_replaced_only_by_its_own_notebook(tmp_path, save, course, capsys):
    out, page = tmp_path / "site", tmp_path / "site/en/01-a.html"
    assert export(out, []) and not (out / "en/14-b.html").exists()
    assert export(out, [save(tmp_path / "mine/01-a.ipynb", "# Hers")])
    assert "was the course's own" in capsys.readouterr().out

    assert export(out, []) and "Hers" in text(page) and "Hers" in text(out / "index.html")
    assert "01-a.html was made from another notebook" in capsys.readouterr().err
    assert not export(out, [save(tmp_path / "his/01-a.ipynb", "# His")]) and "Hers" in text(page)

    assert export(out, [save(tmp_path / "mine/01-a.ipynb", "# Edited")]) and "Edited" in text(page)
    assert export(out, [save(tmp_path / "moved/01-a.ipynb", "# Edited")])
    assert export(out, [], replace=True) and "Edited" not in text(page)


@pytest.mark.slow
def test_a_page_of_the_last_release_is_kept_and_listed(tmp_path, course, capsys):
    old = f"{SIGNATURE}<html>\n<title>Hers &amp; old</title>"
    write_whole(tmp_path / "site/en/01-a.html", old)
    assert not export(tmp_path / "site", []) and "--replace" in capsys.readouterr().err
    assert text(tmp_path / "site/en/01-a.html") == old
    assert "Hers &amp; old" in text(tmp_path / "site/index.html")


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["the disk fills", "the first fetch fails"])
def test_a_failure_harms_no_page(tmp_path, save, unrun, monkeypatch, fault):
    out, write = tmp_path / "site", Path.open
    assert export(out, [save(tmp_path / "a.ipynb", "# Good")])
    before = contents(out)

    def write_half(path, mode="r", *arguments, **options):
        file = write(path, mode, *arguments, **options)
        if mode != "wb":
            return file
        with file:
            file.write(b"<!doctype ht")
        raise OSError(fault)

    def fetch(_):
        raise OSError(fault)

    if fault == "the disk fills":
        monkeypatch.setattr(Path, "open", write_half)
    else:
        monkeypatch.setenv(assets.CACHE_VARIABLE, str(tmp_path / "empty"))
        monkeypatch.setattr(assets, "_fetch", fetch)
    with pytest.raises(OSError, match=fault):
        export(out, [save(tmp_path / "a.ipynb", "# Changed")])
    assert contents(out) == before


@pytest.mark.slow
def test_no_file_holds_a_comment_and_each_holds_its_licences(tmp_path, save, unrun):
    notebook = save(tmp_path / "a.ipynb", "# A <!-- SECRET -->\n\nw? <!-- SECRET $w=1$ -->", "1")
    assert export(tmp_path / "site", [notebook])
    for page in (tmp_path / "site").rglob("*.html"):
        assert "SECRET" not in text(page)
        assert "Khan Academy" in text(page) and "SIL OPEN FONT LICENSE" in text(page)
    assert "Hakim El Hattab" in text(tmp_path / "site/en/a.slides.html").split("<dialog")[1]


@needs_node
@pytest.mark.slow
def test_a_formula_is_typeset_or_named(tmp_path, save, unrun, capsys):
    known = r"""$\newcommand{\R}{\mathbb R} \newcommand\norm[1]{\lVert#1\rVert}$
$\DeclareMathOperator*{\amin}{argmin}$ $\amin \norm{w} \in \R$ $\mbox{if $x$}$ \\(a^2\\)

\begin{equation} a \label{eq:a} \end{equation}

\begin{eqnarray} a &=& b \nonumber \\ &<& c \end{eqnarray}

\begin{multline*} a \\ b \end{multline*}"""
    assert export(tmp_path / "site", [save(tmp_path / "a.ipynb", known)])
    assert not export(tmp_path / "site", [save(tmp_path / "b.ipynb", r"$\nosuch x$ and $x^$")])
    said = capsys.readouterr().err
    assert r"b.ipynb: cannot typeset \nosuch x" in said and "cannot typeset x^" in said
    assert (tmp_path / "site/en/b.html").exists()


@needs_node
@pytest.mark.slow
def test_every_formula_of_every_lesson_is_typeset(tmp_path):
    cells = [cell for path in bundled() for cell in cells_of(nbformat.read(path, 4), tmp_path)]
    assert unset_formulas(cells, assets.node()) == []
    assert not [cell for cell in cells if cell.kind == "prose" and "$" in cell.html.get_text()]


@pytest.mark.slow
def test_a_failing_notebook_is_named_and_nothing_links_to_it(tmp_path, save, capsys):
    good = save(tmp_path / "good.ipynb", "[on](bad.ipynb)")
    assert not export(tmp_path / "site", [good, save(tmp_path / "bad.ipynb", "", "1 / 0")])
    pages = sorted((tmp_path / "site/en").iterdir())
    assert [page.name for page in pages] == ["good.html", "good.slides.html"]
    assert "bad.html" not in text(pages[0]) + text(tmp_path / "site/index.html")
    said = capsys.readouterr().err
    assert "bad.ipynb" in said and "ZeroDivisionError" in said


@pytest.mark.slow
def test_her_own_plot_has_chinese_letters(tmp_path, save):
    plot = """import warnings; warnings.filterwarnings("error", "Glyph")
import matplotlib.pyplot as plt
plt.plot([-1, 1]); plt.title("分离超平面"); plt.gcf().canvas.draw()"""
    notebook = nbformat.read(save(tmp_path / "a.ipynb", "", plot), 4)
    assert list(running.run_all([running.Job(notebook, None, True)], False)) == [(0, None)]
    assert "image/png" in notebook.cells[1].outputs[-1].data


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_quietly_and_leaves_no_kernel(tmp_path, save):
    waiting = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(500)"
    notebook = save(tmp_path / "a.ipynb", "", waiting, new_markdown_cell("never reached"))
    command = [sys.executable, "-m", "lessons_lib.classroom", "export", tmp_path / "site", notebook]

    def hear_ctrl_c():  # a run in the background passes on its deafness to Ctrl-C
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        pid = tmp_path / "pid"
        while not (pid.exists() and text(pid)):
            assert process.poll() is None
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120)[1] == b"" and process.returncode == 130
    assert not psutil.pid_exists(int(text(pid))) and not list(tmp_path.rglob("*.html"))


@pytest.mark.slow
def test_lesson_12_holds_none_of_her_rows_unless_she_asks(tmp_path, save):
    rows = "".join(f"{k % 7},{k % 5},{('PRIVATE', 'other')[k % 2]}\n" for k in range(30))
    (tmp_path / "my-data").mkdir()
    (tmp_path / "my-data/mine.csv").write_text(f"a,b,label\n{rows}", encoding="utf-8")
    save_choices(tmp_path, Choices(path="my-data/mine.csv"))
    code = "from lessons_lib.views import lesson12 as show\nshow.data_form()"
    notebook = save(tmp_path / "12.ipynb", "", code)
    for asked in (False, True):
        assert export(tmp_path / "site", [notebook], with_data=asked)
        assert any(b"PRIVATE" in file for file in contents(tmp_path / "site").values()) == asked
