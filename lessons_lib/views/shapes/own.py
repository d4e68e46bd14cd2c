"""A reader's own points, given to a widget in place of its example."""

from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs
from lessons_lib.language import tr

MOST_POINTS = 100


def own_points(X: Any, y: Any, most: int = MOST_POINTS) -> tuple[Matrix, Signs]:
    """Points in the plane and their ±1 labels, as floats; or a sentence on why they will not do."""
    if X is None or y is None:
        raise ValueError(tr("X 和 y 要一起给出。", "Give both X and y."))
    points, labels = _finite_numbers(X), _finite_numbers(y)
    if points is None or points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(
            tr(
                "X 须是平面上的点，每个点两个数，如 [[3, 3], [4, 3], [1, 1]]。",
                "X must be points in the plane, two numbers each, as in [[3, 3], [4, 3], [1, 1]].",
            )
        )
    if len(points) > most:
        raise ValueError(
            tr(
                f"这幅图最多画 {most} 个点，X 里有 {len(points)} 个。",
                f"This picture takes at most {most} points, and X has {len(points)}.",
            )
        )
    if labels is None or labels.shape != (len(points),) or (abs(labels) != 1).any():
        raise ValueError(
            tr(
                f"y 须给这 {len(points)} 个点各一个类标记，+1 或 −1。",
                f"y must give each of the {len(points)} points a label, +1 or −1.",
            )
        )
    if len(set(labels.tolist())) < 2:
        raise ValueError(tr("y 里须有 +1 和 −1 两类。", "y must hold both classes, +1 and −1."))
    return points, labels


def _finite_numbers(values: Any) -> Any:
    try:
        array = np.vectorize(_number, otypes=[float])(np.array(values, dtype=object))
    except (TypeError, ValueError, ZeroDivisionError, OverflowError):
        return None
    return array if np.isfinite(array).all() else None


def _number(value: Any) -> float:
    """Text such as "1/3" is read too, as `worked.solve` reads it."""
    return float(Fraction(value) if isinstance(value, str) else value)
