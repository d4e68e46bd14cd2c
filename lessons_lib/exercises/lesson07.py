"""Lesson 07: sequential minimal optimisation."""

from functools import partial

import numpy as np

from lessons_lib.checks import Matrix, Signs, Vector
from lessons_lib.exercises.checking import Exercise
from lessons_lib.language import tr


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
    b1, b2 = (b - E - K @ ((new - alpha) * y))[[i, j]]
    return new, b1 if 0 < new[i] < C else b2 if 0 < new[j] < C else (b1 + b2) / 2


def _faulty(
    fault: str, K: Matrix, y: Signs, alpha: Vector, b: float, i: int, j: int, C: float
) -> tuple[Vector, float]:
    """One step with one fault planted."""
    g, sign = K @ (alpha * y) + b, y[i] * y[j]
    E = (np.sign(g) if fault == "sign" else g) - y
    eta = (K[i, i] + K[j, j] - 2 * K[i, j]) * (-1 if fault == "-eta" else 1)
    unclipped = alpha[j] + (1 if fault == "no y2" else y[j]) * (E[i] - E[j]) / eta
    slope = -sign if fault == "swapped" else sign
    L, H = np.sort(alpha[j] + slope * (alpha[i] - np.array([0, C]))).clip(0, C)
    L, H = {"box": (0, C), "no clip": (-np.inf, np.inf)}.get(fault, (L, H))
    new = alpha.copy()
    new[j] = np.clip(unclipped, L, H)
    change = alpha[j] - (unclipped if fault == "too soon" else new[j])
    new[i] += {"no y1y2": 1, "alone": 0}.get(fault, sign) * change
    b1, b2 = (b - E - K @ ((new - alpha) * y) * (fault != "no copy"))[[i, j]]
    right = b1 if 0 < new[i] < C else b2 if 0 < new[j] < C else (b1 + b2) / 2
    return new, {"old b": b, "b1": b1, "b2": b2, "middle": (b1 + b2) / 2}.get(fault, right)


def _messages() -> dict[str, str]:
    """What to say of each fault."""
    return {
        "box": tr(
            "像是剪辑到了 [0, C]。应剪辑到 [L, H]，否则 α₁ 会出界。",
            "This looks clipped to [0, C]. Clip to [L, H], or α₁ leaves the box.",
        ),
        "no clip": tr("像是没有剪辑。", "It looks as if nothing was clipped."),
        "swapped": tr(
            "L、H 的两种情形（y₁ = y₂ 与 y₁ ≠ y₂）像是用反了。",
            "The two cases of L and H (y₁ = y₂ and y₁ ≠ y₂) look swapped.",
        ),
        "-eta": tr(
            "这一步走向了上坡。η = K₁₁ + K₂₂ − 2K₁₂，分子是 y₂(E₁ − E₂)，请核对符号。",
            "The step goes uphill. Check the signs in η = K₁₁ + K₂₂ − 2K₁₂ and y₂(E₁ − E₂).",
        ),
        "no y2": tr(
            "(E₁ − E₂)/η 前面像是漏了 y₂。", "The y₂ before (E₁ − E₂)/η seems to be missing."
        ),
        "sign": tr(
            "E = g(x) − y 里的 g(x) 不取符号。", "E = g(x) − y takes g(x) itself, not its sign."
        ),
        "alone": tr("α₁ 没有跟着动，Σαy 不再是 0。", "α₁ did not follow, so Σαy is no longer 0."),
        "no y1y2": tr("α₁ 的更新像是漏了 y₁y₂。", "The update of α₁ seems to lack y₁y₂."),
        "too soon": tr(
            "α₁ 像是用未经剪辑的 α₂ 算的。应先剪辑，再算 α₁。",
            "α₁ seems to follow the unclipped α₂. Clip first, then find α₁.",
        ),
        "no copy": tr(
            "算 b 时 Δα 成了 0：旧的 α 像是被覆盖了，请先 copy()。",
            "b was found with Δα = 0. The old α seems to be overwritten: copy() it first.",
        ),
        "old b": tr("α 对了，但 b 没有更新。", "α is right, but b was not updated."),
        "b1": tr("只有 0 < α₁ < C 时才能取 b₁。", "b₁ holds only if 0 < α₁ < C."),
        "b2": tr("只有 0 < α₂ < C 时才能取 b₂。", "b₂ holds only if 0 < α₂ < C."),
        "middle": tr(
            "只有两个 α 都在边界上，才取 b₁、b₂ 的中点。",
            "Take the midpoint of b₁ and b₂ only if both α are at a bound.",
        ),
    }


def exercises() -> dict[str, Exercise]:
    said = _messages()
    cases = [
        {"K": np.outer(x, x) * 1.0, "y": np.array(y) * 1.0, "alpha": np.array(alpha) * 1.0}
        | {"b": b, "i": i, "j": j, "C": C}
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
        ]
    ]
    return {
        "07a": Exercise(
            solution=((0.3, 1), (0, 0.8)),
            mistakes={
                said["swapped"]: ((0, 0.8), (0.3, 1)),
                said["box"]: ((0, 1), (0, 1)),
                tr(
                    "第二种情形求的是 α₁ 的范围。L 和 H 是 α₂ 的。",
                    "Your second range is that of α₁. L and H belong to α₂.",
                ): ((0.3, 1), (0.2, 1)),
            },
        ),
        "07b": Exercise(
            solution=(1, 0.6, 0.4),
            mistakes={
                said["box"]: (1.2, 0.8, 0.5),
                said["b1"]: (1, 0.6, 0.6),
                said["middle"]: (1, 0.6, 0.5),
                said["no y2"]: (0.4, 0, 0.9),
            },
        ),
        "07c": Exercise(
            solution=(2, 1),
            mistakes={
                tr(
                    "x₅ 违反得最严重，但外层循环先查 0 < α < C 的点。",
                    "x₅ is the worst violator, but points with 0 < α < C are tried first.",
                ): (5, 1),
                tr(
                    "第二个点要使 |E₁ − E₂| 最大，而不是 |E₂| 最大。",
                    "The second point has the largest |E₁ − E₂|, not the largest |E₂|.",
                ): (2, 5),
                tr("点的编号从 1 数起。", "Number the points from 1."): (1, 0),
                tr("点选对了，先后反了。", "The right points, in the wrong order."): (1, 2),
            },
        ),
        "07d": Exercise(
            solution=smo_step,
            cases=cases,
            mistakes={message: partial(_faulty, fault) for fault, message in said.items()},
        ),
    }
