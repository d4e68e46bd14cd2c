"""What holds for every lesson: its build is fresh, and its widgets survive every extreme."""

import itertools
import json
import re
from functools import cache

import jupytext
import nbformat
import numpy as np
import pytest
from matplotlib import font_manager

from lessons_lib.exercises import exercises_of
from lessons_lib.views.controls import Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.render.fonts import matplotlib_families
from lessons_lib.views.scene import Handles
from tools.build import NOTEBOOKS, SOURCES, assemble

pytestmark = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


@cache
def glyphs():
    files = [
        font_manager.findfont(name, fallback_to_default=False) for name in matplotlib_families()
    ]
    return {chr(c) for file in files for c in font_manager.get_font(file).get_charmap()} | {"\n"}


def test_built_notebook_is_fresh_and_clean(source, language):
    path = NOTEBOOKS / language / f"{source.stem}.ipynb"
    built, fresh = nbformat.read(path, 4), assemble(source, language)
    assert [(c.source, c.metadata) for c in built.cells] == [
        (c.source, c.metadata) for c in fresh.cells
    ], "stale: run python -m tools.build"
    text = path.read_text(encoding="utf-8")
    assert len(text.encode()) < 1_000_000
    assert not re.search(r"vnd\.jupyter\.widget|np\.(float|int)\d\d\(|site-packages", text)
    for cell in (cell for cell in built.cells if cell.cell_type == "code"):
        assert cell.execution_count
        assert len(cell.source.splitlines()) <= 28
    if language == "en":
        assert not re.search("[一-鿿]", re.sub("中文|吴青|赵祥|统计学习方法", "", text))


def test_the_two_languages_keep_step(source):
    cells = jupytext.read(source, fmt="md:myst").cells
    prose = [cell.metadata["tags"] for cell in cells if cell.cell_type == "markdown"]
    for zh, en in zip(prose[::2], prose[1::2], strict=True):
        assert (zh[0], en[0], zh[1:]) == ("zh", "en", en[1:])


def test_every_exercise_is_asked(source):
    asked = set(re.findall(r'check\("(\w+)"', source.read_text(encoding="utf-8")))
    assert asked == set(exercises_of(source.name[:2]))
    assert len(asked) >= 3 or not "01" <= source.name[:2] <= "10"


def assert_sound(demo):
    """The first, middle and last frames draw, in words that the fonts have and with no NaN."""
    for position in {0, demo.animation.count // 2, demo.animation.count - 1}:
        demo.seek(position)
        if demo.error:
            raise AssertionError(f"at {demo.values}") from demo.error
        film = demo.film
        (frame,) = film["frames"].values()
        words = [frame["caption"], *(entry["label"] for entry in frame["legend"])]
        words += [text for layer in film["layers"] for text in json.loads(layer).get("texts", [])]
        assert frame["caption"] and frame["panels"]
        assert not re.search(r"\bnan\b|np\.", " ".join(words)), demo.values
        assert not set("".join(words)) - glyphs()


def work_pointers(demo):
    """Click handles, and drag them to the corners and on top of one another."""
    for panel in demo.scene.panels:
        for mark in (m for m in panel.marks if isinstance(m, Handles) and np.size(m.xy)):
            xy = np.reshape(mark.xy, (-1, 2))
            ids = np.arange(len(xy)) if mark.ids is None else np.asarray(mark.ids)
            places = [xy[0]]
            if isinstance(demo.pointers[mark.name], Drag):
                places += [*itertools.product(panel.box[:2], panel.box[2:]), xy[-1], (0, 0)]
            for handle in {int(ids[0]), int(ids[-1])}:
                for place in places:
                    demo.move(mark.name, handle, place)
                    assert_sound(demo)
    demo.reset()


def test_every_control_at_its_extremes(source, monkeypatch, tmp_path):
    demos, make = [], Demo.__init__
    monkeypatch.setattr(
        Demo, "__init__", lambda self, *a, **k: (demos.append(self), make(self, *a, **k))[1]
    )
    (tmp_path / "第 7 章").mkdir()
    monkeypatch.chdir(tmp_path / "第 7 章")
    with np.printoptions():
        namespace = {}
        for cell in assemble(source, "zh").cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
    assert demos
    for demo in demos:
        others = {other: other.film for other in demos if other is not demo}
        assert_sound(demo)
        work_pointers(demo)
        extremes = [
            [0, len(c.options) - 1] if isinstance(c, Slider) else range(len(c.options))
            for c in demo.choices.values()
        ]
        for indices in itertools.product(*extremes):
            for name, index in zip(demo.choices, indices, strict=True):
                demo.choose(name, index)
            assert_sound(demo)
        work_pointers(demo)
        assert all(other.film == film for other, film in others.items())
