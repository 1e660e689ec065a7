"""PET-Score's fitting time against PET-Small's, and how its time and memory grow with the rows.

python scripts/benchmark_pet_score.py
"""

import sys
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from sklearn.datasets import make_classification

from wekapet.data.dataset import Column, Dataset, Schema
from wekapet.trees.score.learning import learn_scorecard
from wekapet.trees.small.distilling import distil

Learner = Callable[[Dataset, list[bool], int], object]

MOST_TIMES_PET_SMALL = 5
GROWING = [(rows, 20, 2) for rows in (1000, 10_000, 100_000)]
OTHERS = [(50, 4, 3), (100_000, 20, 7), (1000, 300, 2), (1000, 10, 10), (1000, 10, 150)]


def generated(rows: int, columns: int, classes: int) -> Dataset:
    X, y = make_classification(
        rows,
        columns,
        n_informative=min(columns, 10),
        n_redundant=0,
        n_classes=classes,
        random_state=0,
    )
    target = Column("class", "nominal", tuple(map(str, range(classes))))
    schema = Schema(tuple(Column(f"x{at}", "numeric") for at in range(columns)), target)
    return Dataset(schema, X, y.astype(np.float64), np.ones(rows))


def seconds(learn: Learner, table: Dataset) -> float:
    start = time.process_time()
    learn(table, [True] * len(table.schema.columns), 32)
    return time.process_time() - start


def megabytes(learn: Learner, table: Dataset) -> float:
    tracemalloc.start()
    seconds(learn, table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> bool:
    """Prints the figures, and says whether they are within their bounds."""
    seconds(distil, generated(*OTHERS[0]))  # The first fit imports the forest.
    ratios, per_row = [], []
    print("   rows columns classes seconds × PET-Small    MB")
    for rows, columns, classes in GROWING + OTHERS:
        table = generated(rows, columns, classes)
        taken, peak = seconds(learn_scorecard, table), megabytes(learn_scorecard, table)
        ratios.append(taken / seconds(distil, table))
        per_row.append((taken / rows, peak / rows))
        print(f"{rows:7} {columns:7} {classes:7} {taken:7.1f} {ratios[-1]:11.1f} {peak:5.0f}")
    growth = np.diff(per_row[: len(GROWING)], axis=0)
    return bool(max(ratios) <= MOST_TIMES_PET_SMALL and (growth <= 0).all())


if __name__ == "__main__":
    sys.exit(not main())
