"""What differs between the databases."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

from wekapet.errors import ModelError, listing, suggestion
from wekapet.option_names import option


@dataclass(frozen=True)
class Database:
    """In a template, {0} is a cell. ``date`` is the milliseconds of valid ISO text, or else NULL.

    ``whole_row`` expands a row that was held as one value. SQLite has no such value, so there the
    answers are joined to the table by the values that they came from.
    """

    title: str
    double: str
    date: str
    infinity: str
    whole_row: str = ""
    is_number: str = "{0} ~ '^[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-2]?[0-9]?[0-9])?$'"
    is_text: str = "CAST(PG_TYPEOF({0}) AS TEXT) ~ '.*(text|char).*'"
    starts_with: str = "{0} ~ '^{1}.*'"
    position: str = "STRPOS"
    character: str = "CHR"
    date_as_text: str = "CAST({0} AS TEXT)"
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
            if not name and self is not SQLITE:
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


# Left to itself, a database would read a time without a zone in the zone of the session.
_ZONED = (
    "{0} || CASE WHEN {0} ~ '.*:.*[Z+-].*' THEN ''\n"
    "      WHEN {0} ~ '.*:.*' THEN 'Z' ELSE ' 00:00:00Z' END"
)
_ISO = (
    "^[1-9][0-9]{{3}}-(0[1-9]|1[0-2])-[0-3][0-9]([T ]([01]?[0-9]|2[0-3]):[0-5][0-9]"
    "(:[0-5][0-9]([.][0-9]{{1,9}})?)?(Z|[+-](0[0-9]|1[0-5])(:?[0-5][0-9]){{0,2}})?)?$"
)
SQLITE = Database(
    "SQLite 3.35 or later",
    double="REAL",
    date="CASE WHEN DATE(SUBSTR({0}, 1, 10), '+0 days') = SUBSTR({0}, 1, 10)\n"
    "  THEN ROUND((JULIANDAY({0}) - 2440587.5) * 86400000) END",
    infinity="9e999",
    # A cast alone would make 0 of the empty cells and words that an imported CSV file leaves.
    is_number="{0} = CAST({0} AS NUMERIC) AND ABS(CAST({0} AS REAL)) < 9e999",
    is_text="TYPEOF({0}) = 'text'",
    starts_with="{0} GLOB '{1}*'",
    position="INSTR",
    character="CHAR",
    most_columns=2000,
)
POSTGRES = Database(
    "PostgreSQL 12 or later",
    double="DOUBLE PRECISION",
    # A cast that fails would end the query, so the day is first looked for in its month.
    date=f"CASE WHEN {{0}} !~ '{_ISO}' THEN NULL\n"
    "  WHEN TO_CHAR(CAST(LEFT({0}, 8) || '01' AS DATE) + CAST(SUBSTR({0}, 9, 2) AS INT) - 1,\n"
    "    'DD') = SUBSTR({0}, 9, 2)\n"
    f"  THEN CAST(FLOOR(1000 * EXTRACT(EPOCH FROM CAST(\n    {_ZONED}\n"
    "  AS TIMESTAMPTZ))) AS DOUBLE PRECISION) END",
    infinity="CAST('Infinity' AS DOUBLE PRECISION)",
    whole_row="({0}).*",
    # JSON has ISO dates whatever the session's DateStyle is.
    date_as_text="TO_JSONB({0}) #>> '{{}}'",
    most_columns=1664,
    longest_name=63,
    ignores_case=False,
)
DUCKDB = Database(
    "DuckDB",
    double="DOUBLE",
    date=f"CASE WHEN {{0}} ~ '{_ISO}'\n  THEN CAST(EPOCH_MS(TRY_CAST(\n"
    f"    REGEXP_REPLACE({_ZONED}, '^(.{{{{11}}}}[0-9]+:..)([Z+-])', '\\1:00\\2')\n"
    "  AS TIMESTAMPTZ)) AS DOUBLE) END",
    infinity="CAST('Infinity' AS DOUBLE)",
    whole_row="{0}.*",
    is_text="TYPEOF({0}) = 'VARCHAR'",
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
