import re
import subprocess
import sys

import numpy as np
import pytest

from lessons_lib.exercises import check
from lessons_lib.views import lesson00 as show
from tests.lesson_runs import lesson_run
from tools.build import NOTEBOOKS, SOURCES


def test_b_is_not_the_intercept():
    caption = show.meaning().scene.caption
    assert "b = −4" in caption
    assert "The crossing is at height 2." in caption


@pytest.mark.parametrize("angle", range(0, 80, 10))
def test_the_slider_separates_the_clouds_and_half_a_turn_gets_all_wrong(angle):
    w = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert (show.SIGNS * ((show.CLOUDS - show.MIDDLE) @ w) > 0).all()
    demo = show.by_hand()
    demo.choose("angle", angle // 10)
    assert "Separated" in demo.scene.caption
    demo.choose("angle", angle // 10 + 18)
    assert "Wrong: 40 of 40" in demo.scene.caption


def test_dragging_separates_the_clouds():
    demo = show.by_hand()
    assert "Separated" not in demo.scene.caption
    demo.move("ends", 0, (0, 3))
    demo.move("ends", 1, (3, -1))
    assert "w = (0.8, 0.6),  b = −1.8\nWrong: 0 of 40" in demo.scene.caption
    demo.move("ends", 1, (0, 3))
    assert "no line" in demo.scene.caption


def test_the_perceptron_gets_there_too():
    animation = show.by_itself().animation
    assert "Separated" in animation.scene(animation.count - 1).caption


def test_the_exercise_and_its_suggested_mistake():
    assert check("00a", np.dot((2, -3), (1, 1)) + 3).passed
    assert "add b" in check("00a", -1).message


def test_the_route_links_every_lesson_by_its_title():
    def titles(source):
        return re.findall(r"^# (\d\d .+)", source.read_text(encoding="utf-8"), re.MULTILINE)

    text = SOURCES[0].read_text(encoding="utf-8")
    route = re.findall(r"\[([^]]+)\]\(([\w-]+)\.ipynb\)", text)
    assert route == [(titles(source)[k], source.stem) for k in (0, 1) for source in SOURCES[1:]]
    assert all(f"| {title} |" in text for title in titles(SOURCES[0]))


def test_the_score_of_the_first_cell():
    with lesson_run("00", "zh") as run:
        assert run.outputs[1][0] == "1\n"


@pytest.mark.slow
def test_the_perceptron_lessons_never_load_numba():
    script = """
import json, sys
for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        for cell in json.load(file)["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]))
assert "numba" not in sys.modules
"""
    notebooks = sorted((NOTEBOOKS / "en").glob("0[012]-*.ipynb"))
    assert len(notebooks) == 3
    subprocess.run([sys.executable, "-X", "utf8", "-c", script, *notebooks], check=True)
