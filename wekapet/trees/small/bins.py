"""Codes every column as small whole numbers, so that a split is a choice among a few bins."""

import math
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Column, Floats, Ints
from wekapet.trees.routing import sums_by

MISSING = 255

# A number has a bin for each value, if it has this few. Otherwise it is cut at even steps of its
# rows, and at even steps with all classes weighing the same, which resolves a rare one.
_FEW_NUMBERS, _STEPS, _STEPS_BY_CLASS = 128, 96, 31
_MOST_VALUES = 64
# In a column of many values, those with fewer rows share a bin. An identifier then has only that.
_MANY_VALUES, _LEAST_ROWS = 8, 5


@dataclass(frozen=True, eq=False)
class Bins:
    """One column's bins. Ordered bins end at ``cuts``; otherwise ``of_value`` gives a value's."""

    size: int
    cuts: Floats | None = None
    of_value: Ints | None = None

    @classmethod
    def fit(
        cls, column: Column, is_ordered: bool, cells: Floats, weights: Floats, balanced: Floats
    ) -> "Bins":
        """``balanced`` is the rows' weights when every class weighs the same."""
        known = ~np.isnan(cells)
        distinct, which = np.unique(cells[known] + 0.0, return_inverse=True)  # no −0
        rows = sums_by(which, weights[known])
        if is_ordered:
            gaps = _bin_ends(rows, sums_by(which, balanced[known]))
            cuts = distinct[gaps]
            if column.kind == "numeric":
                cuts = np.array([roundest(*distinct[at : at + 2].tolist()) for at in gaps])
            return cls(len(cuts) + 1, cuts=cuts)
        common = np.argsort(-rows, kind="stable")[:_MOST_VALUES]
        if len(distinct) > _MANY_VALUES:
            common = common[rows[common] >= _LEAST_ROWS]
        of_value = np.full(len(column.values) or 1, len(common))
        of_value[distinct[common].astype(np.intp)] = np.arange(len(common))
        return cls(len(common) + 1, of_value=of_value)

    def codes(self, cells: Floats) -> Ints:
        codes: Ints
        if self.cuts is not None:
            codes = np.searchsorted(self.cuts, cells)
        else:
            assert self.of_value is not None
            codes = self.of_value[np.nan_to_num(cells).astype(np.intp)]
        return np.where(np.isnan(cells), MISSING, codes).astype(np.uint8)


def _bin_ends(rows: Floats, balanced: Floats) -> Ints:
    """Gives the positions of those distinct values that end a bin."""
    if len(rows) <= _FEW_NUMBERS:
        return np.arange(max(len(rows) - 1, 0))
    plain, by_class = (
        np.searchsorted(weights.cumsum(), (np.arange(steps) + 0.5) * (weights.sum() / steps))
        for weights, steps in ((rows, _STEPS), (balanced, _STEPS_BY_CLASS))
    )
    return np.unique(np.concatenate([plain, by_class, by_class - 1]).clip(0, len(rows) - 2))


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits in the middle half of the gap, or else ``low`` itself.

    Between neighbours such as 3 and 4, or 0.27 and 0.28, ``low`` reads best.
    """
    middle, quarter = low / 2 + high / 2, high / 4 - low / 4
    if not 1e-300 < quarter < 1e300:
        return low
    coarsest = -math.floor(math.log10(quarter)) - 2
    for digits in range(coarsest, coarsest + 3):
        candidate = round(middle, digits)
        if abs(candidate - middle) <= quarter and candidate < high:
            return candidate + 0.0
        if (
            round(low, digits) == low
            and round(high, digits) == high
            and 10.0**-digits > 3 * quarter
        ):
            break
    return low
