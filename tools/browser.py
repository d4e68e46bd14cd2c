"""Real JupyterLab in a real browser, for tests, benchmarks and screenshots.

`python -m tools.browser NN zh|en FOLDER [--dark]` runs a lesson and photographs every screen of it.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Browser, Error, Locator, Page, sync_playwright

from lessons_lib.classroom.lab import lab_setup
from tools.build import NOTEBOOKS

PATIENCE = 240_000  # milliseconds; a cold start compiles the solver
PIXELS = (
    "widget => [...widget.querySelectorAll('.hp-panels canvas')].map(c => c.toDataURL()).join()"
)


class NoBrowserError(RuntimeError):
    pass


@contextmanager
def chromium() -> Iterator[Browser]:
    """An installed Chromium, Chrome or Edge."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        for channel in [None] if path else ["chrome", "msedge"]:
            try:
                browser = playwright.chromium.launch(executable_path=path, channel=channel)
                break
            except Error:
                continue
        else:
            raise NoBrowserError("No Chromium, Chrome or Edge is installed.")
        with browser:
            yield browser


@contextmanager
def jupyterlab(folder: Path, language: str = "en") -> Iterator[str]:
    """Serve `folder` as the launcher would. Yields an address with {} for a notebook's path."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments, environment = lab_setup(folder, language, port)
    token = secrets.token_hex(16)
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *arguments, "--no-browser", "--expose-app-in-browser"],
        stderr=subprocess.DEVNULL,
        env=environment | {"JUPYTER_TOKEN": token, "JUPYTERLAB_SETTINGS_DIR": str(folder / ".set")},
    )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/{{}}?token={token}&reset"
    finally:
        server.terminate()
        server.wait()


def command(page: Page, name: str, **arguments: str) -> None:
    """Run one of JupyterLab's commands, and wait for it."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
    page.evaluate(script, [name, arguments])


def run_notebook(browser: Browser, address: str) -> Page:
    """Open a notebook on a 1366×768 screen, and Run All."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    command(page, "notebook:run-all-cells")
    page.wait_for_function(
        """() => [...jupyterapp.shell.currentWidget.content.widgets].every(cell =>
            cell.node.querySelector(".hp") || !JSON.stringify(cell.model.toJSON().outputs ?? "")
                .match(/(?=.*widget-view)(?=.*image.png)/y))"""
    )
    return page


@contextmanager
def lesson(number: str, language: str = "en") -> Iterator[Page]:
    """A copy of a lesson, run in a JupyterLab of its own."""
    (notebook,) = (NOTEBOOKS / language).glob(f"{number}-*.ipynb")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        shutil.copy(notebook, folder)
        with jupyterlab(Path(folder), language) as address:
            yield run_notebook(browser, address.format(notebook.name))


def demo(page: Page, number: int) -> Locator:
    """A lesson's widget, counted from 0, scrolled into view."""
    widget = page.locator(".hp").nth(number)
    widget.evaluate("widget => widget.scrollIntoView({block: 'center'})")
    return widget


@contextmanager
def repaints(widget: Locator) -> Iterator[None]:
    """Wait, after the block, until the widget's pixels have changed."""
    before = widget.evaluate(PIXELS)
    yield
    changed = f"([widget, before]) => ({PIXELS})(widget) !== before"
    widget.page.wait_for_function(changed, arg=[widget.element_handle(), before], timeout=60_000)


def handle(widget: Locator, panel: int = 0) -> tuple[float, float]:
    """Where on the screen a panel's first handle is, found by hovering as a student would."""
    return widget.locator(".hp-panels canvas").nth(panel).evaluate("""canvas => {
        const {left, top, right, bottom} = canvas.getBoundingClientRect();
        for (let x = left; x < right; x += 8) for (let y = top; y < bottom; y += 8) {
            canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: x, clientY: y}));
            if (canvas.style.cursor) return [x + 8, y];
        }}""")  # fmt: skip


def photograph(page: Page, folder: Path) -> None:
    """The whole lesson as a reader scrolls through it, with its folds open, two screens a file."""
    page.set_viewport_size({"width": 1366, "height": 1536})
    page.add_style_tag(content=".jp-Cell { content-visibility: visible !important }")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    scroller = page.locator(".jp-WindowedPanel-outer")
    page.wait_for_timeout(1500)
    height = page.locator(".jp-WindowedPanel-viewport").evaluate("cells => cells.offsetHeight")
    for number, top in enumerate(range(0, height, 1340)):
        scroller.evaluate("(scroller, top) => scroller.scrollTop = top", top)
        page.wait_for_timeout(200)
        scroller.screenshot(path=folder / f"{number:02}.png")


if __name__ == "__main__":
    number, language, folder = sys.argv[1:4]
    os.makedirs(folder, exist_ok=True)
    with lesson(number, language) as page:
        if "--dark" in sys.argv:
            command(page, "apputils:change-theme", theme="JupyterLab Dark")
            page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        photograph(page, Path(folder))
