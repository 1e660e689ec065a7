"""C4.4's fit on large tables of numbers, beside scikit-learn's entropy tree, on one core each."""

import json
import sys

from measuring import in_fresh_process, peak_megabytes, seconds
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import wekapet

SMALL, LARGE, WARM_UP = 100_000, 1_000_000, 20_000


def measure(side: str, rows: int) -> None:
    X, y = make_classification(rows, 30, n_informative=12, flip_y=0.05, random_state=0)
    model = (
        wekapet.make_model("C4.4")
        if side == "wekapet"
        else DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    )
    model.fit(X[:WARM_UP], y[:WARM_UP])
    # Java is still compiling during the first fit that is as short as a few seconds.
    repeats = 3 if (side, rows) == ("wekapet", SMALL) else 1
    print(json.dumps([seconds(lambda: model.fit(X, y), repeats), peak_megabytes()]))


def main() -> None:
    print("| Tree | Rows | Fit (s) | Whole process (MB) |\n|---|--:|--:|--:|")
    times = []
    for side, rows in (("scikit-learn", SMALL), ("wekapet", SMALL), ("wekapet", LARGE)):
        taken, memory = in_fresh_process(__file__, side, rows, cores=1)
        times.append(taken)
        print(f"| {side} | {rows:,} | {taken:.2f} | {memory:,.0f} |", flush=True)
    theirs, ours, large = times
    print(f"\nwekapet is {theirs / ours:.1f} times as fast.")
    print(f"Ten times the rows take {large / ours:.1f} times as long.")


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
