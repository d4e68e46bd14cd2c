"""Boundary preselection: project the points on a line, and keep a band where the classes meet.

Class 1 is y = -1 and class 2 is y = +1. A position d is measured along the line from class 1's
centre, so the centres stand at 0 and D. Projecting is the costly half; λ only moves the band.

The rules "fisher" and "centres" are the paper's, reconstructed from its prose (docs/paper.md).
The rule "kernel_fisher" is ours.
"""

from typing import Any, NamedTuple

import numpy as np

from lessons_lib.checks import Indices, Mask, Matrix, Signs, Vector, check_option, is_exact
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.kernels import Kernel

RULES = ("centres", "fisher", "kernel_fisher")
ROUNDING = 1e-9  # a point this share of D outside an interval still counts as inside
LANDMARKS = 128


class Projection(NamedTuple):
    """Each point's position along the line and height above it. D = 0 means there is no line."""

    position: Vector
    height: Vector
    D: float


def project_on_fisher(X: Matrix, y: Signs, direction: Any = fisher_direction) -> Projection:
    """Project on the line that runs through class 1's centre in Fisher's direction."""
    w, (m1, m2) = direction(X, y), class_centres(X, y)
    d = (X - m1) @ w
    return Projection(d, np.linalg.norm(X - m1 - np.outer(d, w), axis=1), float((m2 - m1) @ w))


def centre_distances(
    X: Matrix, y: Signs, kernel: Kernel, sample: Mask | bool = True
) -> tuple[Vector, Vector, float]:
    """d₁, d₂ and D in feature space, from kernel values alone; centres are means over `sample`.

    For a point of class 1, d₁ is the paper's self-centre distance and d₂ its mutual-centre
    distance. For class 2 it is the other way round.
    """
    one, two = (y < 0) & sample, (y > 0) & sample
    k1 = kernel.apply(X, X[one], np.ones(one.sum())) / one.sum()  # k₁(x) = φ(x)·m₁
    k2 = kernel.apply(X, X[two], np.ones(two.sum())) / two.sum()  # k₂(x) = φ(x)·m₂
    A, B, G = k1[one].mean(), k2[two].mean(), k2[one].mean()  # m₁·m₁, m₂·m₂, m₁·m₂
    d1 = np.sqrt(np.maximum(kernel.diagonal(X) - 2 * k1 + A, 0))  # ‖φ(x) - m₁‖
    d2 = np.sqrt(np.maximum(kernel.diagonal(X) - 2 * k2 + B, 0))  # ‖φ(x) - m₂‖
    return d1, d2, float(np.sqrt(max(A + B - 2 * G, 0)))


def triangle(d1: Vector, d2: Vector, D: float) -> Projection:
    """Place each point by the law of cosines, from its distances to the two centres."""
    d = (d1**2 - d2**2 + D**2) / (2 * D)
    return Projection(d, np.sqrt((d1**2 - d**2).clip(min=0)), D)


def project_on_centres(
    X: Matrix, y: Signs, kernel: Kernel, max_centre_samples: int | None = None
) -> Projection:
    """The paper's Figure 1: project on the line through the centres of all rows, or of a sample."""
    if kernel.name == "linear":
        X = X - X.mean(axis=0)  # far from the origin, inner products drown the distances
    sample = np.isin(np.arange(len(y)), drawn(y, max_centre_samples or len(y)))
    with np.errstate(over="ignore", invalid="ignore"):
        d1, d2, D = centre_distances(X, y, kernel, sample)
    if not np.isfinite(d1 + d2 + D).all():
        raise ValueError("The kernel's values overflow. Standardise the features.")
    if 1e-14 * abs(kernel.diagonal(X)[sample]).mean() >= D**2:  # no more than rounding
        return Projection(np.zeros(len(y)), d1, 0.0)
    return triangle(d1, d2, D)


def drawn(y: Signs, count: int) -> Indices:
    """All rows, or else `count` at most by lot, half from each class. Every run draws the same."""
    if count >= len(y):
        return np.arange(len(y))
    order = np.random.default_rng(0).permutation(len(y))
    return np.concatenate([order[y[order] == sign][: count // 2] for sign in (-1, 1)])


def landmarks(y: Signs) -> Indices:
    """The few rows whose images span the part of feature space that our rule looks at."""
    return drawn(y, min(LANDMARKS, max(2, len(y) // 5)))


def kernel_fisher_positions(F: Matrix, y: Signs) -> tuple[Vector, Vector]:
    """Positions on Fisher's line for the features F, with the centres at 0 and 1; and its weights.

    Fisher's direction is also that of least squares on the labels, which is quicker to find.
    """
    F = F - F.mean(axis=0)
    S = F.T @ F
    ridge = 1e-5 * (S.diagonal().mean() or 1)
    c = np.linalg.solve(S + ridge * np.eye(len(S)), y.astype(F.dtype) @ F)
    m1, m2 = class_centres(z := F @ c.astype(F.dtype), y)
    return ((z - m1) / (m2 - m1), c / (m2 - m1)) if m2 - m1 > 1e-12 else (0 * z, 0 * c)


def project_on_kernel_fisher(X: Matrix, y: Signs, kernel: Kernel) -> Projection:
    """Project on Fisher's direction in feature space, w = Σ cⱼφ(lⱼ) over the landmarks lⱼ.

    Lengths are in units of D. Heights are above the line through the mean of class 1's landmarks.
    """
    X = X - X.mean(axis=0) if kernel.name == "linear" else X
    L = landmarks(y)
    F, one = kernel(X, X[L]), y[L] < 0
    d, c = kernel_fisher_positions(F, y)
    if not np.isfinite(d).all():
        raise ValueError("The kernel's values overflow. Standardise the features.")
    k1 = F @ one / one.sum()
    squares = (kernel.diagonal(X) - 2 * k1 + k1[L[one]].mean()) * (c @ F[L] @ c)
    along = d - d[L[one]].mean()
    return Projection(d, np.sqrt((squares - along**2).clip(min=0)), float(c.any()))


def project(
    X: Matrix, y: Signs, kernel: Kernel, rule: str, max_centre_samples: int | None = None
) -> Projection:
    """Project on the line that a rule uses."""
    if check_option("rule", rule, RULES) == "centres":
        return project_on_centres(X, y, kernel, max_centre_samples)
    return project_on_fisher(X, y) if rule == "fisher" else project_on_kernel_fisher(X, y, kernel)


def within(d: Vector, low: float, high: float, D: float) -> Mask:
    """low ≤ d ≤ high, allowing for rounding at the ends."""
    spare = 0 if is_exact(d) else ROUNDING * D
    return (low - spare <= d) & (d <= high + spare)


def class_edges(d: Vector, y: Signs, D: float) -> tuple[float, float]:
    """D₁ and D₂: how far each class reaches towards the other, between the centres."""
    between = within(d, 0, D, D)  # 0 ≤ d ≤ D
    return d[between & (y < 0)].max(initial=0), d[between & (y > 0)].min(initial=D)


def centres_band(d: Vector, y: Signs, D: float, lam: float) -> tuple[float, float]:
    """The gap (D₁ ≤ D₂) or the overlap (D₁ > D₂), widened by λ of the way to each centre."""
    low, high = sorted(class_edges(d, y, D))
    return (1 - lam) * low, high + lam * (D - high)


def fisher_band(D: float, lam: float) -> tuple[float, float]:
    """The midpoint, widened by λ of the way to each centre."""
    return (1 - lam) * D / 2, (1 + lam) * D / 2


def band_mask(line: Projection, y: Signs, low: float, high: float) -> Mask:
    """The points in a band. A class with none there keeps its point nearest the midpoint."""
    d, _, D = line
    keep = within(d, low, high, D)
    for members in (y < 0, y > 0):
        if not keep[members].any():
            keep[np.where(members, abs(d - D / 2), np.inf).argmin()] = True
    return keep


def kernel_fisher_mask(line: Projection, y: Signs, lam: float) -> Mask:
    """Our rule: the band, all points on the wrong side, the landmarks, and a share by lot.

    Where classes overlap, the band alone is mostly noise. So the share is 3 times that of the
    points which the line gets wrong or, if it is more, 15 times that of those which are far wrong.
    """
    d, _, D = line
    margin = y * (d - D / 2)
    keep = band_mask(line, y, *fisher_band(D, lam)) | (margin <= 0)
    keep[landmarks(y)] = True
    share = max(3 * np.mean(margin <= 0), 15 * np.mean(margin < -D / 4))
    return keep | (np.random.default_rng(1).random(len(y)) < share)


def boundary_mask(line: Projection, y: Signs, lam: float, rule: str = "centres") -> Mask:
    """The points that a rule keeps at this λ."""
    d, _, D = line
    if check_option("rule", rule, RULES) == "kernel_fisher":
        return kernel_fisher_mask(line, y, lam)
    band = fisher_band(D, lam) if rule == "fisher" else centres_band(d, y, D, lam)
    return band_mask(line, y, *band)
