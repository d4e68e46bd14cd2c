"""The numbers in lesson 09's prose."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from lessons_lib import BoundarySelector, datasets
from lessons_lib.boundary import (
    Projection,
    centre_distances,
    centres_band,
    class_edges,
    fisher_band,
    landmarks,
    project,
    triangle,
)
from lessons_lib.exercises import check
from lessons_lib.exercises.lesson09 import positions
from lessons_lib.kernels import Kernel
from lessons_lib.views import lesson09 as show
from lessons_lib.views.lesson09.study import EXAMPLES, Study
from lessons_lib.views.lesson09.triangles import TWELVE

EIGHT = np.array([[-5], [0], [2], [3], [6], [8], [10], [16]]), np.repeat([-1, 1], 4)


def by_libsvm(example, lam, rule="centres"):
    """Who is kept, who is a support vector, and the test accuracy from the kept and from all."""
    make, sigma = EXAMPLES[example]
    (X, y), test, gamma = make(300), make(2000, random_state=1), 0.5 / sigma**2
    keep = BoundarySelector(lam, rule, gamma=gamma).fit(X, y).mask_
    part, whole = (SVC(C=10, gamma=gamma, tol=1e-7).fit(X[k], y[k]) for k in (keep, ...))
    return keep, whole.support_, part.score(*test), whole.score(*test)


@pytest.mark.parametrize(
    ("rule", "lam", "kept"),
    [
        ("fisher", 0.4, [3, 6]),
        ("fisher", 0.6, [2, 3, 6, 8]),
        ("fisher", 0.2, [3, 6]),
        ("centres", 0.5, [2, 3, 6, 8]),
    ],
)
def test_the_eight_points(rule, lam, kept):
    assert BoundarySelector(lam, rule, "linear").fit_resample(*EIGHT)[0].ravel().tolist() == kept


def test_the_table_of_symbols_and_the_triangle_by_hand():
    d1, d2, D = centre_distances(*EIGHT, Kernel("linear"))
    d = triangle(d1, d2, D).position
    assert (d[0], d1[0], d2[0], D, *class_edges(d, EIGHT[1], D)) == (-5, 5, 15, 10, 3, 6)
    assert triangle(np.sqrt(25), np.sqrt(65), 10)[:2] == pytest.approx((3, 4))


def test_the_fisher_rule_on_two_clouds():
    X, y = datasets.clouds(300, gap=4.5, spread=(1.6, 0.6))
    narrow, widest = (BoundarySelector(lam, "fisher").fit(X, y).mask_ for lam in (0.3, 1))
    assert narrow.sum() == 14 and narrow[SVC(C=10, kernel="linear").fit(X, y).support_].all()
    assert widest.mean() == pytest.approx(0.5, abs=0.03)
    assert "(100%)" in show.fisher_rule(fisher_band).draw(lam=0.3).caption


def test_two_squares_far_apart_fold_on_to_each_other():
    folded = show.linear_triangle(centre_distances, triangle).scene.panels[1].marks
    (xy,) = (mark.xy for mark in folded if mark.label == "class 1 (−1)")
    i, j = np.flatnonzero(abs(xy[:, 0] - 2) < 0.3)
    assert np.linalg.norm(xy[i] - xy[j]) < 0.5 and np.linalg.norm(TWELVE[i] - TWELVE[j]) > 5


def test_a_centre_is_not_the_image_of_the_mean():
    X, y = np.array([[-1], [1], [-2], [2.0]]), np.array([-1, -1, 1, 1])
    assert centre_distances(X, y, Kernel("poly", degree=2))[2] == 3
    figure = show.gaussian_triangle(centre_distances, triangle).scene.panels[1]
    (mean,) = (mark.xy for mark in figure.marks if getattr(mark, "shape", "") == "triangle")
    X, y = datasets.circles(40, noise=0.06)
    share = y / 20
    D = np.sqrt(share @ rbf_kernel(X, gamma=2) @ share)
    score = rbf_kernel([X[y < 0].mean(axis=0), *X[y < 0]], X, gamma=2) @ share / D
    assert mean[0] == pytest.approx(score[0] - score[1:].mean()) and mean[0] > D


def test_the_touching_clouds():
    keep, support, accuracy, _ = by_libsvm("touching", 0)
    assert keep.sum() == 10 and accuracy == 0.5
    nothing = Study("touching", "centres", centres_band).trial(0).svm.boundary
    assert np.isnan(nothing).all()
    keep, support, accuracy, _ = by_libsvm("touching", 0.3)
    assert round(keep[support].mean(), 2) == 0.65 and round(accuracy, 2) == 0.98
    keep, support, accuracy, whole = by_libsvm("touching", 0.8)
    assert keep[support].all() and round(keep.mean(), 2) == 0.22 and accuracy == whole


@pytest.mark.parametrize("lam", [0, 1])
def test_no_lambda_rescues_the_moons(lam):
    keep, support, accuracy, whole = by_libsvm("moons", lam)
    lost = support[~keep[support]]
    assert (len(support), len(lost), round(whole, 2)) == (20, 9, 0.99) and accuracy < 0.7
    X, y = datasets.moons(300)
    d = positions(rbf_kernel(X, gamma=2), y)
    if lam == 1:
        assert np.where(y < 0, d < 0, d > d[y > 0].mean())[lost].sum() == 8


def test_the_moons_accuracy_at_the_widgets_start():
    _, _, accuracy, whole = by_libsvm("moons", 0.5)
    assert (f"{whole:.1%}", f"{accuracy:.1%}") == ("98.8%", "68.5%")


def test_our_line_repairs_the_moons():
    (X, y), kernel = datasets.moons(300), Kernel("rbf", 2)
    support = SVC(C=10, gamma=2, tol=1e-7).fit(X, y).support_
    found = {}
    for rule in ("centres", "kernel_fisher"):
        d, _, D = project(X, y, kernel, rule)
        found[rule] = np.sum(y * (d - D / 2) <= 0), np.sum((d < 0)[support] | (d > D)[support])
    assert found == {"centres": (22, 9), "kernel_fisher": (1, 0)} and len(landmarks(y)) == 60
    keep, support, accuracy, _ = by_libsvm("moons", 0.5, "kernel_fisher")
    assert np.sum(~keep[support]) == 10 and f"{accuracy:.1%}" == "98.2%"
    assert by_libsvm("moons", 1, "kernel_fisher")[0][support].all()


def test_on_clouds_that_lie_apart_the_papers_rule_is_thriftier():
    ours, papers = (by_libsvm("apart", 0.5, rule)[0] for rule in ("kernel_fisher", "centres"))
    assert papers.mean() < 1 / 5 <= ours.mean()


@pytest.mark.parametrize("rule", ["centres", "kernel_fisher"])
@pytest.mark.parametrize("example", ["touching", "apart", "circles", "moons"])
def test_the_widget_agrees_with_libsvm(example, rule):
    study = Study(example, rule, centres_band)
    for lam in (1, 0.15, 0.5):  # a model must not depend on those trained before it
        keep, support, accuracy, _ = by_libsvm(example, lam, rule)
        assert np.array_equal(study.trial(lam).keep, keep)
        assert study.trial(lam).svm.accuracy == pytest.approx(accuracy, abs=1e-3)
    assert set(study.data.whole.support) == set(support)


@pytest.mark.parametrize("rule", ["centres", "kernel_fisher"])
def test_the_curve_of_equal_positions_passes_through_the_chosen_point(rule):
    X, _ = datasets.circles(40, noise=0.06)
    demo = show.gaussian_triangle(centre_distances, triangle)
    for i in range(0, 40, 7):
        marks = {mark.label: mark for mark in demo.draw(0.5, rule, i).panels[0].marks}
        curve = marks["points with the same d"].xy
        assert np.nanmin(np.linalg.norm(curve - X[i], axis=1)) < 0.06


@pytest.mark.parametrize("i", range(0, 40, 3))
def test_the_names_of_d1_and_h_stand_in_the_order_of_their_lines(i):
    marks = (
        show.gaussian_triangle(centre_distances, triangle).draw(0.5, "centres", i).panels[1].marks
    )
    names = {m.text: k for k, m in enumerate(marks) if getattr(m, "text", "") in ("d₁", "h")}
    ends = {name: marks[k - 1].xy[0, 1, 0] for name, k in names.items()}
    assert (marks[names["d₁"]].xy[0] < marks[names["h"]].xy[0]) == (ends["d₁"] < ends["h"])


def test_editing_the_band_changes_the_picture():
    edited = show.survivors(lambda d, y, D, lam: (-9.0, 9.0))
    assert "(100%)" in edited.scene.caption
    assert "(100%)" not in show.survivors(centres_band).scene.caption


def test_the_caption_says_why_the_narrowest_band_leaves_no_boundary():
    demo = show.survivors(centres_band)
    assert "same class" not in demo.scene.caption
    demo.choose("lam", 0)
    assert "50.0%" in demo.scene.caption and "same class" in demo.scene.caption


@pytest.mark.parametrize("widget", [show.fisher_rule, show.survivors, show.price])
def test_a_faulty_rule_is_a_sentence(widget):
    assert "ZeroDivisionError" in widget(lambda *_: 1 / 0).scene.caption


@pytest.mark.parametrize("lam", [0.5, 1])
def test_a_crowd_is_counted_whole_and_each_point_lies_by_a_mark_of_its_kind(lam):
    rng, y, support = np.random.default_rng(0), np.resize([-1, 1], 6000), np.arange(0, 6000, 7)
    xy = rng.normal(0, 0.3, (6000, 2)) + np.c_[y > 0, np.full(6000, 5)]
    line = Projection(*xy.T, 1.0)
    scene = show.large(y, line, line, support).draw(lam=lam, rule="fisher")
    keep = abs(xy[:, 0] - 0.5) <= lam / 2
    assert f"keeps {keep.sum():,} of 6,000" in scene.caption
    left, right, bottom, top = scene.panels[0].box
    pixels = np.array([512 / (right - left), 248 / (top - bottom)])
    marks = {mark.label: mark for mark in scene.panels[0].marks}
    lost = np.isin(np.arange(6000), support) & ~keep
    for name, kind in [("class 1 (−1)", keep & (y < 0)), ("lost support vector", lost)]:
        assert KDTree(marks[name].xy * pixels).query(xy[kind] * pixels)[0].max() < 9
        assert set(map(tuple, marks[name].xy)) < set(map(tuple, xy[kind]))


@pytest.mark.slow
def test_what_survives_of_musk():
    X, y = datasets.musk()
    X = scale(X)
    support = SVC(C=10, gamma=1 / 166).fit(X, y).support_
    for lam in (0, 1):
        keep = BoundarySelector(lam, gamma=1 / 166).fit(X, y).mask_
        assert round(keep.mean(), 2) == 0.31 and keep[support].mean() < 0.5
    fisher, centres = (
        BoundarySelector(1, rule, gamma=1 / 166).fit(X, y) for rule in ("fisher", "centres")
    )
    ours = BoundarySelector(1, "kernel_fisher", gamma=1 / 166).fit(X, y)
    for better in fisher, ours:
        assert 0.8 < better.mask_[support].mean() < 0.9
        assert roc_auc_score(y, better.position_) > roc_auc_score(y, centres.position_) + 0.1
    assert len(support) < len(y) / 5


@pytest.mark.slow
def test_on_musk_only_our_rule_beats_its_control_at_both_widths():
    X, test, y, y_test = train_test_split(*datasets.musk(), test_size=659, random_state=0)
    scaler = StandardScaler().fit(X)
    X, test = scaler.transform(X), scaler.transform(test)
    scores, lead, share = {}, {}, {}
    for rule in ("centres", "fisher", "kernel_fisher"):
        for lam in (0.5, 1):
            keep = BoundarySelector(lam, rule, gamma=1 / 166).fit(X, y).mask_
            chosen, by_lot = (
                SVC(C=10, gamma=1 / 166).fit(X[k], y[k]).score(test, y_test)
                for k in (keep, np.random.default_rng(0).permutation(keep))
            )
            scores[rule, lam], lead[rule, lam] = chosen, chosen - by_lot
            share[rule, lam] = keep.mean()
    winners = {key for key in lead if lead[key] > 0}
    assert winners == {("fisher", 1), ("kernel_fisher", 0.5), ("kernel_fisher", 1)}
    assert (scores["centres", 1], lead["centres", 1]) == pytest.approx((0.89, -0.09), abs=0.005)
    assert scores["fisher", 1] == pytest.approx(scores["kernel_fisher", 1], abs=0.002)
    assert round(scores["kernel_fisher", 0.5], 3) == 0.992
    assert share["kernel_fisher", 0.5] == pytest.approx(1 / 4, abs=0.02)
    assert round((y_test < 0).mean(), 2) == 0.85


def test_the_exercises_by_the_library():
    X, y = np.array([[-1], [1], [2.0]]), np.array([-1, -1, 1])
    assert check("09a", centre_distances(X, y, Kernel("poly", 1, 2, 1))[2] ** 2).passed
    assert check("09b", triangle(np.array([13]), np.array([15]), 14)[:2]).passed
    d = np.array([-6, -1, 1, 6, 4, 8, 13, 15])
    assert check("09c", centres_band(d, EIGHT[1], 10, 0.5)).passed
    assert positions(np.outer(d + 7, d + 7), EIGHT[1]) == pytest.approx(d)


def with_slip(mean=np.mean, factor=1, constant=1, root=np.sqrt):
    """09d's answer, by default with no slip."""

    def answer(K, y):
        k1, k2 = mean(K[:, y < 0], axis=1), mean(K[:, y > 0], axis=1)
        A, B, G = mean(k1[y < 0]), mean(k2[y > 0]), mean(k2[y < 0])
        return factor * (k2 - k1 + constant * (A - G)) / root(A + B - 2 * G)

    return answer


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        ({}, "Correct"),
        ({"mean": np.sum}, "not sums"),
        ({"factor": 2}, "by 2D"),
        ({"constant": 0}, "A − G is missing"),
        ({"root": float}, "divided by D²"),
        ({"root": np.sign}, "did not divide"),
    ],
)
def test_a_slip_in_the_solution_is_named(slip, told):
    assert told in check("09d", with_slip(**slip)).message


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("09b", (5, 11), "d is right, but not h"),
        ("09b", (4, 12), "h is right, but not d"),
        ("09b", (9, 12), "h is right, but d is from m₂"),
        ("09b", (1, 1), "d is wrong"),
        ("09b", (5, ...), "Right so far: value 1"),
        ("09c", (1, 8), "high is right, but not low"),
        ("09c", (2, 8, 0), "Give 2 values"),
    ],
)
def test_a_pair_is_told_which_part_is_right(name, answer, told):
    verdict = check(name, answer)
    assert not verdict.passed and told in verdict.message
