"""Every `>>>` example in the README and the docs gives the output that is shown."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest

import lessons_lib

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for page in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
    if ">>> " in page.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"(?m)^ *```.*$", "", page.read_text(encoding="utf-8"))  # a fence is not output
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    with np.printoptions(precision=8, suppress=False, legacy=False):  # a lesson may change them
        result = doctest.DocTestRunner(verbose=False).run(examples)
    assert result.attempted and not result.failed


def test_the_reference_names_every_estimator_and_setting():
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    for name in lessons_lib.__all__:
        public = getattr(lessons_lib, name)
        settings = public().get_params() if isinstance(public, type) else {}
        assert name in text and all(
            f"{key}={value!r}".replace("'", '"') in text for key, value in settings.items()
        )
