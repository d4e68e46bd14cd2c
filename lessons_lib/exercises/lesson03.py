"""Lesson 03: the maximum margin."""

import numpy as np
from numpy.linalg import norm

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.lesson01 import NO_B, SQUARED, WITH_B
from lessons_lib.exercises.lines import widest_line
from lessons_lib.exercises.parts import ANY, in_parts

NO_Y = Say("像是忘了乘以 y。", "It looks as if the factor y was left out.")
LARGEST = Say("数据集的间隔取各点中最小的。", "A data set's margin is the least of its points'.")
BOTH_SIDES = Say("几何间隔只量一侧，不用乘 2。", "The geometric margin is to one side. Drop the 2.")
FUNCTIONAL = Say("几何间隔是函数间隔除以 ‖w‖。", "Divide the functional margin by ‖w‖.")

margins = in_parts("03a", {"functional": 4, "geometric": 0.8})
margins.mistakes = {
    (13, ANY): LARGEST,
    (4, 0.16): SQUARED,
    (-4, ANY): NO_Y,
    (4, 4 / norm([3, 4, 11])): WITH_B,
    (-7, ANY): NO_B,
    (4, 1.6): BOTH_SIDES,
    (4, 4): FUNCTIONAL,
    (0.8, 4): Say("顺序反了：先写函数间隔。", "Give the functional margin first."),
    (10, ANY): Say("x₃ 也要算，它离直线最近。", "Count x₃ too: it is the nearest."),
}

by_hand = widest_line("03b", (0.4, 0.8, -1.4), [(2, 2), (4, 2), (1, 0)], [1, 1, -1])
by_hand.mistakes = {
    (0.2, 0.4, -0.7): Say(
        "两条间隔边界的分数相差 2，不是 1。", "The two boundaries' scores differ by 2, not by 1."
    ),
    (0, 1, -1): Say(
        "这组解让三个约束都取等号。约束是不等式，x₂ 不必在间隔边界上。",
        "This makes all three constraints equalities. x₂ need not be on a boundary.",
    ),
}


def geometric_margin(X: Matrix, y: Signs, w: Vector, b: float) -> float:
    functional = y * (X @ w + b)
    return functional.min() / np.linalg.norm(w)


in_code = Function("03c", geometric_margin)
in_code.cases = [
    ([[0], [3]], [-1, 1], [2], -2.0),
    ([[0], [3]], [-1, 1], [2], 1.0),
    ([[0], [2], [3]], [1, -1, 1], [2], -5.0),
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1], [3, 4], -11.0),
    ([[1, 0, 2], [0, 3, 1], [2, 2, 2]], [1, -1, 1], [2, -1, 2], -2.0),
]
in_code.mistakes = {
    lambda X, y, w, b: min(y * (X @ w + b)): FUNCTIONAL,
    lambda X, y, w, b: min(y * (X @ w + b)) / (w @ w): SQUARED,
    lambda X, y, w, b: min(y * (X @ w + b)) / norm([*w, b]): WITH_B,
    lambda X, y, w, b: min(y * (X @ w)) / norm(w): NO_B,
    lambda X, y, w, b: min(X @ w + b) / norm(w): NO_Y,
    lambda X, y, w, b: max(y * (X @ w + b)) / norm(w): LARGEST,
    lambda X, y, w, b: 2 * geometric_margin(X, y, w, b): BOTH_SIDES,
    lambda X, y, w, b: min(abs(X @ w + b)) / norm(w): Say(
        "像是用了绝对值。误分类点的间隔应为负数，请改成乘以 y。",
        "This looks like |w·x + b|. Multiply by y, so that a mistake is negative.",
    ),
    lambda X, y, w, b: y * (X @ w + b) / norm(w): Say(
        "这是每个点的间隔，还要取最小值。", "That is every point's margin. Take the least."
    ),
    lambda X, y, w, b: 1 / norm(w): Say(
        "函数间隔为 1 时，γ 才等于 1/‖w‖。", "γ is 1/‖w‖ only if the functional margin is 1."
    ),
}

millimetres = widest_line("03d", (0.05, 0.05, -2), [(30, 30), (40, 30), (10, 10)], [1, 1, -1])
millimetres.mistakes = {
    (5, 5, -2): Say("间隔变宽了，w 应当变短。", "A wider street needs a shorter w."),
    (0.05, 0.05, -0.2): Say("w·x 没有变，b 也就不用变。", "w·x is unchanged, so b is too."),
    (0.5, 0.5, -2): Say(
        "这是原来的解。w 不变，w·x 就成了 10 倍。",
        "That is the old solution. With the same w, w·x is ten times as large.",
    ),
}
