"""One file of predictions means the same to 'check' and to 'study import'."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekapet
from tests.support import cli, mixed
from wekapet.readers.predictions import read_predictions

TESTED = {(1, 1): np.array([2, 0]), (1, 2): np.array([1])}
CLASSES, LABELS = ("b", "a", "-c"), np.array([0, 1, 2])
CLEAN = "repeat,fold,row,p_b,p_a,p_-c\n1,1,2,0.25,0.75,0\n1,1,0,1,0,0\n1,2,1,0.5,0.5,0\n"


def read(tmp_path, text, classes=CLASSES, targets=LABELS, tested=TESTED):
    (tmp_path / "p.csv").write_text(text)
    return read_predictions(tmp_path / "p.csv", tested, classes, targets, None)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "row,a,b\n0,0,1\n1,0.5,0.5\n2,0.75,0.25\n",
        "My model\n\nRow;p_a;p_b\n0;0;1\n1;0,5;0,5\n\n2;0,75;0,25\n",
        '"","row","fold","p_b","p_a"\n"1",0.0,1,1,0\n"2",1.0,2,0.5,0.5\n"3",2.0,1,0.25,0.75\n',
        "row,repeat,fold,actual,predicted,p_b,p_a\n0,1,1,b,b,1,0\n1,1,2,,b,.5,.5\n"
        "2,1,1,'-c,a,.25,.75\n",
    ],
)
def test_every_form_gives_the_same_probabilities(tmp_path, text):
    found = read(tmp_path, text)
    assert not found.labels_only
    assert [one.tolist() for one in found.by_fold] == [
        [[0.25, 0.75, 0], [1, 0, 0]],
        [[0.5, 0.5, 0]],
    ]


@pytest.mark.parametrize("name", ["predicted", "my label"])
def test_labels_alone(tmp_path, name):
    found = read(tmp_path, f"row,{name}\n0,a\n1,-c\n2,b\n")
    assert found.labels_only and np.vstack(found.by_fold).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("row", "line"), "no column 'row'"),
        (CLEAN + "1,2,1,1,0,0\n", "repeat 1, fold 2, row 1 is there twice"),
        (CLEAN.replace("1,2,1", "1,1,1"), "fold 1, row 1 is not tested there"),
        (CLEAN.replace("1,1,0,1,0,0\n", ""), "row 0 has no prediction"),
        (CLEAN.replace("0.75", ""), "data row 1: p_a is not a number"),
        (CLEAN.replace("0.75", "high"), "'high'"),
        (CLEAN.replace("p_a", "p_z"), "'p_z' names no class"),
        ("row,predicted\n0,a\n1,dog\n2,b\n", "data row 2: predicted is not one of"),
        ("row,actual,predicted\n0,b,a\n1,b,a\n2,-c,b\n", "data row 2: 'actual' is b, but"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(wekapet.DataError, match=message):
        read(tmp_path, text)


def test_a_row_that_is_tested_twice_needs_its_repeat(tmp_path):
    tested = {(1, 1): np.array([0]), (2, 1): np.array([0])}
    with pytest.raises(wekapet.DataError, match="needs 'repeat' too"):
        read(tmp_path, "row,fold,predicted\n0,1,a\n", tested=tested)


@settings(max_examples=20)
@given(
    st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=3),
    st.sampled_from(["{!r}", "{:.4f}", "{:.0f}", "{:.2e}"]),
)
def test_a_numeric_actual_may_be_rounded(tmp_path_factory, targets, form):
    lines = (f"{row},{form.format(target)},{row}.5\n" for row, target in enumerate(targets))
    text = "row,actual,predicted\n" + "".join(lines)
    found = read(tmp_path_factory.mktemp("rounded"), text, (), np.array(targets))
    assert np.vstack(found.by_fold).ravel().tolist() == [2.5, 0.5, 1.5]


def test_a_study_refuses_the_predictions_of_another_numeric_data_set(tmp_path):
    random = np.random.default_rng(0)
    for name in ("price", "weight"):
        table = pd.DataFrame(random.normal(size=(20, 2)).round(3), columns=["x", "y"])
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    folder, file = tmp_path / "study", tmp_path / "of_weight.csv"
    data = [tmp_path / "price.csv", tmp_path / "weight.csv"]
    design = ["--repeats", 1, "--folds", 4, "--jobs", 1]
    assert cli("compare", *data, "-m", "LinearRegression", *design, "--out", folder).exit_code == 0
    wekapet.Results(folder).predictions("weight", "LinearRegression").to_csv(file, index=False)
    refused = cli("study", "import", folder, file, "--dataset", "price")
    assert refused.exit_code == 2 and "this data set's target is" in refused.stderr
    assert cli("study", "import", folder, file, "--dataset", "weight").exit_code == 0


def test_check_takes_a_studys_predictions_and_fails_a_candidate_with_a_gap(tmp_path):
    data, file = mixed(rows=40), tmp_path / "p.parquet"
    table = wekapet.compare({"d": data}, ["NB"], cv=2).predictions("d", "NB")
    table.to_parquet(file)
    assert wekapet.check(data, "NB", predictions=file, cv=2)
    table.assign(p_yes=np.nan).to_parquet(file)
    assert "p_yes is not a number" in wekapet.check(data, "NB", predictions=file, cv=2).failure
