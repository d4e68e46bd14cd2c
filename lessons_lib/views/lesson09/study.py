"""Lesson 09: one data set and one rule. The SVM on all points, against that on the points kept."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np

from lessons_lib import datasets
from lessons_lib.boundary import band_mask, fisher_band, kernel_fisher_mask, project
from lessons_lib.checks import Indices, Mask, Matrix
from lessons_lib.fp_isvm import repair_steps, trainer
from lessons_lib.incremental.paper import Model
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import steps
from lessons_lib.views.lesson09.figure import OURS, lost, position_field
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points
from lessons_lib.views.shapes import Field, classes, plane
from lessons_lib.views.shapes.projection import paper_classes
from lessons_lib.views.text import num

LAMBDAS, C, POINTS, TEST_POINTS = steps(0, 1, 0.05), 10, 300, 2000
BandOf = Callable[..., tuple[float, float]]  # a pasted fisher_band or centres_band
# Each example's data and its Gaussian kernel's σ. Without one the kernel is linear.
EXAMPLES: dict[str, tuple[Callable[..., datasets.Dataset], float | None]] = {
    "oblong": (partial(datasets.clouds, gap=4.5, spread=(1.6, 0.6)), None),
    "touching": (partial(datasets.clouds, gap=4.5), 2),
    "apart": (partial(datasets.clouds, gap=6), 2),
    "circles": (partial(datasets.circles, noise=0.1), 0.5),
    "moons": (partial(datasets.moons, noise=0.15), 0.5),
}


class Trained(NamedTuple):
    """What the pictures need of an SVM."""

    support: Indices
    boundary: Matrix
    accuracy: float


class StudyCase:
    """A data set, and the SVM on any of its points. No SVM is trained or drawn twice."""

    def __init__(self, name: str) -> None:
        make, sigma = EXAMPLES[name]
        (self.X, self.y), self.test = make(POINTS), make(TEST_POINTS, random_state=1)
        self.kernel = Kernel("rbf", gamma_from_sigma(sigma)) if sigma else Kernel("linear")
        self.box = Box.around(self.X, pad=0.05)
        self._train = trainer(self.X, self.y, C, self.kernel)
        self._known: list[tuple[Model, Trained]] = []
        self.whole = self.trained_on(np.ones(POINTS, bool))

    def trained_on(self, keep: Mask) -> Trained:
        """Lesson 10's repair finds the SVM of many points sooner than one large problem does."""
        kept, start = np.flatnonzero(keep), self._start(keep)
        *_, M = repair_steps(self.X, self.y, kept, self._train(start), self._train)
        for earlier, trained in self._known:
            if np.array_equal(earlier.V, M.V) and np.isclose(earlier.f.b, M.f.b):
                return trained
        boundary = np.asarray(Field(M.f, visible(self.box, 0.5)).contour(0).xy)
        accuracy = np.mean(np.where(M.f(self.test.X) > 0, 1, -1) == self.test.y)
        self._known.append((M, Trained(M.V, boundary, float(accuracy))))
        return self._known[-1][1]

    def _start(self, keep: Mask) -> Indices:
        """The kept points that have been support vectors before, and a few of each class."""
        few = [np.flatnonzero(keep & (self.y == sign))[:4] for sign in (-1, 1)]
        before = [M.V[keep[M.V]] for M, _ in (*self._known[:1], *self._known[-1:])]
        return np.unique(np.concatenate(few + before))


example = cache(StudyCase)


class Trial(NamedTuple):
    """One preselection, and the SVM trained on what it kept."""

    band: tuple[float, float]
    keep: Mask
    svm: Trained


class Study:
    """An example under a rule, at any λ. The paper's rules take their band from `band_of`."""

    def __init__(self, name: str, rule: str, band_of: BandOf) -> None:
        self.data, self.rule, self.band_of = example(name), rule, band_of
        self.line = project(self.data.X, self.data.y, self.data.kernel, rule)
        self.trial = cache(self._trial)

    def _trial(self, lam: float) -> Trial:
        (d, _, D), y = self.line, self.data.y
        if self.rule == OURS:
            band, keep = fisher_band(D, lam), kernel_fisher_mask(self.line, y, lam)
        else:
            band = self.band_of(D, lam) if self.rule == "fisher" else self.band_of(d, y, D, lam)
            keep = band_mask(self.line, y, *band)
        return Trial(band, keep, self.data.trained_on(keep))

    @cached_property
    def positions(self) -> Field:
        data = self.data
        return position_field(data.X, data.y, data.kernel, self.rule, data.box)

    def points(self, xy: Matrix, lam: float) -> list[Mark]:
        y, keep, support = self.data.y, self.trial(lam).keep, self.data.whole.support
        return [
            *classes(xy[~keep], y[~keep], ("", ""), size=2.5, alpha=0.22),
            *paper_classes(xy[keep], y[keep], size=3.5),
            Points(xy[support], "ring", 6.5, label=tr("支持向量", "support vector")),
            lost(xy[support[~keep[support]]], 6),
        ]

    def plane(self, lam: float, *band: Mark) -> Panel:
        on_kept, on_all = tr("SVM：保留的点", "SVM on kept"), tr("SVM：全部点", "SVM on all")
        marks = [
            *band,
            Curve(self.trial(lam).svm.boundary, colour="good", width=4, label=on_kept),
            Curve(self.data.whole.boundary, dash=True, label=on_all),
            *self.points(self.data.X, lam),
        ]
        return plane(marks, self.data.box, title=tr("输入空间", "input space"))

    def graph(self, lam: float) -> Panel:
        trials = [self.trial(each) for each in LAMBDAS]
        curves = shares([trial.keep for trial in trials], self.data.whole.support)
        curves[tr("测试准确率", "test accuracy")] = [trial.svm.accuracy for trial in trials]
        return against_lambda(curves, lam)

    def caption(self, lam: float) -> str:
        (_, keep, svm), whole = self.trial(lam), self.data.whole
        caption = counts(lam, keep, whole.support) + tr(
            f"\n测试准确率 {svm.accuracy:.1%}（用全部点训练：{whole.accuracy:.1%}）。",
            f"\nTest accuracy {svm.accuracy:.1%}, against {whole.accuracy:.1%} from all points.",
        )
        if not len(svm.boundary):
            caption += tr(
                "用保留的点训练的 SVM 把所有点判为同一类。",
                " The SVM on the kept points gives every point the same class.",
            )
        return caption


def counts(lam: float, keep: Mask, support: Indices) -> str:
    kept, n, found, wanted = keep.sum(), len(keep), keep[support].sum(), len(support)
    return tr(
        f"λ = {num(lam)}：{n} 个点保留 {kept} 个（{kept / n:.0%}），"
        f"{wanted} 个支持向量留下 {found} 个（{found / wanted:.0%}）。",
        f"λ = {num(lam)} keeps {kept:,} of {n:,} points ({kept / n:.0%}) "
        f"and {found} of {wanted} support vectors ({found / wanted:.0%}).",
    )


def shares(masks: list[Mask], support: Indices) -> dict[str, list[float]]:
    return {
        tr("保留比例", "share kept"): [keep.mean() for keep in masks],
        tr("召回率", "recall"): [keep[support].mean() for keep in masks],
    }


def against_lambda(curves: dict[str, list[float]], lam: float) -> Panel:
    """Shares against λ, with the present λ marked."""
    marks: list[Mark] = [Line((1, 0), -lam, colour="muted", width=1)]
    looks = [("accent", "square", True), ("ink", "circle", False), ("good", "triangle", False)]
    for (name, values), (colour, shape, dash) in zip(curves.items(), looks, strict=False):
        marks += [
            Curve(np.c_[LAMBDAS, values], colour=colour, dash=dash),
            Points((lam, values[LAMBDAS.index(lam)]), shape, 5.5, colour=colour, label=name),
        ]
    ticks = tuple((k / 4, f"{25 * k}%") for k in range(5))
    box = Box(-0.04, 1.04, -0.05, 1.06)
    return Panel(marks, box, xlabel="λ", equal=False, yticks=ticks)
