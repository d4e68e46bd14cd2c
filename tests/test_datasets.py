import hashlib
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_circles, make_moons
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from lessons_lib import datasets, language
from lessons_lib.separability import is_separable

SEEDED = [datasets.clouds, datasets.moons, datasets.circles, datasets.ndc]
FIXED = [datasets.example_2_1, datasets.exercise_7_2, datasets.xor, datasets.iris, datasets.musk]


@pytest.mark.parametrize("load", FIXED + [partial(make, 51) for make in SEEDED])
def test_every_set_is_float_points_with_both_signs(load):
    data = load()
    assert data.X.dtype == np.float64 and data.X.flags.c_contiguous
    assert data.X.shape == (len(data.y), len(data.feature_names))
    assert set(data.y) == {-1, 1}


@pytest.mark.parametrize("make", SEEDED)
def test_the_seed_decides_the_points(make):
    assert len(make(31).y) == 31
    assert np.array_equal(make(31).X, make(31, random_state=0).X)
    assert not np.array_equal(make(31).X, make(31, random_state=1).X)


def test_the_books_points():
    X, y = datasets.example_2_1()
    assert (y * (X @ [0.5, 0.5] - 2)).tolist() == [1, 1.5, 1]
    X, y = datasets.exercise_7_2()
    assert (y * (X @ [-1, 2] - 2)).tolist() == [1, 2, 1, 2, 1]
    assert not is_separable(*datasets.xor())


def test_clouds_have_the_gap_and_spread_asked_for():
    X, y = datasets.clouds(20_000, gap=10, spread=(2, 0.5))
    assert X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0) == pytest.approx([8, 6], abs=0.1)
    assert X[y > 0].std(axis=0) == pytest.approx([2, 0.5], rel=0.03)


def test_iris_picks_species_and_columns(monkeypatch):
    X, y = datasets.iris("virginica", "versicolor", features=None)
    assert X[y > 0].mean(axis=0) == pytest.approx([6.588, 2.974, 5.552, 2.026])
    assert X[y < 0].mean(axis=0) == pytest.approx([5.936, 2.770, 4.260, 1.326])
    assert datasets.iris(features=(3, 0)).X[0].tolist() == [0.2, 5.1]
    monkeypatch.setattr(language, "_language", "zh")
    assert datasets.iris(features=(3, 0)).feature_names == ["花瓣宽度 (cm)", "萼片长度 (cm)"]


def test_musk_is_the_published_table():
    data = datasets.musk()
    assert data.X.shape == (6598, 166) and data.X.sum() == -50390474
    assert hashlib.sha256(data.X.astype("<i2").tobytes()).hexdigest() == (
        "2e6d8cf7b3061721372b9e32b1c81c2c637b1c1ea8fb1d5baeb831cc4331b004"
    )
    assert (data.y > 0).sum() == 1017
    assert len(set(data.groups)) == len(set(zip(data.groups, data.y, strict=True))) == 102
    assert "Chapman" in data.notes[0]


def test_ndc_is_whole_numbers_that_a_gaussian_svm_learns():
    X, y = datasets.ndc(3000)
    assert X.shape == (3000, 32) and np.array_equal(X, X.round())
    X = scale(X)
    assert SVC(C=10, gamma=1 / 32).fit(X[:2400], y[:2400]).score(X[2400:], y[2400:]) > 0.96


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: datasets.clouds(1), "n_samples"),
        (lambda: datasets.clouds(gap=np.nan), "gap"),
        (lambda: datasets.clouds(spread=(1, -1)), "spread"),
        (lambda: datasets.moons(noise=-1), "noise"),
        (lambda: datasets.ndc(2.5), "n_samples"),
        (lambda: datasets.iris("rose"), "positive"),
        (lambda: datasets.iris("setosa"), "two species"),
        (lambda: datasets.iris(features=(0, 4)), "features"),
    ],
)
def test_bad_settings_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("n, noise, seed", [(2, 0, 0), (81, 0.06, 23), (300, 0.3, 1)])
def test_moons_and_circles_are_scikit_learns(n, noise, seed):
    for ours, (X, y) in [
        (datasets.moons(n, noise, seed), make_moons(n, noise=noise, random_state=seed)),
        (
            datasets.circles(n, noise, seed),
            make_circles(n, noise=noise, factor=0.5, random_state=seed),
        ),
    ]:
        assert np.array_equal(ours.X, X) and np.array_equal(ours.y, 2 * y - 1)


def test_iris_is_scikit_learns():
    X = load_iris().data
    assert np.array_equal(datasets.iris(features=None).X, X[:100])
    assert np.array_equal(datasets.iris("virginica", "versicolor", None).X, X[50:])


def test_every_set_needs_numpy_alone():
    code = "import sys; from lessons_lib.datasets import *; "
    code += "iris(), musk(), moons(), circles(), clouds(), ndc(9), xor(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"pandas", "numba", "scipy", "sklearn", "matplotlib"} & set(loaded)
