"""Lesson 11: what the methods, the data and the figures are called."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame

from lessons_lib import experiment
from lessons_lib.language import tr

Results: TypeAlias = DataFrame | Sequence[DataFrame] | Mapping[str, DataFrame]  # keys are labels
# The shares of training time that the paper reports saving: against the standard SVM, and [11].
TIME_SAVED = {"NDC": (0.9441, 0.6426), "musk": (0.8667, 0.3312)}


def method_name(method: str) -> str:
    chinese = {
        experiment.LIBSVM: "libsvm 重训",
        experiment.OUR_SOLVER: "本库求解器重训",
        experiment.STAND_IN: "文献 [11] 的替代",
        experiment.PAPER: "FP-ISVM（论文）",
        experiment.RANDOM: "随机子集",
        experiment.OUR_RULE: "FP-ISVM（我们的规则）",
        experiment.SAME_SIZE: "随机，同样点数",
        experiment.SAME_TIME: "随机，同样用时",
        experiment.EXACT: "精确增量",
    }
    return tr(chinese.get(method, method), method)


def data_name(table: DataFrame, label: str = "") -> str:
    """The name of the table's own data, with the label. A label cannot pass it off as another's."""
    name = table.attrs.get("data", "")
    if name and label in ("", name, *TIME_SAVED):
        return str(name)
    return f"{name}, {label}" if name else label or tr("数据", "data")


def named(results: Results) -> dict[str, DataFrame]:
    """Each table under its data's name. Those that would share one are numbered."""
    if isinstance(results, Mapping):
        pairs = [(data_name(table, str(label)), table) for label, table in results.items()]
    else:
        tables = [results] if isinstance(results, DataFrame) else results
        pairs = [(data_name(table), table) for table in tables]
    names = [name for name, _ in pairs]
    return {
        name if names.count(name) == 1 else f"{name} ({k})": table
        for k, (name, table) in enumerate(pairs, 1)
    }


def headings() -> dict[str, str]:
    return {
        "trained": tr("参与训练", "trained on"),
        "stored": tr("存储", "stored"),
        "support": tr("支持向量", "support vectors"),
        "seconds": tr("用时", "time"),
        "accuracy": tr("测试准确率", "test accuracy"),
    }


def spread(values: ArrayLike, form: str) -> str:
    """The mean over seeds and, if there are several, the least and the greatest."""
    mean, low, high = (
        form.format(f(np.asarray(values))).replace("-", "−") for f in (np.mean, np.min, np.max)
    )
    return mean if np.size(values) == 1 else f"{mean} [{low}, {high}]"


def figure(rows: DataFrame, column: str) -> str:
    """One method's figure in one column, over its seeds."""
    if column == "accuracy":
        return spread(rows[column], "{:.1%}")
    mean = rows[column].mean()
    return "—" if np.isnan(mean) else f"{mean:.3f} s" if column == "seconds" else f"{mean:.0f}"
