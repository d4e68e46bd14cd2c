"""Read an English caption as a student does, and look in the picture for each thing it names."""

import re
from fractions import Fraction

import numpy as np

from lessons_lib.views.scene import Area, Arrow, Band, Curve, Handles, Line, Points, Text

NUMBER = r"−?\d+(?:\.\d+)?(?:e[+−]\d+|/\d+)?"
PAIR = rf"(?<![a-z])\(({NUMBER}), ({NUMBER})\)"
POINT_NAME = r"(?<![A-Za-z])x[₀-₉]+"
SUM = r"(?:(?![−+×] )[\d.,()−+×· ]+= )?"  # the arithmetic before a result
VECTOR = rf"(?:[wvαst]|xᵢ) = {SUM}{PAIR}"  # a pair that is no place
LINE = rf"w = {SUM}{PAIR}[,;] +b = {SUM}({NUMBER})"
ROUNDING = {"atol": 0.0051, "rtol": 0.005}
# What a caption calls a thing, and what the legend calls it. The legend's own words count too.
NOUNS = {
    r"(?<![Nn]o )\b(?:line|plane|hyperplane)\b": "w·x + b = 0",
    r"2/‖w‖ = \d": "w·x + b = ±1",
    r"\b[Cc]ut": "the cut",
    r"\bband is": "the band",
    r"Without it": "without the outlier",
    r"The QP": "QP",
    r"\[L, H\]|\bL = .*H = ": "feasible segment",
    r"θᴅ\(α\) = ": "θᴅ(α)",
}
# A caption counts things, and the legend has an entry for them.
COUNTS = {
    r"(?:Misclassified|Wrong|mistakes): (\d+)": {"misclassified", "wrong"},
    r"Support vectors: (\d+)": {"support vector"},
    r", +(\d+) support vectors": {"support vector"},
    r"0 < α < C: (\d+)": {"0 < α < C"},
    r"α = C: (\d+)": {"α = C"},
}


def values(texts):
    return np.array([float(Fraction(text.replace("−", "-"))) for text in texts])


def places(mark):
    return np.reshape(mark.xy, (-1, 2))


class View:
    """A panel as it was laid out."""

    def __init__(self, panel, plate):
        self.panel, layers = panel, plate["layers"]
        self.scale, self.shift = plate["affine"]
        self.low, self.high = np.reshape(plate["inside"], (2, 2))
        self.heads = np.concatenate([np.empty((0, 2)), *(l["xy"] for l in layers if l.get("edge"))])
        self.written = {text for layer in layers for text in layer.get("texts", [])}

    def marks(self, kind):
        return [mark for mark in self.panel.marks if isinstance(mark, kind)]

    def shows(self, places):
        """Each place is inside, or has an arrowhead at the nearest edge. NaN is any coordinate."""
        xy = np.reshape(places, (-1, 2)) * self.scale + self.shift
        nearest = xy.clip(self.low, self.high)
        outside = nearest[(abs(xy - nearest) > 1.01).any(axis=1)]
        return all((np.hypot(*np.nan_to_num(self.heads - p).T) < 25).any() for p in outside)

    def shows_band(self, w, b, low=0, high=0):
        """low ≤ w·x + b ≤ high somewhere in the panel, or an arrowhead stands on that side."""
        (left, top), (right, bottom) = self.low, self.high
        corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
        scores, at_heads = ((xy - self.shift) / self.scale @ w + b for xy in (corners, self.heads))
        if scores.min() <= high and low <= scores.max():
            return True
        return ((at_heads - scores.mean()) * (low - scores.mean()) > 0).any()

    def shows_point(self, place):
        xy = np.concatenate([np.empty((0, 2)), *map(places, self.marks(Points | Handles | Text))])
        return any(map(self.shows, xy[np.isclose(xy, place, **ROUNDING).all(axis=1)]))

    def shows_mark(self, mark):
        """All of its points, or some part of a line or a region. An empty mark hides nothing."""
        match mark:
            case Line():
                return not np.any(mark.w) or self.shows_band(mark.w, mark.b)
            case Band():
                return not np.any(mark.w) or self.shows_band(mark.w, mark.b, mark.low, mark.high)
            case Arrow():
                return self.shows(mark.end)
            case Curve() | Area():
                xy = places(mark)[np.isfinite(places(mark)).all(axis=1)]
                return not len(xy) or any(map(self.shows, [*xy, xy.mean(axis=0)]))
            case Text(text=text) if text:
                return text in self.written and self.shows(mark.xy)
        return self.shows(mark.xy)


def unseen_markers(_, views):
    """A number in the caption is often a bare dot on a curve, so every dot and text counts."""
    for view in views:
        yield from (m for m in view.marks(Text | Handles | Points) if not view.shows_mark(m))


def unseen_nouns(caption, views):
    """The hyperplane, the margin, the band, the gap, and whatever else has a legend's entry."""
    meant = {label for noun, label in NOUNS.items() if re.search(noun, caption)}
    for view in views:
        for mark in (mark for mark in view.panel.marks if mark.label):
            named = mark.label in meant or mark.label.lower() in caption.lower()
            if named and not view.shows_mark(mark):
                yield mark.label


def unseen_counts(caption, views):
    """As many support vectors, or mistakes, are marked as the caption says."""
    for phrase, labels in COUNTS.items():
        for match in re.finditer(phrase, caption):
            marked = [len(places(m)) for v in views for m in v.marks(Points) if m.label in labels]
            if marked and int(match[1]) not in marked:
                yield match[0]


def unseen_points(caption, views):
    """A point is named as x₃, beside it or in the legend, by its coordinates, or as the origin."""
    marked = [m.label for view in views for m in view.marks(Points) if len(places(m)) == 1]
    written = " ".join([*marked, *(text for view in views for text in view.written)])
    excused = re.findall(
        rf"({POINT_NAME})(?: = \(|: +has not arrived)", caption
    )  # located; still to come
    yield from set(re.findall(POINT_NAME, caption)) - {*re.findall(POINT_NAME, written), *excused}
    for match in re.finditer(PAIR, re.sub(VECTOR, "", caption)):
        if not any(view.shows_point(values(match.groups())) for view in views):
            yield match[0]
    if "origin" in caption and not any(view.shows((0, 0)) for view in views):
        yield "the origin"


def unseen_lines(caption, views):
    """A quoted w and b are a line. Where w is drawn as an arrow, its tip counts too."""
    for match in re.finditer(LINE, caption):
        *w, _ = wb = values(match.groups())
        drawn = [
            view.shows_mark(line)
            for view in views
            for line in view.marks(Line)
            if np.allclose([*line.w, line.b], wb, **ROUNDING)
        ]
        tips = [
            view.shows_mark(arrow)
            for view in views
            for arrow in view.marks(Arrow)
            if np.allclose(np.subtract(arrow.end, arrow.start), w, **ROUNDING)
        ]
        if any(w) and not (any(drawn) and all(tips)):
            yield match[0]


def unseen_values(caption, views):
    """The caption's "x = 2" or "x* = 2" is a place on the axis called x, or on the curve x."""
    for view in views:
        panel = view.panel
        heights = [curve.label for curve in view.marks(Curve) if not panel.equal]
        for axis, name in [(0, panel.xlabel), *((1, name) for name in (panel.ylabel, *heights))]:
            if not name or (panel.xticks, panel.yticks)[axis]:  # own ticks stand for any values
                continue
            term = re.escape(name)
            opening = rf"(?<!\S){term}\*? = |(?m:^|  ){term}:? "
            quoted = rf"(?:{opening}){SUM}({NUMBER})(?!\.?\d| [+−×/])"
            for match in re.finditer(quoted, caption):
                place = np.full(2, np.nan)
                (place[axis],) = values(match.groups())
                if not view.shows(place):
                    yield match[0]


READINGS = unseen_markers, unseen_nouns, unseen_counts, unseen_points, unseen_lines, unseen_values


def unseen(scene, laid_out):
    """All that the caption names, and the picture does not show."""
    views = [View(*pair) for pair in zip(scene.panels, laid_out["panels"], strict=True)]
    return [thing for read in READINGS for thing in read(scene.caption, views)]
