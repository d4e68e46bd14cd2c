"""Lesson 02: Novikoff's bound, the dual perceptron beside the primal, and convex hulls."""

from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.perceptron import DualUpdate, novikoff, primal_steps
from lessons_lib.separability import nearest_pair
from lessons_lib.views.controls import Choice, Drag, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import (
    Animation,
    Area,
    Arrow,
    Band,
    Box,
    Curve,
    Handles,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
)
from lessons_lib.views.shapes import (
    bars,
    classes,
    feet,
    hyperplane,
    matrix,
    numbered,
    plane,
    segments,
)
from lessons_lib.views.shapes.perceptron import EIGHT, MOST_FRAMES, SIGNS, START, mistake_rings
from lessons_lib.views.text import num, sub, vec

FIVE = [0, 1, 4, 6, 7]  # of lesson 01's eight points: the line turns, and one is never chosen
GAPS = powers(0.03, 1.5)
PLUS = np.array([[4, 3], [6.5, 4.5], [7, 2], [5.5, 0.5], [6, 2.5]])
MINUS = np.array([[0, 1], [0.5, 4], [2, 4.5], [2.75, 0], [1, 2.5]])  # touches after a push of 1.75


def _tally(R: float, gamma: float, count: int, gap: str = ";   ") -> str:
    bound = num((R / gamma) ** 2, 1)
    return f"R = {num(R)},  γ = {num(gamma)}{gap}" + tr(
        f"上界 (R/γ)² = {bound}，实际更新 {count} 次。",
        f"Bound (R/γ)² = {bound}. Updates: {count}.",
    )


def squeeze() -> Demo:
    """The proof's chain kγ ≤ ŵ·ŵ_opt ≤ ‖ŵ‖ ≤ √k R along a real run, with η = 1."""

    def film(X: Matrix, y: Signs) -> Animation:
        R, gamma, best, bound = novikoff(X, y)
        path = np.array([np.r_[w, b] for _, w, b in [START, *primal_steps(X, y)]])
        count = len(path) - 1
        ks = np.unique(np.linspace(0, count, 41).round().astype(int))
        along, length = np.c_[ks, path[ks] @ best], np.c_[ks, np.linalg.norm(path[ks], axis=1)]

        def panel(frame: int, end: float, title: str, *more: Mark) -> Panel:
            k = end * np.linspace(0, 1, 60) ** 2
            low, high = np.c_[k, k * gamma], np.c_[k, np.sqrt(k) * R]
            marks = [
                Area(np.r_[high[k <= bound], low[k <= bound][::-1], [(0, 0)]], colour="muted"),
                Curve(high, colour="bad", dash=True, label=tr("上限 √k R", "ceiling √k R")),
                Curve(length[: frame + 1], width=2.5, label=tr("ŵ 的长度", "length of ŵ")),
                Curve(
                    along[: frame + 1],
                    colour="accent",
                    width=5,  # so that it shows where it runs along the floor
                    label=tr("ŵ 的投影", "projection of ŵ"),
                ),
                Curve(low, colour="good", dash=True, label=tr("下限 kγ", "floor kγ")),
                Points(length[frame], size=4, key="length"),
                Points(along[frame], "diamond", 6, colour="accent", key="along"),
            ]
            box, label = Box(0, end, 0, 1.08 * high[-1, 1]), tr("更新次数 k", "updates k")
            return Panel([*marks, *more], box, title=title, xlabel=label, equal=False)

        def scene(frame: int) -> Scene:
            k, meet = ks[frame], (bound, bound * gamma)
            chain = (k * gamma, along[frame, 1], length[frame, 1], np.sqrt(k) * R)
            caption = tr(
                "k = {}：  下限 {}  ≤  投影 {}  ≤  长度 {}  ≤  上限 {}\n",
                "k = {}:   floor {}  ≤  projection {}  ≤  length {}  ≤  ceiling {}\n",
            ).format(k, *(num(value, 2) for value in chain))
            caption += _tally(R, gamma, count)
            ending = Points(meet, size=5), Text(meet, f"k = {num(bound, 1)}")
            near = panel(frame, 1.06 * count, tr("实际的运行", "The run"))
            far = panel(frame, 1.25 * bound, tr("拉远了看", "From further back"), *ending)
            return Scene([near, far], caption)

        return Animation(len(ks), scene, opening=-1)

    sets = {
        tr("例 2.1", "Example 2.1"): film(*datasets.example_2_1()),
        tr("第 01 课的八个点", "lesson 01's eight"): film(EIGHT, SIGNS),
        tr("原始鸢尾花", "raw iris"): film(*datasets.iris()),
    }
    return Demo(
        lambda data: data,
        tr("Novikoff 定理的不等式", "The inequalities of Novikoff's theorem"),
        data=Choice(tr("数据", "data"), sets),
    )


def shift() -> Demo:
    """Two points of a number line, as x̂ = (x, 1). Moving them away raises R and lowers γ."""
    y = np.array([-1.0, 1.0])

    def draw(c: float) -> Scene:
        X = np.array([[c - 1], [c + 1]])
        R, gamma, best, _ = novikoff(X, y)
        raised, origin = np.c_[X, [1, 1]], (0, 0)
        marks = [
            Line((0, 1), -1, colour="muted", width=1),
            Band(best, 0, -gamma, gamma, colour="good"),
            Line(best, 0, width=2.5, label=tr("间隔最大的直线", "widest-margin line")),
            Arrow(origin, raised[1], colour="accent", label="R"),
            segments(raised, feet(raised, best, 0), colour="good", width=3, label="γ"),
            *classes(raised, y, size=6),
            Points(origin, size=3.5),
            Text(origin, tr("原点", "origin")),
        ]
        caption = f"x₁ = {num(c - 1)},  x₂ = {num(c + 1)}\n"
        caption += _tally(R, gamma, len(list(primal_steps(X, y))), gap="\n")
        label = tr("添上的坐标", "the added coordinate")
        return Scene([Panel(marks, Box(-1.4, 6.4, -1, 2.6), xlabel="x", ylabel=label)], caption)

    return Demo(
        draw,
        tr("平移与更新次数的上界", "Shifted points and the bound on updates"),
        c=Slider(tr("两点的中点", "midpoint"), steps(0, 5, 0.5), 2),
    )


def strips(gap: float) -> tuple[Matrix, Signs]:
    """Two classes on either side of an empty street, `gap` wide, that misses the origin."""
    rng, y = np.random.default_rng(3), np.tile([1.0, -1.0], 20)
    along, depth = rng.uniform(-2, 2, 40), rng.uniform(0, 1.2, 40)
    along[:4], depth[:4] = (-1.9, -1.1, 1.2, 1.8), 0  # four points stand on the kerbs
    across = 1 + y * (gap / 2 + depth)
    return np.outer(across, (0.8, 0.6)) + np.outer(along, (-0.6, 0.8)), y


def narrow() -> Demo:
    """The bound and the real count, as the street between the classes narrows."""
    theory = [novikoff(*strips(gap)) for gap in GAPS]
    runs = [list(primal_steps(*strips(gap))) for gap in GAPS]
    bounds = np.log10(np.c_[GAPS, [facts.bound for facts in theory]])
    counts = np.log10(np.c_[GAPS, [len(run) for run in runs]])
    width = tr("空隙的宽度", "width of the gap")

    def draw(gap: float) -> Scene:
        k = GAPS.index(gap)
        _, w, b = runs[k][-1]
        street = Band((0.8, 0.6), -1, -gap / 2, gap / 2, colour="good", label=tr("空隙", "gap"))
        found = Line(w, b, label=tr("感知机找到的直线", "the perceptron's line"))
        marks = [street, found, *classes(*strips(gap), size=4)]
        curves = [
            Curve(bounds, colour="bad", dash=True, label=tr("上界", "bound")),
            Curve(counts, colour="accent", label=tr("实际次数", "real count")),
            Points(bounds[k], colour="bad"),
            Points(counts[k], "diamond", colour="accent"),
        ]
        graph = Panel(
            curves,
            Box(-1.6, 0.25, -0.2, 5.4),
            xlabel=width,
            title=tr("更新次数（对数坐标）", "Updates, on log scales"),
            equal=False,
            xticks=tuple((np.log10(g), num(g)) for g in (0.03, 0.1, 0.3, 1)),
            yticks=tuple((e, str(10**e)) for e in range(6)),
        )
        caption = _tally(theory[k].R, theory[k].gamma, len(runs[k]))
        return Scene([plane(marks, Box(-2, 3.5, -2, 3.4)), graph], caption)

    return Demo(
        draw,
        tr("空隙与更新次数", "The gap and the number of updates"),
        gap=Slider(tr("空隙", "gap"), GAPS, 1),
    )


def _ledger(G: Matrix, y: Signs, state: DualUpdate, scores: Vector, moved: bool) -> Panel:
    """The Gram matrix, with αy beside its rows and the scores under its columns."""
    n, row = len(G), state.index
    marks = [bars(-2.2, n - 0.5, [0.5 - row] * moved, -0.5 - row, colour="accent", alpha=0.13)]
    wrong = np.flatnonzero(y * scores <= 0)
    marks += [bars(wrong - 0.45, wrong + 0.45, 0.4 - n, -0.4 - n, colour="bad", alpha=0.25)]
    words = [
        Text((-1.35, -j), num(value), beside=False, colour="plus" if y[j] > 0 else "minus")
        for j, value in enumerate(state.alpha * y)
    ]
    words += [Text((i, -n), num(score), beside=False) for i, score in enumerate(scores)]
    words.append(Text((-1.35, -n), f"b = {num(state.b)}", beside=False))
    blank = bars(-2.18, n - 0.52, 0.48, -n - 0.48, colour="paper", alpha=1)  # hides the grid
    names = [f"x{sub(i + 1)}" for i in range(n)]
    return Panel(
        [blank, *matrix(G), *marks, *words],
        Box(-2.2, n - 0.5, -n - 0.5, 0.5),
        title=tr("Gram 矩阵", "Gram matrix"),
        equal=False,
        xticks=((-1.35, "αy"), *enumerate(names)),
        yticks=(*((-j, name) for j, name in enumerate(names)), (-n, tr("分数", "score"))),
    )


def dual(dual_steps: Callable[..., Iterable[DualUpdate]]) -> Demo:
    """The given dual algorithm, with its line drawn over the primal one's."""

    def draw(five: bool) -> Animation:
        X, y = (EIGHT[FIVE], SIGNS[FIVE]) if five else datasets.example_2_1()
        G, primal = X @ X.T, [START, *primal_steps(X, y)]
        duals = [DualUpdate(0, np.zeros(len(X)), 0.0)]
        duals += [
            DualUpdate(i, np.array(a), b) for i, a, b in islice(dual_steps(X, y), MOST_FRAMES)
        ]

        def scene(k: int) -> Scene:
            (i, alpha, b), (_, w, b_primal) = duals[k], primal[min(k, len(primal) - 1)]
            w_dual, scores = (alpha * y) @ X, (alpha * y) @ G + b
            side, _ = hyperplane(w_dual, b)
            name = tr("原始形式", "primal")
            wrong = X[y * scores <= 0]
            marks = [
                side,
                Line(w, b_primal, colour="good", width=9, alpha=0.4, key="primal", label=name),
                Line(w_dual, b, dash=True, key="dual", label=tr("对偶形式", "dual")),
                *classes(X, y, size=5.5),
                mistake_rings(wrong),
                *numbered(X),
            ]
            taken = f"x{sub(i + 1)}"
            caption = tr(f"第 {k} 次更新，选 {taken}。", f"Update {k} takes {taken}. ") * bool(k)
            if not len(wrong):
                caption += tr("全部分对，算法停止。", "Every point is right, so both stop.")
            elif not w_dual.any():
                caption += tr("w = 0，没有直线。", "With w = 0 there is no line.")
            caption += tr("\n对偶：", "\nDual: ") + f"α = {vec(alpha)},  b = {num(b)},  "
            caption += f"Σ αᵢyᵢxᵢ = {vec(w_dual)}"
            caption += tr("\n原始：", "\nPrimal: ") + f"w = {vec(w)},  b = {num(b_primal)}"
            box = Box(-3, 3.5, -2, 4) if five else Box(-1, 5, -1, 4)
            return Scene([plane(marks, box), _ledger(G, y, duals[k], scores, k > 0)], caption)

        return Animation(len(duals), scene, opening=min(3, len(duals) - 1))

    sets = {tr("例 2.2", "Example 2.2"): False, tr("五个点", "five points"): True}
    return Demo(
        draw, tr("感知机的对偶形式", "The dual perceptron"), five=Choice(tr("数据", "data"), sets)
    )


def _lower_edge(points: Matrix) -> list[Vector]:
    """The corners that a rubber band meets as it passes under these points, taken in order."""
    corners: list[Vector] = []
    for point in points:
        while len(corners) >= 2:
            (a, b), (c, d) = corners[-1] - corners[-2], point - corners[-1]
            if a * d - b * c > 0:  # a left turn
                break
            corners.pop()
        corners.append(point)
    return corners


def hull_outline(points: Matrix) -> Matrix:
    """The corners of the convex hull, anticlockwise and back to the first."""
    left_to_right = np.unique(points, axis=0)
    return np.array(_lower_edge(left_to_right) + _lower_edge(left_to_right[::-1])[1:])


def _hull(points: Matrix, colour: str) -> list[Mark]:
    outline = hull_outline(points)
    return [Area(outline, colour=colour, alpha=0.18), Curve(outline, colour=colour, width=1.5)]


def hulls() -> Demo:
    """Both hulls, with the line that bisects their closest pair, or a point that they share."""

    def placed(push: float) -> Matrix:
        return np.r_[PLUS, MINUS + (push, 0)]

    def draw(push: float, X: Matrix) -> Scene:
        p, q = nearest_pair(X[:5], X[5:])
        gap = np.linalg.norm(p - q)
        apart = bool(gap > 1e-7)
        w = (p - q) * apart
        marks = [
            *_hull(X[:5], "plus"),
            *_hull(X[5:], "minus"),
            Line(w, float(-w @ (p + q) / 2), label=tr("pq 的中垂线", "bisector of pq")),
            *classes(X, np.repeat([1, -1], 5)),
            Points([] if apart else p, "cross", 7, colour="bad", label=tr("公共点", "shared")),
            Handles("X", X),
        ]
        if apart:
            marks += [segments(p, q, colour="good", width=3), Points([p, q], size=3, colour="good")]
            marks += [Text(p, "p", colour="good"), Text(q, "q", colour="good")]
            caption = f"p = {vec(p, 2)},  q = {vec(q, 2)}\n" + tr(
                f"两个凸包相距 {num(gap, 2)}。\n线性可分。",
                f"The hulls are {num(gap, 2)} apart.\nLinearly separable.",
            )
        else:
            caption = tr(
                f"{vec(p, 2)} 同在两个凸包里。\n线性不可分。",
                f"Both hulls hold {vec(p, 2)}.\nNot linearly separable.",
            )
        return Scene([plane(marks, Box(-0.5, 7.5, -0.5, 5))], caption)

    push = Slider(tr("负类右移", "push class −1"), steps(0, 4, 0.25), 0)
    return Demo(
        draw,
        tr("两类点的凸包", "The convex hulls of two classes"),
        push=push,
        X=Drag(placed, follows="push", step=0.25),
    )
