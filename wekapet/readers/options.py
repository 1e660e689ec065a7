"""The options that say how to read a data file, and the limits on a file's size."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from wekapet.errors import DataError, listing, suggestion
from wekapet.option_names import for_caller, option
from wekapet.options.declaring import Options, declare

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


def _columns(help: str) -> Any:
    return declare(str, help, (), metavar="COLUMN", several=True)


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    """What the columns of a table to learn from are. A fitted model knows that of its own."""

    error = DataError

    target: str | None = declare(str, "The column to predict. Default: the last.", metavar="COLUMN")
    nominal: Sequence[str] = _columns(
        "Read this column as labels, as typed; COLUMN={b,a} sets their order."
    )
    numeric: Sequence[str] = _columns(
        "Read this column as numbers, even if it looks like an identifier."
    )
    text: Sequence[str] = _columns(
        "Read this column as free text, for a scheme such as StringToWordVector."
    )
    ignore: Sequence[str] = _columns("Leave this column out.")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(ColumnOptions):
    """How a data file is read."""

    separator: str | None = declare(str, "The character between cells, or 'tab'.", metavar="CHAR")
    decimal: str | None = declare(str, "The decimal mark.", choices=(".", ","))
    encoding: str | None = declare(
        str, "The file's encoding, such as utf-8 or cp1250.", metavar="NAME"
    )
    header_row: int | None = declare(
        int, "The line that has the column names, or 0 for none.", metavar="N"
    )
    date_order: str | None = declare(
        str, "Whether the day or the month comes first in dates.", choices=("dmy", "mdy")
    )
    sheet: str | None = declare(str, "The worksheet of an xlsx file.", metavar="NAME")
    missing: Sequence[str] = declare(
        str, "Also read this as missing.", (), metavar="WORD", several=True
    )
    unify: Sequence[str] = _columns("Read this column's codes, such as AA and Aa, as one label.")
    totals: str | None = declare(
        str,
        "What to do with a row that looks like the totals of the others.",
        choices=("drop", "keep"),
    )
    percent_scale: int | None = declare(
        int,
        "The plain number for 100%, if only this file or the training file has % signs.",
        choices=(1, 100),
    )
    limits: Mapping[str, int] | None = declare(
        dict,
        f"Raise a limit: {', '.join(DEFAULT_LIMITS)}.",
        metavar="NAME=N",
        flag="limit",
        parse=lambda pairs: {name: int(float(n)) for name, n in (x.split("=") for x in pairs)},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.separator in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        separator = self.separator
        if separator is not None and (
            len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
        ):
            raise DataError(f"The separator must be one character, or 'tab'; got {separator!r}.")
        for name, most in (self.limits or {}).items():
            if name not in DEFAULT_LIMITS:
                raise DataError(
                    f"There is no limit {name!r}. They are {', '.join(DEFAULT_LIMITS)}."
                )
            if not isinstance(most, numbers.Real):
                raise DataError(f"The limit {name!r} must be a number; got {most!r}.")

    def limit(self, name: str) -> int:
        return (self.limits or {}).get(name, DEFAULT_LIMITS[name])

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
    # It imports pandas, which --help would otherwise wait for.
    from wekapet.data.label_order import parse_declaration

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
