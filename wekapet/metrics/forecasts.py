"""What a model said about some rows, beside what was true, with the sums that metrics share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.errors import DataError

T = TypeVar("T")
# A number or, for a stack of folds, an array with one for each.
PerFold = Any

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
    return np.asarray((probabilities <= 0).all(axis=-1))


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


def ratio(above: Any, below: Any) -> Floats:
    """Divide, giving NaN for a zero denominator, where Weka prints '?'."""
    quotient: Floats = above / _nan_for_zero(below)
    return quotient


def _nan_for_zero(totals: Any) -> Any:
    return np.where(totals == 0, np.nan, totals)[()]


def sum_where(values: Floats, counted: Bools) -> PerFold:
    """Sum along the last axis, with exactly the bits of ``values[counted].sum()``."""
    if counted.all():
        return values.sum(axis=-1)
    # Zeros in place of the others would change how NumPy pairs the terms, and so the last bit.
    # reduceat starts from a part's first entry where sum starts from zero, so each part gets one.
    sizes = counted.sum(axis=-1).ravel() + 1
    starts = sizes.cumsum() - sizes
    terms, is_term = np.zeros(sizes.sum()), np.ones(sizes.sum(), bool)
    is_term[starts] = False
    terms[is_term] = values[counted]
    return np.add.reduceat(terms, starts).reshape(counted.shape[:-1])[()]


def weighted_sum(per_row: Floats | Bools, weights: Floats) -> PerFold:
    """A row of no weight plays no part, even if its value is infinite."""
    with np.errstate(invalid="ignore"):
        return sum_where(per_row * weights, weights > 0)


def weighted_mean(per_row: Floats, weights: Floats) -> float:
    return float(ratio(weighted_sum(per_row, weights), weights.sum()))


@dataclass(frozen=True, eq=False)
class Forecasts:
    """A model's class probabilities for some rows: what every metric and every curve is made from.

    ``actual`` and ``weights`` are (rows,); ``probabilities`` and ``truth`` are (rows, classes).
    ``costs[actual, predicted]`` is the cost of a decision, and ``classes`` are the names.
    ``prior_errors`` is (rows, 2): the absolute and the squared error, summed over the classes, of
    answering with the class shares of the row's training set. It is None if those are not known.
    ``positive`` is the position of the class that the user singled out, if there is one.
    ``decisions`` are the classes that the model predicted, if it has a rule of its own for that.

    A small fold costs more in calls than in arithmetic, so folds of one size may be stacked along
    a first axis, unless one has unclassified rows. Each gets the bits that it would get alone.
    """

    actual: Ints
    probabilities: Floats
    weights: Floats
    floor: float | None = None
    costs: Floats | None = None
    truth: Floats | None = None
    classes: tuple[str, ...] = ()
    prior_errors: Floats | None = None
    positive: int | None = None
    decisions: Ints | None = None

    def stacked(self, folds: int) -> Self:
        """Cut these rows into that many folds of one size."""
        return self._changed(lambda one: one.reshape(folds, len(one) // folds, *one.shape[1:]))

    def take(self, rows: Ints | Bools) -> Self:
        return self._changed(lambda one: one[rows])

    def _changed(self, change: Callable[[Any], Any]) -> Self:
        per_row = ("actual", "probabilities", "weights", "truth", "prior_errors", "decisions")
        arrays = {name: getattr(self, name) for name in per_row}
        return replace(self, **{name: change(a) for name, a in arrays.items() if a is not None})

    @property
    def n_classes(self) -> int:
        return int(self.probabilities.shape[-1])

    @cached_property
    def likeliest(self) -> Ints:
        """The most probable class, the first in a tie."""
        return np.asarray(self.probabilities.argmax(axis=-1))

    @cached_property
    def confidence(self) -> Floats:
        """Each row's largest probability."""
        return self._probability_of(self.likeliest)

    @cached_property
    def is_unclassified(self) -> Bools:
        return self.confidence <= 0

    @cached_property
    def _has_unclassified(self) -> bool:
        return bool(self.is_unclassified.any())

    @property
    def classified(self) -> Self:
        """Weka leaves unclassified rows out of its errors and likelihoods."""
        if not self._has_unclassified:
            return self
        assert self.actual.ndim == 1, "a stack has no unclassified rows"
        return self.take(~self.is_unclassified)

    def where_classified(self, per_row: Floats) -> Floats:
        return np.where(self.is_unclassified, np.nan, per_row)

    @cached_property
    def of_actual(self) -> Floats:
        return self._probability_of(self.actual)

    def _probability_of(self, labels: Ints) -> Floats:
        rows = self.probabilities.reshape(-1, self.n_classes)
        return rows[np.arange(len(rows)), labels.ravel()].reshape(labels.shape)

    @cached_property
    def predicted(self) -> Ints:
        """The model's decision, or else the likeliest class; −1 for an unclassified row."""
        decided = self.likeliest if self.decisions is None else self.decisions
        return np.where(self.is_unclassified, -1, decided)

    @cached_property
    def outcomes(self) -> Floats:
        return np.asarray(self.actual[..., None] == np.arange(self.n_classes), float)

    @cached_property
    def total(self) -> PerFold:
        return _nan_for_zero(self.weights.sum(axis=-1))

    @cached_property
    def _shared(self) -> dict[object, Any]:
        return {}

    def shared(self, compute: Callable[[Self], T]) -> T:
        """Compute something that several metrics need, only the first time that it is asked for."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        value: T = self._shared[compute]
        return value

    @cached_property
    def is_unweighted(self) -> bool:
        return bool((self.weights == 1).all())

    def sum(self, per_row: Floats | Bools) -> PerFold:
        return per_row.sum(axis=-1) if self.is_unweighted else weighted_sum(per_row, self.weights)

    def mean(self, per_row: Floats | Bools) -> PerFold:
        return self.sum(per_row) / self.total

    def floored_log(self, probabilities: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(probabilities, self.floor or 0))

    def tally(self, cells: Ints, values: Floats, *shape: int) -> Floats:
        """Sum the values into a table of that shape for each fold. ``cells`` are flat places."""
        folds, size = self.actual.shape[:-1], math.prod(shape)
        count = math.prod(folds)
        places = cells.reshape(count, -1) + size * np.arange(count)[:, None]
        sums = np.bincount(places.ravel(), values.ravel(), size * count)
        return np.asarray(sums, float).reshape(*folds, *shape)

    @cached_property
    def confusion(self) -> Floats:
        """[actual, predicted]: the weight of the classified rows."""
        rows, size = self.classified, self.n_classes
        return rows.tally(rows.actual * size + rows.predicted, rows.weights, size, size)

    def over_classes(self, per_class: Floats) -> PerFold:
        """Weka's weighted average: undefined if it is so for a class that has rows."""
        weights = self._class_weights
        return (np.where(weights > 0, per_class, 0) * weights).sum(axis=-1) / self._class_total

    @cached_property
    def _class_weights(self) -> Floats:
        return np.asarray(self.confusion.sum(axis=-1))

    @cached_property
    def _class_total(self) -> PerFold:
        return _nan_for_zero(self._class_weights.sum(axis=-1))

    @cached_property
    def binned(self) -> tuple[Floats, Floats, Floats]:
        """Three tables of (classes, bins): the weight of the rows, their forecasts and outcomes."""
        shape = self.n_classes, BINS
        cells = bin_of(self.probabilities) + np.arange(self.n_classes) * BINS
        weights = np.repeat(self.weights, self.n_classes).reshape(cells.shape)
        return (
            self.tally(cells, weights, *shape),
            self.tally(cells, weights * self.probabilities, *shape),
            self.tally(self.actual * BINS + bin_of(self.of_actual), self.weights, *shape),
        )


@dataclass(frozen=True, eq=False)
class NumericForecasts:
    """A model's numbers for some rows. ``baseline`` is the mean target of a row's training set."""

    actual: Floats
    predicted: Floats
    weights: Floats
    baseline: Floats

    @property
    def is_unclassified(self) -> Bools:
        return np.isnan(self.predicted)

    @property
    def classified(self) -> "NumericForecasts":
        return self.take(~self.is_unclassified)

    def take(self, rows: Ints | Bools) -> "NumericForecasts":
        arrays = (self.actual, self.predicted, self.weights, self.baseline)
        return NumericForecasts(*(array[rows] for array in arrays))

    def mean(self, per_row: Floats) -> float:
        return weighted_mean(per_row, self.weights)
