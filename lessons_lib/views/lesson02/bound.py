"""Novikoff's bound: the inequalities of its proof, and what makes it large."""

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.perceptron import misclassified, novikoff, primal_steps
from lessons_lib.views.controls import Choice, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.example import Example, example
from lessons_lib.views.scene import (
    Animation,
    Area,
    Arrow,
    Band,
    Box,
    Curve,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
)
from lessons_lib.views.shapes import classes, feet, numbered, plane, segments, traced
from lessons_lib.views.shapes.perceptron import EIGHT, SIGNS, START
from lessons_lib.views.text import num

GAPS = powers(0.03, 1.5)


def _tally(R: float, gamma: float, count: int, gap: str = ";   ") -> str:
    bound = num((R / gamma) ** 2, 1)
    return f"R = {num(R)},  γ = {num(gamma)}{gap}" + tr(
        f"上界 (R/γ)² = {bound}，实际更新 {count} 次。",
        f"Bound (R/γ)² = {bound}. Updates: {count}.",
    )


def _chain(X: Matrix, y: Signs) -> Animation:
    """The four quantities at up to 41 moments of the run on these points."""
    R, gamma, best, bound = novikoff(X, y)
    path = np.array([np.r_[w, b] for _, w, b in [START, *primal_steps(X, y)]])
    count = len(path) - 1
    unfinished = len(misclassified(X, y, path[-1, :-1], path[-1, -1])) > 0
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
        ticks = ((0, "0"),) if end >= 1e6 else None  # longer numbers would overlap
        return Panel([*marks, *more], box, title=title, xlabel=label, equal=False, xticks=ticks)

    def scene(frame: int) -> Scene:
        k, meet = ks[frame], (bound, bound * gamma)
        chain = (k * gamma, along[frame, 1], length[frame, 1], np.sqrt(k) * R)
        caption = tr(
            "k = {}：  下限 {}  ≤  投影 {}  ≤  长度 {}  ≤  上限 {}\n",
            "k = {}:   floor {}  ≤  projection {}  ≤  length {}  ≤  ceiling {}\n",
        ).format(k, *(num(value, 2) for value in chain))
        caption += _tally(R, gamma, count)
        if unfinished:
            caption += tr("还没有分完，图只画到这里。", " The run goes on beyond the picture.")
        ending = Points(meet, size=5), Text(meet, f"k = {num(bound, 1)}")
        near = panel(frame, 1.06 * count, tr("实际的运行", "The run"))
        far = panel(frame, 1.25 * bound, tr("拉远了看", "From further back"), *ending)
        return Scene([near, far], caption)

    return Animation(len(ks), scene, opening=-1)


def squeeze(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Demo:
    """The proof's chain kγ ≤ ŵ·ŵ_opt ≤ ‖ŵ‖ ≤ √k R along a real run, with η = 1."""
    title = tr("Novikoff 定理的不等式", "The inequalities of Novikoff's theorem")
    book = datasets.example_2_1()
    points = example(X, y, Example(book.X, book.y, Box(-1, 5, -1, 4)))
    if points.inseparable:
        return points.without_a_line(title)
    chain = _chain(points.X, points.y)
    if points.own:
        return Demo(lambda: chain, title)
    sets = {
        tr("例 2.1", "Example 2.1"): chain,
        tr("第 01 课的八个点", "lesson 01's eight"): _chain(EIGHT, SIGNS),
        tr("原始鸢尾花", "raw iris"): _chain(*datasets.iris()),
    }
    return Demo(lambda data: data, title, data=Choice(tr("数据", "data"), sets))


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
            *numbered(raised),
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
            *traced(bounds, k, colour="bad", dash=True, label=tr("上界", "bound")),
            *traced(counts, k, "diamond", colour="accent", label=tr("实际次数", "real count")),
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
