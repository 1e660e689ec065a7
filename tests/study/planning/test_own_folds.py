"""Folds from a column, from a list for each data set, and from a file."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, PredefinedSplit

import wekapet
from tests.support import cli, mixed, saved

FOLD_OF_ROW = np.random.default_rng(0).choice([-1, 10, 2, 3], 60)


def compared(data, **how):
    return wekapet.compare(data, ["NB"], jobs=1, **how)


def rows_by_fold(results, dataset="data"):
    return [list(own["row"]) for _, own in results.predictions(dataset, "NB").groupby("fold")]


def test_a_fold_column_is_scikit_learns_predefined_split_everywhere(tmp_path):
    X, y = mixed(60)
    expected = []
    for train, test in PredefinedSplit(FOLD_OF_ROW).split():
        model = wekapet.NaiveBayes().fit(X.iloc[train], y.iloc[train])
        expected.append(model.score(X.iloc[test], y.iloc[test]))
    X["Fold"] = FOLD_OF_ROW
    wekapet.write_data(path := tmp_path / "t.arff", X, y)
    (tmp_path / "s.toml").write_text(
        'data = ["t.arff"]\nmodels = ["NB"]\nreading.fold_column = "fold"\nreport.formats = []'
    )
    cli("run", tmp_path / "s.toml")
    cli("compare", path, "-m", "NB", "--fold-column", "fold", "--out", tmp_path / "c")
    stored = (wekapet.Results(tmp_path / name) for name in "sc")
    for results in (compared((X, y), fold_column="fold"), *stored):
        assert list(results.scores["accuracy"]) == pytest.approx(expected)
        assert [one["columns"] for one in results.manifest["datasets"].values()] == [5]
    pooled = np.average(expected, weights=[(fold == FOLD_OF_ROW).sum() for fold in (2, 3, 10)])
    found = wekapet.evaluate("NB", X, y, fold_column="fold", bootstrap=0)
    assert np.trace(found.confusion) / found.confusion.sum(axis=None) == pytest.approx(pooled)
    done = cli("evaluate", "-m", "NB", path, "--fold-column", "fold", "--bootstrap", 0, "--json")
    assert json.loads(done.stdout)["confusion"] == json.loads(found.to_json())["confusion"]


def test_train_and_test_are_one_split():
    X, y = mixed(60)
    results = compared((X.assign(part=["Train", "train ", "TEST"] * 20), y), fold_column="part")
    assert rows_by_fold(results) == [list(range(2, 60, 3))]


@pytest.mark.parametrize(
    ("column", "how", "said"),
    [
        ([1, 2, None], {}, "'f' is missing in 20 rows, first in row 3"),
        (["train", "valid", "test"], {}, "not clear which rows to test"),
        ([1, 1, 1], {}, "only the value '1'"),
        ([1, 2, 3], {"cv": 3}, "cv= does not go with fold_column="),
        ([1, 2, 3], {"groups": np.arange(60) // 2}, "puts a group on both sides"),
    ],
)
def test_a_fold_column_in_doubt(column, how, said):
    X, y = mixed(60)
    with pytest.raises(wekapet.WekapetError, match=said):
        compared((X.assign(f=column * 20), y), fold_column="f", **how)


def test_one_list_of_splits_for_each_data_set():
    data = {"a": mixed(30), "b": mixed(48, seed=1)}
    lists = {"b": list(KFold(4).split(range(48))), "a": [([0, 1, 2, 9], [5, 3]), ([3, 4, 5], [0])]}
    for cv in (lists, [lists["a"], KFold(4).split(range(48))]):
        results = compared(data, cv=cv)
        assert rows_by_fold(results, "a") == [[5, 3], [0]]
        assert rows_by_fold(results, "b") == [list(test) for _, test in lists["b"]]
    assert rows_by_fold(compared(data, cv=lists["a"]), "b") == [[5, 3], [0]]
    with pytest.raises(wekapet.StudyError, match="lists of splits for 'a'"):
        compared(data, cv={"a": lists["a"]})


def test_the_folds_that_wekapet_writes_give_the_same_study(tmp_path):
    path, folds = saved(tmp_path, rows=45), tmp_path / "kit" / "folds.csv"
    cli("folds", path, "--folds", 3, "--repeats", 2, "--preprocess", "none", "--out", folds.parent)
    cli("compare", path, "-m", "JRip", "--splits", folds, "--out", tmp_path / "c")
    (tmp_path / "s.toml").write_text(
        'models = ["JRip"]\nreport.formats = []\n'
        'data.data = { file = "data.arff", splits = "kit/folds.csv" }'
    )
    cli("run", tmp_path / "s.toml")
    expected = wekapet.compare(path, ["JRip"], cv=wekapet.WekaKFold(3, 2), jobs=1)
    for name in "cs":
        found = wekapet.Results(tmp_path / name).predictions("data", "JRip")
        pd.testing.assert_frame_equal(found, expected.predictions("data", "JRip"))
    assert "does not go with" in cli("compare", path, "--splits", folds, "--folds", 3).stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("role,row\ntrain,1\ntest,30\n", "has row 30, and the rows are 0 to 29"),
        ("role,row\ntrain,1\ntest,1\n", "both trains on row 1 and tests it"),
        ("role,row\ntrain,1\n", "has no test row"),
        ("role,row\ntrain,1\nvalid,2\n", "data row 2: role is 'valid'"),
        ("role,row\ntrain,1\ntest,2.5\n", "data row 2: row is '2.5'"),
        ("fold,row\n1,1\n", "lacks the columns 'role'"),
    ],
)
def test_a_faulty_file_of_splits(tmp_path, text, said):
    (tmp_path / "f.csv").write_text(text)
    with pytest.raises(wekapet.DataError, match=said):
        compared(mixed(30), cv=tmp_path / "f.csv")
