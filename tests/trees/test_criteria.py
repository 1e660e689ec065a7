import pandas as pd
import pytest
from hypothesis import given

import wekapet
from tests.support import problems


def test_by_hand():
    x, y = list("aaaabb"), list("pppqqq")
    gain = 1 - 4 / 6 * 0.8112781244591328
    assert wekapet.information_gain(x, y) == pytest.approx(gain)
    assert wekapet.gain_ratio(x, y) == pytest.approx(gain / 0.9182958340544896)
    assert wekapet.gini(x, y) == pytest.approx(4 / 6 * (1 - 9 / 16 - 1 / 16))
    assert wekapet.information_gain([1, 2, 3, 4, 5, 6], y) == pytest.approx(1)
    assert wekapet.information_gain([1, 2, 3, 4, 5, 6], y, threshold=4) == pytest.approx(gain)
    assert wekapet.gain_ratio(pd.Series(["a"] * 6), y) == 0


@given(problem=problems())
def test_equal_to_j48s_own(weka, problem):
    X, y, weights = problem
    data = wekapet.to_instances(X, y, sample_weight=weights).jobject
    for at, name in enumerate(X):
        split = weka.jpype.JClass("weka.classifiers.trees.j48.C45Split")(
            at, 2, weights.sum(), False
        )
        split.buildClassifier(data)
        if split.checkModel():
            how = {
                "sample_weight": weights,
                "threshold": split.splitPoint() if name[0] == "n" else None,
            }
            assert wekapet.information_gain(X[name], y, **how) == pytest.approx(
                split.infoGain(), abs=1e-6
            )
            assert wekapet.gain_ratio(X[name], y, **how) == pytest.approx(
                split.gainRatio(), abs=1e-6
            )
