"""`hyperplane-lessons lab`, as a student meets it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from copy import deepcopy
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
import requests

from lessons_lib.classroom.lessons import bundled
from lessons_lib.classroom.pages.running import own_client
from lessons_lib.classroom.saving import WIDGET_VIEW, strip_widget_views
from tools.browser import command, jupyterlab, run_notebook
from tools.build import METADATA


@contextmanager
def launched(home, *arguments):
    """The launcher's process and the address it prints, for a user whose Jupyter is in `home`."""
    own = {"JUPYTER_CONFIG_DIR": str(home / "config"), "JUPYTER_DATA_DIR": str(home / "data")}
    line = [sys.executable, "-m", "lessons_lib.classroom", "lab", "--no-browser", *arguments]
    with subprocess.Popen(
        line, env=os.environ | own, cwd=home, stdout=subprocess.PIPE, errors="replace"
    ) as server:
        try:
            yield server, next(text for text in server.stdout if text.startswith("http")).strip()
        finally:
            server.terminate()


@pytest.mark.slow
def test_a_taken_port_a_chinese_path_a_users_own_settings_a_second_start_and_ctrl_c(tmp_path):
    settings = tmp_path / "config/jupyter_server_config.json"
    kernel = tmp_path / "data/kernels/python3/kernel.json"
    for path, content in [
        (settings, {"IdentityProvider": {"token": ""}}),
        (kernel, {"argv": ["another-python"], "display_name": "Other", "language": "python"}),
    ]:
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(content), encoding="utf-8")

    with socket.create_server(("127.0.0.1", 0)) as taken, requests.Session() as web:
        port, web.trust_env = taken.getsockname()[1], False
        with launched(tmp_path, "第 7 章", "--lang", "zh", "--port", str(port)) as (
            server,
            address,
        ):
            url = urlsplit(address)
            assert url.hostname == "127.0.0.1" and url.port != port
            assert url.path == f"/lab/tree/zh/{bundled()[0].name}"
            api = f"http://{url.netloc}/api"
            assert web.get(f"{api}/contents").status_code == 403
            assert web.get(f"{api}/contents/zh/{bundled()[0].name}?{url.query}").ok
            with launched(tmp_path, "第 7 章", "--lang", "zh") as (second, same):
                assert same == address and second.wait(60) == 0  # a second double click
            assert web.post(f"{api}/kernels?{url.query}", json={"name": "python3"}).ok
            children = psutil.Process(server.pid).children(recursive=True)
            assert any("ipykernel_launcher" in child.cmdline() for child in children)
            if sys.platform != "win32":  # where Ctrl-C would reach the tests too
                server.send_signal(signal.SIGINT)
                assert server.wait(60) == 0
                assert not any(child.is_running() for child in children)
    assert list((tmp_path / "config").rglob("*")) == [settings]


@pytest.mark.slow
@pytest.mark.parametrize(("language", "menu"), [("zh", "文件"), ("en", "File")])
def test_the_first_opening_asks_nothing_and_calls_nobody(tmp_path, browser, language, menu):
    with launched(tmp_path, "--lang", language) as (_, address), browser.new_page() as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.set_default_timeout(120_000)
        page.goto(address)
        page.wait_for_selector(".jp-Notebook-ExecutionIndicator[data-status=idle]")
        page.wait_for_selector(".jp-Notebook h1")  # the kernel may be ready before the prose
        assert page.locator(".lm-MenuBar-itemLabel").first.inner_text() == menu
        assert page.locator(".jp-Notebook h1").count() == 1
        assert page.locator(".jp-Dialog, .Toastify__toast").count() == 0
        assert hosts - {None} == {"127.0.0.1"}


@pytest.mark.slow
def test_a_lesson_run_saved_and_reopened_with_no_kernel_shows_pictures(tmp_path, browser):
    (lesson,) = [p for p in bundled() if re.search(r"en/01-", p.as_posix())]
    path = tmp_path / lesson.name
    notebook = nbformat.read(lesson, 4)
    pictures = 0
    for cell in notebook.cells:
        if cell.cell_type == "code":
            pictures += sum("image/png" in output.get("data", {}) for output in cell.outputs)
            cell.outputs = []
    nbformat.write(notebook, path)
    with jupyterlab(tmp_path) as address, run_notebook(browser, address.format(path.name)) as page:
        page.wait_for_function("n => document.querySelectorAll('.hp').length === n", arg=pictures)
        command(page, "docmanager:save")
    with jupyterlab(tmp_path) as address, browser.new_page() as page:
        page.goto(address.format(path.name))
        page.locator(".jp-OutputArea img").nth(pictures - 1).wait_for(timeout=120_000)
        assert pictures and "model not found" not in page.inner_text(".jp-Notebook")
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")


@pytest.mark.slow
def test_run_all_in_a_tab_left_open_across_a_restart_runs_each_cell_once(tmp_path, browser):
    (tmp_path / "my-lessons").mkdir()
    path = tmp_path / "my-lessons/mine.ipynb"
    old = nbformat.v4.new_output("stream", text="from yesterday")
    cells = [nbformat.v4.new_code_cell(f"print({n} * 111)", outputs=[old]) for n in (1, 2, 3)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        options = ["--lang", "en", "--port", str(probe.getsockname()[1])]

    def run_all():
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()

    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        page.add_locator_handler(
            page.locator(".jp-Dialog"),  # that the server is away
            lambda dialog: dialog.get_by_role("button").last.click(),
            no_wait_after=True,
        )
        with launched(tmp_path, *options) as (_, address):
            page.goto(urlsplit(address)._replace(path="/lab/tree/mine.ipynb").geturl())
            page.get_by_text("| Idle").wait_for()
        page.get_by_text("| Idle").wait_for(state="hidden")
        with page.expect_event("pageerror"):  # the command gives up
            run_all()
        assert page.get_by_text("from yesterday").count() == 3
        with launched(tmp_path, *options):
            run_all()
            page.get_by_text("333").wait_for()
            with page.expect_response("**/api/contents/mine.ipynb/checkpoints?*"):
                page.locator("[data-command='docmanager:save']").click()
    saved = [(cell.execution_count, cell.outputs[0].text) for cell in nbformat.read(path, 4).cells]
    assert saved == [(1, "111\n"), (2, "222\n"), (3, "333\n")]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in for a browser is `echo`")
def test_the_browser_gets_a_private_file_that_a_snap_may_read(tmp_path):
    """A snap reads only what is in the home folder and not hidden."""
    own = {"HOME": str(tmp_path), "BROWSER": "echo", "JUPYTER_DATA_DIR": str(tmp_path / ".data")}
    line = [sys.executable, "-m", "lessons_lib.classroom", "lab"]
    with subprocess.Popen(
        line, env=os.environ | own, cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            opened = next(text for text in server.stdout if "file:" in text).strip()
            (page,) = tmp_path.glob("[!.]*.html")
            assert opened.endswith(str(page)) and "token" not in opened
            assert page.stat().st_mode & 0o077 == 0
            assert re.search(r"/lab/tree/.*token=", page.read_text(encoding="utf-8"))
        finally:
            server.terminate()
    assert not page.exists()


@pytest.mark.slow
def test_an_exercise_run_first_in_a_new_kernel_says_to_run_all(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell('check("01a", 1)')])
    own_client(notebook, tmp_path, allow_errors=True).execute()
    assert "Run All" in json.dumps(notebook.cells[0].outputs)


def test_saving_leaves_other_notebooks_and_files_alone():
    cell = {"source": ["import ipywidgets"], "outputs": [{"data": {WIDGET_VIEW: {}}}]}
    for model in ({"type": "notebook", "content": {"cells": [cell]}}, {"type": "file"}):
        before = deepcopy(model)
        strip_widget_views(model=model, path="mine")
        assert model == before
