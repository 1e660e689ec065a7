"""A table as Weka holds it: every cell a float, and nominal values as their positions."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Kind = Literal["numeric", "nominal", "date", "text"]


@dataclass(frozen=True)
class Column:
    """A date is milliseconds since 1970. Text is nominal, except to schemes that take strings."""

    name: str
    kind: Kind
    values: tuple[str, ...] = ()
    weight: float = 1.0

    @property
    def is_nominal(self) -> bool:
        return self.kind in ("nominal", "text")


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    target: Column | None = None

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def classes(self) -> tuple[str, ...]:
        return () if self.target is None else self.target.values

    @property
    def with_target(self) -> tuple[Column, ...]:
        return self.columns if self.target is None else (*self.columns, self.target)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Schema":
        def column(fields: dict[str, Any]) -> Column:
            return Column(fields["name"], fields["kind"], tuple(fields["values"]), fields["weight"])

        target = stored["target"]
        return cls(tuple(map(column, stored["columns"])), column(target) if target else None)


@dataclass(frozen=True, eq=False)
class Dataset:
    """``values`` is (rows, columns); ``labels`` and ``weights`` are (rows,). NaN is missing.

    Generated data also has ``truth``, the (rows, classes) probabilities behind the labels.
    """

    schema: Schema
    values: Floats
    labels: Floats
    weights: Floats
    truth: Floats | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Ints | Bools) -> "Dataset":
        truth = None if self.truth is None else self.truth[rows]
        return Dataset(self.schema, self.values[rows], self.labels[rows], self.weights[rows], truth)

    def select(self, columns: Sequence[int]) -> "Dataset":
        schema = replace(self.schema, columns=tuple(self.schema.columns[i] for i in columns))
        return replace(self, schema=schema, values=self.values[:, list(columns)])

    def with_text_as_nominal(self) -> "Dataset":
        columns = (
            replace(c, kind="nominal") if c.kind == "text" else c for c in self.schema.columns
        )
        return replace(self, schema=replace(self.schema, columns=tuple(columns)))

    def labelled(self) -> "Dataset":
        known = ~np.isnan(self.labels)
        return self if known.all() else self.take(known)

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps(self.schema.to_json(), sort_keys=True).encode())
        for array in (self.values, self.labels, self.weights):
            # NaN has many bit patterns; infinity has one, and is never a value.
            digest.update(np.where(np.isnan(array), np.inf, array).astype("<f8").tobytes())
        return digest.hexdigest()


class Rows:
    """Some rows of a data set, in order. The data set itself crosses to Java once."""

    def __init__(self, data: Dataset, index: Ints | None = None) -> None:
        self.data = data
        self._is_whole = index is None
        self.index: Ints = np.arange(len(data), dtype=np.int32) if index is None else index

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def table(self) -> Dataset:
        return self.data if self._is_whole else self.data.take(self.index)
