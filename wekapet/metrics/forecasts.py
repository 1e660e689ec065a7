"""What a model said about some rows, beside what was true, with the sums that metrics share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.errors import DataError

T = TypeVar("T")

BINS = 10
UNCLASSIFIED_RULE = (
    "As in Weka, such rows count against accuracy, and CLL and the squared errors leave them out."
)
# J48 drops branches that weigh under 1e-6, and float32 models are no closer than that.
SUM_TOLERANCE = 1e-5
# With fractional counts, a zero from Weka can come out as -2e-18.
_ROUNDING = 1e-12


def unclassified_rows(probabilities: Floats) -> Bools:
    """Weka's way of giving no answer is a row of zeros."""
    return np.asarray((probabilities <= 0).all(axis=1))


def check_distributions(
    probabilities: Floats, source: str, *, may_be_unclassified: bool = False
) -> None:
    improper = ~(np.abs(probabilities.sum(axis=1) - 1) <= SUM_TOLERANCE)
    improper |= (probabilities < -_ROUNDING).any(axis=1)
    if may_be_unclassified and improper.any():
        improper &= ~(np.abs(probabilities) <= _ROUNDING).all(axis=1)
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


def weighted_mean(per_row: Floats | Bools, weights: Floats) -> float:
    """NaN for no rows. A row of no weight plays no part, even if its value is infinite."""
    counted = weights > 0
    return float((per_row[counted] * weights[counted]).sum()) / (float(weights.sum()) or np.nan)


@dataclass(frozen=True, eq=False)
class Forecasts:
    """``actual`` and ``weights`` are (rows,); ``probabilities`` and ``truth`` are (rows, classes).

    ``costs[actual, predicted]`` is the cost of a decision. ``classes`` are the names.
    """

    actual: Ints
    probabilities: Floats
    weights: Floats
    floor: float | None = None
    costs: Floats | None = None
    truth: Floats | None = None
    classes: tuple[str, ...] = ()

    @property
    def n_classes(self) -> int:
        return int(self.probabilities.shape[1])

    @cached_property
    def is_unclassified(self) -> Bools:
        return unclassified_rows(self.probabilities)

    @cached_property
    def _has_unclassified(self) -> bool:
        return bool(self.is_unclassified.any())

    @property
    def classified(self) -> Self:
        """Weka leaves unclassified rows out of its errors and likelihoods."""
        if not self._has_unclassified:
            return self
        kept = ~self.is_unclassified
        return replace(
            self,
            actual=self.actual[kept],
            probabilities=self.probabilities[kept],
            weights=self.weights[kept],
            truth=None if self.truth is None else self.truth[kept],
        )

    @cached_property
    def of_actual(self) -> Floats:
        return self.probabilities[np.arange(len(self.actual)), self.actual]

    @cached_property
    def predicted(self) -> Ints:
        """The most probable class, the first in a tie; −1 for an unclassified row."""
        return np.where(self.is_unclassified, -1, self.probabilities.argmax(axis=1))

    @cached_property
    def outcomes(self) -> Floats:
        return np.asarray(self.actual[:, None] == np.arange(self.n_classes), float)

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum()) or np.nan

    @cached_property
    def _shared(self) -> dict[object, Any]:
        return {}

    def shared(self, compute: Callable[[Self], T]) -> T:
        """What several metrics need, computed once."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        value: T = self._shared[compute]
        return value

    @cached_property
    def _is_unweighted(self) -> bool:
        return bool((self.weights == 1).all())

    def mean(self, per_row: Floats | Bools) -> float:
        if self._is_unweighted:
            return float(per_row.sum()) / self.total
        return weighted_mean(per_row, self.weights)

    def floored_log(self, probabilities: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(probabilities, self.floor or 0))

    @cached_property
    def confusion(self) -> Floats:
        """[actual, predicted]: the weight of the classified rows."""
        rows, size = self.classified, self.n_classes
        cells = np.bincount(rows.actual * size + rows.predicted, rows.weights, size * size)
        return np.asarray(cells, float).reshape(size, size)

    def over_classes(self, per_class: Floats) -> float:
        """Weka's weighted average: undefined if it is so for a class that has rows."""
        has_rows, weights, total = self._class_weights
        return float((per_class[has_rows] * weights).sum()) / total

    @cached_property
    def _class_weights(self) -> tuple[Bools, Floats, float]:
        weights = self.confusion.sum(axis=1)
        return weights > 0, weights[weights > 0], float(weights.sum()) or np.nan

    @cached_property
    def binned(self) -> tuple[Floats, Floats, Floats]:
        """(classes, bins) each: the weight, its sum of forecasts and its sum of outcomes."""
        size = self.n_classes
        cells = (bin_of(self.probabilities) + np.arange(size) * BINS).ravel()
        weights = np.repeat(self.weights, size)

        def summed(values: Floats) -> Floats:
            return np.asarray(np.bincount(cells, values, size * BINS), float).reshape(size, BINS)

        forecast, outcome = weights * self.probabilities.ravel(), weights * self.outcomes.ravel()
        return summed(weights), summed(forecast), summed(outcome)


@dataclass(frozen=True, eq=False)
class NumericForecasts:
    """Each array is (rows,). ``baseline`` is the mean of the target in the row's training set."""

    actual: Floats
    predicted: Floats
    weights: Floats
    baseline: Floats

    @property
    def is_unclassified(self) -> Bools:
        return np.isnan(self.predicted)

    @property
    def classified(self) -> "NumericForecasts":
        kept = ~self.is_unclassified
        arrays = (self.actual, self.predicted, self.weights, self.baseline)
        return NumericForecasts(*(array[kept] for array in arrays))

    def mean(self, per_row: Floats) -> float:
        return weighted_mean(per_row, self.weights)
