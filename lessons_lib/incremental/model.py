"""The estimator `IncrementalSVM`: the paper's steps, or preselection checked by KKT."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from lessons_lib.boundary import boundary_mask, project_on_centres, project_on_fisher
from lessons_lib.checks import Indices, Mask, Matrix, Signs, Vector, check_number, check_option
from lessons_lib.estimator import all_or_nothing, two_classes
from lessons_lib.incremental.history import NOBODY, Batch, History
from lessons_lib.incremental.paper import Model, absorb
from lessons_lib.kernels import KERNELS
from lessons_lib.svm.model import KernelMachine
from lessons_lib.svm.smo import survey
from lessons_lib.svm.solver import FIRST_SET, Solver, spread_sample

CENTRE_SAMPLES = 128  # enough to propose a first working set
FEW_ROWS = 32  # a batch this small often changes nothing, and that is checked first


class IncrementalSVM(KernelMachine):
    """An SVM that learns batch by batch.

    With `exact=True` preselection only proposes the first working set. Every row is stored and
    the KKT conditions decide, so after each batch the model is the one that retraining on all rows
    would give. `exact=False` is the paper's FP-ISVM, which discards rows and can lose accuracy.

    Preselection uses Fisher's rule with a linear kernel and the centres rule otherwise, at
    λ = `lam`. To try another, pass `preselect(X, y) -> mask`, where y is ±1.

    `gamma="scale"` is fixed when the first model is trained, as `gamma_`. `support_` and the
    `Batch` records in `history_` count rows over the whole stream. With `exact=False`,
    `kkt_gap_` speaks only of the rows last trained on.
    """

    # The first `_stored` rows of these arrays are in use, and the rest is room to grow.
    _X: Matrix
    _y: Signs
    _ids: Indices  # row numbers in the stream
    _E: Vector  # the exact method's errors, without b, each right to within `_doubt`
    _doubt: float
    _extremes: tuple[float, float]  # the two errors whose difference is the KKT gap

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
        preselect: Callable[[Matrix, Signs], Mask] | None = None,
    ):
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.lam, self.exact, self.preselect = tol, lam, exact, preselect

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Forget everything and learn one batch, which must hold both classes."""
        with all_or_nothing(self):
            self._start()
            batch = self._learn(X, y, None)
            two_classes(self.classes_)
            self.history_.append(batch)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn one more batch. Until both classes have been seen, rows are only stored."""
        with all_or_nothing(self):
            if not hasattr(self, "history_"):
                self._start()
            self.history_.append(self._learn(X, y, classes))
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

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves the spare room out."""
        state = dict(super().__getstate__())
        return state | {
            k: state[k][: self._stored] for k in ("_X", "_y", "_ids", "_E") if k in state
        }

    def _start(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.history_, self.n_samples_seen_ = History(drops_for_good=not self.exact), 0
        self._settings = self._problem()

    def _problem(self) -> tuple[Any, ...]:
        return self.C, self.kernel, self.gamma, self.degree, self.coef0, self.tol, self.exact

    def _learn(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> Batch:
        """Check a batch, store it and train."""
        self._check_settings()
        check_option("kernel", self.kernel, KERNELS)
        check_number("lam", self.lam, "[0, 1]")
        if self._problem() != self._settings:
            raise ValueError("Only lam and preselect can change between batches. Call fit anew.")
        seen = self.n_samples_seen_
        points, labels = validate_data(self, X, y, dtype=np.float64, order="C", reset=seen == 0)
        if seen == 0:
            self._X, self._y, self._ids, self._stored = points[:0], np.zeros(0), NOBODY, 0
        signs, new = self._code(labels, classes), np.arange(seen, seen + len(points))
        self._X = _extend(self._X, self._stored, points)
        self._y = _extend(self._y, self._stored, signs)
        self._ids = _extend(self._ids, self._stored, new)
        self._stored, self.n_samples_seen_ = self._stored + len(new), seen + len(new)
        return self._train(self._X[: self._stored], self._y[: self._stored], new)

    def _train(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        """Hand the stored rows, of which the last are new, to the method that is due."""
        if self.__sklearn_is_fitted__():
            return self._exact_batch(X, y, new) if self.exact else self._paper_batch(X, y, new)
        if abs(y.sum()) == len(y):
            return Batch(new)
        self._fix_kernel(X)
        if not self.exact:
            return self._paper_batch(X, y, new)
        first = self._select(X, y)
        return self._solve(Solver(self.kernel_, self._centred(X), y, self.C), new, first)

    def _code(self, labels: NDArray[Any], classes: ArrayLike | None) -> Signs:
        """The labels as ±1. `classes_` grows until it holds two."""
        known = getattr(self, "classes_", labels[:0])
        for given in ([] if classes is None else [two_classes(np.asarray(classes))]) + [labels]:
            if strangers := [v for v in dict.fromkeys(given.tolist()) if v not in known.tolist()]:
                if len(known) == 2:
                    raise ValueError(
                        f"Only binary classification is supported. The classes are "
                        f"{known.tolist()}, and {strangers[0]!r} would be a third."
                    )
                if len(known):
                    two_classes(np.array([*known, *strangers], object))  # refuses mixed types
                known = np.concatenate([known, given]) if len(known) else given
                known = known[:1].copy() if (known == known[0]).all() else two_classes(known)
        if self._stored and len(self.classes_) < len(known) and self.classes_[0] == known[1]:
            self._y = -self._y  # the one class stored so far turns out to be the +1
        self.classes_ = known
        return np.where(labels == known[0], -1.0, 1.0)

    def _select(self, X: Matrix, y: Signs) -> Indices:
        """The preselected rows. The exact method takes a few hundred, nearest the midpoint."""
        if abs(y.sum()) == len(y):
            return np.arange(len(y))
        if self.preselect is not None:
            mask = np.asarray(self.preselect(X, y))
            if mask.dtype != bool or mask.shape != y.shape or len(set(y[mask])) < 2:
                raise ValueError(
                    "preselect must return True or False for each row, and keep both classes."
                )
            return np.flatnonzero(mask)[np.sort(spread_sample(y[mask])) if self.exact else ...]
        assert self.kernel_ is not None
        hurry = self.exact and len(y) > FIRST_SET
        if self.kernel == "linear":
            line, rule = project_on_fisher(X, y), "fisher"
        else:
            samples = CENTRE_SAMPLES if hurry else None
            line, rule = project_on_centres(X, y, self.kernel_, samples), "centres"
        rows = np.flatnonzero(boundary_mask(line, y, self.lam, rule))
        if hurry:
            rows = rows[np.argsort(abs(line.position[rows] - line.D / 2))]
            rows = np.concatenate([rows[y[rows] == sign][: FIRST_SET // 2] for sign in (-1, 1)])
        return np.sort(rows)

    def _exact_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        """New rows start at α = 0, where their KKT condition is y·f(x) ≥ 1."""
        old = len(y) - len(new)
        if len(new) <= FEW_ROWS:
            assert self.kernel_ is not None
            support = self._centred(self.support_vectors_)
            E = self.kernel_.apply(self._centred(X[old:]), support, self.dual_coef_[0]) - y[old:]
            low, high = self._extremes
            if np.where(y[old:] > 0, low <= E, high >= E).all():
                self._E = _extend(self._E, old, E)  # neither b nor the gap has moved
                return Batch(new, dropped=new)
        alpha = np.zeros(old)
        alpha[self.support_] = abs(self.dual_coef_[0])
        earlier = alpha, self._E[:old], self._doubt
        return self._solve(Solver(self.kernel_, self._centred(X), y, self.C, earlier), new, None)

    def _solve(self, solver: Solver, new: Indices, first: Indices | None) -> Batch:
        """Let the KKT conditions over every stored row decide, and record who took part."""
        proposed = new[solver.y[new] * (solver.E[new] + solver.b) < 0] if first is None else first
        set_aside = solver.alpha == 0
        set_aside[proposed] = False
        self._accept(solver.solve(self.tol, first))
        self._publish(self._X[: self._stored], solver.y, solver.alpha, solver.b, solver.gap)
        self._E, self._doubt = solver.E, solver.doubt
        self._extremes = survey(solver.y, solver.alpha, solver.E, solver.C)[:2]
        masks = set_aside & solver.raised, solver.trained, solver.alpha
        return Batch(new, proposed, new[set_aside[new]], *map(np.flatnonzero, masks))

    def _paper_batch(self, X: Matrix, y: Signs, new: Indices) -> Batch:
        """The stored rows are T₀ and then the batch. Afterwards only the next T₀ is stored."""
        ids, solvers = self._ids[: len(y)], []

        def train(T: Indices) -> Model:
            kernel, points = self.kernel_, self._centred(X[T])
            solver = Solver(kernel, points, y[T], self.C).solve(self.tol, spread_sample(y[T]))
            self._accept(solver)
            solvers.append((T, solver))
            V = np.flatnonzero(solver.alpha)
            weights = solver.alpha[V] * y[T[V]]
            assert kernel is not None
            return Model(
                T, T[V], lambda Z: kernel.apply(self._centred(Z), points[V], weights) + solver.b
            )

        if self.__sklearn_is_fitted__():
            old = len(y) - len(new)
            M0 = Model(np.arange(old), np.searchsorted(ids, self.support_), self._f)
            T1 = old + self._select(X[old:], y[old:])
            M, E0 = absorb(X, y, M0, T1, train)
            readmitted = np.setdiff1d(E0, M0.V)
        else:
            M0, T1, readmitted = None, self._select(X, y), NOBODY
            M = train(T1)
        if M is not M0:
            solver = solvers[-1][1]
            self._publish(X[M.T], solver.y, solver.alpha, solver.b, solver.gap)
            self.support_ = ids[M.T][self.support_]
        self._X, self._y, self._ids, self._stored = X[M.T], y[M.T], ids[M.T], len(M.T)
        trained = np.unique(np.concatenate([NOBODY, *(T for T, _ in solvers)]))
        dropped, support = np.delete(ids, M.T), np.sort(self.support_)
        return Batch(new, ids[T1], dropped, ids[readmitted], ids[trained], support)


def _extend(store: NDArray[Any], start: int, rows: NDArray[Any]) -> NDArray[Any]:
    """Write rows from `start` on. Spare room keeps a long stream's copying linear."""
    end = start + len(rows)
    if end > len(store) or not store.flags.writeable:
        store, old = np.zeros((2 * end, *rows.shape[1:]), rows.dtype), store
        store[:start] = old[:start]
    store[start:end] = rows
    return store
