"""Chooses a file's columns and its class: those that the options name, or those of a model."""

from collections import Counter
from pathlib import Path

from wekapet.data.dataset import Column, Schema
from wekapet.errors import DataError, listing, suggestion
from wekapet.readers.options import ReadOptions, find_column, find_columns, read_option
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.typed_table import TypedTable

# The columns to read, each with the type that it must have, or None if its cells decide that.
Wanted = dict[str, Column | None]


def columns_to_learn_from(
    source: Grid | TypedTable, path: Path, options: ReadOptions
) -> tuple[Wanted, str]:
    names = source.names
    ignored = find_columns(options.ignore, names, path)
    nominal = find_columns(options.nominal, names, path)
    numeric = find_columns(options.numeric, names, path)
    text = find_columns(options.text, names, path)
    target = None if options.target is None else find_column(options.target, names, path)
    if target in ignored:
        raise DataError(f"{path}: {target!r} is both the class and ignored. Choose one.")
    left_out = ignored | (source.set_aside - {target, *nominal, *numeric, *text})
    kept = [name for name in names if name not in left_out]
    if len(kept) < 2:
        remedy = ""
        if isinstance(source, Grid) and not ignored:
            remedy = f" Give {read_option('separator')} if it is an unusual one."
            if source.separator is None:
                remedy = f" Give {read_option('sheet')} if the table is on another worksheet."
        raise DataError(
            f"{path}: a class and at least one other column are needed; found "
            f"{listing(kept) or 'none'}.{remedy}"
        )
    if isinstance(source, TypedTable) and source.outputs:
        outputs = [name for name in source.outputs if name in kept]
        target = _marked_class(source, outputs, target, nominal | numeric, path)
    if target is None:
        target = kept[-1]
    if target in text:
        raise DataError(
            f"{path}: {target!r} is free text, so it cannot be the class. Name the class with "
            f"{read_option('target')}."
        )
    for name in sorted(text & (nominal | ignored)):
        other = "nominal" if name in nominal else "ignored"
        raise DataError(f"{path}: {name!r} is both text and {other}. Choose one.")
    for name in sorted(numeric & (nominal | text)):
        other = "nominal" if name in nominal else "text"
        raise DataError(f"{path}: {name!r} is both numeric and {other}. Choose one.")
    wanted: Wanted = dict.fromkeys(kept)
    wanted |= {name: Column(name, "numeric") for name in numeric - ignored}
    wanted |= {name: Column(name, "nominal") for name in nominal - ignored}
    return wanted | {name: Column(name, "text") for name in text}, target


def _marked_class(
    source: TypedTable, outputs: list[str], target: str | None, named: set[str], path: Path
) -> str:
    marks = f"{path}: {source.marked_by} makes {listing(source.outputs)} labels"
    if target is None and len(outputs) != 1:
        raise DataError(
            f"{marks}, and a model learns one. Choose it with {read_option('target')}, and leave "
            f"out the others with {read_option('ignore')}."
        )
    target = outputs[0] if target is None else target
    others = [name for name in outputs if name != target and name not in named]
    if len(source.outputs) > 1 and others:
        raise DataError(
            f"{marks}, and the others may give the answer away. Leave them out with "
            f"{read_option('ignore', others)}, or keep them with {read_option('nominal', others)}."
        )
    return target


def columns_of_model(
    names: list[str], path: Path, options: ReadOptions, schema: Schema
) -> tuple[Wanted, str | None]:
    """Finds each of a model's columns in the file, by its exact name or else in another case."""
    present, own = set(names), {column.name for column in schema.with_target}
    others = Counter(name.strip().casefold() for name in present - own)
    by_case = {name.strip().casefold(): name for name in present - own}

    def found(name: str) -> str | None:
        folded = name.strip().casefold()
        return (
            name if name in present else by_case.pop(folded, None) if others[folded] == 1 else None
        )

    in_file = {name: found(name) for name in schema.names}
    if absent := [name for name, there in in_file.items() if there is None]:
        near = suggestion(absent[0], present - own) or " Add them, empty if need be."
        if all(name.startswith("column_") for name in absent):
            near = f" If the file has no header, give {read_option('header_row', 0)}."
        raise DataError(
            f"{path}: the model needs columns that are missing: {listing(absent)}.{near}"
        )
    target = None
    if schema.target is not None:
        renamed = options.target if options.target not in own else None
        target = (renamed and found(renamed)) or found(schema.target.name)
        in_file[schema.target.name] = target
    wanted: Wanted = {
        there: column
        for column in schema.with_target
        if (there := in_file[column.name]) is not None
    }
    return wanted, target
