"""What must survive between a file and a model's answers: sparse rows, gaps and names."""

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.support import INPUTS, cli, mixed
from wekapet.jvm.fitted import wekas_procedure


@pytest.mark.filterwarnings("ignore:.*without a class")
def test_sparse_rows_reach_weka_as_sparse_rows(weka):
    X, y = wekapet.read_data(INPUTS / "sparse.arff", target="cls")
    model = wekapet.WekaClassifier("IBk -K 3 -F").fit(X, y)
    new = wekapet.read_data(INPUTS / "sparse-new.arff", model=model)[0]
    tables = (
        weka.read_arff((INPUTS / f"{n}.arff").read_text(), "cls") for n in ("sparse", "sparse-new")
    )
    expected = weka.distributions("weka.classifiers.lazy.IBk -K 3 -F", *tables)
    with wekas_procedure():  # Weka answered the rows in one run, so IBk's ranges grew.
        assert model.predict_distribution(new).to_numpy().tolist() == expected
    assert [0.296, 0.358, 0.346] in np.round(expected[3:5], 3).tolist()


def test_kept_columns_come_back_as_they_were(tmp_path):
    cli("fit", INPUTS / "kiln.arff", "-m", "J48", "--out", tmp_path / "m")

    def kept(path, *more):
        done = cli("predict", tmp_path / "m", path, "--keep", "id", "--keep", "heat", *more)
        return [line.split(",")[:2] for line in done.stdout.splitlines()[1:]]

    assert kept(INPUTS / "kiln-new.csv") == [["A1", "1131"], ["A2", ""], ["", "?"]]
    (tmp_path / "t.csv").write_text("id,heat,hours,clay\n=1+1,NA,1,red\n'?,-5,1,red\n")
    assert kept(tmp_path / "t.csv") == [["'=1+1", "NA"], ["'?", "-5"]]
    assert kept(tmp_path / "t.csv", "--raw") == [["=1+1", "NA"], ["?", "-5"]]
    frame = pd.DataFrame({"id": [None, "?"], "heat": [1.5, None], "hours": 1, "clay": "red"})
    frame.to_parquet(tmp_path / "t.parquet")
    assert kept(tmp_path / "t.parquet") == [["", "1.5"], ["'?", ""]]


def test_a_list_of_dicts_is_matched_by_name():
    X, y = mixed(60)
    model = wekapet.NaiveBayes().fit(X, y)
    rows = [dict(row.dropna()[::-1], other=1) for _, row in X.iterrows()]
    assert model.predict_proba(rows).tolist() == model.predict_proba(X).tolist()
    blank = model.predict_proba([dict.fromkeys(X)])
    np.testing.assert_allclose(blank[0], (y.value_counts()[model.classes_] + 1) / 63)
    with pytest.raises(wekapet.DataError, match=r"missing: 'n0'.*Did you mean 'N0'"):
        model.predict([{"N0": 1, "n1": 2, "c0": "w", "c1": "w", "c2": "w"}])
