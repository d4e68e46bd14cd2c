"""The pieces of a note or a message."""

from collections.abc import Sequence

from lessons_lib.language import tr


class Notes(list[str]):
    """The reader's decisions, in the lesson's language."""

    def add(self, zh: str, en: str) -> None:
        self.append(tr(zh, en))


def quote(text: str) -> str:
    """A name or a cell for a message, cut short if it is long."""
    text = text if len(text) <= 40 else text[:40] + "…"
    return tr(f"“{text}”", f'"{text}"')


def listing(items: Sequence[object], most: int = 20) -> str:
    """The first few items, and how many there are if that is not all."""
    shown = tr("、", ", ").join(map(str, items[:most]))
    rest = tr(f"……（共 {len(items):,} 个）", f", … ({len(items):,} in all)")
    return shown + rest if len(items) > most else shown
