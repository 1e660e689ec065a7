"""What every fitted model is, wherever it runs."""

from typing import TYPE_CHECKING

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.storable import Storable

if TYPE_CHECKING:
    from wekapet.trees.networks import Network
    from wekapet.trees.smoother import SmoothedTree
    from wekapet.trees.weka_graphs import DrawnTree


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
        if (tree := self.single_tree()) is not None:
            return (tree,)
        return tuple(tree for member in self.bagged() for tree in member.trees())

    def bagged(self) -> "tuple[Fitted, ...]":
        """The members, if it is a bagged model."""
        return ()

    def graph(self) -> "DrawnTree | Network | None":
        """What Weka draws of it, if it is a scheme that draws itself."""
        return None

    def text(self) -> str:
        """Weka's text of it, if it runs in Weka."""
        return ""

    def inner_schema(self, schema: Schema) -> Schema:
        """The columns that its trees test, given those that it was fitted on."""
        return schema

    def inner_table(self, table: Dataset) -> Dataset:
        """The rows as its trees get them."""
        return table
