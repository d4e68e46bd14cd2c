"""The dual problem for any number of points, without the whole Gram matrix.

1. Working sets. A round takes the free support vectors and the worst violators of the KKT
   conditions, runs SMO on their block of the Gram matrix, and updates the others' errors E.
2. Shrinking. Points far from violating sleep, and their E is updated once, when they wake.
3. Float32 searches, float64 decides. A large Gaussian problem is solved in float32; then every E
   that rounding could make matter is computed afresh in float64, and the gap is read from those.

As in `loop`, E leaves b out.
"""

from typing import Any, Self

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.fast.dense import resolution, solve_dense
from lessons_lib.fast.gram import ALL, TILE, Gram, PrecomputedGram, Rows
from lessons_lib.fast.loop import MAX_POINTS, kkt_summary
from lessons_lib.fast.passes import gather
from lessons_lib.fast.threads import in_slices, own_threads
from lessons_lib.kernels import Kernel
from lessons_lib.svm.kkt import movable

FIRST_SET = 600  # points in a first working set
NEWCOMERS = 500  # the most that join it in a round to raise their αy, and as many to lower it


class Solver:
    """Minimises the dual over the rows of X, which is the Gram matrix itself if kernel is None.

    C holds each row's bound on α. To carry on from an `earlier` solution, give its α, E and drift.
    Both arrays belong to the first rows; any other row starts at α = 0, and its E is computed.
    No argument is changed.
    """

    _last_block: tuple[Indices, Matrix]

    def __init__(
        self,
        kernel: Kernel | None,
        X: Matrix,
        y: Signs,
        C: Vector,
        earlier: tuple[Vector, Vector, float] | None = None,
    ):
        self.kernel, self.X, self.y = kernel, X, y
        alpha, E, drift = earlier or (y[:0], y[:0], 0.0)
        with np.errstate(all="ignore"):
            self.norms = np.sqrt(abs(kernel.diagonal(X) if kernel else X.diagonal()))  # ‖φ(x)‖
        if not self.norms.max() < 1e75:
            raise ValueError("The kernel's values overflow. Standardise the features.")
        self.hard, self.C = bool(np.isinf(C[0])), C
        if self.hard:  # stop at an α so large that E would drown in rounding
            typical = np.median(self.norms) or self.norms.max() or 1.0
            self.C = np.full(len(y), max(1e12 / typical**2, 2 * alpha.max(initial=0)))
        self._use_gram(np.float32)

        self.alpha = np.concatenate([alpha, np.zeros(len(y) - len(alpha))])
        self.E = np.concatenate([E, -y[len(E) :]])
        self._shift_errors(np.arange(len(E), len(y)), self.alpha * y)
        self.drift = max(drift, self._rounding(ALL, self.alpha))  # the most that an E is off by
        self.b = kkt_summary(*(v[: len(alpha)] for v in (y, alpha, self.E, self.C)))[2]
        self._lots = np.random.default_rng(0)
        self.trained = np.zeros(len(y), bool)  # who has been in a working set
        self.raised = self.alpha > 0  # who has had α > 0 at the end of a round

    def solve(self, tol: float, first: Indices | None = None) -> Self:
        """Set `alpha`, `b` and the KKT `gap`, which is above tol only if the solver gave up.

        Rounding may hide a further `noise` of gap.
        The rows `first`, if given, are the first working set.
        """
        with own_threads():
            if self.gram.dtype is np.float32:
                self._descend(max(0.85 * tol, 1e-4), first)
                if self._verify() <= tol:
                    return self
                self._use_gram(np.float64)
                first = None
            for _ in range(3):  # more than once only when rounding had hidden a violation
                arrived, first = self._descend(max(0.85 * tol, 1e-13), first), None
                if self._verify() <= tol or not arrived:
                    break
            if not arrived and tol < 1e-3 and not self.hard:  # at least get near, on all points
                self._descend(1e-3, None)
                self._verify()
        return self

    def sketch(self, tol: float, first: Indices | None) -> None:
        """Set `alpha` and `b` to about tol, without checking them in float64."""
        with own_threads():
            self._descend(tol, first)
        self._look(ALL)

    def _descend(self, tol: float, working: Indices | None) -> bool:
        """Run rounds until the gap over all points is within tol. Did it get there?"""
        y, alpha = self.y, self.alpha
        awake, asleep = np.arange(len(y)), list[tuple[Indices, Vector]]()
        if working is None and not alpha.any():
            working = spread_sample(y)
        for _ in range(200 + len(y) // 20):
            if working is None:
                gap, slack = self._look(awake)
                while gap <= max(tol, resolution(alpha, self.norms)):
                    if not asleep:
                        return True
                    rows, alpha_then = asleep.pop()  # the last to fall asleep are the nearest
                    self._shift_errors(rows, (alpha - alpha_then) * y)
                    awake = np.sort(np.concatenate([awake, rows]), kind="stable")
                    gap, slack = self._look(awake)
                far = slack > 0.08 + 0.22 * gap
                if np.count_nonzero(far) > max(len(awake) / 5, 200):
                    asleep.append((awake[far], alpha.copy()))
                    awake = awake[~far]
                violators = int(np.count_nonzero(slack < 0))
                working = self._choose(awake, violators)
            else:
                gap, violators = 2.0, len(y)  # as at α = 0
            # While many points have yet to join, an exact answer for this set would be wasted.
            rough = violators > 100 and len(working) < len(y)
            if not self._round(working, awake, 0.95 * max(tol, 0.05 * gap if rough else 0)):
                break
            working = None
        for rows, alpha_then in asleep:
            self._shift_errors(rows, (alpha - alpha_then) * y)
        return False

    def _look(self, rows: Rows) -> tuple[float, Vector]:
        """These rows' gap, and how far each is from violating its KKT condition (0 if free)."""
        y, alpha, E, C = self.y[rows], self.alpha[rows], self.E[rows], self.C[rows]
        low, high, self.b = kkt_summary(y, alpha, E, C)
        wanted = (alpha == 0).view(np.int8) - (alpha == C)  # the sign of y·f(x) - 1
        return high - low, wanted * y * (E + self.b)

    def _choose(self, awake: Indices, violators: int) -> Indices:
        """The free support vectors, and the points that most want αy to rise or to fall."""
        rise, fall = movable(self.y[awake], self.alpha[awake], self.C[awake])
        chosen, E = rise & fall, self.E[awake]
        each = min(int(0.7 * violators) + 25, NEWCOMERS, MAX_POINTS // 8)
        if (excess := np.count_nonzero(chosen) + 2 * each - MAX_POINTS) > 0:
            # Too many are free. Lots decide who sits out: violators alone would zigzag.
            chosen[self._lots.choice(np.flatnonzero(chosen), excess, replace=False)] = False
        elif violators > 2 * each:
            # The worst of very many lie together, and the boundary would swing from one such
            # crowd to another. Give half of the places to points drawn from everywhere.
            chosen[np.random.default_rng(violators).integers(len(awake), size=each)] = True
            each //= 2
        for side, sign in ((rise, 1), (fall, -1)):
            rows = np.flatnonzero(side & ~chosen)
            if len(rows) > each:
                rows = rows[np.argpartition(sign * E[rows], each)[:each]]
            chosen[rows] = True
        return awake[chosen]

    def _round(self, working: Indices, awake: Indices, tol: float) -> bool:
        """Optimise the working set's α, and bring the errors of all who are awake up to date."""
        working, K = self._block(working)
        y, alpha = self.y[working], self.alpha[working]
        arrived = solve_dense(K, y, alpha, self.E[working], self.C[working], tol, self.hard)
        change = np.zeros(len(self.y))
        change[working], self.alpha[working] = (alpha - self.alpha[working]) * y, alpha
        self.E[working] += K @ change[working].astype(K.dtype)
        self._shift_errors(np.delete(awake, np.searchsorted(awake, working)), change)
        self.drift += self._rounding(working, change[working])
        self.trained[working], self.raised[working[alpha > 0]] = True, True
        return arrived

    def _block(self, working: Indices) -> tuple[Indices, Matrix]:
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

        in_slices(copy, m, len(K), TILE)
        self._last_block = working, K
        return working, K

    def _shift_errors(self, rows: Indices, change: Vector) -> None:
        """Add to these rows' E the effect of a change in αy."""
        moved = np.flatnonzero(change != 0)
        if len(rows) and len(moved):
            self.E[rows] += self.gram.times(change[moved], rows, moved)

    def _verify(self) -> float:
        """Compute afresh, in float64, every E that could decide b or the gap. Returns the gap."""
        gap, slack = self._look(ALL)
        near = np.flatnonzero(slack <= 2 * self.drift + abs(gap))
        support = np.flatnonzero(self.alpha > 0)
        weights = self.alpha[support] * self.y[support]
        if self.kernel and self.gram.dtype is np.float32:
            self.E[near] = self.kernel.apply(self.X[near], self.X[support], weights) - self.y[near]
        else:
            self.E[near] = self.gram.times(weights, near, support) - self.y[near]
        low, high, self.b = kkt_summary(self.y, self.alpha, self.E, self.C)
        self.noise = resolution(self.alpha, self.norms)
        self.gap = max(high - low, self.noise)
        return self.gap

    def _rounding(self, rows: Rows, change: Vector) -> float:
        """The most that rounding adds to an E when the α of these rows change by so much."""
        if self.gram.dtype is np.float32:
            return float((self.gram.rounding[rows] * abs(change)).sum())
        return float(1e-15 * self.norms.max() * (self.norms[rows] * abs(change)).sum())

    def _use_gram(self, dtype: type) -> None:
        """Float32 only for a large Gaussian problem, and only if its rounding is small beside E."""
        if self.kernel is None:
            self.gram: Any = PrecomputedGram(self.X)
        elif dtype is np.float32 and self.kernel.name == "rbf" and len(self.y) > FIRST_SET:
            with np.errstate(all="ignore"):
                self.gram = Gram(self.kernel, self.X, self.X, np.float32)
                if not np.sqrt(((self.C * self.gram.rounding) ** 2).sum()) < 0.01:
                    self._use_gram(np.float64)
        else:
            self.gram = Gram(self.kernel, self.X, self.X)
        self._last_block = np.arange(0), np.empty((0, 0), self.gram.dtype)


def spread_sample(y: Signs) -> Indices:
    """A first working set for want of a better: evenly spaced rows of each class."""
    if len(y) <= FIRST_SET:
        return np.arange(len(y))
    classes = np.flatnonzero(y < 0), np.flatnonzero(y > 0)
    return np.concatenate([rows[:: 2 * len(rows) // FIRST_SET + 1] for rows in classes])
