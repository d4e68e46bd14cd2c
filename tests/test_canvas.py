"""A demo in a bare page, with this process as its Python: on a phone, in the dark, on a slide."""

import io
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lessons_lib.views.controls import Clicks, Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.render import canvas
from lessons_lib.views.scene import Box, Handles, Points, Scene
from lessons_lib.views.shapes import plane
from tools.browser import repaints

BOX = Box(-5, 5, -5, 5)
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
MOUNT = """
window.asked = [];
const ask = async (request) => {
  asked.push(request);
  await window.pause;
  return JSON.parse(await answer(request));
};
const main = document.querySelector("main");
ask({ type: "open" }).then((opening) => (window.view = mountDemo(main, { ...opening, ask })));
"""
MIDDLE_OF_INK = """canvas => {
  const { width, height } = canvas, box = canvas.getBoundingClientRect(), columns = [];
  canvas.getContext("2d").getImageData(0, 0, width, height).data
    .forEach((alpha, i) => i % 4 === 3 && alpha && columns.push((i >> 2) % width));
  return box.left + (Math.min(...columns) + Math.max(...columns) + 1) / 2 * box.width / width;
}"""


def draw(k, point, clicks):
    left = plane([Points(point), Handles("point", point)], BOX)
    right = plane([Points((0, 0)), Handles("clicks", (0, 0))], BOX)
    return Scene([left, right], f"k = {k}, x = {point[0, 0]:g}, clicks = {len(clicks)}")


@contextmanager
def shown(browser, css="", draw=draw, **options):
    demo = Demo(draw, k=Slider("k", range(9), 0), point=Drag([0, 0], step=1), clicks=Clicks())
    with browser.new_page(**options) as page:
        page.expose_function("answer", demo.answer)
        page.set_content(
            '<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<style>{canvas.style()}{css}</style><main style="height: 300vh"></main>'
        )
        page.add_script_tag(content=canvas.script() + MOUNT)
        expect(page.get_by_role("img", name="k = 0, x = 0")).to_have_count(2, timeout=30_000)
        yield page


def origin(page, panel):
    """Where on the screen a panel has (0, 0)."""
    box = page.locator(".hp-panels canvas").nth(panel).bounding_box()
    return box["x"] + box["width"] * 245 / 440, box["y"] + box["height"] * 150 / 318


def swipe(page, x, y, dx, dy):
    touch = page.context.new_cdp_session(page)
    for k in range(9):
        points = [{"x": x + dx * k / 8, "y": y + dy * k / 8}]
        kind = "touchMove" if k else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def says(page, words):
    expect(page.locator(".hp-caption")).to_contain_text(words, timeout=30_000)


def test_a_finger_drags_a_handle_taps_another_and_scrolls_anywhere_else(browser):
    with shown(browser, **PHONE) as page:
        (x, y), below = origin(page, 0), origin(page, 1)
        assert below[0] == x and below[1] > y + 250
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        swipe(page, x, y, 63, -63)
        says(page, "x = 3")
        assert page.evaluate("scrollY") == 0
        page.touchscreen.tap(*below)
        says(page, "clicks = 1")
        swipe(page, x - 80, y + 60, 0, -120)
        page.wait_for_function("scrollY > 0")
        says(page, "x = 3, clicks = 1")


def test_the_ring_keeps_to_a_panel_that_a_slide_has_enlarged(browser):
    css = ".hp-panels { font-size: 22px; max-width: none } .hp-panels canvas { flex: none }"
    with shown(browser, css) as page:
        x, y = origin(page, 0)
        page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 100, y)
        assert page.locator(".hp-grip").evaluate(MIDDLE_OF_INK) == pytest.approx(x + 100, abs=1)


def test_a_ring_follows_the_hand_at_once_and_moves_do_not_queue(browser):
    with shown(browser) as page:
        x, y = origin(page, 0)
        page.evaluate("void (window.pause = new Promise(done => window.resume = done))")
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 100, y, steps=20)
        assert page.locator(".hp-grip").evaluate(MIDDLE_OF_INK) == pytest.approx(x + 100, abs=1)
        expect(page.locator(".hp-notice")).to_have_text("Working…", timeout=30_000)
        page.evaluate("resume()")
        says(page, "x = 4")
        assert page.evaluate("asked.filter(({type}) => type === 'gesture').length") == 2
        expect(page.locator(".hp-notice")).to_be_empty()


def test_a_resting_hand_has_its_next_move_drawn_ahead_and_never_an_outdated_one(
    browser, monkeypatch
):
    monkeypatch.setattr("lessons_lib.views.demo.BURST", np.inf)

    def without_python(move, words, place):
        page.wait_for_function(f"'{place}' in view.ahead.films && !view.requests.busy")
        page.evaluate("void (window.pause = new Promise(done => window.resume = done))")
        move()
        says(page, words)
        page.evaluate("resume()")

    with shown(browser) as page:
        (x, y), clicked, mouse = origin(page, 0), origin(page, 1), page.mouse
        mouse.move(x, y), mouse.down()
        without_python(lambda: mouse.move(x + 25, y), "k = 0, x = 1, clicks = 0", "1,0")
        mouse.up()
        for count in 1, 2:
            mouse.move(clicked[0] + count, clicked[1])
            without_python(lambda: (mouse.down(), mouse.up()), f"x = 1, clicks = {count}", "0,0")
        mouse.move(x + 25, y)
        page.wait_for_function("'2,0' in view.ahead.films")
        page.get_by_role("slider", name="k").press("ArrowRight")
        says(page, "k = 1, x = 1, clicks = 2")
        mouse.down()
        without_python(lambda: mouse.move(x + 50, y), "k = 1, x = 2, clicks = 2", "2,0")


def test_nothing_is_drawn_ahead_of_a_hand_that_leaps(browser):
    with shown(browser) as page:
        x, y = origin(page, 0)
        page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 125, y)
        says(page, "x = 5")
        page.wait_for_function("!view.ahead.timer && !view.ahead.asked")
        assert not page.evaluate("asked.some(({cell}) => cell?.[0] === 5)")


def test_a_crowd_that_stays_is_copied_as_it_was_painted_in_either_theme(browser):
    crowd = Points(np.random.default_rng(0).uniform(-9, 9, (900, 2)), size=3)

    def still(k, point, clicks):
        return Scene([plane([crowd], BOX)] * 2, f"k = {k}, x = 0")

    def pixels():
        return np.asarray(Image.open(io.BytesIO(page.locator(".hp-panels").screenshot())), int)

    css = ".night body { color: #eee; background: #111 }"
    with shown(browser, css, still) as page:
        painted = {}
        for k in 0, 1:
            for theme in "night", "day":
                page.evaluate("theme => document.documentElement.className = theme", theme)
                assert abs(pixels() - painted.setdefault(theme, pixels())).max() < 8
            page.get_by_role("slider", name="k").press("ArrowRight")
            says(page, f"k = {k + 1}")
        assert page.evaluate("view.picture.panels[0].layers.some(layer => layer.copy)")


def test_the_picture_follows_the_pages_theme(browser):
    css = "@media (prefers-color-scheme: dark) { body { color: #eee } } .night body { color: #eee }"
    with shown(browser, css) as page:
        with repaints(page.locator(".hp")):
            page.emulate_media(color_scheme="dark")
        with repaints(page.locator(".hp")):
            page.emulate_media(color_scheme="light")
        with repaints(page.locator(".hp")):
            page.evaluate("document.documentElement.className = 'night'")


def test_on_a_slide_the_picture_and_its_type_grow_and_a_clicker_moves_no_slider(browser):
    screen = {"width": 1920, "height": 1080}
    with shown(browser, "main { --hp-max-width: none }", viewport=screen) as page:
        page.wait_for_function("document.querySelector('.hp-panels canvas').width > 940")
        size = page.locator(".hp-caption").evaluate("words => getComputedStyle(words).fontSize")
        assert float(size.removesuffix("px")) > 34
        slider = page.get_by_role("slider", name="k")
        slider.press("ArrowRight")
        slider.press("PageUp")
        assert slider.input_value() == "1"
