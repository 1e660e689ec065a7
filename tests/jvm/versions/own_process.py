"""Runs an older Weka in a Java process of its own, with none of wekapet's code."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tests.support import mixed, program

SOURCE = Path(__file__).with_name("OwnProcess.java")


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    X: pd.DataFrame
    y: pd.Series
    weights: np.ndarray
    class_index: int


def write_table(path, X, y, weights=None, class_index=None, text=()):
    """Write ARFF that every Weka reads, with each number to its last digit."""
    frame, at = X.copy(), X.shape[1] if class_index is None else class_index
    frame.insert(at, y.name, y)
    lines = ["@relation table"]
    for name, column in frame.items():
        labels = column.cat.categories if column.dtype == "category" else None
        kind = "numeric" if labels is None else "{" + ",".join(labels) + "}"
        lines.append(f"@attribute {name} {'string' if name in text else kind}")
    rows = (
        ",".join("?" if pd.isna(cell) else repr(cell) for cell in row)
        for row in frame.astype(object).to_numpy().tolist()
    )
    path.write_text("\n".join([*lines, "@data", *rows, ""]))
    weights = np.ones(len(y)) if weights is None else weights
    Path(f"{path}.weights").write_text("\n".join(map(repr, weights.tolist())))
    return Table(path, X, y, weights, at)


def raw_table(path, regression=False, class_index=None, **shape):
    """Unrounded numbers of very different sizes, with missing values and fractional weights."""
    X, y = mixed(**{"rows": 90, "numeric": 3, **shape})
    random = np.random.default_rng(1)
    for name, scale in zip(X.select_dtypes("number"), (1, 1e-4, 1e3), strict=False):
        X[name] = (X[name] + random.uniform(0, 0.1, len(X))) * scale
    if regression:
        y = pd.Series(y.cat.codes + random.normal(size=len(y)) / 2, name=y.name)
    return write_table(path, X, y, random.uniform(0.5, 2, len(y)), class_index)


def run_jobs(jar, folder, jobs):
    """Do each (verb, table, command). Give the stem of its files, or None if Weka cannot."""
    folder.mkdir(parents=True, exist_ok=True)
    stems = [folder / f"job-{at}" for at in range(len(jobs))]
    lines = (
        f"{verb}\t{stem}\t{table and table.path}\t{table and table.class_index}\t{command}\n"
        for stem, (verb, table, command) in zip(stems, jobs, strict=True)
    )
    (folder / "jobs").write_text("".join(lines))
    program("javac")
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.awt.headless=true"]
    options += ["--add-opens=java.base/java.lang=ALL-UNNAMED", "-Dweka.packageManager.offline=true"]
    subprocess.run(
        [program("java"), *options, "-cp", jar, SOURCE, folder / "jobs"],
        env={**os.environ, "WEKA_HOME": str(folder)},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    return [stem if stem.with_suffix(".txt").exists() else None for stem in stems]


def answers(stem):
    """Each predicted row's class, weight and distribution."""
    table = np.loadtxt(stem.with_suffix(".txt"), ndmin=2)
    return table[:, 0], table[:, 1], table[:, 2:]


def predictions(model, table):
    """What wekapet gives, laid out as ``answers`` has it: the classes in their declared order."""
    if not hasattr(model, "predict_proba"):
        return model.predict(table.X)[:, None]
    return np.asarray(model.predict_distribution(table.X))
