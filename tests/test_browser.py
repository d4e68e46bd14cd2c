"""Lessons in real JupyterLab, worked as a student or a teacher would."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tools.browser import command, demo, handle, jupyterlab, repaints, run_notebook
from tools.build import NOTEBOOKS

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def run(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyterlab(folder) as address:

        def opened(name):
            shutil.copy(NOTEBOOKS / "en" / name, folder)
            return run_notebook(browser, address.format(name))

        yield opened


@pytest.fixture(scope="module")
def page(run):
    with run("01-perceptron.ipynb") as opened:
        yield opened


def press(widget, name):
    """By key, since a click can miss while JupyterLab is still laying out the cells above."""
    widget.get_by_role("button", name=name, exact=True).press("Enter")


def test_the_perceptron_plays_to_its_end_and_fits_a_projector(page):
    widget = demo(page, 4)
    expect(widget.locator(".hp-player output")).to_have_text("2 / 8")
    first = "hp => { hp.querySelector('.hp-play').click(); return hp.player.now; }"
    assert widget.evaluate(first) == 0
    expect(widget).to_contain_text("No mistakes left")
    expect(widget.locator(".hp-player output")).to_have_text("8 / 8")
    assert widget.bounding_box()["height"] < 540
    press(widget, "Rewind")
    expect(widget).to_contain_text("Start: w = (0, 0)")
    page.keyboard.press("PageDown")
    expect(widget).to_contain_text("Update 1: x₁ = (2, 3)")


def test_a_point_moves_by_mouse_and_by_keys(page):
    widget = demo(page, 0)
    x, y = handle(widget)
    with repaints(widget):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 55, y - 55, steps=10)
        page.mouse.up()
    expect(widget).not_to_contain_text("x = (4, 2)")
    press(widget, "Reset")
    expect(widget).to_contain_text("x = (4, 2)")
    widget.locator(".hp-panels canvas").focus()
    for key in ["n", "ArrowUp", "ArrowUp", "ArrowLeft"]:
        page.keyboard.press(key)
    expect(widget).to_contain_text("x = (3.9, 2.2)")


def test_a_swept_slider_ends_on_its_last_value_at_one_height(page):
    widget = demo(page, 1)
    height = widget.bounding_box()["height"]
    widget.locator(".hp-control input").focus()
    for _ in range(20):
        page.keyboard.press("ArrowRight")
        assert widget.bounding_box()["height"] == height
    expect(widget).to_contain_text("b = −5;")


def test_a_slider_under_the_hand_answers_at_once_and_never_looks_back(page):
    widget = demo(page, 1)
    slider = widget.locator(".hp-control input")
    slider.press("End")
    sweep = """async slider => {
        const caption = slider.closest(".hp").querySelector(".hp-caption"), seen = [];
        const note = () => seen.at(-1) === caption.textContent || seen.push(caption.textContent);
        new MutationObserver(note).observe(caption, {childList: true});
        for (const place of [0, 1, 2, slider.max]) {
            slider.value = place;
            slider.dispatchEvent(new Event("input"));
            note();
        }
        const atOnce = seen.length;
        await new Promise(done => setTimeout(done, 1000));
        return [atOnce, seen.length];
    }"""
    # On a busy machine the pictures may not be ready at the first try.
    counts = next(n for n in (slider.evaluate(sweep) for _ in range(20)) if n[0] == 4)
    assert counts == [4, 4]


def test_pictures_drawn_ahead_follow_a_drag(page):
    widget = demo(page, 0)
    press(widget, "Reset")
    slider, caption = widget.locator(".hp-control input").first, widget.locator(".hp-caption")
    slider.focus()
    page.wait_for_timeout(1000)
    widget.locator(".hp-panels canvas").focus()
    for key in ["n", "ArrowDown"]:
        page.keyboard.press(key)
    expect(caption).to_contain_text("x = (4, 1.9)")
    slider.press("ArrowRight")
    assert "x = (4, 1.9)" in caption.text_content()


def test_an_animation_downloads_as_a_gif(page):
    with page.expect_download() as download:
        press(demo(page, 2), "GIF")
    with Image.open(download.value.path()) as gif:
        assert gif.n_frames == 8


def test_the_perceptron_separates_iris(page):
    widget = demo(page, 6)
    press(widget, "Play")
    expect(widget).to_contain_text("No mistakes left")


def test_editing_the_update_rule_changes_the_animation(page):
    page.evaluate("""() => {
        for (const {sharedModel: cell} of jupyterapp.shell.currentWidget.model.cells)
            cell.source = cell.source.replace("w = w + eta *", "w = w + 3 * eta *");
    }""")
    command(page, "notebook:run-all-cells")
    expect(page.locator(".hp").nth(4)).to_contain_text("w = (6, 9) + (6, −6) = (12, 3)")


def test_after_a_restart_a_widget_says_to_run_the_cells_again(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    widget = demo(page, 1)
    widget.locator(".hp-control input").press("End")
    expect(widget.locator(".hp-notice")).to_contain_text("restarted or stopped, so")


def nudge(widget, key):
    with repaints(widget):
        widget.locator(".hp-control input").first.press(key)


def test_fishers_line_turns_on_iris(run):
    with run("08-fisher-projection.ipynb") as page:
        nudge(demo(page, 1), "ArrowRight")


def test_lambda_changes_what_survives_in_the_plane_and_on_all_of_musk(run):
    with run("09-boundary-preselection.ipynb") as page:
        for number, rows in [(3, "300"), (7, "6,598")]:
            widget = demo(page, number)
            expect(widget).to_contain_text("λ = 0.5")
            nudge(widget, "End")
            expect(widget).to_contain_text("λ = 1")
            expect(widget).to_contain_text(rows)
