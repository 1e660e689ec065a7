"""evaluate and compare share their metrics, designs and predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import cli, mixed, saved, succeeds


def mean_shortfall(y, probabilities):
    return np.mean(1 - probabilities[np.arange(len(y)), y])


@pytest.mark.parametrize("name", ["mae", "rae", "macro_f1"])
def test_the_name_of_a_users_metric_changes_nothing(name):
    def tested(called):
        metric = wekapet.Metric(called, mean_shortfall, higher_is_better=False)
        split = wekapet.WekaSplit(66, 1)
        return wekapet.compare(mixed(), ["C4.4", "NB"], cv=split, metrics=metric).tests(called)

    pd.testing.assert_frame_equal(tested(name), tested("mine"))


def test_a_metric_declared_in_one_place_appears_everywhere():
    succeeds("""
        import wekapet
        from scipy import stats
        from wekapet.metrics.catalog import declare

        @declare(99, "doubt", "Doubt", higher_is_better=False, per_row=lambda x: 1 - x.confidence)
        def doubt(forecasts) -> float:
            return forecasts.mean(1 - forecasts.confidence)

        data, models = wekapet.make_data("tree", rows=60)[:2], ["NB", "C4.4"]
        assert "Doubt" in repr(wekapet.evaluate("NB", data, metrics="doubt", bootstrap=0))
        from sklearn.model_selection import LeaveOneOut
        for cv in (3, LeaveOneOut(), wekapet.WekaSplit(66, 1)):
            results = wekapet.compare(data, models, cv=cv)
            p = results.tests("doubt")["p"].item()
            assert 0 <= p <= 1
        rows = [results.predictions(results.datasets[0], one).filter(like="p_") for one in models]
        assert abs(p / stats.ttest_rel(*(one.max(axis=1) for one in rows)).pvalue - 1) < 1e-9
    """)


def test_a_study_has_the_experimenters_errors_of_probabilities(weka, tmp_path):
    path, command = saved(tmp_path), "weka.classifiers.trees.J48"
    theirs = pd.DataFrame(weka.run(weka.read_arff(path.read_text()), command, folds=3))
    ours = wekapet.compare(path, [command], cv=wekapet.WekaKFold(3, 1)).scores
    names = ["mae", "rae", "rrse"]
    np.testing.assert_allclose(ours[names], theirs[names], 1e-12)


def test_ece_is_another_name_for_the_calibration_error():
    results = wekapet.compare(mixed(), ["NB"], cv=3)
    pd.testing.assert_frame_equal(results.means("ece"), results.means("calibration_error"))


@pytest.mark.parametrize(
    "design",
    [
        {"cv": wekapet.WekaSplit(66, 1)},
        {"cv": wekapet.WekaKFold(4, 1), "groups": np.arange(150) // 5},
        {"cv": wekapet.WekaKFold(3, 1), "preprocess": "per-fold"},
    ],
    ids=["split", "groups", "preprocess"],
)
def test_evaluate_predicts_each_row_as_compare_does(design):
    metric = wekapet.Metric("shortfall", mean_shortfall, higher_is_better=False)
    found = wekapet.evaluate("NB", mixed(), metrics=[metric], bootstrap=30, **design)
    results = wekapet.compare({"rows": mixed()}, ["NB"], **design)
    expected = results.predictions("rows", "NB").sort_values("row", ignore_index=True)
    pd.testing.assert_frame_equal(found.predictions[expected.columns], expected, check_dtype=False)
    shortfall = mean_shortfall(expected["actual"].cat.codes, expected.filter(like="p_").to_numpy())
    assert found.shortfall == pytest.approx(shortfall, abs=1e-12)
    assert found.intervals["shortfall"][0] < shortfall < found.intervals["shortfall"][1]


def test_the_rows_that_were_wrong_can_be_listed():
    X, y = mixed(missing=0, nominal=0)
    folds = wekapet.WekaKFold(5, 1)
    found = wekapet.evaluate(GaussianNB(), X, y, cv=folds, bootstrap=0)
    expected = cross_val_predict(GaussianNB(), X, y.astype(str), cv=list(folds.split(X, y)))
    wrong = found.predictions.query("predicted != actual")["row"]
    assert list(wrong) == list(np.flatnonzero(expected != y))
    assert found.accuracy == pytest.approx(reference.accuracy_score(y, expected))


def test_written_predictions_count_rows_without_a_class_too(tmp_path):
    X, y = mixed()
    y.iloc[[0, 7]] = np.nan
    wekapet.write_data(data := tmp_path / "data.arff", X, y)
    command = ["evaluate", "-m", "NB", data, "--bootstrap", 0, "--predictions", tmp_path / "p.csv"]
    assert cli(*command).exit_code == 0
    written = pd.read_csv(tmp_path / "p.csv")
    assert list(written["actual"]) == list(y.iloc[written["row"]]) == list(y.dropna())
    assert "--overwrite" in cli(*command).stderr


def test_compare_takes_a_seed_and_can_show_no_progress(tmp_path, capsys):
    path = saved(tmp_path)
    cli(
        "compare",
        path,
        "-m",
        "NB",
        "--folds",
        3,
        "--repeats",
        1,
        "--seed",
        7,
        "--out",
        tmp_path / "study",
    )
    ours = wekapet.compare(path, ["NB"], cv=3, seed=7, progress=False)
    pd.testing.assert_frame_equal(ours.scores, wekapet.Results(tmp_path / "study").scores)
    assert capsys.readouterr().err == ""


def test_an_error_names_the_parameter_in_python_and_the_flag_on_the_command_line(tmp_path):
    path = saved(tmp_path)
    with pytest.raises(wekapet.WekapetError, match="n_splits") as raised:
        wekapet.compare(path, ["NB"], cv=wekapet.WekaKFold(200))
    assert "--" not in str(raised.value)
    assert "--folds" in cli("compare", path, "-m", "NB", "--folds", 200).stderr


def test_the_manifest_tells_this_release_from_the_last():
    version = wekapet.compare(mixed(), ["NB"], cv=2).manifest["versions"]["wekapet"]
    assert version == wekapet.__version__ != "0.1.0"
