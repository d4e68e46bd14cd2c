"""Lesson 12: a student's own data. Each view of results says which file it belongs to."""

from lessons_lib.views.lesson12.examples import example
from lessons_lib.views.lesson12.form import data_form
from lessons_lib.views.lesson12.pictures import figure_1, picture
from lessons_lib.views.lesson12.results import (
    confusion,
    progress,
    report,
    save_button,
    sizes,
    table,
)
from lessons_lib.views.lesson12.traps import imbalance, leak, peeking

__all__ = [
    "confusion",
    "data_form",
    "example",
    "figure_1",
    "imbalance",
    "leak",
    "peeking",
    "picture",
    "progress",
    "report",
    "save_button",
    "sizes",
    "table",
]
