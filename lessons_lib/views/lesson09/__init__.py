"""Lesson 09: the points that survive preselection, and what losing the others costs."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from lessons_lib import SVM, boundary, datasets
from lessons_lib.boundary import (
    Projection,
    band_mask,
    boundary_mask,
    class_edges,
    project_on_centres,
    project_on_fisher,
)
from lessons_lib.checks import Indices, Mask, Matrix, Signs
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09.figure import (
    extent,
    figure_1,
    gaussian_triangle,
    linear_triangle,
    locate,
    lost,
    strip,
)
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, classes, plane, segments
from lessons_lib.views.shapes.projection import paper_classes, projection_line
from lessons_lib.views.text import num

__all__ = ["fisher_rule", "gaussian_triangle", "large", "linear_triangle", "price", "survivors"]
LAMBDAS, C, POINTS, TEST_POINTS = steps(0, 1, 0.05), 10, 300, 2000
DOTS, CROSSES = (150, 72), (80, 40)  # grids over `large`'s figure; a cell is about one such mark
Rule = Callable[..., tuple[float, float]]  # a pasted fisher_band or centres_band
Make = Callable[..., datasets.Dataset]
# Each example's data and its Gaussian kernel's σ.
EXAMPLES: dict[str, tuple[Make, float]] = {
    "touching": (partial(datasets.clouds, gap=4.5), 2),
    "apart": (partial(datasets.clouds, gap=6), 2),
    "circles": (partial(datasets.circles, noise=0.1), 0.5),
    "moons": (partial(datasets.moons, noise=0.15), 0.5),
}


def _examples(start: str) -> Choice:
    names = [
        tr("相接的两团", "touching"),
        tr("分开的两团", "apart"),
        tr("圆环", "circles"),
        tr("月牙", "moons"),
    ]
    return Choice(tr("数据", "data"), dict(zip(names, EXAMPLES, strict=True)), start)


class Trial(NamedTuple):
    """One preselection, and the SVM trained on what it kept."""

    band: tuple[float, float]
    keep: Mask
    support: Indices
    boundary: Curve
    accuracy: float


class Study:
    """One data set and one rule: the SVM on all points, against the SVM at each λ."""

    def __init__(self, make: Make, sigma: float | None, rule: Rule) -> None:
        """A `sigma` of None means the linear SVM and the Fisher rule."""
        (self.X, self.y), self.test = make(POINTS), make(TEST_POINTS, random_state=1)
        X, y = self.X, self.y
        if sigma is None:
            self.kernel, self.line = Kernel("linear"), project_on_fisher(X, y)
            self.band = partial(rule, self.line.D)
        else:
            self.kernel = Kernel("rbf", gamma_from_sigma(sigma))
            self.line = project_on_centres(X, y, self.kernel)
            self.band = partial(rule, self.line.position, y, self.line.D)
        self.box = Box.around(X, pad=0.05)
        self.whole = self._train(
            (-np.inf, np.inf), dash=True, label=tr("SVM：全部点", "SVM on all")
        )
        kept = {"colour": "good", "width": 4, "label": tr("SVM：保留的点", "SVM on kept")}
        self.trials = {lam: self._train(self.band(lam), **kept) for lam in LAMBDAS}

    def _train(self, band: tuple[float, float], **style: Any) -> Trial:
        keep = band_mask(self.line, self.y, *band)
        model = SVM(C=C, kernel=self.kernel.name, gamma=self.kernel.gamma, tol=1e-7)
        model.fit(self.X[keep], self.y[keep])
        boundary = Field(model.decision_function, visible(self.box, 0.5)).contour(0, **style)
        return Trial(band, keep, model.support_, boundary, model.score(*self.test))

    @cached_property
    def positions(self) -> Field:
        return Field(
            lambda Z: locate(Z, self.X, self.y, self.kernel).position, visible(self.box, 0.5)
        )

    def points(self, xy: Matrix, lam: float) -> list[Mark]:
        keep, support = self.trials[lam].keep, self.whole.support
        return [
            *classes(xy[~keep], self.y[~keep], ("", ""), size=2.5, alpha=0.22),
            *paper_classes(xy[keep], self.y[keep], size=3.5),
            Points(xy[support], "ring", 6.5, label=tr("支持向量", "support vector")),
            lost(xy[support[~keep[support]]], 6),
        ]

    def plane(self, lam: float, *band: Mark) -> Panel:
        marks = [*band, self.trials[lam].boundary, self.whole.boundary, *self.points(self.X, lam)]
        return plane(marks, self.box, title=tr("输入空间", "input space"))

    @cached_property
    def curves(self) -> dict[str, list[float]]:
        trials = self.trials.values()
        accuracy = {tr("测试准确率", "test accuracy"): [trial.accuracy for trial in trials]}
        return _shares([trial.keep for trial in trials], self.whole.support) | accuracy

    def caption(self, lam: float) -> str:
        _, keep, *_, accuracy = self.trials[lam]
        return _counts(lam, keep, self.whole.support) + tr(
            f"\n测试准确率 {accuracy:.1%}（用全部点训练：{self.whole.accuracy:.1%}）。",
            f"\nTest accuracy {accuracy:.1%}, against {self.whole.accuracy:.1%} from all points.",
        )


@lru_cache(1)
def _studies(centres_band: Rule, language: str) -> dict[str, Study]:
    """Three widgets share these, until the student edits the rule."""
    return {name: Study(*example, centres_band) for name, example in EXAMPLES.items()}


def _counts(lam: float, keep: Mask, support: Indices) -> str:
    kept, n, found, wanted = keep.sum(), len(keep), keep[support].sum(), len(support)
    return tr(
        f"λ = {num(lam)}：{n} 个点保留 {kept} 个（{kept / n:.0%}），"
        f"{wanted} 个支持向量留下 {found} 个（{found / wanted:.0%}）。",
        f"λ = {num(lam)} keeps {kept:,} of {n:,} points ({kept / n:.0%}) "
        f"and {found} of {wanted} support vectors ({found / wanted:.0%}).",
    )


def _shares(masks: list[Mask], support: Indices) -> dict[str, list[float]]:
    return {
        tr("保留比例", "share kept"): [keep.mean() for keep in masks],
        tr("召回率", "recall"): [keep[support].mean() for keep in masks],
    }


def _graph(curves: dict[str, list[float]], lam: float) -> Panel:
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


def fisher_rule(fisher_band: Rule) -> Demo:
    """The linear case: a strip across Fisher's line."""
    make = partial(datasets.clouds, gap=4.5, spread=(1.6, 0.6))
    studied = cache(partial(Study, make, None, fisher_band))  # `draw` reports a faulty rule
    X, y = make(POINTS)
    w, (m1, m2) = fisher_direction(X, y), class_centres(X, y)
    line = projection_line(w, (m1 + m2) / 2)

    def draw(lam: float) -> Scene:
        study = studied()
        left = study.plane(lam, strip(study.trials[lam].band, w, float(-w @ m1)), line)
        return Scene([left, _graph(study.curves, lam)], study.caption(lam))

    return Demo(
        draw,
        tr("沿 Fisher 方向预选", "Preselection along Fisher's direction"),
        lam=Slider("λ", LAMBDAS, 0.25),
    )


def survivors(centres_band: Rule, start: str = "touching") -> Demo:
    """The centres rule, in the plane and in Figure 1."""
    studies = cache(partial(_studies, centres_band, tr("zh", "en")))

    def draw(lam: float, example: str) -> Scene:
        study = studies()[example]
        (d, h, D), (band, keep, *_) = study.line, study.trials[lam]
        xy, (D1, D2), top = np.c_[d, h], class_edges(d, study.y, D), 1.06 * h.max()
        figure = [
            strip(band),
            segments(xy[keep], xy[keep] * (1, 0), colour="muted", width=1, alpha=0.35),
            segments((D1, 0), (D1, top), colour="minus"),
            segments((D2, 0), (D2, top), colour="plus"),
            Text((D1, 1.05 * top), "D₁", beside=abs(D1 - D2) < top / 10, colour="minus"),
            Text((D2, 1.05 * top), "D₂", beside=abs(D1 - D2) < top / 10, colour="plus"),
            *study.points(xy, lam),
        ]
        box = Box.around(xy, pad=0.06)._replace(bottom=-0.12 * top, top=1.12 * top)
        region = [study.positions.region(*band, colour="accent")] if band[0] < band[1] else []
        case = tr("有间隙", "a gap") if D1 <= D2 else tr("有重叠", "an overlap")
        caption = f"D = {D:.2f},  D₁ = {D1:.2f} {'≤' if D1 <= D2 else '>'} D₂ = {D2:.2f}"
        caption += tr(f"，{case}。保留带：", f": {case}. The band is ")
        caption += f"{band[0]:.2f} ≤ d ≤ {band[1]:.2f}" + tr("。\n", ".\n")
        panels = [study.plane(lam, *region), figure_1(figure, study.line, box, equal=False)]
        return Scene(panels, caption + study.caption(lam))

    return Demo(
        draw,
        tr("沿中心连线预选", "Preselection along the line of centres"),
        lam=Slider("λ", LAMBDAS, 0.5),
        example=_examples(start),
    )


def price(centres_band: Rule) -> Demo:
    """What each λ keeps, and what the SVM then scores."""
    studies = cache(partial(_studies, centres_band, tr("zh", "en")))

    def draw(lam: float, example: str) -> Scene:
        study = studies()[example]
        return Scene([_graph(study.curves, lam)], study.caption(lam))

    return Demo(
        draw,
        tr("λ、保留的点与正确率", "λ, the points kept and the accuracy"),
        lam=Slider("λ", LAMBDAS, 0.5),
        example=_examples("touching"),
    )


def _thinned(xy: Matrix, among: Mask, box: Box, cells: tuple[int, int]) -> Indices:
    """Of the points `among` xy, one from each cell of a grid over the box."""
    chosen = np.flatnonzero(among)
    column = (xy[chosen, 0] - box.left) * (cells[0] / (box.right - box.left))
    row = (xy[chosen, 1] - box.bottom) * (cells[1] / (box.top - box.bottom))
    grid = np.full(cells, -1)
    grid[column.astype(int), row.astype(int)] = chosen
    return grid[grid >= 0]


def _crowd(xy: Matrix, y: Signs, keep: Mask, support: Indices, box: Box) -> list[Mark]:
    """Thousands of points, less those that one of their own kind would hide."""
    missed = np.isin(np.arange(len(y)), support) & ~keep
    faded, kept = (
        np.concatenate([_thinned(xy, among & (y == g), box, DOTS) for g in (-1, 1)])
        for among in (~keep & ~missed, keep)
    )
    return [
        *classes(xy[faded], y[faded], ("", ""), size=1.5, alpha=0.3)[::-1],
        *paper_classes(xy[kept], y[kept], size=1.7),
        lost(xy[_thinned(xy, missed, box, CROSSES)], 2.2),
    ]


def large(y: Signs, centres_line: Projection, fisher_line: Projection, support: Indices) -> Demo:
    """Both rules on every row of a set with too many dimensions to draw."""
    lines = {"centres": centres_line, "fisher": fisher_line}
    masks = {
        rule: [boundary_mask(line, y, lam, rule) for lam in LAMBDAS] for rule, line in lines.items()
    }
    curves = {rule: _shares(masks[rule], support) for rule in lines}
    boxes = {rule: extent(line) for rule, line in lines.items()}

    def draw(lam: float, rule: str) -> Scene:
        (d, h, D), keep = lines[rule], masks[rule][LAMBDAS.index(lam)]
        caption = f"D = {D:.3f}"
        if rule == "fisher":
            band, title = boundary.fisher_band(D, lam), tr("沿 Fisher 方向", "on Fisher's line")
            look: dict[str, Any] = {"title": title, "names": ("μ₁", "μ₂")}  # m₂ is off this line
        else:
            band, look = boundary.centres_band(d, y, D, lam), {}
            caption += ",  D₁ = {:.3f},  D₂ = {:.3f}".format(*class_edges(d, y, D))
        marks = [strip(band), *_crowd(np.c_[d, h], y, keep, support, boxes[rule])]
        caption += tr("。保留带：", ". The band is ") + f"{band[0]:.4f} ≤ d ≤ {band[1]:.4f}"
        figure = figure_1(marks, lines[rule], boxes[rule], equal=False, share=2, **look)
        caption += tr("。\n", ".\n") + _counts(lam, keep, support)
        return Scene([figure, _graph(curves[rule], lam)], caption)

    rules = {tr("中心连线", "centres"): "centres", "Fisher": "fisher"}
    return Demo(
        draw,
        tr("高维数据上的预选", "Preselection in many dimensions"),
        lam=Slider("λ", LAMBDAS, 0.5),
        rule=Choice(tr("规则", "rule"), rules),
    )
