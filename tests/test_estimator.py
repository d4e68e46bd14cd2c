"""What every classifier owes its user, whatever the container of the data."""

import signal

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib import SVM, FisherProjection, IncrementalSVM, Perceptron, datasets
from lessons_lib.checks import check_points

models = pytest.mark.parametrize("Model", [Perceptron, FisherProjection, SVM, IncrementalSVM])
X, y = datasets.clouds(20, gap=9)
WORDS = np.where(y > 0, "yes", "no").tolist()


@models
@pytest.mark.parametrize(
    "labels",
    [WORDS, pd.Series(WORDS, dtype="category"), pd.Series(y > 0, dtype="boolean"), y / 2],
)
def test_a_float32_frame_with_any_labels(Model, labels):
    frame = pd.DataFrame(X, columns=["a", "b"], dtype=np.float32)
    assert Model().fit(frame, labels).predict(frame).tolist() == list(labels)


@models
@pytest.mark.parametrize(
    "labels",
    [
        ["yes", np.nan] * 10,
        ["yes", None] * 10,
        ["yes", 1] * 10,
        pd.Series([None, *WORDS[1:]], dtype="string"),
        pd.Series([None, *(y[1:] > 0)], dtype="boolean"),
    ],
)
def test_a_missing_label_is_never_a_class(Model, labels):
    model = Model().fit(X, y)
    with pytest.raises(ValueError, match="missing|NaN"):
        model.fit(X, labels)
    assert (model.predict(X) == y).all()


@pytest.mark.parametrize("Model", [SVM, IncrementalSVM])
def test_a_grid_search_over_a_pipeline(Model):
    pipeline, name = make_pipeline(StandardScaler(), Model()), f"{Model.__name__.lower()}__gamma"
    search = GridSearchCV(pipeline, {name: np.array([1e6, 1])}, cv=2).fit(X, WORDS)
    assert (search.best_params_, search.best_score_) == ({name: 1}, 1)


@pytest.mark.parametrize("points", [csr_array(X), X + 1j])
def test_step_functions_take_dense_real_points(points):
    with pytest.raises(ValueError, match="real numbers, densely"):
        check_points(points, y)


@pytest.mark.parametrize("swallowed", [False, True])
def test_ctrl_c_is_heard_whatever_compiled_code_makes_of_it(swallowed):
    def kernel(A, B):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt as error:
            if not swallowed:
                raise SystemError from error
        return A @ B.T

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            GridSearchCV(SVM(kernel=kernel), {"C": [1, 2]}).fit(*datasets.moons(20))
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
