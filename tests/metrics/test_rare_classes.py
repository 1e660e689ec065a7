"""Metrics for rare classes, and scikit-learn's functions as metrics, against those libraries."""

import functools
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score
from sklearn import metrics as reference

import wekapet
from tests.study.problems import numeric_problem
from tests.support import cli, mixed
from wekapet import metrics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:(sklearn|imblearn)")


def per_fold(results, model, score):
    """Apply ``score(actual, predicted, probabilities)`` to each fold's stored predictions."""
    found = []
    for _, fold in results.predictions(results.datasets[0], model).groupby(["repeat", "fold"]):
        probabilities = fold.filter(like="p_").rename(columns=lambda name: name[2:])
        found.append(score(fold["actual"].astype(str), probabilities.idxmax(axis=1), probabilities))
    return found


@given(st.integers(0, 10**6), st.integers(3, 30), st.integers(2, 5), st.booleans())
def test_the_averages_equal_the_libraries(seed, rows, classes, is_weighted):
    random = np.random.default_rng(seed)
    y, probabilities = random.integers(classes, size=rows), random.dirichlet([1] * classes, rows)
    weights = {"sample_weight": random.uniform(0.5, 3, rows) if is_weighted else None}
    for ours, theirs in (
        (metrics.balanced_accuracy, reference.balanced_accuracy_score),
        (metrics.macro_f1, functools.partial(reference.f1_score, average="macro")),
        (metrics.g_mean, geometric_mean_score),
    ):
        with warnings.catch_warnings(action="ignore"):
            expected = theirs(y, probabilities.argmax(axis=1), **weights)
        found = ours(y, probabilities, labels=range(classes), **weights)
        assert found == pytest.approx(expected, abs=1e-12)


def test_an_unclassified_row_is_a_miss():
    with pytest.warns(wekapet.WekapetWarning, match="unclassified"):
        assert metrics.balanced_accuracy([0, 0, 1], [[1, 0], [0, 0], [0, 1]]) == 0.75


def test_r2_equals_scikit_learns():
    results = wekapet.compare(numeric_problem(), ["REPTree"], cv=4)
    folds = results.predictions(results.datasets[0], "REPTree").groupby("fold")
    expected = [reference.r2_score(fold["actual"], fold["predicted"]) for _, fold in folds]
    np.testing.assert_allclose(results.scores["r2"], expected, 1e-12)


@pytest.fixture(scope="module")
def skewed():
    """'maybe' is the rarest class, and is declared in the middle."""
    X, y = mixed(rows=240)
    kept = (y != "maybe") | (np.arange(240) % 3 == 0)
    return X[kept], y[kept].cat.reorder_categories(["yes", "maybe", "no"])


@pytest.mark.parametrize("positive", ["maybe", "minority"])
def test_a_positive_class_has_its_own_scores_and_stored_columns_stay(skewed, positive):
    results = wekapet.compare(skewed, ["NB", "ZeroR"], cv=4, positive=positive)
    for model in results.models:
        for name, score in {
            "precision": lambda y, said, _: reference.precision_score(
                y == "maybe", said == "maybe"
            ),
            "recall": lambda y, said, _: reference.recall_score(y == "maybe", said == "maybe"),
            "f1": lambda y, said, _: reference.f1_score(y == "maybe", said == "maybe"),
            "pr_auc": lambda y, _, p: reference.average_precision_score(y == "maybe", p["maybe"]),
            "roc_area": lambda y, _, p: reference.roc_auc_score(y == "maybe", p["maybe"]),
        }.items():
            expected = np.mean(per_fold(results, model, score))
            assert results.means(name)[model].item() == pytest.approx(expected, abs=1e-12)
    np.testing.assert_allclose(results.scores["recall"], results.scores["accuracy"])


def test_headings_say_whether_a_score_is_weighted_or_of_one_class(skewed, tmp_path):
    wekapet.write_data(path := tmp_path / "skewed.arff", *skewed)
    command = ["compare", path, "-m", "ZeroR", "--repeats", 1, "--metric", "pr_auc"]
    assert "Weighted PR-AUC" in cli(*command).stdout
    shown = cli(*command, "--positive", "minority").stdout
    assert "PR-AUC of the positive class" in shown and "positive class is 'maybe'" in shown
    refused = cli(*command, "--positive", "mayby")
    assert refused.exit_code == 2 and "skewed" in refused.stderr and "'maybe'" in refused.stderr


def test_the_calibration_error_is_pooled_over_each_repeat():
    results = wekapet.compare(mixed(), ["NB", "C4.4"], cv=wekapet.WekaKFold(10, 2))
    pooled = {}
    for model in results.models:
        errors = []
        for _, rows in results.predictions(results.datasets[0], model).groupby("repeat"):
            probabilities = rows.filter(like="p_").to_numpy()
            top, is_right = (
                probabilities.max(axis=1),
                probabilities.argmax(axis=1) == rows["actual"].cat.codes,
            )
            gaps = (top - is_right).groupby(np.minimum(top * 10, 9).astype(int)).sum()
            errors.append(gaps.abs().sum() / len(rows))
        pooled[model] = np.mean(errors)
    assert results.means("ece").iloc[0].to_dict() == pytest.approx(pooled)
    assert results.tests("ece")["difference"].item() == pytest.approx(pooled["C4.4"] - pooled["NB"])
    assert results.tests("ece")["n"].item() == 20
    assert results.scores["calibration_error"].mean() > 1.5 * max(pooled.values())


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (reference.f1_score, lambda y, said, _: reference.f1_score(y, said, pos_label="no")),
        (
            functools.partial(reference.f1_score, pos_label="yes"),
            lambda y, said, _: reference.f1_score(y, said, pos_label="yes"),
        ),
        (reference.roc_auc_score, lambda y, _, p: reference.roc_auc_score(y == "no", p["no"])),
        (reference.log_loss, lambda y, _, p: reference.log_loss(y, p[["no", "yes"]])),
        (reference.brier_score_loss, lambda y, _, p: ((p["no"] - (y == "no")) ** 2).mean()),
        (reference.cohen_kappa_score, lambda y, said, _: reference.cohen_kappa_score(y, said)),
        (geometric_mean_score, lambda y, said, _: geometric_mean_score(y, said)),
    ],
)
def test_a_function_of_scikit_learns_is_a_metric_in_one_line(function, expected):
    metric = wekapet.Metric("theirs", function, higher_is_better=True)
    results = wekapet.compare(mixed(classes=2), ["NB"], cv=3, metrics=metric)
    np.testing.assert_allclose(results.scores["theirs"], per_fold(results, "NB", expected), 1e-12)


def test_such_functions_take_their_own_options_for_more_classes(skewed):
    macro = functools.partial(reference.f1_score, average="macro")
    of_pairs = functools.partial(reference.roc_auc_score, multi_class="ovo")
    of_rare = functools.partial(reference.recall_score, labels=["maybe"], average="macro")
    own = [wekapet.Metric(*one, True) for one in (("f", macro), ("a", of_pairs), ("r", of_rare))]
    scores = wekapet.compare(skewed, ["NB"], cv=3, metrics=own, positive="maybe").scores
    np.testing.assert_allclose(
        scores[["f", "a", "r"]], scores[["macro_f1", "auc", "positive_recall"]]
    )
    with pytest.raises(wekapet.StudyError, match=r"average.*functools\.partial"):
        wekapet.compare(skewed, ["NB"], cv=3, metrics=wekapet.Metric("f", reference.f1_score, True))


def test_a_two_class_evaluation_gives_both_brier_scores():
    found = wekapet.evaluate("NB", mixed(classes=2), bootstrap=20)
    rows = found.predictions
    usual = reference.brier_score_loss(rows["actual"] == "no", rows["p_no"])
    assert (found.binary_brier, found.brier) == pytest.approx((usual, 2 * usual))
    assert "summed over the classes" in repr(found) and f"{usual:.4f}" in found._repr_html_()
