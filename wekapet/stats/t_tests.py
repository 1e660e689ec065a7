"""Tests that compare two models on the same cross-validation folds of one data set."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from wekapet.data.dataset import Floats
from wekapet.errors import DataError
from wekapet.stats.rounding import is_rounding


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
    """Nadeau and Bengio's two-tailed corrected resampled t-test, as in Weka's Experimenter.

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
    found = Differences.of(*paired(a, b), test_train_ratio)
    return TTest(*(np.asarray(value).item() for value in found.t_test(confidence).values()))


def bayesian_t_test(a: Any, b: Any, test_train_ratio: float, *, rope: float = 0.0) -> Posterior:
    """Corani and Benavoli's Bayesian correlated t-test of two models on one data set.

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
    return Posterior(*map(float, Differences.of(*paired(a, b), test_train_ratio).posterior(rope)))


def check_rope(rope: float) -> None:
    if not 0 <= rope < math.inf:
        raise DataError(f"rope must be zero or more; got {rope!r}.")


@dataclass(frozen=True, eq=False)
class Differences:
    """The mean, standard error and number of the differences, for one pair of models or many."""

    mean: Any
    error: Any
    n: Any

    @classmethod
    def of(cls, a: Floats, b: Floats, test_train_ratio: float) -> "Differences":
        """Take a − b along the last axis, leaving out the places where either is NaN."""
        if not 0 <= test_train_ratio < math.inf:
            raise DataError(f"test_train_ratio must be zero or more; got {test_train_ratio!r}.")
        defined = ~(np.isnan(a) | np.isnan(b))
        n = defined.sum(axis=-1)
        with np.errstate(invalid="ignore", divide="ignore"):
            differences = np.where(defined & ~is_rounding(a - b, np.abs(a)), a - b, 0)
            mean = differences.sum(axis=-1) / n
            squares = np.where(defined, (differences - mean[..., None]) ** 2, 0)
            error = np.sqrt((1 / n + test_train_ratio) * (squares.sum(axis=-1) / (n - 1)))
        return cls(mean, np.where(n > 1, error, np.nan), n)

    def t_test(self, confidence: float = 0.95) -> dict[str, Any]:
        """The fields of a TTest. As in Weka, no spread means certainty either way."""
        with np.errstate(invalid="ignore", divide="ignore"):
            t = np.where((self.mean == 0) & (self.error == 0), 0, self.mean / self.error)
        margin = self.error * special.stdtrit(self.n - 1, (1 + confidence) / 2)
        return {
            "difference": self.mean,
            "low": self.mean - margin,
            "high": self.mean + margin,
            "t": t,
            "p": 2 * special.stdtr(self.n - 1, -np.abs(t)),
            "n": self.n,
        }

    def posterior(self, rope: float) -> tuple[Any, Any, Any]:
        """The chances that the mean is below, within and above the region of equivalence."""
        check_rope(rope)

        def beyond(gap: Any) -> Any:
            with np.errstate(invalid="ignore", divide="ignore"):
                chance = special.stdtr(self.n - 1, gap / self.error)
            return np.where(self.error == 0, gap > 0, chance)

        below, above = beyond(-rope - self.mean), beyond(self.mean - rope)
        has_width = (rope > 0) | (self.error == 0)
        return below, np.maximum(1 - below - above, 0) * has_width, above
