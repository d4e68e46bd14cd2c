"""Lesson 11: the tables and pictures of an experiment. All of them read `run_experiment`'s rows."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame
from tqdm import tqdm

from lessons_lib.datasets import Dataset
from lessons_lib.experiment import EXACT, LIBSVM, OURS, PAPER, RANDOM, STAND_IN, totals
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import bars, classes
from lessons_lib.views.text import Table, num

COLOURS = {PAPER: "accent", RANDOM: "bad", EXACT: "good"}
# The shares of training time that the paper reports saving: against the standard SVM, and [11].
TIME_SAVED = {"NDC": (0.9441, 0.6426), "musk": (0.8667, 0.3312)}


def progress(runs: Iterable[Any]) -> Iterable[Any]:
    """A progress bar in the cell's ordinary output, where Jupyter does not paint it red."""
    form = tr("正在训练", "Training") + " |{bar:30}| {n}/{total}"
    return tqdm(runs, file=sys.stdout, bar_format=form, mininterval=0.5, leave=False)


def _name(method: str) -> str:
    chinese = {
        LIBSVM: "libsvm 重训",
        OURS: "本库求解器重训",
        STAND_IN: "文献 [11] 的替代",
        PAPER: "FP-ISVM（论文）",
        RANDOM: "随机子集",
        EXACT: "精确增量",
    }
    return tr(chinese.get(method, method), method)


def _headings() -> dict[str, str]:
    return {
        "trained": tr("参与训练", "trained on"),
        "stored": tr("存储", "stored"),
        "support": tr("支持向量", "support vectors"),
        "seconds": tr("用时", "time"),
        "accuracy": tr("测试准确率", "test accuracy"),
    }


def _spread(values: ArrayLike, form: str) -> str:
    """The mean over seeds and, if there are several, the least and the greatest."""
    mean, low, high = (
        form.format(f(np.asarray(values))).replace("-", "−") for f in (np.mean, np.min, np.max)
    )
    return mean if np.size(values) == 1 else f"{mean} [{low}, {high}]"


def _value(rows: DataFrame, column: str) -> str:
    if column == "accuracy":
        return _spread(rows[column], "{:.1%}")
    mean = rows[column].mean()
    return "—" if np.isnan(mean) else f"{mean:.3f} s" if column == "seconds" else f"{mean:.0f}"


def by_batch(table: DataFrame) -> Table:
    """The paper's kind of table: a row for each batch and method, with means over the seeds."""
    lines = [
        [batch if k == 0 else "", _name(method), *(_value(rows, c) for c in _headings())]
        for batch, part in table.groupby("batch")
        for k, (method, rows) in enumerate(part.groupby("method", sort=False))
    ]
    return Table([tr("批次", "batch"), tr("方法", "method"), *_headings().values()], lines)


def at_the_end(tables: Mapping[str, DataFrame]) -> Table:
    """Each method after its last batch, with the time of all its batches."""
    columns = _headings() | {"seconds": tr("总用时", "total time")}
    del columns["trained"]
    lines = [
        [label, _name(method), *(_value(rows, column) for column in columns)]
        for label, table in tables.items()
        for method, rows in totals(table).groupby("method", sort=False)
    ]
    return Table(["", tr("方法", "method"), *columns.values()], lines)


def first_batch(tables: Mapping[str, DataFrame]) -> Table:
    """The work of the first batch, which is the only one that a first working set can change."""
    lines = []
    for label, table in tables.items():
        for method, rows in table.groupby("method", sort=False):
            first = rows[rows["batch"] == 1]
            work = _spread(first["trained"], "{:.0f}"), _spread(first["seconds"], "{:.3f} s")
            lines.append([label, _name(method), *work, _value(first, "accuracy")])
    columns = (_headings()[column] for column in ("trained", "seconds", "accuracy"))
    return Table([tr("第 1 批", "batch 1"), tr("第一个工作集", "first set"), *columns], lines)


def _claims(table: DataFrame, saved: tuple[float, float]) -> list[tuple[str, str, str]]:
    """What is compared, the paper's figure, and ours. Each ratio is taken within one seed."""
    end = totals(table)
    seconds, accuracy = end["seconds"], end["accuracy"]
    trained = table.groupby(["method", "seed"])["trained"].sum()

    def speed(method: str, rival: str, claim: float = 0) -> tuple[str, str, str]:
        what = tr("速度：{}；对手：{}", "speed: {} against {}").format(_name(method), _name(rival))
        caption = f"{1 / (1 - claim):.1f}×" if claim else ""
        return what, caption, _spread(seconds[rival] / seconds[method], "{:.1f}×")

    def loss(method: str, claim: str = "") -> tuple[str, str, str]:
        what = tr("准确率损失（百分点）：", "accuracy lost (percentage points): ") + _name(method)
        return what, claim, _spread(100 * (accuracy[LIBSVM] - accuracy[method]), "{:z.1f}")

    sizes = tr("训练点数：{} ÷ {}", "points trained on: {} ÷ {}")
    share = _spread(trained[PAPER] / trained[STAND_IN], "{:.2f}")
    return [
        loss(PAPER, tr("略微", "slight")),
        (sizes.format(_name(PAPER), _name(STAND_IN)), "< 1", share),
        speed(PAPER, STAND_IN, saved[1]),
        speed(PAPER, LIBSVM, saved[0]),
        speed(PAPER, OURS),
        loss(EXACT),
        speed(EXACT, LIBSVM),
        speed(EXACT, OURS),
    ]


def claims(name: str, table: DataFrame) -> Table:
    """The paper's claims for "NDC" or "musk", beside ours."""
    header = [name, tr("论文", "the paper"), tr("我们的实验", "our experiment")]
    return Table(header, _claims(table, TIME_SAVED[name]))


def _bar_chart(part: DataFrame, column: str, top: float, texts: list[str], title: str) -> Panel:
    """A bar for each method's mean, with a dot for each seed and a text above."""
    right, marks = 1.05 * top, list[Mark]()
    for k, (method, rows) in enumerate(part.groupby("method", sort=False)):
        values, colour = rows[column].fillna(0), COLOURS.get(method, "muted")
        marks += [
            bars(0, right, -k - 0.04, -k - 0.92, colour=colour, alpha=0.1),
            bars(0, values.mean(), -k - 0.55, -k - 0.92, colour=colour, alpha=0.6),
            Points([(v, -k - 0.735) for v in values], size=3, label=tr("一个种子", "one seed")),
            Text((right / 2, -k - 0.29), texts[k], beside=False, size=15),
        ]
    box = Box(0, right, -len(texts), 0.04)
    return Panel(marks, box, xlabel=title, equal=False, yticks=())


def compare(tables: Mapping[str, DataFrame]) -> Demo:
    """What each method pays, beside the errors that it makes."""
    costs = {heading: column for column, heading in _headings().items() if column != "accuracy"}
    errors = {label: t.assign(error=100 * (1 - t["accuracy"])) for label, t in tables.items()}

    def scene(table: DataFrame, cost: str, batch: int) -> Scene:
        part = table[table["batch"] == min(batch, table["batch"].max())]
        methods = dict(list(part.groupby("method", sort=False)))
        paid = [f"{_name(method)}:  {_value(rows, cost)}" for method, rows in methods.items()]
        wrong = [
            f"{_name(method)}:  {rows['error'].mean():.1f}%" for method, rows in methods.items()
        ]
        unit = tr("（秒）", " (seconds)") if cost == "seconds" else tr("（个）", " (points)")
        panels = [
            _bar_chart(part, cost, table[cost].max(), paid, _headings()[cost] + unit),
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
    Cs, gammas = (sorted(set(axis)) for axis in zip(*grid, strict=True))
    ends = {
        key: totals(table).groupby("method", sort=False).mean().eval("share = support / seen")
        for key, table in grid.items()
    }
    names = {
        "accuracy": _headings()["accuracy"],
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
                marks.append(Points(xy, shape, colour=colour, label=_name(method)))
            ylabel = f"{names[column]} (%)" * (not panels)
            options: dict[str, Any] = {"xlabel": "γ", "ylabel": ylabel, "xticks": ticks}
            panels.append(Panel(marks, box, title=f"C = {num(C)}", equal=False, **options))
        ranges = zip(methods, values.min(axis=(0, 1)), values.max(axis=(0, 1)), strict=True)
        caption = [f"{_name(m)} {low:.1f}%–{high:.1f}%" for m, low, high in ranges]
        return Scene(panels, tr("；", ";  ").join(caption))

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
