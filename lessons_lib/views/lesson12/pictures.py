"""Lesson 12's pictures of a student's own data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from IPython.display import display

from lessons_lib import SVM
from lessons_lib.boundary import boundary_mask, centres_band, project_on_centres
from lessons_lib.comparison import Parts, Result
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09 import figure
from lessons_lib.views.lesson12.form import headed
from lessons_lib.views.lesson12.page import short
from lessons_lib.views.lesson12.results import both_sets, class_names
from lessons_lib.views.scene import Box, Line, Mark, Panel, Points, Scene
from lessons_lib.views.shapes import Field, bars, classes

MOST_POINTS = 600  # in one picture


def _drawn(count: int) -> str:
    shown = tr(
        f"\n图中只随机画了 {MOST_POINTS} 个点。",
        f"\nOnly {MOST_POINTS} points are drawn, at random.",
    )
    return shown if count > MOST_POINTS else ""


def picture(results: Sequence[Result]) -> Demo:
    """Each method's boundary if there are two features, and otherwise Fisher's projection."""
    parts = results[0].parts
    display(headed("", parts.data))
    sides = Choice("", both_sets(parts))
    if parts.data.X.shape[1] != 2:
        return _fisher(parts, sides)
    models = {result.name: result.model for result in results if result.model is not None}
    drawn = np.r_[parts.train[:MOST_POINTS], parts.test[:MOST_POINTS]]
    box = Box.around(parts.scaler.inverse_transform(parts.points(drawn)[0]))
    xlabel, ylabel = map(short, parts.data.feature_names)

    def draw(model: Any, rows: Any) -> Scene:
        f = getattr(model, "decision_function", model.predict)
        field = Field(lambda X: f(parts.scaler.transform(X)), box)
        Z, y = parts.points(rows)
        X = parts.scaler.inverse_transform(Z[:MOST_POINTS])
        wrong = model.predict(Z) != y
        marks = [
            field.region(colour="plus", alpha=0.1, label=tr("判为 +1", "predicted +1")),
            field.contour(0, width=2.5),
            *classes(X, y[:MOST_POINTS], class_names(parts), 4),
            Points(X[wrong[:MOST_POINTS]], "ring", 8, colour="bad", label=tr("分错的", "wrong")),
        ]
        caption = tr(
            f"{len(y):,} 个点，分错 {wrong.sum():,} 个。",
            f"Of {len(y):,} points, {wrong.sum():,} are wrong.",
        )
        panel = Panel(marks, box, xlabel=xlabel, ylabel=ylabel, equal=False)
        return Scene([panel], caption + _drawn(len(y)))

    start = models.get(tr("高斯核 SVM", "Gaussian SVM"))
    title = tr("分界线", "The boundary")
    return Demo(draw, title, model=Choice(tr("方法", "method"), models, start), rows=sides)


def _fisher(parts: Parts, sides: Choice) -> Demo:
    """Both parts projected on the direction that the training set gave."""
    X, y = parts.points(parts.train)
    w = fisher_direction(X, y)
    cut = float(np.mean(class_centres(X @ w, y)))
    edges = np.histogram_bin_edges(np.r_[X @ w, parts.points(parts.test)[0] @ w], 30)

    def heights(rows: Any, sign: int) -> Any:
        X, y = parts.points(rows)
        return np.histogram(X[y == sign] @ w, edges)[0] / (y == sign).sum() * 100

    top = max(heights(rows, sign).max() for rows in sides.values for sign in (1, -1))
    box = Box(*Box.around(np.c_[edges, edges], 0.04)[:2], -1.1 * top, 1.1 * top)
    ticks = tuple((k * int(top), str(abs(k) * int(top))) for k in (-1, 0, 1))

    title = tr("Fisher 投影", "Fisher's projection")
    ylabel = tr("占本类的比例 (%)", "share of its class (%)")

    def draw(rows: Any) -> Scene:
        X, y = parts.points(rows)
        marks: list[Mark] = [
            bars(
                edges[:-1],
                edges[1:],
                sign * heights(rows, sign),
                colour=colour,
                alpha=0.75,
                label=name,
            )
            for sign, colour, name in zip(
                (1, -1), ("plus", "minus"), class_names(parts), strict=True
            )
        ]
        marks.append(Line((1, 0), -cut, dash=True, label=tr("阈值", "threshold")))
        wrong = ((X @ w > cut) != (y > 0)).sum()
        caption = tr(
            f"方向 w 和阈值都由训练集算出。\n这里的 {len(y):,} 个点，有 {wrong:,} 个分错。",
            "The direction w and the threshold come from the training set.\n"
            f"Of these {len(y):,} points, {wrong:,} are wrong.",
        )
        if not w.any():
            caption = tr(
                "两类的中心重合，没有 Fisher 方向。", "The centres coincide: there is no direction."
            )
        panel = Panel(
            marks, box, title=title, xlabel="z = w·x", ylabel=ylabel, equal=False, yticks=ticks
        )
        return Scene([panel], caption)

    return Demo(draw, title, rows=sides)


def figure_1(results: Sequence[Result]) -> Demo:
    """The paper's Figure 1 for the training set, in the feature space of the Gaussian SVM."""
    parts = results[0].parts
    display(headed("", parts.data))
    X, y = parts.points(parts.train)
    gaussian = {r.name: r.model for r in results}.get(tr("高斯核 SVM", "Gaussian SVM"))
    model = gaussian or SVM().fit(X, y)
    line, support = project_on_centres(X, y, model.kernel_), model.alpha_ > 0
    xy, box = np.c_[line.position, line.height][:MOST_POINTS], figure.extent(line)

    def draw(lam: float) -> Scene:
        kept = boundary_mask(line, y, lam)
        marks = [
            figure.strip(centres_band(line.position, y, line.D, lam)),
            *classes(xy, y[:MOST_POINTS], class_names(parts), 3),
            figure.lost(xy[(support & ~kept)[:MOST_POINTS]], 4.5),
        ]
        found, there = (support & kept).sum(), support.sum()
        caption = tr(
            f"{len(y):,} 个训练点，保留 {kept.sum():,} 个。\n"
            f"高斯核 SVM 的 {there:,} 个支持向量，留下 {found:,} 个。",
            f"Of {len(y):,} training points, {kept.sum():,} are kept.\n"
            f"Of the Gaussian SVM's {there:,} support vectors, {found:,} survive.",
        )
        return Scene([figure.figure_1(marks, line, box, equal=False)], caption + _drawn(len(y)))

    return Demo(draw, tr("预选取", "Preselection"), lam=Slider("λ", steps(0, 1, 0.1), 0.5))
