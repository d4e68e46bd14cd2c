"""What holds for every lesson: its build is fresh, and its cells and widgets survive any use."""

import itertools
import re
from functools import cache

import jupytext
import nbformat
import numpy as np
import pytest
from matplotlib import font_manager

from lessons_lib.exercises import exercises_of
from lessons_lib.views.controls import Drag, Slider
from lessons_lib.views.layout import lay_out
from lessons_lib.views.render.fonts import matplotlib_families
from lessons_lib.views.scene import Handles, Points, Text
from tests.lesson_runs import lesson_run
from tools.build import NOTEBOOKS, SOURCES, assemble

pytestmark = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)


@cache
def glyphs():
    files = [
        font_manager.findfont(name, fallback_to_default=False) for name in matplotlib_families()
    ]
    return {chr(c) for file in files for c in font_manager.get_font(file).get_charmap()} | {"\n"}


def skip_the_teachers_notebook(source):
    if source.name.startswith("14"):
        pytest.skip("It has no widget, and its cells report which files they wrote or kept.")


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


def assert_named_things_are_seen(panel, sheet):
    """Each text, handle and point of the legend is in the panel, or has an arrowhead near it."""
    (scale, shift), (low, high) = sheet["affine"], np.reshape(sheet["inside"], (2, 2))
    layers = sheet["layers"]
    heads = np.concatenate([np.empty((0, 2)), *(l["xy"] for l in layers if l.get("edge"))])
    written = {text for layer in layers for text in layer.get("texts", [])}
    for mark in panel.marks:
        if isinstance(mark, Text | Handles) or (isinstance(mark, Points) and mark.label):
            xy = np.reshape(mark.xy, (-1, 2)) * scale + shift
            assert not np.isnan(xy).any() or not isinstance(mark, Text), mark
            nearest = xy.clip(low, high)
            for place in nearest[(abs(xy - nearest) > 1.01).any(axis=1)]:
                assert (np.hypot(*(heads - place).T) < 25).any(), mark
            assert not isinstance(mark, Text) or not mark.text or mark.text in written


def assert_sound(demo, every_part=True):
    """The first, middle and last frames draw, in words that the fonts have and with no NaN."""
    if demo.error:
        raise AssertionError(f"at {demo.values}") from demo.error
    count = demo.animation.count
    for k in {0, count // 2, count - 1} if every_part else {demo.now}:
        scene = demo.scene if count == 1 else demo.animation.scene(k)
        laid = lay_out(scene)
        words = [scene.caption, *(entry["label"] for entry in laid["legend"])]
        for panel, sheet in zip(scene.panels, laid["panels"], strict=True):
            words += [text for layer in sheet["layers"] for text in layer.get("texts", [])]
            assert_named_things_are_seen(panel, sheet)
        assert scene.caption and scene.panels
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


def work_choices(demo):
    """Take each control through all its places, then all of them to their extremes together."""
    for name, start in dict(demo.places).items():
        for place in [*range(len(demo.choices[name].options)), start]:
            demo.choose(name, place)
            assert_sound(demo, every_part=False)
    extremes = [
        [0, len(c.options) - 1] if isinstance(c, Slider) else range(len(c.options))
        for c in demo.choices.values()
    ]
    for places in itertools.product(*extremes):
        demo.answer({"type": "choose", "places": places})
        assert_sound(demo)


@pytest.mark.slow
def test_every_control_over_its_whole_range(source):
    skip_the_teachers_notebook(source)
    with lesson_run(source.name[:2], "zh") as run:
        assert run.demos
        for demo in run.demos:
            others = {other: other.film for other in run.demos if other is not demo}
            assert_sound(demo)
            work_pointers(demo)
            work_choices(demo)
            work_pointers(demo)
            assert all(other.film == film for other, film in others.items())


@pytest.mark.slow
def test_any_cell_run_again_gives_the_same_output(source):
    skip_the_teachers_notebook(source)
    number = source.name[:2]
    with lesson_run(number, "zh") as run:
        changed = [
            cell.splitlines()[-1]
            for cell, output in zip(run.cells, run.outputs, strict=True)
            if cell not in run.timed and run.again(cell) != output
        ]
    assert not changed
