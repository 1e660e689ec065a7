"""Rules on binned rows: what they cover and cost, and which tests are worth adding to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.trees.small.bins import Bins

# What a reader must take in has a price in log loss, summed over all rows: each test, each further
# label in a set, and each digit of a threshold.
_TEST_PRICE, _LABEL_PRICE, _DIGIT_PRICE = 0.3, 0.15, 0.1
# So many single tests are proposed at once, and so many longer rules, at most two from one stem.
_SINGLE_TESTS, _EXTENSIONS = 12, 30
# Added to a curvature, so that a few badly fitted rows do not promise a great gain.
_DAMPING = 2.0
# A rule covers this many real rows, or a tenth of an average class if that is fewer.
_LEAST_ROWS = 5


class BinTest(NamedTuple):
    """``passing`` has a 1 for each bin that passes, and a last byte for a missing value."""

    column: int
    passing: bytes

    @property
    def mask(self) -> Bools:
        return np.frombuffer(self.passing, bool)


BinRule = tuple[BinTest, ...]


class Proposer:
    """Knows the rows, of which the first are real and have ``counts``, of (classes, rows).

    A stem is a rule to which a test may be added, and () covers every row.
    """

    def __init__(self, codes: Ints, bins: Sequence[Bins], counts: Floats) -> None:
        self._real = counts.sum(axis=0)
        self._least_rows = min(_LEAST_ROWS, counts.sum() / len(counts) / 10)
        sizes = np.array([column.size for column in bins], np.uint8)
        codes = np.minimum(codes, sizes)
        self._has_missing = (codes == sizes).any(axis=0)
        self._columns = [cells.tobytes() for cells in codes.T]
        self._starts = np.append(0, (sizes + 1).cumsum(dtype=np.intp))
        self._places = np.ascontiguousarray(codes + self._starts[:-1].astype(np.int32))
        self._ones = np.ones(codes.size)
        self._cut_prices = [_cut_prices(column.cuts) for column in bins]

    def covers(self, rule: BinRule) -> Bools:
        covered = np.ones(len(self._places), bool)
        for column, passing in rule:
            covered &= np.frombuffer(self._columns[column].translate(passing.ljust(256)), bool)
        return covered

    def price(self, rule: BinRule) -> float:
        price = _TEST_PRICE * len(rule)
        for column, passing in rule:
            known, cut_prices = passing[:-1], self._cut_prices[column]
            if cut_prices is None:
                named = min(known.count(0), known.count(1))
                price += _LABEL_PRICE * max(named + passing[-1] - 1, 0)
            else:
                price += cut_prices[known.count(known[0]) - 1] + _LABEL_PRICE * passing[-1]
        return price

    def opposite(self, test: BinTest) -> BinTest:
        """In a column that was never missing, a missing value fails both a test and this."""
        failing = ~test.mask
        failing[-1] &= self._has_missing[test.column]
        return BinTest(test.column, failing.tobytes())

    def proposals(
        self, stems: list[BinRule], residuals: Floats, curvatures: Floats
    ) -> list[BinRule]:
        """Gives the stems, of which the first must be (), and both sides of their best splits."""
        channels = np.vstack([residuals, curvatures]).T.copy()
        sums = np.stack([self._histogram(stem, channels) for stem in stems], axis=1)
        splits = map(_best_splits, np.split(sums, self._starts[1:-1], axis=2), self._cut_prices)
        gains, masks = zip(*splits, strict=True)
        ranked = np.argsort(-np.array(gains), axis=0, kind="stable").T.tolist()
        longer = [(at, column) for at in range(1, len(stems)) for column in ranked[at][:2]]
        longer.sort(key=lambda pair: -gains[pair[1]][pair[0]])
        rules = list(stems[1:])
        for at, column in [(0, best) for best in ranked[0][:_SINGLE_TESTS]] + longer[:_EXTENSIONS]:
            test = BinTest(column, masks[column][at].tobytes())
            rules += [self.extended(stems[at], side) for side in (test, self.opposite(test))]
        return [rule for rule in dict.fromkeys(rules) if self._is_fit_to_print(rule)]

    def extended(self, stem: BinRule, test: BinTest) -> BinRule:
        """Two tests of one column become one, unless they are the two ends of a range."""
        for old in stem:
            if old.column == test.column:
                both = old.mask & test.mask
                if self._cut_prices[test.column] is None or np.diff(both[:-1]).sum() < 2:
                    rest = tuple(other for other in stem if other != old)
                    return self.extended(rest, BinTest(test.column, both.tobytes()))
        return tuple(sorted((*stem, test)))

    def _is_fit_to_print(self, rule: BinRule) -> bool:
        """A single test says as much as its opposite, and reads best as the exception."""
        total, covered = self._real.sum(), self._real @ self.covers(rule)[: len(self._real)]
        most = total / 2 if len(rule) == 1 else total
        # The slack lets a rule that is exactly at a bound pass, however its sum was rounded.
        return bool(self._least_rows <= covered * (1 + 1e-9) <= most * (1 + 2e-9))

    def _histogram(self, stem: BinRule, channels: Floats) -> Floats:
        """Gives (channels, bins of all columns): the sums over the rows that the stem covers."""
        rows = np.flatnonzero(self.covers(stem))
        places = self._places.take(rows, axis=0).ravel()
        ends = np.arange(len(rows) + 1, dtype=np.int32) * len(self._columns)
        shape = (self._starts[-1], len(rows))
        marks = sparse.csc_array((self._ones[: len(places)], places, ends), shape)
        return np.asarray(marks @ channels.take(rows, axis=0)).T


def _cut_prices(cuts: Floats | None) -> Floats | None:
    """The last price is for parting the known values from the missing ones."""
    if cuts is None:
        return None
    digits = [len(f"{abs(cut):e}".partition("e")[0].replace(".", "").rstrip("0")) for cut in cuts]
    return np.array([*digits, 0], np.float64) * _DIGIT_PRICE


def _gain(sums: Floats) -> Floats:
    residuals, curvatures = sums[: len(sums) // 2], sums[len(sums) // 2 :]
    gain: Floats = (residuals**2 / (curvatures + _DAMPING)).sum(axis=0) / 2
    return gain


def _best_splits(sums: Floats, cut_prices: Floats | None) -> tuple[Floats, Bools]:
    """From one column's (channels, stems, bins), gives each stem's best gain and passing bins."""
    stems, width = np.arange(sums.shape[1]), sums.shape[2]
    whole = sums.sum(axis=2, keepdims=True)
    if cut_prices is None:
        # Labels are taken from either end of their order for the class that they tell most about.
        residuals, curvatures = np.split(sums, 2)
        steps = residuals / (curvatures + _DAMPING)
        keys = steps[(steps * residuals).sum(axis=2).round(6).argmax(axis=0), stems].round(6)
        keys[~curvatures.any(axis=0)] = np.nan  # A label without rows comes last both ways.
        orders = np.argsort([keys, -keys], kind="stable")
        firsts = [sums[:, stems[:, None], order[:, :-1]].cumsum(axis=2) for order in orders]
        ranks, prices = orders.argsort(), _LABEL_PRICE * np.arange(width - 1)
    else:
        # Missing values go with the high ones or, if there are any, with the low ones.
        firsts = [sums[..., :-1].cumsum(axis=2)]
        firsts += [firsts[0] + sums[..., -1:]] if sums[..., -1].any() else []
        places = np.array([np.arange(width), np.arange(width) % (width - 1)])
        ranks, prices = places[:, None].repeat(len(stems), axis=1), cut_prices
    gains = np.hstack([_gain(first) + _gain(whole - first) - prices for first in firsts])
    # Rounded, so that splits that are equal but for the order of their sums tie.
    gains = (gains - _gain(whole)).round(6)
    order, last = np.divmod(gains.argmax(axis=1), width - 1)
    return gains.max(axis=1), ranks[order, stems] <= last[:, None]
