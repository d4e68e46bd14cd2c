import io
import json
import os
import subprocess
import sys
from base64 import b64decode
from functools import cache, partial
from itertools import count
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from lessons_lib.exercises.guard import reaches_edited_code
from lessons_lib.perceptron import primal_steps
from lessons_lib.separability import NotSeparableError
from lessons_lib.views import Table, lesson01, num
from lessons_lib.views.controls import Choice, Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.layout import OUTLINES, lay_out, phrases
from lessons_lib.views.render.figure import to_figure
from lessons_lib.views.render.raster import to_png
from lessons_lib.views.scene import Animation, Band, Box, Handles, Line, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, fitted_box, hyperplane
from lessons_lib.views.shapes.own import own_points

BOX = Box(-1, 5, -1, 5)


def ask(demo, kind, /, **more):
    return json.loads(demo.answer({"type": kind, **more}))


def drawn(mark):
    """A mark's layer, taken back from pixels to the plane."""
    (plate,) = lay_out(Scene([Panel([mark], BOX)]))["panels"]
    scale, shift = plate["affine"]
    assert scale[0] == pytest.approx(-scale[1])
    return (plate["layers"][-1]["xy"] - shift) / scale


def colour_at(marks, xy):
    scene = Scene([Panel(marks, BOX, xticks=(), yticks=())])
    scale, shift = lay_out(scene)["panels"][0]["affine"]
    image = Image.open(io.BytesIO(to_png(scene, zoom=1))).convert("RGB")
    return image.getpixel(tuple((np.multiply(xy, scale) + shift).astype(int)))


def test_vertical_lines_and_margins():
    places = [drawn(m)[:, 0] for m in hyperplane((1, 0), -2, margins=True) if isinstance(m, Line)]
    assert np.sort(np.ravel(places)) == pytest.approx([1, 1, 2, 2, 3, 3])


def test_margins_pass_through_the_support_vectors():
    _, upper, lower, _ = hyperplane((0.2, 0.4), -1, margins=True)
    for mark, point in [(upper, (2, 4)), (lower, (0, 0))]:
        assert np.linalg.det(drawn(mark) - point) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("w", [(0, 0), (np.nan, 1), (np.inf, 1)])
def test_no_normal_no_line(w):
    assert drawn(Line(w, -2)).size == 0


@pytest.mark.parametrize("w", [(1, 0), (0, -1), (1e-7, 1e-7), (-300, 200)])
def test_the_shaded_side_is_the_positive_one(w):
    centre, step = np.array([2, 2]), 2 * np.divide(w, np.linalg.norm(w))
    side = [Band(w, -centre @ w, alpha=1)]
    assert max(colour_at(side, centre + step)) < 60
    assert min(colour_at(side, centre - step)) > 240


def test_a_fields_contour_and_a_region_with_a_hole():
    field = Field(lambda X: np.linalg.norm(X - 2, axis=1), BOX)
    radii = np.linalg.norm(drawn(field.contour(2)) - 2, axis=1)
    assert radii[np.isfinite(radii)] == pytest.approx(2, abs=0.01)
    ring = [field.region(1, 2, alpha=1)]
    assert max(colour_at(ring, (3.5, 2))) < 60
    assert min(colour_at(ring, (2, 2))) > 240


def test_labels_of_one_place_do_not_overlap():
    labels = [Text((2, 2), "x₁"), Text((2, 2), "x₂"), Text((2, 2), "x₃")]
    layers = lay_out(Scene([Panel(labels, BOX)]))["panels"][0]["layers"][-3:]
    places = np.concatenate([layer["xy"] for layer in layers])
    assert (abs(places[:, None] - places).max(axis=2)[np.triu_indices(3, 1)] > 16).all()


def test_chinese_minus_signs_and_dollars_are_drawn_as_they_are():
    title = r"分离超平面 −1 $x_$ \frac"
    scene = Scene([Panel([], BOX, title=title)], title)
    assert to_png(scene).startswith(b"\x89PNG")  # a missing glyph would warn, and so fail
    assert [text.get_text() for text in to_figure(scene).texts].count(title) == 2


def test_numbers_and_tables_read_plainly():
    values = [np.float64(2), -0.0, -1e-12, -0.5, 1 / 3, 0.00042, 1443, np.inf]
    assert [*map(num, values)] == ["2", "0", "0", "−0.5", "0.333", "0.00042", "1443", "∞"]
    html = Table(["<b>"], [["$x_$"]])._repr_html_()
    assert "<b>" not in html and "$x_$" not in html
    lines = repr(Table(["k"], [[k] for k in range(10_000)])).splitlines()
    assert len(lines) < 30 and "… (10000 rows in all)" in lines and lines[-1] == "9999"


def test_an_error_is_a_sentence_under_the_last_picture():
    def draw(k):
        if k:
            raise NotSeparableError
        return Scene([Panel([], BOX)], "fine")

    demo = Demo(draw, k=Slider("k", [0, 1], 0))
    demo.choose("k", 1)
    assert demo.scene.panels and demo.scene.caption == "These classes cannot be separated."
    demo.choose("k", 0)
    assert (demo.error, demo.scene.caption) == (None, "fine")
    assert "ZeroDivisionError" in Demo(lambda: Animation(3, lambda k: 1 / 0)).scene.caption


def test_dragged_points_snap_and_follow_their_data():
    demo = Demo(
        lambda x, X: Scene([Panel([Points(X)], BOX)]),
        x=Choice("", {"one": 1, "two": 2}),
        X=Drag(lambda x: [x, x], follows="x", step=0.5),
    )
    ask(demo, "gesture", name="X", handle=0, xy=[3.1, 3.4])
    assert demo.values["X"].tolist() == [[3, 3.5]]
    demo.choose("x", 1)
    assert demo.values["X"].tolist() == [[2, 2]]


def pictures(film, layers):
    """A film's frames, with each layer in place of its number."""
    return {
        k: [frame["caption"], *([layers[n] for n in p["layers"]] for p in frame["panels"])]
        for k, frame in film["frames"].items()
    }


@pytest.mark.parametrize(("control", "places"), [(0, ["1", "2"]), (1, ["2", "4", "1", "5"])])
def test_a_picture_drawn_ahead_is_the_one_that_the_move_gives(control, places, monkeypatch):
    monkeypatch.setattr("lessons_lib.views.demo.BURST", 1e6)

    def draw(x, n, X):
        scenes = [Scene([Panel([Points(X + k)], BOX)], f"{1 / (n - 2)}") for k in range(n)]
        return Animation(n, scenes.__getitem__)

    def dragged():
        x = Choice("", {"one": 1, "two": 2, "three": 3})
        demo = Demo(draw, x=x, n=Slider("n", range(6), 3), X=Drag(lambda x: [x, x], follows="x"))
        demo.move("X", 0, (4, 0))
        demo.seek(-1)
        return demo

    demo = dragged()
    before = demo.film, demo.scene, demo.values["X"].tolist()
    ahead = ask(demo, "ahead", control=control, known=["0", "3"])
    assert (demo.film, demo.scene, demo.values["X"].tolist()) == before and not demo.error
    assert (list(ahead["films"]), ahead["more"]) == (places, False)
    for place, film in ahead["films"].items():
        moved = [int(place), 3] if control == 0 else [0, int(place)]
        real = ask(dragged(), "choose", control=control, places=moved)
        assert film.get("failed", False) == real["failed"] == (control == 1 and place == "2")
        if not real["failed"]:
            assert pictures(film, ahead["layers"]) == pictures(real, real["layers"])


def test_a_handles_pictures_are_drawn_ahead_of_it_and_are_those_that_the_drag_gives(monkeypatch):
    monkeypatch.setattr("lessons_lib.views.demo.BURST", np.inf)

    def demo():
        draw = lambda X: Scene([Panel([Points(X)], BOX)], str(X.tolist()))  # noqa: E731
        return Demo(draw, X=Drag([[1, 1], [0, 0]], step=0.1))

    held, hand = demo(), {"name": "X", "handle": 1}
    ahead = ask(held, "ahead", **hand, cell=[3, 0], before=[0, 0], known=["4,0"])
    assert held.values["X"].tolist() == [[1, 1], [0, 0]] and not ahead["more"]
    assert list(ahead["films"])[:3] == ["3,0", "5,0", "6,0"]
    assert "7,0" in ahead["films"] and "-2,0" not in ahead["films"]
    film, real = ahead["films"]["6,-1"], ask(demo(), "gesture", **hand, xy=[0.6, -0.1])
    assert film["frames"]["0"]["caption"] == "[[1.0, 1.0], [0.6, -0.1]]"
    assert pictures(film, ahead["layers"]) == pictures(real, real["layers"])


def test_nothing_is_drawn_ahead_of_a_drag_whose_pictures_are_slow(monkeypatch):
    monkeypatch.setattr("lessons_lib.views.demo.perf_counter", count(step=0.02).__next__)
    demo = Demo(lambda X: Scene([Panel([], BOX)]), X=Drag([0, 0]))
    demo.move("X", 0, (0.1, 0))
    ahead = ask(demo, "ahead", name="X", handle=0, cell=[1, 0], before=[0, 0], known=[])
    assert (ahead["films"], ahead["more"]) == ({}, False)


def test_only_what_holds_edited_code_needs_the_guard():
    names = {"__name__": "__main__"}
    exec("def rule(): pass", names)
    assert reaches_edited_code({"held": [cache(partial(map, names["rule"]))]})
    assert reaches_edited_code(lesson01.updates(lambda *a, **k: primal_steps(*a, **k)).draw)
    assert not reaches_edited_code(lesson01.updates(primal_steps).draw)

    class Rule:
        pass

    assert reaches_edited_code(Rule())


@pytest.mark.parametrize(("seconds", "more"), [(0.02, True), (0.5, False)])
def test_drawing_ahead_pauses_for_the_hand_and_gives_up_on_slow_pictures(
    seconds, more, monkeypatch
):
    monkeypatch.setattr("lessons_lib.views.demo.perf_counter", count(step=seconds).__next__)
    demo = Demo(lambda k: Scene([Panel([], BOX)]), k=Slider("k", range(20), 0))
    ahead = ask(demo, "ahead", control=0, known=[])
    assert (list(ahead["films"]), ahead["more"]) == (["1"], more)


def test_one_frame_is_sent_at_once_and_all_are_saved(tmp_path):
    demo = Demo(lambda: Animation(4, lambda k: Scene([Panel([Points([k, k])], BOX)]), opening=-1))
    assert list(ask(demo, "open")["film"]["frames"]) == ["3"]
    assert len(ask(demo, "wanted")["frames"]) == 4
    demo.save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == 4
    with pytest.raises(ValueError, match="pdf or .gif"):
        demo.save(tmp_path / "run.ipynb")


def test_a_new_demo_takes_on_the_state_of_a_view():
    def draw(k):
        return Animation(5, lambda frame: Scene([Panel([], BOX)], f"{k}, {frame}"))

    opened = ask(Demo(draw, k=Slider("k", [10, 20, 30], 10)), "open", places=[2], position=3)
    assert (opened["setup"]["places"], opened["setup"]["position"]) == ([2], 3)
    assert opened["film"]["frames"]["3"]["caption"] == "30, 3"


@pytest.mark.parametrize("far", [(40, 2), (-1e9, 1e9), (2, -1.5), (2, np.inf)])
def test_what_is_named_but_outside_is_marked_at_the_edge(far):
    marks = [Points(far, label="lost"), Text(far, "x₉"), Handles("X", far), Points((50, 50))]
    (plate,) = lay_out(Scene([Panel(marks, BOX)]))["panels"]
    (scale, shift), (low, high) = plate["affine"], np.reshape(plate["inside"], (2, 2))
    nearest = np.clip(np.multiply(far, scale) + shift, low, high)
    tips = [layer["xy"][0] for layer in plate["layers"] if layer.get("edge")]
    assert len(tips) == 3 and np.allclose(tips, nearest, atol=8)
    *words, handle = plate["layers"][-3:]
    assert [layer["texts"] for layer in words] == [["x₉"], ["lost"]]
    for layer in [*words, handle]:
        assert (low < layer["xy"]).all() and (layer["xy"] < high).all()


@pytest.mark.parametrize(("w", "b", "marked"), [((0, 1), -9, 1), ((1, 1), 9, 1), ((1, 1), 0, 0)])
def test_a_named_line_that_misses_the_panel_is_marked(w, b, marked):
    (plate,) = lay_out(Scene([Panel([Line(w, b, label="line")], BOX)]))["panels"]
    assert sum("edge" in layer for layer in plate["layers"]) == marked


def test_an_equation_stays_whole():
    caption = "Update 2: w = (2, 3) + (2, −2);  损失 7 → 6，已分对"
    assert "".join(phrases(caption)) == caption
    assert phrases(caption)[1::2] == ["w = (2, 3) + (2, −2);", "7 → 6"]


@pytest.mark.parametrize("seed", range(20))
def test_axes_fit_any_points(seed):
    rng = np.random.default_rng(seed)
    X = 10.0 ** rng.integers(-6, 7) * (rng.normal(size=(1 + seed % 5, 2)) + rng.choice([0, 1000]))
    low, high = np.reshape(fitted_box(X), (2, 2)).T
    assert (low < X).all() and (high > X).all()
    assert len(X) == 1 or (high - low).max() < 2 * np.ptp(X, axis=0).max()


def test_the_usual_axes_stay_while_they_fit():
    assert fitted_box([(3, 3), (1, 1)], usual=BOX) == BOX
    assert fitted_box([(3, 30), (1, 1)], (0, -4), usual=BOX)[2:] == (-10, 40)
    assert fitted_box([(0.01, 0.02), (0, 0)], usual=BOX).top < 0.1


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_saved_picture_says_what_it_shows(kind, start):
    title = "间隔 <1/‖w‖>"
    demo = Demo(lambda C: Scene([Panel([], BOX)], "分离超平面"), title, C=Slider("C", [1, 10], 10))
    reply = ask(demo, "save", kind=kind)
    file = b64decode(reply["data"])
    assert reply["name"] == f"间隔 1 ‖w‖ (C=10).{kind}" and file.startswith(start)
    if kind == "png":
        assert Image.open(io.BytesIO(file)).text["Title"] == f"{title} (C = 10)"
    elif kind == "svg":
        assert ElementTree.fromstring(file).findtext("{*}title") == f"{title} (C = 10)"
    else:
        assert b"/Title" in file


def test_pillow_and_matplotlib_paint_the_same_picture():
    X = np.random.default_rng(0).uniform(0, 4, (12, 2))
    points = [Points(X[k::6], shape, 8) for k, shape in enumerate(OUTLINES)]
    marks = [*hyperplane((1, 2), -6, margins=True), *points, Text((4, 4), "支持向量 x₁")]
    scene, file = Scene([Panel(marks, BOX, ylabel="x⁽²⁾")], "间隔 = 0.894"), io.BytesIO()
    to_figure(scene, zoom=1).savefig(file, format="png")
    images = (Image.open(f).convert("L").reduce(8) for f in (file, io.BytesIO(to_png(scene, 1))))
    theirs, ours = (np.asarray(image, dtype=float)[:46] for image in images)
    assert abs(theirs - ours).mean() < 1 and abs(theirs - ours).max() < 70


def test_colab_gets_the_widgets_metadata(monkeypatch):
    monkeypatch.setattr("anywidget._util.get_repr_metadata", lambda: {"for": "Colab"})
    data, metadata = Demo(lambda: Scene([Panel([], BOX)], "words"))._repr_mimebundle_()
    assert metadata["for"] == "Colab" and "image/png" in metadata
    assert data["text/plain"] == "words" and len(data) == 3


@pytest.mark.slow
def test_each_library_loads_only_when_it_is_needed():
    program = """
import io, sys
from lessons_lib.views.demo import Demo
from lessons_lib.views.render.fonts import chinese_in_matplotlib
from lessons_lib.views.scene import Box, Scene
from lessons_lib.views.shapes import plane

chinese_in_matplotlib()
demo = Demo(lambda: Scene([plane([], Box(0, 1, 0, 1))], "间隔"))
demo.answer({"type": "open"})
assert not {"ipywidgets", "traitlets", "PIL", "contourpy", "matplotlib"} & set(sys.modules)
demo._repr_mimebundle_()
assert "matplotlib" not in sys.modules

import matplotlib.pyplot as plt
plt.title("分离超平面 −1")
plt.savefig(io.BytesIO())  # a missing glyph would warn
"""
    environment = os.environ | {"MPLBACKEND": "agg"}
    subprocess.run(
        [sys.executable, "-Werror::UserWarning", "-c", program], env=environment, check=True
    )


@pytest.mark.parametrize("in_a_frame", [False, True])
def test_edited_code_is_cut_off_and_its_errors_name_its_line(in_a_frame):
    def rule(k):
        while k == 1:
            k = k * 1
        return Scene([Panel([], BOX)], f"{np.ones(2) + np.ones(2 + k)}")

    def draw(k):
        return Animation(2, lambda frame: rule(k)) if in_a_frame else rule(k)

    demo = Demo(draw, k=Slider("k", [0, 1, 2], 0))
    demo.choose("k", 1)
    assert "cut off" in demo.scene.caption and demo.scene.panels
    demo.choose("k", 2)
    assert "in rule: return Scene(" in demo.scene.caption
    demo.choose("k", 0)
    assert demo.error is None


def test_a_readers_points_may_be_written_as_fractions():
    X, y = own_points([["1/4", 1], [2, "0.5"]], [1, -1])
    assert (X.tolist(), y.tolist()) == ([[0.25, 1], [2, 0.5]], [1, -1])
