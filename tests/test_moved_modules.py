"""Pickles that version 0.1.0 wrote, when most classes lay in other modules."""

import gzip
import pickle

import numpy as np
from sklearn.base import clone

from tests.support import SAMPLES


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
