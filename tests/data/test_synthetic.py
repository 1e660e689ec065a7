import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import wekapet
from wekapet import metrics
from wekapet.data.synthetic import GENERATORS


@pytest.mark.parametrize("kind", GENERATORS)
def test_the_truth_is_the_labels_own_distribution(kind):
    X, y, truth = wekapet.make_data(kind, rows=30_000)
    assert metrics.reliability(y, truth) < 0.001 < 0.05 < metrics.resolution(y, truth)
    learner = HistGradientBoostingClassifier(random_state=0)
    learnt = learner.fit(X[:20_000], y[:20_000]).predict_proba(X[20_000:])
    prior = np.tile(truth.mean(), (10_000, 1))
    best, found, blind = (metrics.log_loss(y[20_000:], p) for p in (truth[20_000:], learnt, prior))
    # No learner beats the truth, and a good one gets most of the way there from the columns.
    assert best < found < best + (blind - best) / 4


@pytest.mark.parametrize("kind", GENERATORS)
def test_seeds(kind):
    one, again, other = (wekapet.make_data(kind, rows=50, seed=seed)[2] for seed in (1, 1, 2))
    assert one.equals(again) and not np.allclose(one, other)


@pytest.mark.parametrize(
    "spec", ["synthetic:tre", "synthetic:tree,rows=0", "synthetic:tree,size=3"]
)
def test_a_wrong_generator_is_named(spec):
    with pytest.raises(wekapet.DataError, match=spec):
        wekapet.compare(spec)
