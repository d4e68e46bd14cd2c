"""Lesson 06: kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Vector
from lessons_lib.exercises.answers import close, flat
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.kernels import squared_distances
from lessons_lib.language import tr

# Wrong Gaussians of a distance d, which serve exercises 06a and 06g.
WRONG_GAUSSIANS: dict[Callable[..., Any], Say] = {
    lambda d, sigma: np.exp(-sigma * d**2): Say(
        "σ 在分母里，像是把它当成了 γ = 1/(2σ²)。", "σ goes in the denominator: it is not γ."
    ),
    lambda d, sigma: np.exp(-(d**2) / sigma**2): Say(
        "分母是 2σ²，漏了 2。", "The 2 of 2σ² is missing."
    ),
    lambda d, sigma: np.exp(-(d**2) / (2 * sigma) ** 2): Say(
        "分母是 2σ²，不是 (2σ)²。", "Divide by 2σ², not by (2σ)²."
    ),
    lambda d, sigma: np.exp(-(d**2) / 2 * sigma**2): Say(
        "分母要加括号：/ (2 * sigma**2)。", "Bracket the denominator: / (2 * sigma**2)."
    ),
    lambda d, sigma: np.exp(-(d**2) / (2 * sigma)): Say("σ 要平方。", "Square σ."),
    lambda d, sigma: np.exp(-d / (2 * sigma**2)): Say("距离要平方。", "Square the distance."),
    lambda d, sigma: np.exp(d**2 / (2 * sigma**2)): Say(
        "指数里漏了负号：K 不会超过 1。", "The exponent needs its minus."
    ),
}

one_value = Exercise("06a", np.exp(-5 / 18))
one_value.mistakes = {wrong(5**0.5, 3): say for wrong, say in WRONG_GAUSSIANS.items()}


def quadratic_map(X: Matrix) -> Matrix:
    x1, x2 = X.T
    r = np.sqrt(2)
    return np.c_[x1**2, r * x1 * x2, x2**2, r * x1, r * x2, np.ones(len(X))]


def _weighted(*squares: float) -> Callable[[Matrix], Matrix]:
    """The map whose coefficients have these squares. The right ones are 1, 2, 1, 2, 2, 1."""
    return lambda X: quadratic_map(X) * np.sqrt(np.divide(squares, [1, 2, 1, 2, 2, 1]))


def _table(answer: Any) -> Matrix | None:
    """The answer as rows of finite numbers, or None if it is not that."""
    try:
        table = np.array(answer, dtype=float)
    except (TypeError, ValueError):
        return None
    return table if table.ndim == 2 and np.isfinite(table).all() else None


def _inner_products(features: Any) -> Matrix | None:
    return None if (table := _table(features)) is None else table @ table.T


def _gives_the_kernel(features: Any, X: Matrix) -> str:
    """Many maps are right, so only their inner products are judged."""
    G, K = _inner_products(features), (X @ X.T + 1) ** 2
    if G is None or len(G) != len(X):
        return tr(
            "应返回一张数表，每个点一行。可以用 np.c_[…] 把各列拼起来。",
            "Return a table of numbers, one row a point. np.c_[…] sets columns side by side.",
        )
    off = abs(G - K) / np.sqrt(np.outer(K.diagonal(), K.diagonal()))
    if off.max() < 5e-3:  # 1.41 will do for √2
        return ""
    i, j = np.unravel_index(off.argmax(), G.shape)
    found = f"φ(X[{i}])·φ(X[{j}]) = {G[i, j]:.4g}"
    return found + tr(f"，应为 {K[i, j]:.4g}。", f", and should be {K[i, j]:.4g}.")


feature_map = Function("06b", quadratic_map, judge=_gives_the_kernel)
feature_map.same = lambda hers, other: close(_inner_products(hers), _inner_products(other))
feature_map.cases = [
    ([[0, 0]],),
    ([[1, 0]],),
    ([[1, 1]],),
    ([[1, 2], [3, 1], [-2, 0.5], [0, -1], [2, -3], [-1, -1], [4, 2]],),
]
feature_map.mistakes = {
    _weighted(1, 1, 1, 1, 1, 1): Say("像是漏掉了系数 √2。", "The factors √2 seem to be missing."),
    _weighted(1, 4, 1, 4, 4, 1): Say("系数应是 √2：内积会把它乘两次。", "Use √2: it gets squared."),
    _weighted(1, 2, 1, 2, 2, 0): Say(
        "像是漏掉了常数坐标 1。", "The constant 1 seems to be missing."
    ),
    _weighted(1, 2, 1, 1, 1, 1): Say(
        "一次项来自 2x·z，也要乘 √2。", "The terms of 2x·z need √2 too."
    ),
    _weighted(1, 0, 1, 2, 2, 1): Say(
        "像是漏掉了交叉项 x⁽¹⁾x⁽²⁾。", "Is the term x⁽¹⁾x⁽²⁾ missing?"
    ),
    _weighted(1, 2, 1, 0, 0, 0): Say(
        "这是 (x·z)² 的映射，还缺低次项。", "That maps (x·z)². Add the lower terms."
    ),
}


def _is_witness(c: Vector) -> str:
    value = float(c @ [[1, 1, 0], [1, 1, 1], [0, 1, 1]] @ c)
    if value < -1e-12 * (c @ c):  # rounding may leave a 0 just below itself
        return ""
    value = abs(round(value, 9))
    return tr(f"cᵀGc = {value:.4g}，不是负数。", f"cᵀGc = {value:.4g}, which is not negative.")


no_kernel = Exercise("06c", (1, -1, 1), judge=_is_witness)
no_kernel.mistakes = {
    (1, 1, 1): Say("G 没有负元素，所以 c 得有正有负。", "G has no negative entry, so mix signs."),
    (1, -1, 0): Say("这样恰好得 0。把三个点都用上。", "That gives 0. Use all three."),
}

xor = Exercise("06d", 1 / 8, same=lambda hers, a: close(hers, a) or close(hers, [a] * 4))
xor.mistakes = {
    1 / 12: Say("二次项里漏了 yᵢyⱼ。", "The quadratic term needs yᵢyⱼ."),
    1 / 9: Say("G 的非对角元素是 1，不是 0。", "Off the diagonal G is 1, not 0."),
    1 / 16: Say("二次项前面有 ½。", "The quadratic term has a factor ½."),
    1 / 32: Say("Σα 有四项，等于 4a。", "Σα has four terms, and is 4a."),
}

cubic_map = Exercise("06e", (1, 3**0.5, 3**0.5, 1), proof=True)
cubic_map.same = lambda hers, c: close(abs(flat(hers)), c)  # any signs will do
cubic_map.mistakes = {
    (1, 3, 3, 1): Say("要开平方：内积会把系数乘两次。", "Take roots: the product has each twice."),
    (1, 1, 1, 1): Say("展开 (a + b)³，交叉项有系数。", "In (a + b)³ the cross terms have factors."),
    (1, 2**0.5, 2**0.5, 1): Say("√2 是平方的系数，立方的不同。", "√2 is for a square, not a cube."),
}

strings = Exercise("06f", 3 / 32)
strings.mistakes = {
    1 / 16: Say("不连续的 a…b 也要算。", "The a…b with a gap counts too."),
    1 / 32: Say("相邻的 ab 也要算，两次出现相加。", "Add the ab with no gap as well."),
    1 / 8: Say("a…b 跨过三个字符，分量是 λ³。", "The a…b spans three: it is worth λ³."),
    3 / 8: Say(
        "少乘了 λ²：跨度包含两端，而且两个串的跨度都要算。",
        "A factor λ² is missing. A span includes both ends, and both strings have one.",
    ),
}


def gaussian_kernel(X: Matrix, Z: Matrix, sigma: float) -> Matrix:
    K = np.zeros((len(X), len(Z)))
    for i in range(len(X)):
        for j in range(len(Z)):
            squared = np.sum((X[i] - Z[j]) ** 2)  # ‖x - z‖²
            K[i, j] = np.exp(-squared / (2 * sigma**2))
    return K


def _of_distances(entry: Callable[..., Matrix]) -> Callable[..., Matrix]:
    return lambda X, Z, sigma: entry(np.sqrt(squared_distances(X, Z)), sigma)


def _is_gaussian(K: Any, X: Matrix, Z: Matrix, sigma: float) -> str:
    truth, rows, columns = gaussian_kernel(X, Z, sigma), len(X), len(Z)
    if (table := _table(K)) is None or table.shape != truth.shape:
        return tr(f"应返回 {rows} 行 {columns} 列的数表。", f"Return a table, {rows} by {columns}.")
    for (i, j), value in np.ndenumerate(table):
        if not close(value, truth[i, j]):
            found, right = f"K[{i}, {j}] = {value:.4g}", f"{truth[i, j]:.4g}"
            return tr(f"{found}，应为 {right}。", f"{found}, and should be {right}.")
    return ""


gram = Function("06g", gaussian_kernel, judge=_is_gaussian)
gram.cases = [
    ([[0]], [[2]], 1.0),
    ([[1, 2]], [[3, 1]], 3.0),
    ([[0, 0], [1, 0]], [[1, 1], [0, 2]], 1.5),
    ([[0, 1, 2], [1, 0, 1]], [[0, 1, 2], [1, 1, 1], [2, 0, 0]], 2.0),
]
gram.mistakes = {
    **{_of_distances(wrong): say for wrong, say in WRONG_GAUSSIANS.items()},
    lambda X, Z, sigma: gaussian_kernel(X.sum(axis=1), Z.sum(axis=1), sigma): Say(
        "各坐标的差要先平方，再求和。", "Square each difference first, then add."
    ),
    lambda X, Z, sigma: gaussian_kernel(Z, X, sigma): Say(
        "行列反了：每行是 X 的一个点。", "It is transposed: a row is a point of X."
    ),
    lambda X, Z, sigma: gaussian_kernel(X, X, sigma): Say(
        "没有用到 Z：第二个点要从 Z 里取。", "Z is unused. Take the second point from it."
    ),
}
