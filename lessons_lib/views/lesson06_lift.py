"""Lesson 06: two rings, lifted into three dimensions where a plane parts them."""

from collections.abc import Callable

import numpy as np

from lessons_lib import datasets
from lessons_lib.checks import Matrix
from lessons_lib.language import tr
from lessons_lib.svm.model import SVM
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Area, Arrow, Box, Curve, Mark, Panel, Scene, Text
from lessons_lib.views.shapes import Field, classes, plane
from lessons_lib.views.text import num, vec

RINGS, SIGNS = datasets.circles(80, noise=0.06)


def camera(turn: float, tilt: float) -> Matrix:
    """Three columns: right, up and towards the viewer, who looks down by `tilt` degrees."""
    (c, C), (s, S) = np.cos(np.radians([turn, tilt])), np.sin(np.radians([turn, tilt]))
    return np.array([[c, s, 0], [-s * S, c * S, C], [s * C, -c * C, S]]).T


def _web() -> Matrix:
    """Circles and spokes of the input plane, one to a row, to show what becomes of it."""
    angles = np.linspace(0, 2 * np.pi, 37)
    unit = np.c_[np.cos(angles), np.sin(angles)]
    circles = [radius * unit for radius in (0.3, 0.6, 0.9, 1.2)]
    return np.array([*circles, *(np.linspace(0, 1.2 * u, 37) for u in unit[:-1:3])])


def lift(phi: Callable[[Matrix], Matrix], turn: float = -30) -> Demo:
    """The rings under `phi`, the SVM's plane there, and the curve that it is in the input space."""
    Z, web = np.asarray(phi(RINGS), dtype=float), _web()
    if Z.shape != (len(RINGS), 3):
        raise ValueError(
            tr("phi 须给每个点三个坐标。", "phi must give each point three coordinates.")
        )
    model = SVM(C=1000, kernel="linear", tol=1e-8).fit(Z, SIGNS)
    w, b, wrong = model.coef_[0], model.intercept_[0], int((model.predict(Z) != SIGNS).sum())
    box = Box(-1.3, 1.3, -1.3, 1.3)
    field = Field(lambda X: phi(X) @ w + b, visible(box, 0.4))
    name = "w·φ(x) + b = 0"
    below = [field.region(colour="plus"), field.contour(0, colour="good", width=2.5, label=name)]
    flat = plane(
        [*below, *classes(RINGS, SIGNS, size=3.5)],
        box,
        share=0.4,
        title=tr("输入空间", "Input space"),
    )

    surface = np.array([phi(line) for line in web])
    middle = (surface.min(axis=(0, 1)) + surface.max(axis=(0, 1))) / 2
    reach = np.linalg.norm(surface - middle, axis=2).max()
    centre = middle - w * (w @ middle + b) / (w @ w or 1)
    square = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)])
    sheet = centre + 0.56 * reach * square @ np.linalg.svd(w[None])[2][1:]

    half = max(0.9 * reach, 0.95 * np.linalg.norm(sheet - middle, axis=1).max())

    def draw(share: float, turn: float, tilt: float) -> Scene:
        view, done = camera(turn, tilt), share == 100
        focus = middle * (share / 100, share / 100, 0.5 + share / 200)  # follows the points

        def seen(points: Matrix) -> Matrix:
            return (points - focus) @ view[:, :2]

        def raised(before: Matrix, after: Matrix) -> Matrix:
            floor = np.concatenate([before, 0 * before[..., :1]], axis=-1)
            return seen(floor + share / 100 * (after - floor))

        wires = np.pad(raised(web, surface), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        marks: list[Mark] = [Curve(wires, colour="muted", width=1, alpha=0.35)]
        for tip, axis in zip(reach * np.eye(3), ("φ⁽¹⁾", "φ⁽²⁾", "φ⁽³⁾"), strict=True):
            if np.linalg.norm(tip @ view[:, :2]) > 0.1 * reach:  # else it points at the viewer
                marks += [Arrow(seen(0 * tip), seen(tip), colour="muted", width=1.2)]
                marks += [Text(seen(tip), axis, colour="muted", size=14)]
        points, outline = raised(RINGS, Z), seen(sheet if done else sheet[:0])
        behind = (Z @ w + b) * (w @ view[:, 2]) < 0
        marks += classes(points[behind], SIGNS[behind], size=3.5)
        marks += [Area(outline, colour="good", alpha=0.2), Curve(outline, colour="good")]
        marks += classes(points[~behind], SIGNS[~behind], size=3.5)
        if done:
            said = f"w = {vec(w.round(1))},  b = {num(b, 1)}.  " + tr(
                f"这个平面分错 {wrong} 个点，共 {len(Z)} 个。",
                f"This plane gets {wrong} of {len(Z)} points wrong.",
            )
        elif share:
            said = tr(f"从 (x, 0) 到 φ(x)，走了 {share:g}%。", f"{share:g}% of the way to φ(x).")
        else:
            said = tr("点都还在平面上，分不开。", "The points still lie flat, and are inseparable.")
        space = Box(-half, half, -half, half)
        title = tr("特征空间", "Feature space")
        return Scene(
            [flat, Panel(marks, space, title=title, xticks=(), yticks=(), share=0.6)], said
        )

    return Demo(
        draw,
        share=Slider(tr("抬起", "lift"), steps(0, 100, 25), 100, "%"),
        turn=Slider(tr("转动", "turn"), steps(-180, 180, 15), turn, "°"),
        tilt=Slider(tr("俯视", "tilt"), [0, 5, 10, 15, 30, 45, 60, 75, 90], 10, "°"),
    )
