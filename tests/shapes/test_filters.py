"""Filters go with their model into every view, and into an export."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekapet
from wekapet import WekaClassifier, WekaFilter, WekaRegressor, WekaSelector
from wekapet.data.dataset import Rows
from wekapet.models.adapters.pipelines import steps_of, whole_shape

UNSUPERVISED, SUPERVISED = (
    f"weka.filters.{kind}.attribute." for kind in ("unsupervised", "supervised")
)
LOGISTIC, J48 = "weka.classifiers.functions.Logistic", "weka.classifiers.trees.J48"


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "x": random.integers(20, 90, 300).astype(float),
            "x_1": random.normal(size=300).round(2),
            "job": random.choice(["a", "b", "c"], 300, p=[0.2, 0.5, 0.3]),
            "flat": 7.0,
            "smokes": random.choice(["no", "yes"], 300),
        }
    )
    risk = (X["x"] - 55) / 15 + X["x_1"] + 2 * (X["job"] == "c") + random.logistic(size=300)
    return X.mask(random.random(X.shape) < 0.05), np.where(risk > 0, "ill", "fine"), risk


def filtered(command, inner):
    return WekaClassifier("FilteredClassifier", ["-F", command, "-W", inner])


def multi(*names):
    return "weka.filters.MultiFilter " + " ".join(f'-F "{UNSUPERVISED}{name}"' for name in names)


MODELS = {
    "bins": filtered(SUPERVISED + "Discretize", LOGISTIC),
    "binary bins": filtered(UNSUPERVISED + "Discretize -B 3 -D", LOGISTIC),
    "range": filtered(UNSUPERVISED + "Normalize -S 2 -T -1", J48),
    "indicators": filtered(SUPERVISED + "NominalToBinary -A", "weka.classifiers.rules.JRip"),
    "several": filtered(multi("Remove -R 2", "ReplaceMissingValues", "Center", "Discretize"), J48),
    "forest": filtered(multi("NominalToBinary", "Standardize"), "weka.classifiers.meta.Bagging"),
    "selected": WekaClassifier("AttributeSelectedClassifier"),
    "bayes": WekaClassifier("NaiveBayes -D"),
    "pipeline": make_pipeline(
        WekaFilter("Standardize"),
        WekaSelector("InfoGainAttributeEval", "Ranker -N 3"),
        WekaFilter("unsupervised.attribute.NominalToBinary"),
        wekapet.Calibrated(WekaClassifier("Logistic"), cv=2),
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_filtered_model_shows_explains_and_exports_as_weka_answers(name, table, tmp_path):
    X, y, _ = table
    wekapet.save(MODELS[name].fit(X, y), tmp_path / "model.wekapet")
    model, expected = wekapet.load(tmp_path / "model.wekapet"), MODELS[name].predict_proba(X)
    rows = steps_of(model)[0]._rows(X).table
    assert whole_shape(model).shape.distribution(Rows(rows)) == pytest.approx(expected, abs=1e-12)
    module = {"__name__": "exported"}
    exec(wekapet.export(model, "python"), module)
    found = [list(module["predict_proba"](row).values()) for row in X.to_dict("records")]
    assert np.array(found) == pytest.approx(expected, abs=1e-12)
    assert "SELECT" in wekapet.export(model, "sql")
    for at in range(12):
        explained = wekapet.explain(model, X.iloc[[at]])
        assert explained.probabilities.to_numpy() == pytest.approx(expected[at], abs=1e-12)
        assert explained.mover == "rule" or set(explained.effects.index) <= set(X.columns)
    assert "x" in wekapet.show(model)


def test_a_scaled_tree_shows_the_thresholds_of_the_same_tree_unscaled(table):
    X, y, _ = table
    plain, scaled = WekaClassifier(J48).fit(X, y), filtered(UNSUPERVISED + "Center", J48).fit(X, y)
    assert wekapet.show(scaled, "rules") == wekapet.show(plain, "rules")
    assert scaled.feature_importances_ == pytest.approx(plain.feature_importances_)


@pytest.mark.parametrize("first", ["Standardize", "Normalize"])
def test_scaling_changes_no_coefficient_and_no_explanation(first, table):
    X, y, _ = table
    plain = WekaClassifier("Logistic").fit(X, y)
    scaled = make_pipeline(WekaFilter(first), WekaClassifier("Logistic")).fit(X, y)
    pd.testing.assert_frame_equal(*map(wekapet.coefficients, (plain, scaled)), rtol=1e-5)
    assert wekapet.explain(scaled, X.iloc[0]).text == wekapet.explain(plain, X.iloc[0]).text


def test_a_filter_that_scales_the_target_or_mixes_columns_is_named(table):
    X, y, risk = table
    scaling = [
        "-F",
        UNSUPERVISED + "Standardize -unset-class-temporarily",
        "-W",
        "weka.classifiers.functions.LinearRegression",
    ]
    with pytest.raises(wekapet.ModelError, match="its filter Standardize"):
        wekapet.coefficients(WekaRegressor("FilteredClassifier", scaling).fit(X, risk))
    with pytest.raises(wekapet.ModelError, match="its filter PrincipalComponents"):
        wekapet.export(filtered(UNSUPERVISED + "PrincipalComponents", J48).fit(X, y), "sql")


def test_anothers_step_is_never_taken_for_the_tables_units(table):
    X, y = table[0][["x", "x_1"]], table[1]
    model = make_pipeline(StandardScaler(), WekaClassifier("Logistic")).fit(X, y)
    with pytest.raises(wekapet.ModelError, match=r"StandardScaler.*model\[-1\]"):
        wekapet.coefficients(model)
    assert "not yours" in wekapet.show(model)
    assert "not yours" in wekapet.explain(model, X.iloc[[0]]).text


def test_a_calibrated_model_keeps_its_views_and_says_what_they_are(table):
    X, y, _ = table
    tree = wekapet.Calibrated(wekapet.J48(), cv=2).fit(X, y)
    for format in ("text", "rules", "json", "dot", "svg", "weka"):
        assert "before calibration" in wekapet.show(tree, format)
    linear = wekapet.Calibrated(WekaClassifier("Logistic"), cv=2).fit(X, y)
    found, plain = map(wekapet.coefficients, (linear, WekaClassifier("Logistic").fit(X, y)))
    assert found["coefficient"].equals(plain["coefficient"])
    assert found["note"].str.endswith("before calibration").all()
    assert "fine, before calibration:" in wekapet.explain(linear, X.iloc[0]).text
