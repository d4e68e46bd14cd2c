"""From a lesson's source to its notebook."""

import nbformat
import pytest

from lessons_lib.views import Table
from tools.build import SOURCES, assemble, name_cells
from tools.cells import code_cell, prose_cell

QUESTION = "Which?\n\n- [ ] b < 0\n  Since $b=1$.\n\n  More.\n- [x] w\n  It turns."


def test_each_choice_unfolds_its_own_reason():
    question, wrong, right = prose_cell(QUESTION, ["predict"], "en").split("<details")
    assert question.strip() == "**Predict:** Which?"
    assert "<summary>A. b &lt; 0</summary>\n\n**✗ No.** Since $b=1$.\n\nMore." in wrong
    assert "<summary>B. w</summary>\n\n**✓ Right.** It turns." in right


@pytest.mark.parametrize(("old", "new"), [("[x]", "[ ]"), ("[ ]", "[x]"), ("It turns.", "")])
def test_a_malformed_prediction_is_refused(old, new):
    with pytest.raises(ValueError, match="choices"):
        prose_cell(QUESTION.replace(old, new), ["predict"], "en")


def test_the_build_names_the_language():
    assert code_cell("begin(language())", "zh") == 'begin("zh")'


def test_ids_stay_when_a_cell_is_added_and_the_kernel_is_named_before_the_set_up():
    cells = assemble(SOURCES[1], "en").cells
    ids = [cell.id for cell in cells]
    assert len(set(ids)) == len(ids) and "cell-01a" in ids
    name_cells([nbformat.v4.new_code_cell("1"), *cells])
    assert [cell.id for cell in cells] == ids
    setup = [cell.metadata.get("tags") for cell in cells].index(["setup"])
    assert "No module named 'lessons_lib'" in cells[setup - 1].source


def test_a_long_table_is_cut_short_and_says_so():
    lines = repr(Table(["k"], [[k] for k in range(10_000)])).splitlines()
    assert len(lines) == 27 and "10000" in lines[21] and lines[-1] == "9999"
