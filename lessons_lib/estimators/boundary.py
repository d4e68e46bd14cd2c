"""The estimator `BoundarySelector`."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import ClassifierTags, Tags, _safe_indexing

from lessons_lib.boundary import RULES, Projection, boundary_mask, project, project_on_fisher
from lessons_lib.checks import Matrix, Signs, check_count, check_number, check_option
from lessons_lib.estimators.base import all_or_nothing, training_data
from lessons_lib.estimators.fisher import quick_direction
from lessons_lib.estimators.settings import KernelSetting, make_kernel
from lessons_lib.kernels import Kernel


def quick_projection(
    X: Matrix, y: Signs, kernel: Kernel, rule: str, samples: int | None
) -> Projection:
    """The book's `project`, with the quick form of Fisher's direction."""
    if rule == "fisher":
        return project_on_fisher(X, y, quick_direction)
    return project(X, y, kernel, rule, samples)


class BoundarySelector(BaseEstimator):
    """Guess which points may be support vectors, before any SVM is trained.

    `rule` is "centres", in the kernel's feature space, or "fisher", which uses no kernel: both
    are the paper's. "kernel_fisher" is ours. `lam` is λ in [0, 1]; a larger one keeps a superset.
    It is a guess: support vectors can be lost.

    After `fit`, `mask_` marks the rows kept. `position_`, `height_` and `centre_distance_` are
    the `Projection`, measured from the centre of `classes_[0]`.
    """

    def __init__(
        self,
        lam: float = 0.5,
        rule: str = "centres",
        kernel: KernelSetting = "rbf",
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
        rule = check_option("rule", self.rule, RULES)
        if self.max_centre_samples is not None:
            check_count("max_centre_samples", self.max_centre_samples, least=2)
        with all_or_nothing(self):
            X, y = training_data(self, X, y)
            kernel = make_kernel(self.kernel, self.gamma, self.degree, self.coef0, X)
            line = quick_projection(X, y, kernel, rule, self.max_centre_samples)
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
