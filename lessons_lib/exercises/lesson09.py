"""Lesson 09: boundary preselection."""

from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.parts import ANY, in_parts

SUMS = Say("A、B、G 是核函数值的平均，不是总和。", "A, B and G are means, not sums.")
NO_2 = Say("d₁² − d₂² + D² 要除以 2D，不是 D。", "Divide d₁² − d₂² + D² by 2D, not by D.")

centres = Exercise("09a", 17)
centres.mistakes = {
    24: Say(
        "这是把 φ(均值) 当成了中心。中心是各点的像的均值。",
        "That takes φ(mean) for the centre. A centre is the mean of the images.",
    ),
    13: SUMS,
    15: Say("A 的平均里也有对角线上的两个数。", "A's mean includes the diagonal."),
    19: Say("A 要平均四个数，不只是对角线。", "A averages all four, not just the diagonal."),
    37: Say("2G 是减去的：A + B − 2G。", "2G is subtracted: A + B − 2G."),
    22: Say("G 前面有系数 2。", "G is counted twice: A + B − 2G."),
    4: Say("这是输入空间里的距离，没有用到核。", "That is in the input space: use K."),
    17**0.5: Say("这是 D，题目问的是 D²。", "That is D. The question asks for D²."),
}

triangle = in_parts("09b", {"d": 5, "h": 12})
triangle.mistakes = {
    (9, 12): Say(
        "h 对了，d 却是从 m₂ 量起的。它属于第 2 类，所以 d₁ 是互中心距离。",
        "h is right, but d is from m₂. In class 2, d₁ is the mutual-centre distance.",
    ),
    (10, ANY): NO_2,
    (5, 200**0.5): Say("d 对了。求 h 要用 d₁，不是 d₂。", "d is right. For h use d₁, not d₂."),
    (5, 144): Say("d 对了。144 是 h²，还要开方。", "d is right. 144 is h²: take its root."),
}

band = in_parts("09c", {"low": 2, "high": 8})
band.mistakes = {
    (3, 7): Say(
        "这里 D₁ > D₂：左端要从较小的 D₂ 算起，右端从较大的 D₁ 算起。",
        "Here D₁ > D₂. The low end starts from the smaller, the high from the larger.",
    ),
    (2.5, 7.5): Say(
        "这是 Fisher 规则的带。中心连线规则从 D₁、D₂ 向外扩。",
        "That is the Fisher rule's band. The centres rule widens from D₁ and D₂.",
    ),
    (4, 6): Say("这是 λ = 0 时的带。", "That is the band at λ = 0."),
    (-1, 11): Say(
        "每端扩的是它到本侧中心距离的 λ 倍，不是 λD。",
        "Each end moves λ of the way to its centre, not by λD.",
    ),
    (2, 9): Say(
        "左端对了。右端不是乘以 1 + λ，而是加上它到 D 的距离的 λ 倍。",
        "The low end is right. The high end moves λ of the way to D; it is not scaled.",
    ),
    (2, 10.5): Say(
        "D 是第 2 类的中心，不是它最远的点。", "D is class 2's centre, not its far end."
    ),
}


def positions(K: Matrix, y: Signs) -> Vector:
    k1, k2 = K[:, y == -1].mean(axis=1), K[:, y == 1].mean(axis=1)
    A, B, G = k1[y == -1].mean(), k2[y == 1].mean(), k2[y == -1].mean()
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _distance(K: Matrix, y: Signs) -> float:
    """D, which is the position of the second centre."""
    return positions(K, y)[y > 0].mean()


def _averaged_by(K: Matrix, y: Signs, mean: Any = np.mean, of_block: Any = np.asarray) -> Vector:
    """`positions` with another `mean`, or with only a part `of_block` counted in A and B."""
    k1, k2 = mean(K[:, y < 0], axis=1), mean(K[:, y > 0], axis=1)
    A, B = (mean(of_block(K[y == label][:, y == label])) for label in (-1, 1))
    G = mean(k2[y < 0])
    return (k2 - k1 + A - G) / np.sqrt(A + B - 2 * G)


def _to_first_centre(K: Matrix, y: Signs) -> Vector:
    k1 = K[:, y < 0].mean(axis=1)
    return np.sqrt(K.diagonal() - 2 * k1 + k1[y < 0].mean())


def _without_constant(K: Matrix, y: Signs) -> Vector:
    return (K[:, y > 0].mean(axis=1) - K[:, y < 0].mean(axis=1)) / _distance(K, y)


in_code = Function("09d", positions)
LINE, PLANE = [[1], [3], [5]], [[0, 0], [1, 0], [0, 2], [2, 1], [3, 3]]
in_code.cases = [
    (np.inner(LINE, LINE), [-1, -1, 1]),
    ((np.inner(PLANE, PLANE) + 1) ** 2, [1, -1, 1, -1, -1]),
]
in_code.mistakes = {
    lambda K, y: positions(K, -y): Say(
        "这是从 m₂ 量起的。位置要从 m₁ 量起。", "That is from m₂. Measure from m₁."
    ),
    lambda K, y: _averaged_by(K, y, mean=np.sum): SUMS,
    lambda K, y: _averaged_by(K, y, of_block=np.diag): Say(
        "A、B 像是只平均了对角线。要平均整个块，如 K[y < 0][:, y < 0]。",
        "A and B seem to average only the diagonal. Take all of K[y < 0][:, y < 0].",
    ),
    _to_first_centre: Say(
        "这是到 m₁ 的距离 d₁。位置 d 是垂足的坐标，可以是负的。",
        "That is d₁, the distance to m₁. The position d is the foot's, and has a sign.",
    ),
    lambda K, y: positions(K, y) * _distance(K, y): Say(
        "像是忘了除以 D。", "It looks as if you did not divide by D."
    ),
    lambda K, y: positions(K, y) / _distance(K, y): Say(
        "像是除以了 D²。", "It looks as if you divided by D²."
    ),
    lambda K, y: 2 * positions(K, y): NO_2,
    _without_constant: Say(
        "像是漏了常数 A − G：m₁ 的位置应当是 0。", "A − G is missing: m₁ should stand at 0."
    ),
}
