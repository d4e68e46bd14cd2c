"""Lesson 12's tables and form: a widget that shows HTML, and the pieces that it is written from."""

import json
from collections.abc import Callable, Iterable, Mapping
from html import escape, unescape
from importlib.resources import files
from re import sub
from typing import Any

import anywidget
import traitlets

from lessons_lib.datasets.reading.table import LIMITS
from lessons_lib.language import tr
from lessons_lib.views import demo
from lessons_lib.views.jupyter import KERNEL_JS

Download = tuple[str, bytes]  # a file's name and content


class Page(anywidget.AnyWidget):
    """Shows `html`. When one of its named inputs is used, calls `act(name, value, *buffers)`.

    An input holds its value as JSON. `act` may return a file for the browser to download.
    """

    _esm = KERNEL_JS + files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    _css = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    gone = traitlets.Unicode().tag(sync=True)  # what to say if the kernel was restarted
    most_bytes = traitlets.Int(LIMITS["bytes"]).tag(sync=True)

    def __init__(
        self, content: str = "", act: Callable[..., Download | None] | None = None
    ) -> None:
        super().__init__(gone=demo.words()["gone"])
        self.act = act
        self.show(content)
        self.on_msg(self._reply)

    def show(self, content: str, controls: str = "") -> None:
        """`controls` go above the content, and only where a kernel runs."""
        self.content = content
        self.html = f'{controls}{content}<span class="hp-note">{tr("正在处理…", "Working…")}</span>'

    def _reply(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        request, download = message["request"], None
        try:
            if self.act:
                download = self.act(request["name"], json.loads(request["value"]), *buffers)
        except Exception as error:  # Jupyter would hide it, since the browser made this call
            self.html = alert(f"{type(error).__name__}: {error}") + self.html
        name, content = download or ("", b"")
        self.send({"id": message["id"], "download": name}, [content])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The live view, with the same content for wherever no kernel runs."""
        still = sub("<button.*?</button>", "", self.content).replace("<input ", "<input disabled ")
        words = sub("<.*?>", "", sub("</(p|tr|li)>", "\n", sub("</t[dh]>(?!</tr>)", " | ", still)))
        live: Any = super()._repr_mimebundle_(**options)  # Colab needs its metadata
        data = live[0] | {"text/html": f"<div>{still}</div>", "text/plain": unescape(words).strip()}
        return data, live[1] | {"complete": self.act is None}  # with no inputs, nothing is missing


def text(words: object) -> str:
    """Words as HTML. MathJax pairs dollar signs and backslashes in text, not across elements."""
    return sub(r"[$\\]", r"<span>\g<0></span>", escape(str(words)))


def short(words: object, most: int = 24) -> str:
    words = str(words)
    return words if len(words) <= most else words[: most - 1] + "…"


def paragraph(words: str) -> str:
    return f"<p>{text(words)}</p>"


def alert(words: str, kind: str = "") -> str:
    return f'<p role="alert" class="{kind}">{text(words)}</p>'


def bullets(notes: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{text(note)}</li>" for note in notes) + "</ul>"


def scrolling(table: str) -> str:
    return f'<div class="hp-scroll" style="overflow-x: auto; white-space: nowrap">{table}</div>'


def encoded(value: Any) -> str:
    return escape(json.dumps(value, ensure_ascii=False)).replace("$", "&#36;")


def button(name: str, words: str, value: Any) -> str:
    return f'<button type="button" name="{name}" value="{encoded(value)}">{text(words)}</button>'


def menu(name: str, label: str, options: Mapping[Any, object], chosen: Any) -> str:
    """A drop-down list. `options` gives each value its words."""
    items = "" if chosen in options else "<option selected disabled>…</option>"
    for value, words in options.items():
        selected = " selected" if value == chosen else ""
        items += f'<option value="{encoded(value)}"{selected}>{escape(short(words))}</option>'
    keys = "data-lm-suppress-shortcuts"  # or JupyterLab takes the x of "x1" to mean: cut this cell
    return f'<label>{label} <select name="{name}" {keys}>{items}</select></label>'
