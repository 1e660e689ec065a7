import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

import wekapet
from tests.support import INPUTS, succeeds
from wekapet import metrics
from wekapet.metrics.catalog import declared_metrics
from wekapet.metrics.forecasts import Forecasts, sum_where
from wekapet.metrics.truth import kl, truth_error

Y = list("aaabb")
P = np.array([[0.85, 0.15], [0.85, 0.15], [0.25, 0.75], [0.25, 0.75], [0.25, 0.75]])


@st.composite
def forecasts(draw):
    random, classes = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(2, 6))
    y = np.concatenate(
        [np.arange(classes), random.integers(classes, size=draw(st.integers(0, 60)))]
    )
    votes = random.integers(1, 4, (len(y), classes))
    return y, votes / votes.sum(axis=1, keepdims=True), random.integers(1, 4, len(y))


@given(forecasts())
def test_against_scikit_learn(case):
    y, p, weights = case
    binary = p.shape[1] == 2
    columns = [reference.roc_auc_score(y == label, p[:, label]) for label in range(2)]
    expected = np.mean(columns) if binary else reference.roc_auc_score(y, p, multi_class="ovo")
    assert metrics.m_measure(y, p) == pytest.approx(expected, abs=1e-12)
    assert metrics.cll(y, p) == pytest.approx(-reference.log_loss(y, p, normalize=False))
    assert metrics.log_loss(y, p, sample_weight=weights) == pytest.approx(
        reference.log_loss(y, p, sample_weight=weights)
    )
    assert metrics.brier(y, p) == pytest.approx(
        reference.brier_score_loss(y, p, scale_by_half=False)
    )


@pytest.mark.parametrize(
    "name",
    sorted(
        set(metrics.__all__)
        - {"cll_scorer", "m_measure_scorer", "count_zeros", "expected_cost", "least_cost_class"}
    ),
)
@given(case=forecasts())
def test_a_weight_is_a_repeated_row(name, case):
    y, p, weights = case
    metric = getattr(metrics, name)
    repeated = metric(np.repeat(y, weights), np.repeat(p, weights, axis=0))
    assert metric(y, p, sample_weight=weights) == pytest.approx(repeated, nan_ok=True)


def test_by_hand():
    reliability = 2 * (2 * 0.15**2 + 3 * (0.25 - 1 / 3) ** 2) / 5
    resolution = 2 * (2 * (1 - 0.6) ** 2 + 3 * (1 / 3 - 0.6) ** 2) / 5
    assert metrics.reliability(Y, P) == pytest.approx(reliability)
    assert metrics.resolution(Y, P) == pytest.approx(resolution)
    assert metrics.brier(Y, P) == pytest.approx(reliability - resolution + 2 * 0.6 * 0.4)
    assert metrics.calibration_error(Y, P) == pytest.approx((2 * 0.15 + 3 * (0.75 - 2 / 3)) / 5)
    assert metrics.accuracy(Y, P) == 0.8
    # Saying "b" costs 4 times p(a), which is too much at 0.25, so every decision is "a".
    assert metrics.expected_cost(Y, P, {"a": {"a": 0, "b": 4}, "b": {"a": 1, "b": 0}}) == 2 / 5


def test_the_two_rmses_differ():
    p, labels = [[0.5, 0.3, 0.2]], list("abc")
    assert metrics.rmse_true_class(["a"], p, labels=labels) == 0.5
    assert metrics.rmse(["a"], p, labels=labels) == pytest.approx(math.sqrt(0.38 / 3))


def test_errors_from_the_truth():
    one = Forecasts(
        np.array([0]), np.array([[0.5, 0.25, 0.25]]), np.ones(1), truth=np.array([[0.75, 0.25, 0]])
    )
    assert kl(one) == pytest.approx(0.75 * math.log(1.5))
    assert truth_error(one) == 0.125


def test_a_zero_is_minus_infinity_unless_floored():
    table = pd.read_csv(INPUTS / "zero_probability.csv")
    y, p = table.pop("actual"), table.rename(columns=lambda name: name[2:])
    assert (metrics.cll(y, p), metrics.count_zeros(y, p), metrics.m_measure(y, p)) == (
        -math.inf,
        1,
        0.625,
    )
    assert metrics.cll(y, p, floor=0.01) == pytest.approx(math.log(0.8 * 0.01 * 0.7 * 0.95))
    assert math.isnan(metrics.m_measure(y[:2], p[:2]))


@pytest.mark.parametrize(
    ("y", "p", "message"),
    [
        (Y, P * 1.1, "sum to one"),
        (Y, P * np.nan, "sum to one"),
        (Y[:3], P[:3], "labels="),
        (Y, P[:2], "5 rows"),
    ],
)
def test_what_cannot_be_scored_is_refused(y, p, message):
    with pytest.raises(wekapet.DataError, match=message):
        metrics.cll(y, p)


def test_no_jvm_is_needed():
    succeeds(
        "import wekapet; assert wekapet.metrics.cll([0, 1], [[1, 0], [0, 1]]) == 0",
        JAVA_HOME="/no/java",
    )


@given(st.integers(0, 9999), st.integers(0, 40), st.integers(1, 12), st.booleans())
def test_a_fold_has_the_same_bits_in_a_stack_as_alone(seed, rows, classes, is_weighted):
    random, folds = np.random.default_rng(seed), 3
    size = folds * rows
    votes = random.integers(3, size=(size, classes)) + np.eye(classes)[0]
    arrays = {
        "actual": random.integers(classes, size=size),
        "probabilities": votes / votes.sum(axis=1, keepdims=True),
        "weights": random.integers(4, size=size) / 3.1 if is_weighted else np.ones(size),
        "truth": random.dirichlet(np.ones(classes), size),
    }
    costs = random.random((classes, classes))
    stack = Forecasts(**arrays, costs=costs, positive=0).stacked(folds)
    alone = [
        Forecasts(**{name: array[part] for name, array in arrays.items()}, costs=costs, positive=0)
        for part in np.split(np.arange(size), folds)
    ]
    for name, score in declared_metrics().items():
        expected = [score.compute(one) for one in alone]
        np.testing.assert_array_equal(score.function(stack), expected, name)


@given(st.integers(0, 9999), st.integers(0, 300))
def test_a_masked_sum_rounds_as_the_sum_of_its_terms(seed, size):
    random = np.random.default_rng(seed)
    values, counted = random.normal(size=(3, size)), random.random((3, size)) < [[0], [0.6], [1]]
    expected = [line[kept].sum() for line, kept in zip(values, counted, strict=True)]
    assert sum_where(values, counted).tolist() == expected


def test_many_rows_are_ranked_a_few_classes_at_a_time():
    random = np.random.default_rng(1)
    y, votes = random.integers(5, size=400_000), random.integers(1, 30, (400_000, 5))
    votes[np.arange(len(y)), y] += y
    p = votes / votes.sum(axis=1, keepdims=True)
    assert metrics.m_measure(y, p) == pytest.approx(
        reference.roc_auc_score(y, p, multi_class="ovo")
    )
    expected = reference.roc_auc_score(y, p, multi_class="ovr", average="weighted")
    assert metrics.roc_area(y, p) == pytest.approx(expected)
