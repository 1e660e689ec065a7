"""Tuned with draws from ranges, and by the score of one class."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB

import wekapet
from tests.support import INPUTS, cli, mixed


def numbers():
    return mixed(rows=90, nominal=0, missing=0, classes=2)


@pytest.mark.parametrize(
    ("how", "scoring"),
    [
        ({}, "neg_log_loss"),
        ({"metric": "recall", "positive": "no"}, make_scorer(recall_score, pos_label="no")),
    ],
)
def test_a_budget_makes_the_search_of_scikit_learn(how, scoring):
    X, y = numbers()
    ranges = {"var_smoothing": stats.loguniform(1e-3, 9), "priors": [None, [0.2, 0.8]]}
    model, folds = GaussianNB(), wekapet.WekaKFold(3)
    theirs = RandomizedSearchCV(model, ranges, n_iter=5, random_state=1, cv=folds, scoring=scoring)
    ours = wekapet.Tuned(model, ranges, budget=5, **how).fit(X, y)
    assert ours.best_params_ == theirs.fit(X, y.astype(str)).best_params_
    assert ours.best_score_ == pytest.approx(abs(theirs.best_score_))


def test_the_rare_class_is_the_default_of_its_own_metrics():
    X, y = mixed(rows=90)
    rarest, grid = y.value_counts().index[-1], {"-M": [2, 30]}
    by_default = wekapet.Tuned("J48", grid, metric="positive_f_measure").fit(X, y)
    named = wekapet.Tuned("J48", grid, metric="f_measure", positive=rarest).fit(X, y)
    average = wekapet.Tuned("J48", grid, metric="f_measure").fit(X, y)
    assert by_default.best_score_ == named.best_score_ != average.best_score_


def test_a_range_needs_a_budget_and_is_saved(tmp_path):
    X, y = mixed(rows=60)
    ranges = {"-M": stats.randint(2, high=20)}
    with pytest.raises(wekapet.ModelError, match="unless there is a budget"):
        wekapet.Tuned("J48", ranges).fit(X, y)
    wekapet.save(tuned := wekapet.Tuned("J48", ranges, budget=3).fit(X, y), tmp_path / "model")
    assert wekapet.load(tmp_path / "model").fit(X, y).best_params_ == tuned.best_params_


def test_a_study_file_has_ranges_and_notices_when_one_changes(tmp_path):
    text = f"""
        data = [{str(INPUTS / "kiln.arff")!r}]
        design = {{ folds = 2, repeats = 1 }}
        report.formats = []
        models.tree = {{ model = "J48", tune."-M".integers = [2, 9], tune_budget = 3 }}
    """
    (tmp_path / "s.toml").write_text(text)
    assert cli("run", tmp_path / "s.toml").exit_code == 0
    assert wekapet.Results(tmp_path / "s").fits["chosen_-M"].between(2, 9).all()
    listed = " ".join(cli("study", "list", tmp_path / "s").stdout.split())
    assert "J48. 3 random draws of -M in 2 to 9 (whole numbers); chosen by log_loss on 3" in listed
    (tmp_path / "s.toml").write_text(text.replace("[2, 9]", "[2, 8]"))
    assert "must not mix" in cli("run", tmp_path / "s.toml").stderr


@pytest.mark.filterwarnings("ignore:.*unclassified")
def test_no_search_prefers_a_model_that_does_not_answer():
    X, y = wekapet.read_data(INPUTS / "abstain.csv")
    tuned = wekapet.Tuned("{scheme}", {"scheme": ["wekapet.ID3", "NaiveBayes"]}).fit(X, y)
    assert tuned.best_params_ == {"scheme": "NaiveBayes"}
    abstaining = wekapet.make_model("ID3").fit(X[::2], y[::2])
    assert wekapet.metrics.cll_scorer(abstaining, X[1::2], y[1::2]) == -np.inf
