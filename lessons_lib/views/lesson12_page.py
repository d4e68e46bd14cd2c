"""Lesson 12's tables and form: a widget that shows HTML, and the pieces that it is written from."""

from collections.abc import Callable, Iterable
from html import escape, unescape
from pathlib import Path
from re import sub
from typing import Any

import anywidget
import traitlets
from ipywidgets import DOMWidget

from lessons_lib.datasets.table import LIMITS
from lessons_lib.language import tr


class Page(anywidget.AnyWidget):
    """Shows `html`. When one of its named inputs changes, calls `act(name, value, *buffers)`."""

    _esm = (Path(__file__).parent / "lesson12.js").read_text(encoding="utf-8")
    _css = (Path(__file__).parent / "lesson12.css").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(LIMITS["bytes"]).tag(sync=True)

    def __init__(self, content: str = "", act: Callable[..., None] | None = None) -> None:
        super().__init__()
        self.act = act
        self.show(content)
        self.on_msg(lambda _, message, buffers: self._heard(message, buffers))

    def show(self, content: str, controls: str = "") -> None:
        """`controls` go above the content, and only where a kernel runs."""
        self.content = content
        working = tr("正在处理…", "Working…")
        self.html = f'{controls}{content}<span class="hp-note">{working}</span>'

    def _heard(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        try:
            if self.act:
                self.act(message["name"], message["value"], *buffers)
        except Exception as error:  # Jupyter would hide it, since the browser made this call
            self.html = alert(f"{type(error).__name__}: {error}") + self.html
        self.send({}, [b""])  # done

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """The live view, with the same content for wherever no kernel runs."""
        still = sub("<button.*?</button>", "", self.content).replace("<input ", "<input disabled ")
        words = sub("<.*?>", "", sub("</(p|tr|li)>", "\n", sub("</t[dh]>(?!</tr>)", " | ", still)))
        bundle = DOMWidget._repr_mimebundle_(self, **kwargs)
        bundle |= {"text/html": f"<div>{still}</div>", "text/plain": unescape(words).strip()}
        return bundle, {"complete": self.act is None}  # with no controls, nothing is missing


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


def button(name: str, words: str) -> str:
    return f'<button type="button" name="{name}">{words}</button>'


def menu(name: str, label: str, options: Iterable[object], chosen: int | None) -> str:
    """A drop-down list, which reports the index of its option."""
    items = "" if chosen is not None else "<option selected disabled>…</option>"
    for i, option in enumerate(options):
        items += (
            f'<option value="{i}"{" selected" * (i == chosen)}>{escape(short(option))}</option>'
        )
    return f'<label>{label} <select name="{name}">{items}</select></label>'
