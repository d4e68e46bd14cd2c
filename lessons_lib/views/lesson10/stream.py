"""Lesson 10: real runs of `IncrementalSVM`, replayed from their `history_`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Indices, Matrix, Signs, Vector
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice, Pick, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Animation, Box, Curve, Handles, Mark, Points, Scene
from lessons_lib.views.shapes import Field, classes, plane
from lessons_lib.views.text import sub

if TYPE_CHECKING:  # the lesson's other widgets need NumPy alone
    from lessons_lib.estimators.incremental import Batch, IncrementalSVM
    from lessons_lib.estimators.svm import KernelMachine

NOBODY = np.arange(0)
ROWS, BATCHES, TEST_ROWS, ORDERS = 160, 4, 1000, 8
ARRIVE, SELECT, TRAIN = PHASES = range(3)


def support_rings(points: Matrix, size: float = 6.5) -> Mark:
    return Points(points, "ring", size, label=tr("支持向量", "support vector"))


class Data(NamedTuple):
    X: Matrix
    y: Signs
    test: datasets.Dataset
    box: Box


@cache
def _data(name: str) -> Data:
    if name == "clouds":
        train, test = (datasets.clouds(n, 1.4, 0.35, s) for s, n in enumerate((ROWS, TEST_ROWS)))
    else:
        train, test = datasets.moons(ROWS), datasets.moons(TEST_ROWS, random_state=1)
    order = np.argsort(train.X[:, 0]) if name == "sorted" else np.arange(ROWS)
    return Data(train.X[order], train.y[order], test, Box.around(train.X, pad=0.06))


class Snapshot(NamedTuple):
    """What the pictures need of a model, taken before it learns any more."""

    boundary: Curve
    support: Indices
    accuracy: float
    f: Vector

    @classmethod
    def of(cls, model: KernelMachine, data: Data) -> Snapshot:
        field = Field(model.decision_function, visible(data.box, 0.5))
        f = model.decision_function(data.X)
        return cls(field.contour(0, width=2.5), model.support_, model.score(*data.test), f)


UNTRAINED = Snapshot(Curve([]), NOBODY, 0.0, np.zeros(0))


def _retrained(model: IncrementalSVM, data: Data, rows: int) -> Snapshot:
    from lessons_lib.estimators.svm import SVM

    shared = {k: v for k, v in model.get_params().items() if k in SVM().get_params()}
    return Snapshot.of(SVM(**shared).fit(data.X[:rows], data.y[:rows]), data)


def _feed(model: IncrementalSVM, data: Data, order: Indices) -> Iterator[IncrementalSVM]:
    for rows in np.split(order, BATCHES):
        yield model.partial_fit(data.X[rows], data.y[rows])


class Replay(NamedTuple):
    """A run beside full retraining. Entry k of each list is the state after k batches."""

    data: Data
    title: str
    exact: bool
    history: list[Batch]
    fits: list[Snapshot]
    full: list[Snapshot]

    @property
    def dropped(self) -> str:
        return tr("搁置", "set aside") if self.exact else tr("丢弃", "dropped")

    def fate(self, i: int, batch: Batch) -> str:
        if i in batch.readmitted:
            return tr("找回", "readmitted")
        how = tr("选中，", "preselected, ") if i in batch.preselected else ""
        if i in batch.support:
            return how + tr("支持向量", "support vector")
        kept = i in batch.stored and not self.exact
        return how + (tr("留存", "stored") if kept else self.dropped)

    def story(self, i: int, k: int, phase: int) -> str:
        """What has become of point i, batch by batch."""
        batch, done = self.history[k], range(1, k + (phase == TRAIN))
        fates = [
            (j, self.fate(i, self.history[j]))
            for j in done
            if i in self.history[j].new or i in self.history[j - 1].stored
        ]
        if phase == ARRIVE and i in batch.new:
            fates.append((k, tr("新到", "new")))
        elif phase == SELECT and i in batch.new:
            fates.append((k, tr("选中", "preselected") if i in batch.preselected else self.dropped))
        told = " → ".join(f"{'①②③④'[j - 1]} {fate}" for j, fate in fates)
        return f"x{sub(i + 1)}:  " + (told or tr("还没有到。", "has not arrived yet."))

    def news(self, k: int, phase: int, lost: int) -> str:
        batch, before, now, full = self.history[k], self.history[k - 1], self.fits[k], self.full[k]
        new, chosen, back = len(batch.new), len(batch.preselected), len(batch.readmitted)
        head = tr(f"第 {k} 批：", f"Batch {k}: ")
        if phase == ARRIVE:
            held, seen = len(before.stored), batch.new[0]
            return head + tr(
                f"新到 {new} 个点。\n此前见过 {seen} 个，存着 {held} 个。",
                f"{new} new points arrive.\nOf the {seen} seen before, {held} are stored.",
            )
        if phase == SELECT:
            how = tr("被预选取选中", "are preselected")
            if self.exact and k > 1:
                how = tr("违反 KKT 条件，被选中", "violate KKT, and so are preselected")
            rest = tr("以后还要检查。", "They will be checked again.")
            if not self.exact:
                rest = tr("再也不会回来。", "They never come back.")
            return head + tr(
                f"{chosen} 个新点{how}。\n其余 {new - chosen} 个被{self.dropped}，{rest}",
                f"{chosen} new points {how}.\nThe other {new - chosen} are {self.dropped}. {rest}",
            )
        gap = abs(now.f - full.f).max()
        apart = tr("不到 0.001", "under 0.001") if gap < 1e-3 else f"{gap:.1f}"
        held, support, needed = len(batch.stored), len(batch.support), len(full.support)
        return head + tr(
            f"训练完毕。找回 {back} 个，支持向量 {support} 个，存着 {held} 个。"
            f"全部重训有 {needed} 个支持向量，左图丢了 {lost} 个。\n"
            f"测试准确率：左 {now.accuracy:.1%}，右 {full.accuracy:.1%}。f(x) 最多相差：{apart}。",
            f"{back} readmitted, {support} support vectors, {held} stored. "
            f"Of retraining's {needed} support vectors, {lost} lost.\nTest accuracy: "
            f"{now.accuracy:.1%}, against retraining's {full.accuracy:.1%}. "
            f"Largest gap in f(x): {apart}.",
        )

    def scene(self, frame: int, followed: int) -> Scene:
        k, phase = frame // len(PHASES) + 1, frame % len(PHASES)
        (X, y, _, box), batch, done = self.data, self.history[k], k - (phase != TRAIN)
        seen, fit, full = np.arange(batch.new[-1] + 1), self.fits[done], self.full[done]
        stored = self.history[done].stored
        active = fit.support if self.exact else stored
        new, chosen, back = (
            rows if phase == when else NOBODY
            for when, rows in enumerate((batch.new, batch.preselected, batch.readmitted))
        )
        active = np.unique(np.r_[active, new, chosen, back])
        idle, lost = np.setdiff1d(seen, active), np.setdiff1d(full.support, stored)

        chosen_name, back_name = tr("选中", "preselected"), tr("找回", "readmitted")
        marker = Points(X[seen[seen == followed]], "frame", 12, label=f"x{sub(followed + 1)}")
        handles = Handles("followed", X[seen])
        left = [
            *classes(X[idle], y[idle], ("", ""), size=3, alpha=0.25),
            Points(X[new], "square", 7, colour="muted", alpha=0.65, label=tr("新到", "new")),
            Points(X[chosen], "diamond", 9, colour="accent", alpha=0.75, label=chosen_name),
            Points([], size=3, colour="plus", alpha=0.25, label=self.dropped),
            Points(X[back], "triangle", 11, colour="good", alpha=0.75, label=back_name),
            fit.boundary,
            *classes(X[active], y[active], ("+1", "−1"), size=3.5),
            support_rings(X[fit.support]),
        ]
        right = [
            full.boundary,
            *classes(X[seen], y[seen], ("", ""), size=3.5),
            support_rings(X[full.support]),
            Points(X[lost], "cross", 6, colour="bad", label=tr("已丢失", "lost")),
        ]
        panels = [
            plane([*left, marker, handles], box, title=self.title),
            plane([*right, marker, handles], box, title=tr("全部重训", "full retraining")),
        ]
        return Scene(panels, f"{self.news(k, phase, len(lost))}\n{self.story(followed, k, phase)}")


def _title(model: IncrementalSVM) -> str:
    if model.exact:
        return tr("精确增量", "exact incremental")
    if model.preselect is not None:
        return tr("FP-ISVM（你的规则）", "FP-ISVM (your rule)")
    if model.rule == "kernel_fisher":
        return tr("FP-ISVM（我们的规则）", "FP-ISVM (our rule)")
    return tr("FP-ISVM（论文）", "FP-ISVM (paper)")


def batches(model: IncrementalSVM, start: str = "clouds") -> Demo:
    """Feed a copy of the model four batches, and follow any point through them."""
    from sklearn.base import clone

    from lessons_lib.estimators.incremental import Batch

    @cache
    def full(name: str) -> list[Snapshot]:
        sizes = range(ROWS // BATCHES, ROWS + 1, ROWS // BATCHES)
        return [UNTRAINED, *(_retrained(model, _data(name), rows) for rows in sizes)]

    @cache
    def replay(name: str, lam: float) -> Replay:
        data, learner = _data(name), clone(model).set_params(lam=lam)
        fits = [
            UNTRAINED,
            *(Snapshot.of(now, data) for now in _feed(learner, data, np.arange(ROWS))),
        ]
        history = [Batch(NOBODY), *learner.history_]
        return Replay(data, _title(model), model.exact, history, fits, full(name))

    def late_riser(name: str) -> int:
        """The earliest point that ends as a support vector and did not begin as one."""
        arrival = np.arange(ROWS) // (ROWS // BATCHES) + 1
        late = (
            i for i in sorted(full(name)[-1].support) if i not in full(name)[arrival[i]].support
        )
        return int(next(late, 0))

    def draw(name: str, lam: float, followed: int) -> Animation:
        run = replay(name, lam)
        return Animation(BATCHES * len(PHASES), lambda k: run.scene(k, followed), opening=-1)

    names = {
        tr("两团点", "clouds"): "clouds",
        tr("月牙", "moons"): "moons",
        tr("月牙，从左到右", "moons, left to right"): "sorted",
    }
    widths = sorted({*steps(0, 1, 0.25), model.lam})
    for name in names.values():
        for lam in widths:
            replay(name, lam)
    return Demo(
        draw,
        tr("逐批学习：", "Batch by batch: ") + _title(model),
        name=Choice(tr("数据", "data"), names, start),
        lam=Slider("λ", widths, model.lam),
        followed=Pick(late_riser, follows="name"),
    )


def orders(model: IncrementalSVM) -> Demo:
    """The same points in eight orders: the paper's steps give eight answers, the exact ones one."""
    from sklearn.base import clone

    data, widths = _data("moons"), steps(0, 1, 0.5)
    shuffles = [np.random.default_rng(seed).permutation(ROWS) for seed in range(ORDERS)]
    titles = {exact: _title(clone(model).set_params(exact=exact)) for exact in (False, True)}

    def final(exact: bool, lam: float, order: Indices) -> Snapshot:
        *_, learner = _feed(clone(model).set_params(exact=exact, lam=lam), data, order)
        return Snapshot.of(learner, data)

    fits = {
        (exact, lam): [final(exact, lam, order) for order in shuffles]
        for exact in (False, True)
        for lam in widths
    }

    def draw(lam: float) -> Scene:
        panels, caption = [], []
        for exact in (False, True):
            label = tr("一种顺序的最终分界线", "the final boundary of one order")
            marks = classes(data.X, data.y, size=3.5) + [
                Curve(fit.boundary.xy, alpha=0.6, width=1.8, label=label)
                for fit in fits[exact, lam]
            ]
            panels.append(plane(marks, data.box, title=titles[exact]))
            low, *_, high = sorted(fit.accuracy for fit in fits[exact, lam])
            spread = tr(f"从 {low:.1%} 到 {high:.1%}。", f"from {low:.1%} to {high:.1%}.")
            spread = tr(f"都是 {low:.1%}。", f"always {low:.1%}.") if low == high else spread
            caption.append(titles[exact] + tr("：测试准确率", ": test accuracy ") + spread)
        return Scene(panels, "\n".join(caption))

    return Demo(draw, tr("样本到达的顺序", "The order of arrival"), lam=Slider("λ", widths, 0.5))
