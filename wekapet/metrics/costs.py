"""The cost of deciding by the probabilities."""

import numpy as np

from wekapet.metrics.catalog import declare
from wekapet.metrics.decisions import cheapest
from wekapet.metrics.forecasts import Forecasts, PerFold


@declare(
    11, "cost", "Expected cost", higher_is_better=False, needs="costs", aliases=("expected_cost",)
)
def expected_cost(forecasts: Forecasts) -> PerFold:
    """The cost per row of deciding by least expected cost.

    As in Weka, an unclassified row costs the most that its class can.
    """
    if (costs := forecasts.costs) is None:
        return np.nan
    decided = costs[forecasts.actual, cheapest(forecasts.probabilities, costs)]
    worst = costs.max(axis=1)[forecasts.actual]
    return forecasts.mean(np.where(forecasts.is_unclassified, worst, decided))
