"""A table as Weka holds it: every cell a float, and nominal values as their positions."""

import hashlib
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wekapet.errors import DataError
from wekapet.option_names import for_caller
from wekapet.storable import storable

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Kind = Literal["numeric", "nominal", "date", "text"]

MOST_DENSE_CELLS = 500_000_000
# The unit of a workbook's percentages, which it shows as 85% and stores as 0.85.
FRACTION = "fraction"


@storable
@dataclass(frozen=True)
class Notation:
    """How a file wrote a column, kept so that a model reads new files alike. '' means unknown.

    A column ``is_nested`` if each value was a table or a list, which is then held as text.
    ``spelling`` is 'exact' or 'unified' if the user said whether labels such as AA and Aa differ.
    A date column has a ``time_zone`` if its cells are true moments, and not a clock's readings
    taken as UTC. A model reads in that zone the new dates that name none.
    ``first_seen`` has labels that were sorted in the order of the rows, if that is another.
    """

    missing: tuple[str, ...] = ()
    decimal: str = ""
    separator: str = ""
    date_order: str = ""
    unit: str = ""
    is_nested: bool = False
    spelling: str = ""
    time_zone: str = ""
    first_seen: tuple[str, ...] = ()


@storable
@dataclass(frozen=True)
class Column:
    """One column's name and type. A cell of a nominal or text column is a position in ``values``.

    A date is milliseconds since 1970. Text is nominal, except to schemes that take strings.
    ``notation`` is no part of the table: equality and fingerprints leave it out.
    """

    name: str
    kind: Kind
    values: tuple[str, ...] = ()
    weight: float = 1.0
    notation: Notation | None = field(default=None, compare=False, repr=False)

    @property
    def written(self) -> Notation:
        return self.notation or Notation()

    def with_notation(self, **changes: Any) -> "Column":
        return replace(self, notation=replace(self.written, **changes))

    @property
    def is_nominal(self) -> bool:
        return self.kind in ("nominal", "text")

    @property
    def is_free_text(self) -> bool:
        return self.kind == "text" and not self.written.is_nested


@storable
@dataclass(frozen=True)
class Schema:
    """A table's columns, and apart from them its class, which stands at ``class_index`` or last."""

    columns: tuple[Column, ...]
    target: Column | None = None
    class_index: int | None = None

    def __post_init__(self) -> None:
        # One spelling for "last", so that equal schemas compare and hash alike.
        if self.target is None or self.class_index == len(self.columns):
            object.__setattr__(self, "class_index", None)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def classes(self) -> tuple[str, ...]:
        return () if self.target is None else self.target.values

    @property
    def class_position(self) -> int:
        return len(self.columns) if self.class_index is None else self.class_index

    @property
    def with_target(self) -> tuple[Column, ...]:
        """All the columns with the class in its place among them, as Weka lists its attributes."""
        if self.target is None:
            return self.columns
        at = self.class_position
        return (*self.columns[:at], self.target, *self.columns[at:])


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table's rows. ``cells`` has the shape (rows, columns), as an array or SciPy's CSR.

    The other arrays have an entry for each row. NaN means missing, in ``labels`` too. Generated
    data has ``truth``, the (rows, classes) probabilities behind the labels. Rows with equal
    ``groups`` belong together, as those of one patient do.
    """

    schema: Schema
    cells: Any
    labels: Floats
    weights: Floats
    truth: Floats | None = None
    groups: Ints | None = None
    most_dense_cells: int = MOST_DENSE_CELLS

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.cells, np.ndarray)

    @cached_property
    def values(self) -> Floats:
        """The cells as an array. Only what cannot work on sparse rows should ask for it."""
        if not self.is_sparse:
            return np.asarray(self.cells)
        require_dense_room(self.cells.shape, self.most_dense_cells)
        return np.asarray(self.cells.toarray())

    def take(self, rows: Ints | Bools) -> "Dataset":
        return replace(
            self,
            cells=self.cells[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            truth=None if self.truth is None else self.truth[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def select(self, columns: Sequence[int]) -> "Dataset":
        schema = Schema(
            tuple(self.schema.columns[at] for at in columns),
            self.schema.target,
            sum(at < self.schema.class_position for at in columns),
        )
        return replace(self, schema=schema, cells=self.cells[:, list(columns)])

    def columns_at(self, chosen: Sequence[int]) -> Iterator[tuple[Column, Floats]]:
        """Gives each chosen column with its cells. The rest of a sparse table stays sparse."""
        if not self.is_sparse:
            return ((self.schema.columns[at], self.values[:, at]) for at in chosen)
        require_dense_room((len(self), len(chosen)), self.most_dense_cells)
        cells = self.cells[:, list(chosen)].T.tocsr().toarray()
        return zip((self.schema.columns[at] for at in chosen), cells, strict=True)

    def cells_at(self, at: int) -> Floats:
        return next(self.columns_at([at]))[1]

    def with_columns(self, changed: Mapping[int, tuple[Column, Floats]]) -> "Dataset":
        """A copy of the table in which the columns at these positions are replaced."""
        if not changed:
            return self
        columns = list(self.schema.columns)
        for at, (column, _) in changed.items():
            columns[at] = column
        if self.is_sparse:
            from scipy import sparse

            order = np.arange(len(columns))
            order[list(changed)] = len(columns) + np.arange(len(changed))
            added = sparse.csr_array(np.array([values for _, values in changed.values()]).T)
            cells = sparse.hstack([self.cells, added], format="csr")[:, order].sorted_indices()
        else:
            cells = self.values.copy(order="K")
            for at, (_, values) in changed.items():
                cells[:, at] = values
        return replace(self.declared_as(columns), cells=cells)

    def declared_as(self, columns: Iterable[Column]) -> "Dataset":
        """The same cells, with other names, types or notations for their columns."""
        return replace(self, schema=replace(self.schema, columns=tuple(columns)))

    def with_text_as_nominal(self) -> "Dataset":
        return self.declared_as(
            replace(column, kind="nominal") if column.kind == "text" else column
            for column in self.schema.columns
        )

    def with_class_last(self) -> "Dataset":
        return replace(self, schema=replace(self.schema, class_index=None))

    @cached_property
    def has_class(self) -> Bools:
        return ~np.isnan(self.labels)

    def labelled(self) -> "Dataset":
        return self if self.has_class.all() else self.take(self.has_class)

    @cached_property
    def has_missing_cells(self) -> bool:
        return bool(np.isnan(self.cells.data if self.is_sparse else self.cells).any())

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the table. Study folders store it, so a given table's must never change."""
        digest = hashlib.sha256(json.dumps(self.schema, sort_keys=True, default=_identity).encode())
        for array in itertools.chain(self._fingerprinted_cells(), (self.labels, self.weights)):
            # NaN has many bit patterns; infinity has one, and is never a value.
            gaps = np.isnan(array)
            array = np.where(gaps, np.inf, array) if gaps.any() else array
            digest.update(np.ascontiguousarray(array, "<f8").ravel().data)
        return digest.hexdigest()

    def _fingerprinted_cells(self) -> Iterator[Any]:
        """A sparse table counts as its dense form, unless that would be too large."""
        cells, width = self.cells, len(self.schema.columns)
        if self.is_sparse and len(self) * width > MOST_DENSE_CELLS:
            yield from (cells.indptr, cells.indices, cells.data)
            return
        step = 1 + (1 << 19) // max(width, 1)
        for first in range(0, len(self), step):
            rows = cells[first : first + step]
            yield rows.toarray() if self.is_sparse else rows


def _identity(part: Schema | Column) -> dict[str, Any]:
    """The fields that count in a fingerprint."""
    if isinstance(part, Column):
        return {"name": part.name, "kind": part.kind, "values": part.values, "weight": part.weight}
    fields = {"columns": part.columns, "target": part.target, "class_index": part.class_index}
    return {name: value for name, value in fields.items() if value is not None}


def require_dense_room(shape: tuple[int, int], most: int = MOST_DENSE_CELLS) -> None:
    if shape[0] * shape[1] > most:
        raise DataError(
            f"This sparse table of {shape[0]:,} × {shape[1]:,} would have to be made dense, which "
            f"is over the limit of {most:,} cells. Use a model that runs wholly in Weka, or "
            + for_caller(python="pass a dense array.", command_line="give --limit cells=N.")
        )


class Rows:
    """Chosen rows of a data set, held as positions so that Java needs only one copy of the data."""

    def __init__(self, data: Dataset, index: Ints | None = None) -> None:
        self.data = data
        self._is_whole = index is None
        self.index: Ints = np.arange(len(data), dtype=np.int32) if index is None else index

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def table(self) -> Dataset:
        return self.data if self._is_whole else self.data.take(self.index)
