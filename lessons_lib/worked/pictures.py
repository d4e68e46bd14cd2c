"""A solution's pictures, a step at a time.

Points of a line or a plane are drawn where they are. With more coordinates, each point has a row
of its own, and stands at its score.
"""

from base64 import b64encode
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix
from lessons_lib.language import tr
from lessons_lib.views import shapes
from lessons_lib.views.axes import visible
from lessons_lib.views.scene import Animation, Band, Box, Line, Mark, Panel, Points, Scene
from lessons_lib.views.shapes.perceptron import MOST_FRAMES, mistake_rings
from lessons_lib.views.shapes.projection import centres, paper_classes, projection_line
from lessons_lib.views.text import sub
from lessons_lib.worked.terms import in_text


def _exactly(**values: Any) -> str:
    return ",  ".join(f"{name} = {in_text(v)}" for name, v in values.items())


def _hyperplane(w: Any, b: Any) -> str:
    no_line = tr("\nw = 0，没有直线。", "\nWith w = 0 there is no line.")
    return _exactly(w=w, b=b) + ("" if w.any() else no_line)


def in_plane(rows: Any) -> Any:
    """Points or vectors of a line or a plane, as floats with two coordinates."""
    rows = np.array(rows, dtype=float)
    return rows if rows.shape[-1] == 2 else np.concatenate([rows, 0 * rows], axis=-1)


class View:
    """Where a model's points are drawn. Each method gives marks, and `scene` puts them on axes."""

    def __init__(self, s: Any, box: Box | None, scores: Any, name: str) -> None:
        self.s, self.y, self.name = s, s.y.astype(float), name
        self.flat = s.X.shape[1] <= 2
        if self.flat:
            self.xy: Matrix = in_plane(s.X)
            self.box = box or shapes.fitted_box(self.xy)
        else:
            self.xy = np.c_[scores.astype(float), np.arange(len(s.y)) + 1]
            self.box = Box.around([*self.xy, (-1, 1), (1, 1)], pad=0.2)

    def line(self, w: Any, b: Any) -> tuple[Any, float]:
        """The line on which the score w·x + b is 0."""
        return (in_plane(w), float(b)) if self.flat else ((1, 0), 0.0)

    def svm(self, alpha: Any, b: Any) -> list[Mark]:
        s = self.s
        if s.degree is None or not self.flat:
            return shapes.hyperplane(*self.line((alpha * s.y) @ s.X, b), margins=True)
        X, weights, d = s.X.astype(float), (alpha * s.y).astype(float), s.X.shape[1]
        field = shapes.Field(lambda Z: s.gram(Z[:, :d], X) @ weights + float(b), visible(self.box))
        return [
            field.region(colour="plus", alpha=0.1),
            field.contour(-1, 1, colour="muted", width=1.5, dash=True, label="g(x) = ±1"),
            field.contour(0, width=2.5, label="g(x) = 0"),
        ]

    def chosen(self, rows: list[int]) -> Mark:
        name = tr("本次选中", "chosen")
        return Points(self.xy[rows], size=15, colour="accent", alpha=0.3, label=name)

    def rings(self, rows: Any, name: str) -> Mark:
        return Points(self.xy[rows], "ring", 9.5, colour="good", label=name)

    def scene(self, under: list[Mark], caption: str, by_paper: bool = False) -> Scene:
        dots = (paper_classes if by_paper else shapes.classes)(self.xy, self.y, size=5.5)
        marks = [*under, *dots, *shapes.numbered(self.xy)]
        if not self.flat:
            panel = Panel(marks, self.box, xlabel=self.name, equal=False, yticks=())
        elif self.s.X.shape[1] == 1:
            panel = shapes.plane(marks, self.box, xlabel="x", ylabel="", yticks=())
        else:
            panel = shapes.plane(marks, self.box)
        return Scene([panel], caption)


def _perceptron(s: Any, box: Box | None) -> Animation:
    count = len(s.updates)
    shown = [*range(min(count, MOST_FRAMES)), count]  # a very long run jumps to its end

    def scene(frame: int) -> Scene:
        k = shown[frame]
        w, b, wrong = s.w(k), s.biases[k], s.margins(k) <= 0
        view, taken = View(s, box, s.X @ w + b, "w·x + b"), s.updates[k - 1 : k] if k else []
        lines = [tr("初值", "The start")]
        if k:
            point = f"x{sub(taken[0] + 1)}"
            lines = [tr(f"第 {k} 次更新，选 {point}", f"Update {k} takes {point}")]
        if s.method == "dual":
            lines.append(_exactly(α=s.weights[k]))
        lines.append(_hyperplane(w, b))
        if wrong.any():
            lines.append(tr("误分类点：", "Misclassified: ") + shapes.point_names(wrong))
        else:
            lines.append(tr("全部分对，算法停止。", "No mistakes left, so it stops."))
        marks = [
            *shapes.hyperplane(*view.line(w, b)),
            view.chosen(taken),
            mistake_rings(view.xy[wrong]),
        ]
        return view.scene(marks, "\n".join(lines))

    return Animation(len(shown), scene, opening=-1)


def _svm_scene(s: Any, box: Box | None, alpha: Any, b: Any, first: str, pair: Any = ()) -> Scene:
    view = View(s, box, s.K @ (alpha * s.y) + b, "g(x)")
    marks = [*view.svm(alpha, b), view.rings(alpha > 0, tr("支持向量", "support vector"))]
    if s.method == "smo":
        marks.append(view.chosen(list(pair)))
    lines = [first] if s.method == "margin" and s.primal else [first, _exactly(α=alpha)]
    lines.append(_exactly(b=b) if s.degree else _hyperplane((alpha * s.y) @ s.X, b))
    return view.scene(marks, "\n".join(lines))


def _margin(s: Any, box: Box | None) -> Animation:
    first = tr("支持向量：", "Support vectors: ") + shapes.point_names(s.alpha > 0)
    if s.other_alpha is not None and not s.primal:
        first += tr("\nα 不唯一，这是其中之一。", "\nα is not unique; this is one.")
    if s.best.lowest_b < s.best.highest_b:
        first += tr("\nb 不唯一，这里取中点。", "\nb is not unique; this is the midpoint.")
    return Animation(1, lambda k: _svm_scene(s, box, s.alpha, s.b, first))


def _smo(s: Any, box: Box | None) -> Animation:
    def scene(k: int) -> Scene:
        if not k:
            return _svm_scene(s, box, s.run[0].before, 0, tr("初值", "The start"))
        step = s.run[k - 1]
        pair = f"α{sub(step.i + 1)}, α{sub(step.j + 1)}"
        first = tr(f"第 {k} 步，选 {pair}", f"Step {k} takes {pair}")
        if step.gap == 0:
            first += tr("\nKKT 条件都已满足。", "\nEvery KKT condition now holds.")
        elif k == len(s.run):
            first += tr("\n还不是最优解；手算到此为止。", "\nNot yet optimal; a hand stops here.")
        return _svm_scene(s, box, step.alpha, step.b, first, (step.i, step.j))

    return Animation(len(s.run) + 1, scene, opening=-1)


def _shadows(view: View, w: Any, through: Any) -> list[Mark]:
    """The line along w, and a perpendicular from each point to it."""
    line = projection_line(in_plane(w), in_plane(through))
    ends = shapes.feet(view.xy, line.w, line.b)
    return [line, shapes.segments(view.xy, ends, colour="muted", width=1, alpha=0.7)]


def _fisher(s: Any, box: Box | None) -> Animation:
    view = View(s, box, s.X @ s.w - s.threshold, "w·x − c₀")
    cut = Line(*view.line(s.w, -s.threshold), width=2.5, label=tr("分界", "the cut"))
    stages: list[list[Mark]] = [[], [], [cut]]
    if view.flat:
        stages[0] = centres(in_plane(s.m1), in_plane(s.m2))
        stages[1] = _shadows(view, s.w, (s.m1 + s.m2) / 2)
    lines = [
        _exactly(**{"m₁": s.m1, "m₂": s.m2}),
        _exactly(w=s.w),
        _exactly(**{"c₀": s.threshold}),
    ]
    return _growing(view, stages, lines)


def _preselect(s: Any, box: Box | None) -> Animation:
    kept = np.isin(np.arange(len(s.y)), s.answer["kept"])
    last = tr("留下：", "Kept: ") + shapes.point_names(kept)
    if not s.span:
        view = View(s, box, 0 * s.y, "t")
        return _growing(view, [[]], [tr("两类的中心重合。\n", "The centres coincide.\n") + last])
    view = View(s, box, s.t, "t")
    w, b = view.line(s.w / s.span, -s.w @ s.m1 / s.span)
    low, high = map(float, s.band)
    band = Band(w, b, low, high, colour="accent", label=tr("保留带", "the band"))
    ends = [Line(w, b - end, colour="accent", width=1, dash=True) for end in (low, high)]
    stages: list[list[Mark]] = [[], [band, *ends], [view.rings(kept, tr("留下的点", "kept"))]]
    if view.flat:
        stages[0] = [*_shadows(view, s.w, s.m1), *centres(in_plane(s.m1), in_plane(s.m2))]
    between = f"{s.band[0]} ≤ t ≤ {s.band[1]}"
    return _growing(view, stages, [_exactly(t=s.t), f"{_exactly(λ=s.lam)}:  {between}", last])


def _growing(view: View, stages: list[list[Mark]], lines: list[str]) -> Animation:
    """Each frame adds some marks, and a line of the caption."""

    def scene(k: int) -> Scene:
        marks = [mark for stage in reversed(stages[: k + 1]) for mark in stage]
        return view.scene(marks, "\n".join(lines[: k + 1]), by_paper=True)

    return Animation(len(stages), scene, opening=-1)


PAINTERS = {
    "perceptron": _perceptron,
    "dual": _perceptron,
    "margin": _margin,
    "smo": _smo,
    "fisher": _fisher,
    "preselect": _preselect,
}


def animation(solution: Any, box: Box | None = None) -> Animation:
    """A solution's steps, in `box` or else on axes that fit."""
    return PAINTERS[solution.method](solution, box)


def image(solution: Any) -> str:
    """The last picture, as Markdown that carries it inside itself."""
    from lessons_lib.views.render.raster import to_png

    steps = animation(solution)
    return f"![](data:image/png;base64,{b64encode(to_png(steps.scene(steps.count - 1))).decode()})"
