"""What every method's solution has: an answer, a working, a picture, and a way to be saved."""

from math import inf
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lessons_lib.kernels import Kernel
from lessons_lib.language import tr
from lessons_lib.worked.board import Board, at, equal, listed
from lessons_lib.worked.exact import Exact, fraction
from lessons_lib.worked.refusals import Refusal, bad_setting, one_of

if TYPE_CHECKING:
    from lessons_lib.views.demo import Demo

MOST_DEGREE = 6


class Solution:
    """A method's subclass does the arithmetic as it is made, and writes it down on demand."""

    method: str
    titles: tuple[str, str]
    answer: dict[str, Any]  # its numbers are Fractions, and its rows count from 0

    def __init__(self, X: Exact, y: Exact) -> None:
        self.X, self.y = X, y

    def write(self, board: Board) -> None:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return tr(*self.titles)

    @property
    def markdown(self) -> str:
        """The working, in the present language."""
        board = Board()
        board.blocks.append(data_sentence(self.X, self.y))
        self.write(board)
        return board.markdown

    def picture(self) -> bytes:
        """The last picture, as a PNG file's contents."""
        from lessons_lib.worked.pictures import last_picture

        return last_picture(self)

    def steps(self) -> "Demo":
        """A widget that steps through the pictures."""
        from lessons_lib.views.demo import Demo
        from lessons_lib.worked.pictures import animation

        return Demo(lambda: animation(self), self.title)

    def save(self, path: str | Path) -> None:
        """Write the working and its picture to a .md, .html (printable) or .docx file."""
        from lessons_lib.worked.saving import image, save_markdown

        text = f"# {self.title}\n\n{self.markdown}\n{image(self.picture())}\n"
        save_markdown(text, path, self.title)

    def __repr__(self) -> str:
        values = (f"{name} = {in_text(value)}" for name, value in self.answer.items())
        return f"{self.title}: " + "; ".join(values)

    def _repr_markdown_(self) -> str:
        from lessons_lib.views.render.files import available
        from lessons_lib.worked.saving import image

        text = f"**{self.title}**\n\n{self.markdown}"
        return f"{text}\n{image(self.picture())}\n" if "png" in available() else text

    def _repr_demo_(self) -> "Demo":
        """What a live page, which cannot make a PNG, shows below the working."""
        return self.steps()


def in_text(value: Any) -> str:
    """Numbers and vectors with no TeX, as (1/2, −3)."""
    if isinstance(value, list | tuple | np.ndarray):
        return f"({', '.join(map(in_text, value))})"
    return str(value).replace("-", "−")


def data_sentence(X: Any, y: Any) -> str:
    """The points, by class."""
    X = np.array(X, dtype=object)
    classes = []
    for label, name in (
        (1, tr("正实例点", "Positive points")),
        (-1, tr("负实例点", "Negative points")),
    ):
        members = [equal(at("x", i), X[i]) for i in range(len(X)) if y[i] == label]
        if members:
            classes.append(f"{name}{tr('是 ', ': ')}{listed(members)}")
    return tr("，".join(classes) + "。", ". ".join(classes) + ".")


def need_both_classes(y: Exact) -> None:
    if len(set(y)) < 2:
        raise Refusal(
            "只有一类点。这个方法需要正、负两类。",
            "y holds one class. This method needs both +1 and -1.",
        )


def whole(name: str, value: Any, least: int, most: int) -> int:
    number = fraction(value, name)
    if number.denominator != 1 or not least <= number <= most:
        zh, en = f" {least} 到 {most} 的整数", f"a whole number from {least} to {most}"
        raise bad_setting(name, value, zh, en)
    return int(number)


def are_rows(values: Any, count: int) -> bool:
    """Is this a list of rows, of `count` points?"""
    return isinstance(values, list | tuple | range | np.ndarray) and all(
        isinstance(row, Integral) and 0 <= int(row) < count for row in values
    )


def penalty(C: Any) -> Any:
    """C as a Fraction, or inf for the hard margin."""
    if C is None or str(C) in ("inf", "∞"):
        return inf
    if fraction(C, "C") <= 0:
        raise bad_setting("C", C, "正数（硬间隔用 None）", "positive, or None for the hard margin")
    return fraction(C, "C")


def power_of(kernel: str, degree: Any) -> int | None:
    """The p of the kernel (x·z + 1)ᵖ, which is 2 unless given. None is the linear kernel."""
    if one_of("kernel", kernel, ("linear", "poly")) == "poly":
        return whole("degree", 2 if degree is None else degree, 1, MOST_DEGREE)
    if degree is not None:
        raise Refusal('degree 只用于 kernel="poly"。', 'degree needs kernel="poly".')
    return None


def kernel_of(power: int | None) -> Kernel:
    return Kernel("linear") if power is None else Kernel("poly", gamma=1, degree=power, coef0=1)


def gram(X: Exact, power: int | None) -> Exact:
    return kernel_of(power)(X, X)


def write_gram(board: Board, K: Exact, power: int | None) -> None:
    if power is None:
        board.show(equal(r"K=[x_i\cdot x_j]", K))
    else:
        board.show(equal(rf"K=[\left(x_i\cdot x_j+1\right)^{{{power}}}]", K))
