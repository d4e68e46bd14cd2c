"""The widgets of lessons 03 to 05 on a reader's own points, against libsvm."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from lessons_lib import datasets
from lessons_lib.views import lesson03, lesson04, lesson05
from lessons_lib.views.scene import Points
from tests.test_lessons import assert_sound, work_pointers

HARD = [getattr(lesson03, name) for name in lesson03.__all__]
HARD += [lesson04.bowl_and_slope, lesson04.contours, lesson04.multipliers]
SOFT = [getattr(lesson05, name) for name in lesson05.__all__ if name != "slack"]
FIVE, SIGNS = [(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], [1, 1, 1, -1, -1]
SETS = {
    "lists": (FIVE, SIGNS),
    "large and far": (500 * np.array(FIVE) + (20_000, -3000), SIGNS),
    "small": (np.array(FIVE) / 200, SIGNS),
    "fractions": ([(Fraction(1, 3), 0), (-2, 1), (-1, -2)], [1, -1, -1]),
    "a square": ([(0, 0), (0, 1), (1, 0), (1, 1)], [-1, -1, 1, 1]),
    "xor": tuple(datasets.xor()),
}
each_widget = pytest.mark.parametrize("widget", HARD + SOFT, ids=lambda widget: widget.__name__)


def drawn(demo):
    (line,) = (mark for mark in demo.scene.panels[0].marks if mark.key == "line")
    return np.r_[line.w, line.b]


@each_widget
@pytest.mark.parametrize("name", SETS)
def test_any_few_points_are_drawn_in_axes_that_fit(widget, name):
    X, y = SETS[name]
    demo = widget(X=X, y=y)
    assert_sound(demo)
    if name == "xor" and widget in HARD:
        assert "No line separates" in demo.scene.caption
    for panel in (panel for panel in demo.scene.panels if panel.xlabel == "x⁽¹⁾"):
        marks = [m for m in panel.marks if isinstance(m, Points) and m.label.startswith("class")]
        shown = np.concatenate([mark.xy for mark in marks])
        assert set(map(tuple, np.array(X, float))) <= set(map(tuple, shown))
        low, high = np.reshape(panel.box, (2, 2)).T
        assert (low < shown).all() and (shown < high).all()
        assert np.ptp(shown, axis=0).max() > (high - low).max() / 2
    for places in itertools.product(*({0, len(c.options) - 1} for c in demo.choices.values())):
        demo.answer({"type": "choose", "places": places})
        assert_sound(demo, frames=0)
    if name in ("lists", "large and far"):
        work_pointers(demo)


@each_widget
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (FIVE, None, "both X and y"),
        (FIVE, [1, 1, 1, 0, 0], "a label"),
        ([(1, 2), (3,)], [1, -1], "points in the plane"),
        (FIVE, [1] * 5, "both classes"),
        ([(1, 2, 3), (4, 5, 6)], [1, -1], "two numbers each"),
        ([(1, 2), (1, 2)], [1, -1], "at one place"),
        ([(0, 0), (1e9, 1)], [1, -1], "Change their unit"),
        (*datasets.clouds(101), "at most 100"),
    ],
)
def test_other_input_is_refused_with_its_cause(widget, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        widget(X=X, y=y)


@pytest.mark.parametrize("widget", [lesson04.multipliers, lesson05.penalty, lesson05.descent])
def test_points_in_the_solvers_place_are_told_where_to_go(widget):
    with pytest.raises(ValueError, match="X=…, y=…"):
        widget(FIVE, SIGNS)


@pytest.mark.parametrize("seed", range(8))
def test_the_lines_drawn_are_libsvms(seed):
    X, y = datasets.clouds(4 + seed, gap=7, random_state=seed)
    X = X.round(1) + 5

    def libsvm(C):
        model = SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
        return approx(np.r_[model.coef_[0], model.intercept_], abs=1e-3)

    assert drawn(lesson03.support(X, y)) == libsvm(1e6)
    assert drawn(lesson04.multipliers(X=X, y=y)) == libsvm(1e6)
    for widget in lesson05.kinds, lesson05.rings, lesson05.offsets:
        demo = widget(X, y)
        assert drawn(demo) == libsvm(demo.values["C"])

    demo, optimal = lesson04.contours(X, y), []
    for candidate in range(3):
        demo.choose("candidate", candidate)
        if "optimal" in demo.scene.caption:
            (line,) = (mark for mark in demo.scene.panels[1].marks if mark.key == "line")
            optimal.append(np.r_[line.w, line.b])
    assert optimal == [libsvm(1e6)]

    for line in lesson03.clearance(X, y).choices["line"].values:
        assert (y * (X @ line[:2] + line[2])).min() > 0.999
    corners = lesson03.shortest_w(X, y).scene.panels[0].marks[0].xy
    gaps = (X[y > 0] @ corners.T).min(axis=0) - (X[y < 0] @ corners.T).max(axis=0)
    assert gaps.min() == approx(2)


@pytest.mark.parametrize(
    "X, y", [([(0, 0), (1, 1)], [1, -1]), ([(0, 0), (1, 1), (3, 3)], [1, -1, -1])]
)
def test_points_in_a_line_suit_all_but_the_contours(X, y):
    for widget in HARD + SOFT:
        if widget is lesson04.contours:
            with pytest.raises(ValueError, match="not in a line"):
                widget(X, y)
        else:
            assert_sound(widget(X=X, y=y))
