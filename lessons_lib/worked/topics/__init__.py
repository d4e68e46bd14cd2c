"""The kinds of question: one for each method, and three more for the margin."""

from typing import Any

from lessons_lib.worked.topics.margins import Hard, Polynomial, Soft, Widest
from lessons_lib.worked.topics.perceptrons import Dual, Perceptron
from lessons_lib.worked.topics.projections import Band, Direction
from lessons_lib.worked.topics.smo import TwoSteps
from lessons_lib.worked.topics.topic import Topic

BY_NAME: dict[str, Topic] = {
    "perceptron": Perceptron(),
    "dual": Dual(),
    "widest": Widest(),
    "margin": Hard(),
    "soft": Soft(),
    "kernel": Polynomial(),
    "smo": TwoSteps(),
    "fisher": Direction(),
    "preselect": Band(),
}


def topic_of(method: str, settings: dict[str, Any]) -> str:
    """A method's own name, but for the margin's other three."""
    if method == "margin" and settings.get("kernel") == "poly":
        return "kernel"
    if method == "margin" and settings.get("C") is not None:
        return "soft"
    return "widest" if settings.get("form") == "primal" else method
