"""The usual mistakes, by name. A homework's key stores these ids, so none is ever renamed."""

from lessons_lib.language import tr

# An id's short name and its sentence in Chinese, and then the same in English.
WORDS = {
    "perceptron.strict": (
        ("漏掉了超平面上的点", "y(w·x + b) = 0 的点也是误分类点：条件是 ≤ 0，不是 < 0。"),
        ("Passed a point on the line", "A point with y(w·x + b) = 0 is a mistake too: ≤, not <."),
    ),
    "perceptron.cyclic": (
        ("没有从头检查", "每次更新之后都要从 x₁ 重新检查，而不是接着看下一个点。"),
        ("Did not restart", "After each update, check again from x₁, not from the next point."),
    ),
    "perceptron.no_bias": (
        ("没有更新 b", "每次更新，b 也要加上 ηy。"),
        ("Left b alone", "Every update also adds ηy to b."),
    ),
    "perceptron.bias_label": (
        ("更新 b 时漏了 y", "b 加的是 ηy：选中负实例时 b 要减小。"),
        ("No label in b's update", "b gains ηy, so a negative point lowers it."),
    ),
    "perceptron.stopped_early": (
        ("停得太早", "一次更新可能把原来分对的点弄错。所有的点都分对，才能停止。"),
        ("Stopped early", "An update can spoil a point that was right. Stop only when all are."),
    ),
    "dual.signed_alpha": (
        ("α 带上了正负号", "αᵢ 每次加 η，不会是负数；正负号由 yᵢ 另外给出。"),
        ("Signed α", "αᵢ gains η each time and is never negative. The sign comes from yᵢ."),
    ),
    "gram.signed": (
        ("Gram 矩阵乘了类标记", "Gram 矩阵里只有内积或核函数值，不乘 yᵢyⱼ。"),
        ("Labels in the Gram matrix", "The Gram matrix holds inner products alone, with no yᵢyⱼ."),
    ),
    "points.from_zero": (
        ("编号从 0 数起", "点的编号和书上一样，从 1 数起。"),
        ("Counted from 0", "Points count from 1, as in the book."),
    ),
    "w.no_labels": (
        ("求 w 时漏了 y", "w = Σ αᵢyᵢxᵢ：负实例的那几项要减。"),
        ("No labels in w", "w = Σ αᵢyᵢxᵢ, so the negative points are subtracted."),
    ),
    "b.sign": (
        ("b 的符号反了", "间隔边界上的点满足 g(x) = y，所以 b = y − Σ αⱼyⱼK(xⱼ, x)。"),
        ("b's sign", "On a margin boundary g(x) = y, so b = y − Σ αⱼyⱼK(xⱼ, x)."),
    ),
    "b.wrong_point": (
        (
            "用错了点来求 b",
            "只有 0 < α < C 的点（硬间隔时是 α > 0 的点）一定在间隔边界上，能用来求 b。",
        ),
        (
            "b from the wrong point",
            "Only a point with 0 < α < C (α > 0 for a hard margin) is sure to be on a margin "
            "boundary, and gives b.",
        ),
    ),
    "margin.nearest_pair": (
        (
            "只用了最近的两个点",
            "只用最近的一对点，会有别的点落进间隔里。解完要逐点检验 y(w·x + b) ≥ 1。",
        ),
        (
            "Only the nearest pair",
            "The nearest two points alone leave another inside the margin. "
            "Check y(w·x + b) ≥ 1 at every point.",
        ),
    ),
    "margin.half": (
        ("差了一个因子 2", "目标函数的二次项前面有 1/2；支持向量的函数间隔应恰好是 1。"),
        (
            "A factor of 2",
            "The objective's quadratic term has a 1/2. A support vector's functional margin "
            "must come to exactly 1.",
        ),
    ),
    "margin.unscaled": (
        ("没有定好比例", "直线是对的，但还要把 w 和 b 同乘一个数，使支持向量的函数间隔恰好是 1。"),
        ("Not scaled", "The line is right. Scale w and b so that the least y(w·x + b) is 1."),
    ),
    "margin.flipped": (
        ("正负两侧反了", "直线是对的，但 w 应指向正实例的一侧。"),
        ("Sides swapped", "The line is right, but w must point to the positive class."),
    ),
    "soft.capped_as_free": (
        ("把 α = C 的点当成自由的", "自由支持向量要求 0 < α < C；α = C 的点可以在间隔之内。"),
        ("α = C taken as free", "Free means 0 < α < C. A point with α = C can be in the margin."),
    ),
    "soft.negative_slack": (
        ("ξ 出现了负数", "ξ = max(0, 1 − y(w·x + b))：间隔之外的点，ξ 是 0。"),
        ("Negative slack", "ξ = max(0, 1 − y(w·x + b)), which is 0 outside the margin."),
    ),
    "soft.slack_from_line": (
        ("ξ 从超平面量起", "ξ 是函数间隔比 1 少多少；分对了但在间隔之内的点也有 ξ > 0。"),
        (
            "Slack measured from the line",
            "ξ is what the functional margin lacks of 1. A right point inside the margin has some.",
        ),
    ),
    "kernel.no_constant": (
        ("核函数漏了 +1", "核函数是 (x·z + 1)²，先加 1 再平方。"),
        ("No +1 in the kernel", "The kernel is (x·z + 1)²: add 1, then square."),
    ),
    "kernel.no_power": (
        ("核函数没有平方", "核函数是 (x·z + 1)²，加 1 之后还要平方。"),
        ("Kernel not squared", "The kernel is (x·z + 1)²: square it after adding 1."),
    ),
    "score.no_bias": (
        ("g(x) 漏了 b", "g(x) = Σ αⱼyⱼK(xⱼ, x) + b，最后要加上 b。"),
        ("No b in g(x)", "g(x) = Σ αⱼyⱼK(xⱼ, x) + b, with the b."),
    ),
    "smo.no_label": (
        ("误差没有减 y", "误差是 E = g(x) − y，不是 g(x) 本身。"),
        ("No y in the error", "The error is E = g(x) − y, not g(x) itself."),
    ),
    "smo.box": (
        ("剪辑到了 [0, C]", "两个变量都要留在 [0, C] 里，所以要剪辑到 [L, H]，它通常更窄。"),
        ("Clipped to [0, C]", "Both of the pair must stay in [0, C], so clip to [L, H]."),
    ),
    "smo.no_clip": (
        ("没有剪辑", "未经剪辑的解超出了 [L, H]，要取离它较近的端点。"),
        ("Not clipped", "The unclipped solution is outside [L, H], so take the nearer end."),
    ),
    "smo.other_range": (
        ("L、H 用错了公式", "两点同类和异类时，L、H 的公式不同。"),
        ("The other L and H", "L and H have one formula for like labels, and one for unlike."),
    ),
    "smo.direction": (
        ("更新的方向反了", "第二个变量加的是 y₂(E₁ − E₂)/η：注意 y₂ 和相减的次序。"),
        ("Stepped the wrong way", "The second α gains y₂(E₁ − E₂)/η: mind y₂, and the order."),
    ),
    "smo.curvature": (
        ("η 算错了", "η = K₁₁ + K₂₂ − 2K₁₂，交叉项要减两倍。"),
        ("Wrong η", "η = K₁₁ + K₂₂ − 2K₁₂: the cross term is taken away twice."),
    ),
    "fisher.covariance": (
        ("用了协方差矩阵", "离散度矩阵只求和，不除以点数。"),
        ("Covariance for scatter", "A scatter matrix is a sum, not divided by the points' count."),
    ),
    "fisher.sample_covariance": (
        ("用了样本协方差矩阵", "离散度矩阵只求和，不除以 n − 1。"),
        ("Sample covariance for scatter", "A scatter matrix is a sum, not divided by n − 1."),
    ),
    "fisher.no_inverse": (
        ("没有求逆", "乘 m₂ − m₁ 的是 S_w 的逆矩阵，不是 S_w。"),
        ("No inverse", "m₂ − m₁ is multiplied by the inverse of S_w, not by S_w."),
    ),
    "fisher.no_determinant": (
        ("求逆时没有除以行列式", "方向是对的，但逆矩阵还要除以行列式。"),
        ("No determinant", "The direction is right, but the inverse divides by the determinant."),
    ),
    "fisher.centres_line": (
        ("直接用了中心连线", "m₂ − m₁ 还要左乘 S_w 的逆矩阵。"),
        ("The line between the centres", "m₂ − m₁ is still to be multiplied by S_w's inverse."),
    ),
    "classes.swapped": (
        ("两类的编号反了", "第 1 类是负类，第 2 类是正类；方向从 m₁ 指向 m₂。"),
        ("Classes swapped", "Class 1 is negative and class 2 positive. The line runs m₁ to m₂."),
    ),
    "preselect.origin": (
        ("位置没有从 m₁ 量起", "先减去 m₁，再做内积。"),
        ("Not measured from m₁", "Subtract m₁ before you take the inner product."),
    ),
    "preselect.midpoint": (
        ("从中点扩展", "那是 Fisher 规则。中心连线规则从 D₁、D₂ 向外扩展。"),
        ("Widened the midpoint", "That is the Fisher rule. The centres rule widens D₁ and D₂."),
    ),
    "preselect.no_lambda": (
        ("没有用 λ 扩展", "D₁、D₂ 之间的一段，还要向两个中心各扩出 λ 倍。"),
        ("Not widened", "The stretch between D₁ and D₂ grows λ of the way to each centre."),
    ),
    "preselect.dropped": (
        ("留下的和删去的反了", "留下的是保留带之内的点，它们靠近两类的交界。"),
        ("Kept and dropped swapped", "Keep the points inside the band, where the classes meet."),
    ),
}


def mistake_name(id: str) -> str:
    """A few words, for a table of the class's commonest mistakes. A later release's id is kept."""
    return tr(*(name for name, _ in WORDS[id])) if id in WORDS else id


def mistake_sentence(id: str) -> str:
    """What to tell the student."""
    return tr(*(sentence for _, sentence in WORDS[id])) if id in WORDS else ""
