"""Each fast path against stock Weka, bit for bit."""

import numpy as np
import pytest
from hypothesis import given

import wekapet
from tests.support import UCI_FILES, mixed, problems, quietly
from wekapet.data.dataset import Rows
from wekapet.data.inputs import dataset_of
from wekapet.models.preprocessing import Recipe
from wekapet.models.training import Training

SMO = "weka.classifiers.functions.SMO"
ANY_DATA = ["NBTree", "SVM", "TAN", SMO, f"{SMO} -M -N 1 -C 0.3", f"{SMO} -M -N 2 -C 5 -W 7"]
NOMINAL_DATA = ["KNN-1", "KNN-5", "KNN-500", "KNN-5-L", "IBk -K 4 -I", "C4.5", "C4.4", "C4.4-B"]
NOMINAL_DATA += ["C4.5-L&B", "J48 -M 1 -S", "PET-Auto"]


def both(model, data, train, test):
    fitted = [
        wekapet.make_model(model)._learn(Training(data, train, speed))
        for speed in ("stock", "fastest")
    ]
    stock, fast = (one.distribution(Rows(data, test)) for one in fitted)
    assert stock.tobytes() == fast.tobytes()
    return fitted


def check_generated(model, problem):
    data = dataset_of(*problem)
    both(model, data, np.arange(len(data) * 3 // 4), np.arange(len(data)))


@pytest.mark.parametrize("model", ANY_DATA)
@given(problem=problems(max_rows=250))
def test_on_generated_data(model, problem):
    check_generated(model, problem)


@pytest.mark.parametrize("model", ANY_DATA[:3] + NOMINAL_DATA)
@given(problem=problems(numeric=False, max_rows=250))
def test_on_generated_nominal_data(model, problem):
    check_generated(model, problem)


@pytest.mark.parametrize("name", UCI_FILES)
def test_on_the_uci_sets(uci, name):
    """On a sample, since stock NBTree needs minutes for some. The benchmark covers them whole."""
    X, y = quietly(uci / f"{name}.arff")
    raw = dataset_of(X.iloc[:, :22], y)
    rows = np.random.default_rng(1).permutation(len(raw))[:320]
    train, test = rows[: len(rows) * 4 // 5], rows[len(rows) * 4 // 5 :]
    for model in ("NBTree", "SVM", "TAN"):
        both(model, raw, train, test)
    binned = Recipe.fit(raw)[1]
    for model in ("NBTree", "SVM", "TAN", "KNN-5", "C4.5-L", "C4.4-B"):
        both(model, binned, train, test)


def test_nbtree_where_naive_bayes_rescales():
    X, y = mixed(rows=60, numeric=0, nominal=240, classes=2, missing=0)
    y[:] = np.random.default_rng(0).permutation(y)
    both("NBTree", dataset_of(X, y), np.arange(40), np.arange(60))
