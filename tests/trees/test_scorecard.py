"""PET-Score's learner, on tables whose right answer is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.trees.score import regression
from wekapet.trees.score.learning import learn_scorecard
from wekapet.trees.score.scorecard import Scorecard, ScoreTest, holding

AGE, DOSE = Column("age", "numeric"), Column("dose", "numeric")
TOWN = Column("town", "nominal", tuple("abcdefg"))


def table_of(columns, cells, labels, n_classes=2, weights=None):
    target = Column("class", "nominal", tuple(map(str, range(n_classes))))
    weights = np.ones(len(labels)) if weights is None else np.array(weights, float)
    cells = np.column_stack(cells).astype(float)
    return Dataset(Schema(tuple(columns), target), cells, np.array(labels, float), weights)


def learn(table, max_rules=32):
    ordered = [not column.is_nominal for column in table.schema.columns]
    return learn_scorecard(table, ordered, max_rules)


def printed(card):
    return card.rules, card.base.tolist(), card.points.tolist(), card.counts.tolist()


def patients(rows):
    random = np.random.default_rng(0)
    age, town = random.integers(20, 80, rows), random.integers(7, size=rows)
    return age, town, np.where(random.random(rows) < 0.2, np.nan, random.normal(size=rows))


def noisy(rows=150):
    age, town, dose = patients(rows)
    risk = age / 20 + (town < 2) + np.random.default_rng(1).normal(size=rows)
    return table_of([AGE, TOWN, DOSE], [age, town, dose], np.digitize(risk, [2, 3.5]), 3)


def test_rows_are_added_up_as_by_hand():
    rules = (
        (ScoreTest(0, ">", (60,), False), ScoreTest(1, "not in", (0, 2), False)),
        (ScoreTest(0, "<=", (30,), True),),
        (ScoreTest(1, "in", (), True),),
    )
    points = np.array([[0, 30], [0, -10], [0, 20]])
    card = Scorecard(rules, np.array([0, -10]), points, np.ones(2), np.ones((3, 2)))
    rows = np.array([[61, 1], [60, 1], [61, 2], [np.nan, 1], [61, np.nan]])
    # The totals are 20, -10, -10, -20 and 10, so the odds are 4, 1/2, 1/2, 1/4 and 2.
    assert card.probabilities(rows)[:, 1] == pytest.approx([4 / 5, 1 / 3, 1 / 3, 1 / 5, 2 / 3])


def test_the_regression_is_scikit_learns():
    random = np.random.default_rng(0)
    X, weights = random.normal(size=(300, 3)), random.uniform(1, 3, 300)
    y = (X + random.gumbel(size=X.shape)).argmax(axis=1)
    inputs = np.vstack([np.ones(300), X.T])
    slopes = regression.Regression(inputs, np.eye(3)[:, y] * weights, 1.0).improved(None, 50)
    expected = LogisticRegression(tol=1e-8).fit(X, y, sample_weight=weights).coef_
    np.testing.assert_allclose(slopes[:, 1:], expected, atol=0.005)


def test_it_finds_the_scorecard_that_made_the_labels():
    age, town, dose = patients(4000)
    log_odds = -1 + 2.8 * ((age > 60) & np.isin(town, [1, 4])) + 1.4 * np.isnan(dose)
    labels = np.random.default_rng(1).random(4000) < expit(log_odds)
    card = learn(table_of([AGE, TOWN, DOSE], [age, town, dose], labels), max_rules=2)
    assert card.rules == (
        (ScoreTest(2, "in", (), True),),
        (ScoreTest(0, ">", (60,), False), ScoreTest(1, "in", (1, 4), False)),
    )
    # A log odds of 0.7 is 10 points.
    assert [card.base[1], *card.points[:, 1]] == pytest.approx([-14, 20, 40], abs=4)
    assert card.counts[0].tolist() == np.bincount(labels[np.isnan(dose)]).tolist()


def test_it_finds_tests_that_tell_nothing_alone():
    bits = (np.arange(256)[:, None] >> np.arange(6)) & 1
    labels = bits[:, 1] ^ bits[:, 4]
    table = table_of([Column(name, "nominal", ("n", "y")) for name in "abcdef"], bits.T, labels)
    assert learn(table).probabilities(table.values)[np.arange(256), labels].min() > 0.95


def test_a_weight_of_two_is_two_rows_in_any_order():
    table, random = noisy(), np.random.default_rng(2)
    weights = random.integers(3, size=len(table))
    repeated = table.take(random.permutation(np.arange(len(table)).repeat(weights)))
    card = learn(replace(table, weights=weights.astype(float)), max_rules=8)
    assert printed(card) == printed(learn(repeated, max_rules=8)) and len(card.rules) == 8


def test_the_last_bit_of_another_processors_arithmetic_does_not_change_it(monkeypatch):
    expected = printed(learn(noisy()))
    random, exact = np.random.default_rng(0), np.exp

    def one_bit_off(values):
        return exact(values) * (1 + random.integers(-1, 2, np.shape(values)) * 2.0**-52)

    monkeypatch.setattr(np, "exp", one_bit_off)
    assert printed(learn(noisy())) == expected


def test_columns_that_tell_nothing_leave_the_base_rates():
    cells = [np.ones(200), np.zeros(200), np.full(200, np.nan)]
    table = table_of([AGE, TOWN, DOSE], cells, np.where(np.arange(200) < 40, 1, 3), n_classes=4)
    card = learn(table)
    assert card.rules == ()
    answer = card.probabilities(table.values)[0]
    assert answer == pytest.approx([0, 0.2, 0, 0.8], abs=0.02) and answer.min() > 0


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([np.nan, -1e300, 0, 1e-300, 1, 2.5]),
            st.sampled_from([np.nan, 0, 1, 6]),
            st.integers(0, 3),
            st.sampled_from([1e-9, 0.5, 1, 40, 1e9]),
        ),
        min_size=1,
        max_size=8,
    ),
    st.integers(1, 4),
)
def test_any_tiny_table_gives_a_sound_scorecard(rows, max_rules):
    age, town, labels, weights = zip(*rows, strict=True)
    table = table_of([AGE, TOWN], [age, town], labels, 4, weights)
    card = learn(table, max_rules)
    assert len(card.rules) <= max_rules and all(1 <= len(rule) <= 3 for rule in card.rules)
    assert card.counts.sum(axis=1) == pytest.approx(holding(card.rules, table.values) @ weights)
    assert set(card.probabilities(table.values).argmax(axis=1)) <= set(labels)


def test_classes_beyond_those_that_propose_in_one_round_get_their_rules():
    labels = np.arange(400) % 40
    table = table_of([AGE, DOSE], [labels // 8, labels % 8], labels, n_classes=40)
    assert (learn(table, 12).probabilities(table.values).argmax(axis=1) == labels).all()


def test_thresholds_are_round_unless_the_rows_call_for_every_digit():
    random = np.random.default_rng(0)
    dose = random.uniform(4, 6, 2000)
    gradual, sharp = random.random(2000) < expit(3 * (dose - 5)), dose > 5.125

    def cuts(labels):
        return [rule[0].values[0] for rule in learn(table_of([DOSE], [dose], labels), 4).rules]

    assert cuts(gradual) == pytest.approx(np.round(cuts(gradual), 2), abs=1e-12)
    assert any(dose[~sharp].max() <= cut < dose[sharp].min() for cut in cuts(sharp))
