"""A Jupyter server extension: a saved lesson keeps its pictures, not links to dead widgets.

Installing the package switches it on (extensions.json). It adds to any save hook of the user's own.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_widget_views(model: dict[str, Any], **_: Any) -> None:
    """Leave the picture or text that each widget was displayed with. Other notebooks pass by."""
    if model.get("type") != "notebook":
        return
    cells = model.get("content", {}).get("cells", [])
    if any("lessons_lib" in "".join(cell["source"]) for cell in cells):
        for cell in cells:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET_VIEW, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(strip_widget_views)
