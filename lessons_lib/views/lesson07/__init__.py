"""Lesson 07: whole runs of SMO, and how each pair is chosen."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.separability import is_separable
from lessons_lib.svm.kkt import kkt_gap, movable
from lessons_lib.svm.smo import Chooser, PairUpdate, Step, smo_steps
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson07.pair import along, move, pair_panel, parabola, segment, square
from lessons_lib.views.scene import Animation, Box, Curve, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import (
    Field,
    bars,
    classes,
    fitted_box,
    halo,
    hyperplane,
    numbered,
    plane,
    segments,
    traced,
)
from lessons_lib.views.shapes.own import own_points
from lessons_lib.views.text import num, signed, sub, vec

__all__ = ["choice", "parabola", "race", "replay", "segment", "whole_run"]

EIGHT = datasets.clouds(8, gap=2.5, random_state=24)
MOONS = datasets.moons(20, noise=0.2, random_state=23)
MOONS_BOX = Box(-1.6, 2.6, -1.1, 1.6)
TOL = 0.01
MOST_FRAMES = 200


class Problem(NamedTuple):
    """Points for the Gaussian kernel, with its σ and their axes."""

    X: Matrix
    y: Signs
    sigma: float
    box: Box

    @property
    def kernel(self) -> Kernel:
        return Kernel("rbf", gamma_from_sigma(self.sigma))


def _problem(X: Any, y: Any) -> Problem:
    """The moons; or a reader's points, with a round σ of about a quarter of their spread."""
    if X is None and y is None:
        return Problem(MOONS.X, MOONS.y, 0.5, MOONS_BOX)
    X, y = own_points(X, y)
    sigma = float(f"{np.ptp(X, axis=0).max() / 4:.1g}") or 1.0
    return Problem(X, y, sigma, fitted_box(X))


def _unfinished() -> str:
    return tr("还没有收敛，动画到此为止。", "Not there yet, but the animation ends here.")


def _inseparable() -> str:
    return tr(
        "这些点线性不可分，软间隔允许有点分错。",
        "These points are inseparable by a line, so the soft margin lets some be wrong.",
    )


def _pair(xy: Matrix) -> Mark:
    return halo(xy, tr("选中的一对", "the pair"))


def replay(X: Any, y: Any, C: float = 1, steps: Iterable[Step] | None = None) -> Demo:
    """Step through a run with the linear kernel: the plane, and the box of each pair."""
    X, y = own_points(X, y)
    if not 0 < C < np.inf:
        raise ValueError(tr("C 须是有限的正数。", "C must be positive and finite."))
    run = list(islice(smo_steps(X @ X.T, y, C) if steps is None else steps, MOST_FRAMES))
    if not run or len(run[0].alpha) != len(y):
        raise ValueError(tr("steps 须是在这些点上走的步。", "steps must be a run on these points."))
    box, separable = fitted_box(X, usual=Box.around(X, pad=0.3)), is_separable(X, y)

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
        if k == MOST_FRAMES:
            caption += "\n" + _unfinished()
        if not separable:
            caption += "\n" + _inseparable()
        data = [*hyperplane(w, b, margins=True), _pair(X[pair]), *classes(X, y), *numbered(X)]
        return Scene([plane(data, box), pair_panel(marks, names, C)], caption)

    return Demo(
        lambda: Animation(len(run) + 1, scene, opening=1), tr("SMO 的每一步", "SMO step by step")
    )


def _errors(y: Signs, alpha: Vector, E: Vector, pair: list[int], reach: float) -> Panel:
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
    return Panel(
        marks, Box(0.4, len(y) + 0.6, -reach, reach), ylabel="E", equal=False, xticks=ticks
    )


def choice(choose: Chooser, X: Any = None, y: Any = None) -> Demo:
    """What the given rule sees before each step, and what it picks."""
    own = X is not None or y is not None
    X, y = own_points(X, y, most=16) if own else EIGHT
    K = X @ X.T
    run = list(islice(smo_steps(K, y, 1.0, TOL, choose), MOST_FRAMES))
    ended = run[-1].alpha, K @ (run[-1].alpha * y) + run[-1].b - y
    reach = max(2, 1.1 * abs(np.array([ended[1], *(s.E for s in run)])).max())
    inseparable = own and not is_separable(X, y)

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
        if k == MOST_FRAMES:
            lines += [_unfinished()]
        if inseparable:
            lines += [_inseparable()]
        return Scene([_errors(y, alpha, E, pair, reach)], "\n".join(lines))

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


def whole_run(choose: Chooser, update: PairUpdate, X: Any = None, y: Any = None) -> Demo:
    """The given rules with a Gaussian kernel, as the gap closes."""
    problem = _problem(X, y)
    X, y, K = problem.X, problem.y, problem.kernel
    title = tr("高斯核，", "Gaussian kernel, ") + f"σ = {num(problem.sigma)}"

    def film(C: float) -> Animation:
        run = list(islice(smo_steps(K(X, X), y, C, TOL, choose, update), MOST_FRAMES))
        path, W = _gap_path(run), [0, *(step.objective for step in run)]

        def scene(k: int) -> Scene:
            s = run[max(k - 1, 0)]
            alpha, b, gap = (s.alpha, s.b, s.gap) if k else (s.before, 0, 2)
            g = Field(lambda Z: K(Z, X) @ (alpha * y) + b, visible(problem.box, 0.5))
            data = [
                g.region(colour="plus", alpha=0.1),
                g.contour(-1, 1, colour="muted", width=1.5, dash=True, label="g(x) = ±1"),
                g.contour(0, width=2.5, label="g(x) = 0"),
                _pair(X[[s.i, s.j] if k else []]),
                *classes(X, y),
                Points(X[alpha > 0], "ring", 9, colour="good", label="α > 0"),
            ]
            gaps = traced(path[: k + 1], k, colour="accent")
            caption = tr(f"第 {k} 步：", f"Step {k}: ") + f"W = {num(W[k], 4)}"
            if k:
                caption += f" (ΔW = {W[k] - W[k - 1]:.6f})".replace("-", "−")
            caption += f",  Σαy = {num(round(alpha @ y, 9))}\n"
            caption += tr("KKT 间隙 ", "KKT gap ") + num(gap)
            if gap <= TOL:
                caption += tr("，不超过 ε，停止。", ", within ε: stop.")
                if wrong := np.sum(y * (K(X, X) @ (alpha * y) + b) <= 1e-9):
                    caption += tr(f"仍有 {wrong} 个点分错。", f" Still misclassified: {wrong}.")
            elif k == len(run):
                caption += tr("。", ". ") + _unfinished()
            return Scene(
                [plane(data, problem.box, title=title), _gap_panel(gaps, len(run))], caption
            )

        return Animation(len(run) + 1, scene, opening=-1)

    films = {C: film(C) for C in [0.1, 0.3, 1, 3]}
    return Demo(
        lambda C: films[C],
        tr("高斯核下的 SMO", "SMO with a Gaussian kernel"),
        C=Slider("C", list(films), 1),
    )


def race(book: Chooser, ours: Chooser, X: Any = None, y: Any = None) -> Demo:
    """Two ways to choose the pair, on the same data and with the same update."""
    problem = _problem(X, y)
    X, y, K = problem.X, problem.y, problem.kernel
    rules = [
        (book, "accent", tr("书中的选法", "book's choice")),
        (ours, "good", tr("二阶选法", "second order")),
    ]

    def scene(C: float) -> Scene:
        marks, lines, longest = list[Mark](), [], 0
        for choose, colour, name in rules:
            run = list(islice(smo_steps(K(X, X), y, C, TOL, choose), 10 * MOST_FRAMES))
            marks += [Curve(_gap_path(run), colour=colour, label=name)]
            result = tr("{}：{} 步，W = {}", "{}: {} steps, W = {}")
            lines += [result.format(name, len(run), num(run[-1].objective, 2))]
            if run[-1].gap > TOL:
                lines += [
                    tr("（还没有收敛，图到此为止。）", "(Not there yet, but the graph ends.)")
                ]
            longest = max(longest, len(run))
        return Scene([_gap_panel(marks, longest)], "\n".join(lines))

    scenes = {C: scene(C) for C in [0.1, 0.3, 1, 3, 10]}
    return Demo(
        lambda C: scenes[C],
        tr("两种变量选择方法", "Two ways to choose a pair"),
        C=Slider("C", list(scenes), 1),
    )
