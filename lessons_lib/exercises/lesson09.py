"""Lesson 09: boundary preselection."""

from functools import partial

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


def positions(K: Matrix, y: Signs) -> Vector:
    k1, k2 = K[:, y == -1].mean(axis=1), K[:, y == 1].mean(axis=1)
    A, B, G = k1[y == -1].mean(), k2[y == 1].mean(), k2[y == -1].mean()
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _scaled(power: float, K: Matrix, y: Signs) -> Vector:
    """The positions, off by a power of D."""
    d = positions(K, y)
    return d * d[y > 0].mean() ** power


def _from_m1_omitted(K: Matrix, y: Signs) -> Vector:
    d = positions(K, y)
    return (K[:, y > 0].mean(axis=1) - K[:, y < 0].mean(axis=1)) / d[y > 0].mean()


def exercises() -> dict[str, Exercise]:
    from_m2 = tr("这是从 m₂ 量起的。位置要从 m₁ 量起。", "That is measured from m₂. Start at m₁.")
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
                tr("A、B、G 是核函数值的平均，不是总和。", "A, B and G are means, not sums."): 13,
                tr("G 前面有系数 2。", "G is counted twice: A + B − 2G."): 22,
                tr("这是输入空间里的距离，没有用到核。", "That is in the input space: use K."): 4,
                tr("这是 D，题目问的是 D²。", "That is D. The question asks for D²."): 17**0.5,
            },
        ),
        "09b": Exercise(
            solution=(5, 12),
            mistakes={
                from_m2: (9, 12),
                tr("分母是 2D，不是 D。", "Divide by 2D, not by D."): (10, 69**0.5),
                tr("144 是 h²，还要开方。", "144 is h². Take its root."): (5, 144),
            },
        ),
        "09c": Exercise(
            solution=(2, 8),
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
            },
        ),
        "09d": Exercise(
            solution=positions,
            cases=cases,
            mistakes={
                from_m2: lambda K, y: positions(K, -y),
                tr("像是忘了除以 D。", "It looks as if you did not divide by D."): partial(
                    _scaled, 1
                ),
                tr("像是除以了 D²。", "It looks as if you divided by D²."): partial(_scaled, -1),
                tr(
                    "像是漏了常数 A − G：m₁ 的位置应当是 0。",
                    "It looks as if A − G is missing: m₁ should stand at 0.",
                ): _from_m1_omitted,
            },
        ),
    }
