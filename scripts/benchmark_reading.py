"""Time and memory of read_data on 30 columns (20 numeric), beside pandas.read_csv; best of 3.

Give the number of rows, or leave it at 1,000,000.
"""

import csv
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from measuring import in_fresh_process, peak_megabytes, seconds, table

from wekapet import read_data, write_data

# How pandas writes each kind of file, and what it must be told to read it.
FORMS = {
    "CSV": ({}, {}),
    "CSV, text in quotes": ({"quoting": csv.QUOTE_NONNUMERIC}, {}),
    "CSV, decimal commas": ({"sep": ";", "decimal": ","},) * 2,
}


def measure(reader: str, path: Path) -> None:
    read = read_data if reader == "wekapet" else partial(pd.read_csv, **FORMS[reader][1])
    read(path.with_stem("small"))
    before = peak_megabytes()
    first, memory = seconds(lambda: read(path)), peak_megabytes() - before
    print(json.dumps([min(first, seconds(lambda: read(path), 2)), memory]))


def main(rows: int = 1_000_000) -> None:
    print("| File | pandas (s) | wekapet (s) | Ratio | wekapet (MB) |\n|---|--:|--:|--:|--:|")
    X, y = table(min(rows, 100_000), numeric=20, nominal=9)
    frame, copies = X.assign(answer=y), max(1, rows // len(X))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for form, (how, _) in FORMS.items():
            frame[:99].to_csv(path.with_stem("small"), index=False, **how)
            header, _, body = frame.to_csv(index=False, **how).partition("\n")
            path.write_text(f"{header}\n{body * copies}")
            theirs, _ = in_fresh_process(__file__, form, path)
            ours, memory = in_fresh_process(__file__, "wekapet", path)
            print(f"| {form} | {theirs:.2f} | {ours:.2f} | {ours / theirs:.1f} | {memory:,.0f} |")
        path = path.with_suffix(".arff")
        write_data(path.with_stem("small"), X[:99], y[:99])
        write_data(path, X, y)
        header, marker, body = path.read_text().partition("@data\n")
        path.write_text(header + marker + body * copies)
        ours, memory = in_fresh_process(__file__, "wekapet", path)
        print(f"| ARFF | | {ours:.2f} | | {memory:,.0f} |")


if __name__ == "__main__":
    measure(sys.argv[1], Path(sys.argv[2])) if sys.argv[2:] else main(*map(int, sys.argv[1:]))
