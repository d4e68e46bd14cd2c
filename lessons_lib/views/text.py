"""Numbers and tables as a reader wants them."""

from collections.abc import Iterable, Sequence
from html import escape
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib.language import tr


def num(x: Any, decimals: int = 3) -> str:
    """A number with a true minus sign and no idle zeros. A small one keeps two figures."""
    x = float(x)
    if 1e-9 < abs(x) < 10.0 ** (1 - decimals):
        text = f"{x:.2g}"
    elif abs(x) >= 1e9:
        text = f"{x:.3g}"
    else:
        text = np.format_float_positional(round(x, decimals) + 0.0, trim="-")
    return text.replace("-", "−").replace("inf", "∞")


def vec(v: ArrayLike, decimals: int = 3) -> str:
    """A vector, as (1, −2.5)."""
    return f"({', '.join(num(x, decimals) for x in np.ravel(v))})"


def signed(y: float) -> str:
    """A label, as +1 or −1."""
    return "+1" if y > 0 else "−1"


def sub(i: Any) -> str:
    """A whole number as a subscript."""
    return str(i).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _cell(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return vec(value)
    return num(value) if isinstance(value, Real) and not isinstance(value, bool) else str(value)


class Table:
    """Rows under a header. Numbers and vectors are formatted, and text stays text.

    A table of over 100 rows shows only its first 20 and its last 5, and says so.
    """

    def __init__(self, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
        rows = list(rows)
        if (count := len(rows)) > 100:
            gap = tr(f"…（共 {count} 行，中间从略）", f"… ({count} rows in all)")
            rows[20:-5] = [[gap, *["…"] * (len(header) - 1)]]
        self.rows = [[_cell(value) for value in row] for row in (header, *rows)]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_html_(self) -> str:
        def line(tag: str, row: list[str]) -> str:
            # MathJax pairs dollar signs across text, but not across elements.
            cells = (escape(text).replace("$", "<span>$</span>") for text in row)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in cells) + "</tr>"

        body = "".join(line("td", row) for row in self.rows[1:])
        return (
            '<table class="mathjax_ignore tex2jax_ignore" style="font-size: 16px">'
            f"<thead>{line('th', self.rows[0])}</thead><tbody>{body}</tbody></table>"
        )
