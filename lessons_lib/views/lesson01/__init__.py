"""Lesson 01: distance to a line, the perceptron's loss, and its updates."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lessons_lib import datasets, perceptron
from lessons_lib.checks import Matrix, Signs, check_points
from lessons_lib.language import tr
from lessons_lib.perceptron import Update, misclassified, perceptron_loss
from lessons_lib.views.controls import Choice, Clicks, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson01.run import Run, first_updates
from lessons_lib.views.scene import (
    Animation,
    Arrow,
    Box,
    Curve,
    Handles,
    Panel,
    Points,
    Scene,
    Text,
)
from lessons_lib.views.shapes import classes, feet, hyperplane, plane, segments
from lessons_lib.views.shapes.perceptron import EIGHT, SIGNS, START, mistake_rings, normal
from lessons_lib.views.text import num, vec

EIGHT_BOX = Box(-4, 5, -2.5, 4.5)
Steps = Callable[..., Iterable[Update]]


def distance() -> Demo:
    """Rescaling (w, b) changes w·x + b, and neither the line nor a distance."""

    def draw(c: float, point: Matrix) -> Scene:
        w, b, x = c * np.array([0.6, 0.8]), -2 * c, point[0]
        f, norm, foot = round(w @ x + b, 9), abs(c), feet(point, [0.6, 0.8], -2)
        marks = hyperplane(w, b)
        caption = (
            f"w = {vec(w)},  b = {num(b)},  ‖w‖ = {num(norm)}\nx = {vec(x)}\nw·x + b = {num(f)}\n"
        )
        if c:
            marks += [
                *normal(np.array([0.4, 2.2]), w, corner=0.2),
                segments(point, foot, colour="good", width=3, label=tr("距离", "distance")),
            ]
            caption += (
                tr("距离", "distance") + f" = |{num(f)}| / {num(norm)} = {num(abs(f) / norm)}"
            )
        else:
            caption += tr("w = 0：没有直线，也就谈不上距离。", "With w = 0 there is no line.")
        marks += [Points(point, size=7), Text(x, "x"), Handles("point", point)]
        return Scene([plane(marks, Box(-1.5, 5.5, -0.5, 5))], caption)

    factor = Slider(tr("(w, b) 乘以", "(w, b) times"), steps(-2, 3, 0.5), 1)
    return Demo(
        draw, tr("点到超平面的距离", "Distance to a hyperplane"), c=factor, point=Drag([4, 2])
    )


def loss() -> Demo:
    """The count of mistakes is a staircase; the loss slopes towards the answer."""
    w, offsets = np.array([2.0, 3.0]), np.linspace(-11, 2, 521)
    count, cost = tr("误分类点的个数", "mistakes"), tr("损失 L", "loss L")
    curves = [
        Curve(
            [(b, len(misclassified(EIGHT, SIGNS, w, b))) for b in offsets],
            colour="muted",
            label=count,
        ),
        Curve(
            [(b, perceptron_loss(EIGHT, SIGNS, w, b)) for b in offsets], colour="accent", label=cost
        ),
    ]

    def draw(b: float) -> Scene:
        wrong, L = misclassified(EIGHT, SIGNS, w, b), perceptron_loss(EIGHT, SIGNS, w, b)
        drops = segments(EIGHT[wrong], feet(EIGHT[wrong], w, b), colour="bad")
        marks = [*hyperplane(w, b), drops, *classes(EIGHT, SIGNS), mistake_rings(EIGHT[wrong])]
        now = [
            Points([b, len(wrong)], colour="muted", size=6),
            Points([b, L], colour="accent", size=6),
        ]
        terms = " + ".join(num(abs(EIGHT[i] @ w + b)) for i in wrong)
        caption = f"w = {vec(w)},  b = {num(b)};   "
        caption += tr(
            f"误分类点 {len(wrong)} 个，损失 L = ", f"mistakes: {len(wrong)};   loss L = "
        )
        caption += f"{terms} = {num(L)}" if len(wrong) > 1 else num(L)
        graph = Panel([*curves, *now], Box(-11.3, 2.3, -0.5, 10.5), xlabel="b", equal=False)
        return Scene([plane(marks, EIGHT_BOX), graph], caption)

    return Demo(
        draw,
        tr("误分类个数与感知机损失", "Mistakes and the perceptron's loss"),
        b=Slider("b", steps(-11, 2, 0.25), -10),
    )


def _rate_and_start() -> dict[str, Choice]:
    return {
        "eta": Slider("η", [0.1, 0.125, 0.25, 0.5, 1], 1),
        "start": Choice(tr("初值 w", "start w"), {"0": (0, 0, 0), "(−2, 1)": (-2, 1, 0)}),
    }


def updates(primal_steps: Steps) -> Demo:
    """The given algorithm on eight points that can be dragged."""

    def draw(eta: float, start: tuple[int, int, int], order: str, X: Matrix) -> Animation:
        w0, b0 = np.array(start[:2], dtype=float), start[2]
        states = primal_steps(X, SIGNS, eta=eta, order=order, w0=w0.copy(), b0=b0, random_state=0)
        run = Run(X, SIGNS, [Update(0, w0, b0), *first_updates(states)], eta)
        # The same axes for every ordinary run; they grow only if w would leave them.
        usual = np.array([(-2, -0.5), (5.5, 4.5)]) * (1 if w0.any() else eta)
        weights = Box.around([*usual, *(state.w for state in run.states)], pad=0.1)

        def scene(k: int) -> Scene:
            return run.scene(k, EIGHT_BOX, weights, [Handles("X", X)], foretell=True)

        return Animation(run.last + 1, scene, opening=min(2, run.last))

    orders = {
        tr("第一个", "first"): "first",
        tr("轮流", "in turn"): "cyclic",
        tr("随机", "random"): "random",
    }
    return Demo(
        draw,
        tr("感知机的更新", "The perceptron's updates"),
        **_rate_and_start(),
        order=Choice(tr("选点", "pick"), orders),
        X=Drag(EIGHT, step=0.5),
    )


def rates(primal_steps: Steps) -> Demo:
    """From zero, η only scales the path of w. From anywhere else it changes the run."""

    def draw(eta: float, start: tuple[int, int, int]) -> Scene:
        w0, b0 = np.array(start[:2], dtype=float), start[2]
        states = primal_steps(EIGHT, SIGNS, eta=eta, w0=w0.copy(), b0=b0)
        run = Run(EIGHT, SIGNS, [Update(0, w0, b0), *first_updates(states)], eta)
        _, w, b = run.state(run.last)
        path = [state.w for state in run.states]
        marks = [
            Curve(path, colour="accent", label=tr("w 走过的路", "the path of w")),
            Points(path, size=3, colour="accent"),
            Arrow((0, 0), w, width=3, key="w"),
            Text(w, "w"),
        ]
        caption = tr(f"更新 {run.last} 次之后：", f"After {run.last} updates: ")
        caption += f"w = {vec(w)},  b = {num(b)}\n{run.altered}"
        line = [
            *hyperplane(w, b),
            *classes(EIGHT, SIGNS),
            mistake_rings(EIGHT[run.wrong(run.last)]),
        ]
        weights = Panel(marks, Box(-2.8, 6.3, -1, 5), xlabel="w⁽¹⁾", ylabel="w⁽²⁾")
        return Scene([plane(line, EIGHT_BOX), weights], caption.strip())

    return Demo(draw, tr("学习率的作用", "What the learning rate does"), **_rate_and_start())


def _learning_rate(X: Matrix, y: Signs, updates: Sequence[Update]) -> float:
    """The η of a run from zero, read off its first b, or off its first w if b stood still."""
    if not updates:
        return 1.0
    i, w, b = updates[0]
    return float(abs(b) or abs(w).max() / (abs(X[i]).max() or 1) or 1)


def replay(X: ArrayLike, y: ArrayLike, states: Iterable[Update], names: Sequence[str] = ()) -> Demo:
    """Step through a run that began at w = 0, b = 0. `names` label the axes."""
    points, signs = (values.astype(float) for values in check_points(X, y))
    if points.shape[1] != 2:
        raise ValueError(
            tr("每个点要有 2 个坐标才能画。", "To be drawn, a point needs 2 coordinates.")
        )
    made = first_updates(states)
    run = Run(points, signs, [START, *made], _learning_rate(points, signs, made))
    weights = Box.around([state.w for state in run.states], pad=0.3)
    axes: dict[str, Any] = dict(zip(("xlabel", "ylabel"), names, strict=False))
    box = Box.around([*points, (0, 0)], pad=0.3 if len(points) <= 12 else 0.1)
    return Demo(
        lambda: Animation(run.last + 1, lambda k: run.scene(k, box, weights, **axes)),
        tr("感知机的一次运行", "A run of the perceptron"),
    )


def choose(primal_steps: Steps = perceptron.primal_steps) -> Demo:
    """Example 2.1, with the student picking each misclassified point."""
    X, y = datasets.example_2_1()

    def draw(clicks: tuple[int, ...]) -> Scene:
        states = [START]
        for i in clicks:
            _, w, b = states[-1]
            if i in misclassified(X, y, w, b):
                step = primal_steps(X, y, order=lambda wrong, i=i: i, w0=w.copy(), b0=b)
                states += islice(step, 1)
        run = Run(X, y, states)
        caption, wrong = run.caption(run.last, gap="\n"), run.wrong(run.last)
        if run.last:
            order = ", ".join(str(state.index + 1) for state in states[1:])
            caption += "\n" + tr("你选点的顺序：", "Your order: ") + order
        if run.last and run.altered:
            caption += "\n" + run.altered
        if len(wrong):
            caption += "\n" + tr("请点击一个带红圈的点。", "Click a point with a red ring.")
        else:
            caption += "\n" + tr("按“复原”，换个顺序再来。", "Press Reset to try another order.")
        marks = [*run.data_marks(run.last), Handles("clicks", X[wrong], wrong)]
        return Scene([plane(marks, Box(-1, 5, -1, 4.5))], caption)

    return Demo(draw, tr("例 2.1：自己选点", "Example 2.1, in your own order"), clicks=Clicks())
