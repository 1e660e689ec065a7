"""Each shape predicts in Python as Weka's own object does."""

import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import weka.core
from hypothesis import Phase, given, settings

import wekapet
from tests.support import mixed, problems, succeeds
from wekapet.shapes.linear import LinearModel

CLASSIFIERS = [
    "REPTree",
    "REPTree -P -M 1 -I 1",
    "RandomTree",
    "RandomTree -N 3 -U",
    "RandomForest -I 3",
    "Bagging -I 3",
    "Bagging -I 2 -W weka.classifiers.rules.PART",
    "JRip",
    "JRip -P",
    "PART",
    "PART -B -U",
    "OneR -B 2",
    "Logistic -M 30",
    "SimpleLogistic -I 10",
    "SMO",
    "SMO -M",
    "SMO -M -N 1",
]
REGRESSORS = [
    "REPTree -P",
    "RandomTree",
    "RandomForest -I 3",
    "LinearRegression",
    "LinearRegression -S 1 -C",
]
FEW = settings(phases=[Phase.generate], max_examples=max(6, settings().max_examples // 7))


def shuffled(X):
    """New rows from the same values, of which a quarter are missing."""
    new = X.apply(lambda cells: cells.sample(frac=1, random_state=len(cells.unique())).array)
    return new.mask(np.random.default_rng(0).random(X.shape) < 0.25)


def assert_predicts_as_weka(model, X):
    rows = model._rows(X)
    found, wekas = model.model_.shape().distribution(rows), model.model_.distribution(rows)
    np.testing.assert_allclose(found, wekas, rtol=0, atol=1e-12)
    shape = model.model_.shape()
    if not isinstance(shape, LinearModel):
        np.testing.assert_array_equal(shape.wekas_distribution(rows), wekas)


@pytest.mark.parametrize("name", CLASSIFIERS)
@FEW
@given(problem=problems())
def test_a_classifiers_shape_gives_wekas_probabilities(name, problem):
    X, y, weights = problem
    # OneR takes no weights.
    model = wekapet.make_model(name).fit(X, y, None if "OneR" in name else weights + 0.5)
    assert_predicts_as_weka(model, pd.concat([X, shuffled(X)]))


@pytest.mark.parametrize("name", REGRESSORS)
@FEW
@given(problem=problems())
def test_a_regressors_shape_gives_wekas_predictions(name, problem):
    X, y, weights = problem
    target = y.cat.codes + np.random.default_rng(0).normal(size=len(y))
    model = wekapet.WekaRegressor(*name.split(" ", 1)).fit(X, target, weights + 0.5)
    assert_predicts_as_weka(model, pd.concat([X, shuffled(X)]))


@pytest.mark.parametrize("name", ["REPTree", "JRip", "OneR", "Logistic", "SimpleLogistic", "SVM"])
def test_wekas_own_file_with_the_class_among_useless_columns(name, tmp_path):
    X, y = mixed(classes=2)
    X["same"], X["one"] = 1.0, pd.Categorical(["only"] * len(X))
    X["none"] = 0.0 if name == "OneR" else np.nan  # Weka's OneR refuses a column without values.
    wekapet.write_data(
        tmp_path / "wide.arff", X.assign(answer=y).iloc[:, [0, -1, *range(1, X.shape[1])]]
    )
    X, y = wekapet.read_data(tmp_path / "wide.arff", target="answer")
    wekapet.make_model(name).fit(X, y).export_weka(tmp_path / "m.model")
    model = wekapet.load(tmp_path / "m.model")
    assert model.schema_.class_position == 1
    assert_predicts_as_weka(model, shuffled(X).assign(same=3.0, none=2.0))


def test_id3_is_a_tree_whose_empty_leaves_classify_nothing():
    X, y = mixed(rows=40, missing=0, numeric=0)
    model, new = wekapet.make_model("ID3").fit(X, y), mixed(seed=1, missing=0, numeric=0)[0]
    assert_predicts_as_weka(model, new)
    unclassified = new[model.predict_distribution(new).sum(axis=1) == 0].iloc[0]
    for row in (unclassified, dict.fromkeys(X)):
        assert "unclassified" in wekapet.explain(model, row).text


def test_a_value_at_a_reptrees_threshold_goes_to_the_right():
    X = pd.DataFrame({"x": np.arange(20.0)})
    model = wekapet.make_model("REPTree -P").fit(X, X["x"] > 9)
    assert_predicts_as_weka(model, pd.DataFrame({"x": [9.5, np.nextafter(9.5, 0)]}))
    assert wekapet.explain(model, {"x": 9.5}).rule == "x >= 9.5"


RENAMED = """
    import numpy as np, pytest, wekapet
    from tests.support import mixed

    X, y = mixed()
    model = wekapet.make_model("JRip").fit(X, y)
    with pytest.raises(wekapet.ModelError, match="JRip has no field m_Distributions"):
        wekapet.explain(model, X.iloc[0])
    assert "JRIP rules" in wekapet.show(model)
    wekapet.save(model, "m")
    assert np.array_equal(wekapet.load("m").predict_proba(X), model.predict_proba(X))
    assert wekapet.explain(wekapet.make_model("PART").fit(X, y), X.iloc[0]).rule
"""


def test_a_field_that_a_later_weka_renames_breaks_only_what_reads_it(tmp_path):
    name = "weka/classifiers/rules/JRip.class"
    with zipfile.ZipFile(Path(weka.core.__file__).parent.parent / "lib" / "weka.jar") as jar:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(
            jar.read(name).replace(b"m_Distributions", b"m_Probabilities")
        )
    first = f"""
    from wekapet.jvm import settings
    own = settings.class_path
    settings.class_path = lambda *given: [{os.fspath(tmp_path)!r}, *own(*given)]"""
    succeeds(first + RENAMED, cwd=tmp_path, WEKAPET_JAVA_OPTIONS="-Xshare:auto")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("IBk", "IBk is not read as a tree"),
        ("NB", "linear only on labels and bins"),
        ("SMO -K weka.classifiers.functions.supportVector.RBFKernel", "kernel is not linear"),
    ],
)
def test_a_model_without_a_shape_says_why(name, reason):
    X, y = mixed()
    with pytest.raises(wekapet.ModelError, match=reason):
        wekapet.explain(wekapet.make_model(name).fit(X, y), X.iloc[0])


def test_a_model_on_another_weka_has_no_shape(jars):
    model = wekapet.WekaClassifier("Logistic", weka=jars["3.9.3"]).fit(*mixed())
    with pytest.raises(wekapet.ModelError, match="another version of Weka"):
        wekapet.coefficients(model)
    assert wekapet.show(model) == model.model_text()
