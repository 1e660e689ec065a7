"""Weka's numbers wherever the class is, with unlabelled rows, and with rows left unclassified."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import wekapet
from tests.support import SAMPLES, cli, mixed, saved_with_class_at
from wekapet.data import declared
from wekapet.data.inputs import dataset_of

REMOVE = '-F "weka.filters.unsupervised.attribute.Remove -R {}"'
TREES = "weka.classifiers.trees"
FOREST = f"{TREES}.RandomForest -I 5"
FILTERED = f"weka.classifiers.meta.FilteredClassifier {REMOVE.format('2,4')} -W {TREES}.J48 -- -A"
COMMANDS = [f"{TREES}.J48 -A", "weka.classifiers.bayes.NaiveBayes", FOREST, FILTERED]
COMMANDS += ["weka.classifiers.lazy.IBk -K 3", f"weka.classifiers.meta.Bagging -I 3 -W {TREES}.J48"]
# Two nearest-value rules that each give some class a zero, and at times not the same class.
VETOES = (
    f'weka.classifiers.meta.Vote -R PROD -B "weka.classifiers.rules.OneR" -B "{TREES}.RandomTree"'
)

pytestmark = pytest.mark.filterwarnings("ignore:.*without a class")


def assert_same_scores(ours, theirs):
    theirs = pd.DataFrame(theirs)
    for name in ("accuracy", "rmse", "n_train", "unclassified"):
        np.testing.assert_allclose(ours[name], theirs[name], 0, 1e-9, err_msg=name)
    finite = np.isfinite(ours["cll"].to_numpy())
    np.testing.assert_allclose(ours["cll"][finite], theirs["cll"][finite], 0, 1e-9)


@pytest.mark.parametrize("unlabelled", [(), (0, 7, 8, 90)], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize("position", [0, 2, 5])
def test_fold_scores_equal_the_experimenters(weka, tmp_path, position, unlabelled):
    path = saved_with_class_at(tmp_path / "d.arff", position, unlabelled)
    models = [word for command in COMMANDS for word in ("-m", command)]
    done = cli(
        "compare", path, "--target", "answer", *models, "--folds", 4, "--repeats", 2,
        "--metric", "accuracy", "--out", tmp_path / "s",
    )  # fmt: skip
    assert done.exit_code == 0, done.stderr
    scores = wekapet.Results(tmp_path / "s").scores
    table = weka.read_arff(path.read_text(), "answer")
    for command in COMMANDS:
        assert_same_scores(scores[scores["model"] == command], weka.run(table, command, 4, 2))
    in_python = wekapet.compare(
        {"d": wekapet.read_data(path, target="answer")}, COMMANDS, cv=wekapet.WekaKFold(4, 2)
    )
    assert in_python.scores.equals(scores)


@pytest.mark.parametrize("position", [0, 2])
@pytest.mark.parametrize("command", [FOREST, FILTERED])
def test_the_position_reaches_fit_and_the_exported_model(weka, tmp_path, command, position):
    path = saved_with_class_at(tmp_path / "d.arff", position, (3,))
    X, y = wekapet.read_data(path, target="answer")
    table = weka.read_arff(path.read_text(), "answer")
    model = wekapet.make_model(command).fit(X, y)
    expected = weka.distributions(command, table, table)
    assert model.predict_distribution(X).to_numpy().tolist() == expected
    wekapet.save(model, tmp_path / "m")
    assert wekapet.load(tmp_path / "m").predict_distribution(X).to_numpy().tolist() == expected
    model.export_weka(tmp_path / "m.model")
    exported = wekapet.load(tmp_path / "m.model")
    assert exported.predict_distribution(X).to_numpy().tolist() == expected
    assert wekapet.to_instances(X, y, model=exported).class_index == position
    # The filter leaves a column unread, so its labels are withheld and Weka sees no header.
    if command == FOREST:
        helper = weka.jpype.JClass("weka.core.SerializationHelper")
        assert helper.readAll(str(tmp_path / "m.model"))[1].equalHeaders(table)
    assert wekapet.to_instances(X, y).class_index == position


def test_the_position_survives_scikit_learn_and_dropped_columns(weka, tmp_path):
    path = saved_with_class_at(tmp_path / "d.arff", 2)
    X, y = wekapet.read_data(path, target="answer")
    found = cross_val_score(wekapet.make_model(FILTERED), X, y, cv=wekapet.WekaKFold(3))
    theirs = weka.run(weka.read_arff(path.read_text(), "answer"), FILTERED, 3)
    np.testing.assert_allclose(found, [fold["accuracy"] for fold in theirs], 0, 1e-12)
    assert wekapet.to_instances(X.drop(columns="n0"), y).class_index == 1
    assert wekapet.to_instances(X, list(y)).class_index == 2
    assert wekapet.to_instances(X.drop(columns="c0"), X["c0"]).class_index == 4
    assert make_pipeline(wekapet.WekaFilter(), wekapet.J48()).fit(X, y)[-1].schema_.class_index == 2


@pytest.mark.parametrize("name", ["C4.4-M", "PET-Auto", "C4.5", "CART"])
def test_a_tree_names_the_right_columns_wherever_the_class_is(tmp_path, name):
    trees = []
    for position in (0, 2, 5):
        path = saved_with_class_at(tmp_path / f"{position}.arff", position, (4,))
        X, y = wekapet.read_data(path, target="answer")
        model = wekapet.make_model(name).fit(X, y)
        trees.append((wekapet.show(model, "json"), model.predict_proba(X).tolist()))
    assert trees[0] == trees[1] == trees[2]


@given(position=st.integers(0, 5), kept=st.sets(st.integers(0, 4), min_size=1))
def test_selecting_columns_keeps_the_order_of_the_rest(position, kept):
    X, y = mixed(rows=12)
    declared.mark_target(y, position, 5)
    data = dataset_of(X, y)
    wanted = {"answer", *(X.columns[at] for at in kept)}
    before = [column.name for column in data.schema.with_target if column.name in wanted]
    assert [column.name for column in data.select(sorted(kept)).schema.with_target] == before


def test_other_splitters_and_kits_test_the_rows_that_have_a_class(weka, tmp_path):
    path = saved_with_class_at(tmp_path / "d.arff", 5, (0, 1))
    X, y = wekapet.read_data(path)
    cv = StratifiedKFold(3)
    with_gaps, without = (wekapet.compare(one, "CART", cv=cv) for one in ((X, y), (X[2:], y[2:])))
    assert with_gaps.scores.equals(without.scores)
    listed = list(wekapet.WekaKFold(3).split(X, y))
    assert wekapet.compare((X, y), "NB", cv=listed).scores.equals(
        wekapet.compare((X, y), "NB", cv=3).scores
    )
    wekapet.export_folds(path, tmp_path / "kit", cv=np.int64(3))
    tested = pd.read_csv(tmp_path / "kit" / "folds.csv").query("role == 'test' and fold == 1")
    _, test = weka.folds_of(weka.read_arff(path.read_text()), 3, 1)[0]
    expected = [row.value(0) for row in test if not row.classIsMissing()]
    np.testing.assert_array_equal(X["n0"].iloc[tested["row"]], expected)


def test_a_fold_of_unlabelled_rows_alone_is_undefined():
    X, y = mixed(rows=12, classes=2)
    y.iloc[0] = np.nan
    results = wekapet.compare((X, y), ["NB", "C4.4-M"], cv=12)
    assert results.scores["cll"].isna().sum() == 2 and results.tests()["n"].tolist() == [11]


@pytest.mark.parametrize(
    ("change", "cause"), [("first", "moved the class of 'data'"), ("gap", "unlabelled rows")]
)
def test_an_older_folder_never_mixes_with_the_corrections(tmp_path, change, cause):
    """These tables gave the last release the fingerprint that the folder holds."""
    folder = shutil.copytree(SAMPLES / "study-v1", tmp_path / "s")
    X, y = wekapet.read_data(SAMPLES / "model-v1" / "data.arff")
    if change == "first":
        declared.mark_target(y, 0, X.shape[1])
    else:
        X, y = X.reindex(range(len(X) + 1)), y.reindex(range(len(y) + 1))
    before = (folder / "study.sqlite").read_bytes()
    with pytest.raises(wekapet.StudyError, match=cause):
        wekapet.compare({"data": (X, y)}, "SVM", cv=wekapet.WekaKFold(2, 2), out=folder)
    assert (folder / "study.sqlite").read_bytes() == before


def test_an_older_folder_keeps_its_columns_in_their_places():
    old = pd.read_csv(SAMPLES / "study-v1" / "scores.csv")
    new = wekapet.Results(SAMPLES / "study-v1").scores
    pd.testing.assert_frame_equal(new.iloc[:, : old.shape[1]], old, rtol=0, atol=1e-12)


def test_a_declared_numeric_target_stays_numeric(weka, tmp_path):
    X, _ = mixed(rows=60)
    wekapet.write_data(tmp_path / "d.arff", X.assign(price=np.arange(60) % 7 * 100 + 500))
    X, y = wekapet.read_data(tmp_path / "d.arff")
    table = weka.read_arff((tmp_path / "d.arff").read_text())
    table.randomize(weka.jpype.JClass("java.util.Random")(1))
    _, test = next(wekapet.WekaKFold(3).split(X, y))
    assert y[test].tolist() == [row.classValue() for row in table.testCV(3, 0)]
    wekapet.write_data(tmp_path / "part.arff", X[:20], y[:20])
    assert "@attribute price numeric" in (tmp_path / "part.arff").read_text()
    assert wekapet.to_instances(X, y).class_attribute.is_numeric
    with pytest.raises(wekapet.WekapetError, match="numeric"):
        wekapet.compare((X, y), "C4.4-M", cv=2)
    for own in ((y > 700) * 1.0, (y > 700).astype(float).to_numpy()):
        assert wekapet.J48().fit(X, own).classes_.tolist() == [0.0, 1.0]
        assert wekapet.to_instances(X, own).class_attribute.is_nominal


def test_unclassified_rows_are_scored_as_weka_does_and_counted(weka, tmp_path):
    path = saved_with_class_at(tmp_path / "d.arff", 5)
    theirs = weka.run(weka.read_arff(path.read_text()), VETOES, 3)
    count = int(sum(fold["unclassified"] for fold in theirs))
    with pytest.warns(wekapet.WekapetWarning, match=f"left {count} test rows of d unclassified"):
        results = wekapet.compare(path, {"veto": VETOES}, cv=3)
    assert_same_scores(results.scores, theirs)
    done = cli("compare", path, "-m", VETOES, "--folds", 3, "--repeats", 1)
    assert done.exit_code == 0 and f"{count} of 150" in done.stdout
    X, y = wekapet.read_data(path)
    model = wekapet.make_model(VETOES).fit(X[:100], y[:100])
    unclassified = model.predict_distribution(X).max(axis=1) <= 0
    with pytest.warns(wekapet.WekapetWarning, match=f"{unclassified.sum()} rows unclassified"):
        assert (model.predict_proba(X)[unclassified] == 1 / 3).all()
    wekapet.save(model, tmp_path / "m")
    lines = cli("predict", tmp_path / "m", path).stdout.splitlines()[1:]
    assert [line.startswith(",") for line in lines] == unclassified.tolist()


def test_weights_that_sum_to_one_are_refused_everywhere(tmp_path):
    X, y = mixed()
    weights = np.full(len(X), 1 / len(X))
    with pytest.raises(wekapet.DataError, match="sum to less than 2"):
        wekapet.compare((X, y, weights), "C4.5", cv=2)
    wekapet.write_data(tmp_path / "d.arff", X, y, sample_weight=weights)
    done = cli("fit", tmp_path / "d.arff", "-m", "C4.5", "--out", tmp_path / "m")
    assert "sum to less than 2" in done.stderr


def test_text_columns_count_in_a_study(tmp_path):
    words = [f"{'fine' if at % 2 else 'poor'} item{at}" for at in range(40)]
    X, y = pd.DataFrame({"review": words}), ["no", "yes"] * 20
    options = "-F weka.filters.unsupervised.attribute.StringToWordVector"
    models = {
        "text": wekapet.WekaClassifier("FilteredClassifier", options, text_columns=["review"]),
        "labels": wekapet.J48(),
    }
    results = wekapet.compare((X, y), models, cv=4, out=tmp_path)
    assert results.means("accuracy").iloc[0].tolist() == [1.0, 0.5]
    assert (
        "review"
        in json.loads((tmp_path / "manifest.json").read_text())["models"]["text"]["definition"]
    )


def test_a_sparse_matrix_reaches_weka_as_sparse_rows(weka):
    X = sparse.random(60, 8, 0.3, format="csr", random_state=0)
    y = np.arange(60) % 3
    rows = wekapet.to_instances(X, y).jobject
    assert "SparseInstance" in str(rows.instance(0).getClass())
    command = "weka.classifiers.bayes.NaiveBayesMultinomial"
    found = wekapet.make_model(command).fit(X, y).predict_proba(X)
    assert found.tolist() == weka.distributions(command, rows, rows)
    np.testing.assert_array_equal(
        wekapet.from_instances(wekapet.to_instances(X, y))[0], X.toarray()
    )
    with pytest.raises(wekapet.DataError, match="would have to be made dense"):
        wekapet.make_model("CART").fit(sparse.eye(30_000, format="csr"), np.arange(30_000) % 2)
