import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import wekapet
from tests.support import mixed, problems
from wekapet.data.dataset import Column, Rows
from wekapet.data.inputs import dataset_of
from wekapet.jvm import instances, runtime
from wekapet.models.core.training import Training
from wekapet.models.trees.pet_auto import is_ordered
from wekapet.trees.smoothers.soft_routing import LEAST_WEIGHT


def test_test_rows_cannot_influence_it():
    data = dataset_of(*mixed(rows=300))
    train, test = np.arange(200), np.arange(200, 300)
    values, labels = data.values.copy(), data.labels.copy()
    values[201:, :2], labels[200:] = 1e6, 0
    changed = dataclasses.replace(data, cells=values, labels=labels)
    one, other = (wekapet.PETAuto()._learn(Training(table, train)) for table in (data, changed))
    assert one.smoother.get_params() == other.smoother.get_params()
    assert np.array_equal(
        one.distribution(Rows(data, test))[0], other.distribution(Rows(changed, test))[0]
    )


@given(problem=problems())
def test_the_search_in_java_scores_what_python_predicts(problem):
    X, y, weights = problem
    X["c0"] = X["c0"].cat.add_categories("z").cat.rename_categories(["1", "2", "3"])
    data, model = dataset_of(X, y, weights), wekapet.PETAuto()
    training = Training(data)
    fitted = model._learn(training)
    own = fitted.smoother
    mixtures = runtime.call(
        "SmoothingSearch.mixtures",
        training.native(model._scheme())._handle,
        instances.upload(data),
        np.append(own.scales, own.offsets),
        np.array([LEAST_WEIGHT]),
        np.array([own.m, own.leak, own.spread, own.blur]),
    ).reshape(len(data), -1)
    expected = mixtures**own.power / (mixtures**own.power).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fitted.distribution(training), expected, 0, 1e-12)


def test_it_is_nearer_the_truth_than_the_studys_trees():
    data = ["synthetic:waves", "synthetic:network"]
    means = wekapet.compare(data, ["PET-Auto", "C4.4", "C4.4-M", "C4.5-M"], cv=5).means("kl")
    assert set(means.idxmin(axis=1)) == {"PET-Auto"}


def test_it_smooths_noise_more_than_a_clean_rule():
    X, y = mixed(rows=400, missing=0)
    noise = wekapet.PETAuto().fit(X, np.random.default_rng(0).permutation(y))
    clean = wekapet.PETAuto().fit(X, X["c1"])
    new, _ = mixed(seed=3, missing=0)
    assert (
        noise.predict_proba(new).max(axis=1).mean()
        < 0.5
        < 0.99
        < clean.predict_proba(new).max(axis=1).min()
    )


@pytest.mark.parametrize(
    ("values", "ordered"),
    [
        (["'(-inf-1]'", "'(1-2.5]'", "'(2.5-inf)'"], True),
        (["'B1of3'", "'B2of3'", "'B3of3'"], True),
        (list(map(str, pd.cut([1, 5, 9], 3).categories)), True),
        (["10-19", "20-29", "30-39"], True),
        (["2", "10", "1"], False),
        (["red", "green", "blue"], False),
    ],
)
def test_which_values_are_ordered(values, ordered):
    assert is_ordered(Column("x", "nominal", tuple(values))) == ordered


def test_a_value_on_a_threshold_belongs_to_its_own_side():
    X = np.repeat(np.arange(10), 40)[:, None]
    assert wekapet.PETAuto().fit(X, X[:, 0] > 4).predict_proba([[4], [5]]).diagonal().min() > 0.95
