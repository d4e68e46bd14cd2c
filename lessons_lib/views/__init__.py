"""Pictures and widgets. Each lessonNN module describes the scenes of one lesson."""

import numpy as np

from lessons_lib.exercises.ipython import begin_in_ipython
from lessons_lib.language import set_language
from lessons_lib.views.render.fonts import chinese_in_matplotlib
from lessons_lib.views.text import Table, num, sub, vec

__all__ = ["Table", "begin", "num", "sub", "vec"]


def begin(language: str) -> None:
    """Start a lesson: speak "zh" or "en", print numbers plainly, and watch over edited code."""
    set_language(language)
    np.set_printoptions(precision=4, suppress=True, legacy="1.25")
    begin_in_ipython()
    chinese_in_matplotlib()
