"""Lesson 06: kernels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix
from lessons_lib.exercises.answers import close, flat, numbers
from lessons_lib.exercises.checking import Exercise
from lessons_lib.kernels import squared_distances
from lessons_lib.language import tr

NEIGHBOURS = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]])


def quadratic_map(X: Matrix) -> Matrix:
    x1, x2 = X.T
    r = np.sqrt(2)
    return np.c_[x1**2, r * x1 * x2, x2**2, r * x1, r * x2, np.ones(len(X))]


def gaussian_kernel(X: Matrix, Z: Matrix, sigma: float) -> Matrix:
    K = np.zeros((len(X), len(Z)))
    for i in range(len(X)):
        for j in range(len(Z)):
            squared = np.sum((X[i] - Z[j]) ** 2)  # ‖x - z‖²
            K[i, j] = np.exp(-squared / (2 * sigma**2))
    return K


def _of_distances(entry: Callable[[Matrix, float], Matrix]) -> Callable[..., Matrix]:
    """The function whose entries are entry(‖x - z‖, σ)."""
    return lambda X, Z, sigma: entry(np.sqrt(squared_distances(X, Z)), sigma)


def _squares_the_sum(X: Matrix, Z: Matrix, sigma: float) -> Matrix:
    return gaussian_kernel(X.sum(axis=1), Z.sum(axis=1), sigma)


def _shape(table: Any) -> tuple[int, ...] | None:
    try:
        return np.shape(table)
    except ValueError:  # its rows differ in length
        return None


def _same_table(table: Any, other: Any) -> bool:
    return _shape(table) == _shape(other) and close(table, other)


def _is_gaussian(K: Any, X: Matrix, Z: Matrix, sigma: float) -> str:
    truth, values = gaussian_kernel(X, Z, sigma), numbers(K, len(X) * len(Z))
    if values is None or _shape(K) != truth.shape:
        return tr(
            f"应返回一张 {len(X)} 行、{len(Z)} 列的数表。",
            f"Return a table of numbers, {len(X)} by {len(Z)}.",
        )
    for (i, j), value in np.ndenumerate(values.reshape(truth.shape)):
        if not close(value, truth[i, j]):
            right = f"{truth[i, j]:.4g}"
            return f"K[{i}, {j}] = {value:.4g}" + tr(
                f"，应为 {right}。", f", and should be {right}."
            )
    return ""


def _kernel_exercise() -> Exercise:
    cases = [
        {"X": np.array(X, dtype=float), "Z": np.array(Z, dtype=float), "sigma": sigma}
        for X, Z, sigma in [
            ([[0]], [[2]], 1.0),
            ([[1, 2]], [[3, 1]], 3.0),
            ([[0, 0], [1, 0]], [[1, 1], [0, 2]], 1.5),
            ([[0, 1, 2], [1, 0, 1]], [[0, 1, 2], [1, 1, 1], [2, 0, 0]], 2.0),
        ]
    ]
    mistakes = {
        tr("σ 在分母里，像是把它当成了 γ。", "σ goes in the denominator: it is not γ."): (
            _of_distances(lambda d, sigma: np.exp(-sigma * d**2))
        ),
        tr("分母是 2σ²，漏了 2。", "The 2 of 2σ² is missing."): (
            _of_distances(lambda d, sigma: np.exp(-(d**2) / sigma**2))
        ),
        tr("分母要加括号：/ (2 * sigma**2)。", "Bracket the denominator: / (2 * sigma**2)."): (
            _of_distances(lambda d, sigma: np.exp(-(d**2) / 2 * sigma**2))
        ),
        tr("σ 要平方。", "Square σ."): (
            _of_distances(lambda d, sigma: np.exp(-(d**2) / (2 * sigma)))
        ),
        tr("距离要平方。", "Square the distance."): (
            _of_distances(lambda d, sigma: np.exp(-d / (2 * sigma**2)))
        ),
        tr("指数里漏了负号：K 不会超过 1。", "The exponent needs its minus."): (
            _of_distances(lambda d, sigma: np.exp(d**2 / (2 * sigma**2)))
        ),
        tr("各坐标的差要先平方，再求和。", "Square each difference first, then add."): (
            _squares_the_sum
        ),
        tr("行列反了：每行是 X 的一个点。", "It is transposed: a row is a point of X."): (
            lambda X, Z, sigma: gaussian_kernel(Z, X, sigma)
        ),
        tr("没有用到 Z：第二个点要从 Z 里取。", "Z is unused. Take the second point from it."): (
            lambda X, Z, sigma: gaussian_kernel(X, X, sigma)
        ),
    }
    return Exercise(gaussian_kernel, mistakes, cases, same=_same_table, judge=_is_gaussian)


def _misweighted(weights: list[float], X: Matrix) -> Matrix:
    return quadratic_map(X) * weights


def _inner_products(features: Any) -> Any:
    """The Gram matrix of a table of features, or None if it is no such table."""
    try:
        table = np.array(features, dtype=float)
    except (TypeError, ValueError):
        return None
    return table @ table.T if table.ndim == 2 and (abs(table) < 1e100).all() else None


def _same_kernel(features: Any, other: Any) -> bool:
    return close(_inner_products(features), _inner_products(other))


def _gives_the_kernel(features: Any, X: Matrix) -> str:
    """Many maps are right, so only their inner products are judged."""
    G, K = _inner_products(features), (X @ X.T + 1) ** 2
    if G is None or len(G) != len(X):
        return tr(
            "应返回一张数表，每个点一行。可以用 np.c_[…] 把各列拼起来。",
            "Return a table of numbers, one row a point. np.c_[…] sets columns side by side.",
        )
    if np.allclose(G, K, rtol=5e-3, atol=5e-3):
        return ""
    i, j = np.unravel_index(abs(G - K).argmax(), G.shape)
    found = f"φ(X[{i}])·φ(X[{j}]) = {G[i, j]:.4g}"
    return found + tr(f"，应为 {K[i, j]:.4g}。", f", and should be {K[i, j]:.4g}.")


def _is_witness(answer: Any) -> str:
    c = numbers(answer, 3)
    if c is None:
        return tr("请给出三个数。", "Give three numbers.")
    value = c @ NEIGHBOURS @ c
    if value < 0:
        return ""
    return tr(f"cᵀGc = {value:.4g}，不是负数。", f"cᵀGc = {value:.4g}, which is not negative.")


def _same_but_for_signs(answer: Any, truth: Any) -> bool:
    return close([abs(x) if isinstance(x, float) else x for x in flat(answer)], truth)


def exercises() -> dict[str, Exercise]:
    half = 0.5**0.5
    return {
        "06a": Exercise(
            solution=np.exp(-5 / 18),
            mistakes={
                tr(
                    "太小了。σ 在分母里，像是把它当成了 γ = 1/(2σ²)。",
                    "Far too small. σ goes in the denominator: it is not γ = 1/(2σ²).",
                ): np.exp(-15),
                tr("分母是 2σ²，漏了 2。", "The 2 of 2σ² is missing."): np.exp(-5 / 9),
                tr("分母是 2σ²，不是 (2σ)²。", "Divide by 2σ², not by (2σ)²."): np.exp(-5 / 36),
                tr("指数里漏了负号：K 不会超过 1。", "The exponent needs its minus."): np.exp(
                    5 / 18
                ),
                tr("σ 要平方。", "Square σ."): np.exp(-5 / 6),
                tr("距离要平方。", "Square the distance."): np.exp(-(5**0.5) / 18),
            },
        ),
        "06b": Exercise(
            solution=quadratic_map,
            cases=[
                {"X": np.array(X, dtype=float)}
                for X in (
                    [[0, 0]],
                    [[1, 0]],
                    [[1, 1]],
                    [[1, 2], [3, 1], [-2, 0.5], [0, -1], [2, -3], [-1, -1], [4, 2]],
                )
            ],
            same=_same_kernel,
            judge=_gives_the_kernel,
            mistakes={
                tr("像是漏掉了系数 √2。", "It looks as if the factors √2 are missing."): (
                    partial(_misweighted, [1, half, 1, half, half, 1])
                ),
                tr("系数应是 √2：内积会把它乘两次。", "Use √2 for 2: the product has it twice."): (
                    partial(_misweighted, [1, 1 / half, 1, 1 / half, 1 / half, 1])
                ),
                tr("像是漏掉了常数坐标 1。", "It looks as if the constant 1 is missing."): (
                    partial(_misweighted, [1, 1, 1, 1, 1, 0])
                ),
                tr("一次项来自 2x·z，也要乘 √2。", "The terms from 2x·z need a √2 as well."): (
                    partial(_misweighted, [1, 1, 1, half, half, 1])
                ),
                tr("像是漏掉了交叉项 x⁽¹⁾x⁽²⁾。", "The cross term x⁽¹⁾x⁽²⁾ seems to be missing."): (
                    partial(_misweighted, [1, 0, 1, 1, 1, 1])
                ),
                tr("这是 (x·z)² 的映射，还缺低次项。", "That maps (x·z)². Add the lower terms."): (
                    partial(_misweighted, [1, 1, 1, 0, 0, 0])
                ),
            },
        ),
        "06c": Exercise(
            solution=(1, -1, 1),
            judge=_is_witness,
            mistakes={
                tr("G 没有负元素，所以 c 得有正有负。", "G has no negative entry, so mix signs."): (
                    (1, 1, 1)
                ),
                tr("这样恰好得 0。把三个点都用上。", "That gives 0. Use all three."): (1, -1, 0),
            },
        ),
        "06d": Exercise(
            solution=1 / 8,
            same=lambda answer, a: close(answer, a) or close(answer, [a] * 4),
            mistakes={
                tr("二次项里漏了 yᵢyⱼ。", "The quadratic term needs yᵢyⱼ."): 1 / 12,
                tr("G 的非对角元素是 1，不是 0。", "Off the diagonal G is 1, not 0."): 1 / 9,
                tr("二次项前面有 ½。", "The quadratic term has a factor ½."): 1 / 16,
                tr("Σα 有四项，等于 4a。", "Σα has four terms, and is 4a."): 1 / 32,
            },
        ),
        "06e": Exercise(
            solution=(1, 3**0.5, 3**0.5, 1),
            same=_same_but_for_signs,
            proof=True,
            mistakes={
                tr("要开平方：内积会把系数乘两次。", "Take roots: the product has each twice."): (
                    (1, 3, 3, 1)
                ),
                tr("展开 (a + b)³，交叉项有系数。", "In (a + b)³ the cross terms have factors."): (
                    (1, 1, 1, 1)
                ),
                tr("√2 是平方的系数，立方的不同。", "√2 belongs to the square. Expand (a + b)³."): (
                    (1, 2**0.5, 2**0.5, 1)
                ),
            },
        ),
        "06f": Exercise(
            solution=3 / 32,
            mistakes={
                tr("不连续的 a…b 也要算。", "The a…b with a gap counts too."): 1 / 16,
                tr("相邻的 ab 也要算，两次出现相加。", "Add the ab with no gap as well."): 1 / 32,
                tr("a…b 跨过三个字符，分量是 λ³。", "The a…b spans three: it is worth λ³."): 1 / 8,
                tr(
                    "少乘了 λ²：跨度包含两端，而且两个串的跨度都要算。",
                    "A factor λ² is missing. A span includes both ends, and both strings have one.",
                ): 3 / 8,
            },
        ),
        "06g": _kernel_exercise(),
    }
