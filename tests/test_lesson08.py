"""The numbers in lesson 08's prose."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC

from lessons_lib import datasets
from lessons_lib.exercises import check
from lessons_lib.fisher import scatter_matrices
from lessons_lib.views import lesson08 as show
from tests.lesson_runs import lesson_run

IRIS = datasets.iris("virginica", "versicolor", features=(0, 2))
SIGNS = np.array([-1, -1, -1, 1, 1])


def ratio(z, y):
    """Fisher's numerator and denominator, from the shadows alone."""
    one, two = z[y < 0], z[y > 0]
    return (one.mean() - two.mean()) ** 2, one.var() * len(one) + two.var() * len(two)


def J(X, y, w):
    return np.divide(*ratio(X @ w, y))


def degrees(w):
    return round(np.degrees(np.arctan2(w[1], w[0])) % 180)


def caption(demo, **values):
    return demo.draw(**values).caption


def test_the_five_points():
    X = np.array([[0, 0], [2, 0], [4, 0], [5, 2], [5, 4]])
    found = [ratio(X @ w, SIGNS) for w in [(1, 0), (1, 1), (2, 2), (0, 1), (1, 4)]]
    assert np.allclose(found, [(9, 8), (36, 10), (144, 40), (9, 2), (225, 40)])
    assert "15² / (8 + 32) = 5.625" in caption(show.five_points(X, SIGNS), w=(1, 4))


@pytest.mark.parametrize(
    ("theta", "top", "bottom", "wrong"), [(65, 2.09, 45.3, 16), (117, 0.73, 7.9, 6)]
)
def test_turning_the_line_on_iris(theta, top, bottom, wrong):
    z = IRIS.X @ [np.cos(np.radians(theta)), np.sin(np.radians(theta))]
    between, within = ratio(z, IRIS.y)
    assert (round(between, 2), round(within, 1)) == (top, bottom)
    assert (np.sign(z - z.mean()) != IRIS.y).sum() == wrong
    assert f" {wrong} " in caption(show.turn(IRIS, scatter_matrices), theta=theta).split("\n")[1]


def test_the_slider_reaches_the_best_angle():
    angles = np.radians(show.turn(IRIS, scatter_matrices).choices["theta"].values)
    assert degrees(max(np.c_[np.cos(angles), np.sin(angles)], key=lambda w: J(*IRIS, w))) == 117


def test_the_plain_loop_gives_the_scatter_by_hand():
    with lesson_run("08", "en") as run:
        (k,) = (k for k, cell in enumerate(run.cells) if "S_w +=" in cell)
        assert run.outputs[k][1] == repr(np.diag([8.0, 2]))


def test_the_species_overlap_on_every_measurement():
    X, y = datasets.iris("virginica", "versicolor", features=None)
    assert (X[y > 0].min(axis=0) < X[y < 0].max(axis=0)).all()


def test_along_the_boundary_most_shadows_overlap():
    z = IRIS.X @ [np.cos(np.radians(25)), np.sin(np.radians(25))]
    assert ((z >= z[IRIS.y > 0].min()) & (z <= z[IRIS.y < 0].max())).mean() > 0.5


def test_the_histograms_count_every_flower_at_every_angle():
    demo = show.turn(IRIS, scatter_matrices)
    for theta in demo.choices["theta"].values:
        panel = demo.draw(theta=theta).panels[1]
        heights = np.array([bars.xy[:, 2, 1] for bars in panel.marks[:2]])
        assert heights.sum(axis=1).tolist() == [-50, 50] and abs(heights).max() < panel.box.top


def test_round_classes_make_the_centres_line_fishers():
    w = LinearDiscriminantAnalysis().fit(*IRIS).coef_[0]
    assert degrees(w) == 117 and round(J(*IRIS, w), 4) == 0.0921
    assert w[0] < 0 < IRIS.X[:, 0] @ IRIS.y
    demo = show.rounding(IRIS)
    assert " 17 " in caption(demo, percent=0)
    assert "0.0921" in caption(demo, percent=100) and " 6 " in caption(demo, percent=100)


def test_the_rivals():
    (X, y), demo = IRIS, show.rivals(IRIS)
    moved = X - np.outer(X[:, 1] >= 6.1, [3, 0])
    moved[np.flatnonzero(X[:, 1] == 6.0)[-1], 0] -= 3
    references = {
        "Fisher": (lambda X: LinearDiscriminantAnalysis().fit(X, y).coef_[0], 117, 87),
        "SVM": (lambda X: SVC(C=10, kernel="linear", tol=1e-6).fit(X, y).coef_[0], 106, 106),
    }
    for method, (direction, before, after) in references.items():
        assert (degrees(direction(X)), degrees(direction(moved))) == (before, after)
        assert f"θ = {after}°" in caption(demo, method=method, push=3)
    assert degrees(PCA().fit(X).components_[0]) == 52
    assert "θ = 52°" in caption(demo, method="PCA", push=0)
    assert "17" in caption(demo, method="PCA", push=0).split("\n")[-1]
    assert "θ = 52°" not in caption(demo, method="PCA", push=3)


def test_four_features_leave_three_mistakes():
    X, y = datasets.iris("virginica", "versicolor", features=None)
    model = LinearDiscriminantAnalysis().fit(X, y)
    assert (model.predict(X) != y).sum() == 3
    assert round(J(X, y, model.coef_[0]), 4) == 0.1451
    with lesson_run("08", "en") as run:
        assert "J = 0.1451\n" in [printed for printed, _ in run.outputs]


def test_no_angle_helps_the_rings():
    X, y = datasets.circles(100)
    for angle in np.radians(range(0, 180, 5)):
        z = X @ [np.cos(angle), np.sin(angle)]
        assert np.divide(*ratio(z, y)) < 1e-4
        assert 0.4 < (np.sign(z - z.mean()) == y).mean() < 0.6


def test_the_exercises_by_search():
    X = np.array([[0, 0], [1, 1], [2, 2], [3, 0], [5, 0]])
    angles = np.linspace(-np.pi / 2, 0, 2001)
    directions = np.c_[np.cos(angles), np.sin(angles)]
    assert check("08a", J(X, SIGNS, (1, 0))).passed
    assert check("08b", max(directions, key=lambda w: J(X, SIGNS, w))).passed
    assert check("08d", max(J(X * [10, 1], SIGNS, w) for w in directions)).passed
    assert "(4, −5)" in check("08d", J(X * [10, 1], SIGNS, (4, -5))).message
    old_scatter = scatter_matrices(X, SIGNS)[0]
    assert "S_w" in check("08d", np.linalg.solve(old_scatter, [30, -1]) @ [30, -1]).message


@pytest.mark.parametrize(
    ("w", "told"),
    [((0.62, -0.78), "Correct"), ((0.75, -0.5), "diagonal"), ((14, -8), "positive multiple")],
)
def test_a_direction_by_hand(w, told):
    assert told in check("08b", w).message


def between(X, y):
    return X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0)


@pytest.mark.parametrize(
    ("direction", "told"),
    [
        (lambda X, y: np.linalg.solve(np.cov(X.T), between(X, y)), "Correct"),
        (lambda X, y: np.linalg.solve(sum(np.outer(x, x) for x in X), between(X, y)), "centre"),
        (lambda X, y: np.linalg.inv(scatter_matrices(X, y)[0]) * between(X, y), "Use @"),
    ],
)
def test_a_students_direction_is_judged(direction, told):
    assert told in check("08c", direction).message
