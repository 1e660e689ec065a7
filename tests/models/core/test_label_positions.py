"""Options that count labels by position, where sorting gives another order than Weka's loader."""

import re
import shlex

import pandas as pd
import pytest

import wekapet
from tests.support import INPUTS, cli
from wekapet import WekaClassifier, WekaFilter

ILL, COSTS = INPUTS / "ill.csv", INPUTS / "ill.cost"
NB = "weka.classifiers.bayes.NaiveBayes"
WEIGHED = f'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 5 0]" -M -W {NB}'
FILTERS = "weka.filters.unsupervised"


def colours():
    X = pd.DataFrame({"size": ["big", "small"] * 10, "colour": ["red", "blue", "blue", "red"] * 5})
    return X, pd.Series(["yes", "no"] * 10, name="c")


@pytest.mark.parametrize("command", [["evaluate"], ["compare", "--repeats", "1"]])
def test_a_cost_file_stops_and_shows_a_table_that_works(tmp_path, command):
    done = cli(*command, "-m", "NB", ILL, "--costs", COSTS)
    assert done.exit_code == 2 and "actual,well,ill\nwell,0,1\nill,5,0\n" in done.stderr
    (tmp_path / "costs.csv").write_text(done.stderr.rpartition(":\n\n")[2])
    labelled = cli("evaluate", "-m", "NB", ILL, "--costs", tmp_path / "costs.csv")
    declared = cli("evaluate", "-m", "NB", ILL, "--costs", COSTS, "--nominal", "c={well,ill}")
    assert re.search(r"Total cost +130\b", declared.stdout)
    assert re.search(r"Total cost +130\b", labelled.stdout)


def test_a_saved_model_and_a_stored_study_remember_the_doubt(tmp_path):
    cli("fit", ILL, "-m", "NB", "--out", tmp_path / "m")
    cli("compare", ILL, "-m", "NB", "--repeats", "1", "--folds", "2", "--out", tmp_path / "s")
    for words in ["predict", "m", ILL], ["evaluate", "m", ILL], ["report", "s"]:
        done = cli(words[0], tmp_path / words[1], *words[2:], "--costs", COSTS)
        assert done.exit_code == 2 and "by position" in done.stderr


def test_a_declared_order_is_not_in_doubt(tmp_path):
    X, y = wekapet.read_data(ILL)
    wekapet.write_data(tmp_path / "ill.arff", X, y)
    done = cli("evaluate", "-m", WEIGHED, tmp_path / "ill.arff", "--costs", COSTS)
    assert done.exit_code == 0 and "position" not in done.stderr
    WekaClassifier(WEIGHED).fit(X, pd.Categorical(y, ["ill", "well"]))


@pytest.mark.parametrize("words", [["evaluate"], ["compare", "--preprocess", "paper"]])
def test_a_matrix_stops_and_shows_a_declaration_that_gives_wekas_answers(weka, words):
    done = cli(*words, ILL, "-m", WEIGHED)
    assert done.exit_code == 2
    flag, declaration = shlex.split(re.search(r"--nominal \S+", done.stderr)[0])
    assert (flag, declaration) == ("--nominal", "c={well,ill}")

    loader = weka.jpype.JClass("weka.core.converters.CSVLoader")()
    loader.setSource(weka.jpype.JClass("java.io.File")(str(ILL)))
    rows, theirs = loader.getDataSet(), weka.classifier(WEIGHED)
    rows.setClassIndex(1)
    theirs.buildClassifier(rows)
    X, y = wekapet.read_data(ILL, nominal=[declaration])
    ours = WekaClassifier(WEIGHED).fit(X, y).predict_distribution(X)
    assert ours.to_numpy().tolist() == [list(theirs.distributionForInstance(row)) for row in rows]


@pytest.mark.parametrize(
    "model, column",
    [
        (WekaClassifier("Vote", ["-B", WEIGHED]), "c"),
        (wekapet.Calibrated(WekaClassifier(WEIGHED)), "c"),
        (WekaClassifier("IterativeClassifierOptimizer -class-value-index 0"), "c"),
        (
            WekaClassifier(
                f'FilteredClassifier -F "{FILTERS}.instance.RemoveWithValues -C 2 -L 1"'
            ),
            "colour",
        ),
        (WekaFilter("MakeIndicator -C last -V first"), "colour"),
        (WekaFilter("OrdinalToNumeric"), "colour"),
    ],
)
def test_other_options_that_count_labels(model, column):
    X, y = colours()
    with pytest.raises(wekapet.DataError, match=f"labels of '{column}' by position"):
        model.fit(X, y)
    model.fit(X.astype("category"), y.astype("category"))


def test_only_the_column_that_is_counted_matters():
    X, _ = colours()
    assert WekaFilter("MakeIndicator -C 1 -V 1").fit_transform(X)["size"].tolist()[:2] == [1, 0]


def test_threshold_selector_only_where_it_counts(jars):
    old = {"classname": "weka.classifiers.meta.ThresholdSelector", "weka": jars["3.6.14"]}
    with pytest.raises(wekapet.DataError, match="ThresholdSelector counts"):
        WekaClassifier(options="-C 1", **old).fit(*colours())
    WekaClassifier(options="-C 5", **old).fit(*colours())


def test_a_declaration_names_every_label_once(tmp_path):
    (tmp_path / "d.csv").write_text('size,c\n"1,5 m",b\nsmall,a\n,b\n')
    X, _ = wekapet.read_data(tmp_path / "d.csv", nominal=['size={small, "1,5 m", huge}'])
    assert list(X["size"].cat.categories) == ["small", "1,5 m", "huge"]
    assert X["size"].cat.codes.tolist() == [1, 0, -1]
    with pytest.raises(wekapet.DataError, match="must name each of its labels once"):
        wekapet.read_data(tmp_path / "d.csv", nominal=["c={b}"])
