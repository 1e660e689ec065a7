"""With costs, an evaluation says what each threshold would cost."""

import numpy as np
import pytest

import wekapet
from tests.support import mixed

COSTS = {"yes": {"yes": -1, "no": 5}, "no": {"yes": 2, "no": 0}}


@pytest.mark.parametrize(
    ("positive", "other", "implied"), [("yes", "no", 0.25), ("no", "yes", 0.75)]
)
def test_costs_by_threshold_equal_a_count_by_hand(positive, other, implied, tmp_path):
    X, y = mixed(classes=2)
    weights = 1.0 + np.arange(len(y)) % 3
    model = wekapet.J48().fit(X[::2], y[::2])
    risks = model.predict_distribution(X)[positive].to_numpy()

    def cost(threshold):
        decided = np.where(risks >= threshold, positive, other)
        return np.average([COSTS[a][b] for a, b in zip(y, decided, strict=True)], weights=weights)

    found = wekapet.evaluate(
        model, X, y, sample_weight=weights, costs=COSTS, positive=positive, bootstrap=0
    )
    assert found.thresholds["cost"].tolist() == pytest.approx(
        list(map(cost, found.thresholds.index))
    )
    assert found.implied_threshold == implied
    assert found.optimistic_cost == pytest.approx(min(map(cost, [*risks, 1])))
    assert found.optimistic_cost == pytest.approx(cost(found.optimistic_threshold))
    counted = found.least_cost_confusion.stack()
    total = sum(rows * COSTS[actual][decided] for (actual, decided), rows in counted.items())
    assert total / weights.sum() == pytest.approx(found.cost)
    found.write_html(tmp_path / "page.html")
    assert "Cost at each threshold" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "(optimistic)" in str(found)


def test_more_classes_have_a_confusion_matrix_and_no_threshold():
    X, y = mixed(classes=3)
    costs = {a: {b: float(a != b) for b in y.cat.categories} for a in y.cat.categories}
    found = wekapet.evaluate("NB", X, y, cv=2, costs=costs, bootstrap=0)
    assert found.least_cost_confusion.equals(found.confusion)
    assert "implied_threshold" not in found.figures
    assert "Deciding by cost" in str(found)
