"""`hyperplane-lessons copy`, from the checkout and from a wheel."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
import sysconfig
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from lessons_lib.classroom.cli import main
from lessons_lib.classroom.lessons import bundled, copy_lessons
from tools.bootstrap import ROOT


@pytest.fixture(autouse=True)
def own_data(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))


def command(*arguments, **environment):
    line = [sys.executable, "-m", "lessons_lib.classroom", *arguments]
    return subprocess.run(line, env=os.environ | environment, capture_output=True)


def test_a_second_copy_keeps_edits_adds_what_is_missing_and_says_so(tmp_path):
    copy_lessons(tmp_path)
    edited, only_run, damaged, *_ = sorted((tmp_path / "zh").iterdir())
    missing = min((tmp_path / "en").iterdir())
    notebook = nbformat.read(edited, 4)
    notebook.cells[0].source += "我的笔记"
    nbformat.write(notebook, edited)
    notebook = nbformat.read(only_run, 4)
    notebook.metadata.kernelspec.display_name = "Saved by JupyterLab"
    nbformat.write(notebook, only_run)
    damaged.write_bytes(b"\xff{")
    missing.unlink()
    before = {path: path.read_bytes() for path in (edited, only_run, damaged)}

    report = copy_lessons(tmp_path)
    assert before == {path: path.read_bytes() for path in before}
    assert missing.read_bytes() == (ROOT / "notebooks/en" / missing.name).read_bytes()
    assert "(1 added)" in report and "rename or move" in report
    assert edited.name in report and damaged.name in report and only_run.name not in report
    with NotebookNotary(
        data_dir=str(tmp_path / "data")
    ) as notary:  # ours is trusted, and a stranger's edit is not
        assert notary.check_signature(nbformat.read(missing, 4))
        assert not notary.check_signature(nbformat.read(edited, 4))


@pytest.mark.slow
@pytest.mark.parametrize(("encoding", "shown"), [("gbk", "第 7 章"), ("cp1252", "? 7 ?")])
def test_a_console_that_is_not_utf8(tmp_path, encoding, shown):
    folder = tmp_path / "第 7 章"
    done = command("copy", folder, PYTHONIOENCODING=encoding)
    assert done.returncode == 0 and shown in done.stdout.decode(encoding)
    for lesson in bundled():
        assert (folder / lesson.parent.name / lesson.name).read_bytes() == lesson.read_bytes()


@pytest.mark.slow
def test_commands_at_the_same_time_all_finish(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(command, ["copy"] * 3, [tmp_path / "mine"] * 3))
    assert [(each.returncode, each.stderr) for each in done] == [(0, b"")] * 3
    assert len(list(tmp_path.glob("mine/*/*"))) == len(bundled())
    for lesson in bundled():
        copied = tmp_path / "mine" / lesson.parent.name / lesson.name
        assert copied.read_bytes() == lesson.read_bytes()


@pytest.mark.parametrize(
    ("error", "status"),
    [(KeyboardInterrupt, 130), (OSError(errno.ENOSPC, "No space"), "hyperplane-lessons: 磁盘已满")],
)
def test_ctrl_c_or_a_full_disk_leaves_no_half_file(tmp_path, monkeypatch, capfd, error, status):
    def interrupt(*_):
        raise error

    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(SystemExit) as stop:
        main(["lab", str(tmp_path / "mine"), "--lang", "zh"])
    assert stop.value.code == status and capfd.readouterr().err == ""
    assert not list(tmp_path.glob("mine/*/*"))


def test_lessons_are_copied_though_jupyters_own_disk_is_full(tmp_path, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(NotebookNotary, "sign", full)
    main(["copy", str(tmp_path / "mine")])
    assert len(list(tmp_path.glob("mine/*/*.ipynb"))) == len(bundled())


@pytest.mark.slow
def test_her_own_jupyter_is_offered_the_courses_kernel(tmp_path):
    assert b"Hyperplane Lessons" in command("kernel").stdout
    spec = json.loads((tmp_path / "data/kernels/hyperplane-lessons/kernel.json").read_bytes())
    assert "--ext=lessons_lib.exercises.ipython" in spec["argv"]
    subprocess.run([spec["argv"][0], "-c", "import lessons_lib"], cwd=tmp_path, check=True)


def test_a_file_in_place_of_the_folder_gets_one_line(tmp_path):
    (tmp_path / "taken").touch()
    done = command("copy", tmp_path / "taken")
    assert done.returncode == 1 and b"taken" in done.stderr and b"Traceback" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["standard", "editable"])  # Binder's is editable
def test_an_install_gives_its_jupyter_our_extensions(tmp_path, kind):
    build = [sys.executable, "-m", "hatchling", "build", "-t", f"wheel:{kind}", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        data = {name.partition(".data/data/")[2] for name in wheel.namelist()}
    home = ROOT / "lessons_lib/classroom"
    files = [file.relative_to(home).as_posix() for file in home.glob("labextensions/*/*")]
    assert files and all(f"share/jupyter/{file}" in data for file in files)
    assert "etc/jupyter/jupyter_server_config.d/hyperplane-lessons.json" in data


@pytest.mark.slow
def test_the_wheel_runs_a_lesson_in_a_new_environment(tmp_path):
    def run(*line):
        return subprocess.check_output(line, cwd=tmp_path, errors="replace")

    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", ROOT)
    home = tmp_path / "env"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = Path(paths["scripts"], Path(sys.executable).name)
    run(*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    # The dependencies are borrowed. The checkout is not: .pth files over there are not read.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "locale")

    package = Path(paths["purelib"], "lessons_lib")
    for file in (ROOT / "lessons_lib").rglob("*.*"):  # pins, scripts and data as well as code
        assert (
            "__pycache__" in file.parts
            or (package / file.relative_to(ROOT / "lessons_lib")).exists()
        )

    launcher = Path(paths["scripts"], "hyperplane-lessons")
    run(launcher, "copy", "第 7 章")
    assert len(list(tmp_path.glob("第 7 章/*/*.ipynb"))) == len(bundled())
    lesson = tmp_path / "第 7 章/zh/01-perceptron.ipynb"
    notebook = nbformat.read(lesson, 4)
    where = (
        "import lessons_lib, sys\nprint('installed:', lessons_lib.__file__.startswith(sys.prefix))"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(where))
    nbformat.write(notebook, lesson)
    run(launcher, "export", "site", lesson)
    page = (tmp_path / "site/zh/01-perceptron.html").read_text(encoding="utf-8")
    assert "installed: True" in page and "data-packed=" in page
