"""The hard margin with no duality, for lesson 03: no margin is wider than the hulls are apart."""

import numpy as np

from lessons_lib.worked.board import Board, at, points
from lessons_lib.worked.machine import SvmSolution
from lessons_lib.worked.terms import combination, compared, equal, sum_of, term


def write_primal(board: Board, s: SvmSolution) -> None:
    """All but the result, for a solved hard margin with the linear kernel."""
    X, y, w = s.X, s.y, s.w
    board.heading("原始问题", "The primal problem")
    board.say(
        r"在每个点都满足 $y_i(w\cdot x_i+b)\ge 1$ 的前提下，使 $\frac{1}{2}\|w\|^2$ 最小：",
        r"Minimise $\frac{1}{2}\|w\|^2$, subject to $y_i(w\cdot x_i+b)\ge 1$ at every point:",
    )
    names = [*(f"w^{{({k + 1})}}" for k in range(len(w))), "b"]
    rows = y[:, None] * np.c_[X, y * y]
    board.system([combination(zip(row, names, strict=True)) + r"\ge 1" for row in rows])

    board.heading("两类相距多远", "How far apart the classes are")
    support = points(s.answer["support"])
    board.say(
        f"画图可见，两类的凸包上相距最近的两个点 $p$ 和 $q$，是由 {support} 决定的。"
        "$p$ 或 $q$ 落在一条边上时，$p-q$ 与这条边垂直，由此定出它的位置：",
        f"A sketch shows the nearest points $p$ and $q$ of the two convex hulls. They come from "
        f"{support}. Where one lies on an edge, it is placed so that $p-q$ is square to the edge:",
    )
    shares, nearest = 2 * s.alpha / s.alpha.sum(), []
    for name, label in (("p", 1), ("q", -1)):
        members = np.flatnonzero((y == label) & (shares > 0)).tolist()
        symbols = combination((shares[i], at("x", i)) for i in members)
        nearest.append(shares[members] @ X[members])
        board.show(equal(name, symbols, nearest[-1]))
    p, q = nearest
    squared = sum_of(term(x) ** 2 for x in p - q)
    board.show(equal("p-q", p - q), equal(r"\|p-q\|^2", squared))
    board.say(
        r"间隔必须夹在两个凸包之间，所以它的宽度 $2/\|w\|$ 不会超过 $\|p-q\|$。",
        r"A margin must fit between the hulls, so its width $2/\|w\|$ is at most $\|p-q\|$.",
    )

    board.heading("求 w 和 b", "w and b")
    board.say(
        "试着取到这个宽度：让 $w$ 沿着 $p-q$，两条间隔边界分别经过 $p$ 和 $q$。",
        "Try for that width: let $w$ run along $p-q$, with the boundaries through $p$ and $q$.",
    )
    board.show(equal(r"w=\frac{2}{\|p-q\|^2}(p-q)", term(2) / squared.value * (p - q), w))
    board.show(equal(r"b=1-w\cdot p", term(1) - term(w) @ p, s.b))

    board.heading("检验", "The check")
    for i in range(len(y)):
        margin = term(y[i]) * (term(w) @ X[i] + s.b)
        symbols = rf"{at('y', i)}(w\cdot {at('x', i)}+b)"
        board.show(compared(symbols, margin, "=" if margin.value == 1 else ">", 1))
    board.say(
        "约束都满足，间隔又达到了上限，所以这就是最优解。",
        "Every constraint holds, and no margin can be wider, so this is the optimum.",
    )
