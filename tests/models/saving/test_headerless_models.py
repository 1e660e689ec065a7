"""Models that a program saved without the header of their training data."""

import os

import numpy as np
import pandas as pd
import pytest

import wekapet
from tests.models.saving.test_wekas_files import predicted
from tests.support import INPUTS, cli, mixed

FILTER = "weka.filters.unsupervised.attribute"
ONLY_NUMBERS = "bayes.NaiveBayesMultinomial", "functions.SimpleLinearRegression"
# These keep the whole header. Many also keep other tables, which have been through filters.
CLASSIFIERS = f"""
    trees.J48; trees.NBTree; trees.REPTree; trees.RandomTree; trees.RandomForest -I 2; trees.LMT
    trees.HoeffdingTree; trees.DecisionStump; rules.PART; rules.JRip; rules.DecisionTable
    bayes.NaiveBayes; bayes.NaiveBayes -D; bayes.BayesNet; bayes.NaiveBayesMultinomial
    bayes.NaiveBayesMultinomialText; functions.Logistic; functions.SimpleLogistic; functions.SMO
    functions.MultilayerPerceptron -N 5; functions.MultilayerPerceptron -N 5 -B; functions.SGD
    functions.VotedPerceptron; functions.SGDText -E 2; lazy.IBk; lazy.KStar; lazy.LWL
    meta.FilteredClassifier -F "{FILTER}.Remove -R 1"; meta.RandomizableFilteredClassifier
    meta.FilteredClassifier -F "{FILTER}.Normalize"; meta.AttributeSelectedClassifier
    meta.AttributeSelectedClassifier -E weka.attributeSelection.PrincipalComponents -S Ranker
    meta.ClassificationViaRegression; meta.Stacking; meta.Vote; meta.Bagging -I 2; meta.AdaBoostM1
    meta.RandomCommittee -I 2; meta.RandomSubSpace -I 2; meta.LogitBoost; meta.MultiScheme -B J48
    meta.MultiClassClassifier; meta.MultiClassClassifier -M 3; misc.InputMappedClassifier -M
    meta.CVParameterSelection -W J48; meta.IterativeClassifierOptimizer -F 2
    meta.CostSensitiveClassifier -cost-matrix "[0 1 1;1 0 1;3 3 0]" -W J48
""".replace("; ", "\n")
REGRESSORS = """
    trees.M5P; rules.M5Rules; functions.LinearRegression; functions.SMOreg; meta.AdditiveRegression
    functions.GaussianProcesses; meta.RegressionByDiscretization
""".replace("; ", "\n")
CASES = [
    (line.strip(), task)
    for task, lines in {"classes": CLASSIFIERS, "numbers": REGRESSORS}.items()
    for line in lines.strip().splitlines()
]


def training_file(path, command="", task="classes", position=1):
    two = any(name in command for name in ("SGD", "VotedPerceptron"))
    X, y = mixed(60, classes=2 if two else 3, missing=0.05)
    if command.startswith(ONLY_NUMBERS) and "Text" not in command:
        X = X[["n0", "n1"]].abs().fillna(0)
    X.insert(position, "answer", y if task == "classes" else y.cat.codes + np.arange(60) / 100)
    wekapet.write_data(path, X)
    return path


def saved_bare(weka, command, data, wrap=lambda model, header: [model]):
    """The file, and what Weka's own classifier answers."""
    rows = weka.read_arff(data.read_text(), "answer")
    model = weka.classifier(f"weka.classifiers.{command}")
    model.buildClassifier(rows)
    path, java = data.with_suffix(".model"), weka.jpype.JClass
    java("weka.core.SerializationHelper").writeAll(
        os.fspath(path), wrap(model, java("weka.core.Instances")(rows, 0))
    )
    for row in rows:
        row.setClassMissing()
    return path, [list(model.distributionForInstance(row)) for row in rows]


def answers(model, data):
    X, _ = wekapet.read_data(data, target="answer")
    X = X.iloc[:, ::-1]
    if isinstance(model, wekapet.WekaRegressor):
        return model.predict(X)[:, None].tolist()
    return model.predict_distribution(X).to_numpy().tolist()


@pytest.mark.parametrize("command, task", CASES, ids=[command[:45] for command, _ in CASES])
def test_the_header_inside_a_model_is_enough(weka, tmp_path, command, task):
    data = training_file(tmp_path / "d.arff", command, task)
    path, expected = saved_bare(weka, command, data)
    model = wekapet.load(path)
    assert model.schema_ == wekapet.load(path, train=data).schema_
    assert answers(model, data) == expected


@pytest.mark.parametrize(
    "command, task",
    [("rules.OneR", "classes"), ("rules.ZeroR", "classes"), (ONLY_NUMBERS[1], "numbers")],
)
def test_a_model_that_keeps_only_some_columns_needs_its_training_file(
    weka, tmp_path, command, task
):
    data = training_file(tmp_path / "d.arff", command, task, position=0)
    path, expected = saved_bare(weka, command, data)
    assert "trained on with --train." in cli("predict", path, data).stderr
    assert answers(wekapet.load(path, train=data, target="answer"), data) == expected
    moved = training_file(tmp_path / "moved.arff", command, task, position=2)
    with pytest.raises(wekapet.ModelFileError, match="was not trained on"):
        wekapet.load(path, train=moved, target="answer")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("{yes,no,maybe}", "{maybe,no,yes}", "'answer' is in the order 'yes'"),
        ("{yes,no,maybe}", "{yes,no,maybe,never}", "'answer' has 3 labels"),
        ("@attribute n1 ", "@attribute other ", "column 3 is 'n1'"),
        ("@attribute c0 {w,b}", "@attribute c0 string", "'c0' is nominal"),
    ],
)
def test_another_training_file_is_refused(weka, tmp_path, old, new, message):
    data = training_file(tmp_path / "d.arff")
    path, _ = saved_bare(weka, "trees.J48", data)
    (other := tmp_path / "other.arff").write_text(data.read_text().replace(old, new))
    done = cli("predict", path, data, "--train", other)
    assert done.exit_code == 2 and message in done.stderr and "without --train" in done.stderr
    with pytest.raises(wekapet.ModelFileError, match=r"its class is 'answer'.*with target="):
        wekapet.load(path, train=data, target="c2")


def test_a_spreadsheet_serves_unless_its_labels_order_matters(weka, tmp_path):
    data, sheet = training_file(tmp_path / "d.arff"), tmp_path / "d.csv"
    X, y = wekapet.read_data(data, target="answer")
    pd.concat([X.iloc[:, :1], y, X.iloc[:, 1:]], axis=1).to_csv(sheet, index=False)
    path, expected = saved_bare(weka, "trees.J48", data)
    assert answers(wekapet.load(path, train=sheet), data) == expected
    path, _ = saved_bare(weka, "rules.OneR", data)
    with pytest.raises(wekapet.ModelFileError, match="does not declare the order"):
        wekapet.load(path, train=sheet)
    bread = INPUTS / "bread.csv"
    found = predicted(INPUTS / "bread-bare.model", bread, "--train", bread)
    assert found["predicted"][0] == 275.12126866268045


def test_a_header_without_rows_is_enough(weka, tmp_path):
    data, header = training_file(tmp_path / "d.arff"), tmp_path / "header.arff"
    header.write_text(data.read_text().partition("@data")[0] + "@data\n")
    path, expected = saved_bare(weka, "rules.OneR", data)
    assert answers(wekapet.load(path, train=header), data) == expected
    kiln = [INPUTS / name for name in ("kiln-bare.model", "kiln.arff", "kiln-header.arff")]
    assert predicted(*kiln[:2], "--train", kiln[2])["p_sound"][0] == 0.8461538461538461


def test_the_words_of_a_filter_are_not_the_models_columns():
    path, words = INPUTS / "notes-bare.model", INPUTS / "notes-words.arff"
    done = cli("evaluate", path, words, "--train", words)
    assert done.exit_code == 2 and "its columns are 'text', 'topic'" in done.stderr
    X, y = wekapet.read_data(INPUTS / "notes.arff")
    assert (wekapet.load(path).predict(X) == y).sum() == 36


def test_a_header_may_come_first_or_share_a_list(weka, tmp_path):
    data, java = training_file(tmp_path / "d.arff"), weka.jpype.JClass
    for wrap in (
        lambda model, header: [header, model],
        lambda *both: [java("java.util.Vector")(java("java.util.List").of(*both))],
        lambda *both: [java("java.lang.Object")[:](both[::-1])],
    ):
        path, expected = saved_bare(weka, "rules.OneR", data, wrap)
        assert answers(wekapet.load(path), data) == expected
