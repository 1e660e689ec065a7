import numpy as np
from sklearn.ensemble import StackingClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import mixed


def test_a_stack_needs_no_final_estimator():
    X, y = mixed(rows=60, nominal=0, missing=0)
    stack, folds = StackingClassifier([("bayes", GaussianNB())]), wekapet.WekaKFold(2)
    expected = cross_val_score(stack, X, y.astype(str), cv=folds, scoring="neg_log_loss")
    scores = wekapet.compare((X, y), {"stack": stack}, cv=folds).scores
    np.testing.assert_allclose(scores["log_loss"], -expected)
