"""Pickles that each release wrote, with the answers that it gave."""

import gzip
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from tests.support import SAMPLES


def released(number):
    path = SAMPLES / "pickles" / f"release-{number}.pickle.gz"
    return pickle.loads(gzip.decompress(path.read_bytes()))


@pytest.fixture(params=[1, 2, 3], scope="module")
def release(request):
    return released(request.param)


def assert_old_answer(model, sample, table, name):
    answer = getattr(model, sample["method"])(table[sample["columns"]][:6])
    np.testing.assert_allclose(np.asarray(answer), sample["answer"], 0, 1e-12, err_msg=name)


def test_fitted_estimators_give_their_old_answers_and_pickle_again(release):
    table = pd.DataFrame(release["table"])
    for name, sample in release["fitted"].items():
        model = pickle.loads(sample["pickle"])
        assert_old_answer(model, sample, table, name)
        assert_old_answer(pickle.loads(pickle.dumps(model)), sample, table, name)
        assert clone(model).get_params(deep=False).keys() == model.get_params(deep=False).keys()


@pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")
def test_unfitted_estimators_learn_what_they_did(release):
    table = pd.DataFrame(release["table"])
    for name, sample in release["unfitted"].items():
        if (
            name in ("Calibrated sigmoid", "Calibrated foreign")
            and "Tuned" not in release["unfitted"]
        ):
            continue  # The third release changed the last digits of a fitted sigmoid.
        model = pickle.loads(sample["pickle"]).fit(
            table[sample["columns"]], table[sample["target"]]
        )
        assert_old_answer(model, sample, table, name)


def test_results_keep_their_scores_and_pickle_again(release):
    samples = [sample for sample in release["others"].values() if "scores" in sample]
    assert len(samples) >= 2
    for sample in samples:
        results, old = pickle.loads(sample["pickle"]), pd.DataFrame(sample["scores"])
        pd.testing.assert_frame_equal(
            results.scores[old.columns], old, check_dtype=False, rtol=1e-12
        )
        again = pickle.loads(pickle.dumps(results))
        pd.testing.assert_frame_equal(again.scores, results.scores)
        pd.testing.assert_frame_equal(again.fits, results.fits)
        assert again.manifest == results.manifest | {"format": 4}


def test_splitters_keep_their_settings(release):
    for name in release["others"].keys() & {"WekaKFold", "WekaSplit"}:
        sample = release["others"][name]
        assert repr(pickle.loads(sample["pickle"])) == sample["repr"]


def test_fitted_estimators_in_an_old_pickle_give_their_old_answers():
    content = gzip.decompress((SAMPLES / "pickle-0.1" / "fitted.pickle.gz").read_bytes())
    assert b"wekapet.models.bagging" in content
    old = pickle.loads(content)
    for name, model in old["models"].items():
        method = next(
            one for one in ("predict_proba", "predict", "transform") if hasattr(model, one)
        )
        answer = getattr(model, method)(np.array(old["X"]))
        np.testing.assert_allclose(answer, old["answers"][name], 0, 1e-12, err_msg=name)
        assert repr(clone(model)) == repr(model)
