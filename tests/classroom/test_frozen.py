import gzip
import json
from base64 import b64decode
from itertools import product

import numpy as np
import pytest

from lessons_lib.views.controls import Choice, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.frozen import coarse_to_fine, freeze
from lessons_lib.views.scene import Box, Panel, Points, Scene


def draw(a, b):
    cloud = np.random.default_rng([a, b]).random((200, 2))
    return Scene([Panel([Points(cloud)], Box(0, 1, 0, 1))], f"{a},{b}")


def frozen(**budget):
    demo = Demo(draw, a=Slider("a", range(41), 7), b=Choice("b", {"x": 0, "y": 1, "z": 2}))
    result = freeze(demo, **budget)
    packed = b64decode(result["packed"])
    return json.loads(gzip.decompress(packed)), len(packed), result["note"]


@pytest.mark.parametrize("size", [20_000, 60_000, 10**7])
def test_the_grid_is_full_within_budget_and_says_what_it_lacks(size):
    content, used, note = frozen(size=size, seconds=1e6)
    a, b = ([place for place, _ in control["options"]] for control in content["setup"]["controls"])
    assert {0, 7, 40} <= set(a) and b == [0, 1, 2] and used <= size
    captions = {key: film["frames"]["0"]["caption"] for key, film in content["films"].items()}
    assert captions == {f"{i},{j}": f"{i},{j}" for i, j in product(a, b)}
    if size == 10**7:
        assert len(a) == 41 and note == ""
    else:
        assert used > size / 2 and f"all 41 values of “a” (this page has {len(a)})" in note


def test_with_no_budget_the_opening_picture_remains():
    assert list(frozen(size=1)[0]["films"]) == ["7,0"]


def test_a_slider_is_filled_from_its_ends_inwards():
    assert coarse_to_fine(9, 4) == [8, 0, 2, 6, 1, 3, 5, 7]
    assert coarse_to_fine(1, 0) == []
