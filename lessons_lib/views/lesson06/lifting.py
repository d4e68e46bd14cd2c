"""Lesson 06: two rings, lifted into three dimensions where a plane parts them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator

from lessons_lib import datasets
from lessons_lib.checks import Matrix, Vector
from lessons_lib.language import tr
from lessons_lib.separability import is_separable
from lessons_lib.svm.machine import Machine, train_svm
from lessons_lib.views.axes import visible
from lessons_lib.views.controls import Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Area, Arrow, Box, Curve, Mark, Panel, Scene, Text
from lessons_lib.views.shapes import Field, circle, classes, fitted_box, plane
from lessons_lib.views.shapes.own import own_points
from lessons_lib.views.text import num, vec

RINGS, SIGNS = datasets.circles(80, noise=0.06)
FLAT, SPACE = 0.36, 0.64  # the two panels' shares of the width


def camera(turn: float, tilt: float) -> Matrix:
    """Three columns: right, up and towards the viewer, who looks down by `tilt` degrees."""
    (c, C), (s, S) = np.cos(np.radians([turn, tilt])), np.sin(np.radians([turn, tilt]))
    return np.array([[c, s, 0], [-s * S, c * S, C], [s * C, -c * C, S]]).T


def _slices(f: Callable[[Matrix], Vector], disc: Any) -> Any:
    """The part of the disc where f > 0, cut like a cake: polygons with equally many corners."""
    scores = f(disc.reshape(-1, 2)).reshape(disc.shape[:2])
    tracer: Any = contour_generator(disc[..., 0], disc[..., 1], scores, chunk_size=(0, 1))
    pieces = tracer.filled(0, np.inf)[0]
    corners = np.arange(max(map(len, pieces), default=1))
    return np.reshape([p.take(corners, 0, mode="clip") for p in pieces], (-1, len(corners), 2))


def _glass(slices: Any, colour: str) -> list[Mark]:
    """Slices in the camera's coordinates, the darker the more nearly they are seen edge on."""
    normals = np.cross(slices[:, :-1], slices[:, 1:]).sum(axis=1)
    facing = normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-12)
    shades = np.floor(5 * facing) + 0.5  # front and back apart: in one area they would cancel
    apart = np.concatenate([slices, slices[:, :1] * np.nan], axis=1)[..., :2]
    return [
        Area(apart[shades == shade], colour=colour, alpha=0.24 - 0.035 * abs(shade))
        for shade in np.unique(shades)
    ]


def _sheet(Z: Matrix, w: Vector, b: float) -> Matrix:
    """The outline of a square of the plane w·z + b = 0, among the points Z."""
    middle, along = Z.mean(axis=0), np.linalg.svd(w[None])[2][1:]
    half = 1.35 * np.linalg.norm((Z - middle) @ along.T, axis=1).mean()
    square = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)])
    return middle - w * (w @ middle + b) / (w @ w or 1) + half * square @ along


def _window(points: Matrix, tilt: float) -> Box:
    """The least view that holds these points at every turn about the vertical axis."""
    reach, angle = np.hypot(points[:, 0], points[:, 1]), np.radians(tilt)
    height, swing = points[:, 2] * np.cos(angle), reach * np.sin(angle)
    corners = [(-reach.max(), (height - swing).min()), (reach.max(), (height + swing).max())]
    return visible(Box.around(corners, pad=0.03), SPACE)


def _compass(view: Matrix, box: Box) -> list[Mark]:
    """The directions of the three axes, in a corner."""
    unit, marks = 0.11 * (box.top - box.bottom), list[Mark]()
    origin = np.array([box.left + 2.5 * unit, box.bottom + 0.5 * unit + 1.2 * unit * view[2, 2]])
    labels: list[Text] = []
    for axis, name in zip(view[:, :2], ("φ⁽¹⁾", "φ⁽²⁾", "φ⁽³⁾"), strict=True):
        if (length := np.hypot(*axis)) < 0.45:  # it points at the viewer
            continue
        marks.append(Arrow(origin, origin + unit * axis, colour="muted", width=1.2))
        place = origin + unit * axis * (1 + 0.5 / length)
        for other in list(labels):  # two axes that are seen nearly in line share a label
            if (abs(place - other.xy) < (1.2 * unit, 0.6 * unit)).all():
                labels.remove(other)
                place, name = (place + other.xy) / 2, f"{other.text}, {name}"
                place[0] += (place[0] - origin[0]) * 0.8  # clear of the third label
        labels.append(Text(place, name, beside=False, colour="muted", size=14))
    return [*marks, *labels]


def _plane_between(Z: Matrix, y: Vector) -> Machine:
    """The SVM with a C that is large for points of this size."""
    size = np.ptp(Z, axis=0).max() or 1.0
    return train_svm(Z, y, C=1000 if 0.5 < size < 20 else 1e4 / size**2)


def _caption(share: float, model: Machine, separable: bool) -> str:
    """`separable` says whether a line would have done, before any lifting."""
    if share == 0 and separable:
        return tr(
            "点都还在平面上，直线就能分开。", "The points lie flat, and a line separates them."
        )
    if share == 0:
        return tr("点都还在平面上，分不开。", "The points still lie flat, and are inseparable.")
    if share < 100:
        return tr(f"从 (x, 0) 到 φ(x)，走了 {share:g}%。", f"{share:g}% of the way to φ(x).")
    count, wrong = len(model.y), np.sum(model.y * model(model.X) <= 1e-9)
    caption = f"w = {vec(model.w.round(6), 1)},  b = {num(round(model.b, 6), 1)}" + tr(
        f"。{count} 个点中，这个平面分错了 {wrong} 个。",
        f".  This plane gets {wrong} of {count} points wrong.",
    )
    if wrong and not is_separable(model.X, model.y):
        caption += tr("在这个 φ 下，没有平面能分开两类。", " Under this φ they are inseparable.")
    return caption


def lift(phi: Callable[[Matrix], Matrix], turn: float = -30, X: Any = None, y: Any = None) -> Demo:
    """Points under `phi`, the SVM's plane there, and the curve that it is in the input space."""
    own = X is not None or y is not None
    if not own:
        X, y, box = RINGS, SIGNS, Box(-1.2, 1.2, -1.2, 1.2)
        centre, radius = np.zeros(2), 1.18  # of the disc of the input plane that is lifted too
    else:
        X, y = own_points(X, y)
        box, centre = fitted_box(X), (X.min(axis=0) + X.max(axis=0)) / 2
        radius = 1.15 * np.linalg.norm(X - centre, axis=1).max() or 1.0
    disc = centre + np.linspace(0, radius * circle(48), 7)  # circles from the centre out to the rim
    Z = np.asarray(phi(X), dtype=float)
    if Z.shape != (len(X), 3):
        raise ValueError(
            tr("phi 须给每个点三个坐标。", "phi must give each point three coordinates.")
        )
    model, separable = _plane_between(Z, y), is_separable(X, y)
    w, b = model.w, model.b

    def f(X: Matrix) -> Vector:
        return phi(X) @ w + b

    field = Field(f, visible(box, FLAT))
    cut = field.contour(0, colour="good", width=3, label=tr("切口", "the cut"))
    below = [field.region(colour="plus"), cut, *classes(X, y, size=4)]
    flat = plane(below, box, share=FLAT, title=tr("输入空间", "Input space"))

    stretch = np.ones(3)  # a reader's points may give features of very different sizes
    if own:
        extent = np.ptp(phi(disc.reshape(-1, 2)), axis=0)
        stretch = 2 * radius / np.where(extent > 0, extent, 2 * radius)
    middle = stretch * Z.mean(axis=0)  # the picture turns about the vertical through this
    middle[2] = stretch[2] * Z[:, 2].min() if own else 0

    def journey(X: Any) -> Any:
        """Where points of the input plane start, (x, 0), and where they end, φ(x)."""
        start, end = np.insert(X - centre, 2, 0, axis=-1), np.full((*X.shape[:-1], 3), np.nan)
        if (inside := np.linalg.norm(X - centre, axis=-1) < radius * (1 + 1e-9)).any():
            end[inside] = stretch * phi(X[inside]) - middle
        return np.array([start, end])

    points, rim, curve = journey(X), journey(disc[-1]), journey(np.asarray(cut.xy))
    sides = {1: journey(_slices(f, disc)), -1: journey(_slices(lambda X: -f(X), disc))}
    whole, sheet = journey(disc.reshape(-1, 2)), _sheet(stretch * Z, w / stretch, b) - middle

    def draw(share: float, turn: float, tilt: float) -> Scene:
        view, t, done = camera(turn, tilt), share / 100, share == 100

        def now(ends: Any) -> Any:
            return (1 - t) * ends[0] + t * ends[1]

        def side(sign: int) -> list[Mark]:
            """All that lies on one side of the plane. Nearer points are larger."""
            here = (Z @ w + b >= 0) == (sign > 0)
            size = 4.5 + 1.3 * seen[here, 2] / abs(seen[:, 2]).max(initial=1)
            glass = _glass(now(sides[sign]) @ view, "plus" if sign > 0 else "minus")
            return glass + classes(seen[here, :2], y[here], size=size)

        seen, near = now(points) @ view, 1 if w / stretch @ view[:, 2] > 0 else -1
        outline, ring = ((xyz if done else xyz[:0]) @ view[:, :2] for xyz in (sheet, curve[1]))
        window = _window(np.r_[now(whole), whole[1], sheet], tilt)
        marks = [
            *(_compass(view, window) if done else []),
            Curve(now(rim) @ view[:, :2], colour="muted", width=1),
            *side(-near),
            Area(outline, colour="good", alpha=0.18, label="w·φ(x) + b = 0"),
            Curve(outline, colour="good", width=1),
            Curve(ring, colour="good", width=3),
            *side(near),
        ]
        title = tr("特征空间", "Feature space")
        space = Panel(marks, window, title=title, xticks=(), yticks=(), share=SPACE)
        return Scene([flat, space], _caption(share, model, separable))

    return Demo(
        draw,
        tr("映射到特征空间", "Lifting into feature space"),
        share=Slider(tr("抬起", "lift"), steps(0, 100, 10), 100, "%"),
        turn=Slider(tr("转动", "turn"), steps(-90, 90, 15), turn, "°"),
        tilt=Slider(tr("俯视", "tilt"), [0, 5, 10, 15, 30, 45, 60, 75, 90], 10, "°"),
    )
