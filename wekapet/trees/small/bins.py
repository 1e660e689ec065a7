"""Every column as small whole numbers, so that a split is a choice among a few bins."""

import math
from dataclasses import dataclass

import numpy as np

from wekapet.data.dataset import Column, Floats, Ints

MISSING = 255

_MOST_RANGES = 128
_MOST_VALUES = 64
# In a column of many values, those with fewer rows share a bin. An identifier then has only that.
_MANY_VALUES, _LEAST_ROWS = 8, 5


@dataclass(frozen=True, eq=False)
class Bins:
    """One column's bins. Ordered ones end at ``cuts``; for others, see ``of_value``."""

    size: int
    cuts: Floats | None = None
    of_value: Ints | None = None

    @classmethod
    def fit(cls, column: Column, is_ordered: bool, cells: Floats, weights: Floats) -> "Bins":
        known = ~np.isnan(cells)
        distinct, which = np.unique(cells[known] + 0.0, return_inverse=True)  # no −0
        rows = np.bincount(which, weights[known])
        if is_ordered:
            cuts = _cuts(distinct, rows, rounded=column.kind == "numeric")
            return cls(len(cuts) + 1, cuts=cuts)
        common = np.argsort(-rows, kind="stable")[:_MOST_VALUES]
        if len(distinct) > _MANY_VALUES:
            common = common[rows[common] >= _LEAST_ROWS]
        of_value = np.full(len(column.values) or 1, len(common))
        of_value[distinct[common].astype(np.intp)] = np.arange(len(common))
        return cls(len(common) + 1, of_value=of_value)

    def codes(self, cells: Floats) -> Ints:
        if self.cuts is not None:
            codes = np.searchsorted(self.cuts, cells)
        else:
            assert self.of_value is not None
            codes = self.of_value[np.nan_to_num(cells).astype(np.intp)]
        return np.where(np.isnan(cells), MISSING, codes).astype(np.uint8)


def _cuts(distinct: Floats, rows: Floats, rounded: bool) -> Floats:
    gaps = np.arange(max(len(distinct) - 1, 0))
    if len(distinct) > _MOST_RANGES:
        targets = np.linspace(0, rows.sum(), _MOST_RANGES + 1)[1:-1]
        gaps = np.unique(np.searchsorted(rows.cumsum(), targets).clip(max=gaps[-1]))
    if not rounded:
        return distinct[gaps]
    return np.array([roundest(*distinct[at : at + 2].tolist()) for at in gaps], dtype=np.float64)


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
