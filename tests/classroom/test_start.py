"""`python start.py`, on a project whose one requirement is a tiny local wheel."""

import ast
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile

import pytest

from lessons_lib.classroom import on_demand, pip_errors
from tools import bootstrap
from tools.bootstrap import CONTRIBUTOR, NEWEST_PYTHON, ROOT, STUDENT, prepare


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


@pytest.mark.slow
def test_installs_once_and_again_when_the_requirements_change_or_the_folder_moves(root, capfd):
    assert installed(prepare(root)) == 1
    assert bootstrap.INSTALLING in capfd.readouterr().out
    prepare(root)
    assert capfd.readouterr().out == ""
    (root / CONTRIBUTOR).write_text(f"-r {STUDENT}\n", encoding="ascii")
    prepare(root, [STUDENT, CONTRIBUTOR])
    assert bootstrap.INSTALLING in capfd.readouterr().out
    prepare(root)
    prepare(root, [STUDENT, CONTRIBUTOR])
    assert capfd.readouterr().out == ""
    offer(root, 2)
    assert installed(prepare(root)) == 2
    moved = root.rename(root.with_name("moved"))
    assert installed(prepare(moved)) == 2
    assert str(moved) in (moved / ".venv/pyvenv.cfg").read_text(encoding="utf-8")


@pytest.mark.slow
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


@pytest.mark.slow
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
    assert stop.value.code == pip_errors.NO_DOWNLOAD
    offer(root, 2)
    assert installed(prepare(root)) == 2
    assert (root / ".venv/mine").exists()


def test_a_second_window_does_not_disturb_an_install(root):
    with bootstrap.lock(root / ".venv.lock"), pytest.raises(SystemExit) as stop:
        prepare(root)
    assert stop.value.code == bootstrap.BUSY
    assert not (root / ".venv").exists()


def test_a_full_disk_is_not_taken_for_a_second_window(root):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(SystemExit) as stop:
            prepare(root)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert stop.value.code == bootstrap.NO_VENV


def test_a_path_too_long_for_windows_is_refused_before_any_download(root, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(bootstrap, "long_paths", lambda: False)
    with pytest.raises(SystemExit) as stop:
        prepare(root / ("x" * 90))
    assert stop.value.code == pip_errors.TOO_LONG


@pytest.mark.parametrize(
    ("errors", "remedy"),
    [
        ("HINT: this system does not have Windows Long Path support enabled.", "TOO_LONG"),
        ("ReadTimeoutError: HTTPSConnectionPool: Read timed out.", "NO_DOWNLOAD"),
        ("Retrying after connection broken by 'NewConnectionError'", "NO_DOWNLOAD"),
        ("timed out\nCould not install packages due to an OSError: [Errno 5] I/O", "FAILED"),
        ("timed out\nCould not install packages due to an OSError: [Errno 28] No", "NO_SPACE"),
        ("Could not install packages due to an OSError: [WinError 112]", "NO_SPACE"),
        ("ERROR: ResolutionImpossible", "FAILED"),
    ],
)
def test_pips_errors_get_their_remedy(errors, remedy, monkeypatch):
    monkeypatch.setattr(pip_errors, "proxies", lambda python: "")
    shown = errors if remedy == "FAILED" else ""
    assert pip_errors.diagnose(errors, sys.executable) == shown + getattr(pip_errors, remedy)


def test_a_missing_wheel_is_named():
    errors = "ERROR: No matching distribution found for numba==1.0\n"
    assert "Found no numba==1.0 for this" in pip_errors.diagnose(errors, sys.executable)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "scheme"), [("HTTP_PROXY", "http"), ("PIP_PROXY", "http"), ("ALL_PROXY", "socks5")]
)
def test_a_proxy_that_is_switched_off_is_named(root, monkeypatch, setting, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://{address}/")
        monkeypatch.setenv("PIP_RETRIES", "1")
        monkeypatch.setenv(setting, f"{scheme}://me:secret@{address}")
        with pytest.raises(OSError) as stop:
            on_demand.pip("download", "tiny", "--dest", str(root))
    assert str(stop.value) == pip_errors.BAD_PROXY.format(address)


@pytest.mark.slow
def test_a_package_on_demand_is_installed_once_and_again_when_its_pin_moves(root, monkeypatch):
    monkeypatch.chdir(root)
    monkeypatch.setenv("PIP_TARGET", str(root / "site"))
    monkeypatch.setenv("PIP_UPGRADE", "1")
    monkeypatch.syspath_prepend(root / "site")
    monkeypatch.setattr(on_demand, "PINS", root / STUDENT)
    for version in (1, 2):
        offer(root, version)
        on_demand.require("tiny")
        assert (root / "site/tiny.py").read_text(encoding="ascii") == f"print({version})"
    monkeypatch.setattr(on_demand, "pip", pytest.fail)
    on_demand.require("tiny")


def test_a_python_too_new_for_the_pins_gets_one_sentence_and_no_install(root, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "version_info", (3, NEWEST_PYTHON[1] + 1, 0))
        prepare(root)
    assert f"3.{NEWEST_PYTHON[1] + 1} is too new" in stop.value.code
    assert not (root / ".venv").exists()


@pytest.mark.slow
def test_another_pythons_packages_do_not_get_in(root):
    """They may shadow NumPy, the standard library or our own `tools`."""
    for name in ["tiny", "tools", "hashlib"]:
        (root / "old" / name).mkdir(parents=True)
        (root / "old" / name / "__init__.py").write_text("1 / 0", encoding="ascii")
    shutil.copy(ROOT / "start.py", root)
    shutil.copytree(ROOT / "tools", root / "tools")
    prepare(root)
    classroom = root / "lessons_lib/classroom"
    classroom.mkdir(parents=True)
    shutil.copy(pip_errors.__file__, classroom)
    command = next(root.glob(".venv/*/**/site-packages")) / "lessons_lib/classroom"
    command.mkdir(parents=True)
    (command / "__main__.py").write_text("import tiny", encoding="ascii")
    environment = os.environ | {"PYTHONPATH": str(root / "old")}
    said = subprocess.check_output([sys.executable, "-S", root / "start.py"], env=environment)
    assert said.strip() == b"1"


def test_starting_needs_the_standard_library_alone():
    done = subprocess.run(
        [sys.executable, "-S", "start.py", "test", "--fast"], cwd=ROOT, capture_output=True
    )
    assert done.stderr.startswith(b"usage: python start.py test")


@pytest.mark.slow
def test_numba_comes_after_scikit_learn_which_brings_the_dll_that_it_needs_on_windows():
    script = "import sys, lessons_lib.fast.loop; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded.index("sklearn") < loaded.index("llvmlite")


def test_the_batch_file_is_ascii_and_looks_for_the_supported_pythons():
    text = (ROOT / "start.bat").read_bytes().decode("ascii")
    assert text.count("\n") == text.count("\r\n")
    assert f"<= {NEWEST_PYTHON})" in text and f"(3 3.{NEWEST_PYTHON[1]} " in text
    labels = set(re.findall(r"(?m)^:(\w+)", text))
    assert set(re.findall(r"(?:goto |call :)(\w+)", text)) == labels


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
