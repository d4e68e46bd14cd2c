"""Scenes as the JSON that the browser paints. A layer that several frames share is sent once."""

import json
from base64 import b64encode
from typing import Any

import numpy as np

from lessons_lib.views.layout import Sheet, lay_out
from lessons_lib.views.scene import Scene


def _packed(array: Any) -> str:
    """Numbers as base64 of float32, to an eighth of a pixel, which compresses well."""
    return b64encode((np.round(np.asarray(array) * 8.0) / 8).astype("<f4").tobytes()).decode()


to_json = json.JSONEncoder(default=_packed, ensure_ascii=False, separators=(",", ":")).encode


def pace(count: int) -> int:
    """Milliseconds a frame: slow enough to follow a short run, quick enough to sit out a long."""
    return min(1000, max(100, 20_000 // count))


class LayerTable:
    """Turns scenes into frames, whose sheets name their layers by number in `layers`."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    @property
    def layers(self) -> list[str]:
        """Each layer as JSON text of its own, which the browser reads when it first needs it."""
        return list(self._numbers)

    def frame(self, scene: Scene) -> dict[str, Any]:
        laid = lay_out(scene)
        return laid | {part: [self._sheet(s) for s in laid[part]] for part in ("panels", "legend")}

    def _sheet(self, sheet: Sheet) -> Sheet:
        texts = map(to_json, sheet["layers"])
        return sheet | {"layers": [self._numbers.setdefault(t, len(self._numbers)) for t in texts]}
