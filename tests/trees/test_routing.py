import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import UCI_FILES, mixed, problems, quietly
from wekapet import J48, Frequency, Laplace, ProbabilityTree

TREES = [
    J48(),
    J48(unpruned=True, collapse=False),
    J48(binary_splits=True),
    J48(confidence=0.05, subtree_raising=False),
    J48(unpruned=True, min_leaf=1, mdl_correction=False),
]


def assert_routes_as_j48(tree, X, y, weights=None):
    holes = X.mask(np.random.default_rng(0).random(X.shape) < 0.2)
    asked, half = pd.concat([X, holes]), slice(None, None, 2)
    weights = None if weights is None else weights[half]
    for smoother, laplace in ((Frequency(), False), (Laplace(), True)):
        ours, theirs = (
            model.fit(X[half], y[half], weights).predict_distribution(asked)
            for model in (ProbabilityTree(tree, smoother), clone(tree).set_params(laplace=laplace))
        )
        np.testing.assert_allclose(ours, theirs, 0, 1e-12)


@given(problem=problems(), tree=st.sampled_from(TREES))
def test_on_generated_data(problem, tree):
    assert_routes_as_j48(tree, *problem)


@pytest.mark.parametrize("name", UCI_FILES)
def test_on_the_uci_sets(uci, name):
    X, y = quietly(uci / f"{name}.arff")
    for tree in TREES[:2] if name in ("splice", "letter") else TREES[:3]:
        assert_routes_as_j48(tree, X[:2500], y[:2500])


def test_a_tree_deeper_than_the_recursion_limit(tmp_path):
    size = sys.getrecursionlimit() + 150
    X, y = np.arange(size, dtype=float)[:, None], np.arange(size) % 2
    # Heavy rows get past J48's least split size, and then each split peels off one row.
    tree, weights = J48(unpruned=True, collapse=False, mdl_correction=False), np.ones(size)
    X, y, weights = np.repeat(X, 25, axis=0), np.repeat(y, 25), np.repeat(weights, 25)
    model = ProbabilityTree(tree, Frequency()).fit(X, y, weights)
    grown, asked = model.model_.tree, np.append(X[::250], np.nan)[:, None]
    assert len(grown.levels) > sys.getrecursionlimit()
    np.testing.assert_allclose(
        model.predict_proba(asked), tree.fit(X, y).predict_proba(asked), 0, 1e-12
    )
    for smoother in (wekapet.MBranch(), wekapet.LingYan(), wekapet.GradientSmoothing()):
        found = smoother.predict(grown, smoother.estimates(grown), asked)
        np.testing.assert_allclose(found.sum(axis=1), 1)
    wekapet.save(model, tmp_path / "m")
    assert all(wekapet.show(wekapet.load(tmp_path / "m"), form) for form in ("text", "json", "svg"))


@given(problem=problems(), criterion=st.sampled_from(["gini", "entropy"]))
def test_a_scikit_learn_tree_answers_as_it_does_itself(problem, criterion):
    X, y, weights = problem
    grower = DecisionTreeClassifier(criterion=criterion, random_state=0, min_samples_leaf=2)
    ours = ProbabilityTree(grower, Frequency()).fit(X, y, weights)
    theirs = grower.fit(pd.get_dummies(X), y.cat.codes, weights)
    # Halfway values fall on the thresholds, where scikit-learn's rounding to float32 decides.
    asked = pd.concat([X, X.assign(**{name: X[name] + 0.05 for name in X if name[0] == "n"})])
    found = ours.predict_distribution(asked).iloc[:, theirs.classes_]
    np.testing.assert_allclose(found, theirs.predict_proba(pd.get_dummies(asked)), 0, 1e-12)


def test_batches_do_not_change_answers(monkeypatch):
    X, y = mixed()
    models = [wekapet.make_model(name).fit(X, y) for name in ("C4.4-M", "C4.4-LY", "PET-Auto")]
    whole = [model.predict_proba(X) for model in models]
    monkeypatch.setattr("wekapet.trees.routing._PAIRS", 1)
    np.testing.assert_allclose([model.predict_proba(X) for model in models], whole, 0, 1e-15)
