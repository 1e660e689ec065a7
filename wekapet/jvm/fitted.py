"""Fitted classifiers and filters that live in the JVM."""

import contextlib
import contextvars
import copy
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np

from wekapet.data.dataset import Dataset, Floats, Rows, Schema
from wekapet.jvm import faults, instances, runtime
from wekapet.jvm.schemes import Scheme
from wekapet.jvm.shapes import j48_tree, read_filter, read_shape
from wekapet.jvm.updates import EVERY_CLASS, Draft
from wekapet.jvm.wire import Handle
from wekapet.shapes.fitted import Core, Fitted
from wekapet.shapes.recoded import Recoding
from wekapet.storable import Storable
from wekapet.trees.drawing.networks import Network
from wekapet.trees.drawing.page import Extent, Outline
from wekapet.trees.drawing.weka_graphs import DrawnTree
from wekapet.trees.tree import Tree

# "stock" uses no fast path, and "portable" only those whose models save as Weka's own classes.
Speed = Literal["stock", "portable", "fastest"]

_CELLS_PER_REPLY = 1 << 24
_forgetting = contextvars.ContextVar("forgetting", default="row")


@contextlib.contextmanager
def wekas_procedure() -> Iterator[None]:
    """Within this block a model remembers the earlier rows of a call, as when Weka evaluates it.

    IBk then widens its ranges with each row. Elsewhere, each row is answered as if it were alone.
    """
    token = _forgetting.set("call")
    try:
        yield
    finally:
        _forgetting.reset(token)


class JavaObject(Storable):
    """An object in the JVM, which is saved and pickled in Java's own serialised form."""

    java_class: ClassVar[str]  # The class in java/wekapet that saves and loads it.

    def __init__(self, held: Handle | bytes | Draft, kinds: frozenset[str]) -> None:
        self._held = held
        self.kinds = kinds

    @property
    def _handle(self) -> Handle:
        """An unpickled object reaches Java only when it is used.

        A pool of processes cannot report an error that is raised while it unpickles, and hangs.
        """
        if isinstance(held := self._held, bytes):
            # Whoever unpickles has already trusted the source with everything.
            held = self._held = self._deserialised(held, EVERY_CLASS)
        elif isinstance(held, Draft):
            held = self._held = held.take()
        return held

    def _deserialised(self, serialised: bytes, trusted: Sequence[str]) -> Handle:
        handle: Handle = runtime.call(f"{self.java_class}.load", serialised, list(trusted))
        return handle

    def _stock_handle(self) -> Handle:
        """A copy goes through Java's serialised form, which has none of a fast path's classes."""
        return copy.copy(self)._handle

    def to_bytes(self) -> bytes:
        if isinstance(held := self._held, bytes):
            return held
        return bytes(runtime.call(f"{self.java_class}.save", self._handle))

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


class JavaModel(JavaObject, Core):
    """A classifier or regressor that Weka has fitted."""

    java_class = "Model"
    used_once = False  # If so, the state that predicting changes (IBk's ranges) is not restored.
    fast_path = ""  # The fast path that fitted it in this process. It is empty for stock Weka.
    _shape: Fitted | None = None

    @classmethod
    def fit(cls, scheme: Scheme, rows: Rows, speed: Speed) -> Self:
        faults.require_working_parts(scheme, has_groups=rows.data.groups is not None)
        if speed == "fastest" and faults.needs_check_of_dates(scheme, rows.data):
            speed = "portable"  # That check goes through the model as if to save it.
        table = instances.upload(rows.data, scheme.kinds)
        handle, path = runtime.call("Model.fitAndReport", scheme.command, table, rows.index, speed)
        faults.require_dates_counted(scheme, rows.data, handle)
        model = cls(handle, scheme.kinds)
        model.fast_path = path
        return model

    @classmethod
    def without_rows(cls, scheme: Scheme, data: Dataset) -> Self:
        """Start an updateable scheme, which then knows the table's columns and none of its rows."""
        return cls.fit(scheme, Rows(data, np.zeros(0, dtype=np.int32)), "stock")

    def updated(self, data: Dataset) -> "JavaModel":
        """Return a model that has also learnt from these rows. This one is unchanged."""
        if not isinstance(draft := self._held, Draft):
            # Loading first puts the bytes of a model file through its reader's allow-list.
            draft = Draft(self.kinds, bytes(runtime.call("Model.save", self._handle)))
        return JavaModel(draft.after(data), self.kinds)

    def toggle_laplace(self) -> Self:
        """Return the same J48 tree with Laplace's correction switched from off to on, or back."""
        model = type(self)(runtime.call("Model.toggleLaplace", self._handle), self.kinds)
        model.fast_path = self.fast_path
        return model

    def distribution(self, rows: Rows) -> Floats:
        table = instances.upload(rows.data, self.kinds)
        width = len(rows.data.schema.classes) or 1
        step = max(1, _CELLS_PER_REPLY // width)
        parts = [rows.index[first : first + step] for first in range(0, len(rows) or 1, step)]
        forgetting = "never" if self.used_once else _forgetting.get()
        flat = [runtime.call("Model.predict", self._handle, table, p, forgetting) for p in parts]
        return np.concatenate(flat).reshape(len(rows), width)

    def text(self) -> str:
        return str(runtime.call("Model.text", self._handle))

    @property
    def may_leave_unclassified(self) -> bool:
        return True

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

    def written(self, schema: Schema, format: str, extent: Extent) -> str | None:
        text = super().written(schema, format, extent)
        if not isinstance(graph := self.graph(), Network):
            return text
        if format == "dot":
            return graph.dot()
        return text and f"{text.rstrip()}\n\n{graph.tables_text()}"

    def outline(self, schema: Schema, extent: Extent, classes: list[int]) -> Outline:
        graph = self.graph()
        if isinstance(graph, Network):
            extent.require_no_depth("network")
            return graph.outline()
        return super().outline(schema, extent, classes) if graph is None else graph.outline(extent)

    def columns_read(self, schema: Schema) -> set[str]:
        return set(runtime.call("ColumnsRead.byModel", self._stock_handle()))

    def nodes_and_leaves_in_bag(self) -> list[int]:
        return list(map(int, runtime.call("TreeReader.countInBag", self._handle)))

    def has_standard_errors(self) -> bool:
        return bool(runtime.call("Shapes.hasStandardErrors", self._handle))

    def tree(self) -> Tree:
        """Return the tree as arrays. The model must be a J48."""
        return j48_tree(self._handle)


class JavaFilter(JavaObject):
    java_class = "Filters"

    @classmethod
    def fit(cls, scheme: Scheme, rows: Rows) -> tuple[Self, Dataset]:
        """Fit a filter, and return it with the filtered training rows."""
        faults.require_working_parts(scheme)
        table = instances.upload(rows.data, scheme.kinds)
        handle, output = runtime.call("Filters.fit", scheme.command, table, rows.index)
        faults.require_dates_counted(scheme, rows.data, handle)
        return cls(handle, scheme.kinds), instances.download(output)

    def apply(self, rows: Rows) -> Dataset:
        table = instances.upload(rows.data, self.kinds)
        return instances.download(runtime.call("Filters.apply", self._handle, table, rows.index))

    def columns_read(self, schema: Schema) -> set[str]:
        """Those that the filter only hands on are left out."""
        return set(runtime.call("ColumnsRead.byFilter", self._stock_handle()))

    def recodings(self, schema: Schema) -> list[Recoding]:
        """Return what it does to these columns, as arrays, or raise NoShapeError."""
        no_rows = Dataset(schema, np.zeros((0, len(schema.columns))), np.zeros(0), np.zeros(0))
        return read_filter(self._handle, instances.upload(no_rows, self.kinds))

    def cut_points(self) -> tuple[Floats, ...]:
        """Return, for each column, where its bins end. The filter must be a Discretize."""
        return tuple(runtime.call("Filters.cutPoints", self._handle))
