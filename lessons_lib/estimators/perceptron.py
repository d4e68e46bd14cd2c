"""The estimator `Perceptron`."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_number, check_option
from lessons_lib.estimators.base import (
    TwoClassClassifier,
    all_or_nothing,
    query_data,
    training_data,
)
from lessons_lib.perceptron import (
    MAX_UPDATES,
    Choice,
    chooser,
    dual_steps,
    misclassified,
    primal_steps,
)
from lessons_lib.separability import is_separable

SEPARABLE = "The classes are separable: centre the data, or raise max_updates."
INSEPARABLE = "They are not separable, so these are the best weights seen. Use a soft-margin SVM."


class Run:
    """One of the book's runs at η = 1, told by how often each point was corrected."""

    def __init__(self, X: Matrix, y: Signs, dual: bool, choose: Choice, limit: int):
        self.counts = np.zeros(len(y))
        self.best, self.fewest = self.counts, len(y) + 1  # the state with the fewest mistakes

        def watch_and_choose(wrong: Indices) -> int:
            self._watch(wrong)
            return choose(wrong)

        steps: Any = dual_steps if dual else primal_steps
        for state in steps(X, y, 1, watch_and_choose, max_updates=limit):
            self.counts[state.index] += 1
        self.wrong = misclassified(X, y, self.counts * y @ X, float(self.counts @ y))
        self._watch(self.wrong)

    def _watch(self, wrong: Indices) -> None:
        if len(wrong) < self.fewest:
            self.best, self.fewest = self.counts.copy(), len(wrong)


class Perceptron(TwoClassClassifier):
    """The perceptron, started from w = 0, b = 0.

    On separable data the result is the book's. On other data the book's run never ends and may
    never leave the first rows, so a second is made in random order, and the best weights seen in
    either are kept (Gallant's pocket algorithm).

    After `fit`: `coef_`, `intercept_`, `n_updates_`, `converged_`, and `alpha_` in dual form.
    """

    def __init__(
        self,
        eta: float = 1.0,
        form: str = "primal",
        order: str = "first",
        max_updates: int = MAX_UPDATES,
        random_state: Any = None,
    ) -> None:
        self.eta = eta
        self.form = form
        self.order = order
        self.max_updates = max_updates
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Correct misclassified points until none is left, or `max_updates` is reached."""
        with all_or_nothing(self):
            eta = check_number("eta", self.eta, "(0, 1]")  # from zero, η only rescales
            dual = check_option("form", self.form, ("primal", "dual")) == "dual"
            X, y = training_data(self, X, y)
            run = Run(X, y, dual, chooser(self.order, self.random_state), self.max_updates)
            self.n_updates_, self.converged_ = int(run.counts.sum()), len(run.wrong) == 0
            counts, mistakes, advice = run.counts, len(run.wrong), SEPARABLE
            if not self.converged_ and not is_separable(X, y):
                by_lot = Run(
                    X, y, dual, chooser("random", self.random_state or 0), self.max_updates
                )
                run = min(run, by_lot, key=lambda each: each.fewest)
                counts, mistakes, advice = run.best, run.fewest, INSEPARABLE
            self.coef_, self.intercept_ = eta * (counts * y @ X)[None], eta * (counts @ y)[None]
            self.__dict__.pop("alpha_", None)
            if dual:
                self.alpha_ = eta * counts
        if not self.converged_:
            warnings.warn(
                f"{mistakes} of {len(y)} points are still misclassified after {self.n_updates_} "
                f"updates. {advice}",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def decision_function(self, X: ArrayLike) -> Vector:
        """w·x + b for each row."""
        return query_data(self, X) @ self.coef_[0] + self.intercept_[0]
