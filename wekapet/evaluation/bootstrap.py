"""Intervals from resampling the test rows."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from wekapet.data.dataset import Ints
from wekapet.progress import Reporter

_TAILS = (0.025, 0.975)
_MANY_PROBABILITIES = 50_000
_MOST_PROBABILITIES_SCORED_IN_FULL = 250_000


def usual_draws(probabilities: int) -> int:
    return 1000 if probabilities <= _MANY_PROBABILITIES else 200


def can_score_in_full(probabilities: int) -> bool:
    """Beyond this, only metrics with a score for each row are quick enough to do unasked."""
    return probabilities <= _MOST_PROBABILITIES_SCORED_IN_FULL


def intervals(
    figures_of: Callable[[Ints], dict[str, float]],
    units: Ints,
    draws: int,
    seed: int,
    progress: Reporter | None,
) -> dict[str, tuple[float, float]]:
    """Give 95% percentile intervals, except for figures undefined in over a tenth of the draws.

    ``figures_of`` is given the positions of a sample's predictions. Those with an equal number in
    ``units``, such as the rows of one patient, are drawn together.
    """
    random, samples = np.random.default_rng(seed), []
    units, distinct = pd.factorize(units)
    for _ in range(draws):
        drawn = random.integers(len(distinct), size=len(distinct))
        times = np.bincount(drawn, minlength=len(distinct))[units]
        samples.append(figures_of(np.repeat(np.arange(len(units)), times)))
        if progress is not None:
            progress(len(samples), draws)
    found = {}
    for name in samples[0] if samples else ():
        values = np.array([sample[name] for sample in samples])
        defined = values[~np.isnan(values)]
        found[name] = (math.nan, math.nan)
        if len(defined) >= 0.9 * draws:
            # No interpolation, which would make NaN of an infinite score.
            low, high = np.quantile(defined, _TAILS, method="inverted_cdf")
            found[name] = (float(low), float(high))
    return found
