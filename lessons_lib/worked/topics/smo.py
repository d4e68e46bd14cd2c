"""Questions on SMO: two steps with given pairs, of which the second is clipped."""

from fractions import Fraction
from typing import Any

from lessons_lib.language import tr
from lessons_lib.svm.smo import update_pair
from lessons_lib.worked.board import alpha_at
from lessons_lib.worked.parts import Part
from lessons_lib.worked.terms import equal
from lessons_lib.worked.topics.topic import Dice, Draft, PartValues, Topic, neat


class SmoTopic(Topic):
    method = "smo"
    titles = ("SMO", "SMO")
    parts = (
        Part(
            "first",
            "numbers",
            2,
            "第 1 步之后的 α 和 b",
            "α and b after step 1",
            symbols="α1 α2 α3 b",
        ),
        # No symbols: E₁ may mean the error of x₁ or, as in the book, of the pair's first point.
        Part("errors", "numbers", 2, "第 2 步两个点的误差 E", "step 2: its two points' errors E"),
        Part("range", "numbers", 1, "第 2 步的 L 和 H", "step 2: L and H", symbols="L H"),
        Part("unclipped", "number", 2, "第 2 步未经剪辑的解", "step 2: the unclipped solution"),
        Part("alpha", "numbers", 2, "第 2 步之后的 α", "α after step 2", symbols="α"),
        Part("b", "number", 1, "第 2 步之后的 b", "b after step 2"),
    )

    def draft(self, dice: Dice) -> Draft | None:
        X, y = dice.points(3, -2, 2), (1, dice.pick((1, -1)), -1)
        second = dice.pick(((0, 1), (1, 0), (2, 1), (1, 2)))
        curvatures = [int(((X[i] - X[j]) ** 2).sum()) for i, j in ((0, 2), second)]
        if curvatures[0] not in (4, 5, 8, 10) or curvatures[1] not in (1, 2, 4, 5):
            return None
        if (X[1] == X[0]).all() or (X[1] == X[2]).all():
            return None
        # After step 1, the second point is inside the margin, or step 2 would have nothing to do.
        if y[1] * (2 * (X[0] - X[2]) @ (X[1] - X[0]) + curvatures[0]) >= curvatures[0]:
            return None
        C = dice.pick((Fraction(1), Fraction(1, 2)))
        return X + dice.points(1, -2, 3), y, {"C": C, "pairs": [(0, 2), second]}

    def suits(self, s: Any) -> bool:
        # With a free α in each pair, b is the book's b₁ or b₂, and no convention comes into it.
        each_has_free = all(any(0 < t.alpha[k] < s.C for k in (t.i, t.j)) for t in s.run)
        if len(s.run) < 2 or not each_has_free or not any(s.answer["w"]):
            return False
        last = s.run[1]
        small = neat([last.unclipped, *s.alpha, s.b], 10) and abs(s.b) <= 8
        return small and last.unclipped != last.clipped != last.before[last.j]

    def task(self, s: Any) -> str:
        C = equal("C", s.C)
        (a, b), (c, d) = ([f"${alpha_at(i)}$" for i in p] for p in s.given)
        return tr(
            rf"用线性核，取 ${C}$，从 $\alpha=0$，$b=0$ 出发做两步 SMO。第 1 步选 {a} 和 {b}，"
            f"第 2 步选 {c} 和 {d}。$L$、$H$ 和未经剪辑的解都是对 {d} 而言的；"
            f"两个误差按 {c}、{d} 的次序写。",
            rf"With the linear kernel and ${C}$, take two steps of SMO from $\alpha=0$ and $b=0$. "
            f"Step 1 takes {a} and {b}. Step 2 takes {c} and {d}: give their errors in that "
            f"order, and $L$, $H$ and the unclipped solution for {d}.",
        )

    def steps(self, s: Any) -> PartValues:
        first, last = s.run
        return {
            "first": [*first.alpha, first.b],
            "errors": last.E[[last.i, last.j]],
            "range": [last.L, last.H],
            "unclipped": last.unclipped,
        }

    def slips(self, s: Any) -> dict[str, PartValues]:
        first, last = s.run
        pair, K = [last.i, last.j], s.K
        old, y, E = last.before[pair], s.y[pair], last.E[pair]

        def ending_at(second: Any) -> PartValues:
            alpha = last.before.copy()
            alpha[pair] = old[0] + y[0] * y[1] * (old[1] - second), second
            return {"alpha": alpha}

        def step(E: Any = E, eta: Any = last.eta, first_label: Any = y[0]) -> PartValues:
            _, second, unclipped, L, H = update_pair(*old, first_label, y[1], *E, eta, s.C)  # type: ignore[call-arg]
            return ending_at(second) | {"unclipped": unclipped, "range": [L, H]}

        once = last.eta + K[last.i, last.j]
        return {
            "smo.no_clip": ending_at(last.unclipped),
            "smo.box": ending_at(min(max(last.unclipped, 0), s.C)) | {"range": [0, s.C]},
            "smo.other_range": step(first_label=-y[0]),
            "smo.direction": step(E=-E),
            "smo.no_label": step(E=E + y) | {"errors": E + y},
            "score.no_bias": {"errors": E - first.b},
            "smo.curvature": step(eta=once),
            "b.sign": {"first": [*first.alpha, -first.b], "b": -s.b},
        }
