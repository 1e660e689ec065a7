"""A Weka model from a model file that also holds its shape, so that it works without Java."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekapet.data.dataset import Floats, Rows, Schema
from wekapet.jvm.fitted import JavaModel
from wekapet.jvm.wire import Handle
from wekapet.migrations.model_files import has_rounded_votes
from wekapet.shapes.fitted import Fitted, Shape
from wekapet.shapes.smoothed_tree import counted_tree


class SavedModel(JavaModel):
    """Predicts from the shape if that repeats Weka's arithmetic, and starts Java otherwise."""

    def __init__(
        self, serialised: bytes, kinds: frozenset[str], trusted: Sequence[str], shape: Fitted | None
    ) -> None:
        super().__init__(serialised, kinds)
        self._serialised, self._trusted = serialised, trusted
        self._shape = None if shape is None or has_rounded_votes(shape) else shape

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        # These bytes came from a model file, so only what its reader trusted is allowed.
        return super()._deserialised(serialised, self._trusted)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._serialised, self.kinds, self._trusted, self._shape)

    def to_bytes(self) -> bytes:
        return self._serialised

    def distribution(self, rows: Rows) -> Floats:
        shape = self.shape()
        if isinstance(shape, Shape) and not self._is_for_weka_alone(rows):
            answers = shape.wekas_distribution(rows)
            if answers is not None:
                return answers
        return super().distribution(rows)

    def _is_for_weka_alone(self, rows: Rows) -> bool:
        if rows.data.is_sparse:
            # Weka keeps sparse rows sparse, and the arrays need them all dense.
            members = self.shape().bagged() or (self.shape(),)
            return not all(map(counted_tree, members))
        # ID3 refuses a missing value, even in a column that its tree does not test.
        return b"wekapet.ID3" in self._serialised and bool(np.isnan(rows.table.values).any())

    def columns_read(self, schema: Schema) -> set[str]:
        if isinstance(self._held, bytes):  # The arrays tell, without starting Java.
            return self.shape().core.columns_read(schema)
        return super().columns_read(schema)
