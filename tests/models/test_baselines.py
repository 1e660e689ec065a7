"""The named baselines from scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekapet
from tests.support import mixed


@pytest.mark.parametrize("name", ["HGB", "rf", "LR"])
def test_a_baseline_takes_any_table_and_has_a_grid_that_fits_it(name):
    X, y = mixed(rows=120)
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(y.cat.codes * 40, "D")
    X = X.assign(day=dates.mask(y.index < 5), empty=np.nan, flag=X["n0"] > 0)
    model = wekapet.make_model(name).fit(X[:90], y[:90])
    assert model.score(X[90:], y[90:]) > 0.9
    assert model.predict_proba(X[:0]).shape == (0, 3)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    wekapet.make_model(f"{name}-tuned")._check()


def test_tuned_logistic_regression_is_scikit_learns_own_search():
    X, y = mixed(nominal=0, missing=0)
    tuned = wekapet.make_model("LR-tuned").fit(X, y)
    grid = {f"logisticregression__{key}": values for key, values in tuned.grid.items()}
    plain = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    search = GridSearchCV(plain, grid, scoring="neg_log_loss", cv=wekapet.WekaKFold(3))
    np.testing.assert_allclose(tuned.predict_proba(X), search.fit(X, y).predict_proba(X), 0, 1e-9)


def test_a_baseline_says_that_it_predicts_only_classes():
    X, y = mixed()
    with pytest.raises(wekapet.ModelError, match="'LR' predicts classes"):
        wekapet.compare((X, y.cat.codes + 0.5), "LR", regression=True)


@pytest.mark.parametrize(
    ("name", "kind"), [("RF", RandomForestRegressor), ("HGB", HistGradientBoostingRegressor)]
)
def test_forests_and_boosting_predict_a_numeric_target(name, kind):
    X, _ = mixed(rows=60, numeric=3, nominal=0, missing=0)
    X, y, folds = X.iloc[:, 1:], X["n0"] + 0.05, wekapet.WekaKFold(2)
    theirs = make_pipeline(StandardScaler(), kind(random_state=1))
    expected = cross_val_score(theirs, X, y, cv=folds, scoring="neg_root_mean_squared_error")
    results = wekapet.compare((X, y), [name, f"{name}-tuned"], cv=folds)
    np.testing.assert_allclose(results.select(name).scores["rmse"], -expected)
    assert results.failures.empty and results.fits["chosen_min_samples_leaf"].notna().sum() == 2
    assert kind.__name__ in results.manifest["models"][f"{name}-tuned"]["method"]
