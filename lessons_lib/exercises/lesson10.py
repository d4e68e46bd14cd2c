"""Lesson 10: incremental learning."""

import numpy as np

from lessons_lib.checks import Vector
from lessons_lib.exercises.answers import same_members
from lessons_lib.exercises.checking import Exercise, Say
from lessons_lib.exercises.functions import Function
from lessons_lib.exercises.lines import widest_line
from lessons_lib.language import tr
from lessons_lib.svm.qp import primal_qp

ONLY_WRONG = Say(
    "像是只找了误分类点。分对了但 y·f(x) < 1 的点也违反 KKT 条件。",
    "These look like the misclassified only. Right with y·f(x) < 1 violates KKT too.",
)
BACKWARDS = Say("正好反了：你找的是满足 KKT 条件的点。", "The wrong way round: these obey KKT.")
OLD_MODEL = Say("这是 M₀，它把 x₄ 分错了。", "That is M₀, which gets x₄ wrong.")


def _which_belong(numbers: Vector) -> str:
    """Say which of the numbers given belong, and how many are missing."""
    given, true = set(numbers), set(violators.solution)
    if not given <= {1, 2, 3, 4, 5, 6}:
        return tr("请写点的编号，从 1 到 6。", "Give the points' numbers, from 1 to 6.")
    right, wrong = (
        tr("、", ", ").join(f"{k:g}" for k in sorted(part)) for part in (given & true, given - true)
    )
    sentences = []
    if right:
        sentences.append(tr(f"{right} 号找对了。", f"Right: {right}."))
    if wrong:
        sentences.append(tr(f"{wrong} 号并不违反。", f"No violation: {wrong}."))
    if missing := len(true - given):
        sentences.append(tr(f"还漏了 {missing} 个。", f"Still to find: {missing} more."))
    return tr("", " ").join(sentences)


violators = Exercise("10a", (2, 4, 6), same=same_members, judge=_which_belong)
violators.mistakes = {
    (4, 6): Say("4、6 号找对了。" + ONLY_WRONG.zh, "4 and 6 are right. " + ONLY_WRONG.en),
    (2, 3, 4, 6): Say(
        "像是把 < 1 写成了 ≤ 1：恰在间隔边界上的点不违反条件。",
        "This looks like ≤ 1 for < 1: y·f(x) = 1 is no violation.",
    ),
    (2, 3, 5, 6): Say("像是忘了乘 y。", "It looks as if f(x) was not multiplied by y."),
    (2, 6): Say(
        "2、6 号找对了，它们在两条间隔边界之间。错得更远的点也违反条件。",
        "2 and 6 are right. A point beyond the far margin boundary violates KKT too.",
    ),
    (1, 3, 5): BACKWARDS,
}

paper = widest_line("10b", (1, -0.5, -1), [(0, 0), (2, 0), (2, 4)], [-1, 1, -1])
paper.mistakes = {
    (2, -0.5, -3): Say(
        "这是全部重训的结果。论文的步骤已经把 x₃ 丢掉了。",
        "That is full retraining. The paper's steps have discarded x₃.",
    ),
    (1, 0, -1): OLD_MODEL,
    (0, -0.5, 1): Say(
        "像是只用了 x₂ 和 x₄。整个 V₀ 都要参加训练，x₁ 也在其中。",
        "This looks like x₂ and x₄ alone. All of V₀ is trained on, x₁ included.",
    ),
}

exact = widest_line("10c", (2, -0.5, -3), [(0, 0), (2, 0), (3, 4), (2, 4)], [-1, 1, 1, -1])
exact.mistakes = {
    paper.solution: Say(
        "这个模型下 x₃ 的 y·f(x) 是 0，违反 KKT 条件，要把它找回。",
        "This gives x₃ y·f(x) = 0, which violates KKT. Readmit it.",
    ),
    (1, 0, -1): OLD_MODEL,
    (2, 0, -5): Say(
        "像是只用了 x₃ 和 x₄。这条直线把 x₂ 分错了。",
        "This looks like x₃ and x₄ alone. That line gets x₂ wrong.",
    ),
}


def _recalls_x3(x4: Vector) -> str:
    """x₃ becomes a support vector exactly when the model trained without it breaks its margin."""
    if abs(x4).max() > 100:
        return tr("坐标的绝对值请不要超过 100。", "Keep the coordinates within ±100.")
    if x4[0] >= 1:
        return tr("M₀ 没有把这个点分对。", "M₀ does not classify this point correctly.")
    w, b = primal_qp(np.array([(0, 0), (2, 0), x4]), [-1, 1, -1])[:2]
    if w @ (3, 4) + b > 1 - 1e-6:
        return tr(
            "不用 x₃ 训练，x₃ 的 y·f(x) 也不小于 1，模型用不着它。",
            "Trained without x₃, the model still gives it y·f(x) ≥ 1, so x₃ is not needed.",
        )
    return ""


own_point = Exercise("10d", (0.5, 1), judge=_recalls_x3)
own_point.mistakes = {
    (2, 4): Say(
        "它确实能找回 x₃，但 M₀ 把它分错了。请找一个分对的。",
        "That does bring x₃ back, but M₀ gets it wrong. Find one that M₀ gets right.",
    )
}


def violates(margin: float, alpha: float, C: float, tol: float) -> bool:
    should_grow = alpha < C and margin < 1 - tol
    should_shrink = alpha > 0 and margin > 1 + tol
    return should_grow or should_shrink


in_code = Function("10e", violates)
in_code.cases = [
    (margin, alpha, C, tol)
    for C, tol in [(10.0, 0.001), (1.0, 0.1)]
    for alpha in (0.0, 0.4 * C, C)
    for margin in (2.0, 1.0, 0.5, -1.0, 1 - tol / 2, 1 + tol / 2, 1 - 2 * tol, 1 + 2 * tol)
]
in_code.mistakes = {
    lambda m, alpha, C, tol: m <= 0: ONLY_WRONG,
    lambda m, alpha, C, tol: m < 1 - tol: Say(
        "这只是 α = 0 时的条件。α > 0 的点另有要求。",
        "That is the condition for α = 0 alone. A point with α > 0 has another.",
    ),
    lambda m, alpha, C, tol: violates(m, alpha, np.inf, tol): Say(
        "像是漏了 α = C 的情形：这样的点可以有 y·f(x) < 1。",
        "It looks as if α = C was forgotten: such a point may have y·f(x) < 1.",
    ),
    lambda m, alpha, C, tol: alpha in (0, C) and violates(m, alpha, C, tol): Say(
        "像是漏了 0 < α < C 的情形：这样的点必须恰在间隔边界上。",
        "It looks as if 0 < α < C was forgotten: such a point must have y·f(x) = 1.",
    ),
    lambda m, alpha, C, tol: abs(m - 1) > tol: Say(
        "只有 0 < α < C 的点才必须有 y·f(x) = 1。α = 0 和 α = C 各有一侧是允许的。",
        "Only 0 < α < C demands y·f(x) = 1. At α = 0 or C, one side is allowed.",
    ),
    lambda m, alpha, C, tol: violates(m, alpha, C, -tol): Say(
        "tol 的符号像是反了：它应当放宽条件，而不是收紧。",
        "tol seems to have the wrong sign. It should loosen each condition.",
    ),
    lambda m, alpha, C, tol: not violates(m, alpha, C, tol): BACKWARDS,
    lambda m, alpha, C, tol: violates(m, alpha, C, 0): Say(
        "像是没有用到 tol。", "tol is not used."
    ),
}
