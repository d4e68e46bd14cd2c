"""Exercises whose answer is a calculation in named parts."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lessons_lib.checks import Vector
from lessons_lib.exercises.answers import close, flat, items
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.language import tr

ANY = np.nan  # in a mistake: whatever she has here


@dataclass
class InParts(Exercise):
    """The `advice` is for the first wrong part, and lists the parts in the order of the working."""

    parts: dict[str, Any] = field(default_factory=dict)
    advice: dict[str, Say] = field(default_factory=dict)

    def _advice(self, given: Vector) -> str:
        if close(given, self.solution, within=0.02):  # only rounded too roughly
            return super()._advice(given)
        ends = np.cumsum([np.size(truth) for truth in self.parts.values()])
        hers = dict(zip(self.parts, np.split(given, ends[:-1]), strict=True))
        right = [part for part, truth in self.parts.items() if close(hers[part], truth)]
        wrong = next(part for part in self.advice if part not in right)
        if not right:
            return tr(f"{wrong} 不对。", f"{wrong} is wrong. ") + tr(*self.advice[wrong])
        verb = "is" if len(right) == 1 else "are"
        return tr(
            f"{' 和 '.join(right)} 对了，{wrong} 还不对。",
            f"{' and '.join(right)} {verb} right, but not {wrong}. ",
        ) + tr(*self.advice[wrong])

    def _looks_like(self, answer: Any, mistake: Any) -> bool:
        given, known = flat(answer), flat(mistake)
        stated = ~np.isnan(known)
        return len(given) == len(known) and close(given[stated], known[stated])


def in_parts(name: str, parts: dict[str, Any], proof: bool = False) -> InParts:
    advice = dict.fromkeys(parts, Say("再看看提示。", "Look at the hint."))
    return InParts(name, tuple(items(parts.values())), proof=proof, parts=parts, advice=advice)
