"""Writes expressions, names and numbers in one database's SQL."""

import contextlib
import functools
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from sqlglot import exp

from wekapet.data.dataset import Column
from wekapet.data.spellings import as_declared
from wekapet.exporting.computation import (
    Cases,
    Expression,
    Lookup,
    Operation,
    Variable,
    needs_brackets,
)
from wekapet.exporting.databases import POSTGRES, SQLITE, Database
from wekapet.exporting.wording import WIDTH

_FUNCTIONS = {"exp": "EXP", "ln": "LN", "abs": "ABS", "max": "GREATEST", "min": "LEAST"}
_SQLITES_FUNCTIONS = {name: name.upper() for name in _FUNCTIONS}
_TESTS = {"is missing": "IS NULL", "is known": "IS NOT NULL"}


class Spelling:
    """Use it in a ``with`` statement, since it asks SQLite how that reads numbers."""

    def __init__(self, database: Database) -> None:
        self._sqlite = sqlite3.connect(":memory:")
        self.database = database
        self.name = functools.cache(lambda text: self._sql(exp.Identifier(this=text, quoted=True)))
        self.label = functools.cache(lambda text: self._sql(exp.Literal.string(text)))
        self._functions = _SQLITES_FUNCTIONS if database is SQLITE else _FUNCTIONS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._sqlite.close()

    def _sql(self, node: exp.Expression) -> str:
        text = node.sql(self.database.dialect)
        if "\0" in node.name:
            self.database.refuse(
                f"SQL cannot hold the zero byte in {node.name!r}. Remove it, and fit again."
            )
        return text

    def names(self, variables: Iterable[Variable]) -> list[str]:
        return [self.name(variable.name) for variable in variables]

    def number(self, value: float) -> str:
        if math.isnan(value):
            return "NULL"
        if math.isinf(value):
            return "-" * (value < 0) + self.database.infinity
        text = repr(value)
        if (
            self.database is SQLITE
            and self._sqlite.execute(f"SELECT {text}").fetchone()[0] != value
        ):
            return f"{value:.17e}"  # SQLite misreads the last bit of a few short numbers.
        return text + self.database.float_suffix * ("." in text and "e" not in text)

    def as_double(self, text: str) -> str:
        """PostgreSQL would otherwise reckon with literal numbers as slow, exact decimals."""
        return f"CAST({text} AS DOUBLE PRECISION)" if self.database is POSTGRES else text

    def reading(self, column: Column, cell: str) -> str:
        """Gives the model's input from a cell of the user's table."""
        if not column.is_nominal:
            return (self.database.date if column.kind == "date" else self.database.number).format(
                cell
            )
        text = self.database.label.format(cell)
        cases = [f"WHEN {text} IN ({', '.join(map(self.label, column.values))}) THEN {text}"]
        for label, others in self._other_spellings(column).items():
            cases.append(
                f"WHEN {text} IN ({', '.join(map(self.label, others))}) THEN {self.label(label)}"
            )
        return spread("CASE", cases, "END") if column.values else self.database.label.format("NULL")

    def _other_spellings(self, column: Column) -> dict[str, list[str]]:
        """Finds the labels in other letter cases, and as the database writes numbers and truths."""
        labels = column.values
        candidates = ["true", "false", "True", "False", "TRUE", "FALSE"]
        for label in labels:
            candidates += [label.lower(), label.upper(), label.capitalize(), label.title()]
            with contextlib.suppress(ValueError):
                candidates += [repr(float(label)), repr(float(label)).removesuffix(".0")]
        respelled = as_declared(candidates, labels, column.written.spelling)
        meant = dict(zip(candidates, respelled, strict=True))
        if self.database is SQLITE:
            for word, digits in (("true", ("1", "1.0")), ("false", ("0", "0.0"))):
                meant = dict.fromkeys(digits, meant[word]) | meant
        others: dict[str, list[str]] = {}
        known = set(labels)
        for text, label in meant.items():
            if label in known and text not in known:
                others.setdefault(label, []).append(text)
        return others

    def text(self, value: Expression) -> str:
        match value:
            case None:
                return "NULL"
            case str():
                return self.label(value)
            case Variable(name):
                return self.name(name)
            case Lookup(variable, numbers, otherwise):
                cases = [
                    f"WHEN {self.label(one)} THEN {self.number(own)}"
                    for one, own in numbers.items()
                ]
                cases.append(f"ELSE {self.number(otherwise)}")
                return self.as_double(spread(f"CASE {self.text(variable)}", cases, "END"))
            case Cases(((Operation("is missing", (tested,)), fill),), kept) if tested == kept:
                return f"COALESCE({self.text(kept)}, {self.text(fill)})"
            case Cases():
                cases = [
                    f"WHEN {self.text(test)} THEN {self.text(then)}" for test, then in value.cases
                ]
                return spread("CASE", [*cases, f"ELSE {self.text(value.otherwise)}"], "END")
            case Operation(test, (tested,)) if test in _TESTS:
                return f"{self.text(tested)} {_TESTS[test]}"
            case Operation("in" | "not in" as test, (tested, label)):
                return f"{self.text(tested)} {'=' if test == 'in' else '<>'} {self.text(label)}"
            case Operation("in" | "not in" as test, (tested, *labels)):
                return f"{self.text(tested)} {test.upper()} ({', '.join(map(self.text, labels))})"
            case Operation(function, operands) if function in _FUNCTIONS:
                return f"{self._functions[function]}({', '.join(map(self.text, operands))})"
            case Operation():
                first, *rest = self._operands(value)
                parts = [first, *(f"{value.operator.upper()} {one}" for one in rest)]
                is_list = value.operator == "+" or (value.operator == "*" and len(parts) > 2)
                return (BREAK if is_list and sum(map(len, parts)) > WIDTH - 20 else " ").join(parts)
        return self.number(value)

    def _operands(self, value: Operation) -> Iterator[str]:
        for at, operand in enumerate(value.operands):
            text = self.text(operand)
            yield spread("(", [text], ")", "") if needs_brackets(operand, value, at) else text


# A line break of the layout. Those inside a user's names and labels must not be indented.
BREAK = "\0"


def indented(opening: str, lines: Iterable[str], closing: str = "") -> str:
    inside = BREAK.join(["", *lines]).replace(BREAK, BREAK + "  ")
    return opening + inside + (BREAK + closing) * bool(closing)


def spread(opening: str, parts: Sequence[str], closing: str, space: str = " ") -> str:
    """Writes the parts on one line if they fit, and otherwise each on its own."""
    short = space.join([opening, *parts, closing])
    return (
        short
        if len(short) <= WIDTH - 12 and BREAK not in short
        else indented(opening, parts, closing)
    )


def with_commas(items: Sequence[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + list(items[-1:])
