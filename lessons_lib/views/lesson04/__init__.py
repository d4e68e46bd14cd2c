"""Lesson 04, second half: the dual of the hard-margin SVM."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson04.duality import (
    duality_gap,
    fines,
    lagrangian,
    switch,
    two_gaps,
    wall,
)
from lessons_lib.views.scene import (
    Area,
    Box,
    Curve,
    Handles,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    Ticks,
)
from lessons_lib.views.shapes import GAP, classes, plane, point_names
from lessons_lib.views.shapes.margin import EIGHT, SIGNS, Margin
from lessons_lib.views.text import num, sub, vec

__all__ = [
    "wall", "lagrangian", "fines", "two_gaps", "duality_gap", "switch",
    "bowl_and_slope", "contours", "multipliers", "collision",
]  # fmt: skip
BOOK_BOX = Box(-0.3, 5.3, -0.3, 4.5)
CANDIDATES = np.array([(3 / 2, -1), (0, 2 / 13), (1 / 4, 0)])  # for (α₁, α₂) in Example 7.2


def bowl_and_slope() -> Demo:
    """The SVM's Lagrangian is a bowl in w and a straight line in b."""
    X, y = datasets.example_2_1()
    ts, bs = np.linspace(-0.6, 1.6, 45), np.array([-7.0, 7.0])

    def draw(third: float) -> Scene:
        alpha = np.array([0.25, 0, third])
        v, balance = (alpha * y) @ X, alpha @ y

        def L(t: Any, b: Any) -> Any:  # at w = (t, t), the direction in which v lies
            return t**2 - t * v.sum() - b * balance + alpha.sum()

        bowl = [
            Curve(np.c_[ts, L(ts, 0)], colour="accent", width=2.5),
            Points((v[0], L(v[0], 0)), "diamond", 6, colour="good"),
            Text((v[0], L(v[0], 0)), "w = v", colour="good"),
        ]
        slope = [Curve(np.c_[bs, L(v[0], bs)], colour="accent", width=2.5)]
        moves_w = tr("w = (t, t) 变动，b = 0", "w = (t, t) moves; b = 0")
        moves_b = tr("b 变动，w = v", "b moves; w = v")
        panels = [
            Panel(bowl, Box(-0.6, 1.6, -1, 2), title=moves_w, xlabel="t", ylabel="L", equal=False),
            Panel(slope, Box(-7, 7, -1, 2), title=moves_b, xlabel="b", ylabel="L", equal=False),
        ]
        caption = f"α = {vec(alpha)},  v = {vec(v)},  Σαy = 0.25 − {num(third)} = {num(balance)}\n"
        if balance:
            caption += tr(
                "直线是斜的，顺着它走，L 要多低有多低：θᴅ(α) = −∞。",
                "The line slopes, so L goes as low as you like: θᴅ(α) = −∞.",
            )
        else:
            caption += tr("直线是平的，b 不再影响 L：", "The line is level, so b does not matter: ")
            caption += f"θᴅ(α) = {num(L(v[0], 0))}"
        return Scene(panels, caption)

    return Demo(
        draw,
        tr("SVM 的拉格朗日函数", "The SVM's Lagrangian"),
        third=Slider("α₃", steps(0, 0.5, 0.05), 0.1),
    )


def _ellipses(hessian: Matrix, levels: list[float]) -> Matrix:
    """The contours of a quadratic with its bottom at 0, at these heights above the bottom."""
    turn = np.linspace(0, 2 * np.pi, 241)
    unit = np.c_[np.cos(turn), np.sin(turn)] @ np.linalg.inv(np.linalg.cholesky(hessian))
    return np.concatenate([part for h in levels for part in (np.sqrt(2 * h) * unit, GAP)])


def contours() -> Demo:
    """Example 7.2: the dual's contours and feasible set, beside the line that each α stands for."""
    X, y = datasets.example_2_1()
    differences = X[:2] - X[2]  # with α₃ = α₁ + α₂, w = (α₁, α₂) @ differences
    hessian, bottom = differences @ differences.T, CANDIDATES[0]
    ellipses = bottom + _ellipses(hessian, [0.02, 0.1, 0.25, 0.5, 1, 2, 4])
    ground: list[Mark] = [
        Area([(0, 0), (9, 0), (9, 9), (0, 9)], colour="good", alpha=0.18, label="α ≥ 0"),
        Curve(ellipses, colour="muted", width=1, label=tr("s 的等值线", "s constant")),
        Points(CANDIDATES, "cross", 4),
        *(Text(place, name) for place, name in zip(CANDIDATES, "PQR", strict=True)),
    ]

    def draw(candidate: int, box: Box, at: Matrix) -> Scene:
        alpha = np.r_[at[0], at[0].sum()]
        w = ((alpha * y) @ X).round(9)
        margin, s = Margin(w, y[2] - w @ X[2]), w @ w / 2 - alpha.sum()
        scores = (y * (X @ w + margin.b)).round(7)
        through = bottom + _ellipses(hessian, [max(s + 0.5, 0)])
        marks = [*ground, Curve(through, colour="accent"), Points(at, size=6, colour="accent")]
        left = Panel([*marks, Handles("at", at)], box, xlabel="α₁", ylabel="α₂", equal=False)
        if (alpha < 0).any():
            verdict = tr("有负的 α，不可行。", "An α is negative: infeasible.")
        elif (scores < 1).any():
            verdict = tr("不满足约束：", "Constraint broken at ") + point_names(scores < 1)
        elif (loose := alpha * (scores - 1) > 0).any():
            verdict = tr("不满足互补松弛：", "Complementary slackness fails at ") + point_names(
                loose
            )
        else:
            verdict = tr("KKT 条件全部成立：最优。", "Every KKT condition holds: optimal.")
        caption = f"α = {vec(alpha)},  s = {num(s)},  w = {vec(w)},  b = {num(margin.b)}"
        caption += "" if w.any() else tr("（w = 0，没有直线）", " (w = 0: no line)")
        caption += f"\ny(w·x + b) = {', '.join(map(num, scores))}{tr('。', '.  ')}{verdict}"
        if not (box.left <= alpha[0] <= box.right and box.bottom <= alpha[1] <= box.top):
            caption += tr("（紫点在视野之外）", " (The purple point is out of view.)")
        return Scene([left, plane(margin.marks(X, y), BOOK_BOX)], caption)

    views = {
        tr("全景", "wide"): Box(-0.4, 2, -1.35, 0.6),
        tr("放大", "close"): Box(-0.1, 0.45, -0.15, 0.3),
    }
    return Demo(
        draw,
        tr("例 7.2：对偶问题", "Example 7.2, the dual problem"),
        candidate=Choice(tr("候选点", "candidate"), {"P": 0, "Q": 1, "R": 2}),
        box=Choice(tr("视野", "view"), views),
        at=Drag(lambda k: CANDIDATES[k], follows="candidate", step=0.025),
    )


def _capped(top: float, count: int) -> Ticks:
    """Ticks for an axis on whose end everything larger is drawn."""
    return tuple((x, "≥" * bool(x == top) + num(x)) for x in np.linspace(0, top, count))


def multipliers(solve: Callable[[Matrix, Signs], Any]) -> Demo:
    """The given Algorithm 7.2 on points that can be dragged, with α as their size."""
    X, y = datasets.example_2_1()
    exercise = datasets.exercise_7_2()
    sets = {  # the points, their labels, the part of the plane, and the top of the α axis
        tr("例 7.2", "Example 7.2"): (X, y, BOOK_BOX, 0.4),
        tr("添上 (4, 2)", "with (4, 2)"): (np.r_[X, [(4, 2)]], np.r_[y, 1], BOOK_BOX, 0.4),
        tr("八个点", "eight points"): (EIGHT, SIGNS, Box(-1, 6.5, -0.9, 5.7), 0.4),
        tr("习题 7.2", "Exercise 7.2"): (exercise.X, exercise.y, BOOK_BOX, 4),
    }

    def draw(data: str, X: Matrix) -> Scene:
        _, y, box, top = sets[data]
        margin, caption = Margin.of(solve, X, y), ""
        marks: list[Mark] = []
        if margin.alpha is not None:
            alpha, room = margin.alpha.round(7), y * (X @ margin.w + margin.b) - 1
            places = np.c_[room.clip(max=2), alpha.clip(max=top)].round(6)
            for k, place in enumerate(np.unique(places, axis=0)):
                clear = place[0] > 0  # these crowd the floor: name them above and below in turn
                shift = np.array([0, 0.085 * top * (-1) ** k]) * clear
                marks.append(
                    Text(place + shift, point_names((places == place).all(axis=1)), not clear)
                )
            marks += classes(places, y, size=np.where(y > 0, 7, 4.5))
            terms = [f"α{sub(i + 1)} = {num(alpha[i])}" for i in np.flatnonzero(alpha)]
            caption = (
                "\n" + ",  ".join(terms) + tr("，其余为 0。", "; the rest are 0. ") * (0 in alpha)
            )
            if (idle := margin.on_margin(X, y) & (alpha == 0)).any():
                caption += tr("在间隔边界上而 α = 0：", "On a boundary with α = 0: ") + point_names(
                    idle
                )
        right = Panel(
            [Curve([(0, top), (0, 0), (2, 0)], colour="good", width=4, alpha=0.4), *marks],
            Box(-0.25, 2.25, -0.16 * top, 1.1 * top),
            xlabel=tr("余地", "room,") + " y(w·x + b) − 1",
            ylabel=tr("推力", "push,") + " α",
            equal=False,
            xticks=_capped(2, 5),
            yticks=_capped(top, 5),
            share=0.8,
        )
        left = plane([*margin.marks(X, y), Handles("X", X)], box)
        return Scene([left, right], margin.summary(",  ") + caption)

    return Demo(
        draw,
        tr("每个点的乘子 α", "Each point's multiplier α"),
        data=Choice(tr("数据", "data"), {name: name for name in sets}),
        X=Drag(lambda name: sets[name][0], follows="data", step=0.25),
    )


def collision() -> Demo:
    """As two points of opposite classes meet, the dual's minimum runs off to infinity."""
    y, alphas = np.array([1.0, -1]), np.linspace(0, 10, 101)

    def draw(d: float) -> Scene:
        X = np.array([[d / 2, 0], [-d / 2, 0]])
        objective = np.c_[alphas, d**2 * alphas**2 / 2 - 2 * alphas]
        marks: list[Mark] = [Curve(objective, colour="accent", width=2.5)]
        margin = Margin(np.array([2 / d if d else 0, 0]), 0.0)
        if d:
            alpha = 2 / d**2
            marks.append(Points((alpha, -alpha), "diamond", 6, colour="good"))
            caption = f"α* = 2/δ² = {num(alpha)},  {margin.summary(',  ')}"
        else:
            caption = tr(
                "两点重合，线性不可分。目标函数只剩 −2α，一路下降，没有最小值。",
                "The points coincide, so no line separates them. Only −2α is left: no minimum.",
            )
        title = tr("对偶目标 ½δ²α² − 2α", "the dual objective, ½δ²α² − 2α")
        right = Panel(marks, Box(0, 10, -10, 2), title=title, xlabel="α", equal=False)
        return Scene([plane(margin.marks(X, y), Box(-1.4, 1.4, -0.9, 0.9)), right], caption)

    return Demo(
        draw,
        tr("两类点靠近时的对偶问题", "The dual as two classes meet"),
        d=Slider(tr("距离 δ", "distance δ"), [0, *steps(0.5, 2, 0.1)], 1),
    )
