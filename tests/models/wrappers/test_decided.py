"""A model with its costs or threshold is one thing wherever it goes."""

import json
import pickle
import sqlite3

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import cli, mixed
from wekapet import Decided

COSTS = {"yes": {"yes": 0, "no": 5}, "no": {"yes": 1, "no": 0}}


@pytest.fixture(scope="module")
def table():
    return mixed(classes=2)


def test_a_threshold_decides_and_the_probabilities_are_the_models(table):
    X, y = table
    plain = wekapet.make_model("Logistic").fit(X, y).predict_distribution(X)
    for positive, other in (("yes", "no"), ("no", "yes")):
        at = plain[positive].iloc[0]
        model = Decided("Logistic", threshold=at, positive=positive).fit(X, y)
        assert model.predict_distribution(X).equals(plain)
        assert (model.predict(X) == np.where(plain[positive] >= at, positive, other)).all()
        assert set(wekapet.coefficients(model)["for_class"]) == {positive}
        assert f"The positive class is {positive!r}" in str(
            wekapet.evaluate(model, X, y, bootstrap=0)
        )
        assert f"decision is {positive!r}" in wekapet.explain(model, X.iloc[0]).text


def test_costs_decide_for_any_librarys_model(table):
    X, y = table
    model = Decided(LogisticRegression(), COSTS).fit(X, y)
    expected = np.where(model.predict_distribution(X)["yes"] > 1 / 6, "yes", "no")
    assert (model.predict(X) == expected).all()
    assert (pickle.loads(pickle.dumps(model)).predict(X) == expected).all()


@pytest.mark.parametrize(
    ("inner", "classes", "by_costs"),
    [
        ("J48", 2, True),
        ("J48", 3, False),
        (
            make_pipeline(
                wekapet.WekaFilter("supervised.attribute.Discretize"), wekapet.NaiveBayes()
            ),
            3,
            True,
        ),
        (
            make_pipeline(wekapet.WekaFilter("Standardize"), wekapet.WekaClassifier("Logistic")),
            2,
            False,
        ),
    ],
)
def test_it_saves_and_exports_with_its_rule(inner, classes, by_costs, tmp_path):
    X, y = mixed(classes=classes)
    names = y.cat.categories
    costs = pd.DataFrame(
        (1 - np.eye(classes)) * np.arange(classes, 0, -1)[:, None] ** 2, names, names
    )
    rule = {"costs": costs} if by_costs else {"threshold": 0.2, "positive": names[0]}
    expected = (fitted := clone(Decided(inner, **rule)).fit(X, y)).predict(X).tolist()
    assert expected != fitted.predict_distribution(X).idxmax(axis=1).tolist()
    wekapet.save(fitted, tmp_path / "model.wekapet")
    model, module = wekapet.load(tmp_path / "model.wekapet"), {"__name__": "exported"}
    assert model.predict(X).tolist() == expected
    assert wekapet.show(model).startswith("It predicts")
    exec(wekapet.export(model, "python"), module)
    assert list(map(module["predict"], X.to_dict("records"))) == expected
    X.to_sql("data", database := sqlite3.connect(":memory:"), index=False)
    assert pd.read_sql(wekapet.export(model, "sql"), database)["predicted"].tolist() == expected
    database.close()


def test_tuning_chooses_a_threshold_and_an_option_by_cost(table, tmp_path):
    X, y = table
    grid = {"threshold": [0.9, 0.2, 0.5], "-M": [10]}
    inner = Decided("J48 -A", threshold=0.5, positive="yes")
    tuned = wekapet.Tuned(inner, grid, "cost", costs=pd.DataFrame(COSTS).T).fit(X, y)
    assert tuned.best_params_ == {"threshold": 0.2, "-M": 10}
    wekapet.save(tuned, tmp_path / "model.wekapet")
    chosen = Decided("J48 -A -M 10", threshold=0.2, positive="yes")
    assert (
        wekapet.load(tmp_path / "model.wekapet").predict(X) == chosen.fit(X, y).predict(X)
    ).all()
    by_folds = wekapet.compare({"data": table}, {"m": chosen}, cv=wekapet.WekaKFold(3), costs=COSTS)
    assert tuned.best_score_ == pytest.approx(by_folds.scores["average_cost"].mean())
    assert wekapet.Tuned(Decided("J48", COSTS), {"-M": [2, 10]}, "cost").fit(X, y).best_score_ < 1


def test_a_name_never_imports_code(table):
    with pytest.raises(wekapet.ModelError, match="takes the estimator itself"):
        Decided("sklearn.dummy:DummyClassifier", COSTS).fit(*table)


def test_a_study_scores_its_decisions(table):
    models = {"plain": "NB", "costs": Decided("NB", COSTS), "all": Decided("NB", None, 0, "yes")}
    scores = wekapet.compare({"data": table}, models, cv=2, costs=COSTS).scores
    means = scores.groupby("model")[["cost", "average_cost"]].mean()
    assert means.loc["costs", "average_cost"] == means.loc["plain", "cost"]
    assert means.loc["all", "average_cost"] == pytest.approx((table[1] == "no").mean(), abs=0.01)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({}, "Give either costs= or threshold="),
        ({"costs": COSTS, "threshold": 0.5}, "Give either"),
        ({"threshold": 20}, "from 0 to 1"),
        ({"threshold": 0.2}, "Name it with positive="),
        ({"threshold": 0.2, "positive": "ill"}, "not one of the classes"),
        ({"costs": COSTS}, "has no row for"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(rule, message):
    with pytest.raises(wekapet.WekapetError, match=message):
        Decided("NB", **rule).fit(*mixed(classes=3))


def test_the_commands_keep_the_rule(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table[0].assign(outcome=table[1]).to_csv("rows.csv", index=False)
    pd.DataFrame(COSTS).T.to_csv("costs.csv")
    cli("fit", "rows.csv", "-m", "Logistic", "--costs", "costs.csv", "--out", "m.wekapet")
    cli("predict", "m.wekapet", "rows.csv", "--out", "answers.csv")
    answers = pd.read_csv("answers.csv")
    assert (answers["predicted"] == np.where(answers["p_yes"] > 1 / 6, "yes", "no")).all()
    figures = json.loads(
        cli("evaluate", "m.wekapet", "rows.csv", "--json", "--bootstrap", "0").stdout
    )
    assert figures["average_cost"] == figures["cost"]
    assert "log odds of no against yes" in cli("show", "m.wekapet", "--positive", "no").stdout
    rule = ["--threshold", "0", "--positive", "yes", "--bootstrap", "0", "--folds", "2"]
    assert (
        json.loads(cli("evaluate", "-m", "NB", "rows.csv", "--json", *rule).stdout)["recall"] == 1
    )
    refused = cli("fit", "rows.csv", "-m", "NB", "--positive", "yes", "--out", "other.wekapet")
    assert "either --costs or --threshold" in refused.stderr


def test_a_study_file_decides_sweeps_and_tunes(table, tmp_path):
    table[0].assign(outcome=table[1]).to_csv(tmp_path / "rows.csv", index=False)
    pd.DataFrame(COSTS).T.to_csv(tmp_path / "costs.csv")
    at = 'model = "NB", positive = "yes", threshold = 0.5'
    tuning = 'tune = { threshold = [0.99, 0.2] }, tune_metric = "cost", tune_costs = "costs.csv"'
    (tmp_path / "study.toml").write_text(
        f"""data = ["rows.csv"]
        design = {{ folds = 2, repeats = 1 }}
        report = {{ costs = "costs.csv", metrics = ["average_cost"], formats = ["markdown"] }}
        [models]
        cheapest = {{ model = "J48 -M {{M}}", parameters = {{ M = 5 }}, costs = "costs.csv" }}
        at = {{ {at}, sweep = {{ threshold = [0.2, 0.99] }} }}
        tuned = {{ {at}, {tuning} }}"""
    )
    assert (run := cli("run", tmp_path / "study.toml")).exit_code == 0, run.output
    means = pd.read_csv(tmp_path / "study" / "scores.csv").groupby("model").mean(numeric_only=True)
    costs = means["average_cost"]
    assert costs["cheapest"] == means.loc["cheapest", "cost"]
    assert costs["tuned"] == costs["at threshold=0.2"] < costs["at threshold=0.99"]
