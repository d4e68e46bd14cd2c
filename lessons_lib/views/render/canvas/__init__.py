"""The browser's side of a demo, the same for every front. view.js describes its interface."""

from importlib.resources import files

PARTS = ("dom", "paint", "picture", "controls", "player", "pointer", "requests", "ahead", "view")


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def script() -> str:
    """JavaScript that defines one name, `mountDemo`."""
    parts = "\n".join(_read(f"{part}.js") for part in PARTS)
    mount = "(el, model) => new View(el, model)"
    return f"const mountDemo = (() => {{\n{parts}\nreturn {mount};\n}})();\n"


def style() -> str:
    return _read("canvas.css")
