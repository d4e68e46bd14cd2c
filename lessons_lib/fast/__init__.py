"""The tuned solver behind the estimators, and the only code that Numba compiles.

solver   working sets, for any number of points
dense    one working set: SMO, with Newton's method where it crawls
loop     the book's SMO step, in a compiled loop
gram     kernel values, tile by tile
passes   single passes over arrays, such as a quick exponential
threads  who takes which tile

Tests hold each to the book's version. A compiled function returns numbers or fills an array that
it is given: making a new array runs Python code, where Ctrl-C would become a SystemError.
"""

import sklearn  # noqa: F401  On Windows it brings msvcp140.dll, which Numba needs and lacks.
