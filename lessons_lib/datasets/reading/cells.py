"""What the text of one cell can mean: a number, a missing value, one spelling of a word."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from math import isfinite, nan

BLANK = {"", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
# Missing among numbers; among words, each may be the name of a class.
NO_NUMBER = {"NA", "N/A", "NaN", "NULL", "None", "<NA>", "-", "--", "—", "/", ".", "缺失"}
NO_NUMBER |= {word.lower() for word in NO_NUMBER} | {word.upper() for word in NO_NUMBER}
MISSING = BLANK | NO_NUMBER

_WHOLE, _EXPONENT = r"(\d+|[1-9]\d?\d?([{group} ]\d\d\d)+)", r"(([eE][+-]?|[dD][+-])\d\d?\d?)?"
_NUMBER = rf"[+-]?({_WHOLE}([{{mark}}]\d+|\.)?|[{{mark}}]\d+){_EXPONENT} ?%?"
_NUMBERS = {m: re.compile(_NUMBER.format(mark=m, group=g), re.ASCII) for m, g in (".,", ",.")}
_ASCII = {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_ASCII |= {0x2212: "-", 0x200B: "", 0xFEFF: ""}


def as_text(cell: object) -> str:
    """A cell as a spreadsheet shows it: 7, not 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def tidy(cell: str) -> str:
    """The cell without padding, and with full-width digits and the minus sign in ASCII."""
    return " ".join((cell if cell.isascii() else cell.translate(_ASCII)).split())


def composed(cell: str) -> str:
    """The cell as it is shown: single spaces, and each accent in one character with its letter."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def spelling(cell: str) -> str:
    """What is left of a word when case, spaces and a final full stop do not count."""
    word = composed(tidy(cell)).casefold().replace(" ", "")
    return word.rstrip(".。") or word


@lru_cache(4096)
def marks(text: str) -> str:
    """The decimal marks under which a tidy cell is a number: ".", ",", both or none."""
    return "".join(mark for mark in ".," if _NUMBERS[mark].fullmatch(text))


def number(text: str, mark: str) -> float:
    """The value of a tidy cell whose decimal mark is `mark`, or NaN. Thousands may be grouped."""
    if not _NUMBERS[mark].fullmatch(text):
        return nan
    digits = text.replace("," if mark == "." else ".", "").replace(" ", "").replace(",", ".")
    digits = digits.lower().replace("d", "e")  # Fortran writes 1.0D+00
    value = float(Decimal(digits[:-1]) / 100) if digits.endswith("%") else float(digits)
    return value if isfinite(value) else nan
