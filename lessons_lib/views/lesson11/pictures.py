"""Lesson 11: an experiment's pictures."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame

from lessons_lib.datasets import Dataset
from lessons_lib.experiment import EXACT, OUR_RULE, PAPER, RANDOM, SAME_SIZE, SAME_TIME, totals
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson11.words import (
    Results,
    data_name,
    figure,
    headings,
    method_name,
    named,
)
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import bars, classes
from lessons_lib.views.text import num

COLOURS = {PAPER: "accent", OUR_RULE: "plus", EXACT: "good"}
COLOURS |= dict.fromkeys([RANDOM, SAME_SIZE, SAME_TIME], "bad")


def _bar_chart(part: DataFrame, column: str, top: float, texts: list[str], title: str) -> Panel:
    """A bar for each method's mean, with a dot for each seed and a text above."""
    right, marks = 1.05 * top, list[Mark]()
    for k, (method, rows) in enumerate(part.groupby("method", sort=False)):
        values, colour = rows[column].fillna(0), COLOURS.get(method, "muted")
        marks += [
            bars(0, right, -k - 0.04, -k - 0.96, colour=colour, alpha=0.1),
            bars(0, values.mean(), -k - 0.66, -k - 0.96, colour=colour, alpha=0.6),
            Points([(v, -k - 0.81) for v in values], size=2.5, label=tr("一个种子", "one seed")),
            Text((right / 2, -k - 0.36), texts[k], beside=False, size=14),
        ]
    box = Box(0, right, -len(texts), 0.04)
    return Panel(marks, box, xlabel=title, equal=False, yticks=())


def compare(results: Results) -> Demo:
    """What each method pays, beside the errors that it makes."""
    tables = named(results)
    costs = {heading: column for column, heading in headings().items() if column != "accuracy"}
    errors = {label: t.assign(error=100 * (1 - t["accuracy"])) for label, t in tables.items()}

    def scene(table: DataFrame, cost: str, batch: int) -> Scene:
        part = table[table["batch"] == min(batch, table["batch"].max())]
        methods = dict(list(part.groupby("method", sort=False)))
        paid = [f"{method_name(method)}:  {figure(rows, cost)}" for method, rows in methods.items()]
        wrong = [
            f"{method_name(method)}:  {rows['error'].mean():.1f}%"
            for method, rows in methods.items()
        ]
        unit = tr("（秒）", " (seconds)") if cost == "seconds" else tr("（个）", " (points)")
        panels = [
            _bar_chart(part, cost, table[cost].max(), paid, headings()[cost] + unit),
            _bar_chart(
                part,
                "error",
                table["error"].max() or 1,
                wrong,
                tr("测试错误率 (%)", "test error (%)"),
            ),
        ]
        k, seen, seeds = part["batch"].iloc[0], part["seen"].iloc[0], part["seed"].nunique()
        caption = tr(
            f"第 {k} 批，累计 {seen} 个点。横条是 {seeds} 个种子的平均，左右都是越短越好。",
            f"Batch {k}, with {seen} points seen. A bar is the mean over the seeds ({seeds}). "
            "Shorter is better on both sides.",
        )
        return Scene(panels, caption)

    numbers = list(range(1, 1 + max(table["batch"].max() for table in tables.values())))
    scenes = {
        (label, cost, batch): scene(table, cost, batch)
        for label, table in errors.items()
        for cost in costs.values()
        for batch in numbers
    }
    return Demo(
        lambda label, cost, batch: scenes[label, cost, batch],
        tr("各方法的代价与误差", "Each method's cost and errors"),
        label=Choice(tr("数据", "data"), {label: label for label in tables}, list(tables)[-1]),
        cost=Choice(tr("代价", "cost"), costs),
        batch=Slider(tr("批次", "batch"), numbers, numbers[-1]),
    )


def settings(grid: Mapping[tuple[float, float], DataFrame]) -> Demo:
    """Each method's last batch, for a grid of experiments keyed by (C, γ·d)."""
    data = data_name(next(iter(grid.values())))
    Cs, gammas = (sorted(set(axis)) for axis in zip(*grid, strict=True))
    ends = {
        key: totals(table).groupby("method", sort=False).mean().eval("share = support / seen")
        for key, table in grid.items()
    }
    names = {
        "accuracy": headings()["accuracy"],
        "share": tr("支持向量占比", "share of support vectors"),
    }
    methods, ticks = ends[Cs[0], gammas[0]].index, tuple(enumerate(f"{num(g)}/d" for g in gammas))

    def scene(column: str) -> Scene:
        values = 100 * np.array([[ends[C, g][column] for g in gammas] for C in Cs])
        box = Box.around([(0, np.nanmin(values)), (len(gammas) - 1, np.nanmax(values))])
        panels: list[Panel] = []
        for C, lines in zip(Cs, values, strict=True):
            marks: list[Mark] = []
            for k, method in enumerate(methods):
                xy, colour = list(enumerate(lines[:, k])), COLOURS.get(method, "muted")
                shape = ("diamond", "triangle", "circle", "square")[k % 4]
                marks.append(Curve(xy, colour=colour))
                marks.append(Points(xy, shape, colour=colour, label=method_name(method)))
            ylabel = "" if panels else f"{names[column]} (%)"
            options: dict[str, Any] = {"xlabel": "γ", "ylabel": ylabel, "xticks": ticks}
            panels.append(Panel(marks, box, title=f"C = {num(C)}", equal=False, **options))
        ranges = zip(methods, values.min(axis=(0, 1)), values.max(axis=(0, 1)), strict=True)
        caption = [f"{method_name(m)} {low:.1f}%–{high:.1f}%" for m, low, high in ranges]
        return Scene(panels, data + tr("：", ":  ") + tr("；", ";  ").join(caption))

    scenes = {column: scene(column) for column in names}
    columns = {name: column for column, name in names.items()}
    return Demo(
        lambda column: scenes[column],
        tr("不同 C 和 γ 下的各方法", "The methods across C and γ"),
        column=Choice(tr("纵轴", "show"), columns),
    )


def leak(musk: Dataset, predictions: Mapping[str, ArrayLike]) -> Demo:
    """How much of each molecule is classified right, under each way of splitting."""
    _, first, molecule, shapes = np.unique(np.asarray(musk.groups), True, True, True)
    names, majority = (tr("麝香分子", "musk"), tr("其他分子", "not musk")), np.mean(musk.y < 0)
    baseline = tr("一律答“不是麝香”的总准确率", "overall accuracy of always saying no")
    panels, caption = [], []
    for title, predicted in predictions.items():
        right = np.asarray(predicted) == musk.y
        xy = np.c_[np.log10(shapes), 100 * np.bincount(molecule, right) / shapes]
        marks = [
            *classes(xy, musk.y[first], names, size=4, alpha=0.7),
            Line((0, 1), -100 * majority, colour="muted", dash=True, label=baseline),
        ]
        panels.append(
            Panel(
                marks,
                Box(-0.15, 3.2, -6, 106),
                title=title,
                xlabel=tr("该分子的构象数", "shapes of the molecule"),
                ylabel=tr("分对的比例 (%)", "share right (%)"),
                equal=False,
                xticks=tuple((k, str(10**k)) for k in range(4)),
            )
        )
        found = right[musk.y > 0].mean()
        caption.append(
            tr(
                f"{title}：总准确率 {right.mean():.1%}，麝香构象认出 {found:.1%}。",
                f"{title}: {right.mean():.1%} right overall, and {found:.1%} of musk shapes found.",
            )
        )
    return Demo(
        lambda: Scene(panels, "\n".join(caption)), tr("划分方式与数据泄漏", "Splitting and leakage")
    )
