"""Lesson 08: Fisher's projection."""

from functools import partial

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import same_direction
from lessons_lib.exercises.checking import Exercise
from lessons_lib.fisher import class_centres, scatter_matrices
from lessons_lib.language import tr


def direction(X: Matrix, y: Signs) -> Vector:
    X1, X2 = X[y == -1], X[y == 1]
    m1, m2 = X1.mean(axis=0), X2.mean(axis=0)
    S_w = (X1 - m1).T @ (X1 - m1) + (X2 - m2).T @ (X2 - m2)
    return np.linalg.solve(S_w, m2 - m1)


def _faulty(fault: str, X: Matrix, y: Signs) -> Vector:
    """Fisher's direction with a wrong matrix in the place of S_w⁻¹."""
    (m1, m2), S_w = class_centres(X, y), scatter_matrices(X, y)[0]
    wrong = {
        "centres": np.eye(len(m1)),
        "no inverse": S_w,
        "backwards": -np.linalg.inv(S_w),
        "n - 1": np.linalg.inv(np.cov(X[y < 0].T) + np.cov(X[y > 0].T)),
        "n": np.linalg.inv(np.cov(X[y < 0].T, ddof=0) + np.cov(X[y > 0].T, ddof=0)),
    }
    return wrong[fault] @ (m2 - m1)


def exercises() -> dict[str, Exercise]:
    divided = {
        "n - 1": tr(
            "像是用了协方差（除以了 n − 1）。离散度只求和，不除以点数。",
            "This looks like covariance (divided by n − 1). Scatter is a plain sum.",
        ),
        "n": tr(
            "像是除以了各类的点数 n。离散度只求和，不取平均。",
            "This looks divided by each class's size n. Scatter is a sum, not a mean.",
        ),
    }
    faults = divided | {
        "centres": tr("这是中心连线 m₂ − m₁，还要左乘 S_w⁻¹。", "That is m₂ − m₁. Apply S_w⁻¹."),
        "no inverse": tr("像是乘了 S_w，而不是它的逆。", "This looks like S_w, not its inverse."),
        "backwards": tr(
            "直线对了，方向反了：请用 m₂ − m₁，让 w 指向第 2 类。",
            "The right line, but backwards. Use m₂ − m₁, so that w points to class 2.",
        ),
    }
    mistakes = {message: partial(_faulty, fault) for fault, message in faults.items()}
    five = np.array([[0, 0], [1, 1], [2, 2], [3, 0], [5, 0.0]]), np.array([-1.0, -1, -1, 1, 1])
    solid = [[0, 0, 1], [1, 2, 0], [2, 1, 3], [1, 1, 1], [4, 0, 2], [5, 3, 2], [3, 1, 0]]
    cases = [
        {"X": five[0], "y": five[1]},
        {"X": np.array(solid, dtype=float), "y": np.array([1.0, 1, 1, 1, -1, -1, -1])},
    ]
    return {
        "08a": Exercise(
            solution=9 / 4,
            mistakes={
                tr("分子 μ₁ − μ₂ 要平方。", "Square μ₁ − μ₂ in the numerator."): 3 / 4,
                tr("分子分母写反了。", "The fraction is upside down."): 4 / 9,
                divided["n - 1"]: 3,
                divided["n"]: 27 / 5,
            },
        ),
        "08b": Exercise(
            solution=(4, -5),
            same=same_direction,
            mistakes={message: wrong(*five) for message, wrong in mistakes.items()},
        ),
        "08c": Exercise(solution=direction, cases=cases, same=same_direction, mistakes=mistakes),
        "08d": Exercise(
            solution=8.5,
            mistakes={
                tr(
                    "m₂ − m₁ 换了单位，S_w 也要跟着换。",
                    "You changed the unit in m₂ − m₁. Change it in S_w too.",
                ): 481,
                tr(
                    "换了单位，最优的 w 也变了，不再是 (4, −5)。",
                    "In the new unit the best w is no longer (4, −5).",
                ): 125**2 / 5650,
            },
        ),
    }
