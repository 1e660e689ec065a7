"""What differs between the databases, beyond the quoting and the names that sqlglot knows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

from wekapet.errors import ModelError, listing, suggestion
from wekapet.option_names import option


@dataclass(frozen=True)
class Database:
    """``number``, ``date`` and ``label`` read the cell that {0} stands for as a model's input.

    ``whole_row`` expands a row that was held as one value. SQLite has no such value, so there the
    answers are joined to the table by the values that they came from.
    """

    title: str
    dialect: str
    number: str
    date: str
    infinity: str
    whole_row: str = ""
    label: str = "CAST({0} AS TEXT)"
    float_suffix: str = ""
    most_columns: int | None = None
    longest_name: int | None = None
    ignores_case: bool = True

    def refuse(self, reason: str) -> NoReturn:
        raise ModelError(f"This model cannot be exported for {self.title}: {reason}")

    def require_width(self, columns: int) -> None:
        if self.most_columns is not None and columns > self.most_columns:
            self.refuse(
                f"the query would hold {columns:,} columns at once, and the limit is "
                f"{self.most_columns:,}. Fit it on fewer columns, or export it as Python."
            )

    def require_names(self, names: Iterable[str]) -> None:
        """Refuses column names that no one table of this database can have."""
        seen: dict[bytes, str] = {}
        for name in names:
            if not name and self.dialect != "sqlite":
                self.refuse("a column has an empty name. Name it, and fit again.")
            if self.longest_name is not None and len(name.encode()) > self.longest_name:
                self.refuse(
                    f"the name {name!r} has {len(name.encode())} bytes, and the limit is "
                    f"{self.longest_name}. Shorten it, and fit again."
                )
            key = name.encode().lower() if self.ignores_case else name.encode()
            if seen.setdefault(key, name) != name:
                self.refuse(
                    f"{listing([seen[key], name])} would be one column, since case is ignored. "
                    "Rename one, and fit again."
                )


SQLITE = Database(
    "SQLite 3.35 or later",
    "sqlite",
    # A cast alone would make 0 of the empty cells and words that an imported CSV file leaves.
    number="CASE WHEN {0} = CAST({0} AS REAL) THEN CAST({0} AS REAL) END",
    date="ROUND((JULIANDAY({0}) - 2440587.5) * 86400000)",
    infinity="9e999",
    most_columns=2000,
)
POSTGRES = Database(
    "PostgreSQL 12 or later",
    "postgres",
    number="NULLIF(CAST({0} AS DOUBLE PRECISION), 'NaN')",
    date="CAST(FLOOR(EXTRACT(EPOCH FROM {0}) * 1000) AS DOUBLE PRECISION)",
    infinity="CAST('Infinity' AS DOUBLE PRECISION)",
    whole_row="({0}).*",
    most_columns=1664,
    longest_name=63,
    ignores_case=False,
)
DUCKDB = Database(
    "DuckDB",
    "duckdb",
    number="NULLIF(CAST({0} AS DOUBLE), 'NaN')",
    date="CAST(EPOCH_MS({0}) AS DOUBLE)",
    infinity="CAST('Infinity' AS DOUBLE)",
    whole_row="{0}.*",
    # Without an exponent a number is a DECIMAL, which does not always become the nearest double.
    float_suffix="e0",
)
_BY_NAME = {"sqlite": SQLITE, "postgres": POSTGRES, "postgresql": POSTGRES, "duckdb": DUCKDB}


def database_named(name: str) -> Database:
    if (found := _BY_NAME.get(str(name).lower())) is None:
        raise ModelError(
            f"{option('dialect', name)} is not a database that exports are tested on. Choose "
            f"sqlite, postgres or duckdb.{suggestion(str(name), _BY_NAME)}"
        )
    return found
