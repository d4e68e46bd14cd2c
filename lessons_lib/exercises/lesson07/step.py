"""Exercise 07d: one step of SMO, and the slips that students make in it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Say
from lessons_lib.exercises.functions import Function
from lessons_lib.svm.smo import update_pair

Equation = Callable[..., Any]
CLIPPED_TO_BOX = Say(
    "α₂ 像是剪辑到了 [0, C]。应剪辑到 [L, H]，否则 α₁ 会出界。",
    "α₂ looks clipped to [0, C]. Clip to [L, H], or α₁ leaves the box.",
)


def smo_step(
    K: Matrix, y: Signs, alpha: Vector, b: float, i: int, j: int, C: float
) -> tuple[Vector, float]:
    E = K @ (alpha * y) + b - y
    if y[i] != y[j]:
        L, H = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    else:
        L, H = max(0, alpha[j] + alpha[i] - C), min(C, alpha[j] + alpha[i])
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    new = alpha.copy()
    new[j] = np.clip(alpha[j] + y[j] * (E[i] - E[j]) / eta, L, H)
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    change = (new - alpha) * y  # y·Δα
    b1 = b - E[i] - K[i, i] * change[i] - K[j, i] * change[j]
    b2 = b - E[j] - K[i, j] * change[i] - K[j, j] * change[j]
    if 0 < new[i] < C:
        return new, b1
    if 0 < new[j] < C:
        return new, b2
    return new, (b1 + b2) / 2


def _ends(alpha1: float, alpha2: float, y1y2: float, C: float) -> tuple[float, float]:
    return update_pair(alpha1, alpha2, 1, y1y2, 0, 0, 1, C)[3:]


def _pick(b1: float, b2: float, free1: bool, free2: bool) -> float:
    if free1:
        return b1
    return b2 if free2 else (b1 + b2) / 2


def step_with(
    K: Matrix,
    y: Signs,
    alpha: Vector,
    b: float,
    i: int,
    j: int,
    C: float,
    error: Equation = lambda g, b, y: g - y,
    eta: Equation = lambda K11, K22, K12: K11 + K22 - 2 * K12,
    stride: Equation = lambda y2, E1, E2, eta: y2 * (E1 - E2) / eta,
    ends: Equation = _ends,
    follow: Equation = lambda y1y2, old2, new2, unclipped: y1y2 * (old2 - new2),
    candidate: Equation = lambda b, E, moved: b - E - moved,
    pick: Equation = _pick,
) -> tuple[Vector, float]:
    """The same step, each of its formulas a parameter. A slip replaces one of them."""
    E = error(K @ (alpha * y) + b, b, y)
    unclipped = alpha[j] + stride(y[j], E[i], E[j], eta(K[i, i], K[j, j], K[i, j]))
    new = alpha.copy()
    new[j] = np.clip(unclipped, *ends(alpha[i], alpha[j], y[i] * y[j], C))
    new[i] += follow(y[i] * y[j], alpha[j], new[j], unclipped)
    moved = K @ ((new - alpha) * y)  # what the new α adds to each g(x)
    b1, b2 = candidate(b, E[i], moved[i]), candidate(b, E[j], moved[j])
    return new, pick(b1, b2, 0 < new[i] < C, 0 < new[j] < C)


def _slip(**formula: Any) -> Equation:
    return partial(step_with, **formula)


one_step = Function("07d", smo_step)
one_step.cases = [
    (np.outer(x, x), y, alpha, b, i, j, C)
    for x, y, alpha, b, i, j, C in [
        ([2, 4], [-1, 1], [0, 0], 0.0, 0, 1, 10.0),
        ([2, 4], [-1, 1], [0, 0], 0.0, 1, 0, 10.0),
        ([2, 4], [-1, 1], [0, 0], 0.0, 0, 1, 0.25),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0, 0.5], -1.0, 0, 1, 2.0),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0, 0.5], -1.0, 1, 0, 2.0),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0, 0.5], -1.0, 2, 1, 1.0),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0, 0.5], -0.5, 1, 2, 4.0),
        # With those above, each term of L and H is the one that stops the step somewhere.
        ([0, 1, 2, 3], [-1, -1, 1, 1], [0, 0.5, 0, 0.5], -1.0, 2, 1, 1.0),
        ([0, 1, 2, 3], [-1, -1, 1, 1], [0.5, 0.5, 0, 1], -1.0, 1, 3, 1.0),
        ([0, 1, 2, 3], [-1, -1, 1, 1], [0.5, 0.5, 0, 1], -1.0, 3, 1, 1.0),
        ([0, 1, 2, 3], [-1, -1, 1, 1], [0.5, 1, 0.5, 1], -1.0, 2, 3, 1.0),
        ([0, 1, 2, 3], [-1, -1, 1, 1], [0.5, 1, 0.5, 1], -1.0, 3, 2, 1.0),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0.5, 1], -1.0, 1, 0, 1.0),
        ([0, 1, 2], [-1, -1, 1], [0.5, 0.25, 0.75], -1.0, 0, 1, 1.0),
        ([0, 1, 2], [-1, -1, 1], [0.25, 0.25, 0.5], -1.0, 2, 1, 1.0),
    ]
]
one_step.mistakes = {
    # In α₂
    _slip(ends=lambda alpha1, alpha2, y1y2, C: (0, C)): CLIPPED_TO_BOX,
    _slip(ends=lambda *_: (-np.inf, np.inf)): Say("像是没有剪辑。", "Nothing seems to be clipped."),
    _slip(ends=lambda alpha1, alpha2, y1y2, C: _ends(alpha1, alpha2, -y1y2, C)): Say(
        "L、H 的两种情形（y₁ = y₂ 与 y₁ ≠ y₂）像是用反了。",
        "The two cases of L and H (y₁ = y₂ and y₁ ≠ y₂) look swapped.",
    ),
    _slip(eta=lambda K11, K22, K12: 2 * K12 - K11 - K22): Say(
        "这一步走向了上坡。η = K₁₁ + K₂₂ − 2K₁₂，分子是 y₂(E₁ − E₂)，请核对符号。",
        "The step goes uphill. Check the signs in η = K₁₁ + K₂₂ − 2K₁₂ and y₂(E₁ − E₂).",
    ),
    _slip(eta=lambda K11, K22, K12: K11 + K22 - K12): Say(
        "η 里的 K₁₂ 像是漏了系数 2。", "The K₁₂ in η seems to have lost its 2."
    ),
    _slip(eta=lambda K11, K22, K12: K11 + K22 + 2 * K12): Say(
        "η 里的 2K₁₂ 应是减去，不是加上。", "In η, 2K₁₂ is subtracted, not added."
    ),
    _slip(stride=lambda y2, E1, E2, eta: (E1 - E2) / eta): Say(
        "(E₁ − E₂)/η 前面像是漏了 y₂。", "(E₁ − E₂)/η seems to lack its factor y₂."
    ),
    _slip(error=lambda g, b, y: np.sign(g) - y): Say(
        "E = g(x) − y 里的 g(x) 不取符号。", "E = g(x) − y takes g(x), not its sign."
    ),
    _slip(error=lambda g, b, y: g - b - y): Say(
        "E = g(x) − y 里的 g(x) 像是漏了 b。", "In E = g(x) − y, g(x) seems to lack b."
    ),
    _slip(error=lambda g, b, y: y - g): Say(
        "误差写反了：E 是 g(x) − y。", "E is g(x) − y, not y − g."
    ),
    # In α₁
    _slip(follow=lambda y1y2, old2, new2, unclipped: y1y2 * (new2 - old2)): Say(
        "α₁ 走反了：括号里是旧的 α₂ 减新的 α₂。",
        "α₁ went the wrong way: the bracket is the old α₂ minus the new.",
    ),
    _slip(follow=lambda *_: 0): Say("α₁ 没有跟着动，Σαy 不再是 0。", "α₁ stood still, so Σαy ≠ 0."),
    _slip(follow=lambda y1y2, old2, new2, unclipped: old2 - new2): Say(
        "α₁ 的更新像是漏了 y₁y₂。", "The update of α₁ seems to lack y₁y₂."
    ),
    _slip(follow=lambda y1y2, old2, new2, unclipped: y1y2 * (old2 - unclipped)): Say(
        "α₁ 像是用未经剪辑的 α₂ 算的。应先剪辑，再算 α₁。",
        "α₁ seems to follow the unclipped α₂. Clip first, then find α₁.",
    ),
    # In b
    _slip(candidate=lambda b, E, moved: b - E): Say(
        "算 b 时 Δα 成了 0：旧的 α 像是被覆盖了，请先 copy()。",
        "b was found with Δα = 0. The old α seems to be overwritten: copy() it first.",
    ),
    _slip(candidate=lambda b, E, moved: b - E + moved): Say(
        "α 对了。求 b 时两个 yKΔα 都要减去，Δα 是新值减旧值。",
        "α is right. For b, subtract both terms yKΔα, where Δα is new minus old.",
    ),
    _slip(candidate=lambda b, E, moved: -E - moved): Say(
        "这只是 b 的改变量，还要加上旧的 b。", "That is only Δb. Add the old b."
    ),
    _slip(candidate=lambda b, E, moved: b): Say(
        "α 对了，b 没有更新。", "α is right; update b too."
    ),
    _slip(pick=lambda b1, b2, *_: b1): Say("只有 0 < α₁ < C 时才能取 b₁。", "b₁ needs 0 < α₁ < C."),
    _slip(pick=lambda b1, b2, *_: b2): Say("只有 0 < α₂ < C 时才能取 b₂。", "b₂ needs 0 < α₂ < C."),
    _slip(pick=lambda b1, b2, *_: (b1 + b2) / 2): Say(
        "只有两个 α 都在边界上，才取 b₁、b₂ 的中点。",
        "Take the midpoint of b₁ and b₂ only if both α are at a bound.",
    ),
}
