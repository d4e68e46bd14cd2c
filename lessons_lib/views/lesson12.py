"""Lesson 12: a student's own data. Each view of results says which file it belongs to."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display

from lessons_lib.boundary import boundary_mask, centres_band, project_on_centres
from lessons_lib.comparison import Fit, Parts, Result, predictions, predictions_csv
from lessons_lib.fisher import class_centres, fisher_direction
from lessons_lib.language import tr
from lessons_lib.svm import SVM
from lessons_lib.views import lesson12_page as html
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson09 import figure
from lessons_lib.views.lesson12_form import FOLDER, DataForm, example, keep_file
from lessons_lib.views.lesson12_traps import imbalance, leak, peeking
from lessons_lib.views.scene import Box, Line, Mark, Panel, Points, Scene
from lessons_lib.views.shapes import Field, bars, classes
from lessons_lib.views.text import Table, num

__all__ = ["example", "imbalance", "leak", "peeking"]
MOST_POINTS = 600  # in one picture


@cache
def _form_in(folder: Path) -> DataForm:
    """One form for as long as the kernel lives, so that it can warn in every earlier result."""
    return DataForm(folder)


def data_form() -> DataForm:
    """The form, with the file and the choices that were last made in this folder."""
    form = _form_in(Path.cwd())
    form.refresh()
    return form


def _stamped(content: str, parts: Parts) -> html.Page:
    return _form_in(Path.cwd()).stamp(html.Page(content), parts.data)


def _stamped_demo(demo: Demo, parts: Parts) -> Demo:
    controls, stamp = demo.children[0], _stamped("", parts)
    stamp.layout.width = "100%"
    controls.children = (stamp, *controls.children)
    return demo


def _grid(header: Sequence[Any], rows: Sequence[Sequence[Any]]) -> str:
    return html.scrolling(Table(header, rows)._repr_html_())


def _names(parts: Parts) -> tuple[str, str]:
    plus, minus = map(html.short, parts.names)
    return tr(f"正类“{plus}”", f'"{plus}" (+1)'), tr(f"负类“{minus}”", f'"{minus}" (−1)')


def sizes(parts: Parts) -> html.Page:
    """How many rows of each class each part has."""
    rows = []
    for name, part in _sides(parts).items():
        y = parts.y[part]
        rows.append([name, (y > 0).sum(), (y < 0).sum(), f"{(y > 0).mean():.1%}"])
    header = ["", *_names(parts), tr("正类占比", "share of +1")]
    return _stamped(_grid(header, rows) + html.bullets(parts.notes), parts)


def _sides(parts: Parts) -> dict[str, Any]:
    return {tr("训练集", "training set"): parts.train, tr("测试集", "test set"): parts.test}


def progress(methods: Mapping[str, Fit]) -> Iterator[tuple[str, Fit]]:
    """Each method in turn, with a bar that says which is being trained."""
    page = html.Page()
    display(page)
    try:
        for done, (name, fit) in enumerate(methods.items()):
            words = tr(f"正在训练：{name}", f"Training: {name}")
            page.show(
                f'<progress value="{done}" max="{len(methods)}"></progress> {html.text(words)}'
            )
            yield name, fit
    finally:
        page.show("")


def table(results: Sequence[Result]) -> html.Page:
    """The methods side by side, and how much of a difference the test set can tell."""
    parts, rows = results[0].parts, []
    for r in results:
        support = len(r.model.support_) if hasattr(r.model, "support_") else "–"
        figures = [f"{r.accuracy:.1%}", f"{r.balanced_accuracy:.1%}", support]
        figures.append(f"{1000 * r.seconds:,.1f} ms")
        rows.append([r.name, *(["–"] * 4 if r.model is None else figures)])
    header = tr(
        "方法|准确率|平衡准确率|支持向量|训练时间",
        "method|accuracy|balanced accuracy|support vectors|training time",
    )
    n = len(parts.test)
    notes = [tr(f"{r.name}：", f"{r.name}: ") + r.remark for r in results if r.remark]
    notes.append(
        tr(
            f"测试集有 {n:,} 行，多错一行，准确率就差 {num(100 / n, 2)} 个百分点。",
            f"The test set has {n:,} rows: "
            f"one more mistake costs {num(100 / n, 2)} percentage points.",
        )
    )
    return _stamped(_grid(header.split("|"), rows) + html.bullets(notes + parts.notes), parts)


def _drawn(count: int) -> str:
    shown = tr(
        f"\n图中只随机画了 {MOST_POINTS} 个点。",
        f"\nOnly {MOST_POINTS} points are drawn, at random.",
    )
    return shown if count > MOST_POINTS else ""


def picture(results: Sequence[Result]) -> Demo:
    """Each method's boundary if there are two features, and otherwise Fisher's projection."""
    parts = results[0].parts
    sides = Choice("", _sides(parts))
    if parts.data.X.shape[1] != 2:
        return _stamped_demo(_fisher(parts, sides), parts)
    models = {result.name: result.model for result in results if result.model is not None}
    box = Box.around(parts.data.X[np.r_[parts.train[:MOST_POINTS], parts.test[:MOST_POINTS]]])
    xlabel, ylabel = map(html.short, parts.data.feature_names)

    def draw(model: Any, rows: Any) -> Scene:
        f = getattr(model, "decision_function", model.predict)
        field = Field(lambda X: f(parts.scaler.transform(X)), box)
        (Z, y), X = parts.points(rows), parts.data.X[rows[:MOST_POINTS]]
        wrong = model.predict(Z) != y
        marks = [
            field.region(colour="plus", alpha=0.1, label=tr("判为 +1", "predicted +1")),
            field.contour(0, width=2.5),
            *classes(X, y[:MOST_POINTS], _names(parts), 4),
            Points(X[wrong[:MOST_POINTS]], "ring", 8, colour="bad", label=tr("分错的", "wrong")),
        ]
        said = tr(
            f"{len(y):,} 个点，分错 {wrong.sum():,} 个。",
            f"Of {len(y):,} points, {wrong.sum():,} are wrong.",
        )
        panel = Panel(marks, box, xlabel=xlabel, ylabel=ylabel, equal=False)
        return Scene([panel], said + _drawn(len(y)))

    start = models.get(tr("高斯核 SVM", "Gaussian SVM"))
    return _stamped_demo(
        Demo(draw, model=Choice(tr("方法", "method"), models, start), rows=sides), parts
    )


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
            for sign, colour, name in zip((1, -1), ("plus", "minus"), _names(parts), strict=True)
        ]
        marks.append(Line((1, 0), -cut, dash=True, label=tr("阈值", "threshold")))
        wrong = ((X @ w > cut) != (y > 0)).sum()
        said = tr(
            f"方向 w 和阈值都由训练集算出。\n这里的 {len(y):,} 个点，有 {wrong:,} 个分错。",
            "The direction w and the threshold come from the training set.\n"
            f"Of these {len(y):,} points, {wrong:,} are wrong.",
        )
        if not w.any():
            said = tr(
                "两类的中心重合，没有 Fisher 方向。", "The centres coincide: there is no direction."
            )
        share, title = (
            tr("占本类的比例 (%)", "share of its class (%)"),
            tr("Fisher 投影", "Fisher's projection"),
        )
        panel = Panel(
            marks, box, title=title, xlabel="z = w·x", ylabel=share, equal=False, yticks=ticks
        )
        return Scene([panel], said)

    return Demo(draw, rows=sides)


def figure_1(results: Sequence[Result]) -> Demo:
    """The paper's Figure 1 for the training set, in the feature space of the Gaussian SVM."""
    parts = results[0].parts
    X, y = parts.points(parts.train)
    gaussian = {r.name: r.model for r in results}.get(tr("高斯核 SVM", "Gaussian SVM"))
    model = gaussian or SVM().fit(X, y)
    line, support = project_on_centres(X, y, model.kernel_), model.alpha_ > 0
    xy, box = np.c_[line.position, line.height][:MOST_POINTS], figure.extent(line)

    def draw(lam: float) -> Scene:
        kept = boundary_mask(line, y, lam)
        marks = [
            figure.strip(centres_band(line.position, y, line.D, lam)),
            *classes(xy, y[:MOST_POINTS], _names(parts), 3),
            figure.lost(xy[(support & ~kept)[:MOST_POINTS]], 4.5),
        ]
        found, there = (support & kept).sum(), support.sum()
        said = tr(
            f"{len(y):,} 个训练点，保留 {kept.sum():,} 个。\n"
            f"高斯核 SVM 的 {there:,} 个支持向量，留下 {found:,} 个。",
            f"Of {len(y):,} training points, {kept.sum():,} are kept.\n"
            f"Of the Gaussian SVM's {there:,} support vectors, {found:,} survive.",
        )
        return Scene([figure.figure_1(marks, line, box, equal=False)], said + _drawn(len(y)))

    return _stamped_demo(Demo(draw, lam=Slider("λ", steps(0, 1, 0.1), 0.5)), parts)


def save_button(results: Sequence[Result]) -> html.Page:
    """The first predictions, and a button that saves them all and hands them to the browser."""
    parts, form = results[0].parts, _form_in(Path.cwd())
    header, *rows = predictions(results, np.sort(parts.test)[:3])
    save = html.button(
        "save", tr("保存并下载全部预测（CSV）", "Save and download all predictions (CSV)")
    )
    page = _stamped(
        _grid(header, [list(map(html.short, row)) for row in rows]) + f"<p>{save}</p>", parts
    )
    stem = form.sources.get(parts.data, "").replace("\\", "/").split("/")[-1]

    def act(name: str, value: str) -> None:
        content = predictions_csv(results)
        wanted = f"{Path(stem).stem if '.' in stem else 'data'}-predictions.csv"
        page.send({"download": wanted}, [content])
        path = keep_file(form.home / FOLDER, wanted, content)
        done = html.paragraph(tr("已保存为 ", "Saved as ") + f"{FOLDER}/{path.name}")
        page.show(page.content.removesuffix(done) + done)

    page.act = act
    return page
