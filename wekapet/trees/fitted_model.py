"""What every fitted model is, wherever it runs."""

from typing import TYPE_CHECKING

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.storable import Storable

if TYPE_CHECKING:
    from wekapet.trees.smoother import SmoothedTree


class Fitted(Storable):
    """A subclass is a dataclass, and its fields are what a model file holds of it."""

    def distribution(self, rows: Rows) -> Floats:
        """(rows, declared classes), or (rows, 1) for a numeric target."""
        raise NotImplementedError

    @property
    def may_leave_unclassified(self) -> bool:
        """Whether a row of zeros is an answer, as it is from Weka, and not a fault."""
        return False

    def single_tree(self) -> "SmoothedTree | None":
        """The tree, if the model is exactly one."""
        return None

    def trees(self) -> "tuple[SmoothedTree, ...]":
        tree = self.single_tree()
        return () if tree is None else (tree,)

    def inner_schema(self, schema: Schema) -> Schema:
        """The columns that its trees test, given those that it was fitted on."""
        return schema

    def inner_table(self, table: Dataset) -> Dataset:
        """The rows as its trees get them."""
        return table
