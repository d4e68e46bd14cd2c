"""PNG and GIF, painted with Pillow, which loads in a small part of matplotlib's time."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from lessons_lib.checks import Matrix
from lessons_lib.views.axes import PAGE, Layer
from lessons_lib.views.render.fonts import font_files, narrowed
from lessons_lib.views.render.still import arrange
from lessons_lib.views.scene import COLOURS, Scene

FINER = 2  # Pillow's edges are hard, so a picture is painted this much too large, then reduced
DASH, SPACE = 7, 5


@cache
def _font(number: int, size: float) -> ImageFont.FreeTypeFont:
    path, index = font_files()[number]
    return ImageFont.truetype(path, size, index, layout_engine=ImageFont.Layout.BASIC)


@cache
def _font_number(character: str) -> int:
    """The first font, unless it draws this character as it draws one that does not exist."""
    drawn, missing = (bytes(_font(0, 16).getmask(c)) for c in (character, "\uffff"))
    return int(drawn == missing)


def _write(image: Image.Image, layer: Layer, xy: Any, text: str, zoom: float, ink: Any) -> None:
    size = layer["size"] * zoom
    runs = [(_font(k, size), "".join(run)) for k, run in groupby(narrowed(text), _font_number)]
    edges = np.cumsum([0, *(font.getlength(run) for font, run in runs)])
    mask = Image.new("L", (int(edges[-1] + 2 * size), int(2 * size)))
    x = xy[0] + edges[-1] * {"left": 0.5, "center": 0, "right": -0.5}[layer["align"]]
    halo = [("white", 255, 1.75 * zoom)] if layer.get("halo") else []
    for colour, alpha, stroke in [*halo, (ink[:3], ink[3], 0)]:
        letters = mask.copy()
        for (font, run), left in zip(runs, edges, strict=False):
            ImageDraw.Draw(letters).text(
                (size + left, 1.35 * size), run, alpha, font, "ls", stroke_width=round(stroke)
            )
        if layer.get("upright"):
            letters = letters.rotate(90, expand=True)
        corner = round(x - letters.width / 2), round(xy[1] - letters.height / 2)
        image.paste(colour, corner, letters)


def _pieces(xy: Matrix) -> list[Matrix]:
    """The runs of points between rows of NaN."""
    drawn = np.isfinite(xy).all(axis=1)
    ends = np.flatnonzero(np.diff(np.r_[False, drawn, False])).reshape(-1, 2)
    return [xy[start:end] for start, end in ends if end - start > 1]


def _dashes(line: Matrix, zoom: float) -> Iterator[Matrix]:
    along = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()] / zoom
    for start in np.arange(0, along[-1], DASH + SPACE):
        stops = [start, start + DASH / 2, start + DASH]
        yield np.c_[np.interp(stops, along, line[:, 0]), np.interp(stops, along, line[:, 1])]


def _fill(image: Image.Image, rings: list[Matrix], ink: Any) -> None:
    """Fill where the rings wind round a pixel, so that one which runs backwards is a hole."""
    winding = np.zeros(image.size[::-1], np.int8)
    for ring in rings:
        low = np.clip(ring.min(axis=0), 0, image.size).astype(int)
        high = np.clip(ring.max(axis=0) + 1, 0, image.size).astype(int)
        if (high > low).all():
            (x, y), (u, v) = ring.T, np.roll(ring, 1, axis=0).T
            mask = Image.new("L", tuple(high - low))
            ImageDraw.Draw(mask).polygon((ring - low).ravel().tolist(), 1)
            turn = 1 if x @ v > y @ u else -1
            winding[low[1] : high[1], low[0] : high[0]] += turn * np.asarray(mask, np.int8)
    image.paste(ink[:3], mask=Image.fromarray((winding != 0) * np.uint8(ink[3])))


def _dots(pen: ImageDraw.ImageDraw, layer: Layer, xy: Matrix, zoom: float, ink: Any) -> None:
    width, seen = round(layer["width"] * zoom), np.isfinite(xy).all(axis=1)
    for (x, y), r in zip(xy[seen].tolist(), (zoom * layer["radius"][seen]).tolist(), strict=True):
        if outline := layer["outline"]:
            corners = [(x + r * u, y + r * v) for u, v in outline]
            pen.line(corners, ink, width) if width else pen.polygon(corners, ink)
        else:
            r = max(r + (width - 1) / 2, 0)
            pen.ellipse(
                (x - r, y - r, x + r, y + r), None if width else ink, ink if width else None, width
            )


def _paint(image: Image.Image, layer: Layer, shift: Any, zoom: float) -> None:
    xy, pen = (layer["xy"] + shift) * zoom, ImageDraw.Draw(image, "RGBA")
    ink = (*ImageColor.getrgb(COLOURS[layer["colour"]][0]), round(255 * layer["alpha"]))
    if layer["kind"] == "text":
        for place, text in zip(xy, layer["texts"], strict=True):
            _write(image, layer, place, text, zoom, ink)
    elif layer["kind"] == "dots":
        _dots(pen, layer, xy, zoom, ink)
    elif width := layer.get("width"):
        for piece in _pieces(xy):
            for line in _dashes(piece, zoom) if layer.get("dash") else [piece]:
                pen.line(line.ravel().tolist(), ink, round(width * zoom), "curve")
    elif len(rings := _pieces(xy)) == 1:
        pen.polygon(rings[0].ravel().tolist(), ink)
    elif rings:
        _fill(image, rings, ink)


def _image(scene: Scene, zoom: float, title: str) -> Image.Image:
    placed, height = arrange(scene, title)
    size = FINER * round(PAGE * zoom), FINER * round(height * zoom)
    image, zoom = Image.new("RGB", size, "white"), FINER * zoom
    for x, y, plate in placed:
        visible = (layer for layer in plate["layers"] if layer["kind"] != "handles")
        for clipped, layers in groupby(visible, lambda layer: layer.get("clip")):
            if clipped:
                box = np.rint((np.add(plate["inside"], (x, y, x, y))) * zoom).astype(int).tolist()
                inside = image.crop(box)
                for layer in layers:
                    _paint(inside, layer, np.negative(plate["inside"][:2]), zoom)
                image.paste(inside, box)
            else:
                for layer in layers:
                    _paint(image, layer, (x, y), zoom)
    return _in_256_colours(image.reduce(FINER))


def _in_256_colours(image: Image.Image) -> Image.Image:
    """The quick method averages each colour with its near ones, so white is put back."""
    image = image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    palette[palette.min(axis=1) > 250] = 255
    image.putpalette(palette.ravel().tolist())
    return image


def to_png(scene: Scene, zoom: float = 1.5, title: str = "") -> bytes:
    file, about = io.BytesIO(), PngInfo()
    if title:
        about.add_text("Title", title)
    _image(scene, zoom, title).save(file, "PNG", pnginfo=about)
    return file.getvalue()


def to_gif(scenes: Iterable[Scene], milliseconds: int, title: str = "") -> bytes:
    """An animation that rests on its last scene before it repeats."""
    images = [_image(scene, 1.0, title) for scene in scenes]
    tallest = max(image.height for image in images)
    frames = [Image.new("RGB", (PAGE, tallest), "white") for _ in images]
    for frame, image in zip(frames, images, strict=True):
        frame.paste(image)
    file, times = io.BytesIO(), [milliseconds] * (len(frames) - 1) + [2500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
    return file.getvalue()
