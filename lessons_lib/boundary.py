"""Boundary preselection: project the points on a line, and keep a band where the classes meet.

Class 1 is y = -1 and class 2 is y = +1. A position d is measured along the line from class 1's
centre, so the centres stand at 0 and D. Projecting is the costly half; λ only moves the band.
The bands are reconstructed from the paper's prose: see docs/paper.md.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags, _safe_indexing

from lessons_lib.checks import (
    Indices,
    Mask,
    Matrix,
    Signs,
    Vector,
    check_count,
    check_number,
    check_option,
)
from lessons_lib.estimator import all_or_nothing, training_data
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.kernels import Kernel, make_kernel

ROUNDING = 1e-9  # a point this share of D outside an interval still counts as inside


class Projection(NamedTuple):
    """Each point's position along the line and height above it. D = 0 means there is no line."""

    position: Vector
    height: Vector
    D: float


def centre_distances(
    X: Matrix, y: Signs, kernel: Kernel, sample: Indices | slice = slice(None)
) -> tuple[Vector, Vector, float]:
    """d₁, d₂ and D in feature space, from kernel values alone; centres are means over `sample`.

    For a point of class 1, d₁ is the paper's self-centre distance and d₂ its mutual-centre
    distance. For class 2 it is the other way round.
    """
    member = np.c_[y < 0, y > 0][sample]
    share = member / member.sum(axis=0)  # 1/n₁, 1/n₂
    k = kernel.apply(X, X[sample], share)  # k₁(x) = φ(x)·m₁, k₂(x) = φ(x)·m₂
    (A, G), (_, B) = share.T @ k[sample]  # m₁·m₁, m₁·m₂, m₂·m₂
    squares = kernel.diagonal(X)[:, None] - 2 * k + [A, B]  # ‖φ(x) - m₁‖², ‖φ(x) - m₂‖²
    d1, d2 = np.sqrt(squares.clip(min=0)).T
    return d1, d2, float(np.sqrt(max(A + B - 2 * G, 0)))


def triangle(d1: Vector, d2: Vector, D: float) -> Projection:
    """Place each point by the law of cosines, from its distances to the two centres."""
    d = (d1**2 - d2**2 + D**2) / (2 * D)
    return Projection(d, np.sqrt((d1**2 - d**2).clip(min=0)), D)


def project_on_centres(
    X: Matrix, y: Signs, kernel: Kernel, max_centre_samples: int | None = None
) -> Projection:
    """Project on the line through the class centres in feature space: the paper's Figure 1.

    Exact centres cost n² kernel values. `max_centre_samples` estimates them from that many points
    at most, half from each class, and the same ones on every run.
    """
    if kernel.name == "linear":
        X = X - X.mean(axis=0)  # far from the origin, inner products drown the distances
    sample: Indices | slice = slice(None)
    if max_centre_samples is not None and max_centre_samples < len(y):
        order = np.random.default_rng(0).permutation(len(y))
        sample = np.concatenate([order[y[order] == g][: max_centre_samples // 2] for g in (-1, 1)])
    with np.errstate(over="ignore", invalid="ignore"):
        d1, d2, D = centre_distances(X, y, kernel, sample)
    if not np.isfinite(d1 + d2 + D).all():
        raise ValueError("The kernel's values overflow. Standardise the features.")
    noise = 1e-14 * abs(kernel.diagonal(X[sample])).mean()  # what rounding alone puts into D²
    if noise >= D**2:
        return Projection(np.zeros(len(y)), d1, 0.0)
    return triangle(d1, d2, D)


def project_on_fisher(X: Matrix, y: Signs) -> Projection:
    """Project on the line that runs through class 1's centre in Fisher's direction."""
    w, (m1, m2) = fisher_direction(X, y), class_centres(X, y)
    d = (X - m1) @ w
    return Projection(d, np.linalg.norm(X - m1 - np.outer(d, w), axis=1), float((m2 - m1) @ w))


def within(d: Vector, low: float, high: float, D: float) -> Mask:
    """low ≤ d ≤ high, allowing for rounding at the ends."""
    return (low - ROUNDING * D <= d) & (d <= high + ROUNDING * D)


def class_edges(d: Vector, y: Signs, D: float) -> tuple[float, float]:
    """D₁ and D₂: how far each class reaches towards the other, between the centres."""
    between = within(d, 0, D, D)  # 0 ≤ d ≤ D
    D1 = d[between & (y < 0)].max(initial=0)
    D2 = d[between & (y > 0)].min(initial=D)
    return float(D1), float(D2)


def centres_band(d: Vector, y: Signs, D: float, lam: float) -> tuple[float, float]:
    """The gap (D₁ ≤ D₂) or the overlap (D₁ > D₂), widened by λ of the way to each centre."""
    low, high = sorted(class_edges(d, y, D))
    return (1 - lam) * low, high + lam * (D - high)


def fisher_band(D: float, lam: float) -> tuple[float, float]:
    """The midpoint, widened by λ of the way to each centre."""
    return (1 - lam) * D / 2, (1 + lam) * D / 2


def boundary_mask(line: Projection, y: Signs, lam: float, rule: str = "centres") -> Mask:
    """The points that a rule keeps at this λ."""
    d, _, D = line
    band = fisher_band(D, lam) if rule == "fisher" else centres_band(d, y, D, lam)
    return band_mask(line, y, *band)


def band_mask(line: Projection, y: Signs, low: float, high: float) -> Mask:
    """The points in a band. A class with none there keeps its point nearest the midpoint."""
    d, _, D = line
    keep = within(d, low, high, D)
    for members in (y < 0, y > 0):
        if not keep[members].any():
            keep[np.where(members, abs(d - D / 2), np.inf).argmin()] = True
    return keep


class BoundarySelector(BaseEstimator):
    """Guess which points may be support vectors, before any SVM is trained.

    `rule` is "centres", in the kernel's feature space, or "fisher", which uses no kernel. `lam`
    is λ in [0, 1]; a larger one keeps a superset. It is a guess: support vectors can be lost.

    After `fit`, `mask_` marks the rows kept. `position_`, `height_` and `centre_distance_` are
    the `Projection`, measured from the centre of `classes_[0]`.
    """

    def __init__(
        self,
        lam: float = 0.5,
        rule: str = "centres",
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        max_centre_samples: int | None = None,
    ) -> None:
        self.lam = lam
        self.rule = rule
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.max_centre_samples = max_centre_samples

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Project the rows and mark those in the band."""
        lam = check_number("lam", self.lam, "[0, 1]")
        rule = check_option("rule", self.rule, ("centres", "fisher"))
        if self.max_centre_samples is not None:
            check_count("max_centre_samples", self.max_centre_samples, least=2)
        with all_or_nothing(self):
            X, y = training_data(self, X, y)
            kernel = make_kernel(self.kernel, self.gamma, self.degree, self.coef0, X)
            if rule == "fisher":
                line = project_on_fisher(X, y)
            else:
                line = project_on_centres(X, y, kernel, self.max_centre_samples)
            self.position_, self.height_, self.centre_distance_ = line
            self.mask_ = boundary_mask(line, y, lam, rule)
        return self

    def fit_resample(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, Any]:
        """The rows of X and y that are kept, in their order and their own container."""
        kept = np.flatnonzero(self.fit(X, y).mask_)
        return _safe_indexing(X, kept), _safe_indexing(y, kept)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
