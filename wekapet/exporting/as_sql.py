"""Writes a computation as one SQL query, whose steps are common table expressions."""

import contextlib
import math
import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from wekapet.errors import ModelError
from wekapet.exporting.builder import greatest
from wekapet.exporting.computation import (
    Assignment,
    Branch,
    Cases,
    Computation,
    Expression,
    Lookup,
    Loop,
    Operation,
    Step,
    Variable,
    Walk,
    variables_read,
)
from wekapet.exporting.databases import SQLITE, Database
from wekapet.exporting.sql_expressions import BREAK, Spelling, indented, spread, with_commas
from wekapet.exporting.sql_inputs import ColumnReader, constants
from wekapet.exporting.wording import comment_lines, header_lines, with_new_notes
from wekapet.option_names import option

# Up to this many columns, a step passes on all that it was given, which is shorter to read.
_MOST_COLUMNS_PASSED_ON = 150
# The name of the table's row, which none of its columns may have.
_ROW = "_wekapet_row"
_USE = (
    "This query is for {database}. It selects the columns of the table {table!r}, then {added}. "
    "NULL, an empty text and a label that is not listed here count as missing. A row with a value "
    "that cannot be read gets no answer. {note} names each such value and each unlisted label."
)
_CLASH = "-- If a name here is ambiguous, the table has it already. Export with a prefix."
_UNREAD = "-- A row with anything in _unread gets no answer. What is in _unseen counts as missing."


def write(computation: Computation, database: Database, table: str) -> str:
    return _Query(computation, Spelling(database), table).text().replace(BREAK, "\n")


def run(
    query: str, computation: Computation, table: str, rows: list[dict[str, Any]]
) -> list[Sequence[Any]]:
    """Gives what SQLite answers for each row: the prediction, and then any probabilities."""
    names = [column.name for column in computation.inputs.values()]
    spell = Spelling(SQLITE)
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        # SQLite may have been built without its mathematical functions.
        database.create_function("exp", 1, math.exp, deterministic=True)
        database.create_function("ln", 1, math.log, deterministic=True)
        columns, marks = ", ".join(map(spell.name, names)), ", ".join("?" * len(names))
        cells = [[row[name] for name in names] or [None] for row in rows]
        try:
            database.execute(f"CREATE TABLE {spell.name(table)} ({columns or 'nothing_read'})")
            database.executemany(f"INSERT INTO {spell.name(table)} VALUES ({marks or '?'})", cells)
            return [row[len(cells[0]) : -1] for row in database.execute(query)]
        except sqlite3.Error as error:
            raise ModelError(
                f"This model cannot be exported as SQL, since SQLite {sqlite3.sqlite_version}, on "
                f"which every query is tried, says: {error}. Export it as Python, or fit a smaller "
                "model."
            ) from None


class _Query:
    def __init__(self, computation: Computation, spelling: Spelling, table: str) -> None:
        self._computation, self._spell, self._table = computation, spelling, table
        self._database = spelling.database
        self._parts: list[str] = []
        self._last = ""  # The step that holds the variables so far.
        self._held: list[Variable] = []
        self._is_numbered = any(isinstance(step, Walk | Loop) for step in computation.steps)
        # The columns that lead back to the user's row, which every step passes on.
        self._keys = ["_number"] * self._is_numbered
        self._cell_of_key: dict[str, str] = {}
        self._outputs = [*computation.outputs, f"{computation.prefix}prediction_note"]

    def text(self) -> str:
        computation = self._computation
        names = [column.name for column in computation.inputs.values()]
        self._database.require_names(names)
        self._database.require_names(self._outputs)
        for name in {one.lower() for one in names} & {one.lower() for one in self._outputs}:
            self._database.refuse(
                f"it reads a column {name!r}, and adds one. Give {option('prefix', 'new_')}."
            )
        self._read_inputs()
        groups = list(_independent_groups(computation.steps))
        last_read = {
            variable: at
            for at, group in enumerate(groups)
            for _, step in group
            for variable in variables_read(step)
        } | dict.fromkeys(computation.results, len(groups))
        for at, group in enumerate(groups):
            self._add_step(group, [one for one in self._held if last_read.get(one, 0) > at])
        predicted, *_, note = self._outputs
        added = f", {computation.prefix}p_<class> for each class" * bool(computation.classes)
        added = f"{predicted}{added} and {note}"
        use = _USE.format(database=self._database.title, table=self._table, added=added, note=note)
        header = [f"-- {line}".rstrip() for line in header_lines(computation, use)]
        opening = "WITH RECURSIVE" if self._is_numbered or self._database is SQLITE else "WITH"
        result = self._result()
        return BREAK.join([*header, opening, *with_commas(self._parts), result, ""])

    def _source(self) -> str:
        # Only plain words around a dot, as in clinic.patients, are a schema and its table.
        is_qualified = re.fullmatch(r"\w+(\.\w+){1,2}", self._table)
        parts = self._table.split(".") if is_qualified else [self._table]
        return f"{'.'.join(map(self._spell.name, parts))} AS {_ROW}"

    def _next_name(self, stem: str) -> str:
        name = f"{stem}_{len(self._parts) + 1}"
        return name + "_" * (name == self._table.lower())

    def _add(self, name: str, body: str, columns: Sequence[str] = (), keep: bool = True) -> str:
        """Adds a named part. A database that did not ``keep`` it would work it out at every use."""
        name = self._next_name(name)
        heading = name + f"({', '.join(columns)})" * bool(columns)
        self._parts.append(indented(f"{heading} AS {'MATERIALIZED ' * keep}(", [body], ")"))
        return name

    def _read_inputs(self) -> None:
        spell, database, inputs = self._spell, self._database, self._computation.inputs
        # SQLite takes a bare quoted name that the table lacks for a string, so each has its table.
        readers = [
            ColumnReader(spell, column, variable, f"{_ROW}.{spell.name(column.name)}")
            for variable, column in inputs.items()
        ]
        cells = {reader.cell: reader.taken for reader in readers}
        if database.whole_row:
            self._keys.append("_row")
            verb, cells = "SELECT", {"_row": _ROW} | cells
        else:
            self._cell_of_key = cells or {"_any": "1"}
            self._keys += self._cell_of_key
            cells = {key: f"{cell} COLLATE BINARY" for key, cell in self._cell_of_key.items()}
            verb = "SELECT DISTINCT"
        taken = [f"{cell} AS {name}" for name, cell in cells.items()]
        added = list(map(spell.name, self._outputs))
        new = self._add("added", f"VALUES ({', '.join('0' * len(added))})", added, keep=False)
        lines = [f"{self._source()} CROSS JOIN {new}", _CLASH, f"WHERE 0 IN ({', '.join(added)})"]
        source = self._add("cells", _select(taken, BREAK.join(lines), verb))
        if plain := [item for reader in readers for item in reader.respelled()]:
            source = self._add("respelled", _select(["*", *plain], source))
        numbering = ["ROW_NUMBER() OVER () AS _number"] * self._is_numbered
        database.require_width(len(numbering) + 2 * len(readers) + len(plain) + 1)
        values = [f"{reader.value()} AS {reader.variable}" for reader in readers]
        read = self._add("inputs", _select([*numbering, "*", *values], source))
        words = self._add("words", constants(spell), keep=False)
        unread = f"{_UNREAD}{BREAK}{_joined([one.unread() for one in readers])} AS _unread"
        notes = [unread, f"{_joined([one.unseen() for one in readers])} AS _unseen"]
        passed = ", ".join([*self._keys, *spell.names(inputs)])
        self._keys += ["_unread", "_unseen"]
        self._hold(list(inputs), _select([passed, *notes], f"{read} CROSS JOIN {words}"), "checked")

    def _hold(self, variables: list[Variable], body: str, name: str = "step") -> None:
        self._database.require_width(len(self._keys) + len(variables))
        self._held, self._last = variables, self._add(name, body)

    def _prepare_for_join(self) -> None:
        """SQLite expects fewer rows after each step, until it would scan them for every match."""
        if self._database is SQLITE:
            again = f"UNION ALL SELECT * FROM {self._next_name('indexed')} WHERE FALSE"
            lines = ["-- This adds no row. It makes SQLite index them.", _select(["*"], self._last)]
            self._last = self._add("indexed", BREAK.join([*lines, again]))

    def _add_step(self, group: list[tuple[str, Step]], still_needed: list[Variable]) -> None:
        made = [variable for _, step in group for variable in step.variables]
        note, first = group[0]
        if isinstance(first, Assignment):
            items, source = self._assignments(group), self._last
        else:
            self._prepare_for_join()
            found = self._walk(first, note) if isinstance(first, Walk) else self._loop(first, note)
            items = [f"COALESCE({one}, 0) AS {one}" for one in self._spell.names(made)]
            source = f"{self._last} LEFT JOIN {found} USING (_number)"
        kept, passed = self._held, f"{self._last}.*"
        if len(kept) + len(made) > _MOST_COLUMNS_PASSED_ON:
            kept, passed = still_needed, ", ".join([*self._keys, *self._spell.names(still_needed)])
        self._hold([*kept, *made], _select([passed, *items], source))

    def _assignments(self, group: list[tuple[str, Step]]) -> list[str]:
        items = []
        for note, step in group:
            assert isinstance(step, Assignment)
            for at, variable in enumerate(step.variables):
                cases = tuple((test, values[at]) for test, values in step.rules)
                value = Cases(cases, step.values[at]) if cases else step.values[at]
                text = self._spell.text(value)
                text = text if _has_own_type(value) else self._spell.as_double(text)
                comment = comment_lines(note, "--") if at == 0 else []
                items.append(BREAK.join([*comment, f"{text} AS {self._spell.name(variable.name)}"]))
        return items

    def _walk(self, walk: Walk, note: str) -> str:
        spell, answers = self._spell, self._spell.names(walk.variables)
        fields = [f"_{field}" for field in Branch._fields]
        branches = self._values("branches", fields, walk.branches)
        ends = [(node, *own) for node, own in walk.leaves.items()]
        leaves = self._values("leaves", ["_node", *answers], ends)
        roots = self._values("roots", ["_node"], [(root,) for root in range(walk.trees)])
        cases = [f"WHEN {at} THEN {name}" for at, name in enumerate(spell.names(walk.cells))]
        cell, ways = spread("CASE _cell", cases, "END"), self._next_name("ways")
        whole = spell.as_double(spell.number(1.0))
        first = _select(["_number", "_node", whole], f"{self._last} CROSS JOIN {roots}")
        part = f"_part * CASE WHEN {cell} IS NULL THEN _share ELSE 1 END"
        source = f"{ways} CROSS JOIN {self._last} CROSS JOIN {branches}"
        following = _select([f"{ways}._number", "_child", part], source)
        joined = f"WHERE {self._last}._number = {ways}._number AND {branches}._node = {ways}._node"
        taken = f"AND COALESCE({cell} BETWEEN _least AND _most, _share > 0)"
        lines = [*comment_lines(note, "--"), first, "UNION ALL", following, joined, taken]
        self._add("ways", BREAK.join(lines), ["_number", "_node", "_part"], keep=False)
        sums = [f"SUM(_part * {answer}) AS {answer}" for answer in answers]
        source = f"{ways} JOIN {leaves} USING (_node){BREAK}GROUP BY _number"
        return self._add("sums", _select(["_number", *sums], source))

    def _loop(self, loop: Loop, note: str) -> str:
        spell, rounds = self._spell, self._next_name("rounds")
        given = [one for one in dict.fromkeys(variables_read(loop)) if one not in loop.variables]
        kept, changing = ["_number", *spell.names(given)], spell.names(loop.variables)
        first, following = (
            [", ".join(kept), *(spell.as_double(spell.text(value)) for value in values)]
            for values in (loop.first, loop.following)
        )
        test = spell.text(loop.test)
        again = _select(following, f"{rounds}{BREAK}WHERE {test}")
        lines = [*comment_lines(note, "--"), _select(first, self._last), "UNION ALL", again]
        self._add("rounds", BREAK.join(lines), [*kept, *changing], keep=False)
        settled = f"{rounds}{BREAK}WHERE NOT ({test})"
        return self._add("settled", _select(["_number", *changing], settled))

    def _values(self, name: str, columns: list[str], rows: Sequence[Sequence[float]]) -> str:
        lines = [f"({', '.join(map(self._spell.number, row))})" for row in rows]
        return self._add(name, indented("VALUES", with_commas(lines)), columns)

    def _result(self) -> str:
        spell, answers, classes = self._spell, self._computation.answers, self._computation.classes
        values = spell.names(answers)
        if decided := self._computation.decided:
            values = [spell.name(decided.name), *values]
        elif classes:
            pairs = zip(values, classes, strict=True)
            cases = [f"WHEN {one} THEN {spell.label(label)}" for one, label in pairs]
            predicted = indented(f"CASE NULLIF({spell.text(greatest(answers))}, 0)", cases, "END")
            note = "-- The most probable class, or the first of those that tie."
            self._database.require_width(len(self._keys) + len(values) + 1)
            items = [", ".join([*self._keys, *values]), f"{note}{BREAK}{predicted} AS _predicted"]
            self._last = self._add("answers", _select(items, self._last))
            values = ["_predicted", *values]
        self._prepare_for_join()
        last = self._last
        shown = [f"CASE {last}._unread WHEN '' THEN {last}.{one} END" for one in values]
        shown.append(f"NULLIF(RTRIM({last}._unread || {last}._unseen), '')")
        items = [f"{a} AS {spell.name(b)}" for a, b in zip(shown, self._outputs, strict=True)]
        if self._database.whole_row:
            source = last + f"{BREAK}ORDER BY {last}._number" * self._is_numbered
            return _select([self._database.whole_row.format("_row"), *items], source)
        same = f"{BREAK}AND ".join(f"{last}.{a} IS {b}" for a, b in self._cell_of_key.items())
        joined = indented(f"LEFT JOIN {last} ON", [same])
        return _select([f"{_ROW}.*", *items], f"{self._source()}{BREAK}{joined}")


def _select(items: Sequence[str], source: str, verb: str = "SELECT") -> str:
    return spread(verb, with_commas(items), f"FROM {source}")


def _joined(texts: list[str]) -> str:
    """Joins texts, in brackets if they are many, since databases limit an expression's depth."""
    texts = [text for text in texts if text] or ["''"]
    groups = [f"{BREAK}|| ".join(texts[at : at + 100]) for at in range(0, len(texts), 100)]
    return groups[0] if len(groups) == 1 else " || ".join(f"({group})" for group in groups)


def _has_own_type(value: Expression) -> bool:
    """Whether it is a label or a double, and not made of literal numbers alone."""
    if isinstance(value, Cases):
        return any(map(_has_own_type, [value.otherwise, *(then for _, then in value.cases)]))
    if isinstance(value, Operation):
        return any(map(_has_own_type, value.operands))
    return isinstance(value, str | Variable | Lookup)


def _independent_groups(steps: list[Step]) -> Iterator[list[tuple[str, Step]]]:
    """Groups the steps that one SELECT can do: assignments, of which none reads another's."""
    group: list[tuple[str, Step]] = []
    made: set[Variable] = set()
    for note, step in with_new_notes(steps):
        are_assignments = all(isinstance(one, Assignment) for _, one in [*group[:1], (note, step)])
        if group and (not are_assignments or made.intersection(variables_read(step))):
            yield group
            group, made = [], set()
        group.append((note, step))
        made.update(step.variables)
    yield group
