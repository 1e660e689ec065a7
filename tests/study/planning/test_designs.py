"""The designs besides k-fold, their tests, and regression."""

import itertools
import math
import sqlite3

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, KFold, LeaveOneOut

import wekapet
from tests.study.problems import numeric_problem
from tests.support import cli, mixed, saved
from wekapet import WekaSplit
from wekapet.data import inputs
from wekapet.data.held_out import with_groups
from wekapet.options.studies import DesignOptions
from wekapet.resampling.design import Design
from wekapet.resampling.grouped import GroupedFolds
from wekapet.resampling.splits import subsample_training_rows

MODELS = ["NB", "C4.4"]


def of_actual(results, model):
    table = results.predictions(results.datasets[0], model)
    return np.array([row[f"p_{row['actual']}"] for _, row in table.iterrows()])


def outcome(results, metric):
    return results.tests(metric).iloc[0]


@pytest.fixture(scope="module")
def one_split():
    return wekapet.compare(mixed(rows=200, classes=2), MODELS, cv=WekaSplit(50))


def test_one_split_gets_the_paired_t_test_over_its_rows(one_split):
    theirs = reference.ttest_rel(*(np.log(of_actual(one_split, name)) for name in MODELS[::-1]))
    cll, log_loss = outcome(one_split, "cll"), outcome(one_split, "log_loss")
    assert (cll.t, cll.p, -log_loss.t) == pytest.approx((theirs[0], theirs[1], theirs[0]))
    assert (-log_loss.high, -log_loss.low) == pytest.approx(tuple(theirs.confidence_interval()))
    assert cll.difference == pytest.approx(one_split.means().diff(axis=1).iloc[0, 1])


def test_accuracy_on_one_split_gets_mcnemars_exact_test(one_split):
    tables = (one_split.predictions("data", name) for name in MODELS)
    first, second = ((t["p_yes"] >= t["p_no"]) == (t["actual"] == "yes") for t in tables)
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    expected = reference.binomtest(only_first, only_first + only_second).pvalue
    assert only_first + only_second > 5
    assert outcome(one_split, "accuracy").p == pytest.approx(expected)


def test_auc_on_one_split_gets_the_jackknife_which_is_near_delongs_test(one_split):
    tables = [one_split.predictions("data", name) for name in MODELS]
    y, (a, b) = (tables[0]["actual"] == "yes").to_numpy(), (t["p_yes"].to_numpy() for t in tables)

    def gap(rows):
        return metrics.roc_auc_score(y[rows], b[rows]) - metrics.roc_auc_score(y[rows], a[rows])

    n = len(y)
    left_out = np.array([gap(np.arange(n) != row) for row in range(n)])
    error = math.sqrt((n - 1) * left_out.var())
    found = outcome(one_split, "auc")
    assert found.t == pytest.approx(gap(np.arange(n)) / error)
    wins = (np.sign(b[y, None] - b[~y]) - np.sign(a[y, None] - a[~y])) / 2
    delong = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert error == pytest.approx(math.sqrt(delong), rel=0.02)


def test_the_report_of_one_split_names_its_test(tmp_path):
    done = cli("compare", saved(tmp_path), "-m", "NB", "-m", "C4.4", "--split", 66, "--keep-order")
    assert "paired t-test over the test rows" in done.stdout and "lead over" in done.stdout
    assert "infinite or undefined" not in done.stdout and done.exit_code == 0


def test_one_split_of_groups_is_tested_over_the_groups():
    groups = np.arange(150) // 5
    cv = GroupShuffleSplit(1, test_size=0.5, random_state=0)
    results = wekapet.compare(mixed(), MODELS, cv=cv, groups=groups)
    own = groups[results.predictions("data", "NB")["row"]]
    sums = (pd.Series(np.log(of_actual(results, m))).groupby(own).sum() for m in MODELS[::-1])
    assert outcome(results, "cll").p == pytest.approx(reference.ttest_rel(*sums).pvalue)


def test_a_test_file_is_matched_by_name_and_shapes_nothing(tmp_path):
    (X, y), (later, answers) = mixed(missing=0), mixed(rows=40, seed=1, missing=0)
    wekapet.write_data(tmp_path / "train.arff", X, y)
    wekapet.write_data(tmp_path / "test.csv", later[later.columns[::-1]], answers)
    files = {"data": tmp_path / "train.arff", "test": tmp_path / "test.csv"}
    for preprocess, wrap in (("none", lambda model: model), ("paper", wekapet.Preprocessed)):
        results = wekapet.compare(models="NB", preprocess=preprocess, **files)
        expected = wrap(wekapet.NaiveBayes()).fit(X, y).predict_distribution(later)
        np.testing.assert_array_equal(results.predictions("train", "NB").iloc[:, 4:], expected)


def test_a_class_that_only_the_test_set_has_counts_against_the_model():
    train, (X, y) = mixed(classes=2), mixed(rows=30, seed=1)
    with pytest.warns(wekapet.WekapetWarning, match="Only the test set has the classes 'maybe'"):
        results = wekapet.compare(train, "NB", test=(X, y))
    assert results.scores["n_test"].tolist() == [30]
    assert results.means("accuracy").iloc[0, 0] <= (y != "maybe").mean()


@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(5, 30))
def test_no_group_is_on_both_sides_and_each_row_is_tested_once(seed, folds, count):
    groups = np.append(np.arange(count), np.random.default_rng(seed).zipf(1.5, 60 - count) % count)
    data = with_groups(inputs.dataset_of(*mixed(rows=60, seed=seed)), groups)
    splits = list(GroupedFolds(folds, 2, seed)._splits(data))
    for split in splits:
        assert len(split.test) and not set(groups[split.train]) & set(groups[split.test])
        assert sorted([*split.train, *split.test]) == list(range(60))
    assert sorted(np.concatenate([one.test for one in splits[:folds]])) == list(range(60))


def test_groups_from_a_column_which_no_model_sees(tmp_path):
    X, y = mixed()
    X.insert(0, "patient", [f"p{row // 6}" for row in range(150)])
    wekapet.write_data(tmp_path / "d.csv", X, y)
    flags = [
        "-m",
        "NB",
        "--groups",
        "Patient",
        "--folds",
        5,
        "--repeats",
        2,
        "--out",
        tmp_path / "s",
    ]
    assert cli("compare", tmp_path / "d.csv", *flags).exit_code == 0
    for results in (
        wekapet.Results(tmp_path / "s"),
        wekapet.compare({"d": (X, y)}, "NB", cv=GroupKFold(3), groups="patient"),
    ):
        table = results.predictions("d", "NB")
        assert table.groupby(["repeat", table["row"] // 6])["fold"].nunique().max() == 1
        assert results.manifest["datasets"]["d"]["columns"] == 5


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"cv": GroupKFold(3)}, "Give groups="),
        ({"cv": KFold(3), "groups": np.arange(150) % 7}, "a group on both sides"),
        ({"cv": WekaSplit(), "groups": np.arange(150) % 7}, "GroupShuffleSplit"),
        ({"groups": np.arange(150) % 7}, "7 groups cannot fill 10 folds"),
        ({"groups": [None, *range(149)]}, "missing in 1 row, first in row 1"),
        ({"groups": [1, 2]}, "150 rows and 2 groups"),
        ({"cv": 3, "test": mixed()}, "cv= does not go with test="),
        ({"test": (mixed()[0].iloc[:, 1:], mixed()[1])}, "lacks the columns 'n0'"),
        ({"train_sizes": [0.1, 0.5, 1]}, "percentages"),
        ({"cv": WekaSplit(0.66)}, "not a share"),
        ({"cv": WekaSplit(66, 3, shuffle=False)}, "1 when the order is kept"),
    ],
)
@pytest.mark.filterwarnings("ignore:The groups parameter")
def test_a_design_that_cannot_be_says_why(how, message):
    with pytest.raises(wekapet.WekapetError, match=message):
        wekapet.compare(mixed(), "NB", **how)


def test_flags_of_two_designs_are_refused():
    done = cli("compare", "synthetic:tree", "--split", 66, "--folds", 5)
    assert done.exit_code == 2 and "--folds does not go with --split" in done.stderr


def test_leave_one_out_pools_auc_and_corrects_its_test():
    results = wekapet.compare(mixed(rows=30, classes=2), MODELS, cv=LeaveOneOut())
    table = results.predictions("data", "NB")
    expected = metrics.roc_auc_score(table["actual"] == "yes", table["p_yes"])
    assert results.means("auc").iloc[0, 0] == pytest.approx(expected)
    jackknifed = []
    for model in MODELS[::-1]:
        rows = results.predictions("data", model)
        areas = [
            metrics.roc_auc_score(part["actual"] == "yes", part["p_yes"])
            for part in (rows, *(rows.drop(index=row) for row in rows.index))
        ]
        jackknifed.append((areas[0], np.array(areas[1:])))
    (one, without_one), (other, without_other) = jackknifed
    variance = 29 * np.var(without_one - without_other)
    # Nadeau and Bengio's correction, for 30 folds that test on 1 row and train on 29.
    t = (one - other) / math.sqrt(variance * (1 + 30 / 29))
    assert outcome(results, "auc").p == pytest.approx(2 * reference.t.sf(abs(t), 29))
    plain = reference.ttest_rel(*(np.log(of_actual(results, m)) for m in MODELS[::-1])).statistic
    corrected = plain * math.sqrt((1 / 30) / (1 / 30 + 1 / 29))
    assert outcome(results, "cll").t == pytest.approx(corrected)
    assert -outcome(results, "log_loss").t == pytest.approx(corrected)


def test_training_sizes_are_nested_and_stratified():
    X, y = mixed(rows=200)
    data = inputs.dataset_of(*(one.iloc[np.argsort(y.cat.codes)] for one in (X, y)))
    whole = Design(DesignOptions(split=90, keep_order=True), [], 1, 1).splits(data, "sorted")
    small, half = (subsample_training_rows(data, whole, percent)[0].train for percent in (10, 50))
    assert (len(small), len(half)) == (18, 90) and set(small) < set(half) < set(whole[0].train)
    shares = np.bincount(data.labels[whole[0].train].astype(int)) / 10
    assert np.abs(np.bincount(data.labels[small].astype(int)) - shares).max() < 1.5


def test_a_learning_curve_extends_a_study_and_counts_as_one_data_set(tmp_path):
    data, done = {"a": mixed(), "b": mixed(seed=1)}, []
    plain = wekapet.compare(data, MODELS, cv=3, out=tmp_path)
    curve = wekapet.compare(
        data, MODELS, cv=3, out=tmp_path, train_sizes=[20, 100], progress=lambda *x: done.append(x)
    )
    assert done[0] == (12, 24) and curve.datasets == ["a @20%", "a", "b @20%", "b"]
    sizes = curve.scores[["train_size", "n_train"]].drop_duplicates()
    assert sizes.to_numpy().tolist() == [[20, 20], [100, 100]]
    assert curve.ranking().equals(plain.ranking()) and curve.across().equals(plain.across())
    assert curve.win_tie_loss().equals(plain.win_tie_loss())
    line = wekapet.plots.learning_curves(curve, dataset="b").lines[0]
    assert list(line.get_ydata()) == list(curve.means().loc[["b @20%", "b"], "NB"])


def test_the_seed_is_the_first_repeats(tmp_path):
    flags = ["-m", "NB", "--folds", 3, "--repeats", 1, "--seed", 2, "--out", tmp_path / "s"]
    cli("compare", path := saved(tmp_path), *flags)
    second = wekapet.compare(path, "NB", cv=wekapet.WekaKFold(3, 2)).scores["cll"][3:]
    assert wekapet.Results(tmp_path / "s").scores["cll"].tolist() == second.tolist()


def test_regression_scores_are_scikit_learns(tmp_path):
    X, y = numeric_problem()
    X, cv = X[["n0", "n1"]].fillna(0), KFold(3)
    results = wekapet.compare(
        (X, y), {"line": LinearRegression(), "M5P": "M5P"}, cv=cv, out=tmp_path
    )
    train, test = next(cv.split(X))
    predicted = LinearRegression().fit(X.iloc[train], y[train]).predict(X.iloc[test])
    mae = metrics.mean_absolute_error(y[test], predicted)
    expected = {
        "correlation": np.corrcoef(y[test], predicted)[0, 1],
        "mae": mae,
        "rmse": metrics.root_mean_squared_error(y[test], predicted),
        "rae": mae / (y[test] - y[train].mean()).abs().mean(),
    }
    reopened = wekapet.Results(tmp_path)
    assert reopened.scores.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert reopened.means().equals(results.means("rmse"))
    np.testing.assert_allclose(reopened.predictions("data", "line")["predicted"][test], predicted)
    assert cli("report", tmp_path).exit_code == 0
    assert "by Root mean squared error" in (tmp_path / "report.html").read_text()


def test_whole_numbers_are_classes_unless_the_models_or_the_caller_say_otherwise():
    X, y = numeric_problem(rows=40)
    data = X, (y > 1).astype(int) + (y > 2)
    assert "cll" in wekapet.compare(data, "REPTree", cv=2).metrics
    assert "mae" in wekapet.compare(data, "REPTree", cv=2, regression=True).metrics
    assert "mae" in wekapet.compare(data, "M5P", cv=2).metrics
    with pytest.raises(wekapet.DataError, match="a study has one kind"):
        wekapet.compare([(X, y), mixed()], "REPTree")
    with pytest.raises(wekapet.StudyError, match="'auc' is for classes"):
        wekapet.compare((X, y), "REPTree", metrics="auc")


DESIGNS = {
    "split": lambda: {"cv": WekaSplit(66, 3)},
    "test": lambda: {"test": mixed(rows=20, seed=5)},
    "groups": lambda: {"cv": 3, "groups": np.arange(24) // 3},
    "leave-one-out": lambda: {"cv": LeaveOneOut()},
    "sizes": lambda: {"cv": 2, "train_sizes": [50, 100]},
    "regression": lambda: {"cv": 3, "data": numeric_problem(rows=24)},
}


def run(design, **more):
    how = {"data": mixed(rows=24), "models": ["REPTree", "IBk -K 3"], **DESIGNS[design]()}
    return wekapet.compare(**how, **more)


@pytest.fixture(scope="module")
def client():
    from distributed import Client

    with Client(
        processes=False,
        n_workers=1,
        threads_per_worker=1,
        dashboard_address=None,
        host="127.0.0.1",
        protocol="tcp",
    ) as one:
        yield one


@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_resumes_and_runs_on_dask_with_the_same_scores(design, tmp_path, client):
    whole, counts = run(design, out=tmp_path, jobs=1), []
    # A kill leaves the folds that were committed, and no others.
    with sqlite3.connect(tmp_path / "study.sqlite") as database:
        for table in ("predictions", "fits"):
            database.execute(f"DELETE FROM {table} WHERE model = 'REPTree' AND split % 2 = 0")
    database.close()
    assert len(wekapet.Results(tmp_path).failures)
    resumed = run(design, out=tmp_path, scheduler=client, progress=lambda *x: counts.append(x))
    assert 0 < counts[0][0] < counts[0][1]
    assert resumed.scores.equals(whole.scores) and resumed.tests().equals(whole.tests())


def test_with_holm_the_matrix_mirrors_itself():
    models = ["ZeroR", "NB", "C4.4", "KNN-5-L", "C4.5-L"]
    results = wekapet.compare([mixed(seed=seed, rows=60) for seed in range(3)], models, cv=5)
    matrix = results.win_tie_loss("auc", holm=True).set_index(["model", "versus"])
    pairs = list(itertools.combinations(models, 2))
    for a, b in pairs:
        assert matrix.loc[a, b].tolist() == matrix.loc[b, a].tolist()[::-1]
    plain = [results.select([b, a]).tests("auc")["p"] for a, b in pairs]
    adjusted = np.array([wekapet.stats.holm(column) for column in np.transpose(plain)])
    ties = [matrix.loc[pair, "ties"] for pair in pairs]
    assert (
        ties == (adjusted > 0.05).sum(axis=0).tolist() != (np.array(plain) > 0.05).sum(1).tolist()
    )
