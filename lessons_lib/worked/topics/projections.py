"""Questions on Fisher's projection and on preselection. Their class centres are whole points."""

from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.exact import solve_linear
from lessons_lib.worked.parts import Part
from lessons_lib.worked.preselect import band_of, kept_by
from lessons_lib.worked.terms import equal
from lessons_lib.worked.topics.topic import Dice, Draft, PartValues, Topic, distinct, neat

CENTRES = Part(
    "centres", "numbers", 2, "中心 m₁ 和 m₂", "the centres m₁ and m₂", symbols="m1 m1 m2 m2"
)


def _offsets(dice: Dice, count: int) -> Any:
    """Steps from a centre to its points, which sum to zero."""
    steps = dice.points(count - 1, -2, 2)
    return np.r_[steps, [-steps.sum(axis=0)]]


def _class_numbers() -> str:
    return tr("负类是第 1 类，正类是第 2 类。", "Class 1 is negative, and class 2 positive. ")


class DirectionTopic(Topic):
    """Five points. The classes differ in size, so covariances would give another direction."""

    method = "fisher"
    titles = ("Fisher 投影", "Fisher's projection")
    parts = (
        CENTRES,
        Part("S_w", "numbers", 3, "总类内离散度矩阵（逐行写）", "the scatter matrix, row by row"),
        Part("w", "numbers", 3, symbols="w"),
        Part("threshold", "number", 2, "阈值 c₀", "the threshold c₀"),
    )

    def draft(self, dice: Dice) -> Draft | None:
        steps, (m, apart) = np.r_[_offsets(dice, 3), _offsets(dice, 2)], dice.points(2, -4, 4)
        (a, b), (_, d) = (steps.T @ steps).tolist()
        determinant, (u, v) = a * d - b * b, apart.tolist()
        if not b or not 0 < determinant <= 60 or u * u + v * v < 8:
            return None
        w = Fraction(d * u - b * v, determinant), Fraction(a * v - b * u, determinant)
        if not neat(w, 6):
            return None
        X, label = steps + [m, m, m, m + apart, m + apart], dice.pick((1, -1))
        if not distinct(X) or X.min() < -4 or X.max() > 6:
            return None
        return *dice.by_class(X, [label] * 3 + [-label] * 2), {}

    def suits(self, s: Any) -> bool:
        return neat([s.threshold], 12) and min(s.y * (s.X @ s.w - s.threshold)) > 0

    def task(self, s: Any) -> str:
        return _class_numbers() + tr(
            "求两类的中心、总类内离散度矩阵 $S_w$ 和 Fisher 方向 $w=S_w^{-1}(m_2-m_1)$"
            "（不要缩放），再求阈值 $c_0$，即两个投影中心的中点。",
            "Find their centres, the within-class scatter $S_w$, Fisher's direction "
            "$w=S_w^{-1}(m_2-m_1)$ (do not rescale it), and the threshold $c_0$ halfway between "
            "the projected centres.",
        )

    def steps(self, s: Any) -> PartValues:
        return {"centres": [s.m1, s.m2]}

    def slips(self, s: Any) -> dict[str, PartValues]:
        def along(w: Any) -> PartValues:
            return {"w": w, "threshold": w @ (s.m1 + s.m2) / 2}

        def covariances(fewer: int) -> PartValues:
            offsets = s.X[s.y < 0] - s.m1, s.X[s.y > 0] - s.m2
            S: Any = sum(Z.T @ Z / (len(Z) - fewer) for Z in offsets)
            return {"S_w": S} | along(solve_linear(S, s.apart))

        (a, b), (c, d) = s.S_w
        return {
            "fisher.covariance": covariances(0),
            "fisher.sample_covariance": covariances(1),
            "classes.swapped": {"centres": [s.m2, s.m1]} | along(-s.w),
            "fisher.no_determinant": along(s.w * (a * d - b * c)),
            "fisher.no_inverse": along(s.S_w @ s.apart),
            "fisher.centres_line": along(s.apart),
        }


class BandTopic(Topic):
    """Six points and the centres rule. No point is at an end of the band."""

    method = "preselect"
    titles = ("边界向量的预选取", "Preselection")
    parts = (
        CENTRES,
        Part("positions", "numbers", 3, "各点的位置 t", "each point's position t", symbols="t"),
        Part("band", "numbers", 3, "保留带的两端（用 t 表示）", "the band's two ends, as t"),
        Part("kept", "set", 2, "留下的点", "the points kept"),
    )
    spans = ((2, 2), (3, 1), (1, 3), (3, 3), (4, 2), (2, 4), (4, 4))

    def draft(self, dice: Dice) -> Draft | None:
        apart = np.array(dice.pick(self.spans)) * [dice.pick((1, -1)), dice.pick((1, -1))]
        X = np.r_[_offsets(dice, 3), _offsets(dice, 3) + apart]
        z, span = X @ apart, apart @ apart
        inside = (z > 0) & (z < span)
        if not (inside[:3].any() and inside[3:].any() and inside.sum() >= 3 and distinct(X)):
            return None
        X += dice.points(1, -2, 4)
        if X.min() < -4 or X.max() > 7:
            return None
        lam = dice.pick((Fraction(1, 2), Fraction(1, 4), Fraction(3, 4)))
        return *dice.by_class(X, [-1] * 3 + [1] * 3), {"lam": lam, "rule": "centres"}

    def suits(self, s: Any) -> bool:
        low, high = s.band
        inside = [i for i, t in enumerate(s.t) if low < t < high]
        return neat(s.band, 20) and inside == s.answer["kept"] and len(inside) <= 4

    def task(self, s: Any) -> str:
        lam = equal(r"\lambda", s.lam)
        return _class_numbers() + tr(
            f"用线性核和中心连线规则预选取边界向量，取 ${lam}$。位置用 $t=d/D$ 表示，"
            "即 $m_1$ 在 0，$m_2$ 在 1。",
            f"Preselect by the centres rule, with the linear kernel and ${lam}$. Give positions "
            "as $t=d/D$, so that $m_1$ stands at 0 and $m_2$ at 1.",
        )

    def steps(self, s: Any) -> PartValues:
        return {"centres": [s.m1, s.m2]}

    def slips(self, s: Any) -> dict[str, PartValues]:
        def keeping(band: Any) -> PartValues:
            return {"band": band, "kept": kept_by(s.t, s.y, band)}

        (low, high), kept = s.band, s.answer["kept"]
        return {
            "preselect.midpoint": keeping(band_of(s.t, s.y, s.lam, "fisher")),
            "preselect.no_lambda": keeping(band_of(s.t, s.y, 0 * s.lam, "centres")),
            "classes.swapped": {
                "centres": [s.m2, s.m1],
                "positions": 1 - s.t,
                "band": [1 - high, 1 - low],
            },
            "preselect.origin": {"positions": s.X @ s.w / s.span},
            "preselect.dropped": {"kept": [i for i in range(len(s.y)) if i not in kept]},
        }
