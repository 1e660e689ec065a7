"""evaluate's percentage split, against Weka's command line."""

import re

import numpy as np
import pytest

import wekapet
from tests.support import cli, mixed, saved


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"split": 66}, "66"),
        ({"split": 37.5, "seed": 7}, "37.5 -s 7"),
        ({"split": 50, "keep_order": True}, "50 -preserve-order"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*without a class")
@pytest.mark.parametrize("is_awkward", [False, True])
@pytest.mark.parametrize("scheme", ["trees.REPTree", "bayes.NaiveBayes"])
def test_the_figures_are_wekas(weka, tmp_path, ours, theirs, is_awkward, scheme):
    (X, y), weights, path = mixed(rows=101), None, tmp_path / "data.arff"
    if is_awkward:
        y.iloc[::9], weights = np.nan, 1 + np.arange(101) % 3 / 2
    wekapet.write_data(path, X, y, sample_weight=weights)
    words = ["-t", str(path), "-v", "-o", "-split-percentage", *theirs.split()]
    evaluation = weka.jpype.JClass("weka.classifiers.Evaluation")
    printed = str(evaluation.evaluateModel(weka.classifier(f"weka.classifiers.{scheme}"), words))
    found = wekapet.evaluate(f"weka.classifiers.{scheme}", path, bootstrap=0, **ours)
    labels = {"correct": "Correctly", "rmse": "Root mean", "total": "Total Number"}
    for name, label in labels.items():
        assert round(found.figures[name], 4) == float(re.search(label + r"\D+(\S+)", printed)[1])


def test_the_flag_is_the_keyword_and_a_study_keeps_the_experimenters_rows(tmp_path):
    path = saved(tmp_path)
    found = wekapet.evaluate("NB", path, split=66, bootstrap=0)
    printed = cli("evaluate", "-m", "NB", path, "--split", 66, "--bootstrap", 0).stdout
    assert re.search(rf"Root mean squared error +{found.rmse:.4f}", printed)
    rows = wekapet.compare(path, ["NB"], split=66, repeats=1).predictions("data", "NB")["row"]
    assert rows.tolist() == next(wekapet.WekaSplit(66).split(*mixed()))[1].tolist()
    assert set(rows) != set(found.predictions["row"])
