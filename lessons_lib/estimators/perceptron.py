"""The estimator `Perceptron`."""

import warnings
from collections import deque
from random import Random
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls
from sklearn.exceptions import ConvergenceWarning

from lessons_lib import perceptron
from lessons_lib.checks import (
    Indices,
    Matrix,
    Signs,
    Vector,
    check_count,
    check_number,
    check_option,
)
from lessons_lib.estimators.base import (
    TwoClassClassifier,
    all_or_nothing,
    query_data,
    training_data,
)
from lessons_lib.estimators.fisher import quick_direction
from lessons_lib.fisher import class_centres
from lessons_lib.separability import is_separable

SEPARABLE = "The classes are separable: centre the data, or raise max_updates."
INSEPARABLE = "They are not separable, so these are the best weights seen. Use a soft-margin SVM."
PATIENCE = 1000  # updates, after which it is worth asking whether the run can end at all


def separable(X: Matrix, y: Signs) -> bool:
    """`is_separable`, most often settled by Fisher's line or by the convex hulls of a few rows.

    If theirs meet, so do the classes'. If not, the shortest mean v of their y·x̂ separates them,
    and the rows that v gets most wrong join in.
    """
    Z = X - X.mean(axis=0)
    Z /= abs(Z).max(axis=0).clip(min=1e-300)
    z = Z @ quick_direction(Z, y)
    if z[y > 0].min() - z[y < 0].max() > 1e-9:
        return True
    signed = y[:, None] * np.c_[Z, np.ones(len(y))]
    d = signed.shape[1]
    rows = (y * (z - np.mean(class_centres(z, y)))).argsort()[: 2 * d]
    for _ in range(100):
        system = np.r_[signed[rows].T, np.ones((1, len(rows)))]
        weights, distance = nnls(system, np.r_[np.zeros(d), 1], maxiter=100 * len(rows))
        margins = signed @ (weights @ signed[rows])
        if distance < 1e-14 or margins.min() > 1e-12:
            return bool(margins.min() > 1e-12)
        rows = np.union1d(rows[weights > 0], margins.argsort()[:d])
    return is_separable(X, y)


class Pocket:
    """Chooses as `choose` does, until the classes prove inseparable.

    From then on it chooses by lot, and notes the state with the fewest mistakes.
    """

    def __init__(self, X: Matrix, y: Signs, choose: perceptron.Order, patience: int):
        self.X, self.y, self.choose, self.patience = X, y, choose, patience
        self.chosen: list[int] = []
        self.best = len(y) + 1, 0  # so few mistakes, after so many updates
        self.lots: Any = None

    def __call__(self, wrong: Indices) -> int:
        updates = len(self.chosen)
        if updates == self.patience and not separable(self.X, self.y):
            self.lots = Random(0)
        if len(wrong) < self.best[0]:
            self.best = len(wrong), updates
        i = wrong.item(int(self.lots.random() * len(wrong))) if self.lots else self.choose(wrong)
        self.chosen.append(i)
        return i


class Perceptron(TwoClassClassifier):
    """The perceptron, started from w = 0, b = 0.

    On separable data the result is the book's. On other data the book's run never ends and may
    never leave the first rows. So it goes on in random order, and the best weights seen are kept
    (Gallant's pocket algorithm).

    After `fit`: `coef_`, `intercept_`, `n_updates_`, `converged_`, and `alpha_` in dual form.
    """

    def __init__(
        self,
        eta: float = 1.0,
        form: str = "primal",
        order: str = "first",
        max_updates: int = perceptron.MAX_UPDATES,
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
            limit = check_count("max_updates", self.max_updates)
            X, y = training_data(self, X, y)
            X = np.asfortranarray(X) if X.shape[1] < 64 else X  # short rows make X @ w slow
            choose = perceptron.chooser(self.order, self.random_state)
            pocket = Pocket(X, y, choose, patience=min(PATIENCE, limit // 10))
            steps: Any = perceptron.dual_steps if dual else perceptron.primal_steps
            deque(steps(X, y, 1, pocket, max_updates=limit), maxlen=0)
            counts = np.bincount(pocket.chosen, minlength=len(y))
            mistakes = 0
            if len(pocket.chosen) == limit:
                mistakes = len(perceptron.misclassified(X, y, counts * y @ X, float(counts @ y)))
            self.n_updates_, self.converged_ = len(pocket.chosen), mistakes == 0
            if pocket.lots and pocket.best[0] < mistakes:
                mistakes, updates = pocket.best
                counts = np.bincount(pocket.chosen[:updates], minlength=len(y))
            self.coef_, self.intercept_ = eta * (counts * y @ X)[None], eta * (counts @ y)[None]
            self.__dict__.pop("alpha_", None)
            if dual:
                self.alpha_ = eta * counts
        if not self.converged_:
            warnings.warn(
                f"{mistakes} of {len(y)} points are still misclassified after {self.n_updates_} "
                f"updates. {INSEPARABLE if pocket.lots else SEPARABLE}",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def decision_function(self, X: ArrayLike) -> Vector:
        """w·x + b for each row."""
        return query_data(self, X) @ self.coef_[0] + self.intercept_[0]
