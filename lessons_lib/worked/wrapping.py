"""Long formulas in several lines. Paper and Word would cut them, and a phone hide their end."""

import re
from collections.abc import Iterator
from functools import lru_cache

PAPER, PHONE = 60, 30  # about how many digits fit across
SHORT = 4  # a name no wider than this is never left alone on a line
CONTINUED = r"\text{ }"  # LibreOffice takes a line that begins with a sign for an error
OPENING, CLOSING = ("{", r"\begin", r"\left"), ("}", r"\end", r"\right")


def _script(found: re.Match[str]) -> str:
    """The room of a subscript or a power: one digit, or two if it has several signs."""
    return "." if len(re.sub(r"\\[a-z]+|[{}()]", "", found[1])) <= 1 else ".."


@lru_cache(4096)
def width(formula: str) -> int:
    """Roughly how many digits wide a formula is set."""
    text = re.sub(r"\\(left|right|mathrm|mathsf)(?![a-z])", "", formula)
    text = re.sub(r"\\(min|max|det)", r"\1.", text)
    text = re.sub(r"[_^](\{([^{}]|\{[^{}]*\})*\}|\w)", _script, text)
    text = re.sub(r"[-+=<>&]|\\(times|cdot|leftarrow|le|ge)(?![a-z])", "..", text)
    while fraction := re.search(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", text):
        text = text.replace(fraction[0], max(fraction.groups(), key=len) + ".")
    matrix = r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}"
    text = re.sub(matrix, lambda found: max(found[1].split(r"\\"), key=len) + "..", text)
    return len(re.sub(r"\\[A-Za-z]+", ".", text).translate(str.maketrans("", "", "{} ")))


def _cut_before(signs: str, formula: str) -> list[str]:
    """The pieces that begin at one of these signs, outside any braces, matrix or tall brackets."""
    pieces, depth = [""], 0
    for token in re.findall(r"\\[a-z]+|.", formula, re.DOTALL):
        depth += (token in OPENING) - (token in CLOSING)
        if token in signs and not depth and pieces[-1][-1:] not in "=(,":
            pieces.append("")
        pieces[-1] += token
    return pieces


def _with_lone_brackets_as_text(line: str) -> str:
    """LibreOffice also refuses a bracket whose partner is on another line."""
    tokens, lone = re.split(r"((?:\\Big[lr])?[()])", line), list[int]()
    for k in range(1, len(tokens), 2):
        if tokens[k].endswith(")") and lone and tokens[lone[-1]].endswith("("):
            lone.pop()
        else:
            lone.append(k)
    return "".join(rf"\text{{{t[-1]}}}" if k in lone else t for k, t in enumerate(tokens))


def _pieces(formula: str, room: int) -> Iterator[str]:
    """Its sides; the terms of a side that is too wide; and those inside a term that still is."""
    for side in _cut_before("=", formula):
        for term in _cut_before("+-", side) if width(side) > room else [side]:
            if width(term) > room:  # \left and \right would have to stay on one line
                loose = term.replace(r"\left(", r"\Bigl(").replace(r"\right)", r"\Bigr)")
                yield from _cut_before("+-", loose)
            else:
                yield term


def wrapped(formula: str, room: int) -> list[str]:
    """The formula's lines, broken if need be before an equals sign, or else before a term."""
    if width(formula) <= room:
        return [formula]
    lines = [""]
    for piece in _pieces(formula, room):
        if width(lines[-1] + piece) <= room or width(lines[-1]) <= SHORT:
            lines[-1] += piece
        else:
            lines.append(piece)
    first, *later = map(_with_lone_brackets_as_text, lines)
    return [first, *(CONTINUED + line for line in later)]
