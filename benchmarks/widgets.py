"""Input to pixels, beside `interact` with matplotlib: `python -m benchmarks.widgets [NN ...]`.

Both run in one JupyterLab page. The clock starts at the browser's input event and stops at the
first animation frame that holds the new picture. The ring that follows a hand does not count.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Browser, Locator, Page

from benchmarks.timing import print_table
from tools.browser import chromium, demo, handle, jupyterlab, run_notebook
from tools.build import METADATA, SOURCES, assemble

MOVES, ROUNDS = 9, 3
PAUSE = 100  # milliseconds between moves, as a quick hand leaves
SIZES = (300, 10_000)
Move = Callable[[int], object]

# The same picture twice: as a scene, and as a user of matplotlib would write it.
CLOUDS = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact
from lessons_lib import datasets
from lessons_lib.views.controls import Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Box, Handles, Line, Scene
from lessons_lib.views.shapes import classes, plane

def ours(X, y):
    def draw(b, through):
        marks = [*classes(X, y, size=3), Line((1, 1), b - through.sum(), label="line")]
        return Scene([plane([*marks, Handles("through", through)], Box(-6, 6, -5, 5))], f"b = {b}")
    return Demo(draw, b=Slider("b", steps(-2, 2, 0.1), 0), through=Drag([0, 0]))

def theirs(X, y):
    def draw(b=0.0):
        _, axes = plt.subplots(figsize=(5.2, 3.72))
        axes.plot(*X[y > 0].T, "o", markersize=4, label="class +1")
        axes.plot(*X[y < 0].T, "s", markersize=4, label="class -1")
        axes.axline((0, -b), slope=-1, color="black", label="line")
        axes.set(xlim=(-6, 6), ylim=(-5, 5), aspect=1, xlabel="x1", ylabel="x2", title=f"b = {b}")
        axes.grid(), axes.legend(loc="upper left"), plt.show()
    interact(draw, b=(-2, 2, 0.1))
"""
# Each of a lesson's widgets again under `interact`, drawn by the matplotlib renderer.
TWINS = """
import io
from IPython.display import Image, display
from ipywidgets import interact
from lessons_lib.views.demo import Demo
from lessons_lib.views.render.figure import to_figure

def twin(demo):
    def draw(k=20):
        animation, file = demo.animation_at(**demo.values), io.BytesIO()
        to_figure(animation.scene(demo.now), zoom=1).savefig(file, format="png")
        display(Image(file.getvalue()))
    interact(draw, k=(0, 40))

for shown in list(Out.values()):
    if isinstance(shown, Demo):
        twin(shown)
"""
# A move is cold when it comes before its picture has been drawn ahead. This makes every move so.
COLD = """() => document.querySelectorAll(".hp").forEach(({view: {ahead}}) => {
    ahead.ask = async () => ({});
    ahead.forget();
})"""
CELL = """({view: {pointer, picture}}, panel) =>
    Math.max(...Object.values(pointer.grids)) * picture.panels[panel].plate.affine[0][0]"""
STOPWATCH = """widget => { window.lap = new Promise(done => {
    let start;
    const stop = new AbortController(), options = {capture: true, signal: stop.signal};
    for (const kind of ["keydown", "click", "pointerrawupdate", "pointermove", "pointerdown"])
        addEventListener(kind, event => start = event.timeStamp, options);
    const watch = new MutationObserver(async changes => {
        const image = changes.flatMap(c => [...c.addedNodes])
            .map(node => node.matches?.("img") ? node : node.querySelector?.("img")).find(Boolean);
        if (!start || !(image || changes.some(c => c.target.tagName === "CANVAS"))) return;
        watch.disconnect(), stop.abort();
        await image?.decode();
        requestAnimationFrame(() => done(performance.now() - start));
    });
    watch.observe(widget, {subtree: true, childList: true, attributeFilter: ["aria-label"]});
    setTimeout(() => done(Infinity), 20000);
})}"""
FRAME_RATE = """widget => new Promise(done => {
    const times = [], tick = time => times.push(time) <= 120 ? requestAnimationFrame(tick)
        : done(120000 / (time - times[0]));
    widget.querySelector(".hp-player button").click(), widget.querySelector(".hp-play").click();
    requestAnimationFrame(tick);
})"""

COUNT_PICTURES = """widget => {
    const times = window.pictures = [];
    new MutationObserver(() => times.push(performance.now()))
        .observe(widget, {subtree: true, attributeFilter: ["aria-label"]});
}"""


def latency(widget: Locator, move: Move, prepare: Move = int) -> float:
    """The median milliseconds that the widget takes to answer `move(k)`."""
    widget.scroll_into_view_if_needed()
    laps = []
    for k in range(MOVES + 1):
        prepare(k)
        widget.page.wait_for_timeout(PAUSE + 7 * k)  # out of step with the screen's refresh
        widget.evaluate(STOPWATCH)
        move(k)
        laps.append(widget.page.evaluate("lap"))
    return statistics.median(laps[1:])


def slide(widget: Locator) -> float:
    slider = widget.locator(".hp-control input, .noUi-handle").first  # ours, or `interact`'s
    slider.focus()
    keys, least = ["ArrowLeft", "ArrowRight"], slider.evaluate("slider => slider.value === '0'")
    return latency(widget, lambda k: widget.page.keyboard.press(keys[(k + least) % 2]))


def switch(widget: Locator) -> float:
    if (row := widget.locator(".hp-control:has(button)").first).count():
        button = row.locator("button[aria-pressed=false]").first
        return latency(widget, lambda k: button.click(delay=80))
    menu, keys = widget.locator("select").first, ["ArrowUp", "ArrowDown"]
    menu.focus()
    top = menu.evaluate("menu => menu.selectedIndex === 0")
    return latency(widget, lambda k: widget.page.keyboard.press(keys[(k + top) % 2]))


def grab(widget: Locator) -> tuple[complex, complex]:
    """Where the widget's first handle is, and a stride from there towards its panel's middle.

    A stride is 25 pixels, or enough to reach another cell of a coarser grid.
    """
    for number, canvas in enumerate(widget.locator(".hp-panels canvas").all()):
        if (place := handle(widget, number)) and (box := canvas.bounding_box()):
            start = complex(*place)
            way = complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) - start
            return start, way / abs(way) * max(25, 1.42 * widget.evaluate(CELL, number))
    raise LookupError("The widget shows no handle.")


def ring(start: complex, stride: complex) -> Any:
    """Ten strides, which come to no place twice and end at the start."""
    return start + np.cumsum(stride * np.exp(2j * np.pi * (np.arange(10) - 2) / 10))


def afresh(measure: Callable[[Locator], float], widget: Locator, rest: int = 500) -> float:
    """Measure with the widget in view, and then put its points back."""
    widget.evaluate("hp => hp.scrollIntoView({block: 'center', behavior: 'instant'})")
    widget.page.wait_for_timeout(rest)  # a page that is still scrolling would make the hand miss
    widget.scroll_into_view_if_needed()
    taken = measure(widget)
    widget.locator(".hp-bar > button").click()
    return taken


def point(widget: Locator, rest: int = 500) -> float:
    """Of several rounds, since the wait for the screen's next frame is a matter of luck."""
    return statistics.median(afresh(point_once, widget, rest) for _ in range(ROUNDS))


def point_once(widget: Locator) -> float:
    """A click, or a drag round the ring."""
    (start, stride), mouse = grab(widget), widget.page.mouse
    x, y = start.real, start.imag
    if widget.locator(".hp-hint:has-text('Click')").count():
        reset = widget.locator(".hp-bar > button")
        return latency(
            widget,
            lambda k: mouse.click(x, y, delay=80),
            lambda k: (reset.click(), widget.page.wait_for_timeout(PAUSE), mouse.move(x, y)),
        )
    mouse.move(x, y), mouse.down()
    path = ring(start, stride)
    taken = latency(widget, lambda k: mouse.move(path[k].real, path[k].imag))
    mouse.up()
    return taken


def steady_drag(widget: Locator) -> float:
    """Pictures a second, while the hand takes a stride in every frame and never rests."""
    (start, stride), mouse = grab(widget), widget.page.mouse
    mouse.move(start.real, start.imag), mouse.down()
    widget.evaluate(COUNT_PICTURES)
    for place in np.tile(ring(start, stride), 12):
        mouse.move(place.real, place.imag)
    mouse.up()
    times = widget.page.evaluate("pictures")
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def play(widget: Locator) -> float:
    """A press of Step or Back."""
    rewind, back, _, step = widget.locator(".hp-player button").all()
    rewind.click(force=True)
    widget.page.wait_for_timeout(1000)
    step.click(), widget.page.wait_for_timeout(600)  # a step forward glides on for this long
    return latency(
        widget,
        lambda k: (step if k % 2 else back).click(delay=80),
        lambda k: widget.page.wait_for_timeout(500 * (1 - k % 2)),
    )


# Each way of working a widget, and how to tell that the widget offers it.
CONTROLS = {
    "Point": (".hp-hint:has-text('keys')", point),
    "Slider": (".hp-control input", slide),
    "Choice": ("[aria-pressed], select", switch),
}
WAYS = CONTROLS | {"Step": (".hp-play:visible", play)}
TIMES = [*WAYS, *(f"{way}, cold" for way in CONTROLS), "`interact`"]
HEADER = [*TIMES, "Sooner", "Sooner, cold", "Play, frames/s", "Drag, frames/s"]
Row = dict[str, float]


def work(widget: Locator, ways: dict[str, Any]) -> Row:
    return {way: act(widget) for way, (sign, act) in ways.items() if widget.locator(sign).count()}


def measure(page: Page) -> dict[int, Row]:
    """Each widget that has a control, by its number. "Sooner" is for its slowest control."""
    rows, twins = {}, page.locator(".widget-interact")
    for number in range(twins.count()):
        if row := work(widget := demo(page, number), WAYS):
            slowest = max(row.values())
            if "Step" in row:
                row["Play, frames/s"] = widget.evaluate(FRAME_RATE)
                widget.locator(".hp-player button").first.click(force=True)
            if widget.locator(".hp-hint:has-text('Drag')").count():
                row["Drag, frames/s"] = afresh(steady_drag, widget)
            theirs = slide(twins.nth(number))
            rows[number] = row | {"`interact`": theirs, "Sooner": theirs / slowest}
    page.evaluate(COLD)
    for number, row in rows.items():
        if cold := work(demo(page, number), CONTROLS):
            row |= {f"{way}, cold": taken for way, taken in cold.items()}
            row["Sooner, cold"] = row["`interact`"] / max(cold.values())
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.close()
    return rows


def spans(rows: Collection[Row]) -> list[str]:
    """A cell for each column: the range of these rows' values."""
    cells = []
    for column in HEADER:
        values = sorted(row[column] for row in rows if column in row)
        form = "{:.1f}x" if "Sooner" in column else "{:.0f}"
        cells.append("–".join(dict.fromkeys(map(form.format, values[:1] + values[-1:]))))
    return cells


def main(lessons: list[str]) -> None:
    runs = {
        f"{n}": [CLOUDS, *(f"{f}(*datasets.clouds({n}))" for f in ("ours", "theirs"))]
        for n in SIZES
    }
    notebooks = {f"{key}-points": [*map(new_code_cell, code)] for key, code in runs.items()}
    for source in (source for source in SOURCES if source.name < "14"):  # 14 has no widget
        notebooks[source.name[:2]] = [*assemble(source, "en").cells, new_code_cell(TWINS)]
    measured: dict[str, dict[int, Row]] = {}

    def each_widget(browser: Browser, folder: Path, address: str) -> Iterator[list[str]]:
        for key in lessons or notebooks:
            nbformat.write(
                new_notebook(cells=notebooks[key], metadata=METADATA), folder / f"{key}.ipynb"
            )
            page = run_notebook(browser, address.format(f"{key}.ipynb"))
            page.wait_for_selector(".widget-interact img", state="attached")
            measured[key] = measure(page)
            yield from (
                [f"{key}, widget {k + 1}", *spans([row])] for k, row in measured[key].items()
            )

    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        jupyterlab(Path(folder)) as address,
    ):
        print_table(
            "Each widget, ms", ["Widget", *HEADER], each_widget(browser, Path(folder), address)
        )
    summary = ([key, len(rows), *spans(rows.values())] for key, rows in measured.items())
    print_table("Each notebook, ms", ["Notebook", "Widgets", *HEADER], summary)


if __name__ == "__main__":
    main(sys.argv[1:])
