"""The options that say how to read a data file, and the limits on a file's size."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from wekapet.data.label_order import parse_declaration
from wekapet.errors import DataError, listing, suggestion
from wekapet.option_names import for_caller, option

DEFAULT_LIMITS = {
    "size": 2_000_000_000,
    "decompressed": 1_000_000_000,
    "columns": 100_000,
    "cells": 500_000_000,
    "field": 1_000_000,
    "classes": 1_000,
}
# In a tie the earlier wins: commas also turn up inside the cells of the others.
SEPARATORS = "\t;|,"
_UNITS = {
    "size": "bytes",
    "decompressed": "bytes when decompressed",
    "field": "characters in one field",
}
# Spells one of these options for a message: --sheet, or in Python read_data(sheet=...).
read_option = partial(option, of="read_data")


@dataclass(frozen=True)
class ReadOptions:
    target: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    date_order: str | None = None
    sheet: str | None = None
    nominal: Sequence[str] = ()
    ignore: Sequence[str] = ()
    missing: Sequence[str] = ()
    limits: Mapping[str, int] = field(default_factory=dict)
    text: Sequence[str] = ()
    numeric: Sequence[str] = ()
    unify: Sequence[str] = ()
    totals: str | None = None
    percent_scale: int | None = None

    def __post_init__(self) -> None:
        for name in ("nominal", "text", "numeric", "unify", "ignore", "missing"):
            given = getattr(self, name)
            several = (given,) if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, several)))
        if self.separator in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        separator = self.separator
        if separator is not None and (
            len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
        ):
            raise DataError(f"The separator must be one character, or 'tab'; got {separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise DataError(f"The decimal mark must be '.' or ','; got {self.decimal!r}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise DataError(f"The date order must be 'dmy' or 'mdy'; got {self.date_order!r}.")
        if self.totals not in (None, "drop", "keep"):
            raise DataError(f"The choice for totals is 'drop' or 'keep'; got {self.totals!r}.")
        if self.percent_scale not in (None, 1, 100):
            raise DataError(f"The percent scale must be 1 or 100; got {self.percent_scale!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise DataError(f"The header row counts from 1 (0 for none); got {self.header_row}.")
        for name in self.limits.keys() - DEFAULT_LIMITS.keys():
            raise DataError(f"There is no limit {name!r}. They are {', '.join(DEFAULT_LIMITS)}.")

    def limit(self, name: str) -> int:
        return self.limits.get(name, DEFAULT_LIMITS[name])

    def enforce(self, name: str, found: int, where: object) -> None:
        if found > self.limit(name):
            limit = f"{self.limit(name):,} {_UNITS.get(name, name)}"
            remedy = for_caller(
                python=f"read_data(limits={{{name!r}: N}})", command_line=f"--limit {name}=N"
            )
            raise DataError(f"{where}: over the limit of {limit}. Raise it with {remedy}.")


def find_column(wanted: str, names: Sequence[str], where: object) -> str:
    """Finds the column that has exactly this name or, failing that, has it in another case."""
    if wanted in names:
        return wanted
    if (bare := parse_declaration(str(wanted)))[1]:
        return find_column(bare[0], names, where)
    matches = [name for name in names if name.casefold() == str(wanted).strip().casefold()]
    if len(matches) > 1:
        raise DataError(f"{where}: {wanted!r} could be {listing(matches)}. Give the exact name.")
    if not matches:
        hint = suggestion(str(wanted), names) or f" The columns are {listing(names, 12)}."
        raise DataError(f"{where}: there is no column {wanted!r}.{hint}")
    return matches[0]


def find_columns(wanted: Iterable[str], names: Sequence[str], where: object) -> set[str]:
    return {find_column(name, names, where) for name in wanted}
