"""Who handed a text in, as far as a table's row or a file's name tells."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from lessons_lib.classroom.homework.roster import clean_number

SHORTEST_IN_PATH = 5  # a shorter number in a file's name may be a year, or a count of copies
LONGEST_NAME = 8  # words or Chinese characters


@dataclass(frozen=True)
class Sender:
    label: str  # as it was written there
    numbers: tuple[str, ...]  # whom it may mean: no one for a stranger, several for namesakes


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def unpadded(number: str) -> str:
    """A platform's table may have lost the leading zeros."""
    return number.upper().lstrip("0")


class Students:
    def __init__(self, numbers: Iterable[str], names: Mapping[str, str]) -> None:
        self.by_number = {number.upper(): number for number in numbers}
        self.by_unpadded: dict[str, tuple[str, ...]] = {}
        self.by_name: dict[str, tuple[str, ...]] = {}
        for number in self.by_number.values():
            short = unpadded(number)
            self.by_unpadded[short] = (*self.by_unpadded.get(short, ()), number)
            if name := folded(names.get(number, "")):
                self.by_name[name] = (*self.by_name.get(name, ()), number)

    def with_number(self, number: str) -> tuple[str, ...]:
        if exact := self.by_number.get(number.upper()):
            return (exact,)
        return self.by_unpadded.get(unpadded(number), ()) if number else ()

    def known_as(self, number: str, name: str) -> Sender | None:
        """From the columns of numbers and names."""
        numbers = self.with_number(number) or self.by_name.get(folded(name), ())
        return Sender(f"{number} {name}".strip(), numbers) if number or name else None

    def in_row(self, row: Sequence[str]) -> Sender | None:
        """From a row whose columns have no known headings."""
        for cell in row:
            if len(number := clean_number(cell)) >= SHORTEST_IN_PATH and self.with_number(number):
                return Sender(cell, self.with_number(number))
        named = (Sender(c, self.by_name[folded(c)]) for c in row if folded(c) in self.by_name)
        return next(named, None)

    def in_path(self, names: Sequence[str]) -> Sender | None:
        """The outermost name that tells. A platform chose that one, and the student the rest."""
        for name in names:
            plain = unicodedata.normalize("NFKC", name)
            words = re.findall("[0-9A-Za-z]+", plain) + re.findall("[0-9]+", plain)
            numbers = [n for w in words if len(w) >= SHORTEST_IN_PATH for n in self.with_number(w)]
            if found := numbers or self.named_in(plain):
                return Sender(name, tuple(dict.fromkeys(found)))
        return None

    def named_in(self, text: str) -> list[str]:
        """The longest name in a text, so that 王伟东 is not taken for 王伟, nor Linear for Lin."""
        pieces = re.findall(r"[A-Za-z]+|[^\W_]", text)  # Latin words, and other characters singly
        runs = {
            folded("".join(pieces[start:end]))
            for start in range(len(pieces))
            for end in range(start + 1, min(start + LONGEST_NAME, len(pieces)) + 1)
        }
        found = [run for run in sorted(runs) if len(run) > 1 and run in self.by_name]
        return list(self.by_name[max(found, key=len)]) if found else []
