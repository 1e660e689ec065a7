"""C4.4-M on large tables, beside stock J48 on rows that are already in the JVM."""

import json
import sys

from measuring import in_fresh_process, peak_megabytes, seconds, table

import wekapet
from wekapet.data.dataset import Rows
from wekapet.data.inputs import dataset_of
from wekapet.jvm import tables
from wekapet.models.training import Training


def measure(side: str, rows: int) -> None:
    model = wekapet.make_model("C4.4-M" if side == "wekapet" else "C4.4")
    model.fit(*table(2_000, numeric=2, nominal=28))
    before = peak_megabytes()
    X, y = table(rows, numeric=2, nominal=28)
    if side == "wekapet":
        taken = seconds(lambda: model.fit(X, y).predict_proba(X))
    else:
        data = dataset_of(X, y)
        tables.upload(data)
        taken = seconds(
            lambda: model._learn(Training(data, speed="stock")).distribution(Rows(data))
        )
    print(json.dumps([taken, peak_megabytes() - before]))


def main() -> None:
    print("| Rows | Stock J48 (s) | C4.4-M (s) | Ratio | C4.4-M (MB) |\n|--:|--:|--:|--:|--:|")
    for rows in (100_000, 300_000, 1_000_000):
        (stock, _), (ours, memory) = (
            in_fresh_process(__file__, s, rows) for s in ("J48", "wekapet")
        )
        print(
            f"| {rows:,} | {stock:.1f} | {ours:.1f} | {ours / stock:.2f} | {memory:,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    measure(sys.argv[1], int(sys.argv[2])) if sys.argv[1:] else main()
