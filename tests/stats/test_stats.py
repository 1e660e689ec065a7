import itertools
import math

import baycomp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference

import wekapet
from tests.support import mixed
from wekapet import stats


def scores(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape) + np.linspace(0, 0.4, shape[0])[:, None]


def test_the_t_test_equals_wekas_tester(weka):
    models = ["C4.5-L", "C4.4", "NB", "KNN-1", "J48 -A"]
    results = wekapet.compare(mixed(rows=153), models, cv=wekapet.WekaKFold(10, 3))
    table = results.scores
    frame = pd.DataFrame(
        {
            "dataset": table["dataset"].astype("category"),
            "model": pd.Categorical(table["model"], models),
            "run": table["repeat"],
            "fold": table["fold"],
            "cll": table["cll"],
            "Number_of_training_instances": table["n_train"],
            "Number_of_testing_instances": table["n_test"],
        }
    )
    instances, java = wekapet.to_instances(frame).jobject, weka.jpype.JClass
    tester = java("weka.experiment.PairedCorrectedTTester")()
    tester.setInstances(instances)
    tester.setDatasetKeyColumns(java("weka.core.Range")("1"))
    tester.setResultsetKeyColumns(java("weka.core.Range")("2"))
    tester.setRunColumn(2)
    tester.setFoldColumn(3)
    assert tester.getNumResultsets() == len(models)
    tests = results.tests()
    for at, test in enumerate(tests.itertuples(), 1):
        theirs = tester.calculateStatistics(instances.instance(0), at, 0, 4)
        assert test.p == pytest.approx(theirs.differencesProbability, abs=1e-9)
        assert test.outcome == {1: "win", 0: "tie", -1: "loss"}[theirs.differencesSignificance]
    assert set(tests["outcome"]) == {"win", "tie", "loss"}


@given(st.integers(0, 999))
def test_without_the_correction_it_is_scipys_paired_test(seed):
    a, b = scores(seed, 2, 20)
    ours, theirs = stats.corrected_t_test(a, b, 0), reference.ttest_rel(a, b)
    assert (ours.t, ours.p, ours.low, ours.high) == pytest.approx(
        (theirs.statistic, theirs.pvalue, *theirs.confidence_interval())
    )


def test_degenerate_differences():
    assert stats.corrected_t_test([1, 2], [1, 2], 0.1).p == 1
    assert stats.corrected_t_test([1, 2], [2, 3], 0.1).p == 0
    assert math.isnan(stats.corrected_t_test([1, -math.inf], [2, 3], 0.1).p)
    assert stats.corrected_t_test([1, 2, math.nan], [2, 4, 0], 0.1).n == 2


@given(st.integers(0, 999), st.sampled_from([0.01, 0.3]))
def test_the_bayesian_test_equals_baycomp(seed, rope):
    a, b = scores(seed, 2, 30)
    ours = stats.bayesian_t_test(a, b, 1 / 9, rope=rope)
    assert (ours.above, ours.equivalent, ours.below) == pytest.approx(
        baycomp.two_on_single(a, b, rope=rope, runs=3), abs=1e-9
    )


def test_the_sign_test_by_hand():
    test = stats.sign_test([1, 1, 1, 1, 1, 0, -math.inf], [0, 0, 0, 0, 0, 1, -math.inf])
    assert (test.wins, test.ties, test.losses, test.p) == (5, 1, 1, pytest.approx(2 * 7 / 64))


@given(st.integers(0, 999))
def test_wilcoxon_and_friedman_equal_scipy(seed):
    untied = scores(seed, 2, 15)
    assert stats.wilcoxon_test(*untied).p == pytest.approx(reference.wilcoxon(*untied).pvalue)
    table = np.round(scores(seed, 4, 15), 1)
    ours, theirs = stats.friedman_test(table.T), reference.friedmanchisquare(*table)
    assert (ours.statistic, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue))


def test_nemenyi_equals_demsars_worked_example():
    """Demšar (2006), section 3.2.2: four classifiers on 14 sets give q = 2.569 and CD = 1.25."""
    test = stats.friedman_test(scores(0, 4, 14).T)
    assert test.critical_difference == pytest.approx(2.569 * math.sqrt(4 * 5 / (6 * 14)), abs=1e-3)
    gaps = np.abs(test.ranks.sort_index().to_numpy()[:, None] - test.ranks.sort_index().to_numpy())
    at_the_limit = stats.friedman_test(scores(0, 4, 14).T, alpha=test.nemenyi.min(axis=None))
    assert at_the_limit.critical_difference == pytest.approx(gaps.max())


def test_holm_by_hand():
    np.testing.assert_allclose(
        stats.holm([0.01, 0.04, math.nan, 0.03, 0.9]), [0.04, 0.09, math.nan, 0.09, 0.9]
    )


@given(st.lists(st.integers(-4, 4), max_size=11))
def test_wilcoxons_p_with_ties_counts_every_way_to_sign_the_ranks(differences):
    untied = np.array([one for one in differences if one])
    ranks = reference.rankdata(np.abs(untied))
    signs = np.array(list(itertools.product([-1, 1], repeat=len(untied))))
    expected = (np.abs(signs @ ranks) >= abs(np.sign(untied) @ ranks)).mean()
    assert stats.wilcoxon_test(differences, np.zeros(len(differences))).p == pytest.approx(expected)


def test_wilcoxons_p_of_very_many_sets_is_normal():
    differences = np.random.default_rng(0).integers(-8, 10, 400)
    expected = reference.wilcoxon(differences, method="approx", correction=False).pvalue
    assert stats.wilcoxon_test(differences, np.zeros(400)).p == pytest.approx(expected)
