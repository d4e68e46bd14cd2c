"""Questions on the SVM: a hard margin, a soft one, and a polynomial kernel."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import gcd, lcm
from typing import Any

import numpy as np

from lessons_lib.language import tr
from lessons_lib.worked.parts import Part
from lessons_lib.worked.terms import equal
from lessons_lib.worked.topics.topic import Dice, Draft, PartValues, Topic, distinct, neat

SUPPORT = Part("support", "set", 2, "支持向量", "the support vectors")
W = Part("w", "numbers", 3, symbols="w")
B = Part("b", "number", 2)
ALPHA = Part("alpha", "numbers", 3, "α（每个点一个）", "α, one for each point", symbols="α")


def _with_bystander(dice: Dice, X: Any, y: list[int], w: Any, b: Any) -> tuple[Any, Any] | None:
    """Three points and a fourth, clear of their margin, all moved to some place near the origin."""
    other = dice.points(1, -1, 4)
    score = other[0] @ w + b
    if not 1 < abs(score) <= 5:
        return None
    X = np.r_[X, other] + dice.points(1, -3, 1)
    return dice.by_class(X, [*y, 1 if score > 0 else -1])


class HardTopic(Topic):
    """Four points, of which three are support vectors, as in Exercise 7.2."""

    method = "margin"
    titles = ("硬间隔支持向量机", "The hard margin")
    parts: tuple[Part, ...] = (SUPPORT, ALPHA, W, B)
    settings: dict[str, Any] = {}

    def draft(self, dice: Dice) -> Draft | None:
        X, label = dice.points(3, 0, 4), dice.pick((1, -1))
        (u1, u2), (v1, v2) = (X[1:] - X[0]).tolist()
        length, along, across = u1 * u1 + u2 * u2, u1 * v1 + u2 * v2, u1 * v2 - u2 * v1
        # The third point faces the segment between the other two, so all three are needed.
        if not across or not 0 < along < length:
            return None
        alpha = Fraction(2 * length, across**2), Fraction(2 * along, across**2)
        if not neat(alpha, 9) or alpha[0] > 5:
            return None
        w = np.array([u2, -u1], dtype=object) * Fraction(2 * label, across)
        found = _with_bystander(dice, X, [label, label, -label], w, label - X[0] @ w)
        return found and (*found, self.settings)

    def suits(self, s: Any) -> bool:
        return abs(s.b) <= 10

    def task(self, s: Any) -> str:
        return tr(
            r"先画图找出支持向量，再通过对偶问题求硬间隔支持向量机的 $\alpha$、$w$ 和 $b$。",
            r"Find the support vectors from a sketch. Then find $\alpha$, $w$ and $b$ of the "
            "hard-margin SVM, through its dual.",
        )

    def slips(self, s: Any) -> dict[str, PartValues]:
        X, y, w = s.X, s.y, s.w
        pairs = product(np.flatnonzero(y > 0).tolist(), np.flatnonzero(y < 0).tolist())
        i, j = min(pairs, key=lambda pair: ((X[pair[0]] - X[pair[1]]) ** 2).sum())
        alone = 0 * s.alpha
        alone[[i, j]] = 2 / ((X[i] - X[j]) ** 2).sum()
        w_alone, idle = (alone * y) @ X, np.flatnonzero(s.alpha == 0)[0]
        nearest = {"support": [i, j], "alpha": alone, "w": w_alone, "b": 1 - w_alone @ X[i]}
        return {
            "margin.nearest_pair": nearest,
            "b.sign": {"b": -s.b},
            "margin.flipped": {"w": -w, "b": -s.b},
            "b.wrong_point": {"b": y[idle] - w @ X[idle]},
            "margin.half": {"alpha": s.alpha / 2, "w": w / 2},
            "w.no_labels": {"w": s.alpha @ X},
        }


class WidestTopic(HardTopic):
    """The same points for a student who has not met the dual."""

    titles = ("最大间隔", "The widest margin")
    parts = (replace(SUPPORT, marks=3), replace(W, marks=4), replace(B, marks=3))
    settings = {"form": "primal"}

    def task(self, s: Any) -> str:
        return tr(
            "先画图找出支持向量，再求最大间隔分离超平面的 $w$ 和 $b$，使支持向量的函数间隔为 1。",
            "Find the support vectors from a sketch. Then find $w$ and $b$ of the hyperplane with "
            "the widest margin, scaled so that a support vector's functional margin is 1.",
        )

    def slips(self, s: Any) -> dict[str, PartValues]:
        slips, w = super().slips(s), s.w
        named = {id: slips[id] for id in ("margin.nearest_pair", "margin.flipped")}
        # She gives the line in its least whole numbers.
        scale = Fraction(lcm(*(x.denominator for x in w)), gcd(*(x.numerator for x in w)))
        return named | {"margin.unscaled": {"w": scale * w, "b": scale * s.b}}


class SoftTopic(Topic):
    """From α to the model, with two free support vectors and one point at C."""

    method = "margin"
    titles = ("软间隔支持向量机", "The soft margin")
    parts = (
        Part("free", "set", 2, "自由支持向量（0 < α < C）", "the free support vectors, 0 < α < C"),
        W,
        B,
        Part("slack", "numbers", 3, "ξ（每个点一个）", "ξ, one for each point", symbols="ξ"),
    )

    def draft(self, dice: Dice) -> Draft | None:
        X, label = dice.points(3, 0, 3), dice.pick((1, -1))
        C = dice.pick((Fraction(1, 2), Fraction(1), Fraction(2)))
        u, v = (X[1:] - X[0]).tolist()
        length, along = u[0] ** 2 + u[1] ** 2, u[0] * v[0] + u[1] * v[1]
        # The first point is held at C, and two of the other class share that much between them.
        if not length or not distinct(X):
            return None
        gap = [a - b for a, b in zip(u, v, strict=True)]
        apart = gap[0] ** 2 + gap[1] ** 2
        share = Fraction(length - along, apart)  # of C, that falls to the third point
        if not 0 < share < 1 or not neat([share * C], 10):
            return None
        w = (np.array(u, dtype=object) - share * np.array(gap, dtype=object)) * C * label
        b = label - X[1] @ w
        if not w.any() or not neat([*w, b], 10) or -label * (X[0] @ w + b) >= 1:
            return None
        found = _with_bystander(dice, X, [-label, label, label], w, b)
        return found and (*found, {"C": C})

    def suits(self, s: Any) -> bool:
        return len(s.free) == 2 and s.other_alpha is None and abs(s.b) <= 10

    def task(self, s: Any) -> str:
        C, alpha = equal("C", s.C), equal(r"\alpha", s.alpha)
        return tr(
            rf"取 ${C}$，软间隔支持向量机对偶问题的解是 ${alpha}$。"
            r"指出自由支持向量，并求 $w$、$b$ 和各点的松弛变量 $\xi_i$。",
            rf"With ${C}$, the soft-margin dual has the solution ${alpha}$. Name the free support "
            r"vectors, and find $w$, $b$ and each point's slack $\xi_i$.",
        )

    def steps(self, s: Any) -> PartValues:
        return {"free": s.free}

    def slips(self, s: Any) -> dict[str, PartValues]:
        X, y, w, capped = s.X, s.y, s.w, s.capped[0]
        b, margins = y[capped] - w @ X[capped], y * s.scores
        return {
            "b.wrong_point": {"b": b, "slack": np.maximum(1 - y * (X @ w + b), 0)},
            "soft.capped_as_free": {"free": s.answer["support"]},
            "soft.negative_slack": {"slack": 1 - margins},
            "soft.slack_from_line": {"slack": np.maximum(-margins, 0)},
            "b.sign": {"b": -s.b},
            "w.no_labels": {"w": s.alpha @ X},
        }


def _by_first_two(K: Any) -> PartValues:
    """The parts, if x₁ (positive) and x₂ (negative) are the only support vectors."""
    values: PartValues = {"kernel": [K[0, 0], K[0, 1], K[1, 1]]}
    if not (eta := K[0, 0] + K[1, 1] - 2 * K[0, 1]):
        return values
    alpha = 2 / Fraction(eta)
    b = 1 - alpha * (K[0, 0] - K[0, 1])
    scores = alpha * (K[0, 2:] - K[1, 2:]) + b
    return values | {"alpha": [alpha, alpha, 0, 0], "b": b, "scores": scores}


class PolynomialTopic(Topic):
    """Two support vectors under (x·z + 1)², and two more points to score."""

    method = "margin"
    titles = ("多项式核", "The polynomial kernel")
    parts = (
        Part("kernel", "numbers", 3, "K(x₁, x₁), K(x₁, x₂), K(x₂, x₂)", symbols="K11 K12 K22"),
        ALPHA,
        B,
        Part("scores", "numbers", 2, "g(x₃), g(x₄)", symbols="g3 g4"),
    )

    def draft(self, dice: Dice) -> Draft | None:
        X = np.r_[dice.points(2, -2, 2), dice.points(2, -3, 3)]
        K = (X @ X.T + 1) ** 2
        eta = int(K[0, 0] + K[1, 1] - 2 * K[0, 1])
        if not 0 < eta <= 50 or not neat([Fraction(2, eta)], 25):
            return None
        scores = _by_first_two(K.astype(object))["scores"]
        if not all(1 < abs(score) <= 6 for score in scores) or not distinct(X):
            return None
        y = [1, -1, *(1 if score > 0 else -1 for score in scores)]
        return X, y, {"kernel": "poly", "degree": 2}

    def task(self, s: Any) -> str:
        return tr(
            r"用核函数 $K(x,z)=\left(x\cdot z+1\right)^2$ 训练硬间隔支持向量机，"
            "已知支持向量是 $x_1$ 和 $x_2$。"
            r"求 $\alpha$ 和 $b$，再求另外两点的分数 $g(x_3)$ 和 $g(x_4)$（取符号之前的值）。",
            r"A hard-margin SVM with the kernel $K(x,z)=\left(x\cdot z+1\right)^2$ "
            r"has the support vectors $x_1$ and $x_2$. Find $\alpha$ and $b$, and then the "
            "other points' scores $g(x_3)$ and $g(x_4)$, before their signs are taken.",
        )

    def steps(self, s: Any) -> PartValues:
        return {"kernel": [*s.K[0, :2], s.K[1, 1]], "scores": s.scores[2:]}

    def slips(self, s: Any) -> dict[str, PartValues]:
        products = s.X @ s.X.T
        return {
            "kernel.no_constant": _by_first_two(products**2),
            "kernel.no_power": _by_first_two(products + 1),
            "gram.signed": {"kernel": [s.K[0, 0], -s.K[0, 1], s.K[1, 1]]},
            "b.sign": {"b": -s.b, "scores": s.scores[2:] - 2 * s.b},
            "score.no_bias": {"scores": s.scores[2:] - s.b},
            "margin.half": {"alpha": s.alpha / 2},
        }
