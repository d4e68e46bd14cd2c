"""The kinds of question: one for each method, and three more for the margin."""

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
