"""Lesson 09: boundary preselection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.answers import close, numbers
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def positions(K: Matrix, y: Signs) -> Vector:
    k1, k2 = K[:, y == -1].mean(axis=1), K[:, y == 1].mean(axis=1)
    A, B, G = k1[y == -1].mean(), k2[y == 1].mean(), k2[y == -1].mean()
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _distance(K: Matrix, y: Signs) -> float:
    """D."""
    weights = np.where(y < 0, -1 / np.sum(y < 0), 1 / np.sum(y > 0))
    return float(np.sqrt(weights @ K @ weights))


def _with_sums(K: Matrix, y: Signs) -> Vector:
    k1, k2 = K[:, y < 0].sum(axis=1), K[:, y > 0].sum(axis=1)
    A, B, G = k1[y < 0].sum(), k2[y > 0].sum(), k2[y < 0].sum()
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _with_diagonals(K: Matrix, y: Signs) -> Vector:
    k1, k2 = K[:, y < 0].mean(axis=1), K[:, y > 0].mean(axis=1)
    A, B, G = K.diagonal()[y < 0].mean(), K.diagonal()[y > 0].mean(), k2[y < 0].mean()
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _to_first_centre(K: Matrix, y: Signs) -> Vector:
    k1 = K[:, y < 0].mean(axis=1)
    return np.sqrt(K.diagonal() - 2 * k1 + k1[y < 0].mean())


def _without_constant(K: Matrix, y: Signs) -> Vector:
    return (K[:, y > 0].mean(axis=1) - K[:, y < 0].mean(axis=1)) / _distance(K, y)


def _pair_judge(truth: tuple[float, float], names: tuple[str, str]) -> Callable[[Any], str]:
    """Say which of two values is right."""

    def judge(answer: Any) -> str:
        given = numbers(answer, 2)
        if given is None:
            return tr("请给出两个数。", "Give two numbers.")
        wrong = [name for name, x, t in zip(names, given, truth, strict=True) if not close(x, t)]
        if len(wrong) == 2:
            return tr("两个数都还不对，看看提示。", "Neither is right yet. Look at the hint.")
        if not wrong:
            return ""
        (right,) = set(names) - set(wrong)
        return tr(f"{right} 对了，{wrong[0]} 还不对。", f"{right} is right, but not {wrong[0]}.")

    return judge


def exercises() -> dict[str, Exercise]:
    sums = tr("A、B、G 是核函数值的平均，不是总和。", "A, B and G are means, not sums.")
    no_2 = tr("d₁² − d₂² + D² 要除以 2D，不是 D。", "Divide d₁² − d₂² + D² by 2D, not by D.")
    line, plane = np.array([[1.0], [3], [5]]), np.array([[0, 0], [1, 0], [0, 2], [2, 1], [3, 3.0]])
    cases = [
        {"K": line @ line.T, "y": np.array([-1.0, -1, 1])},
        {"K": (plane @ plane.T + 1) ** 2, "y": np.array([1.0, -1, 1, -1, -1])},
    ]
    return {
        "09a": Exercise(
            solution=17,
            mistakes={
                tr(
                    "这是把 φ(均值) 当成了中心。中心是各点的像的均值。",
                    "That takes φ(mean) for the centre. A centre is the mean of the images.",
                ): 24,
                sums: 13,
                tr("A 的平均里也有对角线上的两个数。", "A's mean includes the diagonal."): 15,
                tr(
                    "A 要平均四个数，不只是对角线。", "A averages all four, not just the diagonal."
                ): 19,
                tr("2G 是减去的：A + B − 2G。", "2G is subtracted: A + B − 2G."): 37,
                tr("G 前面有系数 2。", "G is counted twice: A + B − 2G."): 22,
                tr("这是输入空间里的距离，没有用到核。", "That is in the input space: use K."): 4,
                tr("这是 D，题目问的是 D²。", "That is D. The question asks for D²."): 17**0.5,
            },
        ),
        "09b": Exercise(
            solution=(5, 12),
            judge=_pair_judge((5, 12), ("d", "h")),
            mistakes={
                tr(
                    "h 对了，d 却是从 m₂ 量起的。它属于第 2 类，所以 d₁ 是互中心距离。",
                    "h is right, but d is from m₂. In class 2, d₁ is the mutual-centre distance.",
                ): (9, 12),
                no_2: (10, 69**0.5),
                tr("d 对了。求 h 要用 d₁，不是 d₂。", "d is right. For h use d₁, not d₂."): (
                    5,
                    200**0.5,
                ),
                tr("d 对了。144 是 h²，还要开方。", "d is right. 144 is h²: take its root."): (
                    5,
                    144,
                ),
            },
        ),
        "09c": Exercise(
            solution=(2, 8),
            judge=_pair_judge((2, 8), ("low", "high")),
            mistakes={
                tr(
                    "这里 D₁ > D₂：左端要从较小的 D₂ 算起，右端从较大的 D₁ 算起。",
                    "Here D₁ > D₂. The low end starts from the smaller, the high from the larger.",
                ): (3, 7),
                tr(
                    "这是 Fisher 规则的带。中心连线规则从 D₁、D₂ 向外扩。",
                    "That is the Fisher rule's band. The centres rule widens from D₁ and D₂.",
                ): (2.5, 7.5),
                tr("这是 λ = 0 时的带。", "That is the band at λ = 0."): (4, 6),
                tr(
                    "每端扩的是它到本侧中心距离的 λ 倍，不是 λD。",
                    "Each end moves λ of the way to its centre, not by λD.",
                ): (-1, 11),
                tr(
                    "左端对了。右端不是乘以 1 + λ，而是加上它到 D 的距离的 λ 倍。",
                    "The low end is right. The high end moves λ of the way to D; it is not scaled.",
                ): (2, 9),
                tr(
                    "D 是第 2 类的中心，不是它最远的点。",
                    "D is the centre of class 2, not its farthest point.",
                ): (2, 10.5),
            },
        ),
        "09d": Exercise(
            solution=positions,
            cases=cases,
            mistakes={
                tr("这是从 m₂ 量起的。位置要从 m₁ 量起。", "That is from m₂. Measure from m₁."): (
                    lambda K, y: positions(K, -y)
                ),
                sums: _with_sums,
                tr(
                    "A、B 像是只平均了对角线。要平均整个块，如 K[y < 0][:, y < 0]。",
                    "A and B seem to average only the diagonal. Take all of K[y < 0][:, y < 0].",
                ): _with_diagonals,
                tr(
                    "这是到 m₁ 的距离 d₁。位置 d 是垂足的坐标，可以是负的。",
                    "That is d₁, the distance to m₁. The position d is the foot's, and has a sign.",
                ): _to_first_centre,
                tr("像是忘了除以 D。", "It looks as if you did not divide by D."): (
                    lambda K, y: positions(K, y) * _distance(K, y)
                ),
                tr("像是除以了 D²。", "It looks as if you divided by D²."): (
                    lambda K, y: positions(K, y) / _distance(K, y)
                ),
                no_2: lambda K, y: 2 * positions(K, y),
                tr(
                    "像是漏了常数 A − G：m₁ 的位置应当是 0。",
                    "It looks as if A − G is missing: m₁ should stand at 0.",
                ): _without_constant,
            },
        ),
    }
