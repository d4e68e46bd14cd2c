"""Lesson 10: incremental learning."""

from typing import Any

import numpy as np

from lessons_lib.exercises.answers import flat, numbers, same_members
from lessons_lib.exercises.checking import Exercise
from lessons_lib.exercises.lines import judge_line, not_widest
from lessons_lib.language import tr
from lessons_lib.svm.qp import primal_qp

POINTS, SIGNS = np.array([(0, 0), (2, 0), (3, 4), (2, 4)]), np.array([-1, 1, 1, -1])
PAPER, EXACT = (1, -0.5, -1), (2, -0.5, -3)  # (w, b) without x₃, and with it
VIOLATORS = (2, 4, 6)


def violates(margin: float, alpha: float, C: float, tol: float) -> bool:
    could_rise = alpha < C and margin < 1 - tol
    could_fall = alpha > 0 and margin > 1 + tol
    return could_rise or could_fall


def _which_violators(answer: Any) -> str:
    """Say which of the numbers given belong, and how many are missing."""
    given = set(flat(answer))
    if not given <= {1, 2, 3, 4, 5, 6}:
        return tr("请写点的编号，从 1 到 6。", "Give the points' numbers, from 1 to 6.")
    if given == set(VIOLATORS):
        return ""
    right, wrong = (
        tr("、", ", ").join(str(int(k)) for k in sorted(part))
        for part in (given & set(VIOLATORS), given - set(VIOLATORS))
    )
    sentences = []
    if right:
        sentences.append(tr(f"{right} 号找对了。", f"Right: {right}."))
    if wrong:
        sentences.append(tr(f"{wrong} 号并不违反。", f"No violation: {wrong}."))
    if missing := len(set(VIOLATORS) - given):
        sentences.append(tr(f"还漏了 {missing} 个。", f"Still to find: {missing} more."))
    return tr("", " ").join(sentences)


def _recalls_x3(answer: Any) -> str:
    """x₃ becomes a support vector exactly when the model trained without it breaks its margin."""
    x4 = numbers(answer, 2)
    if x4 is None or abs(x4).max() > 100:
        return tr("请给出两个坐标，绝对值不超过 100。", "Give two coordinates, within ±100.")
    if x4[0] >= 1:
        return tr("M₀ 没有把这个点分对。", "M₀ does not classify this point correctly.")
    w, b = primal_qp([[0, 0], [2, 0], x4], [-1, 1, -1])[:2]
    if w @ (3, 4) + b > 1 - 1e-6:
        return tr(
            "不用 x₃ 训练，x₃ 的 y·f(x) 也不小于 1，模型用不着它。",
            "Trained without x₃, the model still gives it y·f(x) ≥ 1, so x₃ is not needed.",
        )
    return ""


def exercises() -> dict[str, Exercise]:
    only_wrong = tr(
        "像是只找了误分类点。分对了但 y·f(x) < 1 的点也违反 KKT 条件。",
        "These look like the misclassified only. Right with y·f(x) < 1 violates KKT too.",
    )
    backwards = tr(
        "正好反了：你找的是满足 KKT 条件的点。",
        "The wrong way round: these are the points that obey KKT.",
    )
    old_model = tr("这是 M₀，它把 x₄ 分错了。", "That is M₀, which gets x₄ wrong.")
    cases = [
        {"margin": margin, "alpha": alpha, "C": 10.0, "tol": 0.001}
        for alpha in (0.0, 4.0, 10.0)
        for margin in (2.0, 1.0, 0.5, -1.0, 0.9995, 1.0005)
    ]
    return {
        "10a": Exercise(
            solution=VIOLATORS,
            judge=_which_violators,
            same=same_members,
            mistakes={
                tr("4、6 号找对了。", "4 and 6 are right. ") + only_wrong: (4, 6),
                tr(
                    "像是把 < 1 写成了 ≤ 1：恰在间隔边界上的点不违反条件。",
                    "This looks like ≤ 1 for < 1: y·f(x) = 1 is no violation.",
                ): (2, 3, 4, 6),
                tr("像是忘了乘 y。", "It looks as if f(x) was not multiplied by y."): (2, 3, 5, 6),
                tr(
                    "2、6 号找对了，它们在两条间隔边界之间。错得更远的点也违反条件。",
                    "2 and 6 are right. A point beyond the far margin boundary violates KKT too.",
                ): (2, 6),
                backwards: (1, 3, 5),
            },
        ),
        "10b": Exercise(
            solution=PAPER,
            judge=judge_line(not_widest, POINTS[[0, 1, 3]], SIGNS[[0, 1, 3]], PAPER),
            mistakes={
                tr(
                    "这是全部重训的结果。论文的步骤已经把 x₃ 丢掉了。",
                    "That is full retraining. The paper's steps have discarded x₃.",
                ): EXACT,
                old_model: (1, 0, -1),
                tr(
                    "像是只用了 x₂ 和 x₄。整个 V₀ 都要参加训练，x₁ 也在其中。",
                    "This looks like x₂ and x₄ alone. All of V₀ is trained on, x₁ included.",
                ): (0, -0.5, 1),
            },
        ),
        "10c": Exercise(
            solution=EXACT,
            judge=judge_line(not_widest, POINTS, SIGNS, EXACT),
            mistakes={
                tr(
                    "这个模型下 x₃ 的 y·f(x) 是 0，违反 KKT 条件，要把它找回。",
                    "This gives x₃ y·f(x) = 0, which violates KKT. Readmit it.",
                ): PAPER,
                old_model: (1, 0, -1),
                tr(
                    "像是只用了 x₃ 和 x₄。这条直线把 x₂ 分错了。",
                    "This looks like x₃ and x₄ alone. That line gets x₂ wrong.",
                ): (2, 0, -5),
            },
        ),
        "10d": Exercise(
            solution=(0.5, 1),
            judge=_recalls_x3,
            mistakes={
                tr(
                    "它确实能找回 x₃，但 M₀ 把它分错了。请找一个分对的。",
                    "That does bring x₃ back, but M₀ gets it wrong. Find one that M₀ gets right.",
                ): (2, 4)
            },
        ),
        "10e": Exercise(
            solution=violates,
            cases=cases,
            mistakes={
                only_wrong: lambda margin, alpha, C, tol: margin <= 0,
                tr(
                    "这只是 α = 0 时的条件。α > 0 的点另有要求。",
                    "That is the condition for α = 0 alone. A point with α > 0 has another.",
                ): lambda margin, alpha, C, tol: margin < 1 - tol,
                tr(
                    "像是漏了 α = C 的情形：这样的点可以有 y·f(x) < 1。",
                    "It looks as if α = C was forgotten: such a point may have y·f(x) < 1.",
                ): lambda margin, alpha, C, tol: violates(margin, alpha, np.inf, tol),
                tr(
                    "像是漏了 0 < α < C 的情形：这样的点必须恰在间隔边界上。",
                    "It looks as if 0 < α < C was forgotten: such a point must have y·f(x) = 1.",
                ): lambda margin, alpha, C, tol: (
                    alpha in (0, C) and violates(margin, alpha, C, tol)
                ),
                tr(
                    "只有 0 < α < C 的点才必须有 y·f(x) = 1。α = 0 和 α = C 各有一侧是允许的。",
                    "Only 0 < α < C demands y·f(x) = 1. At α = 0 or C, one side is allowed.",
                ): lambda margin, alpha, C, tol: abs(margin - 1) > tol,
                tr(
                    "tol 的符号像是反了：它应当放宽条件，而不是收紧。",
                    "tol seems to have the wrong sign. It should loosen each condition.",
                ): lambda margin, alpha, C, tol: violates(margin, alpha, C, -tol),
                backwards: lambda margin, alpha, C, tol: not violates(margin, alpha, C, tol),
                tr("像是没有用到 tol。", "It looks as if tol is not used."): (
                    lambda margin, alpha, C, tol: violates(margin, alpha, C, 0)
                ),
            },
        ),
    }
