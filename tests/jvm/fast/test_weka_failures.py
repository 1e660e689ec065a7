"""A fast path fails where stock Weka does, with the same message, and nowhere else."""

from pathlib import Path

import numpy as np
import pytest

import wekapet
from tests.jvm.fast.both_ways import both, fitted
from tests.support import INPUTS, cli, mixed
from wekapet.data.inputs import dataset_of


def failures(model, data, train):
    """Weka's message, and the fast paths'."""
    messages = []
    for speed in ("stock", "fastest"):
        with pytest.raises(wekapet.WekapetError) as caught:
            fitted(model, data, train, speed)
        messages.append(str(caught.value))
    return messages


@pytest.mark.parametrize(
    ("model", "weight", "cause"),
    [
        ('CVParameterSelection -P "C 0.5 1 2" -W weka.classifiers.trees.J48', 1, "onfidence"),
        ("Stacking -B weka.classifiers.trees.J48", 2, "meta.Stacking: Some instance weights"),
        ("Logistic", 0.001, "reweight"),
        ("RandomForest -P 0", 1, "positive"),
    ],
)
def test_where_weka_fails_a_fast_path_fails_alike(model, weight, cause):
    stock, fast = failures(model, dataset_of(*mixed(), np.full(150, weight)), np.arange(100))
    assert cause in stock
    assert fast == stock


def test_nbtree_fails_as_weka_does_on_bins_that_it_cannot_name():
    """The bins are in a branch of a split that cannot win."""
    path = Path(__file__).with_name("close-values.arff")
    options = ["--target", "cls", "-m", "NBTree", "--folds", 3, "--repeats", 1]
    stock, fast = (cli("compare", path, *options, *more) for more in (["--stock"], []))
    assert fast.exit_code == stock.exit_code != 0
    assert "duplicate bin range" in fast.output


def smo(kernel):
    return f'SMO -M -K "weka.classifiers.functions.supportVector.{kernel}"'


def test_a_root_of_a_negative_product_is_calibrated_as_weka_does():
    stock, fast = (
        wekapet.compare(INPUTS / "poly.csv", [smo("PolyKernel -E 1.5")], cv=3, stock=stock).scores
        for stock in (True, False)
    )
    assert fast["cll"].tolist() == stock["cll"].tolist() and len(fast) == 3


@pytest.mark.parametrize(
    ("kernel", "path"),
    [("PolyKernel -E 0.5", "SMO"), ("RBFKernel -G -1", "SMO"), ("PolyKernel -E -1", "")],
)
def test_scores_that_are_no_numbers_give_wekas_probabilities(kernel, path):
    X, y = mixed(36, missing=0, nominal=0, classes=2)
    X.loc[26:, "n0"] = -1000
    both(smo(kernel), dataset_of(X, y), np.arange(26), np.arange(26, 36), path)
