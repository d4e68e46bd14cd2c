"""Lesson 12's form: upload or name a file, answer the reader's doubts, and confirm the classes."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np

from lessons_lib.classroom.files import cause
from lessons_lib.comparison import two_sides
from lessons_lib.datasets import Dataset
from lessons_lib.datasets.reading.arrays import build_dataset
from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.files import read_table
from lessons_lib.datasets.reading.messages import Answer, Doubt
from lessons_lib.datasets.reading.roles import find_label, read_columns
from lessons_lib.datasets.reading.table import RawTable, check_limits
from lessons_lib.language import tr
from lessons_lib.views.lesson12 import form_html
from lessons_lib.views.lesson12.examples import example
from lessons_lib.views.lesson12.page import Page, alert, paragraph
from lessons_lib.views.lesson12.storage import (
    FOLDER,
    Choices,
    keep_file,
    load_choices,
    original,
    save_choices,
)

READ_AGAIN = ("path", "example", "encoding", "blank", "decimal", "transpose")  # change the cells


class NotReady(ValueError):
    """Stops Run All with one sentence."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def is_public() -> bool:
    """Is this a page for others? It shows the example, and none of her rows."""
    return os.environ.get("HYPERPLANE_LESSONS_EXPORT") == "public"


class DataForm:
    """The form. `confirmed()` gives what it shows, and `head` ties a page of results to that."""

    def __init__(self, home: Path) -> None:
        self.home, self.page = home, Page(act=self.act)
        self.choices = Choices() if is_public() else load_choices(home)
        self.earlier: dict[str, Choices] = {}  # for the files that she has turned away from
        self.table: RawTable | None = None
        self.columns: list[Column] = []
        self.file_version: tuple[int, int] | None = None  # its size and time, when it was read
        self.label: int | None = None
        self.data: Dataset | None = None
        self.classes: list[Any] = []
        self.positive, self.negative = None, None
        self.problem = ""  # why there is no data
        self.warning = ""  # why her choices are not stored
        self.answers: list[Answer] = []  # to the problem, if it is a doubt
        self.upload: bytearray | None = None  # until an upload has become a file
        self.given: WeakSet[Dataset] = WeakSet()
        self.results: list[tuple[Page, Dataset]] = []

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.page._repr_mimebundle_(**options)

    def confirmed(self) -> tuple[Dataset, Any, Any]:
        """The data, the positive class, and the negative one (None for all the rest)."""
        if self.data is None:
            raise NotReady(tr("请先处理上面表单里的问题：", "See the form above: ") + self.problem)
        return self.data, self.positive, self.negative

    def head(self, page: Page, data: Dataset) -> Page:
        """Head a page of results with their source, and warn there once the form has moved on."""
        source = data.name or tr("你在代码中给出的数据", "the data given in your code")
        page.show(paragraph(tr("数据：", "Data: ") + source) + page.content)
        if data in self.given:
            self.results.append((page, data))
            self.warn_of_old_results()
        return page

    def warn_of_old_results(self) -> None:
        warning = tr(
            "表单已经改动，这里还是旧的结果。请重新运行所有单元格。",
            "The form has changed, and these are the old results. Run all the cells again.",
        )
        for page, data in self.results:
            if data is not self.data:
                page.show(alert(warning, "hp-stale") + page.content)
        self.results = [(page, data) for page, data in self.results if data is self.data]

    def refresh(self) -> None:
        """Read the file again if it has changed. No older file stands in for a failed upload."""
        if self.upload is None and (self.table is None or self.file_version != self.version()):
            self.read()
        self.redraw()

    def act(self, option: str, value: Any, piece: bytes = b"") -> None:
        """Do what the student asked: take a piece of an upload, or set one of her choices."""
        self.warning = ""
        if option == "upload":
            self.receive(piece, **value)
        else:
            self.choose(option, value)
        self.redraw()

    def receive(self, piece: bytes, file: str, size: int, start: int) -> None:
        """Collect a piece of an upload. After the last, keep the file and choose it."""
        path = f"{FOLDER}/{file}"
        if start == 0:
            self.turn_to(path)
            self.upload, self.table = bytearray(), None
            self.refuse(tr("文件还没有传完。", "The upload has not finished."))
        if self.upload is None or (path, start) != (self.choices.path, len(self.upload)):
            return  # she has chosen something else since this upload began
        self.upload += piece
        try:
            check_limits(bytes=size)
            if len(self.upload) >= size:
                self.choose("path", keep_file(self.home, file, bytes(self.upload)))
        except ValueError as error:
            self.refuse(error)
        except OSError as error:
            self.refuse(tr("无法保存这个文件：", "The file cannot be stored: ") + cause(error))

    def choose(self, option: str, value: Any) -> None:
        """Set a field of her choices, or one of `read_dataset`'s options, and apply it."""
        c, self.upload = self.choices, None
        match option:
            case "path":
                self.turn_to(value.strip().strip("\"'“”"))  # as Windows copies a path
            case "example":
                self.turn_to("")
                self.choices = Choices(example=value)
            case "encoding":  # the columns' names change with it
                self.choices = Choices(c.path, c.example, value)
            case "label":
                c.label, c.positive, c.negative = value, None, None
            case "drop" | "keep":
                c.ticks |= dict.fromkeys(value, option == "keep")
            case "blank":
                c.blank += value
            case _:
                setattr(c, option, value)
        if self.table is None or option in READ_AGAIN:
            self.read()
        else:
            self.build()
        try:
            save_choices(self.home, self.choices)
        except OSError as error:
            self.warning = tr(
                f"这些选择现在有效，但下次打开时要重选：{cause(error)}。",
                f"These choices hold for now, but are not kept for next time: {cause(error)}.",
            )

    def turn_to(self, path: str) -> None:
        """A file that she comes back to, or uploads again, keeps its columns and classes."""
        self.earlier[original(self.choices.path)] = self.choices
        earlier = self.earlier.get(original(path), Choices())
        self.choices = replace(earlier, path=path, encoding=None, decimal=None, transpose=None)

    def refuse(self, problem: object) -> None:
        """Hold no data, and say why. A doubt's options become buttons, so they are not named."""
        self.data, self.problem, self.answers = None, str(problem), []
        if isinstance(problem, Doubt):
            self.problem, self.answers = problem.question, list(problem.answers)

    @property
    def path(self) -> Path:
        return self.home / os.path.expanduser(self.choices.path)

    def version(self) -> tuple[int, int] | None:
        if not self.choices.path or not self.path.is_file():
            return None
        return self.path.stat().st_size, self.path.stat().st_mtime_ns

    def read(self) -> None:
        c, self.table, self.classes = self.choices, None, []
        try:
            self.file_version = self.version()
            source = self.path if c.path else example(c.example)
            table = read_table(source, c.encoding, c.decimal, c.transpose)
            self.table, self.columns = table, read_columns(table, c.blank)
        except OSError as error:
            self.refuse(tr("打不开这个文件：", "The file cannot be opened: ") + cause(error))
        except ValueError as error:
            self.refuse(error)
        else:
            self.build()

    def build(self) -> None:
        """Make the data set that the present choices give, or say why they give none."""
        assert self.table is not None
        c, table, columns = self.choices, self.table, self.columns
        names = [column.name for column in columns]
        self.label, self.classes = None, []
        try:
            label = find_label(table, columns, c.label if c.label in names else None)
            self.label = label.position
            ticks = {n: on for n, on in c.ticks.items() if n in names and n != label.name}
            drop, keep = ([n for n, on in ticks.items() if on == side] for side in (False, True))
            data = build_dataset(table, columns, label, drop, keep, c.missing)
            classes, sizes = np.unique(data.y, return_counts=True)
            self.classes = classes.tolist()
            usual = self.classes[1 if len(classes) == 2 else sizes.argmax()]
            self.positive = c.positive if c.positive in self.classes else usual
            rest = [label for label in self.classes if label != self.positive]
            self.negative = c.negative if c.negative in rest else None
            two_sides(data, self.positive, self.negative)
        except ValueError as error:
            return self.refuse(error)
        self.data = replace(data, name=c.path or example(c.example).attrs["name"])
        self.problem, self.answers = "", []
        self.given.add(self.data)

    def redraw(self) -> None:
        self.page.show(form_html.content(self), form_html.controls(self))
        self.warn_of_old_results()


@cache
def form_in(folder: Path) -> DataForm:
    """One form for as long as the kernel lives, so that it can warn in every earlier result."""
    return DataForm(folder)


def data_form() -> DataForm:
    """The form, with the file and the choices that were last made in this folder."""
    form = form_in(Path.cwd())
    form.refresh()
    return form


def headed(content: str, data: Dataset) -> Page:
    """A page of results that names their data."""
    return form_in(Path.cwd()).head(Page(content), data)
