"""Long formulas in several lines. Neither paper nor Word scrolls, so the rest would be lost."""

import re
from collections.abc import Container, Iterable, Iterator

LINE = 60  # about how many digits fit across a page
SHORT = 12  # a name or a result no wider than this is never left alone on a line
CONTINUED = r"\text{ }"  # LibreOffice takes a line that begins with a sign for an error
OPENING, CLOSING = ("{", r"\begin", r"\left"), ("}", r"\end", r"\right")


def width(formula: str) -> int:
    """Roughly how many digits wide a formula is set."""
    text = re.sub(r"\\(left|right|mathrm|mathsf)(?![a-z])", "", formula)
    text = re.sub(r"[_^](\{([^{}]|\{[^{}]*\})*\}|\w)", ".", text)
    text = re.sub(r"[-+=<>&]|\\(times|cdot|leftarrow|le|ge)(?![a-z])", "..", text)
    while fraction := re.search(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", text):
        text = text.replace(fraction[0], max(fraction.groups(), key=len) + ".")
    matrix = r"\\begin\{pmatrix\}(.*?)\\end\{pmatrix\}"
    text = re.sub(matrix, lambda found: max(found[1].split(r"\\"), key=len) + "..", text)
    return len(re.sub(r"\\[A-Za-z]+", ".", text).translate(str.maketrans("", "", "{} ")))


def cut_before(signs: Container[str], formula: str) -> list[str]:
    """The pieces that begin at one of these signs, outside any braces, matrix or tall brackets."""
    pieces, depth = [""], 0
    for token in re.findall(r"\\[a-z]+|.", formula, re.DOTALL):
        depth += (token in OPENING) - (token in CLOSING)
        if token in signs and not depth and pieces[-1][-1:] not in "=(,":
            pieces.append("")
        pieces[-1] += token
    return pieces


def _packed(pieces: Iterable[str]) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        if lines and (width(lines[-1] + piece) <= LINE or width(lines[-1]) <= SHORT):
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines


def _with_lone_brackets_as_text(line: str) -> str:
    """LibreOffice also refuses a bracket whose partner is on another line."""
    tokens, lone = re.split(r"((?:\\Big[lr])?[()])", line), list[int]()
    for k in range(1, len(tokens), 2):
        if tokens[k].endswith(")") and lone and tokens[lone[-1]].endswith("("):
            lone.pop()
        else:
            lone.append(k)
    return "".join(rf"\text{{{t[-1]}}}" if k in lone else t for k, t in enumerate(tokens))


def _terms(side: str) -> Iterator[str]:
    """A sum's terms. One that is too wide itself is cut inside its brackets."""
    for term in cut_before("+-", side):
        if width(term) > LINE:  # \left and \right would have to stay on one line
            yield from cut_before(
                "+-", term.replace(r"\left(", r"\Bigl(").replace(r"\right)", r"\Bigr)")
            )
        else:
            yield term


def wrapped(formula: str) -> list[str]:
    """The formula's lines, broken if need be before an equals sign, or else before a term."""
    if width(formula) <= LINE:
        return [formula]
    pieces: list[str] = []
    for side in cut_before("=", formula):
        if pieces and width(side) <= SHORT:
            pieces[-1] += side
        elif width(side) <= LINE:
            pieces.append(side)
        else:
            pieces += _terms(side)
    first, *later = map(_with_lone_brackets_as_text, _packed(pieces))
    return [first, *(CONTINUED + line for line in later)]
