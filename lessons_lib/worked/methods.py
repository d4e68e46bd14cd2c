"""`solve`: the door to every method's working."""

from inspect import signature
from typing import Any

from lessons_lib.worked.exact import labelled_points
from lessons_lib.worked.fisher import Fisher
from lessons_lib.worked.margin import Margin
from lessons_lib.worked.perceptron import Dual, Primal
from lessons_lib.worked.preselect import Preselect
from lessons_lib.worked.refusals import Refusal, one_of
from lessons_lib.worked.smo import Smo
from lessons_lib.worked.solution import Solution

SOLUTIONS = {kind.method: kind for kind in (Primal, Dual, Margin, Smo, Fisher, Preselect)}
METHODS = tuple(SOLUTIONS)


def solve(X: Any, y: Any, method: str, **settings: Any) -> Solution:
    """Work a few points by one of `METHODS`, exactly. Rows count from 0 in settings and answers.

    Coordinates are ints, decimals, Fractions or texts such as "1/3", and labels are ±1.

        perceptron  eta=1, order="first" (or "cyclic", "random", a list of rows), w0, b0,
                    max_updates=10_000
        dual        eta, order, max_updates
        margin      C=None (the hard margin), kernel="linear" or "poly", degree=2,
                    form="dual" (or "primal", for a linear hard margin)
        smo         C, kernel, degree, pairs (a list, "book" or "second_order"), steps
        fisher
        preselect   lam=0.5, rule="centres" or "fisher", kernel, degree
    """
    kind = SOLUTIONS[one_of("method", method, METHODS)]
    known = list(signature(kind).parameters)[2:]
    if unknown := [name for name in settings if name not in known]:
        names = ", ".join(known)
        raise Refusal(
            f"{method} 没有 {unknown[0]} 这项设置。它的设置有：{names or '无'}。",
            f"{method} has no setting {unknown[0]}. Its settings: {names or 'none'}.",
        )
    return kind(*labelled_points(X, y), **settings)
