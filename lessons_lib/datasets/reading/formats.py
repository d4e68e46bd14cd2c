"""The formats of other tools: Weka's ARFF, libsvm's, and MATLAB's."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib.datasets.reading.messages import DataError, Notes, listing, quote
from lessons_lib.datasets.reading.table import LIMITS, RawTable, check_limits
from lessons_lib.language import tr

ARFF = re.compile(r"(?i)(?:\s*+%.*+)*+\s*+@relation")
QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
VALUE = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d+)?"
LIBSVM = re.compile(rf"\s*{VALUE}(?:\s+qid:\d+)?(?:\s+\d+:{VALUE})+\s*(?:#.*)?")
MATRIX, COMPRESSED, NUMBERS = 14, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}  # .mat's types
CELL, SPARSE, COMPLEX, NEVER_LOADED = 1, 5, 0x800, {2, 3, 16, 17}  # and a matrix's flags


def read_arff(text: str) -> RawTable:
    """liac-arff parses it, once Weka's comments, weights and looser spacing are taken out."""
    from sklearn.externals import _arff as liac_arff  # PyPI has no wheel of its own

    text = re.sub(rf"({QUOTED})|%.*", r"\1", text)
    text, weights = re.subn(rf"(?m),[ \t]*\{{{VALUE}\}}[ \t]*$", "", text)
    head, body = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    declared = re.findall(rf"(?im)^\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{.*\}})?", head)
    rows = [i for i, line in enumerate(body.split("\n"), head.count("\n") + 1) if line.strip()]
    check_limits(rows=len(rows), columns=len(declared))
    # What is not nominal comes as text: liac-arff knows no dates, and cuts 1.5 to an integer.
    lines = [f"@attribute {name} {values or 'string'}" for name, values in declared]
    body = re.sub(
        rf"({QUOTED}|\{{.*)|(?<=[^\s,])[ \t]+(?=[^\s,])", lambda found: found[1] or ",", body
    )
    parsed = liac_arff.loads(
        "\n".join(["@relation r", *lines, "@data" + body]), return_type=liac_arff.DENSE_GEN
    )
    points: list[Any] = []
    try:
        points.extend(parsed["data"])
    except liac_arff.ArffException:
        row = rows[len(points)]
        raise DataError(
            f"第 {row} 行不符合 @attribute 的声明：列数不对，或有未声明的取值。",
            f"Row {row} does not fit the @attribute lines: count its cells, and check its values.",
        ) from None
    notes = Notes([tr("各行的权重未用。", "The rows' weights are not used.")] if weights else [])
    nominal = {j for j, (_, values) in enumerate(declared) if values}
    headings = [name for name, _ in parsed["attributes"]]
    return RawTable(pd.DataFrame(points, index=rows), headings, notes, ".", nominal=nominal)


def read_libsvm(text: str) -> RawTable:
    """Lines of `label index:value ...`, in which an absent index means 0."""
    from sklearn.datasets import load_svmlight_file

    check_limits(rows=text.rstrip().count("\n") + 1, cells=text.count(":"))
    lines = {i: line for i, line in enumerate(text.split("\n"), 1) if line.split("#")[0].strip()}
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    except (ValueError, OverflowError):
        for row, line in lines.items():  # scikit-learn does not say where
            indices = [int(index) for index in re.findall(r"\s(\d{1,99}):", line)]
            check_limits(columns=max(indices, default=0))
            if indices != sorted(set(indices)) or not (
                LIBSVM.fullmatch(line) or re.fullmatch(VALUE, line)
            ):
                raise DataError(
                    f"第 {row} 行{quote(line)}不是“类标记 序号:值 ……”的形式，或序号没有递增。",
                    f"Row {row}, {quote(line)}, is not label index:value … with rising indices.",
                ) from None
        raise
    first = 0 if (X.indices == 0).any() else 1
    check_limits(rows=len(y), columns=X.shape[1] - first + 1)
    cells = pd.DataFrame(np.column_stack([y, X[:, first:].toarray()]), index=list(lines))
    note = tr("libsvm 格式：没有写出的特征是 0。", "libsvm's format: an absent index means 0.")
    return RawTable(
        cells, ["y", *(f"x{j}" for j in range(first, X.shape[1]))], Notes([note]), label=0
    )


def is_mat(content: bytes) -> bool:
    """Version 4 has no signature: a type, two sizes and a flag, and then a variable's name."""
    version_4 = re.match(rb"(?s).\0\0\0...\0...\0[\0\1]\0\0\0.\0\0\0[A-Za-z]\w*\0", content)
    return bool(version_4) or (content[:6] == b"MATLAB" and content[126:128] in (b"IM", b"MI"))


def read_mat(content: bytes) -> RawTable:
    """X and y; else the one matrix and vector that match; else a lone matrix."""
    from scipy.io import loadmat, whosmat

    if content.startswith(b"MATLAB 7.3"):
        raise DataError(
            "请用 save(..., '-v7') 另存：7.3 版不能读。", "Use save(..., '-v7'), not version 7.3."
        )
    if content.startswith(b"MATLAB"):
        check_tags(memoryview(content)[128:], "<" if content[126:128] == b"IM" else ">")
    shapes = {
        name: shape
        for name, shape, kind in whosmat(io.BytesIO(content))
        if kind not in ("struct", "object")
    }
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and prod(shape) > 1]
    vectors = [name for name, shape in shapes.items() if prod(shape) == max(shape, default=0) > 1]
    pairs = [[X, y] for X in matrices for y in vectors if y != X and prod(shapes[y]) in shapes[X]]
    choices = [p for p in pairs if " ".join(p).lower() == "x y"] or pairs or [[X] for X in matrices]
    if len(choices) != 1:
        found = listing([f"{name} {shape}" for name, shape in shapes.items()])
        raise DataError(
            f"分不清哪个变量是数据：{found}。请把特征矩阵存为 X，类标记存为 y。",
            f"It is unclear which variables are the data: {found}. Save them as X and y.",
        )
    names = choices[0]
    check_limits(cells=prod(shapes[names[0]]))
    loaded = loadmat(io.BytesIO(content), variable_names=names, squeeze_me=True)
    for name in names:
        if hasattr(loaded[name], "toarray"):
            loaded[name].check_format()
            loaded[name] = loaded[name].toarray()
    X, *labels = map(loaded.get, names)
    X, notes = X.reshape(shapes[names[0]]), Notes()
    notes.add(f"读的是变量 {listing(names)}。", f"Read from the variables {listing(names)}.")
    X = X.T if labels and len(X) != labels[0].size else X
    check_limits(rows=len(X), columns=X.shape[1])
    cells = pd.DataFrame(X, index=range(1, len(X) + 1))
    if not labels:
        return RawTable(cells, None, notes)
    headings = [*(f"x{j + 1}" for j in range(X.shape[1])), names[1]]
    return RawTable(cells.assign(y=labels[0].ravel()), headings, notes, label=X.shape[1])


def elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each element of a .mat file, or of a matrix in it."""
    at = 0
    while at < len(data):
        kind, size = struct.unpack_from(order + "II", data, at)
        kind, size = (kind & 0xFFFF, 0) if kind >> 16 else (kind, size)  # small data is in its tag
        yield kind, data[at + 8 : at + 8 + size]
        at += 8 + size + (0 if kind == COMPRESSED else -size % 8)


def check_tags(data: memoryview, order: str, unpacked: int = 0) -> int:
    """Return the unpacked size. SciPy trusts the tags, and a wrong one can crash the kernel."""
    for kind, content in elements(data, order):
        if kind == COMPRESSED:
            inner = zlib.decompressobj().decompress(content, LIMITS["bytes"] + 1)
            check_limits(bytes=unpacked + len(inner))
            unpacked = check_tags(memoryview(inner), order, unpacked + len(inner))
        elif kind == MATRIX and content:
            size, flags = struct.unpack_from(order + "4xII", content)
            kinds = [kind for kind, _ in islice(elements(content, order), 8)]
            parts = (6 if flags & 0xFF == SPARSE else 4) + bool(flags & COMPLEX)
            sound = size == 8 and len(kinds) == parts and NUMBERS.issuperset(kinds)
            if flags & 0xFF == CELL:
                unpacked = check_tags(content, order, unpacked)
            elif not sound and flags & 0xFF not in NEVER_LOADED:
                raise ValueError("a matrix has a wrong tag")
    return unpacked
