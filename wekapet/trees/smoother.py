"""What every smoother is: a way from a tree and rows to probabilities."""

import math
import numbers
from dataclasses import dataclass
from typing import ClassVar

from sklearn.base import BaseEstimator

from wekapet.data.dataset import Floats, Ints, Rows
from wekapet.errors import ModelError
from wekapet.trees import routing
from wekapet.trees.tree import Tree

MIXES_LEAVES = "A row's answer mixes its own leaf with others; explain a row to see how."


class Smoother(BaseEstimator):  # type: ignore[misc]
    """A row's probabilities are the leaves' estimates, weighted by how much of it reaches each."""

    sums_to_one: ClassVar[bool] = True
    caveat: ClassVar[str] = ""

    def check(self) -> None:
        """Raise ModelError if a parameter is out of range."""

    def estimates(self, tree: Tree) -> Floats:
        """(nodes, classes): what each node would answer if it were a leaf."""
        raise NotImplementedError

    def contributions(self, tree: Tree, values: Floats) -> tuple[Ints, Ints, Floats]:
        """(row, node, weight) triples: the estimates that each row's answer is made of."""
        return routing.route(tree, values)

    def predict(self, tree: Tree, estimates: Floats, values: Floats) -> Floats:
        return routing.routed_sum(tree, estimates, values)

    def _require(self, name: str, least: float = 0, most: float = math.inf) -> None:
        value = getattr(self, name)
        if not (isinstance(value, numbers.Real) and least <= float(value) <= min(most, 1e300)):
            span = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise ModelError(f"{type(self).__name__}: {name} must be {span}; got {value!r}.")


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
