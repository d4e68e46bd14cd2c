"""Scenes as the JSON that the browser paints. A layer that several frames share is sent once."""

from typing import Any

from lessons_lib.views.layout import Plate, lay_out
from lessons_lib.views.scene import Scene


def pace(count: int) -> int:
    """Milliseconds a frame: slow enough to follow a short run, quick enough to sit out a long."""
    return min(1000, max(100, 20_000 // count))


class LayerTable:
    """Turns scenes into frames, whose plates name their layers by number in `layers`."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    @property
    def layers(self) -> list[str]:
        """Each layer as JSON text of its own, which the browser reads when it first needs it."""
        return list(self._numbers)

    def frame(self, scene: Scene) -> dict[str, Any]:
        laid = lay_out(scene)
        return laid | {part: [self._plate(s) for s in laid[part]] for part in ("panels", "legend")}

    def _plate(self, plate: Plate) -> Plate:
        numbers = [self._numbers.setdefault(l.json, len(self._numbers)) for l in plate["layers"]]
        return plate | {"layers": numbers}
