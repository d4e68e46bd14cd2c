"""One export of the course for all the tests of pages and slides.

It holds the lessons that the chosen tests ask for: pick them with `-k zh-04`, or with
`LESSONS=01,zh-04`. It is made from the built notebooks, and its widgets keep few values.
"""

import os
from contextlib import contextmanager

import nbformat
import pytest
from filelock import FileLock
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lessons_lib.classroom.lessons import bundled
from lessons_lib.classroom.pages import running
from lessons_lib.classroom.pages.export import NOT_FOR_STUDENTS, export

COURSE = {
    f"{path.parent.name}-{path.name[:2]}": path
    for path in bundled()
    if not path.name.startswith(NOT_FOR_STUDENTS)
}
ALWAYS = ("zh-01", "en-01")  # for the tests that name no lesson
PICKED = os.environ.get("LESSONS", "").replace("/", "-").split(",")


@pytest.fixture(scope="session")
def site(request, tmp_path_factory):
    """The exported folder. Workers that run side by side share it."""
    names = set()
    for item in request.session.items:
        if "site" in item.fixturenames:
            asked = getattr(item, "callspec", None) and item.callspec.params.get("lesson_page")
            names.update([asked] if asked else ALWAYS)
    home = tmp_path_factory.getbasetemp()
    home = home.parent if "PYTEST_XDIST_WORKER" in os.environ else home
    with FileLock(home / "site.lock"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "BUDGET", {"size": 100_000, "seconds": 0.3})
        if not (home / "site/index.html").exists():
            assert export(home / "site", [COURSE[name] for name in sorted(names)])
    return home / "site"


@pytest.fixture(params=[name for name in COURSE if any(part in name for part in PICKED)])
def lesson_page(request, site):
    """The page of each lesson. A test may name its own with `indirect=True`, as "zh-04"."""
    notebook = COURSE[request.param]
    return site / notebook.parent.name / f"{notebook.stem}.html"


@pytest.fixture(scope="session")
def offline():
    """`with offline(browser, path) as page` fails on a script's error or a request for no file."""

    @contextmanager
    def opened(browser, path, width=1366, height=768, python=True, **options):
        problems = []

        def note(request):
            if not request.url.startswith(("file:", "data:", "blob:")):
                problems.append(request.url)

        size = {"width": width, "height": height}
        with browser.new_context(viewport=size, offline=True, **options) as context:
            context.set_default_timeout(120_000)
            context.on("request", note)
            if not python:  # as in an old browser, and much cheaper
                context.add_init_script("delete window.WebAssembly")
            page = context.new_page()
            page.on("pageerror", lambda error: problems.append(error))
            page.goto(path.as_uri())
            page.wait_for_function("() => !document.querySelector('[data-packed] > img')")
            yield page
        assert problems == []

    return opened


@pytest.fixture(scope="session")
def save():
    """Writes a teacher's notebook: a Markdown cell, then code cells, or cells made already."""

    def write(path, prose, *rest):
        cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in rest]
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=[new_markdown_cell(prose), *cells]), path)
        return path

    return write
