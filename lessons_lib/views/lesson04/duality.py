"""Lesson 04, first half: duality with one unknown. Minimise f(x) = ½x² subject to x ≥ a."""

from functools import cache
from typing import Any

import numpy as np

from lessons_lib.checks import Vector
from lessons_lib.language import tr
from lessons_lib.views.controls import Choice, Slider, steps
from lessons_lib.views.demo import Demo
from lessons_lib.views.scene import Arrow, Band, Box, Curve, Line, Mark, Panel, Points, Scene, Text
from lessons_lib.views.shapes import segments
from lessons_lib.views.text import num

A = 2.0  # where the wall stands, when it does not move
XS = np.array(steps(-3.5, 5.5, 0.05))
FINE = np.array(steps(-3.5, 5.5, 0.001))
PRICES = steps(0, 4, 0.25)
BOX = Box(-1.2, 4.7, -1, 8.5)


def _f(x: Any, bump: float = 0.0) -> Any:
    return x**2 / 2 + bump * np.exp(-2 * (x - A) ** 2)


def _L(x: Any, alpha: float, bump: float = 0.0) -> Any:
    return _f(x, bump) + alpha * (A - x)


@cache
def _lowest(alpha: float, bump: float) -> tuple[Vector, float]:
    """Where L is lowest, and its value there: the dual function. By search, so any f will do."""
    L = _L(FINE, alpha, bump)
    return FINE[L.min() + 1e-9 > L], float(L.min())


def _graph(marks: list[Mark], a: float = A, bump: float = 0.0, box: Box = BOX) -> Panel:
    """The objective and the wall, with `marks` on top."""
    under = [
        Band((-1, 0), a, colour="bad", alpha=0.09, label=tr("不可行", "infeasible")),
        Line((1, 0), -a, colour="bad", width=1.5),
        Curve(np.c_[XS, _f(XS, bump)], label="f(x)"),
    ]
    return Panel([*under, *marks], box, xlabel="x", equal=False)


def _tilted(alpha: float, bump: float = 0.0) -> list[Mark]:
    """The Lagrangian at one α, and its lowest point."""
    places, value = _lowest(alpha, bump)
    lowest = [(x, value) for x in places]
    return [
        Curve(np.c_[XS, _L(XS, alpha, bump)], colour="accent", width=2.5, label="L(x, α)"),
        Points(lowest, "diamond", 6, colour="good", label=tr("L 的最低点", "lowest point of L")),
    ]


def _wall_at(a: float, *more: Mark) -> Panel:
    """The solution with the wall at a."""
    x = max(a, 0.0)
    best = Points((x, _f(x)), size=7, label=tr("最优解 x*", "solution x*"))
    return _graph([*more, best], a, box=Box(-3.2, 3.7, -0.6, 4))


def wall() -> Demo:
    """A ball in a bowl, and a wall that may or may not be in its way."""

    def draw(a: float) -> Scene:
        x = max(a, 0)
        tangent = Line((-x, 1), _f(x), colour="accent", label=tr("x* 处的切线", "tangent at x*"))
        caption = (
            tr("约束：", "Constraint: ") + f"x ≥ {num(a)}\nx* = {num(x)},  p* = {num(_f(x))}\n"
        )
        caption += tr(f"x* 处的导数是 {num(x)}。\n", f"The derivative at x* is {num(x)}.\n")
        if a > 0:
            caption += tr("墙挡住了去碗底的路。", "The wall bars the way to the bottom.")
        else:
            caption += tr("碗底可行，有墙没墙一个样。", "The bottom is feasible: no wall is felt.")
        return Scene([_wall_at(a, tangent)], caption)

    return Demo(
        draw,
        tr("有约束的最小值", "A minimum under a constraint"),
        a=Slider(tr("墙的位置 a", "wall at a"), steps(-2.5, 2.5, 0.25), A),
    )


def _duality(alpha: float, bump: float, top: float) -> tuple[list[Panel], str, float, float]:
    """L beside the dual function, a sentence on its lowest point, and p* and d*."""
    places, value = _lowest(alpha, bump)
    dual = np.array([(price, _lowest(price, bump)[1]) for price in steps(0, 4, 0.05)])
    p, (best, d) = _f(XS[XS >= A], bump).min(), dual[dual[:, 1].argmax()]
    level = Line((0, 1), -value, colour="good", width=1, dash=True)
    marks = [
        Line((0, 1), -p, colour="muted", dash=True),
        Text((0.3, p), f"p* = {num(p)}", colour="muted"),
        level,
        Curve(dual, colour="good", width=2.5, label="θᴅ(α)"),
        Points((alpha, value), "diamond", 6, colour="good"),
    ]
    if p > d + 1e-6:
        name = tr("对偶间隙", "duality gap")
        marks += [segments((best, d), (best, p), colour="bad", width=4)]
        marks += [Text((best + 0.1, (p + d) / 2), name, colour="bad")]
    box = BOX._replace(bottom=-0.5, top=top)
    right = Panel(marks, Box(-0.2, 4.2, *box[2:]), xlabel="α", equal=False)
    where = tr(" 和 ", " and ").join(num(round(x, 2)) for x in places)
    least = num(round(value, 3))
    caption = tr(
        f"α = {num(alpha)}：L 在 x = {where} 处最低，θᴅ(α) = {least}。",
        f"α = {num(alpha)}: L is lowest at x = {where}, and θᴅ(α) = {least}.",
    )
    left = _graph([level, *_tilted(alpha, bump)], bump=bump, box=box)
    return [left, right], caption, p, d


def lagrangian() -> Demo:
    """A fine of α a unit moves the lowest point, whose height traces the dual function."""

    def draw(alpha: float) -> Scene:
        panels, caption, *_ = _duality(alpha, 0.0, top=4.2)
        verdict = {
            -1: tr("罚得太轻：最低点还在不可行的一侧。", "Too cheap: it still pays to trespass."),
            0: tr("不多不少：最低点正是 x*。", "Just right: the lowest point is x* itself."),
            1: tr("奖得太多：最低点越过了 x*。", "Too dear: the reward draws it past x*."),
        }
        return Scene(panels, f"{caption}\n{verdict[int(np.sign(alpha - A))]}")

    return Demo(
        draw,
        tr("拉格朗日函数与对偶函数", "The Lagrangian and the dual function"),
        alpha=Slider("α", PRICES, 1),
    )


def fines() -> Demo:
    """The largest L over α is f where x is feasible, and has no limit where it is not."""
    prices = [0, 1, 2, 3, 5, 10, 20, 50, 200]

    def draw(most: float) -> Scene:
        fan = [
            Curve(np.c_[XS, _L(XS, alpha)], colour="accent", width=1, alpha=0.6, label="L(x, α)")
            for alpha in prices
            if alpha <= most
        ]
        top = np.maximum(_L(XS, 0), _L(XS, most))  # L is linear in α: an end is the largest
        label = tr("其中最高的", "the highest of them")
        envelope = Curve(np.c_[XS, top], colour="accent", width=6, alpha=0.55, label=label)
        caption = tr(f"在 0 ≤ α ≤ {most} 中取最大的 L：", f"The largest L for 0 ≤ α ≤ {most}:")
        tried = np.array([1, 1.9, 3])
        highest = np.maximum(_L(tried, 0), _L(tried, most))
        dots = Points(np.c_[tried, highest], colour="accent", label="x = 1, 1.9, 3")
        for x, value in zip(tried, highest, strict=True):
            kind = tr("可行", "feasible") if x >= A else tr("不可行", "infeasible")
            caption += tr(f"\nx = {num(x)}（{kind}）：", f"\nx = {num(x)} ({kind}):  ")
            caption += num(value)
        return Scene([_graph([*fan, envelope, dots])], caption)

    return Demo(
        draw,
        tr("极小极大问题", "The min-max problem"),
        most=Slider(tr("α 最大取到", "α up to"), prices, 3),
    )


def two_gaps() -> Demo:
    """Weak duality: from f(x) down to L(x, α), and down again to the dual function."""

    def draw(x: float, alpha: float) -> Scene:
        f, L, least = _f(x), _L(x, alpha), _lowest(alpha, 0.0)[1]
        first, second = tr("第一段", "first drop"), tr("第二段", "second drop")
        marks = [
            Line((0, 1), -least, colour="good", width=1, dash=True),
            *_tilted(alpha),
            segments((x, f), (x, L), colour="bad", width=5, label=first),
            segments((x, L), (x, least), colour="muted", width=5, label=second),
            Points((x, f), size=5),
            Points((x, L), size=5, colour="accent"),
        ]
        lines = [
            "f(x) ≥ L(x, α) ≥ θᴅ(α)",
            f"{num(f)} ≥ {num(L)} ≥ {num(least)}",
            f"{first} α(x − 2) = {num(f - L)}",
            f"{second} ½(x − α)² = {num(L - least)}",
        ]
        if np.isclose(f, least):
            lines += [tr("两段都是 0：x 和 α 都已最优。", "Both are 0: x and α are optimal.")]
        return Scene([_graph(marks)], "\n".join(lines))

    return Demo(
        draw,
        tr("弱对偶性", "Weak duality"),
        x=Slider("x", steps(2, 4, 0.25), 3.5),
        alpha=Slider("α", PRICES, 1),
    )


def duality_gap() -> Demo:
    """Strong duality holds for the bowl, and fails once the bowl has a bump."""

    def draw(bump: float, alpha: float) -> Scene:
        panels, caption, p, d = _duality(alpha, bump, top=6.2)
        caption += "\n" + tr("θᴅ 的峰顶", "The top of θᴅ is") + f" d* = {num(d)},  "
        return Scene(panels, caption + f"p* − d* = {num(p - d)}")

    shapes = {tr("原来的碗", "plain bowl"): 0.0, tr("带鼓包", "with a bump"): 2.0}
    return Demo(
        draw,
        tr("对偶间隙", "The duality gap"),
        bump=Choice("f", shapes, 2.0),
        alpha=Slider("α", PRICES, 1.5),
    )


def switch() -> Demo:
    """Complementary slackness: α switches on just as the room to the wall runs out."""
    places = np.array([-2.7, 0, 2.7])
    room_name = tr("离墙的距离 x* − a", "room to the wall, x* − a")
    curves = [
        Curve(np.c_[places, places.clip(0)], colour="accent", width=3, label="α*"),
        Curve(np.c_[places, (-places).clip(0)], colour="good", width=3, label=room_name),
    ]

    def draw(a: float) -> Scene:
        x = alpha = max(a, 0)
        room = x - a
        name = tr("墙的推力", "the wall's push")
        push = Arrow((a, _f(a)), (a + alpha / 2.5, _f(a)), colour="accent", width=3, label=name)
        left = _wall_at(a, segments((a, 0), (x, 0), colour="good", width=4), push)
        now = [
            Line((1, 0), -a, colour="muted", width=1, dash=True),
            Points((a, room), "square", 6, colour="good"),
            Points((a, alpha), size=6, colour="accent"),
        ]
        name = tr("墙的位置 a", "place of the wall, a")
        right = Panel([*curves, *now], Box(-2.7, 2.7, -0.4, 2.8), xlabel=name, equal=False)
        state = {
            -1: tr("没碰到墙，墙不出力。", "Clear of the wall, which does not push."),
            0: tr("碰到了墙，墙却不出力：两个因子都是 0。", "Touching, yet no push: both are 0."),
            1: tr("紧贴着墙，墙在出力。", "Against the wall, which pushes back."),
        }
        caption = f"x* = {num(x)},  α* = {num(alpha)},  "
        caption += f"α*(x* − a) = {num(alpha)} × {num(room)} = {num(alpha * room)}\n"
        return Scene([left, right], caption + state[int(np.sign(a))])

    return Demo(
        draw,
        tr("互补松弛", "Complementary slackness"),
        a=Slider(tr("墙的位置 a", "wall at a"), steps(-2.5, 2.5, 0.25), 1.5),
    )
