"""`solve` against the book, the KKT conditions and the estimators, and its refusals."""

import random
import re
from ast import literal_eval
from decimal import Decimal
from fractions import Fraction as F
from math import inf

import numpy as np
import pytest
from sklearn.svm import SVC

from lessons_lib import BoundarySelector, FisherProjection, Perceptron
from lessons_lib.language import set_language
from lessons_lib.separability import NotSeparableError, is_separable
from lessons_lib.worked import METHODS, optimum, solve

BOOK = [(3, 3), (4, 3), (1, 1)], [1, 1, -1]
FIVE = [(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], [1, 1, 1, -1, -1]
XOR = [(0, 0), (1, 1), (0, 1), (1, 0)], [-1, -1, 1, 1]
SQUARE = [(0, 0), (0, 2), (2, 0), (2, 2)], [-1, -1, 1, 1]


@pytest.fixture(autouse=True)
def english():
    set_language("en")
    yield
    set_language("en")


def small_sets(count, seed, most=7):
    """Points on so small a grid that repeats, ties and straight lines are common."""
    rng = random.Random(seed)
    for _ in range(count):
        n, d, unit = rng.randint(2, most), rng.choice((1, 2, 2, 2, 3)), rng.choice((1, 1, F(1, 2)))
        X = [[rng.randint(-2, 2) * unit for _ in range(d)] for _ in range(n)]
        yield np.array(X, dtype=object), np.array([1, -1, *rng.choices((1, -1), k=n - 2)]), rng


def test_examples_2_1_and_2_2():
    primal, dual = solve(*BOOK, "perceptron").answer, solve(*BOOK, "dual").answer
    assert primal == {"updates": [0, 2, 2, 2, 0, 2, 2], "w": [1, 1], "b": -3}
    assert dual == primal | {"alpha": [2, 0, 5], "gram": [[18, 21, 6], [21, 25, 7], [6, 7, 2]]}


def test_the_books_other_order():
    answer = solve(*BOOK, "perceptron", order=[0, 2, 2, 2, 1]).answer
    assert answer == {"updates": [0, 2, 2, 2, 1, 2, 2, 2, 0, 2, 2], "w": [2, 1], "b": -5}


@pytest.mark.parametrize("method", ["perceptron", "dual"])
def test_decimals_tie_as_they_do_by_hand(method):
    X, y = [(0.8, 0.1), (0.8, 0.4), (0.7, 0.9), (0.3, 0.1)], [1, 1, -1, 1]
    answer = solve(X, y, method, eta=0.1).answer
    assert (len(answer["updates"]), answer["w"], answer["b"]) == (
        7,
        [F("0.11"), F("-0.23")],
        F("0.1"),
    )


@pytest.mark.parametrize(("method", "last"), [("perceptron", "(1, 1)"), ("dual", "(2, 0, 5)")])
def test_the_table_of_a_run(method, last):
    markdown = solve(*BOOK, method).markdown.replace("−", "-")
    rows = [line.split(" | ") for line in markdown.splitlines() if re.match(r"\| \d", line)]
    assert [row[3] for row in rows] == ["0", "1", "0", "-1", "-2", "-1", "-2", "-3"]
    assert [row[1][4:5] for row in rows] == ["", *"1333133"] and rows[-1][2] == last
    X, y = map(np.array, BOOK)
    for _, _, weights, b, margins in rows:
        w = literal_eval(weights) if method == "perceptron" else (literal_eval(weights) * y) @ X
        assert literal_eval(margins.rstrip("|")) == tuple(y * (X @ w + int(b)))


def test_a_long_run_is_shortened():
    s = solve([10, 11], [-1, 1], "perceptron", order="cyclic")
    assert (len(s.answer["updates"]), s.answer["w"], s.answer["b"]) == (445, [2], -21)
    assert "445 in all" in s.markdown and len(s.markdown) < 4000


@pytest.mark.parametrize("method", ["margin", "smo"])
@pytest.mark.parametrize(
    ("data", "C", "alpha", "w", "b"),
    [
        (BOOK, None, "1/4 0 1/4", "1/2 1/2", "-2"),
        (BOOK, "∞", "1/4 0 1/4", "1/2 1/2", "-2"),
        (BOOK, 0.1, "1/10 0 1/10", "1/5 1/5", "-3/10"),
        (([2, 4], [-1, 1]), 10, "1/2 1/2", "1", "-3"),
        (([0, 1, 3], [-1, -1, 1]), 0.1, "0 1/10 1/10", "1/5", "-11/10"),
        (([(10**6, 0), (10**6, 2)], [-1, 1]), 1, "1/2 1/2", "0 1", "-1"),
    ],
)
def test_known_machines(method, data, C, alpha, w, b):
    answer = solve(*data, method, C=C).answer
    assert [" ".join(map(str, answer[key])) for key in ("alpha", "w")] == [alpha, w]
    assert answer["b"] == F(b)


def test_exercise_7_2():
    hard, soft = solve(*FIVE, "margin").answer, solve(*FIVE, "margin", C=1).answer
    assert (hard["alpha"], hard["w"], hard["b"]) == ([F(1, 2), 0, 2, 0, F(5, 2)], [-1, 2], -2)
    assert hard["support"] == [0, 2, 4]
    assert (soft["alpha"], soft["b"]) == ([F(5, 9), 0, F(8, 9), F(4, 9), 1], -1)


def test_what_is_not_unique_is_said():
    assert "not unique" not in solve(*BOOK, "margin").markdown
    loose = solve(*BOOK, "margin", C=0.1)
    assert loose.answer["b_range"] == [F(-2, 5), F(-1, 5)] and "$b$ is not unique" in loose.markdown
    for X, y in (SQUARE, ([0, 2, 2], [-1, 1, 1])):
        for method in ("margin", "smo"):
            assert r"$\alpha$ is not unique" in solve(X, y, method).markdown
    # A third point on a margin boundary, which can take no weight all the same.
    assert solve([(3, 3), (4, 2), (1, 1)], [1, 1, -1], "margin").answer["alpha_unique"]


def assert_optimal(K, y, C, alpha, b):
    margins = y * (K @ (alpha * y) + b)
    assert alpha @ y == 0 and all(type(a) is F and 0 <= a <= C for a in alpha)
    assert all(
        (a == C or m >= 1) and (a == 0 or m <= 1) for a, m in zip(alpha, margins, strict=True)
    )


@pytest.mark.parametrize("with_floats", [True, False])
def test_the_margin_meets_the_kkt_conditions_exactly(with_floats, monkeypatch):
    if not with_floats:
        monkeypatch.setattr(optimum, "dual_qp", lambda K, y, C: np.zeros(len(y)))
    for X, y, rng in small_sets(150, with_floats):
        C, degree = rng.choice((inf, F(1, 10), 1, 5)), rng.choice((None, None, 2))
        kernel = {"kernel": "poly", "degree": degree} if degree else {}
        K = (X @ X.T + 1) ** 2 if degree else X @ X.T
        try:
            s = solve(X, y, "margin", C=C, **kernel)
        except NotSeparableError:
            assert inf == C and not is_separable(K.astype(float), y)
            continue
        for b in s.answer["b_range"]:
            assert_optimal(K, y, C, np.array(s.answer["alpha"]), b)
        if s.other_alpha is not None:
            assert list(s.other_alpha) != s.answer["alpha"]
            assert_optimal(K, y, C, s.other_alpha, s.answer["b"])


def test_alpha_is_unique_exactly_when_a_linear_programme_says_so():
    from scipy.optimize import linprog

    seen = set()
    for X, y, _ in small_sets(60, "unique", most=6):
        answer = solve(X, y, "margin", C=1).answer
        A = np.c_[y[:, None] * X, y, np.ones(len(y))].T.astype(float)  # the same w, Σαy and Σα
        alpha, c = np.array(answer["alpha"], dtype=float), np.sqrt([2, 3, 5, 7, 11, 13])[: len(y)]
        ends = [linprog(sign * c, A_eq=A, b_eq=A @ alpha, bounds=(0, 1)).fun for sign in (1, -1)]
        assert answer["alpha_unique"] == (abs(sum(ends)) < 1e-7)
        seen.add(answer["alpha_unique"])
    assert seen == {True, False}


def test_the_estimators_agree():
    for X, y, rng in small_sets(40, "estimators"):
        Z, lam = X.astype(float), rng.choice((0, 0.25, 0.5, 1))
        w = np.array(solve(X, y, "margin", C=1).answer["w"], dtype=float)
        assert np.allclose(w, SVC(kernel="linear", tol=1e-9).fit(Z, y).coef_[0], atol=1e-4)
        if is_separable(Z, y):
            assert solve(X, y, "dual").answer["w"] == list(Perceptron().fit(Z, y).coef_[0])
        selector = BoundarySelector(lam, kernel="linear", rule="centres").fit(Z, y)
        kept = solve(X, y, "preselect", lam=lam).answer["kept"]
        if selector.mask_[y > 0].sum() > 1 < selector.mask_[y < 0].sum():  # else floats break a tie
            assert kept == np.flatnonzero(selector.mask_).tolist()
        if (Z[y > 0].mean(axis=0) != Z[y < 0].mean(axis=0)).any():
            s = solve(X, y, "fisher")
            if not s.flat:
                w = s.w.astype(float)
                assert np.allclose(w / np.linalg.norm(w), FisherProjection().fit(Z, y).direction_)


def test_smo_follows_lesson_07s_run():
    X, y = [(1, 1), (1, 2), (3, 3), (1, 4)], [1, 1, -1, -1]
    first = solve(X, y, "smo", C=1, pairs=[(0, 2)])
    assert (first.answer["alpha"], first.answer["b"]) == ([F(1, 4), 0, F(1, 4), 0], 2)
    assert "not yet the optimum" in first.markdown and not first.answer["converged"]
    whole = solve(X, y, "smo", C=1, pairs=[(0, 2), (1, 3)], steps=50).answer
    assert whole["pairs"][:2] == [(0, 2), (1, 3)]
    assert len(solve(*FIVE, "smo", steps=3).answer["pairs"]) == 3


def test_smo_stops_where_a_hand_would():
    for X, y, _ in small_sets(40, "smo"):
        answer = solve(X, y, "smo", C=1).answer
        assert len(answer["pairs"]) <= 6 and max(a.denominator for a in answer["alpha"]) <= 1000
        if answer["converged"]:
            assert_optimal(X @ X.T, y, 1, np.array(answer["alpha"]), answer["b"])


def test_smo_stops_before_its_fractions_are_too_long_to_print():
    X = [(10**11 + k**9, 7**k) for k in range(8)]
    s = solve(X, [1, -1] * 4, "smo", C=1, kernel="poly", degree=6, steps=50)
    assert len(s.answer["pairs"]) < 50 and "denominators are too large" in s.markdown


def test_fisher_uses_scatter_and_survives_a_singular_one():
    answer = solve([(0, 0), (2, 0), (4, 0), (5, 2), (5, 4)], [-1, -1, -1, 1, 1], "fisher").answer
    assert (answer["S_w"], answer["w"]) == ([[8, 0], [0, 2]], [F(3, 8), F(3, 2)])
    assert answer["threshold"] == F(57, 16)
    perfect = solve([(0, 0), (0, 2), (3, 1), (3, 3)], [-1, -1, 1, 1], "fisher")
    assert perfect.answer["w"] == [3, 0] and "no inverse" in perfect.markdown
    in_line = solve([(0, 0), (1, 1), (3, 3), (4, 4)], [-1, -1, 1, 1], "fisher")
    assert in_line.answer["w"] == [F(3, 2), F(3, 2)] and "not unique" in in_line.markdown


def test_preselection_by_both_rules():
    X, y = [-4, -1, 2, 3, 6, 8, 12, 14], [-1] * 4 + [1] * 4
    centres = solve(X, y, "preselect", lam=0.5).answer
    assert (centres["band"], centres["kept"]) == ([F(3, 20), F(4, 5)], [2, 3, 4, 5])
    assert solve(X, y, "preselect", lam=0.5, rule="fisher").answer["kept"] == [3, 4]
    assert solve(*XOR, "preselect").answer["kept"] == [0, 1, 2, 3]


def table_of(solution):
    """The cells of the last table, below its heading."""
    rows = solution.markdown.rpartition(":-: |\n")[2].partition("\n\n")[0]
    return [row.strip("| ").split(" | ") for row in rows.splitlines()]


@pytest.mark.parametrize(
    ("language", "agree", "differ"), [("en", "agree", "differ"), ("zh", "同类", "异类")]
)
def test_smo_says_rightly_whether_a_pairs_labels_agree(language, agree, differ):
    set_language(language)
    markdown = solve(*FIVE, "smo", C=1, pairs=[(0, 3), (0, 1)]).markdown
    assert re.findall(f"{agree}|{differ}", markdown) == [differ, agree]


def test_fishers_table_judges_each_point():
    # The centres are 2 and 6, so the cut is at 4.
    s = solve([0, 1, 5, 3, 4, 11], [-1, -1, -1, 1, 1, 1], "fisher")
    outcomes = ["right", "right", "wrong", "wrong", "on the cut", "right"]
    assert [row[2:] for row in table_of(s)] == [*map(list, zip("111222", outcomes, strict=True))]


def test_preselections_table_gives_each_points_fate():
    s = solve([-4, -1, 2, 3, 6, 8, 12, 14], [-1] * 4 + [1] * 4, "preselect")
    assert [row[2] for row in table_of(s)] == ["dropped"] * 2 + ["kept"] * 4 + ["dropped"] * 2
    assert "leave a gap" in s.markdown and "overlap" not in s.markdown
    assert "just touch" in solve([0, 2, 2, 4], [-1, -1, 1, 1], "preselect").markdown
    assert "overlap" in solve([0, 6, 4, 10, -3, 13], [-1, -1, 1, 1, -1, 1], "preselect").markdown


def test_the_margin_gives_a_misclassified_point_its_slack_and_sorts_the_points():
    s = solve([-2, -2, 2, -1, 9], [-1, -1, 1, 1, 1], "margin", C="1/4")
    margins = s.y * (s.X @ np.array(s.answer["w"]) + s.answer["b"])
    assert s.answer["slack"] == [max(0, 1 - margin) for margin in margins] and min(margins) < 0
    listed = re.findall(r"(?m)^- .*\(\$(.*?)\$\): (.*)", solve(*FIVE, "margin", C=1).markdown)
    assert {kind: re.findall(r"\d", points) for kind, points in listed} == {
        r"0<\alpha_i<C": ["1", "3", "4"], r"\alpha_i=C": ["5"], r"\alpha_i=0": ["2"],
    }  # fmt: skip


def test_a_number_may_be_written_in_any_way():
    ways = (
        ["1/3", "１／３", " 1 / 3 ", 1 / 3, F(1, 3)],
        ["0.1", 0.1, np.float32(0.1), Decimal("0.1"), "0。1"],
    )
    for third, tenth in zip(*ways, strict=True):
        answer = solve([(third, tenth)], ["+1"], "perceptron").answer
        assert answer["w"] == [F(1, 3), F(1, 10)] and type(answer["b"]) is F
    assert solve(np.array([[20, 10]], dtype=np.uint8), [1], "dual").answer["gram"] == [[500]]


@pytest.mark.parametrize("method", ["perceptron", "dual", "margin", "smo"])
def test_inseparable_points_are_named(method):
    with pytest.raises(NotSeparableError, match="positive x₃, x₄ meets .* negative x₁, x₂"):
        solve(*XOR, method)


@pytest.mark.parametrize(
    ("X", "y", "method", "settings", "cause"),
    [
        (*BOOK, "svm", {}, "method must be one of"),
        (*BOOK, "fisher", {"C": 1}, "no setting C"),
        (*BOOK, "dual", {"b0": 1}, "no setting b0"),
        (np.zeros((10**5, 2)), np.ones(10**5), "margin", {}, "at most 12 points; got 100000"),
        ([(1, 2), (3,)], [1, -1], "margin", {}, "same number of coordinates"),
        ([], [], "margin", {}, "list of points"),
        ([(1, "a"), (3, 4)], [1, -1], "margin", {}, "'a', which is no number"),
        ([(1, np.nan), (3, 4)], [1, -1], "margin", {}, "no number"),
        ([(1, "1/0"), (3, 4)], [1, -1], "margin", {}, "no number"),
        ([(1, 1e200), (3, 4)], [1, -1], "margin", {}, "digits"),
        (BOOK[0], [1, 1, 0], "perceptron", {}, "y holds 0, 1"),
        (BOOK[0], [1, -1], "perceptron", {}, "each of the 3 points"),
        (BOOK[0], [1, 1, 1], "margin", {}, "one class"),
        (*BOOK, "margin", {"C": 0}, "C must be positive"),
        (*BOOK, "margin", {"kernel": "rbf"}, "kernel must be one of"),
        (*BOOK, "margin", {"degree": 2}, "needs kernel"),
        (*BOOK, "perceptron", {"eta": 2}, "eta must be"),
        (*BOOK, "perceptron", {"w0": (1, 2, 3)}, "w0 must be 2 numbers"),
        (*BOOK, "perceptron", {"order": [0, 1]}, "row 1 .* not misclassified"),
        (*BOOK, "dual", {"order": [3]}, "counted from 0"),
        (*BOOK, "smo", {"pairs": [(1, 1)]}, "two different rows"),
        (*BOOK, "smo", {"steps": 1000}, "from 1 to 50"),
        (*BOOK, "preselect", {"lam": 2}, "lam must be"),
        (*BOOK, "dual", {"max_updates": 6}, "separable, but need over 6 updates"),
        (*XOR, "dual", {"max_updates": 6}, "not linearly separable"),
        (*XOR, "fisher", {}, "same centre"),
        ([1000, 1001], [-1, 1], "perceptron", {}, "separable, but need over 10,000"),
    ],
)
def test_a_refusal_names_its_cause(X, y, method, settings, cause):
    with pytest.raises(ValueError, match=cause):
        solve(X, y, method, **settings)


def settings_for(method, rng, d):
    kernel = rng.choice(({}, {}, {"kernel": "poly", "degree": rng.choice((2, 3))}))
    run = {"eta": rng.choice((1, "1/2")), "order": rng.choice(("first", "cyclic", "random"))}
    svm = {"C": rng.choice((None, "1/10", 1, 3))} | kernel
    return {
        "perceptron": run | rng.choice(({}, {"w0": [-1] * d, "b0": "1/3"})),
        "dual": run,
        "margin": rng.choice((svm, svm, svm, {"form": "primal"})),
        "smo": svm | rng.choice(({}, {}, {"pairs": [(0, 1), (1, 0)], "steps": 4})),
        "fisher": {},
        "preselect": {"lam": rng.choice((0, "1/3", 1)), "rule": rng.choice(("centres", "fisher"))},
    }[method]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_every_printed_relation_is_true(method, proofread):
    checked = 0
    for k, (X, y, rng) in enumerate(small_sets(50, method, most=6)):
        set_language(("zh", "en")[k % 2])
        try:
            s = solve(X, y, method, **settings_for(method, rng, X.shape[1]))
        except ValueError as error:
            assert isinstance(error, NotSeparableError) or "J = 0" in str(error)
            continue
        reader = proofread(s)
        checked += reader.checked
        if s.answer.get("converged") is False:  # then the optimum is given, for comparison
            best = (reader.known[name + r"^{\star}"] for name in (r"\alpha", "b"))
            assert_optimal(reader.K, y, s.C, *best)
        for key, name in (("w", "w"), ("b", "b"), ("alpha", r"\alpha"), ("threshold", "c_0")):
            if key in s.answer and name in reader.known:
                assert np.all(reader.known[name] == np.array(s.answer[key]))
    assert checked > 300


@pytest.mark.parametrize("method", METHODS)
def test_both_languages_print_the_same_figures_and_count_their_steps(method):
    def figures(markdown):
        """Formulas, but for lone symbols, and numbers, but for those that one language spells."""
        found = re.findall(r"\$\$.+?\$\$|\$.+?\$|[1-9]\d*", markdown.replace("2×2", ""))
        return sorted(figure for figure in found if re.search(r"[\d=<>]", figure))

    for X, y, rng in small_sets(12, method, most=6):
        try:
            settings, pages = settings_for(method, rng, X.shape[1]), []
            for language in "zh", "en":
                set_language(language)
                pages.append((s := solve(X, y, method, **settings)).markdown)
        except ValueError as error:
            assert isinstance(error, NotSeparableError) or "J = 0" in str(error)
            continue
        assert figures(pages[0]) == figures(pages[1])
        count = len(s.answer.get("updates", s.answer.get("pairs", [])))
        numbers = re.findall(r"(?:Update|Step) (-?\d+)", pages[1])
        assert list(map(int, numbers)) == list(range(1, (count if count <= 12 else 4) + 1))


@pytest.mark.parametrize("order", ["first", "cyclic", "random"])
def test_the_dual_run_is_the_primal_run(order):
    primal, dual = (solve(*FIVE, method, order=order).answer for method in ("perceptron", "dual"))
    assert primal.items() <= dual.items()


def test_smo_names_a_rule_only_if_it_chose_a_pair():
    assert "chosen" not in solve(*FIVE, "smo", pairs=[(0, 3)]).markdown
    assert "After those: Pairs are" in solve(*FIVE, "smo", pairs=[(0, 3)], steps=2).markdown


@pytest.mark.parametrize(
    ("method", "true", "false"),
    [
        ("perceptron", r"(3,3)-(1,1)", r"(3,3)+(1,1)"),
        ("dual", r"\times 18", r"\times 19"),
        ("margin", r"18\alpha_{1}-6", r"18\alpha_{1}-7"),
        ("margin", r"9\alpha_{1}^2", r"8\alpha_{1}^2"),
        ("smo", "-2K_{13}", "-K_{13}"),
        ("preselect", r"t_{2}>", r"t_{2}<"),
    ],
)
def test_the_proofreader_catches_a_misprint(method, true, false, proofread):
    s = solve(*BOOK, method)
    assert true in s.markdown
    with pytest.raises(AssertionError):
        proofread(s, s.markdown.replace(true, false))


def test_close_points_far_from_the_origin_stay_exact(proofread):
    s = solve([10**6, "1000000.004"], [1, -1], "smo")
    assert s.answer["alpha"] == [125_000, 125_000] and proofread(s).checked
