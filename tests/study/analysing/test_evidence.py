"""Ranks, tests and conclusions turn on nothing but the evidence."""

import copy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import wekapet
from tests.evaluation.test_positive_class import with_two_stray_labels
from tests.study.problems import numeric_problem
from tests.support import INPUTS, mixed
from wekapet.metrics.catalog import computable_metrics
from wekapet.metrics.forecasts import Forecasts, NumericForecasts
from wekapet.metrics.strict import strict
from wekapet.options.studies import ReportOptions
from wekapet.report.conclusion import conclusion
from wekapet.report.tables import score_table
from wekapet.report.view import views_of
from wekapet.study.analysing.results import results_of
from wekapet.study.analysing.score_table import ScoreTable
from wekapet.study.analysing.scoring import StudyScorer

pytestmark = pytest.mark.filterwarnings("ignore::wekapet.WekapetWarning")
SEEDS = st.integers(0, 10**6)


def seeded(examples):
    return settings(max_examples=examples, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def classes():
    data = {f"d{at}": mixed(rows=30 + 15 * at, seed=at, classes=2 + at % 2) for at in range(7)}
    return wekapet.compare(data, ["NB", "J48", "ZeroR", "REPTree", "OneR"], cv=5)


@pytest.fixture(scope="module")
def numbers():
    data = {f"d{at}": numeric_problem(rows=40, seed=at) for at in range(7)}
    return wekapet.compare(data, ["LinearRegression", "REPTree", "ZeroR"], cv=4)


def edited(results, edit):
    record = copy.deepcopy(results.table.record)
    edit(record)
    return results_of(ScoreTable(record, StudyScorer(record, results.table.scorer.options)))


def view_of(results, metric):
    return views_of(results, ReportOptions(metrics=metric))[0]


def findings(results, metric, baseline="REPTree"):
    tests = results.tests(metric, baseline=baseline).set_index(["dataset", "model"])
    return [
        results.ranking(metric)["mean_rank"].to_csv(),
        tests[["outcome", "p"]].sort_index().round(9).to_csv(),
        results.across(metric, baseline=baseline).set_index("model").sort_index().round(9).to_csv(),
        conclusion(view_of(results, metric)),
    ]


@seeded(4)
@given(seed=SEEDS, metric=st.sampled_from(["accuracy", "kappa", "mcc", "cll"]))
def test_the_order_of_folds_and_models_changes_nothing(classes, seed, metric):
    random = np.random.default_rng(seed)

    def shuffle_folds(record):
        for name, dataset in record.datasets.items():
            order = random.permutation(len(dataset.folds))
            record.datasets[name] = replace(dataset, folds=tuple(dataset.folds[x] for x in order))
            for model in classes.models:
                record.results[name, model] = dict(
                    enumerate(map(record.results[name, model].get, order))
                )

    shuffled = edited(classes, shuffle_folds).select(random.permutation(classes.models).tolist())
    assert findings(shuffled, metric) == findings(classes, metric)


@seeded(4)
@given(seed=SEEDS, metric=st.sampled_from(["rmse", "mae", "rrse", "correlation"]))
def test_the_units_of_a_target_change_nothing(numbers, seed, metric):
    def rescale(record):
        factors = 10.0 ** np.random.default_rng(seed).integers(-15, 9, len(record.datasets))
        for (name, dataset), factor in zip(record.datasets.items(), factors, strict=True):
            folds = tuple(replace(fold, prior=fold.prior * factor) for fold in dataset.folds)
            record.datasets[name] = replace(dataset, labels=dataset.labels * factor, folds=folds)
            for by_split in (record.results[name, model] for model in numbers.models):
                for split, result in by_split.items():
                    by_split[split] = replace(result, predictions=result.predictions * factor)

    assert findings(edited(numbers, rescale), metric) == findings(numbers, metric)


def test_wilcoxons_test_is_of_log_ratios_and_of_likelihoods_per_row(numbers, classes):
    rmse = numbers.means("rmse")
    expected = stats.wilcoxon(np.log(rmse["REPTree"] / rmse["LinearRegression"])).pvalue
    assert numbers.across("rmse")["wilcoxon_p"][0] == pytest.approx(expected)
    pair = classes.select(["NB", "ZeroR"])
    losses = pair.means("log_loss")
    expected = stats.wilcoxon(losses["NB"], losses["ZeroR"]).pvalue
    assert pair.across("cll")["wilcoxon_p"].item() == pytest.approx(expected)
    pd.testing.assert_frame_equal(pair.across("cll"), pair.across("log_loss"))


@pytest.mark.parametrize("metric", ["accuracy", "kappa"])
def test_models_with_as_many_rows_right_rank_equally(classes, metric):
    means = classes.means(metric)
    expected = stats.rankdata(-means.round(9), axis=1).mean(axis=0)
    assert classes.ranking(metric)["mean_rank"][means.columns].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("mcc", metrics.matthews_corrcoef),
        ("f_measure", lambda *y: metrics.f1_score(*y, average="weighted", zero_division=0)),
        ("precision", lambda *y: metrics.precision_score(*y, average="weighted", zero_division=0)),
    ],
)
def test_a_class_that_is_never_predicted_scores_zero(classes, metric, reference):
    assert classes.scores.query("model == 'ZeroR'")[metric].isna().all()
    assert classes.ranking(metric)["datasets"].tolist() == [7] * 5
    for model in ("ZeroR", "REPTree"):
        scores = [
            reference(rows["actual"].cat.codes, rows.filter(like="p_").to_numpy().argmax(axis=1))
            for _, rows in classes.predictions("d0", model).groupby("fold")
        ]
        assert classes.means(metric).at["d0", model] == pytest.approx(np.mean(scores))


def test_a_fold_of_one_class_has_no_mcc_for_any_model():
    rows = Forecasts(np.zeros(3, int), np.eye(2)[[0, 0, 1]], np.ones(3))
    assert np.isnan(
        strict(computable_metrics("classes", costs=0, truth=0, positive=0)["mcc"]).compute(rows)
    )


@seeded(25)
@given(seed=SEEDS, size=st.integers(2, 4), only_mistakes=st.booleans())
def test_no_score_gains_by_unanswered_rows(seed, size, only_mistakes):
    random = np.random.default_rng(seed)
    actual, weights = random.permutation(np.arange(30) % size), random.uniform(0.5, 2, 30)
    answers, truth = random.dirichlet(np.ones(size), (2, 30))
    costs, priors = random.uniform(size=(size, size)), random.uniform(size=(30, 2))
    rows = Forecasts(actual, answers, weights, 1e-6, costs, truth, (), priors, positive=1)
    blank = (random.random(30) < random.random()) & (
        (rows.predicted != actual) | (not only_mistakes)
    )
    values = NumericForecasts(truth[:, 0], answers[:, 0], weights, priors[:, 0])
    for task, whole, partial in [
        ("classes", rows, replace(rows, probabilities=answers * ~blank[:, None])),
        ("numbers", values, replace(values, predicted=np.where(blank, np.nan, values.predicted))),
    ]:
        for metric in computable_metrics(task, costs=True, truth=True, positive=True).values():
            gain = metric.sign * (strict(metric).compute(partial) - metric.compute(whole))
            assert gain <= 1e-12, metric.name


@pytest.mark.parametrize("design", [{"cv": 10}, {"split": 66, "repeats": 1}])
def test_a_model_that_answers_only_what_it_has_seen_does_not_lead(design):
    results = wekapet.compare(INPUTS / "abstain.csv", ["NB", "ID3"], **design)
    assert (results.scores.query("model == 'ID3'")["cll"] == 0).all()
    for metric in ("cll", "brier", "rmse", "ece", "kappa", "f_measure"):
        assert results.tests(metric)["outcome"].item() != "win"
        assert conclusion(view_of(results, metric))[0].startswith("NB "), metric
    rows = results.predictions("abstain", "ID3")
    unanswered = rows.filter(like="p_").sum(axis=1).eq(0).groupby(rows["fold"]).mean()
    assert results.means("brier")["ID3"].item() == pytest.approx(2 * unanswered.mean())


def test_the_conclusion_quotes_the_tables_average_when_a_run_failed(classes):
    view = view_of(edited(classes, lambda record: record.results.pop(("d0", "OneR"))), "accuracy")
    means = classes.means("accuracy").drop("d0").mean()
    assert [cell.text for cell in score_table(view).rows[7][1:]] == [f"{x:.3f}" for x in means]
    assert f"{means.max():.3f}" in " ".join(conclusion(view))


def test_a_study_remarks_on_a_minority_of_two_rows():
    results = wekapet.compare(with_two_stray_labels(), ["NB"], cv=2, positive="minority")
    assert results.remarks["text"].str.contains("'typo', which has only 2 rows").any()
