"""Accept the marks that a Chinese keyboard types, where Python wants ASCII."""

import ast
import re
import warnings
from typing import Any

# Unicode keeps a full-width twin of each printable ASCII character, at a fixed distance.
PLAIN: dict[int, Any] = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
PLAIN |= str.maketrans("。、【】《》−–—×÷", ".,[]<>---*/", "\N{ZERO WIDTH SPACE}")
PLAIN |= str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "\N{NO-BREAK SPACE}": " "})
PLAIN[ord("\N{IDEOGRAPHIC SPACE}")] = "  "  # as wide as it looks, for it may indent a line
PIECE = re.compile(
    r"""
    (?P<kept>  \#[^\n]*
             | '{3} (?:\\.|[^\\])*? '{3}   | "{3} (?:\\.|[^\\])*? "{3}
             | ' (?:\\.|[^\\'\n])* '       | " (?:\\.|[^\\"\n])* " )
    | [“”‘’＂＇] (?P<quoted> [^“”‘’＂＇\n]* ) [“”‘’＂＇]
    | ＃ (?P<comment> [^\n]* )
    | (?P<dots> …+ | 。{3} )
    | (?P<full_stop> 。 (?=[ ]*$) )
    | .
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def _plain(piece: re.Match[str]) -> str:
    match piece.lastgroup:
        case "kept":
            return piece[0]
        case "quoted":
            return repr(piece["quoted"])
        case "comment":
            return "#" + piece["comment"]
        case "dots":
            return "..."
        case "full_stop":
            return ""
    return piece[0].translate(PLAIN)


def plain_marks(source: str) -> str:
    """The code with ASCII marks outside its strings and comments. Valid code is not touched."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they come when the cell is compiled
            ast.parse(source)
    except SyntaxError:
        return PIECE.sub(_plain, source)
    return source
