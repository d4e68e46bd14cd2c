"""Lesson 12's tables of results, and the buttons that save them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd
from IPython.display import display
from sklearn.metrics import confusion_matrix

from lessons_lib.classroom.files import cause
from lessons_lib.comparison import Method, Parts, Result, as_csv, predictions, predictions_csv
from lessons_lib.datasets import Dataset
from lessons_lib.experiment import summary
from lessons_lib.language import tr
from lessons_lib.views.lesson12.form import form_in, headed, is_public
from lessons_lib.views.lesson12.page import (
    Download,
    Page,
    alert,
    bullets,
    button,
    paragraph,
    scrolling,
    short,
    text,
)
from lessons_lib.views.lesson12.storage import FOLDER, keep_file
from lessons_lib.views.text import Table, num


def _grid(header: Sequence[Any], rows: Sequence[Sequence[Any]]) -> str:
    return scrolling(Table(header, rows)._repr_html_())


def _headings(columns: Iterable[str]) -> list[str]:
    words = {
        "method": tr("方法", "method"),
        "accuracy": tr("准确率", "accuracy"),
        "balanced_accuracy": tr("平衡准确率", "balanced accuracy"),
        "recall": tr("正类的召回率", "recall of +1"),
        "support": tr("支持向量", "support vectors"),
        "seconds": tr("训练时间", "training time"),
    }
    return [words.get(column, column) for column in columns]


def class_names(parts: Parts) -> tuple[str, str]:
    plus, minus = short(parts.names[1]), short(parts.names[-1])
    return tr(f"正类“{plus}”", f'"{plus}" (+1)'), tr(f"负类“{minus}”", f'"{minus}" (−1)')


def both_sets(parts: Parts) -> dict[str, Any]:
    return {tr("训练集", "training set"): parts.train, tr("测试集", "test set"): parts.test}


def sizes(parts: Parts) -> Page:
    """How many rows of each class each part has."""
    rows = []
    for name, part in both_sets(parts).items():
        y = parts.y[part]
        rows.append([name, (y > 0).sum(), (y < 0).sum(), f"{(y > 0).mean():.1%}"])
    header = ["", *class_names(parts), tr("正类占比", "share of +1")]
    return headed(_grid(header, rows) + bullets(parts.notes), parts.data)


def progress(methods: Mapping[str, Method]) -> Iterator[tuple[str, Method]]:
    """Each method in turn, with a bar that says which is being trained."""
    page = Page()
    display(page)
    try:
        for done, (name, train) in enumerate(methods.items()):
            words = tr(f"正在训练：{name}", f"Training: {name}")
            page.show(f'<progress value="{done}" max="{len(methods)}"></progress> {text(words)}')
            yield name, train
    finally:
        page.show("")


def table(results: Sequence[Result]) -> Page:
    """The methods side by side, and how much of a difference the test set can tell."""
    parts, rows = results[0].parts, []
    for r in results:
        support = len(r.model.support_) if hasattr(r.model, "support_") else "–"
        figures = [f"{r.accuracy:.1%}", f"{r.balanced_accuracy:.1%}", support]
        figures.append(f"{1000 * r.seconds:,.1f} ms")
        rows.append([r.name, *(["–"] * 4 if r.model is None else figures)])
    header = ["method", "accuracy", "balanced_accuracy", "support", "seconds"]
    n = len(parts.test)
    notes = [tr(f"{r.name}：", f"{r.name}: ") + r.remark for r in results if r.remark]
    notes.append(
        tr(
            f"测试集有 {n:,} 行，多错一行，准确率就差 {num(100 / n, 2)} 个百分点。",
            f"The test set has {n:,} rows: "
            f"one more mistake costs {num(100 / n, 2)} percentage points.",
        )
    )
    return headed(_grid(_headings(header), rows) + bullets(notes + parts.notes), parts.data)


def confusion(results: Sequence[Result]) -> Page:
    """For each method, what the test rows of each class were taken for; and a button to save."""
    parts, content = results[0].parts, ""
    X, y = parts.points(parts.test)
    names = [short(name) for name in parts.names.values()]
    header = [tr("真实 ↓ 预测 →", "true ↓ predicted →"), *names]
    for result in results:
        if result.model is None:
            content += alert(result.name + tr("：", ": ") + result.remark)
            continue
        guess, score = result.model.predict(X), f"{result.balanced_accuracy:.1%}"
        counts = confusion_matrix(y, guess, labels=list(parts.names))
        rows = [[name, *row] for name, row in zip(names, counts, strict=True)]
        content += paragraph(result.name + tr("：平衡准确率 ", ": balanced accuracy ") + score)
        content += _grid(header, rows)
    words = tr("保存并下载这些方法的预测（CSV）", "Save and download their predictions (CSV)")
    files = {"all-classes.csv": (words, lambda: predictions_csv(results))}
    return _saving(content + bullets(parts.notes), parts.data, files)


def save_button(results: Sequence[Result]) -> Page:
    """The first predictions, and a button that saves them all and hands them to the browser."""
    data = results[0].parts.data
    private = is_public() and data not in form_in(Path.cwd()).given  # read in her own code
    header, *rows = predictions(results, most=4)
    words = tr("保存并下载全部预测（CSV）", "Save and download all predictions (CSV)")
    files = {"predictions.csv": (words, lambda: predictions_csv(results))}
    content = _grid(
        list(map(short, header)), [] if private else [list(map(short, r)) for r in rows]
    )
    return _saving(content, data, files)


def report(runs: pd.DataFrame, parts: Parts) -> Page:
    """An experiment's scores as mean ± standard deviation, and buttons that save that table."""
    scores = runs.columns[runs.columns.get_loc("accuracy") :]
    header = _headings(["method", *scores])
    rows = [
        [method, *(f"{row[score, 'mean']:.3f} ± {row[score, 'std']:.3f}" for score in scores)]
        for method, row in summary(runs).iterrows()
    ]
    n, (plus, minus) = runs["seed"].nunique(), class_names(parts)
    note = tr(
        f"{plus}对{minus}，{n} 次划分的均值 ± 标准差。",
        f"Mean ± standard deviation over {n} splits, for {plus} against {minus}.",
    )
    name = PureWindowsPath(parts.data.name).name
    caption = tr(f"{name}：{note}", f"{name}: {note}") if name else note
    files = {
        "report.csv": (
            tr("保存并下载 CSV", "Save and download CSV"),
            lambda: as_csv([header, *rows, [caption]]),
        ),
        "report.tex": (
            tr("保存并下载 LaTeX", "Save and download LaTeX"),
            lambda: _as_latex(header, rows, caption),
        ),
    }
    return _saving(_grid(header, rows) + paragraph(note), parts.data, files)


def _as_latex(header: list[str], rows: list[list[Any]], caption: str) -> bytes:
    caption = re.sub(r"[~^&%$#_{}]", r"\\\g<0>{}", caption.replace("\\", "/").replace("−", "-"))
    table = pd.DataFrame(rows, columns=header).to_latex(index=False, escape=True, caption=caption)
    needs = "% Needs \\usepackage{booktabs}, and for Chinese \\usepackage{ctex}.\n"
    return (needs + table.replace("±", r"$\pm$")).encode()


def _saving(
    content: str, data: Dataset, files: Mapping[str, tuple[str, Callable[[], bytes]]]
) -> Page:
    """A page with a button for each file: its name's ending, the button's words, and its maker."""
    buttons = "".join(button("save", words, ending) for ending, (words, _) in files.items())
    page, home = headed(f"{content}<p>{buttons}</p>", data), Path.cwd()
    stem = PureWindowsPath(data.name).stem or "data"

    def save(_: str, ending: str) -> Download:
        name, content = f"{stem}-{ending}", files[ending][1]()
        try:
            news = paragraph(tr("已保存为 ", "Saved as ") + keep_file(home, name, content))
        except OSError as error:
            news = alert(
                tr(
                    f"{name} 只交给了浏览器下载，没有存进 {FOLDER}：{cause(error)}。",
                    f"{name} went to your browser only, not into {FOLDER}: {cause(error)}.",
                )
            )
        page.show(page.content.replace(news, "") + news)
        return name, content

    page.act = save
    return page
