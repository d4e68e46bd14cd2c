"""The four pieces of an SVM that a student writes in lessons 05 to 07."""

from collections.abc import Callable
from typing import Any

from lessons_lib.exercises import exercises_of
from lessons_lib.language import tr

Piece = Callable[..., Any]


class Pieces:
    """Her functions where they pass their exercises; the solutions stand in for the others.

    `report` has a row for each: its exercise, its state, and whose function is used.
    """

    def __init__(self, kernel: Piece, step: Piece, train: Piece, score: Piece) -> None:
        self.report: list[tuple[str, str, str]] = []
        self.stand_ins: list[str] = []
        self.kernel = self._checked("06g", kernel)
        self.step = self._checked("07d", step)
        self.train = self._checked("07e", train)
        self.score = self._checked("05f", score)

    def _checked(self, name: str, function: Piece) -> Piece:
        exercise = exercises_of(name[:2])[name]
        result = exercise.check(function)
        title = f"{name} {exercise.solution.__name__}"
        if result.passed:
            self.report.append((title, tr("✓ 通过", "✓ passed"), tr("你写的", "yours")))
            return function
        state = tr("○ 还没有写", "○ not written yet") if result.passed is None else repr(result)
        self.report.append((title, state, tr("参考解答暂代", "the solution stands in")))
        self.stand_ins.append(name)
        return exercise.solution

    @property
    def name(self) -> str:
        """What a table may honestly call the SVM that they make."""
        if not self.stand_ins:
            return tr("你的 SVM", "your SVM")
        return tr(
            f"拼装的 SVM（{'、'.join(self.stand_ins)} 由参考解答暂代）",
            f"assembled SVM (solutions stand in for {', '.join(self.stand_ins)})",
        )
