"""Lesson 08: Fisher's projection."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import same_direction
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function, arguments
from lessons_lib.fisher import scatter_matrices
from lessons_lib.language import tr

FIVE = [[0, 0], [1, 1], [2, 2], [3, 0], [5, 0]], [-1, -1, -1, 1, 1]
COVARIANCE = Say(
    "像是用了协方差（除以了 n − 1）。离散度只求和，不除以点数。",
    "This looks like covariance (divided by n − 1). Scatter is a plain sum.",
)
MEAN = Say(
    "像是除以了各类的点数 n。离散度只求和，不取平均。",
    "This looks divided by each class's size n. Scatter is a sum, not a mean.",
)

criterion = Exercise("08a", 9 / 4)
criterion.mistakes = {
    3 / 4: Say("分子 μ₁ − μ₂ 要平方。", "Square μ₁ − μ₂ in the numerator."),
    4 / 9: Say("分子分母写反了。", "The fraction is upside down."),
    9 / 2: Say("分母是两类的 s² 之和。", "The denominator adds the s² of both classes."),
    9 / 8: Say("平方和已经是 s²，不必再平方。", "A sum of squares is s² already."),
    3: COVARIANCE,
    27 / 5: MEAN,
}


def direction(X: Matrix, y: Signs) -> Vector:
    X1, X2 = X[y == -1], X[y == 1]
    m1, m2 = X1.mean(axis=0), X2.mean(axis=0)
    S_w = (X1 - m1).T @ (X1 - m1) + (X2 - m2).T @ (X2 - m2)
    return np.linalg.solve(S_w, m2 - m1)


def _within(X: Matrix, y: Signs) -> Matrix:
    return scatter_matrices(X, y)[0]


def _between(X: Matrix, y: Signs) -> Vector:
    return X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)


def _with_covariances(X: Matrix, y: Signs, ddof: int) -> Any:
    added = np.cov(X[y < 0].T, ddof=ddof) + np.cov(X[y > 0].T, ddof=ddof)
    return np.linalg.solve(added, _between(X, y))


WRONG_DIRECTIONS: dict[Callable[..., Any], Say] = {
    partial(_with_covariances, ddof=1): COVARIANCE,
    partial(_with_covariances, ddof=0): MEAN,
    _between: Say("这是中心连线 m₂ − m₁，还要左乘 S_w⁻¹。", "That is m₂ − m₁. Apply S_w⁻¹."),
    lambda X, y: _within(X, y) @ _between(X, y): Say(
        "像是乘了 S_w，而不是它的逆。", "This looks like S_w, not its inverse."
    ),
    lambda X, y: np.linalg.solve(X.T @ X, _between(X, y)): Say(
        "求 S_w 之前，每个点要先减去本类的中心。",
        "For S_w, first take from each point the centre of its class.",
    ),
    lambda X, y: _between(X, y) / _within(X, y).diagonal(): Say(
        "像是只用了 S_w 的对角线。非对角的元素也要算。",
        "This uses only the diagonal of S_w. The other entries count too.",
    ),
    lambda X, y: -direction(X, y): Say(
        "直线对了，方向反了：请用 m₂ − m₁，让 w 指向第 2 类。",
        "The right line, but backwards. Use m₂ − m₁, so that w points to class 2.",
    ),
}

# Any length will do, and a unit vector may be rounded to two decimals.
by_hand = Exercise("08b", (4, -5), same=partial(same_direction, within=0.01))
by_hand.mistakes = {tuple(wrong(*arguments(FIVE))): say for wrong, say in WRONG_DIRECTIONS.items()}
by_hand.judge = lambda w: tr(
    "还不对。代回去验算：S_w w 应当是 m₂ − m₁ 的正数倍。若确实如此，再查 S_w 的四个元素。",
    "Not yet. S_w w should be a positive multiple of m₂ − m₁. If it is, check S_w's entries.",
)

in_code = Function("08c", direction, same=same_direction)
SOLID = [[0, 0, 1], [1, 2, 0], [2, 1, 3], [1, 1, 1], [4, 0, 2], [5, 3, 2], [3, 1, 0]]
in_code.cases = [FIVE, (SOLID, [1, 1, 1, 1, -1, -1, -1])]
in_code.mistakes = WRONG_DIRECTIONS | {
    lambda X, y: np.linalg.inv(_within(X, y)) * _between(X, y): Say(
        "* 是逐个元素相乘，矩阵乘法要用 @。", "* works entry by entry. Use @."
    )
}

new_unit = Exercise("08d", 8.5, proof=True)
new_unit.mistakes = {
    481: Say("m₂ − m₁ 换了单位，S_w 也要跟着换。", "m₂ − m₁ has the new unit. S_w needs it too."),
    850: Say(
        "J 是两个平方量之比：换单位时，分母也跟着变。",
        "J is a ratio of two squares: a new unit changes the denominator too.",
    ),
    125**2 / 5650: Say(
        "换了单位，最优的 w 也变了，不再是 (4, −5)。", "In the new unit the best w is not (4, −5)."
    ),
}
