"""Lesson 09: the points that survive preselection, and what losing the others costs."""

from functools import lru_cache

import numpy as np

from lessons_lib.boundary import Projection, class_edges
from lessons_lib.checks import Signs
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09.crowd import large
from lessons_lib.views.lesson09.figure import OURS, band_caption, figure_of, rule_choice, strip
from lessons_lib.views.lesson09.study import LAMBDAS, BandOf, Study, example
from lessons_lib.views.lesson09.triangles import gaussian_triangle, linear_triangle
from lessons_lib.views.scene import Box, Mark, Scene, Text
from lessons_lib.views.shapes import segments
from lessons_lib.views.shapes.projection import projection_line

__all__ = ["fisher_rule", "gaussian_triangle", "large", "linear_triangle", "price", "survivors"]

_study = lru_cache(32)(Study)  # the widgets share these, until the student edits the band


def _examples(start: str) -> Choice:
    names = {
        tr("相接的两团", "touching"): "touching",
        tr("分开的两团", "apart"): "apart",
        tr("圆环", "circles"): "circles",
        tr("月牙", "moons"): "moons",
    }
    return Choice(tr("数据", "data"), names, start)


def fisher_rule(fisher_band: BandOf) -> Demo:
    """The linear case: a strip across Fisher's line."""
    X, y = example("oblong").X, example("oblong").y
    w, (m1, m2) = fisher_direction(X, y), class_centres(X, y)
    line = projection_line(w, (m1 + m2) / 2)

    def draw(lam: float) -> Scene:
        study = _study("oblong", "fisher", fisher_band)
        left = study.plane(lam, strip(study.trial(lam).band, w, float(-w @ m1)), line)
        return Scene([left, study.graph(lam)], study.caption(lam))

    return Demo(
        draw,
        tr("沿 Fisher 方向预选", "Preselection along Fisher's direction"),
        lam=Slider("λ", LAMBDAS, 0.25),
    )


def _edges(line: Projection, y: Signs, top: float) -> list[Mark]:
    """Upright lines at D₁ and D₂."""
    D1, D2 = class_edges(line.position, y, line.D)
    crowded = abs(D1 - D2) < top / 10
    return [
        segments((D1, 0), (D1, top), colour="minus"),
        segments((D2, 0), (D2, top), colour="plus"),
        Text((D1, 1.05 * top), "D₁", beside=crowded, colour="minus"),
        Text((D2, 1.05 * top), "D₂", beside=crowded, colour="plus"),
    ]


def survivors(centres_band: BandOf, start: str = "touching", rule: str = "centres") -> Demo:
    """The paper's centres rule, or ours, in the plane and in Figure 1."""

    def draw(lam: float, example: str, rule: str) -> Scene:
        study = _study(example, rule, centres_band)
        line, y, (band, keep, _) = study.line, study.data.y, study.trial(lam)
        xy, top = np.c_[line.position, line.height], 1.06 * line.height.max()
        figure = [
            strip(band),
            segments(xy[keep], xy[keep] * (1, 0), colour="muted", width=1, alpha=0.35),
            *(_edges(line, y, top) if rule == "centres" else []),
            *study.points(xy, lam),
        ]
        box = Box.around(xy, pad=0.06)._replace(bottom=-0.12 * top, top=1.12 * top)
        region = [study.positions.region(*band, colour="accent")] if band[0] < band[1] else []
        panels = [study.plane(lam, *region), figure_of(rule, figure, line, box)]
        return Scene(panels, f"{band_caption(rule, line, y, band)}\n{study.caption(lam)}")

    return Demo(
        draw,
        tr("预选取留下的点", "The points that survive preselection"),
        lam=Slider("λ", LAMBDAS, 0.5),
        example=_examples(start),
        rule=rule_choice("centres", OURS, start=rule),
    )


def price(centres_band: BandOf) -> Demo:
    """What each λ keeps, and what the SVM then scores."""

    def draw(lam: float, example: str, rule: str) -> Scene:
        study = _study(example, rule, centres_band)
        return Scene([study.graph(lam)], study.caption(lam))

    return Demo(
        draw,
        tr("λ、保留的点与准确率", "λ, the points kept and the accuracy"),
        lam=Slider("λ", LAMBDAS, 0.5),
        example=_examples("touching"),
        rule=rule_choice("centres", OURS),
    )
