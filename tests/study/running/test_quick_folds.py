"""J48 and naive Bayes, bare or behind a filter, run several folds in one call to Java."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekapet
from tests.support import mixed, problems, saved
from wekapet.data.inputs import dataset_of
from wekapet.jvm import runtime
from wekapet.models.asking import parse_model
from wekapet.options.studies import DesignOptions
from wekapet.resampling.design import Design
from wekapet.resampling.splits import DatasetFolds
from wekapet.study.analysing.fit_metrics import TIMES
from wekapet.study.running.work import Unit, run_unit

FILTERED = "FilteredClassifier -F weka.filters.AllFilter -W weka.classifiers.trees.J48"


@pytest.fixture
def calls(monkeypatch):
    made, call = [], runtime.call
    monkeypatch.setattr(runtime, "call", lambda name, *rest: made.append(name) or call(name, *rest))
    return made


@pytest.mark.parametrize("model", ["C4.4", "C4.5", "J48 -B", "NB", "NaiveBayes -K", FILTERED])
@given(problem=problems(), speed=st.sampled_from(["stock", "fastest"]), gaps=st.booleans())
def test_folds_give_together_what_they_give_one_by_one(model, problem, speed, gaps):
    data = dataset_of(*problem)
    labels = np.where(gaps & (np.arange(len(data)) % 5 == 4), np.nan, data.labels)
    data = replace(data, labels=labels, schema=replace(data.schema, class_index=0))
    folds = DatasetFolds(data, Design(DesignOptions(folds=3), [], 1, 1).splits(data, "data"))
    models = {model: parse_model(model).classifier()}

    def without_times(result):
        sizes = {name: x for name, x in result.facts.measures.items() if name not in TIMES}
        return result.predictions, result.unlabelled, result.facts.fast_path, sizes

    def found(*units):
        return [
            (one.split, without_times(one.result))
            for splits in units
            for one in run_unit(folds, Unit("data", splits, models, speed))
        ]

    np.testing.assert_equal(found((2, 0, 1)), found((2,), (0,), (1,)))


def test_a_study_of_quick_folds_has_the_experimenters_scores(weka, tmp_path, calls):
    path = saved(tmp_path)
    results = wekapet.compare(path, ["C4.5-L", "NB"], cv=wekapet.WekaKFold(10, 2), jobs=2)
    # Each thread has a share of each model.
    assert (calls.count("WholeFolds.run"), calls.count("Model.fitAndReport")) == (4, 0)
    for name, scores in results.scores.groupby("model"):
        command = wekapet.make_model(name).command_line()
        expected = weka.run(weka.read_arff(path.read_text()), command, 10, 2)
        assert scores["cll"].tolist() == pytest.approx([row["cll"] for row in expected], abs=1e-9)
    assert (results.fits[["fit_seconds", "predict_seconds"]] > 0).all(axis=None)


@pytest.mark.parametrize(
    ("model", "batches"),
    [(FILTERED, 1), (FILTERED.replace("trees.J48", "functions.Logistic"), 0)],
)
def test_a_wrapper_is_quick_only_around_a_quick_learner(calls, model, batches):
    wekapet.compare(mixed(), [model], cv=4, jobs=1)
    assert calls.count("WholeFolds.run") == batches


def test_a_tree_that_another_model_shares_goes_fold_by_fold(calls):
    wekapet.compare(mixed(), ["C4.4", "C4.4-M"], cv=4, jobs=1)
    assert (calls.count("WholeFolds.run"), calls.count("Model.fitAndReport")) == (0, 4)


def test_a_failure_in_quick_folds_is_that_models_alone(calls):
    X, y = mixed()
    # The gap between these overflows, so Weka's naive Bayes has no precision to round to.
    X["n0"] = np.resize([-1e308, 1e308], len(X))
    with pytest.warns(wekapet.WekapetWarning, match="1 run failed"):
        results = wekapet.compare((X, y), ["NB", "C4.5"], cv=4, jobs=1)
    assert calls.count("WholeFolds.run") == 2
    assert results.failures["model"].tolist() == ["NB"]
    assert results.scores["model"].tolist() == ["C4.5"] * 4
