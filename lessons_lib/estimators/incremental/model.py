"""The estimator `IncrementalSVM`: the paper's steps, or preselection checked by KKT."""

from collections.abc import Mapping
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from lessons_lib.boundary import RULES
from lessons_lib.checks import Indices, Matrix, Signs, Vector, check_number, check_option
from lessons_lib.estimators.base import all_or_nothing, classes_so_far, labelled_data, two_classes
from lessons_lib.estimators.incremental.exact import Optimum, settle
from lessons_lib.estimators.incremental.growing import Growing, Spread
from lessons_lib.estimators.incremental.history import NOBODY, Batch, History
from lessons_lib.estimators.incremental.paper import Trainer
from lessons_lib.estimators.incremental.selection import RowFilter, boundary_rows, ruled_rows
from lessons_lib.estimators.settings import KernelSetting, class_weights, make_kernel, scale_gamma
from lessons_lib.estimators.svm import KernelMachine
from lessons_lib.fast.solver import Solver
from lessons_lib.fast.threads import own_threads
from lessons_lib.kernels import Kernel

FEW_ROWS = 32  # a batch this small often changes nothing


class IncrementalSVM(KernelMachine):
    """An SVM that learns batch by batch.

    With `exact=True` preselection only proposes the first working set. Every row is stored and
    the KKT conditions decide, so after each batch the model is the one that retraining on all rows
    would give. `exact=False` is the paper's FP-ISVM, which discards rows and can lose accuracy.

    `rule` is one of `BoundarySelector`'s, at λ = `lam`. None is the paper's choice: Fisher's with a
    linear kernel and the centres rule otherwise. To try another, pass `preselect(X, y) -> mask`,
    where y is ±1.

    `gamma="scale"` follows the stream: when `gamma_` is more than twice off what the rows so far
    give, it is replaced, and the stored rows are trained on anew.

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
        kernel: KernelSetting = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        lam: float = 0.5,
        exact: bool = True,
        preselect: RowFilter | None = None,
        rule: str | None = None,
        class_weight: Mapping[Any, float] | None = None,
    ):
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.lam, self.exact, self.preselect = tol, lam, exact, preselect
        self.rule, self.class_weight = rule, class_weight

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
        self._settings, self._spread = self._problem(), Spread()

    def _problem(self) -> tuple[Any, ...]:
        kernel = self.kernel, self.gamma, self.degree, self.coef0
        return self.C, *kernel, self.tol, self.exact, copy(self.class_weight)

    def _check_settings(self) -> None:
        super()._check_settings()
        if not callable(self.kernel):  # now, since the first model may be batches away
            make_kernel(self.kernel, self.gamma, self.degree, self.coef0, np.zeros((1, 1)))
        if self.rule is not None:
            check_option("rule, if not None,", self.rule, RULES)
        if not (self.class_weight is None or isinstance(self.class_weight, Mapping)):
            raise ValueError(
                "class_weight must be a dict such as {1: 9}, since a stream's balance is not known "
                f"in advance; got {self.class_weight!r}."
            )
        check_number("lam", self.lam, "[0, 1]")
        if self.exact not in (True, False):
            raise ValueError(f"exact must be True or False; got {self.exact!r}.")
        if not (self.preselect is None or callable(self.preselect)):
            raise ValueError(
                f"preselect must be a function (X, y) -> mask; got {self.preselect!r}."
            )
        if self._problem() != self._settings:
            raise ValueError("Only lam, rule and preselect can change mid-stream. Call fit anew.")

    def _stream_gamma(self) -> float | str:
        if self.gamma != "scale" or callable(self.kernel):
            return self.gamma
        return scale_gamma(self._spread.variance, self._X.values)

    def _kernel_is_new(self) -> bool:
        """Settle the kernel if there is none yet, or if its γ has gone stale."""
        if self.__sklearn_is_fitted__() and (
            self.kernel not in ("rbf", "poly")
            or 1 / 2 <= float(self._stream_gamma()) / self.gamma_ <= 2
        ):
            return False
        self._fix_kernel(self._X.values, self._stream_gamma())
        self.class_weight_ = class_weights(self.class_weight, self.classes_, self._y.values)
        return True

    def _learn(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> None:
        """Store a batch, and hand the stored rows, of which the last are new, to the method."""
        self._check_settings()
        new = self._store(X, y, classes)
        if not self.__sklearn_is_fitted__() and _alike(self._y.values):
            batch = Batch(new)
        else:
            method = self._exact_batch if self.exact else self._paper_batch
            with own_threads():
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
        if self.gamma == "scale":
            self._spread = self._spread.plus(points)
        return new

    def _select(self, X: Matrix, y: Signs) -> Indices:
        if _alike(y):
            return np.arange(len(y))
        if self.preselect is None:
            return boundary_rows(X, y, self.kernel_, self.rule, self.lam, self.exact)
        return ruled_rows(X, y, self.preselect, self.exact)

    def _exact_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        old, first, earlier = len(y) - len(new), None, None
        if self._kernel_is_new():
            first = self._select(X, y)
        else:
            if len(new) <= FEW_ROWS:
                points, support = self._centred(X[old:]), self._centred(self.support_vectors_)
                E = self.kernel_.apply(points, support, self.dual_coef_[0]) - y[old:]
                if self._optimum.holds_for(y[old:], E):
                    self._optimum = self._optimum._replace(E=self._optimum.E.plus(E))
                    return Batch(new, dropped=new)
            earlier = self._optimum.warm_start()
        solver = Solver(self.kernel_, self._centred(X), y, self._bounds(y), earlier)
        self._optimum, batch = settle(solver, self.tol, new, first)
        self._publish(X, y, solver.alpha, solver.b, self._checked_gap(solver))
        return batch

    def _paper_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        """The stored rows are T₀ and then the batch. Afterwards only the next T₀ is stored."""
        ids, stale = self._ids.values, self._kernel_is_new()
        points, C = self._centred(X), self._bounds(y)
        trainer = Trainer(self.kernel_, points, y, C, self.tol, self._checked_gap)
        if self.__sklearn_is_fitted__():
            old = len(y) - len(new)
            T0, T1 = np.arange(old), old + self._select(X[old:], y[old:])
            M0 = trainer.train(T0) if stale else trainer.model(T0, *self._last_solution(ids[T0]))
            M, E0 = trainer.absorb(M0, T1)
            readmitted = np.setdiff1d(E0, M0.V, assume_unique=True)
        else:
            T1, readmitted = self._select(X, y), NOBODY
            M = trainer.train(T1)
        self._X, self._y, self._ids = map(Growing, (X[M.T], y[M.T], ids[M.T]))
        if trainer.solution:
            self._publish(self._X.values, self._y.values, *trainer.solution)
            self.support_ = self._ids.values[self.support_]
        dropped = np.delete(ids, M.T)
        return Batch(new, ids[T1], dropped, ids[readmitted], ids[trainer.trained], ids[M.V])

    def _last_solution(self, ids: Indices) -> tuple[Vector, float]:
        """The α of these rows of the stream, and b as the solver has it, for centred points."""
        alpha = np.zeros(len(ids))
        alpha[np.searchsorted(ids, self.support_)] = abs(self.dual_coef_[0])
        shift = 0 if self._origin is None else self.coef_[0] @ self._origin
        return alpha, self.intercept_[0] + shift


def _alike(y: Signs) -> bool:
    return abs(y.sum()) == len(y)
