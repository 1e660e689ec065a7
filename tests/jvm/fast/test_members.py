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
BINS = "weka.filters.unsupervised.attribute.Discretize"
FILTERED = f"weka.classifiers.meta.FilteredClassifier -F {BINS} -W {J48}"
NESTED = FILTERED.replace(" -F", " -- -F")
# Each wrapper, with the paths that its members take in a study and in an estimator.
WRAPPERS = {
    FILTERED: ("J48", "J48"),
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
    f"FilteredClassifier -F {BINS} -W SMO -- -M": ("SMO", ""),
    f"FilteredClassifier -F {BINS} -W NaiveBayes": ("NaiveBayes", ""),
    "AdaBoostM1 -I 2 -W RandomForest -- -I 2": ("RandomForest", "RandomForest"),
    f"Vote -B {J48} -B {BAYES} -B weka.classifiers.rules.ZeroR": ("J48, NaiveBayes", "J48"),
    f'Stacking -X 2 -B "{FILTERED}" -B {BAYES} -M {J48}': ("J48, NaiveBayes", "J48"),
}
TAKE_NO_WEIGHTS = ("CVParameterSelection", "Stacking")
FEWER = settings(max_examples=settings().max_examples // 4)


def check_wrapper(model, data, train, in_study, in_estimator):
    rows = np.arange(len(data))
    both(model, data, train, rows, in_study)
    stock, fast = both(model, data, train, rows, in_estimator, "portable")
    assert fast.text() == stock.text()
    assert b"wekapet.fast" not in fast.to_bytes()
    assert b"Proxy" not in fast.to_bytes()
    return stock, fast


@pytest.mark.parametrize("model", WRAPPERS)
@FEWER
@given(table=tables())
def test_a_learner_inside_another(model, table):
    data, train = table
    if any(name in model for name in TAKE_NO_WEIGHTS):
        data = replace(data, weights=np.ones(len(data)))
    check_wrapper(model, data, train, *WRAPPERS[model])


@pytest.mark.parametrize("options", ["", "-E -D"])
@FEWER
@given(table=tables())
def test_a_wrapper_discretises_by_entropy(options, table):
    data, train = table
    is_needed = any(column.kind == "numeric" for column in data.schema.columns)
    paths = "Discretize, J48" if is_needed else "J48"
    model = f'FilteredClassifier -F "weka.filters.supervised.attribute.Discretize {options}" -W J48'
    # The filter refuses rows that have no class.
    stock, fast = check_wrapper(model, data, train[data.has_class[train]], paths, paths)
    assert fast.to_bytes() == stock.to_bytes()


@pytest.mark.parametrize("options", ["", '-E "CfsSubsetEval -M -L" -S "GreedyStepwise -B -R"'])
@FEWER
@given(table=tables())
def test_a_wrapper_selects_by_correlation(options, table):
    data, train = table
    data, paths = replace(data, weights=np.ones(len(data))), "CfsSubsetEval, J48"
    check_wrapper(f"AttributeSelectedClassifier {options} -W J48", data, train, paths, paths)


def test_merits_are_wekas_where_many_values_are_missing():
    """A ranking prints the merit of each subset that it passes."""
    model = 'AttributeSelectedClassifier -S "GreedyStepwise -R" -W J48'
    data, paths = dataset_of(*mixed(rows=400, missing=0.4)), "CfsSubsetEval, J48"
    check_wrapper(model, data, np.arange(400), paths, paths)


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
