"""A page or a homework keeps its own language, whatever the computer's."""

from collections.abc import Iterator
from contextlib import contextmanager

from lessons_lib.language import language, set_language


@contextmanager
def speaking(name: str) -> Iterator[None]:
    before = language()
    set_language(name)
    try:
        yield
    finally:
        set_language(before)
