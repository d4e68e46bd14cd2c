"""A run of the perceptron: each update in a picture and in numbers, and what went wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from lessons_lib.checks import Indices, Matrix, Signs
from lessons_lib.language import tr
from lessons_lib.perceptron import Update, misclassified, perceptron_loss
from lessons_lib.separability import is_separable
from lessons_lib.views.scene import Arrow, Box, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import classes, halo, hyperplane, numbered, plane
from lessons_lib.views.shapes.perceptron import (
    MOST_FRAMES,
    bearing,
    mistake_rings,
    never_stops,
    without_residue,
)
from lessons_lib.views.text import num, signed, sub, vec


def first_updates(updates: Iterable[Update]) -> list[Update]:
    """As many as a player shows. They are copied, since edited code may change w in place."""
    return [Update(i, np.array(w, float), float(b)) for i, w, b in islice(updates, MOST_FRAMES)]


@dataclass
class Run:
    """A perceptron's states, the start first, and how to show each."""

    X: Matrix
    y: Signs
    states: list[Update]
    eta: float = 1.0

    @property
    def last(self) -> int:
        return len(self.states) - 1

    def state(self, k: int) -> Update:
        i, w, b = self.states[k]
        return Update(i, without_residue(w, self.X, self.eta), b)

    def wrong(self, k: int) -> Indices:
        _, w, b = self.states[k]
        return misclassified(self.X, self.y, w, b, self.eta)

    def data_marks(self, k: int) -> list[Mark]:
        X, (i, w, b), old = self.X, self.state(k), self.state(max(k - 1, 0))
        few, chosen = len(X) <= 12, X[i] if k else []
        before = tr("更新前", "before")
        return [
            Line(old.w if k else (0, 0), old.b, colour="muted", dash=True, label=before),
            *hyperplane(w, b),
            halo(chosen, tr("本次选中", "chosen")),
            *classes(X, self.y, size=5.5 if few else 3.5),
            mistake_rings(X[self.wrong(k)], 9.5 if few else 6.5),
            *(numbered(X) if few else []),
        ]

    def weight_panel(self, k: int, box: Box) -> Panel:
        """w + ηyx, tip to tail."""
        i, w, _ = self.state(k)
        old, origin = self.state(max(k - 1, 0)).w, (0, 0)
        marks: list[Mark] = [Points(origin, size=2.5)]
        if k:
            by_the_book = np.allclose(w - old, self.eta * self.y[i] * self.X[i])
            name = f"ηy{sub(i + 1)}x{sub(i + 1)}" if by_the_book else "Δw"
            marks += [
                Arrow(origin, old, colour="muted", dash=True),
                Arrow(old, w, colour="accent", width=3),
                Text((old + w) / 2, name, colour="accent"),
            ]
            if old.any():
                marks.append(Text(old, tr("旧 w", "old w"), colour="muted"))
        marks += [Arrow(origin, w, width=3, key="w"), Text(w, tr("新 w", "new w") if k else "w")]
        return Panel(marks, box, xlabel="w⁽¹⁾", ylabel="w⁽²⁾", share=0.8)

    def caption(self, k: int, gap: str = "   ") -> str:
        """Update k in numbers. `gap` parts the phrases of a line."""
        X, y, (i, w, b) = self.X, self.y, self.state(k)
        wrong, L = self.wrong(k), num(perceptron_loss(X, y, w, b))
        if k == 0:
            caption = tr("初值：", "Start: ") + f"w = {vec(w)},  b = {num(b)}\n"
        else:
            _, w0, b0 = self.state(k - 1)
            was, now = y[i] * (X[i] @ w0 + b0), y[i] * (X[i] @ w + b)
            L = f"{num(perceptron_loss(X, y, w0, b0))} → {L}"
            result = (
                tr("，仍然分错", ", still wrong") if i in wrong else tr("，已分对", ", now right")
            )
            caption = tr(f"第 {k} 次更新：", f"Update {k}: ") + (
                f"x{sub(i + 1)} = {vec(X[i])}, y = {signed(y[i])};{gap}"
                f"y(w·x + b): {num(was)} → {num(now)}{result}\n"
                f"w = {vec(w0)} + {vec(w - w0)} = {vec(w)};{gap}"
                f"b = {num(b0)} {'−' if b < b0 else '+'} {num(abs(b - b0))} = {num(b)}\n"
            )
        count = len(wrong)
        caption += tr(f"误分类点 {count} 个，损失 {L}。", f"Misclassified: {count}. Loss: {L}.")
        if not w.any():
            caption += gap + tr(
                f"没有直线，分数处处是 {num(b)}。", f"No line: every score is {num(b)}."
            )
        if not count and k == self.last:
            caption += gap + tr("全部分对，算法停止。", "No mistakes left, so it stops.")
        return caption

    @cached_property
    def finished(self) -> bool:
        return not len(self.wrong(self.last))

    @cached_property
    def separable(self) -> bool:
        return self.finished or is_separable(self.X, self.y)

    def _departure(self) -> str:
        """The first thing that the run does and Algorithm 2.1 does not, or nothing."""
        if not self.last:
            return "" if self.finished else tr("它一次也没有更新", "it makes no update")
        rows = np.array([state.index for state in self.states[1:]])
        made = np.diff([(*w, b) for _, w, b in self.states], axis=0)
        due = self.eta * self.y[rows, None] * np.c_[self.X[rows], np.ones(len(rows))]
        differs = ~np.isclose(made, due)
        if not differs.any():
            return ""
        k = int(differs.any(axis=1).argmax())
        if differs[k, :-1].any():
            name, should, did = "w", vec(due[k, :-1]), vec(made[k, :-1])
        else:
            name, should, did = "b", num(due[k, -1]), num(made[k, -1])
        return tr(
            f"第 {k + 1} 次更新，{name} 应加 {should}，却加了 {did}",
            f"update {k + 1} should add {should} to {name}, but adds {did}",
        )

    @cached_property
    def altered(self) -> str:
        """A sentence if the rule is not the book's. It is broken if it fails where that works."""
        if not (departure := self._departure()):
            return ""
        if self.finished or not self.separable:
            return tr(f"这不是书上的规则：{departure}。", f"Not the book's rule: {departure}.")
        return tr(f"规则被改坏了：{departure}。", f"The rule is broken: {departure}.")

    def _ending(self, k: int, foretell: bool) -> str:
        """Why the run does not end well. Until its last frame, only `foretell` gives that away."""
        if self.finished or not (foretell or k == self.last):
            return ""
        if not self.separable:
            return never_stops()
        if self.altered or k < self.last:
            return ""
        return tr(
            "这些点线性可分，只是还没分完。", "A line exists, but this run has not reached one."
        )

    def scene(
        self,
        k: int,
        box: Box,
        weights: Box,
        more: Sequence[Mark] = (),
        foretell: bool = False,
        **axes: Any,
    ) -> Scene:
        """The points and the line in `box`, beside the sum of vectors in `weights`."""
        _, w, b = self.state(k)
        middle = np.reshape(box, (2, 2)).mean(axis=1)
        arrow = bearing(w, b, middle, 0.14 * (box.top - box.bottom))
        data = plane([*self.data_marks(k), arrow, *more], box, **axes)
        lines = [self.caption(k), self.altered, self._ending(k, foretell)]
        return Scene([data, self.weight_panel(k, weights)], "\n".join(filter(None, lines)))
