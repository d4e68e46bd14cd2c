"""What a cell prints and displays in the browser's Python, as HTML like that of a saved output."""

import io
import pprint
from base64 import b64encode
from html import escape
from typing import Any

from lessons_lib.exercises.errors import explain, place
from lessons_lib.language import tr
from lessons_lib.views.demo import Demo

MOST_CHARACTERS, MOST_OUTPUTS = 50_000, 200  # an endless loop may print


def _form(value: Any, name: str) -> Any:
    """What one of IPython's display methods gives, if the value has it."""
    method = None if isinstance(value, type) else getattr(value, f"_repr_{name}_", None)
    return method() if callable(method) else None


def _text_html(text: str, kind: str = "") -> str:
    if len(text) > MOST_CHARACTERS:
        text = text[:MOST_CHARACTERS] + tr("\n……（其余从略）", "\n... (the rest is left out)")
    return f'<pre class="{kind}">{escape(text)}</pre>' if kind else f"<pre>{escape(text)}</pre>"


def value_html(value: Any) -> str:
    if html := _form(value, "html"):
        return html
    if markdown := _form(value, "markdown") or _form(value, "latex"):
        from lessons_lib.classroom.pages.markup import markdown_html  # slow, and seldom needed

        return markdown_html(markdown)
    if svg := _form(value, "svg"):
        return f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" alt="">'
    if type(value) in (list, tuple, dict, set):
        return _text_html(pprint.pformat(value, width=79, sort_dicts=False))
    return _text_html(repr(value))


def error_text(error: BaseException) -> str:
    """What a notebook would say, but for the errors that come from being in a page."""
    if isinstance(error, KeyboardInterrupt):
        advice = tr(
            "运行太久，已被中止。是不是有个循环永远不会结束？",
            "This ran for too long and was stopped. Is there a loop that never ends?",
        )
        return f"{advice}\n{place(error)}"
    if isinstance(error, ModuleNotFoundError):
        advice = tr(
            "网页里只有 NumPy 和本课程的算法。要用别的库，请下载笔记本。",
            "A page has only NumPy and the course's algorithms. For more, download the notebook.",
        )
        return f"{advice}\n{explain(error)}"
    return explain(error)


class Outputs:
    """A cell's outputs in order. Each is a demo, a piece of HTML, or a stream's text."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.values: list[Any] = []

    def display(self, *values: Any) -> None:
        for value in values:
            if len(self.items) < MOST_OUTPUTS:
                self.values.append(value)
                self.items.append(value if isinstance(value, Demo) else value_html(value))
                # A worked solution has a widget in place of the PNG that a page cannot make.
                if isinstance(demo := _form(value, "demo"), Demo):
                    self.items.append(demo)

    def write(self, text: str, kind: str) -> None:
        if not self.items or not isinstance(self.items[-1], Printed) or self.items[-1].kind != kind:
            if len(self.items) >= MOST_OUTPUTS:
                return
            self.items.append(Printed(kind))
        if self.items[-1].tell() <= MOST_CHARACTERS:
            self.items[-1].write(text)

    def fail(self, text: str) -> None:
        self.items.append(_text_html(text, "error"))

    def finished(self) -> list[str | Demo]:
        return [item.html() if isinstance(item, Printed) else item for item in self.items]


class Printed(io.StringIO):
    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def html(self) -> str:
        return _text_html(self.getvalue(), self.kind)


class Capture(io.TextIOBase):
    """Stands in for standard output or, with the kind "warning", for standard error."""

    def __init__(self, outputs: Outputs, kind: str = "") -> None:
        self.outputs, self.kind = outputs, kind

    def write(self, text: str) -> int:
        self.outputs.write(text, self.kind)
        return len(text)
