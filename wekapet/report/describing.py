"""The tables that describe one data set: its columns, and its classes."""

from collections.abc import Iterator

import numpy as np

from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.data.overview import overview_of
from wekapet.errors import counted
from wekapet.report.document import Table, cells

_MOST_CLASSES = 50
_MOST_LABELS = 4
_LONGEST_LABEL = 20
_CELLS_AT_ONCE = 1 << 22


def column_table(data: Dataset) -> Table:
    rows = [_row(column, values, _kind_of(column)) for column, values in _columns(data)]
    if (target := data.schema.target) is not None:
        role = "class" if target.is_nominal else f"{target.kind} target"
        rows.insert(data.schema.class_position, _row(target, data.labels, role))
    header = ["Column", "Type", "Missing", "Distinct", "Values"]
    return Table("Columns", header, [cells(*row) for row in rows], prose=True)


def class_table(data: Dataset) -> list[Table]:
    """No table if the target is numeric, or has too many values to list."""
    overview = overview_of(data)
    counts = overview.class_counts
    if not 0 < len(counts) <= _MOST_CLASSES:
        return []
    total = max(sum(counts.values()), 1)
    rows = [cells(name, f"{count:,}", f"{count / total:.1%}") for name, count in counts.items()]
    notes = []
    if overview.imbalance > 1:
        notes.append(
            f"The largest class has {overview.imbalance:,.2f} times the rows of the smallest that "
            "has any."
        )
    if overview.rows_without_class:
        notes.append(f"The class is missing in {counted(overview.rows_without_class, 'row')}.")
    if data.is_weighted:
        notes.append("The rows have weights, which these counts leave out.")
    return [Table("Classes", ["Class", "Rows", "Share"], rows, notes)]


def _columns(data: Dataset) -> Iterator[tuple[Column, Floats]]:
    """Goes a few columns at a time, so that a sparse table is never dense as a whole."""
    positions, step = range(len(data.schema.columns)), 1 + _CELLS_AT_ONCE // len(data)
    for first in positions[::step]:
        yield from data.columns_at(positions[first : first + step])


def _kind_of(column: Column) -> str:
    return "relational" if column.notation and column.notation.is_nested else column.kind


def _row(column: Column, values: Floats, kind: str) -> list[str]:
    known = values[~np.isnan(values)]
    gaps = len(values) - len(known)
    missing = f"{gaps:,} ({gaps / len(values):.1%})" if gaps else "0"
    summary = _summary(column, known) if len(known) else ""
    return [column.name, kind, missing, f"{len(np.unique(known)):,}", summary]


def _summary(column: Column, known: Floats) -> str:
    if column.kind == "numeric":
        return f"{known.min():g} to {known.max():g}, mean {known.mean():.4g}"
    if column.kind == "date":
        first, last = np.array([known.min(), known.max()]).astype("datetime64[ms]")
        return f"{np.datetime_as_string(first, 'D')} to {np.datetime_as_string(last, 'D')}"
    counts = np.bincount(known.astype(np.intp), minlength=len(column.values))
    if column.kind == "text":
        words = np.array([len(text.split()) for text in column.values])[known.astype(np.intp)]
        return f"{words.min():,} to {words.max():,} words, mean {words.mean():.4g}"
    commonest = np.argsort(-counts, kind="stable")[:_MOST_LABELS]
    shown = ", ".join(f"{_shortened(column.values[at])} ({counts[at]:,})" for at in commonest)
    more = len(counts) - len(commonest)
    return f"{shown} and {more:,} more" if more else shown


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
