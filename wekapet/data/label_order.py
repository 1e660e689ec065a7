"""The order of labels that nothing declares: wekapet sorts them, and Weka's CSV loader does not."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from wekapet.data.dataset import Column, Floats
from wekapet.errors import DataError, listing

# No one counts to a label among more than these, and an identifier's would only take room.
_MOST_LABELS = 200


def is_countable(column: Column) -> bool:
    return column.kind == "nominal" and len(column.values) <= _MOST_LABELS


def with_first_seen(column: Column, cells: Floats) -> Column:
    """Notes the order in which the rows first have a column's sorted labels, if that is another."""
    if not is_countable(column):
        return column
    seen = pd.unique(cells[~np.isnan(cells)]).astype(np.intp)
    labels = () if (np.diff(seen) > 0).all() else [column.values[at] for at in seen]
    return noting(column, labels)


def noting(column: Column, first_seen: Iterable[str]) -> Column:
    if (labels := tuple(first_seen)) == column.written.first_seen:
        return column
    return column.with_notation(first_seen=labels)


def rival_order(column: Column | None) -> tuple[str, ...]:
    """The order that Weka would give a column's labels, if theirs is in doubt; or else nothing."""
    if column is None or set(first_seen := column.written.first_seen) != set(column.values):
        return ()
    # A DataFrame keeps the note even if its user has since put the categories in another order.
    numbers = pd.to_numeric(pd.Series(column.values, dtype=object), errors="coerce")
    is_sorted = list(column.values) == sorted(column.values) or numbers.is_monotonic_increasing
    return first_seen if is_sorted and first_seen != column.values else ()


def both_orders(labels: Sequence[str], first_seen: Sequence[str]) -> str:
    return (
        f"nothing declares their order. Sorted, they are {listing(labels, 10)}; Weka takes them "
        f"as they first appear, {listing(first_seen, 10)}"
    )


def declaration(name: str, labels: Sequence[str]) -> str:
    """The form in which ``nominal`` takes a column with the order of its labels: name={a,b}."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(labels)
    return f"{name}={{{line.getvalue()}}}"


def parse_declaration(text: str) -> tuple[str, tuple[str, ...]]:
    """The name and the labels in a ``declaration``. A plain name has no labels."""
    name, opening, rest = text.partition("={")
    if not (opening and rest.endswith("}")):
        return text, ()
    return name, tuple(next(csv.reader([rest[:-1]], skipinitialspace=True), ()))


def reordered(column: Column, cells: Floats, labels: Sequence[str]) -> tuple[Column, Floats]:
    """The column with these labels, which may include some that no row has."""
    if len(set(labels)) < len(labels) or not set(labels) >= set(column.values):
        raise DataError(
            f"The order for {column.name!r} must name each of its labels once: "
            f"{listing(column.values, 10)}."
        )
    return recoded(noting(column, ()), cells, column.values, labels)


def recoded(
    column: Column, cells: Floats, names: Sequence[str], labels: Sequence[str]
) -> tuple[Column, Floats]:
    """Each value becomes the label that ``names`` has for it, or missing if that is no label."""
    position = {label: at for at, label in enumerate(labels)}
    codes = np.array([*(position.get(name, np.nan) for name in names), np.nan])
    rows = np.nan_to_num(cells, nan=-1).astype(np.intp)
    return replace(column, values=tuple(labels)), codes[rows]
