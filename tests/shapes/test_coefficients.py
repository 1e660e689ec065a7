"""Coefficients as a reviewer wants them. statsmodels gives the expected standard errors."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekapet
from wekapet import WekaClassifier, WekaFilter, WekaRegressor

sm = pytest.importorskip("statsmodels.api")
INPUTS = Path(__file__).parents[1] / "samples" / "inputs"
FIGURES = ["coefficient", "std_error", "low", "high"]
UNFIXED = "not fixed by the data"


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(1)
    X = pd.DataFrame(
        {
            "age": random.normal(60, 12, 400),
            "job": random.choice(["a", "b", "c"], 400, p=[0.2, 0.5, 0.3]),
            "noise": random.normal(size=400),
        }
    )
    return X, (X["age"] - 60) / 10 + (X["job"] == "c") + random.logistic(size=400)


def design(X):
    return sm.add_constant(
        np.column_stack([X["age"], X["job"] == "a", X["job"] == "c", X["noise"]])
    )


def figures(model, **options):
    return wekapet.coefficients(model, **options).query("note == ''")[FIGURES].to_numpy()


def expected(fit):
    return pytest.approx(np.column_stack([fit.params, fit.bse, fit.conf_int()]), rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("positive", [None, "fine"])
def test_weighted_logistic_regression_equals_statsmodels(table, positive):
    X, y = table[0], np.where(table[1] > 0, "ill", "fine")
    weights = 1.0 + np.arange(400) % 3
    model = WekaClassifier("Logistic").fit(X, y, weights)
    binomial = sm.families.Binomial()
    fit = sm.GLM(y == (positive or "ill"), design(X), binomial, freq_weights=weights).fit()
    assert figures(model, positive=positive) == expected(fit)


def test_three_classes_equal_statsmodels(table):
    X, y = table[0], np.digitize(table[1], [-1, 1])
    fit = sm.MNLogit(y, design(X)).fit(disp=False)
    found = wekapet.coefficients(WekaClassifier("Logistic").fit(X, y), 0).query("note == ''")
    assert -found["coefficient"].to_numpy() == pytest.approx(fit.params.T.ravel(), abs=1e-4)
    assert found["std_error"].to_numpy() == pytest.approx(fit.bse.T.ravel(), rel=1e-4)


def test_bins_and_indicators_equal_statsmodels(table):
    X, y = table[0], table[1] > 0
    model = make_pipeline(
        WekaFilter("unsupervised.attribute.Discretize -B 2 -R 1"),
        WekaFilter("unsupervised.attribute.NominalToBinary"),
        WekaFilter("Standardize"),
        WekaClassifier("Logistic"),
    ).fit(X, y)
    is_old = X["age"] > (X["age"].min() + X["age"].max()) / 2
    binned = X.assign(age=is_old if is_old.mean() < 0.5 else ~is_old)
    assert figures(model) == expected(sm.Logit(y.to_numpy(), design(binned) * 1.0).fit(disp=False))


def test_linear_regression_equals_statsmodels_on_the_columns_that_it_keeps(table):
    X, y = table
    whole = WekaRegressor("LinearRegression -S 1").fit(X, y)
    assert figures(whole) == expected(sm.OLS(y.to_numpy(), design(X)).fit())
    chosen = WekaRegressor("LinearRegression").fit(X, y)
    notes = wekapet.coefficients(chosen)["note"].tolist()
    assert notes == ["", "", "left out", "reference", "", "left out"]
    assert figures(chosen) == expected(sm.OLS(y.to_numpy(), design(X)[:, [0, 1, 3]]).fit())


def test_gaps_count_as_weka_fills_them(table):
    X, y = table[0].mask(np.random.default_rng(0).random((400, 3)) < 0.1), table[1].to_numpy()
    by_means = pd.DataFrame(design(X.fillna({"age": X["age"].mean(), "noise": X["noise"].mean()})))
    fit = sm.Logit(y > 0, by_means.to_numpy()).fit(disp=False)
    assert figures(WekaClassifier("Logistic").fit(X, y > 0)) == expected(fit)
    by_means.loc[X["job"].isna(), [2, 3]] = by_means.loc[X["job"].notna(), [2, 3]].mean().to_numpy()
    fit = sm.OLS(y, by_means.to_numpy()).fit()
    assert figures(WekaRegressor("LinearRegression -S 1").fit(X, y)) == expected(fit)


def test_a_job_of_one_row_is_marked_and_spoils_nothing_else():
    X, y = wekapet.read_data(INPUTS / "ward.csv")
    model = make_pipeline(WekaFilter("Standardize"), WekaClassifier("Logistic")).fit(X, y)
    found = wekapet.coefficients(model, "clear")
    assert found["note"].tolist() == ["", "", "", "", UNFIXED, "reference", ""]
    assert found["odds_ratio"][1] == pytest.approx(0.948, abs=5e-4)
    assert np.isnan(found["odds_ratio"][4])
    X, y = X[1:], y[1:]
    terms = np.column_stack([X[["age", "creatinine", "smoker"]], X["job"] == "driver"])
    fit = sm.Logit((y == "clear").to_numpy(), sm.add_constant(terms)).fit(disp=False)
    assert figures(model, positive="clear") == expected(fit)


def test_twin_columns_and_a_column_that_parts_the_classes_are_marked(table):
    X, y = table[0], table[1] > 0
    twins = wekapet.coefficients(WekaClassifier("Logistic").fit(X.assign(months=X["age"] * 12), y))
    assert twins.query("note == @UNFIXED")["column"].tolist() == ["age", "months"]
    parted = wekapet.coefficients(WekaClassifier("Logistic").fit(X.assign(risk=table[1]), y))
    assert set(parted["note"]) == {UNFIXED, "reference"}


def test_standard_errors_are_stored_and_a_model_without_them_says_why(table, tmp_path):
    X, y = table[0], table[1] > 0
    model = WekaClassifier("Logistic").fit(X, y)
    wekapet.save(model, tmp_path / "own.wekapet")
    for stored in (wekapet.load(tmp_path / "own.wekapet"), pickle.loads(pickle.dumps(model))):
        assert (figures(stored) == figures(model)).all()
    model.export_weka(tmp_path / "wekas.model")
    ridge = WekaClassifier("Logistic -R 50").fit(X, y)
    for other, reason in ((wekapet.load(tmp_path / "wekas.model"), "only if"), (ridge, "a ridge")):
        found = wekapet.coefficients(other)
        assert found["std_error"].isna().all()
        assert reason in found.attrs["no_standard_errors"]
        assert reason in wekapet.show(other)


def test_the_covariances_of_a_label_of_one_row_are_not_kept(table):
    X, y = table[0].copy(), table[1]
    X.loc[0, "job"] = "z"
    model = WekaRegressor("LinearRegression -S 1").fit(X, y)
    fit = sm.OLS(y.to_numpy(), np.insert(design(X), 4, X["job"] == "z", axis=1)).fit()
    assert figures(model) == expected(fit)
    assert np.isnan(model._precision.covariance[5, :2]).all()


def test_every_view_is_for_the_class_that_evaluate_takes(table):
    X, y = table[0], np.where(table[1] > 0, "ill", "fine")
    model, lowest = WekaClassifier("Logistic").fit(X, y), X.loc[[X["age"].idxmin()]]
    assert "The positive class is 'ill'" in str(wekapet.evaluate(model, (X, y)))
    assert "log odds of ill against fine" in wekapet.show(model)
    assert "log odds of ill against fine" in wekapet.explain(model, lowest).text
    assert "probability of ill" in wekapet.explain(wekapet.J48().fit(X, y), lowest).text
    assert "log odds of fine against ill" in wekapet.show(model, positive="fine")


def test_a_forest_has_importances_though_its_counts_are_a_trace_below_zero():
    forest = wekapet.make_model("RandomForest").fit(*wekapet.read_data(INPUTS / "ward-gaps.csv"))
    assert forest.feature_importances_.sum() == pytest.approx(1)
