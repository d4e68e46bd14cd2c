"""Lesson 06: which functions are kernels, and what a kernel's settings do."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix
from lessons_lib.kernels import gamma_from_sigma
from lessons_lib.language import tr
from lessons_lib.svm.model import SVM
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Choice, Slider, powers, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson06_lift import lift
from lessons_lib.views.scene import Box, Curve, Line, Mark, Panel, Points, Scene, Text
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
        said = tr("四个点：", "Points: ") + ", ".join(num(x) for x in spacing * places) + ".\n"
        if values[0] < 0:
            c = (vectors[:, 0] * np.sign(vectors[0, 0])).round(2)
            said += tr(
                f"取 c = {vec(c)}，cᵀGc = {num(c @ G @ c, 2)} < 0，所以它不是正定核。",
                f"For c = {vec(c)}, cᵀGc = {num(c @ G @ c, 2)} < 0. This is no kernel.",
            )
        else:
            said += tr(
                "没有负特征值：这四个点不是反例。", "No negative eigenvalue, so no counterexample."
            )
        return Scene([left, right], said)

    functions = {
        "exp(−|x−z|²)": lambda d: np.exp(-(d**2)),
        "exp(−|x−z|⁴)": lambda d: np.exp(-(d**4)),
    }
    spacing = Slider(tr("点的间距", "spacing"), steps(0.3, 1.2, 0.1), 0.5)
    return Demo(draw, K=Choice("K(x, z)", functions), spacing=spacing)


def gaussian_svm(sigma: float, C: float) -> SVM:
    return SVM(C, "rbf", gamma_from_sigma(sigma), tol=1e-6)


def polynomial_svm(p: float, C: float) -> SVM:
    return SVM(C, "poly", gamma=1, degree=int(p), coef0=1, tol=1e-6)


def bumps() -> Demo:
    """On a number line, f is b and one bump for each support vector."""
    x, points = np.linspace(-4, 4, 241)[:, None], np.c_[LINE, np.zeros(len(LINE))]

    def draw(sigma: float) -> Scene:
        model = gaussian_svm(sigma, 100).fit(LINE, LINE_SIGNS)
        assert model.kernel_
        terms = model.kernel_(LINE, x) * (model.alpha_ * LINE_SIGNS)[:, None]
        b, support = model.intercept_[0], model.support_
        marks: list[Mark] = [Line((0, 1), 0, colour="muted", width=1)]
        for i in support:
            colour = "plus" if LINE_SIGNS[i] > 0 else "minus"
            marks.append(Curve(np.c_[x, terms[i]], colour=colour, width=1.5, alpha=0.6))
        marks += [
            *classes(points, LINE_SIGNS),
            _support(points[support], 9),
            Line((0, 1), -b, colour="accent", width=1.5, dash=True, label="b"),
            Curve(np.c_[x, terms.sum(axis=0) + b], width=3, label="f(x)"),
        ]
        f = model.decision_function([[0.15]])[0]
        between = num(f, 2)
        marks.append(Points((0.15, f), "diamond", colour="good", label="f(0.15)"))
        said = tr(
            f"支持向量 {len(support)} 个，b = {num(b, 2)}。\n两个正实例之间：f(0.15) = {between}",
            f"Support vectors: {len(support)}.  b = {num(b, 2)}\n"
            f"Between two positive points,\nf(0.15) = {between}",
        )
        return Scene([Panel(marks, Box(-4, 4, -2.1, 2.1), xlabel="x", equal=False)], said)

    return Demo(draw, sigma=Slider("σ", [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1], 1))


def _support(points: Matrix, size: float) -> Mark:
    return Points(points, "ring", size, alpha=0.55, label=tr("支持向量", "support vector"))


def _tuning(svm: Callable[[float, float], SVM], setting: Slider, ticks: Sequence[float]) -> Demo:
    """The boundary on the moons, beside both errors for every value of the kernel's setting."""
    box, values = Box(-1.7, 2.7, -1.2, 1.7), setting.values
    models = {(v, C): svm(v, C).fit(*TRAIN) for v in values for C in PENALTIES}
    errors = {
        key: [100 * np.mean(model.predict(X) != y) for X, y in (TRAIN, TEST)]
        for key, model in models.items()
    }
    names = tr("训练误差", "training error"), tr("测试误差", "test error")

    @cache
    def boundary(value: float, C: float) -> list[Mark]:
        field = Field(models[value, C].decision_function, visible(box, 0.58), cells=96)
        return [field.region(colour="plus", label="f(x) > 0"), field.contour(0)]

    def draw(value: float, C: float) -> Scene:
        support, k = models[value, C].support_vectors_, values.index(value)
        marks = [*boundary(value, C), *classes(TRAIN.X, TRAIN.y, size=3.5), _support(support, 6.5)]
        training, test = (
            np.array([(j, errors[v, C][side]) for j, v in enumerate(values)]) for side in (0, 1)
        )
        curves = [
            Curve(training, colour="muted", dash=True, label=names[0]),
            Curve(test, colour="bad", label=names[1]),
            Points(training[k], colour="muted"),
            Points(test[k], "diamond", colour="bad"),
        ]
        graph = Panel(
            curves,
            Box(-0.5, len(values) - 0.5, -2, 52),
            xlabel=setting.label,
            ylabel=tr("误差 (%)", "error (%)"),
            equal=False,
            xticks=tuple((values.index(v), num(v)) for v in ticks),
            share=0.42,
        )
        said = (
            f"{setting.label} = {num(value)},  C = {num(C)}:  {names[0]} {num(training[k, 1])}%,  "
        )
        said += f"{names[1]} {num(test[k, 1])}%,  "
        said += tr(f"支持向量 {len(support)} 个", f"{len(support)} support vectors")
        return Scene([plane(marks, box, share=0.58), graph], said)

    return Demo(draw, value=setting, C=Slider("C", PENALTIES, 10))


def gaussian() -> Demo:
    """The Gaussian kernel's σ, and C."""
    return _tuning(gaussian_svm, Slider("σ", powers(0.05, 5), 0.5), [0.05, 0.2, 0.5, 2, 5])


def polynomial() -> Demo:
    """The polynomial kernel's degree, and C."""
    degrees = range(1, 8)
    return _tuning(polynomial_svm, Slider(tr("次数 p", "degree p"), degrees, 3), degrees)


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
        said = tr("单位化之前：\n", "Before scaling:\n")
        said += "".join(f"{names[i]}:  {num(u[i], 4)} × {num(v[i], 4)}\n" for i in shared)
        cosine = num(unit_u @ unit_v, 2)
        said += f"k₂(cat, {t}) = {num(u @ v, 4)}\n" + tr("余弦相似度：", "Cosine: ") + cosine
        box, label = Box(-0.6, 5.6, 0, 0.8), tr("子串 u", "subsequence u")
        ticks = tuple(enumerate(names))
        panel = Panel(marks, box, xlabel=label, ylabel="φ / ‖φ‖", equal=False, xticks=ticks)
        return Scene([panel], said)

    words = Choice("t", {word: word for word in ("cart", "act", "cat", "dog")})
    return Demo(draw, t=words, lam=Slider("λ", steps(0.1, 1, 0.1), 0.5))
