"""Times, sizes and chosen parameters."""

import time

import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import cli, mixed, saved
from wekapet.data import inputs
from wekapet.study.running.timing import TimedTraining, borrowed_seconds


@pytest.mark.parametrize("stock", [False, True])
def test_sizes_are_wekas_on_the_fast_paths_too(weka, tmp_path, stock):
    path = saved(tmp_path)
    commands = {"C4.5": "trees.J48", "C4.5-M": "trees.J48", "NBTree": "trees.NBTree"}
    fits = wekapet.compare(path, list(commands), cv=2, stock=stock).fits.set_index(
        ["model", "fold"]
    )
    for fold, (train, _) in enumerate(weka.folds_of(weka.read_arff(path.read_text()), 2, 1), 1):
        for name, command in commands.items():
            model = weka.classifier(f"weka.classifiers.{command}")
            model.buildClassifier(train)
            found = fits.loc[(name, fold), ["tree_size", "leaves"]].tolist()
            assert found == [model.getMeasure(f"measure{one}") for one in ("TreeSize", "NumLeaves")]
    assert fits.groupby("model", sort=False)["shared"].all().tolist()[:2] == [False, True]
    assert set(fits.loc[["C4.5", "C4.5-M"], "fast_path"]) == {"" if stock else "J48"}


def test_a_shared_step_counts_once_for_each_model_that_uses_it(monkeypatch):
    clock = [0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    training = TimedTraining(inputs.dataset_of(*mixed(rows=5)), None, "stock", [])

    def work(seconds):
        clock[0] += seconds

    def grow():
        return training.shared("grow", lambda: work(5))

    def export():
        return training.shared("export", lambda: (grow(), work(2)))

    borrowed = []
    for steps in ([export, grow], [grow], [grow, export, export]):
        model = training.next_model()
        for step in steps:
            step()
        borrowed.append(borrowed_seconds(model))
    assert borrowed == [0, 5, 7]


def test_times_are_metrics_with_a_note_and_a_file_of_their_own(tmp_path):
    flags = ["--folds", 2, "--repeats", 1, "--metric", "fit_seconds", "--metric", "measureNumRules"]
    done = cli("compare", saved(tmp_path), "-m", "C4.5", "-m", "C4.5-L", *flags, "--out", tmp_path)
    assert "fast path, and not in Weka's own time: C4.5, C4.5-L" in done.stdout
    assert "made once for several: C4.5-L" in done.stdout and "Rules per fold" in done.stdout
    assert (pd.read_csv(tmp_path / "fits.csv")["fit_seconds"] > 0).all()
    assert "seconds" not in (tmp_path / "scores.csv").read_text()


def test_another_measure_is_checked_before_the_run():
    results = wekapet.compare(mixed(), "BayesNet", cv=2, metrics="measureBayesScore")
    assert results.means("measureBayesScore").iloc[0, 0] < 0
    with pytest.raises(wekapet.StudyError, match="Did you mean 'measureBayesScore'"):
        wekapet.compare(mixed(), "BayesNet", metrics="measureBayesScor", progress=pytest.fail)


def test_what_a_search_chose_in_each_fold_is_kept(weka, tmp_path):
    X, y = mixed(nominal=0, missing=0)
    wekapet.write_data(path := tmp_path / "d.arff", X, y)
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 3, None]}, cv=2)
    command = 'weka.classifiers.meta.CVParameterSelection -P "M 2 20 3" -X 2 -W trees.J48'
    wekapet.compare(path, {"grid": search, "weka": command}, cv=3, out=tmp_path / "s")
    fits = wekapet.Results(tmp_path / "s").fits.set_index(["model", "fold"])
    in_weka = weka.folds_of(weka.read_arff(path.read_text()), 3, 1)
    for fold, (train, _) in enumerate(wekapet.WekaKFold(3).split(X, y), 1):
        best = search.fit(X.iloc[train], y[train].astype(str)).best_estimator_
        own = fits.loc["grid", fold]
        assert (own["chosen_max_depth"], own["leaves"]) == (
            best.max_depth or "None",
            best.get_n_leaves(),
        )
        model = weka.classifier(command)
        model.buildClassifier(in_weka[fold - 1][0])
        options = list(map(str, model.getBestClassifierOptions()))
        assert fits.loc[("weka", fold), "chosen_-M"] == float(options[options.index("-M") + 1])
