"""Tuned, against scikit-learn's and Weka's own searches."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import wekapet
from tests.support import cli, mixed, problems, saved
from wekapet.cli.studies import show_results
from wekapet.options.studies import ReportOptions
from wekapet.report.view import views_of

NUMBERS = mixed(nominal=0, missing=0)
TREE_GRID = {"min_samples_leaf": [1, 4, 12, 30], "max_depth": [1, 2, 5]}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("metric", "scoring", "sign"), [("log_loss", "neg_log_loss", -1), ("accuracy", "accuracy", 1)]
)
def test_it_chooses_what_grid_search_chooses(seed, metric, scoring, sign):
    X, y = mixed(nominal=0, missing=0, seed=seed)
    y, tree = y.astype(str), DecisionTreeClassifier(random_state=0)
    search = GridSearchCV(tree, TREE_GRID, scoring=scoring, cv=wekapet.WekaKFold(3)).fit(X, y)
    tuned = wekapet.Tuned(tree, TREE_GRID, metric).fit(X, y)
    assert tuned.best_params_ == search.best_params_
    assert tuned.best_score_ == pytest.approx(sign * search.best_score_, abs=1e-12)
    np.testing.assert_array_equal(tuned.predict_proba(X), search.predict_proba(X))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("model", "key"),
    [("J48", "-M"), ("J48 -M {M}", "M"), (wekapet.WekaClassifier(), "-M"), ("J48", "minNumObj")],
)
def test_it_chooses_what_wekas_search_chooses(weka, tmp_path, model, key, seed):
    X, y = mixed(seed=seed)
    theirs = weka.classifier(
        'weka.classifiers.meta.CVParameterSelection -P "M 2 20 7" -X 3 -W trees.J48'
    )
    theirs.buildClassifier(weka.read_arff(saved(tmp_path, seed=seed).read_text()))
    options = list(map(str, theirs.getBestClassifierOptions()))
    tuned = wekapet.Tuned(model, {key: range(2, 21, 3)}, "accuracy").fit(X, y)
    assert tuned.best_params_ == {key: int(options[options.index("-M") + 1])}


class Spy(ClassifierMixin, BaseEstimator):
    """Notes the rows of each fit, by the first column, and the rows that it is then asked about."""

    seen = []  # noqa: RUF012

    def __init__(self, knob=0):
        self.knob = knob

    def fit(self, X, y):
        self.classes_, self.rows_ = np.unique(y), set(np.asarray(X)[:, 0])
        return self

    def predict_proba(self, X):
        Spy.seen.append((self.rows_, set(np.asarray(X)[:, 0])))
        return np.full((len(X), len(self.classes_)), 1 / len(self.classes_))

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


KNOBS = {"knob": [1, 2]}


@pytest.mark.filterwarnings("ignore:.*inner folds")
@pytest.mark.parametrize(
    "search",
    [
        wekapet.Tuned(Spy(), KNOBS),
        wekapet.Tuned(Spy(), KNOBS, cv=GroupKFold(3)),
        wekapet.Tuned(Spy(), KNOBS, cv=StratifiedKFold(3)),
        make_pipeline("passthrough", wekapet.Tuned(Spy(), KNOBS)),
        wekapet.Calibrated(Spy(), cv=3),
        GridSearchCV(Spy(), KNOBS),
        GridSearchCV(Spy(), KNOBS, cv=GroupKFold(3)),
        make_pipeline("passthrough", GridSearchCV(Spy(), KNOBS, cv=KFold(3, shuffle=True))),
        CalibratedClassifierCV(Spy(), cv=3, ensemble=False),
    ],
)
def test_no_test_row_and_no_group_crosses_an_inner_fold(search):
    groups = np.arange(150) % 30
    Spy.seen.clear()
    data = (groups[:, None] + 0.0, NUMBERS[1])
    outer = [(np.flatnonzero(groups < 24), np.flatnonzero(groups >= 24))]
    assert wekapet.compare(data, {"m": search}, cv=outer, groups=groups, jobs=1).failures.empty
    # It is asked for probabilities and then for labels.
    *inner, last = (seen for seen, _ in itertools.groupby(Spy.seen))
    assert len(inner) >= 3 and last == (set(range(24)), set(range(24, 30)))
    for trained, asked in inner:
        assert not trained & asked and trained | asked == set(range(24))


def test_groups_stop_a_search_from_choosing_to_memorise():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 5)
    X = random.normal(size=(40, 2))[groups] + random.normal(0, 0.01, (200, 2))
    y = random.choice(["b", "a"], 40)[groups]
    tuned = wekapet.Tuned(KNeighborsClassifier(), {"n_neighbors": [1, 60]}, "brier")
    assert tuned.fit(X, y).best_params_ == {"n_neighbors": 1}
    assert tuned.fit(X, y, groups=groups).best_params_ == {"n_neighbors": 60}


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(GridSearchCV(Spy(), KNOBS, cv=2), {"refit": [True]}, cv=2),
        'CVParameterSelection -P "M 2 3 2" -X 2 -W trees.J48',
        GridSearchCV(make_pipeline(Spy()), {"spy": [wekapet.WekaClassifier("Stacking")]}, cv=2),
        GridSearchCV(make_pipeline(Spy()), {"spy": [GridSearchCV(Spy(), KNOBS, cv=2)]}, cv=2),
    ],
)
def test_inner_folds_that_the_groups_cannot_reach_are_refused(model):
    with pytest.raises(wekapet.ModelError, match="cannot follow the groups"):
        wekapet.compare(NUMBERS, {"m": model}, cv=2, groups=np.arange(150) % 30, jobs=1)


def with_one_rare_row():
    X, y = NUMBERS
    return X, y.astype(str).mask(y.index == 0, "rare")


def test_a_class_of_one_row_does_not_break_the_search():
    tuned = wekapet.Tuned(KNeighborsClassifier(), {"n_neighbors": [1, 25]})
    assert tuned.fit(*with_one_rare_row()).best_params_ == {"n_neighbors": 25}
    X, y = NUMBERS[0], pd.Series(["rare"] + ["usual"] * 149)
    with pytest.warns(wekapet.WekapetWarning, match="left out an inner fold"):
        tuned = wekapet.Tuned(LogisticRegression(), {"max_iter": [50, 99]}).fit(X, y)
    assert np.isfinite(tuned.best_score_)


@settings(max_examples=8)
@given(problems(max_rows=60))
@pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")
def test_the_answers_are_those_of_the_chosen_model_on_all_rows(problem):
    X, y, weights = problem
    tuned = wekapet.Tuned("J48 -A", {"-M": [2, 6], "-U": [False, True]}).fit(X, y, weights)
    options = f"-A -M {tuned.best_params_['-M']}" + " -U" * tuned.best_params_["-U"]
    plain = wekapet.WekaClassifier("J48", options).fit(X, y, weights)
    assert tuned.predict_distribution(X).equals(plain.predict_distribution(X))


def test_a_candidate_that_fails_is_left_out_and_named():
    with pytest.warns(wekapet.WekapetWarning, match="the candidate {'n_neighbors': 120}"):
        tuned = wekapet.Tuned(KNeighborsClassifier(), {"n_neighbors": [120, 9]}).fit(*NUMBERS)
    assert tuned.best_params_ == {"n_neighbors": 9}


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "scoring", ["neg_log_loss", wekapet.metrics.cll_scorer], ids=["nan", "inf"]
)
def test_a_failed_search_is_no_choice_in_the_report(scoring, tmp_path, capsys):
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 25]}, scoring=scoring, cv=3)
    with pytest.warns(wekapet.WekapetWarning, match="knn on data: The search failed"):
        results = wekapet.compare(with_one_rare_row(), {"knn": search}, cv=3, jobs=1, out=tmp_path)
    assert (results.fits["chosen_n_neighbors"] == "search failed").sum() == 2
    show_results(views_of(results, ReportOptions()))
    assert cli("report", tmp_path).exit_code == 0
    for report in (capsys.readouterr().out, (tmp_path / "report.html").read_text()):
        assert "Failed searches" in report and "2 of 3" in report and "was not tuned" in report


def test_a_fitted_one_saves_shows_and_names_its_choice(tmp_path):
    X, y = mixed()
    tuned = wekapet.Tuned("C4.4-M", {"smoothing__m": np.array([1.0, 8.0])}).fit(X, y)
    wekapet.save(tuned, tmp_path / "m.wekapet")
    loaded = wekapet.load(tmp_path / "m.wekapet")
    assert (loaded.best_params_, loaded.best_score_) == (tuned.best_params_, tuned.best_score_)
    assert loaded.predict_distribution(X).equals(tuned.predict_distribution(X))
    plain = wekapet.make_model("C4.4-M").set_params(**tuned.best_params_).fit(X, y)
    assert wekapet.show(loaded.best_estimator_) == wekapet.show(plain)
    assert wekapet.show(loaded, "json") == wekapet.show(plain, "json")
    assert loaded.model_text().startswith("Tuning chose smoothing__m = ")


def test_a_model_without_probabilities_is_tuned_by_a_metric_of_labels():
    model, grid = make_pipeline(StandardScaler(), SVC()), {"gamma": [100, 0.1]}
    assert wekapet.Tuned(model, grid, "accuracy").fit(*NUMBERS).best_params_ == {"gamma": 0.1}
    with pytest.raises(wekapet.ModelError, match=r"no probabilities.*such as 'accuracy'"):
        wekapet.Tuned(model, grid).fit(*NUMBERS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("J48", {"-M": 2}), "grid must be a dict with a list"),
        (("J48", {"-M": []}), "grid must be"),
        (("J48", {}), "grid must be"),
        (("J48", {"-M": range(99), "-N": range(99)}), "1,000 candidates"),
        (("J48", {"-M": [2, "many"]}), "a number is expected"),
        (("C4.5", {"-M": [2]}), "no Weka command line"),
        ((wekapet.J48(), {"laplac": [True]}), "Did you mean 'laplace'"),
        (("J48", {"-M": [2]}, "log-los"), "Did you mean 'log_loss'"),
        (("J48", {"-M": [2]}, "cll", 1), "cv must be"),
        (("{name}:loads", {"name": ["json"]}), "takes the estimator itself"),
    ],
)
def test_a_wrong_argument_is_named_before_any_fit(arguments, message):
    with pytest.raises(wekapet.ModelError, match=message):
        wekapet.compare(NUMBERS, wekapet.Tuned(*arguments), progress=pytest.fail)


def test_a_study_file_tunes_options_parameters_and_regressors(tmp_path):
    saved(tmp_path, nominal=0, missing=0)
    (tmp_path / "s.toml").write_text("""
        data = ["data.arff"]
        design = { folds = 2, repeats = 1 }
        run = { jobs = 1 }
        [models.J48]
        model = "J48 -A"
        sweep = { "-U" = [false, true] }
        tune = { "-M" = [2, 15] }
        [models.tree]
        model = "sklearn.tree:DecisionTreeClassifier"
        parameters = { criterion = "entropy" }
        tune = { max_depth = [1, 2, 9] }
        tune_metric = "accuracy"
        tune_folds = 2
    """)
    assert cli("run", tmp_path / "s.toml").exit_code == 0
    tree = DecisionTreeClassifier(criterion="entropy")
    models = {
        "J48 U=true": wekapet.Tuned("J48 -U -A", {"-M": [2, 15]}),
        "tree": wekapet.Tuned(tree, {"max_depth": [1, 2, 9]}, "accuracy", 2),
    }
    expected = wekapet.compare(tmp_path / "data.arff", models, cv=2, jobs=1)
    found = wekapet.Results(tmp_path / "s")
    pd.testing.assert_frame_equal(found.means()[list(models)], expected.means())
    assert set(found.fits["chosen_-M"].dropna()) <= {2, 15}


def test_a_regressor_is_tuned_by_its_squared_error():
    X = NUMBERS[0]
    y, grid = X["n0"] * 1.5 + 0.25, {"-L": [1, 6]}
    fits = wekapet.compare((X, y), {"m": wekapet.Tuned("REPTree", grid)}, cv=2, jobs=1).fits
    assert fits["chosen_-L"].tolist() == [6, 6]
