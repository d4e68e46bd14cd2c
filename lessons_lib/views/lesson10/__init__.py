"""Lesson 10: the five steps on five points, and what one new point does to an SVM."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.fp_isvm import trainer
from lessons_lib.incremental.paper import MARGIN, Model, violators
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Drag, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson10.stream import NOBODY, batches, orders, support_rings
from lessons_lib.views.scene import Animation, Box, Handles, Line, Mark, Points, Scene, Text
from lessons_lib.views.shapes import classes, hyperplane, numbered, plane
from lessons_lib.views.text import num, sub, vec

__all__ = ["batches", "five_steps", "new_point", "orders"]

FIVE = np.array([[0, 1], [0, -1], [4, 2], [4, 1], [4, 5]], dtype=float)
SIGNS = np.array([1.0, -1, 1, -1, 1])
FIRST = np.arange(3)
Absorb = Callable[..., tuple[Model, Indices]]


def _train(X: Matrix, y: Signs, T: Indices) -> Model:
    return trainer(X, y, C=100)(T)


def _line(model: Model) -> tuple[Vector, float]:
    return model.f.w.round(5), round(model.f.b, 5)


def _weights(model: Model) -> str:
    w, b = _line(model)
    return f"w = {vec(w)},  b = {num(b)}"


def _set(rows: Indices) -> str:
    return "{" + ", ".join(f"x{sub(i + 1)}" for i in rows) + "}" if len(rows) else "∅"


def _margins(name: str, model: Model, rows: Indices) -> str:
    values = SIGNS[rows] * model.f(FIVE[rows])
    return "\n".join(
        f"x{sub(i + 1)}:  y·{name}(x) = {num(value, 2)} {'<' if value < MARGIN else '≥'} 1"
        for i, value in zip(rows, values, strict=True)
    )


def _step(
    model: Model,
    held: Indices,
    seen: int,
    caption: str,
    found: Indices = NOBODY,
    rival: Model | None = None,
) -> Scene:
    """One model, among the points that have arrived. Those not `held` have been discarded."""
    gone = np.setdiff1d(np.arange(seen), held)
    w, b = _line(rival) if rival else (np.zeros(2), 0)
    marks = [
        *hyperplane(*_line(model), margins=True),
        Line(w, b, colour="accent", dash=True, label=tr("全部重训", "full retraining")),
        Points(FIVE[found], size=15, colour="bad", alpha=0.35, label="y·f(x) < 1"),
        *classes(FIVE[gone], SIGNS[gone], ("", ""), size=6, alpha=0.5),
        *classes(FIVE[held], SIGNS[held], size=6),
        support_rings(FIVE[model.V], size=10.5),
    ]
    for i, x in enumerate(FIVE[:seen]):
        name = f"x{sub(i + 1)}"
        marks.append(Text(x, tr(f"{name} 已丢弃", f"{name} discarded") if i in gone else name))
    return Scene([plane(marks, Box(-2, 7, -2, 6))], caption)


def _walk(absorb: Absorb, arrivals: Sequence[Sequence[int]]) -> Iterator[Scene]:
    """A scene for each step that `absorb` takes."""
    trained: list[Model] = []

    def train(T: Indices) -> Model:
        trained.append(_train(FIVE, SIGNS, np.asarray(T)))
        return trained[-1]

    M0 = train(FIRST)
    caption = tr("步骤 1：训练 M₀", "Step 1: train M₀") + f"\nT₀ = {_set(M0.T)}\n{_weights(M0)}"
    yield _step(M0, M0.T, 3, f"{caption}\nV₀ = {_set(M0.V)}")
    for T1 in map(np.array, arrivals):
        trained.clear()
        M, E0 = absorb(FIVE, SIGNS, M0, T1, train)
        M1 = next((model for model in trained if np.array_equal(model.T, T1)), None)
        E1, seen = violators(FIVE, SIGNS, T1, M0), T1[-1] + 1
        step = partial(_step, held=np.r_[M0.T, T1], seen=seen)

        caption = tr("步骤 2：新的一批", "Step 2: a new batch") + f"\nT₁ = {_set(T1)}\n"
        if M1:
            yield step(M1, caption=f"{caption}M₁: {_weights(M1)}\nV₁ = {_set(M1.V)}")
        else:
            caption += tr("只有一类，训练不出 M₁。", "One class, so there is no M₁.")
            yield step(M0, caption=f"{caption}\nV₁ = E₀ = ∅")
        caption = tr("步骤 3：用 M₀ 检查新点", "Step 3: M₀ tests the new points")
        yield step(M0, caption=f"{caption}\n{_margins('f₀', M0, T1)}\nE₁ = {_set(E1)}", found=E1)
        if M1 and M is not M0:
            caption = tr("步骤 4：用 M₁ 检查旧点", "Step 4: M₁ tests the old points")
            yield step(
                M1, caption=f"{caption}\n{_margins('f₁', M1, M0.T)}\nE₀ = {_set(E0)}", found=E0
            )

        if M is M0:
            caption = tr("没有新信息，保留 M₀", "Nothing new: M₀ stays")
        else:
            caption = tr("步骤 4：合并，再训练", "Step 4: merge and train")
        everyone = _train(FIVE, SIGNS, np.arange(seen))
        rival = None
        if _weights(everyone) == _weights(M):
            verdict = tr("与全部重训的结果相同。", "Full retraining agrees.")
        else:
            verdict = tr("全部重训却得到：\n", "But full retraining gives\n") + _weights(everyone)
            rival = everyone
        caption += f"\nT₀ = {_set(M.T)}\n{_weights(M)}\n{verdict}"
        yield _step(M, M.T, seen, caption, rival=rival)
        M0 = M


def five_steps(absorb: Absorb) -> Demo:
    """The given steps on five points, whose last two arrive together or one after the other."""
    ways = {tr("一起到", "together"): ((3, 4),), tr("先后到", "one by one"): ((3,), (4,))}
    walks = cache(lambda: {way: list(_walk(absorb, way)) for way in ways.values()})

    def draw(arrivals: Any) -> Animation:
        scenes = walks()[arrivals]
        return Animation(len(scenes), scenes.__getitem__, opening=3)

    return Demo(
        draw,
        tr("FP-ISVM 的五个步骤", "The five steps of FP-ISVM"),
        arrivals=Choice(tr("x₄ 和 x₅", "x₄ and x₅"), ways),
    )


def new_point() -> Demo:
    """A new point matters when y·f(x) < 1, misclassified or not."""
    old = _train(FIVE, SIGNS, FIRST)
    band, *margins, line = hyperplane(*_line(old), margins=True)
    before = [
        band,
        replace(line, colour="muted", label=tr("旧模型", "old model")),
        *(replace(margin, label="f₀(x) = ±1") for margin in margins),
    ]

    def draw(height: float, label: int, point: Matrix) -> Scene:
        X, y = np.r_[FIVE[FIRST], point], np.r_[SIGNS[FIRST], label]
        margin = round(label * old.f(point)[0], 6)
        new = _train(X, y, np.arange(4))
        if margin >= 1:
            verdict = tr("满足 KKT 条件。", "KKT holds.")
        elif margin > 0:
            verdict = tr("分对了，却违反 KKT 条件。", "Classified right, yet violates KKT.")
        else:
            verdict = tr("误分类，违反 KKT 条件。", "Misclassified, and violates KKT.")
        moved = _weights(new) != _weights(old)
        caption = [
            f"x₄ = {vec(point)},  y·f₀(x₄) = {num(margin)}",
            verdict,
            tr("重训后：", "Retrained:") if moved else tr("重训后不变：", "Retrained, unchanged:"),
            _weights(new),
            tr("支持向量：", "Support vectors: ") + _set(new.V),
        ]
        marks: list[Mark] = [
            *before,
            Line(*_line(new), colour="accent", width=3, label=tr("重训后", "retrained")),
            *classes(X, y, size=6),
            support_rings(X[new.V], size=10.5),
            *numbered(X),
            Handles("point", point),
        ]
        return Scene([plane(marks, Box(-1.5, 6.5, -3, 3.5))], "\n".join(caption))

    return Demo(
        draw,
        tr("新样本与 KKT 条件", "A new point and the KKT conditions"),
        height=Slider(tr("x₄ 的高度", "height of x₄"), steps(-2.5, 1.5, 0.25), -2),
        label=Choice(tr("x₄ 的类别", "class of x₄"), {"−1": -1, "+1": 1}),
        point=Drag(lambda height: [4, height], follows="height", step=0.25),
    )
