"""What holds for every lesson: its build is fresh, and its cells and widgets survive any use."""

import ast
import itertools
import re
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pytest
from matplotlib import font_manager

from lessons_lib.classroom.pages.live.names import read_by, set_by
from lessons_lib.exercises import exercises_of
from lessons_lib.views.controls import Drag, Slider
from lessons_lib.views.layout import lay_out
from lessons_lib.views.render import film
from lessons_lib.views.render.fonts import matplotlib_families
from lessons_lib.views.scene import Handles
from tests.captions import unseen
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


def test_a_reopened_lesson_says_first_how_to_run_it_and_get_its_pictures_back(source):
    cells = assemble(source, "en").cells
    opening = itertools.takewhile(lambda cell: cell.cell_type != "code", cells)
    words = " ".join(cell.source for cell in opening)
    assert "Run All" in words and "If the pictures have gone" in words


def test_no_cell_takes_from_above_a_name_that_two_cells_set(source):
    """Its value would depend on which of the two was run last."""
    cells = [c.source for c in assemble(source, "en").cells if c.cell_type == "code"]
    codes = [compile(cell, "", "exec") for cell in cells]
    imports = " ".join(re.findall(r"^(?:from|import) .*", "\n".join(cells), re.MULTILINE)).split()
    times_set = Counter(name for code in codes for name in set_by(code))
    taken = {name for code in codes for name in read_by(code) - set_by(code)}
    assert not {name for name in taken if times_set[name] > 1} - {n.strip(",") for n in imports}


def assert_sound(demo, frames=3):
    """The frame on view, and `frames` from first to last, show all that they name.

    Their words have no NaN, and no sign that the fonts lack.
    """
    if demo.error:
        raise AssertionError(f"at {demo.values}") from demo.error
    count = demo.animation.count
    for k in {demo.now, *np.linspace(0, count - 1, frames).round().astype(int).tolist()}:
        scene = demo.scene if count == 1 else demo.animation.scene(k)
        laid = film.lay_out(scene)
        words = [scene.caption, *(entry["label"] for entry in laid["legend"])]
        for plate in laid["panels"]:
            words += [text for layer in plate["layers"] for text in layer.get("texts", [])]
        assert not unseen(scene, laid), (scene.caption, demo.values)
        assert scene.caption and scene.panels
        assert not re.search(r"\bnan\b|np\.", " ".join(words)), demo.values
        assert not set("".join(words)) - glyphs()


def handles(demo):
    """For each set of handles on view: its panel's box, its control, its ids and its places."""
    return [
        (panel.box, mark.name, range(len(xy)) if mark.ids is None else mark.ids, xy)
        for panel in demo.scene.panels
        for mark in panel.marks
        if isinstance(mark, Handles) and len(xy := np.reshape(mark.xy, (-1, 2)))
    ]


def work_pointers(demo):
    """Click handles, and drag them to the corners and on top of one another."""
    for box, name, ids, xy in handles(demo):
        places = [xy[0]]
        if isinstance(demo.pointers[name], Drag):
            places += [*itertools.product(box[:2], box[2:]), xy[-1], (0, 0)]
        for handle, place in itertools.product({int(ids[0]), int(ids[-1])}, places):
            demo.move(name, handle, place)
            assert_sound(demo)
    demo.reset()


def work_choices(demo):
    """Take each control through all its places, then all of them to their extremes together."""
    for name, start in dict(demo.places).items():
        for place in [*range(len(demo.choices[name].options)), start]:
            demo.choose(name, place)
            assert_sound(demo, frames=0)
    extremes = [
        [0, len(c.options) - 1] if isinstance(c, Slider) else range(len(c.options))
        for c in demo.choices.values()
    ]
    for places in itertools.product(*extremes):
        demo.answer({"type": "choose", "places": places})
        assert_sound(demo)


def wander(demo, moves=25):
    """Move one control after another at random, and drag to anywhere in the panel."""
    rng = np.random.default_rng(0)
    for _ in range(moves if len(demo.choices) > 1 or demo.pointers else 0):
        if (grips := handles(demo)) and rng.random() < 0.6:
            box, name, ids, _ = grips[rng.integers(len(grips))]
            demo.move(name, int(rng.choice(ids)), rng.uniform(box[::2], box[1::2]))
        elif demo.choices:
            name = rng.choice(list(demo.choices))
            demo.choose(name, int(rng.integers(len(demo.choices[name].options))))
        assert_sound(demo, frames=0)


@pytest.mark.slow
def test_every_control_over_its_whole_range(source, monkeypatch):
    skip_the_teachers_notebook(source)
    monkeypatch.setattr(film, "lay_out", lru_cache(4)(lay_out))  # once, for the demo and the test
    with lesson_run(source.name[:2], "en") as run:
        assert run.demos
        for demo in run.demos:
            others = {other: other.film for other in run.demos if other is not demo}
            assert_sound(demo, frames=demo.animation.count)
            work_pointers(demo)
            work_choices(demo)
            work_pointers(demo)
            wander(demo)
            assert all(other.film == before for other, before in others.items())


def test_the_fonts_have_every_sign_of_the_scenes_in_both_languages(source):
    views, lesson = Path(film.__file__).parents[1], f"lesson{source.name[:2]}"
    for pattern in f"{lesson}.py", f"{lesson}/*.py", "shapes/*.py":
        for file in views.glob(pattern):
            calls = [n for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.Call)]
            assert not set("".join(map(ast.unparse, calls))) - glyphs(), file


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
