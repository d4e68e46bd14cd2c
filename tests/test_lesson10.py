"""The numbers and claims in lesson 10's prose, against libsvm and the QP."""

import numpy as np
import pytest
from sklearn.svm import SVC

from lessons_lib import IncrementalSVM, datasets
from lessons_lib.exercises import check
from lessons_lib.fp_isvm import repair_steps, trainer
from lessons_lib.incremental.paper import absorb
from lessons_lib.svm.qp import dual_qp
from lessons_lib.views import lesson10 as show

FIVE = np.array([[0, 1], [0, -1], [4, 2], [4, 1], [4, 5]]), np.array([1, -1, 1, -1, 1])
FOUR = np.array([[0, 0], [2, 0], [3, 4], [2, 4]]), np.array([-1, 1, 1, -1])
SETTINGS = {"C": 10, "gamma": 1, "tol": 1e-6}


def line(model):
    return pytest.approx([*model.coef_[0], model.intercept_[0]], abs=1e-5)


def libsvm(X, y, rows=slice(None)):
    return SVC(C=100, kernel="linear", tol=1e-9).fit(X[rows], y[rows])


def alpha(X, y, rows):
    return pytest.approx(dual_qp(X[rows] @ X[rows].T, y[rows]), abs=1e-5)


def streamed(X, y, batches, exact):
    model = IncrementalSVM(
        C=100, kernel="linear", tol=1e-9, exact=exact, preselect=lambda X, y: y != 0
    )
    for rows in batches:
        model.partial_fit(X[rows], y[rows])
    return model


def captions(demo, **indices):
    for name, index in indices.items():
        demo.choose(name, index)
    return [demo.animation.scene(k).caption for k in range(demo.animation.count)]


def test_five_points_by_hand():
    X, y = FIVE
    M0, M1 = libsvm(X, y, [0, 1, 2]), libsvm(X, y, [3, 4])
    assert (line(M0), line(M1)) == ([0, 1, 0], [0, 0.5, -1.5])
    assert y[3:] * M0.decision_function(X[3:]) == pytest.approx([-1, 5])
    assert y[:3] * M1.decision_function(X[:3]) == pytest.approx([-1, 2, -0.5])
    together = streamed(X, y, [[0, 1, 2], [3, 4]], exact=False)
    assert line(together) == line(libsvm(X, y)).expected
    assert line(together) == [-0.5, 2, -1]
    assert together.history_[1].readmitted.tolist() == [2]
    assert sorted(libsvm(X, y).support_) == [0, 2, 3]
    apart = streamed(X, y, [[0, 1, 2], [3], [4]], exact=False)
    assert line(apart) == line(libsvm(X, y, [0, 1, 3])).expected
    assert line(apart) == [-0.5, 1, 0]


def test_the_repair_by_hand():
    X, y = FIVE
    train = trainer(X, y, C=100)
    first, last = repair_steps(X, y, np.arange(5), train(np.array([0, 1, 3])), train)
    assert (first.f(X[[2, 4]]), last.f(X[[2, 4]])) == (pytest.approx([0, 3]), pytest.approx([1, 7]))
    assert line(libsvm(X, y)) == [*last.f.w, last.f.b] and 4 not in last.T


def test_the_widget_takes_those_steps_and_follows_an_edit():
    demo = show.five_steps(absorb)
    together, apart = captions(demo), captions(demo, arrivals=1)
    assert "E₁ = {x₄}" in together[2] and "E₀ = {x₁, x₃}" in together[3]
    assert together[-1].endswith("w = (−0.5, 2),  b = −1\nFull retraining agrees.")
    assert "w = (−0.5, 1),  b = 0\nBut full" in apart[-1]

    def without_E0(X, y, M0, T1, train):
        return train(np.r_[M0.V, T1]), T1[:0]

    assert "w = (−0.5, 1),  b = 0\nBut full" in captions(show.five_steps(without_E0))[-1]


def test_the_line_moves_exactly_when_the_new_point_enters_the_margin():
    demo = show.new_point()
    for index, height in enumerate(demo.choices["height"].values):
        (told,) = captions(demo, height=index)
        assert ("unchanged" in told) == ("KKT holds" in told) == (height <= -1)
        assert ("Classified right" in told) == (-1 < height < 0)
    assert line(libsvm(np.r_[FIVE[0][:3], [[4, -0.5]]], FIVE[1][:4])) == [-1 / 8, 1, 0]


@pytest.mark.parametrize(
    ("name", "lam", "told"),
    [
        (0, 2, ["19 stored", "97.4%, against retraining's 98.0%"]),
        (0, 4, ["28 stored", " 0 lost"]),
        (
            1,
            2,
            ["17 support vectors, 13 lost", "70.6%, against retraining's 98.8%", "x₂:  ① dropped"],
        ),
        (1, 4, ["84.0%, against"]),
        (2, 2, ["98.5%, against"]),
    ],
)
def test_what_discarding_costs(paper_demo, name, lam, told):
    last = captions(paper_demo, name=name, lam=lam)[-1]
    assert all(part in last for part in told), last


@pytest.fixture(scope="module")
def paper_demo():
    return show.batches(IncrementalSVM(exact=False, **SETTINGS))


def test_our_rule_comes_close_on_the_moons_and_is_named_apart():
    model = IncrementalSVM(exact=False, rule="kernel_fisher", **SETTINGS)
    scene = show.batches(model, start="moons").scene
    assert scene.panels[0].title == "FP-ISVM (our rule)"
    assert "26 stored. Of retraining's 17 support vectors, 4 lost" in scene.caption
    assert "98.7%, against retraining's 98.8%" in scene.caption


def test_the_four_fates_of_a_point_differ_by_shape(paper_demo):
    marks = {mark.label: mark for mark in paper_demo.scene.panels[0].marks}
    fates = [marks[name] for name in ("new", "preselected", "dropped", "readmitted")]
    assert len({mark.shape for mark in fates}) == len({mark.colour for mark in fates}) == 4


def test_the_moons_against_libsvm():
    (X, y), test = datasets.moons(160), datasets.moons(1000, random_state=1)
    full, paper = SVC(**SETTINGS).fit(X, y), IncrementalSVM(exact=False, **SETTINGS)
    wrong_and_dropped = 0
    for k, rows in enumerate(np.split(np.arange(160), 4)):
        wrong = rows[paper.predict(X[rows]) != y[rows]] if k else []
        record = paper.partial_fit(X[rows], y[rows]).history_[-1]
        wrong_and_dropped += len(set(wrong) - set(record.preselected))
    assert wrong_and_dropped
    assert (len(full.support_), full.score(*test)) == (17, 0.988)
    assert len(set(full.support_) - set(record.stored)) == 13
    kept = SVC(**SETTINGS).fit(X[record.stored], y[record.stored])
    assert kept.score(*test) == 0.706
    # x₂ is a support vector from the second batch on
    supports = [SVC(**SETTINGS).fit(X[:n], y[:n]).support_ for n in (40, 80, 120, 160)]
    assert [1 in support for support in supports] == [False, True, True, True]


def test_the_exact_method_agrees_whatever_lambda_and_the_order():
    model = IncrementalSVM(**SETTINGS)
    demo = show.batches(model, start="moons")
    story = "x₂:  ① set aside → ② readmitted → ③ support vector → ④ support vector"
    assert demo.scene.caption.endswith(story)
    for name in range(3):
        for lam in range(5):
            for told in captions(demo, name=name, lam=lam)[2::3]:
                assert " 0 lost" in told and "under 0.001" in told
    shuffled = show.orders(model).scene
    assert "always 98.8%" in shuffled.caption
    lengths = [
        {round(np.nansum(np.hypot(*np.diff(mark.xy, axis=0).T)), 2) for mark in panel.marks[2:]}
        for panel in shuffled.panels
    ]
    assert len(lengths[0]) == 8 and np.ptp(list(lengths[1])) < 0.011


def test_exercises():
    points = np.array([[3, 3], [2, 1.5], [1, 1], [2, 2], [0, 1], [1, 1.5]])
    margins = [1, 1, -1, -1, -1, 1] * (points.sum(axis=1) - 3)
    assert margins.tolist() == [3, 0.5, 1, -1, 2, -0.5]
    assert check("10a", np.flatnonzero(margins < 1) + 1).passed
    X, y = FOUR
    assert line(libsvm(X, y, [0, 1, 2])) == [1, 0, -1]
    for name, exact in [("10b", False), ("10c", True)]:
        assert check(name, line(streamed(X, y, [[0, 1, 2], [3]], exact)).expected).passed
    assert alpha(X, y, [0, 1, 3]) == [1 / 2, 5 / 8, 1 / 8]
    assert alpha(X, y, [0, 1, 2, 3]) == [0, 1 / 8, 2, 17 / 8]
    assert line(libsvm(np.r_[X[:3], [[0.5, 1]]], y, [0, 1, 3])) == [1, -0.5, -1]


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("10a", [2, 4], "Right: 2, 4. Still to find: 1 more."),
        ("10a", [1, 2, 4, 6], "Right: 2, 4, 6. No violation: 1."),
        ("10a", [4, 6], "4 and 6 are right. These look like the misclassified"),
        ("10a", [0, 2], "from 1 to 6"),
        ("10b", ((4, -2), -4), "wrong scale"),
        ("10c", ((1, -0.25), -1.5), "wrong scale"),
        ("10b", ((-1, 0.5), 1), "point to the positive"),
        ("10c", ((-4, 1), 6), "point to the positive"),
        ("10b", ((1, 0.5), -1), "(2, 4) breaks its constraint: y(w·x + b) = −3,"),
        ("10b", ((1, -0.5), 1), "w is right"),
        ("10c", ((2, -1), -3), "(3, 4) breaks its constraint: y(w·x + b) = −1,"),
        ("10b", ((1, -1), -1), "a shorter w"),
        ("10c", ((4, -1), -6.5), "a shorter w"),
        ("10c", (2, -0.5), "Give 3 values"),
    ],
)
def test_any_wrong_answer_is_told_why(name, answer, told):
    verdict = check(name, answer)
    assert verdict.passed is False and told in verdict.message


def test_10d_passes_exactly_the_points_that_make_x3_a_support_vector():
    X, y = FOUR
    verdicts = set()
    for x4 in np.random.default_rng(0).uniform((-1, -3), (0.95, 6), (40, 2)):
        needed = 2 in libsvm(np.r_[X[:3], [x4]], y).support_
        assert check("10d", x4).passed == needed
        verdicts.add(needed)
    assert verdicts == {True, False}
