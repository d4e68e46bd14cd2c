"""A scene as a still picture: its panels, legend and caption, arranged as a browser does it."""

import re

from lessons_lib.views.axes import PAGE, text_layer, text_width
from lessons_lib.views.layout import Plate, lay_out
from lessons_lib.views.scene import Scene

LINE = 24  # the height of a line of the title, the legend or the caption


def _wrapped(caption: str, width: float) -> list[str]:
    lines = []
    for paragraph in caption.splitlines():
        lines.append("")
        for word in re.findall(
            r"[⺀-\uffff][，。；：、？）”]* *|[^ ⺀-\uffff]+[，。；：、）]* *", paragraph
        ):
            if text_width(lines[-1] + word.rstrip(), 16) > width:
                lines.append("")
            lines[-1] += word
    return lines


def arrange(scene: Scene, title: str = "") -> tuple[list[tuple[float, float, Plate]], float]:
    """Each plate with its corner, and the page's height."""
    laid = lay_out(scene)
    placed: list[tuple[float, float, Plate]] = []
    x, height = 0.0, 0.0
    for plate in laid["panels"]:
        placed.append((x, 0, plate))
        x, height = x + plate["width"], plate["height"]
    left, y = (x + 12, 24.0) if len(placed) == 1 else (12, height + 2)
    x, words = left, []
    for plate in laid["legend"]:
        width = 46 + text_width(plate["label"], 15)
        if x + width > PAGE and x > left:
            x, y = left, y + LINE
        placed.append((x, y, plate))
        words.append(text_layer((x + 32, y + 10), [plate["label"]], 15, "ink", align="left"))
        x += width
    y += 1.3 * LINE * bool(laid["legend"])
    for line in _wrapped(laid["caption"], PAGE - left - 12):
        words.append(text_layer((left, y + 10), [line], 16, "ink", align="left"))
        y += LINE
    lines = _wrapped(title, PAGE - 24)
    heading = text_layer(
        [(12, LINE * k + 16) for k in range(len(lines))], lines, 16, "ink", align="left"
    )
    top = LINE * len(lines) + 8 * bool(lines)
    placed.append((0, 0, {"layers": words}))
    lowered = [(x, y + top, plate) for x, y, plate in placed]
    return [(0, 0, {"layers": [heading]}), *lowered], top + max(height, y) + 4
