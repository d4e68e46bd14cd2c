"""Lesson 07: sequential minimal optimisation."""

from typing import Any
from unicodedata import normalize

from lessons_lib.exercises.answers import close, flat, numbers
from lessons_lib.exercises.checking import Exercise
from lessons_lib.exercises.lesson07.loop import extreme_pair, loop_exercise, train
from lessons_lib.exercises.lesson07.pieces import Pieces
from lessons_lib.exercises.lesson07.step import smo_step, step_exercise
from lessons_lib.language import tr

__all__ = ["Pieces", "exercises", "extreme_pair", "smo_step", "train"]

RANGES, STEP, PAIR = ((0.3, 1), (0, 0.8)), (1, 0.6, 0.4), (2, 1)  # the answers to 07a, 07b, 07c


def _judge_ranges(answer: Any) -> str:
    if (ends := numbers(answer, 4)) is None:
        return tr("请给出两组 (L, H)，共四个数。", "Give two pairs (L, H): four numbers.")
    if ends.min() < -1e-6 or ends.max() > 1 + 1e-6:
        return tr(
            "α₂ 自己也不能出界：还要与 [0, C] 取交集。",
            "α₂ must stay in the box too: intersect with [0, C].",
        )
    if (ends[::2] > ends[1::2]).any():
        return tr("先写下界 L，再写上界 H。", "Write the low end L first, then the high end H.")
    cases = zip(("y₁ = y₂", "y₁ ≠ y₂"), ends.reshape(2, 2), RANGES, strict=True)
    for case, given, true in cases:
        if not close(given, true):
            return tr(
                f"{case} 的范围不对。算一算：α₂ 在你的两个端点时，α₁ 各是多少？",
                f"The range for {case} is wrong. What is α₁ when α₂ is at each of your ends?",
            )
    return ""


def _judge_step(answer: Any) -> str:
    """Name the first quantity that is wrong, in the order in which they are found."""
    if (given := numbers(answer, 3)) is None:
        return tr("请给出三个数：α₁、α₂ 和 b。", "Give three numbers: α₁, α₂ and b.")
    if close(given[1], 0.8):
        return tr(
            "α₂ 像是剪辑到了 [0, C]。应剪辑到 [L, H]，否则 α₁ 会出界。",
            "α₂ looks clipped to [0, C]. Clip to [L, H], or α₁ leaves the box.",
        )
    if not close(given[1], STEP[1]):
        return tr(
            "α₂ 不对。先加上 y₂(E₁ − E₂)/η，其中 η = K₁₁ + K₂₂ − 2K₁₂，再剪辑到 [L, H]。",
            "α₂ is wrong. Add y₂(E₁ − E₂)/η, with η = K₁₁ + K₂₂ − 2K₁₂, then clip to [L, H].",
        )
    if not close(given[0], STEP[0]):
        return tr(
            "α₂ 对了，α₁ 不对。两点异类，α₁ 与剪辑之后的 α₂ 同增同减。",
            "α₂ is right, but not α₁. The labels differ, so it moves just as the clipped α₂ did.",
        )
    if not close(given[2], STEP[2]):
        return tr(
            "两个 α 都对了，b 不对。从旧的 b 里减去 E₂ 和两个 yKΔα，注意 y₂ = −1。",
            "Both α are right, but not b. From the old b take E₂ and both yKΔα; mind y₂ = −1.",
        )
    return ""


def _judge_pair(answer: Any) -> str:
    names = [normalize("NFKC", x).lstrip("x_") if isinstance(x, str) else x for x in flat(answer)]
    if (pair := numbers(names, 2)) is None or not set(pair) <= {1, 2, 3, 4, 5}:
        return tr("请给出两个点的编号，从 1 到 5。", "Give two points' numbers, from 1 to 5.")
    if pair[0] in (1, 5):
        return tr(
            "你的第一个点确实违反了 KKT 条件，但外层循环先查 0 < α < C 的点。",
            "Your first point is a violator, but points with 0 < α < C are tried first.",
        )
    if pair[0] != PAIR[0]:
        return tr(
            "你的第一个点并不违反 KKT 条件：对照第 6 节的表，看它的 E 应当怎样。",
            "Your first point meets its KKT condition. See what section 6's table asks of its E.",
        )
    if pair[1] != PAIR[1]:
        return tr(
            "第一个点对了。第二个点要在全部的点里找，使两个误差相差最大。",
            "The first is right. The second is the point, free or not, whose E is farthest off.",
        )
    return ""


def exercises() -> dict[str, Exercise]:
    return {
        "07a": Exercise(
            solution=RANGES,
            judge=_judge_ranges,
            mistakes={
                tr("两种情形写反了。", "The two cases are swapped."): ((0, 0.8), (0.3, 1)),
                tr("α₁ 跟着动，它也不能出界。", "α₁ follows, and it too must stay in [0, C]."): (
                    (0, 1),
                    (0, 1),
                ),
                tr(
                    "第二种情形求的是 α₁ 的范围。L 和 H 是 α₂ 的。",
                    "Your second range is that of α₁. L and H belong to α₂.",
                ): ((0.3, 1), (0.2, 1)),
            },
        ),
        "07b": Exercise(
            solution=STEP,
            judge=_judge_step,
            mistakes={
                tr("−0.1 只是 Δb，还要加上旧的 b。", "−0.1 is only Δb. Add the old b."): (
                    1,
                    0.6,
                    -0.1,
                ),
                tr("α₁ 到了 C，不再自由，不能取 b₁。", "α₁ has reached C, so b₁ does not hold."): (
                    1,
                    0.6,
                    0.6,
                ),
                tr("有一个 α 是自由的，不该取中点。", "One α is free, so b is no midpoint."): (
                    1,
                    0.6,
                    0.5,
                ),
                tr("步长漏乘了 y₂ = −1。", "The step lacks its factor y₂ = −1."): (0.4, 0, 0.9),
            },
        ),
        "07c": Exercise(
            solution=PAIR,
            judge=_judge_pair,
            mistakes={
                tr(
                    "第二个点要使 |E₁ − E₂| 最大，而不是 |E₂| 最大。",
                    "The second point has the largest |E₁ − E₂|, not the largest |E₂|.",
                ): (2, 5),
                tr("点的编号从 1 数起。", "Number the points from 1."): (1, 0),
                tr("点选对了，先后反了。", "The right points, in the wrong order."): (1, 2),
            },
        ),
        "07d": step_exercise(),
        "07e": loop_exercise(),
    }
