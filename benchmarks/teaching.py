"""The other estimators beside scikit-learn's nearest: `python -m benchmarks.teaching`."""

import warnings
from collections.abc import Iterator
from functools import partial

from sklearn import linear_model
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from benchmarks.timing import best_of, print_table
from benchmarks.training import load_numba, prepared
from lessons_lib import SVM, BoundarySelector, FisherProjection, Perceptron, datasets


def rows() -> Iterator[list[object]]:
    iris, musk = prepared(datasets.iris(features=None)), prepared(datasets.musk())
    small, large = prepared(datasets.ndc(1000, 7)), prepared(datasets.ndc(100_000, 7))
    pairs = {
        "FisherProjection": (FisherProjection(), LinearDiscriminantAnalysis(), [iris, musk, large]),
        "Perceptron": (Perceptron(), linear_model.Perceptron(), [iris, small, musk]),
        "Perceptron, dual": (Perceptron(form="dual"), linear_model.Perceptron(), [iris, musk]),
        "SVM by QP": (SVM(solver="qp"), SVC(), [iris, small]),
        "BoundarySelector": (BoundarySelector(), SVC(), [iris, musk]),
    }
    for name, (ours, theirs, sets) in pairs.items():
        for X, y in sets:
            row: list[object] = [name, f"{len(X):,} × {X.shape[1]}", type(theirs).__name__]
            for method, arguments in [("fit", (X, y)), ("predict", (X,))]:
                models = (ours, theirs) if hasattr(ours, method) else ()
                times = (best_of(partial(getattr(m, method), *arguments))[0] for m in models)
                row.append(" / ".join(f"{1000 * seconds:,.1f}" for seconds in times))
            yield row


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the perceptron's limit is what is timed
    load_numba()
    header = ["Ours", "Size", "Theirs", "Fit, ms: ours / theirs", "Predict, ms"]
    print_table("Other estimators", header, rows())
