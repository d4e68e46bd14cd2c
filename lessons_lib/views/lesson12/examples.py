"""The tables that lesson 12 offers until a student brings her own."""

import pandas as pd
from sklearn.datasets import load_breast_cancer, load_iris

from lessons_lib.language import tr


def example_names() -> list[str]:
    return [tr("乳腺肿瘤", "breast tumours"), tr("鸢尾花的花瓣", "iris petals")]


def example(which: int = 0) -> pd.DataFrame:
    """The Wisconsin diagnostic breast cancer data (0), or the petals of Fisher's irises (1)."""
    if which == 0:
        bunch = load_breast_cancer(as_frame=True)
        frame = bunch.data.assign(diagnosis=bunch.target_names[bunch.target])
    else:
        bunch = load_iris(as_frame=True)
        frame = bunch.data.filter(like="petal").assign(species=bunch.target_names[bunch.target])
    frame.insert(0, "id", range(1, len(frame) + 1))
    frame.attrs["name"] = example_names()[which] + tr("（示例）", " (an example)")
    return frame
