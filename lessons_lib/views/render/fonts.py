"""The fonts of saved pictures: a packaged Chinese one, then matplotlib's for what that lacks."""

import sys
from functools import cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any

FAMILIES = ["Noto Sans CJK SC", "DejaVu Sans"]


def font_files() -> list[tuple[Path, int]]:
    """Each family's file, and its number there. Finding them does not import matplotlib."""
    from noto_cjk_sans_otc import FONT_PATH

    matplotlib = Path(str(getattr(find_spec("matplotlib"), "origin", ""))).parent
    return [(Path(FONT_PATH), 2), (matplotlib / "mpl-data/fonts/ttf/DejaVuSans.ttf", 0)]


def narrowed(text: str) -> str:
    """The text without the two signs that are wide in the Chinese font."""
    return text.replace("·", "⋅").replace("‖", "||")


@cache
def matplotlib_families() -> list[str]:
    """The families, once matplotlib knows them."""
    from matplotlib import font_manager

    font_manager.fontManager.addfont(font_files()[0][0])
    return FAMILIES


def _add_chinese() -> None:
    from matplotlib import rcParams

    chinese = matplotlib_families()[0]
    if chinese not in rcParams["font.family"]:
        rcParams["font.family"] = [*rcParams["font.family"], chinese]


class _BeforeFigures(MetaPathFinder):
    """Waits for the import of matplotlib.figure, which comes before any plot."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != "matplotlib.figure":
            return None
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        _add_chinese()
        return None  # the usual finders do the import


def chinese_in_matplotlib() -> None:
    """Let a user's own plots show Chinese, in whatever font they have otherwise.

    matplotlib takes most of a second to import, so this waits until the user imports it.
    """
    if "matplotlib.figure" in sys.modules:
        _add_chinese()
    elif not any(isinstance(finder, _BeforeFigures) for finder in sys.meta_path):
        sys.meta_path.insert(0, _BeforeFigures())
