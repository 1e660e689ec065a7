"""Time and memory of read_data on 30 columns (20 numeric), beside pandas.read_csv; best of 3."""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd
from measuring import in_fresh_process, peak_megabytes, seconds, table

from wekapet import read_data, write_data


def measure(reader: str, path: Path) -> None:
    read = pd.read_csv if reader == "pandas" else read_data
    read(path.with_stem("small"))
    before = peak_megabytes()
    first, memory = seconds(lambda: read(path)), peak_megabytes() - before
    print(json.dumps([min(first, seconds(lambda: read(path), 2)), memory]))


def main() -> None:
    print(
        "| Rows | pandas (s) | CSV (s) | CSV (MB) | ARFF (s) | ARFF (MB) |\n"
        "|--:|--:|--:|--:|--:|--:|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 300_000, 1_000_000):
            csv, arff = Path(folder, "table.csv"), Path(folder, "table.arff")
            X, y = table(rows, numeric=20, nominal=9)
            for path in (csv, arff):
                write_data(path, X, y, overwrite=True)
                write_data(path.with_stem("small"), X[:99], y[:99], overwrite=True)
            runs = (("pandas", csv), ("wekapet", csv), ("wekapet", arff))
            theirs, ours, weka = (in_fresh_process(__file__, *run) for run in runs)
            cells = [f"{theirs[0]:.2f}", *(f"{one[0]:.2f} | {one[1]:,.0f}" for one in (ours, weka))]
            print(f"| {rows:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2])) if sys.argv[1:] else main()
