"""Where stock Weka fails, a fast path fails with the same message."""

from pathlib import Path

import numpy as np
import pytest

import wekapet
from tests.jvm.fast.both_ways import fitted
from tests.support import cli, mixed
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
