"""What a command tells the teacher, in a terminal or in a notebook."""

from collections.abc import Sequence

from lessons_lib.language import tr


class Report(list[str]):
    """Lines, which print and display as plain text."""

    def __repr__(self) -> str:
        return "\n".join(self)


def some(items: Sequence[object], most: int = 8) -> str:
    shown = tr("、", ", ").join(map(str, items[:most]))
    rest = tr(f"……（共 {len(items)} 个）", f", … ({len(items)} in all)")
    return shown + rest if len(items) > most else shown
