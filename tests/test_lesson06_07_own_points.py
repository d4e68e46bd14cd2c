"""The widgets of lessons 06 and 07 on a reader's own points."""

from functools import partial

import numpy as np
import pytest

from lessons_lib.svm.smo import book_pair, second_order_pair, update_pair
from lessons_lib.views import lesson06, lesson07
from lessons_lib.views.axes import visible
from lessons_lib.views.scene import Points

WIDGETS = {
    "lift": partial(lesson06.lift, lambda X: np.c_[X, (X**2).sum(axis=1)]),
    "spectrum": lesson06.spectrum,
    "bumps": lesson06.bumps,
    "gaussian": lesson06.gaussian,
    "polynomial": lesson06.polynomial,
    "replay": lesson07.replay,
    "choice": partial(lesson07.choice, book_pair),
    "whole_run": partial(lesson07.whole_run, book_pair, update_pair),
    "race": partial(lesson07.race, book_pair, second_order_pair),
}
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]
CLASH = [[1, 1], [1, 1], [2, 0]], [1, -1, 1]
SETS = {
    "book": ([[3, 3], [4, 3], [1, 1]], [1, 1, -1]),
    "two": ([[0, 0], [0, 2]], [1, -1]),
    "xor": XOR,
    "clash": CLASH,
    "one place": ([[2, 2], [2, 2]], [1, -1]),
    "far": ([[170, 60], [180, 82], [160, 48], [165, 70], [175, 58]], [1, 1, -1, -1, 1]),
    "small": ([[0.01, 0.02], [0.03, 0.01], [-0.02, 0], [0, -0.01]], [1, 1, -1, -1]),
}


@pytest.mark.parametrize("points", SETS)
@pytest.mark.parametrize("widget", WIDGETS)
def test_any_few_points_are_drawn_inside_the_axes(widget, points):
    X, y = SETS[points]
    demo = WIDGETS[widget](X=X, y=y)
    for name, choice in [(None, None), *demo.choices.items()]:
        for place in (0, len(choice.options) - 1) if choice else [None]:
            if choice:
                demo.choose(name, place)
            demo.seek(-1)
            assert demo.error is None and "nan" not in demo.scene.caption
            for panel in demo.scene.panels:
                box = visible(panel.box)
                for mark in panel.marks:
                    if isinstance(mark, Points) and mark.label.startswith("class"):
                        assert ((box[::2] < mark.xy) & (mark.xy < box[1::2])).all()


@pytest.mark.parametrize("widget", WIDGETS)
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[1, 2, 3], [4, 5, 6]], [1, -1], "in the plane"),
        ([[1, 2], [3]], [1, -1], "in the plane"),
        ([[1, 2], [3, np.nan]], [1, -1], "in the plane"),
        ([[1, 2], [3, 4]], [1, 0], "a label"),
        ([[1, 2], [3, 4]], [1], "a label"),
        ([[1, 2], [3, 4]], [1, 1], "both classes"),
        ([[1, 2], [3, 4]], None, "both X and y"),
        (np.ones((1000, 2)), [1, -1] * 500, "at most"),
    ],
)
def test_other_input_is_refused_with_its_cause(widget, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        WIDGETS[widget](X=X, y=y)


@pytest.mark.parametrize(
    ("widget", "points", "sentence"),
    [
        ("lift", XOR, "inseparable"),
        ("replay", XOR, "inseparable"),
        ("choice", XOR, "inseparable"),
        ("gaussian", XOR, "Every training point is right"),
        ("gaussian", CLASH, "do not separate"),
        ("polynomial", CLASH, "do not separate"),
        ("whole_run", CLASH, "Still misclassified"),
    ],
)
def test_inseparable_points_get_a_sentence(widget, points, sentence):
    assert sentence in WIDGETS[widget](X=points[0], y=points[1]).scene.caption
