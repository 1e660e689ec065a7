"""A Weka model from a model file that also holds its shape, so that it works without Java."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Rows
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.wire import Handle
from wekapet.trees import routing
from wekapet.trees.fitted_model import Fitted, SmoothedTree
from wekapet.trees.smoothers.leaves import WekasAnswers


class SavedModel(JavaModel):
    """Predicts from the shape's arrays, and starts Java only for what needs Weka, such as text."""

    def __init__(
        self, serialised: bytes, kinds: frozenset[str], trusted: Sequence[str], shape: Fitted
    ) -> None:
        super().__init__(serialised, kinds)
        self._serialised, self._trusted, self._shape = serialised, trusted, shape

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        # These bytes came from a model file, so only what its reader trusted is allowed.
        return super()._deserialised(serialised, self._trusted)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._serialised, self.kinds, self._trusted, self._shape)

    def to_bytes(self) -> bytes:
        return self._serialised

    def distribution(self, rows: Rows) -> Floats:
        shape = self.shape()
        if (j48 := _j48(shape)) is not None:
            return routing.nested_sum(j48.tree, j48.estimates, rows.table.values)
        j48s = [tree for tree in map(_j48, shape.bagged()) if tree is not None]
        if j48s and len(j48s) == len(shape.bagged()):
            return _mean_of_j48s(j48s, rows.table.values)
        # Weka keeps sparse rows sparse, and the arrays would need them all dense.
        return super().distribution(rows) if rows.data.is_sparse else shape.distribution(rows)

    def single_tree(self) -> SmoothedTree | None:
        return _j48(self.shape())


def _j48(shape: Fitted) -> SmoothedTree | None:
    tree = shape.single_tree()
    return None if tree is None or isinstance(tree.smoother, WekasAnswers) else tree


def _mean_of_j48s(members: list[SmoothedTree], values: Floats) -> Floats:
    """Add in the order of Weka's Bagging, so that every bit is Weka's."""
    total = np.asarray(sum(routing.nested_sum(one.tree, one.estimates, values) for one in members))
    mean: Floats = total / total.cumsum(axis=1)[:, -1:]
    return mean


# Pickles of earlier releases have this name.
SavedJ48 = SavedModel
