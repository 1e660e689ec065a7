"""The cost of deciding by the probabilities."""

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.metrics.catalog import declare
from wekapet.metrics.decisions import cheapest
from wekapet.metrics.forecasts import Forecasts, PerFold


def costs_of_decisions(forecasts: Forecasts, decided: Ints) -> Floats:
    """What each row costs. As in Weka, an unclassified row costs the most that its class can."""
    assert forecasts.costs is not None
    worst = forecasts.costs.max(axis=1)[forecasts.actual]
    return np.where(forecasts.is_unclassified, worst, forecasts.costs[forecasts.actual, decided])


def _least_costs(forecasts: Forecasts) -> Floats:
    assert forecasts.costs is not None
    return costs_of_decisions(forecasts, cheapest(forecasts.probabilities, forecasts.costs))


@declare(
    11,
    "cost",
    "Expected cost",
    higher_is_better=False,
    aliases=("expected_cost",),
    needs="costs",
    per_row=_least_costs,
    is_headline=True,
)
def expected_cost(forecasts: Forecasts) -> PerFold:
    """The cost per row of deciding by least expected cost.

    As in Weka, an unclassified row costs the most that its class can.
    """
    return np.nan if forecasts.costs is None else forecasts.mean(_least_costs(forecasts))


def _own_costs(forecasts: Forecasts) -> Floats:
    return costs_of_decisions(forecasts, forecasts.predicted)


@declare(
    32,
    "average_cost",
    "Average cost",
    higher_is_better=False,
    needs="costs",
    per_row=_own_costs,
    is_headline=True,
)
def average_cost(forecasts: Forecasts) -> PerFold:
    """The cost per row of the classes that the model itself predicts, as in Weka's summary."""
    return np.nan if forecasts.costs is None else forecasts.mean(_own_costs(forecasts))
