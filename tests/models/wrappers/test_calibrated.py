import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import mixed, quietly

METHODS = ["sigmoid", "isotonic", "temperature"]


@pytest.mark.parametrize("method", METHODS)
def test_it_mends_a_model_that_counts_its_evidence_six_times(method, tmp_path):
    X, y, truth = wekapet.make_data("slope", rows=1500)
    X = X.assign(**{f"{name}{copy}": X[name] for name in "xy" for copy in range(5)})

    def error(model):
        found = model.fit(X[:1000], y[:1000]).predict_distribution(X[1000:])
        return np.abs(found.to_numpy() - truth[1000:].to_numpy()).mean()

    model = wekapet.Calibrated(wekapet.NaiveBayes(), method=method)
    assert error(model) < error(wekapet.NaiveBayes()) / 2
    wekapet.save(model, tmp_path / "m")
    assert np.array_equal(wekapet.load(tmp_path / "m").predict_proba(X), model.predict_proba(X))
    assert "before calibration" in wekapet.show(model)


def test_isotonic_is_scikit_learns_curve_on_held_out_rows():
    X, y = mixed(rows=300, classes=2, nominal=0, missing=0)
    is_yes = (y == "yes").to_numpy()
    held_out = cross_val_predict(
        GaussianNB(), X, y, cv=wekapet.WekaKFold(5), method="predict_proba"
    )
    targets = np.where(is_yes, (is_yes.sum() + 1) / (is_yes.sum() + 2), 1 / ((~is_yes).sum() + 2))
    curve = IsotonicRegression(out_of_bounds="clip").fit(held_out[:, 1], targets)
    expected = curve.predict(GaussianNB().fit(X, y).predict_proba(X)[:, 1])
    found = wekapet.Calibrated(GaussianNB(), "isotonic").fit(X, y).predict_distribution(X)["yes"]
    np.testing.assert_allclose(found, expected, 0, 1e-9)


def test_temperature_changes_no_label():
    X, y = mixed()
    calibrated = wekapet.Calibrated(wekapet.TAN(), "temperature").fit(X, y)
    assert (calibrated.predict(X) == wekapet.TAN().fit(X, y).predict(X)).all()


@pytest.mark.parametrize("name", ["lymph", "zoo"])
def test_classes_too_rare_for_every_fold(uci, name):
    X, y = quietly(uci / f"{name}.arff")
    models = {method: wekapet.Calibrated(wekapet.J48(), method) for method in METHODS}
    data = X.drop(columns="animal", errors="ignore"), y.cat.add_categories("absent")
    results = wekapet.compare(data, {"ZeroR": "ZeroR", **models}, cv=3)
    means = results.means().iloc[0]
    assert results.failures.empty and (means[METHODS] > means["ZeroR"]).all()


def test_a_wrong_method_is_named():
    with pytest.raises(wekapet.ModelError, match="method must be one of 'sigmoid'"):
        wekapet.Calibrated(wekapet.J48(), "platt").fit(*mixed())
