"""A study of the last release that had M5's fault opens, says so, and is mended by resuming."""

import shutil

import pandas as pd
import pytest

import wekapet
from tests.support import INPUTS, SAMPLES, cli
from wekapet.migrations.m5_folds import _may_be_struck

FILTERED = (
    'FilteredClassifier -F "weka.filters.unsupervised.attribute.{}" -W weka.classifiers.trees.M5P'
)
MODELS = {
    "M5P": "M5P",
    "product": FILTERED.format("AddExpression -E a1*a2"),
    "scaled": FILTERED.format("Standardize"),
    "line": "LinearRegression",
}
DOUBTFUL = {("first", "M5P"), ("first", "product"), ("first", "scaled"), ("last", "product")}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES / "m5-fault" / "study", tmp_path / "study")


def run(models, out=None):
    data = {
        "first": wekapet.read_data(INPUTS / "target-first.csv", target="price"),
        "last": wekapet.read_data(INPUTS / "product.csv"),
    }
    return wekapet.compare(data, {name: MODELS[name] for name in models}, cv=2, out=out)


def doubtful(folder):
    with pytest.warns(wekapet.WekapetWarning, match="may be wrong"):
        results = wekapet.Results(folder)
    assert "may be wrong" in repr(results) and "may_be_wrong" not in results.metrics
    remarks = results.remarks[results.remarks["text"].str.contains("may be wrong")]
    marked = results.scores.query("may_be_wrong")
    pairs = set(zip(marked["dataset"], marked["model"], strict=True))
    assert pairs == set(zip(remarks["dataset"], remarks["model"], strict=True))
    return pairs


def test_it_says_so_wherever_it_shows_them(folder, tmp_path):
    assert doubtful(folder) == DOUBTFUL
    assert "may be wrong" not in repr(wekapet.Results(folder, models="line"))
    assert "may be wrong" in " ".join(cli("study", "list", folder).stdout.split())
    assert cli("report", folder, "--format", "latex").exit_code == 0
    for name in ("report.tex", "tables/rmse.tex", "tables/rmse-ranking.tex"):
        assert "may be wrong" in (folder / name).read_text()
    assert pd.read_csv(folder / "scores.csv")["may_be_wrong"].sum() == 8
    assert "may be wrong" in cli("study", "export", folder, "--out", tmp_path / "r.arff").stderr
    cli("study", "import", tmp_path / "again", tmp_path / "r.arff")
    assert doubtful(tmp_path / "again") == DOUBTFUL


def test_resuming_recomputes_those_folds_and_no_others(folder):
    times = pd.read_csv(folder / "fits.csv").set_index(["dataset", "model"])["fit_seconds"]
    assert run(["M5P"], folder).means().at["first", "M5P"] < 0.11
    assert doubtful(folder) == DOUBTFUL - {("first", "M5P")}
    run(MODELS, folder)
    results = wekapet.Results(folder)
    pd.testing.assert_frame_equal(results.scores, run(MODELS).scores)
    is_new = (results.fits["fit_seconds"] - times.to_numpy()).abs() > 1e-12
    assert set(times.index[is_new]) == DOUBTFUL


def test_a_merge_prefers_the_sound_folds(folder, tmp_path):
    run(["M5P"], tmp_path / "new")
    assert cli("study", "merge", folder, tmp_path / "new").exit_code == 0
    assert doubtful(folder) == DOUBTFUL - {("first", "M5P")}


@pytest.mark.parametrize(
    ("definition", "class_index", "expected"),
    [
        ("TunedRegressor(cv=3, grid={'-M': [4, 8]}, metric='log_loss', model='M5P')", 0, True),
        ("weka.classifiers.meta.Bagging -W M5Rules on Weka 3.9.3 (jar 002e)", 1, True),
        ("weka.classifiers.meta.ClassificationViaRegression on Weka 3.9.3 (jar 002e)", 0, True),
        ("weka.classifiers.meta.ClassificationViaRegression -W REPTree", 0, False),
        ("weka.classifiers.rules.M5Rules -N -R -M 4.0", 0, False),
        ("[WekaFilter(classname='AddExpression -E a1*a2'), weka.classifiers.trees.M5P]", 3, True),
        (FILTERED.format("Remove -V -R 4,1,2"), 3, True),
        (FILTERED.format("Remove -R 1"), 3, False),
    ],
)
def test_which_definitions_are_doubted(definition, class_index, expected):
    assert _may_be_struck(definition, {"class_index": class_index, "columns": 3}) == expected
