"""A demo for a page with no kernel: its scenes, worked out ahead for a grid of control values."""

import gzip
import time
import zlib
from base64 import b64encode
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from lessons_lib.language import tr
from lessons_lib.views.axes import to_json
from lessons_lib.views.demo import Demo
from lessons_lib.views.render.film import LayerTable

BYTES, SECONDS = 400_000, 10.0  # a widget's budget; the bytes are compressed


def coarse_to_fine(count: int, start: int) -> list[int]:
    """A slider's places after `start`: its ends, then always the middle of the widest gap."""
    order = list(dict.fromkeys([start, count - 1, 0]))
    while len(order) < count:
        order.append(max(range(count), key=lambda k: min(abs(k - taken) for taken in order)))
    return order[1:]


def additions(demo: Demo) -> Iterator[tuple[str, int]]:
    """Each control's other values, the controls taking turns."""
    queue = []
    for name, choice in demo.choices.items():
        count, start = len(choice.options), demo.places[name]
        queue += [(turn, name, k) for turn, k in enumerate(coarse_to_fine(count, start))]
    return ((name, k) for _, name, k in sorted(queue, key=lambda entry: entry[0]))


class Freezer:
    """Grows a full grid of films around the demo's present state, until a budget is spent."""

    def __init__(self, demo: Demo) -> None:
        self.demo, self.table = demo, LayerTable()
        self.grid = {name: [place] for name, place in demo.places.items()}
        self.films: dict[str, Any] = {}
        self.layers: list[str] = []
        self.size = 0
        self._packer = zlib.compressobj()

    def fill(self, size: float, seconds: float) -> None:
        begun = time.process_time()
        self._add(self.grid)
        for name, k in additions(self.demo):
            spent = max(self.size / size, (time.process_time() - begun) / seconds)
            more = self.grid | {name: [k]}
            # The first film pays for the axes and all else that stays, so it predicts too much.
            growth = prod(map(len, more.values())) / (len(self.films) + 1)
            if spent * (1 + growth) <= 1:
                self._add(more)
                self.grid[name].append(k)

    def _add(self, grid: dict[str, list[int]]) -> None:
        films = {",".join(map(str, ks)): self._film(ks) for ks in product(*grid.values())}
        known, self.layers = len(self.layers), self.table.layers
        fresh = to_json([self.layers[known:], films]).encode()
        self.size += len(self._packer.compress(fresh) + self._packer.flush(zlib.Z_SYNC_FLUSH))
        self.films |= films

    def _film(self, places: tuple[int, ...]) -> dict[str, Any]:
        demo = self.demo
        values = demo.values_with(dict(zip(demo.choices, places, strict=True)), reset=demo.pointers)
        return demo.film_at(values, self.table, whole=True)

    def note(self) -> str:
        """What this page cannot do."""
        lacks = [
            tr(
                f"“{choice.label}”的全部 {count} 个取值（本页有 {kept} 个）",
                f"all {count} values of “{choice.label}” (this page has {kept})",
            )
            for name, choice in self.demo.choices.items()
            if (kept := len(self.grid[name])) < (count := len(choice.options))
        ]
        if self.demo.pointers:
            lacks.insert(0, tr("在图上拖动或点击", "dragging or clicking in the picture"))
        needs = tr("需要运行笔记本：{}。", "The live notebook is needed for {}.")
        return needs.format(tr("；", "; ").join(lacks)) if lacks else ""


def freeze(demo: Demo, size: float = BYTES, seconds: float = SECONDS) -> dict[str, str]:
    """What a page plays, as base64 of gzipped JSON, and a note of what was left out."""
    freezer = Freezer(demo)
    freezer.fill(size, seconds)
    setup: dict[str, Any] = demo.setup() | {"pointers": {}, "saves": []}
    for control, places in zip(setup["controls"], freezer.grid.values(), strict=True):
        control["options"] = [control["options"][k] for k in sorted(places)]
    content = {
        "setup": setup,
        "films": freezer.films,
        "layers": freezer.layers,
    }
    packed = gzip.compress(to_json(content).encode(), mtime=0)
    return {"packed": b64encode(packed).decode(), "note": freezer.note()}


def freeze_on_display(shell: Any, mime: str, size: float = BYTES, seconds: float = SECONDS) -> None:
    """From now on, IPython displays a demo as its picture and its frozen form."""
    from lessons_lib.views.jupyter import still_bundle

    def bundle(demo: Demo) -> Any:
        data, metadata = still_bundle(demo)
        return data | {mime: freeze(demo, size, seconds)}, metadata

    shell.display_formatter.mimebundle_formatter.for_type(Demo, bundle)
