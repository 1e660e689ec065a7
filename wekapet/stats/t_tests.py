"""Tests that compare two models on the same cross-validation folds of one data set."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from wekapet.data.dataset import Floats
from wekapet.errors import DataError


@dataclass(frozen=True)
class TTest:
    """``difference`` is the mean of a − b over ``n`` folds; ``low`` to ``high`` is its interval."""

    difference: float
    low: float
    high: float
    t: float
    p: float
    n: int


@dataclass(frozen=True)
class Posterior:
    """The probabilities that a − b is below, within and above the region of equivalence."""

    below: float
    equivalent: float
    above: float


def paired(a: Any, b: Any) -> tuple[Floats, Floats]:
    """Returns two models' scores as arrays, without the pairs in which either is NaN."""
    first, second = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    if first.ndim != 1 or first.shape != second.shape:
        raise DataError(f"Scores must come in pairs; got shapes {first.shape} and {second.shape}.")
    defined = ~(np.isnan(first) | np.isnan(second))
    return first[defined], second[defined]


def corrected_t_test(a: Any, b: Any, test_train_ratio: float, *, confidence: float = 0.95) -> TTest:
    """Nadeau and Bengio's two-tailed test, as in Weka's Experimenter.

    The result has ``difference`` (the mean of a − b), ``low``, ``high``, ``t``, ``p`` and ``n``.
    With fewer than two pairs, or an infinite score, p is NaN.

    Parameters
    ----------
    a, b : array-like of shape (folds,)
        Two models' scores on the same folds. Pairs with a NaN are left out.
    test_train_ratio : float
        Test rows over training rows: 1/9 for ten folds.
    confidence : float, default 0.95
        The confidence level of the interval from ``low`` to ``high``.
    """
    if not 0 < confidence < 1:
        raise DataError(f"confidence must be between 0 and 1; got {confidence!r}.")
    mean, error, n = _mean_and_error(a, b, test_train_ratio)
    if math.isnan(error):
        return TTest(mean, math.nan, math.nan, math.nan, math.nan, n)
    t = mean / error if error else math.copysign(math.inf, mean) if mean else 0.0
    margin = error * float(special.stdtrit(n - 1, (1 + confidence) / 2))
    p = 2 * float(special.stdtr(n - 1, -abs(t)))
    return TTest(mean, mean - margin, mean + margin, t, p, n)


def bayesian_t_test(a: Any, b: Any, test_train_ratio: float, *, rope: float = 0.0) -> Posterior:
    """Corani and Benavoli's correlated t-test.

    The result has the chances that a − b is ``below``, ``equivalent`` to and ``above`` zero.

    Parameters
    ----------
    a, b : array-like of shape (folds,)
        Two models' scores on the same folds. Pairs with a NaN are left out.
    test_train_ratio : float
        Test rows over training rows: 1/9 for ten folds.
    rope : float, default 0
        Differences up to this size are equivalent.
    """
    if not 0 <= rope < math.inf:
        raise DataError(f"rope must be zero or more; got {rope!r}.")
    mean, error, n = _mean_and_error(a, b, test_train_ratio)
    if math.isnan(error):
        return Posterior(math.nan, math.nan, math.nan)
    if error == 0:
        return Posterior(float(mean < -rope), float(abs(mean) <= rope), float(mean > rope))
    below = float(special.stdtr(n - 1, (-rope - mean) / error))
    above = float(special.stdtr(n - 1, (mean - rope) / error))
    return Posterior(below, max(0.0, 1 - below - above) if rope else 0.0, above)


def _mean_and_error(a: Any, b: Any, test_train_ratio: float) -> tuple[float, float, int]:
    if not 0 <= test_train_ratio < math.inf:
        raise DataError(f"test_train_ratio must be zero or more; got {test_train_ratio!r}.")
    first, second = paired(a, b)
    with np.errstate(invalid="ignore"):
        differences = first - second
        n = len(differences)
        mean = float(differences.mean()) if n else math.nan
    if n < 2 or not math.isfinite(mean):
        return mean, math.nan, n
    return mean, math.sqrt((1 / n + test_train_ratio) * float(differences.var(ddof=1))), n
