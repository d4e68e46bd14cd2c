"""The string kernel (section 7.3.3): shared subsequences, discounted for the room they take."""

import numpy as np

from lessons_lib.checks import check_count, check_number


def recursion(s: str, t: str, n: int, lam: float) -> float:
    """kₙ(s, t) by dynamic programming, a letter of s at a time.

    Aₘ(i, j) sums over the pairs of length m that end exactly at sᵢ and tⱼ. Bₘ(i, j) sums over those
    that end there or earlier, their spans run on to i and j. Only the present i is kept, so
    time grows as n·|s|·|t|, and memory as n·|t|.
    """
    letters, k = np.array([ord(t_j) for t_j in t]), 0.0
    B = np.zeros((n + 1, len(t) + 1))  # B[m, j] = B_m(i, j)
    B[0] = 1
    for s_i in s:
        A = np.where(letters == ord(s_i), lam**2 * B[:-1, :-1], 0)  # A_1, …, A_n
        k += A[-1].sum()
        for shift in 2 ** np.arange(len(t).bit_length()):  # 1, 2, 4, …
            A[:, shift:] += lam**shift * A[:, :-shift]
        B[1:, 1:] = lam * B[1:, 1:] + A
    return k


def string_kernel(s: str, t: str, n: int, lam: float) -> float:
    """kₙ(s, t): add λ^(span in s + span in t) over every pair of equal subsequences of length n."""
    if not (isinstance(s, str) and isinstance(t, str)):
        raise ValueError(f"s and t must be strings; got {type(s).__name__}, {type(t).__name__}.")
    n, lam = check_count("n", n), check_number("lam", lam, "(0, 1]")
    if n > min(len(s), len(t)):
        return 0.0
    with np.errstate(all="ignore"):
        k = float(recursion(s, t, n, lam))
    if not np.isfinite(k):
        raise ValueError("The kernel's value overflows. Use a smaller n or lam.")
    return k
