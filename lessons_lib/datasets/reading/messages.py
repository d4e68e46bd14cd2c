"""What the reader says: its notes, its two errors, and the answers that settle a doubt."""

from collections.abc import Sequence
from typing import Any

from lessons_lib.language import tr

ANSWERS = {  # what each option that settles a doubt means; {} is its value
    "label": ("{}是类标记", "{} is the label"),
    "encoding": ("按{}读", "read it as {}"),
    "drop": ("不用这一列", "leave the column out"),
    "keep": ("照样作特征", "use it as a feature"),
    "blank": ("{}表示缺失", "{} means missing"),
    "decimal": ("小数点是{}", "the decimal mark is {}"),
    "missing=fill": ("用各列的均值补上", "fill them with the column's mean"),
    "missing=drop": ("不用这些行", "set those rows aside"),
    "transpose=True": ("每列是一个样本", "a column is a point"),
    "transpose=False": ("每行是一个样本", "a row is a point"),
}
Answer = tuple[str, Any]  # an option of read_dataset, and its value


class DataError(ValueError):
    """A file cannot be used as it is. The message, in the lesson's language, says why."""

    def __init__(self, zh: str, en: str = "") -> None:
        super().__init__(tr(zh, en or zh))


class Doubt(DataError):
    """A question that the file does not settle. Lesson 12's form makes a button of each answer."""

    def __init__(self, zh: str, en: str = "", answers: Sequence[Answer] = ()) -> None:
        super().__init__(zh, en)
        self.question, self.answers = self.args[0], answers

    def __str__(self) -> str:
        lines = [f"{option}={value!r}: {in_words(option, value)}" for option, value in self.answers]
        return "\n  ".join([self.question, *lines])


def in_words(option: str, value: Any) -> str:
    words = ANSWERS.get(f"{option}={value}") or ANSWERS[option]
    return tr(*words).format(listing(list(map(quote, value if option == "blank" else [value]))))


class Notes(list[str]):
    """The reader's decisions, in the lesson's language."""

    def add(self, zh: str, en: str) -> None:
        self.append(tr(zh, en))


def quote(cell: object) -> str:
    """A name or a cell for a message, cut short if it is long."""
    text = str(cell)[:40] + ("…" if len(str(cell)) > 40 else "")
    return tr(f"“{text}”", f'"{text}"')


def listing(items: Sequence[object], most: int = 20) -> str:
    """The first few items, and how many there are if that is not all."""
    shown = tr("、", ", ").join(map(str, items[:most]))
    rest = tr(f"……（共 {len(items):,} 个）", f", … ({len(items):,} in all)")
    return shown + rest if len(items) > most else shown
