"""Makes one label of those that people have typed in several ways, such as Yes and yes."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from wekapet.data import frames, spellings
from wekapet.data.dataset import Column, Dataset, Floats
from wekapet.errors import DataError, listing
from wekapet.readers.options import read_option


def with_one_spelling(
    data: Dataset,
    wanted: Mapping[str, Column | None],
    inferred: Collection[str],
    unified: Collection[str],
    path: Path,
) -> Dataset:
    """Respells the columns whose type was inferred, and those that are named as ``unified``."""
    changed = {}
    for at, column in enumerate(data.schema.columns):
        form, is_unified = wanted[column.name], column.name in unified
        if column.kind != "nominal" or not (is_unified or column.name in inferred):
            continue
        ((_, cells),) = frames.columns_at(data, [at])
        if is_unified and form is not None and form.values:
            labels = spellings.as_declared(list(column.values), form.values, "unified")
        elif alike := spellings.groups_alike(column.values):
            if not is_unified:
                _refuse_doubtful(column.name, alike, path)
            labels = _commonest_spellings(column, cells, alike)
        else:
            continue
        changed[at] = relabelled(column, cells, labels)
    return frames.with_columns(data, changed)


def with_spelling_noted(data: Dataset, spelling_of: Mapping[str, str]) -> Dataset:
    columns = tuple(
        replace(c, notation=replace(c.written, spelling=spelling_of[c.name]))
        if c.name in spelling_of
        else c
        for c in data.schema.columns
    )
    return replace(data, schema=replace(data.schema, columns=columns))


def _refuse_doubtful(name: str, alike: list[list[str]], path: Path) -> None:
    for group in alike:
        if not spellings.are_one_label(group):
            raise DataError(
                f"{path}: {name!r} has {listing(group)}, which could be one label or several. "
                f"Give {read_option('unify', [name])} if they are one, and otherwise "
                f"{read_option('nominal', [name])}."
            )


def _commonest_spellings(column: Column, cells: Floats, alike: list[list[str]]) -> list[str]:
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.intp), minlength=len(column.values))
    count_of = dict(zip(column.values, counts.tolist(), strict=True))
    chosen = {label: max(group, key=count_of.__getitem__) for group in alike for label in group}
    return [chosen.get(label, label) for label in column.values]


def relabelled(column: Column, cells: Floats, labels: list[str]) -> tuple[Column, Floats]:
    """``labels`` has the new name of each value. Those that keep their names keep their order."""
    kept = [new for old, new in zip(column.values, labels, strict=True) if old == new]
    position = {label: at for at, label in enumerate(dict.fromkeys([*kept, *labels]))}
    codes = np.array([*map(position.__getitem__, labels), np.nan])
    rows = np.nan_to_num(cells, nan=-1).astype(np.intp)
    return replace(column, values=tuple(position)), codes[rows]
