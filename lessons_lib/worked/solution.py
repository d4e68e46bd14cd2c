"""What every method's solution has: an answer, a working, a picture, and a way to be saved."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from lessons_lib.language import tr
from lessons_lib.views.demo import Demo
from lessons_lib.views.render.files import available
from lessons_lib.worked.board import Board, at, listed
from lessons_lib.worked.exact import Exact
from lessons_lib.worked.pictures import animation, image
from lessons_lib.worked.saving import save_markdown
from lessons_lib.worked.terms import equal, in_text
from lessons_lib.worked.wrapping import PAPER, PHONE


@dataclass(eq=False, repr=False)
class Solution:
    """A subclass's fields are its method's settings. It does the arithmetic as it is made, and
    writes that down on demand."""

    method: ClassVar[str]
    X: Exact
    y: Exact
    titles: tuple[str, str] = field(init=False)
    answer: dict[str, Any] = field(init=False)  # its numbers are Fractions; rows count from 0

    def write(self, board: Board) -> None:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return tr(*self.titles)

    @property
    def data(self) -> str:
        """A sentence that gives the points, by class."""
        names = tr("正实例点是 ", "Positive points: "), tr("负实例点是 ", "Negative points: ")
        classes = [
            name + listed(equal(at("x", i), self.X[i]) for i in rows)
            for label, name in zip((1, -1), names, strict=True)
            if (rows := np.flatnonzero(self.y == label).tolist())
        ]
        return tr("，".join(classes) + "。", ". ".join(classes) + ".")

    def working(self, room: int = PAPER) -> str:
        self.write(board := Board(room))
        return "\n\n".join(board.blocks) + "\n"

    @property
    def markdown(self) -> str:
        """The points and the working, in the present language."""
        return f"{self.data}\n\n{self.working()}"

    def widget(self) -> Demo:
        """The pictures, a step at a time."""
        return Demo(lambda: animation(self), self.title)

    _repr_demo_ = widget  # what a live page, which cannot make a PNG, shows below the working

    def save(self, path: str | Path) -> None:
        """Write the working and its picture to a .md, .html (printable) or .docx file."""
        save_markdown(f"# {self.title}\n\n{self.markdown}\n{image(self)}\n", path)

    def __repr__(self) -> str:
        values = (f"{name} = {in_text(value)}" for name, value in self.answer.items())
        return f"{self.title}: " + "; ".join(values)

    def _repr_markdown_(self) -> str:
        text = f"**{self.title}**\n\n{self.data}\n\n{self.working(PHONE)}"
        return f"{text}\n{image(self)}\n" if "png" in available() else text
