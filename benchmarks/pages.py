"""The live pages' size, start, drags and memory: `python -m benchmarks.pages [NN ...]`.

The start is set beside bare Pyodide with NumPy, from their makers' files on a local server. A drag
is set beside `interact` on the same picture in JupyterLab. Chromium's own throttling spares
workers, so "slowed" stops the tab's process for three quarters of the time.
"""

import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Browser, Locator, Page

from benchmarks.timing import print_table
from benchmarks.widgets import CLOUDS, COLD, TWINS, afresh, grab, point, slide
from lessons_lib.classroom.pages import assets
from lessons_lib.classroom.pages.export import export
from lessons_lib.classroom.pages.live import runtime
from tools.browser import PATIENCE, chromium, jupyterlab, run_notebook
from tools.build import METADATA, SOURCES, assemble
from tools.pages import settle

REPEATS = 3
SLOWINGS = (1, 4)
BARE = """async wheel => {
    const python = await (await import("./pyodide/pyodide.mjs")).loadPyodide();
    python.unpackArchive(await (await fetch(wheel)).arrayBuffer(), "wheel");
    python.runPython("import numpy");
    return performance.now();
}"""
# She answers the first exercise as soon as there is an editor, before Python has started.
FIRST_ANSWER = """async () => {
    const until = async test => { while (!test()) await new Promise(r => setTimeout(r, 10)); };
    await until(() => document.querySelector("[data-exercise] textarea"));
    const area = document.querySelector("[data-exercise] textarea"), cell = area.closest(".cell");
    const name = cell.dataset.exercise;
    area.value = `from lessons_lib.exercises import exercises_of
check("${name}", exercises_of("${name.slice(0, 2)}")["${name}"].solution)`;
    area.dispatchEvent(new Event("input"));
    cell.querySelector("button.run").click();
    await until(() => cell.querySelector(".outputs").textContent.includes("✓"));
    return performance.now();
}"""
WATCH = """widget => {
    addEventListener("pointermove", event => window.moved = event.timeStamp, true);
    new MutationObserver(() => window.painted = performance.now())
        .observe(widget, {subtree: true, attributeFilter: ["aria-label"]});
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def renderers(browser: Browser) -> list[psutil.Process]:
    listed = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [psutil.Process(each["id"]) for each in listed if each["type"] == "renderer"]


@contextmanager
def tab(browser: Browser, nearby: str, slowing: int) -> Iterator[Page]:
    """A tab with nothing cached. It opens a `nearby` address first, so that its process exists."""
    done = threading.Event()

    def hinder(processes: list[psutil.Process]) -> None:
        while slowing > 1 and not done.is_set():
            for action, seconds in (("suspend", 0.001 * (slowing - 1)), ("resume", 0.001)):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        getattr(process, action)()
                time.sleep(seconds)

    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto(nearby)
        thread = threading.Thread(target=hinder, args=[renderers(browser)])
        thread.start()
        try:
            yield page
        finally:
            done.set()
            thread.join()


def megabytes(browser: Browser) -> float:
    """The memory that is the tab's own."""
    return max(process.memory_full_info().uss for process in renderers(browser)) / 1e6


def medians(measure: Callable[[], tuple[float, float]]) -> list[float]:
    return [*map(statistics.median, zip(*(measure() for _ in range(REPEATS)), strict=True))]


def bare_start(browser: Browser, address: str, slowing: int) -> tuple[float, float]:
    with tab(browser, address, slowing) as page:
        page.reload()  # which restarts the page's clock
        seconds = page.evaluate(BARE, f"wheels/{assets.wheels()[-1].name}") / 1000
        return seconds, megabytes(browser)


def first_answer(browser: Browser, path: Path, slowing: int) -> tuple[float, float]:
    """The seconds to a checked answer, and the tab's megabytes once every cell has run."""
    with tab(browser, path.parent.as_uri(), slowing) as page:
        page.goto(path.as_uri(), wait_until="commit")
        seconds = page.evaluate(FIRST_ANSWER) / 1000
        settle(page)
        return seconds, megabytes(browser)


def starts(browser: Browser, pages: dict[str, Path]) -> Iterator[list[object]]:
    with served(assets.fetched()) as address:
        for slowing in SLOWINGS:
            bare, bare_memory = medians(partial(bare_start, browser, address, slowing))
            for key, path in pages.items():
                seconds, memory = medians(partial(first_answer, browser, path, slowing))
                times = (f"{seconds:.2f}", f"{bare:.2f}", f"{seconds / bare:.2f}x")
                yield [key, f"{slowing}x", *times, f"{memory:.0f}", f"{bare_memory:.0f}"]


def lag_after_a_long_drag(widget: Locator) -> float:
    """Milliseconds from the last of a hundred quick moves to the last picture: a queue's sign."""
    page, (start, stride) = widget.page, grab(widget)
    end = start + 3 * stride
    widget.evaluate(WATCH)
    page.mouse.move(start.real, start.imag), page.mouse.down()
    page.mouse.move(end.real, end.imag, steps=100)
    page.wait_for_timeout(3000)  # the button stays down, or the player's other frames would come
    lag = page.evaluate("painted - moved")
    page.mouse.up()
    return max(lag, 0)


def drags(browser: Browser, path: Path, slowing: int) -> dict[int, list[float]]:
    """Each widget that takes drags, by its number: its latency, its lag, and its latency cold."""
    with tab(browser, path.parent.as_uri(), slowing) as page:
        page.goto(path.as_uri())
        settle(page)
        widgets = enumerate(page.locator(".hp").all())
        dragged = {k: w for k, w in widgets if w.locator(".hp-hint:has-text('Drag')").count()}
        rest = 500 * slowing
        rows = {
            k: [point(w, rest), afresh(lag_after_a_long_drag, w, rest)] for k, w in dragged.items()
        }
        page.evaluate(COLD)
        return {k: [*row, point(dragged[k], rest)] for k, row in rows.items()}


def drag_rows(browser: Browser, folder: Path, pages: dict[str, Path]) -> Iterator[list[object]]:
    with jupyterlab(folder) as address:
        for key, path in pages.items():
            usual, slowed = (drags(browser, path, slowing) for slowing in SLOWINGS)
            lab = run_notebook(browser, address.format(f"{key}-interact.ipynb"))
            lab.wait_for_selector(".widget-interact img", state="attached")
            for number, (ours, lag, cold) in usual.items():
                theirs = slide(lab.locator(".widget-interact").nth(number))
                times = [f"{ms:.0f}" for ms in (ours, lag, cold, *slowed[number], theirs)]
                sooner = [f"{theirs / ms:.1f}x" for ms in (ours, cold)]
                yield [f"{key}, widget {number + 1}", *times, *sooner]
            lab.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            lab.close()


def main(lessons: list[str]) -> None:
    clouds = [new_code_cell(CLOUDS), new_code_cell("ours(*datasets.clouds(300))")]
    notebooks = {"300-points": (clouds, "theirs(*datasets.clouds(300))")}
    notebooks |= {
        s.name[:2]: (assemble(s, "en").cells, TWINS) for s in SOURCES if s.name[:2] in lessons
    }
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        for key, (cells, twins) in notebooks.items():
            for name, more in ((key, []), (f"{key}-interact", [new_code_cell(twins)])):
                notebook = new_notebook(cells=[*cells, *more], metadata=METADATA)
                nbformat.write(notebook, folder / f"{name}.ipynb")
        with redirect_stdout(sys.stderr):
            export(folder / "site", [folder / f"{key}.ipynb" for key in notebooks])
        pages = {key: folder / f"site/en/{key}.html" for key in notebooks}
        size = sum(path.stat().st_size for path in (folder / "site" / runtime.FOLDER).iterdir())
        print(f"\nThe runtime is {size / 1e6:.1f} MB.")
        print_table(
            "From opening the file to a checked answer",
            ["Lesson", "Slowed", "Seconds", "Bare Pyodide", "Ratio", "Tab, MB", "Bare, MB"],
            starts(browser, {key: pages[key] for key in lessons}),
        )
        columns = [name + more for more in ("", ", slowed") for name in ("Drag", "Lag", "Cold")]
        print_table(
            "A drag in a page, ms",
            ["Widget", *columns, "`interact`", "Sooner", "Sooner, cold"],
            drag_rows(browser, folder, pages),
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["01", "03", "07"])
