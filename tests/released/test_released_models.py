"""Models that 0.2.0 saved open, predict as they did, and go on learning.

Each file holds 60 points, models fitted by that release, and the decision values that it gave.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.svm import SVC

from lessons_lib import SVM, BoundarySelector, IncrementalSVM
from lessons_lib.estimators import load

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture(params=["models.pickle", "models.joblib"])
def saved(request):
    return load(Path(__file__).parent / "0.2.0" / request.param)


def test_models_decide_as_they_did_and_can_be_saved_again(saved, tmp_path):
    (tmp_path / "again").write_bytes(pickle.dumps(saved["models"]))
    for models in saved["models"], load(tmp_path / "again"):
        for name, model in models.items():
            assert model.decision_function(saved["X"]) == approx(saved["f"][name]), name
            assert repr(clone(model)) == repr(model)


def test_streams_go_on(saved):
    X, y = saved["X"], saved["y"]
    np.testing.assert_equal(list(saved["models"]["exact"].history_), saved["history"])
    for name, f in saved["f after the next batch"].items():
        model = saved["models"][name].partial_fit(X[40:], y[40:])
        assert model.decision_function(X) == approx(f, abs=1e-4), name
    model = saved["one class"].partial_fit(X[y == "no"], y[y == "no"])
    truth = SVC(tol=1e-6).fit(X, y)
    assert model.decision_function(X) == approx(truth.decision_function(X), abs=1e-4)


def test_the_rest_opens_whole(saved):
    X, y = saved["X"], saved["y"]
    assert (saved["selector"].mask_ == BoundarySelector().fit(X, y).mask_).all()
    for model, new in zip(saved["unfitted"], [SVM(C=7), IncrementalSVM(lam=1)], strict=True):
        assert type(model) is type(new) and model.get_params() == new.get_params()
    assert saved["data"].X.tolist() == [[3, 3], [4, 3], [1, 1]]
