import threading

import numpy as np
import pytest
from sklearn.metrics.pairwise import pairwise_kernels
from threadpoolctl import threadpool_info

from lessons_lib.estimators.settings import make_kernel
from lessons_lib.fast.gram import Gram, RoughKernel, TiledKernel
from lessons_lib.fast.passes import exp_in_place
from lessons_lib.fast.threads import in_slices, own_threads
from lessons_lib.kernels import KERNELS, Kernel, gamma_from_sigma

both = pytest.mark.parametrize("Kernel", [Kernel, TiledKernel])


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("rows, columns", [(1, 1), (7, 5), (700, 1300)])
@both
def test_kernels_equal_scikit_learns(Kernel, name, rows, columns):
    rng = np.random.default_rng(0)
    X, Z, W = rng.normal(size=(rows, 4)), rng.normal(size=(columns, 4)), rng.random((columns, 2))
    settings = {"gamma": 0.3, "degree": 4, "coef0": -0.5}
    kernel = Kernel(name, **settings)
    K = pairwise_kernels(X, Z, name, filter_params=True, **settings)
    assert np.allclose(kernel(X, Z), K, rtol=1e-12, atol=1e-12)
    assert np.allclose(kernel.apply(X, Z, W), K @ W, rtol=1e-11)
    assert np.allclose(kernel.apply(X, Z, W[:, 0]), K @ W[:, 0], rtol=1e-11)
    assert np.allclose(kernel.diagonal(X), kernel(X, X).diagonal(), rtol=1e-12)


@pytest.mark.parametrize("name", KERNELS)
@both
def test_an_empty_sum_is_zero(Kernel, name):
    assert Kernel(name).apply(np.ones((3, 2)), np.ones((0, 2)), []).tolist() == [0, 0, 0]


def test_small_integers_do_not_wrap_around():
    x = np.array([[20, 10]], np.uint8)
    assert Kernel("linear")(x, x) == Kernel("linear").diagonal(x) == 500


@pytest.mark.parametrize("places", [[1e9], [0, 1e9], [-1e12, 1e3]])
@both
def test_gaussian_is_exact_far_from_the_origin_and_from_the_mean(Kernel, places):
    X = np.array([[place + step] for place in places for step in (0, 1, 3)])
    K = np.exp(-0.5 * (X - X.T) ** 2)
    assert np.allclose(Kernel("rbf", 0.5)(X, X), K, rtol=0, atol=1e-12)
    assert np.allclose(Kernel("rbf", 0.5).apply(X, X, np.ones(len(X))), K.sum(axis=1))


def test_float32_keeps_near_its_stated_rounding():
    X = np.random.default_rng(0).standard_t(3, size=(500, 30))
    kernel = Kernel("rbf", 1 / 30)
    gram = Gram(kernel, X, X, np.float32)
    error = abs(gram.block() - kernel(X, X))
    assert (error <= 4 * gram.rounding).all()
    assert (error.sum(axis=1) <= gram.rounding.sum()).all()


@pytest.mark.parametrize("dtype, least, rtol", [(np.float32, -50, 5e-6), (np.float64, -600, 2e-13)])
def test_the_quick_exponential(dtype, least, rtol):
    x = np.r_[np.linspace(least, 0, 10_001), least - 1, -1e30, -np.inf].astype(dtype)
    found = x.copy()
    exp_in_place(found)
    assert np.allclose(found[:-3], np.exp(x[:-3].astype(float)), rtol=rtol, atol=0)
    assert found[-4:].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("outlier", [0, 1e4, 1e30])
def test_the_rough_kernel_keeps_three_digits_whatever_the_points(outlier):
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[1] += outlier
    K = RoughKernel(gamma=0.3)(X, X)
    assert abs(K - Kernel(gamma=0.3)(X, X)).max() < 1e-3
    assert (K.dtype == np.float32) == (outlier == 0)


def test_gamma():
    X = np.array([[0.0, 2], [4, 6]])
    assert make_kernel("rbf", "scale", 3, 0, X).gamma == 1 / (2 * 5)
    assert make_kernel("rbf", "scale", 3, 0, np.ones((2, 2))).gamma == 1
    assert gamma_from_sigma(2) == 1 / 8


def test_every_row_is_shared_out_once():
    visits = np.zeros(1001)
    in_slices(lambda part: np.add(visits[part], 1, out=visits[part]), 1001, 1000, 64)
    assert (visits == 1).all()


def test_blas_gets_its_threads_back_after_errors_and_overlapping_use():
    def fail(part):
        raise KeyboardInterrupt

    def overlap():
        with own_threads():
            entered.set()
            leave.wait()

    before, entered, leave = threadpool_info(), threading.Event(), threading.Event()
    other = threading.Thread(target=overlap)
    with own_threads():
        other.start()
        entered.wait()
    leave.set()
    other.join()
    with pytest.raises(KeyboardInterrupt):
        in_slices(fail, 1000, 1000, 64)
    assert threadpool_info() == before


def test_a_variance_that_underflows_is_refused():
    with pytest.raises(ValueError, match="underflows"):
        make_kernel("rbf", "scale", 3, 0.0, np.array([[0.0], [1e-170]]))


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize(("X", "Z"), [([[1, 2]], [[1]]), ([[1]], [[1, 2]]), ([1, 2], [1, 2])])
@both
def test_points_of_different_widths_are_refused(Kernel, name, X, Z):
    with pytest.raises(ValueError, match="one width"):
        Kernel(name)(X, Z)


def test_centring_keeps_float32_usable_far_from_the_origin():
    X = np.random.default_rng(0).normal(size=(50, 3))
    kernel = Kernel(gamma=0.3)
    assert Gram(kernel, X + 1e4, X + 1e4, np.float32).block() == pytest.approx(
        kernel(X, X), abs=1e-5
    )
