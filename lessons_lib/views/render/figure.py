"""SVG and PDF, painted with matplotlib. It uses no pyplot state."""

import io
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, TransformedBbox

from lessons_lib.views.axes import PAGE, Layer
from lessons_lib.views.render.fonts import matplotlib_families, narrowed
from lessons_lib.views.render.still import arrange
from lessons_lib.views.scene import COLOURS, Scene


def _paint(figure: Figure, layer: Layer, transform: Any, clip: Any) -> None:
    xy, colour, width = layer["xy"], COLOURS[layer["colour"]][0], layer.get("width", 0)
    if layer["kind"] == "text":
        halo = [withStroke(linewidth=3.5, foreground="white")] if layer.get("halo") else []
        for (x, y), text in zip(xy, layer["texts"], strict=True):
            figure.text(
                x, y, narrowed(text), transform=transform, color=colour, alpha=layer["alpha"],
                size=layer["size"], family=matplotlib_families(), parse_math=False,
                path_effects=halo,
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


def to_figure(scene: Scene, zoom: float = 1.5, title: str = "") -> Figure:
    """The scene with its legend and caption. One of the scene's pixels is one point."""
    placed, height = arrange(scene, title)
    figure = Figure(figsize=(PAGE / 72, height / 72), dpi=72 * zoom, facecolor="white")
    for x, y, plate in placed:
        transform = Affine2D().translate(x, y - height).scale(1 / 72, -1 / 72)
        to_screen = transform + figure.dpi_scale_trans
        left, top, right, bottom = plate.get("inside", (0, 0, 0, 0))
        clip = TransformedBbox(Bbox([(left, bottom), (right, top)]), to_screen)
        for layer in plate["layers"]:
            if layer["kind"] != "handles" and len(layer["xy"]):
                _paint(figure, layer, to_screen, clip)
    return figure


def to_vector(scene: Scene, kind: str, title: str = "") -> bytes:
    """An "svg" or "pdf" file, which needs no font of its reader's."""
    file = io.BytesIO()
    with rc_context({"svg.fonttype": "path", "pdf.fonttype": 3, "savefig.bbox": "standard"}):
        to_figure(scene, 1, title).savefig(file, format=kind, metadata={"Title": title})
    return file.getvalue()
