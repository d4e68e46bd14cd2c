"""The dual's KKT conditions, told by the errors Eᵢ = Σⱼ αⱼyⱼKᵢⱼ + b - yᵢ.

A point whose αy can rise needs E ≥ 0, and one whose αy can fall needs E ≤ 0. Changing b shifts
every E alike, so α is optimal when the KKT gap,

    (largest E where αy can fall) - (smallest E where αy can rise),

is at most 0.
"""

from typing import Any

import numpy as np

from lessons_lib.checks import Signs, Vector


def movable(y: Any, alpha: Any, C: Any) -> tuple[Any, Any]:
    """Whether αy can rise, and whether it can fall: for one point or for an array of them."""
    below, above, plus, minus = alpha < C, alpha > 0, y > 0, y < 0
    return plus & below | minus & above, plus & above | minus & below


def extreme_errors(y: Signs, alpha: Vector, E: Vector, C: Any) -> tuple[float, float]:
    """The smallest E where αy can rise, and the largest where it can fall."""
    rise, fall = movable(y, alpha, C)
    return E[rise].min(initial=np.inf), E[fall].max(initial=-np.inf)


def kkt_gap(y: Signs, alpha: Vector, E: Vector, C: Any) -> float:
    """How far α is from optimal: 0 if some b satisfies every KKT condition."""
    low, high = extreme_errors(y, alpha, E, C)
    return max(high - low, 0)


def offset(y: Signs, alpha: Vector, E: Vector, C: Any) -> float:
    """b, from errors that leave it out: the mean that the free support vectors ask for.

    With none free, any b that puts 0 between the extreme errors will do: this is the middle one.
    """
    free = (alpha > 0) & (alpha < C)
    return -E[free].mean() if free.any() else -sum(extreme_errors(y, alpha, E, C)) / 2
