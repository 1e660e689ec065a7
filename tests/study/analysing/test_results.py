import gc
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import mixed
from wekapet.jvm import runtime
from wekapet.metrics import cll_scorer

DATA = {"one": mixed(), "two": mixed(seed=1, classes=2)}


@pytest.fixture(scope="module")
def results():
    return wekapet.compare(DATA, ["c4.4", "C4.5", "CART", "NB"], cv=wekapet.WekaKFold(5, 2))


def test_the_table_of_scores(results):
    assert list(results.scores)[:9] == [
        "dataset",
        "model",
        "repeat",
        "fold",
        "n_train",
        "n_test",
        "cll",
        "auc",
        "accuracy",
    ]
    assert results.scores.iloc[9, :6].tolist() == ["one", "C4.4", 2, 5, 120, 30]
    own = results.scores.query("dataset == 'two' and model == 'NB'")["cll"]
    assert (
        results.means().loc["two", "NB"],
        results.deviations().loc["two", "NB"],
    ) == pytest.approx((own.mean(), own.std()))
    assert "<table" in results._repr_html_()


def test_scores_follow_from_the_predictions(results):
    fold = results.predictions("one", "NB").query("repeat == 2 and fold == 3")
    assert list(fold["actual"]) == list(DATA["one"][1][fold["row"]])
    expected = sum(math.log(row[f"p_{row['actual']}"]) for _, row in fold.iterrows())
    assert results.scores.query("dataset == 'one' and model == 'NB'")["cll"].iloc[
        7
    ] == pytest.approx(expected)


def test_infinity_loses_to_a_finite_score_and_ties_with_itself(results):
    assert results.means().loc["one", "CART"] == results.means().loc["one", "C4.5"] == -math.inf
    tests = results.tests(baseline="cart").query("dataset == 'one'")
    assert tests["outcome"].tolist() == ["win", "tie", "win"] and tests["p"].isna().all()
    assert set(results.ranking().index[-2:]) == {"C4.5", "CART"}


def test_direction_and_tallies(results):
    assert results.ranking("cll").index.equals(results.ranking("log_loss").index)
    assert results.tests("cll")["outcome"].equals(results.tests("log_loss")["outcome"])
    tallies = results.win_tie_loss().set_index(["model", "versus"])
    assert (
        tallies.loc["NB", "CART"].tolist() == [2, 0, 0] == tallies.loc["CART", "NB"].tolist()[::-1]
    )
    assert (results.tests("auc", holm=True)["p"] >= results.tests("auc")["p"]).all()


def test_undefined_folds_are_counted():
    X, y = mixed(rows=30, classes=2)
    y[:] = ["no"] * 3 + ["yes"] * 27
    results = wekapet.compare((X, y), ["NB", "C4.4"], cv=10)
    assert results.scores["auc"].isna().sum() == 14 and results.tests("auc")["n"].tolist() == [3]


def test_scikit_learn_classifiers_get_one_hot_columns_where_they_need_them():
    X, y = mixed(missing=0)
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    by_name = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["c1"])), LogisticRegression()
    )
    models = {
        "plain": LogisticRegression(),
        "by name": by_name,
        "tree": DecisionTreeClassifier(random_state=0),
        "CART": "CART",
    }
    scores = wekapet.compare((X, y), models, cv=cv).scores.set_index("model")
    for name, features in (("plain", pd.get_dummies(X)), ("by name", X)):
        np.testing.assert_allclose(
            scores.loc[name, "cll"],
            cross_val_score(models[name], features, y, cv=cv, scoring=cll_scorer),
        )
    assert scores.loc["plain", "repeat"].tolist() == [1, 1, 1, 2, 2, 2]
    assert wekapet.compare(mixed(missing=0.2), LogisticRegression(), cv=3).failures.empty


def test_probabilities_that_do_not_sum_to_one_are_refused():
    class Inflated(LogisticRegression):
        def predict_proba(self, X):
            return super().predict_proba(X) * 1.01

    with pytest.warns(wekapet.WekapetWarning, match="sum to one"):
        assert wekapet.compare(mixed(), [Inflated(), "NB"], cv=2).failures["model"].tolist() == [
            "Inflated()"
        ]


def test_a_tree_grows_once_and_data_crosses_once(monkeypatch):
    calls, call = [], runtime.call
    monkeypatch.setattr(
        runtime, "call", lambda name, *rest: calls.append(name) or call(name, *rest)
    )
    wekapet.compare(mixed(), ["C4.4", "C4.4-M", "C4.4-LY", "C4.5", "C4.5-L", "C4.5-M"], cv=5)
    assert (calls.count("Model.fitAndReport"), calls.count("Tables.create")) == (2 * 5, 1)


def test_preprocessing_drops_an_identifier_and_says_so():
    X, y = mixed()
    with pytest.warns(wekapet.WekapetWarning, match="dropped 'name'"):
        named = wekapet.compare(
            (X.assign(name=X.index.astype(str)), y), "NB", cv=3, preprocess="paper"
        )
    assert named.scores.equals(wekapet.compare((X, y), "NB", cv=3, preprocess="paper").scores)


@pytest.mark.parametrize("frozen", [False, True])
def test_pythons_collector_is_left_as_it_was(frozen):
    if frozen:
        gc.freeze()
    try:
        wekapet.compare(mixed(), "NB", cv=2)
        assert (gc.get_freeze_count() > 10_000) == frozen
    finally:
        gc.unfreeze()
