"""PET-Auto's smoother: a row mostly takes its own branch, and a little of it takes the others."""

import numpy as np
import pandas as pd
from scipy.special import expit

from wekapet.data.dataset import Bools, Floats, Ints
from wekapet.trees import routing
from wekapet.trees.smoothers.smoother import Smoother
from wekapet.trees.tree import LEAF, THRESHOLD, Tree

# A part of a row lighter than this stops where it is, which bounds the work per row.
LEAST_WEIGHT = 0.004

# Bounds on memory: the rows in a batch, and how many of a split's children count as one row.
_MOST_PARTS = 1 << 15
_CASE_DISCOUNT = 16
# Longer arrays leave the cache, and each must be fetched from the operating system afresh.
_CHILDREN_PER_BLOCK = 15_000


class SoftRouting(Smoother):
    """Child i of a node of weight n gets a part in proportion to n_i·(k_i + leak/n + spread).

    k_i is 1 for the row's own branch. It falls off as exp(−steps/blur) over ordered values, and
    logistically, with the width blur·scale, across a threshold. ``scales`` has an entry per column:
    that width for a number, 1 for ordered values and 0 for unordered ones. J48 puts a threshold
    on a training value, so the logistic is centred the column's entry in ``offsets`` above it.
    """

    def __init__(
        self,
        m: float,
        leak: float,
        spread: float,
        blur: float,
        power: float,
        scales: tuple[float, ...],
        offsets: tuple[float, ...],
    ) -> None:
        self.m = m
        self.leak = leak
        self.spread = spread
        self.blur = blur
        self.power = power
        self.scales = scales
        self.offsets = offsets

    def __repr__(self) -> str:
        names = ("m", "leak", "spread", "blur", "power")
        return f"SoftRouting({', '.join(f'{name}={getattr(self, name):.3g}' for name in names)})"

    def estimates(self, tree: Tree) -> Floats:
        result = (tree.counts + 1 / tree.n_classes) / (tree.totals[:, None] + 1)
        for level in tree.levels[1:]:
            prior = self.m * result[tree.parent[level]]
            result[level] = (tree.counts[level] + prior) / (tree.totals[level, None] + self.m)
        return result

    def contributions(self, tree: Tree, values: Floats) -> tuple[Ints, Ints, Floats]:
        rows: Ints = np.arange(len(values))
        nodes: Ints = np.zeros(len(values), dtype=np.intp)
        weights, stopped = np.ones(len(values)), []
        while len(rows):
            stops = _stops(tree, nodes, weights)
            stopped.append((rows[stops], nodes[stops], weights[stops]))
            rows, nodes, weights = rows[~stops], nodes[~stops], weights[~stops]
            source, nodes, parts = self._divide(tree, nodes, values[rows, tree.column[nodes]])
            rows, weights = rows[source], weights[source] * parts
        all_rows, all_nodes, all_weights = map(np.concatenate, zip(*stopped, strict=True))
        return all_rows, all_nodes, all_weights

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        """Sums the ``contributions`` as they arise, since a list of them all would be too long."""
        by_class = np.ascontiguousarray(estimates.T)
        result = np.zeros((tree.n_classes, len(values)))
        for first in range(0, len(values), _MOST_PARTS):
            batch = slice(first, first + _MOST_PARTS)
            self._add_mixtures(tree, by_class, values[batch], result[:, batch])
        powered = np.ascontiguousarray(result.T) ** self.power
        normalised: Floats = powered / powered.sum(axis=1, keepdims=True)
        return normalised

    def _add_mixtures(self, tree: Tree, estimates: Floats, values: Floats, total: Floats) -> None:
        """Adds to ``total``, (classes, rows), the rows' mix of ``estimates``, (classes, nodes)."""

        def add(rows: Ints, weights: Floats, table: Floats, entries: Ints) -> None:
            for own_total, own in zip(total, table, strict=True):
                np.add.at(own_total, rows, weights * own[entries])

        size, widest = len(values), int(tree.n_children.max()) + 1
        pending = [(np.arange(size), np.zeros(size, dtype=np.intp), np.ones(size))]
        while pending:
            rows, nodes, weights = pending.pop()
            stops = _stops(tree, nodes, weights)
            ended, going = np.flatnonzero(stops), np.flatnonzero(~stops)
            add(rows[ended], weights[ended], estimates, nodes[ended])
            if not len(going):
                continue
            rows, nodes, weights = rows[going], nodes[going], weights[going]
            cells = values[rows, tree.column[nodes]]
            is_number = tree.kind[nodes] == THRESHOLD
            numbers, labels = np.flatnonzero(is_number), np.flatnonzero(~is_number)
            # Rows with the same nominal value at a node are divided alike, so that is done once.
            codes = np.nan_to_num(cells[labels], nan=widest - 1).astype(np.intp)
            case, cases = pd.factorize(nodes[labels] * widest + codes)
            case_nodes, case_codes = np.divmod(cases, widest)
            work = len(rows) + tree.n_children[case_nodes].sum() // _CASE_DISCOUNT
            if work > 2 * _MOST_PARTS and rows.min() < rows.max():
                lower = rows <= (rows.min() + rows.max()) // 2
                pending += [(rows[half], nodes[half], weights[half]) for half in (lower, ~lower)]
                continue
            at, first = nodes[numbers], tree.first_child[nodes[numbers]]
            below, above = self._across_threshold(tree, at, cells[numbers])
            own_rows, own_weights = rows[numbers], weights[numbers]
            onward = [(own_rows, first, own_weights * below)]
            onward.append((own_rows, first + 1, own_weights * above))
            if len(labels):
                case_cells = np.where(case_codes == widest - 1, np.nan, case_codes)
                ending, sizes, children, parts = self._divide_and_sum(
                    tree, estimates, case_nodes, case_cells
                )
                add(rows[labels], weights[labels], ending, case)
                copy, sibling = routing.fan_out(sizes[case])
                picked, copy = (sizes.cumsum() - sizes)[case[copy]] + sibling, labels[copy]
                onward.append((rows[copy], children[picked], weights[copy] * parts[picked]))
            rows, nodes, weights = map(np.concatenate, zip(*onward, strict=True))
            pending.append((rows, nodes, weights))

    def _divide_and_sum(
        self, tree: Tree, estimates: Floats, nodes: Ints, cells: Floats
    ) -> tuple[Floats, Ints, Ints, Floats]:
        """Divides each cell at its nominal split. Gives the summed estimates of the children where
        even a whole row would stop, and the number, the nodes and the parts of the other children.
        """
        blocks = tree.n_children[nodes].cumsum() // max(_CHILDREN_PER_BLOCK, len(tree))
        cuts = 1 + np.flatnonzero(np.diff(blocks))
        pieces = zip(np.split(nodes, cuts), np.split(cells, cuts), strict=True)
        found = zip(*(self._divide_block(tree, estimates, *one) for one in pieces), strict=True)
        ending, sizes, children, parts = (np.concatenate(one, axis=-1) for one in found)
        return ending, sizes, children, parts

    def _divide_block(
        self, tree: Tree, estimates: Floats, nodes: Ints, cells: Floats
    ) -> tuple[Floats, Ints, Ints, Floats]:
        sizes, children, parts = self._among_values(tree, nodes, cells)
        kept = np.flatnonzero((tree.kind != LEAF)[children] & (parts >= LEAST_WEIGHT))
        kept_parts, starts = parts[kept], sizes.cumsum() - sizes
        parts[kept] = 0
        ending = np.array([np.add.reduceat(parts * own[children], starts) for own in estimates])
        kept_sizes = np.diff(np.searchsorted(kept, starts), append=len(kept))
        return ending, kept_sizes, children[kept], kept_parts

    def _divide(self, tree: Tree, nodes: Ints, cells: Floats) -> tuple[Ints, Ints, Floats]:
        """Gives (position in ``nodes``, child, part) triples. Each node's parts sum to one."""
        is_number = tree.kind[nodes] == THRESHOLD
        numbers, labels = np.flatnonzero(is_number), np.flatnonzero(~is_number)
        below, above = self._across_threshold(tree, nodes[numbers], cells[numbers])
        sizes, children, parts = self._among_values(tree, nodes[labels], cells[labels])
        first = tree.first_child[nodes[numbers]]
        return (
            np.concatenate([numbers, numbers, np.repeat(labels, sizes)]),
            np.concatenate([first, first + 1, children]),
            np.concatenate([below, above, parts]),
        )

    def _across_threshold(self, tree: Tree, nodes: Ints, cells: Floats) -> tuple[Floats, Floats]:
        """Gives the part of each row that goes to the first child, and that to the second."""
        columns, first = tree.column[nodes], tree.first_child[nodes]
        centres = tree.value[nodes] + np.array(self.offsets)[columns]
        beyond = (cells - centres) / (self.blur * np.array(self.scales))[columns]
        everywhere = self.leak / tree.totals[nodes] + self.spread
        # fmin makes the nearness of a missing value 1.
        below = tree.totals[first] * (np.fmin(expit(-beyond), 1) + everywhere)
        above = tree.totals[first + 1] * (np.fmin(expit(beyond), 1) + everywhere)
        whole = below + above
        return below / whole, above / whole

    def _among_values(self, tree: Tree, nodes: Ints, cells: Floats) -> tuple[Ints, Ints, Floats]:
        """Gives each node's number of children that are not empty, those children and their parts.

        With many values these arrays are long, so they are changed in place.
        """
        occupied = 1 + np.flatnonzero(tree.totals[1:] > 0)
        every_size = np.bincount(tree.parent[occupied], minlength=len(tree))
        sizes = every_size[nodes]
        starts, firsts = sizes.cumsum() - sizes, (every_size.cumsum() - every_size)[nodes]
        places = np.repeat(firsts - starts, sizes)
        places += np.arange(len(places))
        children = occupied[places]
        parts = np.repeat(tree.first_child[nodes] + cells, sizes)
        parts -= children
        # False for the row's own branch, and for every branch if its value is missing.
        is_other = np.abs(parts, out=parts) > 0
        if (scales := np.array(self.scales)[tree.column[nodes]]).any():
            np.exp(np.divide(parts, -self.blur, out=parts), out=parts)
            parts *= np.repeat(scales, sizes)
            parts[~is_other] = 1
        else:
            parts[:] = ~is_other
        parts += np.repeat(self.leak / tree.totals[nodes] + self.spread, sizes)
        parts *= tree.totals[children]
        parts /= np.repeat(np.add.reduceat(parts, starts), sizes)
        return sizes, children, parts


def _stops(tree: Tree, nodes: Ints, weights: Floats) -> Bools:
    stops: Bools = (tree.kind[nodes] == LEAF) | (weights < LEAST_WEIGHT)
    return stops
