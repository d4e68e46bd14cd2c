"""Lesson 11: the tables and pictures of an experiment. All of them read `run_experiment`'s rows."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from lessons_lib.language import tr
from lessons_lib.views.lesson11.pictures import compare, leak, settings
from lessons_lib.views.lesson11.tables import at_the_end, by_batch, claims, first_batch, overview

__all__ = [
    "at_the_end", "by_batch", "claims", "compare", "first_batch", "leak", "overview", "progress",
    "settings",
]  # fmt: skip


def progress(runs: Iterable[Any]) -> Iterable[Any]:
    """A progress bar in the cell's ordinary output, where Jupyter does not paint it red."""
    form = tr("正在训练", "Training") + " |{bar:30}| {n}/{total}"
    return tqdm(runs, file=sys.stdout, bar_format=form, mininterval=0.5, leave=False)
