"""Lesson 07: one pair of variables, with its box, its segment and its parabola."""

from collections.abc import Sequence

import numpy as np

from lessons_lib.checks import Matrix, Vector
from lessons_lib.language import tr
from lessons_lib.svm.smo import PairUpdate, update_pair
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import (
    Arrow,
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
from lessons_lib.views.shapes import bars, segments
from lessons_lib.views.text import num, signed, vec

LOW, HIGH = -0.7, 1.4  # what is shown of an α, when C = 1


def along(old: Vector, sign: float, alpha2: float) -> Vector:
    """The pair with this α₂ that keeps α₁y₁ + α₂y₂. `sign` is y₁y₂."""
    return np.array([old[0] + sign * (old[1] - alpha2), alpha2])


def _ends(L: float, H: float) -> list[tuple[float, str]]:
    """Where to name L and H: at their values, or further apart if the names would touch."""
    room = max(0.08 - (H - L) / 2, 0)
    return [(L, "L = H")] if L == H else [(L - room, "L"), (H + room, "H")]


def square(old: Vector, sign: float, L: float, H: float) -> list[Mark]:
    """The box for C = 1, the line through the old pair, and the segment that they share."""
    ends = np.array([along(old, sign, L), along(old, sign, H)])
    return [
        bars(0, 1, 1, colour="muted"),
        Line([1, sign], -old[0] - sign * old[1], colour="muted", width=1.5),
        segments(ends, [(1.2, L), (1.2, H)], colour="good", width=1, dash=True),
        Curve(ends, colour="good", width=5, label=tr("可行线段", "feasible segment")),
        *(Text((1.4, level), name, beside=False, colour="good") for level, name in _ends(L, H)),
    ]


def move(old: Vector, lowest: Vector, new: Vector) -> list[Mark]:
    """Where the pair was, where it would like to go, and where it went."""
    return [
        Points(old, "ring", 7, label=tr("原来", "old")),
        Points(lowest, "cross", 7, colour="bad", label=tr("未经剪辑", "unclipped")),
        Points(new, "diamond", 6, colour="accent", label=tr("更新后", "new")),
    ]


def pair_panel(marks: list[Mark], names: Sequence[str] = ("α₁", "α₂"), C: float = 1) -> Panel:
    """The plane of a pair, whose marks are in units of C."""
    ticks = ((0, "0"), (0.5, num(C / 2)), (1, f"C = {num(C)}"))
    box = Box(-0.9, 1.8, LOW, HIGH)
    return Panel(marks, box, xlabel=names[0], ylabel=names[1], xticks=ticks, yticks=ticks)


def _labels() -> Choice:
    return Choice(tr("类标记", "labels"), {"y₁ ≠ y₂": -1, "y₁ = y₂": 1})


def segment() -> Demo:
    """α₂ cannot move alone, and cannot use all of [0, C] when α₁ follows."""

    def draw(sign: int, follows: bool, alpha2: float, point: Matrix) -> Scene:
        old = point[0].clip(0, 1)
        L, H = update_pair(old[0], old[1], 1, sign, 0, 0, 1, 1)[3:]
        new = along(old, sign, alpha2).round(9) if follows else np.array([old[0], alpha2])
        drift = round((new - old) @ (1, sign), 9)
        if drift:
            verdict = tr("不可行：Σαy 不再是 0。", "Infeasible: Σαy is no longer 0.")
        elif not 0 <= new[0] <= 1:
            verdict = tr("不可行：α₁ 出界了。", "Infeasible: α₁ has left [0, C].")
        else:
            verdict = tr("可行。", "Feasible.")
        lines = [
            f"y₁ = +1,  y₂ = {signed(sign)}",
            f"(α₁, α₂): {vec(old)} → {vec(new)}",
            f"Σαy: 0 → {num(drift)}",
            f"L = {num(L)},  H = {num(H)}",
            verdict,
        ]
        marks = [
            *square(old, sign, L, H),
            Arrow(old, new, colour="accent", width=3),
            Points(old, "ring", 7, label=tr("原来", "old")),
            Points(new, "diamond", 6, colour="accent", label=tr("更新后", "new")),
            Handles("point", old),
        ]
        return Scene([pair_panel(marks)], "\n".join(lines))

    return Demo(
        draw,
        tr("两个变量的可行线段", "The feasible segment of a pair"),
        sign=_labels(),
        follows=Choice("α₁", {tr("不动", "stays"): False, tr("跟着动", "follows"): True}),
        alpha2=Slider(tr("新的 α₂", "new α₂"), steps(0, 1, 0.05), 0.5),
        point=Drag([0.6, 0.2], step=0.05),
    )


def parabola(update: PairUpdate) -> Demo:
    """The given update on one pair: down to the bottom of the parabola, or to the segment's end."""
    grid = np.linspace(LOW, HIGH, 60)

    def draw(sign: int, difference: float, eta: float, point: Matrix) -> Scene:
        old = point[0].clip(0, 1)
        new1, new2, unclipped, L, H = update(*old, 1.0, float(sign), difference, 0.0, eta, 1.0)

        def on_curve(alpha2: Vector | float) -> Matrix:
            t = np.atleast_1d(alpha2) - old[1]
            return np.c_[old[1] + t, -sign * difference * t + eta * t**2 / 2]

        graph = [
            bars(L, H, 9, -9, colour="good"),
            Curve(on_curve(grid), colour="muted"),
            Curve(on_curve(np.linspace(L, H, 30)), colour="good", width=5),
            *(Text((at, -0.48), name, beside=False, colour="good") for at, name in _ends(L, H)),
            *move(*(on_curve(alpha2)[0] for alpha2 in (old[1], unclipped, new2))),
        ]
        marks = [
            *square(old, sign, L, H),
            *move(old, along(old, sign, unclipped), np.array([new1, new2])),
            Handles("point", old),
        ]
        caption = tr("未经剪辑：", "Unclipped: ") + f"α₂ + y₂(E₁ − E₂)/η = {num(old[1])} + "
        caption += f"({num(sign)})({num(difference)})/{num(eta)} = {num(unclipped)}.   "
        caption += f"[L, H] = [{num(L)}, {num(H)}]\n(α₁, α₂): {vec(old)} → {vec([new1, new2])}.   "
        caption += f"ΔW = {num(on_curve(new2)[0, 1])}"
        curve = Panel(graph, Box(LOW, HIGH, -0.55, 0.55), xlabel="α₂", ylabel="ΔW", equal=False)
        return Scene([pair_panel(marks), curve], caption)

    return Demo(
        draw,
        tr("两个变量的更新与剪辑", "Updating and clipping a pair"),
        sign=_labels(),
        difference=Slider("E₁ − E₂", steps(-0.8, 0.8, 0.1), -0.7),
        eta=Slider("η", [1, 1.5, 2, 4, 8], 1),
        point=Drag([0.6, 0.2], step=0.05),
    )
