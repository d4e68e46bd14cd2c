"""The reader of captions finds each kind of thing that a picture may fail to show."""

import pytest

from lessons_lib.views.layout import lay_out
from lessons_lib.views.scene import Arrow, Band, Box, Curve, Line, Panel, Points, Scene, Text
from tests.captions import unseen

NEAR, FAR = (1, 1), (9, 1)
RINGS = {"shape": "ring", "label": "support vector"}


def missing(caption, marks):
    scene = Scene([Panel(marks, Box(0, 4, 0, 4), xlabel="a", equal=False)], caption)
    return unseen(scene, lay_out(scene))


@pytest.mark.parametrize(
    ("caption", "shown", "hidden"),
    [
        ("x₃ is wrong.", [Text(NEAR, "x₃")], [Text(NEAR, "x₂")]),
        ("Both hulls hold (9, 1).", [Points(FAR, label="shared")], [Points(NEAR)]),
        ("J = 9", [Points(NEAR)], [Points(FAR)]),
        ("w = (1, 0),  b = −1", [Line((1, 0), -1)], [Line((1, 0), -2)]),
        ("w = (1, 0),  b = −9", [Line((1, 0), -9, label="f")], [Line((1, 0), -9)]),
        ("w = (9, 1),  b = −9", [Line(FAR, -9)], [Line(FAR, -9), Arrow((0, 0), FAR)]),
        ("Support vectors: 2.", [Points([NEAR, FAR], **RINGS)], [Points([NEAR], **RINGS)]),
        ("The gap", [Band((1, 0), -1, label="gap")], [Band((1, 0), -9, label="gap")]),
        ("A cut", [Curve([NEAR, FAR], label="the cut")], [Curve([FAR, FAR], label="the cut")]),
        ("At a* = 4 + 5 = 9.", [Points(FAR, label="best")], []),
        ("loss 9", [], [Curve([NEAR, FAR], label="loss")]),
    ],
)
def test_what_a_caption_names_must_be_inside_or_marked_at_the_edge(caption, shown, hidden):
    assert not missing(caption, shown)
    assert missing(caption, hidden)
