"""The dual problem for any number of points, without the whole Gram matrix.

1. Working sets. A round takes the free support vectors and the worst violators of the KKT
   conditions, runs SMO on their block of the Gram matrix, and updates the others' errors E.
2. Shrinking. Points far from violating sleep, and their E is updated once, when they wake.
3. Float32 searches, float64 decides. A large Gaussian problem is solved in float32; then every E
   that rounding could make matter is computed afresh in float64, and the gap is read from those.

As in `smo`, E leaves b out.
"""

import numpy as np

from lessons_lib.checks import Indices, Mask, Matrix, Signs, Vector
from lessons_lib.kernels import ALL, TILE, Gram, Kernel, PrecomputedGram, Rows
from lessons_lib.speed import gather, own_threads, share
from lessons_lib.svm.dense import solve_dense
from lessons_lib.svm.smo import MAX_POINTS, extremes, movable, offset

FIRST_SET = 600  # points in a first working set
NEWCOMERS = 500  # the most that join it in a round, of those whose αy would rise, and would fall
HARD_MARGIN = 1e12  # stands for C = inf, in units of 1 / K(x, x): a larger α drowns E in rounding


class Solver:
    """Minimises the dual over the rows of X, which is the Gram matrix itself if kernel is None.

    To carry on from an earlier solution, give its `alpha`, `E` and `doubt`. They belong to the
    first rows, and the other rows start at α = 0. No argument is changed.
    """

    def __init__(
        self,
        kernel: Kernel | None,
        X: Matrix,
        y: Signs,
        C: float,
        earlier: tuple[Vector, Vector, float] | None = None,
    ):
        self.kernel, self.X, self.y = kernel, X, y
        with np.errstate(all="ignore"):
            self.largest = abs(X.diagonal() if kernel is None else kernel.diagonal(X)).max() or 1.0
        if not self.largest < 1e150:
            raise ValueError("The kernel's values overflow. Standardise the features.")
        self.hard, self.C = np.isinf(C), HARD_MARGIN / self.largest if np.isinf(C) else C
        self.gram = self._fastest_gram()
        self._last_block = np.arange(0), np.empty((0, 0), self.gram.dtype)

        alpha, E, self.doubt = earlier or (y[:0], y[:0], 0.0)  # doubt: the most an E may be off by
        self.alpha, self.E = np.r_[alpha, np.zeros(len(y) - len(E))], np.r_[E, -y[len(E) :]]
        self._shift_errors(slice(len(E), None), self.alpha * y)
        self.doubt = max(self.doubt, self._rounding(ALL, self.alpha))
        self.trained = np.zeros(len(y), bool)  # who has been in a working set
        self.raised = self.alpha > 0  # who has had α > 0 at the end of a round

    def solve(self, tol: float, first: Indices | None = None) -> "Solver":
        """Set `alpha`, `b` and the KKT `gap`, which is above tol only if the solver gave up.

        A start from α = 0 takes the rows `first` as its first working set.
        """
        with own_threads():
            if self.gram.dtype is np.float32:
                self._descend(max(0.8 * tol, 1e-4), first)
                first = None
                self._verify()
                if self.gap <= tol:
                    return self
                self.gram = self._gram(ALL, ALL)
                self._last_block = np.arange(0), np.empty((0, 0))
            for _ in range(3):
                arrived, first = self._descend(0.9 * tol, first), None
                self._verify()
                if self.gap <= tol or not arrived:
                    break
        return self

    def slack(self, rows: Rows = ALL) -> Vector:
        """How far each y·f(x) is on the side of 1 that its α asks for. Below 0 is a violation."""
        y, alpha, E = self.y[rows], self.alpha[rows], self.E[rows]
        margin = y * (E + offset(y, alpha, E, self.C))  # y·f(x) - 1
        return np.where(alpha == 0, margin, np.where(alpha == self.C, -margin, -abs(margin)))

    def _descend(self, tol: float, working: Indices | None) -> bool:
        """Run rounds until the gap over all points is within tol. Did it get there?"""
        y, alpha = self.y, self.alpha
        awake, asleep = np.arange(len(y)), list[tuple[Indices, Vector]]()
        for _ in range(200 + len(y) // 20):
            while (gap := self._gap(awake)) <= tol:
                if not asleep:
                    return True
                rows, alpha_then = asleep.pop()  # the last to fall asleep are the nearest
                self._shift_errors(rows, (alpha - alpha_then) * y)
                awake = np.sort(np.r_[awake, rows], kind="stable")
            slack = self.slack(awake)
            far = slack > 0.15 + 0.2 * gap
            if far.sum() > max(len(awake) / 5, 200):
                asleep.append((awake[far], alpha.copy()))
                awake, slack = awake[~far], slack[~far]
            violators = np.count_nonzero((slack < 0) & ~self._free(awake))
            if working is None:
                working = self._choose(awake, violators)
            # While many points have yet to join, an exact answer for this set would be wasted.
            rough = violators > 20 and len(working) < len(y)
            arrived = self._round(working, awake, 0.9 * max(tol, 0.05 * gap if rough else 0))
            if not arrived or self.hard and alpha.max() == self.C:
                break
            working = None
        for rows, alpha_then in asleep:
            self._shift_errors(rows, (alpha - alpha_then) * y)
        return False

    def _choose(self, awake: Indices, violators: int) -> Indices:
        """The free support vectors, and the points that most want αy to rise or to fall."""
        rise, fall = movable(self.y[awake], self.alpha[awake], self.C)
        chosen, each = rise & fall, min(int(0.7 * violators) + 25, NEWCOMERS)
        if chosen.sum() + 2 * each > MAX_POINTS:  # too many are free: they compete like the rest
            chosen, each = np.zeros_like(chosen), MAX_POINTS // 4
        for side, E in ((rise, self.E[awake]), (fall, -self.E[awake])):
            rows = np.flatnonzero(side & ~chosen)
            chosen[rows[np.argpartition(E[rows], each)[:each]] if len(rows) > each else rows] = True
        return awake[chosen]

    def _round(self, working: Indices, awake: Indices, tol: float) -> bool:
        """Optimise the working set's α, and bring the errors of all who are awake up to date."""
        working, K = self._block(working)
        y, alpha = self.y[working], self.alpha[working]
        arrived = solve_dense(K, y, alpha, self.E[working], self.C, tol)
        change = np.zeros(len(self.y))
        change[working], self.alpha[working] = (alpha - self.alpha[working]) * y, alpha
        self.E[working] += K @ change[working].astype(K.dtype)
        self._shift_errors(np.delete(awake, np.searchsorted(awake, working)), change)
        self.doubt += self._rounding(working, change[working])
        self.trained[working], self.raised[working[alpha > 0]] = True, True
        return arrived

    def _block(self, working: Indices) -> tuple[Indices, Mask, Matrix]:
        """The working set, reordered, and its Gram matrix. The last round's is the cache."""
        before, K_before = self._last_block
        joining = np.zeros(len(self.y), bool)
        joining[working] = True
        kept = np.flatnonzero(joining[before])
        joining[before] = False
        working, m = np.concatenate([before[kept], np.flatnonzero(joining)]), len(kept)
        K = np.empty((len(working), len(working)), K_before.dtype)
        self.gram.block(working[m:], working, out=K[m:])

        def copy(part: slice) -> None:
            gather(K_before, kept[part], kept, K[part])
            K[part, m:] = K[m:, part].T

        share(copy, m, len(K), TILE)
        self._last_block = working, K
        return working, K

    def _shift_errors(self, rows: Rows, change: Vector) -> None:
        """Add to these rows' E the effect of a change in αy."""
        moved = np.flatnonzero(change != 0)
        if len(moved) and len(self.E[rows]):
            self.E[rows] += self.gram.times(change[moved], rows, moved)

    def _verify(self) -> None:
        """Compute afresh, in float64, every E that could decide b or the gap."""
        near = np.flatnonzero(self.slack() <= 2 * self.doubt + abs(self._gap(ALL)))
        support = np.flatnonzero(self.alpha)
        self.E[near] = (
            self._gram(near, support).times((self.alpha * self.y)[support]) - self.y[near]
        )
        self.b, self.gap = offset(self.y, self.alpha, self.E, self.C), max(self._gap(ALL), 0.0)

    def _free(self, rows: Rows) -> Mask:
        return (self.alpha[rows] > 0) & (self.alpha[rows] < self.C)

    def _gap(self, rows: Rows) -> float:
        low, high = extremes(self.y[rows], self.alpha[rows], self.E[rows], self.C)
        return high - low

    def _rounding(self, rows: Rows, change: Vector) -> float:
        """The most that rounding adds to an E when the α of these rows change by so much."""
        if self.gram.dtype is np.float32:
            return float(self.gram.rounding[rows] @ abs(change))
        return float(1e-15 * self.largest * abs(change).sum())

    def _gram(self, rows: Rows, columns: Rows) -> Gram:
        if self.kernel is None:
            return PrecomputedGram(self.X, rows, columns)
        X = self.X[rows]
        return Gram(self.kernel, X, X if columns is rows else self.X[columns])

    def _fastest_gram(self) -> Gram:
        """Float32 if the problem is large and Gaussian, and its rounding is small beside E."""
        if self.kernel and self.kernel.name == "rbf" and len(self.y) > FIRST_SET:
            with np.errstate(all="ignore"):
                gram = Gram(self.kernel, self.X, self.X, np.float32)
                if self.C * np.linalg.norm(gram.rounding) < 0.01:
                    return gram
        return self._gram(ALL, ALL)


def spread_sample(y: Signs) -> Indices:
    """A first working set for want of a better: evenly spaced rows of each class."""
    if len(y) <= FIRST_SET:
        return np.arange(len(y))
    classes = np.flatnonzero(y < 0), np.flatnonzero(y > 0)
    return np.concatenate([rows[:: 2 * len(rows) // FIRST_SET + 1] for rows in classes])
