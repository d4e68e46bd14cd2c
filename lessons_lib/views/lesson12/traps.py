"""Lesson 12: three ways to fool oneself, each on data made for the purpose."""

from itertools import combinations

import numpy as np

from lessons_lib import SVM, datasets
from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.comparison import scores
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import bars, classes, hyperplane, plane
from lessons_lib.views.text import vec

PERCENTS = tuple((k / 4, f"{25 * k}%") for k in range(5))
LEAK_X = np.array([[3.0, 2], [4, 3], [3, 4], [5, 4], [2, 1], [1, 2], [0, 1], [1, 3]])
LEAK_Y = np.array([1.0, 1, 1, 1, -1, -1, -1, -1])


def _line_after_scaling(seen: Matrix) -> tuple[Vector, float]:
    """The linear SVM of the training points, standardised as `seen` is, in the original units."""
    mean, deviation = seen.mean(axis=0), seen.std(axis=0)
    model = SVM(1.0, "linear", tol=1e-9).fit((LEAK_X - mean) / deviation, LEAK_Y)
    w = model.coef_[0] / deviation
    return w, model.intercept_[0] - w @ mean


def leak() -> Demo:
    """If the scaling has seen a test point, moving that point moves the model."""
    honest = _line_after_scaling(LEAK_X)

    def draw(everything: bool, place: float) -> Scene:
        point = np.array([[place, 2.5]])
        seen = np.r_[LEAK_X, point] if everything else LEAK_X
        w, b = _line_after_scaling(seen)
        turn = np.degrees(abs(np.arctan2(*w) - np.arctan2(*honest[0])))
        s = vec(seen.std(axis=0), 2)
        alone = tr("只由训练集决定的直线", "the line from the training set alone")
        marks = [
            *hyperplane(w, b),
            Line(*honest, colour="good", dash=True, label=alone),
            *classes(LEAK_X, LEAK_Y),
            Points(point, "diamond", 8, colour="accent", label=tr("测试点", "test point")),
        ]
        caption = tr(
            f"标准差 s = {s}\n测试点使直线转了 {turn:.1f}°。",
            f"Standard deviations s = {s}\nThe test point has turned the line by {turn:.1f}°.",
        )
        return Scene([plane(marks, Box(-1, 16, -3, 8))], caption)

    when = {
        tr("先缩放再划分", "scale, then split"): True,
        tr("先划分再缩放", "split, then scale"): False,
    }
    where = Slider(tr("测试点的位置", "test point at"), steps(2, 15, 1), 2)
    return Demo(draw, tr("泄漏", "A leak"), everything=Choice("", when), place=where)


def _tries() -> Matrix:
    """For each pair of noise columns, an SVM's accuracy on a small test set and on new rows."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2100, 15)), np.resize([1.0, -1], 2100)
    accuracies = []
    for pair in list(combinations(range(15), 2))[:100]:
        right = SVM(10.0).fit(X[:60, pair], y[:60]).predict(X[60:, pair]) == y[60:]
        accuracies.append((right[:40].mean(), right[40:].mean()))
    return np.array(accuracies)


def peeking() -> Demo:
    """The best of many test scores is high even when there is nothing to learn."""
    test, fresh = 100 * _tries().T
    best = np.array([test[: k + 1].argmax() for k in range(len(test))])

    def draw(tries: int) -> Scene:
        k, winner = np.arange(1, tries + 1), best[:tries]
        each, top = (
            tr("各次尝试的测试成绩", "each try on the test set"),
            tr("其中最好的", "the best so far"),
        )
        again = tr("最好的那个在新数据上", "that model on new data")
        last = winner[-1]
        marks = [
            Points(np.c_[k, test[:tries]], size=3.5, colour="muted", label=each),
            Curve(np.c_[k, test[winner]], colour="bad", width=3, label=top),
            Curve(np.c_[k, fresh[winner]], colour="good", width=3, dash=True, label=again),
            Points([[last + 1, test[last]]], "ring", 8, colour="bad"),
            Points([[tries, fresh[last]]], "diamond", colour="good"),
        ]
        panel = Panel(
            marks,
            Box(-2, 103, 25, 80),
            xlabel=tr("尝试次数", "tries"),
            ylabel=tr("准确率 (%)", "accuracy (%)"),
            equal=False,
        )
        caption = tr(
            f"试了 {tries} 次，最好的那个：\n在 40 行测试集上得 {test[last]:.1f}%，\n"
            f"在 2,000 行新数据上得 {fresh[last]:.1f}%。",
            f"The best of {tries} scores\n{test[last]:.1f}% on the 40 test rows,\n"
            f"and {fresh[last]:.1f}% on 2,000 new rows.",
        )
        return Scene([panel], caption)

    return Demo(
        draw,
        tr("反复使用测试集", "Peeking at the test set"),
        tries=Slider(tr("尝试次数", "tries"), [int(k) for k in powers(1, 100) if k != 1.5], 10),
    )


def _rare(n: int, percent: float, seed: int) -> tuple[Matrix, Signs]:
    """n points of two overlapping clouds, of which this percentage are positive."""
    X, y = datasets.clouds(2 * n, gap=1.8, random_state=seed)
    plus = round(n * percent / 100)
    rows = np.r_[np.flatnonzero(y > 0)[:plus], np.flatnonzero(y < 0)[: n - plus]]
    return X[rows], y[rows]


def imbalance(weighted: bool = False) -> Demo:
    """As one class gets rare, accuracy rises while the model stops finding that class.

    `weighted` starts with a rare class, and offers class weights as the cure.
    """

    def draw(percent: float, weights: str | None = None) -> Scene:
        (X, y), (X_test, y_test) = _rare(300, percent, 0), _rare(4000, percent, 1)
        model = SVM(1.0, "linear", class_weight=weights).fit(X, y)
        predicted = model.predict(X_test)
        ours, baseline = scores(y_test, predicted), scores(y_test, -np.ones(len(y_test)))
        chart: list[Mark] = []
        for left, heights, colour, name in [
            (np.array([-0.4, 0.6]), ours, "accent", tr("线性 SVM", "linear SVM")),
            (np.array([0.02, 1.02]), baseline, "muted", tr("总猜 −1", "always −1")),
        ]:
            chart.append(bars(left, left + 0.38, heights, colour=colour, alpha=0.8, label=name))
            tops = zip(left + 0.19, heights, strict=True)
            chart += [Text((x, h + 0.06), f"{h:.0%}", beside=False) for x, h in tops]
        kinds = ((0, tr("准确率", "accuracy")), (1, tr("平衡准确率", "balanced accuracy")))
        found, there = (predicted[y_test > 0] > 0).sum(), (y_test > 0).sum()
        alarms = (predicted[y_test < 0] > 0).sum()
        caption = tr(
            f"4,000 个测试点中有 {there:,} 个正类，SVM 找出了 {found:,} 个，另误报 {alarms:,} 个。",
            f"Of 4,000 test points {there:,} are positive, and the SVM finds {found:,} of them. "
            f"False alarms: {alarms:,}.",
        )
        cloud = [*hyperplane(model.coef_[0], model.intercept_[0]), *classes(X, y, size=3.5)[::-1]]
        return Scene(
            [
                plane(cloud, Box(-4, 4, -3.6, 3.6), title=tr("训练集", "training set")),
                Panel(
                    chart,
                    Box(-0.55, 1.55, 0, 1.13),
                    title=tr("测试成绩", "test scores"),
                    equal=False,
                    xticks=kinds,
                    yticks=PERCENTS,
                ),
            ],
            caption,
        )

    percents = [2, 3, 5, 7, 10, 15, 20, 30, 40, 50]
    controls: dict[str, Choice] = {
        "percent": Slider(tr("正类占", "positives"), percents, 2 if weighted else 50, "%")
    }
    if weighted:
        controls["weights"] = Choice("class_weight", {"None": None, '"balanced"': "balanced"})
    return Demo(draw, tr("少见的正类", "A rare class"), **controls)
