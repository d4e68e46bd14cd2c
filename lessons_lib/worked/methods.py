"""`solve`: the door to every method's working."""

from inspect import signature
from typing import Any

from lessons_lib.worked.fisher import FisherSolution
from lessons_lib.worked.given import Refusal, labelled_points, one_of
from lessons_lib.worked.margin import MarginSolution
from lessons_lib.worked.perceptron import DualSolution, PrimalSolution
from lessons_lib.worked.preselect import PreselectSolution
from lessons_lib.worked.smo import SmoSolution
from lessons_lib.worked.solution import Solution

KINDS = PrimalSolution, DualSolution, MarginSolution, SmoSolution, FisherSolution, PreselectSolution
SOLUTIONS = {kind.method: kind for kind in KINDS}
METHODS = tuple(SOLUTIONS)


def solve(X: Any, y: Any, method: str, **settings: Any) -> Solution:
    """Work a few points by one of `METHODS`, exactly. Rows count from 0 in settings and answers.

    Coordinates are ints, decimals, Fractions or texts such as "1/3", and labels are ±1.
    docs/worked.md lists each method's settings.
    """
    kind = SOLUTIONS[one_of("method", method, METHODS)]
    known = list(signature(kind).parameters)[2:]
    if unknown := [name for name in settings if name not in known]:
        names = ", ".join(known)
        raise Refusal(
            f"{method} 没有 {unknown[0]} 这项设置。它的设置有：{names or '无'}。",
            f"{method} has no setting {unknown[0]}. Its settings: {names or 'none'}.",
        )
    X, y = labelled_points(X, y)
    if len(set(y)) < 2 and kind not in (PrimalSolution, DualSolution):
        raise Refusal("y 里须有 +1 和 −1 两类。", "y holds one class. It needs both +1 and -1.")
    return kind(X, y, **settings)
