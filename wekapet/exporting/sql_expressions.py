"""Writes expressions, names and numbers in one database's SQL."""

import math
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence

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
    """It asks SQLite how that reads each number."""

    def __init__(self, database: Database) -> None:
        self._sqlite = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._sqlite.close)
        self.database = database
        self._functions = _SQLITES_FUNCTIONS if database is SQLITE else _FUNCTIONS

    def name(self, text: str, quote: str = '"') -> str:
        if "\0" in text:
            self.database.refuse(
                f"SQL cannot hold the zero byte in {text!r}. Remove it, and fit again."
            )
        return quote + text.replace(quote, quote * 2) + quote

    def label(self, text: str) -> str:
        return self.name(text, "'")

    def names(self, variables: Iterable[Variable]) -> list[str]:
        return [self.name(variable.name) for variable in variables]

    def number(self, value: float) -> str:
        if math.isnan(value):
            return "NULL"
        if math.isinf(value):
            return "-" * (value < 0) + self.database.infinity
        text = repr(value)
        is_sqlite = self.database is SQLITE
        if is_sqlite and self._sqlite.execute(f"SELECT {text}").fetchone()[0] != value:
            return f"{value:.17e}"  # SQLite misreads the last bit of a few short numbers.
        return text + self.database.float_suffix * ("." in text and "e" not in text)

    def as_double(self, text: str) -> str:
        """PostgreSQL would otherwise reckon with literal numbers as slow, exact decimals."""
        return f"CAST({text} AS DOUBLE PRECISION)" if self.database is POSTGRES else text

    def listed(self, texts: Iterable[str]) -> str:
        return f"({', '.join(map(self.label, dict.fromkeys(texts)))})"

    def text(self, value: Expression) -> str:
        match value:
            case None:
                return "NULL"
            case str():
                return self.label(value)
            case Variable(name):
                return self.name(name)
            case Lookup(variable, numbers, otherwise):
                cases = [f"WHEN {self.label(a)} THEN {self.number(b)}" for a, b in numbers.items()]
                cases.append(f"ELSE {self.number(otherwise)}")
                return self.as_double(spread(f"CASE {self.text(variable)}", cases, "END"))
            case Cases(((Operation("is missing", (tested,)), fill),), kept) if tested == kept:
                return f"COALESCE({self.text(kept)}, {self.text(fill)})"
            case Cases(((Operation("in", (tested, gap)), None),), kept) if tested == kept:
                return f"NULLIF({self.text(kept)}, {self.text(gap)})"
            case Cases():
                cases = [f"WHEN {self.text(a)} THEN {self.text(b)}" for a, b in value.cases]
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
    fits = len(short) <= WIDTH - 12 and BREAK not in short
    return short if fits else indented(opening, parts, closing)


def with_commas(items: Sequence[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + list(items[-1:])
