"""Each kind of column, in each type that a database would give it, gets the answer of predict."""

import csv
import datetime
import functools
import runpy
import sqlite3
import sys
import tempfile
import warnings
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import sparse

import wekapet
from tests.exporting.running import module_of
from tests.support import INPUTS

DIALECTS = ["sqlite", "duckdb", "postgres"]
WHOLE, FRACTIONS = ["SMALLINT", "BIGINT"], ["DECIMAL(9,3)", "REAL", "DOUBLE PRECISION"]
MOMENTS = ["TIMESTAMP", "TIMESTAMPTZ"]
# Training's cells; the types besides text; and other cells that a query must read as predict does.
Kind = namedtuple("Kind", "cells types others reading", defaults=([], [], {}))
KINDS = {
    "whole": Kind(["1", "20", "-3", "0"], WHOLE + FRACTIONS, [" 7 ", "NA", "?", "n/a", "1e1"]),
    "fractions": Kind(["0.1", "0.3", "0.7", "1234.567"], FRACTIONS, [".3", "+0.70", "NaN"]),
    "flag": Kind(["0", "1"], [*WHOLE, "BOOLEAN"]),
    "sentinel": Kind(
        ["1", "5", "2000", "999"],
        WHOLE + FRACTIONS,
        ["999.0", "lost"],
        {"missing": ["999", "lost"]},
    ),
    "comma": Kind(["0,5", "1,25", "3,5"], [], ["2", "1,250"], {"decimal": ","}),
    "percent": Kind(["5%", "12.5%", "85%"], [], ["12.5 %"]),
    "money": Kind(["$5", "$12.50", "$85"], [], ["12.5", "-$3"]),
    "yes": Kind(["yes", "no"], ["BOOLEAN"], ["Yes", " NO"]),
    "y": Kind(["Y", "N"], ["BOOLEAN"]),
    "t": Kind(["t", "f"], ["BOOLEAN"]),
    "true": Kind(["true", "false"], ["BOOLEAN", "SMALLINT"], ["TRUE", "1", "0.0"]),
    "bits": Kind(["0", "1"], [*WHOLE, "BOOLEAN"], [], {"nominal": ["x"]}),
    "zones": Kind(["1", "2", "0.7"], FRACTIONS, ["2.00", "02", "9"], {"nominal": ["x"]}),
    "codes": Kind(["007", "010", "1"], WHOLE, ["7", "07"]),
    "words": Kind(["red", "Dark blue", "Écru"], ["CHAR(12)"], [" red", "RED ", "éCRU", "pink"]),
    "twins": Kind(["a", "A", "b"], [], ["B", " a"], {"nominal": ["x"]}),
    "iso": Kind(
        ["2024-01-17", "2024-01-18", "1969-12-31"],
        ["DATE", *MOMENTS],
        ["2024/01/18", "18.1.2024", "NA"],
    ),
    "moments": Kind(
        ["2024-01-17 10:20:30", "2024-01-17 10:20:30.125", "2024-07-17 23:00:00"],
        MOMENTS,
        ["2024-01-17T12:20:30+02:00", "2024-01-17T10:20:31Z", "2024-01-17 10:21"],
    ),
    "dmy": Kind(["17/01/2024", "02/03/2024", "5/2/2024"], [], ["2024-02-06", "3/02/2024 10:00"]),
    "mdy": Kind(["01/17/2024", "02/03/2024", "5/2/2024"], [], ["3-1-2024", "1/18/2024"]),
    "no date": Kind(
        ["2024-01-17", "2024-03-01", "2025-01-01", "2099-12-31"],
        ["DATE", *MOMENTS],
        [],
        {"missing": ["2099-12-31"]},
    ),
}
ODD = ["two", "inf", "-Infinity", "1e999", "1,234", "1.250", "0.85", "5 Mar 2024", "2024-02-30"]
ODD += [
    "31/02/2024",
    "2024-01-17 25:00",
    "20240117",
    "now",
    "red.",
    "dark  blue",
    "red\t",
    "y",
    "T",
]


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


@functools.cache
def fitted(kind):
    """A tree that tells all the cells apart, with its thresholds on them, and its exports."""
    cells, _, _, reading = KINDS[kind]
    rows = [(cell, f"c{at}") for at, cell in enumerate(cells) for _ in range(6 + at)]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        X, y = wekapet.read_data(write_rows(Path(folder, "t.csv"), [("x", "y"), *rows]), **reading)
    model = wekapet.make_model("J48 -U").fit(X, y)
    assert len(set(model.predict(X))) >= len(cells) - ("missing" in reading)
    queries = {name: wekapet.export(model, "sql", dialect=name) for name in DIALECTS}
    return model, queries, module_of(model)


@functools.cache
def predicted(kind, cell):
    """What predict gives for a file with this cell, or None if it stops."""
    model = fitted(kind)[0]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = write_rows(Path(folder, "new.csv"), [("x", "other"), (cell, "a")])
        try:
            return model.predict_proba(wekapet.read_data(path, model=model)[0])[0]
        except wekapet.DataError:
            return None


@pytest.fixture(scope="module")
def databases(postgres):
    import duckdb

    found = {
        "sqlite": sqlite3.connect(":memory:"),
        "duckdb": duckdb.connect(),
        "postgres": postgres,
    }
    for name in ("duckdb", "postgres"):
        found[name].execute("SET TIME ZONE 'Pacific/Auckland'")
    postgres.execute("SET DateStyle = 'SQL, MDY'")
    yield found
    postgres.execute("RESET ALL")
    found["sqlite"].close(), found["duckdb"].close()


def answers(databases, dialect, kind, cells, sql_type, folder=None):
    """Each row's probabilities and note. A type of None leaves it to the database's CSV import."""
    database, rows = databases[dialect], list(enumerate(cells))
    database.execute("DROP TABLE IF EXISTS data")
    if sql_type is None and dialect == "duckdb":
        path = write_rows(folder / "rows.csv", [("id", "x"), *rows])
        database.execute(f"CREATE TABLE data AS FROM read_csv('{path}', header = true, sep = ',')")
    else:
        database.execute(f"CREATE TABLE data (id INT, x {sql_type or 'TEXT'})")
        if sql_type is None and dialect == "postgres":
            with database.cursor().copy("COPY data FROM STDIN (FORMAT CSV)") as copy:
                copy.write(write_rows(folder / "rows.csv", rows).read_bytes())
        else:
            marks = "%s, %s" if dialect == "postgres" else "?, ?"
            database.cursor().executemany(f"INSERT INTO data VALUES ({marks})", rows)
    query = fitted(kind)[1][dialect]
    if dialect != "sqlite":  # The drivers need not convert a timestamp.
        names = ", ".join(f'"p_{name}"' for name in fitted(kind)[0].classes_)
        query = f"SELECT id, 0, predicted, {names}, prediction_note FROM (\n{query}) AS scored"
    found = database.execute(query).fetchall()
    assert [row[0] for row in found] == list(range(len(cells)))
    assert all(row[-1] and set(row[2:-1]) == {None} for row in found if None in row[2:-1])
    return [(None if row[2] is None else row[3:-1], row[-1]) for row in found]


def stored(cell, sql_type, dialect):
    if sql_type == "BOOLEAN" or (sql_type == "SMALLINT" and cell.isalpha()):
        truth = cell[0].lower() in "yt1"
        return truth if sql_type == "BOOLEAN" else int(truth)
    if sql_type == "TIMESTAMPTZ":
        return datetime.datetime.fromisoformat(cell).isoformat() + "+00:00"
    return cell


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_plausible_type_gives_the_answer(kind, dialect, databases, tmp_path):
    cells, types, others, _ = KINDS[kind]
    tables = [(None, [*cells, ""], [*cells, ""]), ("TEXT", *[[*cells, *others, ""]] * 2)]
    tables += [
        (one, [*(stored(c, one, dialect) for c in cells), None], [*cells, ""]) for one in types
    ]
    for sql_type, held, written in tables:
        found = answers(databases, dialect, kind, held, sql_type, tmp_path)
        for cell, (own, note) in zip(written, found, strict=True):
            assert own == pytest.approx(predicted(kind, cell), abs=1e-12), (sql_type, cell, note)
            is_unseen = cell in ("pink", "9", "02", "07", "B")
            assert note == (f"x: {cell} was not seen in training." if is_unseen else None)


@settings(phases=[Phase.generate], max_examples=25, deadline=None, derandomize=True)
@given(
    kind=st.sampled_from(list(KINDS)),
    cells=st.lists(
        st.sampled_from(ODD) | st.text("0129.,-/e% ", max_size=5), min_size=4, max_size=8
    ),
)
def test_any_text_gives_the_answer_or_a_reason(kind, cells, databases):
    assert_answer_or_reason(kind, cells, databases)


@pytest.mark.parametrize("kind", ["fractions", "comma", "percent", "words", "dmy"])
def test_odd_text_gives_the_answer_or_a_reason(kind, databases):
    assert_answer_or_reason(kind, ODD, databases)


def assert_answer_or_reason(kind, cells, databases):
    for dialect in DIALECTS:
        found = answers(databases, dialect, kind, cells, "TEXT")
        for cell, (own, note) in zip(cells, found, strict=True):
            if own is None:
                assert note.startswith(f"x: {cell.strip(' ')} ")
            else:
                assert own == pytest.approx(predicted(kind, cell), abs=1e-12), (dialect, cell)


@pytest.mark.parametrize("kind", KINDS)
def test_the_module_reads_text_as_predict_does(kind):
    cells, _, others, _ = KINDS[kind]
    for cell in [*cells, *others, "", *ODD]:
        try:
            with warnings.catch_warnings(action="ignore"):
                found = list(fitted(kind)[2]["predict_proba"]({"x": cell}).values())
        except ValueError:
            assert cell in ODD
        else:
            assert found == pytest.approx(predicted(kind, cell), abs=1e-12), cell


@pytest.mark.parametrize("dialect", DIALECTS)
def test_infinity_gets_no_answer(dialect, databases):
    ((own, note),) = answers(databases, dialect, "fractions", [np.inf], "DOUBLE PRECISION")
    assert own is None and "is not a number" in note


@pytest.mark.parametrize("trained", ["float32", "float64"])
@pytest.mark.parametrize("new", ["float32", "float64", "Float32", "float[pyarrow]"])
def test_a_float32_is_the_decimal_that_it_shows(trained, new):
    X, y = wekapet.read_data(INPUTS / "doses.csv")
    model = wekapet.J48().fit(X.astype(trained), y)
    expected = list(wekapet.J48().fit(X, y).predict(X))
    assert list(model.predict(X.astype(new))) == expected
    assert (
        list(map(module_of(model)["predict"], (r for _, r in X.astype("f4").iterrows())))
        == expected
    )


def test_sparse_float32_and_float32_labels():
    X, y = wekapet.read_data(INPUTS / "doses.csv")
    model = wekapet.J48().fit(X.to_numpy(), y)
    assert list(model.predict(sparse.csr_array(X.to_numpy("f4")))) == list(
        model.predict(X.to_numpy())
    )
    assert fitted("zones")[0].predict(pd.DataFrame({"x": np.float32([0.7, 2])})).tolist() == [
        "c2",
        "c1",
    ]


@pytest.mark.parametrize(
    ("kind", "cell"),
    [("sentinel", 999), ("sentinel", "lost"), ("no date", pd.Timestamp("2099-12-31"))],
)
def test_what_was_named_as_missing_is_so_in_a_data_frame(kind, cell):
    found = fitted(kind)[0].predict_proba(pd.DataFrame({"x": [cell]}))[0]
    assert found == pytest.approx(predicted(kind, ""))


def test_a_named_value_that_training_holds_is_a_value(tmp_path):
    rows = [("x", "y"), *[(0, "a"), (5, "b"), (6, "b")] * 4]
    X, y = wekapet.read_data(write_rows(tmp_path / "t.csv", rows), missing=["0"])
    assert wekapet.J48().fit(X.fillna(0), y).score(X.fillna(0), y) == 1


def test_truth_values_in_a_data_frame():
    assert fitted("yes")[0].predict(pd.DataFrame({"x": [True, False]})).tolist() == ["c0", "c1"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_added_columns_never_clash_in_silence(dialect, databases):
    model, database = fitted("whole")[0], databases[dialect]
    database.execute("DROP TABLE IF EXISTS data")
    database.execute("CREATE TABLE data AS SELECT 20 AS there, 1 AS _given, 'stale' AS predicted")
    export = functools.partial(
        wekapet.export, model, "sql", dialect=dialect, columns={"x": "there"}
    )
    with pytest.raises(Exception, match=r"(?i)ambiguous.*predicted|predicted.*ambiguous"):
        database.execute(export())
    cursor = database.execute(export(prefix="new_"))
    row = dict(zip((one[0] for one in cursor.description), cursor.fetchall()[0], strict=True))
    assert (row["predicted"], row["new_predicted"], row["new_p_c1"]) == ("stale", "c1", 1)


def test_clashes_that_the_model_shows_are_refused():
    model = fitted("whole")[0]
    with pytest.raises(wekapet.ModelError, match="reads a column 'predicted', and adds one"):
        wekapet.export(model, "sql", columns={"x": "Predicted"})
    with pytest.raises(wekapet.ModelError, match="names 'z', which the model lacks"):
        wekapet.export(model, "sql", columns={"z": "x"})
    with pytest.raises(wekapet.ModelError, match="would be one column"):
        wekapet.export(wekapet.J48().fit([[0], [1]], pd.Categorical(["a", "A"])), "sql")


def test_the_script_answers_every_row_and_names_semicolons(tmp_path, capfd, monkeypatch):
    model = wekapet.J48().fit(*wekapet.read_data(INPUTS / "gap.csv"))
    (module := tmp_path / "m.py").write_text(wekapet.export(model, "python", prefix="n_"), "utf-8")

    def run(text):
        (tmp_path / "new.csv").write_text(text)
        monkeypatch.setattr(sys, "argv", ["m.py", str(tmp_path / "new.csv")])
        runpy.run_path(str(module), run_name="__main__")
        return [line.split(",")[0] for line in capfd.readouterr().out.splitlines()]

    expected = model.predict(pd.DataFrame({"age": [21, np.nan, 64]}))
    assert run("AGE\n21\n\n64\n\n") == ["n_predicted", *expected]
    with pytest.raises(SystemExit, match="parted by ';'"):
        run("age;town\n21;York\n")
