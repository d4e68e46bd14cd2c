import shutil

import pytest
from openpyxl import load_workbook

from lessons_lib.classroom.homework.assigning import assign
from lessons_lib.classroom.homework.example import example_roster
from lessons_lib.classroom.homework.key import Key


@pytest.fixture(scope="session")
def set_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    assign(example_roster(tmp_path_factory.mktemp("roster"), 4), folder, language="en", seed=1)
    return folder


@pytest.fixture
def folder(set_once, tmp_path):
    """A homework for the students 0230001 to 0230004."""
    return shutil.copytree(set_once, tmp_path / "第 1 次作业")


@pytest.fixture
def key(folder):
    return Key(folder / "teacher" / "key.json")


@pytest.fixture
def sheets():
    """Reads a workbook as {sheet: rows below the headings}."""

    def read(path):
        book = load_workbook(path, data_only=True)
        return {sheet.title: list(sheet.values)[1:] for sheet in book}

    return read


@pytest.fixture
def phone(browser):
    """Opens a homework on a new phone that has no network, and enters a number."""
    contexts, errors = [], []

    def open_page(folder, number, before=""):
        screen = {"width": 360, "height": 720}
        contexts.append(browser.new_context(viewport=screen, is_mobile=True, offline=True))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(before)
        page.goto((folder / "homework.html").as_uri())
        page.fill("#number", number)
        page.click("#door button")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
