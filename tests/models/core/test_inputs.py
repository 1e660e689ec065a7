import datetime

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import mixed

LOW_HIGH = np.repeat([0, 1], 4)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(["p", "q"], dtype=object),
        pd.Series(["p", "q"], dtype="string"),
        pd.Series(["q", "p"], dtype="category"),
        pd.Series([False, True]),
        pd.Series([False, True], dtype="boolean"),
        pd.Series([3, 9], dtype="Int64"),
        pd.Series([0.5, 1.5], dtype="Float32"),
        pd.Series([3, 9], dtype="int64[pyarrow]"),
        pd.Series(pd.to_datetime(["2020-01-01", "2024-05-06"])),
        pd.Series(pd.to_datetime(["2020-01-01", "2024-05-06"], utc=True)),
        pd.Series([datetime.date(2020, 1, 1), datetime.date(2024, 5, 6)]),
        pd.Series(pd.to_timedelta([1, 5], unit="h")),
        pd.Series(["😀\0", "Łódź"]),
    ],
    ids=lambda column: str(column.dtype),
)
@pytest.mark.parametrize("model", [wekapet.J48(), wekapet.NaiveBayes()], ids=repr)
def test_column_types_with_missing_values(column, model):
    model.fit(column.iloc[LOW_HIGH].to_frame("x"), LOW_HIGH)
    asked = column.reindex([0, 1, 2]).to_frame("x")
    assert list(model.predict(asked))[:2] == [0, 1]
    np.testing.assert_allclose(model.predict_proba(asked)[2], 0.5)


@pytest.mark.parametrize(
    "labels",
    [[7, -1], [1.0, 0.0], [True, False], ["b", "a"], pd.to_datetime(["2021-01-01", "2020-01-01"])],
    ids=str,
)
def test_labels_come_back_in_their_type(labels, tmp_path):
    y = pd.Series(labels).iloc[LOW_HIGH]
    wekapet.save(wekapet.J48().fit(LOW_HIGH[:, None], y), tmp_path / "m")
    found = wekapet.load(tmp_path / "m").predict(LOW_HIGH[:, None])
    assert found.dtype == y.to_numpy().dtype and list(found) == list(y)


def test_weights_are_instance_weights():
    found = wekapet.J48().fit([[0], [0], [0]], list("aab"), [1, 2, 7]).predict_proba([[0]])
    np.testing.assert_allclose(found, [[0.3, 0.7]])
    with pytest.raises(wekapet.WekaError, match="OneR: Some instance weights are not equal to 1"):
        wekapet.WekaClassifier("OneR").fit([[0], [1]], list("ab"), [1, 2])


def test_weights_that_sum_to_one_are_refused():
    with pytest.raises(wekapet.DataError, match="Scale them to a mean of 1"):
        wekapet.J48().fit(*mixed(rows=50), sample_weight=np.full(50, 1 / 50))


def test_the_log_of_a_zero_is_not_clipped():
    model = wekapet.J48().fit([[1], [2], [8], [9]], list("aabb"))
    assert model.predict_log_proba([[1]]).tolist() == [[0, -np.inf]]


def test_a_missing_column_is_an_error_and_unseen_values_warn_once():
    X, y = mixed()
    model = wekapet.J48().fit(X, y)
    with pytest.raises(wekapet.DataError, match=r"missing: 'n1'\. Did you mean 'N1'"):
        model.predict(X.rename(columns={"n1": "N1"}))
    with pytest.warns(wekapet.WekapetWarning, match="'c0': 'new'; 'c1': 'odd'") as caught:
        unseen = model.predict_proba(X.assign(c0="new", c1="odd"))
    assert len(caught) == 1
    assert np.array_equal(unseen, model.predict_proba(X.assign(c0=None, c1=None)))


def test_rows_without_a_class_are_left_out_with_a_count():
    X, y = mixed()
    with pytest.warns(wekapet.WekapetWarning, match="left out 10 rows without a class"):
        model = wekapet.make_model("CART").fit(X, y.where(y.index >= 10))
    assert np.array_equal(
        model.predict_proba(X), wekapet.make_model("CART").fit(X[10:], y[10:]).predict_proba(X)
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (wekapet.J48(confidence=2), "confidence must be above 0 and below 1; got 2"),
        (wekapet.J48(unpruned="yes"), "unpruned must be True or False"),
        (wekapet.WekaClassifier("J48", "-U -R"), "Unpruned tree and reduced"),
        (wekapet.IBk(0), "k must be a whole number, 1 or more"),
        (wekapet.ProbabilityTree(wekapet.TAN()), "tree must be a J48"),
        (wekapet.ProbabilityTree(smoothing=wekapet.MBranch(-1)), "m must be"),
        (wekapet.WekaClassifier("weka.classifiers.trees.J49"), "weka.classifiers.trees.J48"),
        (wekapet.WekaClassifier("java.lang.Thread"), "no scheme"),
        (wekapet.WekaClassifier("JRip", "-Z 1"), "Illegal options: -Z 1"),
        (wekapet.WekaClassifier("LinearRegression"), "WekaRegressor"),
        (wekapet.WekaRegressor("J48"), "WekaClassifier"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_parameter_is_named(model, message):
    with pytest.raises(wekapet.ModelError, match=message):
        model.fit(*mixed())


def test_typed_parameters_reach_weka():
    assert (
        wekapet.J48(confidence=0.1, min_leaf=5, binary_splits=True)
        .command_line()
        .endswith("J48 -B -C 0.1 -M 5")
    )
    assert "RBFKernel -C 250007 -G 0.5" in wekapet.SMO(kernel="rbf", gamma=0.5).command_line()
    assert (
        wekapet.WekaClassifier("JRip", ["-N", 4]).command_line()
        == wekapet.make_model("JRip -N 4").command_line()
    )


def test_a_filter_learns_from_training_rows_and_keeps_the_index():
    train = pd.DataFrame({"x": [0.0, 1, 2, 10]})
    step = wekapet.WekaFilter("weka.filters.unsupervised.attribute.Normalize").fit(train)
    found = step.transform(pd.DataFrame({"x": [5.0, 20]}, index=["p", "q"]))
    assert found["x"].to_dict() == {"p": 0.5, "q": 2}
    binned = wekapet.WekaFilter("weka.filters.supervised.attribute.Discretize")
    assert (
        list(binned.fit_transform(np.arange(20)[:, None], np.arange(20) // 10)["x0"].cat.codes)
        == [0] * 10 + [1] * 10
    )


@pytest.mark.parametrize("name", ["Resample -Z 50", "Randomize"])
def test_a_filter_that_moves_rows_must_return_y(name):
    X, y = pd.DataFrame({"x": np.arange(40.0)}), np.arange(40) % 4
    step = wekapet.WekaFilter(f"weka.filters.unsupervised.instance.{name}")
    for labels in (y, None, y + 0.5):
        with pytest.raises(wekapet.ModelError, match="fit_resample"):
            step.fit_transform(X, labels)
    rows, labels = step.fit_resample(X, y)
    assert list(rows["x"] % 4) == list(labels)


def test_an_unsupervised_filter_never_sees_the_class():
    X = pd.DataFrame({"x": [5.0, 7.0]})
    copied = wekapet.WekaFilter("Copy", "-R last").fit_transform(X, ["p", "q"])
    assert copied.to_dict("list") == {"x": [5, 7], "Copy of x": [5, 7]}


def test_text_columns_are_wekas_strings(tmp_path):
    X = pd.DataFrame({"note": ["red fox", "red hen", "blue jay", "blue whale"] * 3})
    words = wekapet.WekaFilter("StringToWordVector", text_columns=["note"])
    wekapet.save(make_pipeline(words, wekapet.J48()).fit(X, list("rrbb") * 3), tmp_path / "m")
    assert list(
        wekapet.load(tmp_path / "m").predict(pd.DataFrame({"note": ["a red car", "blue"]}))
    ) == ["r", "b"]


def test_least_cost_by_hand():
    model = wekapet.J48().fit([[0]] * 10, ["well"] * 8 + ["ill"] * 2)
    # Saying "well" costs 0.2 × 5 and saying "ill" costs 0.8 × 1.
    costs = {"well": {"ill": 1, "well": 0}, "ill": {"well": 5, "ill": 0}}
    assert (model.predict([[0]])[0], model.predict_least_cost([[0]], costs)[0]) == ("well", "ill")
    with pytest.raises(wekapet.DataError, match="no row for 'ill'"):
        model.predict_least_cost([[0]], {"well": costs["well"]})
