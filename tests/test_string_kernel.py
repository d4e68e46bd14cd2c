from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons_lib.string_kernel import recursion, string_kernel

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
words = st.text("ab核 \0", max_size=7)


def enumerated(s, t, n, lam):
    pairs = product(combinations(range(len(s)), n), combinations(range(len(t)), n))
    return sum(
        lam ** (i[-1] - i[0] + 1 + j[-1] - j[0] + 1)
        for i, j in pairs
        if all(s[p] == t[q] for p, q in zip(i, j, strict=True))
    )


@seeded
@given(words, words, st.integers(1, 4), st.floats(0.01, 1))
def test_equal_to_enumeration(s, t, n, lam):
    truth = pytest.approx(enumerated(s, t, n, lam), rel=1e-12, abs=0)
    assert string_kernel(s, t, n, lam) == truth
    assert recursion(s, t, n, lam) == truth  # unguarded: n may exceed either length


@pytest.mark.parametrize("n", range(1, 6))
def test_equal_to_enumeration_where_matches_abound(n):
    rng = np.random.default_rng(n)
    for _ in range(5):
        s, t = ("".join(rng.choice(list("ab"), size)) for size in (9, 7))
        assert string_kernel(s, t, n, 0.7) == pytest.approx(enumerated(s, t, n, 0.7), rel=1e-12)


def test_the_books_feature_asd():
    """The only feature of "asd" is itself, worth λ³, so the kernel reads off that feature."""
    lam = 0.3
    assert string_kernel("Nasdaq", "asd", 3, lam) / lam**3 == pytest.approx(lam**3)
    assert string_kernel("lass das", "asd", 3, lam) / lam**3 == pytest.approx(2 * lam**5)


def test_long_strings():
    assert string_kernel("a" * 300, "a" * 200, 10, 1) == pytest.approx(
        comb(300, 10) * comb(200, 10)
    )


@seeded
@given(st.lists(words, min_size=1, max_size=4))
def test_gram_matrices_are_positive_semidefinite(texts):
    K = np.array([[string_kernel(s, t, 2, 0.5) for t in texts] for s in texts])
    assert np.allclose(K, K.T)
    assert np.linalg.eigvalsh(K)[0] > -1e-12


def test_a_subsequence_longer_than_the_strings_allocates_nothing():
    assert string_kernel("cat", "cart", 10**12, 0.5) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((b"cat", "cat", 2, 0.5), "must be strings; got bytes, str"),
        (("cat", None, 2, 0.5), "must be strings"),
        (("cat", "cat", 0, 0.5), "n must be"),
        (("cat", "cat", 1.5, 0.5), "n must be"),
        (("cat", "cat", 2, 0), "lam must be"),
        (("cat", "cat", 2, 1.1), "lam must be"),
        (("cat", "cat", 2, np.nan), "lam must be"),
        (("a" * 600, "a" * 600, 200, 1), "overflows"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        string_kernel(*arguments)
