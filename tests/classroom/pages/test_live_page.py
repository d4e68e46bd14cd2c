"""A teacher's own notebook as a live page: editing, keeping her work, and doing without Python."""

import json
import re
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from playwright.sync_api import expect

from lessons_lib.classroom.pages.export import export
from tools.browser import PATIENCE, handle
from tools.pages import cell, run, settle

CELLS = {
    "set-up": """\
import numpy as np
from lessons_lib.exercises import check
from lessons_lib.views import begin
from lessons_lib.views.controls import Drag, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Box, Handles, Scene
from lessons_lib.views.shapes import plane
begin("en")""",
    "rule": "def rule(k):\n    return 10 * k",
    "draw": """\
def draw(k, at):
    return Scene([plane([Handles("at", at)], Box(-5, 5, -5, 5))], f"{rule(k)} at {at[0]}")""",
    "widget": 'Demo(draw, k=Slider("k", [1, 2, 3], 1), at=Drag([0, 0], step=1))',
    "value": "rule(2)",
    "heavy": "import scipy\nscipy.__name__",
    "formula": """\
class Working:
    def _repr_markdown_(self):
        return f"So $a_1 = {rule(1)}$."
Working()""",
    "exercise": 'distance = ...\ncheck("01a", distance)',
    "scratch": "np.random.default_rng(0).permutation(20), np.random.default_rng(1).normal(size=3)",
}
EDITS = "hyperplane-lessons:edits:en/mine"
expect.set_options(timeout=PATIENCE)


def export_cells(folder, cells):
    code = [new_code_cell(source, id=name) for name, source in cells.items()]
    others = [new_markdown_cell("# Mine <!-- SECRET -->"), new_raw_cell("SECRET")]
    nbformat.write(new_notebook(cells=others + code), folder / "mine.ipynb")
    assert export(folder / "site", [folder / "mine.ipynb"], replace=True)
    return folder / "site/en/mine.html"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    return export_cells(tmp_path_factory.mktemp("第 7 章"), CELLS)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


def opened(page, path, state="ready"):
    page.goto(path.as_uri())
    settle(page, state)
    return page


def caption(page):
    return page.locator(".hp-caption")


def text(page, name):
    return cell(page, name).locator("textarea")


def slide_to(page, place):
    page.locator(".hp-control input").fill(str(place))


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#live-tools button").click()
    notebook = nbformat.read(download.value.path(), 4)
    nbformat.validate(notebook)
    return {each.id: each.source for each in notebook.cells}


def test_an_edit_reaches_the_outputs_and_widgets_below(page, mine):
    assert "SECRET" not in mine.read_text(encoding="utf-8")
    opened(page, mine)
    assert "saved output" in cell(page, "heavy").inner_text() and not text(page, "heavy").count()
    assert "'scipy'" in cell(page, "heavy").locator(".outputs").inner_text()
    assert "saved output" not in cell(page, "scratch").inner_text()
    slide_to(page, 2)
    text(page, "rule").fill("def rule（k）：\n    return 7 * k")
    text(page, "rule").press("Shift+Enter")
    expect(caption(page)).to_have_text("21 at [0. 0.]")
    expect(cell(page, "value").locator(".outputs")).to_have_text("14")
    expect(cell(page, "formula").locator(".katex annotation")).to_have_text("a_1 = 7")
    assert "SyntaxError" in run(page, "rule", "def rule(k:")
    slide_to(page, 1)
    expect(caption(page)).to_have_text("14 at [0. 0.]")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_finger_and_the_keys_drag_and_moves_never_queue(page, mine):
    opened(page, mine)
    run(
        page,
        "rule",
        "import time\ndef rule(k):\n    time.sleep(0.2)\n    calls.append(k)\ncalls = []",
    )
    widget = page.locator(".hp")
    widget.scroll_into_view_if_needed()
    (x, y), scrolled = handle(widget), page.evaluate("scrollY")
    corner = widget.locator(".hp-panels canvas").bounding_box()
    far_x, far_y = corner["x"] + corner["width"] - x, corner["y"] - y
    screen = page.context.new_cdp_session(page)
    path = [
        ("touchStart", [(x, y)]),
        *(("touchMove", [(x + far_x * k / 60, y + far_y * k / 60)]) for k in range(1, 61)),
    ]
    for kind, points in [*path, ("touchEnd", [])]:
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    expect(caption(page)).to_contain_text(" 5.]")  # at the top
    assert page.evaluate("scrollY") == scrolled
    assert int(run(page, "scratch", "len(calls)")) < 45
    canvas = widget.locator(".hp-panels canvas")
    canvas.press("n")
    canvas.press("ArrowDown")
    expect(canvas).to_have_attribute("aria-label", re.compile(r"None at \[.* 4\.\]"))


def test_a_thumb_can_fill_in_a_blank_and_a_double_tap_counts_once(page, mine):
    opened(page, mine)
    box, area = cell(page, "exercise"), text(page, "exercise")
    blank = box.locator(".token", has_text=".").first
    blank.scroll_into_view_if_needed()
    place = blank.bounding_box()
    page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    page.keyboard.insert_text("0。6")
    box.get_by_role("button", name="*").tap()
    page.keyboard.insert_text("2")
    assert area.input_value().startswith("distance = 0。6*2\n")
    assert "✓" in run(page, "exercise")
    assert run(page, "exercise", "1.2") == "1.2" and "is not checked" in box.inner_text()
    area.fill('f(a="")')
    area.tap()  # at the line's end
    area.press("ArrowLeft")
    area.dispatch_event("click")
    page.keyboard.insert_text("1，2")
    assert area.input_value() == 'f(a="1，2")'
    box.locator(".reset").dblclick()
    assert area.input_value() == CELLS["exercise"]
    run(page, "rule")
    assert "Done" in cell(page, "rule").inner_text()


def test_her_work_survives_a_reload_and_a_new_export(page, mine, tmp_path):
    shutil.copytree(mine.parents[1], tmp_path / "site")
    opened(page, tmp_path / "site/en/mine.html")
    run(page, "rule", "def rule(k): return -k")
    assert "✓" in run(page, "exercise", 'check("01a", 6 / 5)')
    text(page, "value").fill("# 还没写完 </script>")
    text(page, "scratch").fill("my_notes = 1")
    page.reload()
    expect(caption(page)).to_have_text("-1 at [0. 0.]")
    expect(text(page, "value")).to_have_value("# 还没写完 </script>")

    renewed = {"new": "1 + 1"} | CELLS | {"exercise": 'd = ...  # how far?\ncheck("01a", d)'}
    renewed["moved"] = renewed.pop("value")
    del renewed["scratch"]
    opened(page, export_cells(tmp_path, renewed))
    expect(caption(page)).to_have_text("-1 at [0. 0.]")
    assert text(page, "new").input_value() == "1 + 1"
    assert text(page, "moved").input_value() == "# 还没写完 </script>"
    assert "✓" in cell(page, "exercise").locator(".outputs").inner_text()
    assert "has changed this cell" in cell(page, "exercise").inner_text()
    assert page.locator(".leftovers pre").text_content() == "my_notes = 1"
    assert json.loads(page.evaluate("localStorage['hyperplane-lessons:passed']"))["passed"] == [
        "01a"
    ]
    sources = downloaded(page)
    assert sources["rule"] == "def rule(k): return -k" and "my_notes" in sources["earlier-edits"]

    cell(page, "rule").get_by_role("button", name="Reset").click()
    expect(caption(page)).to_have_text("10 at [0. 0.]")
    assert text(page, "rule").input_value() == CELLS["rule"]
    cell(page, "rule").get_by_role("button", name="Undo reset").click()
    expect(caption(page)).to_have_text("-1 at [0. 0.]")


def test_two_tabs_keep_each_others_edits(page, mine):
    other = opened(page.context.new_page(), mine)
    opened(page, mine)
    text(other, "value").fill("from the other tab")
    expect(text(page, "value")).to_have_value("from the other tab")
    text(page, "scratch").fill("from this tab")
    edits = json.loads(page.evaluate(f"localStorage['{EDITS}']"))["edits"]
    assert {edit["text"] for edit in edits} == {"from the other tab", "from this tab"}


def test_every_kind_of_endless_loop_is_stopped(page, mine):
    page.add_init_script("performance.now = () => 0")  # so that a busy machine gets no longer
    opened(page, mine)
    assert "never ended" in run(page, "value", "while True:\n    print('again')")
    assert "too long" in run(page, "value", "for k in range(10**18): pass")
    deaf = "import itertools\nsum(itertools.repeat(0))"  # it never returns to the interpreter
    assert "was stopped" in run(page, "rule", deaf)
    assert text(page, "rule").input_value() == deaf
    text(page, "value").fill(deaf)
    cell(page, "value").get_by_role("button", name="Run").click()
    cell(page, "value").get_by_role("button", name="Stop").click()
    assert run(page, "scratch", "rule(5)") == "50"
    page.reload()
    settle(page)
    slide_to(page, 1)
    expect(caption(page)).to_have_text("20 at [0. 0.]")
    assert text(page, "value").input_value() == deaf


@pytest.mark.parametrize(
    "storage",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})",
        "Storage.prototype.setItem = () => { throw new Error('full'); }",
        f"""localStorage['{EDITS}'] = '{{"version": 2}}'""",
    ],
)
def test_without_storage_she_is_told_and_can_download(page, mine, storage):
    page.add_init_script(storage)
    opened(page, mine)
    assert run(page, "value", "rule(3)") == "30"
    assert "cannot keep" in cell(page, "value").inner_text()
    assert downloaded(page)["value"] == "rule(3)"


def works_without_python(page, reason):
    assert reason in page.locator("#live-status").inner_text()
    slide_to(page, 2)
    expect(caption(page)).to_have_text("30 at [0. 0.]")
    assert cell(page, "value").locator(".outputs").inner_text() == "20"


def test_a_page_sent_alone_says_so(page, mine, tmp_path):
    opened(page, tmp_path / shutil.copy(mine, tmp_path), "off")
    works_without_python(page, "not beside this page")
    page.goto("about:blank")  # an address that is neither a file's nor a site's, as on Android
    page.set_content(mine.read_text(encoding="utf-8"))
    settle(page, "off")
    works_without_python(page, "not beside this page")


def test_a_preview_that_runs_no_script_asks_for_a_browser(browser, mine):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for path in (mine, mine.parents[1] / "index.html"):
            page.goto(path.as_uri())
            assert "recent browser" in page.locator("#live-status").inner_text()


def test_an_old_browser_is_told_so(page, mine):
    page.add_init_script("delete window.WebAssembly")
    works_without_python(opened(page, mine, "off"), "too old")


def test_a_start_that_failed_is_not_repeated_unasked(page, mine, tmp_path):
    site = shutil.copytree(mine.parents[1], tmp_path / "site")
    for piece in (site / "runtime").glob("*.js"):
        piece.write_text('document.currentScript.piece = [3, "junk"];')
    works_without_python(opened(page, site / "en/mine.html", "off"), "failed to start")
    works_without_python(opened(page, mine, "off"), "last time")
    page.get_by_role("button", name="Try again").click()
    settle(page)
    expect(caption(page)).to_have_text("30 at [0. 0.]")


def test_a_crash_is_not_repeated_but_leaving_is_no_crash(page, mine):
    page.add_init_script("Worker.prototype.postMessage = () => {}")  # it stays at the start
    opened(page, mine, "starting")
    page.reload()
    settle(page, "starting")
    works_without_python(opened(page.context.new_page(), mine, "off"), "last time")


HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_tab_that_sleeps_while_python_starts_has_not_crashed(page, mine):
    page.add_init_script("""window.post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function () { window.worker = this; }""")
    opened(page, mine, "starting")
    page.evaluate(HIDDEN, True)
    assert page.evaluate("localStorage.length") == 0  # so the phone may end the tab
    page.evaluate("Worker.prototype.postMessage = post; worker.onerror({message: 'ended'})")
    settle(page, "off")
    page.evaluate(HIDDEN, False)
    settle(page)


@contextmanager
def served(folder, lets_through):
    """A site's address. Its last piece of Python comes when, and if, `lets_through()` says so."""
    last = max((folder / "runtime").glob("*.js")).name

    class Line(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not self.path.endswith(last) or lets_through():
                super().do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Line, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def test_on_a_slow_line_the_page_works_first_and_asks_only_its_own_site(page, mine):
    arrive, asked = threading.Event(), []
    page.context.on("request", lambda request: asked.append(request.url))
    with served(mine.parents[1], lambda: arrive.wait(PATIENCE / 1000)) as site:
        page.goto(site + "en/mine.html", wait_until="domcontentloaded")
        settle(page, "loading")
        works_without_python(page, "Loading")
        text(page, "scratch").fill("rule(4)")
        text(page, "scratch").press("Shift+Enter")
        expect(page.locator("#live-status progress[value^='0.9']")).to_be_in_viewport()
        arrive.set()
        expect(cell(page, "scratch").locator(".outputs")).to_have_text("40")
    assert asked and all(url.startswith((site, "data:")) for url in asked)


@pytest.mark.parametrize("cue", ["the line is back", "she runs a cell"])
def test_after_a_dropped_line_python_loads_with_no_reload(page, mine, cue):
    line = threading.Event()
    with served(mine.parents[1], line.is_set) as site:
        page.goto(site + "en/mine.html")
        settle(page, "off")
        works_without_python(page, "connection dropped")
        line.set()
        if cue == "the line is back":
            page.context.set_offline(True)
            page.context.set_offline(False)
        else:
            cell(page, "value").locator(".run").tap()
        settle(page, "starting")
