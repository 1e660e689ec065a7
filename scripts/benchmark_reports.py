"""What reporting costs beside the folds that it reports, on one core. Linux only.

The first line is for 50 models on 100 small data sets, and the others are for `evaluate` on 500
classes. The seconds are the processor's.
"""

import contextlib
import io
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import in_fresh_process, table

import wekapet
from wekapet.cli.main import main
from wekapet.evaluation import evaluating


def command(*words: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        main(list(map(str, words)), standalone_mode=False)


def large_study(folder: Path) -> str:
    X, y = table(6000, 3, 3)
    data = {f"set {at}": (X[at::100], y[at::100]) for at in range(100)}
    models = [f"J48 -A -C {0.05 * c:.2f} -M {m}" for c in range(1, 11) for m in range(1, 6)]
    start = time.process_time()
    wekapet.compare(data, models, cv=10, out=folder)
    folds = time.process_time() - start
    command("report", folder)
    report = time.process_time() - start - folds
    megabytes = (folder / "report.html").stat().st_size / 1e6
    return f"Folds {folds:.1f} s, report {report:.1f} s ({report / folds:.2f}), {megabytes:.1f} MB"


def many_classes(folder: Path, *options: str) -> str:
    random, labels = np.random.default_rng(1), np.arange(5000) % 500
    X = pd.DataFrame(random.normal(size=(500, 10))[labels] + random.normal(0, 0.5, (5000, 10)))
    wekapet.write_data(folder / "many.arff", X.add_prefix("x"), pd.Series(labels).map("c{}".format))
    folds, run_folds = [], evaluating.run_or_raise

    def timed(*arguments: object) -> object:
        folds.append(-time.process_time())
        tested = run_folds(*arguments)
        folds[0] += time.process_time()
        return tested

    evaluating.run_or_raise = timed
    command("evaluate", "-m", "NB", folder / "many.arff", *options)
    # The clock of a process starts with it, so this includes Python's and Java's start.
    whole = time.process_time()
    name = " ".join(["evaluate", *options])
    return f"Folds {folds[0]:.1f} s, {name} {whole:.1f} s ({whole / folds[0]:.2f})"


if __name__ == "__main__":
    if len(sys.argv) == 1:
        for case in (["study"], ["classes", "--bootstrap", "0"], ["classes"]):
            print(in_fresh_process(__file__, *case, cores=1))
    else:
        measure = large_study if sys.argv[1] == "study" else many_classes
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(measure(Path(folder), *sys.argv[2:])))
