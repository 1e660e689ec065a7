"""Coefficients, rules, importances and explanations, against Weka's text and its predictions."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import special
from sklearn.tree import DecisionTreeRegressor

import wekapet
from tests.support import cli, mixed
from tests.trees.rules import applied, meeting, parsed


def summed(terms, X):
    """Applies one sum of coefficients to complete rows, as their reader would."""
    total = np.full(len(X), terms["coefficient"].iloc[0])
    for term in terms.iloc[1:].itertuples():
        cells = X[term.column] if pd.isna(term.value) else X[term.column] == term.value
        total += term.coefficient * cells.to_numpy(float)
    return total


@pytest.mark.parametrize(
    ("name", "classes"), [("Logistic", 3), ("SimpleLogistic", 3), ("SVM", 2), ("SMO -M -N 1", 2)]
)
def test_coefficients_add_up_to_the_log_odds_of_the_class_that_they_name(name, classes):
    X, y = mixed(classes=classes)
    model = wekapet.make_model(name).fit(X.assign(n0=X["n0"] * 1000 + 5), y)
    new = mixed(seed=1, missing=0)[0]
    wekas, table = model.predict_distribution(new), wekapet.coefficients(model)
    assert set(table["against_class"]) == {y.cat.categories[-1 if classes > 2 else 0]}
    for (label, against), terms in table.groupby(["for_class", "against_class"]):
        np.testing.assert_allclose(summed(terms, new), np.log(wekas[label] / wekas[against]), 1e-9)
        assert f"The log odds of {label} against {against} are" in wekapet.show(model)


def test_odds_ratios_are_those_that_weka_prints():
    model = wekapet.make_model("Logistic").fit(*mixed(classes=2, nominal=1))
    printed = re.findall(r"^(n\d) +([\d.]+)$", model.model_text().split("Odds")[1], re.M)
    found = wekapet.coefficients(model, "yes")["odds_ratio"].iloc[[1, 2]]
    np.testing.assert_allclose(found, [float(ratio) for _, ratio in printed], atol=5.1e-5)


def test_smos_scores_decide_its_votes_and_are_no_odds():
    X, y = mixed(missing=0, classes=2)
    model = wekapet.make_model("SMO").fit(X, y)
    table = wekapet.coefficients(model)
    assert "odds_ratio" not in table
    assert ((summed(table, X) >= 0) == (model.predict(X) == table["for_class"][0])).all()


def test_a_regressions_coefficients_and_explanation():
    X, _ = mixed(missing=0)
    target = 2 + 3 * X["n0"] + 5 * (X["c1"] == "r")
    model = wekapet.WekaRegressor("LinearRegression").fit(X, target)
    terms = wekapet.coefficients(model).fillna("").set_index(["column", "value"])["coefficient"]
    found = terms[terms.abs() > 1e-5].round(5).to_dict()
    assert found == {("(intercept)", ""): 7, ("n0", ""): 3, ("c1", "b"): -5, ("c1", "w"): -5}
    assert X["c1"].mode().item() == "r"
    effect = wekapet.explain(model, X.iloc[0]).effects.loc["n0"].item()
    assert effect == pytest.approx(3 * (X["n0"][0] - X["n0"].mean()))


def test_coefficients_behind_wrappers():
    X, y = mixed()
    logistic = wekapet.make_model("Logistic")
    own = wekapet.coefficients(logistic.fit(X, y))
    assert wekapet.coefficients(wekapet.Tuned("Logistic", {"-R": [1e-8]}).fit(X, y)).equals(own)
    binned = wekapet.coefficients(wekapet.Preprocessed(logistic).fit(X, y))
    assert binned.query("column == 'n0' and for_class == 'yes'")["value"].nunique() == 10
    with pytest.raises(wekapet.ModelError, match="not one linear model"):
        wekapet.coefficients(wekapet.J48().fit(X, y))


@pytest.mark.parametrize("name", ["REPTree -P", "RandomTree"])
def test_a_trees_rules_give_its_probabilities(name):
    model, X = wekapet.make_model(name).fit(*mixed()), mixed(seed=1, missing=0)[0]
    found = applied(wekapet.show(model, "rules"), X, model.declared_classes_)
    np.testing.assert_allclose(found, model.predict_distribution(X), 0, 1e-6)
    assert "all rows  [" in wekapet.show(model)


@pytest.mark.parametrize("name", ["JRip -P", "PART", "OneR"])
def test_the_first_printed_rule_that_holds_gives_the_probabilities(name):
    model, X = wekapet.make_model(name).fit(*mixed()), mixed(seed=1, missing=0)[0]
    rules = re.sub(r"(?m)^ELSE | \(support.*\)$", "", wekapet.show(model, "rules"))
    found = pd.DataFrame(0.0, X.index, model.declared_classes_)
    for tests, answer in reversed(
        list(parsed(rules.replace("\n", " (support )\n") + " (support )"))
    ):
        found.loc[meeting(tests, X)] = [answer.get(label, 0) for label in found]
    np.testing.assert_allclose(found, model.predict_distribution(X), 0, 1e-6)


@pytest.mark.parametrize("name", ["JRip -P", "PART"])
def test_coverage_is_what_weka_prints(name, tmp_path):
    model = wekapet.make_model(name).fit(*mixed())
    wekapet.save(model, tmp_path / "m")
    wekas = re.findall(
        r"\(([\d.]+)(?:/[\d.]+)?\)$", cli("show", tmp_path / "m", "--format", "weka").stdout, re.M
    )
    ours = re.findall(r"support ([\d.]+)", cli("show", tmp_path / "m", "--format", "rules").stdout)
    assert len(ours) > 3 and list(map(float, ours)) == list(map(float, wekas))


@pytest.mark.parametrize(
    "name", ["REPTree -P", "RandomForest -I 5", "C4.4-B", "JRip", "PART", "OneR"]
)
def test_effects_add_up_to_the_answer_and_calibration_follows(name):
    X, y = mixed(missing=0.2)
    plain = wekapet.make_model(name).fit(X, y)
    calibrated = wekapet.Calibrated(wekapet.make_model(name), cv=2).fit(X, y)
    for at in range(6):
        row = X.iloc[[at]]
        found, wekas = wekapet.explain(calibrated, row), plain.predict_distribution(row).iloc[0]
        np.testing.assert_allclose(found.start + found.effects.sum(), wekas, 0, 1e-5)
        np.testing.assert_allclose(found.uncalibrated, wekas, 0, 1e-12)
        np.testing.assert_allclose(
            found.nodes["weight"] @ found.nodes.filter(like="p_"), wekas, 0, 1e-12
        )
        answer = calibrated.predict_distribution(row).iloc[0]
        np.testing.assert_allclose(found.probabilities, answer, 0, 1e-12)
        assert f"{answer.max():.3f}  in all" in found.text and "Before calibration" in found.text


@pytest.mark.parametrize(("name", "classes"), [("Logistic", 4), ("SVM", 2)])
def test_a_linear_models_effects_add_up_to_the_log_odds_of_the_two_likeliest(name, classes):
    X, y = mixed(missing=0.2, classes=classes)
    model = wekapet.make_model(name).fit(X, y)
    for at in range(8):
        best = model.predict_distribution(X.iloc[[at]]).iloc[0].nlargest(2)
        found = wekapet.explain(model, X.iloc[at], positive=best.index[0] if classes == 2 else None)
        total = (found.start + found.effects.sum())[" against ".join(best.index)]
        assert special.expit(total) == pytest.approx(best.iloc[0] / best.sum())
        assert (found.effects[X.iloc[at].isna()[found.effects.index]] == 0).all(axis=None)


def test_a_regression_trees_importances_are_scikit_learns():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 50, (300, 3)) * 1.0, columns=[*"abc"])
    target = 3.0 * (X["a"] > 20) + X["b"] / 25 + 0.1
    ours = wekapet.WekaRegressor("REPTree", "-P -L 2").fit(X, target)
    theirs = DecisionTreeRegressor(max_depth=2).fit(X, target)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    explained = wekapet.explain(ours, X.iloc[0])
    assert explained.probabilities.item() == pytest.approx(theirs.predict(X.iloc[:1])[0])


def test_a_forests_importances_find_the_column_that_matters():
    X, _ = mixed(missing=0)
    forest = wekapet.make_model("RandomForest -I 5 -K 5").fit(X, X["n1"] > 0.5)
    np.testing.assert_array_equal(forest.feature_importances_, X.columns == "n1")
    assert not hasattr(wekapet.make_model("JRip").fit(X, X["n1"] > 0.5), "feature_importances_")


@pytest.mark.parametrize("name", ["C4.4", "RandomForest -I 2", "PART"])
def test_pictures_leave_out_a_class_without_rows(name):
    X, y = mixed()
    model = wekapet.make_model(name).fit(X, y.cat.set_categories(["ghost", *y.cat.categories]))
    for format in ("svg", "dot"):
        assert "ghost 0" not in (picture := wekapet.show(model, format)) and "yes 0" in picture
        assert ">ghost<" not in picture and "without training rows are left out" in picture
    assert "ghost 0" in wekapet.show(model)
