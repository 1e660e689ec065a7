"""Runs exports as their users would: a module on dicts, and a query on a table with an ID."""

import contextlib
import glob
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import warnings

import numpy as np
import pandas as pd

import wekapet


def records(X):
    return X.astype(object).where(X.notna(), None).to_dict("records")


def module_of(model):
    module = {"__name__": "exported"}
    exec(wekapet.export(model, "python"), module)
    return module


def by_python(model, X):
    module = module_of(model)
    probabilities = module.get("predict_proba", lambda row: {})
    with warnings.catch_warnings(action="ignore"):
        return [(module["predict"](row), *probabilities(row).values()) for row in records(X)]


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def _type(series):
    kinds = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}
    return kinds.get(series.dtype.kind, "TEXT")


def by_sql(model, X, dialect="sqlite", connection=None):
    if connection is None:
        connect = sqlite3.connect if dialect == "sqlite" else __import__("duckdb").connect
        with contextlib.closing(connect(":memory:")) as own:
            return by_sql(model, X, dialect, own)
    query = wekapet.export(model, "sql", dialect=dialect)
    X = X.assign(row_id=range(len(X)))
    columns = ", ".join(f"{quoted(name)} {_type(cells)}" for name, cells in X.items())
    marks = ", ".join(["%s" if dialect == "postgres" else "?"] * X.shape[1])
    cursor = connection.cursor()
    cursor.execute("DROP TABLE IF EXISTS data")
    cursor.execute(f"CREATE TABLE data ({columns})")
    rows = [
        [str(cell) if isinstance(cell, pd.Timestamp) else cell for cell in row.values()]
        for row in records(X)
    ]
    cursor.executemany(f"INSERT INTO data VALUES ({marks})", rows)
    found = cursor.execute(query).fetchall()
    added = ["predicted", *(f"p_{name}" for name in model.schema_.classes), "prediction_note"]
    assert [column[0] for column in cursor.description] == [*X, *added]
    assert [row[X.shape[1] - 1] for row in found] == list(range(len(X)))
    return [row[X.shape[1] : -1] for row in found]


def largest_difference(model, X, answers):
    """Also asserts that each predicted class is one of the model's most probable."""
    with warnings.catch_warnings(action="ignore"):
        if not model.schema_.classes:
            return abs(np.array(answers)[:, 0] - model.predict(X)).max()
        expected = model.predict_distribution(X).to_numpy()
    for (label, *_), own in zip(answers, expected, strict=True):
        if own.any():
            assert own[model.schema_.classes.index(label)] >= own.max() - 1e-12
        else:
            assert label is None
    return abs(np.array([row[1:] for row in answers]) - expected).max()


def postgres_programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the path."""
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")  # noqa: PTH207
    return os.path.dirname(found)  # noqa: PTH120


@contextlib.contextmanager
def postgres_server():
    """A connection to a new server on loopback."""
    import psycopg

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # PostgreSQL does not run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [f"{postgres_programs()}/{program}", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=tests", "-E", "UTF8", "--locale=C")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", options)
        try:
            address = {"host": "127.0.0.1", "port": port, "user": "tests", "dbname": "postgres"}
            with psycopg.connect(**address, autocommit=True) as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "--wait", "-m", "immediate")
