"""The tables that lesson 12 offers until a student brings her own."""

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_iris

from lessons_lib.language import tr


def example_names() -> list[str]:
    return [tr("乳腺肿瘤", "breast tumours"), tr("鸢尾花的花瓣", "iris petals")]


def example(which: int = 0) -> pd.DataFrame:
    """The Wisconsin diagnostic breast cancer data (0), or the petals of Fisher's irises (1)."""
    bunch = (load_breast_cancer, load_iris)[which](as_frame=True)
    frame = bunch.data.iloc[:, 2 * which :].copy()
    frame[("diagnosis", "species")[which]] = bunch.target_names[bunch.target]
    frame.insert(0, "id", range(1, len(frame) + 1))
    frame.attrs["name"] = example_names()[which] + tr("（示例）", " (an example)")
    return frame
