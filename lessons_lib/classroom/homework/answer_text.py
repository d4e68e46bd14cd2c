"""The short text that a student hands in. `phone.js` writes it, and this file reads it.

    HP1-3FA9C2-0230117-X1C3C3X1C1XM3-Z6B35A1F0-FA0A1E-END

That is the format's version, the fingerprint of her questions, her number, an X before each box,
a Z before the time of her last change, and a checksum. Only letters and digits count, in either
case, so a program may wrap the text, quote it or change its hyphens.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

VERSION = 1
# A digit stands for itself, a common mark for one letter, and the rest for U and a UTF-16 unit.
LETTERS = dict(zip(",，/-. ();；（）", "CDSMPBLRKJVW", strict=True))
MARKS = {letter: mark for mark, letter in LETTERS.items()}
CODED = rf"(?:[0-9{''.join(MARKS)}]|U[0-9A-F]{{4}})*+"
HEAD = re.compile(r"HP(?P<version>[1-9])(?P<fingerprint>[0-9A-F]{6})")
NUMBER = re.compile(rf"({CODED})X")
REST = re.compile(rf"{CODED}(?P<boxes>(?:X{CODED})++)Z(?P<time>[0-9A-F]{{8}})(?P<check>.{{6}})")
# What web pages, Word, Excel and JSON put where a line was broken.
MARKUP = re.compile(r"</?[A-Za-z][\w:]*+(?:\s[^<>]*+)?/?>|_x000[9AD]_|\\[nrt]|&#\d{9,}")


@dataclass(frozen=True)
class AnswerText:
    version: int
    fingerprint: str
    number: str  # empty if the text ends before it does
    boxes: tuple[str, ...] | None = None  # None if the text is cut off or altered
    time: int = 0  # seconds since 1970, by her phone's clock


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6].upper()


def encode_box(typed: str) -> str:
    def coded(found: re.Match[str]) -> str:
        return LETTERS.get(found[0], "U" + found[0].encode("utf-16-be").hex("U", 2).upper())

    return re.sub("[^0-9]", coded, typed)


def decode_box(coded: str) -> str:
    pieces = re.findall("U....|.", coded)
    units = "".join(chr(int(p[1:], 16)) if p[0] == "U" else MARKS.get(p, p) for p in pieces)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def write_text(fingerprint: str, number: str, boxes: Sequence[str], time: int) -> str:
    """The text that the page gives for these boxes."""
    answers = "".join("X" + encode_box(box) for box in boxes)
    text = f"HP{VERSION}-{fingerprint}-{encode_box(number)}-{answers}-Z{time:08X}"
    return f"{text}-{checksum(text.replace('-', ''))}-END"


def find_texts(message: str) -> list[AnswerText]:
    """Each different answer text in a message, whole or not."""
    plain = MARKUP.sub("", html.unescape(MARKUP.sub("", message)))
    letters = re.sub("[^0-9A-Z]+", "", unicodedata.normalize("NFKC", plain).upper())
    return list(dict.fromkeys(parse_text(letters, head) for head in HEAD.finditer(letters)))


def parse_text(letters: str, head: re.Match[str]) -> AnswerText:
    version, fingerprint = int(head["version"]), head["fingerprint"]
    coded_number = NUMBER.match(letters, head.end())
    number = decode_box(coded_number[1]) if coded_number else ""
    rest = REST.match(letters, head.end())
    if not rest or rest["check"] != checksum(letters[head.start() : rest.start("check")]):
        return AnswerText(version, fingerprint, number)
    boxes = tuple(decode_box(box) for box in rest["boxes"].split("X")[1:])
    return AnswerText(version, fingerprint, number, boxes, int(rest["time"], 16))
