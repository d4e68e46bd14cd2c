"""Lesson 01: distance to a line, the perceptron's loss, and its updates."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.perceptron import Update, perceptron_loss
from lessons_lib.separability import is_separable
from lessons_lib.views.controls import Choice, Clicks, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import (
    Animation,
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
from lessons_lib.views.shapes import classes, feet, hyperplane, numbered, plane, segments
from lessons_lib.views.shapes.perceptron import (
    EIGHT,
    MOST_FRAMES,
    SIGNS,
    START,
    bearing,
    mistake_rings,
    normal,
)
from lessons_lib.views.text import num, signed, sub, vec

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


def _wrong(X: Matrix, y: Signs, w: Vector, b: float) -> Any:
    return np.flatnonzero(y * (X @ w + b) <= 0)


def loss() -> Demo:
    """The count of mistakes is a staircase; the loss slopes towards the answer."""
    w, offsets = np.array([2.0, 3.0]), np.linspace(-11, 2, 521)
    count, cost = tr("误分类点的个数", "mistakes"), tr("损失 L", "loss L")
    curves = [
        Curve([(b, len(_wrong(EIGHT, SIGNS, w, b))) for b in offsets], colour="muted", label=count),
        Curve(
            [(b, perceptron_loss(EIGHT, SIGNS, w, b)) for b in offsets], colour="accent", label=cost
        ),
    ]

    def draw(b: float) -> Scene:
        wrong, L = _wrong(EIGHT, SIGNS, w, b), perceptron_loss(EIGHT, SIGNS, w, b)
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


@dataclass
class Run:
    """A perceptron's states, the start first, and how to show each."""

    X: Matrix
    y: Signs
    states: list[Update]
    eta: float = 1.0

    @classmethod
    def of(cls, X: Matrix, y: Signs, start: Update, updates: Iterable[Update], eta: float) -> "Run":
        # Copied, since a student's version may change w in place.
        copies = (Update(i, np.array(w), b) for i, w, b in islice(updates, MOST_FRAMES))
        return cls(X, y, [start, *copies], eta)

    def data_marks(self, k: int) -> list[Mark]:
        X, (i, w, b), old = self.X, self.states[k], self.states[max(k - 1, 0)]
        few, chosen = len(X) <= 12, X[i] if k else []
        before = tr("更新前", "before")
        return [
            Line(old.w * bool(k), old.b, colour="muted", dash=True, label=before),
            *hyperplane(w, b),
            Points(chosen, size=15, colour="accent", alpha=0.3, label=tr("本次选中", "chosen")),
            *classes(X, self.y, size=5.5 if few else 3.5),
            mistake_rings(X[_wrong(X, self.y, w, b)], 9.5 if few else 6.5),
            *(numbered(X) if few else []),
        ]

    def _by_the_book(self, k: int) -> bool:
        i, w, _ = self.states[k]
        return np.allclose(w - self.states[k - 1].w, self.eta * self.y[i] * self.X[i])

    def weight_panel(self, k: int, box: Box) -> Panel:
        """w + ηyx, tip to tail."""
        i, w, _ = self.states[k]
        old, origin = self.states[max(k - 1, 0)].w, (0, 0)
        marks: list[Mark] = [Points(origin, size=2.5)]
        if k:
            name = f"ηy{sub(i + 1)}x{sub(i + 1)}" if self._by_the_book(k) else "Δw"
            marks += [
                Arrow(origin, old, colour="muted", dash=True),
                Arrow(old, w, colour="accent", width=3),
                Text((old + w) / 2, name, colour="accent"),
            ]
            marks += [Text(old, tr("旧 w", "old w"), colour="muted")] * bool(old.any())
        marks += [Arrow(origin, w, width=3, key="w"), Text(w, tr("新 w", "new w") if k else "w")]
        return Panel(marks, box, xlabel="w⁽¹⁾", ylabel="w⁽²⁾", share=0.8)

    def caption(self, k: int, gap: str = "   ") -> str:
        """Update k in numbers. `gap` parts the phrases of a line."""
        X, y, (i, w, b) = self.X, self.y, self.states[k]
        wrong, L = len(_wrong(X, y, w, b)), num(perceptron_loss(X, y, w, b))
        if k == 0:
            caption = tr("初值：", "Start: ") + f"w = {vec(w)},  b = {num(b)}\n"
        else:
            _, w0, b0 = self.states[k - 1]
            was, now = y[i] * (X[i] @ w0 + b0), y[i] * (X[i] @ w + b)
            L = f"{num(perceptron_loss(X, y, w0, b0))} → {L}"
            result = tr("，已分对", ", now right") if now > 0 else tr("，仍然分错", ", still wrong")
            caption = tr(f"第 {k} 次更新：", f"Update {k}: ") + (
                f"x{sub(i + 1)} = {vec(X[i])}, y = {signed(y[i])};{gap}"
                f"y(w·x + b): {num(was)} → {num(now)}{result}\n"
                f"w = {vec(w0)} + {vec(w - w0)} = {vec(w)};{gap}"
                f"b = {num(b0)} {'−' if b < b0 else '+'} {num(abs(b - b0))} = {num(b)}\n"
            )
        caption += tr(f"误分类点 {wrong} 个，损失 {L}。", f"Misclassified: {wrong}. Loss: {L}.")
        if not w.any():
            caption += gap + tr(
                f"没有直线，分数处处是 {num(b)}。", f"No line: every score is {num(b)}."
            )
        if not wrong:
            caption += gap + tr("全部分对，算法停止。", "No mistakes left, so it stops.")
        return caption

    def _unfinished(self) -> str:
        if not is_separable(self.X, self.y):
            return tr("这些点线性不可分，算法永不停止。", "Not separable, so it never stops.")
        return tr(
            "这些点线性可分，只是还没分完。", "A line exists, but this run has not reached one."
        )

    def animation(
        self, box: Box, weights: Box, more: Sequence[Mark] = (), **axes: Any
    ) -> Animation:
        last, middle = len(self.states) - 1, np.reshape(box, (2, 2)).mean(axis=1)

        def scene(k: int) -> Scene:
            caption, (_, w, b) = self.caption(k), self.states[k]
            if k == last and len(_wrong(self.X, self.y, w, b)):
                caption += "   " + self._unfinished()
            arrow = bearing(w, b, middle, 0.14 * (box.top - box.bottom))
            data = plane([*self.data_marks(k), arrow, *more], box, **axes)
            return Scene([data, self.weight_panel(k, weights)], caption)

        return Animation(last + 1, scene, opening=min(2, last))


def updates(primal_steps: Steps) -> Demo:
    """The given algorithm on eight points that can be dragged."""

    def draw(eta: float, start: tuple[int, int, int], order: str, X: Matrix) -> Animation:
        w0, b0 = np.array(start[:2], dtype=float), start[2]
        states = primal_steps(X, SIGNS, eta=eta, order=order, w0=w0.copy(), b0=b0, random_state=0)
        run = Run.of(X, SIGNS, Update(0, w0, b0), states, eta)
        # The same axes for every ordinary run; they grow only if w would leave them.
        usual = np.array([(-2, -0.5), (5.5, 4.5)]) * (1 if w0.any() else eta)
        weights = Box.around([*usual, *(state.w for state in run.states)], pad=0.1)
        return run.animation(EIGHT_BOX, weights, [Handles("X", X)])

    orders = {
        tr("第一个", "first"): "first",
        tr("轮流", "in turn"): "cyclic",
        tr("随机", "random"): "random",
    }
    return Demo(
        draw,
        tr("感知机的更新", "The perceptron's updates"),
        eta=Slider("η", [0.125, 0.25, 0.5, 1], 1),
        start=Choice(tr("初值 w", "start w"), {"0": (0, 0, 0), "(−2, 1)": (-2, 1, 0)}),
        order=Choice(tr("选点", "pick"), orders),
        X=Drag(EIGHT, step=0.5),
    )


def replay(X: Matrix, y: Signs, states: Iterable[Update], names: Sequence[str] = ()) -> Demo:
    """Step through a run that began at w = 0, b = 0. `names` label the axes."""
    run = Run.of(X, y, START, states, 1.0)
    weights = Box.around([state.w for state in run.states], pad=0.3)
    axes: dict[str, Any] = dict(zip(("xlabel", "ylabel"), names, strict=False))
    box = Box.around([*X, (0, 0)], pad=0.3 if len(X) <= 12 else 0.1)
    return Demo(
        lambda: run.animation(box, weights, **axes),
        tr("感知机的一次运行", "A run of the perceptron"),
    )


def choose(primal_steps: Steps) -> Demo:
    """Example 2.1, with the student picking each misclassified point."""
    X, y = datasets.example_2_1()

    def draw(clicks: tuple[int, ...]) -> Scene:
        run = Run(X, y, [START])
        for i in clicks:
            _, w, b = run.states[-1]
            if i in _wrong(X, y, w, b):
                step = primal_steps(X, y, order=lambda wrong, i=i: i, w0=w.copy(), b0=b)
                run.states += islice(step, 1)
        k, wrong = len(run.states) - 1, _wrong(X, y, *run.states[-1][1:])
        caption = run.caption(k, gap="\n")
        if k:
            order = ", ".join(str(state.index + 1) for state in run.states[1:])
            caption += "\n" + tr("你选点的顺序：", "Your order: ") + order
        if len(wrong):
            caption += "\n" + tr("请点击一个带红圈的点。", "Click a point with a red ring.")
        else:
            caption += "\n" + tr("按“复原”，换个顺序再来。", "Press Reset to try another order.")
        marks = [*run.data_marks(k), Handles("clicks", X[wrong], wrong)]
        return Scene([plane(marks, Box(-1, 5, -1, 4.5))], caption)

    return Demo(draw, tr("例 2.1：自己选点", "Example 2.1, in your own order"), clicks=Clicks())
