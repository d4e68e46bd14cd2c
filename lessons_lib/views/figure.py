"""The matplotlib renderer, for saved outputs, PNG and GIF. It uses no pyplot state."""

import io
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, TransformedBbox
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image

from lessons_lib.views.axes import PAGE, Layer, text_layer, text_width
from lessons_lib.views.layout import Sheet, lay_out
from lessons_lib.views.scene import COLOURS, Scene

LINE = 24  # the height of a line of the legend or the caption


@cache
def fonts() -> list[str]:
    """The packaged Chinese font, then matplotlib's own for the symbols that it lacks."""
    font_manager.fontManager.addfont(str(FONT_PATH))
    return ["Noto Sans CJK SC", "DejaVu Sans"]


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


def _page(scene: Scene) -> tuple[list[tuple[float, float, Sheet]], float]:
    """Each sheet with its corner, arranged as the browser arranges them, and the page's height."""
    laid = lay_out(scene)
    placed: list[tuple[float, float, Sheet]] = []
    x, height = 0.0, 0.0
    for sheet in laid["panels"]:
        placed.append((x, 0, sheet))
        x, height = x + sheet["width"], sheet["height"]
    left, y = (x + 12, 24.0) if len(placed) == 1 else (12, height + 2)
    x, words = left, []
    for sheet in laid["legend"]:
        width = 46 + text_width(sheet["label"], 15)
        if x + width > PAGE and x > left:
            x, y = left, y + LINE
        placed.append((x, y, sheet))
        words.append(text_layer((x + 32, y + 10), [sheet["label"]], 15, "ink", align="left"))
        x += width
    y += 1.3 * LINE * bool(laid["legend"])
    for line in _wrapped(laid["caption"], PAGE - left - 12):
        words.append(text_layer((left, y + 10), [line], 16, "ink", align="left"))
        y += LINE
    return [*placed, (0, 0, {"layers": words})], max(height, y) + 4


def _paint(figure: Figure, layer: Layer, transform: Any, clip: Any) -> None:
    xy, colour, width = layer["xy"], COLOURS[layer["colour"]][0], layer.get("width", 0)
    if layer["kind"] == "text":
        halo = [withStroke(linewidth=3.5, foreground="white")] if layer.get("halo") else []
        for (x, y), text in zip(xy, layer["texts"], strict=True):
            text = text.replace("·", "⋅").replace("‖", "||")  # both are wide in the Chinese font
            figure.text(
                x, y, text, transform=transform, color=colour, alpha=layer["alpha"],
                size=layer["size"], family=fonts(), parse_math=False, path_effects=halo,
                ha=layer["align"], va="center", rotation=90 * layer.get("upright", 0),
            )  # fmt: skip
        return
    paint = {
        "facecolor": "none" if width else colour,
        "edgecolor": colour if width else "none",
        "linewidth": width,
        "alpha": layer["alpha"],
    }
    artist: Any
    if layer["kind"] == "dots":
        marker = Path.unit_circle()
        if outline := layer["outline"]:
            marker = Path(np.array([*outline, outline[0]]) * (1, -1))
        artist = PathCollection(
            [marker], layer["radius"] ** 2, offsets=xy, offset_transform=transform, **paint
        )
        artist.set_transform(IdentityTransform())
    else:
        drawn = np.isfinite(xy).all(axis=1)
        codes = np.where(np.r_[False, drawn][:-1], Path.LINETO, Path.MOVETO)
        dash = (0, (7 / width, 5 / width)) if layer.get("dash") and width else "-"
        path = Path(xy[drawn], codes[drawn])
        artist = PathPatch(path, transform=transform, linestyle=dash, joinstyle="round", **paint)
    artist.set_zorder(1)
    figure.add_artist(artist)
    artist.set_clip_box(clip if layer.get("clip") else None)


def to_figure(scene: Scene, zoom: float = 1.5) -> Figure:
    """The scene with its legend and caption. One of the scene's pixels is one point."""
    placed, height = _page(scene)
    figure = Figure(figsize=(PAGE / 72, height / 72), dpi=72 * zoom, facecolor="white")
    for x, y, sheet in placed:
        transform = Affine2D().translate(x, y - height).scale(1 / 72, -1 / 72)
        to_screen = transform + figure.dpi_scale_trans
        left, top, right, bottom = sheet.get("inside", (0, 0, 0, 0))
        clip = TransformedBbox(Bbox([(left, bottom), (right, top)]), to_screen)
        for layer in sheet["layers"]:
            if layer["kind"] != "handles" and len(layer["xy"]):
                _paint(figure, layer, to_screen, clip)
    return figure


def _image(scene: Scene, zoom: float) -> Image.Image:
    canvas: Any = FigureCanvasAgg(to_figure(scene, zoom))
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    return image.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


def to_png(scene: Scene, zoom: float = 1.5) -> bytes:
    file = io.BytesIO()
    _image(scene, zoom).save(file, "PNG")
    return file.getvalue()


def to_gif(scenes: Iterable[Scene], milliseconds: int) -> bytes:
    """An animation that rests on its last scene before it repeats."""
    images = [_image(scene, 1.0) for scene in scenes]
    tallest = max(image.height for image in images)
    frames = [Image.new("RGB", (PAGE, tallest), "white") for _ in images]
    for frame, image in zip(frames, images, strict=True):
        frame.paste(image)
    file, times = io.BytesIO(), [milliseconds] * (len(frames) - 1) + [2500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
    return file.getvalue()
