"""Metrics of labels score what a model's own predict gives, by every way in and out."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekapet
from tests.support import cli

SAMPLES = Path(__file__).parents[2] / "samples"
WARD = pd.read_csv(SAMPLES / "inputs" / "ward.csv")
X, Y = WARD[["age", "creatinine", "smoker"]].astype(float), WARD["outcome"]
FOLDS = list(wekapet.WekaKFold(3).split(X, Y))


def eager(base=None, threshold=0.1):
    base = LogisticRegression() if base is None else base
    return FixedThresholdClassifier(base, threshold=threshold, pos_label="relapse")


def by_fold(function, predicted, **options):
    return [function(Y[test], predicted[test], **options) for _, test in FOLDS]


class Eager(wekapet.NaiveBayes):
    def predict(self, X):
        return np.where(self.predict_proba(X)[:, 1] > 0.1, "relapse", "clear")


@pytest.mark.parametrize(
    "model",
    [
        eager(),
        eager(wekapet.NaiveBayes()),
        make_pipeline(StandardScaler(), eager()),
        GridSearchCV(eager(), {"threshold": [0.1]}, cv=2),
        Eager(),
    ],
    ids=["plain", "of Weka's", "pipeline", "search", "subclass"],
)
def test_compare_and_evaluate_score_the_models_own_labels(model):
    expected = cross_val_predict(model, X, Y, cv=FOLDS)
    kappa = wekapet.Metric("own", metrics.cohen_kappa_score, higher_is_better=True)
    scores = wekapet.compare((X, Y), {"m": model}, cv=FOLDS, metrics=[kappa]).scores
    np.testing.assert_allclose(scores["accuracy"], by_fold(metrics.accuracy_score, expected))
    np.testing.assert_allclose(scores["own"], by_fold(metrics.cohen_kappa_score, expected))
    pooled = wekapet.evaluate(model, X, Y, cv=FOLDS, bootstrap=0)
    assert pooled.predictions["predicted"].tolist() == expected.tolist()
    fitted = clone(model).fit(X, Y)
    confusion = wekapet.evaluate(fitted, X, Y, bootstrap=20).confusion
    np.testing.assert_array_equal(confusion, metrics.confusion_matrix(Y, fitted.predict(X)))


def test_tuned_searches_and_predicts_by_the_decision():
    grid = {"threshold": [0.02, 0.5]}
    tuned = wekapet.Tuned(eager(), grid, metric="accuracy", cv=wekapet.WekaKFold(3)).fit(X, Y)
    search = GridSearchCV(eager(), grid, cv=FOLDS).fit(X, Y)
    assert tuned.best_params_ == search.best_params_ == {"threshold": 0.5}
    assert tuned.best_score_ == pytest.approx(search.best_score_)
    only = wekapet.Tuned(eager(), {"threshold": [0.1]}).fit(X, Y)
    assert only.predict(X).tolist() == eager().fit(X, Y).predict(X).tolist()


def test_preprocessing_keeps_the_rule_and_calibration_drops_it():
    behind = wekapet.Preprocessed(eager()).fit(X, Y)
    np.testing.assert_array_equal(
        behind.predict(X) == "relapse", behind.predict_proba(X)[:, 1] >= 0.1
    )
    after = wekapet.Calibrated(eager(), cv=2).fit(X, Y)
    np.testing.assert_array_equal(after.predict(X) == "relapse", after.predict_proba(X)[:, 1] > 0.5)


def test_a_study_stores_exports_and_imports_decisions(tmp_path):
    study, file, exported = tmp_path / "study", tmp_path / "copy.csv", tmp_path / "weka.csv"
    wekapet.compare((X, Y), {"m": eager(), "base": LogisticRegression()}, cv=FOLDS, out=study)
    expected = cross_val_predict(eager(), X, Y, cv=FOLDS)
    stored = wekapet.Results(study).predictions("data", "m")
    assert stored.sort_values("row")["predicted"].tolist() == expected.tolist()
    stored.to_csv(file, index=False)
    assert cli("study", "import", study, file).exit_code == 0
    scores = wekapet.Results(study).scores.set_index("model")
    accuracies = by_fold(metrics.accuracy_score, expected)
    np.testing.assert_allclose(scores.loc["copy", "accuracy"], accuracies)
    of_probabilities = ["cll", "auc", "calibration_error"]
    np.testing.assert_array_equal(*(scores.loc[name, of_probabilities] for name in ("m", "base")))

    assert cli("study", "export", study, "--out", exported).exit_code == 0
    rows = pd.read_csv(exported, quotechar="'").set_index("Key_Scheme")
    for column, figures in {
        "Percent_correct": 100 * np.array(accuracies),
        "Kappa_statistic": by_fold(metrics.cohen_kappa_score, expected),
        "Weighted_avg_F_measure": by_fold(metrics.f1_score, expected, average="weighted"),
        "True_positive_rate": by_fold(metrics.recall_score, expected, pos_label="clear"),
        "Matthews_correlation": by_fold(metrics.matthews_corrcoef, expected),
        "Area_under_ROC": rows.loc["base", "Area_under_ROC"],
        "SF_scheme_entropy": rows.loc["base", "SF_scheme_entropy"],
    }.items():
        np.testing.assert_allclose(rows.loc["m", column], figures, err_msg=column)

    stored.assign(predicted="cured").to_csv(file, index=False)
    refused = cli("study", "import", study, file, "--name", "other")
    assert refused.exit_code
    assert "predicted is not one of" in refused.output


def test_check_counts_the_labels_that_a_threshold_changes():
    own, wekas = (cross_val_predict(m, X, Y, cv=FOLDS) for m in (Eager(), wekapet.NaiveBayes()))
    verdict = wekapet.check((X, Y), estimator=Eager(), against=wekapet.NaiveBayes(), cv=FOLDS)
    assert (verdict.agrees, verdict.rows_differing) == (False, 0)
    assert verdict.labels_differing == (own != wekas).sum() > 0


def test_an_older_study_marks_the_models_whose_decisions_it_lacks(tmp_path):
    study = shutil.copytree(SAMPLES / "study-v3-threshold", tmp_path / "study")

    def marked():
        remarks = wekapet.Results(study).remarks
        return remarks.loc[remarks["text"].str.contains("own predict"), "model"].tolist()

    assert marked() == ["eager"]
    models = {"eager": eager(), "NB": "NB"}
    results = wekapet.compare((X, Y), models, cv=FOLDS, out=study, recompute="eager")
    assert marked() == []
    expected = by_fold(metrics.accuracy_score, cross_val_predict(eager(), X, Y, cv=FOLDS))
    np.testing.assert_allclose(results.scores.query("model == 'eager'")["accuracy"], expected)
