import math

import numpy as np
import pandas as pd
import pytest

import wekapet
from wekapet.data.inputs import dataset_of
from wekapet.trees.smoothers import soft_routing
from wekapet.trees.tree import LEAF, THRESHOLD


def by_definition(tree, own, row, node=0, weight=1.0, estimate=None):
    """The mixture as docs/models.md defines it, a node at a time."""
    counts, n = tree.counts[node], tree.totals[node]
    if estimate is None:
        estimate = (counts + 1 / len(counts)) / (n + 1)
    else:
        estimate = (counts + own.m * estimate) / (n + own.m)
    if tree.kind[node] == LEAF or weight < 0.004:
        return weight * estimate
    column, parts = tree.column[node], {}
    for branch, child in enumerate(tree.children(node)):
        if math.isnan(row[column]):
            near = 1
        elif tree.kind[node] == THRESHOLD:
            beyond = row[column] - tree.value[node] - own.offsets[column]
            near = (1 + math.tanh((branch - 0.5) * beyond / own.blur / own.scales[column])) / 2
        else:
            steps = abs(row[column] - branch)
            near = own.scales[column] * math.exp(-steps / own.blur) if steps else 1
        parts[child] = tree.totals[child] * (near + own.leak / n + own.spread)
    whole = sum(parts.values())
    return sum(
        by_definition(tree, own, row, child, weight * part / whole, estimate)
        for child, part in parts.items()
    )


@pytest.mark.parametrize("name", ["{}", "place {}"])
def test_a_column_of_many_values(name, monkeypatch):
    random = np.random.default_rng(0)
    codes, x = random.integers(150, size=3000), random.normal(size=3000)
    y = 2 * np.sin(codes) + x + random.logistic(0, 0.5, 3000) > 0
    codes[::30], x[::50] = -1, np.nan
    places = pd.Categorical.from_codes(codes, [name.format(at) for at in range(160)])
    X = pd.DataFrame({"place": places, "x": x})
    model = wekapet.PETAuto().fit(X, y)
    tree, own = model.model_.tree, model.model_.smoother
    assert tree.n_children.max() == 160
    rows = dataset_of(X, y).values[:101]
    expected = np.array([by_definition(tree, own, row) for row in rows]) ** own.power
    found = model.predict_proba(X[:101])
    np.testing.assert_allclose(found, expected / expected.sum(axis=1, keepdims=True), 1e-10)
    monkeypatch.setattr(soft_routing, "_MOST_PARTS", 40)
    np.testing.assert_array_equal(model.predict_proba(X[:101]), found)
