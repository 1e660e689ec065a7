"""With a positive class, a metric's plain name is that class's score."""

import pytest
from sklearn import metrics

import wekapet
from tests.support import INPUTS, mixed


def test_the_figures_are_of_that_class():
    found = wekapet.evaluate("NB", INPUTS / "ward.csv", positive="relapse", bootstrap=20)
    rows = found.predictions
    actual, called = rows["actual"] == "relapse", rows["predicted"] == "relapse"
    expected = {
        "recall": metrics.recall_score(actual, called),
        "precision": metrics.precision_score(actual, called),
        "f_measure": metrics.f1_score(actual, called),
        "pr_auc": metrics.average_precision_score(actual, rows["p_relapse"]),
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected)
    assert found.intervals["recall"] == found.intervals["positive_recall"]


def with_two_stray_labels():
    X, y = mixed(classes=2)
    y = y.cat.add_categories("typo")
    y.iloc[:2] = "typo"
    return X, y


def test_an_evaluation_remarks_on_a_minority_of_two_rows():
    with pytest.warns(wekapet.WekapetWarning, match="'typo', which has only 2 rows"):
        found = wekapet.evaluate("NB", with_two_stray_labels(), positive="minority", bootstrap=0)
    assert "only 2 rows" in found.to_json()
    assert not wekapet.evaluate("NB", mixed(), positive="minority", bootstrap=0).remarks
