"""What every smoother is: a way from a tree and rows to probabilities."""

import math
import numbers
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from wekapet.data.dataset import Floats, Rows
from wekapet.errors import ModelError
from wekapet.trees import routing
from wekapet.trees.tree import Tree


class Smoother(BaseEstimator):  # type: ignore[misc]
    """A row's probabilities are the leaves' estimates, weighted by how much of it reaches each."""

    sums_to_one: ClassVar[bool] = True
    caveat: ClassVar[str] = ""

    def check(self) -> None:
        """Raise ModelError if a parameter is out of range."""

    def estimates(self, tree: Tree) -> Floats:
        """(nodes, classes): what each node would answer if it were a leaf."""
        raise NotImplementedError

    def leaf_weights(self, tree: Tree, values: Floats) -> Floats:
        """(leaves, rows): the weight of each leaf in each row's answer."""
        rows, leaves, weights = routing.route(tree, values)
        dense = np.zeros((len(tree.leaves), len(values)))
        dense[np.searchsorted(tree.leaves, leaves), rows] = weights
        return dense

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        return routing.routed_sum(tree, estimates, values)

    def _require(self, name: str, least: float = 0, most: float = math.inf) -> None:
        value = getattr(self, name)
        if not (isinstance(value, numbers.Real) and least <= float(value) <= min(most, 1e300)):
            span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise ModelError(f"{type(self).__name__}: {name} must be {span}; got {value!r}.")


class EveryLeafSmoother(Smoother):
    """Asks every leaf about every row: rows × nodes in time, in batches of bounded size."""

    caveat = "A row's answer mixes its own leaf with others; explain a row to see how."

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        result = np.empty((len(values), tree.n_classes))
        at_leaves = estimates[tree.leaves]
        for rows in routing.batches(len(values), len(tree)):
            # Not a matrix product: BLAS rounds differently with the number of threads.
            result[rows] = np.einsum("lr,lc->rc", self.leaf_weights(tree, values[rows]), at_leaves)
        return result


@dataclass(frozen=True, eq=False)
class SmoothedTree:
    tree: Tree
    smoother: Smoother
    estimates: Floats

    @classmethod
    def of(cls, tree: Tree, smoother: Smoother) -> "SmoothedTree":
        return cls(tree, smoother, smoother.estimates(tree))

    def distribution(self, rows: Rows) -> Floats:
        return self.smoother.predict(self.tree, self.estimates, rows.table.values)
