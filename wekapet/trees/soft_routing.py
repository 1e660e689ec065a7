"""PET-Auto's smoother: a row mostly takes its own branch, and a little of it takes the others."""

import numpy as np
from scipy.special import expit

from wekapet.data.dataset import Floats, Ints
from wekapet.trees import routing
from wekapet.trees.smoother import MIXES_LEAVES, Smoother
from wekapet.trees.tree import LEAF, THRESHOLD, Tree

# A part of a row lighter than this stops where it is, which bounds the work per row.
LEAST_WEIGHT = 0.004


class SoftRouting(Smoother):
    """Child i of a node of weight n gets a part in proportion to n_i·(k_i + leak/n + spread).

    k_i is 1 for the row's own branch. It falls off as exp(−steps/blur) over ordered values, and
    logistically, with the width blur·scale, across a threshold. ``scales`` has an entry per column:
    that width for a number, 1 for ordered values and 0 for unordered ones. J48 puts a threshold
    on a training value, so the logistic is centred the column's entry in ``offsets`` above it.
    """

    caveat = MIXES_LEAVES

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
        weights, scales, stopped = np.ones(len(values)), np.array(self.scales), []
        while len(rows):
            stops = (tree.kind[nodes] == LEAF) | (weights < LEAST_WEIGHT)
            stopped.append((rows[stops], nodes[stops], weights[stops]))
            rows, nodes, weights = rows[~stops], nodes[~stops], weights[~stops]
            source, branch = routing.fan_out(tree.n_children[nodes])
            children = tree.first_child[nodes][source] + branch
            occupied = tree.totals[children] > 0
            source, branch, children = source[occupied], branch[occupied], children[occupied]
            parents = nodes[source]
            cells = values[rows, tree.column[nodes]][source]
            nearness = self._nearness(tree, parents, branch, cells, scales[tree.column[parents]])
            parts = tree.totals[children] * (
                nearness + self.leak / tree.totals[parents] + self.spread
            )
            whole = np.bincount(source, parts, len(nodes))
            rows, nodes, weights = rows[source], children, weights[source] * parts / whole[source]
        all_rows, all_nodes, all_weights = map(np.concatenate, zip(*stopped, strict=True))
        return all_rows, all_nodes, all_weights

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        result = np.empty((len(values), tree.n_classes))
        for batch in routing.batches(len(values), min(len(tree), int(10 / LEAST_WEIGHT))):
            rows, nodes, weights = self.contributions(tree, values[batch])
            for label, own in enumerate(estimates.T):
                result[batch, label] = np.bincount(rows, weights * own[nodes])
        result **= self.power
        normalised: Floats = result / result.sum(axis=1, keepdims=True)
        return normalised

    def _nearness(
        self, tree: Tree, parents: Ints, branch: Ints, cells: Floats, scales: Floats
    ) -> Floats:
        nearness = np.ones(len(cells))
        known, is_number = ~np.isnan(cells), tree.kind[parents] == THRESHOLD
        at = known & is_number
        centres = tree.value[parents[at]] + np.array(self.offsets)[tree.column[parents[at]]]
        beyond = (cells[at] - centres) / (self.blur * scales[at])
        nearness[at] = expit(np.where(branch[at] == 0, -beyond, beyond))
        at = known & ~is_number & (cells != branch)
        nearness[at] = scales[at] * np.exp(-np.abs(cells[at] - branch[at]) / self.blur)
        return nearness
