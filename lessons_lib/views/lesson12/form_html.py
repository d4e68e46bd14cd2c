"""What the form looks like: its controls, the file's first rows, and the notes or the question."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.messages import in_words
from lessons_lib.datasets.reading.table import RawTable
from lessons_lib.language import tr
from lessons_lib.views.lesson12.examples import example_names
from lessons_lib.views.lesson12.page import (
    alert,
    bullets,
    button,
    encoded,
    menu,
    paragraph,
    scrolling,
    short,
    text,
)

if TYPE_CHECKING:
    from lessons_lib.views.lesson12.form import DataForm

ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16-le"]
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 200


def controls(form: "DataForm") -> str:
    """Two lines: where the table comes from, and how to read it."""
    c, upload = form.choices, tr("上传文件…", "Upload a file…")
    path = f'<input type="text" name="path" size="20" value="{escape(c.path)}">'
    examples = dict(enumerate(example_names()))
    first = [
        f'<label class="hp-upload">{upload}<input type="file" name="upload"></label>',
        f"<label>{tr('或填路径', 'or a path')} {path}</label>",
        menu("example", tr("或用示例", "or an example"), examples, None if c.path else c.example),
    ]
    second = [] if form.table is None else table_controls(form)
    if c.path:
        encodings = {None: tr("自动", "automatic")} | as_written(ENCODINGS)
        second.append(menu("encoding", tr("编码", "Encoding"), encodings, c.encoding))
    if c.blank or c.decimal or c.transpose is not None:  # a choice of encoding clears the rest
        second.append(button("encoding", tr("重新回答", "Answer afresh"), c.encoding))
    warning = alert(form.warning) if form.warning else ""
    return f"<p>{''.join(first)}</p><p>{''.join(second)}</p>{warning}"


def table_controls(form: "DataForm") -> list[str]:
    names, classes = [column.name for column in form.columns], as_written(form.classes)
    label = None if form.label is None else names[form.label]
    inputs = [menu("label", tr("类标记列", "Label"), as_written(names), label)]
    if classes:
        inputs.append(menu("positive", "+1", classes, form.positive))
    if len(classes) > 2:
        others = {None: tr("其余各类", "all the rest")} | classes
        del others[form.positive]
        inputs.append(menu("negative", "−1", others, form.negative))
    if form.data and any(0 < len(column.present) < len(column.values) for column in form.columns):
        cures = {
            "drop": tr("不用这些行", "set the rows aside"),
            "fill": tr("用均值补上", "fill with the mean"),
        }
        inputs.append(menu("missing", tr("缺失值", "Gaps"), cures, form.choices.missing or "drop"))
    if form.choices.ticks:
        inputs.append(button("ticks", tr("恢复勾选", "Reset ticks"), {}))
    else:
        inputs.append(button("drop", tr("全不选", "Untick all"), names))
    return inputs


def as_written(values: Iterable[Any]) -> dict[Any, str]:
    return {value: str(value) for value in values}


def content(form: "DataForm") -> str:
    """The data's name and size, its first rows, and what was decided or must be."""
    name = form.choices.path
    if form.data is not None:
        n, d = form.data.X.shape
        name = form.data.name + tr(f"，{n:,} 行，{d:,} 个特征", f"; {n:,} rows, {d:,} features")
    html = f"<p><b>{text(name)}</b></p>"
    if form.table is not None:
        html += preview(form.table, form.columns, form.choices.ticks, form.label)
    if form.data is not None:
        return html + bullets(form.data.notes)
    untick = tr("不用这一列（去掉勾）", "untick this column")
    answers = [
        button(option, untick if option == "drop" else in_words(option, value), value)
        for option, value in form.answers
    ]
    return html + alert(form.problem) + f"<p>{''.join(answers)}</p>"


def preview(
    table: RawTable, columns: list[Column], ticks: dict[str, bool], label: int | None
) -> str:
    """The first rows, with a tick above each column that is a feature."""
    head = table.cells.head(PREVIEW_ROWS)
    rows = [[f"<th>{number}</th>"] for number in [tr("行", "row"), *head.index]]
    for j, column in enumerate(columns[:PREVIEW_COLUMNS]):
        used = ticks.get(column.name, not column.unfit)
        checked = " checked" if used else ""
        tick = f'<input type="checkbox" name="tick" value="{encoded([column.name])}"{checked}> '
        style = "hp-label" if j == label else "" if used else "hp-out"
        name = ("" if j == label else tick) + text(short(column.name))
        rows[0].append(f'<th class="{style}"><label>{name}</label></th>')
        for row, cell in zip(rows[1:], head.iloc[:, j], strict=True):
            shown = "" if pd.isna(cell) else f"{cell:.10g}" if isinstance(cell, float) else cell
            row.append(f'<td class="{style}">{text(short(shown))}</td>')
    html = scrolling("<table>" + "".join(f"<tr>{''.join(row)}</tr>" for row in rows) + "</table>")
    if len(columns) > (n := PREVIEW_COLUMNS):
        html += paragraph(tr(f"只显示了前 {n} 列。", f"Only the first {n} columns are shown."))
    return html
