"""Imports run one way, and a lesson loads only what it needs."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LIBRARY = ROOT / "lessons_lib"
FILES = sorted(set(LIBRARY.rglob("*.py")) - {LIBRARY / "__init__.py"})
ESTIMATORS = ["Perceptron", "SVM", "FisherProjection", "BoundarySelector", "IncrementalSVM"]
PUBLIC = {"read_dataset": "datasets"} | dict.fromkeys(ESTIMATORS, "estimators")

# The other parts that each part may import. Whatever is not named here is the book.
BASE = {"checks", "language", "book"}
MAY_IMPORT = {
    "checks": set(),
    "language": {"checks"},
    "book": {"checks"},
    "fast": {"checks", "book"},
    "estimators": {"checks", "book", "fast"},
    "datasets": {"checks", "language"},
    "experiment": {"checks", "book", "estimators", "datasets"},
    "comparison": {*BASE, "estimators", "datasets", "experiment"},
    "exercises": {*BASE, "datasets"},
    "views": {*BASE, "estimators", "datasets", "exercises", "experiment", "comparison"},
    "worked": {*BASE, "views", "exercises"},
    "classroom": {*BASE, "datasets", "exercises", "views", "worked"},
}
SCREEN = {"matplotlib", "ipywidgets", "anywidget", "IPython", "tqdm"}


def part_named(name):
    return name if name in MAY_IMPORT else PUBLIC.get(name, "book")


def part_of(file):
    return part_named(Path(file.relative_to(LIBRARY).parts[0]).stem)


def nodes(file):
    return ast.walk(ast.parse(file.read_text(encoding="utf-8")))


def imported(file):
    """Each import's dotted name, split. Those inside functions count too."""
    for node in nodes(file):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def loaded_by(code):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    return set(run.stdout.decode().split())


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    files = [file for file in FILES if part_of(file) == part]
    backwards = [
        (file.name, ".".join(name))
        for file in files
        for name in imported(file)
        if name[0] in ("tools", "tests", "benchmarks")
        or (
            name[0] == "lessons_lib"
            and name[1:3] != ["classroom", "on_demand"]
            and (part, name[1:3]) != ("views", ["classroom", "files"])  # lesson 12 stores files
            and part_named(name[1]) not in {part, *MAY_IMPORT[part]}
        )
    ]
    assert files and not backwards


def test_the_mathematics_neither_prints_nor_draws():
    for file in (file for file in FILES if part_of(file) in ("book", "fast", "estimators")):
        assert not SCREEN & {name[0] for name in imported(file)}, file
        assert not any(isinstance(n, ast.Name) and n.id == "print" for n in nodes(file)), file


def test_only_fast_uses_numba():
    assert {part_of(file) for file in FILES if any(n[0] == "numba" for n in imported(file))} == {
        "fast"
    }


def test_the_package_alone_loads_nothing_heavy():
    assert not {*SCREEN, "numba", "pandas", "sklearn"} & loaded_by("import lessons_lib")


@pytest.mark.slow
def test_the_public_names_load_nothing_that_draws():
    loaded = loaded_by("from lessons_lib import *")
    assert "numba" in loaded and not SCREEN & loaded


@pytest.mark.slow
def test_after_load_solver_no_timed_fit_waits_for_numba():
    program = """
from numba.core.event import install_recorder
from sklearn.preprocessing import scale
from lessons_lib import SVM, IncrementalSVM, datasets
from lessons_lib.estimators.svm import load_solver

load_solver()
X, y = datasets.ndc(1500)
with install_recorder("numba:compiler_lock") as loading:
    for kernel in "linear", "poly", "rbf":
        SVM(C=100, kernel=kernel).fit(scale(X), y).predict(X)
        for exact in True, False:
            model = IncrementalSVM(C=10, kernel=kernel, exact=exact)
            for batch in slice(300), slice(300, 310), slice(310, None):
                model.partial_fit(scale(X)[batch], y[batch])
assert not loading.buffer
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_no_two_classes_or_types_share_a_name():
    homes = defaultdict(list)
    for file in FILES:
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(file)
            elif isinstance(node, ast.Assign):
                homes[ast.unparse(node.targets[0])].append(file)
    types = {name: files for name, files in homes.items() if re.fullmatch("[A-Z][a-z]\\w+", name)}
    assert "Machine" in types and not {name for name, files in types.items() if len(files) > 1}
