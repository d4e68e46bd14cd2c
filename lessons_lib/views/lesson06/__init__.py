"""Lesson 06: which functions are kernels, and what a kernel's settings do."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix
from lessons_lib.kernels import squared_distances
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.lesson06.lifting import lift
from lessons_lib.views.lesson06.machines import bumps, gaussian, polynomial
from lessons_lib.views.scene import Box, Line, Mark, Panel, Scene, Text
from lessons_lib.views.shapes import bars, matrix
from lessons_lib.views.shapes.own import own_points
from lessons_lib.views.text import num, sub, vec

__all__ = ["bumps", "gaussian", "lift", "polynomial", "spectrum", "subsequences"]


def spectrum(X: Any = None, y: Any = None) -> Demo:
    """The Gram matrix of four evenly spaced points, or of X, and its eigenvalues."""
    own = X is not None or y is not None
    points = own_points(X, y, most=8)[0] if own else np.arange(4.0)[:, None]
    m, distances = len(points), np.sqrt(squared_distances(points, points))
    names = [f"x{sub(i + 1)}" for i in range(m)]

    def draw(K: Callable[[Matrix], Matrix], spacing: float) -> Scene:
        G = K(spacing * distances)
        values, vectors = np.linalg.eigh(G)
        left = Panel(
            matrix(G),
            Box(-0.5, m - 0.5, 0.5 - m, 0.5),
            title=tr("Gram 矩阵", "Gram matrix"),
            equal=False,
            xticks=tuple(enumerate(names)),
            yticks=tuple((-i, name) for i, name in enumerate(names)),
        )
        marks: list[Mark] = [Line((0, 1), 0, width=1)]
        for j, value in enumerate(values.round(9)):
            colour = "bad" if value < 0 else "good"
            marks += [bars(j - 0.3, j + 0.3, value, colour=colour, alpha=0.8)]
            beyond = value - m / 16 if value < 0 else value + m / 16
            marks += [Text((j, beyond), num(value, 2), beside=False, colour=colour)]
        title = tr("它的特征值", "Its eigenvalues")
        box = Box(-0.6, m - 0.4, -m / 4, 1.12 * m)
        right = Panel(marks, box, title=title, equal=False, xticks=())
        if own:
            caption = tr("点：", "Points: ") + ", ".join(map(vec, spacing * points)) + "\n"
        else:
            caption = tr("数轴上的四个点：", "Points on a line: ")
            caption += ", ".join(map(num, spacing * points[:, 0])) + "\n"
        if values[0] < -1e-9:
            c = vectors[:, 0] if vectors[0, 0] >= 0 else -vectors[:, 0]
            caption += tr(
                f"取 c = {vec(c, 2)}，cᵀGc = {num(c @ G @ c, 2)} < 0，所以它不是正定核。",
                f"For c = {vec(c, 2)}, cᵀGc = {num(c @ G @ c, 2)} < 0. This is no kernel.",
            )
        else:
            caption += tr(
                "没有负特征值：这些点不是反例。", "No negative eigenvalue, so no counterexample."
            )
        return Scene([left, right], caption)

    functions = {
        "exp(−|x−z|²)": lambda d: np.exp(-(d**2)),
        "exp(−|x−z|⁴)": lambda d: np.exp(-(d**4)),
    }
    spacing = Slider(tr("点的间距", "spacing"), steps(0.3, 1.2, 0.1), 0.5)
    if own:
        spacing = Slider(tr("坐标乘以", "scale by"), steps(0.1, 1.2, 0.1), 1)
    return Demo(
        draw,
        tr("Gram 矩阵的特征值", "The eigenvalues of a Gram matrix"),
        K=Choice("K(x, z)", functions),
        spacing=spacing,
    )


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
