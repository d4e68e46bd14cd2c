import io
import json
from itertools import count

import numpy as np
import pytest
from PIL import Image

from lessons_lib.separability import NotSeparableError
from lessons_lib.views import Table, num
from lessons_lib.views.controls import Choice, Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.layout import lay_out
from lessons_lib.views.render.figure import to_figure
from lessons_lib.views.render.raster import to_png
from lessons_lib.views.scene import Animation, Band, Box, Line, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, hyperplane

BOX = Box(-1, 5, -1, 5)


def ask(demo, kind, **more):
    return json.loads(demo.answer({"type": kind, **more}))


def drawn(mark):
    """A mark's layer, taken back from pixels to the plane."""
    (sheet,) = lay_out(Scene([Panel([mark], BOX)]))["panels"]
    scale, shift = sheet["affine"]
    assert scale[0] == pytest.approx(-scale[1])
    return (sheet["layers"][-1]["xy"] - shift) / scale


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
    ahead = ask(demo, "ahead", control=control, known=[0, 3])
    assert (demo.film, demo.scene, demo.values["X"].tolist()) == before and not demo.error
    assert (list(ahead["films"]), ahead["more"]) == (places, False)
    for place, film in ahead["films"].items():
        moved = [int(place), 3] if control == 0 else [0, int(place)]
        real = ask(dragged(), "choose", control=control, places=moved)
        assert film.get("failed", False) == real["failed"] == (control == 1 and place == "2")
        if not real["failed"]:
            assert pictures(film, ahead["layers"]) == pictures(real, real["layers"])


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
