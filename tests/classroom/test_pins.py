"""The pins: what they hold, and that they need no compiler."""

import os
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from lessons_lib.classroom import on_demand
from tools.bootstrap import CONTRIBUTOR, ROOT, STUDENT
from tools.lock import PYTHONS, missing_wheels, pins, pins_of

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def applying(lines):
    needs = map(Requirement, lines)
    return {
        canonicalize_name(need.name): need.specifier
        for need in needs
        if need.name != PROJECT["name"] and (not need.marker or need.marker.evaluate())
    }


@pytest.mark.parametrize(
    ("files", "needs"),
    [
        ([STUDENT], PROJECT["dependencies"] + EXTRAS["course"]),
        ([STUDENT, CONTRIBUTOR], EXTRAS["dev"] + pins(on_demand.PINS.read_text(encoding="ascii"))),
    ],
)
def test_the_pins_cover_what_is_needed(files, needs):
    pinned = applying(pin for file in files for pin in pins_of(file))
    for name, allowed in applying(needs).items():
        assert next(iter(pinned[name])).version in allowed


def test_a_student_gets_wheels_only_and_no_contributors_tools():
    lines = (ROOT / STUDENT).read_text(encoding="ascii").splitlines()
    assert "--only-binary=:all:" in lines and "-e ." in lines
    names = {Requirement(pin).name for pin in pins_of(STUDENT)}
    assert {"pytest", "nbval", "pywinpty"} <= names
    assert not names & {"playwright", "mypy", "ruff", "hypothesis", "jupytext", "pypandoc-binary"}


@pytest.mark.parametrize("file", [STUDENT, CONTRIBUTOR])
def test_the_pins_name_no_place(file):
    assert "/" not in (ROOT / file).read_text(encoding="ascii")


@pytest.mark.slow
@pytest.mark.skipif("PIP_NO_INDEX" in os.environ, reason="there is no index to ask")
def test_the_newest_python_has_a_wheel_of_every_pin():
    """Asks the index about one machine. `python -m tools.lock --check` asks about them all."""
    machine = "x86_64-pc-windows-msvc"
    assert missing_wheels(pins_of(STUDENT), machine, PYTHONS[-1]) == ""
    assert "numpy" in missing_wheels(["numpy==2.4.6"], machine, PYTHONS[-1])
