import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.live import runtime


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(assets.CACHE_VARIABLE, str(tmp_path / "缓存 cache"))
    return tmp_path / "缓存 cache"


@pytest.fixture
def steps(monkeypatch):
    """The downloads, replaced by a list of their calls."""
    calls = []

    def fetch_packages(scratch, kept):
        calls.append("npm")
        (kept / "editor.js").write_text("whole")
        time.sleep(0.2)

    monkeypatch.setattr(assets, "require", lambda name: None)
    monkeypatch.setattr(assets, "_fetch_packages", fetch_packages)
    monkeypatch.setattr(assets, "pip", lambda *arguments: calls.append("pip"))
    monkeypatch.setattr(assets, "_run_node", lambda *arguments, **options: None)
    return calls


def test_every_package_is_pinned_with_a_hash_and_no_address():
    wanted = json.loads((assets.HERE / "package.json").read_text())["dependencies"]
    locked = json.loads((assets.HERE / "package-lock.json").read_text())["packages"]
    assert locked.pop("")["dependencies"] == wanted
    assert {name: locked[f"node_modules/{name}"]["version"] for name in wanted} == wanted
    assert all("integrity" in entry and "resolved" not in entry for entry in locked.values())


def test_two_exports_at_once_fetch_once(cache, steps):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: assets.read("editor.js"), range(2))) == ["whole"] * 2
    assert steps == ["npm", "pip"]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, OSError])
def test_a_fetch_that_stops_half_way_leaves_nothing_to_trust(cache, steps, monkeypatch, stop):
    def fail(*arguments):
        raise stop

    with monkeypatch.context() as patch, pytest.raises(stop):
        patch.setattr(assets, "pip", fail)
        assets.fetched()
    assert not [path for path in cache.iterdir() if path.is_dir()]
    (cache / "unfinished/kept").mkdir(parents=True)  # as a killed process leaves it
    (cache / "unfinished/kept/half").touch()
    assert not (assets.fetched() / "half").exists()


def offline(monkeypatch, tmp_path):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))


@pytest.mark.slow
def test_a_first_export_with_no_network_says_what_to_do(cache, tmp_path, monkeypatch):
    offline(monkeypatch, tmp_path)
    out = tmp_path / "site"
    out.mkdir()
    command = [sys.executable, "-m", "lessons_lib.classroom", "export", str(out), "--lang", "en"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and "Traceback" not in done.stderr
    assert "needs the network" in done.stderr and str(cache) in done.stderr
    assert not list(out.iterdir())


@pytest.mark.slow
def test_a_carried_cache_needs_no_network_and_no_node(tmp_path, monkeypatch):
    full = assets.fetched()
    shutil.copytree(full, tmp_path / "stick" / full.name)
    monkeypatch.setenv(assets.CACHE_VARIABLE, str(tmp_path / "stick"))
    monkeypatch.setattr(assets, "_fetch", None)
    assert assets.fetched() == Path(tmp_path, "stick", full.name).resolve()
    assert "MIT" in assets.read("katex/LICENSE") and "MPL" in runtime.licences()
    assert [wheel.name.split("-")[0] for wheel in assets.wheels()] == ["contourpy", "numpy"]
    assert not [path for path in full.rglob("*") if path.is_symlink() or path.suffix == ".exe"]
