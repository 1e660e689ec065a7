"""Exports answer as their models do, in Python and on three real databases."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import wekapet
from tests.exporting.running import by_python, by_sql, largest_difference
from tests.support import mixed, problems, quietly
from wekapet import Calibrated, Preprocessed, WekaRegressor, make_model

NAMES = ["C4.5", "C4.4-M", "PET-Small", "REPTree", "RandomForest -I 3", "JRip", "PART", "Logistic"]
MODELS = {name: lambda name=name: make_model(name) for name in [*NAMES, "OneR", "SMO", "SVM"]} | {
    "large PET-Small": lambda: wekapet.PETSmall(80),
    "PET-Score": lambda: wekapet.PETScore(8),
    "bag of rules": lambda: make_model("Bagging -I 2 -W weka.classifiers.rules.JRip"),
    "sigmoid": lambda: Calibrated(make_model("Logistic"), "sigmoid", cv=2),
    "isotonic": lambda: Calibrated(make_model("REPTree"), "isotonic", cv=2),
    "temperature": lambda: Calibrated(make_model("JRip"), "temperature", cv=2),
    "preprocessed": lambda: Preprocessed(make_model("C4.4")),
    "linear regression": lambda: WekaRegressor("LinearRegression"),
    "regression forest": lambda: WekaRegressor("RandomForest", "-I 2"),
}
FEW = settings(phases=[Phase.generate], max_examples=max(12, settings().max_examples // 3))


def assert_all_agree(model, X, postgres=None):
    answers = [by_python(model, X), by_sql(model, X)]
    if postgres is not None:
        answers += [by_sql(model, X, "duckdb"), by_sql(model, X, "postgres", postgres)]
    assert max(largest_difference(model, X, own) for own in answers) <= 1e-12


@pytest.mark.parametrize("name", MODELS)
def test_every_target_agrees_on_missing_and_unseen_values(name, postgres):
    X, y = mixed(rows=200)
    model = MODELS[name]().fit(X, y.cat.codes + 0.5 if "regression" in name else y)
    new = mixed(rows=30, seed=1, missing=0.25)[0]
    new["c1"] = new["c1"].cat.rename_categories({"b": "unseen"})
    assert_all_agree(model, pd.concat([X[:10], new, new[:2]]), postgres)


@FEW
@given(problem=problems(max_rows=60), name=st.sampled_from([*NAMES, "SVM", "C4.5-B"]))
def test_weights_and_absent_classes(problem, name):
    X, y, weights = problem
    assert_all_agree(make_model(name).fit(X, y, weights + 0.5), X)


@pytest.mark.parametrize("name", NAMES)
def test_a_raw_uci_set(name, uci):
    X, y = quietly(uci / "labor.arff")
    assert_all_agree(make_model(name).fit(X[::2], y[::2]), X)


def test_a_tree_that_is_deeper_than_sqlites_parser():
    X = pd.DataFrame({"x": np.arange(50.0), "z": np.nan})
    model = make_model("RandomTree -K 2").fit(X, X["x"] % 2 == 0)
    assert len(model.model_.shape().tree.levels) > 40
    assert_all_agree(model, pd.concat([X, X[:1].assign(x=np.nan)]))


@pytest.mark.parametrize("name", ["J48", "RandomForest -I 2", "JRip"])
def test_a_model_that_reads_no_column(name, postgres):
    X = pd.DataFrame({"x": np.ones(20)})
    assert_all_agree(make_model(name).fit(X, ["a"] * 15 + ["b"] * 5), X[:3], postgres)


def test_an_unclassified_row_has_no_class_even_when_calibrated():
    X, y = mixed(rows=40, missing=0, numeric=0)
    model, new = (
        Calibrated(make_model("ID3"), cv=2).fit(X, y),
        mixed(seed=1, missing=0, numeric=0)[0],
    )
    assert (None, 0, 0, 0) in by_sql(model, new)
    assert_all_agree(model, new)


@pytest.mark.parametrize("name", ["J48", "Logistic"])
def test_dates_truth_values_and_numbers_as_labels(name, postgres):
    random = np.random.default_rng(0)
    days, flag, code = (
        random.integers(900, size=200),
        random.random(200) < 0.5,
        random.integers(3, size=200),
    )
    when = pd.Timestamp("1969-01-01 10:20:30.125") + pd.to_timedelta(days, "D")
    X = pd.DataFrame({"when": when, "flag": flag, "code": pd.Categorical(code)})
    y = (days > 400) * 1 + flag + (code == 1) + (random.random(200) < 0.3) > 1
    model = make_model(name).fit(X, y)
    assert all(f"'{column}':" in wekapet.export(model, "sql") for column in X)
    new = X[:40].assign(code=code[:40] * 1.0, when=X["when"][:40].mask(days[:40] % 5 == 0))
    assert_all_agree(model, new, postgres)


def test_a_word_in_another_case_is_the_same_label():
    model = make_model("J48").fit(pd.DataFrame({"smokes": ["yes", "no"] * 4}), list("pq") * 4)
    new = pd.DataFrame({"smokes": ["Yes", "NO"]})
    assert list(model.predict(new)) == ["p", "q"]
    assert_all_agree(model, new)


AWKWARD = st.sampled_from(
    [
        *["'", '"', '"""', "\\", "a\\'", "\n", "\r\n--", "*/", "%s", "?", " ", "{0}", "$1", ":x"],
        *["select", "class", "None", "row", "math", "max", "data", "_given", "_row", "total"],
        *["名前", "שם", "Ünï", "ﬁ", "²", "😀", "\u2028", "1", "coding: ascii", "=1+1", "é" * 20],
    ]
)
TEXTS = st.lists(
    AWKWARD | st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=3),
    min_size=1,
    max_size=2,
).map("".join)


def distinct_texts(size):
    fits = TEXTS.filter(lambda text: len(text.encode()) < 60)
    return st.lists(fits, min_size=size, max_size=size, unique_by=str.lower)


@FEW
@given(
    names=distinct_texts(3),
    labels=distinct_texts(3),
    classes=distinct_texts(3),
    name=st.sampled_from(["PET-Small", "Logistic", "PART", "RandomForest -I 2"]),
)
def test_names_and_labels_stay_text(names, labels, classes, name, postgres):
    X, y = mixed(rows=50, numeric=1, nominal=2)
    X["c1"], y = X["c1"].cat.rename_categories(labels), y.cat.rename_categories(classes)
    X.columns = names
    assert_all_agree(make_model(name).fit(X, y.rename(names[0] * 2 + "y")), X[:15], postgres)
