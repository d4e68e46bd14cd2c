"""Who handed a text in, as far as a table's row or a file's name tells."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

SHORTEST_NUMBER = 5  # a shorter number in a file's name may be a year, or a count of copies
LONGEST_NAME = 8  # words or Chinese characters


class Sender(NamedTuple):
    label: str  # as it was written there
    numbers: list[str]  # whom it may mean: no one for a stranger, several for namesakes


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


class Students:
    def __init__(self, numbers: Iterable[str], names: Mapping[str, str]) -> None:
        self.by_digits: dict[str, list[str]] = {}  # a table may have lost the leading zeros
        self.by_name: dict[str, list[str]] = {}
        for number in numbers:
            self.by_digits.setdefault(number.upper().lstrip("0"), []).append(number)
            if name := folded(names.get(number, "")):
                self.by_name.setdefault(name, []).append(number)

    def with_number(self, number: str) -> list[str]:
        alike = self.by_digits.get(number.upper().lstrip("0"), []) if number else []
        return [known for known in alike if known.upper() == number.upper()] or alike

    def known_as(self, number: str, name: str) -> Sender | None:
        """From the columns of numbers and names."""
        numbers = self.with_number(number) or self.by_name.get(folded(name), [])
        return Sender(f"{number} {name}".strip(), numbers) if number or name else None

    def in_texts(self, texts: Iterable[str]) -> Sender | None:
        """From the first that tells, of a row's cells or of a path's names. A platform chose the
        outermost name, and the student the rest."""
        for text in texts:
            plain = unicodedata.normalize("NFKC", text)
            words = re.findall("[0-9A-Za-z]+", plain) + re.findall("[0-9]+", plain)
            numbers = [n for w in words if len(w) >= SHORTEST_NUMBER for n in self.with_number(w)]
            if found := numbers or self.named_in(plain):
                return Sender(text, list(dict.fromkeys(found)))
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
        return self.by_name[max(found, key=len)] if found else []
