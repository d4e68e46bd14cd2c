"""Lesson 06: which functions are kernels, and what a kernel's settings do."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix
from lessons_lib.kernels import Kernel, gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.svm.machine import train_svm
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson06.lifting import lift
from lessons_lib.views.scene import Area, Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import Field, bars, classes, matrix, plane
from lessons_lib.views.text import num, sub, vec

__all__ = ["bumps", "gaussian", "lift", "polynomial", "spectrum", "subsequences"]

TRAIN, TEST = datasets.moons(80, 0.3, random_state=0), datasets.moons(1000, 0.3, random_state=1)
PENALTIES = [0.01, 0.1, 1, 10, 100, 1000]
LINE = np.array([[-3.0], [-2.2], [-1.4], [-0.2], [0.5], [1.2], [2.3], [3.0]])
LINE_SIGNS = np.array([-1.0, -1, -1, 1, 1, 1, -1, -1])


def spectrum() -> Demo:
    """The Gram matrix of four evenly spaced points, and its eigenvalues."""
    places = np.arange(4)
    names = [f"x{sub(i + 1)}" for i in places]

    def draw(K: Callable[[Matrix], Matrix], spacing: float) -> Scene:
        G = K(spacing * abs(places[:, None] - places))
        values, vectors = np.linalg.eigh(G)
        left = Panel(
            matrix(G),
            Box(-0.5, 3.5, -3.5, 0.5),
            title=tr("Gram 矩阵", "Gram matrix"),
            equal=False,
            xticks=tuple(enumerate(names)),
            yticks=tuple((-i, name) for i, name in enumerate(names)),
        )
        marks: list[Mark] = [Line((0, 1), 0, width=1)]
        for j, value in enumerate(values):
            colour = "bad" if value < 0 else "good"
            marks += [bars(j - 0.3, j + 0.3, value, colour=colour, alpha=0.8)]
            marks += [
                Text((j, value + np.copysign(0.25, value)), num(value, 2), False, colour=colour)
            ]
        title = tr("它的特征值", "Its eigenvalues")
        right = Panel(marks, Box(-0.6, 3.6, -1, 4.2), title=title, equal=False, xticks=())
        caption = (
            tr("数轴上的四个点：", "Points on a line: ")
            + ", ".join(num(x) for x in spacing * places)
            + "\n"
        )
        if values[0] < 0:
            c = (vectors[:, 0] * np.sign(vectors[0, 0])).round(2)
            caption += tr(
                f"取 c = {vec(c)}，cᵀGc = {num(c @ G @ c, 2)} < 0，所以它不是正定核。",
                f"For c = {vec(c)}, cᵀGc = {num(c @ G @ c, 2)} < 0. This is no kernel.",
            )
        else:
            caption += tr(
                "没有负特征值：这四个点不是反例。", "No negative eigenvalue, so no counterexample."
            )
        return Scene([left, right], caption)

    functions = {
        "exp(−|x−z|²)": lambda d: np.exp(-(d**2)),
        "exp(−|x−z|⁴)": lambda d: np.exp(-(d**4)),
    }
    spacing = Slider(tr("点的间距", "spacing"), steps(0.3, 1.2, 0.1), 0.5)
    return Demo(
        draw,
        tr("Gram 矩阵的特征值", "The eigenvalues of a Gram matrix"),
        K=Choice("K(x, z)", functions),
        spacing=spacing,
    )


def gaussian_kernel(sigma: float) -> Kernel:
    return Kernel("rbf", gamma_from_sigma(sigma))


def polynomial_kernel(p: float) -> Kernel:
    return Kernel("poly", gamma=1, degree=int(p), coef0=1)


def bumps() -> Demo:
    """On a number line, f is b and one bump for each support vector."""
    x, points = np.linspace(-4, 4, 241)[:, None], np.c_[LINE, np.zeros(len(LINE))]

    def draw(sigma: float) -> Scene:
        model = train_svm(LINE, LINE_SIGNS, 100, gaussian_kernel(sigma))
        terms = model.kernel(LINE, x) * (model.alpha * LINE_SIGNS)[:, None]
        b, support = model.b, model.support
        f, between = terms.sum(axis=0) + b, model([[0.15]])[0]
        marks: list[Mark] = [
            Area(np.c_[x, f.clip(0)], colour="plus", alpha=0.2, label="f(x) > 0"),
            Line((0, 1), -b, colour="accent", width=1.5, dash=True, label="b"),
        ]
        for i in support:
            colour = "plus" if LINE_SIGNS[i] > 0 else "minus"
            marks.append(Curve(np.c_[x, terms[i]], colour=colour, width=1.5, alpha=0.6))
        marks += [
            Curve([], colour="muted", width=1.5, label=tr("鼓包", "bump") + " αᵢyᵢK(xᵢ, x)"),
            Curve(np.c_[x, f], width=2.5, label="f(x)"),
            *classes(points, LINE_SIGNS),
            _support(points[support], 9),
            Points((0.15, between), "diamond", 6, colour="good", label=tr("新点", "new point")),
        ]
        verdict = tr("正类", "positive") if between > 0 else tr("负类", "negative")
        caption = tr(
            "支持向量 {} 个，b = {}。\n两个正实例之间的新点：\nf(0.15) = {}，判为{}。",
            "Support vectors: {}.  b = {}\nBetween two positive points:\nf(0.15) = {}, so {}.",
        ).format(len(support), num(b, 2), num(between, 2), verdict)
        return Scene([Panel(marks, Box(-4, 4, -2.1, 2.1), xlabel="x", equal=False)], caption)

    return Demo(
        draw,
        tr("高斯核的叠加", "A sum of Gaussian bumps"),
        sigma=Slider("σ", [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1], 1),
    )


def _support(points: Matrix, size: float) -> Mark:
    return Points(points, "ring", size, alpha=0.55, label=tr("支持向量", "support vector"))


def _tuning(kernel: Callable[[float], Kernel], setting: Slider, ticks: Sequence[float]) -> Demo:
    """The boundary on the moons, beside both errors for every value of the kernel's setting."""
    box, values = Box(-1.7, 2.7, -1.2, 1.7), setting.values
    models = {(v, C): train_svm(*TRAIN, C, kernel(v)) for v in values for C in PENALTIES}
    errors = {
        key: [100 * np.mean(y * model(X) <= 0) for X, y in (TRAIN, TEST)]
        for key, model in models.items()
    }
    worst = max(map(max, errors.values()))

    @cache
    def boundary(value: float, C: float) -> list[Mark]:
        field = Field(models[value, C], visible(box, 0.58), cells=96)
        return [field.region(colour="plus", label="f(x) > 0"), field.contour(0)]

    def draw(value: float, C: float) -> Scene:
        support, k = TRAIN.X[models[value, C].support], values.index(value)
        marks = [*boundary(value, C), *classes(TRAIN.X, TRAIN.y, size=3.5), _support(support, 6.5)]
        training, test = (
            np.array([(j, errors[v, C][side]) for j, v in enumerate(values)]) for side in (0, 1)
        )
        curves = [
            Curve(training, colour="muted", dash=True, label=tr("训练误差", "training error")),
            Curve(test, colour="bad", label=tr("测试误差", "test error")),
            Points(training[k], colour="muted"),
            Points(test[k], "diamond", colour="bad"),
        ]
        graph = Panel(
            curves,
            Box(-0.5, len(values) - 0.5, -0.04 * worst, 1.1 * worst),
            xlabel=setting.label,
            ylabel=tr("误差 (%)", "error (%)"),
            equal=False,
            xticks=tuple((values.index(v), num(v)) for v in ticks),
            share=0.42,
        )
        caption = f"{setting.label} = {num(value)},  C = {num(C)}" + tr(
            "：训练误差 {}%，测试误差 {}%，支持向量 {} 个",
            ":  training error {}%,  test error {}%,  {} support vectors",
        ).format(*map(num, errors[value, C]), len(support))
        return Scene([plane(marks, box, share=0.58), graph], caption)

    return Demo(
        draw,
        tr("核的参数与误差", "A kernel's setting and the errors"),
        value=setting,
        C=Slider("C", PENALTIES, 10),
    )


def gaussian() -> Demo:
    """The Gaussian kernel's σ, and C."""
    return _tuning(gaussian_kernel, Slider("σ", powers(0.05, 5), 0.5), [0.05, 0.2, 0.5, 2, 5])


def polynomial() -> Demo:
    """The polynomial kernel's degree, and C."""
    degrees = range(1, 8)
    return _tuning(polynomial_kernel, Slider(tr("次数 p", "degree p"), degrees, 3), degrees)


def subsequences(features: Callable[[str, int, float], Mapping[str, float]]) -> Demo:
    """Two words as feature vectors. Only the features that they share add to the kernel."""

    def draw(t: str, lam: float) -> Scene:
        ours, theirs = dict(features("cat", 2, lam)), dict(features(t, 2, lam))
        names = list(ours | theirs)
        u, v = (np.array([word.get(name, 0) for name in names]) for word in (ours, theirs))
        j, shared = np.arange(len(names)), np.flatnonzero(u * v)
        unit_u, unit_v = u / np.linalg.norm(u), v / np.linalg.norm(v)
        marks = [
            bars(shared - 0.46, shared + 0.46, 0.8, colour="muted", label=tr("共有", "shared")),
            bars(j - 0.36, j, unit_u, colour="accent", alpha=0.85, label="φ(cat)"),
            bars(j, j + 0.36, unit_v, colour="good", alpha=0.6, label="φ(t)"),
        ]
        caption = tr("单位化之前：\n", "Before scaling:\n")
        caption += "".join(f"{names[i]}:  {num(u[i], 4)} × {num(v[i], 4)}\n" for i in shared)
        caption += f"k₂(cat, {t}) = {num(u @ v, 4)}\n\n" + tr("单位化之后：\n", "After scaling:\n")
        caption += tr("余弦相似度 = ", "cosine = ") + num(unit_u @ unit_v, 2)
        box, label = Box(-0.6, 5.6, 0, 0.8), tr("子串 u", "subsequence u")
        ticks = tuple(enumerate(names))
        panel = Panel(marks, box, xlabel=label, ylabel="φ / ‖φ‖", equal=False, xticks=ticks)
        return Scene([panel], caption)

    words = Choice("t", {word: word for word in ("cart", "act", "cat", "dog")})
    return Demo(
        draw, tr("字符串核", "The string kernel"), t=words, lam=Slider("λ", steps(0.1, 1, 0.1), 0.5)
    )
