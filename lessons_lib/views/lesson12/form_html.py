"""What the form looks like: its controls, the file's first rows, and the notes or the question."""

from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from lessons_lib.datasets.reading.columns import Column
from lessons_lib.datasets.reading.messages import meaning
from lessons_lib.datasets.reading.table import Table
from lessons_lib.language import tr
from lessons_lib.views.lesson12.examples import example_names
from lessons_lib.views.lesson12.page import (
    alert,
    bullets,
    button,
    menu,
    paragraph,
    scrolling,
    short,
    text,
)

if TYPE_CHECKING:
    from lessons_lib.views.lesson12.form import DataForm

ENCODINGS = [None, "utf-8", "gb18030", "big5", "cp1252", "utf-16-le"]
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 200


def controls(form: "DataForm") -> str:
    """Two lines: where the table comes from, and how to read it."""
    c, words = form.choices, tr("上传文件…", "Upload a file…")
    path = f'<input type="text" name="path" size="20" value="{escape(c.path)}">'
    first = [
        f'<label class="hp-upload">{words}<input type="file" name="upload"></label>',
        f"<label>{tr('或填路径', 'or a path')} {path}</label>",
        menu(
            "example",
            tr("或用示例", "or an example"),
            example_names(),
            None if c.path else c.example,
        ),
    ]
    second = [] if form.table is None else table_controls(form)
    if c.path:
        options = [name or tr("自动", "automatic") for name in ENCODINGS]
        second.append(
            menu("encoding", tr("编码", "Encoding"), options, ENCODINGS.index(c.encoding))
        )
    if form.table is not None:
        words = tr("恢复勾选", "Reset ticks") if c.ticks else tr("全不选", "Untick all")
        second.append(button("ticks", words))
    if c.blank or c.decimal or c.transpose is not None:
        second.append(button("forget", tr("重新回答", "Answer afresh")))
    return f"<p>{''.join(first)}</p><p>{''.join(second)}</p>"


def table_controls(form: "DataForm") -> list[str]:
    names, classes = [column.name for column in form.columns], form.classes
    menus = [menu("label", tr("类标记列", "Label"), names, form.label)]
    if classes:
        menus.append(menu("positive", "+1", classes, classes.index(form.positive)))
    if len(classes) > 2:
        options = [tr("其余各类", "all the rest"), *classes]
        menus.append(menu("negative", "−1", options, [None, *classes].index(form.negative)))
    if form.data and any(0 < len(column.present) < len(column.values) for column in form.columns):
        options = [tr("不用这些行", "set the rows aside"), tr("用均值补上", "fill with the mean")]
        filling = int(form.choices.missing == "fill")
        menus.append(menu("missing", tr("缺失值", "Gaps"), options, filling))
    return menus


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
        button("answer", untick if option == "drop" else meaning(option, value), k)
        for k, (option, value) in enumerate(form.answers)
    ]
    return html + alert(form.problem) + f"<p>{''.join(answers)}</p>"


def preview(table: Table, columns: list[Column], ticks: dict[str, bool], label: int | None) -> str:
    """The first rows, with a tick above each column that is a feature."""
    head = table.cells.head(PREVIEW_ROWS)
    rows = [[f"<th>{number}</th>"] for number in [tr("行", "row"), *head.index]]
    for j, column in enumerate(columns[:PREVIEW_COLUMNS]):
        used = ticks.get(column.name, not column.unfit)
        tick = f'<input type="checkbox" name="column{j}"{" checked" if used else ""}> '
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
