"""Each metric, computed once, from class positions and a matrix of probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekapet.data.dataset import Floats, Ints
from wekapet.errors import DataError

BINS = 10
# J48 drops branches that weigh under 1e-6, and float32 models are no closer than that.
SUM_TOLERANCE = 1e-5
# With fractional counts, a zero from Weka can come out as -2e-18.
_ROUNDING = 1e-12


def check_distributions(probabilities: Floats, source: str) -> None:
    improper = ~(np.abs(probabilities.sum(axis=1) - 1) <= SUM_TOLERANCE)
    improper |= (probabilities < -_ROUNDING).any(axis=1)
    if improper.any():
        row = int(improper.argmax())
        raise DataError(
            f"{source}: probabilities must be zero or more and sum to one, but the row at position "
            f"{row} sums to {probabilities[row].sum():.6g} and its least value is "
            f"{probabilities[row].min():.6g}. Give every class a column, and normalise the rows."
        )


def check_floor(floor: float | None) -> None:
    if floor is not None and not 0 < floor < 1:
        raise DataError(f"The floor must be above 0 and below 1, such as 1e-10; got {floor!r}.")


def bin_of(probabilities: Floats) -> Ints:
    return np.minimum((probabilities * BINS).astype(np.intp), BINS - 1)


@dataclass(frozen=True, eq=False)
class Forecasts:
    """``actual`` and ``weights`` are (rows,); ``probabilities`` and ``truth`` are (rows, classes).

    ``costs[actual, predicted]`` is the cost of a decision.
    """

    actual: Ints
    probabilities: Floats
    weights: Floats
    floor: float | None = None
    costs: Floats | None = None
    truth: Floats | None = None

    @cached_property
    def of_actual(self) -> Floats:
        return self.probabilities[np.arange(len(self.actual)), self.actual]

    @cached_property
    def outcomes(self) -> Floats:
        return np.asarray(self.actual[:, None] == np.arange(self.probabilities.shape[1]), float)

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum()) or np.nan

    def _mean(self, per_row: Floats) -> float:
        counted = self.weights > 0
        return float((per_row[counted] * self.weights[counted]).sum()) / self.total

    def _log(self, probabilities: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(probabilities, self.floor or 0))

    def cll(self) -> float:
        counted = self.weights > 0
        return float((self._log(self.of_actual[counted]) * self.weights[counted]).sum())

    def log_loss(self) -> float:
        return -self.cll() / self.total

    def zeros(self) -> int:
        return int(((self.of_actual <= 0) & (self.weights > 0)).sum())

    def accuracy(self) -> float:
        return self._mean(self.probabilities.argmax(axis=1) == self.actual)

    def auc(self) -> float:
        size = self.probabilities.shape[1]
        class_weights = np.bincount(self.actual, self.weights, size)
        present = np.flatnonzero(class_weights > 0)
        if len(present) < 2:
            return np.nan
        per_row = self.weights / np.where(class_weights > 0, class_weights, 1)[self.actual]
        total = 0.0
        for label in present:
            own = self.actual == label
            scores = self.probabilities[:, label]
            order = np.argsort(scores[own], kind="stable")
            ranked, others = scores[own][order], scores[~own]
            below = np.concatenate([[0], np.cumsum(per_row[own][order])])
            tied = below[ranked.searchsorted(others)] + below[ranked.searchsorted(others, "right")]
            total += float((per_row[~own] * (1 - tied / (2 * below[-1]))).sum())
        return min(total / (len(present) * (len(present) - 1)), 1.0)

    @cached_property
    def _brier(self) -> float:
        return self._mean(((self.probabilities - self.outcomes) ** 2).sum(axis=1))

    def brier(self) -> float:
        return self._brier

    def rmse(self) -> float:
        return float(np.sqrt(self._brier / self.probabilities.shape[1]))

    def rmse_true_class(self) -> float:
        return float(np.sqrt(self._mean((1 - self.of_actual) ** 2)))

    @cached_property
    def binned(self) -> tuple[Floats, Floats, Floats]:
        """(classes, bins) each: the weight, its sum of forecasts and its sum of outcomes."""
        size = self.probabilities.shape[1]
        cells = (bin_of(self.probabilities) + np.arange(size) * BINS).ravel()
        weights = np.repeat(self.weights, size)

        def summed(values: Floats) -> Floats:
            return np.asarray(np.bincount(cells, values, size * BINS), float).reshape(size, BINS)

        forecast, outcome = weights * self.probabilities.ravel(), weights * self.outcomes.ravel()
        return summed(weights), summed(forecast), summed(outcome)

    def reliability(self) -> float:
        weight, forecast, outcome = self.binned
        used = weight > 0
        return float(((forecast - outcome)[used] ** 2 / weight[used]).sum()) / self.total

    def resolution(self) -> float:
        weight, _, outcome = self.binned
        used = weight > 0
        expected = weight * outcome.sum(axis=1, keepdims=True) / self.total
        return float(((outcome - expected)[used] ** 2 / weight[used]).sum()) / self.total

    def calibration_error(self) -> float:
        confidence = self.probabilities.max(axis=1)
        excess = confidence - (self.probabilities.argmax(axis=1) == self.actual)
        gaps = np.bincount(bin_of(confidence), excess * self.weights)
        return float(np.abs(gaps).sum()) / self.total

    def cost(self) -> float:
        if self.costs is None:
            return np.nan
        return self._mean(self.costs[self.actual, cheapest(self.probabilities, self.costs)])

    def kl(self) -> float:
        if self.truth is None:
            return np.nan
        possible = self.truth > 0
        ratio = np.log(np.where(possible, self.truth, 1))
        ratio -= self._log(np.where(possible, self.probabilities, 1))
        return self._mean((self.truth * ratio).sum(axis=1))

    def truth_error(self) -> float:
        if self.truth is None:
            return np.nan
        return self._mean(((self.probabilities - self.truth) ** 2).sum(axis=1))


def cheapest(probabilities: Floats, costs: Floats) -> Ints:
    decisions: Ints = np.einsum("ra,ap->rp", probabilities, costs).argmin(axis=1)
    return decisions
