"""Lesson 07: sequential minimal optimisation."""

from lessons_lib.checks import Vector
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.lesson07.loop import extreme_pair, the_loop, train
from lessons_lib.exercises.lesson07.pieces import Pieces
from lessons_lib.exercises.lesson07.step import CLIPPED_TO_BOX, one_step, smo_step
from lessons_lib.exercises.parts import ANY, in_parts
from lessons_lib.language import tr

__all__ = ["Pieces", "extreme_pair", "one_step", "smo_step", "the_loop", "train"]


def _wrong_range(ends: Vector) -> str:
    if ends.min() < -1e-6 or ends.max() > 1 + 1e-6:
        return tr(
            "α₂ 自己也不能出界：要与 [0, C] 取交集。", "α₂ is boxed too: intersect with [0, C]."
        )
    if (ends[::2] > ends[1::2]).any():
        return tr("先写下界 L，再写上界 H。", "Write the low end L first, then the high end H.")
    case = "y₁ ≠ y₂" if ranges.same(ends[:2], ranges.solution[0]) else "y₁ = y₂"
    return tr(
        f"{case} 的范围不对。算一算：α₂ 在你的两个端点时，α₁ 各是多少？",
        f"The range for {case} is wrong. What is α₁ when α₂ is at each of your ends?",
    )


ranges = Exercise("07a", ((0.3, 1), (0, 0.8)), judge=_wrong_range)
ranges.mistakes = {
    (0, 0.8, 0.3, 1): Say("两种情形写反了。", "The two cases are swapped."),
    (0, 1, 0, 1): Say("α₁ 跟着动，它也不能出界。", "α₁ follows, and it too must stay in [0, C]."),
    (0.3, 1, 0.2, 1): Say(
        "第二种情形求的是 α₁ 的范围。L 和 H 是 α₂ 的。",
        "Your second range is that of α₁. L and H belong to α₂.",
    ),
}

by_hand = in_parts("07b", {"α₁": 1, "α₂": 0.6, "b": 0.4})
by_hand.advice = {
    "α₂": Say(
        "先加上 y₂(E₁ − E₂)/η，其中 η = K₁₁ + K₂₂ − 2K₁₂，再剪辑到 [L, H]。",
        "Add y₂(E₁ − E₂)/η, with η = K₁₁ + K₂₂ − 2K₁₂, then clip to [L, H].",
    ),
    "α₁": Say(
        "两点异类，α₁ 与剪辑之后的 α₂ 同增同减。",
        "The labels differ, so it moves just as the clipped α₂ did.",
    ),
    "b": Say(
        "从旧的 b 里减去 E₂ 和两个 yKΔα，注意 y₂ = −1。",
        "From the old b take E₂ and both yKΔα; mind y₂ = −1.",
    ),
}
by_hand.mistakes = {
    (ANY, 0.8, ANY): CLIPPED_TO_BOX,
    (1, 0.6, -0.1): Say("−0.1 只是 Δb，还要加上旧的 b。", "−0.1 is only Δb. Add the old b."),
    (1, 0.6, 0.6): Say("α₁ 到了 C，不再自由，不能取 b₁。", "α₁ has reached C: b₁ does not hold."),
    (1, 0.6, 0.5): Say("有一个 α 是自由的，不该取中点。", "One α is free, so b is no midpoint."),
    (0.4, 0, ANY): Say("步长漏乘了 y₂ = −1。", "The step lacks its factor y₂ = −1."),
}


def _wrong_pair(pair: Vector) -> str:
    if not set(pair) <= {1, 2, 3, 4, 5}:
        return tr("请给出两个点的编号，从 1 到 5。", "Give two points' numbers, from 1 to 5.")
    if pair[0] in (1, 5):
        return tr(
            "你的第一个点确实违反了 KKT 条件，但外层循环先查 0 < α < C 的点。",
            "Your first point is a violator, but points with 0 < α < C are tried first.",
        )
    if pair[0] in (3, 4):
        return tr(
            "你的第一个点并不违反 KKT 条件：对照第 6 节的表，看它的 E 应当怎样。",
            "Your first point meets its KKT condition. See what section 6's table asks of its E.",
        )
    return tr(
        "第一个点对了。第二个点要在全部的点里找，使两个误差相差最大。",
        "The first is right. The second is the point, free or not, whose E is farthest off.",
    )


choice = Exercise("07c", (2, 1), judge=_wrong_pair)
choice.mistakes = {
    (2, 5): Say(
        "第二个点要使 |E₁ − E₂| 最大，而不是 |E₂| 最大。",
        "The second point has the largest |E₁ − E₂|, not the largest |E₂|.",
    ),
    (1, 0): Say("点的编号从 1 数起。", "Number the points from 1."),
    (1, 2): Say("点选对了，先后反了。", "The right points, in the wrong order."),
}
