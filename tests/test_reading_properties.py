"""Seeded properties: a saved table comes back, and a damaged file gives data or a reason."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat

from lessons_lib import read_dataset
from lessons_lib.datasets.reading import DataError
from lessons_lib.datasets.reading.cells import number

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
CLASSES = [("是", "否"), ("NA", "EU"), ("a, b", 'c "d"'), ("=1+1", "<b>"), (1, -1), (0, 1, 2)]


@seeded
@given(
    seed=st.integers(0, 2**32),
    n=st.sampled_from([6, 17, 150]),
    d=st.integers(1, 5),
    scale=st.sampled_from([1e-9, 1, 1e4]),
    classes=st.sampled_from(CLASSES),
    style=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", ",,", "xlsx"]),
    header=st.booleans(),
    index=st.booleans(),
    title=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_saved_table_comes_back(
    seed, n, d, scale, classes, style, header, index, title, quoting, end, encoding
):
    rng = np.random.default_rng(seed)
    X, y = scale * rng.normal(size=(n, d)), rng.permutation(np.resize(classes, n))
    frame = pd.DataFrame(X).add_prefix("特征 ").assign(类别=y)
    layout = {"header": header, "index": index and header and style != " ."}
    if style == "xlsx":
        frame.to_excel(file := io.BytesIO(), startrow=2 * title, startcol=title, **layout)
        content = file.getvalue()
    else:
        sep, decimal = style
        text = frame.to_csv(sep=sep, decimal=decimal, quoting=quoting, lineterminator=end, **layout)
        content = (f"实验数据{end}{end}" * title + text).encode(encoding)
    data = read_dataset(content)
    np.testing.assert_allclose(data.X, X, rtol=1e-12 if scale > 1e-9 else 1e-7)
    assert data.y.tolist() == y.tolist()


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "e", ",f", ",.0f"]))
def test_number_agrees_with_float(value, form):
    text = format(value, form)
    swapped = text.translate(str.maketrans(".,", ",."))
    assert number(text, ".") == number(swapped, ",") == float(text.replace(",", ""))


def samples():
    frame = pd.DataFrame({"id": range(9), "x": np.arange(9) / 4, "c": [*"甲乙丙"] * 3})
    frame["y"] = [0, 1, 1] * 3
    frame.to_excel(xlsx := io.BytesIO(), index=False)
    savemat(mat := io.BytesIO(), {"X": np.eye(4)[:, :3], "y": [0, 1, 0, 1]}, do_compression=True)
    rows = frame.to_csv(index=False, header=False)
    arff = "@relation r\n" + "".join(f"@attribute {name} real\n" for name in frame) + "@data\n"
    texts = [frame.to_csv(), frame.to_csv(sep=";", decimal=","), rows.replace(",", " ")]
    texts += [arff + rows, "+1 1:0.5 3:2\n-1 2:1e3\n" * 3]
    return [*(text.encode() for text in texts), xlsx.getvalue(), mat.getvalue()]


SCRAPS = [
    *"\n\r\t ,;，\"'#%?:.-e0{",
    "",
    "\0",
    "NA",
    "inf",
    "1e999",
    "9" * 30,
    "True",
    "\n\n",
    "@data",
]


def damage(content, rng):
    for _ in range(rng.randint(1, 6)):
        at, cut = rng.randrange(len(content) + 1), rng.choice([0, 0, 1, 1, 5, 60])
        scrap = rng.randbytes(1) if rng.random() < 0.05 else rng.choice(SCRAPS).encode()
        content = content[:at] + scrap * rng.choice([1, 1, 1, 4]) + content[at + cut :]
    return content


def test_a_wrong_tag_in_a_mat_file_does_not_crash_python():
    savemat(file := io.BytesIO(), {"X": np.eye(4)[:, :2], "y": [0, 1, 0, 1]})
    for at, value in (176, 14), (176, 200), (145, 8), (144, 5):  # the data's type, then its class
        content = bytearray(file.getvalue())
        content[at] = value
        with pytest.raises(DataError, match="wrong tag"):
            read_dataset(bytes(content))


@pytest.mark.parametrize("kind", range(7))
def test_a_damaged_file_gives_data_or_a_reason(kind):
    rng, sample = random.Random(kind), samples()[kind]
    for _ in range(100):
        try:
            data = read_dataset(damage(sample, rng))
        except DataError as error:
            assert not isinstance(error.__cause__, IndexError | TypeError) or kind > 4
            continue
        assert data.X.shape == (len(data.y), len(data.feature_names))
        assert np.isfinite(data.X).all() and len(set(data.y)) > 1
