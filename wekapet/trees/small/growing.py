"""Grows a binary tree on binned rows with soft labels, making the best split by log loss first."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.trees.small.bins import MISSING, Bins

# A leaf holds this many real rows, and saves this much log loss summed over all rows.
_LEAST_ROWS, _LEAST_GAIN = 2, 0.2
# A split on a set pays this much for each nat that it takes to name the set.
_SET_PRICE = 0.1
_CELLS_AT_ONCE = 1 << 22


@dataclass(eq=False)
class Branch:
    """A node. If it splits, ``goes_first`` marks the bins of ``column`` that go to child 0."""

    rows: Ints
    loss: float
    column: int = -1
    goes_first: Bools = field(default_factory=lambda: np.zeros(0, dtype=bool))
    children: tuple["Branch", ...] = ()


class Grower:
    """``targets`` has each row's weight by class. ``real`` is its own weight, or 0 for a copy."""

    def __init__(self, codes: Ints, bins: Sequence[Bins], targets: Floats, real: Floats) -> None:
        self._codes = codes
        self._channels = np.column_stack([targets, real])
        self._is_ordered = np.array([column.cuts is not None for column in bins])
        # In a histogram, the last bin is for missing values.
        self._width = max(column.size for column in bins) + 1
        self._set_width = max((one.size for one in bins if one.cuts is None), default=0)

    def grow(self, max_leaves: int) -> Branch:
        waiting: list[tuple[float, int, Branch, Floats]] = []
        order = itertools.count()

        def branch_of(rows: Ints, histogram: Floats) -> Branch:
            branch = Branch(rows, float(_loss(histogram[0].sum(axis=0))))
            gain, branch.column, branch.goes_first = self._best_split(histogram)
            if gain > _LEAST_GAIN / 100:
                heapq.heappush(waiting, (-gain, next(order), branch, histogram))
            return branch

        every = np.arange(len(self._codes))
        root = branch_of(every, self._histogram(every))
        splits: list[Branch] = []
        while waiting and len(splits) < max_leaves - 1:
            _, _, branch, whole = heapq.heappop(waiting)
            is_first = branch.goes_first[self._codes[branch.rows, branch.column]]
            first, second = branch.rows[is_first], branch.rows[~is_first]
            smaller = self._histogram(min(first, second, key=len))
            pair = [smaller, (whole - smaller).clip(min=0)]
            histograms = pair if len(first) <= len(second) else pair[::-1]
            branch.children = tuple(map(branch_of, (first, second), histograms))
            splits.append(branch)
        # Pruned afterwards, since a split that gains little may lead to one that gains much.
        for branch in reversed(splits):
            if (split := sum(child.loss for child in branch.children) + _LEAST_GAIN) < branch.loss:
                branch.loss = split
            else:
                branch.children = ()
        return root

    def _histogram(self, rows: Ints) -> Floats:
        """Sums, for each bin of each column, the weight of each class and then of real rows."""
        columns = self._codes.shape[1]
        starts = np.arange(columns, dtype=np.int32) * self._width
        total = np.zeros((columns * self._width, self._channels.shape[1]))
        for part in np.array_split(rows, 1 + len(rows) * columns // _CELLS_AT_ONCE):
            places = (self._codes[part].clip(max=self._width - 1) + starts).ravel()
            ends = np.arange(len(part) + 1, dtype=np.int32) * columns
            marks = sparse.csc_array((np.ones(len(places)), places, ends), (len(total), len(part)))
            total += marks @ self._channels[part]
        return total.reshape(columns, self._width, -1)

    def _best_split(self, histogram: Floats) -> tuple[float, int, Bools]:
        found = []
        for chosen, search in ((self._is_ordered, _best_threshold), (~self._is_ordered, _best_set)):
            if len(columns := np.flatnonzero(chosen)):
                width = self._width - 1 if search is _best_threshold else self._set_width
                gain, at, mask = search(histogram[columns][:, np.r_[:width, -1]])
                goes_first = np.zeros(MISSING + 1, dtype=bool)
                goes_first[np.r_[:width, MISSING]] = mask
                found.append((gain, int(columns[at]), goes_first))
        return max(found, key=lambda split: split[0])


def _loss(sums: Floats) -> Floats:
    """The log loss of each group of rows if it answers with its own frequencies."""
    classes = sums[..., :-1]
    total = classes.sum(axis=-1)
    loss: Floats = xlogy(total, total) - xlogy(classes, classes).sum(axis=-1)
    return loss


def _gains(first: Floats, whole: Floats) -> Floats:
    second = (whole - first).clip(min=0)
    allowed = np.minimum(first[..., -1], second[..., -1]) > _LEAST_ROWS - 1e-6
    gains = np.full(allowed.shape, -np.inf)
    gains[allowed] = _loss(whole) - _loss(first[allowed]) - _loss(second[allowed])
    # Rounded, so that splits that are equal but for the order of their sums tie.
    return gains.round(8)


def _best_threshold(histogram: Floats) -> tuple[float, int, Bools]:
    """Finds the best ordered split. Gives its gain, its column and the bins that go first."""
    whole, known, missing = histogram[0].sum(axis=0), histogram[:, :-1], histogram[:, -1:]
    below = known.cumsum(axis=1)
    gains = np.full((2, *below.shape[:2]), -np.inf)
    gains[0] = _gains(below, whole)
    has_missing = _is_occupied(missing[:, 0])
    gains[1, has_missing] = _gains((below + missing)[has_missing], whole)
    # Only a bin with rows ends the first part; missing values alone are the second part.
    gains[:, ~_is_occupied(known)] = -np.inf
    missing_first, column, last = np.unravel_index(gains.argmax(), gains.shape)
    gain, mask = float(gains.max()), np.arange(known.shape[1]) <= last
    if not _is_occupied(known[column, ~mask]).any():
        mask[:] = True
    if not has_missing[column]:
        missing_first = np.intp(2 * below[column, last, -1] >= whole[-1])
    return gain, int(column), np.append(mask, bool(missing_first))


def _best_set(histogram: Floats) -> tuple[float, int, Bools]:
    """Finds the best split on a set. For each class, it tries the bins that have most of it."""
    whole, classes = histogram[0].sum(axis=0), histogram[..., :-1]
    is_occupied = _is_occupied(histogram)
    sizes = is_occupied.sum(axis=1, keepdims=True)
    shares = (classes / classes.sum(axis=-1, keepdims=True).clip(min=1e-9)).round(9)
    best = (-np.inf, 0, np.zeros(histogram.shape[1], dtype=bool))
    taken = np.minimum(np.arange(1, histogram.shape[1] + 1), sizes)
    price = _SET_PRICE * (gammaln(sizes + 1) - gammaln(taken + 1) - gammaln(sizes - taken + 1))
    # With two classes, the second's order is the first's reversed.
    for label in range(1 if classes.shape[-1] == 2 else classes.shape[-1]):
        order = np.argsort(np.where(is_occupied, -shares[..., label], 1), axis=1, kind="stable")
        first = np.take_along_axis(histogram, order[..., None], axis=1).cumsum(axis=1)
        gains = _gains(first, whole) - price
        column, last = np.unravel_index(gains.argmax(), gains.shape)
        if gains[column, last] > best[0]:
            mask = np.isin(np.arange(histogram.shape[1]), order[column, : last + 1])
            best = (float(gains[column, last]), int(column), mask)
    gain, at, mask = best
    # Values that no row here has go with most of the known ones, and those are the second part.
    rows = histogram[at, :-1, -1]
    if rows[mask[:-1]].sum() > rows[~mask[:-1]].sum():
        mask = ~mask & is_occupied[at]
    return gain, at, mask


def _is_occupied(sums: Floats) -> Bools:
    # The bound is above zero because subtracting histograms leaves rounding errors.
    occupied: Bools = sums[..., :-1].sum(axis=-1) > 1e-9
    return occupied
