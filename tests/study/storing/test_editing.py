"""wekapet study list, drop, rename and merge, and predictions made elsewhere."""

import contextlib
import errno
import json
import shutil
import sqlite3

import pytest

import wekapet
from tests.study.problems import numeric_problem
from tests.support import SAMPLES, cli, mixed, saved_with_class_at
from wekapet.report import writing
from wekapet.study.storing import store

DATA = {"a": mixed(rows=40), "b": mixed(rows=40, seed=1)}
V1_DATA = SAMPLES / "model-v1" / "data.arff"


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """Drawing it takes most of an edit's time."""
    monkeypatch.setattr(writing, "report_files", lambda *arguments: {})


def made(folder, data=DATA, models=("NB", "C4.4"), **how):
    wekapet.compare(data, models, **{"cv": 3, "out": folder, **how})
    return folder


def done_at_first(folder, data, models, **how):
    counts = []
    made(folder, data, models, progress=lambda *now: counts.append(now), **how)
    return counts[0]


def test_list_drop_and_rename(tmp_path):
    before = wekapet.Results(made(tmp_path, train_sizes=[50, 100]))
    assert "weka.classifiers.bayes.NaiveBayes" in cli("study", "list", tmp_path).stdout
    assert cli("study", "drop", tmp_path, "c4.4", "a").exit_code == 0
    assert cli("study", "rename", tmp_path, "NB", "Bayes").exit_code == 0
    assert cli("study", "rename", tmp_path, "b", "second").exit_code == 0
    after = wekapet.Results(tmp_path)
    assert (after.models, after.datasets) == (["Bayes"], ["second @50%", "second"])
    kept = before.select("NB", "b")
    assert after.scores.iloc[:, 2:].equals(kept.scores.iloc[:, 2:])
    assert after.fits["fit_seconds"].equals(kept.fits["fit_seconds"])
    assert "C4.4" not in (tmp_path / "scores.csv").read_text()
    # The name is free for another definition, and what was renamed resumes.
    models = {"Bayes": "NB", "C4.4": "ZeroR"}
    assert done_at_first(tmp_path, {"second": DATA["b"]}, models) == (3, 6)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["drop", "BN"], "no model or data set 'BN'"),
        (["drop", "NB", "C4.4"], "leave nothing"),
        (["drop", "NB", "c"], "no model or data set 'c'"),
        (["rename", "NB", "C4.4"], "already has 'C4.4'"),
        (["rename", "a", " "], "cannot be a name"),
    ],
)
def test_a_refused_edit_changes_nothing(tmp_path, words, message):
    before = (made(tmp_path) / "study.sqlite").read_bytes()
    done = cli("study", words[0], tmp_path, *words[1:])
    assert done.exit_code == 2 and message in done.stderr
    assert (tmp_path / "study.sqlite").read_bytes() == before


def test_an_edit_takes_the_lock_and_is_whole_or_nothing(tmp_path, monkeypatch):
    before = wekapet.Results(made(tmp_path)).scores
    with contextlib.closing(store.Store(tmp_path)):
        assert "Another run is using" in cli("study", "drop", tmp_path, "NB").stderr

    def full(*arguments):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(store, "_insert_result", full)
    assert cli("study", "drop", tmp_path, "NB").exit_code == 1
    assert wekapet.Results(tmp_path).scores.equals(before)


def test_a_file_system_without_locks_gives_a_warning(tmp_path, monkeypatch):
    def unsupported(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", unsupported)
    with pytest.warns(wekapet.WekapetWarning, match="has no locks"):
        assert wekapet.Results(made(tmp_path)).failures.empty


def test_merged_parts_are_the_whole(tmp_path):
    parts = [
        made(tmp_path / "1", {"a": DATA["a"]}),
        made(tmp_path / "2", {"b": DATA["b"]}, ["NB"]),
        made(tmp_path / "3", DATA, ["C4.4"]),
    ]
    assert cli("study", "merge", tmp_path / "new", *parts).exit_code == 0
    whole = wekapet.compare(DATA, ["NB", "C4.4"], cv=3)
    assert wekapet.Results(tmp_path / "new").scores.equals(whole.scores)


def own_code(power):
    names = {"__name__": "mine"}
    exec(
        "from sklearn.dummy import DummyClassifier\n"
        "class Mine(DummyClassifier):\n"
        f"    def predict_proba(self, X): return super().predict_proba(X) ** {power}",
        names,
    )
    return {"mine": wekapet.WithDataFrame(names["Mine"]())}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"data": {"a": DATA["b"]}}, "other data for 'a'"),
        ({"cv": wekapet.WekaKFold(3, seed=2)}, "seeds"),
        ({"models": {"NB": "ZeroR"}}, "in which 'NB' is"),
        ({"models": own_code(1.0)}, "ran other code"),
        ({"data": {"c": numeric_problem()}, "models": ["M5P"]}, "regression"),
    ],
)
def test_merging_refuses_what_differs_under_one_name(tmp_path, other, message):
    first = made(tmp_path / "1", models={"NB": "NB", **own_code(1)})
    done = cli("study", "merge", tmp_path / "new", first, made(tmp_path / "2", **other))
    assert done.exit_code == 2 and message in done.stderr and not (tmp_path / "new").exists()


def version_1(folder):
    shutil.copytree(SAMPLES / "study-v1", folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    cv = wekapet.WekaKFold(manifest["settings"]["folds"], manifest["settings"]["repeats"])
    return folder, next(iter(manifest["datasets"])), cv


@pytest.mark.parametrize("into_the_old", [True, False])
def test_a_folder_of_version_1_merges_and_then_resumes(tmp_path, into_the_old):
    old, name, cv = version_1(tmp_path / "old")
    before = wekapet.Results(old)
    new = made(tmp_path / "new", {name: V1_DATA}, ["ZeroR"], cv=cv)
    target, other = (old, new) if into_the_old else (new, old)
    assert cli("study", "merge", target, other).exit_code == 0
    after = wekapet.Results(target, models=before.models, datasets=before.datasets)
    assert after.scores.equals(before.scores)
    done, due = done_at_first(target, {name: V1_DATA}, ["SVM", "ZeroR"], cv=cv)
    assert done == due


@pytest.mark.parametrize("shape", [{"position": 0}, {"position": 5, "unlabelled": [3]}])
@pytest.mark.filterwarnings("ignore:.*without a class")
def test_version_1_never_mixes_with_results_that_it_got_otherwise(tmp_path, shape):
    old, name, cv = version_1(tmp_path / "old")
    path = saved_with_class_at(tmp_path / "d.arff", rows=40, **shape)
    (tmp_path / "s.toml").write_text(
        f'models = ["NB"]\ndata."{name}" = "{path.name}"\nreading.target = "answer"\n'
        f"design = {{ folds = {cv.n_splits}, repeats = {cv.n_repeats} }}\nreport.formats = []"
    )
    assert cli("run", tmp_path / "s.toml").exit_code == 0
    for folders in ((old, tmp_path / "s"), (tmp_path / "s", old)):
        assert "an earlier wekapet" in cli("study", "merge", *folders).stderr


def test_a_kits_predictions_become_one_more_model(tmp_path):
    folder = made(tmp_path / "s", models=["NB"])
    wekapet.export_folds(DATA["b"], tmp_path / "kit", ["C4.4"], cv=3)
    file = tmp_path / "kit" / "models" / "C4.4" / "probabilities.csv"
    assert "with --dataset" in cli("study", "import", folder, file).stderr
    assert "not tested there" in cli("study", "import", folder, file, "--dataset", "a").stderr
    assert cli("study", "import", folder, file, "--dataset", "b").exit_code == 0
    expected = wekapet.compare({"b": DATA["b"]}, ["NB", "C4.4"], cv=3)
    assert wekapet.Results(folder, datasets="b").scores.equals(expected.scores)
    assert "already has" in cli("study", "import", folder, file, "--dataset", "b").stderr


def test_predictions_as_r_writes_them_and_with_rows_missing(tmp_path):
    folder, file = made(tmp_path / "s", numeric_problem(), ["M5P"]), tmp_path / "rpart.csv"
    table = wekapet.Results(folder).predictions("data", "M5P")
    table[:-1].to_csv(file)
    assert "has no prediction" in cli("study", "import", folder, file).stderr
    table.sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(file, sep=";", decimal=",")
    assert cli("study", "import", folder, file).exit_code == 0
    means = wekapet.Results(folder).means()
    assert means["rpart"].equals(means["M5P"])
