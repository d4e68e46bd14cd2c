"""The widget of lesson 13: points are dragged, added and removed, and the working follows."""

from fractions import Fraction as F

import numpy as np
import pytest

from lessons_lib.language import set_language
from lessons_lib.views.scene import Handles
from lessons_lib.worked import METHODS, solve
from lessons_lib.worked.sheet import Sheet

BOOK = [(3, 3), (4, 3), (1, 1)], [1, 1, -1]


@pytest.fixture(autouse=True)
def english():
    set_language("en")


def handles(sheet):
    (mark,) = (m for m in sheet.scene.panels[0].marks if isinstance(m, Handles))
    return list(mark.ids)


def add(sheet, label, xy):
    sheet.move("xy", handles(sheet)[-2 if label > 0 else -1], xy)


def test_dragging_adds_moves_and_removes():
    sheet = Sheet(*BOOK)
    add(sheet, -1, (2.1, 0.9))
    sheet.move("xy", 0, (3.2, 3.9))
    sheet.move("xy", 1, sheet.homes[1])
    assert sheet.points == ([(3, 4), (1, 1), (2, 1)], [1, -1, -1])
    add(sheet, 1, (0, 3))
    assert sheet.points == ([(3, 4), (1, 1), (2, 1), (0, 3)], [1, -1, -1, 1])
    sheet.reset()
    assert sheet.points == BOOK


def test_a_new_point_takes_the_next_number():
    sheet = Sheet(*BOOK)
    add(sheet, -1, (2, 1))
    add(sheet, 1, (2, 4))
    assert sheet.points == ([*BOOK[0], (2, 1), (2, 4)], [1, 1, -1, -1, 1])


@pytest.mark.parametrize("place", range(len(METHODS)))
def test_the_working_is_that_of_the_picture(place):
    sheet = Sheet([("1/3", 3), (4, 3), (1, 0.1)], [1, 1, -1])
    sheet.choose("method", place)
    sheet.choose("C", 3)
    settings = {"C": 0.1} if METHODS[place] in ("margin", "smo") else {}
    X = [(F(1, 3), 3), (4, 3), (1, F(1, 10))]
    assert sheet.working().answer == solve(X, [1, 1, -1], METHODS[place], **settings).answer
    assert sheet.scene.caption == sheet.working().widget().scene.caption


def test_a_refusal_leaves_the_points_to_be_mended():
    sheet = Sheet(*BOOK)
    add(sheet, -1, (3, 3))
    assert "not linearly separable" in sheet.scene.caption and len(handles(sheet)) == 6
    for row in handles(sheet)[:4]:
        sheet.move("xy", row, sheet.homes[1])
    assert "Drag some points" in sheet.scene.caption and sheet.error is None


@pytest.mark.parametrize("place", [0, 1])
def test_a_drag_does_not_wait_for_a_long_run_but_the_working_has_it(place):
    sheet = Sheet([10, 11], [-1, 1])
    sheet.choose("method", place)
    assert "need over 200 updates" in sheet.scene.caption
    assert len(sheet.working().answer["updates"]) == 445


def test_the_tray_closes_at_twelve_points():
    sheet = Sheet(*BOOK)
    for _ in range(9):
        add(sheet, 1, (4, 4))
    assert len(handles(sheet)) == len(sheet.points[0]) == 12 and sheet.error is None


@pytest.mark.parametrize(
    "X",
    [[0, 1], [(0, 0), (0, 9)], [(0.01, 0.02), (0.03, 0)], [(1000, -50), (1003, -50)], [(2, 2)] * 2],
)
@pytest.mark.slow
def test_any_scale_can_be_dragged_in_and_out_of_the_tray(X):
    sheet = Sheet(X, [1, -1])
    assert len(sheet.points[0]) == 2
    for place in range(len(METHODS)):
        sheet.choose("method", place)
        assert sheet.error is None
    add(sheet, 1, np.reshape(sheet.box, (2, 2)).mean(axis=1))
    assert len(sheet.points[0]) == 3
    sheet.move("xy", 0, sheet.homes[1])
    assert sheet.points[1] == [-1, 1]
