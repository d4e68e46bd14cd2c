"""`python start.py`, on a project whose one requirement is a tiny local wheel."""

import ast
import os
import socket
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing

import pytest
from packaging.requirements import Requirement

from tools import bootstrap
from tools.bootstrap import ROOT, prepare


def offer(root, version):
    info = f"tiny-{version}.dist-info"
    with zipfile.ZipFile(root / f"tiny-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", f"print({version})")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    (root / "requirements.txt").write_text(f"tiny=={version}\n", encoding="utf-8")


def installed(python):
    return int(subprocess.check_output([python, "-m", "tiny"]))


@pytest.fixture
def root(tmp_path_factory, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_") or "proxy" in name.lower()]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", ".")
    folder = tmp_path_factory.mktemp("p") / "第 7 章"
    folder.mkdir()
    offer(folder, 1)
    return folder


def test_installs_once_and_again_when_the_requirements_change_or_the_folder_moves(root, capfd):
    assert installed(prepare(root)) == 1
    assert bootstrap.INSTALLING in capfd.readouterr().out
    prepare(root)
    assert capfd.readouterr().out == ""
    offer(root, 2)
    assert installed(prepare(root)) == 2
    moved = root.rename(root.with_name("moved"))
    assert installed(prepare(moved)) == 2
    assert str(moved) in (moved / ".venv/pyvenv.cfg").read_text(encoding="utf-8")


def test_an_interrupted_install_is_repaired(root, monkeypatch):
    run = subprocess.run

    def cut_short(*arguments, **options):  # pip believes in the package, but its file is missing
        run(*arguments, **options)
        next((root / ".venv").rglob("tiny.py")).unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subprocess, "run", cut_short)
        prepare(root)
    assert installed(prepare(root)) == 1


def test_a_timeout_gets_one_sentence_and_costs_nothing_that_was_installed(root, monkeypatch):
    prepare(root)
    (root / ".venv/mine").touch()
    (root / "requirements.txt").write_text("tiny==2\n", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as silent, monkeypatch.context() as patch:
        patch.delenv("PIP_NO_INDEX")
        patch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        patch.setenv("PIP_TIMEOUT", "0.2")
        patch.setenv("PIP_RETRIES", "1")
        with pytest.raises(SystemExit) as stop:
            prepare(root)
    assert stop.value.code == bootstrap.NO_DOWNLOAD
    offer(root, 2)
    assert installed(prepare(root)) == 2
    assert (root / ".venv/mine").exists()


def test_a_second_window_does_not_disturb_an_install(root):
    with closing(bootstrap.lock(root / ".venv.lock")), pytest.raises(SystemExit) as stop:
        prepare(root)
    assert stop.value.code == bootstrap.BUSY
    assert not (root / ".venv").exists()


def test_a_path_too_long_for_windows_is_refused_before_any_download(root, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(bootstrap, "long_paths", lambda: False)
    with pytest.raises(SystemExit) as stop:
        prepare(root / ("x" * 90))
    assert stop.value.code == bootstrap.TOO_LONG


@pytest.mark.parametrize(
    ("errors", "remedy"),
    [
        ("HINT: this system does not have Windows Long Path support enabled.", "TOO_LONG"),
        ("ReadTimeoutError: HTTPSConnectionPool: Read timed out.", "NO_DOWNLOAD"),
        ("Retrying after connection broken by 'NewConnectionError'", "NO_DOWNLOAD"),
        ("timed out\nCould not install packages due to an OSError: [Errno 28] No space", "FAILED"),
        ("ERROR: No matching distribution found for numba", "FAILED"),
    ],
)
def test_pips_errors_get_their_remedy(errors, remedy):
    assert bootstrap.diagnose(errors) == getattr(bootstrap, remedy)


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_an_old_python_is_told_so_on_any_console(encoding):
    ast.parse((ROOT / "start.py").read_bytes(), feature_version=(3, 4))
    pretend = "import runpy, sys; sys.version_info = (3, 8); runpy.run_path('start.py')"
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run(
        [sys.executable, "-c", pretend], cwd=ROOT, env=environment, capture_output=True
    )
    said = done.stderr.decode(encoding)
    assert done.returncode == 1 and "install 3.11 or later" in said
    assert ("太旧" in said) == (encoding == "gbk")


def test_the_pins_cover_pyproject_and_name_no_place():
    lines = (ROOT / "requirements.txt").read_text(encoding="ascii").splitlines()
    assert lines[1] == "-e ." and not any("/" in line for line in lines)
    pins = [Requirement(line) for line in lines[2:]]
    here = {
        pin.name: next(iter(pin.specifier)).version
        for pin in pins
        if not pin.marker or pin.marker.evaluate()
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for need in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        if not need.marker or need.marker.evaluate():
            assert here[need.name.lower()] in need.specifier
    assert "pywinpty" in {pin.name for pin in pins}
