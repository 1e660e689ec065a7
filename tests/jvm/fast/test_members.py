"""A learner inside another takes its fast path, and the wrapper stays stock Weka."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

import wekapet
from tests.jvm.fast.both_ways import both, tables
from tests.support import mixed
from wekapet.data.dataset import Rows
from wekapet.data.inputs import dataset_of
from wekapet.study.running.timing import TimedTraining, fast_paths

J48, BAYES = "weka.classifiers.trees.J48", "weka.classifiers.bayes.NaiveBayes"
FILTERED = f"weka.classifiers.meta.FilteredClassifier -W {J48}"
NESTED = FILTERED.replace("-W", "-- -W")
# Each wrapper, with the paths that its members take in a study and in an estimator.
WRAPPERS = {
    FILTERED: ("J48", "J48"),
    f"AttributeSelectedClassifier -W {J48}": ("J48", "J48"),
    f"AdaBoostM1 -I 3 -W {J48}": ("J48", "J48"),
    "AdaBoostM1 -I 3 -Q -W weka.classifiers.trees.RandomTree": ("RandomTree", "RandomTree"),
    f"Bagging -I 3 -O -W {J48}": ("J48", "J48"),
    "RandomForest -I 3 -O": ("RandomTree", "RandomTree"),
    "RandomCommittee -I 3": ("RandomTree", "RandomTree"),
    f"RandomSubSpace -I 2 -W {J48}": ("J48", "J48"),
    "MultiClassClassifier": ("Logistic", "Logistic"),
    f'CVParameterSelection -X 2 -P "M 1 3 2" -W {J48}': ("J48", "J48"),
    f'CVParameterSelection -X 2 -P "S 1 2 2" -W {NESTED}': ("J48", "J48"),
    'CVParameterSelection -X 2 -P "K 1 3 2" -W weka.classifiers.lazy.IBk': ("IBk", ""),
    "FilteredClassifier -W weka.classifiers.functions.SMO -- -M": ("SMO", ""),
    f"Vote -B {J48} -B {BAYES} -B weka.classifiers.rules.ZeroR": ("J48, NaiveBayes", "J48"),
    f'Stacking -X 2 -B "{FILTERED}" -B {BAYES} -M {J48}': ("J48, NaiveBayes", "J48"),
}
TAKE_NO_WEIGHTS = ("AttributeSelected", "CVParameterSelection", "Stacking")
FEWER = settings(max_examples=settings().max_examples // 4)


def check_wrapper(model, data, train, in_study, in_estimator):
    rows = np.arange(len(data))
    both(model, data, train, rows, in_study)
    stock, fast = both(model, data, train, rows, in_estimator, "portable")
    assert fast.text() == stock.text()
    assert b"wekapet.fast" not in fast.to_bytes()
    assert b"Proxy" not in fast.to_bytes()


@pytest.mark.parametrize("model", WRAPPERS)
@FEWER
@given(table=tables())
def test_a_learner_inside_another(model, table):
    data, train = table
    if any(name in model for name in TAKE_NO_WEIGHTS):
        data = replace(data, weights=np.ones(len(data)))
    if "Filtered" in model:
        # Its default filter refuses rows that have no class.
        train = train[data.has_class[train]]
    check_wrapper(model, data, train, *WRAPPERS[model])


@FEWER
@given(table=tables())
def test_tuned_searches_and_fits_on_the_fast_path(table):
    data, train = table
    model = wekapet.Tuned("J48", {"-M": [1, 4]}, cv=2)
    stock, fast = (TimedTraining(data, train, speed, []) for speed in ("stock", "fastest"))
    steps = [stock.next_model(), fast.next_model()]
    with warnings.catch_warnings(action="ignore"):
        answers = {model._learn(one).distribution(Rows(data)).tobytes() for one in (stock, fast)}
    assert len(answers) == 1
    assert list(map(fast_paths, steps)) == ["", "J48"]


def test_a_learner_under_costs():
    model = f'CostSensitiveClassifier -cost-matrix "[0 1 2; 3 0 1; 1 5 0]" -W {J48}'
    check_wrapper(model, dataset_of(*mixed(classes=3)), np.arange(100), "J48", "J48")
