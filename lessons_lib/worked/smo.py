"""SMO by hand: Algorithm 7.5, each step by Theorem 7.6, for as long as a hand would go on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lessons_lib.svm.smo import Step, book_pair, second_order_pair, smo_steps
from lessons_lib.worked.board import Board, alpha_at, at, kernel_sum, listed, w_from_alpha
from lessons_lib.worked.given import are_rows, bad_setting, one_of, whole
from lessons_lib.worked.machine import SCORE, SvmSolution
from lessons_lib.worked.terms import Term, equal, extreme, term, tex

HAND_STEPS, HAND_DENOMINATOR = 6, 1000  # where a hand stops, unless `steps` or `pairs` says
MOST_STEPS, MOST_DENOMINATOR = 50, 10**300  # where it stops whatever they say
RULES: dict[str, Any] = {"book": book_pair, "second_order": second_order_pair}
RULE_SENTENCES = {
    "book": (
        "按 7.4.2 节选变量：先取违反 KKT 条件最严重的点（优先在自由支持向量中找），"
        "再取误差与它相差最大、又能使目标函数下降的点。",
        "Pairs are chosen as in section 7.4.2: the worst violator of the KKT conditions (a free "
        "support vector if there is one), then the error farthest from its own that makes "
        "progress.",
    ),
    "second_order": (
        r"用二阶选法选变量：在 $\alpha_iy_i$ 还能增大的点中取误差最小的，"
        "再给它配上（不计剪辑时）使目标函数下降最多的点。",
        r"Pairs are chosen by the second-order rule: the least error among points whose "
        r"$\alpha_iy_i$ can rise, then the partner whose unclipped step gains most.",
    ),
}


def new(row: int) -> str:
    return alpha_at(row) + r"^{\mathrm{new}}"


@dataclass(eq=False, repr=False)
class SmoSolution(SvmSolution):
    pairs: Any = None  # a list of them, or the name of a rule
    steps: Any = None
    method = "smo"
    titles = ("序列最小最优化（SMO）", "Sequential minimal optimisation (SMO)")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.soft:
            _ = self.best  # raises if there is no optimum to reach
        named = isinstance(self.pairs, str)
        rules = [one_of("pairs", self.pairs, RULES)] if named else list(RULES)
        self.given = [] if named or self.pairs is None else _checked_pairs(self.pairs, len(self.y))
        self.limit = len(self.given)  # with none, it goes on as long as a hand would
        if self.steps is not None:
            self.limit = whole("steps", self.steps, MOST_STEPS)
        if 0 < self.limit <= len(self.given):  # no rule comes into it
            rules = rules[:1]
        # The quickest rule ends soonest or, if neither ends, gets lowest.
        runs = {rule: self.run_by(rule) for rule in rules}
        self.rule = min(runs, key=lambda rule: (runs[rule][-1].objective, len(runs[rule])))
        self.run = runs[self.rule]
        self.alpha = np.array([Fraction(a) for a in self.run[-1].alpha])
        self.b = Fraction(self.run[-1].b)
        taken = [(s.i, s.j) for s in self.run]
        self.answer = {"pairs": taken, **self.model(), "converged": bool(self.run[-1].gap == 0)}

    def run_by(self, rule: str) -> list[Step]:
        """The given pairs, and then the rule's."""
        planned, run = iter(self.given), list[Step]()

        def choose(*state: Any) -> Any:
            return next(planned, None) or RULES[rule](*state)

        for step in smo_steps(self.K, self.y, self.C, tol=0, choose=choose):
            denominator = max(Fraction(x).denominator for x in (*step.alpha, step.b))
            if run and denominator > (MOST_DENOMINATOR if self.limit else HAND_DENOMINATOR):
                break
            run.append(step)
            if len(run) == (self.limit or HAND_STEPS):
                break
        return run

    def write(self, board: Board) -> None:
        board.heading("准备", "The start")
        self.write_gram(board)
        board.say(
            f"记 ${SCORE}$，误差 $E_i=g(x_i)-y_i$。初值是",
            f"Write ${SCORE}$, and $E_i=g(x_i)-y_i$ for the errors. Start from",
        )
        bound = equal("C", self.C) if self.soft else r"C=\infty"
        board.show(equal(r"\alpha", self.run[0].before), equal("b", 0), bound)
        if self.given:
            board.say("按给定的顺序选变量。", "The pairs are taken as given.")
        if len(self.run) > len(self.given):
            zh, en = ("此后", "After those: ") if self.given else ("", "")
            board.say(zh + RULE_SENTENCES[self.rule][0], en + RULE_SENTENCES[self.rule][1])
        board.heading("迭代", "The steps")
        for k, step in enumerate(self.run):
            one, two = f"${alpha_at(step.i)}$", f"${alpha_at(step.j)}$"
            board.say(f"#### 第 {k + 1} 步：{one} 和 {two}", f"#### Step {k + 1}: {one} and {two}")
            b = self.run[k - 1].b if k else 0
            self.write_errors(board, step, b)
            self.write_pair(board, step)
            self.write_b(board, step, b)
        if self.answer["converged"]:
            self.write_kkt_check(board)
            self.write_result(board)
        else:
            self.write_stop(board)

    def write_errors(self, board: Board, s: Step, b: Any) -> None:
        board.say(f"各点的误差是 ${equal('E', s.E)}$，其中", f"The errors are ${equal('E', s.E)}$:")
        for i in (s.i, s.j):
            error = kernel_sum(self.K, self.y, s.before, i) + b - self.y[i]
            board.show(equal(at("E", i), f"g({at('x', i)})-{at('y', i)}", error, s.E[i]))

    def write_range(self, board: Board, s: Step) -> None:
        first, second = alpha_at(s.i), alpha_at(s.j)
        old1, old2, C = term(s.before[s.i]), term(s.before[s.j]), self.C
        alike = self.y[s.i] == self.y[s.j]
        board.say(
            f"两点{'同' if alike else '异'}类，所以 ${new(s.j)}$ 的范围是",
            f"The labels {'agree' if alike else 'differ'}, so the range of ${new(s.j)}$ is",
        )
        if alike and self.soft:
            L = equal("L", rf"\max(0,{second}+{first}-C)", extreme(max, 0, old2 + old1 - C), s.L)
            H = equal("H", rf"\min(C,{second}+{first})", extreme(min, C, old2 + old1), s.H)
        elif alike:
            L, H = "L=0", equal("H", f"{second}+{first}", old2 + old1, s.H)
        else:
            L = equal("L", rf"\max(0,{second}-{first})", extreme(max, 0, old2 - old1), s.L)
            H = r"H=\infty"
            if self.soft:
                least = extreme(min, C, term(C) + old2 - old1)
                H = equal("H", rf"\min(C,C+{second}-{first})", least, s.H)
        board.show(L)
        board.show(H)

    def write_pair(self, board: Board, s: Step) -> None:
        i, j, K, y = s.i, s.j, self.K, self.y
        self.write_range(board, s)
        eta = term(K[i, i]) + K[j, j] - term(2) * K[i, j]
        board.say(
            "沿着约束，目标函数的曲率是", "Along the constraint, the objective's curvature is"
        )
        board.show(equal(rf"\eta={at('K', i, i)}+{at('K', j, j)}-2{at('K', i, j)}", eta))
        if eta.value == 0:
            board.say(
                "两点（在特征空间中）重合，抛物线退化成直线。取较低的一端；两端一样高时不动：",
                "The points coincide (in feature space), so the parabola is a straight line. "
                "Take its lower end, or stay if it is level:",
            )
            board.show(equal(new(j), s.clipped))
        else:
            free = alpha_at(j) + r"^{\mathrm{unc}}"
            symbols = rf"{alpha_at(j)}+\frac{{{at('y', j)}({at('E', i)}-{at('E', j)})}}{{\eta}}"
            numbers = term(s.before[j]) + term(y[j]) * (term(s.E[i]) - s.E[j]) / eta.value
            board.say("未经剪辑的解（定理 7.6）：", "The unclipped solution (Theorem 7.6):")
            board.show(equal(free, symbols, numbers, s.unclipped))
            if s.unclipped == s.clipped:
                kept = equal(new(j), s.clipped)
                board.say(f"它没有越界，所以 ${kept}$。于是", f"It is in range, so ${kept}$. Then")
            else:
                end, relation = ("H", ">") if s.unclipped > s.H else ("L", "<")
                past, cut = f"{free}{relation}{end}", equal(new(j), end, s.clipped)
                board.say(
                    f"因为 ${past}$，剪辑为 ${cut}$。于是", f"As ${past}$, clip: ${cut}$. Then"
                )
        symbols = f"{alpha_at(i)}+{at('y', i)}{at('y', j)}({alpha_at(j)}-{new(j)})"
        numbers = term(s.before[i]) + term(y[i] * y[j]) * (term(s.before[j]) - s.clipped)
        board.show(equal(new(i), symbols, numbers, s.alpha[i]))

    def candidate(self, s: Step, b: Any, k: int) -> tuple[str, Term]:
        """The b that makes point k's new error 0, in symbols and in numbers."""
        symbols, numbers = f"b-{at('E', k)}", term(b) - s.E[k]
        for row in (s.i, s.j):
            symbols += rf"-{at('y', row)}{at('K', row, k)}\Delta{alpha_at(row)}"
            numbers -= term(self.y[row]) * self.K[row, k] * (s.alpha[row] - s.before[row])
        return symbols, numbers

    def write_b(self, board: Board, s: Step, b: Any) -> None:
        changes = listed(
            equal(rf"\Delta{alpha_at(k)}", s.alpha[k] - s.before[k]) for k in (s.i, s.j)
        )
        if free := [k for k in (s.i, s.j) if 0 < s.alpha[k] < self.C]:
            inside, point = f"$0<{new(free[0])}<C$", f"${at('x', free[0])}$"
            board.say(
                f"改变量是 {changes}。因为 {inside}，{point} 应在间隔边界上，新的误差为 0：",
                f"The changes are {changes}. As {inside}, {point} belongs on its margin "
                "boundary, with a new error of 0:",
            )
            symbols, numbers = self.candidate(s, b, free[0])
            board.show(equal(r"b^{\mathrm{new}}", symbols, numbers, s.b))
        else:
            board.say(
                f"改变量是 {changes}。两个变量都在界上。"
                "分别令两点的新误差为 0，得到 $b$ 的两个候选值：",
                f"The changes are {changes}. Both are at a bound. A new error of 0 at either "
                "point gives a candidate for $b$:",
            )
            ends = [self.candidate(s, b, k) for k in (s.i, s.j)]
            for k, end in zip((s.i, s.j), ends, strict=True):
                board.show(equal(at("b", k), *end))
            middle = (term(ends[0][1].value) + ends[1][1].value) / 2
            if middle.value == s.b:
                taken = equal(r"b^{\mathrm{new}}", middle, s.b)
                board.say(f"取中点，${taken}$。", f"Take the midpoint, ${taken}$.")
            else:
                board.say(
                    f"书上取中点 ${equal(middle)}$，但中点可能违反其他点的 KKT 条件。"
                    f"这里同第 07 课一样参考所有的点，取 ${tex(s.b)}$。"
                    "$b$ 的取法不影响一对变量的更新。",
                    f"The book takes the midpoint, ${equal(middle)}$, which can break another "
                    f"point's KKT condition. As in lesson 07 we consult every point, and take "
                    f"${tex(s.b)}$. No pair's update depends on this choice.",
                )
        board.say("这一步之后（$W$ 是对偶问题的目标函数）：", "Now, with $W$ the dual's objective:")
        board.show(equal(r"\alpha", s.alpha), equal("b", s.b), equal("W", s.objective))

    def write_result(self, board: Board) -> None:
        board.heading("结果", "The result")
        if self.degree is None:
            board.show(w_from_alpha(self.X, self.y, self.alpha))
        self.write_model(board)
        self.write_other_b(board)
        self.write_other_alpha(board)

    def write_stop(self, board: Board) -> None:
        board.heading("到此为止", "Where we stop")
        if len(self.run) == self.limit:
            zh, en = "要求的步数已经算完", "The steps asked for are done"
        elif len(self.run) == HAND_STEPS:
            zh, en = "后面各步的算法相同，手算到此为止", "Later steps go the same way, so we stop"
        else:
            zh, en = "再算一步分母就太大了，手算到此为止", "The next denominators are too large"
        gap = tex(self.run[-1].gap)
        board.say(
            f"{zh}。这时 KKT 间隙是 ${gap}$，**还不是最优解**。作为对照，直接解对偶问题得到",
            f"{en}. The KKT gap is still ${gap}$, so this is **not yet the optimum**. "
            "For comparison, solving the dual directly gives",
        )
        board.show(equal(r"\alpha^{\star}", self.best.alpha), equal(r"b^{\star}", self.best.b))


def _checked_pairs(pairs: Any, count: int) -> list[tuple[int, int]]:
    fits = isinstance(pairs, list | tuple | np.ndarray) and 0 < len(pairs) <= MOST_STEPS
    if not (fits and all(are_rows(p, count) and len(set(p)) == len(p) == 2 for p in pairs)):
        raise bad_setting(
            "pairs",
            pairs,
            f"形如 [(0, 2), (1, 2)] 的列表，每对是 0 到 {count - 1} 中两个不同的行号",
            f"a list such as [(0, 2), (1, 2)], each pair two different rows from 0 to {count - 1}",
        )
    return [(int(i), int(j)) for i, j in pairs]
