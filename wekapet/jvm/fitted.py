"""Fitted classifiers and filters that live in the JVM."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Rows
from wekapet.jvm import instances, runtime
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.shapes import j48_tree, read_shape
from wekapet.jvm.wire import Handle
from wekapet.storable import Storable
from wekapet.trees.drawing.networks import Network
from wekapet.trees.drawing.weka_graphs import DrawnTree
from wekapet.trees.fitted_model import Fitted, SmoothedTree
from wekapet.trees.smoothers.leaves import Frequency, Laplace
from wekapet.trees.tree import Tree

# "stock" uses no fast path, and "portable" only those whose models save as Weka's own classes.
Speed = Literal["stock", "portable", "fastest"]

_EVERY_CLASS = ("",)
_CELLS_PER_REPLY = 1 << 24


class JavaObject(Storable):
    """An object in the JVM, which is saved and pickled in Java's own serialised form."""

    java_class: ClassVar[str]  # The class in java/wekapet that saves and loads it.

    def __init__(self, held: Handle | bytes, kinds: frozenset[str]) -> None:
        self._held = held
        self.kinds = kinds

    @property
    def _handle(self) -> Handle:
        """An unpickled object reaches Java only when it is used.

        A pool of processes cannot report an error that is raised while it unpickles, and hangs.
        """
        if isinstance(held := self._held, bytes):
            # Whoever unpickles has already trusted the source with everything.
            held = self._held = self._deserialised(held, _EVERY_CLASS)
        return held

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        handle: Handle = runtime.call(f"{self.java_class}.load", serialised, list(trusted))
        return handle

    def to_bytes(self) -> bytes:
        if isinstance(held := self._held, bytes):
            return held
        return bytes(runtime.call(f"{self.java_class}.save", held))

    @classmethod
    def from_bytes(
        cls, serialised: bytes, kinds: frozenset[str], trusted: Sequence[str], *more: Any
    ) -> Self:
        """Load an object at once, under the allow-list. ``more`` goes to the constructor."""
        loaded = cls(serialised, kinds, *more)
        loaded._held = loaded._deserialised(serialised, trusted)
        return loaded

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.to_bytes(), self.kinds)


class JavaModel(JavaObject, Fitted):
    """A classifier or regressor that Weka has fitted."""

    java_class = "Model"
    used_once = False  # If so, the state that predicting changes (IBk's ranges) is not restored.
    fast_path = ""  # The fast path that fitted it in this process. It is empty for stock Weka.
    _shape: Fitted | None = None

    @classmethod
    def fit(cls, scheme: Scheme, rows: Rows, speed: Speed) -> Self:
        table = instances.upload(rows.data, scheme.kinds)
        handle, path = runtime.call("Model.fitAndReport", scheme.command, table, rows.index, speed)
        model = cls(handle, scheme.kinds)
        model.fast_path = path
        return model

    @classmethod
    def without_rows(cls, scheme: Scheme, data: Dataset) -> Self:
        """Start an updateable scheme, which then knows the table's columns and none of its rows."""
        table = instances.upload(data, scheme.kinds)
        return cls(runtime.call("Updates.start", scheme.command, table), scheme.kinds)

    def updated(self, rows: Rows) -> Self:
        """Return a copy of an updateable model that has also learnt from these rows."""
        table = instances.upload(rows.data, self.kinds)
        handle = runtime.call("Updates.update", self._handle, table, rows.index)
        return type(self)(handle, self.kinds)

    def with_other_leaves(self) -> Self:
        """Return the same J48 tree with Laplace's correction switched from off to on, or back."""
        model = type(self)(runtime.call("Model.withOtherLeaves", self._handle), self.kinds)
        model.fast_path = self.fast_path
        return model

    def distribution(self, rows: Rows) -> Floats:
        table = instances.upload(rows.data, self.kinds)
        width = len(rows.data.schema.classes) or 1
        step = max(1, _CELLS_PER_REPLY // width)
        parts = [rows.index[first : first + step] for first in range(0, len(rows) or 1, step)]
        repeatable = not self.used_once
        flat = [runtime.call("Model.predict", self._handle, table, p, repeatable) for p in parts]
        return np.concatenate(flat).reshape(len(rows), width)

    def text(self) -> str:
        return str(runtime.call("Model.text", self._handle))

    @property
    def may_leave_unclassified(self) -> bool:
        return True

    def single_tree(self) -> SmoothedTree | None:
        is_j48, has_laplace = runtime.call("TreeExport.describe", self._handle)
        if not is_j48:
            return None
        return SmoothedTree.of(self.tree(), Laplace() if has_laplace else Frequency())

    def shape(self) -> Fitted:
        if self._shape is None:
            self._shape = read_shape(self._handle)
        return self._shape

    def bagged(self) -> tuple[Fitted, ...]:
        members = runtime.call("Parts.members", self._handle)
        return tuple(JavaModel(member, self.kinds) for member in members)

    def graph(self) -> DrawnTree | Network | None:
        drawn = runtime.call("Parts.graph", self._handle)
        return Network.from_xml(drawn) if drawn.startswith("<?xml") else DrawnTree.from_dot(drawn)

    def tree(self) -> Tree:
        """Return the tree as arrays. The model must be a J48."""
        return j48_tree(self._handle)


class JavaFilter(JavaObject):
    java_class = "Filters"

    @classmethod
    def fit(cls, scheme: Scheme, rows: Rows) -> tuple[Self, Dataset]:
        """Fit a filter, and return it with the filtered training rows."""
        table = instances.upload(rows.data, scheme.kinds)
        handle, output = runtime.call("Filters.fit", scheme.command, table, rows.index)
        return cls(handle, scheme.kinds), instances.download(output)

    def apply(self, rows: Rows) -> Dataset:
        table = instances.upload(rows.data, self.kinds)
        return instances.download(runtime.call("Filters.apply", self._handle, table, rows.index))

    def cut_points(self) -> tuple[Floats, ...]:
        """Return, for each column, where its bins end. The filter must be a Discretize."""
        return tuple(runtime.call("Filters.cutPoints", self._handle))
