"""Data and processes that many tests need."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

import wekapet
from wekapet.cli.main import main
from wekapet.paper.datasets import chosen_names
from wekapet.readers.options import ReadOptions
from wekapet.readers.reading import read_table

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "tests" / "samples"
INPUTS = SAMPLES / "inputs"
UCI_FILES = [name.removesuffix("-2000") for name in chosen_names()]
ENDLESS = "weka.classifiers.functions.MultilayerPerceptron -N 2000000000"


def mixed(rows=150, seed=0, missing=0.1, numeric=2, nominal=3, classes=3):
    """Noisy data with ties, whose values and classes are declared out of alphabetical order."""
    random = np.random.default_rng(seed)
    label = random.integers(classes, size=rows)
    columns = {}
    for at in range(numeric):
        cells = np.round(label * random.uniform(0, 1.5) + random.normal(size=rows), 1)
        columns[f"n{at}"] = np.where(random.random(rows) < missing, np.nan, cells)
    for at in range(nominal):
        size = 2 + at % 3
        codes = (
            np.where(random.random(rows) < 0.45, label + at, random.integers(9, size=rows)) % size
        )
        codes[random.random(rows) < missing] = -1
        columns[f"c{at}"] = pd.Categorical.from_codes(codes, ["w", "b", "r", "a"][:size])
    y = pd.Categorical.from_codes(label, ["yes", "no", "maybe", "never", "often"][:classes])
    return pd.DataFrame(columns), pd.Series(y, name="answer")


@st.composite
def problems(draw, numeric=True, max_rows=120):
    """(X, y, weights), with ties, and at times missing values, weights and an absent class."""
    seed, rows = draw(st.integers(0, 10**6)), draw(st.integers(12, max_rows))
    X, y = mixed(
        rows,
        seed,
        missing=draw(st.sampled_from([0, 0, 0.05, 0.3])),
        numeric=draw(st.integers(0, 3)) if numeric else 0,
        nominal=draw(st.integers(1, 5)),
        classes=draw(st.integers(2, 5)),
    )
    if draw(st.booleans()):
        y = y.cat.set_categories(["absent", *y.cat.categories])
    random = np.random.default_rng(seed)
    weights = [np.ones(rows), 1.0 * random.integers(0, 4, rows), random.uniform(0.3, 3, rows)]
    chosen = weights[draw(st.integers(0, 2))]
    chosen[:3] = 2 if (chosen == 0).any() else chosen[:3]
    return X, y, chosen


def quietly(path):
    """X and y, without the warning about identifiers."""
    table = read_table(path, ReadOptions())
    return table.X, table.y


def saved(folder, name="data.arff", **shape):
    wekapet.write_data(folder / name, *mixed(**shape))
    return folder / name


def saved_with_class_at(path, position, unlabelled=(), **shape):
    """An ARFF file whose class, "answer", has that many columns before it."""
    X, y = mixed(**shape)
    y.iloc[list(unlabelled)] = np.nan
    X.insert(position, "answer", y)
    wekapet.write_data(path, X)
    return path


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def environment(**changes):
    merged = {**os.environ, "PYTHONPATH": str(ROOT), **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def start(*arguments, cwd=None, **changes):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    command = [sys.executable, *map(str, arguments)]
    # A background job ignores SIGINT and its children inherit that, unless there is a handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(command, env=environment(**changes), cwd=cwd, **pipes)


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=240)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def python(code, **changes):
    return finish(start("-c", textwrap.dedent(code), **changes))


def succeeds(code, **changes):
    done = python(code, **changes)
    assert done.returncode == 0, done.stderr
    return done


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")
