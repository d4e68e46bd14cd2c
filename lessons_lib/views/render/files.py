"""A picture as a file. Each renderer is imported only when its kind of file is asked for."""

import re
from importlib.util import find_spec

from lessons_lib.views.render.film import pace
from lessons_lib.views.scene import Animation

LIBRARIES = {"png": "PIL", "svg": "matplotlib", "pdf": "matplotlib", "gif": "PIL"}


def available() -> list[str]:
    """The kinds of file that this Python can write."""
    return [kind for kind, library in LIBRARIES.items() if _installed(library)]


def _installed(library: str) -> bool:
    try:
        return find_spec(library) is not None
    except ImportError:
        return False


def file_name(title: str, kind: str) -> str:
    """A title as a name that every system allows."""
    plain = re.sub(r'[\\/:*?"<>|\s]+', " ", title.replace(" = ", "="))
    return f"{plain[:70].strip(' .')}.{kind}"


def to_file(kind: str, animation: Animation, now: int, title: str) -> bytes:
    """Frame `now` under its title, or for a GIF every frame."""
    if kind not in LIBRARIES:
        raise ValueError(f"A picture is saved as .png, .svg, .pdf or .gif, not as .{kind}.")
    if kind in ("svg", "pdf"):
        from lessons_lib.views.render.figure import to_vector

        return to_vector(animation.scene(now), kind, title)
    from lessons_lib.views.render.raster import to_gif, to_png

    if kind == "png":
        return to_png(animation.scene(now), zoom=2, title=title)
    return to_gif(map(animation.scene, range(animation.count)), pace(animation.count), title)
