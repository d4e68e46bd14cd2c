from itertools import combinations, product
from math import comb, factorial

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from lessons_lib.exercises import check
from lessons_lib.string_kernel import string_kernel
from lessons_lib.svm.machine import train_svm
from lessons_lib.svm.qp import dual_qp
from lessons_lib.views import lesson06 as show
from lessons_lib.views.axes import text_width
from lessons_lib.views.layout import lay_out
from lessons_lib.views.lesson06.lifting import RINGS, SIGNS, camera
from lessons_lib.views.lesson06.machines import LINE_SIGNS, TEST, TRAIN
from lessons_lib.views.scene import Area, Curve, Points
from tests.lesson_runs import lesson_run

POINTS = np.random.default_rng(0).normal(size=(12, 2))


def lesson():
    """The names that the lesson's own cells define."""
    with lesson_run("06", "en") as run:
        return run.names


@pytest.mark.parametrize("name", ["phi_a", "phi_b", "phi_c"])
def test_example_7_3(name):
    phi = lesson()[name]
    assert phi(POINTS) @ phi(POINTS).T == pytest.approx((POINTS @ POINTS.T) ** 2)
    libsvm = SVC(C=1000, kernel="poly", degree=2, gamma=1, tol=1e-8).fit(RINGS, SIGNS)
    scores = train_svm(phi(RINGS), SIGNS, C=1000)(phi(POINTS))
    assert scores == pytest.approx(libsvm.decision_function(POINTS), abs=1e-3)


@pytest.mark.parametrize("name", ["bowl", "phi_a", "phi_b"])
def test_a_plane_separates_the_lifted_rings(name):
    assert "gets 0 of 80 points wrong" in show.lift(lesson()[name]).scene.caption


def test_the_lift_refuses_a_map_that_it_cannot_draw():
    with pytest.raises(ValueError, match="three coordinates"):
        show.lift(lesson()["phi_c"])


def test_the_cut_lies_on_the_bowl_and_parts_its_two_colours():
    """Seen from the side, height on the page is φ⁽³⁾, and from above the cut is the flat one."""
    draw = show.lift(lesson()["bowl"]).draw
    flat, above = draw(100, 0, 90).panels
    (circle,), (cut,) = (
        [m.xy for m in panel.marks if isinstance(m, Curve) and m.width == 3]
        for panel in (flat, above)
    )
    assert cut + RINGS.mean(axis=0) == pytest.approx(circle, nan_ok=True)
    heights = (circle**2).sum(axis=1)
    areas = [m for m in draw(100, 0, 0).panels[1].marks if isinstance(m, Area)]
    blue, orange = (
        np.concatenate([m.xy[..., 1].ravel() for m in areas if m.colour == colour])
        for colour in ("plus", "minus")
    )
    assert np.nanmax(blue) == pytest.approx(np.nanmax(heights), abs=0.02)
    assert np.nanmin(orange) == pytest.approx(np.nanmin(heights), abs=0.02)


@pytest.mark.parametrize(
    "phi",
    [
        lambda X: np.c_[X, 0 * X[:, 0]],
        lambda X: np.c_[X, X.prod(axis=1)],
        lambda X: np.c_[X, np.exp(-(X**2).sum(axis=1))],
        lambda X: np.c_[X, 100 * (X**2).sum(axis=1)],
        lambda X: np.ones((len(X), 3)),
    ],
)
def test_the_points_stay_in_view_under_a_students_own_map(phi):
    draw = show.lift(phi).draw
    for state in product((0, 50, 100), (-90, -45, 60), (0, 30, 90)):
        space = draw(*state).panels[1]
        x, y = np.concatenate([m.xy for m in space.marks if isinstance(m, Points)]).T
        assert len(x) == len(RINGS)
        assert space.box.left < x.min() <= x.max() < space.box.right
        assert space.box.bottom < y.min() <= y.max() < space.box.top


def test_the_camera_is_a_rotation_and_sees_the_input_plane_from_above():
    view = camera(40, 25)
    assert view.T @ view == pytest.approx(np.eye(3))
    assert np.linalg.det(view) == pytest.approx(1)
    assert camera(0, 90) == pytest.approx(np.eye(3))


def test_the_count_of_monomials():
    assert comb(100 + 5, 5) == 96_560_646


def test_positive_entries_do_not_make_a_kernel():
    demo = show.spectrum()
    gaussian, quartic = demo.choices["K"].values
    G = np.exp(-((np.arange(4)[:, None] - np.arange(4)) ** 4) / 16)
    assert G.min() > 0
    assert np.linalg.eigvalsh(G)[0] == pytest.approx(-0.21, abs=0.005)
    assert "= −0.21 < 0" in demo.draw(quartic, 0.5).caption
    assert "No negative eigenvalue" in demo.draw(quartic, 0.9).caption
    for spacing in demo.choices["spacing"].values:
        assert "No negative eigenvalue" in demo.draw(gaussian, spacing).caption


def test_algorithm_7_4_on_three_points():
    x, y = np.array([[-1], [0], [1]]), [1, -1, 1]
    assert ((x @ x.T + 1) ** 2).tolist() == [[4, 1, 0], [1, 1, 1], [0, 1, 4]]
    assert (*lesson()["alpha"], lesson()["b"]) == pytest.approx((1, 2, 1, -1))
    libsvm = SVC(C=10, kernel="poly", degree=2, gamma=1, coef0=1, tol=1e-9).fit(x, y)
    line = POINTS[:, :1]
    assert libsvm.decision_function(line) == pytest.approx(2 * line[:, 0] ** 2 - 1, abs=1e-5)


def test_the_gaussians_series():
    assert np.exp(-(np.arange(4) ** 2) / 2).round(3).tolist() == [1, 0.607, 0.135, 0.011]
    x = POINTS[:, :1]
    phi = np.hstack([x**k * np.exp(-(x**2) / 2) / factorial(k) ** 0.5 for k in range(40)])
    assert phi @ phi.T == pytest.approx(np.exp(-((x - x.T) ** 2) / 2))


def test_narrow_bumps_leave_only_b():
    assert np.mean(LINE_SIGNS) == -0.25  # when G = I, b is the mean label
    caption = show.bumps().draw(0.1).caption
    assert "Support vectors: 8.  b = −0.25" in caption
    assert "f(0.15) = −" in caption


@pytest.mark.parametrize(
    ("kernel", "value", "C", "training", "test"),
    [
        ("gaussian", 0.05, 10, 0, 36.4),
        ("gaussian", 0.5, 10, 7.5, 10.2),
        ("gaussian", 5, 10, 17.5, 16.9),
        ("gaussian", 0.5, 1000, 5, 17.6),
        ("polynomial", 3, 10, 7.5, 11.4),
        ("polynomial", 7, 10, 3.75, 17),
    ],
)
def test_the_errors_quoted_are_libsvms(kernel, value, C, training, test):
    poly = {"kernel": "poly", "degree": value, "gamma": 1, "coef0": 1}
    settings = {"gamma": 0.5 / value**2} if kernel == "gaussian" else poly
    libsvm = SVC(C=C, tol=1e-6, **settings).fit(*TRAIN)
    errors = [100 * (1 - libsvm.score(*data)) for data in (TRAIN, TEST)]
    assert errors == pytest.approx([training, test], abs=0.11)
    caption = getattr(show, kernel)().draw(value, C).caption
    assert f"training error {training}%,  test error {test}%" in caption


@pytest.mark.parametrize("C", [0.1, 1, 10, 100])
def test_the_plain_cross_validation_is_scikit_learns(C):
    for sigma in lesson()["sigmas"]:
        libsvm = SVC(C=C, gamma=0.5 / sigma**2, tol=1e-8)
        wrong = cross_val_predict(libsvm, *TRAIN, cv=5) != TRAIN.y
        assert lesson()["mistakes"][sigma, C] == wrong.sum()


def test_a_cubic_beats_a_conic_and_degree_7():
    def right(p):
        return SVC(C=10, kernel="poly", degree=p, gamma=1, coef0=1).fit(*TRAIN).score(*TEST)

    assert right(3) > max(right(2), right(7))


def test_the_names_of_the_axes_never_overlap():
    demo = show.lift(lesson()["bowl"])
    for turn, tilt in product(demo.choices["turn"].values, demo.choices["tilt"].values):
        layers = lay_out(demo.draw(100, turn, tilt))["panels"][1]["layers"]
        names = [(l["xy"][0], l["texts"][0]) for l in layers if "φ" in "".join(l.get("texts", ""))]
        for (here, one), (there, other) in combinations(names, 2):
            across, up = abs(here - there)
            assert across > text_width(one + other, 14) / 2 or up > 14, (turn, tilt)


def test_the_kernel_exercise_takes_any_right_kernel():
    def by_scikit_learn(X, Z, sigma):
        return rbf_kernel(X, Z, gamma=0.5 / sigma**2)

    assert check("06g", by_scikit_learn).passed
    assert check("06g", lambda X, Z, sigma: by_scikit_learn(X, Z, sigma).tolist()).passed
    assert "1 by 1" in check("06g", lambda X, Z, s: by_scikit_learn(X, Z, s).ravel()).message
    assert "not γ" in check("06g", lambda X, Z, sigma: rbf_kernel(X, Z, gamma=sigma)).message
    assert "Only that was checked" in check("06e", (1, 1.732, 1.732, 1)).message


def test_cat_cart_and_act():
    def k(s, t):
        return string_kernel(s, t, 2, 0.5)

    assert k("cat", "cart") == 0.5**4 + 0.5**7 + 0.5**5
    demo = show.subsequences(lesson()["features"])
    for word, cosine in [("cart", 0.57), ("act", 0.44)]:
        assert round(k("cat", word) / (k("cat", "cat") * k(word, word)) ** 0.5, 2) == cosine
        assert demo.draw(word, 0.5).caption.endswith(f"cosine = {cosine}")


@pytest.mark.parametrize("p", [1, 2, 3, 4])
def test_exercise_7_4(p):
    X = POINTS.reshape(8, 3)
    phi = np.transpose([X[:, ks].prod(axis=1) for ks in product(range(3), repeat=p)])
    assert phi @ phi.T == pytest.approx((X @ X.T) ** p)


def test_the_exercises_answers():
    assert check("06a", 0.757).passed
    assert check("06b", lambda X: [np.outer([*x, 1], [*x, 1]).ravel() for x in X]).passed
    assert check("06c", np.linalg.eigh([[1, 1, 0], [1, 1, 1], [0, 1, 1]])[1][:, 0]).passed
    assert check("06e", [comb(3, k) ** 0.5 * (-1) ** k for k in range(4)]).passed
    assert check("06f", string_kernel("aab", "ab", 2, 0.5)).passed


def test_xor_by_hand():
    X, y = np.array([[1, -1], [-1, 1], [1, 1], [-1, -1]]), np.array([1, 1, -1, -1])
    alpha = dual_qp((X @ X.T + 1) ** 2, y, 10)
    assert all(check("06d", a).passed for a in alpha)
    assert (POINTS @ X.T + 1) ** 2 @ (alpha * y) == pytest.approx(-POINTS.prod(axis=1), abs=1e-6)


def test_exercise_06d_takes_the_value_once_or_four_times():
    assert check("06d", [0.125] * 4).passed
    assert not check("06d", [0.25] * 4).passed
