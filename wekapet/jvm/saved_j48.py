"""A J48 from a model file, which predicts and shows without Java."""

from collections.abc import Sequence
from typing import Any

from wekapet.data.dataset import Floats, Rows
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.wire import Handle
from wekapet.trees import routing
from wekapet.trees.fitted_model import SmoothedTree


class SavedJ48(JavaModel):
    """Predicts from the tree's arrays, and starts Java only for what needs Weka, such as text."""

    def __init__(
        self, serialised: bytes, kinds: frozenset[str], trusted: Sequence[str], tree: SmoothedTree
    ) -> None:
        super().__init__(serialised, kinds)
        self._serialised, self._trusted, self._tree = serialised, trusted, tree

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        # These bytes came from a model file, so only what its reader trusted is allowed.
        return super()._deserialised(serialised, self._trusted)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._serialised, self.kinds, self._trusted, self._tree)

    def to_bytes(self) -> bytes:
        return self._serialised

    def distribution(self, rows: Rows) -> Floats:
        return routing.nested_sum(self._tree.tree, self._tree.estimates, rows.table.values)

    def single_tree(self) -> SmoothedTree:
        return self._tree

    def standalone_tree(self) -> SmoothedTree:
        return self._tree
