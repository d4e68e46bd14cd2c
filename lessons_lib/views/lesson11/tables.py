"""Lesson 11: an experiment's tables."""

from collections.abc import Iterator, Sequence

from pandas import DataFrame

from lessons_lib.experiment import EXACT, LIBSVM, OUR_RULE, OUR_SOLVER, PAPER, STAND_IN, totals
from lessons_lib.language import tr
from lessons_lib.views.lesson11.words import (
    TIME_SAVED,
    Results,
    data_name,
    figure,
    headings,
    method_name,
    named,
    spread,
)
from lessons_lib.views.text import Table

Claim = tuple[str, str, str]  # what is compared, the paper's figure, and ours


def overview(table: DataFrame) -> Table:
    """A row for each method after its last batch, with its speed against the first method."""
    end = totals(table)
    seconds, (rival, _) = end["seconds"], end.index[0]
    lines = [
        [
            method_name(method),
            figure(rows, "accuracy"),
            spread(seconds[rival] / seconds[method], "{:.1f}×"),
            figure(rows, "stored"),
        ]
        for method, rows in end.groupby("method", sort=False)
    ]
    columns = headings()["accuracy"], tr("速度", "speed"), headings()["stored"]
    return Table([data_name(table), *columns], lines)


def by_batch(table: DataFrame, methods: Sequence[str] | None = None) -> Table:
    """The paper's kind of table: a row for each batch and method, with means over the seeds."""
    chosen = table if methods is None else table[table["method"].isin(methods)]
    lines = [
        [batch if k == 0 else "", method_name(method), *(figure(rows, c) for c in headings())]
        for batch, part in chosen.groupby("batch")
        for k, (method, rows) in enumerate(part.groupby("method", sort=False))
    ]
    corner = data_name(table) + tr(" 批次", " batch")
    return Table([corner, tr("方法", "method"), *headings().values()], lines)


def at_the_end(results: Results) -> Table:
    """Each method after its last batch, with the time of all its batches."""
    columns = headings() | {"seconds": tr("总用时", "total time")}
    del columns["trained"]
    lines = [
        [name, method_name(method), *(figure(rows, column) for column in columns)]
        for name, table in named(results).items()
        for method, rows in totals(table).groupby("method", sort=False)
    ]
    return Table(["", tr("方法", "method"), *columns.values()], lines)


def first_batch(results: Results) -> Table:
    """The work of the first batch, which is the only one that a first working set can change."""
    lines = []
    for name, table in named(results).items():
        for method, rows in table.groupby("method", sort=False):
            first = rows[rows["batch"] == 1]
            work = spread(first["trained"], "{:.0f}"), spread(first["seconds"], "{:.3f} s")
            lines.append([name, method_name(method), *work, figure(first, "accuracy")])
    columns = (headings()[column] for column in ("trained", "seconds", "accuracy"))
    return Table([tr("第 1 批", "batch 1"), tr("第一个工作集", "first set"), *columns], lines)


def _claims(table: DataFrame, saved: tuple[float, float] | None) -> Iterator[Claim]:
    """The comparisons whose methods took part. Each ratio is taken within one seed."""
    end, ran = totals(table), set(table["method"])
    seconds, accuracy = end["seconds"], end["accuracy"]
    trained = table.groupby(["method", "seed"])["trained"].sum()
    papers = {}
    if saved:
        on_svm, on_stand_in = (f"{1 / (1 - share):.1f}×" for share in saved)
        papers = {
            "loss": tr("略微", "slight"),
            "size": "< 1",
            LIBSVM: on_svm,
            STAND_IN: on_stand_in,
        }

    for method in (method for method in (PAPER, OUR_RULE, EXACT) if method in ran):
        name, claimed = method_name(method), papers if method == PAPER else {}
        rivals = (STAND_IN, LIBSVM, OUR_SOLVER) if method == PAPER else (LIBSVM, OUR_SOLVER)
        if LIBSVM in ran:
            what = tr("准确率损失（百分点）：", "accuracy lost (percentage points): ") + name
            lost = 100 * (accuracy[LIBSVM] - accuracy[method])
            yield what, claimed.get("loss", ""), spread(lost, "{:z.1f}")
        if method == PAPER and STAND_IN in ran:
            what = tr("训练点数：", "points trained on: ") + f"{name} ÷ {method_name(STAND_IN)}"
            share = trained[PAPER] / trained[STAND_IN]
            yield what, claimed.get("size", ""), spread(share, "{:.2f}")
        for rival in (rival for rival in rivals if rival in ran):
            what = tr("速度：{}；对手：{}", "speed: {} against {}").format(name, method_name(rival))
            yield what, claimed.get(rival, ""), spread(seconds[rival] / seconds[method], "{:.1f}×")


def claims(name: str | DataFrame, table: DataFrame | None = None) -> Table:
    """Our figures beside the paper's, which has some for NDC and musk. `name` may be left out."""
    if isinstance(name, DataFrame):
        name, table = "", name
    if table is None:
        raise ValueError("Give claims the table that run_experiment returned.")
    rows = list(_claims(table, TIME_SAVED.get(table.attrs.get("data") or name)))
    if not rows:
        raise ValueError(
            f"The claims set {PAPER!r} beside {LIBSVM!r}. Run METHODS, which has both."
        )
    header = [data_name(table, name), tr("论文", "the paper"), tr("我们的实验", "our experiment")]
    return Table(header, rows)
