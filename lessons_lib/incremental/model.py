"""The estimator `IncrementalSVM`: the paper's steps, or preselection checked by KKT."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_number
from lessons_lib.estimator import all_or_nothing, classes_so_far, labelled_data, two_classes
from lessons_lib.incremental.exact import Optimum, settle
from lessons_lib.incremental.growing import Growing
from lessons_lib.incremental.history import NOBODY, Batch, History
from lessons_lib.incremental.paper import Model, absorb
from lessons_lib.incremental.selection import Rule, boundary_rows, ruled_rows
from lessons_lib.kernels import Kernel, make_kernel
from lessons_lib.svm.model import KernelMachine
from lessons_lib.svm.solver import Solver, spread_sample

FEW_ROWS = 32  # too few to trust their variance, and as a batch, few enough to often change nothing


class IncrementalSVM(KernelMachine):
    """An SVM that learns batch by batch.

    With `exact=True` preselection only proposes the first working set. Every row is stored and
    the KKT conditions decide, so after each batch the model is the one that retraining on all rows
    would give. `exact=False` is the paper's FP-ISVM, which discards rows and can lose accuracy.

    Preselection uses Fisher's rule with a linear kernel and the centres rule otherwise, at
    λ = `lam`. To try another, pass `preselect(X, y) -> mask`, where y is ±1.

    `gamma="scale"` is fixed when the first model is trained, as `gamma_`. A stream's first few rows
    can mislead, so until it has 32 the exact method replaces a γ that proves 4 times off.

    `support_` and the `Batch` records in `history_` count rows over the whole stream. With
    `exact=False`, `kkt_gap_` speaks only of the rows last trained on.
    """

    kernel_: Kernel
    _X: Growing  # the stored rows,
    _y: Growing  # their labels
    _ids: Growing  # and their row numbers in the stream
    _optimum: Optimum

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        lam: float = 0.5,
        exact: bool = True,
        preselect: Rule | None = None,
    ):
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.lam, self.exact, self.preselect = tol, lam, exact, preselect

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Forget everything and learn one batch, which must hold both classes."""
        with all_or_nothing(self):
            self._start()
            self._learn(X, y, None)
            two_classes(self.classes_)
            self._warn_if_short()
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn one more batch. Until both classes have been seen, rows are only stored."""
        with all_or_nothing(self):
            if not hasattr(self, "history_"):
                self._start()
            self._learn(X, y, classes)
            if self.__sklearn_is_fitted__():
                self._warn_if_short()
        return self

    def decision_function(self, X: ArrayLike) -> Vector:
        """f(x) for each row, positive on the side of `classes_[1]`."""
        if hasattr(self, "history_") and not self.__sklearn_is_fitted__():
            raise NotFittedError(
                "Every row so far is of one class, so there is no boundary yet. "
                "Give partial_fit a row of the other class."
            )
        return super().decision_function(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "dual_coef_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = not self.exact
        return tags

    def _start(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.history_, self.n_samples_seen_ = History(drops_for_good=not self.exact), 0
        self._settings = self._problem()

    def _problem(self) -> tuple[Any, ...]:
        return self.C, self.kernel, self.gamma, self.degree, self.coef0, self.tol, self.exact

    def _check_settings(self) -> None:
        super()._check_settings()
        self._kernel_for(np.zeros((1, 1)))  # now, since the first model may be batches away
        check_number("lam", self.lam, "[0, 1]")
        if self.exact not in (True, False):
            raise ValueError(f"exact must be True or False; got {self.exact!r}.")
        if not (self.preselect is None or callable(self.preselect)):
            raise ValueError(
                f"preselect must be a function (X, y) -> mask; got {self.preselect!r}."
            )
        if self._problem() != self._settings:
            raise ValueError("Only lam and preselect can change between batches. Call fit anew.")

    def _kernel_for(self, X: Matrix) -> Kernel:
        return make_kernel(self.kernel, self.gamma, self.degree, self.coef0, X)

    def _learn(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> None:
        """Store a batch, and hand the stored rows, of which the last are new, to the method."""
        self._check_settings()
        new = self._store(X, y, classes)
        if not self.__sklearn_is_fitted__() and _alike(self._y.values):
            batch = Batch(new)
        else:
            method = self._exact_batch if self.exact else self._paper_batch
            batch = method(self._X.values, self._y.values, new)
        self.history_ = self.history_.plus(batch)

    def _store(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> Indices:
        """Check a batch and add it to the stored rows. Returns its row numbers."""
        seen = self.n_samples_seen_
        points, labels = labelled_data(self, X, y, reset=seen == 0)
        if seen == 0:
            self._X, self._y, self._ids = map(Growing, (points[:0], np.zeros(0), NOBODY))
            self.classes_ = labels[:0]
        before = self.classes_
        if classes is not None:
            self.classes_ = classes_so_far(self.classes_, two_classes(np.asarray(classes)))
        self.classes_ = classes_so_far(self.classes_, labels)
        if seen and before[0] != self.classes_[0]:  # the one class so far turns out to be the +1
            self._y = Growing(-self._y.values)
        new, self.n_samples_seen_ = np.arange(seen, seen + len(points)), seen + len(points)
        self._X, self._ids = self._X.plus(points), self._ids.plus(new)
        self._y = self._y.plus(np.where(labels == self.classes_[0], -1.0, 1.0))
        return new

    def _select(self, X: Matrix, y: Signs) -> Indices:
        if _alike(y):
            return np.arange(len(y))
        if self.preselect is None:
            return boundary_rows(X, y, self.kernel_, self.lam, self.exact)
        return ruled_rows(X, y, self.preselect, self.exact)

    def _exact_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        old, first, earlier = len(y) - len(new), None, None
        if not self.__sklearn_is_fitted__() or old < FEW_ROWS and self._misjudged_gamma(X):
            self._fix_kernel(X)
            first = self._select(X, y)
        else:
            if len(new) <= FEW_ROWS:
                points, support = self._centred(X[old:]), self._centred(self.support_vectors_)
                E = self.kernel_.apply(points, support, self.dual_coef_[0]) - y[old:]
                if self._optimum.holds_for(y[old:], E):
                    self._optimum = self._optimum._replace(E=self._optimum.E.plus(E))
                    return Batch(new, dropped=new)
            earlier = self._optimum.warm_start()
        solver = Solver(self.kernel_, self._centred(X), y, self.C, earlier)
        self._optimum, batch = settle(solver, self.tol, new, first)
        self._publish(X, y, solver.alpha, solver.b, self._checked_gap(solver))
        return batch

    def _misjudged_gamma(self, X: Matrix) -> bool:
        return self.kernel != "linear" and not 1 / 4 < self._kernel_for(X).gamma / self.gamma_ < 4

    def _paper_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        """The stored rows are T₀ and then the batch. Afterwards only the next T₀ is stored."""
        ids, fits = self._ids.values, []

        def train(T: Indices) -> Model:
            points = self._centred(X[T])
            solver = Solver(self.kernel_, points, y[T], self.C).solve(self.tol, spread_sample(y[T]))
            fits.append((T, solver.alpha, solver.b, self._checked_gap(solver)))
            V = np.flatnonzero(solver.alpha)
            Z, weights, b = points[V], solver.alpha[V] * y[T[V]], solver.b
            return Model(T, T[V], lambda X: self.kernel_.apply(self._centred(X), Z, weights) + b)

        if self.__sklearn_is_fitted__():
            old = len(y) - len(new)
            M0 = Model(np.arange(old), np.searchsorted(ids, self.support_), self._f)
            T1 = old + self._select(X[old:], y[old:])
            M, E0 = absorb(X, y, M0, T1, train)
            readmitted = np.setdiff1d(E0, M0.V)
        else:
            self._fix_kernel(X)
            M0, T1, readmitted = None, self._select(X, y), NOBODY
            M = train(T1)
        if M is not M0:
            self._publish(X[M.T], y[M.T], *fits[-1][1:])
            self.support_ = ids[M.T][self.support_]
        self._X, self._y, self._ids = map(Growing, (X[M.T], y[M.T], ids[M.T]))
        trained = np.unique(np.concatenate([NOBODY, *(T for T, *_ in fits)]))
        dropped, support = np.delete(ids, M.T), np.sort(self.support_)
        return Batch(new, ids[T1], dropped, ids[readmitted], ids[trained], support)


def _alike(y: Signs) -> bool:
    return abs(y.sum()) == len(y)
