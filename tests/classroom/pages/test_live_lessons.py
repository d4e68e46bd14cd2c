"""Each lesson as a live page, opened from a file with no network. Pick one with `-k 04`."""

import re

import pytest

from lessons_lib.classroom.lessons import bundled
from lessons_lib.exercises import check, exercises_of
from lessons_lib.language import LANGUAGES, set_language
from tools.browser import handle, repaints
from tools.pages import run, settle

NUMBERS = sorted({path.name[:2] for path in bundled()} - {"11", "12", "14"})
LIVE = [f"{LANGUAGES[int(number) % 2]}-{number}" for number in NUMBERS]  # the languages take turns
NEED_AN_ESTIMATOR_OR_MUSK = re.compile(r"show\.(histograms|batches|orders)\(|musk")
IMPORT = "from lessons_lib.exercises import exercises_of"
# A widget counts by its caption. One that stands for a working's still picture does not count.
OUTPUTS = """() => Object.fromEntries([...document.querySelectorAll(".cell")].map(cell => [
    cell.dataset.cell,
    [...cell.querySelectorAll(".output:not(:has([data-live]:not([data-packed])))")].map(output =>
        (output.querySelector(".hp-caption") ?? output).textContent.replace(/\\s+/g, " ").trim())
]))"""
RUN_ALL = """() => document.querySelectorAll(".cell:has(button.run)").forEach(cell => {
    cell.querySelectorAll(".output:not(:has(.hp))").forEach(output => output.remove());
    cell.querySelector("button.run").click();
})"""
LOOK = """widget => widget.querySelector(".hp-caption").textContent
    + [...widget.querySelectorAll(".hp-panels canvas")].map(c => c.toDataURL())"""


def notebook_outputs(browser, path):
    """The outputs that the kernel gave at export, read in a browser that starts no Python."""
    with browser.new_context() as context:
        context.add_init_script("delete window.WebAssembly")
        page = context.new_page()
        page.goto(path.as_uri())
        settle(page, "off")
        return page.evaluate(OUTPUTS)


def drag_or_click(widget):
    """Move a handle, if the widget has any. Says whether it has."""
    panels = range(widget.locator(".hp-panels canvas").count())
    if not widget.locator(".hp-hint").inner_text():
        return False
    widget.locator(".hp-panels").scroll_into_view_if_needed()
    if place := next(filter(None, (handle(widget, panel) for panel in panels)), None):
        mouse, (x, y) = widget.page.mouse, place
        with repaints(widget):
            mouse.move(x, y), mouse.down(), mouse.move(x + 45, y - 30), mouse.up()
    return bool(place)


def move_every_control(widget):
    """Take each control to its other end, and see that Python draws it."""
    page, before = widget.page, widget.evaluate(LOOK)
    moves = drag_or_click(widget)
    for control in widget.locator(".hp-control").all():
        if (slider := control.locator("input")).count():
            last = slider.get_attribute("max")
            slider.fill("0" if slider.input_value() == last else last)
        elif (menu := control.locator("select")).count():
            menu.select_option(index=int(menu.evaluate("menu => menu.selectedIndex === 0")))
        else:
            control.locator("button[aria-pressed=false]").last.click()
        moves = True
    if widget.locator(".hp-play:visible").count():
        widget.evaluate("hp => hp.player.step(hp.player.now ? 0 : 1)")
        moves = True
    if moves:
        changed = f"([widget, before]) => ({LOOK})(widget) !== before"
        page.wait_for_function(changed, arg=[widget.element_handle(), before])
    run(page, page.locator(".cell:has(button.run)").first.get_attribute("data-cell"))  # waits
    assert "Error" not in widget.inner_text()
    assert widget.locator(".hp-panels canvas").first.get_attribute("aria-label") is not None


@pytest.mark.parametrize("lesson_page", LIVE, indirect=True)
def test_a_lesson_runs_as_in_its_notebook(browser, offline, lesson_page):
    number, saved = lesson_page.name[:2], notebook_outputs(browser, lesson_page)
    set_language(lesson_page.parent.name)
    with offline(browser, lesson_page) as page:
        settle(page)
        assert not page.locator(".cell:has(.not-live):has(button.run)").all_inner_texts()
        frozen = page.locator(".cell:has([data-packed]:not([data-live])) .code").all_text_contents()
        assert all(map(NEED_AN_ESTIMATOR_OR_MUSK.search, frozen)), frozen
        assert page.evaluate(OUTPUTS) == saved
        page.evaluate(RUN_ALL)
        settle(page)
        assert page.evaluate(OUTPUTS) == saved

        widgets = page.locator("[data-live] .hp").all()
        assert widgets
        for widget in widgets:
            move_every_control(widget)

        for name, exercise in exercises_of(number).items():
            cell = page.locator(f"[data-exercise='{name}']").first.get_attribute("data-cell")
            found = f"{IMPORT}\ne = exercises_of({number!r})[{name!r}]"
            for mistake in list(exercise.mistakes)[:1]:
                said = run(page, cell, f"{found}\ncheck({name!r}, [*e.mistakes][0])")
                assert said.split("\n")[0] == repr(check(name, mistake)).split("\n")[0]
            assert run(page, cell, f"{found}\ncheck({name!r}, e.solution)").startswith("✓"), name
            assert name in page.evaluate("localStorage['hyperplane-lessons:passed']")


@pytest.mark.parametrize("lesson_page", ["zh-11", "en-12"], indirect=True)
def test_the_lessons_on_large_data_say_that_they_keep_their_outputs(browser, offline, lesson_page):
    with offline(browser, lesson_page) as page:
        settle(page, "off")
        assert not page.locator("button.run").count()
        status = page.locator("#live-status").inner_text()
        assert "saved outputs" in status or "保存好的结果" in status


@pytest.mark.parametrize("lesson_page", ["en-01"], indirect=True)
def test_the_slides_and_the_front_page_are_live(browser, offline, lesson_page):
    for path in (lesson_page.with_suffix(".slides.html"), lesson_page.parents[1] / "index.html"):
        with offline(browser, path) as page:
            settle(page)
            assert page.locator("[data-live]").count() == page.locator("[data-packed]").count() > 0
            assert not page.locator("textarea").count()
