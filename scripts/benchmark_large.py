"""C4.4 and RandomForest on large tables of numbers, beside scikit-learn's, on one core each.

"zeros CHECKOUT [FILE...]" times their ten folds beside an earlier checkout's, whose jar must be
built, on tables that are mostly zeros, a dense one and the files. "batches" times partial_fit.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from measuring import (
    MOSTLY_ZEROS,
    held_to,
    in_fresh_process,
    median_ratio,
    mostly_zeros,
    peak_megabytes,
    seconds,
    table,
)
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import wekapet

SMALL, LARGE, WARM_UP = 100_000, 1_000_000, 20_000
TREES = 20
PAIRS, BATCH = 5, 100
MODELS = {
    "scikit-learn's tree": lambda: DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=2, random_state=0
    ),
    "C4.4": lambda: wekapet.make_model("C4.4"),
    "scikit-learn's forest": lambda: RandomForestClassifier(
        TREES, criterion="entropy", random_state=0
    ),
    "RandomForest": lambda: wekapet.make_model(f"RandomForest -I {TREES}"),
}


def measure(name: str, rows: str) -> None:
    X, y = make_classification(int(rows), 30, n_informative=12, flip_y=0.05, random_state=0)
    model = MODELS[name]()
    model.fit(X[:WARM_UP], y[:WARM_UP])
    print(json.dumps([seconds(lambda: model.fit(X, y)), peak_megabytes()]))


def serve_folds() -> None:
    """Answers each line, a table and a model, with the seconds and the scores of ten folds."""
    made = {kind: mostly_zeros(kind) for kind in MOSTLY_ZEROS} | {"dense": table(4_000, 30, 0)}
    for name, model in map(json.loads, sys.stdin):
        data = made[name] = made.get(name) or wekapet.read_data(name)
        start = time.perf_counter()
        scores = wekapet.compare([data], [model], cv=10).scores
        print(json.dumps([time.perf_counter() - start, scores["cll"].tolist()]), flush=True)


def zeros(checkout: str, *files: str) -> None:
    def ask(side: subprocess.Popen, *question: str) -> tuple[float, object]:
        print(json.dumps(question), file=side.stdin, flush=True)
        return json.loads(side.stdout.readline())

    sides = [
        subprocess.Popen(
            [sys.executable, __file__, "serve"],
            env={**os.environ, "PYTHONPATH": str(root)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            preexec_fn=held_to(1),
        )
        for root in (checkout, Path(__file__).resolve().parent.parent)
    ]
    for name in (*files, *MOSTLY_ZEROS, "dense"):
        for model in ("C4.4", f"RandomForest -I {TREES}"):
            # Java compiles the learner during the first two.
            rounds = [[ask(side, name, model) for side in sides] for _ in range(2 + PAIRS)]
            print(f"{model} on {name}, times as fast: {median_ratio(rounds[2:])}", flush=True)
    for side in sides:
        side.communicate()


def batches() -> None:
    X, y = table(1_000 * BATCH, numeric=20, nominal=0)
    whole = wekapet.WekaClassifier("IBk")

    def learn(count: int) -> float:
        model = wekapet.WekaClassifier("IBk")
        parts = [slice(at * BATCH, (at + 1) * BATCH) for at in range(count)]
        taken = seconds(lambda: [model.partial_fit(X[at], y[at], ["no", "yes"]) for at in parts])
        whole.fit(X[: count * BATCH], y[: count * BATCH])
        np.testing.assert_array_equal(model.predict_proba(X[-20:]), whole.predict_proba(X[-20:]))
        return taken

    learn(100)
    ratio = statistics.median(learn(1_000) / learn(100) for _ in range(3))
    print(f"IBk takes {ratio:.1f} times as long for 1,000 batches of {BATCH} rows as for 100.")


def main() -> None:
    print("| Model | Rows | Fit (s) | Whole process (MB) |\n|---|--:|--:|--:|")
    for name, rows in [*((name, SMALL) for name in MODELS), ("C4.4", LARGE)]:
        taken, memory = in_fresh_process(__file__, "fit", name, rows, cores=1)
        print(f"| {name} | {rows:,} | {taken:.2f} | {memory:,.0f} |", flush=True)


if __name__ == "__main__":
    parts = {"fit": measure, "serve": serve_folds, "zeros": zeros, "batches": batches}
    parts[sys.argv[1]](*sys.argv[2:]) if sys.argv[1:] else main()
