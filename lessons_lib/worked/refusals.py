"""Errors that say, in the reader's language, what to change."""

from collections.abc import Collection
from typing import Any

from lessons_lib.language import tr


class Refusal(ValueError):
    """A notebook shows its message with no traceback."""

    def __init__(self, zh: str, en: str = "") -> None:
        super().__init__(tr(zh, en or zh))

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def bad_setting(name: str, value: Any, zh: str, en: str) -> Refusal:
    """What a setting must be, and what it was."""
    return Refusal(f"{name} 应是{zh}，现在是 {value!r}。", f"{name} must be {en}; got {value!r}.")


def one_of(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        names = ", ".join(map(repr, options))
        raise bad_setting(name, value, f" {names} 之一", f"one of {names}")
    return value
