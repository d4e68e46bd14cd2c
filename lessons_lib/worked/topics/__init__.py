"""The kinds of question: one for each method, and three more for the margin."""

from typing import Any

from lessons_lib.worked.topics.margins import HardTopic, PolynomialTopic, SoftTopic, WidestTopic
from lessons_lib.worked.topics.perceptrons import DualTopic, PrimalTopic
from lessons_lib.worked.topics.projections import BandTopic, DirectionTopic
from lessons_lib.worked.topics.smo import SmoTopic
from lessons_lib.worked.topics.topic import Topic

BY_NAME: dict[str, Topic] = {
    "perceptron": PrimalTopic(),
    "dual": DualTopic(),
    "widest": WidestTopic(),
    "margin": HardTopic(),
    "soft": SoftTopic(),
    "kernel": PolynomialTopic(),
    "smo": SmoTopic(),
    "fisher": DirectionTopic(),
    "preselect": BandTopic(),
}


def topic_of(method: str, settings: dict[str, Any]) -> str:
    """A method's own name, but for the margin's other three."""
    if method == "margin" and settings.get("kernel") == "poly":
        return "kernel"
    if method == "margin" and settings.get("C") is not None:
        return "soft"
    return "widest" if settings.get("form") == "primal" else method
