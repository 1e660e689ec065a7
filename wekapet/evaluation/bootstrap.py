"""Intervals from resampling the test rows."""

import math
from collections.abc import Callable

import numpy as np

from wekapet.data.dataset import Floats

_TAILS = (0.025, 0.975)
_MANY_PROBABILITIES = 50_000


def usual_draws(probabilities: int) -> int:
    return 1000 if probabilities <= _MANY_PROBABILITIES else 200


def intervals(
    figures_of: Callable[[Floats], dict[str, float]], rows: int, draws: int, seed: int
) -> dict[str, tuple[float, float]]:
    """95% percentile intervals. ``figures_of`` is given how often each row was drawn.

    A figure that is undefined in over a tenth of the draws has none.
    """
    random = np.random.default_rng(seed)
    samples = [
        figures_of(np.bincount(random.integers(rows, size=rows), minlength=rows).astype(float))
        for _ in range(draws)
    ]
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
