"""A demo in a notebook. This is imported only when one is displayed."""

from base64 import b64encode
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from lessons_lib.views.axes import PAGE
from lessons_lib.views.demo import Demo
from lessons_lib.views.render import canvas
from lessons_lib.views.render.raster import to_png

HERE = files("lessons_lib.views")
KERNEL_JS = HERE.joinpath("kernel.js").read_text(encoding="utf-8")


class DemoWidget(anywidget.AnyWidget):
    """Passes the browser's requests to a demo, and its replies back."""

    _esm = canvas.script() + KERNEL_JS + HERE.joinpath("jupyter.js").read_text(encoding="utf-8")
    _css = canvas.style() + HERE.joinpath("jupyter.css").read_text(encoding="utf-8")
    opening = traitlets.Unicode().tag(sync=True)

    def __init__(self, demo: Demo) -> None:
        super().__init__(opening=demo.answer({"type": "open"}))
        self.demo = demo
        self.on_msg(self._reply)

    def _reply(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        self.send({"id": message["id"]}, [self.demo.answer(message["request"]).encode()])


def still_bundle(demo: Demo) -> tuple[dict[str, Any], dict[str, Any]]:
    """The picture and its caption, for wherever no kernel runs: data, and metadata."""
    data = {"text/plain": demo.scene.caption, "image/png": b64encode(to_png(demo.scene)).decode()}
    return data, {"image/png": {"width": PAGE}}


def bundle(demo: Demo) -> tuple[dict[str, Any], dict[str, Any]]:
    """The live view as well. Colab needs the widget's own metadata."""
    live: Any = DemoWidget(demo)._repr_mimebundle_()
    data, metadata = still_bundle(demo)
    return live[0] | data, live[1] | metadata
