"""Questions: their size, their one right answer, their judging and their stored form."""

import hashlib
import json
import re
import unicodedata
from fractions import Fraction as F

import numpy as np
import pytest

from lessons_lib.language import set_language
from lessons_lib.worked import TOPICS, Question, question, solve
from lessons_lib.worked.mistakes import WORDS, mistake_name
from lessons_lib.worked.parts import Part


@pytest.fixture(scope="module")
def drawn():
    return {topic: [question(topic, seed) for seed in range(40)] for topic in TOPICS}


@pytest.fixture(autouse=True)
def english():
    set_language("en")
    yield
    set_language("en")


def typed(values):
    return {key: ", ".join(map(str, value)) for key, value in values.items()}


def right(q):
    return {part.key: part.shown for part in q.parts}


@pytest.mark.parametrize("topic", TOPICS)
def test_questions_are_hand_sized_and_alike(topic, drawn):
    shapes = {tuple((p.key, p.label, p.hint, p.marks) for p in q.parts) for q in drawn[topic]}
    assert len(shapes) == 1 and len({frozenset(q.X) for q in drawn[topic]}) >= 38
    for q in drawn[topic]:
        assert sum(part.marks for part in q.parts) == 10 and len(set(q.X)) == len(q.X) <= 6
        assert all(x.denominator == 1 and abs(x) <= 7 for point in q.X for x in point)
        assert all(x.denominator <= 25 and abs(x) < 100 for p in q.parts for x in p.value)
        answer = solve(q.X, q.y, q.method, **q.settings).answer
        assert answer == q.solution.answer and answer.get("alpha_unique", True)
        assert len(set(answer.get("b_range", [0]))) == 1
        assert len(answer.get("updates", "four")) in (4, 5)


@pytest.mark.parametrize("topic", TOPICS)
def test_their_workings_are_true(topic, drawn, proofread):
    assert all(proofread(q.solution).checked > 10 for q in drawn[topic][:8])


def test_a_seed_gives_the_same_question_everywhere(drawn):
    points = [(q.stored["X"], q.y, q.settings) for topic in sorted(TOPICS) for q in drawn[topic]]
    assert hashlib.sha256(json.dumps(points).encode()).hexdigest()[:12] == "6f2a250b1365"
    assert question("dual", np.int64(3)).X == drawn["dual"][3].X != question("dual", "0230117").X


@pytest.mark.parametrize("topic", TOPICS)
def test_right_answers_earn_everything_in_fractions_or_three_figures(topic, drawn):
    for q in drawn[topic]:
        rounded = {p.key: "，".join(f"{float(x):.3g}" for x in p.value) for p in q.parts}
        for answers in (right(q), rounded):
            assert (q.judge(answers).marks, q.judge(answers).mistakes) == (10, ())
        assert q.judge({}).marks == 0


def test_each_mistake_is_named_and_costs_only_its_parts(drawn):
    met = set()
    for q in (q for qs in drawn.values() for q in qs):
        for mistake, made in q.mistakes.items():
            judgement = q.judge(right(q) | typed(made))
            assert judgement.mistakes == (mistake,)
            assert judgement.marks == sum(p.marks for p in q.parts if p.key not in made)
            met.add(mistake)
    assert met == set(WORDS)


def stored_least(method, X, y, **settings):
    return Question({"method": method, "X": X, "y": y, "settings": settings, "answer": {}})


BOOK = [(3, 3), (4, 3), (1, 1)], [1, 1, -1]
# Step 1 gives α = (1/2, 0, 1/2) and b = -1. Then E₂ = 4, η = 4, and α₁ goes to 3/2 unclipped.
TWO_STEPS = [(1, 2), (1, 4), (1, 0)], [1, -1, -1], {"C": "1", "pairs": [[0, 2], [1, 0]]}
# A method, its points, labels and settings; then what each mistake gives for a part, on paper.
BY_HAND = [
    ("perceptron", *BOOK, {}, {
        "perceptron.bias_label": {"second": "2, 2, 2"},
        "perceptron.stopped_early": {"updates": "133313", "w": "2, 2", "b": "-2"},
        "points.from_zero": {"updates": "0222022"},
    }),
    ("perceptron", [(4, 3), (3, 4), (-1, 3), (0, 4)], [1, 1, -1, -1], {}, {
        "perceptron.strict": {"updates": "1, 3", "w": "5, 0"},
        "perceptron.no_bias": {"b": "0"},
    }),
    ("dual", *BOOK, {}, {
        "dual.signed_alpha": {"alpha": "2, 0, -5"},
        "gram.signed": {"gram": "18 21 -6 21 25 -7 -6 -7 2"},
        "w.no_labels": {"w": "11, 11"},
    }),
    ("margin", *BOOK, {"form": "primal"}, {"margin.unscaled": {"w": "1, 1", "b": "-4"}}),
    ("margin", [(1, 2), (2, 3), (3, 3), (2, 1), (3, 2)], [1, 1, 1, -1, -1], {}, {
        "margin.flipped": {"w": "1, -2", "b": "2"},
        "b.sign": {"w": "-1, 2", "b": "2"},
        "b.wrong_point": {"b": "-3"},
        "margin.nearest_pair": {"support": "3, 5", "alpha": "0 0 2 0 2", "w": "0, 2", "b": "-5"},
        "margin.half": {"alpha": "1/4 0 1 0 5/4", "w": "-1/2, 1"},
        "w.no_labels": {"w": "14, 12"},
    }),
    # α = (1, 0, 1/4, 3/4), w = (1/2, -1/2) and b = 1, so the margins are -1/2, 3/2, 1 and 1.
    ("margin", [(0, 3), (-2, 3), (-2, 2), (0, 4)], [1, -1, -1, -1], {"C": "1"}, {
        "b.wrong_point": {"b": "5/2", "slack": "0 1 3/2 3/2"},
        "soft.capped_as_free": {"free": "1, 3, 4"},
        "soft.negative_slack": {"slack": "3/2 -1/2 0 0"},
        "soft.slack_from_line": {"slack": "1/2 0 0 0"},
        "w.no_labels": {"w": "-1/2, 13/2"},
    }),
    # K is 9, 16 and 36, so α = 2/13 and b = 27/13. Both other points score -3.
    ("margin", [(1, -1), (1, -2), (0, -3), (-2, 3)], [1, -1, -1, -1], {"kernel": "poly"}, {
        "kernel.no_constant": {"kernel": "4, 9, 25", "alpha": "2/11 2/11 0 0", "b": "21/11"},
        "kernel.no_power": {"kernel": "3, 4, 6", "b": "3", "scores": "-3, 9"},
        "gram.signed": {"kernel": "9, -16, 36"},
        "b.sign": {"b": "-27/13", "scores": "-93/13 -93/13"},
        "score.no_bias": {"scores": "-66/13 -66/13"},
    }),
    ("smo", *TWO_STEPS, {
        "smo.no_clip": {"alpha": "3/2, 1, 1/2"},
        "smo.box": {"range": "0, 1"},
        "smo.other_range": {"range": "0, 1/2"},
        "smo.direction": {"unclipped": "-1/2"},
        "smo.no_label": {"errors": "3, 1", "unclipped": "1"},
        "score.no_bias": {"errors": "5, 1"},
        "smo.curvature": {"unclipped": "21/26"},
    }),
    ("fisher", [(0, 0), (2, 0), (4, 0), (5, 2), (5, 4)], [-1, -1, -1, 1, 1], {}, {
        "fisher.covariance": {"S_w": "8/3 0 0 1", "w": "9/8, 3"},
        "fisher.sample_covariance": {"S_w": "4 0 0 2", "w": "3/4, 3/2"},
        "classes.swapped": {"centres": "5 3 2 0", "w": "-3/8, -3/2"},
        "fisher.no_determinant": {"w": "6, 24"},
        "fisher.no_inverse": {"w": "24, 6"},
        "fisher.centres_line": {"w": "3, 3", "threshold": "15"},
    }),
    # The centres are 10 and 20, and the classes' edges 13 and 16.
    ("preselect", [(x,) for x in (6, 9, 12, 13, 16, 18, 22, 24)], [-1] * 4 + [1] * 4, {}, {
        "preselect.midpoint": {"band": "1/4, 3/4", "kept": "4, 5"},
        "preselect.no_lambda": {"band": "0.3, 0.6"},
        "classes.swapped": {"centres": "20, 10", "band": "0.2, 0.85"},
        "preselect.origin": {"positions": "0.6 0.9 1.2 1.3 1.6 1.8 2.2 2.4"},
        "preselect.dropped": {"kept": "1, 2, 7, 8"},
    }),
]  # fmt: skip


@pytest.mark.parametrize(("method", "X", "y", "settings", "mistakes"), BY_HAND)
def test_mistakes_made_by_hand(method, X, y, settings, mistakes):
    q = stored_least(method, X, y, **settings)
    for mistake, answers in mistakes.items():
        assert q.judge(answers).mistakes == (mistake,)


def test_no_mistake_lacks_an_example_by_hand(drawn):
    assert {id for *_, mistakes in BY_HAND for id in mistakes} == set(WORDS) - {"perceptron.cyclic"}
    misled = [
        q for q in drawn["perceptron"] if "updates" in q.mistakes.get("perceptron.cyclic", {})
    ]
    for q in misled:
        rows = solve(q.X, q.y, "perceptron", order="cyclic").answer["updates"]
        assert q.mistakes["perceptron.cyclic"]["updates"] == tuple(row + 1 for row in rows)
    assert misled


def test_right_answers_made_by_hand():
    book = stored_least("perceptron", *BOOK)
    answers = {"second": "2, 2, 0", "updates": "1333133", "w": "1 1", "b": "-3"}
    assert book.judge(answers).marks == 10 and book.judge(answers | {"w": "9, 9"}).mistakes == ()
    X, y, settings = TWO_STEPS
    assert right(stored_least("smo", X, y, **settings)) == {
        "first": "1/2, 0, 1/2, −1", "errors": "4, 0", "range": "1/2, 1", "unclipped": "3/2",
        "alpha": "1, 1/2, 1/2", "b": "−1",
    }  # fmt: skip


@pytest.mark.parametrize(("language", "negative"), [("zh", "负实例点"), ("en", "Negative points")])
def test_a_prompt_says_what_its_answer_was_worked_from(language, negative, drawn):
    set_language(language)
    for q in (q for qs in drawn.values() for q in qs[:8]):
        text = unicodedata.normalize("NFKC", str(q)).replace("−", "-")
        points = list(re.finditer(r"x(\d) = \((-?\d), (-?\d)\)", text))
        read = {int(p[1]): ((int(p[2]), int(p[3])), negative in text[: p.start()]) for p in points}
        assert read == {i + 1: (x, q.y[i] < 0) for i, x in enumerate(q.X)}
        for key, name in ("C", "C"), ("lam", "λ"), ("eta", "η"):
            assert key not in q.settings or re.search(f"{name} = {q.settings[key]}(?![/0-9])", text)
        if q.method == "smo":
            (a, b), (c, d) = q.settings["pairs"]
            assert [int(k) - 1 for k in re.findall(r"α(\d)", text)][:5] == [a, b, c, d, d]


PAIR = Part("w", "numbers", 1, value=(F(1, 3), F(-2)))
SEQUENCE = Part("updates", "sequence", 1, value=(F(1), F(3), F(3)))
LARGE = Part("b", "number", 1, value=(F(121, 3),))
SET = Part("support", "set", 1, value=(F(1), F(3)))


@pytest.mark.parametrize(
    ("part", "outcome", "texts"),
    [
        (
            PAIR,
            "right",
            [
                "1/3, -2",
                "1/3, ——2",
                "1/3，负2",
                "1/3，一2",
                "(1/3,-2)t",
                "（１／３，－２）",
                "0.333 −2",
                "0。333；-2。",
                "w = (1 / 3, - 2)^T",
            ],
        ),
        (
            PAIR,
            "right",
            ["w1=2/6, w2=-2.0", "[.3333, -(2)]", "⅓、-2", "1/3\n4/-2", "0.333, -1.999"],
        ),
        (PAIR, "wrong", ["-2, 1/3", "0.33, -2", "0.3, -2", "1/3, 2", "100/301, -2", "1/3, -1.98"]),
        (PAIR, "right", ["K(x1, x1)=1/3, K(x₁,x₂)＝-2", "w：1/3和-2", "≈0.333, -2", "(1/3|-2)'"]),
        (PAIR, "wrong", ["333/1000, -2", "1/3, -201/100"]),  # a fraction is not a rounding
        (Part("b", "number", 1, value=(F(1, 18),)), "right", ["0.055", "0.056", "0.0556"]),
        (Part("b", "number", 1, value=(F(0),)), "wrong", ["0.001", "1/5000"]),
        (Part("b", "number", 1, value=(F("1.005"),)), "right", ["1.00", "1.01"]),
        (Part("b", "number", 1, value=(F("1.0051"),)), "wrong", ["1.00"]),
        (PAIR, "blank", ["", " \n", "　"]),
        (
            PAIR,
            "unreadable",
            ["1/3", "1/3, -2, 0", "1/0, 1", "9**9**9, 1", "1e999999, 1", "1" * 9999],
        ),
        (
            PAIR,
            "unreadable",
            ["-(1/3, 2)", "1⅓, -2", "3², 1", "1-2", "__import__('os')", "nan, inf"],
        ),
        (
            SEQUENCE,
            "right",
            ["1,3,3", "133", "x1, x3, x3", "x₁→x₃→x₃", "１、３、３", "X_1 -> X_3 -> X_3"],
        ),
        (LARGE, "right", ["40.3", "40.33", "40.333"]),
        (LARGE, "wrong", ["40", "40.2", "40.4", "40.5"]),
        (SEQUENCE, "wrong", ["3,1,3", "1,3", "1,3,3,3"]),
        (SET, "right", ["3, 1", "{x1, x3}", "x₁和x₃", "(1, 3)", "(1)(3)"]),
        (
            SET,
            "unreadable",
            ["(3, 3), (1, 1)", "（4，2）（0，3）", "x1 = (1, 3)", "x1(4,2), x3(0,3)"],
        ),
        (SET, "wrong", ["1", "1,2,3"]),
        (SET, "unreadable", ["none", "1.3", "-1, 3", "1/3"]),
    ],
)
def test_typed_text(part, outcome, texts):
    assert {text: part.judge(text) for text in texts} == dict.fromkeys(texts, outcome)


# How she may name a part's numbers. {0} is the first of them.
NAMED = {
    "second": "b={2}, w=({0}, {1})",
    "w": "w^(2) = {1}; w^(1) = {0}",
    "first": "b：{3}，a3＝{2}，α₁={0}，alpha_2*={1}",
    "kernel": "K(x2, x2)={2}, K11={0}, k(x₁,x₂)={1}",
    "scores": "g(x4)={1}和g(x3)={0}",
    "centres": "m2=({2}, {3})^T, m1=({0}, {1})^T",
    "range": "H={1}, L={0}",
}
NUMBERED = {"alpha": "α", "slack": "xi", "positions": "t"}


@pytest.mark.parametrize("topic", TOPICS)
def test_named_values_are_read_by_their_names(topic, drawn):
    for part in (part for q in drawn[topic][:8] for part in q.parts):
        if part.key in NAMED | NUMBERED:
            last_first = reversed(range(len(part.value)))
            form = ", ".join(f"{NUMBERED.get(part.key)}{k + 1}={{{k}}}" for k in last_first)
            for value in part.value, part.value[::-1]:
                text = NAMED.get(part.key, form).format(*value)
                assert part.read(text) == list(value), text
                assert part.judge(text) == ("right" if value == part.value else "wrong")


def test_names_that_fix_no_order_are_never_marked_wrong():
    X, y, settings = TWO_STEPS
    first, errors, *_ = stored_least("smo", X, y, **settings).parts
    assert errors.judge("E2=4, E1=0") == errors.judge("E = (4, 0)") == "right"
    assert errors.judge("E1=0, E2=4") == "unreadable" and errors.judge("E = (0, 4)") == "wrong"
    for text in "b=-1, 1/2, 0, 1/2", "α1=0, α1=1/2, α3=1/2, b=-1", "b=-1, α=(1/2, 0)":
        assert first.judge(text) == "unreadable"
    assert SEQUENCE.judge("second: x3, first: x1, third: x3") == "unreadable"


@pytest.mark.parametrize("topic", TOPICS)
def test_a_stored_question_comes_back_whole(topic, drawn):
    for q in drawn[topic][:5]:
        data = json.loads(json.dumps(q.stored))
        least = {key: data[key] for key in ("method", "X", "y", "settings", "answer")}
        assert Question(data).stored == q.stored == Question(least).stored
        assert Question(data).prompt == q.prompt


def test_marking_follows_the_stored_values():
    data = question("perceptron", 0).stored
    data["parts"] = [{"key": "retired", "kind": "number", "marks": 7, "value": ["5/2"]}]
    data["mistakes"] = {"a.later.name": {"retired": ["1"]}}
    q = Question(data)
    assert q.judge({"retired": "2.5"}).marks == 7
    assert [mistake_name(id) for id in q.judge({"retired": "1"}).mistakes] == ["a.later.name"]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_plain_prompts_hold_no_markup(language, drawn):
    set_language(language)
    for q in (qs[0] for qs in drawn.values()):
        assert not set(str(q)) & set("$\\{}^") and "x₁ = (" in str(q)
        assert ("实例" in q.prompt) == (language == "zh")


def test_in_a_lesson():
    q = question("margin", 0)
    assert all(f"`{part.key}`" in q._repr_markdown_() for part in q.parts)
    assert "`alpha`: α, one for each point; 4 numbers" in q._repr_markdown_()
    assert q.check().passed is q.check(w="", b=..., alpha=None).passed is None
    as_python = {part.key: np.array(part.value, dtype=float) for part in q.parts}
    assert q.check(**right(q)).passed and q.check(**as_python).passed
    partly = q.check(w=q.solution.answer["w"], b=-q.solution.answer["b"], alpha="?")
    assert partly.passed is False
    for line in ("✓ w: correct", "✗ b: not yet", "not understood; give 4 numbers", "b = y − Σ"):
        assert line in repr(partly)
    shown, folded = partly._repr_markdown_().split("<details>")
    assert "KKT" in folded and "KKT" not in shown and "#" not in folded
    with pytest.raises(ValueError, match='support=""'):
        q.check(updates="1")
