import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekapet
from tests.support import mixed, problems
from tests.trees.rules import applied, parsed
from wekapet.data.dataset import Rows
from wekapet.data.inputs import dataset_of
from wekapet.models.core.training import Training
from wekapet.trees.small import teacher
from wekapet.trees.small.bins import roundest


def rules_of(X, y, weights=None, **parameters):
    return wekapet.show(wekapet.PETSmall(**parameters).fit(X, y, weights), "rules")


@settings(max_examples=12)
@given(problem=problems(), max_leaves=st.sampled_from([1, 2, 7, 32]))
def test_its_printed_rules_give_its_probabilities(problem, max_leaves):
    X, y, weights = problem
    model = wekapet.PETSmall(max_leaves=max_leaves).fit(X, y, weights)
    random = np.random.default_rng(0)
    # New combinations of the cells. They are missing only where some training row was.
    new = X[weights > 0].apply(
        lambda cells: cells.sample(200, replace=True, random_state=random).array
    )
    rules = wekapet.show(model, "rules")
    assert len(rules.splitlines()) <= max_leaves
    found = applied(rules, new, model.declared_classes_)
    np.testing.assert_allclose(found, model.predict_distribution(new), 1e-5)
    assert (found > 0).all(axis=None)


def test_test_rows_cannot_influence_it():
    data = dataset_of(*mixed(rows=300))
    train, test = np.arange(200), np.arange(200, 300)
    values, labels = data.values.copy(), data.labels.copy()
    values[201:, :2], labels[200:] = 1e6, 0
    changed = dataclasses.replace(data, cells=values, labels=labels)
    one, other = (wekapet.PETSmall()._learn(Training(table, train)) for table in (data, changed))
    assert np.array_equal(one.distribution(Rows(data, test)), other.distribution(Rows(data, test)))


def test_the_same_rows_give_the_same_tree_in_any_order_or_as_weights():
    X, y = mixed()
    weights = np.arange(len(X)) % 3
    repeated = np.random.default_rng(0).permutation(np.repeat(np.arange(len(X)), weights))
    rules = rules_of(X, y, weights)
    assert rules == rules_of(X.iloc[repeated], y.iloc[repeated]) and rules.count("\n") > 5


def test_the_last_bit_of_another_processors_exponentials_does_not_change_it(monkeypatch):
    X, y = mixed(rows=200)
    expected = wekapet.PETSmall().fit(X, y).predict_proba(X)
    random, exact = np.random.default_rng(0), teacher.softmax

    def one_bit_off(values, axis):
        return np.nextafter(exact(values, axis=axis), random.integers(2, size=values.shape))

    monkeypatch.setattr(teacher, "softmax", one_bit_off)
    found = wekapet.PETSmall().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)


def test_it_finds_a_clean_rule_in_the_users_own_terms():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"age": random.integers(20, 80, 900), "noise": random.normal(size=900)})
    X["town"] = random.choice(list("abcdefg"), 900)
    X["id"] = [f"row {at}" for at in range(900)]
    y = np.where(X["town"].isin(list("bef")) & (X["age"] > 50), "ill", "well")
    rules = parsed(rules_of(X, y, max_leaves=3))
    ((tests, answer),) = (rule for rule in rules if rule[1]["ill"] > 0.1)
    assert sorted(tests) == ["age > 50", "town in {b, e, f}"] and answer["ill"] > 0.95


def test_being_missing_is_evidence_only_where_training_saw_it():
    x = np.tile([1.0, 2, 3, 4], 50)
    X = pd.DataFrame({"x": np.where(np.arange(200) < 60, np.nan, x)})
    rules = parsed(rules_of(X, X["x"].isna(), max_leaves=2))
    assert [tests for tests, _ in rules] == [["x is known"], ["x is missing"]]
    model = wekapet.PETSmall(max_leaves=2).fit(pd.DataFrame({"x": x}), x > 1)
    low, high, unknown = model.predict_proba(pd.DataFrame({"x": [1, 4, np.nan]}))
    np.testing.assert_allclose(unknown, low / 4 + 3 * high / 4)


def test_ordered_values_split_into_neighbours():
    bands = ["10-19", "20-29", "30-39", "40-49"]
    X = pd.DataFrame({"age": bands * 30})
    for tests, _ in parsed(rules_of(X, X["age"].isin(bands[::2]), max_leaves=2)):
        assert tests[0] in ("age = 10-19", "age = 40-49") or "20-29, 30-39" in tests[0]


def test_dates_and_a_wide_table():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 110))).add_prefix("x")
    X["day"] = pd.date_range("2020-01-01", periods=120)
    assert rules_of(X, X["day"] > "2020-03-01", max_leaves=2).startswith(
        "IF day <= 2020-03-01 THEN"
    )


def test_it_is_nearer_the_truth_than_m_branch_with_fewer_leaves():
    data = ["synthetic:waves,rows=300", "synthetic:network,rows=300"]
    means = wekapet.compare(data, ["PET-Small", "C4.4-M", "C4.5-M"], cv=3, jobs=1).means("kl")
    assert set(means.idxmin(axis=1)) == {"PET-Small"}


@pytest.mark.parametrize("max_leaves", [0, 2.5, "8"])
def test_a_wrong_size(max_leaves):
    with pytest.raises(wekapet.ModelError, match="max_leaves must be a whole number"):
        wekapet.PETSmall(max_leaves=max_leaves).fit(*mixed())


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(3, 4, 3), (0.27, 0.28, 0.27), (1.9, 2.9, 2.4), (480, 530, 500), (-0.13, 0.11, 0)],
)
def test_thresholds_are_round(low, high, cut):
    assert roundest(low, high) == cut


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2, unique=True)
)
def test_a_threshold_parts_its_neighbours(pair):
    low, high = sorted(pair)
    assert low <= roundest(low, high) < high


@pytest.mark.parametrize("sign", [1, -1])
def test_a_rare_class_in_a_numbers_tail_gets_its_own_threshold(sign):
    X = pd.DataFrame({"amount": sign * np.arange(3000)})
    rules = rules_of(X, X["amount"].abs() > 2990, max_leaves=2)
    assert rules.startswith(f"IF amount <= {2990 if sign > 0 else -2991} THEN")
