"""C4.4 and RandomForest on large tables of numbers, beside scikit-learn's, on one core each."""

import json
import sys

from measuring import in_fresh_process, peak_megabytes, seconds
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import wekapet

SMALL, LARGE, WARM_UP = 100_000, 1_000_000, 20_000
TREES = 20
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


def measure(name: str, rows: int) -> None:
    X, y = make_classification(rows, 30, n_informative=12, flip_y=0.05, random_state=0)
    model = MODELS[name]()
    model.fit(X[:WARM_UP], y[:WARM_UP])
    print(json.dumps([seconds(lambda: model.fit(X, y)), peak_megabytes()]))


def main() -> None:
    print("| Model | Rows | Fit (s) | Whole process (MB) |\n|---|--:|--:|--:|")
    for name, rows in [*((name, SMALL) for name in MODELS), ("C4.4", LARGE)]:
        taken, memory = in_fresh_process(__file__, name, rows, cores=1)
        print(f"| {name} | {rows:,} | {taken:.2f} | {memory:,.0f} |", flush=True)


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
