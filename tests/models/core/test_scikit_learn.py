import multiprocessing
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import wekapet
from tests.support import mixed
from wekapet.metrics import cll_scorer, m_measure_scorer

WEIGHTS = (
    "check_sample_weight_equivalence_on_dense_data",
    "check_sample_weight_equivalence_on_sparse_data",
)


def weights_are_not_copies(reason):
    return dict.fromkeys(WEIGHTS, f"In Weka a weight is not a repeated row: {reason}.")


DRAWS = weights_are_not_copies("shuffles and samples depend on the number of rows")
PRECISION = weights_are_not_copies("every row counts towards a number's precision")
ESTIMATORS = [
    (wekapet.J48(), {}),
    (wekapet.WekaClassifier(), {}),
    (wekapet.ProbabilityTree(smoothing=wekapet.MBranch()), {}),
    (wekapet.ProbabilityTree(DecisionTreeClassifier(random_state=0), wekapet.LingYan(0.01)), {}),
    (wekapet.PETAuto(), DRAWS),
    (wekapet.Bagging(), DRAWS),
    (wekapet.Bagging(wekapet.ProbabilityTree()), DRAWS),
    (wekapet.NBTree(), DRAWS),
    (wekapet.SMO(), DRAWS),
    (wekapet.WekaRegressor(), DRAWS),
    (wekapet.NaiveBayes(), PRECISION),
    (wekapet.TAN(), weights_are_not_copies("the search counts rows")),
    (wekapet.IBk(), weights_are_not_copies("neighbours are counted in rows")),
    (wekapet.Preprocessed(wekapet.NaiveBayes()), weights_are_not_copies("every row sets the bins")),
    (wekapet.WekaFilter(), {}),
    (wekapet.WekaSelector(), {}),
    (wekapet.WekaClusterer("SimpleKMeans -N 3"), DRAWS),
    (wekapet.WekaClassifier("NaiveBayesUpdateable"), PRECISION),
    (wekapet.Tuned("J48", {"-M": [2, 3]}, cv=2), DRAWS),
]


@pytest.mark.parametrize(
    ("estimator", "excused"), ESTIMATORS, ids=lambda value: type(value).__name__
)
def test_check_estimator(estimator, excused):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        outcomes = check_estimator(estimator, expected_failed_checks=excused, on_fail=None)
    assert {
        one["check_name"]: one["exception"] for one in outcomes if one["status"] == "failed"
    } == {}
    assert {one["check_name"] for one in outcomes if one["status"] == "xfail"} == set(excused)


@pytest.fixture(params=["generated", "credit-g", "heart-c"])
def data(request):
    if request.param == "generated":
        X, y = mixed(classes=2)
        return X, y.cat.add_categories("absent")
    return wekapet.read_data(request.getfixturevalue("uci") / f"{request.param}.arff")


def test_cross_val_score_equals_compare(data):
    cv, model = wekapet.WekaKFold(5), wekapet.make_model("C4.4")
    scores = wekapet.compare(data, "C4.4", cv=cv).scores
    for scoring, column in (
        (cll_scorer, "cll"),
        (m_measure_scorer, "auc"),
        ("accuracy", "accuracy"),
    ):
        found = cross_val_score(clone(model), *data, cv=cv, scoring=scoring)
        np.testing.assert_allclose(found, scores[column], 0, 1e-12)


def test_scikit_learns_metrics_read_the_right_columns(data):
    X, y = data
    model = wekapet.NaiveBayes().fit(X, y)
    table = model.predict_distribution(X)[sorted(set(y))]
    own = table.to_numpy()[np.arange(len(y)), table.columns.get_indexer(y)] / table.sum(axis=1)
    assert log_loss(y, model.predict_proba(X)) == pytest.approx(-np.log(own).mean())
    assert roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.75


def test_a_parallel_grid_search_over_a_pipeline(data):
    steps = wekapet.WekaFilter("ReplaceMissingValues"), wekapet.make_model("C4.4-M")
    cv, values = wekapet.WekaKFold(3), [0.1, 4, 40]
    grid = {"probabilitytree__smoothing__m": values}
    search = GridSearchCV(make_pipeline(*steps), grid, cv=cv, scoring=cll_scorer, n_jobs=2).fit(
        *data
    )
    models = {
        m: make_pipeline(steps[0], clone(steps[1]).set_params(smoothing__m=m)) for m in values
    }
    expected = wekapet.compare(data, models, cv=cv).means().iloc[0]
    assert expected.nunique() == 3
    np.testing.assert_allclose(search.cv_results_["mean_test_score"], expected, 0, 1e-9)


def test_calibration_keeps_the_ranking_of_the_classes(data):
    X, y = data
    plain = wekapet.NaiveBayes().fit(X, y)
    calibrated = CalibratedClassifierCV(wekapet.NaiveBayes(), cv=3, ensemble=False).fit(X, y)
    assert list(calibrated.classes_) == list(plain.classes_)
    areas = [roc_auc_score(y, one.predict_proba(X)[:, 1]) for one in (plain, calibrated)]
    assert areas[1] == pytest.approx(areas[0], abs=1e-4)


def test_spawned_workers():
    X, y = mixed()
    model = wekapet.TAN().fit(X, y)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert np.array_equal(pool.apply(model.predict_proba, [X]), model.predict_proba(X))


def test_folds_are_the_experimenters_in_its_order(weka, tmp_path):
    _, y = mixed(rows=53)
    wekapet.write_data(tmp_path / "rows.arff", pd.DataFrame({"row": range(53)}), y)
    rows = weka.read_arff((tmp_path / "rows.arff").read_text())
    expected = [
        [list(part.attributeToDoubleArray(0)) for part in fold]
        for seed in (1, 2)
        for fold in weka.folds_of(rows, 5, seed)
    ]
    found = [[part.tolist() for part in fold] for fold in wekapet.WekaKFold(5, 2).split(y, y)]
    assert found == expected


def test_the_scorers_take_weights_in_a_search_by_several_metrics():
    X, y = mixed()
    weights, cv = np.linspace(0.5, 2, len(X)), wekapet.WekaKFold(2)
    scoring = {"cll": wekapet.metrics.cll_scorer, "auc": wekapet.metrics.m_measure_scorer}
    search = GridSearchCV(wekapet.NaiveBayes(), {}, scoring=scoring, refit="cll", cv=cv)
    expected = wekapet.compare((X, y, weights), "NB", cv=cv).means().iloc[0, 0]
    assert search.fit(X, y, sample_weight=weights).best_score_ == pytest.approx(expected)


def test_saving_keeps_set_output(tmp_path):
    X, _ = mixed()
    wekapet.save(wekapet.WekaFilter().set_output(transform="pandas").fit(X), tmp_path / "m")
    assert wekapet.load(tmp_path / "m")._sklearn_output_config == {"transform": "pandas"}
