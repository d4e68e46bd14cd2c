"""Lesson 07: whole runs of SMO, and how each pair is chosen."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.svm.smo import Chooser, PairUpdate, Step, kkt_gap, movable, smo_steps
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson07.pair import along, move, pair_panel, parabola, segment, square
from lessons_lib.views.scene import Animation, Box, Curve, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, bars, classes, hyperplane, numbered, plane, segments
from lessons_lib.views.text import num, signed, sub, vec

__all__ = ["choice", "parabola", "race", "replay", "segment", "whole_run"]

EIGHT = datasets.clouds(8, gap=2.5, random_state=24)
MOONS = datasets.moons(20, noise=0.2, random_state=23)
MOONS_BOX = Box(-1.6, 2.6, -1.1, 1.6)
GAUSSIAN = Kernel("rbf", gamma_from_sigma(0.5))
TOL = 0.01
MOST_FRAMES = 200


def _pair(xy: Matrix) -> Mark:
    return Points(xy, size=15, colour="accent", alpha=0.3, label=tr("选中的一对", "the pair"))


def replay(X: Matrix, y: Signs, C: float, steps: Iterable[Step]) -> Demo:
    """Step through a run with the linear kernel: the plane, and the box of each pair."""
    run, box = list(islice(steps, MOST_FRAMES)), Box.around(X, pad=0.3)

    def scene(k: int) -> Scene:
        s = run[max(k - 1, 0)]
        pair, sign = [s.i, s.j], y[s.i] * y[s.j]
        old, names = s.before[pair], [f"α{sub(i + 1)}" for i in pair]
        alpha, b, W = (s.alpha, s.b, s.objective) if k else (s.before, 0, 0)
        marks = square(old / C, sign, s.L / C, s.H / C)
        if k:
            marks += move(old / C, along(old, sign, s.unclipped) / C, alpha[pair] / C)
            caption = tr(f"第 {k} 步：", f"Step {k}: ")
            caption += "".join(f"E{sub(i + 1)} = {num(s.E[i])},  " for i in pair)
            caption += f"η = {num(s.eta)},  [L, H] = [{num(s.L)}, {num(s.H)}],  "
            caption += f"{names[1]}: {num(old[1])} → {num(s.unclipped)}"
            if not s.L <= s.unclipped <= s.H:
                caption += tr("，剪辑为 ", ", clipped to ") + num(s.clipped)
        else:
            marks += move(old / C, np.empty(0), np.empty(0))
            caption = tr("初值：", "Start: ") + f"E = {vec(s.E)}"
        w = (alpha * y) @ X
        caption += f"\nα = {vec(alpha)},  w = {vec(w)},  b = {num(b)},  W = {num(W)}"
        data = [*hyperplane(w, b, margins=True), _pair(X[pair]), *classes(X, y), *numbered(X)]
        return Scene([plane(data, box), pair_panel(marks, names, C)], caption)

    return Demo(
        lambda: Animation(len(run) + 1, scene, opening=1), tr("SMO 的每一步", "SMO step by step")
    )


def _errors(y: Signs, alpha: Vector, E: Vector, pair: list[int]) -> Panel:
    """Each Eᵢ as a stem, red where it breaks its KKT condition. C is 1."""
    rise, fall = movable(y, alpha, 1.0)
    low, high = E[rise].min(), E[fall].max()
    tips = np.c_[np.arange(1, len(y) + 1), E]
    broken = rise & (E < -TOL / 2) | fall & (E > TOL / 2)
    need = tr("要求", "needs")
    marks = [
        bars(0, len(y) + 1, max(high, low), low, colour="accent", label=tr("KKT 间隙", "KKT gap")),
        segments((0, 0), (len(y) + 1, 0), width=1),
        segments(tips[~broken] * (1, 0), tips[~broken], colour="muted"),
        segments(
            tips[broken] * (1, 0),
            tips[broken],
            colour="bad",
            width=4,
            label=tr("违反", "violation"),
        ),
        _pair(tips[pair]),
        Points(tips[rise & ~fall], "triangle", 6, label=f"{need} E ≥ 0"),
        Points(tips[fall & ~rise], "ring", 6, label=f"{need} E ≤ 0"),
        Points(tips[rise & fall], "diamond", 6, colour="good", label=f"{need} E = 0 (0 < α < C)"),
        *(Text(tips[i], name, colour="accent") for i, name in zip(pair, "①②", strict=False)),
    ]
    ticks = tuple((i, f"x{sub(i)}") for i in range(1, len(y) + 1))
    return Panel(marks, Box(0.4, len(y) + 0.6, -2, 2), ylabel="E", equal=False, xticks=ticks)


def choice(choose: Chooser) -> Demo:
    """What the given rule sees before each step, and what it picks."""
    X, y = EIGHT
    K = X @ X.T
    run = list(islice(smo_steps(K, y, 1.0, TOL, choose), MOST_FRAMES))
    ended = run[-1].alpha, K @ (run[-1].alpha * y) + run[-1].b - y

    def scene(k: int) -> Scene:
        alpha, E = (run[k].before, run[k].E) if k < len(run) else ended
        pair = [run[k].i, run[k].j] if k < len(run) else []
        lines = [
            tr(f"第 {k + 1} 步之前", f"Before step {k + 1}") if pair else tr("结束", "The end")
        ]
        for name, i in zip("①②", pair, strict=False):
            state = f"y = {signed(y[i])},  α = {num(alpha[i], 2)},  E = {num(E[i], 2)}"
            lines += [f"{name} x{sub(i + 1)}:  {state}"]
        if pair and abs(E - E[pair[0]]).max() > abs(np.ptp(E[pair])) + 1e-9:
            lines += [
                tr(
                    "E 相差最大的点配不成对，另选了一个。",
                    "The farthest E was of no use, so another point stood in.",
                )
            ]
        lines += [tr("KKT 间隙：", "KKT gap: ") + num(kkt_gap(y, alpha, E, 1.0), 2)]
        return Scene([_errors(y, alpha, E, pair)], "\n".join(lines))

    return Demo(
        lambda: Animation(len(run) + 1, scene, opening=min(1, len(run))),
        tr("SMO 的变量选择", "How SMO chooses a pair"),
    )


def _gap_path(run: list[Step]) -> Matrix:
    """Each step's number and the logarithm of the gap, which starts at 2."""
    gaps = np.maximum([2, *(step.gap for step in run)], TOL / 3)
    return np.c_[np.arange(len(gaps)), np.log10(gaps)]


def _gap_panel(marks: list[Mark], count: int) -> Panel:
    stop = segments((-count, np.log10(TOL)), (2 * count, np.log10(TOL)), colour="muted", dash=True)
    return Panel(
        [stop, *marks],
        Box(-0.03 * count, 1.03 * count, np.log10(TOL / 4), 0.8),
        xlabel=tr("步数", "step"),
        title=tr(f"KKT 间隙（虚线：ε = {TOL}）", f"KKT gap (dashed: ε = {TOL})"),
        equal=False,
        yticks=tuple((k, num(10.0**k)) for k in range(-2, 1)),
    )


def whole_run(choose: Chooser, update: PairUpdate) -> Demo:
    """The given rules on two moons with a Gaussian kernel, as the gap closes."""
    X, y = MOONS

    def film(C: float) -> Animation:
        run = list(islice(smo_steps(GAUSSIAN(X, X), y, C, TOL, choose, update), MOST_FRAMES))
        path, W = _gap_path(run), [0, *(step.objective for step in run)]

        def scene(k: int) -> Scene:
            s = run[max(k - 1, 0)]
            alpha, b, gap = (s.alpha, s.b, s.gap) if k else (s.before, 0, 2)
            g = Field(lambda Z: GAUSSIAN(Z, X) @ (alpha * y) + b, visible(MOONS_BOX, 0.5))
            data = [
                g.region(colour="plus", alpha=0.1),
                g.contour(-1, 1, colour="muted", width=1.5, dash=True, label="g(x) = ±1"),
                g.contour(0, width=2.5, label="g(x) = 0"),
                _pair(X[[s.i, s.j] if k else []]),
                *classes(X, y),
                Points(X[alpha > 0], "ring", 9, colour="good", label="α > 0"),
            ]
            gaps = [Curve(path[: k + 1], colour="accent"), Points(path[k], colour="accent")]
            caption = tr(f"第 {k} 步：", f"Step {k}: ") + f"W = {num(W[k], 4)}"
            caption += f" (ΔW = {W[k] - W[k - 1]:.6f})".replace("-", "−") * bool(k)
            caption += f",  Σαy = {num(round(alpha @ y, 9))}\n"
            caption += tr("KKT 间隙 ", "KKT gap ") + num(gap)
            if gap <= TOL:
                caption += tr("，不超过 ε，停止。", ", within ε: stop.")
            elif k == len(run):
                caption += tr(
                    "，还没有收敛，动画到此为止。", ": not there yet, but the animation ends here."
                )
            return Scene([plane(data, MOONS_BOX), _gap_panel(gaps, len(run))], caption)

        return Animation(len(run) + 1, scene, opening=-1)

    films = {C: film(C) for C in [0.1, 0.3, 1, 3]}
    return Demo(
        lambda C: films[C],
        tr("高斯核下的 SMO", "SMO with a Gaussian kernel"),
        C=Slider("C", list(films), 1),
    )


def race(book: Chooser, ours: Chooser) -> Demo:
    """Two ways to choose the pair, on the same data and with the same update."""
    X, y = MOONS
    rules = [
        (book, "accent", tr("书中的选法", "book's choice")),
        (ours, "good", tr("二阶选法", "second order")),
    ]

    def scene(C: float) -> Scene:
        marks, lines, longest = list[Mark](), [], 0
        for choose, colour, name in rules:
            run = list(islice(smo_steps(GAUSSIAN(X, X), y, C, TOL, choose), 10 * MOST_FRAMES))
            marks += [Curve(_gap_path(run), colour=colour, label=name)]
            result = tr("{}：{} 步，W = {}", "{}: {} steps, W = {}")
            lines += [result.format(name, len(run), num(run[-1].objective, 2))]
            longest = max(longest, len(run))
        return Scene([_gap_panel(marks, longest)], "\n".join(lines))

    scenes = {C: scene(C) for C in [0.1, 0.3, 1, 3, 10]}
    return Demo(
        lambda C: scenes[C],
        tr("两种变量选择方法", "Two ways to choose a pair"),
        C=Slider("C", list(scenes), 1),
    )
