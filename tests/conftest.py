import os

import pytest

from lessons_lib.language import LANGUAGES, set_language


@pytest.fixture(autouse=True)
def english_again():
    yield
    set_language("en")


@pytest.fixture(params=LANGUAGES)
def language(request):
    set_language(request.param)
    return request.param


@pytest.fixture(scope="module")
def browser():
    from tools.browser import NoBrowserError, chromium

    try:
        with chromium() as launched:
            yield launched
    except NoBrowserError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


@pytest.fixture
def lesson_run():
    """`with lesson_run("05", "en") as run:` gives a lesson's one shared run."""
    from tests.lesson_runs import lesson_run

    return lesson_run


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
